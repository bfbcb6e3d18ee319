//! `thermal`: rubble slides down slopes that are too steep.

use crate::field::window;
use crate::operations::prelude::*;

/// The share of the excess slope that moves in one iteration. Above a quarter it would overshoot.
const RATE: f32 = 0.22;
/// The most work that one call may ask for.
const MOST_WORK: f64 = 1e11;

parameters! {
    /// Lets ground that is too steep slide down into even scree. No volume is gained or lost.
    pub struct Thermal {
        /// The steepest slope that holds. Lower moves more ground.
        talus: f64 = Parameter::degrees(35.0, 0.0, 89.0),
        /// More lets rubble travel farther.
        iterations: usize = Parameter::count(40, 0, 10_000).slider(1.0, 300.0),
    }
}

impl Operation for Thermal {
    const CATEGORY: Category = Category::Erode;
    const SOURCE: Option<&str> =
        Some("Musgrave, Kolb and Mace, The Synthesis and Rendering of Eroded Fractal Terrains (1989)");
    const COUNTS_CELLS: bool = true;

    fn check(&self, frame: Frame) -> Result<()> {
        let work = self.iterations as f64 * (frame.width * frame.height) as f64;
        super::check_work("iterations × samples", work, MOST_WORK)
    }

    fn reach(&self, frame: Frame) -> Reach {
        Reach::Distance(self.iterations as f64 * frame.cell_size)
    }

    fn cost(&self, frame: Frame) -> f64 {
        (1.5 * self.iterations as f64 + 10.0) * frame.whole().work()
    }

    async fn run(&self, terrain: &mut Terrain, context: &Context<'_>) -> Result<()> {
        let mut heights = terrain.heights.try_clone()?;
        let steepest = (libm::tan(self.talus.to_radians()) * terrain.cell_size) as f32;
        let faces = context.weights.map(open_faces).transpose()?;
        for iteration in 0..self.iterations {
            match &faces {
                None => slide(&mut heights, steepest, |_, _| [f32x4::ONE; 4]),
                Some([west, north]) => slide(&mut heights, steepest, |column, row| {
                    [
                        west.lanes(column, row),
                        west.lanes(column + 1, row),
                        north.lanes(column, row),
                        north.lanes(column, row + 1),
                    ]
                }),
            }
            context.progress.reach(iteration + 1, self.iterations).await;
        }
        super::commit(terrain, context, &heights, None, None)
    }
}

/// How freely rubble crosses the west and the north face of each sample: as the more protected side allows.
fn open_faces(weights: &Grid) -> Result<[Grid; 2]> {
    let faces = |east: usize, south: usize| {
        Grid::from_rows(weights.width + 1, weights.height + 1, |row, line| {
            let at = |column: usize, row: usize| weights.at(column.min(weights.width - 1), row.min(weights.height - 1));
            let open = |column: usize| at(column, row).min(at(column.saturating_sub(east), row.saturating_sub(south)));
            line.iter_mut().enumerate().for_each(|(column, face)| *face = open(column));
        })
    };
    Ok([faces(1, 0)?, faces(0, 1)?])
}

/// Flow across each face follows the true slope there, not the difference to one neighbor, so heaps come out round.
/// Both sides of a face work out the same number, so volume is conserved.
#[inline(always)]
fn slide(heights: &mut Grid, steepest: f32, open: impl Fn(usize, usize) -> [f32x4; 4] + Sync) {
    window::update(
        heights,
        #[inline(always)]
        |column, row, [[a, b, c], [d, e, f], [g, h, i]]| {
            let inflow = |rise: f32x4, along: f32x4| {
                let slope = (rise * rise + along * along * (1.0 / 16.0)).sqrt();
                rise * lanes::max(1.0 - steepest / lanes::max(slope, splat(1e-20)), f32x4::ZERO)
            };
            let [west, east, north, south] = open(column, row);
            let down = h - b;
            let across = f - d;
            let sideways = west * inflow(d - e, down + (g - a)) + east * inflow(f - e, down + (i - c));
            let lengthways = north * inflow(b - e, across + (c - a)) + south * inflow(h - e, across + (i - g));
            e + RATE * (sideways + lengthways)
        },
    );
}
