//! Follows rubble down from the cliffs, and fits a cone where it comes to rest.

use crate::field::lanes::LANES;
use crate::field::{Raster, Region, filled, random};
use crate::operations::landform::blocks::around;
use crate::operations::landform::rock::zigzag;
use crate::operations::prelude::*;

/// Rubble gathers in squares of this side, in sizes. Each gives at most one cone.
const GATHERING: f32 = 0.25;
/// How far rubble may fall, in sizes.
const LONGEST_FALL: f32 = 3.0;
/// Rubble stops on ground that is this share as steep as its angle of repose.
const RESTING: f32 = 0.92;
/// A cone is fitted to so many heights, over one size up the hill and as far down it.
const PROBES: usize = 16;
/// The share of its drop that a cone has lost at its toe, by flattening.
const CONCAVITY: f32 = 0.08;

/// The height of a streak against its width.
const STREAK_HEIGHT: f32 = 0.011;
/// How far streaks wind to each side, in radians.
const WINDING: f32 = 0.045;
/// The height over which its toe curves out, in depths.
const TOE: f32 = 0.8;
/// The depth of a full apron, and what a prominent cone adds to that, in sizes.
const APRON_DEPTH: f32 = 0.045;
const CONE_DEPTH: f32 = 0.07;
/// A cone may be so many times as deep in a hollow as where the rubble first rests.
const DEEPEST: f32 = 1.8;
/// The ways that its toe is looked for, as parts ahead and aside.
const RAYS: [[f32; 2]; LANES] = [[0.88, -0.475], [0.99, -0.14], [0.99, 0.14], [0.88, 0.475]];

/// The ground that rubble runs over. Lengths are in its cells, and heights in metres.
pub struct Hillside<'a> {
    pub heights: &'a Grid,
    pub cell_size: f32,
    /// The length of a large cone.
    pub size: f32,
    /// The drop in one cell at the angle of repose.
    pub repose: f32,
    /// Where its corner lies in patterns.
    pub offset: [f32; 2],
}

/// Lengths are in metres.
#[derive(Clone)]
pub struct Cone {
    apex: [f32; 2],
    top: f32,
    /// A unit vector down its middle.
    way: [f32; 2],
    /// About 1 for a true cone. Less stretches it along the cliff.
    roundness: f32,
    length: f32,
    /// Its depth where the rubble first came to rest.
    depth: f32,
    slope: f32,
    /// The share of its drop that it loses in each metre.
    flattening: f32,
    phase: f32,
}

/// The sums of the rubble that rests in a square, and of its places and its ways, each weighed by it.
#[derive(Clone, Copy, Default)]
struct Heap {
    rubble: f32,
    sums: f32x4,
}

/// The rubble in the heap that most rubble lies in, among those near one.
fn usual_heap(heaps: &[Heap], across: usize, index: usize) -> f32 {
    let near = |middle: usize, count: usize| middle.saturating_sub(2)..(middle + 3).min(count);
    let mut sum = 0.0;
    let mut squares = 0.0;
    for row in near(index / across, heaps.len() / across) {
        for heap in &heaps[row * across..][near(index % across, across)] {
            sum += heap.rubble;
            squares += heap.rubble * heap.rubble;
        }
    }
    squares / sum
}

