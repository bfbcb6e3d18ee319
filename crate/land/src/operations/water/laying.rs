//! Lays a network on a terrain.

use super::beds::{self, Stretch};
use super::line::{self, Place};
use super::network::{Course, Mouth, Network};
use super::profile::{Profile, Surveyor};
use super::sealing::{dredge, seal, symmetrize};
use super::{LakeSurface, River, Sources, Water, shoreline};
use crate::field::Channel;
use crate::field::footprint::distances;
use crate::operations::landform::courses::around;
use crate::operations::prelude::*;

/// A level or a held height that no sample has yet.
pub const UNSET: f32 = f32::MAX;
/// Roads and pads are held this many cells beyond their edges, where their heights are still read from.
const PAVED_MARGIN: f64 = 1.5;
/// The ground on a river's center line lies at least this share of its depth beneath it.
const DREDGED: f32 = 0.5;
/// How far a river's points may stray from its stations, in widths, and how many times as much its level counts.
const TOLERANCE: f32 = 0.06;
const LEVEL_WEIGHT: f32 = 4.0;
/// The damp ground around a lake, in usual widths.
const LAKE_BANK: f32 = 3.0;

/// The heights that water must leave as they are.
#[derive(Default)]
pub struct Held(Option<Terrain>);

impl Held {
    /// To write heights into. Those that are not written stay free.
    pub fn terrain(&mut self, frame: Frame) -> Result<&mut Terrain> {
        let own =
            self.0.take().map_or_else(|| Grid::level_at(frame.width, frame.height, UNSET), |own| Ok(own.heights))?;
        Ok(self.0.insert(Terrain::of(own, frame.cell_size)))
    }

    /// Adds the roads and pads of `sources`, and the copies that its symmetry makes.
    pub fn complete(&mut self, terrain: &Terrain, sources: &Sources) -> Result<()> {
        let frame = terrain.frame();
        let margin = PAVED_MARGIN * frame.cell_size;
        let widened = Vec::from_iter(sources.paved.iter().map(|footprint| footprint.widened(2.0 * margin)));
        if let Some(away) = distances(&widened, frame, frame.whole(), 2.0 * margin)? {
            self.terrain(frame)?.heights.update(|column, row, held| {
                let is_paved = away.lanes(column, row).simd_lt(margin as f32) & held.simd_eq(UNSET);
                is_paved.select(terrain.heights.lanes(column, row), held)
            });
        }
        self.0.iter_mut().try_for_each(|held| symmetrize(&mut held.heights, frame, sources.repeat))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub(super) fn holds(&self, sample: usize) -> bool {
        self.0.as_ref().is_some_and(|held| held.heights.values[sample] != UNSET)
    }

    /// That of the nearest sample, if it is held, or that between the samples if all of them are.
    pub(super) fn height_at(&self, terrain: &Terrain, place: Place) -> Option<f32> {
        let held = self.0.as_ref()?;
        let nearest = held.heights.values[line::nearest_sample(terrain.frame(), place)];
        let between = line::ground_at(held, place);
        (nearest != UNSET).then(|| if between.abs() <= crate::field::HEIGHT_LIMIT { between } else { nearest })
    }

    fn restore(&self, heights: &mut Grid) {
        if let Some(held) = &self.0 {
            heights.zip(&held.heights, |own, held| held.simd_eq(UNSET).select(own, held));
        }
    }
}

impl Network {
    /// Cuts the beds, and leaves the channels `waterLevel` and `bank`. `terrain` covers the ground that it was traced on.
    pub fn lay(&self, terrain: &mut Terrain, sources: &Sources, held: &Held) -> Result<Water> {
        let frame = terrain.frame();
        let cell_size = frame.cell_size as f32;
        let sea = sources.sea();
        let mut levels = Grid::level_at(frame.width, frame.height, UNSET)?;
        let mut lakes = Vec::new();
        for pond in &self.ponds {
            lakes.push(pond.fill(terrain, self.frame, &mut levels, sea)?);
        }
        let mut profiles = self.profiles(&Surveyor { terrain, levels: &levels, held, pattern: &self.pattern, sea });
        let stretches = self
            .courses
            .iter()
            .zip(&profiles)
            .flat_map(|(course, profile)| beds::stretches(&course.stations, profile, cell_size));
        let stretches = Vec::from_iter(stretches);
        stretches.iter().for_each(|stretch| stretch.raise(terrain, sea));
        stretches.iter().for_each(|stretch| stretch.cut(terrain));
        stretches.iter().for_each(|stretch| stretch.wet(&mut levels, cell_size));
        for (pond, samples) in self.ponds.iter().zip(&lakes) {
            samples.iter().for_each(|&sample| levels.values[sample] = pond.level);
        }
        held.restore(&mut terrain.heights);
        symmetrize(&mut terrain.heights, frame, sources.repeat)?;
        symmetrize(&mut levels, frame, sources.repeat)?;
        levels.map(|level| level.simd_eq(UNSET).select(splat(sea), lanes::max(level, splat(sea))));
        seal(terrain, &mut levels, held, sea);
        for (course, profile) in self.courses.iter().zip(&profiles) {
            for (station, level) in course.stations.iter().zip(&profile.levels) {
                dredge(terrain, &levels, held, station.place, level - DREDGED * station.depth);
            }
        }
        symmetrize(&mut terrain.heights, frame, sources.repeat)?;
        terrain.heights.map(|height| lanes::clamp(height, -crate::field::HEIGHT_LIMIT, crate::field::HEIGHT_LIMIT));

        let mut water = Water { is_natural: sources.streams.is_some(), sea_level: sea, ..Water::default() };
        self.lift_onto_ground(terrain, &mut profiles);
        for (course, profile) in self.courses.iter().zip(&profiles) {
            course.add_rivers(profile, &mut water.rivers);
        }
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
        terrain.channels.set(Channel::BANK, self.banks(frame, &stretches, &water)?);
        terrain.channels.set(Channel::WATER_LEVEL, levels);
        Ok(water)
    }

