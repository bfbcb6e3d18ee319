//! Makes each file that a plan lists.

use std::cell::OnceCell;

use serde_json::Value;

use super::File;
use super::drawing::Drawings;
use super::engines::{Print, roblox_key};
use super::layout::Tile;
use super::plan::ExportRequest;
use super::pyramid::{Address, WebPlace};
use crate::codecs::mesh::{Guides, limits};
use crate::codecs::write::{
    Axes, GridFormat, Measure, Pixels, Scene, TextureMap, TileOrigin, chief_colors, control, features, geojson, glb,
    obj, solid_cells, stl,
};
use crate::codecs::{Detail, Holes, RoadMesh, WaterMesh, mesh, texture};
use crate::field::{Raster, Region, filled};
use crate::materials::{self, LandCover, Overview, Scenery};
use crate::operations::Transform;
use crate::operations::prelude::*;
use crate::operations::water::Water;
use crate::steps::Progress;

/// The shares of a file's progress that go to drawing its picture, and to making its mesh.
const DRAWING: f32 = 0.6;
const MESHING: f32 = 0.7;

#[derive(Clone)]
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
    /// Roblox's colormap.
    ColorKey,
    /// White in a hole, with a pixel for each sample.
    Holes,
    /// Black in a hole, with a pixel for each cell.
    SolidCells,
    Mesh(MeshFormat),
    Scene,
    /// A mesh's color map, which is never larger than a graphics card takes.
    MeshColors,
    ObjMaterial,
    WaterMesh {
        has_sea: bool,
    },
    RoadMesh,
    /// Metres, as EXR.
    WaterDepth,
    /// That of the material with this index.
    MaterialTexture(usize),
    Text(&'static str),
    Features(Axes),
    /// Those of one tile, which a streamed export leaves out of its features.
    Objects(Axes),
    WebTile(Address),
    GeoJson,
    /// A .prj file.
    Projection,
    Credits,
}

impl FileContent {
    /// Whether there is one of it, however many tiles there are.
    pub fn is_shared(self) -> bool {
        let is_mesh = matches!(
            self,
            Self::Mesh(_)
                | Self::Scene
                | Self::MeshColors
                | Self::ObjMaterial
                | Self::WaterMesh { .. }
                | Self::RoadMesh
        );
        is_mesh
            || matches!(
                self,
                Self::MaterialTexture(_) | Self::Text(_) | Self::Features(_) | Self::GeoJson | Self::Credits
            )
    }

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
    holes: Option<&'a Holes>,
    /// Where the terrain's corner lies on the map, in metres.
    corner: [f64; 2],
    /// Those of the markers and the pads, if the terrain is only an overview.
    spot_heights: &'a [([f64; 2], f32)],
    overview: OnceCell<Overview>,
    drawings: Drawings,
    color_key: Option<Vec<u8>>,
    /// Settings that are known only once a file is made.
    learned: Vec<(String, Value)>,
}

impl<'a> FileWriter<'a> {
    pub fn new(
        request: &'a ExportRequest,
        terrain: &'a Terrain,
        scenery: &'a Scenery,
        values: &'a Grid,
        holes: Option<&'a Holes>,
    ) -> Self {
        Self {
            request,
            terrain,
            scenery,
            values,
            holes,
            corner: [0.0; 2],
            spot_heights: &[],
            overview: OnceCell::new(),
            drawings: Drawings::default(),
            color_key: None,
            learned: Vec::new(),
        }
    }

    /// For a terrain that is a window of the map.
    pub fn of_window(self, corner: [f64; 2], overview: Overview) -> Self {
        Self { corner, overview: overview.into(), ..self }
    }

    pub fn knowing(self, spot_heights: &'a [([f64; 2], f32)]) -> Self {
        Self { spot_heights, ..self }
    }

    /// With the settings that are known only now.
    pub async fn write_all(
        mut self,
        planned: &[PlannedFile],
        progress: &Progress,
    ) -> Result<(Vec<File>, Vec<(String, Value)>)> {
        let mut files = Vec::new();
        for (index, file) in planned.iter().enumerate() {
            let bytes = self.write(&planned[index..], &progress.nth(index, planned.len())).await?;
            files.push(File { name: file.name.clone(), bytes });
            progress.reach(index + 1, planned.len()).await;
        }
        Ok((files, self.learned))
    }

