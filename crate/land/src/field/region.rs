//! A box in metres.

use serde::{Deserialize, Serialize};

use super::Frame;

/// `x` and `y` are its north-west corner.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(deny_unknown_fields)]
pub struct Region {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl Region {
    /// The ground that a frame covers, from its own corner.
    pub fn of(frame: Frame) -> Self {
        let [width, height] = frame.far_corner();
        Self { x: 0.0, y: 0.0, width, height }
    }

    /// With these as opposite corners.
    pub fn between(from: [f64; 2], to: [f64; 2]) -> Self {
        let [x, y] = [0, 1].map(|axis| if from[axis] < to[axis] { from[axis] } else { to[axis] });
        Self { x, y, width: (to[0] - from[0]).abs(), height: (to[1] - from[1]).abs() }
    }

    /// The longer side.
    pub fn extent(self) -> f64 {
        self.width.max(self.height)
    }

    pub fn center(self) -> [f64; 2] {
        [self.x + self.width / 2.0, self.y + self.height / 2.0]
    }

    pub fn grown(self, margin: f64) -> Self {
        let [width, height] = [self.width, self.height].map(|side| side + 2.0 * margin);
        Self { x: self.x - margin, y: self.y - margin, width, height }
    }

    pub fn meets(self, other: Self) -> bool {
        let is_before = |a: Self, b: Self| a.x + a.width < b.x || a.y + a.height < b.y;
        !is_before(self, other) && !is_before(other, self)
    }

    pub fn corner(self) -> [f64; 2] {
        [self.x, self.y]
    }

    pub fn far_corner(self) -> [f64; 2] {
        [self.x + self.width, self.y + self.height]
    }

    pub fn union(self, other: Self) -> Self {
        let x = self.x.min(other.x);
        let y = self.y.min(other.y);
        let [east, south] = [0, 1].map(|axis| self.far_corner()[axis].max(other.far_corner()[axis]));
        Self { x, y, width: east - x, height: south - y }
    }

    /// The same box, counted from `origin`.
    pub fn seen_from(self, origin: [f64; 2]) -> Self {
        Self { x: self.x - origin[0], y: self.y - origin[1], ..self }
    }

    /// The place in it that is nearest to another.
    pub fn nearest(self, [x, y]: [f64; 2]) -> [f64; 2] {
        let [east, south] = self.far_corner();
        [x.clamp(self.x, east), y.clamp(self.y, south)]
    }
}
