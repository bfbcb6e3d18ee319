//! Measurements for level design, taken on the terrain on show.

use serde_json::{Value, json};

use super::{Place, Project};
use crate::analysis::walk;
use crate::field::resample::Inset;
use crate::operations::prelude::*;
use crate::operations::shape::{path::Path, ramp::Ramp};
use crate::operations::{mask, read};

const MASK_SIZE: usize = 385;

parameters! {
    /// Someone on foot.
    pub struct Walker {
        /// The steepest ground that can be walked on.
        max_slope: f32 = Parameter::degrees(35.0, 0.0, 90.0).slider(5.0, 60.0),
        /// Where they start.
        from: Option<Point> =
            Parameter::point([("x", Parameter::east(0.0)), ("y", Parameter::south(0.0))]).automatic("anywhere"),
    }
}

impl Project {
    /// See [`walk::walkable`].
    pub fn walkable(&self, walker: &Value) -> Result<(Frame, Vec<u8>)> {
        let Walker { max_slope, from } = read(walker, self.frame())?;
        walk::walkable(self.shown()?, self.document.settings.sea_level, max_slope, from.map(|from| [from.x, from.y]))
    }

    /// Along straight lines through `points`, each `{ x, y }`.
    pub fn measure(&self, points: &Value) -> Result<Value> {
        let points = points.as_array().filter(|points| points.len() >= 2);
        let points = points.ok_or_else(|| Error::Refused("a measurement needs at least two places".into()))?;
        let place = |point| read(point, self.frame()).map(|Place { x, y }| [x, y]);
        self.measure_line(&points.iter().map(place).collect::<Result<Vec<_>>>()?)
    }

    /// Along a path's center line, or a ramp's own slope.
    pub fn measure_layer(&self, id: u32) -> Result<Value> {
        let applied = self.document.layer(id)?.applied();
        // The ground at a ramp's very end is already part of whatever lies beyond it.
        if let Some(ramp) = applied.and_then(|applied| applied.read::<Ramp>()) {
            let profile = [(0.0, ramp.from.elevation.into()), (ramp.length(), ramp.to.elevation.into())];
            return Ok(summary(&profile, self.frame().cell_size));
        }
        let path: Option<Vec<_>> = applied
            .and_then(|applied| applied.read::<Path>())
            .map(|path| path.course().iter().map(|at| at.place).collect());
        self.measure_line(&path.ok_or_else(|| Error::invalid("id", "that of a path or a ramp", id))?)
    }

    fn measure_line(&self, points: &[[f64; 2]]) -> Result<Value> {
        let terrain = self.shown()?;
        let height = |[x, y]: [f64; 2]| f64::from(terrain.height_at(x, y));
        let mut profile = vec![(0.0, height(points[0]))];
        for ends in points.windows(2) {
            let (length, start) =
                (libm::hypot(ends[1][0] - ends[0][0], ends[1][1] - ends[0][1]), profile[profile.len() - 1].0);
            let count = (length / terrain.cell_size).ceil().min(16_384.0);
            profile.extend((1..=count as usize).map(|step| step as f64 / count).map(|share| {
                (
                    start + share * length,
                    height([0, 1].map(|axis| ends[0][axis] + share * (ends[1][axis] - ends[0][axis]))),
                )
            }));
        }
        Ok(summary(&profile, terrain.cell_size))
    }

    /// A small picture of a layer's mask, with the stroke under way. A rule reads the finished terrain, which is near
    /// enough to paint by.
    pub fn mask_preview(&self, id: u32) -> Result<Grid> {
        let (mut layer, shown) = (self.document.layer(id)?.clone(), self.shown()?);
        if let Some(stroke) = self.stroke.as_ref().and_then(|stroke| stroke.on_mask(id)) {
            layer.mask_strokes.push(stroke.clone().into());
        }
        let frame = shown.frame().with_size(shown.frame().size().min(MASK_SIZE));
        let heights = Inset { frame, origin: [0.0; 2], outer: shown.frame().far_corner() }.linear(&shown.heights)?;
        let terrain = Terrain { heights, cell_size: frame.cell_size, erosion: shown.erosion.clone() };
        let context = Context { assets: Some(&self.assets), ..Context::default() };
        match (layer.painted_mask(&terrain, frame.whole(), &context)?, layer.mixing.values.get("mask")) {
            (Some(weights), _) => Ok(weights),
            (None, Some(rule)) => mask::weights(rule, &terrain, frame.whole(), &context),
            (None, None) => Grid::level_at(frame.width, frame.height, 1.0),
        }
    }
}

/// `profile` holds distances along a line, each with its height.
fn summary(profile: &[(f64, f64)], cell_size: f64) -> Value {
    let (distance, rise) = profile.last().map_or((0.0, 0.0), |end| (end.0, end.1 - profile[0].1));
    let over_ground: f64 =
        profile.windows(2).map(|pair| libm::hypot(pair[1].0 - pair[0].0, pair[1].1 - pair[0].1)).sum();
    // Over a few cells, as the grid's own facets would otherwise count as slopes.
    let grade_from = |from: &(f64, f64)| {
        let to = profile.get(profile.partition_point(|to| to.0 < from.0 + 3.0 * cell_size))?;
        Some(((to.1 - from.1) / (to.0 - from.0)).abs())
    };
    let grade = if distance > 0.0 { rise / distance } else { 0.0 };
    let steepest = profile.iter().filter_map(grade_from).fold(grade.abs(), f64::max);
    json!({ "distance": distance, "overGround": over_ground, "rise": rise, "grade": grade, "steepest": steepest })
}
