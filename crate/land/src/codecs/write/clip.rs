//! Keeps the points and the parts of lines that lie on the map.

use crate::field::Frame;

type MapPoint = [f64; 2];
/// A place, and three numbers that go with it.
pub type LinePoint = [f64; 5];

/// In cells: how far off the map rounding can leave a point on its edge.
const DUST: f64 = 1e-6;

pub struct Clip {
    far_corner: MapPoint,
    /// The corners of the box in which a point counts as on the map.
    low: MapPoint,
    high: MapPoint,
}

impl Clip {
    pub fn to(frame: Frame) -> Self {
        let far_corner = frame.far_corner();
        // At another size the shorter side is rounded to whole cells, and may end short of the project's.
        let slack = |samples: usize| frame.cell_size * if samples < frame.size() { 0.5 + DUST } else { DUST };
        let high = [far_corner[0] + slack(frame.width), far_corner[1] + slack(frame.height)];
        Self { far_corner, low: [-DUST * frame.cell_size; 2], high }
    }

    fn holds(&self, point: MapPoint) -> bool {
        (0..2).all(|axis| (self.low[axis]..=self.high[axis]).contains(&point[axis]))
    }

    pub fn clamp(&self, point: MapPoint) -> MapPoint {
        [0, 1].map(|axis| point[axis].clamp(0.0, self.far_corner[axis]))
    }

    pub fn point(&self, point: MapPoint) -> Option<MapPoint> {
        self.holds(point).then(|| self.clamp(point))
    }

    /// One piece for each time that the line comes onto the map.
    pub fn line(&self, points: &[LinePoint]) -> Vec<Vec<LinePoint>> {
        let mut pieces: Vec<Vec<LinePoint>> = Vec::new();
        for (&from, &to) in points.iter().zip(points.iter().skip(1)) {
            let Some([start, end]) = self.segment(from, to) else { continue };
            match pieces.last_mut().filter(|_| self.holds([from[0], from[1]])) {
                Some(piece) if piece.last() == Some(&end) => {}
                Some(piece) => piece.push(end),
                None if start == end => pieces.push(vec![start]),
                None => pieces.push(vec![start, end]),
            }
        }
        pieces.retain(|piece| piece.len() > 1);
        pieces
    }

    /// The ends of the part that is on the map (Liang and Barsky 1984).
    fn segment(&self, from: LinePoint, to: LinePoint) -> Option<[LinePoint; 2]> {
        let mut enters = 0.0_f64;
        let mut leaves = 1.0_f64;
        for axis in 0..2 {
            let run = to[axis] - from[axis];
            if run != 0.0 {
                let [one, other] = [self.low[axis], self.high[axis]].map(|edge| (edge - from[axis]) / run);
                enters = enters.max(one.min(other));
                leaves = leaves.min(one.max(other));
            } else if !(self.low[axis]..=self.high[axis]).contains(&from[axis]) {
                return None;
            }
        }
        let at = |share: f64| {
            // An end keeps its own numbers, even beside one that has none.
            let mut point: LinePoint = match share {
                0.0 => from,
                1.0 => to,
                _ => std::array::from_fn(|part| from[part] * (1.0 - share) + to[part] * share),
            };
            [point[0], point[1]] = self.clamp([point[0], point[1]]);
            point
        };
        (enters <= leaves).then(|| [at(enters), at(leaves)])
    }
}
