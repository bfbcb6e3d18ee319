//! `droplets`: rain, one drop at a time.

mod brush;

use wide::i32x4;

use self::brush::Brush;
use crate::field::lanes::{LANES, lerp};
use crate::field::random::{along_row, stream};
use crate::operations::prelude::*;

/// Drops start tile by tile, so that the ground under them stays in the cache.
const TILE: usize = 64;
/// Drops for each sample in one round over the tiles. More would let the order of the tiles show.
const ROUND_DENSITY: f64 = 0.04;
const MAX_RADIUS_CELLS: f64 = 32.0;
/// The gain in squared speed for each cell length of fall.
const GRAVITY: f32 = 0.5;
/// What a drop can carry on level ground, as a slope.
const LEAST_CAPACITY: f32 = 0.004;

parameters! {
    /// Rains on the land: each drop cuts a little where it speeds up and silts where it slows, leaving gullies and fans.
    pub struct Droplets {
        /// Another number gives other rain.
        seed: u32 = Parameter::seed(),
        /// More drops cut deeper.
        count: Option<usize> = Parameter::count(0, 0, 100_000_000).slider(0.0, 2e6).automatic("one for every three samples"),
        /// How wide each drop cuts, up to 32 cells. Higher gives softer gullies.
        radius: f64 = Parameter::length(Cells(3.0), 0.01),
        /// The cells that a drop travels before it lays down its load.
        lifetime: usize = Parameter::count(30, 1, 1000).slider(5.0, 120.0),
        /// How much a drop can carry. Higher cuts deeper.
        capacity: f32 = Parameter::number(3.0, 0.0, 100.0).slider(0.0, 8.0),
        /// The share of its direction that a drop keeps. Higher gives straighter gullies.
        inertia: f32 = Parameter::share(0.25).advanced(),
        /// The share of its spare capacity that a drop fills in one step.
        erode_rate: f32 = Parameter::share(0.08).advanced(),
        /// The share of its excess load that a drop sheds in one step.
        deposit_rate: f32 = Parameter::share(0.05).advanced(),
        /// The share of its water that a drop loses in one step.
        evaporation: f32 = Parameter::share(0.05).advanced(),
    }
}

impl Operation for Droplets {
    const CATEGORY: Category = Category::Erode;
    const SOURCE: Option<&str> = Some("Beyer, Implementation of a Method for Hydraulic Erosion (2015)");
    const COUNTS_CELLS: bool = true;

    fn check(&self, frame: Frame) -> Result<()> {
        let cells = self.radius / frame.cell_size;
        if cells > MAX_RADIUS_CELLS {
            return Err(Error::invalid(
                "radius",
                format!("at most {MAX_RADIUS_CELLS} cells ({} m)", MAX_RADIUS_CELLS * frame.cell_size),
                self.radius,
            ));
        }
        let work = self.count(frame) as f64 * self.lifetime as f64 * cells.max(3.0) * cells.max(3.0);
        super::check_work("count × lifetime × (radius in cells, at least 3)²", work, 3e10)
    }

