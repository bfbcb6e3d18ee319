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
            let frame = terrain.frame();
            let cells = ((self.width / terrain.cell_size) as f32).max(1e-6);
            let reach = (cells.ceil() as usize).min(frame.width);
            for (row, line) in terrain.heights.rows_mut().enumerate() {
                let down = row.min(frame.height - 1 - row) as f32;
                // Away from the north and south borders, only a row's ends change.
                let middle = if down < cells { 0..0 } else { reach..(frame.width - reach).max(reach) };
                for columns in [0..middle.start, middle.end..frame.width] {
                    lanes::update(&mut line[columns.clone()], |at, height| {
                        let place = lanes::counting(columns.start + at);
                        let inward = lanes::min(lanes::min(place, (frame.width - 1) as f32 - place), splat(down));
                        lanes::mix(splat(self.elevation), height, inward / cells)
                    });
                }
            }
        }
        Ok(())
    }
}
