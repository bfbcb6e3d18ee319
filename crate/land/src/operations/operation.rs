//! What an operation declares, and what it is given.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;

use super::parameter::{AssetId, Parameters};
use super::shape::pad::Pad;
use super::zoom::Zoom;
use crate::field::{Frame, Grid, Rectangle, Region, Terrain};
use crate::steps::{Progress, Work};
use crate::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Category {
    /// Writes every sample and reads none.
    Generate,
    Filter,
    /// Touches only its own rectangle.
    Shape,
    /// Reads the mask itself, so that water and rubble go around protected ground.
    Erode,
    /// Follows the land as erosion does, but is masked afterward, channels and all.
    Landform,
}

impl Category {
    /// Whether its operations follow the shape of all the land beneath them.
    pub fn weathers(self) -> bool {
        matches!(self, Self::Erode | Self::Landform)
    }
}

/// What an operation needs to work out one sample.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Reach {
    /// Its own height and place.
    Point,
    /// The ground within so many metres, along each axis.
    Distance(f64),
    /// All of the map, or where its borders are.
    Map,
}

/// Masks, strength and blending are applied around `run`, which knows nothing of them.
#[expect(async_fn_in_trait, reason = "jobs stay on the thread that made them")]
pub trait Operation: Parameters + 'static {
    const CATEGORY: Category;
    /// Where the method was published.
    const SOURCE: Option<&'static str> = None;
    /// Whether the result depends on the cell size, so that a layer must run at its own.
    const COUNTS_CELLS: bool = false;
    /// Whether a layer of it also works on ground that is added to the map later. Others keep to their own.
    const SPREADS: bool = matches!(Self::CATEGORY, Category::Shape | Category::Erode | Category::Landform);
    /// What given parameters build is part of the file format, and golden hashes hold it. So improve an operation
    /// with a parameter whose migrated value gives the old land. Raise this only where that cannot be done.
    const REVISION: u32 = 1;

    /// Refuses parameters that are each in range but wrong together.
    fn check(&self, _frame: Frame) -> Result<()> {
        Ok(())
    }

    /// Refuses a terrain that it cannot use as a parameter, so that no layer is made that would stop every build.
    fn check_asset(_asset: &Terrain) -> Result<()> {
        Ok(())
    }

    /// Everything that `run` reads or writes.
    fn area(&self, frame: Frame) -> Rectangle {
        frame.whole()
    }

    fn reach(&self, _frame: Frame) -> Reach {
        Reach::Map
    }

    /// For one that looks too far to run on a tile. `overview` is the whole map beneath it, at coarser cells.
    fn zoom(&self, _overview: &Terrain, _context: &Context) -> Result<Option<Zoom>> {
        Ok(None)
    }

    /// About the nanoseconds that it takes.
    fn cost(&self, frame: Frame) -> f64 {
        let each = if Self::CATEGORY == Category::Shape { 4.0 } else { 25.0 };
        each * self.area(frame).work()
    }

    /// May fail only before its first write.
    async fn run(&self, terrain: &mut Terrain, context: &Context<'_>) -> Result<()>;
}

/// A change whose type is not known, so that what goes around it is compiled only once.
pub trait Runnable {
    fn category(&self) -> Category;
    fn any_area(&self, frame: Frame) -> Rectangle;
    fn start<'a>(&'a self, terrain: &'a mut Terrain, context: &'a Context) -> Work<'a, Result<()>>;
}

/// The same for an operation.
pub trait AnyOperation: Runnable {
    fn checked_area(&self, frame: Frame) -> Result<Rectangle>;
    fn any_reach(&self, frame: Frame) -> Reach;
    fn any_zoom(&self, overview: &Terrain, context: &Context) -> Result<Option<Zoom>>;
    fn any_cost(&self, frame: Frame) -> f64;
}

impl<T: Operation> Runnable for T {
    fn category(&self) -> Category {
        T::CATEGORY
    }

    fn any_area(&self, frame: Frame) -> Rectangle {
        self.area(frame)
    }

    fn start<'a>(&'a self, terrain: &'a mut Terrain, context: &'a Context) -> Work<'a, Result<()>> {
        Box::pin(self.run(terrain, context))
    }
}

impl<T: Operation> AnyOperation for T {
    fn checked_area(&self, frame: Frame) -> Result<Rectangle> {
        self.check(frame).map(|()| self.area(frame))
    }

    fn any_reach(&self, frame: Frame) -> Reach {
        self.reach(frame)
    }

    fn any_zoom(&self, overview: &Terrain, context: &Context) -> Result<Option<Zoom>> {
        self.zoom(overview, context)
    }

    fn any_cost(&self, frame: Frame) -> f64 {
        self.cost(frame)
    }
}

/// Grids that parameters refer to.
pub type Assets = BTreeMap<AssetId, Arc<Terrain>>;

#[derive(Clone, Default)]
pub struct Context<'a> {
    pub assets: Option<&'a Assets>,
    /// The project's, for operations that were not given one.
    pub sea_level: Option<f32>,
    /// The ground that a layer was made for, from the terrain's corner, where the terrain is other than that.
    pub home: Option<Region>,
    /// The ground's height anywhere, where the terrain is only a tile of it.
    pub ground: Option<&'a (dyn Fn([f64; 2]) -> f32 + Sync)>,
    /// The pads beneath a layer, which a road that does not join others must meet and leave level.
    pub pads: &'a [Pad],
    /// The water beneath a drawn river's layer, whose lakes it must not empty.
    pub water: Option<&'a super::water::Sources>,
    /// A project's. It takes a fault that the work can go on despite, so that new land never stops a build.
    pub on_warning: Option<&'a dyn Fn(String)>,
    /// A project lays all its water together, after its last layer.
    pub defers_water: bool,
    /// A mask over the operation's area that has been worked out already.
    pub weights: Option<&'a Grid>,
    /// For erosion: what its maps must be scaled by.
    pub strength: f32,
    pub progress: Progress,
}

impl<'a> Context<'a> {
    /// Where the terrain's corner lies in patterns, which count from the home's.
    pub fn offset(&self) -> [f64; 2] {
        self.home.map_or([0.0; 2], |home| home.corner().map(|metres| -metres))
    }

    /// The height at a place. Ground beyond the home is not looked at, so that extending a map moves no road or pad.
    pub fn height_at(&self, terrain: &Terrain, place: [f64; 2]) -> f64 {
        let [x, y] = self.home.map_or(place, |home| home.nearest(place));
        self.ground.map_or_else(|| terrain.height_at(x, y), |ground| ground([x, y])).into()
    }

    /// With no one to take a warning, it is an error.
    pub fn warn(&self, error: Error) -> Result<()> {
        self.on_warning.map(|warn| warn(error.to_string())).ok_or(error)
    }

    pub fn asset(&self, name: &str, id: &AssetId) -> Result<&'a Terrain> {
        let terrain = self.unchecked_asset(name, id)?;
        terrain.check().map_err(|error| error.within(name))?;
        Ok(terrain)
    }

    /// Without reading its values, for one that a project holds.
    pub fn unchecked_asset(&self, name: &str, id: &AssetId) -> Result<&'a Terrain> {
        let asset = self.assets.and_then(|assets| assets.get(id)).map(Arc::as_ref);
        asset.ok_or_else(|| Error::invalid(name, "a Terrain", format!("\"{}\"", id.asset)))
    }
}
