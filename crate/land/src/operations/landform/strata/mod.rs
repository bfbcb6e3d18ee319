//! `strata`: soft beds are worn back from under hard ones, thick beds first and then the thinner beds within them.

mod beds;

use self::beds::Pile;
use super::blocks::zigzag;
use super::crags::slopes;
use super::{leave, strips, wanted_area, working_frame};
use crate::field::random::stream;
use crate::field::resample::{Inset, Interpolation};
use crate::field::{Channel, Region, gaussian, resample};
use crate::operations::generate::noise::Noise;
use crate::operations::prelude::*;

/// Each order of beds is so many times thinner than the last.
const THINNING: f64 = 3.6;
const MOST_ORDERS: usize = 4;
/// The wavelengths of folds, of thickening and thinning, and of notches, in thicknesses.
const FOLD_LENGTH: f64 = 40.0;
const LENS_LENGTH: f64 = 11.0;
const NOTCH_LENGTH: f64 = 3.0;
/// A cliff is at least this many cells across, or its edge would be a staircase.
const NARROWEST_CLIFF: f32 = 1.8;
/// A slope of 45° can be cut down by so many thicknesses, and one half as steep by a quarter of that.
const DEEPEST_CUT: f64 = 3.0;

parameters! {
    /// Lays the land in beds of rock. Hard beds stand as cliffs, and soft ones wear back to slopes and benches.
    pub struct Strata {
        /// Another number gives other beds.
        seed: u32 = Parameter::seed(),
        /// Higher cuts taller cliffs and flatter benches. At 0 only the hardness is set.
        amount: f32 = Parameter::share(0.6),
        /// The usual height from one main cliff to the next. Thinner beds lie within.
        thickness: f64 = Parameter::length(Fixed(120.0), 0.1),
        /// The share of the rock that is hard. Higher gives more cliff and less slope.
        cliffs: f32 = Parameter::share(0.5),
        /// How steeply the beds tilt.
        dip: f64 = Parameter::degrees(12.0, 0.0, 90.0),
        /// The way that the beds tilt down, clockwise from north.
        direction: f64 = Parameter::degrees(150.0, 0.0, 360.0),
        /// How far folds lift and lower the beds.
        folds: f32 = Parameter::distance(Fixed(30.0), 0.05),
        /// Higher makes cliffs thin out and break off. Lower keeps them running for miles.
        breaks: f32 = Parameter::share(0.5),
        /// The height of the top of a thick, hard bed, in the middle of the map. Set it to a plateau's for cap rock.
        cap: f32 = Parameter::height(Fixed(0.0)).advanced(),
        /// How well the rock stands up to the erosion above this layer, on average.
        hardness: f32 = Parameter::share(0.5).advanced(),
        /// Higher sets the hardness of hard and soft beds farther apart.
        variation: f32 = Parameter::share(0.6).advanced(),
    }
}

impl Operation for Strata {
    const CATEGORY: Category = Category::Landform;

    fn cost(&self, frame: Frame) -> f64 {
        (if self.amount == 0.0 { 2.0 } else { 50.0 }) * frame.whole().work()
    }

    async fn run(&self, terrain: &mut Terrain, context: &Context<'_>) -> Result<()> {
        let own = terrain.frame();
        let cuts = self.amount > 0.0;
        let coarse = working_frame(own, self.thickness / 4.0, 257);
        let smooth = resample::cubic(&terrain.heights, coarse.width, coarse.height)?;

        let floor = floor(&smooth, coarse.cell_size, self.thickness)?;
        let site = Site {
            strata: self,
            frame: coarse,
            offset: context.offset(),
            middle: context.home.unwrap_or(Region::of(own)).center(),
        };
        let mut crossings = slopes(&site.levels(&site.bedding(coarse.whole())?, &smooth)?, coarse.cell_size)?;
        gaussian::blur(&mut crossings, 1.5)?;
        let frame = if cuts { own } else { coarse };
        let rock = Rock {
            site: Site { frame, ..site },
            heights: if cuts { &terrain.heights } else { &smooth },
            floor: resample::cubic(&floor, frame.width, frame.height)?,
            crossings,
        };
        let area = if cuts { wanted_area(own, context, 2.0 * coarse.cell_size) } else { frame.whole() };
        let mut heights = rock.heights.try_clone()?;
        let mut hardness = Grid::level_at(frame.width, frame.height, self.hardness)?;
        let progress = context.progress.clone();
        strips::fill(&mut [&mut heights, &mut hardness], area, progress, &|strip| rock.worn(strip)).await?;
        drop(rock);
        leave(terrain, Channel::HARDNESS, hardness)?;
        if cuts {
            // Rock is bare where it is steep, and steeper than it was.
            let mut outcrop = slopes(&heights, own.cell_size)?;
            let before = slopes(&terrain.heights, own.cell_size)?;
            outcrop.zip(&before, |now, before| lanes::ease(2.5 * now - 1.3) * lanes::ease(4.0 * (now - before)));
            leave(terrain, Channel::OUTCROP, outcrop)?;
            terrain.heights.paste(&heights, 0, 0);
        }
        Ok(())
    }
}

