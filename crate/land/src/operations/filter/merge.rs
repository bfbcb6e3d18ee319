//! `merge`: arithmetic on two terrains.

use crate::operations::blend::Combine;
use crate::operations::prelude::*;

parameters! {
    /// Combines two terrains sample by sample, aligned by their centers. Samples outside the overlap stay.
    pub struct Merge {
        /// The first terrain.
        a: Option<AssetId> = Parameter::asset().automatic("this terrain").advanced(),
        /// The second terrain.
        b: Option<AssetId> = Parameter::asset().automatic("this terrain"),
        /// How the two combine. Division by zero gives the weighted first.
        operation: Combine = Parameter::choice(Combine::Add),
        /// Multiplies the first terrain.
        weight_a: f32 = Parameter::number(1.0, -1e6, 1e6).slider(-2.0, 2.0),
        /// Multiplies the second terrain.
        weight_b: f32 = Parameter::number(1.0, -1e6, 1e6).slider(-2.0, 2.0).upward(),
    }
}

impl Operation for Merge {
    const CATEGORY: Category = Category::Filter;
    const COUNTS_CELLS: bool = true;

    async fn run(&self, terrain: &mut Terrain, context: &Context<'_>) -> Result<()> {
        let input =
            |name, id: &Option<AssetId>| id.as_ref().map(|id| context.asset(name, id).map(|asset| &asset.heights));
        let inputs = [input("a", &self.a).transpose()?, input("b", &self.b).transpose()?];
        let target = &mut terrain.heights;
        let shift = |input: usize, own: usize| (input as isize - own as isize).div_euclid(2);
        let overlap = |own: usize, side: fn(&Grid) -> usize| {
            inputs.iter().flatten().fold(0..own as isize, |range, input| {
                let first = -shift(side(input), own);
                range.start.max(first)..range.end.min(first + side(input) as isize)
            })
        };
        let (width, height) = (target.width, target.height);
        let columns = overlap(width, |grid| grid.width);
        let rows = overlap(height, |grid| grid.height);
        let area = Rectangle {
            column: columns.start as usize,
            row: rows.start as usize,
            width: columns.len(),
            height: rows.len(),
        };
        target.each_row_of(area, &|index, line| {
            let [a, b] = inputs.map(|input| {
                input.map(|grid| {
                    let row = index + (rows.start + shift(grid.height, height)) as usize;
                    let column = (columns.start + shift(grid.width, width)) as usize;
                    &grid.row(row)[column..]
                })
            });
            lanes::update(line, |at, own| {
                let read = |line: Option<&[f32]>| line.map_or(own, |line| lanes::load(line, at));
                self.operation.of(read(a) * self.weight_a, read(b) * self.weight_b)
            });
        });
        Ok(())
    }
}
