//! What a host can ask for of a map: all of it at a size that can be held, or a window of it at any size.

use super::Project;
use crate::build::{Closeup, Contents, Recipe, Window, frame_at_level, levels_between};
use crate::document::Document;
use crate::edit::Given;
use crate::field::{Channel, MAX_MAP_SIDE, Raster};
use crate::materials::{LandCover, Object};
use crate::operations::prelude::*;
use crate::steps::{Progress, finish};

/// A closeup's pictures take 4 bytes a sample for each 4 materials, and more.
const LARGEST_CLOSEUP: usize = 2049;
const MOST_LEVELS: u32 = 16;

parameters! {
    /// The samples of a build.
    pub struct Framing {
        /// Samples along the whole map's longer side.
        size: Option<f64> = Parameter::map_side().automatic("the project's own"),
        /// The part of those to build.
        window: Option<Rectangle> = Parameter::point([
            ("column", first_sample()),
            ("row", first_sample()),
            ("width", Parameter::side()),
            ("height", Parameter::side()),
        ]).automatic("all of them"),
        /// On a map of more than 8193 samples, each level keeps every second sample of the last. The window counts those.
        level: usize = Parameter::count(0, 0, MOST_LEVELS),
    }
}

fn first_sample() -> Parameter {
    Parameter::count(0, 0, MAX_MAP_SIDE as u32).required()
}

pub enum Framed {
    Whole(Frame),
    Window(Window),
}

impl Framing {
    pub fn window_of(&self, document: &Document) -> Result<Window> {
        Window::new(document, document.settings.frame_at(self.size)?, self.level, self.window)
    }

    pub fn on(&self, document: &Document) -> Result<Framed> {
        let window = self.window_of(document)?;
        Ok(if window.area == window.frame.whole() { Framed::Whole(window.frame) } else { Framed::Window(window) })
    }
}

/// Refuses a size that cannot be held. With none, it is the map's own, or a large map's overview.
pub fn held_frame(document: &Document, size: Option<f64>) -> Result<Frame> {
    let Some(size) = size else { return Ok(document.settings.frame) };
    Window::new(document, document.settings.frame_at(Some(size))?, 0, None).map(|window| window.frame)
}

pub async fn terrain_of(recipe: &Recipe, window: Window, progress: Progress) -> Result<Terrain> {
    recipe.window(window, Contents::Channels, progress).await?.into_terrain(&recipe.document, window.frame)
}

impl Project {
    /// As [`Self::build`], for a host. It may be a window of a map of any size.
    pub fn terrain(&mut self, framing: impl Into<Given<Framing>>) -> Result<Terrain> {
        match framing.into().read(Frame::UNIT)?.on(self.document())? {
            Framed::Whole(frame) => self.build(Some(frame.size() as f64))?.into_terrain(&self.document().settings),
            Framed::Window(window) => finish(terrain_of(&self.recipe(), window, Progress::default())),
        }
    }

    pub fn frame_at_level(&self, level: usize) -> Result<Frame> {
        let settings = &self.document().settings;
        let most = settings.large_frame.map_or(0, |large| levels_between(settings.frame, large));
        match level <= most {
            true => Ok(frame_at_level(settings.full_frame(), level)),
            false => Err(Error::invalid("level", format!("at most {most}"), level)),
        }
    }
}

/// A window as a view draws it.
pub struct Viewed {
    /// Counted from the map's corner.
    pub raster: Raster,
    pub heights: Grid,
    pub water_levels: Grid,
    /// See [`LandCover::texels`].
    pub texels: Vec<u8>,
    /// As [`Object::numbers`], counted from the map's corner.
    pub objects: Vec<f32>,
    /// The id of each set among those, and how many it has. A set that is finer than the samples is left out.
    pub sets: Vec<(u32, usize)>,
}

impl Viewed {
    pub async fn of(recipe: &Recipe, window: Window, progress: Progress) -> Result<Self> {
        let Rectangle { width, height, .. } = window.area;
        if width.max(height) > LARGEST_CLOSEUP {
            return Err(Error::invalid(
                "window",
                format!("at most {LARGEST_CLOSEUP} a side"),
                format!("{width} × {height}"),
            ));
        }
        let closeup = recipe.window(window, Contents::Cover, progress.part(0.0, 0.8)).await?;
        let (scenery, overview) = closeup.scenery(recipe)?;
        let Closeup { terrain, inner, corner, .. } = &closeup;
        let cover = LandCover::new(terrain, &scenery, &overview);
        let texels = cover.texels(*inner)?;
        progress.reach(9, 10).await;
        let mut objects = Vec::new();
        let mut sets = Vec::new();
        let frame = terrain.frame();
        for set in &scenery.scatters {
            if scenery.spacings_of(&set.scatter, frame).spacing >= frame.cell_size {
                let before = objects.len();
                cover.objects(set, frame.region_of(*inner), &mut objects)?;
                sets.push((set.id, objects.len() - before));
            }
        }
        objects.iter_mut().for_each(|object| *object = object.moved(*corner));
        let water_levels = match terrain.channels.get(Channel::WATER_LEVEL) {
            Some(levels) => levels.crop(*inner)?,
            None => Grid::level_at(width, height, scenery.sea_level)?,
        };
        Ok(Self {
            raster: Raster { frame: terrain.frame(), origin: *corner }.part(*inner),
            heights: terrain.heights.crop(*inner)?,
            water_levels,
            texels,
            objects: Object::numbers(&objects)?,
            sets,
        })
    }
}
