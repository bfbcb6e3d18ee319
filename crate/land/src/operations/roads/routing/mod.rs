//! Finds a road's way between two places, within its grade and its turning radius.
//!
//! The search is over place and heading, after Galin and others, Procedural Generation of Roads (2010). It steps along
//! arcs rather than on a lattice, and keeps only a beam of the best ways, which a coarse guide ranks.

mod arcs;
mod chart;
mod guide;
mod handles;
mod search;
mod ways;

use self::chart::Chart;
use self::guide::Guide;
use self::search::Effort;
use super::line::{self, Place};
use super::{USUAL_GRADE, Waterways, Work, half_width, usual_depth};
use crate::field::Region;
use crate::operations::prelude::*;
use crate::steps::{self, Progress};

/// The share of its grade that a route takes, which leaves room for junctions and for smoothing.
const GRADE_SHARE: f64 = 0.87;
/// The search turns this much wider than it must, as the curve through its points is not quite its own.
const RADIUS_ROOM: f64 = 1.25;
/// The shortest road that could do is searched in about so many steps, and the map is no fewer than so many across.
const STEPS: [f64; 2] = [200.0, 280.0];
/// In extents. No road is looked for that must be longer.
const LONGEST: f64 = 8.0;
/// Each is tried if those before it find no way. The last will have a road at almost any cost.
const EFFORTS: [Effort; 3] =
    [Effort { width: 120, haste: 1.8 }, Effort { width: 240, haste: 2.5 }, Effort { width: 240, haste: 8.0 }];

parameters! {
    /// A road to be found.
    pub struct Routing {
        /// Where it starts.
        from: Point = end(),
        /// Where it ends.
        to: Point = end(),
        /// Its greatest rise for each metre along it.
        max_grade: f64 = Parameter::grade(USUAL_GRADE, 100.0).slider(0.02, 0.6),
        /// The radius of its tightest bend. Bends are never so tight that the road would lie on itself.
        turn_radius: f64 = Parameter::distance(Fixed(15.0), 0.02),
        /// The width that it will have.
        width: Option<f64> = Parameter::length(Fixed(8.0), 0.03).automatic("three samples"),
        /// The length of its longest bridge or tunnel.
        max_span: f64 = Parameter::distance(Fixed(500.0), 0.2),
        /// The id of a layer that is left out of the land, such as the road that this is to replace.
        without: Option<u32> = Parameter::count(0, 0, u32::MAX).automatic("none"),
    }
}

fn end() -> Parameter {
    Parameter::point([("x", Parameter::east(0.0).required()), ("y", Parameter::south(0.0).required())]).required()
}

/// The finished land.
pub struct Country<'a> {
    pub terrain: &'a Terrain,
    pub waterways: &'a Waterways,
    pub works: &'a [Work],
}

/// What the search keeps to, in metres.
#[derive(Clone, Copy)]
struct Limits {
    /// The grade that it takes, and that which it is allowed.
    grade: f32,
    steepest: f32,
    radius: f32,
    half_width: f32,
    /// That of a cut or a fill.
    depth: f32,
    span: f32,
    step: f32,
}

