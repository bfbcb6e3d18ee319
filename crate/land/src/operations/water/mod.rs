//! Rivers and lakes, which are worked out together on finished ground.
//!
//! The [`Network`] is traced on a grid of its own and smoothed into curves. Those are then laid on a terrain of any size,
//! which keeps three rules: a river never rises or runs beneath the ground; it ends in other water or at the border; and
//! no water stands above lower dry ground beside it.

mod basins;
mod beds;
mod bridging;
mod catchments;
mod curves;
mod deltas;
mod drawn;
mod filling;
pub(crate) mod fixed;
mod held;
mod hollow;
mod junctions;
pub mod lake;
mod laying;
pub(super) mod line;
pub(super) mod meanders;
mod network;
mod placing;
mod pond;
mod profile;
mod sealing;
mod shaping;
mod shoreline;
pub mod streams;
mod tracing;
mod zoom;

use serde::{Deserialize, Serialize};

pub use self::beds::half_width;
pub use self::bridging::bring_water;
pub use self::held::Held;
use self::lake::Lake;
pub use self::line::{direction, needed};
pub use self::network::Network;
use self::streams::Streams;
pub use self::zoom::LaidWater;
use super::prelude::*;
use super::repeat::Repeat;
use crate::field::Region;
use crate::field::footprint::Footprint;

/// A level or a held height that no sample has yet.
const UNSET: f32 = f32::MAX;
/// Metres a second.
const SLOWEST: f32 = 0.4;
pub const FASTEST: f32 = 4.0;
/// Chézy's coefficient for a gravel bed.
const SMOOTHNESS: f32 = 20.0;

/// Metres a second, for a river of some depth and fall for each metre.
pub fn speed(depth: f32, grade: f32) -> f32 {
    (SMOOTHNESS * (depth * grade).max(0.0).sqrt()).clamp(SLOWEST, FASTEST)
}

/// All that asks for water. Places count from the terrain's corner, and each `id` is the caller's own.
#[derive(Clone, Default)]
pub struct Sources {
    pub streams: Option<Streams>,
    pub lakes: Vec<(usize, Lake)>,
    pub rivers: Vec<DrawnRiver>,
    pub sea_level: Option<f32>,
    /// The ground that is levelled for roads and pads, which water does not cut.
    pub paved: Vec<Footprint>,
    pub repeat: Option<Repeat>,
    /// Where the terrain's corner lies in patterns.
    pub offset: [f64; 2],
}

/// One whose trough has been cut already.
#[derive(Clone)]
pub struct DrawnRiver {
    pub id: usize,
    pub points: Vec<[f64; 2]>,
    pub widths: Vec<f64>,
    /// That of the trough.
    pub depth: f64,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Water {
    pub rivers: Vec<River>,
    pub lakes: Vec<LakeSurface>,
    /// Whether `streams` took part.
    pub is_natural: bool,
    /// What it was laid for.
    pub sea_level: f32,
    /// The lowest ground before any bed was cut, which tells a sea from a bed that lies beneath its level.
    pub lowest: f32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct River {
    /// That of the drawn river that it is.
    pub id: Option<usize>,
    /// Running downstream: metres east and south, the surface's height, the width and the depth.
    pub points: Vec<[f32; 5]>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LakeSurface {
    /// That of the placed lake that it is.
    pub id: Option<usize>,
    pub level: f32,
    /// Metres east and south, clockwise from above. Islands lie inside it.
    pub outline: Vec<[f32; 2]>,
}

impl Sources {
    fn sea(&self) -> f32 {
        self.sea_level.unwrap_or(-crate::field::HEIGHT_LIMIT)
    }

    /// For a terrain that belongs to no project.
    async fn run(&self, terrain: &mut Terrain, context: &Context<'_>) -> Result<()> {
        let network = Network::trace(terrain, self)?;
        context.progress.reach(1, 2).await;
        let mut wet = terrain.try_clone()?;
        network.lay(&mut wet, self, &Held::default())?;
        terrain.heights.paste(&wet.heights, 0, 0);
        terrain.channels = wet.channels;
        Ok(())
    }
}

fn is_near(places: impl Iterator<Item = [f32; 2]>, region: Region) -> bool {
    let boxes = places.map(|place| place.map(f64::from)).map(|place| Region::between(place, place));
    boxes.reduce(Region::union).is_some_and(|bounds| bounds.meets(region.grown(region.extent() / 2.0)))
}

impl Water {
    /// Makes its places count from `origin`.
    pub fn count_from(&mut self, origin: [f64; 2]) {
        let of_rivers = self.rivers.iter_mut().flat_map(|river| &mut river.points).map(|point| &mut point[..2]);
        let of_lakes = self.lakes.iter_mut().flat_map(|lake| &mut lake.outline).map(|point| &mut point[..]);
        for place in of_rivers.chain(of_lakes) {
            place[0] -= origin[0] as f32;
            place[1] -= origin[1] as f32;
        }
    }

    /// The rivers and lakes that lie in or near a region, counted from its corner.
    pub fn seen_in(&self, region: Region) -> Self {
        let rivers = self.rivers.iter().filter(|river| is_near(river.points.iter().map(|&[x, y, ..]| [x, y]), region));
        let mut water = Self { rivers: rivers.cloned().collect(), lakes: Vec::new(), ..*self };
        water.count_from(region.corner());
        Self { lakes: self.lakes_in(region), ..water }
    }

    /// The same for its lakes alone.
    fn lakes_in(&self, region: Region) -> Vec<LakeSurface> {
        let lakes = self.lakes.iter().filter(|lake| is_near(lake.outline.iter().copied(), region));
        let mut water = Self { lakes: lakes.cloned().collect(), ..Self::default() };
        water.count_from(region.corner());
        water.lakes
    }

    /// For one that was read from a file.
    pub fn check(&self) -> Result<()> {
        let is_sound = |numbers: &[f32]| numbers.iter().all(|number| number.abs() <= crate::field::HEIGHT_LIMIT);
        let rivers = self.rivers.iter().all(|river| river.points.len() > 1 && is_sound(river.points.as_flattened()));
        let lakes = self
            .lakes
            .iter()
            .all(|lake| lake.outline.len() > 2 && is_sound(lake.outline.as_flattened()) && is_sound(&[lake.level]));
        if rivers && lakes { Ok(()) } else { Err(Error::Refused("a river or a lake has no size".into())) }
    }
}
