//! A Delaunay triangulation of some of a grid's samples, which grows by one sample at a time.

use super::queue::{Queue, rank};
use super::scan::{Vertex, farthest, turn};
use super::{Holes, Seams};
use crate::field::Grid;
use crate::steps::Progress;
use crate::{Error, Result};

const LEAST_TRIANGLE_WORK: usize = 32;

/// An edge is four times its triangle's number, plus that of the corner it starts from.
type Edge = u32;
const BORDER: Edge = Edge::MAX;
/// In cells scanned, where a triangle counts as at least a few.
const WORK_BETWEEN_PAUSES: usize = 1 << 20;
/// Stands for the error of a triangle that lies in a hole.
const IN_HOLE: f32 = -1.0;
/// The same for one that lies across a seam.
const ACROSS_SEAM: f32 = -2.0;
/// Places are rounded to so many steps a cell, which keeps the tests of their sides exact.
const STEPS_A_CELL: f64 = 65536.0;
/// A rim's samples go in as rounds, each so many times as dense as the last, which keeps the cavities small.
const ROUND_GROWTH: usize = 4;

#[derive(Clone, Copy)]
struct Triangle {
    corners: [Vertex; 3],
    /// The neighbor's side of each edge.
    twins: [Edge; 3],
    farthest: Vertex,
    error: f32,
}

pub struct Triangulation<'a> {
    heights: &'a Grid,
    /// What multiplies each sample's error.
    stress: Option<Grid>,
    seams: Option<&'a Seams>,
    /// Triangles with no more error than this are left alone.
    tolerance: f32,
    triangles: Vec<Triangle>,
    /// How many of them lie in holes.
    hidden: usize,
    queue: Queue,
    /// Triangles that were found to lie across a seam.
    crossers: Vec<u32>,
    /// The triangle that was last located.
    near: u32,
    work: usize,
    // Kept between insertions only to save allocating them.
    open: Vec<Edge>,
    cavity: Vec<u32>,
    rim: Vec<(Vertex, Vertex, Edge)>,
}

#[inline(always)]
fn next(edge: Edge) -> Edge {
    if edge % 4 == 2 { edge - 2 } else { edge + 1 }
}

impl<'a> Triangulation<'a> {
    /// Two triangles that cover the map.
    pub fn new(heights: &'a Grid, tolerance: f32, stress: Option<Grid>, seams: Option<&'a Seams>) -> Self {
        let (east, south) = (heights.width as i32 - 1, heights.height as i32 - 1);
        let [north_west, north_east, south_west, south_east] =
            [(0, 0), (east, 0), (0, south), (east, south)].map(|(column, row)| Vertex::new(column, row));
        let mut triangulation = Self {
            heights,
            stress,
            seams,
            tolerance,
            triangles: Vec::new(),
            hidden: 0,
            queue: Queue::new(),
            crossers: Vec::new(),
            near: 0,
            work: 0,
            open: Vec::new(),
            cavity: Vec::new(),
            rim: Vec::new(),
        };
        triangulation.put(0, [south_east, north_west, south_west], [4, BORDER, BORDER]);
        triangulation.put(1, [north_west, south_east, north_east], [0, BORDER, BORDER]);
        (0..2).for_each(|number| triangulation.measure(number));
        triangulation
    }

    /// Of the triangles on solid ground.
    pub fn len(&self) -> usize {
        self.triangles.len() - self.hidden
    }

    pub fn corners(&self) -> impl Iterator<Item = [Vertex; 3]> {
        self.triangles.iter().filter(|triangle| triangle.error != IN_HOLE).map(|triangle| triangle.corners)
    }

    pub fn max_error(&self) -> f32 {
        match self.stress {
            Some(_) => self.corners().map(|corners| farthest(self.heights, None, corners).1).fold(0.0, f32::max),
            None => self.triangles.iter().map(|triangle| triangle.error).fold(0.0, f32::max),
        }
    }

    /// About the error that the next insertion will remove.
    pub fn next_error(&self) -> f32 {
        self.queue.top_error()
    }

