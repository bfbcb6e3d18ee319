//! Roblox's terrain materials, and the color that stands for each in a colormap.

use crate::materials::{Detail, Material};
use crate::operations::Color;

pub const AIR: Color = Color(0xffffff);

/// Without Air and Water, which would take the place of the whole column of ground.
const KEY: [(&str, u32); 21] = [
    ("Asphalt", 0x737b6b),
    ("Basalt", 0x1e1e25),
    ("Brick", 0x8a563e),
    ("Cobblestone", 0x847b5a),
    ("Concrete", 0x7f663f),
    ("CrackedLava", 0xe89c4a),
    ("Glacier", 0x65b0ea),
    ("Grass", 0x6a7f3f),
    ("Ground", 0x665c3b),
    ("Ice", 0x81c2e0),
    ("LeafyGrass", 0x73844a),
    ("Limestone", 0xcead94),
    ("Mud", 0x3a2e24),
    ("Pavement", 0x94948c),
    ("Rock", 0x666c6f),
    ("Salt", 0xc6bdb5),
    ("Sand", 0x8f7e5f),
    ("Sandstone", 0x895a47),
    ("Slate", 0x3f7f6b),
    ("Snow", 0xc3c7da),
    ("WoodPlanks", 0x8b6d4f),
];

/// The name and color of the one that a material is named after, or else of the one nearest to its detail.
pub fn counterpart(material: &Material) -> (&'static str, Color) {
    let by_detail = match material.detail {
        Detail::Grass => "Grass",
        Detail::Forest => "LeafyGrass",
        Detail::Sand => "Sand",
        Detail::Rock => "Rock",
        Detail::Scree => "Slate",
        Detail::Snow => "Snow",
        Detail::Water => "Mud",
        Detail::Dirt | Detail::Plain => "Ground",
    };
    let named = |wanted: &str| KEY.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted));
    let by_name = named(&material.name.replace([' ', '_', '-'], ""));
    let (name, color) = by_name.or(named(by_detail)).expect("one of the key's names");
    (name, Color(color))
}
