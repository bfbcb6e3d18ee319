//! A terrain held by JavaScript.

use std::sync::Arc;

use tsify::Ts;
use wasm_bindgen::prelude::*;

use super::assets::AssetBundle;
use super::calls::calls;
use super::packing::{Packed, pack, unpack_one};
use super::values::{options, parse};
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
    pub(super) fn exclusive(&mut self) -> &mut Terrain {
        Arc::get_mut(&mut self.terrain).expect("no other call is reading this terrain")
    }
}

calls!(impl TerrainHandle {
    fn level(size: &str) -> TerrainHandle = Terrain::new(options::<Size>(size)?.frame()?)?;
    fn unpack(packed: &Packed) -> TerrainHandle = unpack_one::<()>(packed)?.1;
    fn duplicate(&self) -> TerrainHandle = self.terrain.try_clone()?;
    fn frame(&self) -> Ts<Frame> = self.terrain.frame();
    fn address(&self) -> usize = self.terrain.heights.values.as_ptr().addr();

    fn apply(&mut self, name: &str, parameters: &str, bundle: &AssetBundle) -> Ts<Rectangle> = {
        let call = Call::new(name, &parse(parameters)?, self.terrain.frame())?;
        finish(call.run(self.exclusive(), &Context { assets: Some(&bundle.assets), ..Context::default() }))?
    };

    /// For `operate`.
    fn pack(&self, bundle: &AssetBundle) -> Packed =
        pack(&Vec::from_iter(bundle.assets.keys()), bundle.assets.values().chain([&self.terrain]).cloned());

    /// Takes what `operate` changed in a copy of this terrain.
    fn commit(&mut self, operated: &Packed) -> Ts<Rectangle> = {
        let (area, changed): (Rectangle, _) = unpack_one(operated)?;
        let terrain = self.exclusive();
        terrain.heights.paste(&changed.heights.crop(area)?, area.column, area.row);
        terrain.channels = changed.channels;
        area
    };
});