    pub fn has_earned_pause(&mut self) -> bool {
        self.work >= WORK_BETWEEN_PAUSES && std::mem::take(&mut self.work) > 0
    }

    /// Adds the farthest sample. Gives false if all are within the tolerance.
    pub fn refine(&mut self) -> Result<bool> {
        self.make_room()?;
        while let Some((number, queued_rank)) = self.queue.pop() {
            let Triangle { error, farthest, .. } = self.triangles[number as usize];
            if rank(error) == queued_rank && error > self.tolerance {
                self.insert(number, farthest);
                self.mend()?;
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Adds samples on the seams until no triangle lies across one.
    #[inline(always)]
    pub fn mend(&mut self) -> Result<()> {
        while let Some(number) = self.crossers.pop() {
            let Triangle { error, farthest, .. } = self.triangles[number as usize];
            if error == ACROSS_SEAM {
                self.make_room()?;
                self.insert(number, farthest);
            }
        }
        Ok(())
    }

    /// `point` must lie in the circle of the triangle `number`.
    #[inline(always)]
    fn insert(&mut self, number: u32, point: Vertex) {
        self.dig(number, point);
        self.fill(point);
        (0..self.cavity.len()).for_each(|index| self.measure(self.cavity[index]));
    }

    /// At a place in cells. There is none in a hole.
    pub fn height_at(&mut self, place: [f64; 2]) -> Option<f32> {
        let last = [self.heights.width, self.heights.height].map(|samples| (samples - 1) as f64);
        let place = [0, 1].map(|axis| (place[axis].clamp(0.0, last[axis]) * STEPS_A_CELL).floor() / STEPS_A_CELL);
        let weights = self.locate(place);
        let Triangle { corners, error, .. } = self.triangles[self.near as usize];
        let heights = corners.map(|corner| self.heights.at(corner.column() as usize, corner.row() as usize));
        let sum: f64 = (0..3).map(|edge| weights[edge] * f64::from(heights[(edge + 2) % 3])).sum();
        (error != IN_HOLE).then(|| (sum / weights.iter().sum::<f64>()) as f32)
    }

    /// Adds every sample on the rims of the holes, before any other, and hides the triangles within.
    ///
    /// Two neighboring samples are joined in every Delaunay triangulation, so no later triangle can cross a rim.
    pub async fn cut(&mut self, holes: &Holes, progress: &Progress) -> Result<()> {
        let rim = holes.rim()?;
        for round in (0..=rim.len().max(1).ilog(ROUND_GROWTH)).rev() {
            for &point in rim.iter().step_by(ROUND_GROWTH.pow(round)) {
                self.locate([point.column(), point.row()].map(f64::from));
                if !self.triangles[self.near as usize].corners.contains(&point) {
                    self.make_room()?;
                    self.dig(self.near, point);
                    self.fill(point);
                }
                if self.has_earned_pause() {
                    progress.reach(0, 1).await;
                }
            }
        }
        self.queue = Queue::new();
        for number in 0..self.triangles.len() {
            if holes.swallows(self.triangles[number].corners) {
                self.triangles[number].error = IN_HOLE;
                self.hidden += 1;
            } else {
                self.measure(number as u32);
            }
        }
        Ok(())
    }

    /// Walks from the triangle `near` to the one that holds a place. Gives how far inside each edge that lies.
    fn locate(&mut self, [column, row]: [f64; 2]) -> [f64; 3] {
        loop {
            self.work += LEAST_TRIANGLE_WORK;
            let Triangle { corners, twins, .. } = &self.triangles[self.near as usize];
            let [a, b, c] = corners.map(|corner| [f64::from(corner.column()) - column, f64::from(corner.row()) - row]);
            let inside = |from: [f64; 2], to: [f64; 2]| from[1] * (to[0] - from[0]) - from[0] * (to[1] - from[1]);
            let weights = [inside(a, b), inside(b, c), inside(c, a)];
            match weights.iter().position(|&weight| weight < 0.0) {
                Some(edge) => self.near = twins[edge] / 4,
                None => return weights,
            }
        }
    }

    #[inline(always)]
    fn make_room(&mut self) -> Result<()> {
        self.triangles.try_reserve(2).map_err(|_| Error::OutOfMemory { bytes: size_of_val(&self.triangles[..]) })
    }

    /// Finds the triangles whose circles hold `point`, and the edges around them, counter-clockwise (Bowyer, Watson).
    #[inline(always)]
    fn dig(&mut self, first: u32, point: Vertex) {
        self.rim.clear();
        self.cavity.clear();
        self.cavity.push(first);
        self.open.extend([4 * first + 2, 4 * first + 1, 4 * first]);
        while let Some(edge) = self.open.pop() {
            let Triangle { corners, twins, .. } = &self.triangles[edge as usize / 4];
            let from = corners[edge as usize % 4];
            let to = corners[next(edge) as usize % 4];
            let twin = twins[edge as usize % 4];
            if twin != BORDER && circle_holds(self.triangles[twin as usize / 4].corners, point) {
                self.cavity.push(twin / 4);
                self.open.extend([next(next(twin)), next(twin)]);
            } else if twin != BORDER || turn(from, to, point) > 0 {
                self.rim.push((from, to, twin));
            }
        }
    }

    /// Joins `point` to each edge of the rim. The rim has a gap where the point lies on the map's border.
    #[inline(always)]
    fn fill(&mut self, point: Vertex) {
        let count = self.rim.len();
        self.cavity.extend((self.triangles.len() as u32..).take(count - self.cavity.len()));
        for index in 0..count {
            let before = if index == 0 { count - 1 } else { index - 1 };
            let after = if index + 1 == count { 0 } else { index + 1 };
            let (from, to, outer) = self.rim[index];
            let number = self.cavity[index];
            let ahead = if self.rim[after].0 == to { 4 * self.cavity[after] + 2 } else { BORDER };
            let behind = if self.rim[before].1 == from { 4 * self.cavity[before] + 1 } else { BORDER };
            if outer != BORDER {
                self.triangles[outer as usize / 4].twins[outer as usize % 4] = 4 * number;
            }
            self.put(number, [from, to, point], [outer, ahead, behind]);
        }
    }

    #[inline(always)]
    fn put(&mut self, number: u32, corners: [Vertex; 3], twins: [Edge; 3]) {
        let triangle = Triangle { corners, twins, farthest: corners[0], error: 0.0 };
        match self.triangles.get_mut(number as usize) {
            Some(old) => *old = triangle,
            None => self.triangles.push(triangle),
        }
    }

    fn measure(&mut self, number: u32) {
        let triangle = &mut self.triangles[number as usize];
        let corners = triangle.corners;
        if let Some([first, second]) = self.seams.and_then(|seams| seams.crossing(corners)) {
            // The circle cuts at least two cells from the seam, so it holds one of these.
            triangle.farthest = if circle_holds(corners, first) { first } else { second };
            triangle.error = ACROSS_SEAM;
            return self.crossers.push(number);
        }
        let (farthest, error) = match &self.stress {
            Some(stress) => farthest(self.heights, Some(stress), corners),
            None => farthest(self.heights, None, corners),
        };
        *triangle = Triangle { farthest, error, ..*triangle };
        if error > self.tolerance {
            self.queue.push(number, error);
        }
        self.work += LEAST_TRIANGLE_WORK + turn(corners[0], corners[1], corners[2]) as usize / 2;
    }
}

/// Exact: with sides of at most 8192 cells, no term passes 2⁵⁶.
#[inline(always)]
fn circle_holds([a, b, c]: [Vertex; 3], point: Vertex) -> bool {
    let lift =
        |corner: Vertex| i64::from((corner.column() - point.column()).pow(2) + (corner.row() - point.row()).pow(2));
    lift(a) * i64::from(turn(point, b, c))
        + lift(b) * i64::from(turn(point, c, a))
        + lift(c) * i64::from(turn(point, a, b))
        > 0
}
