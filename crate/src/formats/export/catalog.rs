//! Every format that a terrain can be exported as.

use serde::Serialize;

use super::layout::Fit;
use super::options::PREVIOUS;
use super::parts::Shape;
use super::range::{Rule, Scale};
use super::recipe::{Order, Recipe};
use super::{engines, plain};
use crate::codecs::packing::{TERRAIN_RGB, TERRARIUM};
use crate::codecs::write::{Codec, Measure};
use crate::field::MAX_SIDE;
use crate::{Error, Result};

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Format {
    pub name: &'static str,
    pub title: &'static str,
    pub group: &'static str,
    pub help: &'static str,
    /// Those that it takes besides `size` and `zip`.
    pub options: &'static [&'static str],
    /// The sides of the squares that it takes. With none, it takes any shape.
    pub sizes: &'static [usize],
    pub largest: usize,
    #[serde(skip)]
    pub(super) fit: Fit,
    #[serde(skip)]
    pub(super) range: Rule,
    /// What it stores, if not heights.
    #[serde(skip)]
    pub(super) measure: Option<Measure>,
    #[serde(skip)]
    pub(super) recipe: fn(&Order, &mut Recipe),
}

type Names = [&'static str; 3];
type Options = &'static [&'static str];

const RANGED: Options = &["tiles", "min", "max"];
const TILED: Options = &["tiles"];
const LANDSCAPE: Options = &["tiles", "min", "max", "keep", "refit", PREVIOUS, "maps"];
const MESH: Options = &["maxError", "maxTriangles", "maps"];

const fn format(
    group: &'static str,
    [name, title, help]: Names,
    options: Options,
    recipe: fn(&Order, &mut Recipe),
) -> Format {
    Format {
        name,
        title,
        group,
        help,
        options,
        sizes: &[],
        largest: MAX_SIDE,
        fit: Fit::Any,
        range: Rule::Tight,
        measure: None,
        recipe,
    }
}

const fn engine(names: Names, options: Options, scale: Scale, recipe: fn(&Order, &mut Recipe)) -> Format {
    Format { range: Rule::Kept(scale), ..format("engine", names, options, recipe) }
}

const fn measured(names: Names, options: Options, measure: Measure, range: Rule) -> Format {
    Format { range, measure: Some(measure), ..format("map", names, options, plain::measure) }
}

