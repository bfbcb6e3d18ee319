//! `imitate`: the sketch, rebuilt from matching patches of another heightmap.
//!
//! Patches are chosen and joined on a coarse quilt whose cells are fixed in metres, so that every resolution makes the
//! same choices. Only their fine detail is read at the map's own.

mod draining;
mod example;
mod layout;
mod quilt;
mod rings;
mod seam;
mod search;
mod sketch;

use self::example::Example;
use self::layout::Layout;
use self::quilt::RADIUS;
use super::wanted::wanted_area;
use crate::analysis::drainage;
use crate::field::{Channel, Channels, HEIGHT_LIMIT, gaussian, resample};
use crate::operations::prelude::*;
use crate::steps::Progress;

/// The most patches that span the map, and the fewest that span the example.
const MOST_ACROSS_MAP: f64 = 21.0;
const FEWEST_ACROSS_EXAMPLE: f64 = 2.0;
/// The fewest of the map's cells across a patch, and of the example's: a smaller one holds no whole landform.
const FEWEST_MAP_CELLS: f64 = 8.0;
const FEWEST_EXAMPLE_CELLS: f64 = 24.0;
/// How many times larger or smaller than was asked a patch may be, so that the example keeps its true size.
const PATCH_LEEWAY: f64 = 1.6;
/// In its own cells: the blur that takes all that a grid is too coarse to show.
const FINEST: f64 = 0.6;
/// Hollows are drained on a grid this many times finer than the quilt, with at most so many cells a side.
const DRAINING_DENSITY: f64 = 1.7;
const DRAINING_CELLS: f64 = 400.0;

parameters! {
    /// Gives the land the character of any other heightmap, such as a survey of a real place. It keeps the main peaks
    /// and valleys, level ground and the sea floor.
    pub struct Imitate {
        /// The heightmap to take after.
        example: AssetId = Parameter::asset(),
        /// Another number takes other parts of the example.
        seed: u32 = Parameter::seed(),
        /// Higher enlarges the example's ridges and valleys. At 1 they have their true size.
        scale: Option<f64> =
            Parameter::number(1.0, 0.001, 1000.0).slider(0.25, 4.0).automatic("1, or the nearest that suits the map"),
        /// Higher takes larger landforms whole, and follows the land beneath less closely.
        patch_size: f64 = Parameter::length(Extent(0.18), 0.4),
        /// The sea floor below this is left alone.
        sea_level: Option<f32> = Parameter::height(Fixed(0.0)).automatic("the project's, or no sea").advanced(),
    }
}

/// One covering of the map with patches.
#[derive(Clone, Copy)]
struct Pass {
    /// Across a patch, in metres.
    patch_size: f64,
    scale: f64,
    /// Whether an earlier pass has laid the large landforms.
    has_forms: bool,
}

impl Operation for Imitate {
    const CATEGORY: Category = Category::Landform;
    const SOURCE: Option<&str> = Some("Efros and Freeman, Image Quilting for Texture Synthesis and Transfer (2001)");
    const SPREADS: bool = false;

    fn check_asset(example: &Terrain) -> Result<()> {
        example::check(example)
    }

    fn cost(&self, frame: Frame) -> f64 {
        1.5e8 + 50.0 * frame.whole().work()
    }

    async fn run(&self, terrain: &mut Terrain, context: &Context<'_>) -> Result<()> {
        let example = context.asset("example", &self.example)?;
        example::check(example)?;
        let frame = terrain.frame();
        let area = wanted_area(terrain, context, 0.0);
        if area.is_empty() || terrain.heights.level().is_some() || terrain.heights.range()[1] <= self.sea(context) {
            return Ok(());
        }
        let passes = self.passes(frame, example.frame());
        let mut result: Option<Terrain> = None;
        for (index, &pass) in passes.iter().enumerate() {
            let area = if index + 1 == passes.len() { area } else { frame.whole() };
            let context = Context { progress: context.progress.nth(index, passes.len()), ..context.clone() };
            result = Some(self.cover(result.as_ref().unwrap_or(terrain), example, pass, area, &context).await?);
        }
        if let Some(result) = result {
            terrain.heights.zip(&result.heights, |_, height| lanes::clamp(height, -HEIGHT_LIMIT, HEIGHT_LIMIT));
            terrain.channels = result.channels;
        }
        Ok(())
    }
}

impl Imitate {
    fn sea(&self, context: &Context) -> f32 {
        self.sea_level.or(context.sea_level).unwrap_or(f32::MIN)
    }

    /// An example that is small for the map has no large landforms, so an enlarged copy lends those first.
    fn passes(&self, map: Frame, example: Frame) -> Vec<Pass> {
        let extent = map.extent();
        let least = (extent / MOST_ACROSS_MAP).max(FEWEST_MAP_CELLS * map.cell_size).min(extent);
        let wanted = self.patch_size.clamp(least, extent);
        // These two are the example's patches at its true size.
        let [east, south] = example.far_corner();
        let largest = east.min(south) / FEWEST_ACROSS_EXAMPLE;
        let smallest = largest.min(FEWEST_EXAMPLE_CELLS * example.cell_size);
        let scale = self.scale.unwrap_or((PATCH_LEEWAY * wanted / smallest).min(1.0)).max(least / largest);
        let patch_size = (smallest * scale).clamp(wanted, PATCH_LEEWAY * wanted).min(largest * scale);
        let has_forms = PATCH_LEEWAY * patch_size < wanted;
        let enlarged = Pass { patch_size: wanted, scale: wanted / largest, has_forms: false };
        has_forms.then_some(enlarged).into_iter().chain([Pass { patch_size, scale, has_forms }]).collect()
    }

