//! The changes that a document can take. Each gives back the one that reverses it exactly.

use std::mem::replace;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::hashed::stroke_bytes;
use super::settings::check_region;
use super::stack::LOCK_IS_WHOLE;
use super::{
    Applied, Content, Cover, Declared, Document, Hashed, Holes, Home, Layer, Lock, Materials, Mixing, NamedMask,
    Paintable, Resolved, Settings, Slot, Strokes, Trace, check_metres, cover,
};
use crate::materials::{Marker, Scatter};
use crate::operations::mask::Polygon;
use crate::operations::{Assets, Mask};
use crate::sculpt::Stroke;
use crate::{Error, Result};

/// Those of a material, a set of objects or a mask.
const SETTINGS_BYTES: usize = 8192;

/// A command, with the grids that it brings into the document.
#[derive(Clone)]
pub struct Change {
    pub command: Command,
    pub assets: Assets,
}

impl From<Command> for Change {
    fn from(command: Command) -> Self {
        Self { command, assets: Assets::new() }
    }
}

/// One of a document's lists of strokes.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Onto {
    Layer(u32),
    Mask(u32),
    Paint,
    Scatter(u32),
    NamedMask(u32),
    Holes,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Command {
    InsertLayer {
        #[serde(skip_serializing_if = "Option::is_none")]
        group: Option<u32>,
        index: usize,
        layer: Layer,
    },
    RemoveLayer {
        id: u32,
    },
    /// Leaves strokes out, so that its size does not grow with them.
    ChangeLayer {
        id: u32,
        name: String,
        visible: bool,
        mixing: Hashed<Resolved<Mixing>>,
        applied: Option<Arc<Applied>>,
        /// A lock's.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        outline: Option<Resolved<Polygon>>,
    },
    /// Takes the place of the one with its id.
    ReplaceLayer {
        layer: Layer,
    },
    MoveLayer {
        id: u32,
        #[serde(skip_serializing_if = "Option::is_none")]
        group: Option<u32>,
        index: usize,
    },
    SetHome {
        id: u32,
        home: Option<Home>,
    },
    PushStroke {
        onto: Onto,
        stroke: Arc<Stroke>,
    },
    PopStroke {
        onto: Onto,
    },
    SetStrokes {
        onto: Onto,
        strokes: Strokes,
    },
    ChangeSettings {
        settings: Settings,
    },
    SetMarker {
        marker: Marker,
    },
    RemoveMarker {
        id: u32,
    },
    SetTrace {
        trace: Option<Arc<Trace>>,
    },
    /// With none, the theme's.
    SetMaterials {
        materials: Option<Materials>,
    },
    /// Adds or changes a set of objects, or with no settings removes it.
    SetScatter {
        id: u32,
        settings: Option<Declared<Scatter>>,
    },
    SetMask {
        id: u32,
        settings: Option<Declared<NamedMask>>,
    },
    SetHoles {
        settings: Declared<Holes>,
    },
    SetFrozen {
        id: u32,
        document: Option<Hashed<Document>>,
    },
    /// A record of an export. On its own, undo passes over it.
    KeepRange {
        format: String,
        range: Option<[f64; 2]>,
        /// With none, those that are kept stay.
        #[serde(skip_serializing_if = "Option::is_none")]
        steps: Option<Value>,
    },
    Together {
        commands: Vec<Command>,
    },
}

impl Command {
    pub fn inserting(Slot { group, index }: Slot, layer: Layer) -> Self {
        Self::InsertLayer { group, index, layer }
    }

    pub fn moving(id: u32, Slot { group, index }: Slot) -> Self {
        Self::MoveLayer { id, group, index }
    }

    pub fn changing(layer: &Layer) -> Self {
        let applied = if let Content::Operation(applied) = &layer.content { Some(applied.clone()) } else { None };
        let Layer { id, visible, .. } = *layer;
        let outline = layer.lock().map(|lock| lock.outline.clone());
        Self::ChangeLayer { id, name: layer.name.clone(), visible, mixing: layer.mixing.clone(), applied, outline }
    }

    /// One command that does them all, if there are any.
    pub fn joining(mut commands: Vec<Self>) -> Option<Self> {
        if commands.len() > 1 { Some(Self::Together { commands }) } else { commands.pop() }
    }

    /// Those that it is made of, or itself.
    pub fn parts(&self) -> &[Self] {
        if let Self::Together { commands } = self { commands } else { std::slice::from_ref(self) }
    }