impl Hillside<'_> {
    /// `supply` is how much each sample sheds, from 0 to 1.
    pub fn cones(&self, supply: &Grid, amount: f32, seed: u32) -> Result<Vec<Cone>> {
        let side = (GATHERING * self.size).max(1.5);
        let across = (supply.width as f32 / side) as usize + 3;
        let mut heaps = filled(across * ((supply.height as f32 / side) as usize + 3), Heap::default())?;
        let shift = self.offset.map(|cells| cells / side - (cells / side).floor());
        let sources = Vec::from_iter((0..supply.values.len()).filter(|&cell| supply.values[cell] > 0.0));
        for cells in sources.chunks(LANES) {
            let each = |of: &dyn Fn(usize) -> usize| {
                f32x4::from_array(std::array::from_fn(|lane| of(cells[lane % cells.len()]) as f32))
            };
            let rests = self.fall(each(&|cell| cell % supply.width), each(&|cell| cell / supply.width));
            for (&cell, rest) in cells.iter().zip(f32x4::transpose(rests)) {
                let [x, y, ..] = rest.to_array();
                // What falls off the map is lost.
                if x >= 0.0 && y >= 0.0 && x < supply.width as f32 && y < supply.height as f32 {
                    let heap = &mut heaps[(y / side + shift[1]) as usize * across + (x / side + shift[0]) as usize];
                    heap.rubble += supply.values[cell];
                    heap.sums += rest * supply.values[cell];
                }
            }
        }
        let first = self.offset.map(|cells| (cells / side).floor() as i32 as usize);
        let cone = |(index, heap): (usize, &Heap)| {
            let luck = random::at(first[0].wrapping_add(index % across), first[1].wrapping_add(index / across), seed);
            self.cone(heap, amount, luck, heap.rubble / usual_heap(&heaps, across, index))
        };
        Ok(heaps.iter().enumerate().filter(|(_, heap)| heap.rubble > 0.0).filter_map(cone).collect())
    }

    /// Where rubble from four places stops, and the way that it was going.
    fn fall(&self, mut x: f32x4, mut y: f32x4) -> [f32x4; 4] {
        let Grid { width, height, ref values } = *self.heights;
        let mut east = f32x4::ZERO;
        let mut south = f32x4::ZERO;
        let mut moving = f32x4::ONE;
        let mut felt = splat(1.5 * self.repose);
        for _ in 0..((LONGEST_FALL * self.size) as usize).clamp(2, 64) {
            let column = lanes::clamp(x.floor(), 0.0, (width - 2) as f32);
            let row = lanes::clamp(y.floor(), 0.0, (height - 2) as f32);
            let [a, b, c, d] =
                crate::field::corners(values, width, lanes::whole(row * width as f32 + column).to_array());
            let drop_east = lanes::lerp(a - b, c - d, lanes::saturate(y - row));
            let drop_south = lanes::lerp(a - c, b - d, lanes::saturate(x - column));
            // It keeps some of its way, which carries it along a gully and over a narrow ledge.
            let way = [east * self.repose + drop_east, south * self.repose + drop_south];
            let scale = 1.0 / (way[0] * way[0] + way[1] * way[1] + 1e-20).sqrt();
            east = lanes::mix(east, way[0] * scale, moving);
            south = lanes::mix(south, way[1] * scale, moving);
            felt = lanes::lerp(
                lanes::min(felt, splat(1.5 * self.repose)),
                drop_east * east + drop_south * south,
                splat(0.6),
            );
            moving &= felt.simd_gt(RESTING * self.repose);
            if !moving.simd_gt(0.0).any() {
                break;
            }
            x += east * moving;
            y += south * moving;
        }
        [x, y, east, south]
    }

    /// `funnelling` is the heap's rubble against that of those around it.
    fn cone(&self, heap: &Heap, amount: f32, luck: f32, funnelling: f32) -> Option<Cone> {
        let [x, y, east, south] = (heap.sums / heap.rubble).to_array();
        let agreement = (east * east + south * south).sqrt().max(1e-6);
        let way = [east / agreement, south / agreement];
        let step = self.size / PROBES as f32;
        let ground = |steps: f32| {
            self.heights.linear(splat(x + way[0] * steps * step), splat(y + way[1] * steps * step)).to_array()[0]
        };
        let foot = ground(0.0);
        let drop = self.repose * step;
        let catchment = heap.rubble.sqrt() / self.size;
        // Under a gully, or by luck, a cone stands out. The rest are low and broad, and run together as an apron.
        let favor = 0.5 + 1.8 * luck * luck * luck + 4.0 * (funnelling - 1.05).max(0.0);
        let prominence = (catchment.min(0.6) * favor - 0.25).clamp(0.0, 1.3);
        let roundness = 0.35 + 0.7 * prominence.min(1.0);
        let share = (APRON_DEPTH * (3.0 * catchment).min(1.0) + CONE_DEPTH * prominence) * amount * agreement;
        let wanted = share * self.size * self.cell_size;
        // The apex is where the cone meets the rock behind it, or comes nearest to.
        let mut head = 0.0;
        let mut least = wanted;
        let mut last = wanted;
        for steps in (1..=PROBES / 2).map(|steps| steps as f32) {
            let gap = foot + wanted + drop * steps - ground(-steps);
            if gap < least {
                head = steps + gap.min(0.0) / (last - gap).max(1e-20);
                least = gap;
            }
            if gap <= 0.0 {
                break;
            }
            last = gap;
        }
        let apex = [x - way[0] * head * step, y - way[1] * head * step];
        let top = foot + wanted + drop * head - least.max(0.0);
        let (sunk, toe) = self.landing(apex, way, roundness, top, head, wanted);
        (sunk < wanted).then(|| Cone {
            apex: apex.map(|cells| cells * self.cell_size),
            top: top - sunk,
            way,
            roundness,
            length: (toe * step + TOE * (wanted - sunk) / self.repose) * self.cell_size,
            flattening: CONCAVITY / (self.size * self.cell_size),
            depth: wanted - sunk,
            slope: self.repose / self.cell_size,
            phase: 40.0 * luck,
        })
    }

    /// How far a cone must sink so that all of its toe lands, and so that it neither hangs over a cliff nor dams a
    /// valley; and the probes from its apex to its toe.
    fn landing(&self, apex: [f32; 2], way: [f32; 2], roundness: f32, top: f32, head: f32, depth: f32) -> (f32, f32) {
        let step = self.size / PROBES as f32;
        let ahead = f32x4::from_array(RAYS.map(|ray| ray[0] * step));
        let aside = f32x4::from_array(RAYS.map(|ray| ray[1] * step / roundness));
        let east = ahead * way[0] - aside * way[1];
        let south = ahead * way[1] + aside * way[0];
        let mut sunk = splat(f32::MAX);
        let mut toe = f32x4::ZERO;
        let mut deepest = f32x4::ZERO;
        let mut last = splat(f32::MAX);
        let mut climbed = f32x4::ZERO;
        for steps in (0..PROBES).map(|steps| 0.5 * head + steps as f32 + 1.0) {
            let ground = self.heights.linear(east * steps + apex[0], south * steps + apex[1]);
            let gap = top - self.repose * step * steps * (1.0 - CONCAVITY * steps / PROBES as f32) - ground;
            deepest = lanes::max(deepest, gap);

            let needed = lanes::max(lanes::max(gap, deepest - DEEPEST * depth), f32x4::ZERO);
            if steps > head {
                // The outer rays may climb the sides of a gully.
                climbed += lanes::max(ground - last, f32x4::ZERO) * f32x4::from_array([0.0, 1.0, 1.0, 0.0]);
                last = ground;
                let needed = needed + lanes::min(2.0 * climbed, deepest);
                toe = needed.simd_lt(sunk).select(splat(steps), toe);
                sunk = lanes::min(sunk, needed);
                if sunk.simd_le(0.0).all() {
                    break;
                }
            }
        }
        (-lanes::least(-sunk), -lanes::least(-toe))
    }
}

