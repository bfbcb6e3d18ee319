//! What windows share: the last surveys, and the tiles that were used most lately.

use std::sync::{Arc, Mutex, MutexGuard, Weak};

use super::survey::{Finish, Piece};
use crate::build::Built;
use crate::field::{Grid, Terrain};

/// A view asks for its land again after each edit on top of it. Large windows share only their borders.
const VIEWED_BYTES: usize = 160 << 20;
const LAND_BYTES: usize = 16 << 20;
const LEGACY_BYTES: usize = 80 << 20;
/// About what lies above one block of tiles. With fewer, where landscapes overlap, each would be built many times over.
const FEWEST_LEGACIES: usize = 48;

/// Its copies are one cache.
#[derive(Clone, Default)]
pub struct ZoomCache(Arc<Mutex<Kept>>);

#[derive(Default)]
pub(super) struct Kept {
    pub lands: Surveys<Vec<Piece>>,
    pub finishes: Surveys<Finish>,
    /// A map that windows are cut from, which may be too large for the cache of steps.
    pub whole: Option<Arc<Built>>,
    /// The least recently used comes first.
    tiles: Vec<(u64, Arc<CachedTile>)>,
}

/// Holds the last, and finds any other that is still in use.
pub(super) struct Surveys<T> {
    last: Option<Arc<T>>,
    in_use: Vec<(u64, Weak<T>)>,
}

impl<T> Default for Surveys<T> {
    fn default() -> Self {
        Self { last: None, in_use: Vec::new() }
    }
}

impl<T> Surveys<T> {
    pub fn get(&self, key: u64) -> Option<Arc<T>> {
        self.in_use.iter().find(|(own, _)| *own == key)?.1.upgrade()
    }

    pub fn keep(&mut self, key: u64, survey: &Arc<T>) {
        self.last = Some(survey.clone());
        self.in_use.retain(|(own, survey)| *own != key && survey.strong_count() > 0);
        self.in_use.push((key, Arc::downgrade(survey)));
    }
}

pub(super) enum CachedTile {
    Land(Terrain),
    /// What each piece has left for the next finer level.
    Legacies(Vec<Vec<Grid>>),
}

impl CachedTile {
    fn bytes(&self) -> usize {
        match self {
            Self::Land(terrain) => terrain.bytes(),
            // Even an empty one must make room in the end.
            Self::Legacies(legacies) => {
                legacies.iter().flatten().map(Grid::bytes).sum::<usize>().max(LEGACY_BYTES >> 10)
            }
        }
    }

    /// What it counts for against its kind's budget.
    fn charge(&self) -> usize {
        match self {
            Self::Land(_) => self.bytes(),
            Self::Legacies(_) => self.bytes().min(LEGACY_BYTES / FEWEST_LEGACIES),
        }
    }
}

impl ZoomCache {
    pub(super) fn lock(&self) -> MutexGuard<'_, Kept> {
        self.0.lock().expect("no build has panicked")
    }

    pub(super) fn get(&self, key: u64) -> Option<Arc<CachedTile>> {
        let tiles = &mut self.lock().tiles;
        let index = tiles.iter().rposition(|(own, _)| *own == key)?;
        tiles[index..].rotate_left(1);
        tiles.last().map(|(_, tile)| tile.clone())
    }

    pub(super) fn keep(&self, key: u64, tile: Arc<CachedTile>, is_for_view: bool) {
        let tiles = &mut self.lock().tiles;
        let is_land = |tile: &CachedTile| matches!(tile, CachedTile::Land(_));
        let land_bytes = if is_for_view { VIEWED_BYTES } else { LAND_BYTES };
        let mut room = if is_land(&tile) { land_bytes } else { LEGACY_BYTES };
        tiles.push((key, tile.clone()));
        tiles.reverse();
        tiles.retain(|(_, own)| {
            room = if is_land(own) == is_land(&tile) { room.saturating_sub(own.charge()) } else { room };
            room > 0 || is_land(own) != is_land(&tile)
        });
        tiles.reverse();
    }

    pub fn bytes(&self) -> usize {
        let kept = self.lock();
        kept.tiles.iter().map(|(_, tile)| tile.bytes()).chain(kept.whole.iter().map(|own| own.terrain.bytes())).sum()
    }
}
