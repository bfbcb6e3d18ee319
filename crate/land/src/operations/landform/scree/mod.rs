//! `scree`: cones of rubble below cliffs, and the rock that the cliffs lose to them.
//!
//! The cones are placed on a coarse grid that is the same at any resolution, and drawn exactly on the map's own.

mod cones;
mod stones;

use self::cones::{Cone, Hillside};
use self::stones::Stones;
use super::rock::{home, slopes};
use super::wanted::wanted_area;
use super::{leave, strips, working_frame};
use crate::field::resample::Interpolation;
use crate::field::{Channel, gaussian, resample};
use crate::operations::prelude::*;
use crate::operations::zoom::{MARGIN, Zoom, covering};

/// As a share of the extent.
const LARGEST_SIZE: f64 = 0.4;
/// Rubble this deep, in sizes, shelters the rock.
const BURYING_DEPTH: f64 = 0.04;
/// The share of the rock's roughness that shows in the rubble over it, and how broad that roughness is, in sizes.
const SHOWING_THROUGH: f32 = 0.27;
const SOFTENING: f64 = 0.025;
/// The coarse grid's cells in one size.
const CELLS_A_SIZE: f64 = 20.0;

parameters! {
    /// Sheds rubble from cliffs, and heaps it in cones below gullies and in aprons below walls. The cliffs lose only
    /// what is heaped.
    pub struct Scree {
        /// Another number gives other cones and boulders.
        seed: u32 = Parameter::seed(),
        /// Higher sheds more rubble, which climbs farther up the cliffs.
        amount: f32 = Parameter::number(1.0, 0.0, 2.0),
        /// About the length of the largest cones, held to 40% of the extent.
        size: f64 = Parameter::length(Fixed(240.0), LARGEST_SIZE),
        /// The slope that rubble rests at. Steeper ground sheds it.
        talus: f64 = Parameter::degrees(34.0, 10.0, 45.0),
        /// Higher strews more boulders, where the cells are small enough to show them.
        boulders: f32 = Parameter::share(0.4),
    }
}

impl Operation for Scree {
    const CATEGORY: Category = Category::Landform;

    fn cost(&self, frame: Frame) -> f64 {
        40.0 * frame.whole().work()
    }

    fn zoom(&self, overview: &Terrain, context: &Context) -> Result<Option<Zoom>> {
        let scree = self.held_to(overview.frame(), context);
        let (cones, steepness) = scree.cones(overview, context)?;
        let rubble = scree.rubble(&cones, overview, overview.heights.whole(), context.offset())?;
        let lost = covering(overview, shed(&steepness.heights, &rubble, scree.size, steepness.cell_size)?);
        Zoom::redraws(move |terrain, tile| {
            let near = Vec::from_iter(cones.iter().filter_map(|cone| cone.on(tile.raster)));
            let mut rubble = Grid::new(terrain.heights.width, terrain.heights.height)?;
            if !near.is_empty() {
                rubble = scree.rubble(&near, terrain, rubble.whole(), tile.context.offset())?;
                soften(&mut rubble, (SOFTENING * scree.size / terrain.cell_size).min(MARGIN as f64 / 4.0))?;
            }
            heap(terrain, rubble, lost.read(tile.raster, Interpolation::Cubic)?)
        })
    }

    async fn run(&self, terrain: &mut Terrain, context: &Context<'_>) -> Result<()> {
        let frame = terrain.frame();
        let scree = self.held_to(frame, context);
        let (cones, steepness) = scree.cones(terrain, context)?;
        let mut rubble = Grid::new(frame.width, frame.height)?;
        let area = wanted_area(terrain, context, 3.0 * scree.size);
        let offset = context.offset();
        let draw = |strip| Ok(vec![scree.rubble(&cones, terrain, strip, offset)?]);
        strips::fill(&mut [&mut rubble], area, context.progress.clone(), &draw).await?;
        soften(&mut rubble, SOFTENING * scree.size / frame.cell_size)?;
        let lost = shed(&steepness.heights, &rubble, scree.size, steepness.cell_size)?;
        heap(terrain, rubble, resample::cubic(&lost, frame.width, frame.height)?)
    }
}

impl Scree {
    fn held_to(&self, frame: Frame, context: &Context) -> Self {
        Self { size: self.size.min(LARGEST_SIZE * home(frame, context).extent()), ..*self }
    }

