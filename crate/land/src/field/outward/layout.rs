//! Chooses the piece of old land that lies at each node of a lattice over the new ground.
//!
//! Each is the one that best agrees with the old land and with the pieces around it, after Efros and Freeman, Image
//! Quilting (2001). They are chosen in a few interleaved rounds, so that each depends only on those near it.

use std::collections::BTreeMap;

use wide::f32x4;

use super::border::{Border, Outside};
use crate::Result;
use crate::field::lanes::{self, LANES, splat};
use crate::field::random::{at as random_at, stream};
use crate::field::{Grid, gaussian};

/// The most cells along the longer side of the survey that pieces are chosen by.
pub const SURVEY_CELLS: usize = 80;
/// Nodes along the old land's longer side, and at least along its shorter one if that makes no more than the most.
const NODES: f32 = 4.0;
const FEWEST_NODES: f32 = 2.5;
const MOST_NODES: f32 = 12.0;
/// In spacings: how far outside the border the first nodes lie, and how far inside it a piece is taken from.
const OUTSET: f32 = 0.25;
const MARGIN: f32 = 0.72;
/// A piece is compared at this many probes each way, out to so many spacings.
const PROBES: usize = 12;
const PROBED: f32 = 0.8;
/// The pieces to choose from, for each of the survey's cells, at its full size. A smaller one has few that differ.
const CANDIDATES: f32 = 0.45;
const FEWEST_CANDIDATES: usize = 24;
/// What a misfit counts for: on old land, on a neighbor, and on the smooth ground that the border leads to.
const ON_OLD_LAND: f32 = 5.0;
const ON_NEIGHBOR: f32 = 1.0;
const ON_GUIDE: f32 = 0.12;
/// What a misfit of ridges and valleys counts for, against one of height; and their breadth in spacings.
const FORMS: f32 = 8.0;
const FORM_BREADTH: f64 = 0.16;
/// What it costs to be rougher or smoother than the border, and to repeat land that lies near, against the misfit.
const UNLIKE: f32 = 2.5;
const REPEATED: f32 = 2.0;
/// A piece may be raised or lowered, so that a hillside can go on rising. That costs this share of the misfit that it
/// mends, and is hardly done within this share of the rim's relief, so that plateaus and seas keep their levels.
const LIFTED: f32 = 0.22;
const LEVEL_SLACK: f32 = 0.8;
/// A node's costs are each raised by up to this share, so that like ground does not always get the same piece.
const CHANCE: f32 = 0.3;
/// A piece may depart from the smooth ground by this many times the relief of the old land's rim, which is this share
/// of its shorter side. So a lone volcano gets foothills, and no ring of volcanoes.
const BOLDER: f32 = 1.7;
const RIM: f32 = 0.1;
/// Rings of nodes beyond this many are chosen together.
const ORDERED_RINGS: i32 = 3;
/// Beyond twice this many rings, the last so many are repeated.
const PERIOD: i32 = 16;

pub type Node = [i32; 2];

/// Lengths are in spacings of the lattice.
#[derive(Clone, Copy)]
pub struct Piece {
    /// Where it is taken from, counted from the old land's corner.
    pub source: [f32; 2],
    /// The cosine and the sine of its turn.
    turn: [f32; 2],
    pub roughness: f32,
    /// Metres that it is raised by.
    pub lift: f32,
    /// Its broad shapes are then scaled by `kept` about this level, where they would tower over the land along the border.
    pub level: f32,
    pub kept: f32,
}

impl Piece {
    /// Where the land that lies so far from its node is taken from.
    pub fn source_of(&self, east: f32x4, south: f32x4) -> [f32x4; 2] {
        let [cosine, sine] = self.turn;
        [self.source[0] + cosine * east - sine * south, self.source[1] + sine * east + cosine * south]
    }
}

/// Lengths are in spacings, from the old land's corner. Nodes lie a little more or less than one apart, to fit it.
#[derive(Clone, Copy)]
pub struct Lattice {
    pub sides: [f32; 2],
    /// The number of the first node beyond the east and the south border. Node 0 lies beyond the other two.
    last: Node,
}

