//! `seamless`: any map made to tile.

use crate::operations::prelude::*;

parameters! {
    /// Makes the map tile: near each border the land fades into a mirror image of the opposite one.
    pub struct Seamless {
        /// How far in the fade reaches, up to half of each side. Wider hides it better.
        width: f64 = Parameter::length(Extent(0.2), 0.5),
    }
}

impl Operation for Seamless {
    const CATEGORY: Category = Category::Filter;

    async fn run(&self, terrain: &mut Terrain, _: &Context<'_>) -> Result<()> {
        let Frame { width, height, cell_size } = terrain.frame();
        let (across, down) = (self.fade(width, cell_size), self.fade(height, cell_size));
        for line in terrain.heights.rows_mut() {
            for (column, &share) in across.iter().enumerate() {
                (line[column], line[width - 1 - column]) = meet(line[column], line[width - 1 - column], share);
            }
        }
        for (row, &share) in down.iter().enumerate() {
            let (north, south) = terrain.heights.values[row * width..].split_at_mut((height - 1 - 2 * row) * width);
            north[..width].iter_mut().zip(south).for_each(|(a, b)| (*a, *b) = meet(*a, *b, share));
        }
        Ok(())
    }
}

/// At a share of one half both are the same sum. Their slopes then match as well, so the seam has no crease.
#[inline(always)]
fn meet(a: f32, b: f32, share: f32) -> (f32, f32) {
    (a * (1.0 - share) + b * share, b * (1.0 - share) + a * share)
}

impl Seamless {
    /// The opposite side's share at each distance from a border.
    fn fade(&self, samples: usize, cell_size: f64) -> Vec<f32> {
        let cells = (self.width / cell_size).min((samples - 1) as f64 / 2.0);
        let mut shares = vec![0.0; cells.ceil() as usize];
        lanes::update(&mut shares, |at, _| lanes::ease(0.5 - lanes::counting(at) * (0.5 / cells) as f32));
        shares
    }
}
