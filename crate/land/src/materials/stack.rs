//! The weights of the materials: each covers those beneath it, paint covers those, and roads and rivers cover paint.

use std::rc::Rc;

use super::footprints::verge;
use super::material::{first_of, paving};
use super::rules::{self, THEME_MATERIALS, WATER, above};
use super::sites::noise_at;
use super::{Detail, LandCover, deposits};
use crate::field::Channel;
use crate::operations::Mask;
use crate::operations::mask::{Cover, Weights};
use crate::operations::prelude::*;
use crate::sculpt::Painting;

/// Paving of this share clears all of the forest.
const CLEARED_FROM: f32 = 0.4;

/// What the theme's rules give for one rectangle.
pub struct Nature {
    area: Rectangle,
    weights: Vec<Weights>,
    /// The chance of a tree on forest, and on open ground.
    growth: [Weights; 2],
}

pub struct Stack {
    /// For each material. They sum to one.
    pub weights: Vec<Weights>,
    pub paved: Weights,
}

impl LandCover<'_> {
    /// Only the weights from the `lowest` material up are worked out.
    pub(super) fn stack(&self, area: Rectangle, lowest: usize) -> Result<Stack> {
        let materials = &self.scenery.materials;
        let footprints = &self.scenery.features.footprints;
        let mut weights = self.ruled(area, lowest)?;
        lay_paint(&mut weights, self.paint(area)?)?;
        lay(&mut weights, first_of(materials, Detail::Water).unwrap_or(0), &footprints.flooded(self.frame(), area)?)?;
        let paved = footprints.paved(self.frame(), area, verge(self.rules.extent()))?;
        if !paved.is(0.0) {
            let cleared = paved.try_clone()?.map(|share| lanes::saturate(share / CLEARED_FROM));
            for index in (1..materials.len()).filter(|&index| materials[index].detail == Detail::Forest) {
                let felled = weights[index].try_clone()?.times(&cleared)?;
                change(&mut weights[index], |forest| forest.zip(&felled, |forest, felled| forest - felled))?;
                change(&mut weights[0], |bottom| bottom.plus(&felled))?;
            }
            lay(&mut weights, paving(materials), &paved)?;
        }
        Ok(Stack { weights, paved })
    }

    /// From the top down, so that what is wholly hidden is never worked out.
    fn ruled(&self, area: Rectangle, lowest: usize) -> Result<Vec<Weights>> {
        let materials = &self.scenery.materials;
        let mut weights = Vec::from_iter(materials.iter().map(|_| Weights::NONE));
        let mut open = Weights::FULL;
        // Where the list starts with the theme's own, their masks would only be multiplied out again.
        let natural = if lowest < WATER && self.starts_with_theme() { THEME_MATERIALS } else { 0 };
        for index in (lowest.max(natural)..materials.len()).rev() {
            if open.is(0.0) {
                return Ok(weights);
            }
            let mask = materials[index].mask.as_ref().filter(|_| index > 0);
            let share = mask.map_or(Ok(Weights::FULL), |mask| self.unrepeated(mask, area))?;
            if share.is(1.0) {
                weights[index] = std::mem::replace(&mut open, Weights::NONE);
            } else if !share.is(0.0) {
                weights[index] = share.times(&open)?;
                open = open.zip(&weights[index], |open, taken| open - taken)?.simplified();
            }
        }
        if natural > 0 && !open.is(0.0) {
            for (weight, own) in weights.iter_mut().zip(&self.nature(area)?.weights) {
                *weight = own.try_clone()?.times(&open)?;
            }
        }
        Ok(weights)
    }

    fn starts_with_theme(&self) -> bool {
        let masks = self.scenery.materials.iter().map(|material| material.mask.clone());
        masks.take(THEME_MATERIALS).skip(1).eq(rules::masks().into_iter().skip(1))
    }

    /// The share of each material that is paint.
    fn paint(&self, area: Rectangle) -> Result<Vec<Weights>> {
        let materials = &self.scenery.materials;
        let imported =
            |paint: &Option<Mask>| paint.as_ref().map_or(Ok(Weights::NONE), |mask| self.unrepeated(mask, area));
        let mut shares = materials.iter().map(|material| imported(&material.paint)).collect::<Result<Vec<_>>>()?;
        self.scenery.paint.each_cover(self.frame(), area, &mut |brush, part, cover| {
            let painted = materials.iter().position(|material| material.name == brush.material);
            // A stroke of a material that the list lacks waits for it to come back.
            if painted.is_none() && !brush.invert {
                return Ok(());
            }
            for (index, share) in shares.iter_mut().enumerate() {
                Painting::paint(share, f32::from(!brush.invert && painted == Some(index)), area, part, cover)?;
            }
            Ok(())
        })?;
        Ok(shares)
    }

    fn nature(&self, area: Rectangle) -> Result<Rc<Nature>> {
        if let Some(nature) = self.nature.borrow().as_ref().filter(|nature| nature.area == area) {
            return Ok(nature.clone());
        }
        let sites = self.sites(area)?;
        let noises = sites.noises(self)?;
        let mut grids =
            (0..THEME_MATERIALS + 2).map(|_| Grid::new(area.width, area.height)).collect::<Result<Vec<_>>>()?;
        sites.each(self.overview, |column, row, site| {
            // Without this V8 works the whole mix out again in each store's branch, which takes eight times as long.
            let mix = std::hint::black_box(self.rules.mix(site, noise_at(noises, column, row)));
            let (weights, growth) = grids.split_at_mut(THEME_MATERIALS);
            for (grid, values) in weights.iter_mut().zip(&mix.weights) {
                lanes::store(grid.row_mut(row), column, *values);
            }
            for (grid, values) in growth.iter_mut().zip(&mix.growth) {
                lanes::store(grid.row_mut(row), column, *values);
            }
        });
        deposits::lay(self, &sites, &mut grids)?;
        let mut weights = Vec::from_iter(grids.into_iter().map(Weights::of));
        let growth = [(); 2].map(|()| weights.remove(THEME_MATERIALS));
        let nature = Rc::new(Nature { area, weights, growth });
        self.nature.replace(Some(nature.clone()));
        Ok(nature)
    }

    /// The share of what lies beneath it in the theme's list that a material covers.
    pub(super) fn theme_mask(&self, cover: Cover, area: Rectangle) -> Result<Weights> {
        let index = rules::index_of(cover);
        if index == WATER {
            return self.streams(area);
        }
        let weights = &self.nature(area)?.weights;
        let total = weights[..=index].iter().try_fold(Weights::NONE, Weights::plus)?;
        total.zip(&weights[index], |total, own| own / lanes::max(total, splat(1e-6))).map(Weights::simplified)
    }

    /// The rivers that erosion's flow suggests. Those of `streams` are laid over the materials instead.
    pub(super) fn streams(&self, area: Rectangle) -> Result<Weights> {
        if !self.rules.guesses_rivers || self.terrain.channels.get(Channel::FLOW).is_none() {
            return Ok(Weights::NONE);
        }
        let mut grid = Grid::new(area.width, area.height)?;
        self.sites(area)?.each(self.overview, |column, row, site| {
            lanes::store(grid.row_mut(row), column, self.rules.stream(site));
        });
        Ok(Weights::of(grid))
    }

    /// The share of all materials of water, leaving out drawn rivers.
    pub(super) fn water_share(&self, area: Rectangle) -> Result<Weights> {
        let Some(lowest) = first_of(&self.scenery.materials, Detail::Water) else { return Ok(Weights::NONE) };
        let mut weights = self.ruled(area, lowest)?;
        lay_paint(&mut weights, self.paint(area)?)?;
        self.sum_of(&weights, |detail| detail == Detail::Water)
    }

    /// The chance of one of the theme's trees. Roads take no part, as objects keep off those exactly.
    pub(super) fn woods(&self, area: Rectangle) -> Result<Weights> {
        let mut weights = self.ruled(area, 0)?;
        let paint = self.paint(area)?;
        let spared =
            self.sum_of(&paint, |detail| detail != Detail::Forest)?.map(|share| 1.0 - above(share, 0.25, 0.25));
        lay_paint(&mut weights, paint)?;
        let [on_forest, on_open] = &self.nature(area)?.growth;
        let drift = self.rules.country.drift;
        let sand = self.sum_of(&weights, |detail| detail == Detail::Sand)?.map(|share| share * drift);
        // Grass that lies over other ground is a field or a lawn, which has no stray trees.
        let grass = self.sum_of(&weights[..1], |detail| detail == Detail::Grass)?;
        let lone = grass.plus(&sand)?.times(on_open)?;
        let chance = self.sum_of(&weights, |detail| detail == Detail::Forest)?.times(on_forest)?.plus(&lone)?;
        let density = self.rules.tree_density;
        Ok(chance.times(&spared)?.map(|chance| lanes::saturate(chance * density)).simplified())
    }

    pub(super) fn sum_of(&self, weights: &[Weights], is_counted: fn(Detail) -> bool) -> Result<Weights> {
        let counted = weights.iter().zip(&self.scenery.materials).filter(|(_, material)| is_counted(material.detail));
        counted.map(|(weights, _)| weights).try_fold(Weights::NONE, Weights::plus)
    }
}

fn change(weights: &mut Weights, change: impl FnOnce(Weights) -> Result<Weights>) -> Result<()> {
    *weights = change(std::mem::replace(weights, Weights::NONE))?;
    Ok(())
}

/// Lays one material over a share of all that is there.
fn lay(weights: &mut [Weights], material: usize, share: &Weights) -> Result<()> {
    if share.is(0.0) {
        return Ok(());
    }
    let kept = share.try_clone()?.inverted();
    weights.iter_mut().try_for_each(|weight| change(weight, |weight| weight.times(&kept)))?;
    change(&mut weights[material], |weight| weight.plus(share))
}

/// Shares that come to more than one are scaled down.
fn lay_paint(weights: &mut [Weights], shares: Vec<Weights>) -> Result<()> {
    let total = shares.iter().try_fold(Weights::NONE, Weights::plus)?;
    if total.is(0.0) {
        return Ok(());
    }
    let scale = total.try_clone()?.map(|total| 1.0 / lanes::max(total, f32x4::ONE));
    let kept = total.map(|total| 1.0 - lanes::saturate(total));
    for (weight, share) in weights.iter_mut().zip(shares) {
        change(weight, |weight| weight.times(&kept)?.plus(&share.times(&scale)?))?;
    }
    Ok(())
}