    /// The first of the files that are still to be written.
    async fn write(&mut self, remaining: &[PlannedFile], progress: &Progress) -> Result<Vec<u8>> {
        let PlannedFile { tile: Tile { area: on_map, .. }, content, .. } = remaining[0];
        let first =
            |sample: usize, axis: usize| (sample as f64 - self.corner[axis] / self.terrain.cell_size).round() as usize;
        let area = Rectangle { column: first(on_map.column, 0), row: first(on_map.row, 1), ..on_map };
        let whole = self.terrain.heights.whole();
        let drawing = progress.part(0.0, DRAWING);
        let encoding = progress.part(DRAWING, 1.0);
        let metadata = &self.request.metadata;
        let origin = &TileOrigin::of(on_map, self.terrain.cell_size, metadata);
        match content {
            FileContent::Values(grid_format) => {
                grid_format.write(self.values, area, self.request.range, origin, progress).await
            }
            FileContent::Picture { map, first, count, side } => {
                self.draw(remaining, &drawing).await?;
                let pixels = Pixels { bytes: self.drawings.of(map), whole, channels: map.channels() };
                pixels.write(area, first..first + count, side, &encoding).await
            }
            FileContent::Control => {
                self.draw(remaining, &drawing).await?;
                let splat = |index| self.drawings.of(TextureMap::Splat(index));
                let splats = Vec::from_iter((0..self.request.splat_count()).map(splat));
                control::write(&splats, self.holes, whole, area, &encoding).await
            }
            FileContent::ColorKey => {
                let bytes = self.color_key(&drawing).await?;
                Pixels { bytes, whole, channels: 3 }.write(area, 0..3, None, &encoding).await
            }
            FileContent::Holes => {
                let bytes = match self.holes {
                    Some(holes) => &holes.bytes,
                    None => &filled(whole.width * whole.height, 0)?,
                };
                Pixels { bytes, whole, channels: 1 }.write(area, 0..1, None, progress).await
            }
            FileContent::SolidCells => solid_cells(self.holes.expect("a plan with holes"), area, progress).await,
            FileContent::Mesh(mesh_format) => self.mesh(mesh_format, progress).await,
            FileContent::Scene => self.scene(progress).await,
            FileContent::WaterMesh { has_sea } => glb::write(None, None, Some(&self.water_mesh(has_sea)), None),
            FileContent::RoadMesh => glb::write(None, None, None, Some(&self.road_mesh())),
            FileContent::WaterDepth => {
                let depths = Measure::WaterDepth.of(self.terrain, [0.0; 2], self.request.sea_level)?;
                GridFormat::Exr.write(&depths, area, self.request.range, origin, progress).await
            }
            FileContent::MeshColors => self.mesh_colors(progress).await,
            FileContent::ObjMaterial => Ok(obj::material()),
            FileContent::MaterialTexture(index) => self.material_texture(index, progress).await,
            FileContent::GeoJson => Ok(geojson::write(self.terrain, self.scenery, metadata)),
            FileContent::Projection => {
                Ok(metadata.georeference.iter().flat_map(|own| own.system.text()).collect::<String>().into())
            }
            FileContent::Credits => Ok((metadata.credits.join("\n\n") + "\n").into()),
            FileContent::Text(text) => Ok(text.into()),
            FileContent::WebTile(address) => {
                let raster = Raster { frame: self.terrain.frame(), origin: self.corner };
                let heights =
                    WebPlace::of(self.request).heights(address, self.values, raster, self.request.sea() as f32)?;
                GridFormat::Packed.write(&heights, heights.whole(), self.request.range, origin, progress).await
            }
            FileContent::Objects(axes) => {
                self.drawings = Drawings::default();
                // Tiles that share no border still share the ground between them.
                let shared = Rectangle {
                    width: self.request.layout.stride() + 1,
                    height: self.request.layout.stride() + 1,
                    ..area
                };
                let far_corner = Transform::seen_from(self.corner).place(self.request.layout.frame.far_corner());
                let own = self.terrain.frame().region_of(shared);
                let own =
                    Region::between(own.corner(), [0, 1].map(|axis| own.far_corner()[axis].min(far_corner[axis])));
                features::write_objects(&self.land_cover()?, (own, self.corner), axes, progress).await
            }
            FileContent::Features(axes) if self.request.layout.is_streamed() => {
                Ok(features::write_shared(self.terrain, self.spot_heights, self.scenery, axes))
            }
            FileContent::Features(axes) => {
                // It is the last file, and may be the largest.
                self.drawings = Drawings::default();
                let cover = LandCover::of_color_map(self.terrain, self.scenery, self.overview()?);
                features::write(self.terrain, self.scenery, &cover, axes, progress).await
            }
        }
    }

    async fn draw(&mut self, remaining: &[PlannedFile], progress: &Progress) -> Result<()> {
        let mut drawings = std::mem::take(&mut self.drawings);
        drawings.prepare(remaining, self.terrain, &self.land_cover()?, progress).await?;
        self.drawings = drawings;
        Ok(())
    }