/// Rises and falls between −1 and 1, once in each unit.
#[inline(always)]
fn wave(turns: f32x4) -> f32x4 {
    let straight = zigzag(turns);
    straight * (1.5 - 0.5 * straight * straight)
}

impl Cone {
    /// Counted from a raster's corner, if it may lie on that.
    pub fn on(&self, raster: Raster) -> Option<Self> {
        let apex = self.apex.map(f64::from);
        let is_near = Region::between(apex, apex)
            .grown((2.0 * self.length / self.roundness.min(1.0)).into())
            .meets(raster.region());
        is_near.then(|| Self { apex: raster.local(apex).map(|metres| metres as f32), ..self.clone() })
    }

    /// The height of the lobes and channels that wind down from the apex.
    #[inline(always)]
    fn streaks(&self, aside: f32x4, away: f32x4, cell_size: f32) -> f32x4 {
        let straight = aside / away + self.phase;
        let down = away * (1.0 / self.length);
        let bearing = straight + WINDING * wave(1.9 * down + 1.3 * straight);
        let streaks = |count: f32| {
            let shown = lanes::saturate(away * (0.3 / (count * cell_size)) - 1.0);
            let strength = 0.6 + 0.4 * zigzag(bearing * (0.61 * count) + down);
            wave(bearing * count + 0.4 * zigzag(bearing * (0.37 * count))) * (shown * strength) * (1.0 / count)
        };
        (streaks(2.3) + streaks(7.1)) * away * STREAK_HEIGHT
    }

