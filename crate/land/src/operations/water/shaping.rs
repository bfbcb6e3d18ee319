//! Makes a smooth, winding line of the cells that a river runs through.

use super::catchments::Catchments;
use super::line::{self, Station};
use super::meanders::{self, Pattern, SWING};
use super::streams::Streams;
use crate::operations::prelude::*;

/// Stations lie this share of the width apart, held between two shares of a working cell.
const SPACING: f32 = 0.7;
const SPACING_CELLS: [f32; 2] = [0.18, 0.5];
/// Passes that round off the grid's corners, on an open plain and in a gorge.
const OPEN_PASSES: usize = 60;
const GORGE_PASSES: usize = 4;
/// How far to each side a river looks for the floor of its valley, in working cells.
const SEARCHED: [f32; 4] = [-0.6, -0.2, 0.2, 0.6];
/// A slope of this much rise for each metre draws it most of the way there.
const DRAWING: f32 = 0.08;
/// The belt of meanders winds too. Each is a size against a meander's, and a share of the full swing.
pub const SWINGS: [(f32, f32); 2] = [(3.3, 0.5), (1.0, 1.0)];
/// The shares of a swing at which the ground is tried for room.
const TRIED: [f32; 4] = [0.25, 0.5, 0.75, 1.0];
/// A bend can cut into ground that is so many depths higher, and this much more for each metre out.
const CUTTING_DEPTHS: f32 = 2.0;
const CUTTING_GRADE: f32 = 0.05;
/// Between these grades a river stops winding.
const STRAIGHTENING: [f32; 2] = [0.03, 0.12];
/// Even a torrent swings by this share.
const LEAST_ROOM: f32 = 0.06;
/// The `meanders` setting that gives a full swing.
const FULL_MEANDERS: f32 = 0.8;
/// A loop is cut off at a neck of so many widths or cells, if it is so many necks long, and no more cells than this.
const NECK: f32 = 1.3;
const LEAST_LOOP: f32 = 4.0;
const LONGEST_LOOP: usize = 40;
/// What counts as a cell for that, once a line has been wound.
const NECK_CELLS: f32 = 0.35;
/// Between these distances from the line of a mirror, in working cells, a river is drawn onto it.
const MIRROR_CELLS: [f32; 2] = [1.2, 2.5];
/// How much a river's width varies, and over how many widths.
const SWELLING: f32 = 0.16;
const SWELL_WIDTHS: f32 = 5.0;

pub fn spacing(width: f32, cell_size: f32) -> f32 {
    (SPACING * width).clamp(SPACING_CELLS[0] * cell_size, SPACING_CELLS[1] * cell_size)
}

/// A river that comes back this near to itself would cross its own bed.
fn without_loops(stations: &[Station], cell_size: f32) -> Vec<Station> {
    let mut kept = Vec::new();
    let mut index = 0;
    while let Some(&own) = stations.get(index) {
        kept.push(own);
        let neck = NECK * own.width.max(cell_size);
        let mut far = (index + 1 + (LEAST_LOOP * neck / cell_size) as usize..stations.len()).take(LONGEST_LOOP);
        index = far.rfind(|&later| line::distance(own.place, stations[later].place) < neck).unwrap_or(index + 1);
    }
    kept
}

#[derive(Clone, Copy)]
pub struct Shaping<'a> {
    pub terrain: &'a Terrain,
    pub catchments: &'a Catchments,
    pub pattern: &'a Pattern,
    pub streams: &'a Streams,
    pub sea: f32,
}

