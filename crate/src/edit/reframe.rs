//! Changes a map's extent: by cropping and extending, or by scaling everything.

use std::sync::Arc;

use serde_json::{Value, json};

use super::Draft;
use crate::build::{Plan, runs_of, up_to_grower};
use crate::codecs::lossless::asset_id;
use crate::document::{Applied, Command, Content, Document, Feature, Hashed, Home, Kept, Layer, Onto, Settings, Trace};
use crate::field::outward::SURVEY_CELLS;
use crate::field::{MAX_SIDE, Raster};
use crate::materials::Marker;
use crate::operations::Transform;
use crate::operations::prelude::*;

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

/// Moves the map over the document's ground. Nothing on that moves: each layer is only told where it was made for.
pub fn crop(draft: &mut Draft, Crop { x, y, width, height }: Crop) -> Result<()> {
    let document = draft.document;
    let old = document.settings.map();
    let cell_size = old.frame.cell_size;
    let [x, y, width, height] = [x, y, width, height].map(|metres| (metres / cell_size).round());
    let frame = Frame::of_map(width + 1.0, height + 1.0, cell_size).map_err(|error| error.within("in samples"))?;
    let new = Raster { frame, origin: [old.origin[0] + x * cell_size, old.origin[1] + y * cell_size] };
    if new == old {
        return Ok(());
    }
    let (canvas, on_canvas) = Plan::canvas_of(document);
    let grown_over = up_to_grower(document, &|layer| layer.home.is_none() && !can_spread(layer));
    for (index, layer) in document.layers.iter().enumerate() {
        settle(draft, layer, if index < on_canvas { canvas } else { old }, new, &grown_over);
    }
    let look_home = document.settings.look_home.or((!document.layers.is_empty()).then(|| old.region()));
    let cropped_at = document.settings.cropped_at.or(Some(cell_size));
    let mut settings =
        Settings { frame, base_frame: None, cropped_at, origin: new.origin, look_home, ..document.settings.clone() };
    // A large map is cropped on its overview's samples, and keeps its own cell size.
    if let Some(large) = settings.large_frame.take() {
        let [width, height] = frame.far_corner().map(|metres| (metres / large.cell_size).round() + 1.0);
        let full = Frame::of_map(width, height, large.cell_size).map_err(|error| error.within("in samples"))?;
        if full.size() > MAX_SIDE { settings.large_frame = Some(full) } else { settings.frame = full }
    } else {
        settings = settings.sized(frame);
    }
    draft.push(Command::ChangeSettings { settings });
    Ok(())
}

fn can_spread(layer: &Layer) -> bool {
    match &layer.content {
        Content::Operation(applied) => applied.entry().spreads,
        Content::Import(_) => false,
        Content::Strokes(_) | Content::Group(_) | Content::Lock(_) => true,
    }
}

/// Gives a layer that is built on `ground` the home that keeps its land as it is.
fn settle(draft: &mut Draft, layer: &Layer, ground: Raster, map: Raster, grown_over: &[u32]) {
    layer
        .members()
        .into_iter()
        .flat_map(|members| members.iter())
        .for_each(|member| settle(draft, member, ground, map, grown_over));
    // On the samples that it has now, which a new corner could otherwise round another way. A hidden layer's home
    // may reach beyond the ground.
    let canvas = layer.home.iter().flat_map(Home::regions).fold(ground, Raster::holding);
    let mut regions: Vec<_> = runs_of(layer, canvas).into_iter().map(Raster::region).collect();
    let region = regions.pop().expect("the canvas is among them");
    // New land is grown from the filtered land, so a filter beneath what grows it must not act there again.
    let can_spread = can_spread(layer) && !(layer.is(Category::Filter) && grown_over.contains(&layer.id));
    let has_spread = layer.home.as_ref().is_some_and(|home| home.spreads);
    // What format 1 drew outward stays as it is, so new land grows only beyond the ground that there is now.
    let marked = layer.home.as_ref().and_then(|home| Some((home.grows_from?, home.survey_cells)));
    let few_cells = Some(canvas.frame.size() - 1).filter(|&cells| cells < SURVEY_CELLS);
    let (grown, survey_cells) = marked.unwrap_or((canvas.region(), few_cells));
    let grows_from = Some(canvas.part(canvas.nearest(grown)).region());
    let made_for = layer.home.as_ref().and_then(|home| home.made_for);
    let kept = Home { grows_from, survey_cells, made_for, ..Home::at(region) };
    let home = if layer.weathers() {
        // Water must cross the old border, so erosion runs again over all of the ground, unless a pattern holds it.
        let is_held = !can_spread || layer.mask().is_some_and(|mask| mask.has_pattern());
        match is_held || map.lies_within(region) {
            true => kept,
            false => Home { made_for: made_for.or(Some(region)), ..Home::at(region.union(map.region())) },
        }
    } else if has_spread || (can_spread && regions.is_empty()) {
        Home { spreads: true, spread_over: regions.into_iter().rev().collect(), ..kept }
    } else {
        kept
    };
    if layer.home.as_ref() != Some(&home) {
        draft.push(Command::SetHome { id: layer.id, home: Some(home) });
    }
}