    /// Deepens `rubble`, which covers `area` of the terrain, to this cone.
    pub fn draw(&self, rubble: &mut Grid, area: Rectangle, terrain: &Terrain) {
        let Self { apex, way: [east, south], roundness, length, depth, .. } = *self;
        let cell_size = terrain.cell_size as f32;
        // It keeps within a disc that has the apex near its upper edge.
        let radius = 0.85 * length;
        let ahead = 0.55 * length;
        let center = [(apex[0] + east * ahead) / cell_size, (apex[1] + south * ahead) / cell_size];
        let reach = |along: f32, aside: f32| {
            radius / cell_size * (along * along + aside * aside / (roundness * roundness)).sqrt()
        };
        let reach = [reach(east, south), reach(south, east)];
        let covered = around(center, reach, area);
        let spread = TOE * depth;
        let has_streaks = length > 10.0 * cell_size;
        let tip = 0.5 * depth;
        for row in covered.rows() {
            let y = (area.row + row) as f32 * cell_size - apex[1];
            let ground = terrain.heights.row(area.row + row);
            let line = rubble.row_mut(row);
            for column in covered.columns().step_by(LANES) {
                let x = lanes::counting(area.column + column) * cell_size - apex[0];
                let along = x * east + y * south;
                let aside = (y * east - x * south) * roundness;
                let squared = along * along + aside * aside;
                let away = (squared + (tip * tip + 1e-12)).sqrt();
                let surface = self.top - self.slope * (away - squared * self.flattening);
                let gap = surface - lanes::load(ground, area.column + column);
                // It meets the rock sharply at its head, and runs out gently at its foot.
                let toe = spread * lanes::min(0.2 + away * (1.0 / length), f32x4::ONE);
                let old = lanes::load(line, column);
                if !(gap + toe).simd_gt(lanes::max(old - toe, f32x4::ZERO)).any() {
                    continue;
                }
                let from_center = (squared - 2.0 * ahead * along + ahead * ahead) / (radius * radius);
                let gap = if has_streaks { gap + self.streaks(aside, away, cell_size) } else { gap };
                let onset = lanes::min(lanes::max(gap + toe, f32x4::ZERO), 2.0 * toe);
                let heaped = lanes::max(gap, onset * onset / (4.0 * toe + 1e-20));
                let new = lanes::min(heaped, 3.0 * depth * lanes::ease(1.3 * (1.0 - from_center)));
                // Neighbors run together into an apron.
                let overlap = lanes::max(lanes::min(0.5 * toe, lanes::min(old, new)) - (old - new).abs(), f32x4::ZERO);
                lanes::store(line, column, lanes::max(old, new) + overlap * overlap / (2.0 * toe + 1e-20));
            }
        }
    }
}
