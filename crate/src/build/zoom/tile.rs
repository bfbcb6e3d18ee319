//! Runs the pieces of a survey on one tile.

use super::survey::{Finish, Method, Piece, TiledLayer};
use crate::build::watering::{bring_to_paving, sources};
use crate::build::{Masking, Recipe};
use crate::document::{Feature, Geometry};
use crate::field::resample::Interpolation::{Cubic, Linear};
use crate::field::{Change, Channel, Coverage, Raster, Region};
use crate::operations::prelude::*;
use crate::operations::roads::{Earthworks, Place, Site, Waterways};
use crate::operations::shape::pad::Pad;
use crate::operations::water::Held;
use crate::operations::zoom::{MARGIN, Tile, Zoom};
use crate::operations::{Blend, Call, Transform};
use crate::steps::finish;

/// A tile keeps its channels on every second sample.
pub const CHANNEL_STRIDE: usize = 2;

pub struct TileRun<'a> {
    pub recipe: &'a Recipe,
    pub raster: Raster,
    /// Its first sample among those of its level.
    pub corner: [usize; 2],
    pub finish: &'a Finish,
}

impl TileRun<'_> {
    /// `inherited` has what each piece left at the coarser level, if there is one. Gives what each leaves at this.
    pub fn run(&self, pieces: &[Piece], terrain: &mut Terrain, inherited: &[Vec<Grid>]) -> Result<Vec<Vec<Grid>>> {
        let mut beneath_groups = Vec::new();
        let mut legacies = Vec::new();
        for (index, piece) in pieces.iter().enumerate() {
            let mut legacy = Vec::new();
            match piece {
                Piece::Enlarged { change, channels } => self.enlarge(change.as_ref(), channels, terrain)?,
                Piece::Open => beneath_groups.push(terrain.try_clone()?),
                Piece::Layer(tiled) => {
                    let beneath = matches!(tiled.method, Method::Closes).then(|| beneath_groups.pop()).flatten();
                    let result = beneath.map(|beneath| std::mem::replace(terrain, beneath));
                    if self.meets(tiled) {
                        let coarser = inherited.get(index).map_or(&[][..], Vec::as_slice);
                        let within = |error: Error| error.within(format!("layer \"{}\"", tiled.layer.name));
                        legacy = self.lay(tiled, terrain, result, coarser).map_err(within)?;
                    }
                }
            }
            legacies.push(legacy);
        }
        Ok(legacies)
    }

    fn channel_raster(&self) -> Raster {
        Raster { frame: self.raster.frame.strided(CHANNEL_STRIDE), ..self.raster }
    }

    fn enlarge(&self, change: Option<&Change>, channels: &[(Channel, Coverage)], terrain: &mut Terrain) -> Result<()> {
        change.into_iter().try_for_each(|change| change.add_to(&mut terrain.heights, self.raster))?;
        for (channel, step) in channels.iter().filter(|(_, step)| step.touches(self.raster.region())) {
            terrain.channels.take_step(*channel, step, self.channel_raster())?;
        }
        Ok(())
    }

    /// `result` is what a group's layers have made of `terrain`.
    fn lay(
        &self,
        tiled: &TiledLayer,
        terrain: &mut Terrain,
        result: Option<Terrain>,
        coarser: &[Grid],
    ) -> Result<Vec<Grid>> {
        let TiledLayer { layer, method, home, .. } = tiled;
        let Self { recipe, raster, corner, .. } = *self;
        let context = Context {
            assets: Some(&recipe.assets),
            sea_level: Some(recipe.document.settings.sea_level),
            home: Some(home.seen_from(raster.origin)),
            defers_water: true,
            on_warning: Some(&drop),
            ..Context::default()
        };
        if let Method::Runs(ground) = method {
            return self.operate(tiled, ground.as_ref(), terrain, &context).map(|()| Vec::new());
        }
        let weights = self.weights(tiled, terrain, raster.frame.whole(), &context)?;
        let mut legacy = Vec::new();
        if weights.as_ref().is_some_and(|weights| weights.level() == Some(0.0)) {
            return Ok(legacy);
        }
        let weights = weights.filter(|weights| weights.level() != Some(1.0));
        let blend = Blend { mask: None, ..Blend::read(&layer.parameters(Transform::NONE)) };
        let change = async |terrain: &mut Terrain| match method {
            Method::Zooms(Zoom::Redraws(draw) | Zoom::Refines(draw)) => {
                if layer.is(Category::Generate) && blend.combine.is_none() {
                    terrain.channels = terrain.channels.blank()?;
                }
                let raster = Raster { origin: Transform::seen_from(tiled.origin).place(raster.origin), ..raster };
                draw(terrain, &Tile { raster, corner, coarser, context: &context }).map(|grids| legacy = grids)
            }
            Method::Imports(asset) => self.import(asset, *home, terrain),
            Method::Paints(strokes) => {
                strokes.iter().try_for_each(|stroke| stroke.paint(terrain, raster, home.corner()))
            }
            Method::Paves => self.pave(tiled, terrain),
            Method::Closes | Method::Runs(_) => {
                result.into_iter().for_each(|result| *terrain = result);
                Ok(())
            }
        };
        finish(blend.around(terrain, &Context { weights: weights.as_ref(), ..context.clone() }, change))?;
        Ok(legacy)
    }

    fn weights(
        &self,
        tiled: &TiledLayer,
        terrain: &Terrain,
        area: Rectangle,
        context: &Context,
    ) -> Result<Option<Grid>> {
        let Recipe { document, assets, .. } = self.recipe;
        let masking = Masking { document, assets, report: &tiled.report };
        match self.far_weights(tiled) {
            Some(weights) => weights.read(self.raster.part(area), Linear).map(Some),
            None => masking.weights(&tiled.layer, self.raster.origin, terrain, area, context),
        }
    }

    /// The overview's, if the layer's mask looks farther than this tile can.
    fn far_weights<'a>(&self, tiled: &'a TiledLayer) -> Option<&'a Coverage> {
        let (reach, weights) = tiled.far_mask.as_ref()?;
        (*reach > MARGIN as f64 / 2.0 * self.raster.frame.cell_size).then_some(weights)
    }

    fn meets(&self, tiled: &TiledLayer) -> bool {
        let region = self.raster.region();
        tiled.bounds.meets(region) && self.far_weights(tiled).is_none_or(|weights| weights.range_in(region)[1] > 0.0)
    }

    fn operate(
        &self,
        tiled: &TiledLayer,
        ground: Option<&Coverage>,
        terrain: &mut Terrain,
        context: &Context,
    ) -> Result<()> {
        let TiledLayer { layer, report, .. } = tiled;
        let raster = self.raster;
        let name = &layer.applied().expect("an operation").entry().name;
        let call = Call::new(name, &layer.parameters(Transform::seen_from(raster.origin)).into(), raster.frame)?;
        if call.area.is_empty() {
            return Ok(());
        }
        let weights = self.weights(tiled, terrain, call.area, context)?;
        if weights.as_ref().is_some_and(|weights| weights.level() == Some(0.0)) {
            return Ok(());
        }
        let to_document = Transform::shifting(raster.origin);
        let ground = ground.map(|ground| move |place| ground.at(to_document.place(place)));
        let pads = report.pads(raster.origin);
        let water = Geometry::asks_for_water(layer).then(|| sources(&self.recipe.document, None, report, raster));
        let context = Context {
            weights: weights.as_ref(),
            ground: ground.as_ref().map(|ground| ground as _),
            pads: &pads,
            water: water.as_ref(),
            ..context.clone()
        };
        finish(call.run(terrain, &context)).map(drop)
    }

    fn import(&self, asset: &Terrain, home: Region, terrain: &mut Terrain) -> Result<()> {
        let stretched =
            |grid: &Grid, onto: Raster, interpolation| Coverage::near(grid, home, onto)?.read(onto, interpolation);
        terrain.heights = stretched(&asset.heights, self.raster, Cubic)?;
        terrain.channels = terrain.channels.blank()?;
        for (channel, grid) in asset.channels.iter().filter(|(channel, _)| *channel != Channel::WATER_LEVEL) {
            terrain.channels.set(channel, stretched(grid, self.channel_raster(), Linear)?);
        }
        Ok(())
    }

    fn pave(&self, tiled: &TiledLayer, terrain: &mut Terrain) -> Result<()> {
        let Finish { whole, ground, .. } = self.finish;
        let origin = self.raster.origin;
        let features = &whole.report.features;
        let Some(index) = features.iter().position(|feature| feature.layer == Some(tiled.layer.id)) else {
            return Ok(());
        };
        let Some(work) = features[index].geometry.work(origin) else { return Ok(()) };
        let near = self.raster.region().grown(self.raster.frame.extent());
        let is_near =
            |feature: &&Feature| feature.is_laid && feature.geometry.bounds().is_some_and(|own| own.meets(near));
        let standing = features[..index].iter().filter(is_near).filter_map(|feature| feature.geometry.work(origin));
        let surface = |place: Place| ground.at(Transform::shifting(origin).place(place)).into();
        let site = Site {
            terrain,
            surface: &surface,
            cell_size: terrain.cell_size,
            surface_cell: whole.terrain.cell_size,
            ground: &surface,
            works: &|_| Vec::new(),
            waterways: &|_| Waterways::of_sea(None),
            may_regrade: false,
        };
        let shoulder =
            tiled.layer.applied().and_then(|applied| applied.read::<Pad>()).map_or(0.0, |pad| pad.shoulder());
        Earthworks::of_designed(&work, shoulder, &Vec::from_iter(standing), &site).lay(terrain)
    }

    pub fn restore_locked(&self, terrain: &mut Terrain) -> Result<()> {
        let mut held = Held::default();
        self.finish.locks.iter().try_for_each(|lock| lock.restore(self.recipe, terrain, self.raster, &mut held))?;
        held.keep_from_water(terrain, self.recipe.document.settings.sea_level)
    }

    /// Lays the rivers and lakes, which roads and pads then keep their ground from.
    pub fn water(&self, terrain: &mut Terrain) -> Result<()> {
        let Finish { whole, water: Some((water, origin)), .. } = self.finish else { return Ok(()) };
        let near = self.raster.region().grown(self.raster.frame.extent());
        let paving = whole.report.works_near(near);
        let dry = (!paving.features.is_empty()).then(|| terrain.try_clone()).transpose()?;
        let raster = Raster { origin: Transform::seen_from(*origin).place(self.raster.origin), ..self.raster };
        water.lay(terrain, raster, self.channel_raster().frame)?;
        let Some(dry) = dry else { return Ok(()) };
        let wet = std::mem::replace(terrain, dry.try_clone()?);
        let sources = sources(&self.recipe.document, None, &paving, self.raster);
        bring_to_paving(terrain, [&dry, &wet], &Default::default(), &sources, &paving, Default::default())
    }
}
