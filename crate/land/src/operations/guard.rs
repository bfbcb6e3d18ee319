//! Holds a change of heights to a map's promises: it is repeated on a symmetric map, and kept off locked ground.

use super::filter::symmetry::fold;
use super::mask::{Polygon, Weights};
use super::prelude::*;
use super::repeat::Repeat;
use crate::field::Channel;

/// A height inside an outline is interpolated from samples up to this many cells outside it, so those are held too.
const HELD_CELLS: f64 = 3.0;

/// Told each rectangle just before it changes.
pub type Touch<'a> = &'a mut dyn FnMut(&Terrain, Rectangle) -> Result<()>;

/// Places count from the corner of the terrain that it guards.
#[derive(Clone, Default)]
pub struct Guard {
    pub repeat: Option<Repeat>,
    pub locks: Vec<LockedGround>,
}

#[derive(Clone)]
pub struct LockedGround {
    pub outline: Polygon,
    pub repeat: Option<Repeat>,
}

/// The heights that a change may reach, as they were. On a symmetric map, those of each copy follow.
#[derive(Default)]
pub struct Before(Vec<(Rectangle, Grid)>);

impl LockedGround {
    pub fn area(&self, frame: Frame) -> Rectangle {
        let bounds = self.outline.bounds().grown(HELD_CELLS * frame.cell_size);
        let copies = Repeat::copies(self.repeat).map(|copy| copy.region(bounds));
        copies.map(|copy| frame.covering(copy.corner(), copy.far_corner())).fold(Rectangle::EMPTY, Rectangle::union)
    }

    /// With the copies that a map's symmetry makes, which may have been set since it was locked.
    pub fn repeated(self, repeat: Option<Repeat>) -> Vec<Self> {
        if repeat.is_none() || repeat == self.repeat {
            return vec![self];
        }
        Repeat::copies(self.repeat).map(|copy| Self { outline: self.outline.copied(copy), repeat }).collect()
    }

    /// Without the ground over which it fades.
    pub fn core(&self) -> Self {
        Self { outline: Polygon { softness: 0.0, ..self.outline.clone() }, ..*self }
    }

    fn weights(&self, frame: Frame, area: Rectangle) -> Result<Weights> {
        self.outline.weights(frame, area, HELD_CELLS * frame.cell_size, self.repeat)
    }

    /// Brings back the `held` heights of `area`.
    pub fn restore(&self, terrain: &mut Terrain, area: Rectangle, held: &Grid) -> Result<()> {
        let restored = mixed(terrain.heights.crop(area)?, held, &self.weights(terrain.frame(), area)?);
        terrain.heights.paste(&restored, area.column, area.row);
        Ok(())
    }
}

fn mixed(mut heights: Grid, held: &Grid, weights: &Weights) -> Grid {
    heights.update(|column, row, height| lanes::mix(height, held.lanes(column, row), weights.lanes(column, row)));
    heights
}

impl Guard {
    /// For a change that is not repeated, as the whole map is made symmetric after it.
    pub fn of_locks(&self) -> Self {
        Self { repeat: None, locks: self.locks.clone() }
    }

    /// Call just before `area` changes. `touch` is told of it, and of its copies.
    pub fn before(&self, terrain: &Terrain, area: Rectangle, touch: Touch) -> Result<Before> {
        touch(terrain, area)?;
        let frame = terrain.frame();
        let whole = self.repeat.map_or(Rectangle::EMPTY, |repeat| repeat.area(frame));
        let repeated = area.intersection(whole);
        let mut parts = Vec::new();
        if !repeated.is_empty() {
            parts.extend(Repeat::copies(self.repeat).map(|copy| copy.rectangle(repeated, whole)));
            parts[1..].iter().try_for_each(|&part| touch(terrain, part))?;
        }
        if repeated != area {
            parts.extend(self.locks.iter().map(|lock| lock.area(frame).intersection(area)));
        }
        let keep = |part: Rectangle| Ok((part, terrain.heights.crop(part)?));
        parts.into_iter().filter(|part| !part.is_empty()).map(keep).collect::<Result<_>>().map(Before)
    }

    pub fn after(&self, terrain: &mut Terrain, Before(parts): Before) -> Result<()> {
        let frame = terrain.frame();
        if let Some((repeat, (area, old))) = self.repeat.zip(parts.first())
            && area.intersection(repeat.area(frame)) == *area
        {
            let new = terrain.heights.crop(*area)?;
            for (copy, (part, own_old)) in Repeat::copies(self.repeat).zip(&parts).skip(1) {
                let repeated = repeated(terrain.heights.crop(*part)?, own_old, [&copy.grid(old)?, &copy.grid(&new)?]);
                terrain.heights.paste(&repeated, part.column, part.row);
            }
        }
        // Parts may overlap, so all are worked out before any is written.
        let mut restored = Vec::new();
        for (part, old) in &parts {
            let add = |weights: Weights, lock: &LockedGround| weights.greatest(lock.weights(frame, *part)?);
            let weights = self.locks.iter().try_fold(Weights::NONE, add)?;
            if !weights.is(0.0) {
                restored.push((part, mixed(terrain.heights.crop(*part)?, old, &weights)));
            }
        }
        restored.iter().for_each(|(part, heights)| terrain.heights.paste(heights, part.column, part.row));
        Ok(())
    }

    /// Makes the whole terrain symmetric, channels too. The copies fade into each other over a `share` of its side.
    pub fn fold(&self, terrain: &mut Terrain, share: f64) -> Result<()> {
        let Some(repeat) = self.repeat else { return Ok(()) };
        let whole = terrain.frame();
        let fold_grid = |grid: &mut Grid| {
            let cell_size = whole.extent() / (grid.width.max(grid.height) - 1) as f64;
            let area = repeat.area(Frame { width: grid.width, height: grid.height, cell_size });
            if area.is_empty() {
                return Ok(());
            }
            let mut part = grid.crop(area)?;
            // Fading a copy into its equal could still round it.
            if Repeat::copies(self.repeat).skip(1).any(|copy| copy.grid(&part).as_ref() != Ok(&part)) {
                fold(&mut part, repeat.mode, share * (area.width.max(area.height) - 1) as f64)?;
                grid.paste(&part, area.column, area.row);
            }
            Ok::<_, Error>(())
        };
        // Where a lock fades, one side may have been changed more than the other.
        let locks = Self { repeat: None, locks: self.locks.iter().map(LockedGround::core).collect() };
        let before = locks.before(terrain, whole.whole(), &mut |_, _| Ok(()))?;
        fold_grid(&mut terrain.heights)?;
        for channel in Channel::all() {
            if let Some(mut grid) = terrain.channels.get(channel).map(Grid::try_clone).transpose()? {
                fold_grid(&mut grid)?;
                terrain.channels.set(channel, grid);
            }
        }
        locks.after(terrain, before)
    }
}

/// Where a change overlaps its own copy, the one that moves the ground farther wins, so that neither is doubled.
fn repeated(mut heights: Grid, own_old: &Grid, [old, new]: [&Grid; 2]) -> Grid {
    heights.update(|column, row, own| {
        let [own_old, old, new] = [own_old, old, new].map(|grid| grid.lanes(column, row));
        // The two differ only on locked ground that could not be made symmetric.
        let copied = own_old.simd_eq(old).select(new, own_old + (new - old));
        let [own_move, copied_move] = [own, copied].map(|height| (height - own_old).abs());
        copied_move.simd_eq(own_move).select(lanes::max(own, copied), copied_move.simd_gt(own_move).select(copied, own))
    });
    heights
}
