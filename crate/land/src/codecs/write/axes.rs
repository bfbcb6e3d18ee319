//! An engine's own coordinates.

use super::tidy;

#[derive(Clone, Copy)]
pub struct Axes {
    pub unit: &'static str,
    pub is_z_up: bool,
    /// Whether the second level axis runs north, and not south. The first always runs east.
    pub runs_north: bool,
    /// In metres east, south and up from the map's corner.
    pub origin: [f64; 3],
    /// Units for each metre, level and upward.
    pub scale: [f64; 2],
}

impl Axes {
    pub const GLTF: Self = Self { unit: "meter", is_z_up: false, runs_north: false, origin: [0.0; 3], scale: [1.0; 2] };
    pub const UNITY: Self = Self { runs_north: true, ..Self::GLTF };
    pub const UNREAL: Self = Self { unit: "centimeter", is_z_up: true, scale: [100.0; 2], ..Self::GLTF };
    pub const BLENDER: Self = Self { is_z_up: true, runs_north: true, ..Self::GLTF };

    /// The ways that x, y and z run.
    pub(super) fn names(&self) -> [&'static str; 3] {
        let along = if self.runs_north { "north" } else { "south" };
        if self.is_z_up { ["east", along, "up"] } else { ["east", "up", along] }
    }

    #[inline(always)]
    pub fn place(&self, x: f64, y: f64, height: f32) -> [f64; 3] {
        self.ordered((x - self.origin[0]) * self.scale[0], (y - self.origin[1]) * self.scale[0], self.height(height))
    }

    /// The unit vector with these parts east and south. On a stretched map it keeps its lean to the stretched ground.
    #[inline(always)]
    pub(super) fn upward(&self, lean: [f32; 2]) -> [f64; 3] {
        let [east, south] = lean.map(f64::from);
        let level = east * east + south * south;
        let up = (1.0 - level).max(0.0).sqrt() * self.scale[0] / self.scale[1];
        let length = (level + up * up).sqrt();
        self.ordered(east / length, south / length, up / length)
    }

    #[inline(always)]
    fn ordered(&self, east: f64, south: f64, up: f64) -> [f64; 3] {
        let along = if self.runs_north { -south } else { south };
        if self.is_z_up { [east, along, up] } else { [east, up, along] }
    }

    #[inline(always)]
    pub(super) fn height(&self, metres: f32) -> f64 {
        (f64::from(metres) - self.origin[2]) * self.scale[1]
    }

    pub(super) fn length(&self, metres: f64) -> f64 {
        tidy(metres * self.scale[0])
    }

    /// Degrees about the up axis. Seen from above they run clockwise in left-handed engines only.
    #[inline(always)]
    pub(super) fn turn(&self, clockwise: f64) -> f64 {
        (if self.is_z_up == self.runs_north { -clockwise } else { clockwise }) + 0.0
    }
}
