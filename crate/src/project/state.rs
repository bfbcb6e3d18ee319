//! What a project shows of its document: places count from the map's corner, and strokes are only counted.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;
use serde_json::{Map, Value};

use super::Project;
use crate::build::levels_between;
use crate::document::{self, Content, Lock, Paintable, Settings};
use crate::edit::{Place, missing_materials};
use crate::field::{Frame, Region};
use crate::geography::Georeference;
use crate::materials::{Marker, Theme};
use crate::operations::filter::symmetry::SymmetryMode;
use crate::operations::mask::Polygon;
use crate::operations::parameter::{Amount, Parameter};
use crate::operations::repeat::Repeat;
use crate::operations::shape::inlay::Inlay;
use crate::operations::{Assets, Entry, Transform};
use crate::sculpt::Stroke;
use crate::{Parameters, Result};

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct State {
    pub name: String,
    pub frame: Frame,
    /// Samples along the longer side.
    pub size: usize,
    /// Above 0 on a map that is too large to hold, whose `surface` is an overview: the levels of detail finer than that.
    pub levels: usize,
    /// The frame that `surface` has once it is built: the map's own, or that of its overview.
    pub surface_frame: Frame,
    /// The longer side in metres.
    pub extent: f64,
    /// How far cropping and extending have moved the map's north-west corner.
    pub origin: Place,
    pub sea_level: f32,
    /// Where on Earth the map lies, if it was opened from a survey or a real place.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub georeference: Option<Georeference>,
    /// What the sources of its real land ask to have said. Exports carry them.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "readonly string[]"))]
    pub credits: Vec<String>,
    /// The spacing that `snap` rounds to, or zero.
    pub grid: f64,
    /// The settings of the look. One that is automatic is absent.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Style"))]
    pub style: Map<String, Value>,
    pub theme: Theme,
    /// Bottom first.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "readonly Readonly<Layer>[]"))]
    pub layers: Vec<Layer>,
    #[cfg_attr(target_arch = "wasm32", tsify(type = "readonly Readonly<Marker>[]"))]
    pub markers: Vec<Marker>,
    /// The copies of the markers that `symmetry` makes, each with its original's id.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "readonly Readonly<Marker>[]"))]
    pub marker_copies: Vec<Marker>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(target_arch = "wasm32", tsify(type = "SymmetryMode"))]
    pub symmetry: Option<SymmetryMode>,
    /// Bottom first. A setting that is automatic is absent.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "readonly Readonly<Material & { color: string }>[]"))]
    pub materials: Vec<Map<String, Value>>,
    /// Whether `materials` is other than the theme's list.
    pub has_own_materials: bool,
    /// The sets of objects. A new project has one, of trees.
    #[cfg_attr(
        target_arch = "wasm32",
        tsify(type = "readonly Readonly<Scatter & { id: number; strokeCount: number }>[]")
    )]
    pub scatters: Vec<Map<String, Value>>,
    /// The named masks.
    #[cfg_attr(
        target_arch = "wasm32",
        tsify(type = "readonly Readonly<{ id: number; name: string; mask?: Mask; strokeCount: number }>[]")
    )]
    pub masks: Vec<Map<String, Value>>,
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Readonly<{ mask?: Mask; strokeCount: number }>"))]
    pub holes: Map<String, Value>,
    /// Bottom first. Each covers those beneath it.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "readonly Readonly<RegionInfo>[]"))]
    pub regions: Vec<RegionInfo>,
    /// @internal JavaScript has it beside its picture, as `trace`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trace_region: Option<Region>,
    /// The strokes of the material brush.
    pub paint_stroke_count: usize,
    /// The heights that each engine's files span, fixed by its first export.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Partial<Record<ExportFormat, readonly [number, number]>>"))]
    pub export_ranges: BTreeMap<String, [f64; 2]>,
    /// The steps of each engine's last export, which its next one is compared with.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Partial<Record<ExportFormat, ImportStep[]>>"))]
    pub export_steps: BTreeMap<String, Value>,
    pub can_undo: bool,
    pub can_redo: bool,
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Layer {
    pub id: u32,
    pub name: String,
    pub visible: bool,
    #[cfg_attr(target_arch = "wasm32", tsify(type = r#""operation" | "import" | "strokes" | "group" | "lock""#))]
    pub kind: &'static str,
    /// That of its operation when it was added.
    pub revision: u32,
    #[cfg_attr(target_arch = "wasm32", tsify(type = "number"))]
    pub strength: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Mask"))]
    pub mask: Option<Value>,
    /// The strokes painted on its mask.
    pub mask_stroke_count: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(target_arch = "wasm32", tsify(type = "OperationName | (string & {})"))]
    pub operation: Option<String>,
    /// That of a host's operation: as it is defined, or else as it was saved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub declaration: Option<Arc<Entry>>,
    /// Whether a host's operation is defined here. If not, the layer repeats the change that was saved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub is_defined: Option<bool>,
    /// Complete and in metres. One that is automatic is absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Readonly<Record<string, unknown>>"))]
    pub parameters: Option<Map<String, Value>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stroke_count: Option<usize>,
    /// A lock's.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Readonly<LockOutline>"))]
    pub outline: Option<Map<String, Value>>,
    /// Those that symmetry makes of a lock's outline.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outline_copies: Option<Vec<Vec<Place>>>,
    /// An inlay's, clockwise from its own north-west.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub corners: Option<Vec<Place>>,
    /// A group's, bottom first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub layers: Option<Vec<Layer>>,
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct RegionInfo {
    /// That of the group which holds its ground.
    pub id: u32,
    pub name: String,
    #[cfg_attr(target_arch = "wasm32", tsify(type = "LandscapeName"))]
    pub landscape: String,
    /// Its top, above its `base`.
    pub height: f64,
    /// The height of the ground that it stands on.
    pub base: f64,
    /// It is empty if the group's mask has no outline.
    pub outline: Vec<Place>,
    /// The ids of its groups above the erosion.
    pub surfaces: Vec<u32>,
    /// Those of its look that the project lacks, such as for want of room.
    pub missing_materials: Vec<String>,
}

