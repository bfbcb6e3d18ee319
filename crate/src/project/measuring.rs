//! Measurements for level design, taken on the terrain on show.

use serde::Serialize;

use super::Project;
use crate::analysis::walk::{self, WaterLevels};
use crate::document::Applied;
use crate::edit::Place;
use crate::field::Region;
use crate::materials::{LandCover, Overview};
use crate::operations::prelude::*;
use crate::operations::roads::{Route, Run, Span, Work};
use crate::operations::shape::{path::Path, ramp::Ramp};

/// Heights taken between two places.
const MOST_STATIONS: f64 = 16_384.0;
/// Off a road's deck the steepest grade is taken over this many cells, as the grid's own facets would otherwise count as slopes.
const GRADE_CELLS: f64 = 3.0;

parameters! {
    /// Someone on foot.
    pub struct Walker {
        /// The steepest ground that can be walked on.
        max_slope: f32 = Parameter::degrees(35.0, 0.0, 90.0).slider(5.0, 60.0),
        /// The deepest river or lake that can be waded.
        max_depth: f32 = Parameter::distance(Fixed(1.0), 0.001).slider(0.0, 3.0),
        /// Where they start.
        from: Option<Point> = Parameter::place().automatic("anywhere"),
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Measurement {
    /// Metres on the level.
    pub distance: f64,
    /// Metres along the ground.
    pub over_ground: f64,
    /// Metres from the first place up to the last.
    pub rise: f64,
    /// Rise over distance: 0.1 is 10%.
    pub grade: f64,
    /// That of the steepest stretch on the way.
    pub steepest: f64,
    /// Metres, on a road's center line and outside its bridges and tunnels. Anything else has none.
    pub deepest_cut: f64,
    pub highest_fill: f64,
}

/// Each list has a number for each of a road's stations.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct RoadProfile {
    /// Metres from its start.
    pub distances: Vec<f64>,
    pub road: Vec<f32>,
    pub ground: Vec<f32>,
    pub spans: Vec<Run>,
}

/// That of a layer, as it is on show. Its copies come after it.
fn road_of(project: &Project, id: u32) -> Result<Option<Route>> {
    let feature = project.live()?.built.report.features.iter().find(|feature| feature.layer == Some(id));
    let work = feature.and_then(|feature| feature.geometry.work(project.document().settings.origin));
    Ok(if let Some(Work::Road(route)) = work { Some(route) } else { None })
}

/// A road that is not on show yet has an empty one.
pub fn profile_of(project: &Project, id: u32) -> Result<RoadProfile> {
    let layer = project.document().layers.get(id)?;
    if !(layer.is_operation("path") && crate::document::Geometry::is_paved_by(layer)) {
        return Err(Error::invalid("id", "that of a road", id));
    }
    let Some(route) = road_of(project, id)? else {
        return Ok(RoadProfile { distances: Vec::new(), road: Vec::new(), ground: Vec::new(), spans: Vec::new() });
    };
    let road = route.heights(project.shown()?);
    let distances = route.line(0.0).along;
    let (ground, spans) = route.deck.map_or((road.clone(), Vec::new()), |deck| (deck.ground, deck.spans));
    Ok(RoadProfile { distances, road, ground, spans })
}

/// See [`walk::walkable`].
pub fn walkable(project: &Project, Walker { max_slope, max_depth, from }: Walker) -> Result<(Frame, Vec<u8>)> {
    let terrain = project.shown()?;
    let scenery = project.scenery();
    let overview = Overview::new(terrain, &scenery)?;
    let water = WaterLevels {
        sea_level: scenery.sea_level,
        lake_levels: &overview.levels.grid,
        block_size: overview.levels.block_size,
    };
    let cover = LandCover::of_color_map(terrain, &scenery, &overview);
    let whole = cover.frame().whole();
    let barred = cover.holes(whole)?.greatest(cover.deep_water(whole, max_depth)?)?;
    let barred = (!barred.is(0.0)).then(|| barred.into_grid(whole)).transpose()?;
    let mut spans = Vec::new();
    for route in &scenery.features.roads {
        let runs = route.deck.iter().flat_map(|deck| &deck.spans);
        let steepest = libm::tan(f64::from(max_slope).to_radians());
        let line = route.line(0.0);
        let heights = route.heights(terrain);
        let is_gentle = |run: &&Run| {
            (run.from..run.to).all(|at| {
                f64::from(heights[at + 1] - heights[at]).abs() <= steepest * (line.along[at + 1] - line.along[at])
            })
        };
        // From the open ground before a tunnel's mouth.
        let margin = 2.0 * terrain.cell_size;
        spans.extend(runs.filter(is_gentle).map(|run| {
            let [from, to] =
                [line.along[run.from] - margin, line.along[run.to] + margin].map(|along| line.foot_at(along).stretch);
            route.points[from..=to + 1].to_vec()
        }));
    }
    walk::walkable(terrain, &water, barred.as_ref(), &spans, max_slope, from.map(Point::place))
}

/// Along straight lines through `places`.
pub fn measure(project: &Project, places: &[Place]) -> Result<Measurement> {
    if places.len() < 2 {
        return Err(Error::Refused("a measurement needs at least two places".into()));
    }
    Ok(along(project.shown()?, &places.iter().map(|place| [place.x, place.y]).collect::<Vec<_>>()))
}

/// Along the longest part of a path's center line that lies on the map, or a ramp's own slope.
pub fn measure_layer(project: &Project, id: u32) -> Result<Measurement> {
    let applied = project.document().layers.get(id)?.applied();
    // The ground at a ramp's very end is already part of whatever lies beyond it.
    if let Some(ramp) = applied.and_then(Applied::read::<Ramp>) {
        let profile = [(0.0, ramp.from.elevation.into()), (ramp.length(), ramp.to.elevation.into())];
        return Ok(summary(&profile, ramp.length()));
    }
    let path = applied.and_then(Applied::read::<Path>);
    let path = path.ok_or_else(|| Error::invalid("id", "that of a path or a ramp", id))?;
    let map = project.document().settings.map();
    let terrain = project.shown()?;
    let laid = road_of(project, id)?.filter(|route| route.deck.is_some());
    let own =
        || Route { points: path.course().iter().map(|station| map.local(station.place)).collect(), ..path.route() };
    let route = laid.unwrap_or_else(own);
    let is_on_map =
        |&station: &usize| Region::of(terrain.frame()).nearest(route.points[station]) == route.points[station];
    let stations = Vec::from_iter(0..route.points.len());
    let longest = stations.split(|station| !is_on_map(station)).max_by_key(|run| run.len());
    let longest = longest.filter(|run| !run.is_empty()).unwrap_or(&stations[..1]);
    let on_map = longest[0]..=longest[longest.len() - 1];
    let Some(deck) = &route.deck else { return Ok(along(terrain, &route.points[on_map])) };
    let line = route.line(0.0);
    let kinds = deck.kinds();
    let [start, end] = [on_map.start(), on_map.end()].map(|&station| line.along[station]);
    let count = (4.0 * (end - start) / terrain.cell_size).floor().clamp(1.0, MOST_STATIONS);
    let probe = |step: usize| {
        let distance = (end - start) * step as f64 / count;
        let foot = line.foot_at(start + distance);
        let [x, y] = line.place_of(foot);
        (
            distance,
            if kinds[foot.stretch] == Span::Ground { terrain.height_at(x, y).into() } else { foot.value(&deck.levels) },
        )
    };
    let [deepest_cut, highest_fill] = deck.extremes(&|station| on_map.contains(&station)).map(f64::from);
    let profile = Vec::from_iter((0..=count as usize).map(probe));
    Ok(Measurement { deepest_cut, highest_fill, ..summary(&profile, terrain.cell_size) })
}

fn along(terrain: &Terrain, places: &[[f64; 2]]) -> Measurement {
    let height = |[x, y]: [f64; 2]| f64::from(terrain.height_at(x, y));
    let mut profile = vec![(0.0, height(places[0]))];
    for ends in places.windows(2) {
        let [from, to] = [ends[0], ends[1]];
        let length = libm::hypot(to[0] - from[0], to[1] - from[1]);
        let (start, _) = profile[profile.len() - 1];
        let count = (length / terrain.cell_size).ceil().min(MOST_STATIONS);
        for share in (1..=count as usize).map(|station| station as f64 / count) {
            let place = [0, 1].map(|axis| from[axis] + share * (to[axis] - from[axis]));
            profile.push((start + share * length, height(place)));
        }
    }
    summary(&profile, GRADE_CELLS * terrain.cell_size)
}

/// `profile` holds distances along a line, each with its height. The steepest grade is taken over `stretch` metres.
fn summary(profile: &[(f64, f64)], stretch: f64) -> Measurement {
    let (distance, last_height) = profile[profile.len() - 1];
    let rise = last_height - profile[0].1;
    let over_ground = profile.windows(2).map(|pair| libm::hypot(pair[1].0 - pair[0].0, pair[1].1 - pair[0].1)).sum();
    let grade_from = |from: &(f64, f64)| {
        let to = profile.get(profile.partition_point(|to| to.0 < from.0 + stretch))?;
        Some(((to.1 - from.1) / (to.0 - from.0)).abs())
    };
    let grade = if distance > 0.0 { rise / distance } else { 0.0 };
    let steepest = profile.iter().filter_map(grade_from).fold(grade.abs(), f64::max);
    Measurement { distance, over_ground, rise, grade, steepest, deepest_cut: 0.0, highest_fill: 0.0 }
}
