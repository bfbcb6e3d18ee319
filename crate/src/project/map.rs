//! New projects, and edits to what is not a layer: the settings, the markers, the paint and the traced picture.

use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::document::Resolved;
use super::{Command, Content, Document, Onto, Project, Region, Settings, Trace};
use crate::operations::parameter::Parameters;
use crate::operations::prelude::*;
use crate::operations::{Assets, Transform, read, resolve};
use crate::surface::{Marker, Style};

const MAX_PICTURE_BYTES: usize = 8 << 20;

parameters! {
    /// Changes to a map's settings.
    pub struct MapChanges {
        /// Samples along the longer side.
        size: Option<f64> = Parameter::side().automatic("unchanged"),
        /// The longer side. Changing it scales everything, heights too.
        extent: Option<f64> = Parameter::length(Fixed(1.0), 2.0).automatic("unchanged"),
        /// The height of the sea.
        sea_level: Option<f32> = Parameter::height(Fixed(0.0)).automatic("unchanged"),
        /// The spacing of the grid that places snap to. Zero is no grid.
        grid: Option<f64> = Parameter::distance(Fixed(0.0), 0.05).automatic("unchanged"),
    }
}

parameters! {
    /// A place on the map, or off it.
    pub struct Place {
        /// Metres east of the north-west corner.
        x: f64 = Parameter::east(0.0).required(),
        /// Metres south of the north-west corner.
        y: f64 = Parameter::south(0.0).required(),
    }
}

/// All that [`Project::update`] takes but the name.
pub fn map_parameters() -> Vec<Parameter> {
    MapChanges::declared().into_iter().chain(Style::declared()).collect()
}

/// Takes the text out, as declared parameters are never text.
fn split_name(given: &Value) -> Result<(Option<String>, Value)> {
    let mut rest = given.clone();
    match rest.as_object_mut().and_then(|rest| rest.remove("name")).unwrap_or_default() {
        Value::Null => Ok((None, rest)),
        Value::String(name) => Ok((Some(name), rest)),
        other => Err(Error::invalid("name", "text", other)),
    }
}

fn restyled(old: &Map<String, Value>, given: &Value, frame: Frame) -> Result<Resolved<Style>> {
    let changed = Style::declared()
        .into_iter()
        .filter_map(|parameter| Some((parameter.name.clone(), given.get(parameter.name)?.clone())));
    Resolved::new(&old.clone().into_iter().chain(changed).collect(), frame)
}

impl Project {
    pub fn new(options: &Value) -> Result<Self> {
        let ((name, options), mut declared) = (split_name(options)?, map_parameters());
        declared.push(Parameter::number(1.0, 1.0 / 8192.0, 8192.0).named("aspect", ""));
        let values = resolve(&declared, &options, Frame::UNIT)?;
        let MapChanges { size, extent, sea_level, grid } = MapChanges::from_resolved(&values);
        let (intervals, aspect) = (size.unwrap_or(1025.0) - 1.0, values["aspect"].as_f64().unwrap_or(1.0));
        let [width, height] = [aspect, 1.0 / aspect].map(|share| (intervals * share.min(1.0)).round().max(1.0) + 1.0);
        let frame = Frame::new(width, height, extent.unwrap_or(8000.0) / intervals)?;
        let (name, style) = (name.unwrap_or_else(|| "Untitled".into()), restyled(&Map::new(), &options, frame)?);
        let settings = Settings { name, frame, sea_level: sea_level.unwrap_or(0.0), grid: grid.unwrap_or(0.0), style };
        Ok(Self::of(Document::new(settings), Assets::new()))
    }

    /// A project whose one layer is `terrain`, known as the asset `id`.
    pub fn from_terrain(id: AssetId, terrain: Arc<Terrain>, name: &str) -> Result<Self> {
        terrain.check()?;
        let (frame, style) = (terrain.frame(), Resolved::new(&Value::Null, terrain.frame())?);
        let settings = Settings { name: name.into(), frame, sea_level: 0.0, grid: 0.0, style };
        let mut project = Self::of(Document::new(settings), [(id.clone(), terrain)].into());
        let layer = project.new_layer(name.into(), Content::Import(id));
        project.document.layers.push(layer);
        Ok(project)
    }

