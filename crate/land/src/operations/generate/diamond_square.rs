//! `diamondSquare`: midpoint displacement.

use crate::field::lanes::LANES;
use crate::field::random::{self, stream};

use crate::operations::prelude::*;

parameters! {
    /// Craggy land, made by halving squares and nudging each new point.
    pub struct DiamondSquare {
        /// Another number gives other land.
        seed: u32 = Parameter::seed(),
        /// The first nudge, as a share of the map's longer side. Higher makes taller land.
        roughness: f64 = Parameter::number(0.3, 0.0, 10.0).slider(0.0, 0.6).upward(),
        /// Each level's nudge against the one before. Higher is more jagged.
        decay: f32 = Parameter::share(0.5).slider(0.3, 0.7),
        /// The north-west, north-east, south-west and south-east heights. With `wrap`, all take their mean.
        corners: Option<[f32; 4]> = Parameter::height(Fixed(0.0)).list(4, 4).automatic("random").advanced(),
        /// Makes opposite borders equal, so that the map tiles.
        wrap: bool = Parameter::flag(false).advanced(),
    }
}

impl Operation for DiamondSquare {
    const CATEGORY: Category = Category::Generate;
    const SOURCE: Option<&str> =
        Some("Fournier, Fussell and Carpenter, Computer Rendering of Stochastic Models (1982)");

    async fn run(&self, terrain: &mut Terrain, context: &Context<'_>) -> Result<()> {
        let frame = terrain.frame();
        let mut reach = (self.roughness * frame.extent()) as f32;
        let mut lattice = self.first_squares(frame, &mut reach)?;
        let target = &mut terrain.heights;
        for level in 1.. {
            if lattice.width >= target.width && lattice.height >= target.height {
                break;
            }
            let (width, height) = (2 * lattice.width - 1, 2 * lattice.height - 1);
            let halving = Halving { coarse: &lattice, reach, seed: stream(self.seed, level), wrap: self.wrap };
            if (width, height) == (target.width, target.height) {
                halving.fill(target);
                return Ok(());
            }
            let mut finer = Grid::new(width, height)?;
            halving.fill(&mut finer);
            lattice = finer;
            reach *= self.decay;
            context.progress.reach(width * height, 4 * target.values.len()).await;
        }
        // The borders keep their own samples under this filter, so a wrapped lattice gives a wrapped map.
        super::spread(&lattice, target)
    }
}

impl DiamondSquare {
    /// The corners. A long map's long edges are then halved until it is a line of near squares.
    fn first_squares(&self, frame: Frame, reach: &mut f32) -> Result<Grid> {
        let seed = stream(self.seed, 0);
        let mut corners =
            self.corners.unwrap_or_else(|| [0, 1, 2, 3].map(|corner| *reach * random::at(corner, 0, seed)));
        if self.wrap {
            corners = [corners.iter().sum::<f32>() / 4.0; 4];
        }
        let is_wide = frame.width >= frame.height;
        let [a, b, c, d] = corners;
        let mut edges = if is_wide { [vec![a, b], vec![c, d]] } else { [vec![a, c], vec![b, d]] };
        let aspect = (frame.size() - 1) as f64 / (frame.width.min(frame.height) - 1) as f64;
        for _ in 0..libm::round(libm::log2(aspect)) as usize {
            let count = edges[0].len();
            // Both edges take the same nudge, as they lie closer together than the points along them.
            let middle =
                |edge: &[f32], at: usize| (edge[at] + edge[at + 1]) / 2.0 + *reach * random::at(at, count, seed);
            let point =
                |edge: &[f32], at: usize| if at.is_multiple_of(2) { edge[at / 2] } else { middle(edge, at / 2) };
            edges = edges.map(|edge| (0..2 * count - 1).map(|at| point(&edge, at)).collect());
            *reach *= self.decay;
        }
        match is_wide {
            true => Grid::from_rows(edges[0].len(), 2, |row, line| line.copy_from_slice(&edges[row])),
            false => {
                Grid::from_rows(2, edges[0].len(), |row, line| line.copy_from_slice(&[edges[0][row], edges[1][row]]))
            }
        }
    }
}

/// One level: from a lattice to one with a point between every two.
struct Halving<'a> {
    coarse: &'a Grid,
    reach: f32,
    seed: u32,
    wrap: bool,
}

impl Halving<'_> {
    /// The centers of one row of squares, with room for one more at each end.
    fn centers(&self, row: usize, line: &mut [f32]) {
        let north = self.coarse.row(row);
        let south = self.coarse.row(row + 1);
        let count = self.coarse.width - 1;
        lanes::update(&mut line[1..=count], |at, _| {
            let pair = |line| lanes::load(line, at) + lanes::load(line, at + 1);
            (pair(north) + pair(south)) * 0.25 + self.nudge(at, 3 * row)
        });
        line[0] = if self.wrap { line[count] } else { 0.0 };
        line[count + 1] = if self.wrap { line[1] } else { 0.0 };
    }

    #[inline(always)]
    fn nudge(&self, column: usize, row: usize) -> f32x4 {
        random::along_row(column, row, self.seed) * self.reach
    }

    fn fill(&self, fine: &mut Grid) {
        let width = self.coarse.width;
        let last = self.coarse.height - 1;
        let mut above = vec![0.0; width + 1];
        let mut below = above.clone();
        let mut middles = above.clone();
        if self.wrap {
            self.centers(last - 1, &mut above);
        }
        for row in 0..=last {
            let points = self.coarse.row(row);
            if row < last {
                self.centers(row, &mut below)
            } else {
                below.fill(0.0)
            }
            let share = if !self.wrap && (row == 0 || row == last) { 1.0 / 3.0 } else { 0.25 };
            lanes::update(&mut middles[..width - 1], |at, _| {
                let sum = (lanes::load(points, at) + lanes::load(points, at + 1))
                    + (lanes::load(&above, at + 1) + lanes::load(&below, at + 1));
                sum * share + self.nudge(at, 3 * row + 1)
            });
            interleave(points, &middles, fine.row_mut(2 * row));
            if row < last {
                self.between_rows(row, &below, &mut middles[..width]);
                interleave(&middles, &below[1..], fine.row_mut(2 * row + 1));
            }
            std::mem::swap(&mut above, &mut below);
        }
        if self.wrap {
            fine.values.copy_within(..fine.width, 2 * last * fine.width);
        }
    }

    /// The midpoints of the edges that run south from one row.
    fn between_rows(&self, row: usize, centers: &[f32], line: &mut [f32]) {
        let north = self.coarse.row(row);
        let south = self.coarse.row(row + 1);
        let last = line.len() - 1;
        let midpoints = |at: usize, share: f32| {
            let sum = (lanes::load(north, at) + lanes::load(south, at))
                + (lanes::load(centers, at) + lanes::load(centers, at + 1));
            sum * share + self.nudge(at, 3 * row + 2)
        };
        lanes::update(line, |at, _| midpoints(at, 0.25));
        if self.wrap {
            line[last] = line[0];
        } else {
            [0, last].into_iter().for_each(|at| line[at] = midpoints(at, 1.0 / 3.0).to_array()[0]);
        }
    }
}

fn interleave(even: &[f32], odd: &[f32], target: &mut [f32]) {
    for at in (0..target.len().div_ceil(2)).step_by(LANES) {
        let even = lanes::load(even, at);
        let odd = lanes::load(odd, at);
        lanes::store(target, 2 * at, even.interleave_low(odd));
        lanes::store(target, 2 * at + LANES, even.interleave_high(odd));
    }
}
