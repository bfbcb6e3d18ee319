//! What a host can measure on a terrain, or make from it.

use js_sys::{Float32Array, Uint32Array};
use wasm_bindgen::prelude::*;

use super::whole_number;
use crate::analysis::{drainage, neighbors, occlusion, slope};
use crate::bindings::packing::exported;
use crate::bindings::{TerrainHandle, floats, object, options, parse};
use crate::document::check_metres;
use crate::field::Channel;
use crate::operations::prelude::*;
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
        let Resolution { width, height } = options(size)?;
        let frame = Frame::new(width, height, self.terrain.frame().far_corner()[0] / (width - 1.0))?;
        self.checked()?.resampled(frame).map(Self::from)
    }

    pub fn analyze(&self, name: &str, sun: &str) -> Result<Float32Array> {
        let terrain = self.checked()?;
        let whole = terrain.heights.whole();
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

    pub fn channel(&self, name: &str) -> Result<Float32Array> {
        Ok(self.terrain.channel(Channel::named(name)?)?.values.as_slice().into())
    }

    #[wasm_bindgen(unchecked_return_type = "{ sum: number; mean: number }")]
    pub fn neighbors(&self, column: f64, row: f64, size: f64) -> Result<JsValue> {
        let heights = &self.terrain.heights;
        let column = whole_number("column", column, 0..heights.width)?;
        let row = whole_number("row", row, 0..heights.height)?;
        let size = whole_number("size", size, 1..1 << 20)?;
        self.terrain.check_in(neighbors::square(heights, column, row, size))?;
        let (sum, count) = neighbors::sum_and_count(heights, column, row, size);
        Ok(object(&[("sum", sum.into()), ("mean", (sum / count as f64).into())]))
    }

    #[wasm_bindgen(unchecked_return_type = "{ min: number; max: number }")]
    pub fn range(&self) -> Result<JsValue> {
        let [min, max] = self.checked()?.heights.range();
        Ok(object(&[("min", min.into()), ("max", max.into())]))
    }

    pub fn height_at(&self, x: f64, y: f64) -> Result<f32> {
        check_metres("x", x).and(check_metres("y", y))?;
        let frame = self.terrain.frame();
        let [east, south] = crate::field::Region::of(frame).nearest([x, y]);
        self.terrain.check_in(frame.around(east, south, frame.cell_size))?;
        Ok(self.terrain.height_at(x, y))
    }

    #[wasm_bindgen(unchecked_return_type = "Export")]
    pub fn export(&self, format: &str, options: &str) -> Result<JsValue> {
        let source =
            crate::formats::Source { terrain: &self.terrain, scenery: None, kept_range: None, notes: Vec::new() };
        finish(crate::formats::export(source, format, &parse(options)?, Default::default())).map(exported)
    }

    #[wasm_bindgen(unchecked_return_type = "Mesh")]
    pub fn mesh(&self, detail: &str) -> Result<JsValue> {
        let mesh = finish(crate::formats::mesh(self.checked()?, &options(detail)?, Default::default()))?;
        Ok(object(&[
            ("positions", floats(mesh.positions.as_flattened())),
            ("normals", floats(mesh.normals()?.as_flattened())),
            ("uvs", floats(mesh.uvs()?.as_flattened())),
            ("indices", Uint32Array::from(mesh.triangles.as_flattened()).into()),
            ("maxError", mesh.max_error.into()),
        ]))
    }
}
