//! Makes each file that a recipe lists.

use std::cell::OnceCell;

use serde_json::Value;

use super::engines::Print;
use super::layout::Tile;
use super::recipe::Order;
use crate::codecs::write::{Axes, Codec, Map, Pixels, Position, control, features, glb, obj, stl};
use crate::codecs::{Detail, mesh};
use crate::materials::{self, LandCover, Overview, Scenery};
use crate::operations::prelude::*;
use crate::steps::Progress;

/// The shares of a file's progress that go to drawing its picture, and to making its mesh.
const DRAWING: f32 = 0.6;
const MESHING: f32 = 0.7;

pub struct Part {
    pub name: String,
    pub tile: Tile,
    pub content: Content,
}

#[derive(Clone, Copy)]
pub enum Content {
    /// The heights, or what the format measures.
    Values(Codec),
    /// `count` of a map's channels. With a `side`, the tile is drawn that many pixels across, corner on corner.
    Picture {
        map: Map,
        first: usize,
        count: usize,
        side: Option<usize>,
    },
    /// Terrain3D's control map.
    Control,
    Mesh(Shape),
    /// A mesh's color map, which is never larger than a graphics card takes.
    Texture,
    Material,
    Features(Axes),
}

impl Content {
    pub fn picture(map: Map, first: usize, count: usize) -> Self {
        Self::Picture { map, first, count, side: None }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Glb,
    Obj,
    Stl,
    Solid,
}

pub struct Workshop<'a> {
    order: &'a Order,
    terrain: &'a Terrain,
    scenery: &'a Scenery,
    values: &'a Grid,
    overview: OnceCell<Overview>,
    /// The last map drawn. A recipe lists all of one map's files together.
    drawn: Option<(Map, Vec<u8>)>,
    /// Settings that are known only once a file is made.
    learned: Vec<(String, Value)>,
}

impl<'a> Workshop<'a> {
    pub fn new(order: &'a Order, terrain: &'a Terrain, scenery: &'a Scenery, values: &'a Grid) -> Self {
        Self { order, terrain, scenery, values, overview: OnceCell::new(), drawn: None, learned: Vec::new() }
    }

    pub fn finish(self) -> Vec<(String, Value)> {
        self.learned
    }

    pub async fn write(&mut self, &Part { tile, content, .. }: &Part, progress: &Progress) -> Result<Vec<u8>> {
        match content {
            Content::Values(codec) => {
                let position =
                    Position { cell_size: self.terrain.cell_size, first: tile.first(self.terrain.cell_size) };
                codec.write(self.values, tile.area, self.order.range, position, progress).await
            }
            Content::Picture { map, first, count, side } => {
                let pixels = self.draw(map, &progress.part(0.0, DRAWING)).await?;
                pixels.write(tile.area, first..first + count, side, &progress.part(DRAWING, 1.0)).await
            }
            Content::Control => {
                let weights = self.draw(Map::Weights, &progress.part(0.0, DRAWING)).await?;
                control::write(&weights, tile.area, &progress.part(DRAWING, 1.0)).await
            }
            Content::Mesh(shape) => self.mesh(shape, progress).await,
            Content::Texture => self.texture(progress).await,
            Content::Material => Ok(obj::material()),
            Content::Features(axes) => {
                features::write(self.terrain, self.scenery, &self.ground()?, axes, progress).await
            }
        }
    }

    async fn draw(&mut self, map: Map, progress: &Progress) -> Result<Pixels<'_>> {
        let bytes = match self.drawn.take().filter(|(drawn, _)| *drawn == map) {
            Some((_, bytes)) => bytes,
            None => map.draw(self.terrain, &self.ground()?, progress).await?,
        };
        let (_, bytes) = self.drawn.insert((map, bytes));
        Ok(Pixels { bytes, whole: self.terrain.heights.whole(), channels: map.channels() })
    }

    fn ground(&self) -> Result<LandCover<'_>> {
        let overview = match self.overview.get() {
            Some(overview) => overview,
            None => Overview::new(self.terrain, self.scenery).map(|overview| self.overview.get_or_init(|| overview))?,
        };
        Ok(LandCover::new(self.terrain, self.scenery, overview))
    }

    async fn texture(&self, progress: &Progress) -> Result<Vec<u8>> {
        let (width, height, bytes) = materials::color_map(self.terrain, self.scenery)?;
        let whole = Rectangle { column: 0, row: 0, width, height };
        Pixels { bytes: &bytes, whole, channels: 4 }.write(whole, 0..3, None, progress).await
    }

    async fn mesh(&mut self, shape: Shape, progress: &Progress) -> Result<Vec<u8>> {
        let options = &self.order.options;
        let print = Print::of(self.order);
        let detail = match (options.max_error, options.max_triangles) {
            (None, None) if shape == Shape::Solid => print.usual_detail(),
            (max_error, max_triangles) => Detail { max_error, max_triangles },
        };
        let mut mesh = mesh(self.terrain, &detail, progress.part(0.0, MESHING)).await?;
        let rest = progress.part(MESHING, 1.0);
        if shape == Shape::Solid {
            print.make_solid(&mut mesh)?;
        }
        self.learned
            .extend([("triangles".into(), mesh.triangles.len().into()), ("maxError".into(), mesh.max_error.into())]);
        match shape {
            Shape::Glb if options.maps => glb::write(&mesh, Some(&self.texture(&rest).await?)),
            Shape::Glb => glb::write(&mesh, None),
            Shape::Obj => obj::write(&mesh, options.maps, &rest).await,
            Shape::Stl | Shape::Solid => stl::write(mesh),
        }
    }
}
