//! What a host can measure on a terrain, or make from it.

use js_sys::{Float32Array, Uint32Array};
use tsify::Ts;
use wasm_bindgen::prelude::*;

use crate::bindings::calls::calls;
use crate::bindings::terrain::TerrainHandle;
use crate::bindings::values::{self, decode, floats, object, options, parse, plain};
use crate::field::{Channel, Heightfield, Terrain};
use crate::formats::{Export, Source};
use crate::inspect::{self, Analysis, HeightRange, Mesh};
use crate::{Error, Result};

calls!(impl TerrainHandle {
    fn resample(&self, size: &str) -> TerrainHandle = inspect::resampled(&self.terrain, options(size)?)?;
    fn take_heights(&mut self, source: &TerrainHandle) -> () = self.exclusive().heights.paste(&source.terrain.heights, 0, 0);
    fn analyze(&self, name: &str, sun: &str) -> Float32Array =
        Analysis::named(name)?.of(&self.terrain, options(sun)?)?.values.as_slice();
});

queries!(impl TerrainHandle {
    /// The lowest and highest heights.
    fn range(&mut self) -> Ts<HeightRange> = inspect::range(&self.terrain)?;
    /// The height between samples, at metres east and south of the corner.
    fn height_at(&mut self, x: f64, y: f64) -> f32 = inspect::height_at(&self.terrain, x, y)?;
    /// What an operation left beside the heights, such as `flow` or `snow`, with a value for each sample.
    fn channel(&mut self, name: &str as "ChannelName") -> Float32Array =
        self.terrain.channel(Channel::named(name)?)?.values.as_slice();
    /// Another name for `channel`.
    fn erosion_map(&mut self, name: &str as "ChannelName") -> Float32Array =
        self.terrain.channel(Channel::named(name)?)?.values.as_slice();
    /// The sum over the square that reaches `size` samples each way, or one, clipped to the map, without its center.
    fn neighbor_sum(&mut self, column: f64, row: f64, size: Option<f64>) -> f64 =
        inspect::neighborhood(&self.terrain, column, row, size)?.0;
    /// The mean of the samples in `neighborSum`.
    fn neighbor_average(&mut self, column: f64, row: f64, size: Option<f64>) -> f64 =
        inspect::neighborhood(&self.terrain, column, row, size)?.1;
    /// As few triangles as keep within `maxError` metres of every sample, or the best that `maxTriangles` can do.
    fn mesh(&mut self, options: &str as "Json<MeshOptions | undefined>") -> Ts<Mesh> =
        Mesh::of(&self.terrain, &values::options(options)?)?;
    /// A copy of the heights, or of a rectangle of them, as Rapier's heightfield collider takes them.
    fn heightfield(&mut self, rectangle: &str as "Json<Rectangle | undefined>") -> Ts<Heightfield> =
        heightfield_of(&self.terrain, rectangle)?;
    /// `files[0]` holds the heights, and `settings` the numbers that read them back.
    fn export(&mut self, format: &str as "ExportFormat", options: &str as "Json<ExportOptions | undefined>") -> Ts<Export> =
        Source::bare(&self.terrain).export(format, &parse(options)?)?;
});

impl From<Mesh> for Ts<Mesh> {
    fn from(mesh: Mesh) -> Self {
        Self::new_unchecked(object(&[
            ("positions", floats(mesh.positions.as_flattened())),
            ("normals", floats(mesh.normals.as_flattened())),
            ("uvs", floats(mesh.uvs.as_flattened())),
            ("indices", Uint32Array::from(mesh.indices.as_flattened()).into()),
            ("maxError", mesh.max_error.into()),
        ]))
    }
}

pub(super) fn heightfield_of(terrain: &Terrain, rectangle: &str) -> Result<Ts<Heightfield>> {
    let refusal = |_| Error::invalid("rectangle", "a column, a row, a width and a height, in whole samples", rectangle);
    let field = Heightfield::of(terrain, decode(rectangle).map_err(refusal)?)?;
    Ok(Ts::new_unchecked(object(&[
        ("rows", field.rows.into()),
        ("columns", field.columns.into()),
        ("heights", floats(&field.heights)),
        ("scale", plain(&field.scale)),
        ("translation", plain(&field.translation)),
    ])))
}
