//! What windows share: the last surveys, and the tiles that were used most lately.

use std::sync::{Arc, Mutex, MutexGuard};

use super::survey::{Finish, Piece};
use crate::build::Built;
use crate::field::{Grid, Terrain};

/// A view asks for its land again after each edit on top of it. Large windows share only their borders.
const VIEWED_BYTES: usize = 160 << 20;
const LAND_BYTES: usize = 16 << 20;
const LEGACY_BYTES: usize = 80 << 20;

/// Its copies are one cache.
#[derive(Clone, Default)]
pub struct ZoomCache(Arc<Mutex<Kept>>);

#[derive(Default)]
pub(super) struct Kept {
    /// Each with its key.
    pub land: Option<(u64, Arc<Vec<Piece>>)>,
    pub finish: Option<Arc<Finish>>,
    /// A map that windows are cut from, which may be too large for the cache of steps.
    pub whole: Option<Arc<Built>>,
    /// The least recently used comes first.
    tiles: Vec<(u64, Arc<CachedTile>)>,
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
            room = if is_land(own) == is_land(&tile) { room.saturating_sub(own.bytes()) } else { room };
            room > 0 || is_land(own) != is_land(&tile)
        });
        tiles.reverse();
    }

    pub fn bytes(&self) -> usize {
        let kept = self.lock();
        kept.tiles.iter().map(|(_, tile)| tile.bytes()).chain(kept.whole.iter().map(|own| own.terrain.bytes())).sum()
    }
}
