//! Lines and plots on the ground, and how far places lie from them.

use wide::f32x4;

use super::lanes::{self, splat};
use super::{Frame, Grid, Rectangle, Region};
use crate::Result;

/// A search stops dividing at this many samples a side, or with this few footprints left.
const LEAF_SIDE: usize = 16;
const LEAF_FOOTPRINTS: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Footprint {
    /// With round ends, so that one of no length is a disc.
    Segment { ends: [[f64; 2]; 2], width: f64 },
    /// `turn` is the sine and the cosine of its rotation.
    Rectangle { center: [f64; 2], sides: [f64; 2], turn: (f64, f64) },
}

impl Footprint {
    pub fn along(points: &[[f64; 2]], width: f64) -> impl Iterator<Item = Self> {
        points.windows(2).map(move |ends| Self::Segment { ends: [ends[0], ends[1]], width })
    }

    pub fn moved(self, [east, south]: [f64; 2]) -> Self {
        let moved = |[x, y]: [f64; 2]| [x + east, y + south];
        match self {
            Self::Segment { ends, width } => Self::Segment { ends: ends.map(moved), width },
            Self::Rectangle { center, sides, turn } => Self::Rectangle { center: moved(center), sides, turn },
        }
    }

    /// A box that holds it, with a margin.
    pub fn bounds(&self, margin: f64) -> Region {
        let ([from, to], reach) = match *self {
            Self::Segment { ends, width } => (ends, width / 2.0),
            Self::Rectangle { center, sides: [width, length], .. } => {
                ([center; 2], (width * width + length * length).sqrt() / 2.0)
            }
        };
        Region::between(from, to).grown(reach + margin)
    }

    /// The same, but at least so many metres across.
    pub fn widened(self, least: f64) -> Self {
        match self {
            Self::Segment { ends, width } => Self::Segment { ends, width: width.max(least) },
            Self::Rectangle { center, sides, turn } => {
                Self::Rectangle { center, sides: sides.map(|side| side.max(least)), turn }
            }
        }
    }

    /// The place on a segment's center line that is nearest to another, or a rectangle's center.
    pub fn nearest(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        match *self {
            Self::Segment { ends: [from, to], .. } => {
                let [east, south] = [0, 1].map(|axis| to[axis] - from[axis]);
                let share = ((x - from[0]) * east + (y - from[1]) * south) / (east * east + south * south).max(1e-30);
                [from[0] + share.clamp(0.0, 1.0) * east, from[1] + share.clamp(0.0, 1.0) * south]
            }
            Self::Rectangle { center, .. } => center,
        }
    }

    pub fn distance_to(&self, [x, y]: [f64; 2]) -> f64 {
        self.distance(splat(x as f32), splat(y as f32)).to_array()[0].into()
    }

    /// Metres from its edge, negative inside.
    #[inline(always)]
    pub fn distance(&self, x: f32x4, y: f32x4) -> f32x4 {
        let length = |east: f32x4, south: f32x4| (east * east + south * south).sqrt();
        match *self {
            Self::Segment { ends: [from, to], width } => {
                let [east, south] = [0, 1].map(|axis| (to[axis] - from[axis]) as f32);
                let [x, y] = [x - from[0] as f32, y - from[1] as f32];
                let scale = 1.0 / lanes::higher(east * east + south * south, 1e-30);
                let share = lanes::saturate((x * east + y * south) * scale);
                length(x - share * east, y - share * south) - (width / 2.0) as f32
            }
            Self::Rectangle { center, sides, turn: (sine, cosine) } => {
                let [x, y] = [x - center[0] as f32, y - center[1] as f32];
                let across = (x * cosine as f32 + y * sine as f32).abs() - (sides[0] / 2.0) as f32;
                let down = (y * cosine as f32 - x * sine as f32).abs() - (sides[1] / 2.0) as f32;
                let outside = length(lanes::max(across, f32x4::ZERO), lanes::max(down, f32x4::ZERO));
                outside + lanes::min(lanes::max(across, down), f32x4::ZERO)
            }
        }
    }
}

/// The metres from each sample of `area` to the nearest footprint, negative inside one, up to `limit`. None, if there
/// is none so near.
pub fn distances(footprints: &[Footprint], frame: Frame, area: Rectangle, limit: f64) -> Result<Option<Grid>> {
    let region = frame.region_of(area);
    let near = Vec::from_iter(footprints.iter().filter(|footprint| footprint.bounds(limit).meets(region)));
    if near.is_empty() {
        return Ok(None);
    }
    let distances = Grid::level_at(area.width, area.height, limit as f32)?;
    let mut search = Search { frame, area, limit: limit as f32, distances };
    search.fill(area, &near);
    Ok(Some(search.distances))
}

struct Search {
    frame: Frame,
    area: Rectangle,
    limit: f32,
    distances: Grid,
}

impl Search {
    /// Halves `part` until few footprints can be the nearest to any of it.
    fn fill(&mut self, part: Rectangle, footprints: &[&Footprint]) {
        let region = self.frame.region_of(part);
        let [x, y] = region.center().map(|metres| splat(metres as f32));
        let diagonal = (region.width * region.width + region.height * region.height).sqrt();
        let radius = (diagonal / 2.0 + self.frame.cell_size) as f32;
        let from_center = Vec::from_iter(footprints.iter().map(|footprint| footprint.distance(x, y).to_array()[0]));
        let farthest =
            from_center.iter().fold(self.limit, |least, nearest| lanes::lower(least, nearest + radius)) + radius;
        let rivals = footprints.iter().zip(from_center).filter(|(_, distance)| *distance <= farthest);
        let rivals = Vec::from_iter(rivals.map(|(&footprint, _)| footprint));
        if rivals.len() > LEAF_FOOTPRINTS && part.width.max(part.height) > LEAF_SIDE {
            return part.halves().into_iter().for_each(|half| self.fill(half, &rivals));
        }
        let cell = self.frame.cell_size as f32;
        for footprint in rivals {
            for row in part.rows() {
                let line = &mut self.distances.row_mut(row - self.area.row)[part.column - self.area.column..];
                lanes::update(&mut line[..part.width], |at, least| {
                    let x = lanes::counting(part.column + at) * cell;
                    lanes::min(least, footprint.distance(x, splat(row as f32 * cell)))
                });
            }
        }
    }
}
