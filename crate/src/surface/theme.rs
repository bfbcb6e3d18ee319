//! The colors of each kind of country, and where its materials lie.

use crate::operations::parameter::choices;

choices! {
    pub enum Theme { Green, Alpine, Desert, Volcanic }
}

/// Colors are sRGB, as 0xRRGGBB.
pub struct Materials {
    pub sand: u32,
    pub grass: u32,
    pub forest: u32,
    pub upland: u32,
    /// Alternating beds.
    pub rock: [u32; 2],
    pub snow: u32,
    pub stream: u32,
    /// Shares of the land's relief.
    pub tree_line: f32,
    pub snow_line: f32,
    /// The rise for each metre above which rock shows.
    pub rock_slope: f32,
}

impl Theme {
    pub fn materials(self) -> Materials {
        let green = Materials {
            sand: 0xcdbd92,
            grass: 0x728748,
            forest: 0x3a5833,
            upland: 0x8d8f5c,
            rock: [0x8a8175, 0x756e66],
            snow: 0xf2f4f7,
            stream: 0x4b7f8c,
            tree_line: 0.8,
            snow_line: 1.6,
            rock_slope: 1.08,
        };
        match self {
            Self::Green => green,
            Self::Alpine => Materials {
                grass: 0x6b8146,
                forest: 0x355238,
                upland: 0x868560,
                rock: [0x85807b, 0x6f6c6b],
                tree_line: 0.38,
                snow_line: 0.6,
                rock_slope: 1.0,
                ..green
            },
            Self::Desert => Materials {
                sand: 0xdcb988,
                grass: 0xbf9466,
                forest: 0xad7850,
                upland: 0x93704c,
                rock: [0xb5653e, 0x8f4a33],
                stream: 0x6f7f62,
                tree_line: 0.7,
                rock_slope: 0.55,
                ..green
            },
            Self::Volcanic => Materials {
                sand: 0x57524e,
                grass: 0x60793f,
                forest: 0x335a31,
                upland: 0x5f5149,
                rock: [0x554c49, 0x463f3f],
                tree_line: 0.36,
                rock_slope: 0.95,
                ..green
            },
        }
    }
}
