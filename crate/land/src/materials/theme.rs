//! The colors of each kind of country, and where its materials lie.

use serde::Serialize;

use super::{Detail, Material, ObjectKind, rules};
use crate::field::Frame;
use crate::operations::parameter::choices;
use crate::operations::{Color, read};

choices! {
    pub enum Theme { Green, Alpine, Desert, Arctic, Volcanic, Clay }
}

const CLAY: [u32; 2] = [0xb5a595; 2];

/// Colors are sRGB, as 0xRRGGBB.
#[derive(Debug, Clone, Copy, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Country {
    /// Two tones of each of its materials.
    #[serde(skip)]
    pub tones: [[u32; 2]; 8],
    /// Two tones of leaves.
    pub foliage: [u32; 2],
    /// In the shallows, and where it is deep.
    pub water: [u32; 2],
    /// How strongly rock shows its beds, and how rough any ground looks, from 0 to 1.
    pub strata: f32,
    pub roughness: f32,
    /// How much of the grassland has blades.
    pub turf: f32,
    /// The kinds of tree on low ground and near the tree line.
    #[serde(skip)]
    pub trees: [ObjectKind; 2],
    /// Shares of the land's relief.
    pub tree_line: f32,
    pub snow_line: f32,
    /// Degrees.
    pub rock_slope: f32,
    /// From 0 to 1: how much of the land is wooded, how wet it is, and how much sand lies on its flats.
    pub woodland: f32,
    pub rainfall: f32,
    pub drift: f32,
}

impl Theme {
    /// Bottom first. Each is named after its detail.
    pub fn materials(self) -> Vec<Material> {
        use Detail::*;
        let plain: Material =
            read(&serde_json::json!({ "name": "plain" }), Frame::UNIT).expect("the rest have defaults");
        let material = |((detail, [first, second]), mask): ((Detail, [u32; 2]), _)| Material {
            name: serde_json::json!(detail).as_str().expect("a choice is text").into(),
            color: Some(Color(first)),
            second_color: Some(Color(second)),
            detail,
            mask,
            ..plain.clone()
        };
        let details = [Grass, Forest, Sand, Dirt, Rock, Scree, Snow, Water];
        details.into_iter().zip(self.country().tones).zip(rules::masks()).map(material).collect()
    }

    pub fn country(self) -> Country {
        let green = Country {
            tones: [
                [0x587238, 0x8a8a52],
                [0x2b4526, 0x41592b],
                [0xd6c7a0, 0xc4b288],
                [0xb69f78, 0x6f5a3e],
                [0x8b8375, 0x686259],
                [0x938b7b, 0x837c6c],
                [0xeef1f5, 0xe6ebf2],
                [0x2f565c, 0x4a7478],
            ],
            foliage: [0x2d4727, 0x586b33],
            water: [0x2fb0ad, 0x0b3a5e],
            strata: 0.45,
            roughness: 1.0,
            turf: 1.0,
            trees: [ObjectKind::Broadleaf, ObjectKind::Conifer],
            tree_line: 0.72,
            snow_line: 1.6,
            rock_slope: 49.0,
            woodland: 0.5,
            rainfall: 0.5,
            drift: 0.0,
        };
        let [_, forest, _, dirt, _, _, snow, water] = green.tones;
        match self {
            Self::Green => green,
            Self::Alpine => Country {
                tones: [
                    [0x57713b, 0x848056],
                    [0x243c28, 0x35502c],
                    [0xb9b3a3, 0xa39d8e],
                    dirt,
                    [0x827e79, 0x555455],
                    [0x96928b, 0x827e77],
                    snow,
                    [0x3f7378, 0x6a979b],
                ],
                foliage: [0x24412a, 0x4a6531],
                water: [0x3aa9ab, 0x0f4a60],
                trees: [ObjectKind::Conifer; 2],
                tree_line: 0.4,
                snow_line: 0.52,
                rock_slope: 50.0,
                woodland: 0.6,
                ..green
            },
            Self::Desert => Country {
                tones: [
                    [0x9f7d55, 0x9a6b48],
                    [0x7d7a48, 0x948250],
                    [0xcfa777, 0xbd8e60],
                    [0xe8d5b5, 0x8f6f50],
                    [0xc4875a, 0x8a452c],
                    [0xa9683f, 0x96593a],
                    snow,
                    [0x4a6656, 0x62785f],
                ],
                foliage: [0x4d5a30, 0x777a45],
                water: [0x4aab98, 0x134c5c],
                strata: 1.0,
                turf: 0.0,
                trees: [ObjectKind::Bush; 2],
                tree_line: 1.3,
                rock_slope: 33.0,
                woodland: 0.12,
                rainfall: 0.2,
                drift: 1.0,
                ..green
            },
            Self::Arctic => Country {
                tones: [
                    [0x76775a, 0x8f8468],
                    [0x33443b, 0x49564a],
                    [0x7d7b78, 0x696868],
                    [0x57504b, 0x7a7068],
                    [0x66676c, 0x42444b],
                    [0x77777a, 0x66666a],
                    snow,
                    [0x5b8797, 0x86aebb],
                ],
                foliage: [0x243a30, 0x42554a],
                water: [0x4a9fb0, 0x0c2c44],
                turf: 0.4,
                trees: [ObjectKind::Conifer; 2],
                tree_line: 0.1,
                snow_line: 0.09,
                rock_slope: 44.0,
                woodland: 0.35,
                rainfall: 0.4,
                ..green
            },
            Self::Volcanic => Country {
                tones: [
                    [0x506d33, 0x7f7a4a],
                    forest,
                    [0x4c4947, 0x3a3838],
                    [0xb99a7a, 0x5e4234],
                    [0x564e4b, 0x363334],
                    [0x6e4c3f, 0x48403e],
                    snow,
                    water,
                ],
                trees: [ObjectKind::Broadleaf; 2],
                tree_line: 0.3,
                rock_slope: 43.0,
                woodland: 0.55,
                ..green
            },
            Self::Clay => Country {
                // Only what people lay down stands out: roads, pads and drawn rivers.
                tones: [CLAY, CLAY, CLAY, [0x857362; 2], CLAY, CLAY, CLAY, water],
                strata: 0.0,
                roughness: 0.0,
                turf: 0.0,
                woodland: 0.0,
                rainfall: 0.0,
                ..green
            },
        }
    }
}