/// How low each place may be cut: the least of parabolas that stand on the ground around it. Level ground and the
/// floors of valleys are their own floor, so no cut digs a moat beside them.
fn floor(heights: &Grid, cell_size: f64, thickness: f64) -> Result<Grid> {
    let curve = (cell_size * cell_size / (4.0 * DEEPEST_CUT * thickness)) as f32;
    let reach =
        (1.5 * DEEPEST_CUT * thickness / cell_size).ceil().min(heights.width.max(heights.height) as f64) as usize;
    let mut floor = heights.try_clone()?;
    // Down the columns, and again after turning them into rows.
    for _ in 0..2 {
        let lowered = Grid::from_lanes(floor.width, floor.height, |column, row| {
            let near = row.saturating_sub(reach)..(row + reach + 1).min(floor.height);
            near.fold(floor.lanes(column, row), |least, other| {
                lanes::min(least, floor.lanes(column, other) + curve * row.abs_diff(other).pow(2) as f32)
            })
        })?;
        floor = Grid::from_rows(lowered.height, lowered.width, |column, line| {
            line.iter_mut().enumerate().for_each(|(row, value)| *value = lowered.at(column, row));
        })?;
    }
    // Smoothed and lifted a little, it can be enlarged without dipping under a plain.
    gaussian::blur(&mut floor, 1.0)?;
    floor.map(|height| height + (0.002 * thickness) as f32);
    Ok(floor)
}

/// Where the beds lie under a grid.
struct Site<'a> {
    strata: &'a Strata,
    frame: Frame,
    offset: [f64; 2],
    /// The place that the beds tilt about.
    middle: [f64; 2],
}

impl Site<'_> {
    fn noise(&self, index: u32, wavelength: f64, octaves: u32, area: Rectangle) -> Result<Grid> {
        // Only the octaves that the grid can show.
        let shown = ((wavelength / self.frame.cell_size / 2.5) as u32).max(2).ilog2();
        let noise = Noise::plain(stream(self.strata.seed, index), wavelength, octaves.min(shown));
        noise.moved(self.offset).roughly_over(self.frame, area)
    }

    /// The level in the pile of beds at height zero.
    fn bedding(&self, area: Rectangle) -> Result<Grid> {
        let Strata { dip, direction, folds, thickness, cap, .. } = *self.strata;
        let (sine, cosine) = libm::sincos(dip.to_radians());
        let (east, north) = libm::sincos(direction.to_radians());
        let cell_size = self.frame.cell_size;
        let corner = -sine * (east * self.middle[0] - north * self.middle[1]) - cosine * f64::from(cap);
        let across = (sine * east * cell_size) as f32;
        let mut bedding = self.noise(0, FOLD_LENGTH * thickness, 2, area)?;
        bedding.update(|column, row, fold| {
            let start = corner - sine * north * cell_size * (area.row + row) as f64;
            fold * folds + lanes::counting(area.column + column) * across + start as f32
        });
        Ok(bedding)
    }

    /// The level in the pile of beds at each height.
    fn levels(&self, bedding: &Grid, heights: &Grid) -> Result<Grid> {
        let upright = libm::cos(self.strata.dip.to_radians()) as f32;
        let mut levels = bedding.try_clone()?;
        levels.zip(heights, |bedding, height| bedding + height * upright);
        Ok(levels)
    }
}

struct Rock<'a> {
    site: Site<'a>,
    heights: &'a Grid,
    floor: Grid,
    /// The metres of beds that the smoothed ground crosses in a metre, on a coarse grid.
    crossings: Grid,
}

