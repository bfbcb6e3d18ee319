//! Cuttings and embankments at an angle.
//!
//! Each stretch allows the ground only between two cones around it. Where the cones of two stretches leave no room, as
//! between the legs of a hairpin, the ground runs from one to the other.

use super::Site;
use super::line::{self, Line, Place};
use crate::field::Region;
use crate::operations::prelude::*;

const TILE: [usize; 2] = [16, 16];
/// A bank that has not met the ground in this many times the width that it needs on the level is made steeper.
const FARTHEST: f64 = 2.0;
/// In cells: how far a road may stray from one piece, sideways and upward, and how long that may be.
const STRAIGHT: [f64; 3] = [0.04, 0.001, 2.5];
/// In depths of the road's own edges.
const DEEPEST: f64 = 1.15;
const PROBES: usize = 10;
/// A bank reaches this many times as far as it should need, and fades out over this share of that.
const SPARE: f64 = 1.8;
const FADING: f32 = 0.5;

/// A straight piece of a road, with its banks.
pub struct Piece {
    ends: [Place; 2],
    levels: [f32; 2],
    halves: [f32; 2],
    /// To the left and to the right.
    slopes: [f32; 2],
    /// The most that its banks may move the ground, so that they fill no gully and level no spur that lies near.
    depth: f32,
    pub reach: f64,
}

/// No bank reaches farther than this from the edge of a road of some length.
pub fn farthest(length: f64, width: f64) -> f64 {
    length / 4.0 + 8.0 * width
}

impl Piece {
    /// For some of a road's stretches, in order. Those that run straight on are one piece.
    pub fn all_of(line: &Line, levels: &[f32], stretches: &[usize], slope: f64, site: &Site) -> Vec<Self> {
        let [aside, above, longest] = STRAIGHT.map(|cells| cells * site.terrain.cell_size);
        let is_straight = |[from, to]: [usize; 2]| {
            let length = line.along[to] - line.along[from];
            let lies_on = |station: usize| {
                let share = (line.along[station] - line.along[from]) / length;
                let off = |values: [f64; 3]| (line::lerp(values[0], values[2], share) - values[1]).abs();
                line::distance(line::between(line.places[from], line.places[to], share), line.places[station]) < aside
                    && off([from, station, to].map(|at| levels[at].into())) < above
                    && off([from, station, to].map(|at| line.halves[at])) < aside
            };
            // A junction or a pad must stay quite level.
            let is_level = |stretch: usize| levels[stretch] == levels[stretch + 1];
            length < longest && is_level(from) == is_level(to - 1) && (from + 1..to).all(lies_on)
        };
        let mut pieces: Vec<[usize; 2]> = Vec::new();
        for &stretch in stretches {
            match pieces.last_mut() {
                Some([from, to]) if *to == stretch && is_straight([*from, stretch + 1]) => *to += 1,
                _ => pieces.push([stretch, stretch + 1]),
            }
        }
        pieces.into_iter().map(|stations| Self::new(line, levels, stations, slope, site)).collect()
    }

    fn new(line: &Line, levels: &[f32], [from, to]: [usize; 2], slope: f64, site: &Site) -> Self {
        let ends = [line.places[from], line.places[to]];
        let [east, south] = line::direction(ends[0], ends[1]);
        let half = line.halves[from].max(line.halves[to]);
        let middle = line::between(ends[0], ends[1], 0.5);
        let level = f64::from(levels[from] + levels[to]) / 2.0;
        let depth = |place: Place| ((site.surface)(place) - level).abs();
        let farthest = farthest(line.length(), 2.0 * half);
        let [left, right] = [[south, -east], [-south, east]].map(|outward| {
            let edge = line::moved(middle, outward, half);
            let deepest = depth(edge).max(depth(middle)) + site.surface_cell / 4.0;
            let widest = (FARTHEST * deepest / slope).min(farthest / SPARE);
            let mut gentlest = (f64::MAX, widest);
            for out in (1..=PROBES).map(|probe| widest * probe as f64 / PROBES as f64) {
                let needed = depth(line::moved(edge, outward, out)) / out;
                gentlest = if needed < gentlest.0 { (needed, out) } else { gentlest };
                if needed <= slope {
                    break;
                }
            }
            (gentlest.0.max(slope), gentlest.1.max(deepest / slope).min(widest), deepest)
        });
        Self {
            ends,
            levels: [levels[from], levels[to]],
            halves: [line.halves[from] as f32, line.halves[to] as f32],
            slopes: [left.0 as f32, right.0 as f32],
            depth: (DEEPEST * left.2.max(right.2)) as f32,
            reach: SPARE * left.1.max(right.1),
        }
    }

    pub fn bounds(&self) -> Region {
        Region::between(self.ends[0], self.ends[1]).grown(f64::from(self.halves[0].max(self.halves[1])) + self.reach)
    }
}

