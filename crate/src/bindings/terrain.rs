//! A terrain held by JavaScript.

use std::sync::Arc;

use wasm_bindgen::prelude::*;

use super::{AssetBundle, options, parse, text};
use crate::operations::Call;
use crate::operations::prelude::*;
use crate::steps::finish;

parameters! {
    /// A new terrain's size.
    pub struct Size {
        /// Samples from west to east.
        width: f64 = Parameter::side(),
        /// Samples from north to south.
        height: f64 = Parameter::side(),
        /// The distance between samples.
        cell_size: f64 = Parameter::cell_size(),
    }
}

#[wasm_bindgen]
pub struct TerrainHandle {
    /// Shared only while another terrain's call reads it.
    pub(super) terrain: Arc<Terrain>,
}

impl From<Terrain> for TerrainHandle {
    fn from(terrain: Terrain) -> Self {
        Self { terrain: Arc::new(terrain) }
    }
}

impl TerrainHandle {
    fn exclusive(&mut self) -> &mut Terrain {
        Arc::get_mut(&mut self.terrain).expect("no other call is reading this terrain")
    }
}

#[wasm_bindgen]
impl TerrainHandle {
    #[wasm_bindgen(constructor)]
    pub fn new(size: &str) -> Result<Self> {
        let Size { width, height, cell_size } = options(size)?;
        Terrain::new(Frame::new(width, height, cell_size)?).map(Self::from)
    }

    pub fn frame(&self) -> String {
        text(&self.terrain.frame())
    }

    pub fn address(&self) -> usize {
        self.terrain.heights.values.as_ptr().addr()
    }

    pub fn apply(&mut self, name: &str, parameters: &str, bundle: &AssetBundle) -> Result<String> {
        let call = Call::new(name, &parse(parameters)?, self.terrain.frame())?;
        let context = Context { assets: Some(&bundle.assets), ..Context::default() };
        finish(call.run(self.exclusive(), &context)).map(|area| text(&area))
    }

    /// Takes the rectangle that a worker's operation changed in a copy of this terrain.
    pub fn commit(&mut self, changed: TerrainHandle, area: &str) -> Result<()> {
        let (area, terrain): (Rectangle, _) =
            (serde_json::from_slice(area.as_bytes()).expect("a worker's own rectangle"), self.exclusive());
        terrain.heights.paste(&changed.terrain.heights.crop(area)?, area.column, area.row);
        terrain.erosion = changed.terrain.erosion.clone();
        Ok(())
    }

    pub fn duplicate(&self) -> Result<Self> {
        self.terrain.try_clone().map(Self::from)
    }
}
