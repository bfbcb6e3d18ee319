//! Every format that a terrain can be exported as.

use serde::Serialize;

use super::file_writer::MeshFormat;
use super::layout::TileShape;
use super::options::PREVIOUS;
use super::plan::{ExportPlan, ExportRequest};
use super::pyramid::pyramid;
use super::range::{RangeRule, Rounding};
use super::{engines, ground, plain, scene};
use crate::codecs::packing::{TERRAIN_RGB, TERRARIUM};
use crate::codecs::write::{GridFormat, Measure};
use crate::field::{Channel, MAX_MAP_SIDE, MAX_SIDE};
use crate::{Error, Result};

#[derive(Clone, Copy, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Format {
    #[cfg_attr(target_arch = "wasm32", tsify(type = "ExportFormat"))]
    pub name: &'static str,
    pub title: &'static str,
    #[cfg_attr(target_arch = "wasm32", tsify(type = r#""engine" | "heights" | "mesh" | "map""#))]
    pub group: &'static str,
    pub help: &'static str,
    /// Those that it takes besides `size` and `zip`.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "(keyof ExportOptions)[]"))]
    pub options: &'static [&'static str],
    /// The sides of the squares that it takes. With none, it takes any shape up to `largest` samples a side.
    pub sizes: &'static [usize],
    pub largest: usize,
    #[serde(skip)]
    pub(super) tile_shape: TileShape,
    #[serde(skip)]
    pub(super) range: RangeRule,
    /// What it stores, if not heights.
    #[serde(skip)]
    pub(super) measure: Option<Measure>,
    /// Whether it has the holes, or says that it has not.
    #[serde(skip)]
    pub(super) minds_holes: bool,
    #[serde(skip)]
    pub(super) plan: fn(&ExportRequest, &mut ExportPlan),
}

type Names = [&'static str; 3];
type OptionNames = &'static [&'static str];

const RANGED: OptionNames = &["tiles", "min", "max"];
const TILED: OptionNames = &["tiles"];
const LANDSCAPE: OptionNames = &["tiles", "min", "max", "keep", "refit", PREVIOUS, "maps"];
const MESH: OptionNames = &["maxError", "maxTriangles", "maps"];

const fn format(
    group: &'static str,
    [name, title, help]: Names,
    options: OptionNames,
    plan: fn(&ExportRequest, &mut ExportPlan),
) -> Format {
    Format {
        name,
        title,
        group,
        help,
        options,
        sizes: &[],
        largest: MAX_SIDE,
        tile_shape: TileShape::Any,
        range: RangeRule::Tight,
        measure: None,
        minds_holes: true,
        plan,
    }
}

const fn engine(
    names: Names,
    options: OptionNames,
    rounding: Rounding,
    plan: fn(&ExportRequest, &mut ExportPlan),
) -> Format {
    Format { range: RangeRule::Kept(rounding), ..format("engine", names, options, plan) }
}

const fn map(names: Names, options: OptionNames, plan: fn(&ExportRequest, &mut ExportPlan)) -> Format {
    Format { minds_holes: false, ..format("map", names, options, plan) }
}

const fn measured(names: Names, options: OptionNames, measure: Measure, range: RangeRule) -> Format {
    Format { range, measure: Some(measure), ..map(names, options, plain::measure) }
}

const fn channel(names: Names, channel: Channel) -> Format {
    measured(names, RANGED, Measure::Channel(channel), RangeRule::Tight)
}

