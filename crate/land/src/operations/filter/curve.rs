//! `curve`: new heights for old, along a curve.

use super::check_order;
use crate::operations::prelude::*;

parameters! {
    /// Remaps heights along a smooth curve that never overshoots its points. The default widens valleys and sharpens peaks.
    pub struct Curve {
        /// From old height x to new height y, both as shares of `min` to `max`. Past the ends, heights shift with the end.
        points: Vec<Point> = Parameter::curve(&[[0.0, 0.0], [0.5, 0.25], [1.0, 1.0]]),
        /// The height at 0 on the curve.
        min: Option<f32> = Parameter::height(Fixed(0.0)).automatic("the lowest ground").advanced(),
        /// The height at 1 on the curve.
        max: Option<f32> = Parameter::height(Fixed(0.0)).automatic("the highest ground").advanced(),
    }
}

impl Operation for Curve {
    const CATEGORY: Category = Category::Filter;
    const SPREADS: bool = true;
    const SOURCE: Option<&str> =
        Some("Fritsch and Butland, A Method for Constructing Local Monotone Piecewise Cubic Interpolants (1984)");

    fn check(&self, _: Frame) -> Result<()> {
        check_curve("points", &self.points)?;
        check_order(["min", "max"], self.min, self.max)
    }

    fn reach(&self, _: Frame) -> Reach {
        if self.min.is_some() && self.max.is_some() { Reach::Point } else { Reach::Map }
    }

    fn cost(&self, frame: Frame) -> f64 {
        self.points.len() as f64 * frame.whole().work()
    }

    async fn run(&self, terrain: &mut Terrain, _: &Context<'_>) -> Result<()> {
        let [low, high] = terrain.heights.range();
        let low = self.min.unwrap_or(low);
        let high = self.max.unwrap_or(high);
        if high - low < 1e-20 {
            return Ok(());
        }
        remap(&mut terrain.heights, &self.points, [low, high]);
        Ok(())
    }
}

pub fn check_curve(name: &str, points: &[Point]) -> Result<()> {
    let Some(index) = (1..points.len()).find(|&index| points[index].x < points[index - 1].x + 1e-6) else {
        return Ok(());
    };
    let allowed = format!("above the x before it ({})", points[index - 1].x);
    Err(Error::invalid(format!("{name}[{index}].x"), allowed, points[index].x))
}

/// The curve's 0 and 1 stand for `low` and `high`.
pub fn remap(heights: &mut Grid, points: &[Point], [low, high]: [f32; 2]) {
    let segments = segments(points);
    let scale = 1.0 / (high - low);
    let first = points[0];
    let last = points[points.len() - 1];
    heights.map(|height| {
        let share = (height - low) * scale;
        let inside = lanes::clamp(share, first.x as f32, last.x as f32);
        // Each segment adds its whole rise below the sample, and part of it where the sample lies.
        let curved = segments.iter().fold(splat(first.y as f32), |sum, &[start, scale, a, b, c]| {
            let t = lanes::saturate((inside - start) * scale);
            sum + ((a * t + b) * t + c) * t
        });
        height + (curved - inside) * (high - low)
    });
}

/// Each segment's start, the inverse of its length, and its cubic's three coefficients.
fn segments(points: &[Point]) -> Vec<[f32x4; 5]> {
    let spans: Vec<_> = points.windows(2).map(|pair| (pair[1].x - pair[0].x, pair[1].y - pair[0].y)).collect();
    let slope = |span: usize| spans[span].1 / spans[span].0;
    let tangent = |point: usize| {
        let before = slope(point.saturating_sub(1));
        let after = slope(point.min(spans.len() - 1));
        if before * after > 0.0 { 2.0 * before * after / (before + after) } else { 0.0 }
    };
    let segment = |(index, &(length, rise)): (usize, &(f64, f64))| {
        let from = tangent(index) * length;
        let to = tangent(index + 1) * length;
        [points[index].x, 1.0 / length, from + to - 2.0 * rise, 3.0 * rise - 2.0 * from - to, from]
            .map(|value| splat(value as f32))
    };
    spans.iter().enumerate().map(segment).collect()
}
