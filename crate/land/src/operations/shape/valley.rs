//! `valley`: a valley along a line, with a floor that falls all the way.

use super::sweep::{self, LinePoint, Section, Sweep, ease};
use crate::field::Region;
use crate::operations::parameter::CurveShape;
use crate::operations::prelude::*;

const SECTIONS: &[CurveShape] = &[
    CurveShape { title: "V", points: &[[0.0, 0.0], [0.06, 0.04], [0.55, 0.7], [0.82, 0.95], [1.0, 1.0]] },
    CurveShape { title: "U", points: &[[0.0, 0.0], [0.24, 0.03], [0.46, 0.3], [0.66, 0.78], [0.84, 0.96], [1.0, 1.0]] },
    CurveShape {
        title: "Gorge",
        points: &[[0.0, 0.0], [0.12, 0.05], [0.22, 0.2], [0.3, 0.78], [0.5, 0.93], [1.0, 1.0]],
    },
];
/// It is never drawn narrower than this.
const LEAST_CELLS: f64 = 3.0;
/// It widens where it cuts deep and narrows where it is shallow, between these shares of its width.
const WIDENING: [f64; 2] = [0.55, 1.3];
/// At full roughness, in widths: how far the floor wanders, and how much the width and the sides vary.
const WANDER: f64 = 0.26;
const SWELL: f64 = 0.3;
const SPURS: f32 = 0.9;
/// Gullies reach farther than spurs do, which this evens out.
const SPUR_BIAS: f32 = 0.1;
/// In widths: the length of a bend, the breadth of a spur, and the length over which the head deepens.
const BEND: f64 = 0.7;
const SPUR: f64 = 0.55;
const HEAD: f64 = 0.7;
/// In depths: the floor starts this far above the ground, so that the head is no hollow in a slope.
const LIFT: f64 = 0.25;
/// From the line, in widths. The cut fades out over the last share of that.
const REACH: f64 = 1.0;
const RIM: f32 = 0.25;
/// Ground that rises above the lower end by less than the first of these shares of the depth is level: it cannot drain
/// a valley, and gets a hollow. From the second on, the floor comes out at the ground.
const DRAINING: [f64; 2] = [0.05, 0.25];
/// In depths: how far above the sea it leaves the map, at least.
const FREEBOARD: f64 = 0.05;
/// The floor's least fall, in depths.
const EVEN_FALL: f64 = 0.3;
/// In widths: an end this near to the border runs off the map, and so counts as lower by the depth.
const OPEN_END: f64 = 0.15;
const SMOOTHING_PASSES: usize = 200;

parameters! {
    /// Cuts a valley along a smooth curve through points. Its floor falls all the way to the lower end, where it comes
    /// out at the ground, so it cuts through what lies between.
    pub struct Valley {
        /// The places that it passes through.
        points: Vec<LinePoint> = Parameter::line(&[[0.2, 0.7], [0.4, 0.48], [0.6, 0.52], [0.85, 0.3]]),
        /// From rim to rim. It is wider where it cuts deep, and narrower where it is shallow.
        width: f64 = Parameter::length(ShortSide(0.15), 0.5),
        /// How far the floor lies below the ground, where it can still drain from there.
        depth: f64 = Parameter::distance(ShortSide(0.04), 0.12).upward(),
        /// One side, from the middle of the floor at the left to the rim at the right.
        section: Vec<Point> = Parameter::section(SECTIONS),
        /// Higher makes it wind, and gives its sides spurs and gullies.
        roughness: f64 = Parameter::share(0.5),
        /// Another number gives other bends and spurs.
        seed: u32 = Parameter::seed(),
        /// A valley that is drawn into the sea ends at the shore.
        sea_level: Option<f32> = Parameter::height(Fixed(0.0)).automatic("the project's, or no sea").advanced(),
    }
}

impl Valley {
    fn width(&self, frame: Frame) -> f64 {
        self.width.max(LEAST_CELLS * frame.cell_size)
    }

    fn sweep(&self, frame: Frame) -> Sweep {
        let width = self.width(frame);
        let mut sweep = Sweep::new(&self.points, REACH * width, self.seed);
        sweep.wander(WANDER * self.roughness * width, BEND * width);
        sweep
    }

    /// The floor's height at each station. Both lists run downhill, and `along` counts from the head.
    fn floor(&self, ground: &[f64], along: &[f64], width: f64, is_open: bool, sea: f64) -> Vec<f64> {
        let last = ground.len() - 1;
        let length = along[last].max(1e-30);
        let head = (HEAD * width).min(length / 2.0);
        let rise = ground.iter().fold(f64::MIN, |top, height| top.max(*height)) - ground[last];
        let drains = ease((rise / self.depth.max(1e-9) - DRAINING[0]) / (DRAINING[1] - DRAINING[0]));
        // Where it leaves the map it keeps its depth, unless that would let the sea into land that drains.
        let dry_depth = (ground[last] - sea - FREEBOARD * self.depth).clamp(0.0, self.depth);
        let depth_at_end = self.depth * (1.0 - drains) + if is_open { dry_depth * drains } else { 0.0 };
        let outlet = ground[last] - depth_at_end;
        let mut lowest = f64::MAX;
        let mut floor = Vec::new();
        for (height, along) in ground.iter().zip(along) {
            let above = (height - outlet).max(0.0);
            let cut = self.depth * ((1.0 + LIFT) * ease(along / head) - LIFT);
            lowest = lowest.min((above - cut).max(0.0));
            floor.push(lowest);
        }
        smooth(&mut floor);
        // Some of the fall is spread over the whole length, so that no stretch is level. It must not dam a hollow.
        let mut grade = EVEN_FALL * (rise + depth_at_end).min(self.depth) / length;
        for ((level, along), height) in floor.iter_mut().zip(along).zip(ground) {
            let left = (length - along).max(1e-30);
            grade = grade.min((height - outlet).max(0.0) / left);
            *level = outlet + libm::hypot(*level, grade * left);
        }
        floor
    }
}

