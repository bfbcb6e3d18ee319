//! A new map's settings, and edits to those and to the traced picture.

use std::sync::Arc;

use serde_json::{Map, Value};

use super::{Draft, Given, materials, reframe, regions};
use crate::document::{Command, Content, Document, Resolved, Settings, Trace};
use crate::field::{CELL_SIZES, MAX_SIDE, Region};
use crate::materials::Style;
use crate::operations::filter::symmetry::SymmetryMode;
use crate::operations::parameter::Parameters;
use crate::operations::prelude::*;
use crate::operations::{Transform, resolve, values_of};

const MAX_PICTURE_BYTES: usize = 8 << 20;
const USUAL_SIZE: f64 = 1025.0;
const USUAL_EXTENT: f64 = 8000.0;

parameters! {
    /// Changes to a map's settings.
    pub struct MapChanges {
        /// Samples along the longer side.
        size: Option<f64> = Parameter::map_side().automatic("unchanged"),
        /// The longer side. Changing it scales everything, heights too.
        extent: Option<f64> = Parameter::length(Fixed(1.0), 2.0).automatic("unchanged"),
        /// The height of the sea.
        sea_level: Option<f32> = Parameter::height(Fixed(0.0)).automatic("unchanged"),
        /// The spacing of the grid that places snap to. Zero is no grid.
        grid: Option<f64> = Parameter::distance(Fixed(0.0), 0.05).automatic("unchanged"),
    }
}

parameters! {
    /// What makes a map the same for every player.
    pub struct Fairness {
        /// Repeats the land and all that is drawn, painted or placed on it. `rotate4` needs a square map.
        symmetry: Option<SymmetryMode> = Parameter::choice(SymmetryMode::MirrorX).automatic("none"),
    }
}

impl MapChanges {
    pub const NONE: Self = Self { size: None, extent: None, sea_level: None, grid: None };
}

impl Given<MapChanges> {
    pub fn styled(mut self, style: &Style) -> Self {
        for (name, value) in values_of(style).as_object().into_iter().flatten() {
            self.0[name] = value.clone();
        }
        self
    }

    pub fn symmetry(mut self, mode: Option<SymmetryMode>) -> Self {
        self.0["symmetry"] = serde_json::json!(mode);
        self
    }

    /// A new map's width over its height.
    pub fn aspect(mut self, aspect: f64) -> Self {
        self.0["aspect"] = aspect.into();
        self
    }
}

/// All that an update takes but the name.
pub fn map_parameters() -> Vec<Parameter> {
    MapChanges::declared().into_iter().chain(Fairness::declared()).chain(Style::declared()).collect()
}

pub fn new_settings(mut options: Given<MapChanges>) -> Result<Settings> {
    let name = options.take_name()?.unwrap_or_else(|| "Untitled".into());
    let most_aspect = (MAX_SIDE - 1) as f64;
    let mut declared = map_parameters();
    declared.push(Parameter::number(1.0, 1.0 / most_aspect, most_aspect).named("aspect", ""));
    let values = resolve(&declared, &options.0, Frame::UNIT)?;
    let MapChanges { size, extent, sea_level, grid } = MapChanges::from_resolved(&values);
    let intervals = size.unwrap_or(USUAL_SIZE) - 1.0;
    let aspect = values["aspect"].as_f64().unwrap_or(1.0);
    let [width, height] = [aspect, 1.0 / aspect].map(|share| (intervals * share.min(1.0)).round().max(1.0) + 1.0);
    let frame = Frame::of_map(width, height, extent.unwrap_or(USUAL_EXTENT) / intervals)?;
    let Fairness { symmetry } = Fairness::from_resolved(&values);
    symmetry.iter().try_for_each(|mode| mode.check(frame))?;
    Ok(Settings {
        symmetry,
        sea_level: sea_level.unwrap_or(0.0),
        grid: grid.unwrap_or(0.0),
        style: restyled(Map::new(), &options.0, frame)?,
        ..Settings::new(name, frame)
    }
    .sized(frame))
}

fn restyled(mut style: Map<String, Value>, given: &Value, frame: Frame) -> Result<Resolved<Style>> {
    for Parameter { name, .. } in Style::declared() {
        style.extend(given.get(&name).map(|value| (name, value.clone())));
    }
    Resolved::new(&style.into(), frame)
}

