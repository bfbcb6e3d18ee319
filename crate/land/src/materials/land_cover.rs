//! A terrain under its scenery, and what any mask is on it.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use super::sites::Sites;
use super::stack::Nature;
use super::{Overview, PaintedMask, Rules, Scenery};
use crate::field::footprint::{Footprint, distances};
use crate::field::{Channel, Region, Strided};
use crate::operations::Mask;
use crate::operations::mask::{Evaluator, Landmark, Surroundings, Weights};
use crate::operations::prelude::*;
use crate::operations::repeat::Repeat;
use crate::operations::roads::portals;

/// The color map's greatest size. Finer detail shows through the light alone.
const LARGEST: usize = 2049;
/// The places that are worked out together, which keeps their grids in the processor's cache.
pub(super) const TILE: [usize; 2] = [128, 64];
/// The share of a symmetric map's side over which its copies fade into each other.
const SEAM: f64 = 0.02;

/// How many samples lie between the texels of a terrain's color map.
pub fn color_stride(frame: Frame) -> usize {
    (frame.size() - 1).div_ceil(LARGEST - 1)
}

/// What it gives for a place does not depend on the rectangle that was asked for.
pub struct LandCover<'a> {
    pub(super) terrain: &'a Terrain,
    pub scenery: &'a Scenery,
    pub(super) overview: &'a Overview,
    pub rules: Rules,
    pub(super) evaluator: Evaluator<'a>,
    /// Those of the last rectangle.
    sites: RefCell<Option<Rc<Sites>>>,
    pub(super) nature: RefCell<Option<Rc<Nature>>>,
    mouths: OnceCell<Vec<Footprint>>,
}

impl<'a> LandCover<'a> {
    /// With a place for each of the terrain's samples.
    pub fn new(terrain: &'a Terrain, scenery: &'a Scenery, overview: &'a Overview) -> Self {
        Self::strided(terrain, scenery, overview, 1)
    }

    /// On the color map's grid, which is where objects are placed from.
    pub fn of_color_map(terrain: &'a Terrain, scenery: &'a Scenery, overview: &'a Overview) -> Self {
        Self::strided(terrain, scenery, overview, color_stride(terrain.frame()))
    }

    /// With a place for each `stride` samples.
    pub fn strided(terrain: &'a Terrain, scenery: &'a Scenery, overview: &'a Overview, stride: usize) -> Self {
        // Patterns count from the document's origin, so that a crop leaves them where they are.
        let home = Region::of(terrain.frame()).seen_from(scenery.origin);
        let context = Context { assets: Some(&scenery.assets), home: Some(home), ..Context::default() };
        let rules = Rules::new(scenery, overview, terrain.frame());
        // A snow line that the user has set still counts.
        let has_own_snow = terrain.channels.get(Channel::SNOW).is_some() && scenery.style.snow_line.is_none();
        Self {
            terrain,
            scenery,
            overview,
            rules: if has_own_snow { rules.without_snow() } else { rules },
            evaluator: Evaluator::for_finished(Strided::new(terrain, stride), context, &overview.blocks),
            sites: RefCell::default(),
            nature: RefCell::default(),
            mouths: OnceCell::new(),
        }
    }

    /// Of its places. Rectangles count these.
    pub fn frame(&self) -> Frame {
        self.evaluator.land.frame
    }

    /// `mask` must be one that its scenery's names allow.
    pub fn mask(&self, mask: &Mask, area: Rectangle) -> Result<Grid> {
        self.by_tiles(area, &|tile| self.unrepeated(mask, tile))?.into_grid(area)
    }

    /// A hole is open where this is at least a half.
    pub fn holes(&self, area: Rectangle) -> Result<Weights> {
        match self.scenery.has_holes() {
            true => self.by_tiles(area, &|tile| self.painted(&self.scenery.holes, tile))?.greatest(self.mouths(area)?),
            false => Ok(Weights::NONE),
        }
    }

    /// Where the ground would close a tunnel.
    fn mouths(&self, area: Rectangle) -> Result<Weights> {
        let cell_size = self.frame().cell_size;
        let roads = &self.scenery.features.roads;
        let mouths =
            self.mouths.get_or_init(|| roads.iter().flat_map(|road| portals::holes(road, self.terrain)).collect());
        let open =
            |away: Grid| Weights::Varied(away).map(|metres| lanes::saturate(0.5 - metres / (2.0 * cell_size as f32)));
        Ok(distances(mouths, self.frame(), area, cell_size)?.map_or(Weights::NONE, open))
    }

    /// Whether a place in metres lies in a hole.
    pub fn is_hole(&self, x: f64, y: f64) -> Result<bool> {
        let frame = self.frame();
        let area = frame.around(x, y, 1.01 * frame.cell_size);
        if area.width.min(area.height) < 2 {
            return Ok(false);
        }
        let cells = |metres: f64, first: usize| splat((metres / frame.cell_size - first as f64) as f32);
        Ok(self.holes(area)?.linear(cells(x, area.column), cells(y, area.row)).to_array()[0] >= 0.5)
    }

