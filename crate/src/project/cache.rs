//! Part-built terrains by key, so that a build starts at the first changed layer.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use crate::field::Terrain;

const MAX_BYTES: usize = 384 << 20;

/// The least recently used entry comes first.
#[derive(Clone, Default)]
pub struct SharedCache(Rc<RefCell<VecDeque<Keyed>>>);

type Keyed = (u64, Rc<Terrain>);

fn bytes(terrain: &Terrain) -> usize {
    terrain.heights.bytes()
        + terrain.erosion.as_ref().map_or(0, |maps| maps.flow.bytes() + maps.wear.bytes() + maps.sediment.bytes())
}

impl SharedCache {
    pub fn get(&self, key: u64) -> Option<Rc<Terrain>> {
        let mut entries = self.0.borrow_mut();
        let index = entries.iter().position(|entry| entry.0 == key)?;
        let entry = entries.remove(index)?;
        entries.push_back(entry.clone());
        Some(entry.1)
    }

    pub fn keep(&self, key: u64, terrain: &Terrain) {
        let Some(room) = MAX_BYTES.checked_sub(bytes(terrain)) else { return };
        let mut entries = self.0.borrow_mut();
        while entries.len() > 256 || entries.iter().map(|entry| bytes(&entry.1)).sum::<usize>() > room {
            entries.pop_front();
        }
        // Without memory for a copy, the build simply goes on uncached.
        entries.extend(terrain.try_clone().map(|copy| (key, Rc::new(copy))));
    }
}
