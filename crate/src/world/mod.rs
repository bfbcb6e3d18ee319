//! Endless land from a seed and some landscapes, a chunk at a time.

mod recipes;

use serde::Serialize;
use serde_json::Value;
pub use terrasketch_land::endless::Cover;
use terrasketch_land::endless::{Endless, Window};

use crate::operations::prelude::*;
use crate::operations::{Color, read};
use crate::steps::Progress;

/// Against the distance between basins: the coarsest cells, and the widest chunk.
const COARSEST: f64 = 1.0 / 16.0;
const WIDEST: f64 = 10.0;
/// In metres. Beyond this, a double no longer holds a place to a millimetre.
const FARTHEST: f64 = 4e12;

parameters! {
    /// Which of the endless worlds of some landscapes.
    pub struct WorldSettings {
        /// Another number gives other land.
        seed: u32 = Parameter::seed(),
        /// The metres between samples at level 0.
        cell_size: f64 = Parameter::number(8.0, 0.1, 200.0),
    }
}

parameters! {
    /// A square of a world. Neighbors of one size and level share their border samples.
    pub struct ChunkOptions {
        /// The chunks east of the origin, or west if it is negative.
        column: f64 = Parameter::number(0.0, -FARTHEST, FARTHEST).required(),
        /// The chunks south of the origin, or north if it is negative.
        row: f64 = Parameter::number(0.0, -FARTHEST, FARTHEST).required(),
        /// Samples along each side.
        size: usize = Parameter::count(257, 2, 2049),
        /// Each level doubles the cell size, and so the side of a chunk.
        level: u32 = Parameter::count(0, 0, 12),
        /// Also gives the chunk its `colors` and `splats`.
        materials: bool = Parameter::flag(false),
    }
}

/// One of the things that a world's ground is made of.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct WorldMaterial {
    pub name: String,
    /// The mean of its colors.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "string"))]
    pub color: Color,
}

pub struct World {
    pub(crate) land: Endless,
    pub cell_size: f64,
}

/// One name, or a list of them.
fn names(given: &Value) -> Result<Vec<&str>> {
    let items = given.as_array().map_or(std::slice::from_ref(given), Vec::as_slice);
    let names = items.iter().map(Value::as_str).collect::<Option<Vec<_>>>().filter(|names| !names.is_empty());
    let names =
        names.ok_or_else(|| Error::invalid("landscape", "the name of a landscape, or a list of names", given))?;
    match (1..names.len()).find(|&index| names[..index].contains(&names[index])) {
        Some(index) => Err(Error::Refused(format!("landscape lists \"{}\" twice", names[index]))),
        None => Ok(names),
    }
}

impl World {
    /// `options` holds the [`WorldSettings`], and a `landscape`.
    pub fn new(mut options: Value) -> Result<Self> {
        let landscape = options.as_object_mut().and_then(|options| options.remove("landscape")).unwrap_or_default();
        let WorldSettings { seed, cell_size } = read(&options, Frame::UNIT)?;
        let recipes = names(&landscape)?.into_iter().map(recipes::recipe).collect::<Result<_>>()?;
        Ok(Self { land: Endless::new(recipes, seed), cell_size })
    }

    /// In the order of the splat maps.
    pub fn materials(&self) -> Vec<WorldMaterial> {
        let materials = self.land.materials().into_iter();
        materials.map(|material| WorldMaterial { color: material.mean_color(), name: material.name }).collect()
    }

    /// The highest level that a chunk may have.
    pub fn coarsest_level(&self) -> u32 {
        ((COARSEST * self.land.pitch() / self.cell_size) as u32).ilog2()
    }

    /// Where a chunk lies, if the world can make it.
    pub fn window(&self, &ChunkOptions { column, row, size, level, .. }: &ChunkOptions) -> Result<Window> {
        let frame = Frame { width: size, height: size, cell_size: self.cell_size * f64::from(1 << level) };
        let pitch = self.land.pitch();
        if frame.cell_size > COARSEST * pitch {
            return Err(Error::invalid("level", format!("at most {} in this world", self.coarsest_level()), level));
        }
        if frame.extent() > WIDEST * pitch {
            let most = (WIDEST * pitch / frame.cell_size) as usize + 1;
            return Err(Error::invalid("size", format!("at most {most} at level {level} of this world"), size));
        }
        let first_sample = |name: &str, index: f64| {
            let most = (FARTHEST / frame.extent()).min(FARTHEST).floor();
            match index.fract() == 0.0 && index.abs() <= most {
                true => Ok(index as i64 * (size as i64 - 1)),
                false => Err(Error::invalid(name, format!("a whole number from -{most} to {most}"), index)),
            }
        };
        Ok(Window { corner: [first_sample("column", column)?, first_sample("row", row)?], frame })
    }

    pub async fn chunk(&self, options: &ChunkOptions, progress: Progress) -> Result<(Terrain, Option<Cover>)> {
        self.land.chunk(self.window(options)?, options.materials, progress).await
    }
}
