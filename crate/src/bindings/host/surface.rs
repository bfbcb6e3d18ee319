//! The terrain that a project has on show, for a renderer.

use serde_json::json;
use wasm_bindgen::prelude::*;
use web_sys::ImageData;

use super::project::ProjectHandle;
use super::whole_number;
use crate::analysis::slope::{normal, slope};
use crate::bindings::{TerrainHandle, text};
use crate::operations::prelude::*;
use crate::surface::{Ground, Lattice, Survey, Tree, color_frame, strided, thumbnail, verge};

#[wasm_bindgen]
pub struct SurveyHandle(Survey);

#[wasm_bindgen]
impl SurveyHandle {
    pub fn levels(&self) -> Vec<f32> {
        self.0.levels.values.clone()
    }
}

#[wasm_bindgen]
pub fn grain(is_lumpy: bool, size: usize, first_row: usize, rows: usize) -> Result<Vec<u8>> {
    crate::surface::grain(is_lumpy, size, first_row..first_row + rows)
}

impl ProjectHandle {
    fn with_ground<T>(&mut self, survey: &SurveyHandle, read: impl FnOnce(Ground, Frame) -> Result<T>) -> Result<T> {
        let (scenery, terrain) = (self.0.scenery(), &self.live()?.terrain);
        read(Ground::new(terrain, &scenery, &survey.0), terrain.frame())
    }
}

#[wasm_bindgen]
impl ProjectHandle {
    pub fn thumbnail(&self, source: &TerrainHandle) -> Result<ImageData, JsValue> {
        let bytes = thumbnail(&source.terrain, &self.0.scenery())?;
        // ImageData keeps the array that it is given, and a view of wasm memory would not last.
        ImageData::new_with_js_u8_clamped_array(&bytes.as_slice().into(), source.terrain.heights.width as u32)
    }

    /// Describes the terrain on show, and takes the rectangle that has changed since the last call.
    pub fn take_surface(&mut self) -> Option<String> {
        let live = self.0.live()?;
        let (frame, changed) = (live.terrain.frame(), std::mem::take(&mut live.changed));
        let ((colors, stride), address) = (color_frame(frame), live.terrain.heights.values.as_ptr().addr());
        let colors = json!({ "width": colors.width, "height": colors.height, "stride": stride });
        Some(text(
            &json!({ "frame": frame, "address": address, "bounds": live.bounds, "colorMap": colors, "changed": changed }),
        ))
    }

    pub fn surface_survey(&mut self) -> Result<SurveyHandle> {
        let scenery = self.0.scenery();
        Survey::new(&self.live()?.terrain, &scenery).map(SurveyHandle)
    }

    pub fn survey_findings(&mut self, survey: &SurveyHandle) -> Result<String> {
        let Survey { lakes, levels, block_size, .. } = &survey.0;
        let blocks = json!({ "width": levels.width, "height": levels.height, "size": block_size });
        let sea_level = self.0.scenery().sea_level;
        self.with_ground(survey, |Ground { rules, .. }, frame| {
            Ok(text(&json!({ "rules": rules, "seaLevel": sea_level, "verge": verge(frame), "lakes": lakes, "blocks": blocks, "lattice": Lattice::of(frame) })))
        })
    }

    /// The rectangle of the color map in which two surveys differ.
    pub fn survey_change(&mut self, survey: &SurveyHandle, earlier: &SurveyHandle) -> Result<String> {
        Ok(text(&survey.0.changed_since(&earlier.0, color_frame(self.live()?.terrain.frame()).0)))
    }

    pub fn survey_texels(&mut self, survey: &SurveyHandle, area: &str, stride: Option<f64>) -> Result<Vec<u8>> {
        self.with_ground(survey, |ground, frame| {
            let stride =
                stride.map_or(Ok(color_frame(frame).1), |stride| whole_number("stride", stride, 1..frame.size()))?;
            let whole = strided(frame, stride).0.whole();
            let is_inside = |area: &Rectangle| {
                let Rectangle { column, row, width, height } = *area;
                !area.is_empty() && column.max(row).max(width).max(height) < 1 << 16 && area.union(whole) == whole
            };
            let inside = serde_json::from_str(area).ok().filter(is_inside);
            ground.texels(stride, inside.ok_or_else(|| Error::invalid("the rectangle", "inside the color map", area))?)
        })
    }

    /// Six numbers for each tree, in the order of its fields.
    pub fn survey_trees(&mut self, survey: &SurveyHandle, tile: f64) -> Result<Vec<f32>> {
        self.with_ground(survey, |ground, frame| {
            let Lattice { across, down, .. } = Lattice::of(frame);
            let tile = whole_number("the tile", tile, 0..across * down)?;
            let numbers = |Tree { x, y, elevation, height, rotation, kind }| {
                [x, y, elevation, height, rotation, f32::from(kind as u8)]
            };
            Ok(ground.trees([tile % across, tile / across])?.into_iter().flat_map(numbers).collect())
        })
    }

    /// The height, the slope in degrees, and the normal.
    pub fn surface_probe(&mut self, x: f64, y: f64) -> Result<Vec<f32>> {
        if !(x.is_finite() && y.is_finite()) {
            return Err(Error::invalid("the position", "finite", format!("({x}, {y})")));
        }
        let terrain = &self.live()?.terrain;
        let nearest = |metres: f64, samples: usize| ((metres / terrain.cell_size).round() as usize).min(samples - 1);
        let sample = Rectangle {
            column: nearest(x, terrain.heights.width),
            row: nearest(y, terrain.heights.height),
            width: 1,
            height: 1,
        };
        let [east, up, south] = normal(terrain, sample)?.map(|part| part.values[0]);
        Ok(vec![terrain.height_at(x, y), slope(terrain, sample)?.values[0], east, up, south])
    }

    pub fn surface_ray(&self, origin: &[f64], direction: &[f64]) -> Result<Option<Vec<f64>>> {
        let vector =
            |name, values: &[f64]| values.try_into().map_err(|_| Error::invalid(name, "three numbers", text(&values)));
        Ok(self.0.cast_ray(vector("origin", origin)?, vector("direction", direction)?).map(Vec::from))
    }
}