    /// Gives the new land, which has its fine detail only in `area`.
    async fn cover(
        &self,
        terrain: &Terrain,
        example: &Terrain,
        Pass { patch_size, scale, has_forms }: Pass,
        area: Rectangle,
        context: &Context<'_>,
    ) -> Result<Terrain> {
        let frame = terrain.frame();
        let progress = &context.progress;
        let sea = self.sea(context);
        let cell_size = patch_size / f64::from(2.0 * RADIUS);
        let layout = Layout::new(frame, context.offset(), cell_size);
        let finest = FINEST * example.cell_size * scale / frame.cell_size;
        let example = Example::new(example, scale, cell_size)?;
        progress.reach(1, 20).await;

        let [width, height] = layout.sides(DRAINING_DENSITY.min(DRAINING_CELLS * cell_size / frame.extent()));
        let coarse = resample::cubic(&terrain.heights, width, height)?;
        let sketch = layout.onto_quilt(&coarse, true)?;
        let freedom = sketch::freedom(&layout.onto_quilt(&coarse, false)?, cell_size as f32, sea)?;
        let sewing = progress.part(0.1, 0.5);
        let quilt = quilt::sew(&sketch, &freedom, layout.corner, &example, self.seed, has_forms, sewing).await?;
        let mut freedom = layout.off_quilt(freedom, &coarse)?;
        freedom.map(lanes::saturate);
        let mut forms = layout.off_quilt(quilt.heights, &coarse)?;
        multiply(&mut forms, &freedom);

        let assemble = async |sketch: &Grid, forms: &Grid, area: Rectangle, progress: Progress| {
            let mut heights = resample::cubic(&freedom, sketch.width, sketch.height)?;
            heights.zip(sketch, |freedom, height| height - height * freedom);
            heights.add(&resample::cubic(forms, sketch.width, sketch.height)?);
            progress.reach(0, 1).await;
            let [across, down] = layout.steps(sketch);
            let detail = example.detail(across.max(down))?;
            for (index, patch) in quilt.patches.iter().enumerate() {
                progress.reach(index, quilt.patches.len()).await;
                layout.add_detail(&mut heights, area, patch, &detail);
            }
            Ok::<_, Error>(heights)
        };
        let mut change = assemble(&coarse, &forms, coarse.whole(), progress.part(0.5, 0.6)).await?;
        let mut drained = change.try_clone()?;
        draining::drain(&mut drained, &coarse, &freedom, sea, progress.part(0.6, 0.75)).await?;
        change.subtract_from(&drained);
        forms.add(&change);
        let channels = channels_for(terrain, &drained, &freedom, sea)?;
        let mut heights = assemble(&terrain.heights, &forms, area, progress.part(0.75, 1.0)).await?;
        // The land keeps its own detail where the example has none so fine, or a coarse one would blur it.
        if finest > FINEST {
            let mut own = gaussian::blurred(&terrain.heights, finest - FINEST)?;
            own.subtract_from(&terrain.heights);
            multiply(&mut own, &resample::cubic(&freedom, frame.width, frame.height)?);
            heights.add(&own);
        }
        Ok(Terrain { channels, ..Terrain::of(heights, frame.cell_size) })
    }
}

/// Rivers move to the new valleys, and the marks of small forms that are gone fade out. Broad deposits stay.
fn channels_for(old: &Terrain, heights: &Grid, freedom: &Grid, sea: f32) -> Result<Channels> {
    let mut channels = old.channels.clone();
    for channel in [Channel::FLOW, Channel::OUTCROP, Channel::SCREE, Channel::GULLIES] {
        let Some(grid) = old.channels.get(channel) else { continue };
        let fitted = |other: &Grid| resample::linear(other, grid.width, grid.height);
        let mut kept = fitted(freedom)?;
        kept.zip(grid, |freedom, value| value * lanes::saturate(1.0 - freedom));
        if channel == Channel::FLOW {
            let mut flow = drainage::flow(heights, old.frame().far_corner()[0] / (heights.width - 1) as f64, sea)?;
            multiply(&mut flow, freedom);
            kept.add(&fitted(&flow)?);
        }
        channels.set(channel, kept);
    }
    Ok(channels)
}

/// The rise in one cell.
fn steepness(heights: &Grid) -> Result<Grid> {
    Grid::from_lanes(heights.width, heights.height, |column, row| {
        let own = heights.lanes(column, row);
        let east = heights.lanes(column + 1, row) - own;
        let south = heights.lanes(column, if row + 1 < heights.height { row + 1 } else { row - 1 }) - own;
        (east * east + south * south).sqrt()
    })
}

#[inline(never)]
fn multiply(grid: &mut Grid, factors: &Grid) {
    grid.zip(factors, |value, factor| value * factor);
}
