//! `particles`: volcanoes heaped up one grain at a time.

use rand::{Rng, RngExt};

use crate::field::gaussian::blur;
use crate::field::random::sequence;
use crate::operations::filter::normalize::rescale;
use crate::operations::prelude::*;

/// Grains fall on a lattice of this size at every resolution, so that the same heaps form.
const SIZE: usize = 161;
/// The farthest that a grain rolls in one move, in lattice cells.
const ROLL: isize = 3;
/// The steepest resting slope, in grains for each cell.
const REPOSE: f32 = 0.45;
/// Places that a grain looks at before it rests.
const TRIES: usize = 6;
/// The middle share of the map in which the first vent lies, and that in which the others do.
const FIRST_VENT_SPREAD: f32 = 0.2;
const VENT_SPREAD: f32 = 0.64;
/// With each grain a vent keeps this share of its drift, and wanders within so many cells.
const DRIFT_KEPT: f32 = 0.9995;
const WANDER: f32 = 0.55;
/// Blurs in lattice cells, before and after the summits collapse.
const HEAP_SIGMA: f64 = 1.1;
const CALDERA_SIGMA: f64 = 1.2;
/// A peak joined to ground this many times as high is a shoulder.
const SHOULDER: f32 = 1.1;
const GRAINS_BETWEEN_PAUSES: usize = 20_000;

parameters! {
    /// Volcanoes: grains fall from wandering vents and roll until they rest, and each summit collapses.
    pub struct Particles {
        /// Another number gives other land.
        seed: u32 = Parameter::seed(),
        /// The number of volcanoes.
        vents: usize = Parameter::count(3, 1, 64).slider(1.0, 12.0),
        /// Grains in all. More make wider volcanoes.
        count: usize = Parameter::count(120_000, 1, 2_000_000).slider(5000.0, 400_000.0),
        /// The share of each peak's height that collapses into a crater.
        caldera: f32 = Parameter::share(0.2).slider(0.0, 0.5),
        /// The height of the highest rim.
        height: f32 = Parameter::distance(Extent(0.13), 0.4).upward(),
    }
}

impl Operation for Particles {
    const CATEGORY: Category = Category::Generate;
    const SOURCE: Option<&str> = Some("Shankel, Fractal Terrain Generation: Particle Deposition (2000)");

    fn cost(&self, frame: Frame) -> f64 {
        200.0 * self.count as f64 + 5.0 * frame.whole().work()
    }

    async fn run(&self, terrain: &mut Terrain, context: &Context<'_>) -> Result<()> {
        let frame = terrain.frame().with_size(SIZE);
        let mut heap = Grid::new(frame.width, frame.height)?;
        let mut random = sequence(self.seed);
        let moves = moves();
        let mut summits = Vec::new();
        let sides = [frame.width, frame.height].map(|side| (side - 1) as f32);
        // Vents take shares 1, 1/2, 1/3 and so on, so that one volcano leads.
        let shares: f64 = (1..=self.vents).map(|rank| 1.0 / rank as f64).sum();
        for rank in 1..=self.vents {
            let spread = if rank == 1 { FIRST_VENT_SPREAD } else { VENT_SPREAD };
            let vent = sides.map(|side| side * (0.5 + spread * (random.random::<f32>() - 0.5)));
            let mut drift = [0.0_f32; 2];
            for grain in 0..(self.count as f64 / (shares * rank as f64)).ceil() as usize {
                drift = drift.map(|drift| DRIFT_KEPT * drift + WANDER * (random.random::<f32>() - 0.5));
                let [column, row] =
                    [0, 1].map(|axis| (vent[axis] + drift[axis]).clamp(0.0, sides[axis]).round() as usize);
                settle(&mut heap, column, row, &moves, &mut random);
                if (grain + 1).is_multiple_of(GRAINS_BETWEEN_PAUSES) {
                    context.progress.reach(rank - 1, self.vents).await;
                }
            }
            summits.push(vent.map(|position| position.round() as usize));
        }
        blur(&mut heap, HEAP_SIGMA)?;
        self.collapse(&mut heap, &summits)?;
        blur(&mut heap, CALDERA_SIGMA)?;
        super::spread(&heap, &mut terrain.heights)?;
        rescale(&mut terrain.heights, 0.0, self.height);
        Ok(())
    }
}

/// Every move within a disc, with the fall that it needs. Eight neighbors alone would heap up pyramids.
fn moves() -> Vec<(isize, isize, f32)> {
    let square =
        (-ROLL..=ROLL).flat_map(|south| (-ROLL..=ROLL).map(move |east| (east, south, east * east + south * south)));
    let disc = square.filter(|&(_, _, squared)| (1..=ROLL * ROLL + 1).contains(&squared));
    disc.map(|(east, south, squared)| (east, south, 1.0 + REPOSE * (squared as f32).sqrt())).collect()
}

fn settle(heap: &mut Grid, mut column: usize, mut row: usize, moves: &[(isize, isize, f32)], random: &mut impl Rng) {
    let mut failures = 0;
    while failures < TRIES {
        let (east, south, fall) = moves[((random.next_u32() >> 16) as usize * moves.len()) >> 16];
        let next_column = column.wrapping_add_signed(east);
        let next_row = row.wrapping_add_signed(south);
        failures += 1;
        if next_column < heap.width
            && next_row < heap.height
            && heap.at(column, row) - heap.at(next_column, next_row) >= fall
        {
            column = next_column;
            row = next_row;
            failures = 0;
        }
    }
    heap.row_mut(row)[column] += 1.0;
}

impl Particles {
    /// Reflects each connected summit about its caldera line.
    fn collapse(&self, heap: &mut Grid, vents: &[[usize; 2]]) -> Result<()> {
        let before = heap.try_clone()?;
        let around = |[column, row]: [usize; 2]| {
            let square = crate::analysis::neighbors::square(&before, column, row, 1);
            square.rows().flat_map(move |row| square.columns().map(move |column| [column, row]))
        };
        let height = |[column, row]: [usize; 2]| before.at(column, row);
        for &vent in vents {
            let mut peak = vent;
            while let Some(higher) = around(peak).find(|&next| height(next) > height(peak)) {
                peak = higher;
            }
            let line = height(peak) * (1.0 - self.caldera);
            let mut summit = vec![peak];
            let mut seen = std::collections::BTreeSet::from([peak]);
            let mut index = 0;
            while let Some(&place) = summit.get(index) {
                summit.extend(around(place).filter(|&next| height(next) > line && seen.insert(next)));
                index += 1;
            }
            // A shoulder of a higher volcano has no summit of its own.
            if summit.iter().all(|&place| height(place) <= height(peak) * SHOULDER) {
                for [column, row] in summit {
                    heap.row_mut(row)[column] = 2.0 * line - height([column, row]);
                }
            }
        }
        Ok(())
    }
}
