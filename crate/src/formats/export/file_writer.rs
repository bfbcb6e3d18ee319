//! Makes each file that a plan lists.

use std::cell::OnceCell;

use serde_json::Value;

use super::engines::Print;
use super::layout::Tile;
use super::plan::ExportRequest;
use crate::codecs::write::{Axes, GridFormat, Pixels, TextureMap, TileOrigin, control, features, glb, obj, stl};
use crate::codecs::{Detail, mesh};
use crate::materials::{self, LandCover, Overview, Scenery};
use crate::operations::prelude::*;
use crate::steps::Progress;

/// The shares of a file's progress that go to drawing its picture, and to making its mesh.
const DRAWING: f32 = 0.6;
const MESHING: f32 = 0.7;

pub struct PlannedFile {
    pub name: String,
    pub tile: Tile,
    pub content: FileContent,
}

#[derive(Clone, Copy)]
pub enum FileContent {
    /// The heights, or what the format measures.
    Values(GridFormat),
    /// `count` of a map's channels. With a `side`, the tile is drawn that many pixels across, corner on corner.
    Picture {
        map: TextureMap,
        first: usize,
        count: usize,
        side: Option<usize>,
    },
    /// Terrain3D's control map.
    Control,
    Mesh(MeshFormat),
    /// A mesh's color map, which is never larger than a graphics card takes.
    Texture,
    Material,
    Features(Axes),
}

impl FileContent {
    pub fn picture(map: TextureMap, first: usize, count: usize) -> Self {
        Self::Picture { map, first, count, side: None }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum MeshFormat {
    Glb,
    Obj,
    Stl,
    Solid,
}

pub struct FileWriter<'a> {
    request: &'a ExportRequest,
    terrain: &'a Terrain,
    scenery: &'a Scenery,
    values: &'a Grid,
    overview: OnceCell<Overview>,
    /// The last map drawn. A plan lists all of one map's files together.
    drawn: Option<(TextureMap, Vec<u8>)>,
    /// Settings that are known only once a file is made.
    learned: Vec<(String, Value)>,
}

impl<'a> FileWriter<'a> {
    pub fn new(request: &'a ExportRequest, terrain: &'a Terrain, scenery: &'a Scenery, values: &'a Grid) -> Self {
        Self { request, terrain, scenery, values, overview: OnceCell::new(), drawn: None, learned: Vec::new() }
    }

    pub fn finish(self) -> Vec<(String, Value)> {
        self.learned
    }

    pub async fn write(
        &mut self,
        &PlannedFile { tile, content, .. }: &PlannedFile,
        progress: &Progress,
    ) -> Result<Vec<u8>> {
        match content {
            FileContent::Values(grid_format) => {
                let origin =
                    TileOrigin { cell_size: self.terrain.cell_size, first: tile.first(self.terrain.cell_size) };
                grid_format.write(self.values, tile.area, self.request.range, origin, progress).await
            }
            FileContent::Picture { map, first, count, side } => {
                let pixels = self.draw(map, &progress.part(0.0, DRAWING)).await?;
                pixels.write(tile.area, first..first + count, side, &progress.part(DRAWING, 1.0)).await
            }
            FileContent::Control => {
                let weights = self.draw(TextureMap::Weights, &progress.part(0.0, DRAWING)).await?;
                control::write(&weights, tile.area, &progress.part(DRAWING, 1.0)).await
            }
            FileContent::Mesh(mesh_format) => self.mesh(mesh_format, progress).await,
            FileContent::Texture => self.texture(progress).await,
            FileContent::Material => Ok(obj::material()),
            FileContent::Features(axes) => {
                let cover = LandCover::of_color_map(self.terrain, self.scenery, self.overview()?);
                features::write(self.terrain, self.scenery, &cover, axes, progress).await
            }
        }
    }

    async fn draw(&mut self, map: TextureMap, progress: &Progress) -> Result<Pixels<'_>> {
        let bytes = match self.drawn.take().filter(|(drawn, _)| *drawn == map) {
            Some((_, bytes)) => bytes,
            None => map.draw(self.terrain, &self.land_cover()?, progress).await?,
        };
        let (_, bytes) = self.drawn.insert((map, bytes));
        Ok(Pixels { bytes, whole: self.terrain.heights.whole(), channels: map.channels(self.scenery.materials.len()) })
    }

    fn overview(&self) -> Result<&Overview> {
        match self.overview.get() {
            Some(overview) => Ok(overview),
            None => Overview::new(self.terrain, self.scenery).map(|overview| self.overview.get_or_init(|| overview)),
        }
    }

    fn land_cover(&self) -> Result<LandCover<'_>> {
        Ok(LandCover::new(self.terrain, self.scenery, self.overview()?))
    }

    async fn texture(&self, progress: &Progress) -> Result<Vec<u8>> {
        let (width, height, bytes) = materials::color_map(self.terrain, self.scenery)?;
        let whole = Rectangle { column: 0, row: 0, width, height };
        Pixels { bytes: &bytes, whole, channels: 4 }.write(whole, 0..3, None, progress).await
    }

    async fn mesh(&mut self, mesh_format: MeshFormat, progress: &Progress) -> Result<Vec<u8>> {
        let options = &self.request.options;
        let print = Print::of(self.request);
        let detail = match (options.max_error, options.max_triangles) {
            (None, None) if mesh_format == MeshFormat::Solid => print.usual_detail(),
            (max_error, max_triangles) => Detail { max_error, max_triangles },
        };
        let mut mesh = mesh(self.terrain, &detail, progress.part(0.0, MESHING)).await?;
        let rest = progress.part(MESHING, 1.0);
        if mesh_format == MeshFormat::Solid {
            print.make_solid(&mut mesh)?;
        }
        self.learned.push(("triangles".into(), mesh.triangles.len().into()));
        self.learned.push(("maxError".into(), mesh.max_error.into()));
        match mesh_format {
            MeshFormat::Glb if options.maps => glb::write(&mesh, Some(&self.texture(&rest).await?)),
            MeshFormat::Glb => glb::write(&mesh, None),
            MeshFormat::Obj => obj::write(&mesh, options.maps, &rest).await,
            MeshFormat::Stl | MeshFormat::Solid => stl::write(mesh),
        }
    }
}
