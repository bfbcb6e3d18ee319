//! The bent borders between basins, and between landscapes. Lengths are in pitches unless they say otherwise.

use super::layout::{Bends, Draw, Layout, Site};
use super::{Recipe, Window};
use crate::field::Region;
use crate::field::resample::Interpolation;
use crate::operations::prelude::*;

const BENDS: Bends = Bends { wavelength: 0.6, amplitude: 0.075, octaves: 4, draw: Draw::Borders };
/// How far to each side of a border the detail and the materials of two landscapes mingle.
pub const MINGLING: [f64; 2] = [-0.08, 0.08];
/// No depth is measured beyond this.
const DEEPEST: f64 = 0.7;

/// Those between the basins in a region.
pub struct Borders {
    pub window: Window,
    /// With their places from its corner.
    sites: Vec<(Site, [f32; 2])>,
    pushes: [Grid; 2],
    deepest: f32,
}

impl Borders {
    /// About how many metres each sample lies within the basins of some sites. It is below zero outside them.
    pub fn depths(&self, is_member: &dyn Fn(Site) -> bool) -> Result<Grid> {
        let Frame { width, height, cell_size } = self.window.frame;
        let sites = Vec::from_iter(self.sites.iter().map(|&(site, place)| (usize::from(is_member(site)), place)));
        Grid::from_lanes(width, height, |column, row| {
            let x = lanes::counting(column) * cell_size as f32 + self.pushes[0].lanes(column, row);
            let y = row as f32 * cell_size as f32 + self.pushes[1].lanes(column, row);
            let mut nearest = [splat(f32::MAX); 2];
            for &(side, [east, south]) in &sites {
                nearest[side] = lanes::min(nearest[side], (x - east) * (x - east) + (y - south) * (y - south));
            }
            lanes::clamp((nearest[0].sqrt() - nearest[1].sqrt()) * 0.5, -self.deepest, self.deepest)
        })
    }

    /// From 0 at the first of two depths to 1 at the second, on `window`. It is 2 by 2 where it is level.
    fn shares(&self, is_member: &dyn Fn(Site) -> bool, [from, to]: [f32; 2], window: Window) -> Result<Grid> {
        let mut shares = self.depths(is_member)?;
        shares.map(|depth| lanes::ease((depth - from) / (to - from)));
        match shares.level() {
            Some(share) => Grid::level_at(2, 2, share),
            None => window.read(shares, self.window, Interpolation::Linear),
        }
    }
}

impl Layout {
    pub fn borders(&self, region: Region) -> Result<Borders> {
        let window = self.field_around(region);
        let origin = window.origin();
        let local = |site: Site| (site, [0, 1].map(|axis| (self.place(site)[axis] - origin[axis]) as f32));
        let sites = self.sites_near(region, 1.0 + 2.0 * DEEPEST).into_iter().map(local).collect();
        Ok(Borders { window, sites, pushes: self.pushes(&BENDS, window)?, deepest: (DEEPEST * self.pitch) as f32 })
    }

    /// The landscapes on `window`, lowest first, each with the share that it covers of those before it. The first covers all.
    /// A share runs from 0 to 1 between two `depths` within its basins.
    pub fn landscapes_on(&self, window: Window, depths: [f64; 2]) -> Result<Vec<(&Recipe, Option<Grid>)>> {
        let mut present = vec![(&self.recipes[0], None)];
        if self.recipes.len() == 1 {
            return Ok(present);
        }
        let borders = self.borders(window.region())?;
        let depths = depths.map(|pitches| (pitches * self.pitch) as f32);
        let mut above = borders.shares(&|site| self.landscape(site) > 0, depths, window)?;
        for (index, recipe) in self.recipes.iter().enumerate().skip(1) {
            let shares =
                std::mem::replace(&mut above, borders.shares(&|site| self.landscape(site) > index, depths, window)?);
            match shares.level() {
                // The next covers all of it.
                _ if shares == above => {}
                Some(1.0) => present = vec![(recipe, None)],
                _ => present.push((recipe, Some(shares))),
            }
        }
        Ok(present)
    }
}
