//! Follows a plan on an overview, and keeps what each of its steps needs to go on in a tile.

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use super::frozen::Frozen;
use super::painting::{TiledStroke, looks_around};
use crate::build::masking::LastMask;
use crate::build::plan::Step;
use crate::build::recipe::Leg;
use crate::build::runner::{home_seen_from, runs_of};
use crate::build::{Action, Built, Masking, Plan, Recipe, Report, Stage, cost_of};
use crate::document::{Applied, Content, Geometry, Layer};
use crate::field::{Change, Channel, Coverage, MAX_MAP_SIDE, Raster, Region};
use crate::operations::prelude::*;
use crate::operations::water::LaidWater;
use crate::operations::zoom::Zoom;
use crate::operations::{Call, Transform};
use crate::steps::Progress;

/// In the overview's cells: how much farther than its own area a layer may work on a coarse level.
const SLACK: f64 = 3.0;

/// One or more steps, as a tile runs them. Places are the document's.
pub enum Piece {
    /// What steps did to the overview, enlarged.
    Enlarged {
        change: Option<Change>,
        channels: Vec<(Channel, Coverage)>,
    },
    /// Comes before the layers of a mixed group.
    Open,
    Layer(Box<TiledLayer>),
}

pub struct TiledLayer {
    pub layer: Layer,
    pub method: Method,
    /// All that it may change.
    pub bounds: Region,
    /// The ground that it was made for.
    pub home: Region,
    /// The corner of the overview that it ran on.
    pub origin: [f64; 2],
    /// How many metres its mask looks around, and the overview's weights for tiles that cannot look so far.
    pub far_mask: Option<(f64, Coverage)>,
    /// What lies beneath it, if it reads that.
    pub report: Report,
}

pub enum Method {
    /// Its operation runs on the tile. One that follows the ground beyond that reads the overview's.
    Runs(Option<Coverage>),
    Zooms(Zoom),
    Imports(Arc<Terrain>),
    Paints(Vec<TiledStroke>),
    /// A road or a pad, as it was designed on the overview.
    Paves,
    /// Mixes a group with what lay beneath it.
    Closes,
}

/// The quick steps on top of a plan, and its water.
pub struct Finish {
    pub pieces: Vec<Piece>,
    /// The finished overview.
    pub whole: Arc<Built>,
    /// The ground that roads and pads are laid on.
    pub ground: Coverage,
    /// With the corner that its places count from.
    pub water: Option<(LaidWater, [f64; 2])>,
    pub locks: Vec<Frozen>,
}

struct Surveyor<'a> {
    recipe: &'a Recipe,
    plan: &'a Plan<'a>,
    /// The overview as far as it has been needed, after so many steps.
    reached: Option<(Built, usize)>,
    pieces: Vec<Piece>,
    /// The overview before the steps that are to be enlarged together, and where it lies.
    pending: Option<(Terrain, Raster)>,
    last_mask: LastMask,
    last_weights: Option<(Rc<Grid>, Coverage)>,
    /// The masks of the groups that are open, which read the land beneath them.
    group_masks: Vec<Option<(f64, Coverage)>>,
    progress: Progress,
}

impl Recipe {
    pub(super) async fn survey(&self, plan: &Plan<'_>, steps: Range<usize>, progress: Progress) -> Result<Vec<Piece>> {
        let mut surveyor = Surveyor {
            recipe: self,
            plan,
            reached: None,
            pieces: Vec::new(),
            pending: None,
            last_mask: LastMask::default(),
            last_weights: None,
            group_masks: Vec::new(),
            progress: progress.clone(),
        };
        for (done, index) in steps.clone().enumerate() {
            surveyor.progress = progress.nth(done, steps.len());
            surveyor.follow(index).await?;
        }
        surveyor.enlarge_to(steps.end).await?;
        Ok(surveyor.pieces)
    }

    /// The steps from `first` on.
    pub(super) async fn finish_of(&self, plan: &Plan<'_>, first: usize, progress: Progress) -> Result<Finish> {
        let pieces = self.survey(plan, first..plan.dry_count(), progress.part(0.0, 0.1)).await?;
        let whole = Box::pin(self.build_steps(plan, plan.steps.len(), progress.part(0.1, 0.6))).await?;
        let bare = if plan.works_over_water().is_some() { plan.bare() } else { plan.clone() };
        let dry = Box::pin(self.build_steps(&bare, bare.dry_count(), progress.part(0.6, 0.6))).await?;
        let mut water = None;
        if whole.report.water.is_some() {
            water = Some(self.water_for_tiles(&bare, &dry, progress.part(0.6, 1.0)).await?);
        }
        let ground = Coverage::new(dry.terrain.heights, plan.map.region());
        let locks = self.locks_of(plan, plan.steps.len(), progress.part(1.0, 1.0)).await?;
        Ok(Finish { pieces, whole: whole.into(), ground, water, locks })
    }