/// A height that the stretches ask of four samples, and the metres to the stretch that asked it.
#[derive(Clone, Copy)]
struct Claim {
    level: f32x4,
    away: f32x4,
}

impl Claim {
    #[inline(always)]
    fn take(&mut self, is_taken: f32x4, level: f32x4, away: f32x4) {
        *self = Self { level: is_taken.select(level, self.level), away: is_taken.select(away, self.away) };
    }
}

pub fn lay(pieces: &[Piece], terrain: &mut Terrain) {
    let frame = terrain.frame();
    let across = frame.width.div_ceil(TILE[0]);
    let mut reached = Vec::new();
    for (index, piece) in pieces.iter().enumerate() {
        let area = frame.covering(piece.bounds().corner(), piece.bounds().far_corner());
        for row in (area.row / TILE[1]..area.rows().end.div_ceil(TILE[1])).filter(|_| !area.is_empty()) {
            let columns = area.column / TILE[0]..area.columns().end.div_ceil(TILE[0]);
            reached.extend(columns.map(|column| ((row * across + column) as u64) << 32 | index as u64));
        }
    }
    reached.sort_unstable();
    for near in reached.chunk_by(|one, other| one >> 32 == other >> 32) {
        let tile = (near[0] >> 32) as usize;
        let [column, row] = [tile % across * TILE[0], tile / across * TILE[1]];
        let tile = Rectangle { column, row, width: TILE[0], height: TILE[1] }.intersection(frame.whole());
        lay_tile(&mut near.iter().map(|&entry| &pieces[entry as u32 as usize]), tile, terrain);
    }
}

fn lay_tile(pieces: &mut dyn Iterator<Item = &Piece>, tile: Rectangle, terrain: &mut Terrain) {
    const GROUPS: usize = TILE[0] / lanes::LANES;
    let cell_size = terrain.cell_size;
    let last_column = terrain.heights.width - 1;
    let unclaimed = |level: f32| Claim { level: splat(level), away: splat(f32::MAX) };
    // The road's surface, and the ceiling and the floor that its banks set.
    let mut claims = [[[unclaimed(0.0), unclaimed(f32::MAX), unclaimed(f32::MIN)]; GROUPS]; TILE[1]];
    for Piece { ends: [from, to], levels, halves, slopes, depth, reach } in pieces {
        let [east, south] = line::direction(*from, *to).map(|part| part as f32);
        let length = (line::distance(*from, *to) as f32).max(1e-20);
        let widest = *reach as f32 + lanes::higher(halves[0], halves[1]);
        let west = (tile.column as f64 * cell_size - from[0]) as f32;
        for (row, claims) in tile.rows().zip(&mut claims) {
            let y = (row as f64 * cell_size - from[1]) as f32;
            if y.abs() > length + widest {
                continue;
            }
            for (group, [surface, ceiling, floor]) in claims.iter_mut().enumerate() {
                let x = lanes::counting(group * lanes::LANES) * cell_size as f32 + west;
                let ahead = x * east + y * south;
                let right = y * east - x * south;
                let share = lanes::saturate(ahead * (1.0 / length));
                let past = ahead - share * length;
                let square = past * past + right * right;
                if square.simd_gt(widest * widest).all() {
                    continue;
                }
                let away = square.sqrt();
                let out = away - (halves[0] + share * (halves[1] - halves[0]));
                let is_reached = out.simd_lt(*reach as f32);
                let level = levels[0] + share * (levels[1] - levels[0]);
                surface.take(out.simd_le(0.0) & away.simd_lt(surface.away), level, away);
                let out = lanes::max(out, f32x4::ZERO);
                let slope = lanes::lerp(splat(slopes[0]), splat(slopes[1]), 0.5 + 0.5 * right / (away + 1e-20));
                let ground = terrain.heights.lanes((tile.column + group * lanes::LANES).min(last_column), row);
                let most = *depth * lanes::saturate((*reach as f32 - out) * (1.0 / (FADING * *reach as f32)));
                let highest = lanes::max(level + slope * out, ground - most);
                let lowest = lanes::min(level - slope * out, ground + most);
                ceiling.take(is_reached & highest.simd_lt(ceiling.level), highest, out);
                floor.take(is_reached & lowest.simd_gt(floor.level), lowest, out);
            }
        }
    }
    for (row, claims) in tile.rows().zip(&claims) {
        lanes::update(&mut terrain.heights.row_mut(row)[tile.columns()], |at, ground| {
            let [surface, ceiling, floor] = claims[at / lanes::LANES];
            let banked = lanes::min(lanes::max(ground, floor.level), ceiling.level);
            let squeezed = lanes::lerp(floor.level, ceiling.level, floor.away / (floor.away + ceiling.away + 1e-20));
            let beside = floor.level.simd_gt(ceiling.level).select(squeezed, banked);
            surface.away.simd_lt(f32::MAX).select(surface.level, beside)
        });
    }
}
