//! `island`: sea all round.

use crate::operations::generate::noise::Noise;
use crate::operations::prelude::*;

/// The coast's largest bends, as a share of the map's mean side, and how far they reach at full raggedness.
const COAST_WAVELENGTH: f64 = 0.55;
const COAST_OCTAVES: u32 = 6;
const BAY_DEPTH: f32 = 0.4;
/// Higher turns capes back nearer to the border.
const MARGIN_STEEPNESS: f32 = 3.0;
/// The sea reaches its full depth this far out, in the island's radii.
const OFFSHORE: f32 = 0.5;
/// At 0 the land leaves the sea level, and at 1 at its steepest.
const SHORE_STEEPNESS: f32 = 0.2;

parameters! {
    /// Lets the land fall to the sea along a ragged coast. The whole border ends up under water.
    pub struct Island {
        /// Another number gives another coast.
        seed: u32 = Parameter::seed(),
        /// The share of the map's width and height that the island spans.
        size: f32 = Parameter::number(0.8, 0.05, 1.0),
        /// Higher gives deeper bays and longer capes.
        raggedness: f32 = Parameter::share(0.5),
        /// The share of the way to the middle over which the land climbs to its old height.
        falloff: f32 = Parameter::number(0.7, 0.01, 1.0),
        /// How far below the sea the border lies.
        depth: f32 = Parameter::length(Extent(0.025), 0.1),
        /// The height of the coast.
        sea_level: Option<f32> = Parameter::height(Fixed(0.0)).automatic("the project's, or 0").advanced(),
    }
}

impl Operation for Island {
    const CATEGORY: Category = Category::Filter;

    async fn run(&self, terrain: &mut Terrain, context: &Context<'_>) -> Result<()> {
        let frame = terrain.frame();
        let sea = self.sea_level.or(context.sea_level).unwrap_or(0.0);
        let [east, south] = frame.far_corner();
        let wavelength = COAST_WAVELENGTH * (east * south).sqrt();
        let coast = Noise::plain(self.seed, wavelength, COAST_OCTAVES).over(frame, frame.whole())?;
        let [across, down] = [frame.width, frame.height].map(|samples| 2.0 / (samples - 1) as f32);
        terrain.heights.update(|column, row, height| {
            let x = lanes::counting(column) * across - 1.0;
            let y = splat(row as f32 * down - 1.0);
            let bays = coast.lanes(column, row) * (BAY_DEPTH * self.raggedness);
            let inland = 1.0 - (x * x + y * y).sqrt() / self.size + bays;
            // Capes are turned back before they reach the border.
            let margin = lanes::saturate((1.0 - x * x) * (1.0 - y * y) * MARGIN_STEEPNESS);
            let inland = lanes::lerp(splat(-OFFSHORE), inland, margin * (2.0 - margin));
            let climb = lanes::saturate(inland / self.falloff);
            let dive = lanes::saturate(inland * (-1.0 / OFFSHORE));
            let kept = lanes::lerp(lanes::ease(climb), climb * (2.0 - climb), splat(SHORE_STEEPNESS));
            let land = sea + (height - sea) * kept;
            inland.simd_gt(0.0).select(land, sea - dive * (2.0 - dive) * self.depth)
        });
        Ok(())
    }
}
