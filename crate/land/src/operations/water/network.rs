//! Every river and lake of a map, seen from above.

use super::catchments::Catchments;
use super::junctions::Course;
use super::meanders::Pattern;
use super::placing::Placing;
use super::pond::Pond;
use super::shaping::Shaping;
use super::streams::Streams;
use super::{Sources, basins, drawn, tracing};
use crate::operations::prelude::*;

pub struct Network {
    pub(super) frame: Frame,
    /// Each comes after the one that it joins.
    pub(super) courses: Vec<Course>,
    pub(super) ponds: Vec<Pond>,
    pub(super) streams: Streams,
    pub(super) pattern: Pattern,
    /// Each with the id of its lake.
    pub warnings: Vec<(usize, String)>,
}

impl Network {
    pub fn trace(terrain: &Terrain, sources: &Sources) -> Result<Self> {
        let streams = Streams::of(sources, terrain.frame())?;
        let pattern = Pattern { seed: streams.seed, offset: sources.offset, repeat: sources.repeat };
        let sea = sources.sea();
        let mut catchments = Catchments::new(terrain, sources, &streams, &pattern)?;
        let mut ponds = Vec::new();
        let mut warnings = Vec::new();
        // Rivers must see the dams and the dug shores, or they would cut through them.
        let mut worked = None;
        if !sources.lakes.is_empty() {
            let placing = Placing::new(terrain, &catchments, &pattern, sea)?;
            let mut ground = terrain.try_clone()?;
            ponds = placing.place(&sources.lakes, &mut ground, &mut warnings)?;
            catchments = Catchments::new(&ground, sources, &streams, &pattern)?;
            ponds.iter().try_for_each(|pond| pond.enclose(&mut catchments))?;
            worked = Some(ground);
        }
        let terrain = worked.as_ref().unwrap_or(terrain);
        let drawn = drawn::lay_out(&mut catchments, terrain, sources, &ponds, &streams)?;
        let runoff = basins::fill(terrain, &mut catchments, &streams, sea, &mut ponds)?;
        let shaping = Shaping { terrain, catchments: &catchments, pattern: &pattern, streams: &streams, sea };
        let courses = tracing::courses(shaping, &runoff, &ponds, &drawn)?;
        Ok(Self { frame: catchments.frame, courses, ponds, streams, pattern, warnings })
    }
}