impl Lattice {
    pub fn over(sides: [f32; 2]) -> Self {
        let long = sides[0].max(sides[1]);
        let spacing = (long / NODES).min(sides[0].min(sides[1]) / FEWEST_NODES).max(long / MOST_NODES);
        let sides = sides.map(|side| side / spacing);
        Self { sides, last: sides.map(|side| (side + 0.9).max(1.0) as i32) }
    }

    fn pitch(&self, axis: usize) -> f32 {
        (self.sides[axis] + 2.0 * OUTSET) / self.last[axis] as f32
    }

    pub fn place(&self, node: Node) -> [f32; 2] {
        [0, 1].map(|axis| node[axis] as f32 * self.pitch(axis) - OUTSET)
    }

    /// The number of the node at a place, with a fraction.
    pub fn number(&self, place: f32x4, axis: usize) -> f32x4 {
        (place + OUTSET) / self.pitch(axis)
    }

    /// 1 for the nodes just outside the border, and less for those inside.
    fn ring(&self, node: Node) -> i32 {
        let [across, down] = [0, 1].map(|axis| (1 - node[axis]).max(node[axis] + 1 - self.last[axis]));
        across.max(down)
    }

    /// The node whose piece this one has.
    pub fn original(&self, node: Node) -> Node {
        let repeated = |beyond: i32| if beyond < 2 * PERIOD { beyond } else { PERIOD + beyond % PERIOD };
        [0, 1].map(|axis| match node[axis] {
            before @ ..0 => -repeated(-before),
            number => self.last[axis] + repeated(number - self.last[axis]),
        })
    }

    /// Reads a grid that covers the old land, which is mirrored beyond its borders.
    pub fn read(&self, grid: &Grid, [x, y]: [f32x4; 2]) -> f32x4 {
        let fold = |place: f32x4, side: f32, samples: usize| {
            let turns = place / (2.0 * side) + 0.5;
            (2.0 * (turns - turns.floor()) - 1.0).abs() * (samples - 1) as f32
        };
        grid.cubic_call(fold(x, self.sides[0], grid.width), fold(y, self.sides[1], grid.height))
    }
}

const GROUPS: usize = PROBES * PROBES / LANES;

/// At each probe: the height, then the height above the ground around.
type Probed = [[f32x4; GROUPS]; 2];

pub struct Layout {
    pub lattice: Lattice,
    /// The old land, and its ridges and valleys alone.
    survey: [Grid; 2],
    pub roughness: Grid,
    guide: Border,
    /// The standard deviation of the heights near the border.
    rim_relief: f32,
    pub wanted_roughness: Border,
    probes: Vec<[f32x4; 2]>,
    candidates: Vec<(Piece, Probed)>,
    pub pieces: BTreeMap<Node, Piece>,
}

impl Layout {
    /// `survey` is the old land at a small size.
    pub fn new(survey: &Grid) -> Result<Self> {
        let lattice = Lattice::over([survey.width, survey.height].map(|side| (side - 1) as f32));
        let spacing = f64::from((survey.width - 1) as f32 / lattice.sides[0]);
        let heights = gaussian::blurred(survey, f64::from(0.5 * PROBED) * spacing / PROBES as f64)?;
        let mut forms = gaussian::blurred(survey, FORM_BREADTH * spacing)?;
        forms.subtract_from(&heights);
        let roughness = roughness_of(survey)?;
        let offset = |index: f32x4| (index / (PROBES - 1) as f32 - 0.5) * (2.0 * PROBED);
        let probe = |first: usize| [offset(lanes::counting(first % PROBES)), offset(splat((first / PROBES) as f32))];
        let mut layout = Self {
            lattice,
            guide: Border::of(&heights)?,
            rim_relief: rim_relief(survey),
            wanted_roughness: Border::of(&roughness)?,
            survey: [heights, forms],
            roughness: gaussian::blurred(&roughness, 0.35 * spacing)?,
            probes: (0..PROBES * PROBES).step_by(LANES).map(probe).collect(),
            candidates: Vec::new(),
            pieces: BTreeMap::new(),
        };
        let spans = lattice.sides.map(|side| (side - 2.0 * MARGIN).max(0.0));
        let cells = ((survey.width - 1) * (survey.height - 1)) as f32;
        let fullness = (survey.width.max(survey.height) - 1) as f32 / SURVEY_CELLS as f32;
        let count = FEWEST_CANDIDATES.max((CANDIDATES * cells * fullness * fullness) as usize);
        for index in 0..count {
            let source = [0, 1].map(|axis| 0.5 * (lattice.sides[axis] + spans[axis] * random_at(index, axis, 0)));
            let (sine, cosine) = libm::sincos(std::f64::consts::PI * f64::from(random_at(index, 2, 0)));
            let piece = layout.piece(source, [cosine as f32, sine as f32]);
            layout.candidates.push((piece, layout.probe(&piece, [0.0; 2])));
        }
        Ok(layout)
    }

