//! Where a ray meets the ground.

use super::Frame;

/// How often the step in which the ray enters the ground is halved.
const BISECTIONS: usize = 40;

impl Frame {
    /// The first point at which the ray enters the ground, in glTF's axes: x east, y up, z south.
    /// `range` must hold every height. A ray that meets the cut side first stops there. One that goes down a hole
    /// runs on until it comes out and meets the ground again.
    pub fn cast_ray(
        self,
        origin: [f64; 3],
        direction: [f64; 3],
        range: [f32; 2],
        height_at: impl Fn(f64, f64) -> f32,
        is_hole: impl Fn(f64, f64) -> bool,
    ) -> Option<[f64; 3]> {
        let [east, south] = self.far_corner();
        let slack = self.cell_size;
        let bounds = [[0.0, east], [f64::from(range[0]) - slack, f64::from(range[1]) + slack], [0.0, south]];
        let mut near = 0.0_f64;
        let mut far = f64::INFINITY;
        for axis in 0..3 {
            let [a, b] = bounds[axis].map(|bound| (bound - origin[axis]) / direction[axis]);
            if direction[axis] != 0.0 {
                near = near.max(a.min(b));
                far = far.min(a.max(b));
            } else if !(bounds[axis][0]..=bounds[axis][1]).contains(&origin[axis]) {
                return None;
            }
        }
        if near > far || !far.is_finite() || origin.iter().chain(&direction).any(|value| !value.is_finite()) {
            return None;
        }
        let point = |distance: f64| [0, 1, 2].map(|axis| origin[axis] + direction[axis] * distance);
        let is_underground = |distance: f64| {
            let [x, y, z] = point(distance);
            y <= f64::from(height_at(x, z))
        };
        let half_cells = 2.0 * (far - near) * direction[0].abs().max(direction[2].abs()) / self.cell_size;
        let count = half_cells.ceil().max(1.0);
        let step = (far - near) / count;
        let entry_before = |mut below: f64| {
            let mut above = (below - step).max(near);
            for _ in 0..BISECTIONS {
                let middle = (above + below) / 2.0;
                if is_underground(middle) {
                    below = middle;
                } else {
                    above = middle;
                }
            }
            point(below)
        };
        let mut was_underground = false;
        let enters = |&at: &f64| !std::mem::replace(&mut was_underground, is_underground(at)) && was_underground;
        let steps = (0..=count as usize).map(|index| near + index as f64 * step);
        steps.filter(enters).map(entry_before).find(|&[x, _, z]| !is_hole(x, z))
    }
}