    async fn run(&self, terrain: &mut Terrain, context: &Context<'_>) -> Result<()> {
        let (frame, seed) = (terrain.frame(), stream(self.seed, 0));
        let (count, cells) = (self.count(frame), (frame.width - 1) * (frame.height - 1));
        // Rows a power of two apart would all compete for one set of the cache, so they are padded.
        let mut ground = Grid::new((frame.width.div_ceil(16) | 3) * 16, frame.height)?;
        ground.paste(&terrain.heights, 0, 0);
        let mut rain = Rain {
            rules: self,
            ground,
            width: frame.width,
            passed: Grid::new((frame.width / 2).max(2), (frame.height / 2).max(2))?,
            brush: Brush::new((self.radius / frame.cell_size) as f32, frame.width),
            mask: context.weights,
            floor: terrain.heights.range()[0],
            cell_size: frame.cell_size as f32,
        };
        let rounds = (count as f64 / (ROUND_DENSITY * cells.max(TILE * TILE) as f64)).ceil() as usize;
        let (mut fallen, mut covered) = (0, 0.0);
        for (round, top) in
            (0..rounds).flat_map(|round| (0..frame.height - 1).step_by(TILE).map(move |top| (round, top)))
        {
            for left in (0..frame.width - 1).step_by(TILE) {
                let (width, height) = (TILE.min(frame.width - 1 - left), TILE.min(frame.height - 1 - top));
                covered += (width * height) as f64;
                let due = (count as f64 * (covered / (rounds as f64 * cells as f64))).round() as usize;
                for first in (fallen..due).step_by(LANES) {
                    let place = |axis: usize, start: usize, length: usize| {
                        start as f32 + (along_row(first, axis, seed) + 1.0) * (0.5 * length as f32)
                    };
                    rain.fall(
                        place(0, left, width),
                        place(1, top, height),
                        lanes::counting(0).simd_lt((due - first) as f32),
                    );
                }
                fallen = due;
            }
            context.progress.nth(round, rounds).reach(top + 1, frame.height).await;
        }
        let area_a_drop = (cells as f64 * frame.cell_size * frame.cell_size / count.max(1) as f64) as f32;
        rain.passed.map(|drops| drops * (area_a_drop / 2.0));
        super::commit(terrain, context, &rain.ground.crop(frame.whole())?, Some(rain.passed), None)
    }
}

impl Droplets {
    fn count(&self, frame: Frame) -> usize {
        self.count.unwrap_or(frame.width * frame.height / 3)
    }
}

struct Rain<'a> {
    rules: &'a Droplets,
    /// Padded beyond the map's `width`.
    ground: Grid,
    width: usize,
    /// The drops that have crossed each block of 2 × 2 cells, which takes them two steps.
    passed: Grid,
    brush: Brush,
    mask: Option<&'a Grid>,
    /// The lowest ground before the rain. Without a floor, a gully that leaves the map would deepen without end.
    floor: f32,
    cell_size: f32,
}

/// The ground under four drops.
struct Footing {
    columns: [i32; LANES],
    rows: [i32; LANES],
    across: f32x4,
    down: f32x4,
    height: f32x4,
    /// The rise eastward and southward, in metres a cell.
    rise: [f32x4; 2],
}

