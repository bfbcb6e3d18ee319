//! A world held by JavaScript, on the calling thread or in a worker.

use std::rc::Rc;

use tsify::Ts;
use wasm_bindgen::prelude::*;

use super::calls::calls;
use super::job::TaskHandle;
use super::packing::pack;
use super::values::{bytes, object, options, parse};
use crate::Result;
use crate::project::viewing::WorldLook;
use crate::world::{ChunkOptions, Cover, World, WorldMaterial};

#[wasm_bindgen(typescript_custom_section)]
const RESULT: &str = "export interface PackedChunk { terrain: Packed; colors?: Uint8Array<ArrayBuffer>; splats?: Uint8Array<ArrayBuffer>; relief?: Uint8Array<ArrayBuffer> }";

#[wasm_bindgen]
pub struct WorldHandle(Rc<World>);

#[wasm_bindgen]
impl WorldHandle {
    #[wasm_bindgen(constructor)]
    pub fn new(options: &str) -> Result<Self> {
        Ok(Self(World::new(parse(options)?)?.into()))
    }

    /// Refuses a chunk that `start` would.
    pub fn check(&self, chunk: &str) -> Result<()> {
        self.0.window(&options(chunk)?).map(drop)
    }

    /// The task gives a `PackedChunk`.
    pub fn start(&self, chunk: &str) -> Result<TaskHandle> {
        let chunk: ChunkOptions = options(chunk)?;
        let world = self.0.clone();
        Ok(TaskHandle::new(|progress| async move {
            let (terrain, cover) = world.chunk(&chunk, progress).await?;
            let mut fields = vec![("terrain", pack(&(), [&terrain]).into())];
            if let Some(Cover { colors, splats, relief }) = cover {
                fields.extend([("colors", bytes(&colors)), ("splats", bytes(&splats)), ("relief", bytes(&relief))]);
            }
            Ok(object(&fields))
        }))
    }
}

calls!(impl WorldHandle {
    fn cell_size(&self) -> f64 = self.0.cell_size;
    fn materials(&self) -> Vec<Ts<WorldMaterial>> = self.0.materials();
    fn look(&self) -> Ts<WorldLook> = WorldLook::of(&self.0);
});