    fn piece(&self, source: [f32; 2], turn: [f32; 2]) -> Piece {
        Piece {
            source,
            turn,
            lift: 0.0,
            level: 0.0,
            kept: 1.0,
            roughness: self.lattice.read(&self.roughness, source.map(splat)).to_array()[0],
        }
    }

    /// What a piece shows to the probes of a node that lies so far from its own.
    fn probe(&self, piece: &Piece, [east, south]: [f32; 2]) -> Probed {
        let mut probed = [[f32x4::ZERO; GROUPS]; 2];
        for (grid, values) in self.survey.iter().zip(&mut probed) {
            for (value, &[x, y]) in values.iter_mut().zip(&self.probes) {
                *value = self.lattice.read(grid, piece.source_of(x + east, y + south));
            }
        }
        probed[0].iter_mut().for_each(|height| *height += splat(piece.lift));
        probed
    }

    /// For places in spacings.
    pub fn outside(&self, [x, y]: [f32x4; 2]) -> Outside {
        let spacing = (self.roughness.width - 1) as f32 / self.lattice.sides[0];
        Outside::new(&self.roughness, x * spacing, y * spacing)
    }

    fn round(&self, node: Node) -> [i32; 2] {
        [self.lattice.ring(node).min(ORDERED_RINGS), 2 * (node[1] & 1) + (node[0] & 1)]
    }

    /// Chooses a node's piece, and first those that it depends on.
    pub fn choose(&mut self, node: Node) -> Piece {
        if let Some(piece) = self.pieces.get(&node) {
            return *piece;
        }
        let own = self.piece(self.lattice.place(node), [1.0, 0.0]);
        let piece = if self.lattice.ring(node) < 1 { own } else { self.best(node, &own) };
        self.pieces.insert(node, piece);
        piece
    }

