//! Lays a network on a terrain.

use super::beds::{self, Stretch};
use super::junctions::{Course, Mouth};
use super::line::{self, Place};
use super::network::Network;
use super::profile::{Profile, Surveyor};
use super::sealing::{breach, dredge, seal, symmetrize};
use super::{Held, LakeSurface, Sources, UNSET, Water, curves, filling, shoreline};
use crate::field::Channel;
use crate::operations::landform::courses::around;
use crate::operations::prelude::*;

/// The ground on a river's center line lies at least this share of its depth beneath it.
const DREDGED: f32 = 0.5;
/// That is seen to so many times in each cell.
const DREDGINGS: f32 = 3.0;
/// The damp ground around a lake, in usual widths.
const LAKE_BANK: f32 = 3.0;

/// A place on a river's center line, and its water there.
struct Spot {
    place: Place,
    level: f32,
    depth: f32,
    is_drowned: bool,
}

impl Network {
    /// Cuts the beds, and leaves the channels `waterLevel` and `bank`. `terrain` covers the ground that it was traced on.
    pub fn lay(&self, terrain: &mut Terrain, sources: &Sources, held: &Held) -> Result<Water> {
        self.lay_with_profiles(terrain, sources, held).map(|(water, _)| water)
    }

    pub(super) fn lay_with_profiles(
        &self,
        terrain: &mut Terrain,
        sources: &Sources,
        held: &Held,
    ) -> Result<(Water, Vec<Profile>)> {
        let frame = terrain.frame();
        let cell_size = frame.cell_size as f32;
        let sea = sources.sea();
        let [lowest, _] = terrain.heights.range();
        let (mut levels, lakes) = filling::fill(&self.ponds, terrain, self.frame, sea)?;
        let mut profiles: Vec<Profile> = Vec::new();
        let mut stretches = Vec::new();
        // One at a time, so that a tributary comes down into the valley that its river has cut.
        for Course { stations, mouth, .. } in &self.courses {
            let mouth = match *mouth {
                Mouth::Sea => Some((sea, false)),
                Mouth::Lake { level } => Some((level, true)),
                Mouth::Joins { course, station } => {
                    Some((profiles[course].levels[station], profiles[course].is_drowned[station]))
                }
                Mouth::Ends => None,
            };
            let surveyor = Surveyor { terrain, levels: &levels, ponds: &self.ponds, held, pattern: &self.pattern, sea };
            let profile = surveyor.profile(stations, mouth);
            let own = beds::stretches(stations, &profile, cell_size);
            beds::lay(&own, terrain, &mut levels, sea);
            stretches.extend(own);
            profiles.push(profile);
        }
        for (pond, samples) in self.ponds.iter().zip(&lakes) {
            samples.iter().for_each(|&sample| levels.values[sample] = pond.level);
        }
        // A stretch in a lake lowers the water on the shore behind it, but may cut nothing. Sealing would dam the river there.
        self.follow(&profiles, cell_size, &mut |Spot { place, depth, is_drowned, .. }| {
            if !is_drowned {
                breach(terrain, &levels, place, depth);
            }
        });
        held.restore(&mut terrain.heights);
        symmetrize(&mut terrain.heights, frame, sources.repeat)?;
        symmetrize(&mut levels, frame, sources.repeat)?;
        levels.map(|level| level.simd_eq(UNSET).select(splat(sea), lanes::max(level, splat(sea))));
        seal(terrain, &mut levels, held, sea);
        self.follow(&profiles, cell_size, &mut |Spot { place, level, depth, .. }| {
            dredge(terrain, &levels, held, place, level - DREDGED * depth);
        });
        symmetrize(&mut terrain.heights, frame, sources.repeat)?;
        // A lock that lies on its own copy is not symmetric.
        held.restore(&mut terrain.heights);
        terrain.heights.map(|height| lanes::clamp(height, -crate::field::HEIGHT_LIMIT, crate::field::HEIGHT_LIMIT));

        let mut water = Water { is_natural: sources.streams.is_some(), sea_level: sea, lowest, ..Water::default() };
        water.rivers = curves::rivers(&self.courses, &mut profiles, terrain, &levels);
        for (pond, samples) in self.ponds.iter().zip(lakes) {
            let is_wet =
                |sample: &usize| levels.values[*sample] == pond.level && terrain.heights.values[*sample] < pond.level;
            let outline = samples
                .into_iter()
                .filter(is_wet)
                .min()
                .map(|first| shoreline::around(terrain, &levels, pond.level, first));
            let outline = outline.filter(|outline| outline.len() > 2);
            water.lakes.extend(outline.map(|outline| LakeSurface { id: pond.id, level: pond.level, outline }));
        }
        let mut banks = self.banks(Channel::frame_for(frame), &stretches, &water.lakes)?;
        symmetrize(&mut banks, Channel::frame_for(frame), sources.repeat)?;
        terrain.channels.set(Channel::BANK, banks);
        terrain.channels.set(Channel::WATER_LEVEL, levels);
        Ok((water, profiles))
    }

    /// Visits each center line, closely enough to dredge it.
    fn follow(&self, profiles: &[Profile], cell_size: f32, visit: &mut dyn FnMut(Spot)) {
        for (course, Profile { levels, is_drowned, .. }) in self.courses.iter().zip(profiles) {
            for (index, ends) in course.stations.windows(2).enumerate() {
                let [from, to] = [ends[0], ends[1]];
                // A bank can reach the center line only if the bed is a few cells wide.
                let cells = line::distance(from.place, to.place) / cell_size.max(from.width / 4.0);
                let steps = (DREDGINGS * cells) as usize + 1;
                for share in (0..=steps).map(|step| step as f32 / steps as f32) {
                    visit(Spot {
                        place: line::between(from.place, to.place, share),
                        level: line::lerp(levels[index], levels[index + 1], share),
                        depth: from.depth,
                        is_drowned: is_drowned[index] && is_drowned[index + 1],
                    });
                }
            }
        }
    }

    pub(super) fn banks(&self, frame: Frame, stretches: &[Stretch], lakes: &[LakeSurface]) -> Result<Grid> {
        let mut banks = Grid::new(frame.width, frame.height)?;
        stretches.iter().for_each(|stretch| stretch.dampen(&mut banks, frame.cell_size as f32));
        let reach = (LAKE_BANK * self.streams.usual_width()).max(1.5 * frame.cell_size as f32);
        for lake in lakes {
            let corners = lake
                .outline
                .iter()
                .chain(&lake.outline[..1])
                .map(|&place| line::Station { place, ..Default::default() });
            for station in line::respaced(&Vec::from_iter(corners), &|_| 0.3 * reach) {
                around(&mut banks, frame, station.place, reach, |squared, most| {
                    lanes::max(most, 1.0 - squared.sqrt() / reach)
                });
            }
        }
        Ok(banks)
    }
}
