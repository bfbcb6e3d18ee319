//! Part-built results by key, so that a build starts at the first changed layer.
//!
//! What goes first is what would cost least to build again for its size, and in time whatever is not used: GreedyDual-Size
//! (Cao and Irani, Cost-Aware WWW Proxy Caching Algorithms, 1997).

use std::sync::{Arc, Mutex, MutexGuard, Weak};

use super::Built;
use super::runs::{Run, Runs};
use super::zoom::ZoomCache;

const MAX_BYTES: usize = 384 << 20;
const MAX_ENTRIES: usize = 256;

/// Its copies are one cache, so that builds which take turns on a thread share their work.
#[derive(Clone, Default)]
pub struct SharedCache {
    steps: Arc<Mutex<Cache>>,
    pub(super) zoom: ZoomCache,
    pub(super) runs: Runs,
}

#[derive(Default)]
struct Cache {
    /// The least recently used comes first, and so goes first in a tie.
    entries: Vec<Cached>,
    /// The worth of the last entry that was let go. A used entry starts from this, and so overtakes idle ones.
    floor: f64,
}

struct Cached {
    built: Arc<Built>,
    /// About the nanoseconds that building it from nothing takes.
    cost: f64,
    worth: f64,
    /// Those of hosts' operations that it may depend on.
    runs: Vec<Weak<Run>>,
}

impl SharedCache {
    /// The same cache, for a job that notes its own runs of hosts' operations.
    pub fn for_job(&self) -> Self {
        Self { runs: self.runs.for_job(false), ..self.clone() }
    }

    pub(super) fn for_saving(&self) -> Self {
        Self { runs: self.runs.for_job(true), ..self.clone() }
    }

    /// A result, and its cost.
    pub fn get(&self, key: u64) -> Option<(Arc<Built>, f64)> {
        let mut cache = self.lock();
        let index = cache.entries.iter().position(|entry| entry.built.key == key)?;
        if !self.runs.inherit(&cache.entries[index].runs) {
            return None;
        }
        let Cached { built, cost, runs, .. } = cache.entries.remove(index);
        cache.push(built.clone(), cost, runs);
        Some((built, cost))
    }

    pub fn keep(&self, built: &Built, cost: f64) {
        let Some(room) = MAX_BYTES.checked_sub(built.terrain.bytes()) else { return };
        if self.get(built.key).is_some() {
            return;
        }
        let mut cache = self.lock();
        // A save passes over one whose runs are gone.
        cache.entries.retain(|entry| entry.built.key != built.key);
        while cache.entries.len() >= MAX_ENTRIES || cache.bytes() > room {
            cache.evict();
        }
        // Without memory for a copy, the build simply goes on uncached.
        if let Ok(copy) = built.try_clone() {
            cache.push(Arc::new(copy), cost, self.runs.used());
        }
    }

    pub fn forget_steps(&self) {
        self.lock().entries.clear();
    }

    pub fn bytes(&self) -> usize {
        self.lock().bytes() + self.zoom.bytes() + self.runs.bytes()
    }

    fn lock(&self) -> MutexGuard<'_, Cache> {
        self.steps.lock().expect("no build has panicked")
    }
}

impl Cache {
    fn bytes(&self) -> usize {
        self.entries.iter().map(|entry| entry.built.terrain.bytes()).sum()
    }

    fn push(&mut self, built: Arc<Built>, cost: f64, runs: Vec<Weak<Run>>) {
        let worth = self.floor + cost / built.terrain.bytes() as f64;
        self.entries.push(Cached { built, cost, worth, runs });
    }

    fn evict(&mut self) {
        let least = (0..self.entries.len()).min_by(|&a, &b| self.entries[a].worth.total_cmp(&self.entries[b].worth));
        if let Some(index) = least {
            self.floor = self.entries.remove(index).worth;
        }
    }
}
