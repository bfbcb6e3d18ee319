//! The settings of a project's look. They are saved with it, and change no height.

use super::Theme;
use crate::operations::prelude::*;

parameters! {
    /// How the ground looks.
    pub struct Style {
        /// The kind of country: its colors, and the settings that are left automatic.
        theme: Theme = Parameter::choice(Theme::Green),
        /// Snow lies above about this height.
        snow_line: Option<f32> = Parameter::height(Fixed(0.0)).automatic("a share of the land's relief, by the theme"),
        /// Trees grow up to about this height.
        tree_line: Option<f32> = Parameter::height(Fixed(0.0)).automatic("a share of the land's relief, by the theme"),
        /// Ground steeper than this is bare rock.
        rock_slope: Option<f32> = Parameter::degrees(45.0, 0.0, 90.0).slider(10.0, 80.0).automatic("by the theme"),
        /// Higher covers more of the land with woods.
        woodland: Option<f32> = Parameter::share(0.5).automatic("by the theme"),
        /// Higher gives more rivers and larger lakes. Zero gives none.
        rainfall: Option<f32> = Parameter::share(0.5).automatic("by the theme"),
        /// Higher puts more trees in each wood. Zero gives none.
        tree_density: f32 = Parameter::share(0.9).advanced(),
        /// Another number gives other woods and trees.
        tree_seed: u32 = Parameter::seed().advanced(),
    }
}

impl Style {
    pub fn rainfall(&self) -> f32 {
        self.rainfall.unwrap_or(self.theme.country().rainfall)
    }
}

impl Default for Style {
    fn default() -> Self {
        crate::operations::read(&serde_json::json!({}), Frame::UNIT).expect("every setting has a default")
    }
}
