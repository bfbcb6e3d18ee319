//! Part of a map at any size, with all that lies on it.

use std::sync::Arc;

use super::level::{frame_at_level, levels_between};
use super::pyramid::Pyramid;
use super::survey::{Finish, Piece};
use crate::build::scenery::LARGE_SPACING_EXTENT;
use crate::build::{Built, Plan, Recipe, Report, Stage};
use crate::document::{Document, Layer};
use crate::field::{Channel, Coverage, MAX_SIDE, Raster, Region};
use crate::materials::{Outer, Overview, Scenery, WINDOW_MARGIN};
use crate::operations::prelude::*;
use crate::steps::Progress;

/// The share of a first window's progress that goes to the overview.
const SURVEYING: f32 = 0.6;

/// Some of the samples that a map has at a size.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Window {
    /// The whole map's, at level 0.
    pub frame: Frame,
    /// Each keeps every second sample of the one before.
    pub level: usize,
    /// In the samples of its level.
    pub area: Rectangle,
}

/// What is wanted of a window. Each has all that those before it have.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Contents {
    /// With the water's level.
    Heights,
    Channels,
    /// The ground around it too, which its materials and objects need.
    Cover,
}

/// A window as it was built, which may have ground around it.
pub struct Closeup {
    pub terrain: Terrain,
    /// The window's own samples among the terrain's.
    pub inner: Rectangle,
    /// Where the terrain's corner lies, counted from the map's.
    pub corner: [f64; 2],
    /// The finished map, or an overview of it.
    pub whole: Arc<Built>,
}

/// Refuses a map whose promises tiles could not keep to the sample.
pub fn check_windowed(document: &Document) -> Result<()> {
    let joins_borders =
        |layer: &Layer| ["symmetry", "seamless", "spherical"].iter().any(|name| layer.is_operation(name));
    let has = |test: &dyn Fn(&Layer) -> bool| document.layers.iter().any(|layer| layer.shows(&test));
    let what = if document.settings.symmetry.is_some() {
        "symmetry"
    } else if has(&joins_borders) {
        "a Symmetry, Seamless or Spherical layer"
    } else {
        return Ok(());
    };
    Err(Error::Refused(format!("a map with {what} can have at most {MAX_SIDE} samples a side")))
}

impl Window {
    /// Refuses one that is not on the map, or is too large to hold. With no `area`, it is all of the level.
    pub fn new(document: &Document, frame: Frame, level: usize, area: Option<Rectangle>) -> Result<Self> {
        let levels = document.settings.overview_for(frame).map_or(1, |overview| levels_between(overview, frame));
        if level >= levels {
            return Err(Error::invalid(
                "level",
                format!("at most {} at a size of {}", levels - 1, frame.size()),
                level,
            ));
        }
        let whole = frame_at_level(frame, level).whole();
        let Rectangle { column, row, width, height } = area.unwrap_or(whole);
        if column + width > whole.width || row + height > whole.height {
            let allowed = format!("within the map's {} × {} samples", whole.width, whole.height);
            return Err(Error::invalid(
                "window",
                allowed,
                format!("{width} × {height} from column {column}, row {row}"),
            ));
        }
        if width.max(height) > MAX_SIDE {
            return Err(Error::Refused(format!(
                "a terrain can have at most {MAX_SIDE} samples a side, and this one would have {width} × {height}: \
                 ask for a window of it, or export it in tiles"
            )));
        }
        Ok(Self { frame, level, area: Rectangle { column, row, width, height } })
    }
}

impl Recipe {
    pub async fn window(&self, window: Window, contents: Contents, progress: Progress) -> Result<Closeup> {
        let Some(overview) = self.document.settings.overview_for(window.frame) else {
            return self.cut_window(window, progress).await;
        };
        check_windowed(&self.document)?;
        self.zoomed(overview, window, contents, progress).await
    }