/// No declared parameter is a list of texts.
fn take_credits(changes: &mut Given<MapChanges>) -> Result<Option<Vec<String>>> {
    let given = changes.0.as_object_mut().and_then(|fields| fields.remove("credits")).unwrap_or_default();
    serde::Deserialize::deserialize(&given).map_err(|_| Error::invalid("credits", "a list of texts", given))
}

pub fn update(draft: &mut Draft, mut changes: Given<MapChanges>) -> Result<()> {
    let old = &draft.document.settings;
    let name = changes.take_name()?.unwrap_or_else(|| old.name.clone());
    let credits = take_credits(&mut changes)?;
    let values = resolve(&map_parameters(), &changes.0, old.frame)?;
    let MapChanges { size, extent, sea_level, grid } = MapChanges::from_resolved(&values);
    let scale = extent.map_or(1.0, |extent| extent / old.frame.extent());
    let transform = Transform::scaling(scale);
    let scaled = |frame: Frame| Frame { cell_size: frame.cell_size * scale, ..frame };
    let base_frame = scaled(old.base_frame());
    let frame = scaled(old.frame);
    let mut style = old.style.values.clone();
    transform.apply(&Style::declared(), &mut style);
    let scaled_sea = old.sea_level * scale as f32;
    let mut settings = Settings {
        name,
        frame,
        large_frame: old.large_frame.map(scaled),
        base_frame: (base_frame != frame).then_some(base_frame),
        cropped_at: old.cropped_at.map(|cell_size| (cell_size * scale).clamp(*CELL_SIZES.start(), *CELL_SIZES.end())),
        origin: transform.place(old.origin),
        sea_level: sea_level.unwrap_or(scaled_sea),
        grid: grid.unwrap_or(old.grid * scale),
        style: restyled(style, &changes.0, frame)?,
        look_home: old.look_home.map(|home| transform.region(home)),
        symmetry: changes.0.get("symmetry").map_or(old.symmetry, |_| Fairness::from_resolved(&values).symmetry),
        georeference: old.georeference.as_ref().map(|own| own.stretched([1.0; 2], [scale; 2])),
        credits: credits.unwrap_or_else(|| old.credits.clone()),
    };
    if let Some(size) = size.filter(|&size| size != old.full_frame().size() as f64) {
        settings = settings.sized(scaled(old.base_frame().checked_with_size(size)?));
    }
    if settings == *old {
        return Ok(());
    }
    let mut fixes = if settings.sea_level == scaled_sea { Vec::new() } else { fix_sea(draft.document)? };
    let themes = [old, &settings].map(|settings| settings.style.read.theme);
    if let Some(list) = draft.document.cover.materials.as_ref().filter(|_| themes[0] != themes[1]) {
        fixes.push(Command::SetMaterials { materials: Some(materials::retheme(list, themes)) });
    }
    if scale == 1.0 {
        fixes.into_iter().for_each(|fix| draft.push(fix));
    } else {
        let mut document = draft.document.clone();
        document.apply(Command::Together { commands: fixes })?;
        reframe::scale(draft, &document, scale)?;
    }
    draft.push(Command::ChangeSettings { settings });
    if themes[0] == themes[1] { Ok(()) } else { regions::follow_theme(draft) }
}

/// The sea moves and the land stays: each layer that was shaped by the sea keeps to the level that it had.
fn fix_sea(document: &Document) -> Result<Vec<Command>> {
    let mut commands = Vec::new();
    for layer in document.layers.all() {
        if let Some(applied) = layer.applied().and_then(|applied| applied.with_fixed_sea(document.settings.sea_level)) {
            let mut layer = layer.clone();
            layer.content = Content::Operation(applied?.into());
            commands.push(Command::changing(&layer));
        }
    }
    Ok(commands)
}

pub fn set_trace(draft: &mut Draft, picture: Option<&[u8]>, region: Option<Region>) -> Result<()> {
    if let Some(picture) = picture.filter(|picture| picture.len() > MAX_PICTURE_BYTES) {
        return Err(Error::invalid("the picture", format!("at most {MAX_PICTURE_BYTES} bytes"), picture.len()));
    }
    let region = draft.document.settings.to_document().region(region.unwrap_or(Region::of(draft.frame())));
    draft.push(Command::SetTrace { trace: picture.map(|picture| Arc::new(Trace::new(picture, region))) });
    Ok(())
}
