//! `constantEdge`: a level border.

use crate::operations::prelude::*;

parameters! {
    /// Brings the border to one height, so that the map meets a sea or a level plain all round.
    pub struct ConstantEdge {
        /// The border's height.
        elevation: f32 = Parameter::height(Fixed(0.0)),
        /// How far in the slope to the border begins. Zero changes nothing.
        width: f64 = Parameter::distance(Cells(7.0), 0.5),
    }
}

impl Operation for ConstantEdge {
    const CATEGORY: Category = Category::Filter;

    async fn run(&self, terrain: &mut Terrain, _: &Context<'_>) -> Result<()> {
        if self.width > 0.0 {
            let (frame, cells) = (terrain.frame(), ((self.width / terrain.cell_size) as f32).max(1e-6));
            terrain.heights.update(|column, row, height| {
                let inward = lanes::min(lanes::counting(column), (frame.width - 1) as f32 - lanes::counting(column));
                let inward = lanes::min(inward, splat(row.min(frame.height - 1 - row) as f32));
                lanes::mix(splat(self.elevation), height, inward / cells)
            });
        }
        Ok(())
    }
}
