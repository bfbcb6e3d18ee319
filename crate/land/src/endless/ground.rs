//! The smooth ground that the basins are cut from, which is the same for each of them.

use super::layout::{Draw, Layout};
use super::recipe::context_at;
use super::{Layer, Recipe, Window};
use crate::field::Region;
use crate::field::random;
use crate::operations::prelude::*;

/// In pitches. A landscape rises from the ground of a lower one between these depths within its own basins.
const FOOTHILLS: [f64; 2] = [0.02, 0.42];
/// The share of the places between three basins that have a peak, and the least of its full size that one has.
const PEAK_CHANCE: f32 = 0.85;
const SMALLEST_PEAK: f64 = 0.7;

pub struct Ground {
    pub terrain: Terrain,
    /// The usual top at each sample.
    pub tops: Grid,
}

impl Ground {
    /// It has the channels of the `own` recipe. `away` holds the metres to the nearest floodplain.
    pub async fn new(
        layout: &Layout,
        own: &Recipe,
        window: Window,
        away: &Grid,
        context: &Context<'_>,
    ) -> Result<Self> {
        let mut ground = Self { terrain: Terrain::new(window.frame)?, tops: Grid::new(away.width, away.height)? };
        let mut present = layout.landscapes_on(window, FOOTHILLS)?;
        if !present.iter().any(|(recipe, _)| recipe.name == own.name) {
            present.push((own, Some(Grid::new(away.width, away.height)?)));
        }
        for (recipe, shares) in present {
            let terrain = of_recipe(layout, recipe, window, away, context).await?;
            let share = |column, row| shares.as_ref().map_or(f32x4::ONE, |shares| shares.lanes(column, row));
            ground.tops.update(|column, row, top| lanes::mix(top, splat(recipe.height), share(column, row)));
            ground
                .terrain
                .heights
                .update(|column, row, lower| lanes::mix(lower, terrain.heights.lanes(column, row), share(column, row)));
            if recipe.name == own.name {
                ground.terrain.channels = terrain.channels;
            }
        }
        Ok(ground)
    }
}

async fn of_recipe(
    layout: &Layout,
    recipe: &Recipe,
    window: Window,
    away: &Grid,
    outer: &Context<'_>,
) -> Result<Terrain> {
    let mut terrain = Terrain::new(window.frame)?;
    let context = Context { progress: outer.progress.clone(), ..context_at(window, Region::of(recipe.frame())) };
    let seed = layout.seed_of([0, 0], Draw::Ground);
    let sink = |terrain: &mut Terrain| {
        if recipe.valley > 0.0 {
            terrain.heights.zip(away, |height, away| {
                let out = lanes::saturate(away / recipe.valley);
                height * out * (2.0 - out)
            });
        }
    };
    for layer in &recipe.ground {
        // Also before a curve, so that tables end in their own cliffs.
        if layer.is("curve") {
            sink(&mut terrain);
        }
        run_placed(layout, recipe, layer.seeded(seed), &mut terrain, window, &context).await?;
    }
    sink(&mut terrain);
    Ok(terrain)
}

/// Runs a layer. A shape is run on each peak, which stands between three basins, where no trunk passes.
pub async fn run_placed(
    layout: &Layout,
    recipe: &Recipe,
    layer: Layer,
    terrain: &mut Terrain,
    window: Window,
    context: &Context<'_>,
) -> Result<()> {
    if layer.entry.category != Category::Shape {
        return layer.run(terrain, context).await;
    }
    for [column, row] in layout.sites_near(window.region().grown(recipe.extent / 2.0), 1.0) {
        let corners = [[column, row], [column + 1, row], [column, row + 1]];
        let seed = layout.seed_of(corners[0], Draw::Peak);
        let dice = |index: usize| 0.5 + 0.5 * random::at(index, 1, seed);
        if dice(0) > PEAK_CHANCE || corners.iter().any(|&site| layout.recipe(site).name != recipe.name) {
            continue;
        }
        let scale = SMALLEST_PEAK + (1.0 - SMALLEST_PEAK) * f64::from(dice(1));
        let (sine, cosine) = libm::sincos(std::f64::consts::TAU * f64::from(dice(2)));
        let [east, south] = ["x", "y"].map(|name| (layer.number(name) - recipe.extent / 2.0) * scale);
        let turned = [east * cosine - south * sine, east * sine + south * cosine];
        let mut placed = layer.seeded(seed);
        for (axis, name) in ["x", "y"].into_iter().enumerate() {
            let middle =
                corners.iter().map(|&site| layout.place(site)[axis] - window.origin()[axis]).sum::<f64>() / 3.0;
            placed = placed.with(name, (middle + turned[axis]).into());
        }
        for name in ["radius", "sigma", "height"].into_iter().filter(|name| layer.number(name) != 0.0) {
            placed = placed.with(name, (layer.number(name) * scale).into());
        }
        placed.run(terrain, context).await?;
    }
    Ok(())
}