/// The bytes that a project holds on this thread.
#[derive(Debug, Clone, Copy, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Memory {
    pub history: usize,
    /// The ground saved for undoing strokes.
    pub stroke_undo: usize,
    pub cache: usize,
}

impl State {
    pub fn of(project: &Project) -> Self {
        let document = project.document();
        let settings = &document.settings;
        let to_map = settings.to_map();
        let on_map = |marker: Marker| {
            let [x, y] = to_map.place([marker.x, marker.y]);
            Marker { x, y, ..marker }
        };
        Self {
            name: settings.name.clone(),
            frame: settings.full_frame(),
            extent: settings.frame.extent(),
            size: settings.full_frame().size(),
            levels: settings.large_frame.map_or(0, |large| levels_between(settings.frame, large)),
            surface_frame: settings.frame,
            origin: Place { x: settings.origin[0], y: settings.origin[1] },
            theme: settings.style.read.theme,
            sea_level: settings.sea_level,
            georeference: settings.map_georeference(),
            credits: settings.credits.clone(),
            grid: settings.grid,
            style: settings.style.values.clone(),
            layers: document.layers.iter().map(|layer| Layer::of(layer, settings, project.assets())).collect(),
            markers: document.markers.iter().cloned().map(on_map).collect(),
            marker_copies: document.marker_copies().into_iter().map(on_map).collect(),
            symmetry: settings.symmetry,
            materials: document.materials().iter().map(|material| material.transformed(to_map).values).collect(),
            has_own_materials: document.cover.materials.is_some(),
            scatters: document.cover.scatters.iter().map(|scatter| listed(scatter, to_map)).collect(),
            masks: document.cover.masks.iter().map(|mask| listed(mask, to_map)).collect(),
            holes: listed(&document.cover.holes, to_map).into_iter().filter(|(name, _)| name != "id").collect(),
            regions: document
                .layers
                .regions()
                .into_iter()
                .filter_map(|layer| RegionInfo::of(layer, document))
                .collect(),
            trace_region: document.trace.as_ref().map(|trace| to_map.region(trace.region)),
            paint_stroke_count: document.paint.len(),
            export_ranges: document.export_ranges.clone(),
            export_steps: document.export_steps.clone(),
            can_undo: project.can_undo(),
            can_redo: project.can_redo(),
        }
    }
}

impl RegionInfo {
    fn of(layer: &document::Layer, document: &document::Document) -> Option<Self> {
        let own = layer.region_settings()?;
        let corners = layer.outline().into_iter().flat_map(|outline| &outline.points);
        Some(Self {
            id: layer.id,
            name: layer.name.clone(),
            landscape: own.landscape.clone(),
            height: own.height,
            base: own.base,
            outline: corners.map(|corner| document.settings.to_map().place(corner.place()).into()).collect(),
            surfaces: document.layers.surfaces_of(layer.id).iter().map(|surface| surface.id).collect(),
            missing_materials: missing_materials(document, own),
        })
    }
}

