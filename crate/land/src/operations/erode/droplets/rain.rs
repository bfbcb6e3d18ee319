//! Drops running down one band of the map.

use wide::i32x4;

use super::Droplets;
use super::brush::Brush;
use crate::field::corners;
use crate::field::lanes::{LANES, lerp};
use crate::operations::prelude::*;

/// The gain in squared speed for each cell length of fall.
const GRAVITY: f32 = 0.5;
/// What a drop can carry on level ground, as a slope.
const LEAST_CAPACITY: f32 = 0.004;

/// Whole rows of the map, as many as any drop can reach. Rows are counted from the first of them.
pub struct Ground<'a> {
    pub values: &'a mut [f32],
    pub mask: Option<&'a [f32]>,
    pub width: usize,
    pub height: usize,
    /// The length of a row of `values`, which is padded.
    pub stride: usize,
}

pub struct Rain<'a> {
    pub rules: &'a Droplets,
    pub ground: Ground<'a>,
    /// The map's row that the ground starts at, which is even, and the rows in the whole map.
    pub top: usize,
    pub map_height: usize,
    /// The drops that have crossed each block of 2 × 2 cells, which takes them two steps.
    pub passed: &'a mut [f32],
    pub passed_width: usize,
    pub brush: &'a Brush,
    /// The lowest ground before the rain. Without a floor, a gully that leaves the map would deepen without end.
    pub floor: f32,
    pub cell_size: f32,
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

/// The map's last cell along each axis, then the ground's first row and its stride.
type Layout = ([f32x4; 2], [i32x4; 2]);

impl Rain<'_> {
    fn layout(&self) -> Layout {
        let last = [self.ground.width, self.map_height].map(|samples| splat((samples - 2) as f32));
        (last, [self.top, self.ground.stride].map(|count| i32x4::splat(count as i32)))
    }

    #[inline(always)]
    fn footing(&self, &(last, [first_row, stride]): &Layout, x: f32x4, y: f32x4) -> Footing {
        let cell = |position: f32x4, last: f32x4| lanes::min(lanes::max(position.floor(), f32x4::ZERO), last);
        let (left, top) = (cell(x, last[0]), cell(y, last[1]));
        let (columns, rows, across, down) = (lanes::whole(left), lanes::whole(top) - first_row, x - left, y - top);
        let cells = rows * stride + columns;
        let [a, b, c, d] = corners(self.ground.values, self.ground.stride, cells.to_array());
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
    pub fn fall(&mut self, mut x: f32x4, mut y: f32x4, mut alive: f32x4) {
        let [east, south] = [self.ground.width, self.map_height].map(|side| (side - 1) as f32);
        // Read once: after each change to the ground, the compiler would read them again.
        let (rules, floor) = (self.rules.clone(), splat(self.floor));
        let (least_capacity, gravity) = (splat(LEAST_CAPACITY * self.cell_size), splat(GRAVITY / self.cell_size));
        let (mut heading, mut squared_speed, mut water) = ([f32x4::ZERO; 2], f32x4::ONE, 1.0);
        // Each drop's load, and the last place where it took ground, which can always take it back.
        let (mut load, mut source) = ([0.0_f32; LANES], [[0; 3]; LANES]);
        let layout = self.layout();
        let mut here = self.footing(&layout, x, y);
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
            let next = self.footing(&layout, x, y);

            let (fall, carried) = (here.height - next.height, f32x4::from_array(load));
            let capacity = lanes::max(fall * squared_speed.sqrt() * water, least_capacity) * rules.capacity;
            let shed = fall.simd_lt(0.0).select(lanes::min(-fall, carried), (carried - capacity) * rules.deposit_rate);
            let taken = lanes::min(
                (capacity - carried) * rules.erode_rate,
                lanes::min(fall, lanes::max(next.height - floor, f32x4::ZERO)),
            );
            let change = (fall.simd_lt(0.0) | carried.simd_gt(capacity)).select(shed, -taken).to_array();
            let (places, living) = (Brush::place(here.across, here.down), alive.to_bitmask());
            for lane in 0..LANES {
                if living >> lane & 1 == 0 {
                    continue;
                }
                let place = [here.columns[lane] as usize, here.rows[lane] as usize, places[lane] as usize];
                if step % 2 == 0 {
                    self.passed[place[1] / 2 * self.passed_width + place[0] / 2] += 1.0;
                }
                if change[lane] > 0.0 {
                    load[lane] -=
                        self.deposit(place, here.across.as_array()[lane], here.down.as_array()[lane], change[lane]);
                } else {
                    let taken = -self.brush.add(&mut self.ground, place, change[lane]);
                    load[lane] += taken;
                    if taken > 0.0 {
                        source[lane] = place;
                    }
                }
            }
            squared_speed = lanes::max(squared_speed + fall * gravity, f32x4::ZERO);
            (here, water) = (next, water * (1.0 - rules.evaporation));
        }
        let places = Brush::place(here.across, here.down);
        for lane in (0..LANES).filter(|&lane| load[lane] > 0.0) {
            // Through the brush, as a whole load on four samples would leave a pimple.
            let place = [here.columns[lane], here.rows[lane], places[lane]].map(|index| index as usize);
            let left = load[lane] - self.brush.add(&mut self.ground, place, load[lane]);
            self.give_back(left, load[lane], source[lane]);
        }
    }

    /// Lays down all of what a border or the mask kept from landing.
    fn give_back(&mut self, left: f32, load: f32, source: [usize; 3]) {
        if left > 1e-6 * load {
            let landed = self.brush.add(&mut self.ground, source, left);
            let share = (landed / left).max(1e-6);
            self.brush.add(&mut self.ground, source, (left - landed) / share);
        }
    }

    /// Spreads `amount` over the four samples around a drop, and gives what the mask let land.
    #[inline(always)]
    fn deposit(&mut self, [column, row, _]: [usize; 3], across: f32, down: f32, amount: f32) -> f32 {
        let (first, width) = (row * self.ground.stride + column, self.ground.stride);
        let shares = [(1.0 - across) * (1.0 - down), across * (1.0 - down), (1.0 - across) * down, across * down];
        let mut parts = f32x4::from_array(shares) * amount;
        if let Some(mask) = self.ground.mask {
            parts *= f32x4::from_array(
                [(0, 0), (1, 0), (0, 1), (1, 1)]
                    .map(|(east, south)| mask[(row + south) * self.ground.width + column + east]),
            );
        }
        let ([a, b, c, d], block) = (parts.to_array(), &mut self.ground.values[first..][..width + 2]);
        (block[0], block[1], block[width], block[width + 1]) =
            (block[0] + a, block[1] + b, block[width] + c, block[width + 1] + d);
        (a + b) + (c + d)
    }
}
