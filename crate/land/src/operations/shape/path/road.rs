//! What a path asks for as a road that joins others.

use super::{Path, Profile, Station};
use crate::operations::prelude::*;
use crate::operations::roads::{Bank, Place, RoadBrief, Route, Run, USUAL_GRADE, usual_depth};

impl Path {
    /// One with no other settings of its own.
    pub fn road(places: &[Place], width: f64, max_grade: f64, frame: Frame) -> Result<Self> {
        let points = Vec::from_iter(places.iter().map(|&[x, y]| serde_json::json!({ "x": x, "y": y })));
        crate::operations::read(&serde_json::json!({ "points": points, "width": width, "maxGrade": max_grade }), frame)
    }

    pub fn is_joined(&self) -> bool {
        self.profile == Profile::Road && self.joins_roads
    }

    /// Its line, with no heights yet.
    pub fn route(&self) -> Route {
        let course = self.course();
        Route {
            width: self.width,
            points: course.iter().map(|station| station.place).collect(),
            widths: self.widths(&course),
            grade: (self.profile == Profile::Road).then(|| self.max_grade.unwrap_or(USUAL_GRADE)),
            ..Route::default()
        }
    }

    /// Without `has_spans`, only those that were set by hand.
    pub fn brief(&self, has_spans: bool) -> RoadBrief {
        let course = self.course();
        let mut span = None;
        let begun = |station: &Station| {
            span = station.point.map_or(span, |point| self.points[point].span);
            span
        };
        let spans = Vec::from_iter(course[..course.len() - 1].iter().map(begun));
        let mut ramps = vec![f64::NAN; course.len()];
        self.draw_ramps(&course, &mut ramps);
        self.given(&course).iter().for_each(|pin| ramps[pin.station] = pin.level);
        RoadBrief {
            max_grade: self.max_grade,
            bank: self.shoulder.map_or(Bank::Slope(libm::tan(self.bank_slope.to_radians())), Bank::Width),
            max_depth: has_spans.then(|| self.max_depth.unwrap_or(usual_depth(self.width)) as f32),
            chosen: Run::all_of(&spans),
            pins: ramps
                .into_iter()
                .map(|level| level as f32)
                .enumerate()
                .filter(|(_, level)| !level.is_nan())
                .collect(),
        }
    }
}