/// The points of a `path`, from `from` to `to`.
pub fn route<'a>(
    routing: &'a Routing,
    country: &'a Country,
    progress: &'a Progress,
) -> steps::Work<'a, Result<Vec<Place>>> {
    Box::pin(async move {
        let terrain = country.terrain;
        let ends @ [from, to] = [routing.from.place(), routing.to.place()];
        check_ends(ends, country)?;
        let [start, end] = ends.map(|[x, y]| f64::from(terrain.height_at(x, y)));
        let grade = GRADE_SHARE * routing.max_grade;
        let climb = if start == end { 0.0 } else { (end - start).abs() / grade };
        let map = Region::of(terrain.frame());
        if climb > LONGEST * map.extent() {
            return Err(Error::Refused(format!(
                "no road can join these places: it would need {:.0} km to climb {:.0} m at a maxGrade of {}",
                (end - start).abs() / routing.max_grade.max(1e-9) / 1000.0,
                (end - start).abs(),
                routing.max_grade
            )));
        }
        let shortest = line::distance(from, to).max(climb.min(4.0 * map.extent()));
        let width = routing.width.unwrap_or(0.0);
        let half_width = half_width(width, terrain.cell_size);
        let radius = RADIUS_ROOM * routing.turn_radius.max(1.1 * half_width);
        let limits = Limits {
            grade: grade as f32,
            steepest: routing.max_grade as f32,
            radius: radius as f32,
            half_width: half_width as f32,
            depth: usual_depth(width) as f32,
            span: routing.max_span as f32,
            step: (shortest / STEPS[0])
                .min(map.extent() / STEPS[1])
                .max((0.7 * radius).min(shortest / 8.0))
                .max(terrain.cell_size) as f32,
        };
        // Most ways keep near the straight line, but one round a bay may need the whole map.
        let near = Region::between(from, to).grown(shortest / 2.0 + 8.0 * radius);
        let near = Region::between(map.nearest(near.corner()), map.nearest(near.far_corner()));
        let mut refusal = String::new();
        for (attempt, (region, effort)) in [near, map, map].into_iter().zip(EFFORTS).enumerate() {
            let chart = Chart::new(country, region, limits)?;
            // High ground has few ways off it, and they are easier found from above.
            let is_reversed = (end > start) == (attempt != 1);
            let ends @ [from, to] = if is_reversed { [to, from] } else { ends };
            let guide = Guide::new(&chart, to, limits)?;
            if !guide.reaches(from) {
                refusal = format!(
                    "water lies between them, and a bridge would be longer than a maxSpan of {} m",
                    routing.max_span
                );
                continue;
            }
            match search::search(&chart, &guide, ends, limits, effort, &progress.nth(attempt, EFFORTS.len())).await? {
                Ok(mut way) => {
                    if is_reversed {
                        way.reverse();
                    }
                    return Ok(handles::along(way, country.works, limits, routing.turn_radius));
                }
                Err([x, y]) => {
                    refusal = format!(
                        "the land near {x:.0} m east, {y:.0} m south is too steep for a maxGrade of {} and a turnRadius of {} m. Allow a steeper grade, or draw the road by hand",
                        routing.max_grade, routing.turn_radius
                    );
                }
            }
        }
        Err(Error::Refused(format!("no road can join these places: {refusal}")))
    })
}

fn check_ends(ends: [Place; 2], Country { terrain, waterways, works }: &Country) -> Result<()> {
    let map = Region::of(terrain.frame());
    for ((name, noun), place @ [x, y]) in [("from", "start"), ("to", "end")].into_iter().zip(ends) {
        if line::distance(map.nearest(place), place) > 1e-6 * terrain.cell_size {
            return Err(Error::invalid(name, "a place on the map", format!("({x}, {y})")));
        }
        let ground = f64::from(terrain.height_at(x, y));
        let is_on_road =
            |work: &Work| matches!(work, Work::Road(route) if route.line(0.0).nearest(place, 0.0).is_some());
        let is_in_lake = waterways.lakes.iter().any(|(shore, level)| {
            ground < f64::from(*level) && crate::operations::mask::is_inside(&shore.places, place)
        });
        let is_at_sea = waterways.sea_level.is_some_and(|sea| ground < sea.into());
        if (is_in_lake || is_at_sea) && !works.iter().any(is_on_road) {
            let water = if is_in_lake { "a lake" } else { "the sea" };
            return Err(Error::Refused(format!(
                "no road can join these places: its {noun} lies under water, in {water}"
            )));
        }
    }
    if line::distance(ends[0], ends[1]) < 1e-3 * terrain.cell_size {
        return Err(Error::invalid(
            "to",
            "another place than from",
            format!("({}, {}) as well", ends[1][0], ends[1][1]),
        ));
    }
    Ok(())
}
