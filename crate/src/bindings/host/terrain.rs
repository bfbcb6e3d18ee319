//! What a host can measure on a terrain, or make from it.

use js_sys::{Array, Float32Array, Uint32Array};
use wasm_bindgen::prelude::*;

use super::whole_number;
use crate::analysis::{drainage, neighbors, occlusion, slope};
use crate::bindings::packing::exported;
use crate::bindings::{TerrainHandle, options, parse};
use crate::formats::Mesh;
use crate::operations::prelude::*;
use crate::project::check_metres;
use crate::steps::finish;

parameters! {
    /// The size to resample to.
    pub struct Resolution {
        /// Samples from west to east.
        width: f64 = Parameter::side(),
        /// Samples from north to south.
        height: f64 = Parameter::side(),
    }
}

parameters! {
    /// Where the sun stands.
    pub struct Sun {
        /// Above the horizon.
        altitude: f64 = Parameter::degrees(45.0, 0.0, 90.0),
        /// Clockwise from north.
        azimuth: f64 = Parameter::degrees(315.0, -360.0, 360.0),
    }
}

impl TerrainHandle {
    fn checked(&self) -> Result<&Terrain> {
        self.terrain.check().map(|()| &*self.terrain)
    }
}

#[wasm_bindgen]
impl TerrainHandle {
    pub fn resample(&self, size: &str) -> Result<Self> {
        let (Resolution { width, height }, old) = (options(size)?, self.terrain.frame());
        let frame = Frame::new(width, height, old.far_corner()[0] / (width - 1.0))?;
        self.checked()?.resampled(frame).map(Self::from)
    }

    pub fn analyze(&self, name: &str, sun: &str) -> Result<Float32Array> {
        let (terrain, whole) = (self.checked()?, self.terrain.heights.whole());
        let grid = match name {
            "slope" => slope::slope(terrain, whole),
            "aspect" => slope::aspect(terrain),
            "hillshade" => {
                options(sun).and_then(|Sun { altitude, azimuth }| slope::hillshade(terrain, altitude, azimuth))
            }
            "curvature" => slope::curvature(terrain, whole),
            "flow" => drainage::flow(&terrain.heights, terrain.cell_size, f32::MIN),
            _ => occlusion::occlusion(terrain),
        };
        Ok(grid?.values.as_slice().into())
    }

    pub fn erosion_map(&self, name: &str) -> Result<Float32Array> {
        Ok(self.terrain.erosion_map(name)?.values.as_slice().into())
    }

    /// The sum around a sample, and the number of samples in it.
    pub fn neighbors(&self, column: f64, row: f64, size: f64) -> Result<Vec<f64>> {
        let heights = &self.terrain.heights;
        let (column, row) =
            (whole_number("column", column, 0..heights.width)?, whole_number("row", row, 0..heights.height)?);
        let size = whole_number("size", size, 1..1 << 20)?;
        self.terrain.check_in(neighbors::square(heights, column, row, size))?;
        let (sum, count) = neighbors::sum_and_count(heights, column, row, size);
        Ok(vec![sum, count as f64])
    }

    pub fn range(&self) -> Result<Vec<f32>> {
        Ok(self.checked()?.heights.range().into())
    }

    pub fn height_at(&self, x: f64, y: f64) -> Result<f32> {
        check_metres("x", x).and(check_metres("y", y))?;
        let [east, south] = self.terrain.frame().far_corner();
        self.terrain.check_in(self.terrain.frame().around(
            x.clamp(0.0, east),
            y.clamp(0.0, south),
            self.terrain.cell_size,
        ))?;
        Ok(self.terrain.height_at(x, y))
    }

    pub fn export(&self, format: &str, options: &str) -> Result<Array> {
        let source = crate::formats::Source { terrain: &self.terrain, scenery: None, kept_range: None };
        finish(crate::formats::export(source, format, &parse(options)?, Default::default())).map(exported)
    }

    pub fn mesh(&self, detail: &str) -> Result<Array> {
        meshed(&finish(crate::formats::mesh(self.checked()?, &options(detail)?, Default::default()))?)
    }
}

/// The positions, normals, texture coordinates, indices and greatest error.
fn meshed(mesh: &Mesh) -> Result<Array> {
    Ok(Array::of5(
        &Float32Array::from(mesh.positions.as_flattened()),
        &Float32Array::from(mesh.normals()?.as_flattened()),
        &Float32Array::from(mesh.uvs()?.as_flattened()),
        &Uint32Array::from(mesh.triangles.as_flattened()),
        &mesh.max_error.into(),
    ))
}