    /// Whether this changes the one thing that `other` does, as the moves of one drag do.
    pub fn has_subject_of(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::ChangeLayer { id, .. }, Self::ChangeLayer { id: other, .. }) => id == other,
            (Self::ReplaceLayer { layer }, Self::ReplaceLayer { layer: other }) => layer.id == other.id,
            (Self::SetMarker { marker }, Self::SetMarker { marker: other }) => marker.id == other.id,
            (Self::SetScatter { id, settings: Some(_) }, Self::SetScatter { id: other, settings: Some(_) })
            | (Self::SetMask { id, settings: Some(_) }, Self::SetMask { id: other, settings: Some(_) }) => id == other,
            (Self::ChangeSettings { .. }, Self::ChangeSettings { .. })
            | (Self::SetMaterials { .. }, Self::SetMaterials { .. })
            | (Self::SetHoles { .. }, Self::SetHoles { .. }) => true,
            (Self::Together { commands }, _) => commands.iter().any(|command| command.has_subject_of(other)),
            _ => false,
        }
    }

    /// Whether it names any grid.
    pub fn has_assets(&self) -> bool {
        match self {
            Self::InsertLayer { layer, .. } | Self::ReplaceLayer { layer } => !layer.assets().is_empty(),
            Self::ChangeLayer { mixing, applied, .. } => {
                let has_image = mixing.read.0.mask.iter().any(|mask| mask.images().next().is_some());
                has_image || applied.iter().any(|applied| applied.assets().next().is_some())
            }
            Self::Together { commands } => commands.iter().any(Self::has_assets),
            _ => self.is_of_cover(),
        }
    }

    /// Whether it could break what [`Document::check_whole`] holds.
    pub fn needs_whole_check(&self) -> bool {
        let refers = |layer: &Layer| {
            layer.lock().is_some() || layer.region.is_some() || layer.mask().is_some_and(Mask::reads_surroundings)
        };
        match self {
            Self::InsertLayer { layer, .. } => {
                refers(layer) || layer.members().is_some_and(|members| members.all().into_iter().any(refers))
            }
            Self::ChangeLayer { mixing, .. } => mixing.read.0.mask.as_ref().is_some_and(Mask::reads_surroundings),
            Self::ChangeSettings { .. } | Self::ReplaceLayer { .. } => true,
            Self::Together { commands } => commands.iter().any(Self::needs_whole_check),
            _ => self.is_of_cover(),
        }
    }

    fn is_of_cover(&self) -> bool {
        let is_of_a_list = matches!(self, Self::SetMaterials { .. } | Self::SetScatter { .. } | Self::SetMask { .. });
        is_of_a_list || matches!(self, Self::SetHoles { .. } | Self::SetFrozen { .. })
    }

    /// Also brings back the strokes of what it brings back.
    fn with_strokes(self, onto: Onto, strokes: Strokes) -> Self {
        if strokes.is_empty() {
            self
        } else {
            Self::Together { commands: vec![self, Self::SetStrokes { onto, strokes }] }
        }
    }

    /// The greatest id that it brings in, or zero.
    pub fn last_id(&self) -> u32 {
        match self {
            Self::InsertLayer { layer, .. } | Self::ReplaceLayer { layer } => {
                layer.id.max(layer.members().map_or(0, |members| members.last_id()))
            }
            Self::SetMarker { marker } => marker.id,
            Self::SetScatter { id, .. } | Self::SetMask { id, .. } | Self::SetFrozen { id, .. } => *id,
            Self::Together { commands } => commands.iter().map(Self::last_id).max().unwrap_or(0),
            _ => 0,
        }
    }

    /// A generous estimate of the memory that it holds.
    pub fn bytes(&self) -> usize {
        1024 + match self {
            Self::InsertLayer { layer, .. } | Self::ReplaceLayer { layer } => layer_bytes(layer),
            Self::ChangeLayer { name, applied, .. } => name.len() + applied.as_deref().map_or(0, applied_bytes),
            Self::PushStroke { stroke, .. } => stroke_bytes(stroke),
            Self::SetStrokes { strokes, .. } => strokes.bytes(),
            Self::SetTrace { trace } => trace.as_ref().map_or(0, |trace| trace.picture.len()),
            Self::SetMaterials { materials } => SETTINGS_BYTES * materials.as_ref().map_or(0, |list| list.len()),
            Self::SetScatter { .. } | Self::SetMask { .. } | Self::SetHoles { .. } => SETTINGS_BYTES,
            Self::SetFrozen { document, .. } => {
                document.iter().flat_map(|document| document.layers.iter()).map(layer_bytes).sum()
            }
            Self::Together { commands } => commands.iter().map(Self::bytes).sum(),
            _ => 0,
        }
    }
}

