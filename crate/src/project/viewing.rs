//! What a renderer asks of the terrain on show.

use serde::Serialize;

use super::Project;
use crate::analysis::slope::{normal, slope};
use crate::codecs::{RoadMesh, WaterMesh, texture};
use crate::document::chain;
use crate::field::Region;
use crate::inspect::whole_number;
use crate::materials::{
    Country, Detail, Lake, LandCover, Material, Object, ObjectKind, Overview, Rules, Spacings, Tints, color_stride,
    verge,
};
use crate::operations::prelude::*;
use crate::world::World;

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct SurfaceState {
    pub frame: Frame,
    /// Of its heights, in memory.
    pub address: usize,
    /// A range that holds every height.
    pub bounds: [f64; 2],
    pub color_map: ColorMap,
    /// What has changed since the state was last taken.
    pub changed: Rectangle,
    /// Changes with any setting that the materials or the holes follow. Strokes are in `changed` instead.
    pub look_key: u32,
    /// The same for the sets of objects, which follow the look too.
    pub objects_key: u32,
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ColorMap {
    pub width: usize,
    pub height: usize,
    /// The samples from one of its texels to the next.
    pub stride: usize,
}

impl SurfaceState {
    /// None, until the project has been built.
    pub fn take(project: &mut Project) -> Option<Self> {
        let changed = project.take_changed();
        let live = project.live().ok()?;
        let terrain = &live.built.terrain;
        let stride = color_stride(terrain.frame());
        let Frame { width, height, .. } = terrain.frame().strided(stride);
        let address = terrain.heights.values.as_ptr().addr();
        let color_map = ColorMap { width, height, stride };
        let look = project.document().look_hash();
        let scatters = project.document().cover.scatters.iter();
        let objects = scatters.fold(look, |key, scatter| chain(key, scatter.settings.hash() ^ u64::from(scatter.id)));
        Some(Self {
            frame: terrain.frame(),
            address,
            bounds: live.bounds.map(f64::from),
            color_map,
            changed,
            look_key: look as u32,
            objects_key: objects as u32,
        })
    }
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Probe {
    /// In metres.
    pub height: f64,
    /// In degrees.
    pub slope: f64,
    /// A unit vector: east, up and south.
    pub normal: [f64; 3],
}

impl Probe {
    pub fn at(terrain: &Terrain, x: f64, y: f64) -> Result<Self> {
        if !(x.is_finite() && y.is_finite()) {
            return Err(Error::invalid("the position", "finite", format!("({x}, {y})")));
        }
        let nearest = |metres: f64, samples: usize| ((metres / terrain.cell_size).round() as usize).min(samples - 1);
        let column = nearest(x, terrain.heights.width);
        let row = nearest(y, terrain.heights.height);
        let sample = Rectangle { column, row, width: 1, height: 1 };
        let normal = normal(terrain, sample)?.map(|part| part.values[0].into());
        Ok(Self { height: terrain.height_at(x, y).into(), slope: slope(terrain, sample)?.values[0].into(), normal })
    }
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Findings {
    pub rules: Rules,
    pub sea_level: f32,
    /// The metres from an edit within which the materials, holes and objects may change.
    pub reach: f64,
    /// Those that the theme has guessed.
    pub lakes: Vec<Lake>,
    pub blocks: Blocks,
    pub has_holes: bool,
    /// Bottom first.
    pub materials: Vec<MaterialLook>,
    /// The index of the one that roads and pads are of.
    pub paving: usize,
    pub tints: Tints,
    pub scatters: Vec<ScatterLook>,
    /// The metres that each kind of object is tall at a scale of 1.
    pub heights: [f32; 5],
}

/// Colors are sRGB, as 0xRRGGBB.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct MaterialLook {
    /// The mean of its colors.
    pub color: u32,
    pub colors: Vec<u32>,
    #[cfg_attr(target_arch = "wasm32", tsify(type = r#"NonNullable<Material["detail"]>"#))]
    pub detail: Detail,
    /// Names its texture's pixels, which never change.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub texture: Option<String>,
    pub texture_size: f64,
}

impl MaterialLook {
    fn of(material: &Material) -> Self {
        Self {
            color: material.mean_color().0,
            colors: material.colors().iter().map(|color| color.0).collect(),
            detail: material.detail,
            texture: material.texture.clone().map(|id| id.asset),
            texture_size: material.texture_size,
        }
    }
}

/// What a renderer needs of a world, besides its chunks.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct WorldLook {
    /// In the order of the splat maps.
    pub materials: Vec<MaterialLook>,
    pub country: Country,
    pub tints: Tints,
    pub coarsest_level: u32,
}

impl WorldLook {
    pub fn of(world: &World) -> Self {
        let scenery = world.land.scenery();
        Self {
            materials: scenery.materials.iter().map(MaterialLook::of).collect(),
            country: scenery.style.theme.country(),
            tints: Tints::of(&scenery),
            coarsest_level: world.coarsest_level(),
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ScatterLook {
    pub id: u32,
    /// Changes with any of its settings.
    pub key: u32,
    #[cfg_attr(target_arch = "wasm32", tsify(type = r#"NonNullable<Scatter["kind"]>"#))]
    pub kind: ObjectKind,
    /// With none, the theme's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub color: Option<u32>,
    /// The mean color of each kind of object in it.
    pub colors: [u32; 5],
    /// These are in metres.
    pub spacing: f64,
    pub clump_size: f64,
    pub clearance: f64,
    pub tallest: f32,
}

/// The grid on which lakes are found.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Blocks {
    pub width: usize,
    pub height: usize,
    /// A block's side in metres.
    pub size: f64,
}

impl Findings {
    pub fn of(project: &Project, overview: &Overview) -> Result<Self> {
        let frame = project.shown()?.frame();
        let scenery = project.scenery();
        let rules = Rules::new(&scenery, overview, frame);
        let levels = &overview.levels;
        let tints = Tints::of(&scenery);
        let scatters = scenery.scatters.iter().zip(&project.document().cover.scatters).map(|(set, entry)| {
            let Spacings { spacing, clump_size, clearance } = scenery.spacings_of(&set.scatter, frame);
            let color = set.scatter.color.map(|color| color.0);
            let kind = set.scatter.kind;
            let tallest = kind.height() * set.scatter.scale[1];
            ScatterLook {
                id: set.id,
                key: entry.settings.hash() as u32,
                kind,
                color,
                colors: Object::KINDS.map(|kind| tints.of_object(kind, set.scatter.color, 0.5).0),
                spacing,
                clump_size,
                clearance,
                tallest,
            }
        });
        Ok(Self {
            sea_level: scenery.sea_level,
            reach: verge(rules.extent()) + scenery.reach(frame.cell_size),
            rules,
            lakes: overview.lakes.clone(),
            blocks: Blocks { width: levels.grid.width, height: levels.grid.height, size: levels.block_size },
            has_holes: scenery.has_holes(),
            materials: scenery.materials.iter().map(MaterialLook::of).collect(),
            paving: crate::materials::paving(&scenery.materials),
            tints,
            scatters: scatters.collect(),
            heights: Object::KINDS.map(ObjectKind::height),
        })
    }
}

/// See [`LandCover::texels`]. With no `stride`, the color map's own.
pub fn texels(project: &Project, overview: &Overview, area: Rectangle, stride: Option<f64>) -> Result<Vec<u8>> {
    let terrain = project.shown()?;
    let stride = stride.map(|stride| whole_number("stride", stride, 1..terrain.frame().size())).transpose()?;
    let stride = stride.unwrap_or(color_stride(terrain.frame()));
    let whole = terrain.frame().strided(stride).whole();
    let Rectangle { column, row, width, height } = area;
    let fits = |first: usize, count: usize, room: usize| first < room && count <= room - first;
    if area.is_empty() || !fits(column, width, whole.width) || !fits(row, height, whole.height) {
        return Err(Error::invalid("the rectangle", "inside the color map", serde_json::json!(area)));
    }
    overview.blocks.keep_for(project.surface_version());
    LandCover::strided(terrain, &project.scenery(), overview, stride).texels(area)
}

/// The part of the color map in which two overviews differ.
pub fn changed_since(project: &Project, overview: &Overview, earlier: &Overview) -> Result<Rectangle> {
    let frame = project.shown()?.frame();
    Ok(overview.changed_since(earlier, frame.strided(color_stride(frame))))
}

/// Those of the set with `id` that stand in `region`, as [`Object::numbers`].
pub fn objects(project: &Project, overview: &Overview, id: u32, region: Region) -> Result<Vec<f32>> {
    let scenery = project.scenery();
    let set = &scenery.scatters[project.document().cover.scatter_index(id)?];
    let mut objects = Vec::new();
    overview.blocks.keep_for(project.surface_version());
    LandCover::of_color_map(project.shown()?, &scenery, overview).objects(set, region, &mut objects)?;
    Object::numbers(&objects)
}

/// See [`RoadMesh::numbers`].
pub fn road_mesh(project: &Project) -> Result<Vec<f32>> {
    Ok(RoadMesh::numbers(&project.scenery().features.roads, project.shown()?))
}

/// The height of the highest bridge at a place.
pub fn deck_at(project: &Project, place: [f64; 2]) -> Option<f32> {
    project.scenery().features.roads.iter().filter_map(|route| route.bridge_at(place)).reduce(f32::max)
}

/// The rivers and lakes that have been laid, as [`WaterMesh::numbers`].
pub fn water_mesh(project: &Project) -> Result<Vec<f32>> {
    let built = &project.live()?.built;
    let mesh = built.report.water.as_ref().map(|water| WaterMesh::new(water, built.terrain.frame(), None));
    Ok(mesh.unwrap_or_default().numbers())
}

/// RGBA bytes, [`texture::SIDE`] pixels a side.
pub fn texture(project: &Project, asset: String) -> Result<Vec<u8>> {
    let context = Context { assets: Some(project.assets()), ..Context::default() };
    context.unchecked_asset("texture", &AssetId { asset }).map(texture::rgba)
}

/// Where a ray first meets a bare terrain, such as a world's chunk.
pub fn cast_ray(terrain: &Terrain, origin: [f64; 3], direction: [f64; 3]) -> Option<[f64; 3]> {
    terrain.frame().cast_ray(origin, direction, terrain.heights.range(), |x, y| terrain.height_at(x, y), |_, _| false)
}