    /// As [`Self::window`], from an overview of the caller's choice.
    pub async fn zoomed(
        &self,
        overview: Frame,
        window: Window,
        contents: Contents,
        progress: Progress,
    ) -> Result<Closeup> {
        let plan = Plan::new(&self.document, overview);
        let is_surveyed = self.cache.zoom.lock().finishes.get(plan.key()).is_some();
        let surveying = if is_surveyed { 0.0 } else { SURVEYING };
        let (land, finish) = self.surveys(&plan, progress.part(0.0, surveying)).await?;
        let map = Raster { frame: frame_at_level(window.frame, window.level), ..plan.map };
        // Like a whole map's, its materials look at no ground beyond the map.
        let area = window.area.grown(if contents == Contents::Cover { WINDOW_MARGIN } else { 0 }, map.frame.whole());
        let pyramid = Pyramid::new(self, plan.slow_key(), &land, &finish);
        let has_channels = contents > Contents::Heights;
        let (terrain, built) =
            pyramid.window([map, plan.raster(0)], area, has_channels, progress.part(surveying, 1.0)).await?;
        let Rectangle { column, row, .. } = window.area.seen_from(area);
        let inner = Rectangle { column: column + built.column, row: row + built.row, ..window.area };
        let corner = [(area.column, built.column), (area.row, built.row)]
            .map(|(first, before)| (first as f64 - before as f64) * terrain.cell_size);
        Ok(Closeup { terrain, inner, corner, whole: finish.whole.clone() })
    }

    /// Cuts a cropped map from the overview that `built` is, with the detail that its own cells can show.
    pub(in crate::build) async fn cut_from_overview(
        &self,
        plan: &Plan<'_>,
        built: &mut Built,
        progress: Progress,
    ) -> Result<()> {
        let steps = plan.canvas_count();
        let canvas = plan.raster(steps);
        let land = self.survey(plan, 0..steps, progress.part(0.0, 0.4)).await?;
        let locks = self.locks_of(plan, steps, progress.part(0.4, 0.4)).await?;
        let ground = Coverage::new(built.terrain.heights.try_clone()?, canvas.region());
        let finish = Finish { pieces: Vec::new(), whole: built.try_clone()?.into(), ground, water: None, locks };
        let pyramid = Pyramid::new(self, plan.key_of(Stage::after(steps)), &land, &finish);
        let (terrain, inner) =
            pyramid.window([plan.map, canvas], plan.map.frame.whole(), true, progress.part(0.4, 1.0)).await?;
        built.terrain = cut(&terrain, inner)?;
        Ok(())
    }

    /// The map that windows of `frame` lie in, or the overview that they are built from.
    pub async fn whole_for(&self, frame: Frame, progress: Progress) -> Result<Arc<Built>> {
        if let Some(overview) = self.document.settings.overview_for(frame) {
            check_windowed(&self.document)?;
            return Ok(self.surveys(&Plan::new(&self.document, overview), progress).await?.1.whole.clone());
        }
        let key = Plan::new(&self.document, frame).key();
        let known = self.cache.zoom.lock().whole.take().filter(|whole| whole.key == key);
        let whole = match known {
            Some(whole) => whole,
            None => Arc::new(self.build(frame, None, progress).await?),
        };
        Ok(self.cache.zoom.lock().whole.insert(whole).clone())
    }

    pub(super) async fn surveys(&self, plan: &Plan<'_>, progress: Progress) -> Result<(Arc<Vec<Piece>>, Arc<Finish>)> {
        let count = plan.land_count();
        let known = self.cache.zoom.lock().lands.get(plan.slow_key());
        let land = match known {
            Some(land) => land,
            None => Arc::new(self.survey(plan, 0..count, progress.part(0.0, 0.7)).await?),
        };
        self.cache.zoom.lock().lands.keep(plan.slow_key(), &land);
        let known = self.cache.zoom.lock().finishes.get(plan.key());
        let finish = match known {
            Some(finish) => finish,
            None => Arc::new(self.finish_of(plan, count, progress.part(0.7, 1.0)).await?),
        };
        // Those of its locks have come between.
        let mut kept = self.cache.zoom.lock();
        kept.lands.keep(plan.slow_key(), &land);
        kept.finishes.keep(plan.key(), &finish);
        Ok((land, finish))
    }

