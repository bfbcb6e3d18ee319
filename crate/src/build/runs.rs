//! What hosts' operations have changed lately, so that a save can keep that without building it again.
//!
//! A result depends on runs that no plan lists, such as those for a lock or for the land that rivers are traced on. So
//! each job notes the runs that it uses, and each cached result those that its job had used by then.

use std::sync::{Arc, Mutex, MutexGuard, Weak};

use crate::field::Terrain;

/// Room for two that change all of a map of 4097².
const MAX_BYTES: usize = 260 << 20;
/// A dragged slider would fill the rest with runs that nothing needs. One build can need this many of a layer at a size.
const MOST_ALIKE: usize = 4;

pub struct Run {
    /// Equal keys mean equal results.
    pub key: u64,
    /// The id of its layer, and the hash of that layer's parameters.
    pub source: (u32, u64),
    /// That of its step, and the samples that it was given.
    pub lineage: u64,
    pub samples: usize,
    /// As in [`crate::document::Kept`].
    pub ground: u32,
    pub origin: [f64; 2],
    pub grids: [Arc<Terrain>; 2],
}

impl Run {
    fn bytes(&self) -> usize {
        self.grids.iter().map(|grid| grid.bytes()).sum()
    }
}

/// Its copies are one job's.
#[derive(Clone, Default)]
pub struct Runs {
    /// Shared by all jobs. The least recently used comes first.
    recent: Arc<Mutex<Vec<Arc<Run>>>>,
    used: Arc<Mutex<Vec<Weak<Run>>>>,
    /// Only a save's job holds on to those that it uses.
    held: Option<Arc<Mutex<Vec<Arc<Run>>>>>,
}

fn lock<T>(list: &Mutex<T>) -> MutexGuard<'_, T> {
    list.lock().expect("no build has panicked")
}

impl Runs {
    pub(super) fn for_job(&self, is_saving: bool) -> Self {
        Self { recent: self.recent.clone(), used: Arc::default(), held: is_saving.then(Arc::default) }
    }

    pub(super) fn find(&self, key: u64) -> Option<Arc<Run>> {
        lock(&self.recent).iter().find(|run| run.key == key).cloned()
    }

    /// Says that this job has used it.
    pub(super) fn note(&self, run: &Arc<Run>) {
        self.inherit(&[Arc::downgrade(run)]);
        let mut recent = lock(&self.recent);
        recent.retain(|other| other.key != run.key);
        let is_alike = |other: &Arc<Run>| other.source.0 == run.source.0 && other.samples == run.samples;
        if recent.iter().filter(|other| is_alike(other)).count() >= MOST_ALIKE {
            let oldest = recent.iter().position(is_alike).expect("it was counted");
            recent.remove(oldest);
        }
        let Some(room) = MAX_BYTES.checked_sub(run.bytes()) else { return };
        while recent.iter().map(|other| other.bytes()).sum::<usize>() > room {
            recent.remove(0);
        }
        recent.push(run.clone());
    }

    pub(super) fn used(&self) -> Vec<Weak<Run>> {
        lock(&self.used).clone()
    }

    /// Takes on those of a cached result. Gives whether it can, which a save cannot once any has been let go.
    pub(super) fn inherit(&self, runs: &[Weak<Run>]) -> bool {
        if self.held.is_some() && runs.iter().any(|run| run.strong_count() == 0) {
            return false;
        }
        let mut used = lock(&self.used);
        for run in runs {
            if !used.iter().any(|other| other.ptr_eq(run)) {
                used.push(run.clone());
                self.held.iter().for_each(|held| lock(held).extend(run.upgrade()));
            }
        }
        true
    }

    pub(super) fn held(&self) -> Vec<Arc<Run>> {
        self.held.as_ref().map_or(Vec::new(), |held| lock(held).clone())
    }

    pub(super) fn bytes(&self) -> usize {
        lock(&self.recent).iter().map(|run| run.bytes()).sum()
    }
}