fn outline_copies(lock: &Lock, settings: &Settings) -> Vec<Vec<Place>> {
    let corners =
        |outline: &Polygon| outline.points.iter().map(|at| settings.to_map().place(at.place()).into()).collect();
    lock.outlines(settings.repeat()).iter().skip(1).map(corners).collect()
}

fn corners(layer: &document::Layer, to_map: Transform, assets: &Assets) -> Option<Vec<Place>> {
    let inlay: Inlay = layer.applied()?.read()?;
    let half_sides = inlay.half_sides(assets.get(&inlay.image)?.frame());
    let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
    Some(corners.map(|corner| to_map.place(inlay.place(half_sides, corner)).into()).into())
}

fn listed<T: Parameters + Clone>(entry: &Paintable<T>, to_map: Transform) -> Map<String, Value> {
    let mut values = entry.settings.transformed(to_map).values;
    values.extend([("id".into(), entry.id.into()), ("strokeCount".into(), entry.strokes.len().into())]);
    values
}

impl Layer {
    fn of(layer: &document::Layer, settings: &Settings, assets: &Assets) -> Self {
        let layer = &*layer.as_defined(settings);
        let to_map = settings.to_map();
        let mut mixing = layer.transformed_mixing(to_map);
        let (kind, stroke_count) = match &layer.content {
            Content::Operation(_) => ("operation", None),
            Content::Import(_) => ("import", None),
            Content::Strokes(strokes) => ("strokes", Some(strokes.len())),
            Content::Group(_) => ("group", None),
            Content::Lock(_) => ("lock", None),
        };
        Self {
            id: layer.id,
            name: layer.name.clone(),
            visible: layer.visible,
            kind,
            revision: layer.revision,
            strength: mixing.remove("strength").unwrap_or_default(),
            mask: mixing.remove("mask"),
            mask_stroke_count: layer.mask_strokes.len(),
            corners: corners(layer, to_map, assets),
            operation: layer.applied().map(|applied| applied.entry().name.clone()),
            declaration: layer.hosted().map(|applied| applied.entry().clone()),
            is_defined: layer.hosted().map(|_| layer.undefined().is_none()),
            parameters: layer.applied().map(|_| layer.parameters(to_map)),
            stroke_count,
            outline_copies: layer.lock().map(|lock| outline_copies(lock, settings)),
            outline: layer.lock().map(|lock| lock.outline.transformed(to_map).values),
            layers: layer
                .members()
                .map(|members| members.iter().map(|member| Self::of(member, settings, assets)).collect()),
        }
    }
}

/// Those of a layer that holds strokes. Others have none.
pub fn strokes(project: &Project, id: u32) -> Result<Vec<Stroke>> {
    let document = project.document();
    let to_map = document.settings.to_map();
    Ok(match &document.layers.get(id)?.content {
        Content::Strokes(strokes) => strokes.iter().map(|stroke| stroke.transformed(to_map)).collect(),
        _ => Vec::new(),
    })
}

/// Those that the map's symmetry makes of a place, always in the same order.
pub fn copies_of(project: &Project, Place { x, y }: Place) -> Vec<Place> {
    let repeat = project.document().settings.symmetry.map(|mode| Repeat::of(mode, project.frame().into()));
    Repeat::copies(repeat).skip(1).map(|copy| copy.place([x, y]).into()).collect()
}

/// The id of a visible lock that holds a place.
pub fn lock_at(project: &Project, Place { x, y }: Place) -> Option<u32> {
    let document = project.document();
    let place = document.settings.to_document().place([x, y]);
    let outlines = |lock: &Lock| lock.outlines(document.settings.repeat());
    let holds = |layer: &&document::Layer| {
        layer.visible && layer.lock().into_iter().flat_map(outlines).any(|outline| outline.holds(place))
    };
    document.layers.iter().find(holds).map(|layer| layer.id)
}

crate::operations::parameter::parameters! {
    /// A place where a road's end is put.
    pub struct Attaching {
        /// Metres east of the north-west corner.
        x: f64 = Parameter::east(0.0).required(),
        /// Metres south of the north-west corner.
        y: f64 = Parameter::south(0.0).required(),
        /// How far from a road's center line it may lie, if that is more than half its width.
        reach: f64 = Parameter::distance(Amount::Fixed(0.0), 0.02),
        /// The id of the road whose end it is, which attaches only to older roads.
        road: Option<u32> = Parameter::count(0, 0, u32::MAX).automatic("a new one"),
    }
}

pub fn attachment_at(project: &Project, Attaching { x, y, reach, road }: Attaching) -> Option<Place> {
    let document = project.document();
    let place = crate::edit::attachment(document, document.settings.to_document().place([x, y]), reach, road)?;
    Some(document.settings.to_map().place(place).into())
}
