//! Shapes the ground for roads and pads, and keeps each off the others and off its own spans.

use super::banks::{self, Piece};
use super::{Bank, Line, MARGIN, Plot, Route, Run, Site, Span, Work};
use crate::field::Region;
use crate::field::footprint::{Footprint, distances};
use crate::operations::prelude::*;
use crate::operations::shape::{pad, path::shoulders};
use crate::operations::{Category, Runnable};

const TILE: [usize; 2] = [32, 32];
/// How much the ground may change for each metre from what it must leave alone.
const RETAINING: f32 = 1.5;
/// In metres. Farther from that, it may change as it likes.
const FARTHEST_RETAINED: f64 = 50.0;
/// In metres: how far beneath a bridge the ground is cut back.
const HEADROOM: f32 = 0.1;

pub struct Earthworks {
    frame: Frame,
    /// What is there, and stays.
    standing: Vec<Footprint>,
    /// Ground that stands above these is cut away, and none is filled.
    clearings: Vec<Piece>,
    /// In the order that they are laid.
    parts: Vec<Part>,
}

struct Part {
    form: Form,
    flats: Vec<Footprint>,
    corridors: Vec<Footprint>,
    /// From its flats to the farthest ground that it changes.
    reach: f64,
}

enum Form {
    Banks(Vec<Piece>),
    Shoulders { line: Line, levels: Vec<f32>, stretches: Vec<usize>, width: f64 },
    Pad { plot: Plot, shoulder: f64 },
}

impl Earthworks {
    pub(super) fn new(frame: Frame, standing: &[Work]) -> Self {
        let standing = standing.iter().flat_map(|work| work.flats(frame.cell_size)).collect();
        Self { frame, standing, clearings: Vec::new(), parts: Vec::new() }
    }

    /// Those of a work that was designed on an overview, for one tile. `shoulder` is a pad's.
    pub fn of_designed(work: &Work, shoulder: f64, standing: &[Work], site: &Site) -> Self {
        let frame = site.terrain.frame();
        let mut earthworks = Self::new(frame, standing);
        let near = Region::of(frame).grown(FARTHEST_RETAINED.max(Region::of(frame).extent()));
        earthworks.standing.retain(|flat| flat.bounds(0.0).meets(near));
        match work {
            Work::Pad(plot) => earthworks.add_pad(plot, shoulder),
            Work::Road(route) => {
                let is_near = |stretch: usize| route.footprint(stretch, frame.cell_size).bounds(0.0).meets(near);
                earthworks.add_bridges(route, &is_near, site);
                let standing = earthworks.standing.len();
                earthworks.add_stretches(route, &is_near, site);
                earthworks.standing.truncate(standing);
            }
        }
        earthworks
    }

    /// An overview's valleys are wider than a tile's, so ground may stand in a bridge's way.
    fn add_bridges(&mut self, route: &Route, is_laid: &dyn Fn(usize) -> bool, site: &Site) {
        let Some(deck) = &route.deck else { return };
        let kinds = deck.kinds();
        let stretches = Vec::from_iter((0..kinds.len()).filter(|&at| kinds[at] == Span::Bridge && is_laid(at)));
        let slope = if let Bank::Slope(slope) = deck.bank { slope } else { RETAINING.into() };
        let beneath = Vec::from_iter(deck.levels.iter().map(|level| level - HEADROOM));
        self.clearings.extend(Piece::all_of(&route.line(self.frame.cell_size), &beneath, &stretches, slope, site));
    }

    pub(super) fn add_road(&mut self, route: &Route, site: &Site) {
        self.add_stretches(route, &|_| true, site);
    }

    /// Lays a road again around the stations that have `moved`, and where it is no longer a span as it was `before`.
    pub(super) fn regrade(&mut self, route: &Route, before: &[Span], moved: &[bool], site: &Site) {
        let line = route.line(self.frame.cell_size);
        let kinds = route.kinds();
        let mut is_laid = vec![false; line.last()];
        for station in (0..=line.last()).filter(|&at| moved[at] || before.get(at) != kinds.get(at)) {
            // The round end of a stretch that stays must not lie on one that moves.
            let [from, to] =
                [-2.0, 2.0].map(|halves| line.foot_at(line.along[station] + halves * line.halves[station]));
            is_laid[from.stretch..=to.stretch].fill(true);
        }
        self.add_stretches(route, &|stretch| is_laid[stretch], site);
    }

    fn add_stretches(&mut self, route: &Route, is_laid: &dyn Fn(usize) -> bool, site: &Site) {
        let Some(deck) = &route.deck else { return };
        let cell_size = self.frame.cell_size;
        let line = route.line(cell_size);
        let kinds = deck.kinds();
        let on_ground = (0..line.last()).filter(|&stretch| kinds[stretch] == Span::Ground);
        let (mut stretches, kept): (Vec<_>, Vec<_>) = on_ground.partition(|&stretch| is_laid(stretch));
        self.standing.extend(kept.into_iter().map(|stretch| route.footprint(stretch, cell_size)));
        let flats = stretches.iter().map(|&stretch| route.footprint(stretch, cell_size)).collect();
        // The ground at an abutment is read from samples beyond it, so the road's slope must go on over those.
        for Run { from, to, .. } in deck.spans.iter().copied() {
            let is_after =
                |stretch: &usize| from > 0 && is_laid(from - 1) && line.along[*stretch] - line.along[from] < cell_size;
            let is_before = |stretch: &usize| {
                to < line.last() && is_laid(to) && line.along[to] - line.along[stretch + 1] < cell_size
            };
            stretches.extend((from..to).filter(|stretch| is_after(stretch) || is_before(stretch)));
        }
        stretches.sort_unstable();
        let (form, reach) = match deck.bank {
            Bank::Slope(slope) => {
                let pieces = Piece::all_of(&line, &deck.levels, &stretches, slope, site);
                let reach = pieces.iter().map(|piece| piece.reach).fold(0.0, f64::max);
                (Form::Banks(pieces), reach)
            }
            Bank::Width(width) => (Form::Shoulders { line, levels: deck.levels.clone(), stretches, width }, width),
        };
        self.parts.push(Part { form, flats, corridors: route.corridors(cell_size), reach });
    }

