//! What lies on a document's ground: its materials, its sets of objects, its named masks and its holes.

use std::sync::{Arc, LazyLock, OnceLock};

use serde::{Deserialize, Serialize};

use super::{Declared, Hashed, Onto, Strokes};
use crate::materials::{Material, Scatter, Theme};
use crate::operations::parameter::{Choices, Parameters};
use crate::operations::prelude::*;
use crate::operations::{Mask, Transform, values_of};

parameters! {
    /// A mask that others refer to by its name.
    pub struct NamedMask {
        /// What they call it.
        name: String = Parameter::text(),
        /// Its rule, beneath all that is painted on it.
        mask: Option<Mask> = Parameter::mask("nowhere"),
    }
}

parameters! {
    /// Where the ground is left out.
    pub struct Holes {
        /// A hole is open where this is at least a half.
        mask: Option<Mask> = Parameter::mask("nowhere"),
    }
}

/// Settings that hold a mask, with the strokes that are painted over it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(bound = "T: Parameters + Clone")]
pub struct Paintable<T> {
    pub id: u32,
    pub settings: Declared<T>,
    pub strokes: Strokes,
}

impl<T: Parameters + Clone> Paintable<T> {
    pub fn transformed(&self, transform: Transform) -> Self {
        let settings = Hashed::new(self.settings.transformed(transform));
        Self { id: self.id, settings, strokes: self.strokes.transformed(transform) }
    }
}

/// Bottom first.
pub type Materials = Arc<[Declared<Material>]>;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Cover {
    /// With none, the theme's.
    pub materials: Option<Materials>,
    /// These two are in the order of their ids.
    pub scatters: Vec<Paintable<Scatter>>,
    pub masks: Vec<Paintable<NamedMask>>,
    pub holes: Paintable<Holes>,
}

fn declared<T: Parameters + Serialize + Clone>(typed: &T) -> Declared<T> {
    Hashed::new(values_of(typed).try_into().expect("valid settings"))
}

pub fn theme_materials(theme: Theme) -> &'static Materials {
    static LISTS: LazyLock<Vec<OnceLock<Materials>>> = LazyLock::new(|| vec![OnceLock::new(); Theme::options().len()]);
    LISTS[theme as usize].get_or_init(|| theme.materials().iter().map(declared).collect())
}

/// The theme's materials and trees. No other id is 0.
impl Default for Cover {
    fn default() -> Self {
        static USUAL: LazyLock<Cover> = LazyLock::new(|| Cover {
            materials: None,
            scatters: vec![Paintable { id: 0, settings: declared(&Scatter::of_trees()), strokes: Strokes::default() }],
            masks: Vec::new(),
            holes: Paintable { id: 0, settings: declared(&Holes { mask: None }), strokes: Strokes::default() },
        });
        USUAL.clone()
    }
}

impl Cover {
    pub fn is_usual(&self) -> bool {
        *self == Self::default()
    }

    pub fn scatter_index(&self, id: u32) -> Result<usize> {
        let missing = || Error::invalid("id", "that of one of the project's sets of objects", id);
        self.scatters.iter().position(|scatter| scatter.id == id).ok_or_else(missing)
    }

    pub fn scatter(&self, id: u32) -> Result<&Paintable<Scatter>> {
        self.scatter_index(id).map(|index| &self.scatters[index])
    }

    pub fn mask(&self, name: &str) -> Result<&Paintable<NamedMask>> {
        let missing = || Error::unknown("mask", name, self.masks.iter().map(|mask| mask.settings.read.name.as_str()));
        self.masks.iter().find(|mask| mask.settings.read.name == name).ok_or_else(missing)
    }

    /// Each list of strokes that it holds.
    pub fn strokes(&self) -> impl Iterator<Item = (Onto, &Strokes)> {
        let of_scatters = self.scatters.iter().map(|scatter| (Onto::Scatter(scatter.id), &scatter.strokes));
        let of_masks = self.masks.iter().map(|mask| (Onto::NamedMask(mask.id), &mask.strokes));
        of_scatters.chain(of_masks).chain([(Onto::Holes, &self.holes.strokes)])
    }

    pub fn last_id(&self) -> u32 {
        self.scatters.last().map_or(0, |last| last.id).max(self.masks.last().map_or(0, |last| last.id))
    }
}

/// Adds, changes or removes the one with `id`. Gives its old settings, and the strokes that went with those.
pub(super) fn set<T>(
    list: &mut Vec<Paintable<T>>,
    id: u32,
    settings: Option<Declared<T>>,
) -> Result<(Option<Declared<T>>, Strokes)> {
    Ok(match (list.binary_search_by_key(&id, |entry| entry.id), settings) {
        (Ok(index), Some(settings)) => {
            (Some(std::mem::replace(&mut list[index].settings, settings)), Strokes::default())
        }
        (Ok(index), None) => {
            let Paintable { settings, strokes, .. } = list.remove(index);
            (Some(settings), strokes)
        }
        (Err(index), Some(settings)) if id <= i32::MAX as u32 => {
            list.insert(index, Paintable { id, settings, strokes: Strokes::default() });
            (None, Strokes::default())
        }
        (Err(_), _) => return Err(missing(id)),
    })
}

pub(super) fn strokes_of<T>(list: &mut [Paintable<T>], id: u32) -> Result<&mut Strokes> {
    list.iter_mut().find(|entry| entry.id == id).map(|entry| &mut entry.strokes).ok_or_else(|| missing(id))
}

fn missing(id: u32) -> Error {
    Error::invalid("id", "that of one of the project's masks or sets of objects", id)
}
