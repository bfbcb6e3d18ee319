//! What a path does as a river.

use super::{Path, Profile, Station};
use crate::operations::prelude::*;
use crate::operations::water::line;
use crate::operations::water::meanders::{self, Pattern};

/// A river with no depth given is this many times as wide as it is deep.
const WIDTH_IN_DEPTHS: f64 = 5.0;
/// The share of a full swing at full `meanders`.
const MOST_ROOM: f32 = 1.2;

impl Path {
    /// Whether it is a river that joins the map's water.
    pub fn is_water(&self) -> bool {
        self.profile == Profile::River && self.joins_water
    }

    /// That of a river's trough.
    pub fn depth(&self) -> f64 {
        self.depth.unwrap_or(self.width / WIDTH_IN_DEPTHS)
    }

    pub(super) fn wind(&self, course: &mut [Station]) {
        if self.profile != Profile::River || self.meanders == 0.0 {
            return;
        }
        // Counted from its first point, so that its bends go with it when it is moved or cropped.
        let start = course[0].place;
        let widths = self.widths(course);
        let station = |(index, station): (usize, &Station)| line::Station {
            place: [0, 1].map(|axis| (station.place[axis] - start[axis]) as f32 / self.width as f32),
            width: widths.get(index).map_or(1.0, |width| (width / self.width) as f32),
            ..line::Station::default()
        };
        let mut stations = Vec::from_iter(course.iter().enumerate().map(station));
        let rooms = [(); 2].map(|()| vec![MOST_ROOM * self.meanders; course.len()]);
        meanders::wind(&mut stations, &rooms, 1.0, &Pattern::default());
        for ((own, wound), along) in course.iter_mut().zip(&stations).zip(line::lengths(&stations)) {
            own.place = [0, 1].map(|axis| start[axis] + f64::from(wound.place[axis]) * self.width);
            own.along = f64::from(along) * self.width;
        }
    }

    /// Turns it round if its last point is the higher, starts it at the shore of a lake, and ends it at the sea.
    pub(super) fn run_downhill(
        &self,
        course: &mut Vec<Station>,
        widths: &mut Vec<f64>,
        terrain: &Terrain,
        context: &Context,
    ) -> Result<()> {
        let ground = |station: &Station| context.height_at(terrain, station.place);
        if self.points.iter().all(|point| point.elevation.is_none()) {
            let surface = |station: &Station| {
                let place = station.place.map(|metres| metres as f32);
                let lake = context.water.map(|water| water.lake_over(terrain, place, self.depth() as f32));
                Ok::<_, Error>(lake.transpose()?.flatten().map_or(ground(station), f64::from))
            };
            let [first, last] = [surface(&course[0])?, surface(&course[course.len() - 1])?];
            if last > first {
                course.reverse();
                widths.reverse();
            }
            let drowned = course[..course.len() - 1].iter().position(|station| ground(station) >= first.max(last));
            course.drain(..drowned.unwrap_or(0));
            widths.drain(..drowned.unwrap_or(0).min(widths.len()));
        }
        let sea = self.sea_level.or(context.sea_level).map_or(f64::MIN, f64::from);
        let Some(ashore) = course.iter().position(|station| ground(station) >= sea) else { return Ok(()) };
        if let Some(wet) = course[ashore..].iter().position(|station| ground(station) < sea) {
            course.truncate(ashore + wet + 1);
        }
        Ok(())
    }
}