    pub(super) fn unrepeated(&self, mask: &Mask, area: Rectangle) -> Result<Weights> {
        self.evaluator.weights(mask, area, Some(self))
    }

    pub(super) fn painted(&self, PaintedMask { rule, painting }: &PaintedMask, area: Rectangle) -> Result<Weights> {
        let ruled = rule.as_ref().map_or(Ok(Weights::NONE), |rule| self.unrepeated(rule, area))?;
        painting.over(ruled, self.frame(), area)
    }

    pub(super) fn sites(&self, area: Rectangle) -> Result<Rc<Sites>> {
        let kept = self.sites.take().filter(|sites| sites.area == area);
        let sites = kept.map_or_else(|| Sites::new(self, area).map(Rc::new), Ok)?;
        self.sites.replace(Some(sites.clone()));
        Ok(sites)
    }

    fn by_tiles(&self, area: Rectangle, weights: &dyn Fn(Rectangle) -> Result<Weights>) -> Result<Weights> {
        let mut whole = Grid::new(area.width, area.height)?;
        for tile in area.tiles(TILE) {
            let own = self.repeated(tile, &|tile| Ok(vec![weights(tile)?]))?.remove(0);
            if !own.is(0.0) {
                whole.paste(&own.into_grid(tile)?, tile.column - area.column, tile.row - area.row);
            }
        }
        Ok(Weights::of(whole))
    }

    /// On a symmetric map, what `values` gives for the part that the rest repeats.
    pub(super) fn repeated(
        &self,
        area: Rectangle,
        values: &dyn Fn(Rectangle) -> Result<Vec<Weights>>,
    ) -> Result<Vec<Weights>> {
        let frame = self.frame();
        let repeat = self.scenery.repeat.map(|repeat| Repeat::of(repeat.mode, frame.into()));
        let Some(repeat) = repeat.filter(|repeat| repeat.area(frame) == frame.whole()) else { return values(area) };
        let [west, north] = repeat.mode.shares([frame.width, frame.height], SEAM * (frame.size() - 1) as f64);
        let mut sums = Vec::new();
        for copy in Repeat::copies(Some(repeat)) {
            let source = copy.inverse().rectangle(area, frame.whole());
            // Shares only fall to the east and to the south.
            if west[source.column] * north[source.row] == 0.0 {
                continue;
            }
            let share = |column, row| lanes::load(&west, source.column + column) * north[source.row + row];
            let shares = Weights::of(Grid::from_lanes(source.width, source.height, share)?);
            let copied = |weights: Weights| match weights.times(&shares)? {
                Weights::Varied(grid) => copy.grid(&grid).map(Weights::Varied),
                even => Ok(even),
            };
            let mut earlier = std::mem::take(&mut sums).into_iter();
            for weights in values(source)? {
                sums.push(copied(weights)?.plus(&earlier.next().unwrap_or(Weights::NONE))?);
            }
        }
        Ok(sums)
    }
}

impl Surroundings for LandCover<'_> {
    fn repeat(&self) -> Option<Repeat> {
        self.scenery.repeat
    }

    fn footprints(&self, of: Landmark) -> &[Footprint] {
        self.scenery.features.footprints.of(of)
    }

    fn water(&self, of: Landmark, area: Rectangle) -> Result<Weights> {
        let cell_size = self.frame().cell_size;
        let beneath = |level: &(dyn Fn(usize, usize) -> f32x4 + Sync)| {
            let mut grid = self.evaluator.land.heights(area)?;
            grid.update(|column, row, height| height.simd_lt(level(area.column + column, area.row + row)) & f32x4::ONE);
            Ok(Weights::of(grid))
        };
        let sea_level = splat(self.scenery.sea_level);
        let levels = &self.overview.levels;
        match of {
            Landmark::Sea => beneath(&|_, _| sea_level),
            Landmark::Lake => beneath(&|column, row| levels.guessed_from(column, row, cell_size))?
                .greatest(self.laid_lakes(area, 0.0)?),
            Landmark::River => self.streams(area),
            _ => Ok(Weights::NONE),
        }
    }

    fn afar(&self, mask: &Mask, area: Rectangle) -> Result<Option<Weights>> {
        self.overview.outer.as_ref().map_or(Ok(None), |outer| outer.weights(mask, self.frame(), area))
    }

    fn look_up(&self, rule: &Mask, area: Rectangle) -> Result<Weights> {
        match rule {
            Mask::Named(reference) => self.painted(self.scenery.named_mask(&reference.name)?, area),
            Mask::Region(rule) => self.in_regions(rule, area),
            Mask::Theme(theme) => self.theme_mask(theme.cover, area),
            Mask::Material(reference) => {
                let index = self.scenery.material_index(&reference.name)?;
                Ok(self.stack(area, index)?.weights.swap_remove(index))
            }
            _ => self.woods(area),
        }
    }
}
