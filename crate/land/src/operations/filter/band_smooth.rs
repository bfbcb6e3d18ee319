//! `bandSmooth`: a running mean, swept four ways.

use crate::field::lanes::LANES;
use crate::field::parallel;
use crate::operations::prelude::*;

parameters! {
    /// Smears heights east, west, south and north in turn, which wears sharp faults into slopes.
    pub struct BandSmooth {
        /// How much of each sample is carried to the next. Higher is smoother.
        carry: f32 = Parameter::share(0.6),
    }
}

/// Groups of four rows swept together, so that no step waits for the one before it.
const CHAINS: usize = 4;

impl Operation for BandSmooth {
    const CATEGORY: Category = Category::Filter;
    const SOURCE: Option<&str> = Some("Shankel, Fractal Terrain Generation: Fault Formation (2000)");
    const COUNTS_CELLS: bool = true;

    async fn run(&self, terrain: &mut Terrain, _: &Context<'_>) -> Result<()> {
        let heights = &mut terrain.heights;
        let carry = splat(self.carry);
        let (width, height) = (heights.width, heights.height);
        let band_height = parallel::band_height(width, height).next_multiple_of(CHAINS * LANES);
        parallel::each(heights.values.chunks_mut(band_height * width), |band| along_rows(band, width, carry));
        for row in 1..height {
            let (north, south) = heights.values[(row - 1) * width..].split_at_mut(width);
            lanes::update(&mut south[..width], |at, height| lanes::lerp(height, lanes::load(north, at), carry));
        }
        for row in (1..height).rev() {
            let (north, south) = heights.values[(row - 1) * width..].split_at_mut(width);
            lanes::update(north, |at, height| lanes::lerp(height, lanes::load(south, at), carry));
        }
        Ok(())
    }
}

/// Smears whole rows east and then west.
fn along_rows(band: &mut [f32], width: usize, carry: f32x4) {
    let mut columns = vec![[f32x4::ZERO; CHAINS]; width.next_multiple_of(LANES)];
    for rows in band.chunks_mut(CHAINS * LANES * width) {
        let last = rows.len() / width - 1;
        for chain in 0..CHAINS {
            let lines: [_; LANES] =
                std::array::from_fn(|lane| &rows[(chain * LANES + lane).min(last) * width..][..width]);
            for (group, columns) in columns.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
                let turned = f32x4::transpose(std::array::from_fn(|lane| lanes::load(lines[lane], group * LANES)));
                (0..LANES).for_each(|lane| columns[lane][chain] = turned[lane]);
            }
        }
        let smear = |carried: [f32x4; CHAINS], column: &mut [f32x4; CHAINS]| {
            *column = std::array::from_fn(|chain| lanes::lerp(column[chain], carried[chain], carry));
            *column
        };
        let west = columns[0];
        let east = columns[..width].iter_mut().fold(west, smear);
        columns[..width].iter_mut().rfold(east, smear);
        for (chain, rows) in rows.chunks_mut(LANES * width).enumerate() {
            let mut lines: Vec<_> = rows.chunks_mut(width).collect();
            for (group, columns) in columns.as_chunks::<LANES>().0.iter().enumerate() {
                let turned = f32x4::transpose(std::array::from_fn(|lane| columns[lane][chain]));
                lines.iter_mut().zip(turned).for_each(|(line, values)| lanes::store(line, group * LANES, values));
            }
        }
    }
}
