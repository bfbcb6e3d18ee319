//! A project held by JavaScript.

use serde_json::{Value, json};

use wasm_bindgen::prelude::*;

use crate::bindings::mirror::Target;
use crate::bindings::{AssetBundle, TerrainHandle, options, parse, text};
use crate::operations::prelude::*;
use crate::project::{Content, Layer, Live, Project};

parameters! {
    /// A place in the stack.
    pub struct Position {
        /// Counted from the bottom.
        index: Option<usize> = Parameter::count(0, 0, u32::MAX).automatic("the top"),
    }
}

parameters! {
    /// A seed for a whole project.
    pub struct Seeded {
        /// Another number gives other land.
        seed: u32 = Parameter::seed(),
    }
}

parameters! {
    /// Which of a preset's endless maps.
    pub struct Variant {
        /// Another number gives other land.
        seed: u32 = Parameter::seed(),
        /// Samples along each side.
        size: Option<f64> = Parameter::side().automatic("1025"),
    }
}

pub(super) fn id_of(things: &str, id: &str) -> Result<u32> {
    id.parse().map_err(|_| Error::invalid("id", format!("that of one of the project's {things}"), id))
}

fn layer_id(id: &str) -> Result<u32> {
    id_of("layers", id)
}

fn summary(layer: &Layer) -> Value {
    let mut summary = match &layer.content {
        Content::Operation(applied) => {
            json!({ "kind": "operation", "operation": applied.operation, "parameters": layer.parameters() })
        }
        Content::Import(_) => json!({ "kind": "import" }),
        Content::Strokes(strokes) => json!({ "kind": "strokes", "strokeCount": strokes.len() }),
    };
    let shared = json!({ "id": layer.id, "name": layer.name, "visible": layer.visible, "maskStrokeCount": layer.mask_strokes.len() });
    for (name, value) in shared.as_object().into_iter().flatten().chain(&layer.mixing.values) {
        summary[name] = value.clone();
    }
    summary
}

#[wasm_bindgen]
pub struct ProjectHandle(pub(super) Project);

impl ProjectHandle {
    pub(super) fn live(&mut self) -> Result<&mut Live> {
        self.0.live().ok_or_else(|| Error::Refused("the project has not been built yet".into()))
    }
}

#[wasm_bindgen]
impl ProjectHandle {
    #[wasm_bindgen(constructor)]
    pub fn new(options: &str) -> Result<Self> {
        Project::new(&parse(options)?).map(Self)
    }

    pub fn from_preset(name: &str, variant: &str) -> Result<Self> {
        let Variant { seed, size } = options(variant)?;
        Project::from_preset(name, seed, size).map(Self)
    }

    pub fn from_terrain(source: &TerrainHandle, name: &str) -> Result<Self> {
        let mut bundle = AssetBundle::new(true);
        bundle.add_terrain(source, false)?;
        let (id, terrain) = bundle.assets.pop_first().expect("just added");
        Project::from_terrain(id, terrain, name).map(Self)
    }

    /// The settings, the layers without their strokes, and the state of the history.
    pub fn state(&self) -> String {
        let (document, frame) = (self.0.document(), self.0.frame());
        let layers: Vec<_> = document.layers.iter().map(summary).collect();
        let trace =
            document.trace.as_ref().map(|trace| json!({ "region": trace.region, "length": trace.picture.len() }));
        text(
            &json!({ "settings": document.settings, "extent": frame.extent(), "layers": layers, "markers": document.markers,
                "trace": trace, "exportRanges": document.export_ranges, "paintStrokeCount": document.paint.len(), "canUndo": self.0.can_undo(), "canRedo": self.0.can_redo() }),
        )
    }

    pub fn strokes(&self, id: &str) -> Result<String> {
        let document = self.0.document();
        match &document.layers[document.index_of(layer_id(id)?)?].content {
            Content::Strokes(strokes) => Ok(text(strokes)),
            _ => Ok("[]".into()),
        }
    }

    pub fn add_layer(&mut self, layer: &str, position: &str, bundle: &AssetBundle) -> Result<u32> {
        self.0.add_layer(&parse(layer)?, options::<Position>(position)?.index, bundle.assets.clone())
    }

    pub fn update_layer(&mut self, id: &str, changes: &str, bundle: &AssetBundle, amend: bool) -> Result<()> {
        self.0.update_layer(layer_id(id)?, &parse(changes)?, bundle.assets.clone(), amend)
    }

    pub fn move_layer(&mut self, id: &str, position: &str) -> Result<()> {
        let index =
            options::<Position>(position)?.index.ok_or_else(|| Error::invalid("index", "a whole number", "missing"))?;
        self.0.move_layer(layer_id(id)?, index)
    }

    pub fn remove_layer(&mut self, id: &str) -> Result<()> {
        self.0.remove_layer(layer_id(id)?)
    }

    pub fn reseed(&mut self, seed: &str) -> Result<()> {
        self.0.reseed(options::<Seeded>(seed)?.seed)
    }

    pub fn update(&mut self, changes: &str, amend: bool) -> Result<()> {
        self.0.update(&parse(changes)?, amend)
    }

    pub fn undo(&mut self) -> Result<bool> {
        self.0.undo()
    }

    pub fn redo(&mut self) -> Result<bool> {
        self.0.redo()
    }

    pub fn clear_history(&mut self) {
        self.0.clear_history();
    }

    pub fn begin_stroke(&mut self, settings: &str) -> Result<()> {
        self.0.begin_stroke(&parse(settings)?)
    }

    pub fn move_stroke(&mut self, sample: &str) -> Result<()> {
        self.0.move_stroke(&parse(sample)?)
    }

    pub fn end_stroke(&mut self) -> Result<()> {
        self.0.end_stroke()
    }

    pub fn cancel_stroke(&mut self) {
        self.0.cancel_stroke();
    }

    pub fn build(&self, target: &str) -> Result<TerrainHandle> {
        Ok(self.0.build(options::<Target>(target)?.size)?.terrain.into())
    }

    pub fn is_current(&self) -> bool {
        self.0.is_current()
    }

    pub fn slow_key(&self) -> u64 {
        self.0.slow_key()
    }

    pub fn refresh(&mut self) -> Result<()> {
        self.0.refresh()
    }

    pub fn expect_build(&mut self) {
        self.0.expect_build();
    }

    pub fn crop(&mut self, region: &str) -> Result<()> {
        self.0.crop(&parse(region)?)
    }

    pub fn duplicate_layer(&mut self, id: &str) -> Result<u32> {
        self.0.duplicate_layer(layer_id(id)?)
    }

    pub fn bake_layer(&mut self, id: &str) -> Result<u32> {
        self.0.bake_layer(layer_id(id)?)
    }

    pub fn clear_mask(&mut self, id: &str) -> Result<()> {
        self.0.clear_mask(layer_id(id)?)
    }

    pub fn clear_paint(&mut self) -> Result<()> {
        self.0.clear_paint()
    }

    pub fn history_depth(&self) -> usize {
        self.0.history_depth()
    }

    pub fn join_history(&mut self, depth: usize, is_kept: bool) -> Result<()> {
        self.0.join_history(depth, is_kept)
    }

    pub fn memory(&self) -> Vec<usize> {
        self.0.memory().into()
    }
}
