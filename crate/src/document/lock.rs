//! Ground that stays as it is. A lock keeps the layers as they were, and not their heights, so it holds at any size.

use serde::{Deserialize, Serialize};

use super::{Content, Document, Hashed, Layer, Resolved, check_metres};
use crate::operations::Transform;
use crate::operations::guard::LockedGround;
use crate::operations::mask::Polygon;
use crate::operations::repeat::Repeat;
use crate::{Error, Result};

const MOST_LOCKS: usize = 32;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Lock {
    pub outline: Resolved<Polygon>,
    /// The map's symmetry when it was locked.
    pub repeat: Option<Repeat>,
    /// Which of the document's `frozen` ones it keeps to.
    pub frozen: u32,
    /// How many times larger the land has been made since.
    pub scale: f64,
}

impl Lock {
    pub fn transformed(&self, transform: Transform) -> Self {
        Self {
            outline: self.outline.transformed(transform),
            repeat: self.repeat.map(|repeat| Repeat { center: transform.place(repeat.center), ..repeat }),
            frozen: self.frozen,
            scale: self.scale * transform.scale,
        }
    }

    /// Its outline, and then each copy on a map with that symmetry.
    pub fn outlines(&self, repeat: Option<Repeat>) -> Vec<Polygon> {
        let grounds = self.ground([0.0; 2]).repeated(repeat).into_iter();
        grounds.flat_map(|ground| Repeat::copies(ground.repeat).map(move |copy| ground.outline.copied(copy))).collect()
    }

    /// Counted from `origin`.
    pub fn ground(&self, origin: [f64; 2]) -> LockedGround {
        let Self { outline, repeat, .. } = self.transformed(Transform::seen_from(origin));
        LockedGround { outline: outline.read, repeat }
    }
}

impl Layer {
    pub fn lock(&self) -> Option<&Lock> {
        if let Content::Lock(lock) = &self.content { Some(lock) } else { None }
    }
}

impl Document {
    /// Gives the one that it replaces. The locks within it are checked with the whole.
    pub(super) fn set_frozen(&mut self, id: u32, frozen: Option<Hashed<Self>>) -> Result<Option<Hashed<Self>>> {
        let Some(frozen) = frozen else { return Ok(self.frozen.remove(&id)) };
        if id > i32::MAX as u32 || !frozen.frozen.is_empty() {
            return Err(Error::Refused("the ground that a lock keeps is damaged".into()));
        }
        let layers = frozen.layers.iter().filter(|layer| layer.lock().is_none()).cloned().collect();
        Self { layers, ..Self::clone(&frozen) }.checked()?;
        Ok(self.frozen.insert(id, frozen))
    }

    pub(super) fn check_locks(&self) -> Result<()> {
        if self.frozen.len() > MOST_LOCKS {
            return Err(Error::Refused(format!("a project can hold at most {MOST_LOCKS} locks")));
        }
        // Each may keep only to an earlier one, or building it would never end.
        let documents = self.frozen.iter().map(|(&id, frozen)| (id, &**frozen)).chain([(u32::MAX, self)]);
        for (id, document) in documents {
            for lock in document.layers.iter().filter_map(Layer::lock) {
                if lock.frozen >= id || !self.frozen.contains_key(&lock.frozen) || !(1e-20..1e20).contains(&lock.scale)
                {
                    return Err(Error::Refused("the ground that a lock keeps is missing".into()));
                }
                lock.repeat
                    .iter()
                    .flat_map(|repeat| repeat.center)
                    .try_for_each(|at| check_metres("a lock", at / 100.0))?;
            }
        }
        Ok(())
    }
}