impl Rain<'_> {
    #[inline(always)]
    fn footing(&self, x: f32x4, y: f32x4) -> Footing {
        let cell = |position: f32x4, samples: usize| lanes::clamp(position.floor(), 0.0, (samples - 2) as f32);
        let (left, top) = (cell(x, self.width), cell(y, self.ground.height));
        let (columns, rows, across, down) = (lanes::whole(left), lanes::whole(top), x - left, y - top);
        let [a, b, c, d] = self.ground.corners((rows * i32x4::splat(self.ground.width as i32) + columns).to_array());
        let (north, south) = (lerp(a, b, across), lerp(c, d, across));
        Footing {
            columns: columns.to_array(),
            rows: rows.to_array(),
            across,
            down,
            height: lerp(north, south, down),
            rise: [lerp(b - a, d - c, down), south - north],
        }
    }

    /// Runs four drops, one in each lane, from positions in cells.
    #[inline(never)]
    fn fall(&mut self, mut x: f32x4, mut y: f32x4, mut alive: f32x4) {
        let (rules, [east, south]) = (self.rules, [self.width, self.ground.height].map(|side| (side - 1) as f32));
        let (mut heading, mut squared_speed, mut water) = ([f32x4::ZERO; 2], f32x4::ONE, 1.0);
        // Each drop's load, and the last place where it took ground, which can always take it back.
        let (mut load, mut source) = ([0.0_f32; LANES], [[0; 3]; LANES]);
        let mut here = self.footing(x, y);
        for step in 0..rules.lifetime {
            // Scaling the old heading by the slope weighs the two as if both had length 1.
            let kept = (here.rise[0] * here.rise[0] + here.rise[1] * here.rise[1]).sqrt() * rules.inertia;
            heading = [0, 1].map(|axis| heading[axis] * kept - here.rise[axis] * (1.0 - rules.inertia));
            let length = (heading[0] * heading[0] + heading[1] * heading[1]).sqrt();
            alive &= length.simd_gt(1e-18);
            let scale = alive & (1.0 / length);
            heading = [heading[0] * scale, heading[1] * scale];
            let (next_x, next_y) = (x + heading[0], y + heading[1]);
            let stays = next_x.simd_ge(0.0) & next_y.simd_ge(0.0) & next_x.simd_le(east) & next_y.simd_le(south);
            load = (stays & f32x4::from_array(load)).to_array();
            alive &= stays;
            if alive.none() {
                break;
            }
            (x, y) = (alive.select(next_x, x), alive.select(next_y, y));
            let next = self.footing(x, y);

            let (fall, carried) = (here.height - next.height, f32x4::from_array(load));
            let capacity = lanes::max(fall * squared_speed.sqrt() * water, splat(LEAST_CAPACITY * self.cell_size))
                * rules.capacity;
            let shed = fall.simd_lt(0.0).select(lanes::min(-fall, carried), (carried - capacity) * rules.deposit_rate);
            let taken = lanes::min(
                (capacity - carried) * rules.erode_rate,
                lanes::min(fall, lanes::max(next.height - self.floor, f32x4::ZERO)),
            );
            let change = (fall.simd_lt(0.0) | carried.simd_gt(capacity)).select(shed, -taken).to_array();
            let (places, living) = (Brush::place(here.across, here.down), alive.to_bitmask());
            for lane in 0..LANES {
                if living >> lane & 1 == 0 {
                    continue;
                }
                let place = [here.columns[lane] as usize, here.rows[lane] as usize, places[lane] as usize];
                if step % 2 == 0 {
                    self.passed.values[place[1] / 2 * self.passed.width + place[0] / 2] += 1.0;
                }
                if change[lane] > 0.0 {
                    load[lane] -=
                        self.deposit(place, here.across.as_array()[lane], here.down.as_array()[lane], change[lane]);
                } else {
                    let taken = -self.brush.add(&mut self.ground, self.mask, place, change[lane]);
                    load[lane] += taken;
                    if taken > 0.0 {
                        source[lane] = place;
                    }
                }
            }
            squared_speed = lanes::max(squared_speed + fall * (GRAVITY / self.cell_size), f32x4::ZERO);
            (here, water) = (next, water * (1.0 - rules.evaporation));
        }
        let places = Brush::place(here.across, here.down);
        for lane in (0..LANES).filter(|&lane| load[lane] > 0.0) {
            // Through the brush, as a whole load on four samples would leave a pimple.
            let place = [here.columns[lane], here.rows[lane], places[lane]].map(|index| index as usize);
            let left = load[lane] - self.brush.add(&mut self.ground, self.mask, place, load[lane]);
            self.give_back(left, load[lane], source[lane]);
        }
    }

    /// Lays down all of what a border or the mask kept from landing.
    fn give_back(&mut self, left: f32, load: f32, source: [usize; 3]) {
        if left > 1e-6 * load {
            let landed = self.brush.add(&mut self.ground, self.mask, source, left);
            let share = (landed / left).max(1e-6);
            self.brush.add(&mut self.ground, self.mask, source, (left - landed) / share);
        }
    }

    /// Spreads `amount` over the four samples around a drop, and gives what the mask let land.
    #[inline(always)]
    fn deposit(&mut self, [column, row, _]: [usize; 3], across: f32, down: f32, amount: f32) -> f32 {
        let (first, width) = (row * self.ground.width + column, self.ground.width);
        let shares = [(1.0 - across) * (1.0 - down), across * (1.0 - down), (1.0 - across) * down, across * down];
        let mut parts = f32x4::from_array(shares) * amount;
        if let Some(mask) = self.mask {
            parts *= f32x4::from_array(
                [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(east, south)| mask.at(column + east, row + south)),
            );
        }
        let ([a, b, c, d], block) = (parts.to_array(), &mut self.ground.values[first..][..width + 2]);
        (block[0], block[1], block[width], block[width + 1]) =
            (block[0] + a, block[1] + b, block[width] + c, block[width + 1] + d);
        (a + b) + (c + d)
    }
}
