//! Locks ground, and forgets the layers that no lock keeps any more.

use std::collections::BTreeSet;

use serde_json::{Map, Value};

use super::{Draft, Given};
use crate::document::{Command, Content, Cover, Document, Hashed, Layer, Lock, Resolved};
use crate::operations::mask::Polygon;
use crate::operations::prelude::*;
use crate::operations::values_of;

parameters! {
    /// Ground that stays exactly as it is.
    pub struct LockOutline {
        /// The corners of its outline, in order.
        points: Vec<Point> = Parameter::corners(),
        /// How far outside that the ground takes to meet whatever is made later.
        softness: f64 = Parameter::distance(Extent(0.08), 0.2),
    }
}

pub fn add(draft: &mut Draft, mut given: Given<LockOutline>) -> Result<()> {
    let Document { settings, layers, cover, .. } = draft.document;
    let name = given.take_name()?.unwrap_or_else(|| draft.names.free("Lock"));
    let outline = Resolved::try_from(values_of(&given.read(draft.frame())?))?.transformed(settings.to_document());
    let id = draft.new_id();
    let frozen = Document {
        layers: layers.clone(),
        cover: Cover { masks: cover.masks.clone(), ..Cover::default() },
        ..Document::new(settings.clone())
    };
    let lock = Lock { outline, repeat: settings.repeat(), frozen: id, scale: 1.0 };
    draft.push(Command::SetFrozen { id, document: Some(Hashed::new(frozen)) });
    let layer = Layer::new(id, name, Content::Lock(Hashed::new(lock)));
    draft.push(Command::InsertLayer { group: None, index: layers.len(), layer });
    Ok(())
}

/// Takes a new outline or softness out of `given`. The ground is still that of when it was first locked.
pub(super) fn changed(draft: &Draft, lock: &Lock, given: &mut Map<String, Value>) -> Result<Lock> {
    let settings = &draft.document.settings;
    let own = Map::from_iter(["points", "softness"].into_iter().filter_map(|name| given.remove_entry(name)));
    let mut all = lock.outline.transformed(settings.to_map()).values;
    all.extend(own.clone());
    let checked = Given::<LockOutline>::unchecked(all.into()).read(draft.frame())?;
    let mut values = Resolved::<Polygon>::try_from(values_of(&checked))?.transformed(settings.to_document()).values;
    // Shifting there and back could round them.
    values.extend(lock.outline.values.clone().into_iter().filter(|(name, _)| !own.contains_key(name)));
    Ok(Lock { outline: Value::from(values).try_into()?, ..lock.clone() })
}

/// Call when the layer `removed` goes.
pub(super) fn forget_unused(draft: &mut Draft, removed: u32) {
    let document = draft.document;
    let kept_by = |document: &Document, but: Option<u32>| {
        let locks = document.layers.iter().filter(|layer| Some(layer.id) != but).filter_map(Layer::lock);
        BTreeSet::from_iter(locks.map(|lock| lock.frozen))
    };
    let mut needed = kept_by(document, Some(removed));
    // Each keeps only to earlier ones.
    for (&id, frozen) in document.frozen.iter().rev() {
        if needed.contains(&id) {
            needed.extend(kept_by(frozen, None));
        } else {
            draft.push(Command::SetFrozen { id, document: None });
        }
    }
}
