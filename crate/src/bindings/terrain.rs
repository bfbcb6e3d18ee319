//! A terrain held by JavaScript.

use std::sync::Arc;

use wasm_bindgen::prelude::*;

use super::packing::{Packed, pack, unpack_one};
use super::{AssetBundle, options, parse, plain};
use crate::inspect::Size;
use crate::operations::Call;
use crate::operations::prelude::*;
use crate::steps::finish;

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
        Terrain::new(options::<Size>(size)?.frame()?).map(Self::from)
    }

    pub fn unpack(packed: &Packed) -> Result<Self> {
        unpack_one(packed).map(|((), terrain)| terrain.into())
    }

    #[wasm_bindgen(unchecked_return_type = "Frame")]
    pub fn frame(&self) -> Result<JsValue> {
        Ok(plain(&self.terrain.frame()))
    }

    pub fn address(&self) -> usize {
        self.terrain.heights.values.as_ptr().addr()
    }

    #[wasm_bindgen(unchecked_return_type = "Rectangle")]
    pub fn apply(&mut self, name: &str, parameters: &str, bundle: &AssetBundle) -> Result<JsValue> {
        let call = Call::new(name, &parse(parameters)?, self.terrain.frame())?;
        let context = Context { assets: Some(&bundle.assets), ..Context::default() };
        finish(call.run(self.exclusive(), &context)).map(|area| plain(&area))
    }

    /// For `operate`.
    pub fn pack(&self, bundle: &AssetBundle) -> Result<Packed> {
        let terrains = bundle.assets.values().chain([&self.terrain]);
        Ok(pack(&Vec::from_iter(bundle.assets.keys()), terrains.map(|terrain| &**terrain)))
    }

    /// Takes what `operate` changed in a copy of this terrain.
    #[wasm_bindgen(unchecked_return_type = "Rectangle")]
    pub fn commit(&mut self, operated: &Packed) -> Result<JsValue> {
        let (area, changed): (Rectangle, _) = unpack_one(operated)?;
        let terrain = self.exclusive();
        terrain.heights.paste(&changed.heights.crop(area)?, area.column, area.row);
        terrain.channels = changed.channels;
        Ok(plain(&area))
    }

    pub fn duplicate(&self) -> Result<Self> {
        self.terrain.try_clone().map(Self::from)
    }
}
