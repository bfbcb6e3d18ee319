//! Finds a road's way between two places, within its grade and its turning radius.
//!
//! The search is over place and heading, after Galin and others, Procedural Generation of Roads (2010). It steps along
//! arcs rather than on a lattice, and keeps only a beam of the best ways, which a coarse guide ranks.

mod arcs;
mod chart;
mod guide;
mod handles;
mod search;
mod trial;
mod ways;

use self::chart::Chart;
use self::guide::Guide;
use self::search::Effort;
use super::line::{self, Place};
use super::{USUAL_GRADE, Waterways, Work, half_width, usual_depth};
use crate::field::Region;
use crate::operations::prelude::*;
use crate::steps::{self, Progress};

/// The search turns this much wider than it must, as the curve through its points is not quite its own.
const RADIUS_ROOM: f64 = 1.25;
/// The shortest road that could do is searched in about so many steps, and the map is no fewer than so many across.
const STEPS: [f64; 2] = [200.0, 280.0];
/// In extents. No road is looked for that must be longer.
const LONGEST: f64 = 8.0;
/// One search for a way.
struct Attempt {
    effort: Effort,
    /// The share of its grade that the way takes, which leaves room for junctions and for smoothing.
    grade_share: f64,
    /// High ground has few ways off it, and they are easier found from above.
    is_downhill: bool,
    /// Most ways keep near the straight line, but one round a bay may need the whole map.
    is_near: bool,
}

/// Each is made until one finds a way that can be built with no fault. The last takes any way at all.
const ATTEMPTS: [Attempt; 4] = [
    Attempt { effort: Effort { width: 44, haste: 1.8 }, grade_share: 0.83, is_downhill: true, is_near: true },
    Attempt { effort: Effort { width: 100, haste: 2.0 }, grade_share: 0.83, is_downhill: false, is_near: false },
    Attempt { effort: Effort { width: 120, haste: 2.5 }, grade_share: 0.72, is_downhill: true, is_near: false },
    Attempt { effort: Effort { width: 240, haste: 8.0 }, grade_share: 0.83, is_downhill: true, is_near: false },
];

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
        check_ends([routing.from.place(), routing.to.place()], country)?;
        let mut best: Option<(f32, Vec<Place>)> = None;
        let mut refusal = String::new();
        for (index, attempt) in ATTEMPTS.iter().enumerate() {
            if best.as_ref().is_some_and(|&(harm, _)| harm == 0.0 || index + 1 == ATTEMPTS.len()) {
                break;
            }
            match attempt.make(routing, country, &progress.nth(index, ATTEMPTS.len())).await? {
                Ok(points) => {
                    let harm = trial::harm_of(&points, routing, country)?;
                    best = best.filter(|best| best.0 <= harm).or((harm < trial::RUINOUS).then_some((harm, points)));
                    refusal = "every way that was found would wreck the roads that are there".into();
                }
                Err(reason) => refusal = reason,
            }
        }
        best.map(|(_, points)| points)
            .ok_or_else(|| Error::Refused(format!("no road can join these places: {refusal}")))
    })
}

impl Attempt {
    /// Gives the points, or why there are none.
    async fn make(
        &self,
        routing: &Routing,
        country: &Country<'_>,
        progress: &Progress,
    ) -> Result<Result<Vec<Place>, String>> {
        let Routing { max_grade, turn_radius, max_span, .. } = *routing;
        let terrain = country.terrain;
        let map = Region::of(terrain.frame());
        let [from, to] = [routing.from.place(), routing.to.place()];
        let rise = f64::from(terrain.height_at(to[0], to[1]) - terrain.height_at(from[0], from[1]));
        let climb = rise.abs() / max_grade.max(1e-9);
        if climb > LONGEST * map.extent() {
            let [kilometres, metres] = [climb / 1000.0, rise.abs()];
            return Ok(Err(format!(
                "it would need {kilometres:.0} km to climb {metres:.0} m at a maxGrade of {max_grade}"
            )));
        }
        let shortest = line::distance(from, to).max(climb / self.grade_share);
        let limits = Limits::new(routing, self.grade_share, shortest, terrain.frame());
        let near = Region::between(from, to).grown(shortest / 2.0 + 8.0 * f64::from(limits.radius));
        let near = Region::between(map.nearest(near.corner()), map.nearest(near.far_corner()));
        let chart = Chart::new(country, if self.is_near { near } else { map }, limits)?;
        let is_reversed = (rise > 0.0) == self.is_downhill;
        let ends @ [start, end] = if is_reversed { [to, from] } else { [from, to] };
        let guide = Guide::new(&chart, end, limits)?;
        if !guide.reaches(start) {
            return Ok(Err(format!(
                "water lies between them, and a bridge would be longer than a maxSpan of {max_span} m"
            )));
        }
        Ok(match search::search(&chart, &guide, ends, limits, self.effort, progress).await? {
            Ok(mut way) => {
                if is_reversed {
                    way.reverse();
                }
                Ok(handles::along(way, country.works, limits, turn_radius))
            }
            Err([x, y]) => Err(format!(
                "the land near {x:.0} m east, {y:.0} m south is too steep for a maxGrade of {max_grade} and a turnRadius of \
                 {turn_radius} m. Allow a steeper grade, or draw the road by hand"
            )),
        })
    }
}

impl Limits {
    /// For a road that cannot be less than `shortest` metres long.
    fn new(routing: &Routing, grade_share: f64, shortest: f64, frame: Frame) -> Self {
        let width = routing.width.unwrap_or(0.0);
        let half_width = half_width(width, frame.cell_size);
        let radius = RADIUS_ROOM * routing.turn_radius.max(1.1 * half_width);
        let step = (shortest / STEPS[0]).min(frame.extent() / STEPS[1]);
        Self {
            grade: (grade_share * routing.max_grade) as f32,
            steepest: routing.max_grade as f32,
            radius: radius as f32,
            half_width: half_width as f32,
            depth: usual_depth(width) as f32,
            span: routing.max_span as f32,
            step: step.max((0.7 * radius).min(shortest / 8.0)).max(frame.cell_size) as f32,
        }
    }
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