    async fn cut_window(&self, Window { frame, area, .. }: Window, progress: Progress) -> Result<Closeup> {
        let whole = self.whole_for(frame, progress).await?;
        let map = Raster::from(frame);
        let around = area.grown(WINDOW_MARGIN, frame.whole());
        let terrain = cut(&whole.terrain, around)?;
        Ok(Closeup { terrain, inner: area.seen_from(around), corner: map.part(around).origin, whole })
    }
}

/// Its channels are read by whole samples where they can be, so that neighbors agree to the bit.
fn cut(terrain: &Terrain, area: Rectangle) -> Result<Terrain> {
    let samples = Raster::from(Frame { cell_size: 1.0, ..terrain.frame() });
    let part = samples.part(area);
    let mut cut = Terrain::of(terrain.heights.crop(area)?, terrain.cell_size);
    for (channel, _) in terrain.channels.iter() {
        let grid = terrain.channels.shared(channel).expect("it is listed");
        let onto = if channel == Channel::WATER_LEVEL {
            part
        } else {
            Raster { frame: Channel::frame_for(part.frame), ..part }
        };
        cut.channels
            .set(channel, Coverage { region: samples.region(), grid }.read(onto, channel.declared().interpolation)?);
    }
    Ok(cut)
}

impl Closeup {
    /// The window's own ground, for a host.
    pub fn into_terrain(self, document: &Document, frame: Frame) -> Result<Terrain> {
        let own = Raster { frame: self.terrain.frame(), origin: self.corner }.part(self.inner);
        let mut terrain = cut(&self.terrain, self.inner)?;
        if self.whole.report.water.is_none() {
            terrain.channels.set(Channel::WATER_LEVEL, Grid::level_at(2, 2, document.settings.sea_level)?);
        }
        let mut metadata = document.settings.metadata(frame);
        metadata.sea_level = None;
        metadata.georeference = metadata.georeference.map(|whole| whole.seen_from(own.origin));
        Ok(terrain.with_metadata(metadata))
    }

    /// What lies on its terrain, counted from that one's corner, with what only the whole map can tell.
    pub fn scenery(&self, recipe: &Recipe) -> Result<(Scenery, Overview)> {
        let Recipe { document, assets, .. } = recipe;
        let settings = &document.settings;
        let region = Region { x: self.corner[0], y: self.corner[1], ..Region::of(self.terrain.frame()) };
        let water = self.whole.report.water.as_ref().map(|water| Arc::new(water.seen_in(region)));
        let report = Report { water, ..self.whole.report.clone() };
        let origin = settings.to_document().place(self.corner);
        let mut scenery = report.scenery_from(origin, document, assets, None);
        let map = Raster { frame: self.whole.terrain.frame(), origin: settings.origin }.region();
        scenery.look_home = Some(settings.look_home.unwrap_or(map).seen_from(origin));
        scenery.repeat = None;
        let whole = self.whole.report.scenery(document, assets);
        let widest = if settings.large_frame.is_some() { LARGE_SPACING_EXTENT } else { f64::INFINITY };
        scenery.spaced_for = Some(whole.spacing_extent(self.whole.terrain.frame()).min(widest));
        let outer = Outer::new(self.whole.clone(), whole, self.corner)?;
        let overview = Overview::within(outer, &self.terrain, &scenery)?;
        Ok((scenery, overview))
    }
}

impl AsRef<Terrain> for Built {
    fn as_ref(&self) -> &Terrain {
        &self.terrain
    }
}
