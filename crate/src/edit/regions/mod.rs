//! Regions: outlines that become landscapes.
//!
//! A region's ground is a group beneath the erosion, whose mask and strength say where the region lies. Its surface,
//! its materials and the shared erosion only refer to that, by the mask rule `region`.

mod copies;
mod footing;
mod look;
mod making;
mod placing;
mod yielding;

use serde_json::{Value, json};

pub(super) use copies::{follow_removal, insert_copy, keep_looks};
pub use look::missing_materials;
pub(super) use making::layer;
pub(super) use placing::{ground_index, share_rivers_with};

use self::footing::{Footing, Land, Plot};
use super::{Draft, Given};
use crate::document::{Command, Content, Hashed, Layer, RegionPart, RegionSettings, Slot};
use crate::landscapes::{Refit, landscape, landscapes};
use crate::operations::mask::{Polygon, each_part};
use crate::operations::parameter::title;
use crate::operations::prelude::*;

/// Of the width of a region's edge: how far its outline wanders, and how far it fades beyond that.
const WANDER: f64 = 0.65;
const FADE: f64 = 0.8;

fn landscape_choice() -> Parameter {
    Parameter::one_of(landscapes().iter().map(|own| json!(own.name)).collect(), Value::Null)
}

parameters! {
    /// An outline that becomes a landscape.
    pub struct NewRegion {
        /// What it becomes.
        landscape: String = landscape_choice().required(),
        /// Its corners, in order. Foothills reach beyond it.
        outline: Vec<Point> = Parameter::corners(),
        /// About how far its top rises above its base.
        height: Option<f64> = Parameter::length(Fixed(1.0), 0.3).automatic("the landscape's, or less in a small outline"),
        /// The height of the ground that it stands on.
        base: Option<f64> = Parameter::height(Fixed(0.0)).automatic("the low ground there, or just above the sea").advanced(),
        /// Another number gives other land.
        seed: Option<u32> = Parameter::seed().automatic("one of its own").advanced(),
    }
}

parameters! {
    /// Changes to a region.
    pub struct RegionChanges {
        /// What it becomes. Naming the one that it has brings back any materials that it lacks.
        landscape: Option<String> = landscape_choice().automatic("unchanged"),
        /// Its corners, in order.
        outline: Option<Vec<Point>> = Parameter::corners().automatic("unchanged"),
        /// About how far its top rises above its base.
        height: Option<f64> = Parameter::length(Fixed(1.0), 0.3).automatic("unchanged, or a new landscape's own"),
        /// The height of the ground that it stands on.
        base: Option<f64> = Parameter::height(Fixed(0.0)).automatic("it follows the ground in the outline").advanced(),
        /// Another number gives other land.
        seed: Option<u32> = Parameter::seed().automatic("unchanged").advanced(),
    }
}

pub fn add(draft: &mut Draft, mut given: Given<NewRegion>) -> Result<()> {
    let name = given.take_name()?;
    let NewRegion { landscape: kind, outline, height, base, seed } = given.read(draft.frame())?;
    let recipe = landscape(&kind)?;
    let outline = footing::checked_outline(draft, outline)?;
    let slot = Slot { group: None, index: ground_index(&draft.document.layers) };
    let plot = Plot::of(&outline);
    let height = height.unwrap_or_else(|| plot.height_for(recipe));
    let footing = Land::beneath(draft, slot.index, base)?.footing(&outline, height);
    let own = RegionSettings { landscape: kind, height, base: base.unwrap_or(footing.base) };

    let id = draft.new_id();
    let refit = Refit { from: recipe.fit(), to: plot.fit(&own) };
    let [ground, surface] = making::layers(draft, recipe, refit, id, seed.unwrap_or(id))?;
    let name = name.unwrap_or_else(|| draft.names.free(&title(&own.landscape)));
    let mut layer = Layer { region: Some(RegionPart::Ground(own)), ..Layer::new(id, name, Content::Group(ground)) };
    set_outline(&mut layer, &outline, footing.edge, 1.0)?;
    draft.push(Command::inserting(slot, layer));
    placing::add_surface(draft, id, surface)?;
    seed.into_iter().try_for_each(|seed| placing::reseed_erosion(draft, id, seed))?;
    look::dress(draft, &[id])
}

pub fn update(draft: &mut Draft, id: u32, changes: RegionChanges) -> Result<()> {
    let old = draft.document.layers.regions().into_iter().find(|layer| layer.id == id);
    let old = old.ok_or_else(|| Error::invalid("id", "that of one of the project's regions", id))?;
    let outline = changes.outline.clone().map(|points| footing::checked_outline(draft, points)).transpose()?;
    revise(draft, old.clone(), outline, changes)
}

/// For a new name, visibility, strength or mask of a region's group.
pub(super) fn follow_group(draft: &mut Draft, layer: Layer) -> Result<()> {
    revise(draft, layer, None, RegionChanges { landscape: None, outline: None, height: None, base: None, seed: None })
}

pub(super) fn follow_theme(draft: &mut Draft) -> Result<()> {
    look::dress(draft, &Vec::from_iter(draft.document.layers.regions().iter().map(|layer| layer.id)))
}

