//! A set of objects that is scattered over the ground.

use super::{poisson, verge};
use crate::operations::parameter::Kind;
use crate::operations::prelude::*;
use crate::operations::{Color, Mask};

/// The places that one set may try, before its mask thins them.
pub const MOST_PLACES: f64 = 16e6;
/// An automatic spacing is the extent over this, and at least so many metres.
const SPACINGS_IN_EXTENT: f64 = 900.0;
const LEAST_AUTOMATIC_SPACING: f64 = 6.0;
const SPACINGS_A_CLUMP: f64 = 12.0;

choices! {
    pub enum ObjectKind { Tree, Broadleaf, Conifer, Bush, Rock, StandIn }
}

parameters! {
    /// Objects of one kind. They keep off roads, pads, water and holes.
    pub struct Scatter {
        /// What exports call its objects.
        name: String = Parameter::text(),
        /// How they are drawn. `tree` is the theme's trees, which are smaller toward the tree line.
        kind: ObjectKind = Parameter::choice(ObjectKind::StandIn),
        /// No two stand closer than this.
        spacing: Option<f64> = Parameter::length(Fixed(1.0), 0.03).slider(1.0, 150.0).automatic("by the map's extent"),
        /// The share of the places that have an object, where the mask is full.
        density: f32 = Parameter::share(1.0),
        /// The least and the greatest scale.
        scale: [f32; 2] = Parameter::number(1.0, 0.001, 1000.0).slider(0.1, 5.0).list(2, 2).default([0.8, 1.2].into()),
        /// From upright at 0 to square on the slope at 1.
        lean: f32 = Parameter::share(0.0),
        /// Higher gathers them in clumps, with bare ground between.
        clumping: f32 = Parameter::share(0.0),
        /// The distance from one clump to the next.
        clump_size: Option<f64> = Parameter::length(Fixed(1.0), 0.1).automatic("twelve spacings").advanced(),
        /// How far they keep from roads, pads and drawn rivers.
        clearance: Option<f64> = Parameter::distance(Fixed(0.0), 0.02).automatic("4 to 14 m, by the extent").advanced(),
        /// Their color in the view.
        color: Option<Color> = Parameter::of(Kind::Color).automatic("by the theme").advanced(),
        /// Another number gives other places.
        seed: u32 = Parameter::seed().advanced(),
        /// Where they stand. A weight is the chance of an object.
        mask: Option<Mask> = Parameter::mask("everywhere"),
    }
}

/// A set's lengths, with none left automatic.
#[derive(Clone, Copy)]
pub struct Spacings {
    pub spacing: f64,
    pub clump_size: f64,
    pub clearance: f64,
}

impl ObjectKind {
    /// In metres, at a scale of 1.
    pub fn height(self) -> f32 {
        match self {
            Self::Tree | Self::Conifer => 25.0,
            Self::Broadleaf => 19.0,
            Self::Bush => 4.0,
            Self::Rock | Self::StandIn => 2.0,
        }
    }
}

impl Scatter {
    /// The set that a new project has.
    pub fn of_trees() -> Self {
        let given =
            serde_json::json!({ "name": "trees", "kind": "tree", "scale": [0.35, 1], "mask": { "by": "woods" } });
        crate::operations::read(&given, Frame::UNIT).expect("a valid set")
    }

    pub fn spacings_on(&self, extent: f64) -> Spacings {
        let spacing = self.spacing.unwrap_or((extent / SPACINGS_IN_EXTENT).max(LEAST_AUTOMATIC_SPACING));
        let clump_size = self.clump_size.unwrap_or(SPACINGS_A_CLUMP * spacing);
        Spacings { spacing, clump_size, clearance: self.clearance.unwrap_or(verge(extent)) }
    }

    pub fn check(&self, frame: Frame) -> Result<()> {
        let [least, most] = self.scale;
        if least > most {
            return Err(Error::invalid("scale", "a lesser number and then a greater", format!("[{least}, {most}]")));
        }
        let [east, south] = frame.far_corner();
        let closest = (poisson::DENSITY * east * south / MOST_PLACES).sqrt();
        match self.spacing.filter(|&spacing| spacing < closest) {
            Some(spacing) => {
                let closest = (closest * 1000.0).ceil() / 1000.0;
                let limit = MOST_PLACES / 1e6;
                let allowed = format!("at least {closest} m on this map, as a set may have {limit} million places");
                Err(Error::invalid("spacing", allowed, spacing))
            }
            None => Ok(()),
        }
    }
}