/// Scales all of `document` but its settings.
pub fn scale(draft: &mut Draft, document: &Document, scale: f64) -> Result<()> {
    let transform = Transform::scaling(scale);
    for (index, layer) in document.layers.iter().enumerate() {
        let layer = transformed(draft, layer, transform)?;
        draft.push(Command::RemoveLayer { id: layer.id });
        draft.push(Command::InsertLayer { group: None, index, layer });
    }
    draft.push(Command::SetStrokes { onto: Onto::Paint, strokes: document.paint.transformed(transform) });
    super::cover::scale(draft, &document.cover, transform);
    for marker in &document.markers {
        let [x, y] = transform.place([marker.x, marker.y]);
        draft.push(Command::SetMarker { marker: Marker { x, y, ..marker.clone() } });
    }
    if let Some(trace) = &document.trace {
        let trace = Trace { region: transform.region(trace.region), picture: trace.picture.clone() };
        draft.push(Command::SetTrace { trace: Some(Arc::new(trace)) });
    }
    // Every number in the engine changes anyway, so the next export chooses a round range afresh.
    for format in document.export_ranges.keys() {
        draft.push(Command::KeepRange { format: format.clone(), range: None, steps: None });
    }
    Ok(())
}

pub(super) fn transformed(draft: &mut Draft, layer: &Layer, transform: Transform) -> Result<Layer> {
    let content = match &layer.content {
        Content::Operation(applied) => {
            let mut parameters = applied.transformed_parameters(transform);
            for (name, id) in applied.assets() {
                parameters[name] = json!(scaled_asset(draft, &id, transform.scale)?);
            }
            let cell_size = applied.cell_size() * transform.scale;
            Content::Operation(Applied::new(applied.entry(), &parameters.into(), cell_size)?.into())
        }
        Content::Import(id) => Content::Import(scaled_asset(draft, id, transform.scale)?),
        Content::Strokes(strokes) => Content::Strokes(strokes.transformed(transform)),
        Content::Lock(lock) => Content::Lock(Hashed::new(lock.transformed(transform))),
        Content::Group(members) => {
            Content::Group(members.iter().map(|member| transformed(draft, member, transform)).collect::<Result<_>>()?)
        }
    };
    let feature = |feature: &Feature| Feature { geometry: feature.geometry.transformed(transform).into(), ..*feature };
    let mut kept = Vec::new();
    for Kept { ground, origin, grids: [change, rounding] } in &layer.kept {
        let grids = [scaled_asset(draft, change, transform.scale)?, scaled_asset(draft, rounding, transform.scale)?];
        kept.push(Kept { ground: *ground, origin: transform.place(*origin), grids });
    }
    Ok(Layer {
        kept,
        name: layer.name.clone(),
        mixing: Hashed::new(Value::from(layer.transformed_mixing(transform)).try_into()?),
        mask_strokes: layer.mask_strokes.transformed(transform),
        home: layer.home.as_ref().map(|home| home.transformed(transform)),
        features: layer.features.iter().map(feature).collect(),
        bare: layer.bare.as_ref().map(|id| scaled_asset(draft, id, transform.scale)).transpose()?,
        land_range: layer.land_range.map(|range| range.map(|height| height * transform.scale as f32)),
        region: layer.region.as_ref().map(|part| part.scaled(transform.scale)),
        content,
        ..*layer
    })
}

fn scaled_asset(draft: &mut Draft, id: &AssetId, scale: f64) -> Result<AssetId> {
    if scale == 1.0 {
        return Ok(id.clone());
    }
    let terrain = draft.held[id].scaled(scale)?;
    let id = asset_id(&terrain);
    draft.brought.insert(id.clone(), Arc::new(terrain));
    Ok(id)
}