    async fn color_key(&mut self, progress: &Progress) -> Result<&[u8]> {
        let bytes = match self.color_key.take() {
            Some(bytes) => bytes,
            None => {
                let colors = Vec::from_iter(self.scenery.materials.iter().map(|own| roblox_key::counterpart(own).1));
                let holes = self.holes.map(|holes| (holes, roblox_key::AIR));
                chief_colors(&self.land_cover()?, &colors, holes, progress).await?
            }
        };
        Ok(self.color_key.insert(bytes))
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

    async fn material_texture(&self, index: usize, progress: &Progress) -> Result<Vec<u8>> {
        let id = self.scenery.materials[index].texture.as_ref().expect("a material with a texture");
        let context = Context { assets: Some(&self.scenery.assets), ..Context::default() };
        let bytes = texture::rgba(context.asset("texture", id)?);
        let whole = Rectangle { column: 0, row: 0, width: texture::SIDE, height: texture::SIDE };
        Pixels { bytes: &bytes, whole, channels: 4 }.write(whole, 0..3, None, progress).await
    }

    fn water_mesh(&self, has_sea: bool) -> WaterMesh {
        let none = Water::default();
        let water = self.scenery.features.water.as_ref().map_or(&none, |named| &named.water);
        let sea = self.request.sea_level.filter(|&sea| has_sea && self.terrain.heights.range()[0] < sea);
        WaterMesh::new(water, self.request.layout.frame, sea)
    }

    fn road_mesh(&self) -> RoadMesh {
        RoadMesh::new(&self.scenery.features.roads, self.terrain, true)
    }

    async fn mesh_colors(&self, progress: &Progress) -> Result<Vec<u8>> {
        let (width, height, bytes) = materials::color_map(self.terrain, self.scenery)?;
        let whole = Rectangle { column: 0, row: 0, width, height };
        Pixels { bytes: &bytes, whole, channels: 4 }.write(whole, 0..3, None, progress).await
    }

    async fn scene(&mut self, progress: &Progress) -> Result<Vec<u8>> {
        let options = &self.request.options;
        let scene = Scene {
            terrain: self.terrain,
            scenery: self.scenery,
            overview: self.overview()?,
            holes: self.holes,
            detail: Detail { max_error: options.max_error, max_triangles: options.max_triangles },
            seams: super::scene::seams(self.request),
            is_instanced: options.instancing,
            most_objects: options.max_objects,
            credits: &self.request.metadata.credits,
        };
        let file = scene.write(progress).await?;
        self.learned.push(("triangles".into(), file.triangles.into()));
        self.learned.push(("maxError".into(), file.max_error.into()));
        self.learned.push(("objects".into(), file.objects.into()));
        Ok(file.bytes)
    }

    async fn mesh(&mut self, mesh_format: MeshFormat, progress: &Progress) -> Result<Vec<u8>> {
        let options = &self.request.options;
        let print = Print::of(self.request);
        let detail = match (options.max_error, options.max_triangles) {
            (None, None) if mesh_format == MeshFormat::Solid => print.usual_detail(),
            (max_error, max_triangles) => Detail { max_error, max_triangles },
        };
        let holes = self.holes.filter(|_| mesh_format != MeshFormat::Solid);
        let bears_features =
            mesh_format == MeshFormat::Glb && options.maps && (self.request.has_water || self.request.has_roads);
        let limits = bears_features.then(|| limits(self.terrain, &self.land_cover()?, self.overview()?)).transpose()?;
        let mut mesh =
            mesh(self.terrain, Guides { holes, limits, seams: None }, &detail, progress.part(0.0, MESHING)).await?;
        let rest = progress.part(MESHING, 1.0);
        if mesh_format == MeshFormat::Solid {
            print.make_solid(&mut mesh)?;
        }
        self.learned.push(("triangles".into(), mesh.triangles.len().into()));
        self.learned.push(("maxError".into(), mesh.max_error.into()));
        match mesh_format {
            MeshFormat::Glb if options.maps => {
                let water = self.request.has_water.then(|| self.water_mesh(false));
                glb::write(Some(&mesh), Some(self.mesh_colors(&rest).await?), water.as_ref(), Some(&self.road_mesh()))
            }
            MeshFormat::Glb => glb::write(Some(&mesh), None, None, None),
            MeshFormat::Obj => obj::write(&mesh, options.maps, &rest).await,
            MeshFormat::Stl | MeshFormat::Solid => stl::write(mesh),
        }
    }
}