/// Keeps the ends, and values that fall still do.
fn smooth(values: &mut [f64]) {
    for _ in 0..SMOOTHING_PASSES {
        let mut before = values[0];
        for index in 1..values.len() - 1 {
            let smoothed = 0.5 * values[index] + 0.25 * (before + values[index + 1]);
            before = std::mem::replace(&mut values[index], smoothed);
        }
    }
}

impl Operation for Valley {
    const CATEGORY: Category = Category::Shape;

    fn check(&self, _: Frame) -> Result<()> {
        sweep::check(&self.points, &self.section)
    }

    fn area(&self, frame: Frame) -> Rectangle {
        self.sweep(frame).area(frame)
    }

    fn reach(&self, frame: Frame) -> Reach {
        let sweep = self.sweep(frame);
        Reach::Distance(sweep.length() + 2.0 * sweep.outermost())
    }

    fn cost(&self, frame: Frame) -> f64 {
        self.sweep(frame).cost(frame)
    }

    async fn run(&self, terrain: &mut Terrain, context: &Context<'_>) -> Result<()> {
        let frame = terrain.frame();
        let width = self.width(frame);
        let sweep = self.sweep(frame);
        let mut stations = sweep.course.clone();
        let ground_at = |place| context.height_at(terrain, place);
        let home = context.home.unwrap_or(Region::of(frame));
        let is_at_border = |place: [f64; 2]| {
            (0..2).any(|axis| {
                (place[axis] - home.corner()[axis]).min(home.far_corner()[axis] - place[axis]) < OPEN_END * width
            })
        };
        let outlet_at = |place| ground_at(place) - if is_at_border(place) { self.depth } else { 0.0 };
        let is_uphill = outlet_at(stations[0].place) < outlet_at(stations[stations.len() - 1].place);
        if is_uphill {
            stations.reverse();
        }
        let ground = Vec::from_iter(stations.iter().map(|station| ground_at(station.place)));
        let along = Vec::from_iter(stations.iter().map(|station| (station.along - stations[0].along).abs()));
        let sea = self.sea_level.or(context.sea_level).map_or(f64::MIN, f64::from);
        let shore =
            ground.iter().rposition(|&height| height >= sea).map(|dry| dry + 1).filter(|&wet| wet < ground.len());
        let is_open = shore.is_none() && is_at_border(stations[stations.len() - 1].place);
        let end = shore.unwrap_or(ground.len() - 1);
        let mut floor = self.floor(&ground[..=end], &along[..=end], width, is_open, sea);
        floor.resize(ground.len(), floor[end]);

        let mut cuts = Vec::from_iter(ground.iter().zip(&floor).map(|(ground, floor)| (ground - floor).max(0.0)));
        smooth(&mut cuts);
        let carry = |index: usize| {
            let widening = (cuts[index] / self.depth.max(1e-9)).sqrt().clamp(WIDENING[0], WIDENING[1]);
            let swell = 1.0 + SWELL * self.roughness * sweep.drift(stations[index].along, 2.0 * BEND * width, 1);
            [(floor[index] - floor[0]) as f32, (0.5 * width * widening * swell) as f32]
        };
        let mut carried = Vec::from_iter((0..stations.len()).map(carry));
        if is_uphill {
            carried.reverse();
        }

        let section = Section::new(&self.section, None, 0.5 * width / frame.cell_size)?;
        let spurs = SPURS * self.roughness as f32;
        let reach = (REACH * width) as f32;
        let head_level = floor[0] as f32;
        sweep.apply(terrain, &carried, &|beside, height| {
            let [floor, half_width] = beside.carried;
            let out = beside.distance / lanes::max(half_width, splat(0.1 * reach));
            let ribs = sweep.ribs(beside, SPUR * width, frame.cell_size);
            let side = section.at(out * lanes::rough_exp2(spurs * (ribs + SPUR_BIAS)));
            // Where the ground dips below the floor, the cut runs out with no crease.
            let above = lanes::max(height - (floor + head_level), f32x4::ZERO);
            let cut = above * above / (above + 0.1 * self.depth as f32 * side + 1e-20);
            height - cut * (1.0 - side) * lanes::ease((1.0 - beside.distance / reach) / RIM)
        })
    }
}