impl Rock<'_> {
    /// A strip's new heights and its hardness.
    fn worn(&self, strip: Rectangle) -> Result<Vec<Grid>> {
        let Strata { seed, amount, cliffs, breaks, variation, .. } = *self.site.strata;
        // Each order looks one sample farther.
        let area = strip.grown(MOST_ORDERS, self.site.frame.whole());
        let bedding = self.site.bedding(area)?;
        let floor = self.floor.crop(area)?;
        let mut heights = self.heights.crop(area)?;
        let mut hardness = Grid::level_at(area.width, area.height, self.site.strata.hardness)?;
        let origin = self.site.frame.region_of(area).corner();
        let frame = Frame { width: area.width, height: area.height, ..self.site.frame };
        let crossings = Inset { frame, origin, outer: self.site.frame.far_corner() }
            .read(&self.crossings, Interpolation::Linear)?;
        let mut hillsides = crossings.try_clone()?;
        let mut thickness = self.site.strata.thickness;
        let mut contrast = variation;
        let mut amount = amount;
        let mut breaks = breaks;
        for order in 0..MOST_ORDERS as u32 {
            if order > 0 && (thickness < 0.7 * self.site.frame.cell_size || amount == 0.0) {
                break;
            }
            let pile = Pile::new(stream(seed, 20 + order), thickness, cliffs);
            let lenses = self.site.noise(1 + order, LENS_LENGTH * thickness, 3, area)?;
            let notches = self.site.noise(10 + order, NOTCH_LENGTH * thickness, 4, area)?;
            let levels = self.site.levels(&bedding, &heights)?;
            let rises = slopes(&levels, 1.0)?;
            for row in 0..area.height {
                let hardness = hardness.row_mut(row);
                let hillsides = hillsides.row_mut(row);
                lanes::update(heights.row_mut(row), |column, height| {
                    let bed = pile.at(levels.lanes(column, row));
                    let cell =
                        lanes::max(rises.lanes(column, row), crossings.lanes(column, row) * frame.cell_size as f32)
                            / bed.thickness;
                    let shown = lanes::ease(1.5 - 3.2 * cell);
                    let lenses = lenses.lanes(column, row);
                    let lens = zigzag(0.6 * lenses + bed.phase) + 1.2 * lenses - 0.4 * breaks;
                    let hillside = lanes::min(lanes::load(hillsides, column), f32x4::ONE);
                    let hard = lanes::clamp(bed.hard_share * (1.0 + 1.6 * breaks * lens), 0.0, 0.88);
                    let notch = notches.lanes(column, row);
                    let rim = 1.0 - 0.17 * hillside * lanes::saturate(0.8 - notch.abs());
                    let width = lanes::max(
                        NARROWEST_CLIFF * cell,
                        hillside * (0.16 + 0.2 * lanes::saturate(0.4 * notch + breaks - 0.5 * lens)) + 0.02,
                    );
                    let cliff = hard
                        * amount
                        * shown
                        * lanes::ease(if order == 0 { 7.0 * hillside } else { 2.0 * hillside - 0.5 * breaks });
                    let bench = cliff * (1.6 - 0.62 * cliff);
                    let up = bed.position;
                    let cut = up * lanes::lerp(bench, cliff, up) * lanes::ease((rim - up) / width) * bed.thickness;
                    let room = lanes::max(height - floor.lanes(column, row), f32x4::ZERO);
                    let cut = cut * (room / (room * room + cut * cut + 1e-12).sqrt());
                    lanes::store(
                        hillsides,
                        column,
                        hillside * lanes::ease(up / (bench + width)) * lanes::ease((1.0 - up) / width),
                    );
                    let exposed = up - cut / bed.thickness;
                    let edge = lanes::max(cell, splat(0.08));
                    let is_hard = lanes::ease((exposed + hard - 1.0) / edge + 0.5) + lanes::ease(1.0 - exposed / edge);
                    let change = (lanes::saturate(lanes::min(is_hard, 12.0 * hard)) - cliffs) * shown * contrast;
                    lanes::store(hardness, column, lanes::saturate(lanes::load(hardness, column) + change));
                    height - cut
                });
            }
            thickness /= THINNING;
            contrast *= 0.4;
            amount *= 0.75;
            breaks += 0.4 * (1.0 - breaks);
        }
        let inner = strip.seen_from(area);
        Ok(vec![heights.crop(inner)?, hardness.crop(inner)?])
    }
}
