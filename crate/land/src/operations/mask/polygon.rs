//! The weights of an outline.

use super::{Polygon, Weights};
use crate::field::footprint::{Footprint, distances};
use crate::field::{Region, random};
use crate::operations::prelude::*;
use crate::operations::repeat::{Isometry, Repeat};

/// In cells. A sample that lies on the outline but for rounding is inside.
const SLACK: f64 = 1e-3;
/// In multiples of the wander: the length of a wandering side's steps, and how far from a corner it takes to stray.
const STEP: f64 = 0.6;
const TAPER: f64 = 1.5;
const MOST_STEPS: f64 = 128.0;
/// The steps from one swell to the next, and their share of the wander to either side of the middle.
const SWELLS: [(usize, f32); 2] = [(4, 0.36), (1, 0.14)];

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
        let drawn = self.closed();
        let wander = self.wander.filter(|&wander| wander > 0.0);
        let corners = wander.map(|wander| wandering(&drawn, wander)).unwrap_or(drawn);
        corners.into_iter().map(|corner| copy.place(corner)).collect()
    }

    /// The places of its points, with the first again at the end.
    pub fn closed(&self) -> Vec<[f64; 2]> {
        self.points.iter().chain(&self.points[..1]).map(|point| point.place()).collect()
    }

    /// A box that holds all of its weight.
    pub fn bounds(&self) -> Region {
        let corners = self.points.iter().map(|point| Region::between(point.place(), point.place()));
        corners.reduce(Region::union).expect("three corners").grown(self.softness + self.wander.unwrap_or(0.0))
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

/// Only outward, so that two outlines which share a side leave no gap.
fn wandering(corners: &[[f64; 2]], wander: f64) -> Vec<[f64; 2]> {
    let twice_area: f64 = corners.windows(2).map(|ends| ends[0][0] * ends[1][1] - ends[1][0] * ends[0][1]).sum();
    let mut places = Vec::new();
    for (side, ends) in corners.windows(2).enumerate() {
        let [east, south] = [0, 1].map(|axis| ends[1][axis] - ends[0][axis]);
        let length = (east * east + south * south).sqrt().max(1e-9);
        let step = (STEP * wander).max(length / MOST_STEPS);
        for index in 0..(length / step).ceil() as usize {
            let along = index as f64 * step;
            let from_corner = (along.min(length - along) / (TAPER * wander)).min(1.0);
            let out = twice_area.signum() * wander * from_corner * swell(index, side);
            places.push([
                ends[0][0] + (along * east + out * south) / length,
                ends[0][1] + (along * south - out * east) / length,
            ]);
        }
    }
    places.push(corners[0]);
    places
}

/// From 0 to 1, at so many steps along a side.
fn swell(step: usize, side: usize) -> f64 {
    let wave = |(period, share): (usize, f32)| {
        let at = |knot: usize| random::at(knot, side, period as u32).signum();
        let along = (step % period) as f32 / period as f32;
        share * (at(step / period) * (1.0 - along) + at(step / period + 1) * along)
    };
    f64::from(0.5 + SWELLS.into_iter().map(wave).sum::<f32>())
}

/// `corners` has the first again at the end.
pub fn is_inside(corners: &[[f64; 2]], [x, y]: [f64; 2]) -> bool {
    crossings(corners, y).into_iter().filter(|&crossing| crossing < x).count() % 2 == 1
}

/// Where the edges cross a line that lies `y` metres south, from west to east.
pub fn crossings(corners: &[[f64; 2]], y: f64) -> Vec<f64> {
    let crossing = |ends: &[[f64; 2]]| {
        let [from, to] = [ends[0], ends[1]];
        ((from[1] <= y) != (to[1] <= y)).then(|| from[0] + (y - from[1]) / (to[1] - from[1]) * (to[0] - from[0]))
    };
    let mut crossings = Vec::from_iter(corners.windows(2).filter_map(crossing));
    crossings.sort_unstable_by(f64::total_cmp);
    crossings
}