fn applied_bytes(applied: &Applied) -> usize {
    applied.parameters().values().map(|value| 256 * value.as_array().map_or(1, Vec::len)).sum()
}

fn layer_bytes(layer: &Layer) -> usize {
    let content = match &layer.content {
        Content::Operation(applied) => applied_bytes(applied),
        Content::Import(_) => layer.features.iter().map(|feature| feature.geometry.bytes()).sum(),
        Content::Strokes(strokes) => strokes.bytes(),
        Content::Group(members) => members.iter().map(layer_bytes).sum(),
        Content::Lock(lock) => 256 * lock.outline.read.points.len(),
    };
    layer.name.len() + layer.mask_strokes.bytes() + content
}

impl Document {
    /// Checks one that was read, by making it again from commands.
    pub fn checked(self) -> Result<Self> {
        let Self { settings, layers, markers, paint, cover, frozen, trace, export_ranges, export_steps } = self;
        let Cover { materials, scatters, masks, holes } = cover;
        let cover = Cover { materials, scatters: Vec::new(), masks: Vec::new(), holes };
        let mut document = Self { paint, cover, export_steps, ..Self::new(settings.clone()) };
        for Paintable { id, settings, strokes } in scatters {
            document
                .apply(Command::SetScatter { id, settings: Some(settings) }.with_strokes(Onto::Scatter(id), strokes))?;
        }
        for Paintable { id, settings, strokes } in masks {
            document
                .apply(Command::SetMask { id, settings: Some(settings) }.with_strokes(Onto::NamedMask(id), strokes))?;
        }
        for (id, frozen) in frozen {
            document.apply(Command::SetFrozen { id, document: Some(frozen) })?;
        }
        document.apply(Command::ChangeSettings { settings })?;
        document.apply(Command::SetTrace { trace })?;
        for (index, layer) in layers.iter().enumerate() {
            document.apply(Command::InsertLayer { group: None, index, layer: layer.clone() })?;
        }
        for marker in markers {
            document.apply(Command::SetMarker { marker })?;
        }
        for (format, range) in export_ranges {
            document.apply(Command::KeepRange { format, range: Some(range), steps: None })?;
        }
        document.check_whole().map(|()| document)
    }

