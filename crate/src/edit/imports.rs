//! Where a heightmap goes when it becomes a layer, and the credit that comes with it.

use serde_json::{Map, Value, json};

use super::{Draft, NewLayer};
use crate::codecs::sea;
use crate::document::Command;
use crate::field::Region;
use crate::operations::prelude::*;
use crate::operations::shape::inlay::USUAL_FEATHER;

const INLAY: &str = "inlay";
/// In cells.
const DUST: f64 = 1e-3;

/// Makes an inlay of a terrain that has another shape than the map, and gives a new inlay its place and its size.
pub fn place(draft: &Draft, fields: &mut NewLayer) -> Result<()> {
    let map = draft.frame();
    if let (None, Some(id)) = (&fields.operation, &fields.terrain) {
        let own = draft.asset("terrain", id)?.frame();
        let [across, down] = [0, 1].map(|axis| map.far_corner()[axis] / own.far_corner()[axis]);
        // Either may have had its shorter side rounded to whole cells.
        let slack = (1.0 / (map.width.min(map.height) - 1) as f64).max(1.0 / (own.width.min(own.height) - 1) as f64);
        if (across / down - 1.0).abs() <= slack {
            return Ok(());
        }
        fields.parameters.insert("image".into(), json!(id));
        fields.parameters.insert("radius".into(), json!(across.min(down) * own.extent() / 2.0));
        fields.name.get_or_insert_with(|| draft.names.free("Heightmap"));
        fields.terrain = None;
        fields.operation = Some(INLAY.into());
    }
    let image = fields.parameters.get("image").filter(|_| fields.operation.as_deref() == Some(INLAY));
    let Some(id) = image.and_then(|image| serde_json::from_value(image.clone()).ok()) else { return Ok(()) };
    let image = draft.asset("image", &id)?;
    let is_open = |name: &str| fields.parameters.get(name).is_none_or(Value::is_null);
    let is_free = ["x", "y", "radius", "rotation"].into_iter().all(is_open);
    let mut found = true_place(draft, image).filter(|_| is_free).unwrap_or_default();
    found.entry("radius").or_insert(json!(image.frame().extent() / 2.0));
    found.retain(|name, _| is_open(name));
    fields.parameters.extend(found);
    let number = |name: &str| fields.parameters.get(name).and_then(Value::as_f64);
    let scale = number("radius").unwrap_or(0.0) / image.frame().extent();
    let middle = Region::of(map).center();
    let half_sides = image.frame().far_corner().map(|side| side * scale);
    let beyond = [(0, "x"), (1, "y")].map(|(axis, name)| {
        half_sides[axis] - middle[axis] - number(name).map_or(0.0, |center| (center - middle[axis]).abs())
    });
    // With no land left around it to meet, its feather keeps off the map.
    let margin = beyond[0].min(beyond[1]);
    let feather = margin.max(0.0) / half_sides[0].min(half_sides[1]);
    if number("rotation").is_none_or(|degrees| degrees == 0.0)
        && margin >= -DUST * map.cell_size
        && feather < USUAL_FEATHER
    {
        fields.parameters.entry("feather").or_insert(json!(feather));
    }
    // A sea that was stored as 0 m would be dry land beside the map's own at that level.
    let is_raised = image.metadata.as_ref().is_some_and(|own| own.sea_level == Some(sea::RAISED));
    if is_raised && draft.document.settings.sea_level == 0.0 {
        fields.parameters.entry("lift").or_insert(json!(-sea::RAISED));
    }
    Ok(())
}

/// Where a survey lies on the map, if both know their place and they meet.
fn true_place(draft: &Draft, image: &Terrain) -> Option<Map<String, Value>> {
    let map = draft.document.settings.map_georeference()?;
    let own = image.georeference().filter(|own| !own.system.is_local() || map.system.is_local())?;
    let whole = Region::of(draft.frame());
    let locate = |place| match own.system.is_like(&map.system) {
        true => Some(map.place(own.coordinates(place))),
        false => Some(map.from_globe(whole.center())?(own.to_globe()?(place))),
    };
    let [across, down] = image.frame().far_corner();
    let [x, y] = locate([across / 2.0, down / 2.0])?;
    let [from, to] = match across >= down {
        true => [locate([0.0, down / 2.0])?, locate([across, down / 2.0])?],
        // Turned a quarter, so that its longer side runs east too.
        false => [locate([across / 2.0, 0.0])?, locate([across / 2.0, down])?].map(|[x, y]| [y, -x]),
    };
    let radius = libm::hypot(to[0] - from[0], to[1] - from[1]) / 2.0;
    let rotation = libm::atan2(to[1] - from[1], to[0] - from[0]).to_degrees();
    let meets = radius > 0.0 && Region::between([x, y], [x, y]).grown(radius).meets(whole);
    let values = [("x", x), ("y", y), ("radius", radius), ("rotation", rotation)];
    meets.then(|| values.into_iter().map(|(name, value)| (name.into(), json!(value))).collect())
}

/// Adds to the map's credits those of the terrains that an edit brings, and any `others`.
pub fn credit(draft: &mut Draft, others: &[String]) -> Result<()> {
    let brought = draft.brought.values().filter_map(|terrain| terrain.metadata.as_ref());
    let mut credits = draft.document.settings.credits.clone();
    for credit in brought.flat_map(|metadata| &metadata.credits).chain(others) {
        if !credits.contains(credit) {
            credits.push(credit.clone());
        }
    }
    if credits != draft.document.settings.credits {
        let mut settings = draft.so_far()?.settings;
        settings.credits = credits;
        draft.push(Command::ChangeSettings { settings });
    }
    Ok(())
}