    /// Those among the first so many steps.
    pub(super) async fn locks_of(&self, plan: &Plan<'_>, steps: usize, progress: Progress) -> Result<Vec<Frozen>> {
        let mut locks = Vec::new();
        for lock in plan.steps[..steps].iter().filter_map(|step| step.layer()?.lock()) {
            locks.push(self.frozen_for(lock, progress.clone()).await?);
        }
        Ok(locks)
    }
}

impl Surveyor<'_> {
    /// The overview after so many steps, which are never fewer than last time.
    async fn reach(&mut self, steps: usize) -> Result<&Built> {
        let Self { recipe, plan, .. } = *self;
        let progress = self.progress.clone();
        let built = match self.reached.take() {
            Some((built, reached)) if reached == steps => built,
            start => {
                // The quick steps and the water are built on the land, and a mixed group on what lies beneath it.
                let is_wanted = steps == plan.land_count()
                    || matches!(plan.steps.get(steps), Some(Step { action: Action::Open(_), .. }));
                let built =
                    Box::pin(recipe.run_leg(plan, Leg { start, is_fleeting: true, ..Leg::default() }, steps, progress))
                        .await?;
                if is_wanted {
                    recipe.cache.keep(&built, (0..steps).map(|step| cost_of(plan, Stage::after(step))).sum());
                }
                built
            }
        };
        Ok(&self.reached.insert((built, steps)).0)
    }

    async fn enlarge_from(&mut self, steps: usize) -> Result<()> {
        if self.pending.is_none() {
            self.pending = Some((self.reach(steps).await?.terrain.try_clone()?, self.plan.raster(steps)));
        }
        Ok(())
    }

    async fn enlarge_to(&mut self, steps: usize) -> Result<()> {
        let Some((before, raster)) = self.pending.take() else { return Ok(()) };
        let sea = self.recipe.document.settings.sea_level;
        let after = &self.reach(steps).await?.terrain;
        let change = Change::between([&before.heights, &after.heights], raster, sea)?;
        let channels = before.channels.steps_to(&after.channels, raster)?;
        self.pieces.push(Piece::Enlarged { change, channels });
        Ok(())
    }

    async fn follow(&mut self, index: usize) -> Result<()> {
        let (layer, method) = match self.plan.steps[index].action {
            Action::Open(group) | Action::Close { group, .. } if group.is_unmixed() => return Ok(()),
            Action::Open(group) => {
                self.enlarge_to(index).await?;
                self.pieces.push(Piece::Open);
                let mask = self.far_mask(group, index).await?;
                self.group_masks.push(mask);
                return Ok(());
            }
            Action::Close { group, .. } => (group, Some(Method::Closes)),
            Action::Run(layer) => (layer, self.method(layer, index).await?),
            Action::Cut | Action::Fold(_) | Action::Water => return self.enlarge_to(index).await,
        };
        let Some(method) = method else { return self.enlarge_from(index).await };
        let far_mask = match method {
            Method::Closes => self.group_masks.pop().flatten(),
            _ => self.far_mask(layer, index).await?,
        };
        let reads_report = layer.is_masked() || (layer.is_operation("path") && !matches!(method, Method::Paves));
        let report = if reads_report { self.reach(index).await?.report.clone() } else { Report::default() };
        let refines = matches!(method, Method::Zooms(Zoom::Refines(_)));
        if refines {
            self.enlarge_from(index).await?;
        }
        self.enlarge_to(index + usize::from(refines)).await?;
        let raster = self.plan.raster(index);
        let tiled = TiledLayer {
            layer: layer.clone(),
            method,
            bounds: bounds_of(layer, raster),
            home: home_of(layer, raster),
            origin: raster.origin,
            far_mask,
            report,
        };
        self.pieces.push(Piece::Layer(tiled.into()));
        Ok(())
    }

    /// With none, its change is enlarged.
    async fn method(&mut self, layer: &Layer, index: usize) -> Result<Option<Method>> {
        let raster = self.plan.raster(index);
        let is_extended = runs_of(layer, raster).len() > 1 && layer.home.as_ref().is_some_and(|home| !home.spreads);
        Ok(match &layer.content {
            _ if is_extended || layer.is_water() => None,
            Content::Operation(_) if Geometry::is_joined_by(layer) => layer.is_unmixed().then_some(Method::Paves),
            Content::Operation(applied) => self.method_of(layer, applied, index).await?,
            Content::Import(id) => self.recipe.assets.get(id).cloned().map(Method::Imports),
            Content::Strokes(strokes) => {
                let mut overview = None;
                if strokes.iter().any(|stroke| looks_around(stroke)) {
                    overview = Some(self.reach(index).await?.terrain.try_clone()?);
                }
                let home = runs_of(layer, raster).pop().unwrap_or(raster).origin;
                let mut tiled = Vec::new();
                for stroke in strokes.iter() {
                    tiled.extend(TiledStroke::new(stroke, overview.as_mut().map(|own| (own, raster)), home)?);
                }
                Some(Method::Paints(tiled))
            }
            Content::Group(_) | Content::Lock(_) => None,
        })
    }

    async fn method_of(&mut self, layer: &Layer, applied: &Applied, index: usize) -> Result<Option<Method>> {
        let raster = self.plan.raster(index);
        let entry = applied.entry();
        if entry.counts_cells || entry.is_hosted {
            return Ok(None);
        }
        if entry.reach(applied.parameters(), raster.frame) == Reach::Point {
            return Ok(Some(Method::Runs(None)));
        }
        let recipe = self.recipe;
        let overview = &self.reach(index).await?.terrain;
        if entry.category == Category::Shape {
            let area = raster.nearest(bounds_of(layer, raster));
            return Ok(Some(Method::Runs(Some(Coverage::part(&overview.heights, raster, area)?))));
        }
        let call = Call::new(&entry.name, &layer.parameters(Transform::seen_from(raster.origin)).into(), raster.frame)?;
        Ok(call.zoom(overview, &context_of(recipe, layer, raster))?.map(Method::Zooms))
    }

    async fn far_mask(&mut self, layer: &Layer, index: usize) -> Result<Option<(f64, Coverage)>> {
        let Some(mask) = layer.mask() else { return Ok(None) };
        self.reach(index).await?;
        let Recipe { document, assets, .. } = self.recipe;
        let (Built { terrain, report, .. }, _) = self.reached.as_ref().expect("it has been reached");
        let raster = self.plan.raster(index);
        let reach = report.scenery(document, assets).reach_on_tiles(mask, raster.frame.cell_size);
        if reach == 0.0 {
            return Ok(None);
        }
        let masking = Masking { document, assets, report };
        let context = context_of(self.recipe, layer, raster);
        let weights = self.last_mask.weights(masking, layer, raster.origin, terrain, raster.frame.whole(), &context)?;
        let weights = weights.expect("it has a mask");
        let coverage = match self.last_weights.take().filter(|(last, _)| Rc::ptr_eq(last, &weights)) {
            Some((_, coverage)) => coverage,
            None => Coverage::new(weights.try_clone()?, raster.region()),
        };
        self.last_weights = Some((weights, coverage.clone()));
        Ok(Some((reach, coverage)))
    }
}

fn context_of<'a>(recipe: &'a Recipe, layer: &Layer, raster: Raster) -> Context<'a> {
    Context {
        assets: Some(&recipe.assets),
        sea_level: Some(recipe.document.settings.sea_level),
        home: runs_of(layer, raster).pop().and_then(|home| home_seen_from(layer, home, raster)),
        ..Context::default()
    }
}

fn home_of(layer: &Layer, raster: Raster) -> Region {
    let home = runs_of(layer, raster).pop().unwrap_or(raster);
    layer.home.as_ref().and_then(|home| home.made_for).unwrap_or(home.region())
}

fn bounds_of(layer: &Layer, raster: Raster) -> Region {
    // A small shape may lie between the overview's samples.
    let fine = Raster { frame: raster.frame.with_size(MAX_MAP_SIDE), ..raster };
    let area = layer.applied().filter(|_| layer.is(Category::Shape)).map(|applied| {
        applied.entry().area(&applied.transformed_parameters(Transform::seen_from(raster.origin)), fine.frame)
    });
    let bounds = area.filter(|area| !area.is_empty()).map_or(raster.region(), |area| fine.part(area).region());
    bounds.grown(SLACK * raster.frame.cell_size)
}