pub static FORMATS: [Format; 49] = [
    Format {
        sizes: &[33, 65, 129, 257, 513, 1025, 2049, 4097],
        tile_shape: TileShape::Squares,
        ..engine(["unity", "Unity", "RAW heights, splat maps and normals"], LANDSCAPE, Rounding::Binary, engines::unity)
    },
    Format {
        sizes: &[127, 253, 505, 1009, 2017, 4033, 8129],
        tile_shape: TileShape::Squares,
        ..engine(
            ["unreal", "Unreal", "16-bit PNG heights, layer weights and normals"],
            LANDSCAPE,
            Rounding::Binary,
            engines::unreal,
        )
    },
    Format {
        tile_shape: TileShape::Regions,
        ..engine(
            ["godot", "Godot", "EXR heights for Terrain3D, with control and color maps"],
            LANDSCAPE,
            Rounding::Plain,
            engines::godot,
        )
    },
    engine(
        ["blender", "Blender", "A textured GLB, and an EXR to displace a grid"],
        &["maxError", "maxTriangles", "min", "max", "keep", "refit", PREVIOUS, "maps"],
        Rounding::Plain,
        engines::blender,
    ),
    Format {
        largest: 4096,
        ..engine(
            ["roblox", "Roblox", "A heightmap and a colormap of materials"],
            LANDSCAPE,
            Rounding::Voxels,
            engines::roblox,
        )
    },
    Format {
        sizes: &[4096],
        tile_shape: TileShape::Squares,
        ..engine(
            ["skylines2", "Cities: Skylines II", "A heightmap that fills the playable area"],
            &["min", "max", "keep", "refit", PREVIOUS, "maps"],
            Rounding::Skylines,
            engines::skylines,
        )
    },
    Format {
        range: RangeRule::Exact,
        ..format(
            "engine",
            ["print", "3D print", "A watertight STL in millimetres, with a base"],
            &["width", "base", "exaggeration", "maxError", "maxTriangles"],
            engines::print,
        )
    },
    format(
        "heights",
        ["png16", "PNG, 16-bit", "Grey, from black at the lowest value to white at the highest"],
        RANGED,
        |request, plan| plain::heights(request, plan, GridFormat::Png16),
    ),
    format("heights", ["png8", "PNG, 8-bit", "Grey, in only 256 levels"], RANGED, |request, plan| {
        plain::heights(request, plan, GridFormat::Png8)
    }),
    format("heights", ["r16", "RAW, 16-bit", "Little-endian, north row first"], RANGED, |request, plan| {
        plain::heights(request, plan, GridFormat::R16)
    }),
    format("heights", ["r32", "RAW, float", "Metres, little-endian, north row first"], TILED, |request, plan| {
        plain::heights(request, plan, GridFormat::R32)
    }),
    format("heights", ["exr", "OpenEXR", "Metres, in one float channel"], TILED, |request, plan| {
        plain::heights(request, plan, GridFormat::Exr)
    }),
    format(
        "heights",
        ["tiff", "GeoTIFF", "Metres as floats, with the cell size and any place on Earth"],
        TILED,
        |request, plan| plain::heights(request, plan, GridFormat::Tiff),
    ),
    format(
        "heights",
        ["asc", "ESRI ASCII grid", "Metres as text, with the cell size and any place on Earth"],
        TILED,
        |request, plan| plain::heights(request, plan, GridFormat::Ascii),
    ),
    Format {
        range: RangeRule::Packed(&TERRAIN_RGB),
        ..format(
            "heights",
            ["terrainRgb", "Terrain-RGB", "Metres packed into colors, in steps of 0.1"],
            TILED,
            |request, plan| plain::heights(request, plan, GridFormat::Packed),
        )
    },
    Format {
        range: RangeRule::Packed(&TERRARIUM),
        ..format(
            "heights",
            ["terrarium", "Terrarium", "Metres packed into colors, in steps of 1/256"],
            TILED,
            |request, plan| plain::heights(request, plan, GridFormat::Packed),
        )
    },
    Format {
        range: RangeRule::Packed(&TERRAIN_RGB),
        tile_shape: TileShape::Pyramid,
        largest: MAX_MAP_SIDE,
        minds_holes: false,
        ..format(
            "heights",
            ["pyramid", "Terrain-RGB pyramid", "Tiles at every zoom, for web maps and streaming games"],
            &[],
            pyramid,
        )
    },
    format(
        "mesh",
        ["scene", "Scene", "One GLB of the ground, water, roads, objects and markers"],
        &["maxError", "maxTriangles", "chunks", "instancing", "maxObjects"],
        scene::scene,
    ),
    format("mesh", ["glb", "GLB", "glTF in metres, Y up, with its color map inside"], MESH, |request, plan| {
        plain::mesh(request, plan, MeshFormat::Glb)
    }),
    format("mesh", ["obj", "OBJ", "Metres, Y up, with a material and a color map"], MESH, |request, plan| {
        plain::mesh(request, plan, MeshFormat::Obj)
    }),
    format(
        "mesh",
        ["stl", "STL", "The bare surface in metres, Z up"],
        &["maxError", "maxTriangles"],
        |request, plan| plain::mesh(request, plan, MeshFormat::Stl),
    ),
    Format {
        minds_holes: false,
        ..format(
            "mesh",
            ["water", "Water mesh", "A GLB of the surfaces of the sea, lakes and rivers"],
            &[],
            plain::water,
        )
    },
    Format {
        minds_holes: false,
        ..format(
            "mesh",
            ["roads", "Road mesh", "A GLB of the roads at their true width, with their bridges and tunnels"],
            &[],
            plain::roads,
        )
    },
    map(["color", "Color", "The ground's colors, unlit"], TILED, plain::color),
    map(["normal", "Normals", "Red faces east, green north or south, and blue up"], &["tiles", "green"], plain::normal),
    map(["splat", "Splat weights", "Each material's share, four to a picture"], TILED, ground::splat),
    map(["relief", "Shaded relief", "Colors, light and water, from above"], TILED, plain::relief),
    measured(
        ["hillshade", "Hillshade", "The share of sunlight caught"],
        &["tiles", "altitude", "azimuth"],
        Measure::Hillshade,
        RangeRule::Fixed([0.0, 1.0]),
    ),
    measured(
        ["slope", "Slope", "Degrees from level, from 0 to 90"],
        TILED,
        Measure::Slope,
        RangeRule::Fixed([0.0, 90.0]),
    ),
    measured(
        ["occlusion", "Occlusion", "The share of the sky in view: hollows are dark"],
        TILED,
        Measure::Sky,
        RangeRule::Fixed([0.0, 1.0]),
    ),
    measured(
        ["flow", "Flow", "The base 10 logarithm of the area drained, in m²"],
        RANGED,
        Measure::Flow,
        RangeRule::Tight,
    ),
    measured(
        ["waterLevel", "Water level", "The height of the water in metres, or of the ground where it is dry"],
        RANGED,
        Measure::WaterLevel,
        RangeRule::Tight,
    ),
    measured(
        ["waterDepth", "Water depth", "The depth of the water in metres"],
        RANGED,
        Measure::WaterDepth,
        RangeRule::Tight,
    ),
    map(
        ["flowDirection", "Flow direction", "The current: red runs east, green north or south, and blue is its speed"],
        &["tiles", "green"],
        plain::current,
    ),
    channel(
        ["bank", "Banks", "From 1 at the edge of a river or a lake, to 0 where its damp ground ends"],
        Channel::BANK,
    ),
    channel(["wear", "Wear", "The metres that erosion removed"], Channel::WEAR),
    channel(["sediment", "Sediment", "The metres that erosion laid down"], Channel::SEDIMENT),
    channel(["hardness", "Hardness", "How well the rock stands up to erosion"], Channel::HARDNESS),
    channel(["ice", "Ice", "The metres that glaciers carved away"], Channel::ICE),
    channel(["gullies", "Gullies", "The depth of small gullies in metres"], Channel::GULLIES),
    channel(["outcrop", "Bare rock", "The share of the ground that is bare rock"], Channel::OUTCROP),
    channel(["scree", "Scree", "The depth of rubble in metres"], Channel::SCREE),
    channel(["alluvium", "Fans", "The depth of fans and floodplains in metres"], Channel::ALLUVIUM),
    channel(["sand", "Sand", "The depth of dunes and beaches in metres"], Channel::SAND),
    channel(["snow", "Snow", "The depth of snow in metres"], Channel::SNOW),
    Format {
        range: RangeRule::Fixed([0.0, 1.0]),
        ..map(["mask", "Mask", "A mask's weights, from 0 to 1"], &["mask", "layer", "tiles"], plain::measure)
    },
    format("map", ["holes", "Holes", "White in a hole, and black on solid ground"], TILED, ground::holes),
    map(
        ["features", "Objects, roads, water and markers", "JSON in metres, with x east, y up and z south"],
        &[],
        plain::features,
    ),
    map(["geojson", "GeoJSON", "Roads, rivers, lakes, pads and markers, for a GIS or a web map"], &[], plain::geojson),
];

impl Format {
    pub(super) fn named(name: &str) -> Result<&'static Self> {
        let unknown = || Error::unknown("format", name, FORMATS.iter().map(|format| format.name));
        FORMATS.iter().find(|format| format.name == name).ok_or_else(unknown)
    }
}
