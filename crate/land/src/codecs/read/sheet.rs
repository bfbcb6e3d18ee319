//! One file's grid, which may be a tile of a larger map.

use super::GeoTransform;
use crate::codecs::{Label, Regridded};
use crate::field::Grid;
use crate::geography::CoordinateSystem;

/// What a file's numbers stand for.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ValueUnit {
    Fractions,
    /// Lengths in a unit that the file does not give.
    Lengths,
    /// Lengths in units of so many metres.
    Of(f64),
    /// Fractions if all lie from 0 to 1, and metres otherwise.
    Unstated,
}

pub struct Sheet {
    pub heights: Grid,
    pub values: ValueUnit,
    pub transform: Option<GeoTransform>,
    pub system: CoordinateSystem,
    /// The zoom of a web map's tile, whose name gives its place.
    pub zoom: Option<u32>,
    /// The gap between storable values, where it is coarse enough to show.
    pub step: Option<f32>,
    /// Whether its south row comes first, unless the caller says otherwise.
    pub is_south_first: bool,
    /// That of one of our own exports, whose values are all to be believed.
    pub label: Option<Label>,
    pub regridded: Vec<Regridded>,
    pub notes: Vec<String>,
}

impl Sheet {
    pub fn new(heights: Grid, values: ValueUnit) -> Self {
        Self {
            heights,
            values,
            transform: None,
            system: CoordinateSystem::default(),
            zoom: None,
            step: None,
            is_south_first: false,
            label: None,
            regridded: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// Multiplies the values, and then adds to them.
    pub fn rescale(&mut self, scale: f64, offset: f64) {
        if [scale, offset] != [1.0, 0.0] {
            self.heights.values.iter_mut().for_each(|value| *value = (offset + f64::from(*value) * scale) as f32);
            self.step = self.step.map(|step| step * scale.abs() as f32);
        }
    }

    pub fn make_void(&mut self, mark: f32) {
        self.heights.map(|value| value.simd_eq(mark).select(f32::NAN.into(), value));
    }

    /// Makes voids where a mask of its size is zero.
    pub fn hide(&mut self, mask: &Grid) {
        self.heights.zip(mask, |value, shown| shown.simd_eq(0.0).select(f32::NAN.into(), value));
    }

    /// Gives it the size and the place that it was exported with, unless it has a place of its own.
    pub fn restore(&mut self, label: Label) {
        let georeference = label.metadata.georeference.clone().filter(|own| own.check().is_ok());
        if self.transform.is_none() {
            let first = georeference.as_ref().map_or([0.0; 2], |own| own.origin);
            self.transform = Some(GeoTransform { first, step: label.steps() });
        }
        if self.system.is_local() {
            self.system = georeference.map_or(CoordinateSystem::local(false), |own| own.system);
        }
        self.values = ValueUnit::Of(1.0);
        self.zoom = None;
        self.label = Some(label);
    }
}

pub fn flip(grid: &mut Grid) {
    let mut rows = grid.rows_mut();
    while let (Some(north), Some(south)) = (rows.next(), rows.next_back()) {
        north.swap_with_slice(south);
    }
}
