//! The weights of an outline.

use super::{Polygon, Weights};
use crate::field::Region;
use crate::field::footprint::{Footprint, distances};
use crate::operations::prelude::*;
use crate::operations::repeat::{Isometry, Repeat};

/// In cells. A sample that lies on the outline but for rounding is inside.
const SLACK: f64 = 1e-3;

impl Polygon {
    /// With its copies, and `margin` metres around each.
    pub fn weights(&self, frame: Frame, area: Rectangle, margin: f64, repeat: Option<Repeat>) -> Result<Weights> {
        let mut weights = Weights::NONE;
        for copy in Repeat::copies(repeat) {
            let corners = self.corners(copy);
            weights = weights.greatest(self.weights_of(&corners, frame, area, margin)?)?;
        }
        Ok(weights)
    }

    pub fn copied(&self, copy: Isometry) -> Self {
        let copied = |point: &Point| {
            let [x, y] = copy.place(point.place());
            Point { x, y, ..*point }
        };
        Self { points: self.points.iter().map(copied).collect(), ..*self }
    }

    pub fn holds(&self, place: [f64; 2]) -> bool {
        is_inside(&self.corners(Isometry::default()), place)
    }

    /// With the first again at the end.
    fn corners(&self, copy: Isometry) -> Vec<[f64; 2]> {
        self.points.iter().chain(&self.points[..1]).map(|point| copy.place(point.place())).collect()
    }

    /// A box that holds all of its weight.
    pub fn bounds(&self) -> Region {
        let corners = self.points.iter().map(|point| Region::between(point.place(), point.place()));
        corners.reduce(Region::union).expect("three corners").grown(self.softness)
    }

    fn weights_of(&self, corners: &[[f64; 2]], frame: Frame, area: Rectangle, margin: f64) -> Result<Weights> {
        let margin = margin + SLACK * frame.cell_size;
        let edges = Vec::from_iter(Footprint::along(corners, 0.0));
        let Some(mut weights) = distances(&edges, frame, area, margin + self.softness + frame.cell_size)? else {
            return Ok(Weights::Even(is_inside(corners, frame.region_of(area).corner()).into()));
        };
        let softness = (self.softness as f32).max(1e-20);
        weights.map(|distance| lanes::ease(1.0 - (distance - margin as f32) / softness));
        for (row, line) in area.rows().zip(weights.rows_mut()) {
            let place = |x: f64| ((x / frame.cell_size).ceil() - area.column as f64).clamp(0.0, area.width as f64);
            for [west, east] in crossings(corners, row as f64 * frame.cell_size).as_chunks().0 {
                line[place(*west) as usize..place(*east) as usize].fill(1.0);
            }
        }
        Ok(Weights::of(weights))
    }
}

fn is_inside(corners: &[[f64; 2]], [x, y]: [f64; 2]) -> bool {
    crossings(corners, y).into_iter().filter(|&crossing| crossing < x).count() % 2 == 1
}

/// Where the edges cross a line that lies `y` metres south, from west to east.
fn crossings(corners: &[[f64; 2]], y: f64) -> Vec<f64> {
    let crossing = |ends: &[[f64; 2]]| {
        let [from, to] = [ends[0], ends[1]];
        ((from[1] <= y) != (to[1] <= y)).then(|| from[0] + (y - from[1]) / (to[1] - from[1]) * (to[0] - from[0]))
    };
    let mut crossings = Vec::from_iter(corners.windows(2).filter_map(crossing));
    crossings.sort_unstable_by(f64::total_cmp);
    crossings
}
