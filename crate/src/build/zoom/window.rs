//! Part of a map at any size, with all that lies on it.

use std::sync::Arc;

use super::level::{Level, frame_at_level, levels_between};
use super::pyramid::Pyramid;
use super::survey::{Finish, Method, Piece};
use crate::build::{Built, Plan, Recipe, Report, Stage};
use crate::document::{Content, Document, Layer};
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
    } else if has(&|layer| matches!(layer.content, Content::Lock(_))) {
        "locked ground"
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
        let is_surveyed = self.cache.zoom.lock().finish.as_ref().is_some_and(|own| own.whole.key == plan.key());
        let surveying = if is_surveyed { 0.0 } else { SURVEYING };
        let (land, finish) = self.surveys(&plan, progress.part(0.0, surveying)).await?;
        let map = Raster { frame: frame_at_level(window.frame, window.level), ..plan.map };
        let (level, first) = Level::holding(map, plan.raster(0));
        let own = Rectangle { column: window.area.column + first[0], row: window.area.row + first[1], ..window.area };
        // Like a whole map's, its materials look at no ground beyond the map.
        let on_map = window.area.grown(if contents == Contents::Cover { WINDOW_MARGIN } else { 0 }, map.frame.whole());
        let [column, row] = [on_map.column + first[0], on_map.row + first[1]].map(|sample| sample / 2 * 2);
        let width = (on_map.columns().end + first[0] - column) | 1;
        let height = (on_map.rows().end + first[1] - row) | 1;
        let area = Rectangle { column, row, width, height };
        let is_paved =
            land.iter().any(|piece| matches!(piece, Piece::Layer(own) if matches!(own.method, Method::Paves)));
        let key = plan.key_of(Stage::after(plan.land_count()));
        let pyramid = Pyramid { recipe: self, key, land: &land, finish: Some(&finish), is_paved };
        let terrain = pyramid.window(level, area, contents > Contents::Heights, progress.part(surveying, 1.0)).await?;
        let corner = map.local(level.raster_of(area).origin);
        Ok(Closeup { terrain, inner: own.seen_from(area), corner, whole: finish.whole.clone() })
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

    async fn surveys(&self, plan: &Plan<'_>, progress: Progress) -> Result<(Arc<Vec<Piece>>, Arc<Finish>)> {
        let count = plan.land_count();
        let key = plan.key_of(Stage::after(count));
        let known = self.cache.zoom.lock().land.take().filter(|(own, _)| *own == key);
        let land = match known {
            Some((_, land)) => land,
            None => Arc::new(self.survey(plan, 0..count, progress.part(0.0, 0.7)).await?),
        };
        self.cache.zoom.lock().land = Some((key, land.clone()));
        let known = self.cache.zoom.lock().finish.take().filter(|own| own.whole.key == plan.key());
        let finish = match known {
            Some(finish) => finish,
            None => Arc::new(self.finish_of(plan, count, progress.part(0.7, 1.0)).await?),
        };
        self.cache.zoom.lock().finish = Some(finish.clone());
        Ok((land, finish))
    }

    async fn cut_window(&self, Window { frame, area, .. }: Window, progress: Progress) -> Result<Closeup> {
        let whole = self.whole_for(frame, progress).await?;
        let map = Raster::from(frame);
        let around = area.grown(WINDOW_MARGIN, frame.whole());
        let terrain = cut(&whole.terrain, around, Frame { width: around.width, height: around.height, ..frame })?;
        Ok(Closeup { terrain, inner: area.seen_from(around), corner: map.part(around).origin, whole })
    }
}

/// Its channels are on the samples of `channels`, which covers the same ground. They are read by whole samples where
/// they can be, so that neighbors agree to the bit.
fn cut(terrain: &Terrain, area: Rectangle, channels: Frame) -> Result<Terrain> {
    let samples = Raster::from(Frame { cell_size: 1.0, ..terrain.frame() });
    let part = samples.part(area);
    let mut cut = Terrain::of(terrain.heights.crop(area)?, terrain.cell_size);
    for (channel, _) in terrain.channels.iter() {
        let grid = terrain.channels.shared(channel).expect("it is listed");
        let size =
            if channel == Channel::WATER_LEVEL { part.frame.size() } else { Channel::frame_for(channels).size() };
        let onto = Raster { frame: part.frame.with_size(size), ..part };
        cut.channels
            .set(channel, Coverage { region: samples.region(), grid }.read(onto, channel.declared().interpolation)?);
    }
    Ok(cut)
}

impl Closeup {
    /// The window's own ground, for a host.
    pub fn into_terrain(self, document: &Document, frame: Frame) -> Result<Terrain> {
        let own = Raster { frame: self.terrain.frame(), origin: self.corner }.part(self.inner);
        let mut terrain = cut(&self.terrain, self.inner, own.frame)?;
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
        let outer = Outer::new(self.whole.clone(), self.whole.report.scenery(document, assets), self.corner)?;
        let overview = Overview::within(outer, &self.terrain, &scenery)?;
        Ok((scenery, overview))
    }
}

impl AsRef<Terrain> for Built {
    fn as_ref(&self) -> &Terrain {
        &self.terrain
    }
}
