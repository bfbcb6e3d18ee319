//! A change of heights that can be made again on any ground, and to the bit on the ground that it was made on.

use crate::Result;
use crate::field::{Grid, HEIGHT_LIMIT, Raster, Rectangle, Terrain, lanes};

/// The zeros around a change, so that it is still zero beyond them when it is read between its samples.
const MARGIN: usize = 3;

/// Gives where two grids differ, the change there, and what adding that to `before` misses by rounding.
pub fn between(before: &Grid, after: &Grid) -> Result<(Rectangle, [Grid; 2])> {
    let area = differing(before, after).grown(MARGIN, after.whole());
    let mut sum = before.crop(area)?;
    let mut rounding = after.crop(area)?;
    let mut change = rounding.try_clone()?;
    change.zip(&sum, |after, before| limited(after - before));
    sum.add(&change);
    // Subtracting a zero could lose the sign of another.
    rounding.zip(&sum, |after, sum| sum.simd_eq(0.0).select(after, limited(after - sum)));
    Ok((area, [change, rounding]))
}

/// `heights` lie on `raster`, and the change has its corner at `origin`.
pub fn redo(heights: &mut Grid, raster: Raster, origin: [f64; 2], [change, rounding]: [&Terrain; 2]) -> Result<()> {
    let own = Raster { frame: change.frame(), origin };
    let area = raster.nearest(own.region());
    let part = raster.part(area);
    let is_aligned = part.local(origin).iter().all(|metres| metres.abs() < 1e-3 * part.frame.cell_size);
    if !is_aligned || part.frame != own.frame || rounding.frame() != own.frame {
        heights.zip(&own.cut(change, raster)?.heights, |height, change| limited(height + change));
        return Ok(());
    }
    let mut sum = heights.crop(area)?;
    sum.add(&change.heights);
    sum.zip(&rounding.heights, |sum, rounding| sum.simd_eq(0.0).select(rounding, limited(sum + rounding)));
    heights.paste(&sum, area.column, area.row);
    Ok(())
}

fn limited(heights: wide::f32x4) -> wide::f32x4 {
    lanes::clamp(heights, -HEIGHT_LIMIT, HEIGHT_LIMIT)
}

/// By their bits. Where they are the same, it is the first sample.
fn differing(before: &Grid, after: &Grid) -> Rectangle {
    let differ = |(before, after): (&f32, &f32)| before.to_bits() != after.to_bits();
    let of_row = |(row, (before, after)): (usize, (&[f32], &[f32]))| {
        let first = before.iter().zip(after).position(differ)?;
        let last = before.iter().zip(after).rposition(differ)?;
        Some(Rectangle { column: first, row, width: last + 1 - first, height: 1 })
    };
    let rows = before.rows().zip(after.rows()).enumerate().filter_map(of_row);
    rows.reduce(Rectangle::union).unwrap_or(Rectangle { column: 0, row: 0, width: 1, height: 1 })
}
