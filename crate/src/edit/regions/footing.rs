//! Measures an outline, and the land that a region is to stand on.

use crate::build::Recipe;
use crate::document::{Document, Layer, RegionSettings};
use crate::edit::Draft;
use crate::field::Region;
use crate::landscapes::{Fit, Landscape};
use crate::operations::mask::Polygon;
use crate::operations::prelude::*;
use crate::steps::{Progress, finish};

/// The samples along the side of the land that is measured, whatever the map's size.
const MEASURED_SIZE: usize = 65;
/// The share of an outline's ground that lies below its base.
const LOW_GROUND: f64 = 0.08;
/// The least that a base lies above the sea, in metres.
const FREEBOARD: f64 = 2.0;
/// In shares of the map's extent, the side of the least square that an outline must hold as much as.
const LEAST_SPAN: f64 = 1e-3;
/// In shares of its span: a region's greatest automatic height, and the narrowest and the widest that its edge is.
const TALLEST: f64 = 0.25;
const EDGE_WIDTHS: [f64; 2] = [0.18, 0.32];
/// The widest that higher ground beside it makes its edge, which eats into that.
const WIDEST_CUTTING: f64 = 0.26;
/// The run of its foothills for each metre that they rise.
const FOOTHILL_RUN: f64 = 2.0;

/// Where an outline lies, and the side of a square of its area.
#[derive(Clone, Copy)]
pub struct Plot {
    center: [f64; 2],
    span: f64,
}

impl Plot {
    pub fn of(outline: &Polygon) -> Self {
        let corners = outline.closed();
        let [x, y] = corners[0];
        let mut area = 0.0;
        let mut unsigned_area = 0.0;
        let mut moment = [0.0; 2];
        for ends in corners.windows(2) {
            let [from, to] = [ends[0], ends[1]].map(|[east, south]| [east - x, south - y]);
            let triangle = (from[0] * to[1] - to[0] * from[1]) / 2.0;
            area += triangle;
            unsigned_area += triangle.abs();
            moment = [0, 1].map(|axis| moment[axis] + triangle * (from[axis] + to[axis]) / 3.0);
        }
        let bounds = bare(outline).bounds();
        // The loops of an outline that crosses itself cancel out.
        let least_area = (unsigned_area / 4.0).max(1e-12);
        let center =
            if area.abs() > least_area { [x + moment[0] / area, y + moment[1] / area] } else { bounds.center() };
        Self { center: bounds.nearest(center), span: area.abs().max(least_area).sqrt() }
    }

    /// A small region is a hillside, and not a toy mountain range.
    pub fn height_for(self, landscape: &Landscape) -> f64 {
        landscape.height.min((TALLEST * self.span).ceil())
    }

    pub fn fit(self, own: &RegionSettings) -> Fit {
        let radius = self.span / std::f64::consts::PI.sqrt();
        Fit { center: self.center, radius, base: own.base, height: own.height }
    }
}

fn through(points: Vec<Point>) -> Polygon {
    Polygon { points, softness: 0.0, wander: None }
}

fn bare(outline: &Polygon) -> Polygon {
    through(outline.points.clone())
}

/// `points` count from the map's corner, and the outline from the document's origin.
pub fn checked_outline(draft: &Draft, points: Vec<Point>) -> Result<Polygon> {
    let settings = &draft.document.settings;
    let placed = |point: Point| {
        let [x, y] = settings.to_document().place(point.place());
        Point { x, y, ..point }
    };
    let outline = through(points.into_iter().map(placed).collect());
    if Plot::of(&outline).span < LEAST_SPAN * settings.frame.extent() {
        return Err(Error::Refused(
            "the outline holds no ground: its corners lie in a line, or too close together".into(),
        ));
    }
    if !outline.bounds().meets(settings.map().region()) {
        return Err(Error::Refused("the outline lies outside the map".into()));
    }
    Ok(outline)
}

pub fn outline_or(layer: &Layer, map: Region) -> Polygon {
    let [west, north] = map.corner();
    let [east, south] = map.far_corner();
    let corners = [[west, north], [east, north], [east, south], [west, south]];
    layer.outline().cloned().unwrap_or_else(|| through(corners.map(|[x, y]| Point { x, y, elevation: 0.0 }).into()))
}

pub struct Footing {
    pub base: f64,
    /// How many metres the region takes to meet what lies around it.
    pub edge: f64,
}

/// What lies beneath a region. The other regions are left out of its heights, so that none is stacked on another.
pub struct Land<'a> {
    terrain: Terrain,
    document: &'a Document,
    regions: Vec<&'a Layer>,
}

impl<'a> Land<'a> {
    /// Beneath a ground that lies on so many of the outermost layers. A `base` that is given stands for all of it.
    pub fn beneath(draft: &Draft<'a>, count: usize, base: Option<f64>) -> Result<Self> {
        let document = draft.document;
        let (beneath, above) = document.layers.split_at(count);
        let regions = beneath.iter().filter(|layer| layer.region_settings().is_some()).collect();
        let frame = document.settings.base_frame().with_size(MEASURED_SIZE);
        if let Some(base) = base {
            let level = Grid::level_at(frame.width, frame.height, base as f32)?;
            return Ok(Self { terrain: Terrain::of(level, frame.cell_size), document, regions });
        }
        // Before the map's own `ranges`, its ground is as high as the peaks.
        let ground = beneath.iter().filter(|layer| !layer.is(Category::Erode));
        let layers = ground.chain(above.iter().filter(|layer| layer.is_operation("ranges")));
        let recipe = Recipe {
            document: Document {
                layers: layers.filter(|layer| layer.region.is_none()).cloned().collect(),
                ..document.clone()
            },
            assets: draft.held.clone(),
            stored: Default::default(),
            cache: draft.measured.for_job(),
        };
        let terrain = finish(recipe.build(frame, None, Progress::default()))?.terrain;
        Ok(Self { terrain, document, regions })
    }

    pub fn footing(&self, outline: &Polygon, height: f64) -> Footing {
        let outline = bare(outline);
        let settings = &self.document.settings;
        let [west, north] = settings.origin;
        let Frame { width, height: rows, cell_size } = self.terrain.frame();
        let place =
            |index: usize| [west + (index % width) as f64 * cell_size, north + (index / width) as f64 * cell_size];
        let places = (0..width * rows).map(place).filter(|&place| outline.holds(place)).chain(outline.closed());
        let mut heights = Vec::from_iter(places.map(|[x, y]| f64::from(self.terrain.height_at(x - west, y - north))));
        heights.sort_unstable_by(f64::total_cmp);
        let low_ground = heights[(LOW_GROUND * heights.len() as f64) as usize];
        let base = low_ground.round().max(f64::from(settings.sea_level) + FREEBOARD);

        let touches = |other: &&&Layer| other.outline().is_none_or(|other| other.bounds().meets(outline.bounds()));
        let tops = self.regions.iter().filter(touches).filter_map(|other| other.region_settings());
        let highest = tops.map(|other| other.base + other.height).fold(heights[heights.len() - 1], f64::max);
        let span = Plot::of(&outline).span;
        let cutting = (FOOTHILL_RUN * (highest - base)).min(WIDEST_CUTTING * span);
        let foothills = FOOTHILL_RUN * (base + height - heights[0]);
        let [narrowest, widest] = EDGE_WIDTHS.map(|share| share * span);
        Footing { base, edge: foothills.max(cutting).clamp(narrowest, widest) }
    }
}