impl Shaping<'_> {
    pub fn respaced(&self, stations: &[Station]) -> Vec<Station> {
        line::respaced(stations, &|width| spacing(width, self.catchments.cell_size()))
    }

    /// `stations` has one for each cell. The ends stay where they are.
    pub fn shape(&self, stations: &[Station]) -> Vec<Station> {
        let cell_size = self.catchments.cell_size();
        let mut stations = self.respaced(&without_loops(stations, cell_size));
        line::smooth_each(&mut stations, 8, &|station| &mut station.width);
        line::smooth_each(&mut stations, 8, &|station| &mut station.depth);
        line::smooth_places(&mut stations, GORGE_PASSES);
        let mut open = stations.clone();
        line::smooth_places(&mut open, OPEN_PASSES);
        self.prefer(&mut stations, &open);
        self.settle(&mut stations);
        line::smooth_places(&mut stations, GORGE_PASSES);

        for (scale, share) in SWINGS {
            stations = self.respaced(&stations);
            let rooms = self.rooms(&stations, scale, share);
            meanders::wind(&mut stations, &rooms, scale, self.pattern);
        }
        let mut stations = without_loops(&stations, NECK_CELLS * cell_size);
        line::smooth_places(&mut stations, 1);
        // A river down a mirror's line is its own image.
        for station in &mut stations {
            let Some(foot) = self.pattern.on_mirror(station.place) else { break };
            let cells = line::distance(station.place, foot) / cell_size;
            station.place = line::between(station.place, foot, line::ramp(cells, MIRROR_CELLS[1], MIRROR_CELLS[0]));
        }
        let far = self.terrain.frame().far_corner();
        let size = SWELL_WIDTHS * cell_size / 2.0;
        for station in &mut stations {
            station.place = [0, 1].map(|axis| station.place[axis].clamp(0.0, far[axis] as f32));
            station.width *= 1.0 + SWELLING * station.freedom * self.pattern.at(station.place, size, false);
        }
        self.respaced(&stations)
    }

    pub fn is_by_mirror(&self, Station { place, width, .. }: &Station) -> bool {
        let reach = self.catchments.cell_size() + width;
        self.pattern.on_mirror(*place).is_some_and(|foot| line::distance(*place, foot) < reach)
    }

    /// Moves to the `open` line wherever that lies hardly higher.
    fn prefer(&self, stations: &mut [Station], open: &[Station]) {
        let share = |(own, open): (&Station, &Station)| {
            let rise = line::ground_at(self.terrain, open.place) - line::ground_at(self.terrain, own.place);
            line::ramp(rise, 2.0 * CUTTING_DEPTHS * own.depth, 0.0)
        };
        let mut shares = Vec::from_iter(stations.iter().zip(open).map(share));
        line::smooth(&mut shares, 12);
        for ((own, open), share) in stations.iter_mut().zip(open).zip(shares) {
            own.place = line::between(own.place, open.place, share);
        }
    }

    /// Slides each station sideways toward lower ground.
    fn settle(&self, stations: &mut [Station]) {
        let cell_size = self.catchments.cell_size();
        let offsets = f32x4::from_array(SEARCHED) * cell_size;
        let headings = Vec::from_iter((0..stations.len()).map(|index| line::heading(stations, index, 3)));
        let slide = |(station, &heading): (&Station, _)| {
            let ground = self.ground_across(station, heading, offsets);
            let weights = lanes::rough_exp2(lanes::max(
                (lanes::least(ground) - ground) / (DRAWING * 0.4 * cell_size),
                splat(-30.0),
            ));
            let sum = |values: f32x4| values.to_array().into_iter().sum::<f32>();
            sum(weights * offsets) / sum(weights)
        };
        let mut slides = Vec::from_iter(stations.iter().zip(&headings).map(slide));
        slides[0] = 0.0;
        slides[stations.len() - 1] = 0.0;
        line::smooth(&mut slides, GORGE_PASSES);
        for ((station, heading), slide) in stations.iter_mut().zip(headings).zip(slides) {
            station.place = line::beside(station.place, heading, 0.0, slide);
        }
    }

    fn ground_across(&self, station: &Station, heading: line::Place, right: f32x4) -> f32x4 {
        line::across(&self.terrain.heights, self.terrain.cell_size as f32, station.place, heading, right)
    }

    /// The shares of a full swing that the valley's floor leaves to the left and to the right.
    fn rooms(&self, stations: &[Station], scale: f32, share: f32) -> [Vec<f32>; 2] {
        let mut ground = Vec::from_iter(stations.iter().map(|station| line::ground_at(self.terrain, station.place)));
        line::smooth(&mut ground, 8);
        let grades = line::grades(&ground, &line::lengths(stations), 10);
        [-1.0, 1.0].map(|side| {
            let room = |(index, station): (usize, &Station)| {
                let heading = line::heading(stations, index, 5);
                let out = f32x4::from_array(TRIED) * ((SWING * scale * share + 0.5) * station.width);
                let allowed = CUTTING_DEPTHS * station.depth + CUTTING_GRADE * out;
                let rise = (self.ground_across(station, heading, out * side) - ground[index]).abs();
                let mut open = lanes::ease(2.0 - rise / allowed);
                if let Some(taken) = &self.catchments.taken {
                    open *= 1.0 - line::across(taken, self.catchments.cell_size(), station.place, heading, out * side);
                }
                let [a, b, c, d] = open.to_array();
                let gentle = line::ramp(grades[index].abs(), STRAIGHTENING[1], STRAIGHTENING[0]);
                let mirror = self.pattern.on_mirror(station.place).map(|foot| line::distance(station.place, foot));
                let swing = SWING * scale * station.width;
                let apart = mirror.map_or(1.0, |metres| line::ramp(metres, 0.5 * swing, 1.5 * swing));
                (gentle * a * (1.0 + b * (1.0 + c * (1.0 + d))) / 4.0).max(LEAST_ROOM / (scale * scale))
                    * (share * apart)
                    * self.streams.meanders
                    / FULL_MEANDERS
            };
            let mut rooms = Vec::from_iter(stations.iter().enumerate().map(room));
            line::smooth(&mut rooms, (20.0 * scale) as usize);
            rooms
        })
    }
}