    /// Gives the command that reverses this one. A refused command changes nothing.
    pub fn apply(&mut self, command: Command) -> Result<Command> {
        Ok(match command {
            Command::InsertLayer { group, index, layer } => {
                let id = layer.id;
                self.layers.insert(Slot { group, index }, layer)?;
                Command::RemoveLayer { id }
            }
            Command::RemoveLayer { id } => {
                let (slot, layer) = self.layers.remove(id)?;
                Command::inserting(slot, layer)
            }
            Command::ChangeLayer { id, name, visible, mixing, applied, outline } => {
                let layer = self.layers.get_mut(id)?;
                let reverse = Command::changing(layer);
                if layer.lock().is_some() && mixing != layer.mixing {
                    return Err(Error::Refused(LOCK_IS_WHOLE.into()));
                }
                if let (Content::Operation(old), Some(applied)) = (&mut layer.content, applied) {
                    *old = applied;
                }
                if let (Content::Lock(lock), Some(outline)) = (&mut layer.content, outline) {
                    *lock = Hashed::new(Lock { outline, ..Lock::clone(lock) });
                }
                layer.name = name;
                layer.visible = visible;
                layer.mixing = mixing;
                reverse
            }
            Command::ReplaceLayer { layer } => Command::ReplaceLayer { layer: self.layers.replace(layer)? },
            Command::MoveLayer { id, group, index } => {
                let (from, layer) = self.layers.remove(id)?;
                if let Err(error) = self.layers.insert(Slot { group, index }, layer.clone()) {
                    return self.layers.insert(from, layer).and(Err(error));
                }
                Command::moving(id, from)
            }
            Command::SetHome { id, home } => {
                home.iter().try_for_each(Home::check)?;
                Command::SetHome { id, home: replace(&mut self.layers.get_mut(id)?.home, home) }
            }
            Command::PushStroke { onto, stroke } => {
                self.strokes(onto)?.push(stroke);
                Command::PopStroke { onto }
            }
            Command::PopStroke { onto } => {
                let empty = || Error::Refused("there is no stroke to take away".into());
                Command::PushStroke { onto, stroke: self.strokes(onto)?.pop().ok_or_else(empty)? }
            }
            Command::SetStrokes { onto, strokes } => {
                Command::SetStrokes { onto, strokes: replace(self.strokes(onto)?, strokes) }
            }
            Command::ChangeSettings { settings } => {
                settings.check()?;
                Command::ChangeSettings { settings: replace(&mut self.settings, settings) }
            }
            Command::SetMarker { marker } => self.set_marker(marker)?,
            Command::RemoveMarker { id } => {
                let index = self.marker_index(id)?;
                Command::SetMarker { marker: self.markers.remove(index) }
            }
            Command::SetTrace { trace } => {
                trace.as_ref().map_or(Ok(()), |trace| check_region(trace.region))?;
                Command::SetTrace { trace: replace(&mut self.trace, trace) }
            }
            Command::SetMaterials { materials } => {
                Command::SetMaterials { materials: replace(&mut self.cover.materials, materials) }
            }
            Command::SetScatter { id, settings } => {
                let (settings, strokes) = cover::set(&mut self.cover.scatters, id, settings)?;
                Command::SetScatter { id, settings }.with_strokes(Onto::Scatter(id), strokes)
            }
            Command::SetMask { id, settings } => {
                let (settings, strokes) = cover::set(&mut self.cover.masks, id, settings)?;
                Command::SetMask { id, settings }.with_strokes(Onto::NamedMask(id), strokes)
            }
            Command::SetHoles { settings } => {
                Command::SetHoles { settings: replace(&mut self.cover.holes.settings, settings) }
            }
            Command::SetFrozen { id, document } => Command::SetFrozen { id, document: self.set_frozen(id, document)? },
            Command::KeepRange { format, range, steps } => {
                let old = match range {
                    Some([min, max]) if min >= max => {
                        return Err(Error::invalid("an export's range", "rising", format!("[{min}, {max}]")));
                    }
                    Some(range) => self.export_ranges.insert(format.clone(), range),
                    None => self.export_ranges.remove(&format),
                };
                let steps = steps.and_then(|steps| self.export_steps.insert(format.clone(), steps));
                Command::KeepRange { format, range: old, steps }
            }
            Command::Together { commands } => {
                let mut changed = self.clone();
                let reverses = commands.into_iter().map(|command| changed.apply(command));
                let mut reverses = reverses.collect::<Result<Vec<_>>>()?;
                *self = changed;
                reverses.reverse();
                Command::Together { commands: reverses }
            }
        })
    }

    fn set_marker(&mut self, marker: Marker) -> Result<Command> {
        let id = marker.id;
        check_metres("x", marker.x)?;
        check_metres("y", marker.y)?;
        if id > i32::MAX as u32 {
            return Err(Error::invalid("id", "below 2³¹", id));
        }
        Ok(match self.markers.binary_search_by_key(&id, |marker| marker.id) {
            Ok(index) => Command::SetMarker { marker: replace(&mut self.markers[index], marker) },
            Err(index) => {
                self.markers.insert(index, marker);
                Command::RemoveMarker { id }
            }
        })
    }

    fn strokes(&mut self, onto: Onto) -> Result<&mut Strokes> {
        match onto {
            Onto::Paint => Ok(&mut self.paint),
            Onto::Holes => Ok(&mut self.cover.holes.strokes),
            Onto::Scatter(id) => cover::strokes_of(&mut self.cover.scatters, id),
            Onto::NamedMask(id) => cover::strokes_of(&mut self.cover.masks, id),
            Onto::Mask(id) => match self.layers.get_mut(id)? {
                Layer { content: Content::Lock(_), .. } => Err(Error::Refused(LOCK_IS_WHOLE.into())),
                layer => Ok(&mut layer.mask_strokes),
            },
            Onto::Layer(id) => match &mut self.layers.get_mut(id)?.content {
                Content::Strokes(strokes) => Ok(strokes),
                _ => Err(Error::invalid("id", "that of a layer of strokes", id)),
            },
        }
    }
}