/// `outline` is that of the changes, checked and counted from the document's origin.
fn revise(draft: &mut Draft, mut layer: Layer, outline: Option<Polygon>, changes: RegionChanges) -> Result<()> {
    let id = layer.id;
    let old = draft.layer(id)?;
    let was = old.region_settings().expect("a region");
    let map = draft.document.settings.map().region();
    let old_outline = footing::outline_or(old, map);
    // A mask that has lost its outline leaves the shapes where they are.
    let new_outline = outline.as_ref().or(layer.outline()).unwrap_or(&old_outline).clone();
    let plot = Plot::of(&new_outline);
    let recipe = changes.landscape.as_deref().filter(|name| *name != was.landscape).map(landscape).transpose()?;
    let height = changes.height.or(recipe.map(|recipe| plot.height_for(recipe))).unwrap_or(was.height);

    // The base and the edge move as their automatic values do, which keeps what the user has set.
    let mut base = was.base;
    if new_outline.points != old_outline.points || height != was.height || outline.is_some() {
        let land = Land::beneath(draft, placing::outermost_index(&draft.document.layers, id), None)?;
        let before = land.footing(&old_outline, was.height);
        let Footing { base: low_ground, edge } = land.footing(&new_outline, height);
        base += low_ground - before.base;
        if layer.mixing == old.mixing && (outline.is_some() || layer.outline().is_some()) {
            set_outline(&mut layer, &new_outline, edge, edge / before.edge)?;
        }
    }
    let kind = changes.landscape.clone().unwrap_or(was.landscape.clone());
    let own = RegionSettings { landscape: kind, height, base: changes.base.unwrap_or(base) };
    let refit = Refit { from: Plot::of(&old_outline).fit(was), to: plot.fit(&own) };

    let mut surfaces = Vec::from_iter(draft.document.layers.surfaces_of(id).into_iter().cloned());
    let mut new_surface = None;
    if let Some(recipe) = recipe {
        let seed = changes.seed.unwrap_or(id);
        let [ground, surface] = making::layers(draft, recipe, Refit { from: recipe.fit(), ..refit }, id, seed)?;
        // The new layers have no homes, and so the group needs none.
        layer = Layer { content: Content::Group(ground), home: None, ..layer };
        new_surface = Some(surface);
        if old.name.trim_end_matches(|letter: char| letter.is_ascii_digit()).trim_end() == title(&was.landscape) {
            layer.name = draft.names.free(&title(&own.landscape));
        }
    } else {
        for (index, half) in std::iter::once(&mut layer).chain(&mut surfaces).enumerate() {
            making::refit(half, refit, changes.seed.map(|seed| making::seed_of_half(seed, index)))?;
        }
    }
    layer.region = Some(RegionPart::Ground(own));
    if layer != *old {
        draft.push(Command::ReplaceLayer { layer: layer.clone() });
    }
    if let Some(members) = new_surface {
        surfaces.iter().for_each(|surface| draft.push(Command::RemoveLayer { id: surface.id }));
        placing::add_surface(draft, id, members)?;
    } else {
        surfaces.into_iter().try_for_each(|surface| carry(draft, [old, &layer], surface))?;
    }
    changes.seed.into_iter().try_for_each(|seed| placing::reseed_erosion(draft, id, seed))?;
    if refit.to.base != refit.from.base {
        placing::follow_bases(draft)?;
    }
    if layer.visible != old.visible {
        yielding::follow(draft, &[id])?;
    }
    if changes.landscape.is_some() { look::dress(draft, &[id]) } else { look::refit(draft, id, refit) }
}

/// Gives a surface its ground's new name or visibility.
fn carry(draft: &mut Draft, [old, new]: [&Layer; 2], mut surface: Layer) -> Result<()> {
    if old.name != new.name {
        surface.name = placing::surface_name(new);
    }
    if old.visible != new.visible {
        surface.visible = new.visible;
    }
    if surface != *draft.layer(surface.id)? {
        draft.push(Command::ReplaceLayer { layer: surface });
    }
    Ok(())
}

/// Moves the corners of the first outline in a layer's mask, and widens its edge by `growth`. A mask that has none
/// becomes one with an edge so many metres wide.
fn set_outline(layer: &mut Layer, outline: &Polygon, edge: f64, growth: f64) -> Result<()> {
    let mut mixing = layer.mixing.values.clone();
    let points: Value = outline.points.iter().map(|point| json!({ "x": point.x, "y": point.y })).collect();
    if layer.outline().is_none() {
        let mask = json!({ "by": "outline", "points": points, "softness": FADE * edge, "wander": WANDER * edge });
        mixing.insert("mask".into(), mask);
    } else {
        let mut points = Some(points);
        each_part(&mut mixing["mask"], &mut |part| {
            let Some(points) = points.take_if(|_| part["by"] == "outline") else { return };
            part["points"] = points;
            for name in ["softness", "wander"] {
                part[name] = json!(part[name].as_f64().map(|metres| metres * growth));
            }
        });
    }
    layer.mixing = Hashed::new(Value::from(mixing).try_into()?);
    Ok(())
}