    pub fn update(&mut self, changes: &Value, amend: bool) -> Result<()> {
        let ((name, changes), old) = (split_name(changes)?, &self.document.settings);
        let MapChanges { size, extent, sea_level, grid } =
            MapChanges::from_resolved(&resolve(&map_parameters(), &changes, old.frame)?);
        let scale = extent.map_or(1.0, |extent| extent / old.frame.extent());
        let frame = size.map_or(Ok(old.frame), |size| old.frame.checked_with_size(size))?;
        let mut style = old.style.values.clone();
        Transform { scale, ..Transform::NONE }.apply(&Style::declared(), &mut style);
        let settings = Settings {
            name: name.unwrap_or_else(|| old.name.clone()),
            frame: Frame { cell_size: frame.cell_size * scale, ..frame },
            sea_level: sea_level.unwrap_or(old.sea_level * scale as f32),
            grid: grid.unwrap_or(old.grid * scale),
            style: restyled(&style, &changes, frame)?,
        };
        match scale {
            _ if settings == *old => Ok(()),
            1.0 => self.perform(Command::ChangeSettings { settings }, Assets::new(), amend),
            _ => self.scale(settings, scale),
        }
    }

    /// With no `id`, adds a marker. Fields that are not named keep their values.
    pub fn set_marker(&mut self, id: Option<u32>, fields: &Value, amend: bool) -> Result<u32> {
        let (name, mut place) = split_name(fields)?;
        let old = id
            .map(|id| self.document.marker_index(id).map(|index| self.document.markers[index].clone()))
            .transpose()?;
        if let (Some(old), Some(place)) = (&old, place.as_object_mut()) {
            place.entry("x").or_insert(old.x.into());
            place.entry("y").or_insert(old.y.into());
        }
        let Place { x, y } = read(&place, self.frame())?;
        let numbered = || format!("Marker {}", self.document.markers.len() + 1);
        let name = name.or(old.clone().map(|old| old.name)).unwrap_or_else(numbered);
        let marker = Marker { id: id.unwrap_or_else(|| self.new_id()), name, x, y };
        let id = marker.id;
        if old.as_ref() != Some(&marker) {
            self.perform(Command::SetMarker { marker }, Assets::new(), amend)?;
        }
        Ok(id)
    }

    pub fn remove_marker(&mut self, id: u32) -> Result<()> {
        self.perform(Command::RemoveMarker { id }, Assets::new(), false)
    }

    pub fn clear_paint(&mut self) -> Result<()> {
        self.perform(Command::SetStrokes { onto: Onto::Paint, strokes: Default::default() }, Assets::new(), false)
    }

    /// With no `region`, the picture is stretched over the map.
    pub fn set_trace(&mut self, picture: Option<&[u8]>, region: &Value) -> Result<()> {
        if let Some(picture) = picture.filter(|picture| picture.len() > MAX_PICTURE_BYTES) {
            return Err(Error::invalid("the picture", format!("at most {MAX_PICTURE_BYTES} bytes"), picture.len()));
        }
        let region = Option::<Region>::deserialize(region)
            .map_err(|cause| Error::Refused(format!("the region is not valid: {cause}")))?;
        let region = region.unwrap_or(Region::of(self.frame()));
        let trace = picture.map(|picture| Arc::new(Trace { picture: STANDARD.encode(picture), region }));
        self.perform(Command::SetTrace { trace }, Assets::new(), false)
    }
}

impl Trace {
    pub fn bytes(&self) -> Result<Vec<u8>> {
        STANDARD
            .decode(&self.picture)
            .map_err(|cause| Error::Refused(format!("the traced picture is damaged: {cause}")))
    }
}