    fn profiles(&self, surveyor: &Surveyor) -> Vec<Profile> {
        let mut profiles: Vec<Profile> = Vec::new();
        for Course { stations, mouth, .. } in &self.courses {
            let mouth = match *mouth {
                Mouth::Sea => Some((surveyor.sea, false)),
                Mouth::Joins { course, station } => {
                    Some((profiles[course].levels[station], profiles[course].is_drowned[station]))
                }
                Mouth::Ends => None,
            };
            profiles.push(surveyor.profile(stations, mouth));
        }
        profiles
    }

    /// Held ground may still stand above a river, which then runs over it.
    fn lift_onto_ground(&self, terrain: &Terrain, profiles: &mut [Profile]) {
        for (index, Course { stations, mouth, .. }) in self.courses.iter().enumerate() {
            let mut lowest = match *mouth {
                Mouth::Joins { course, station } => profiles[course].levels[station],
                _ => f32::MIN,
            };
            let Profile { levels, is_drowned, .. } = &mut profiles[index];
            for (at, station) in stations.iter().enumerate().rev() {
                let is_inside = is_drowned[at] && is_drowned.get(at + 1) != Some(&false);
                let below = if is_inside { f32::MIN } else { lowest };
                lowest = below.max(levels[at]).max(line::ground_at(terrain, station.place));
                levels[at] = lowest;
            }
        }
    }

    fn banks(&self, frame: Frame, stretches: &[Stretch], water: &Water) -> Result<Grid> {
        let frame = Channel::frame_for(frame);
        let mut banks = Grid::new(frame.width, frame.height)?;
        stretches.iter().for_each(|stretch| stretch.dampen(&mut banks, frame.cell_size as f32));
        let reach = (LAKE_BANK * self.streams.usual_width()).max(1.5 * frame.cell_size as f32);
        for lake in &water.lakes {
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

impl Course {
    /// One for each run of it between lakes, reaching a station into each. What was drawn is a river of its own.
    fn add_rivers(&self, Profile { levels, is_drowned, .. }: &Profile, rivers: &mut Vec<River>) {
        let kind =
            |index: &usize| (is_drowned[*index] && is_drowned[index + 1], self.stations[index + 1].filled.is_some());
        let stretches = Vec::from_iter(0..self.stations.len() - 1);
        for run in stretches.chunk_by(|a, b| kind(a) == kind(b)) {
            let (is_in_lake, is_drawn) = kind(&run[0]);
            if is_in_lake {
                continue;
            }
            let stations = &self.stations[run[0]..][..run.len() + 1];
            let levels = &levels[run[0]..];
            let point = |at: usize| {
                let line::Station { place: [x, y], width, .. } = stations[at];
                f32x4::from_array([x, y, LEVEL_WEIGHT * levels[at], width])
            };
            let is_needed = line::needed(stations.len(), &point, &|at| TOLERANCE * stations[at].width);
            let needed = stations.iter().zip(levels).zip(is_needed).filter(|(_, is_needed)| *is_needed);
            let points = needed.map(|((own, &level), _)| [own.place[0], own.place[1], level, own.width, own.depth]);
            rivers.push(River { id: self.id.filter(|_| is_drawn), points: points.collect() });
        }
    }
}
