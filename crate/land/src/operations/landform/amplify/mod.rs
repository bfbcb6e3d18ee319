//! `amplify`: finer and finer detail, each level cut by the water that runs down the last.
//!
//! The levels are lengths in metres, so a finer map has the same detail as a coarser one, and then more.

mod beds;
mod crests;
mod gullies;
mod level;
mod tile;
mod zoom;

use self::level::{Detail, Level};
use super::wanted::Wanted;
use super::{leave, working_frame};
use crate::field::{Channel, resample};
use crate::operations::erode::rivers::{keep_dry, plains};
use crate::operations::prelude::*;
use crate::operations::zoom::Zoom;

/// A level's cells across the bumps that it adds.
const BUMP_CELLS: f64 = 5.0;
/// A level whose cells would be under so many of the map's own is worked on those, and is the last.
const LAST_CELL: f64 = 1.6;
/// Detail fades out by this depth under the sea, as a share of its size.
const SHELF: f64 = 0.05;
/// The flow is taken from the last level of up to this size.
const LARGEST_FLOW: usize = 1100;

parameters! {
    /// Adds believable detail, down to the finest that the grid can show. It leaves the given shapes alone, and adds
    /// little where the land has detail of its own.
    pub struct Amplify {
        /// Another number gives other detail.
        seed: u32 = Parameter::seed(),
        /// The size of the largest detail.
        size: f64 = Parameter::length(Extent(0.03), 0.1),
        /// Higher cuts more and deeper gullies.
        gullies: f32 = Parameter::share(0.5),
        /// Higher makes the ground more uneven.
        roughness: f32 = Parameter::share(0.5),
        /// Lower sharpens the crests. Above a half they are rounded, as by deep soil.
        soil: f32 = Parameter::share(0.3),
        /// Gullies end here, and the deep sea floor is left alone.
        sea_level: Option<f32> = Parameter::height(Fixed(0.0)).automatic("the project's, or no sea").advanced(),
    }
}

impl Operation for Amplify {
    const CATEGORY: Category = Category::Landform;

    fn cost(&self, frame: Frame) -> f64 {
        130.0 * frame.whole().work()
    }

    fn zoom(&self, overview: &Terrain, context: &Context) -> Result<Option<Zoom>> {
        Ok(Some(self.refining(overview.frame(), context)))
    }

    async fn run(&self, terrain: &mut Terrain, context: &Context<'_>) -> Result<()> {
        let own = terrain.frame();
        let size = self.size.min(own.extent());
        let sea = self.sea_level.or(context.sea_level).unwrap_or(f32::MIN);
        let shelf = (SHELF * size) as f32;
        let wanted = Wanted::new(terrain, context.weights, sea - shelf, size / 2.0);
        if wanted.is_empty() {
            return Ok(());
        }
        let mut detail = Detail::none()?;
        let mut flow = Grid::new(2, 2)?;
        let mut cell_size = size / BUMP_CELLS;
        for depth in 0.. {
            let is_last = cell_size < LAST_CELL * own.cell_size;
            let frame = if is_last { own } else { working_frame(own, cell_size, own.size()) };
            let reduced =
                (!is_last).then(|| resample::cubic(&terrain.heights, frame.width, frame.height)).transpose()?;
            let level = Level {
                amplify: self,
                depth,
                cell_size: cell_size as f32,
                frame,
                input: reduced.as_ref().unwrap_or(&terrain.heights),
                alluvium: terrain.channels.get(Channel::ALLUVIUM),
                sea,
                offset: context.offset(),
                corner: None,
                is_last,
            };
            let done = (frame.whole().work() / own.whole().work()) as f32;
            detail = level.refine(detail, &wanted, &context.progress.part(done / 4.0, done)).await?;
            if frame.size() <= LARGEST_FLOW {
                flow = detail.runoff.try_clone()?;
                flow.scale(frame.cell_size as f32);
            }
            if is_last {
                break;
            }
            cell_size /= 2.0;
        }
        let Detail { change, gullies, .. } = detail;
        let mut heights = shown(change, &terrain.heights, sea, shelf);
        for plain in plains::spare(&mut heights, &terrain.heights).into_iter().filter(|&plain| plain >= sea) {
            plains::dry(&mut flow, &terrain.heights, plain);
        }
        leave(terrain, Channel::GULLIES, gullies)?;
        // Any earlier flow ran over other ground.
        terrain.channels.set(Channel::FLOW, flow);
        terrain.heights.paste(&heights, 0, 0);
        Ok(())
    }
}

/// `ground` with a `change` that fades out on the sea's `shelf`, and drowns no land.
fn shown(mut change: Grid, ground: &Grid, sea: f32, shelf: f32) -> Grid {
    change.zip(ground, |change, height| height + change * lanes::ease((height - sea) / shelf + 1.0));
    if sea != f32::MIN {
        keep_dry(&mut change, ground, sea);
    }
    change
}