    pub(super) fn add_pad(&mut self, plot: &Plot, shoulder: f64) {
        let flats = vec![plot.flat(self.frame.cell_size)];
        let form = Form::Pad { plot: plot.clone(), shoulder };
        self.parts.push(Part { form, flats, corridors: Vec::new(), reach: shoulder });
    }

    /// All that it may change.
    pub fn area(&self) -> Rectangle {
        self.parts.iter().map(|part| part.area(self.frame)).fold(Rectangle::EMPTY, Rectangle::union)
    }

    pub fn lay(&self, terrain: &mut Terrain) -> Result<()> {
        if !self.clearings.is_empty() {
            let before = terrain.heights.try_clone()?;
            banks::lay(&self.clearings, terrain);
            terrain.heights.zip(&before, lanes::min);
        }
        let mut standing = self.standing.clone();
        for part in &self.parts {
            part.lay_beside(&[&standing[..], &part.corridors].concat(), terrain)?;
            standing.extend(&part.flats);
        }
        Ok(())
    }
}

impl Part {
    /// Boxes that hold all that it may change.
    fn bounds(&self, frame: Frame) -> Vec<Region> {
        match &self.form {
            Form::Banks(pieces) => pieces.iter().map(Piece::bounds).collect(),
            _ => self.flats.iter().map(|flat| flat.bounds(self.reach + frame.cell_size)).collect(),
        }
    }

    fn area(&self, frame: Frame) -> Rectangle {
        let bounds = self.bounds(frame).into_iter().reduce(Region::union);
        bounds.map_or(Rectangle::EMPTY, |bounds| frame.covering(bounds.corner(), bounds.far_corner()))
    }

    /// Leaves the `kept` ground as it is, and runs up to that at a slope.
    fn lay_beside(&self, kept: &[Footprint], terrain: &mut Terrain) -> Result<()> {
        let frame = terrain.frame();
        let limit = self.reach.min(FARTHEST_RETAINED.max(4.0 * frame.cell_size)) + MARGIN * frame.cell_size;
        let area = self.area(frame);
        let bounds = self.bounds(frame);
        let mut shared = Vec::new();
        for band in area.tiles([area.width.max(1), TILE[1]]) {
            let region = frame.region_of(band);
            let near = |footprints: &[Footprint]| {
                Vec::from_iter(footprints.iter().filter(|footprint| footprint.bounds(limit).meets(region)).copied())
            };
            let kept = near(kept);
            if kept.is_empty() {
                continue;
            }
            let own = near(&self.flats);
            let bounds = Vec::from_iter(bounds.iter().filter(|bounds| bounds.meets(region)));
            for tile in band.tiles(TILE).filter(|&tile| bounds.iter().any(|own| own.meets(frame.region_of(tile)))) {
                let Some(from_kept) = distances(&kept, frame, tile, limit)? else { continue };
                let far = || Grid::level_at(tile.width, tile.height, limit as f32);
                let from_own = distances(&own, frame, tile, limit)?.map_or_else(far, Ok)?;
                shared.push((tile, terrain.heights.crop(tile)?, from_kept, from_own));
            }
        }
        match &self.form {
            Form::Banks(pieces) => banks::lay(pieces, terrain),
            Form::Shoulders { line, levels, stretches, width } => {
                shoulders::lay_road(line, levels, stretches, *width, terrain)
            }
            Form::Pad { plot, shoulder } => pad::level(plot, MARGIN * frame.cell_size, *shoulder, terrain),
        }
        for (tile, before, from_kept, from_own) in shared {
            let mut laid = terrain.heights.crop(tile)?;
            laid.update(|column, row, laid| {
                let before = before.lanes(column, row);
                let kept = lanes::max(from_kept.lanes(column, row), f32x4::ZERO);
                let own = lanes::max(from_own.lanes(column, row), f32x4::ZERO);
                let most = RETAINING * kept / lanes::max(1.0 - kept / limit as f32, splat(1e-9));
                let held = lanes::min(lanes::max(laid, before - most), before + most);
                kept.simd_gt(0.0).select(lanes::mix(laid, held, lanes::saturate(2.0 * own / (own + kept))), before)
            });
            terrain.heights.paste(&laid, tile.column, tile.row);
        }
        Ok(())
    }
}

/// So that a layer's strength and mask are applied as they are to any shape.
impl Runnable for Earthworks {
    fn category(&self) -> Category {
        Category::Shape
    }

    fn any_area(&self, _: Frame) -> Rectangle {
        self.area()
    }

    fn start<'a>(&'a self, terrain: &'a mut Terrain, _: &'a Context) -> crate::steps::Work<'a, Result<()>> {
        Box::pin(async { self.lay(terrain) })
    }
}
