//! Works out grids a strip of rows at a time, so that scratch grids stay small and the work can pause.

use crate::field::parallel;
use crate::operations::prelude::*;
use crate::steps::Progress;

const ROWS: usize = 128;

/// Gives a grid of a strip's size for each target.
pub type StripWork<'a> = dyn Fn(Rectangle) -> Result<Vec<Grid>> + Sync + 'a;

/// Overwrites `area` of each target.
pub async fn fill(targets: &mut [&mut Grid], area: Rectangle, progress: Progress, work: &StripWork<'_>) -> Result<()> {
    let strips = Vec::from_iter(area.tiles([area.width.max(1), ROWS]));
    let batches = strips.chunks(parallel::pieces());
    let count = batches.len();
    for (index, batch) in batches.enumerate() {
        for (strip, grids) in batch.iter().zip(parallel::map(batch.iter().copied(), work)) {
            for (target, grid) in targets.iter_mut().zip(grids?) {
                target.paste(&grid, strip.column, strip.row);
            }
        }
        progress.reach(index + 1, count).await;
    }
    Ok(())
}