pub static FORMATS: [Format; 30] = [
    Format {
        sizes: &[33, 65, 129, 257, 513, 1025, 2049, 4097],
        fit: Fit::Squares,
        ..engine(["unity", "Unity", "RAW heights, splat maps and normals"], LANDSCAPE, Scale::Binary, engines::unity)
    },
    Format {
        sizes: &[127, 253, 505, 1009, 2017, 4033, 8129],
        fit: Fit::Squares,
        ..engine(
            ["unreal", "Unreal", "16-bit PNG heights, layer weights and normals"],
            LANDSCAPE,
            Scale::Binary,
            engines::unreal,
        )
    },
    Format {
        fit: Fit::Regions,
        ..engine(
            ["godot", "Godot", "EXR heights for Terrain3D, with control and color maps"],
            LANDSCAPE,
            Scale::Plain,
            engines::godot,
        )
    },
    engine(
        ["blender", "Blender", "A textured GLB, and an EXR to displace a grid"],
        &["maxError", "maxTriangles", "min", "max", "keep", "refit", PREVIOUS, "maps"],
        Scale::Plain,
        engines::blender,
    ),
    Format {
        largest: 4096,
        ..engine(
            ["roblox", "Roblox", "A heightmap and a colormap of materials"],
            LANDSCAPE,
            Scale::Voxels,
            engines::roblox,
        )
    },
    Format {
        sizes: &[4096],
        fit: Fit::Squares,
        ..engine(
            ["skylines2", "Cities: Skylines II", "A heightmap that fills the playable area"],
            &["min", "max", "keep", "refit", PREVIOUS, "maps"],
            Scale::Skylines,
            engines::skylines,
        )
    },
    Format {
        range: Rule::Exact,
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
        |order, recipe| plain::heights(order, recipe, Codec::Png16),
    ),
    format("heights", ["png8", "PNG, 8-bit", "Grey, in only 256 levels"], RANGED, |order, recipe| {
        plain::heights(order, recipe, Codec::Png8)
    }),
    format("heights", ["r16", "RAW, 16-bit", "Little-endian, north row first"], RANGED, |order, recipe| {
        plain::heights(order, recipe, Codec::R16)
    }),
    format("heights", ["r32", "RAW, float", "Metres, little-endian, north row first"], TILED, |order, recipe| {
        plain::heights(order, recipe, Codec::R32)
    }),
    format("heights", ["exr", "OpenEXR", "Metres, in one float channel"], TILED, |order, recipe| {
        plain::heights(order, recipe, Codec::Exr)
    }),
    format("heights", ["tiff", "GeoTIFF", "Metres as floats, with the cell size"], TILED, |order, recipe| {
        plain::heights(order, recipe, Codec::Tiff)
    }),
    format("heights", ["asc", "ESRI ASCII grid", "Metres as text, with the cell size"], TILED, |order, recipe| {
        plain::heights(order, recipe, Codec::Ascii)
    }),
    Format {
        range: Rule::Packed(&TERRAIN_RGB),
        ..format(
            "heights",
            ["terrainRgb", "Terrain-RGB", "Metres packed into colors, in steps of 0.1"],
            TILED,
            |order, recipe| plain::heights(order, recipe, Codec::Packed),
        )
    },
    Format {
        range: Rule::Packed(&TERRARIUM),
        ..format(
            "heights",
            ["terrarium", "Terrarium", "Metres packed into colors, in steps of 1/256"],
            TILED,
            |order, recipe| plain::heights(order, recipe, Codec::Packed),
        )
    },
    format("mesh", ["glb", "GLB", "glTF in metres, Y up, with its color map inside"], MESH, |order, recipe| {
        plain::mesh(order, recipe, Shape::Glb)
    }),
    format("mesh", ["obj", "OBJ", "Metres, Y up, with a material and a color map"], MESH, |order, recipe| {
        plain::mesh(order, recipe, Shape::Obj)
    }),
    format(
        "mesh",
        ["stl", "STL", "The bare surface in metres, Z up"],
        &["maxError", "maxTriangles"],
        |order, recipe| plain::mesh(order, recipe, Shape::Stl),
    ),
    format("map", ["color", "Color", "The ground's colors, unlit"], TILED, plain::color),
    format(
        "map",
        ["normal", "Normals", "Red faces east, green north or south, and blue up"],
        &["tiles", "green"],
        plain::normal,
    ),
    format("map", ["splat", "Splat weights", "Each material's share, four to a picture"], TILED, plain::splat),
    format("map", ["relief", "Shaded relief", "Colors, light and water, from above"], TILED, plain::relief),
    measured(
        ["hillshade", "Hillshade", "The share of sunlight caught"],
        &["tiles", "altitude", "azimuth"],
        Measure::Hillshade,
        Rule::Fixed([0.0, 1.0]),
    ),
    measured(["slope", "Slope", "Degrees from level, from 0 to 90"], TILED, Measure::Slope, Rule::Fixed([0.0, 90.0])),
    measured(
        ["occlusion", "Occlusion", "The share of the sky in view: hollows are dark"],
        TILED,
        Measure::Sky,
        Rule::Fixed([0.0, 1.0]),
    ),
    measured(["flow", "Flow", "The base 10 logarithm of the area drained, in m²"], RANGED, Measure::Flow, Rule::Tight),
    measured(["wear", "Wear", "The metres that erosion removed"], RANGED, Measure::Wear, Rule::Tight),
    measured(["sediment", "Sediment", "The metres that erosion laid down"], RANGED, Measure::Sediment, Rule::Tight),
    format(
        "map",
        ["features", "Trees, roads and markers", "JSON in metres, with x east, y up and z south"],
        &[],
        plain::features,
    ),
];

impl Format {
    pub(super) fn named(name: &str) -> Result<&'static Self> {
        let unknown = || Error::unknown("format", name, FORMATS.iter().map(|format| format.name));
        FORMATS.iter().find(|format| format.name == name).ok_or_else(unknown)
    }
}