    /// `own` is the old land as it lies around the node.
    fn best(&mut self, node: Node, own: &Piece) -> Piece {
        let place = own.source;
        let mut sums = self.probe(own, [0.0; 2]);
        let mut weights = [[f32x4::ZERO; GROUPS]; 2];
        let mut wanted = f32x4::ZERO;
        let mut guide = sums[0];
        for (group, &[x, y]) in self.probes.iter().enumerate() {
            let outside = self.outside([x + place[0], y + place[1]]);
            let is_old = outside.distance.simd_le(0.0);
            let old = is_old & splat(ON_OLD_LAND);
            weights[0][group] = is_old.select(old, splat(ON_GUIDE));
            guide[group] = is_old.select(guide[group], self.guide.level_at(&outside));
            sums[0][group] = weights[0][group] * guide[group];
            weights[1][group] = old;
            sums[1][group] *= old;
            wanted += self.wanted_roughness.level_at(&outside);
        }
        let wanted = total(wanted) / (PROBES * PROBES) as f32;

        let mut taken = vec![place];
        for near in (0..25).map(|index| [node[0] + index % 5 - 2, node[1] + index / 5 - 2]) {
            if self.lattice.ring(near) < 1 || self.round(near) >= self.round(node) {
                continue;
            }
            let piece = self.choose(near);
            taken.push(piece.source);
            let apart = [0, 1].map(|axis| place[axis] - self.lattice.place(near)[axis]);
            if apart[0].abs().max(apart[1].abs()) >= 2.0 * PROBED {
                continue;
            }
            let probed = self.probe(&piece, apart);
            for (group, &[x, y]) in self.probes.iter().enumerate() {
                let weight =
                    lanes::max((x + apart[0]).abs(), (y + apart[1]).abs()).simd_lt(PROBED) & splat(ON_NEIGHBOR);
                for kind in 0..2 {
                    weights[kind][group] += weight;
                    sums[kind][group] += weight * probed[kind][group];
                }
            }
        }
        for (sum, weight) in sums.as_flattened_mut().iter_mut().zip(weights.as_flattened()) {
            *sum /= lanes::max(*weight, splat(1e-9));
        }
        weights[1].iter_mut().for_each(|weight| *weight *= splat(FORMS));

        let seed = stream(node[0] as u32, node[1] as u32);
        let mut least = f32::INFINITY;
        let mut best = 0;
        let mut best_lift = 0.0;
        let weight = weights[0].into_iter().map(total).sum::<f32>();
        let slack = LEVEL_SLACK * self.rim_relief;
        for (index, (piece, probed)) in self.candidates.iter().enumerate() {
            let below = (0..GROUPS)
                .fold(f32x4::ZERO, |sum, group| sum + weights[0][group] * (sums[0][group] - probed[0][group]));
            let below = total(below) / weight;
            let lift = below * (below * below / (below * below + slack * slack + 1e-20));
            let misfit_of = |kind: usize, lift: f32| {
                let gap = |group: usize| probed[kind][group] + lift - sums[kind][group];
                total((0..GROUPS).fold(f32x4::ZERO, |sum, group| sum + weights[kind][group] * gap(group) * gap(group)))
            };
            let misfit = misfit_of(0, lift) + LIFTED * weight * lift * lift;
            if misfit >= least {
                continue;
            }
            let misfit = misfit + misfit_of(1, 0.0);
            let unlike = (piece.roughness - wanted).abs() / (piece.roughness + wanted).max(1e-20);
            let nearness = |source: &[f32; 2]| {
                let [east, south] = [0, 1].map(|axis| source[axis] - piece.source[axis]);
                (1.0 - 2.0 * (east * east + south * south)).max(0.0)
            };
            let repeated = taken.iter().map(nearness).fold(0.0, f32::max);
            let chance = random_at(index, 0, seed).abs();
            let cost = misfit * (1.0 + UNLIKE * unlike) * (1.0 + REPEATED * repeated) * (1.0 + CHANCE * chance);
            if cost < least {
                least = cost;
                best = index;
                best_lift = lift;
            }
        }
        let (piece, [heights, _]) = &self.candidates[best];
        let gaps = heights.iter().zip(guide).map(|(height, guide)| *height + best_lift - guide);
        let squares = gaps.map(|gap| total(gap * gap));
        let departure = (squares.sum::<f32>() / (PROBES * PROBES) as f32).sqrt();
        let level = guide.into_iter().map(total).sum::<f32>() / (PROBES * PROBES) as f32;
        Piece { lift: best_lift, level, kept: (BOLDER * self.rim_relief / departure.max(1e-20)).min(1.0), ..*piece }
    }
}

fn rim_relief(survey: &Grid) -> f32 {
    let depth = (RIM * survey.width.min(survey.height) as f32) as usize + 1;
    let is_rim = |at: usize, samples: usize| at < depth || at + depth >= samples;
    let cells = (0..survey.values.len())
        .filter(|cell| is_rim(cell % survey.width, survey.width) || is_rim(cell / survey.width, survey.height));
    let rim = Vec::from_iter(cells.map(|cell| survey.values[cell]));
    let mean = rim.iter().sum::<f32>() / rim.len() as f32;
    (rim.iter().map(|height| (height - mean) * (height - mean)).sum::<f32>() / rim.len() as f32).sqrt()
}

fn total(values: f32x4) -> f32 {
    values.to_array().iter().sum()
}

/// How far the ground stands above or below its neighbors, on average. That of a plane is zero, up to its border.
fn roughness_of(survey: &Grid) -> Result<Grid> {
    let mut roughness = Grid::from_rows(survey.width, survey.height, |row, line| {
        let around =
            |at: usize, samples: usize| [0, 1, 2].map(|step| (at.min(samples - 2).max(1) + step - 1).min(samples - 1));
        let bend = |[before, own, after]: [f32; 3]| ((before - own) + (after - own)).abs();
        for (column, value) in line.iter_mut().enumerate() {
            let across = around(column, survey.width).map(|column| survey.at(column, row));
            let down = around(row, survey.height).map(|row| survey.at(column, row));
            *value = bend(across) + bend(down);
        }
    })?;
    gaussian::blur(&mut roughness, 1.2)?;
    Ok(roughness)
}