    /// With the coarse ground's slope, against the one that rubble rests at.
    fn cones(&self, terrain: &Terrain, context: &Context) -> Result<(Vec<Cone>, Terrain)> {
        let coarse = working_frame(terrain.frame(), self.size / CELLS_A_SIZE, 513);
        let heights = resample::cubic(&terrain.heights, coarse.width, coarse.height)?;
        let repose = libm::tan(self.talus.to_radians()) as f32;
        let mut steepness = slopes(&heights, coarse.cell_size)?;
        steepness.scale(1.0 / repose);
        let mut supply = steepness.try_clone()?;
        supply.map(|steepness| lanes::saturate(1.8 * (steepness - 1.3)));
        let cell_size = coarse.cell_size as f32;
        let hillside = Hillside {
            heights: &heights,
            cell_size,
            size: self.size as f32 / cell_size,
            repose: repose * cell_size,
            offset: context.offset().map(|metres| metres as f32 / cell_size),
        };
        Ok((hillside.cones(&supply, self.amount, self.seed)?, Terrain::of(steepness, coarse.cell_size)))
    }

    /// Its depth over `area`.
    fn rubble(&self, cones: &[Cone], terrain: &Terrain, area: Rectangle, offset: [f64; 2]) -> Result<Grid> {
        let mut rubble = Grid::new(area.width, area.height)?;
        cones.iter().for_each(|cone| cone.draw(&mut rubble, area, terrain));
        let stones = Stones { scree: self, frame: terrain.frame(), offset };
        stones.ripple(&mut rubble, area)?;
        stones.strew(&mut rubble, area)?;
        Ok(rubble)
    }
}

/// Some of the rock's shape shows through, and the edges are soft.
fn soften(rubble: &mut Grid, cells: f64) -> Result<()> {
    let softened = gaussian::blurred(rubble, cells)?;
    rubble.zip(&softened, |depth, soft| lanes::max(lanes::lerp(depth, soft, splat(SHOWING_THROUGH)), f32x4::ZERO));
    Ok(())
}

fn heap(terrain: &mut Terrain, rubble: Grid, mut lost: Grid) -> Result<()> {
    lost.zip(&rubble, |lost, heaped| heaped - lanes::max(lost, f32x4::ZERO));
    leave(terrain, Channel::SCREE, rubble)?;
    terrain.heights.add(&lost);
    Ok(())
}

/// The depth that the cliffs lose. Each heap is charged to the cliffs near it, so an edit changes nothing far away.
fn shed(steepness: &Grid, rubble: &Grid, size: f64, cell_size: f64) -> Result<Grid> {
    let sigma = (size / cell_size).max(2.0);
    let burying = (BURYING_DEPTH * size) as f32;
    let mut owed = resample::linear(rubble, steepness.width, steepness.height)?;
    // Walls wear back evenly, which keeps their edges. A bare plain at their foot loses nothing.
    let mut supply = steepness.try_clone()?;
    supply.zip(&owed, |steepness, depth| lanes::ease(steepness - 0.7) * lanes::ease(1.0 - depth / burying));
    gaussian::blur(&mut supply, 0.2 * sigma)?;
    // A crest is level too, but only along a line.
    let broad = gaussian::blurred(steepness, 1.5)?;
    supply.update(|column, row, share| {
        let is_off_plain = 2.5 * broad.lanes(column, row) - 0.9 + owed.lanes(column, row) / burying;
        lanes::ease(2.5 * share - 0.1) * lanes::ease(is_off_plain)
    });
    // Inside a rim of zeros a blur gives as much from one place to another as it does back, which keeps the volume.
    let spread = |grid: &Grid| {
        let mut rimmed = Grid::new(grid.width + 2, grid.height + 2)?;
        rimmed.paste(grid, 1, 1);
        gaussian::blur(&mut rimmed, sigma)?;
        rimmed.crop(Rectangle { column: 1, row: 1, ..grid.whole() })
    };

    owed.zip(&spread(&supply)?, |depth, near| depth / lanes::max(near, splat(1e-3)));
    let owed = spread(&owed)?;
    supply.zip(&owed, |supply, owed| supply * lanes::max(owed, f32x4::ZERO));
    Ok(supply)
}
