//! Changes a map's extent: by scaling everything, or by cropping and extending.

use std::sync::Arc;

use serde_json::{Value, json};

use super::document::{Applied, Resolved};
use super::hashed::Hashed;
use super::saving::asset_id;
use super::{Command, Content, Layer, Onto, Project, Region, Settings, Trace};
use crate::operations::prelude::*;
use crate::operations::{Assets, Transform, read};
use crate::surface::Marker;

parameters! {
    /// The ground that a map keeps. It may reach beyond the map.
    pub struct Crop {
        /// The new west border, east of the old.
        x: f64 = Parameter::east(0.0),
        /// The new north border, south of the old.
        y: f64 = Parameter::south(0.0),
        /// From west to east.
        width: f64 = Parameter::length(Fixed(1.0), 2.0).required(),
        /// From north to south.
        height: f64 = Parameter::length(Fixed(1.0), 2.0).required(),
    }
}

impl Project {
    /// Keeps the cell size, so the borders are rounded to whole cells. Positions then count from the new corner.
    pub fn crop(&mut self, region: &Value) -> Result<()> {
        let (Crop { x, y, width, height }, old) = (read(region, self.frame())?, self.frame());
        let [x, y, width, height] = [x, y, width, height].map(|metres| (metres / old.cell_size).round());
        let frame = Frame::new(width + 1.0, height + 1.0, old.cell_size).map_err(|error| error.within("in samples"))?;
        if (frame, x, y) == (old, 0.0, 0.0) {
            return Ok(());
        }
        let transform = Transform::shifting([x, y].map(|cells| -cells * old.cell_size));
        let layers = self.document.layers.iter().map(|layer| {
            let home = layer.home.unwrap_or(Region::of(old)).transformed(transform);
            let is_mask_placed =
                layer.mixing.values.get("mask").is_some_and(|rule| rule["by"] == "image" || rule["by"] == "noise");
            let home = match &layer.content {
                _ if is_mask_placed => Some(home),
                Content::Operation(applied) if applied.entry().spreads => Some(home.union(Region::of(frame))),
                Content::Strokes(_) if layer.home.is_none() => None,
                _ if layer.is(Category::Shape) && layer.home.is_none() => None,
                _ => Some(home),
            };
            Ok(Layer { home, ..layer.transformed(transform)? })
        });
        let layers = layers.collect::<Result<_>>()?;
        self.replace_all(Settings { frame, ..self.document.settings.clone() }, layers, transform, Assets::new())
    }

    pub(super) fn scale(&mut self, settings: Settings, scale: f64) -> Result<()> {
        let (transform, mut assets) = (Transform { scale, shift: [0.0; 2] }, Assets::new());
        let mut scaled = |id: &AssetId| {
            let mut terrain = self.assets[id].try_clone()?;
            terrain.heights.scale(scale as f32);
            terrain.cell_size *= scale;
            terrain.erosion = terrain.erosion.take().map(|maps| maps.scaled(scale as f32).map(Arc::new)).transpose()?;
            let id = asset_id(&terrain);
            assets.insert(id.clone(), Arc::new(terrain));
            Ok::<_, Error>(id)
        };
        let mut layers = Vec::new();
        for layer in &self.document.layers {
            let mut layer =
                Layer { home: layer.home.map(|home| home.transformed(transform)), ..layer.transformed(transform)? };
            match &mut layer.content {
                Content::Import(id) => *id = scaled(id)?,
                Content::Operation(applied) => {
                    let mut changed = Applied::clone(applied);
                    for value in changed.parameters.values_mut() {
                        if let Some(asset) = value["asset"].as_str() {
                            *value = json!(scaled(&AssetId { asset: asset.into() })?);
                        }
                    }
                    *applied = Hashed::new(changed);
                }
                Content::Strokes(_) => {}
            }
            layers.push(layer);
        }
        self.replace_all(settings, layers, transform, assets)
    }

    fn replace_all(
        &mut self,
        settings: Settings,
        layers: Vec<Layer>,
        transform: Transform,
        assets: Assets,
    ) -> Result<()> {
        let document = &self.document;
        let mut commands = vec![
            Command::ChangeSettings { settings },
            Command::SetStrokes { onto: Onto::Paint, strokes: document.paint.transformed(transform) },
        ];
        for (index, layer) in layers.into_iter().enumerate() {
            commands.extend([Command::RemoveLayer { id: layer.id }, Command::InsertLayer { index, layer }]);
        }
        for marker in &document.markers {
            let [x, y] = transform.place([marker.x, marker.y]);
            commands.push(Command::SetMarker { marker: Marker { x, y, ..marker.clone() } });
        }
        if let Some(trace) = &document.trace {
            let trace = Trace { region: trace.region.transformed(transform), picture: trace.picture.clone() };
            commands.push(Command::SetTrace { trace: Some(Arc::new(trace)) });
        }
        self.perform_all(commands, assets)
    }
}

impl Layer {
    /// Its home and its assets stay as they are.
    pub(super) fn transformed(&self, transform: Transform) -> Result<Self> {
        let mut mixing = Value::from(self.mixing.values.clone());
        transform.mask(&mut mixing["mask"]);
        let content = match &self.content {
            Content::Operation(applied) => {
                let (entry, mut parameters) = (applied.entry(), applied.parameters.clone());
                // Only a shape's x and y are a place on the map. The others are placed by their home.
                let shift = if entry.category == Category::Shape { transform.shift } else { [0.0; 2] };
                Transform { shift, ..transform }.apply(&entry.parameters, &mut parameters);
                let cell_size = applied.cell_size * transform.scale;
                Content::Operation(Hashed::new(Applied::new(applied.operation.clone(), &parameters.into(), cell_size)?))
            }
            Content::Strokes(strokes) => Content::Strokes(strokes.transformed(transform)),
            import => import.clone(),
        };
        let (mixing, mask_strokes) =
            (Hashed::new(Resolved::try_from(mixing)?), self.mask_strokes.transformed(transform));
        Ok(Self { mixing, mask_strokes, content, name: self.name.clone(), ..*self })
    }
}
