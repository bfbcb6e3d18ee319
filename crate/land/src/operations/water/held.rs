//! Ground that water may not shape: locks, roads and pads.

use super::line::{self, Place};
use super::sealing::{seal, symmetrize};
use super::{Sources, UNSET};
use crate::field::Channel;
use crate::field::footprint::distances;
use crate::operations::prelude::*;
use crate::operations::repeat::Repeat;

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
        if let Some(away) = distances(&sources.paved, frame, frame.whole(), frame.cell_size)? {
            self.terrain(frame)?.heights.update(|column, row, held| {
                let is_paved = away.lanes(column, row).simd_le(0.0) & held.simd_eq(UNSET);
                is_paved.select(terrain.heights.lanes(column, row), held)
            });
        }
        self.repeat(frame, sources.repeat)
    }

    /// Adds the copies that a symmetry makes.
    pub(super) fn repeat(&mut self, frame: Frame, repeat: Option<Repeat>) -> Result<()> {
        if let Some(held) = self.0.as_mut().filter(|_| repeat.is_some()) {
            let mut copies = held.heights.try_clone()?;
            symmetrize(&mut copies, frame, repeat)?;
            held.heights.zip(&copies, |own, copy| own.simd_eq(UNSET).select(copy, own));
        }
        Ok(())
    }

    /// Adds all that `other` holds.
    pub(super) fn include(&mut self, other: &Self) -> Result<()> {
        if let Some(terrain) = &other.0 {
            other.restore(&mut self.terrain(terrain.frame())?.heights);
        }
        Ok(())
    }

    /// For water that was laid without it: brings its heights back, and makes the water agree with them.
    pub fn keep_from_water(&self, terrain: &mut Terrain, sea: f32) -> Result<()> {
        let Some(levels) = terrain.channels.get(Channel::WATER_LEVEL).filter(|_| !self.is_empty()) else {
            return Ok(());
        };
        let mut levels = levels.try_clone()?;
        self.restore(&mut terrain.heights);
        seal(terrain, &mut levels, self, sea);
        terrain.channels.set(Channel::WATER_LEVEL, levels);
        Ok(())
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

    pub(super) fn restore(&self, heights: &mut Grid) {
        if let Some(held) = &self.0 {
            heights.zip(&held.heights, |own, held| held.simd_eq(UNSET).select(own, held));
        }
    }
}
