//! `warp`: land pushed about by noise.

use crate::field::random::stream;
use crate::operations::generate::noise::Noise;
use crate::operations::prelude::*;

const PERSISTENCE: f32 = 0.4;
/// The push fades over this many times its distance.
const FADE: f32 = 3.0;

parameters! {
    /// Pushes the land sideways by a noise, so that round and straight shapes look natural. Borders stay on the border.
    pub struct Warp {
        /// Another number gives other bends.
        seed: u32 = Parameter::seed(),
        /// About the farthest that ground moves.
        distance: f64 = Parameter::distance(Extent(0.025), 0.1),
        /// The size of the largest bends.
        wavelength: f64 = Parameter::length(Extent(0.3), 1.0),
        /// More adds finer wiggles.
        octaves: u32 = Parameter::count(3, 1, 8).advanced(),
    }
}

impl Operation for Warp {
    const CATEGORY: Category = Category::Filter;

    async fn run(&self, terrain: &mut Terrain, context: &Context<'_>) -> Result<()> {
        let frame = terrain.frame();
        let cells = (self.distance / frame.cell_size) as f32;
        let push = |axis| {
            let plain = Noise::plain(stream(self.seed, axis), self.wavelength, self.octaves);
            Noise { persistence: PERSISTENCE, ..plain }.over(frame, frame.whole())
        };
        let mut warped = push(0)?;
        let south = push(1)?;
        context.progress.reach(1, 2).await;
        // The push fades toward the border it points across, so that nothing off the map is smeared in.
        let moved = |position: f32x4, push: f32x4, samples: usize| {
            let room =
                lanes::saturate(lanes::min(position, (samples - 1) as f32 - position) / (FADE * cells).max(1e-6));
            position + push * cells * room * (2.0 - room)
        };
        warped.update(|column, row, east| {
            let x = moved(lanes::counting(column), east, frame.width);
            terrain.heights.cubic(x, moved(splat(row as f32), south.lanes(column, row), frame.height))
        });
        terrain.heights.paste(&warped, 0, 0);
        Ok(())
    }
}
