//! Drops running down one band of the map.

use wide::i32x4;

use super::Droplets;
use super::kernel::Kernel;
use crate::field::corners;
use crate::field::lanes::{LANES, lerp};
use crate::operations::prelude::*;

/// The gain in squared speed for each cell length of fall.
const GRAVITY: f32 = 0.5;
/// What a drop can carry on level ground, as a slope.
const LEAST_CAPACITY: f32 = 0.004;

/// Whole rows of the map, as many as any drop can reach. Rows are counted from the first of them.
pub struct HeightBand<'a> {
    pub values: &'a mut [f32],
    pub mask: Option<&'a [f32]>,
    pub width: usize,
    pub height: usize,
    /// The length of a row of `values`, which is padded.
    pub stride: usize,
}

pub struct Rain<'a> {
    pub droplets: &'a Droplets,
    pub band: HeightBand<'a>,
    /// The map's row that the band starts at, which is even, and the rows in the whole map.
    pub top: usize,
    pub map_height: usize,
    /// The drops that have crossed each block of 2 × 2 cells, which takes them two steps.
    pub passed: &'a mut [f32],
    pub passed_width: usize,
    pub kernel: &'a Kernel,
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

/// What finding a drop's cell takes, in lanes.
struct Bounds {
    /// The map's last cell along each axis.
    last: [f32x4; 2],
    /// The band's.
    first_row: i32x4,
    stride: i32x4,
}

impl Rain<'_> {
    fn bounds(&self) -> Bounds {
        let last = [self.band.width, self.map_height].map(|samples| splat((samples - 2) as f32));
        Bounds { last, first_row: i32x4::splat(self.top as i32), stride: i32x4::splat(self.band.stride as i32) }
    }

    #[inline(always)]
    fn footing(&self, &Bounds { last, first_row, stride }: &Bounds, x: f32x4, y: f32x4) -> Footing {
        let cell = |position: f32x4, last: f32x4| lanes::min(lanes::max(position.floor(), f32x4::ZERO), last);
        let (left, top) = (cell(x, last[0]), cell(y, last[1]));
        let columns = lanes::whole(left);
        let rows = lanes::whole(top) - first_row;
        let across = x - left;
        let down = y - top;
        let cells = rows * stride + columns;
        let [a, b, c, d] = corners(self.band.values, self.band.stride, cells.to_array());
        let north = lerp(a, b, across);
        let south = lerp(c, d, across);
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
        let [east, south] = [self.band.width, self.map_height].map(|side| (side - 1) as f32);
        // Read once: after each change to the ground, the compiler would read them again.
        let droplets = self.droplets.clone();
        let floor = splat(self.floor);
        let least_capacity = splat(LEAST_CAPACITY * self.cell_size);
        let gravity = splat(GRAVITY / self.cell_size);
        let mut heading = [f32x4::ZERO; 2];
        let mut squared_speed = f32x4::ONE;
        let mut water = 1.0;
        // Each drop's load, and the last place where it took ground, which can always take it back.
        let mut load = [0.0_f32; LANES];
        let mut source = [[0; 3]; LANES];
        let bounds = self.bounds();
        let mut here = self.footing(&bounds, x, y);
        for step in 0..droplets.lifetime {
            // Scaling the old heading by the slope weighs the two as if both had length 1.
            let kept = (here.rise[0] * here.rise[0] + here.rise[1] * here.rise[1]).sqrt() * droplets.inertia;
            heading = [0, 1].map(|axis| heading[axis] * kept - here.rise[axis] * (1.0 - droplets.inertia));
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
            x = alive.select(next_x, x);
            y = alive.select(next_y, y);
            let next = self.footing(&bounds, x, y);

            let fall = here.height - next.height;
            let carried = f32x4::from_array(load);
            let capacity = lanes::max(fall * squared_speed.sqrt() * water, least_capacity) * droplets.capacity;
            let is_uphill = fall.simd_lt(0.0);
            let excess = (carried - capacity) * droplets.deposit_rate;
            let shed = is_uphill.select(lanes::min(-fall, carried), excess);
            let spare = (capacity - carried) * droplets.erode_rate;
            let above_floor = lanes::max(next.height - floor, f32x4::ZERO);
            let taken = lanes::min(spare, lanes::min(fall, above_floor));
            let change = (is_uphill | carried.simd_gt(capacity)).select(shed, -taken).to_array();
            let places = Kernel::place(here.across, here.down);
            let living = alive.to_bitmask();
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
                    let taken = -self.kernel.add(&mut self.band, place, change[lane]);
                    load[lane] += taken;
                    if taken > 0.0 {
                        source[lane] = place;
                    }
                }
            }
            squared_speed = lanes::max(squared_speed + fall * gravity, f32x4::ZERO);
            here = next;
            water *= 1.0 - droplets.evaporation;
        }
        let places = Kernel::place(here.across, here.down);
        for lane in (0..LANES).filter(|&lane| load[lane] > 0.0) {
            // Through the kernel, as a whole load on four samples would leave a pimple.
            let place = [here.columns[lane], here.rows[lane], places[lane]].map(|index| index as usize);
            let left = load[lane] - self.kernel.add(&mut self.band, place, load[lane]);
            self.give_back(left, load[lane], source[lane]);
        }
    }

    /// Lays down all of what a border or the mask kept from landing.
    fn give_back(&mut self, left: f32, load: f32, source: [usize; 3]) {
        if left > 1e-6 * load {
            let landed = self.kernel.add(&mut self.band, source, left);
            let share = (landed / left).max(1e-6);
            self.kernel.add(&mut self.band, source, (left - landed) / share);
        }
    }

    /// Spreads `amount` over the four samples around a drop, and gives what the mask let land.
    #[inline(always)]
    fn deposit(&mut self, [column, row, _]: [usize; 3], across: f32, down: f32, amount: f32) -> f32 {
        let first = row * self.band.stride + column;
        let width = self.band.stride;
        let shares = [(1.0 - across) * (1.0 - down), across * (1.0 - down), (1.0 - across) * down, across * down];
        let mut parts = f32x4::from_array(shares) * amount;
        if let Some(mask) = self.band.mask {
            let weight = |(east, south)| mask[(row + south) * self.band.width + column + east];
            let corners: [(usize, usize); 4] = [(0, 0), (1, 0), (0, 1), (1, 1)];
            parts *= f32x4::from_array(corners.map(weight));
        }
        let [a, b, c, d] = parts.to_array();
        let block = &mut self.band.values[first..][..width + 2];
        block[0] += a;
        block[1] += b;
        block[width] += c;
        block[width + 1] += d;
        (a + b) + (c + d)
    }
}
