//! The example, split into the forms that patches are chosen and joined by, and the detail that rides on those.

use super::quilt::{FINISH, RADIUS, SMOOTHING};
use super::rings::Sheet;
use crate::field::{gaussian, resample};
use crate::operations::prelude::*;

const LEAST_SIDE: usize = 32;
/// A smaller count of sloping samples is a few specks on a level sheet.
const LEAST_SLOPING: usize = 256;
/// Water is ground that is this many times gentler than the example's mean.
const STILLNESS: f32 = 60.0;
/// The share of the nearby land's detail that covers water.
const OVER_WATER: f32 = 0.6;

pub fn check(example: &Terrain) -> Result<()> {
    let Grid { width, height, ref values } = example.heights;
    if width.min(height) < LEAST_SIDE {
        let least = format!("at least {LEAST_SIDE} samples along each side");
        return Err(Error::invalid("example", least, format!("{width} × {height}")));
    }
    let mut sloping = values.windows(width + 1).filter(|run| run[0] != run[1] || run[0] != run[width]);
    match sloping.nth(LEAST_SLOPING) {
        Some(_) => Ok(()),
        None => Err(Error::invalid("example", "land with hills or valleys", "level")),
    }
}

pub struct Example<'a> {
    source: &'a Grid,
    /// How many times it is enlarged. Its heights are kept as they were.
    pub scale: f32,
    /// Its width and height, in cells of the quilt.
    pub size: [f32; 2],
    /// As much as the quilt's cells can show.
    pub forms: Sheet,
    /// 1 on lakes and the sea, and 0 on land.
    pub water: Sheet,
}

impl<'a> Example<'a> {
    pub fn new(terrain: &'a Terrain, scale: f64, quilt_cell_size: f64) -> Result<Self> {
        let source = &terrain.heights;
        let cell_size = terrain.cell_size * scale / quilt_cell_size;
        let size = [source.width, source.height].map(|side| ((side - 1) as f64 * cell_size) as f32);
        let [width, height] = sides_for(source, size, 1.0);
        let mut forms = resample::cubic(source, width, height)?;
        gaussian::blur(&mut forms, SMOOTHING / cell_size.max(1.0))?;
        let water = Sheet::covering(water(source)?, size);
        Ok(Self { source, scale: scale as f32, size, forms: Sheet::covering(forms, size), water })
    }

    /// The forms, blurred by `sigma` cells of the quilt.
    pub fn blurred(&self, sigma: f64) -> Result<Sheet> {
        let density = (self.forms.grid.width - 1) as f64 / f64::from(self.size[0]);
        Ok(Sheet::covering(gaussian::blurred(&self.forms.grid, sigma * density)?, self.size))
    }

    /// What the finished quilt lacks, down to what a grid of `cell_size` cells of the quilt can show.
    pub fn detail(&self, cell_size: f32) -> Result<Sheet> {
        let [width, height] = sides_for(self.source, self.size, cell_size);
        let mut detail = resample::cubic(&self.blurred(FINISH)?.grid, width, height)?;
        detail.subtract_from(&resample::cubic(self.source, width, height)?);
        let shift = (0.3 * RADIUS * width as f32 / self.size[0]) as usize + 1;
        cover(&mut detail, &resample::linear(&self.water.grid, width, height)?, shift);
        Ok(Sheet::covering(detail, self.size))
    }
}

/// The samples for cells of `cell_size`, but no more than the source has.
fn sides_for(source: &Grid, [width, height]: [f32; 2], cell_size: f32) -> [usize; 2] {
    [(width, source.width), (height, source.height)]
        .map(|(side, most)| (((side / cell_size + 0.3) as usize) + 1).clamp(2, most))
}

fn water(source: &Grid) -> Result<Grid> {
    let mut rises = super::steepness(source)?;
    let sum: f64 = rises.rows().map(|line| f64::from(line.iter().sum::<f32>())).sum();
    let still = (sum / rises.values.len() as f64) as f32 / STILLNESS;
    rises.map(|rise| rise.simd_le(still) & f32x4::ONE);
    // Lone level samples lie on crests and in hollows.
    gaussian::blur(&mut rises, 1.2)?;
    rises.map(|share| lanes::ease(4.0 * share - 0.8));
    Ok(rises)
}

/// A patch is laid at a tilt, so its lakes must become land. Each takes the detail of dry ground nearby.
fn cover(detail: &mut Grid, water: &Grid, shift: usize) {
    let count = detail.values.len();
    let step = shift * (detail.width + 1);
    for (cell, &wetness) in water.values.iter().enumerate().filter(|(_, wetness)| **wetness > 0.0) {
        // Samples before this one have been covered already.
        let others = [cell + step, cell.wrapping_sub(step), cell + shift, cell.wrapping_sub(shift)];
        if let Some(other) =
            others.into_iter().find(|&other| other < count && (other < cell || water.values[other] == 0.0))
        {
            detail.values[cell] += wetness * OVER_WATER * detail.values[other];
        }
    }
}
