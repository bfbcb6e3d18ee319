//! Brings water that was laid on bare land to the same land with its roads and pads.

use super::sealing::{LIP, seal, symmetrize};
use super::{Held, Sources, Water, line};
use crate::field::footprint::{Footprint, distances};
use crate::field::{Channel, Region};
use crate::operations::prelude::*;

/// How much of a bed or a floodplain is cut for each metre from a road or a pad.
const RETAINING: f32 = 1.0;
/// In cells. Farther off, a road holds nothing up.
const FARTHEST: f64 = 24.0;
const TILE: [usize; 2] = [64, 64];

/// `dry` and `wet` are the bare land before and after its water. The water stays just as it is, but where `terrain` is
/// paved. `corridors` are the ground that spans leave alone, and `locked` is the ground that locks keep.
pub fn bring_water(
    terrain: &mut Terrain,
    [dry, wet]: [&Terrain; 2],
    water: &Water,
    sources: &Sources,
    corridors: &[Footprint],
    mut locked: Held,
) -> Result<()> {
    let frame = terrain.frame();
    let sea = sources.sea();
    let limit = FARTHEST * frame.cell_size;
    let mut levels = wet.channels.get(Channel::WATER_LEVEL).expect("water has been laid").try_clone()?;
    let mut held = Held::default();
    for band in frame.whole().tiles([frame.width, TILE[1]]) {
        let region = frame.region_of(band);
        let near = Vec::from_iter(sources.paved.iter().filter(|flat| flat.bounds(limit).meets(region)).copied());
        for tile in band.tiles(TILE) {
            let [mut own, dry, wet] = [terrain.heights.crop(tile)?, dry.heights.crop(tile)?, wet.heights.crop(tile)?];
            if dry == wet && levels.range_in(tile)[1] <= sea {
                continue;
            }
            let paved = distances(&near, frame, tile, limit)?;
            let spanned = distances(if paved.is_some() { corridors } else { &[] }, frame, tile, frame.cell_size)?;
            let away = |column, row| {
                let away = paved.as_ref().map_or(splat(limit as f32), |paved| paved.lanes(column, row));
                let is_spanned =
                    spanned.as_ref().map_or(f32x4::ZERO, |spanned| spanned.lanes(column, row).simd_lt(0.0));
                let is_untouched =
                    terrain.heights.lanes(tile.column + column, tile.row + row).simd_eq(dry.lanes(column, row));
                (is_spanned & is_untouched).select(splat(limit as f32), lanes::max(away, f32x4::ZERO))
            };
            let away = Grid::from_lanes(tile.width, tile.height, away)?;
            own.update(|column, row, own| {
                let [away, dry, wet] = [&away, &dry, &wet].map(|grid| grid.lanes(column, row));
                let most = RETAINING * away / lanes::max(1.0 - away / limit as f32, splat(1e-9));
                let carved = lanes::min(lanes::max(wet - dry, -most), most);
                let level = levels.lanes(tile.column + column, tile.row + row);
                let is_water = level.simd_gt(sea) & wet.simd_lt(level) & away.simd_gt(0.0);
                // A river's mouth lies beneath the sea.
                let is_mouth = wet.simd_lt(sea) & wet.simd_lt(dry) & away.simd_gt(0.0);
                (is_water | is_mouth | (own.simd_eq(dry) & carved.simd_eq(wet - dry))).select(wet, own + carved)
            });
            if paved.is_some() {
                let mut kept = own.try_clone()?;
                kept.zip(&away, |own, away| away.simd_gt(0.0).select(splat(super::UNSET), own));
                held.terrain(frame)?.heights.paste(&kept, tile.column, tile.row);
            }
            terrain.heights.paste(&own, tile.column, tile.row);
        }
    }
    locked.repeat(frame, sources.repeat)?;
    locked.restore(&mut terrain.heights);
    held.include(&locked)?;
    if terrain.heights != wet.heights {
        let map = Region::of(frame).grown(frame.cell_size);
        // A narrow bed is read from the dry samples beside it too, so no embankment may lie on those.
        for ends in water.rivers.iter().flat_map(|river| river.points.windows(2)) {
            let [east, south] = [0, 1].map(|axis| ends[1][axis] - ends[0][axis]);
            let count = (2.0 * (east.abs() + south.abs()) / frame.cell_size as f32).ceil().max(1.0);
            let shares = (0..=count as usize).map(|step| step as f32 / count);
            let places = shares.map(|share| [ends[0][0] + share * east, ends[0][1] + share * south]);
            // A cropped map's rivers run on beyond it.
            let places = places.filter(|place| map.nearest(place.map(f64::from)) == place.map(f64::from));
            for (sample, _) in places.flat_map(|place| line::corners(frame, place)) {
                let height = &mut terrain.heights.values[sample];
                *height = if held.holds(sample) { *height } else { height.min(wet.heights.values[sample]) };
            }
        }
        seal_again(terrain, &mut levels, wet, &held, sources)?;
        if sources.repeat.is_some() {
            // A road and its copy may hold different samples. Taking the lower side then opens a bank.
            held.repeat(frame, sources.repeat)?;
            seal_again(terrain, &mut levels, wet, &held, sources)?;
        }
        // A lock that lies on its own copy is not symmetric.
        locked.restore(&mut terrain.heights);
    }
    terrain.channels.set(Channel::WATER_LEVEL, levels);
    wet.channels
        .get(Channel::BANK)
        .map(Grid::try_clone)
        .transpose()?
        .into_iter()
        .for_each(|banks| terrain.channels.set(Channel::BANK, banks));
    Ok(())
}

/// Seals land that was sealed as `wet` before it had its works, and makes it symmetric.
fn seal_again(terrain: &mut Terrain, levels: &mut Grid, wet: &Terrain, held: &Held, sources: &Sources) -> Result<()> {
    let frame = terrain.frame();
    let before = terrain.heights.try_clone()?;
    seal(terrain, levels, held, sources.sea());
    // A bank that the works have left alone needs no new lip, unless it now lies beneath the water beside it.
    let lip = LIP * frame.cell_size as f32;
    terrain.heights.update(|column, row, sealed| {
        let own = before.lanes(column, row);
        let is_high_enough = sealed.simd_le(own + lip);
        (own.simd_eq(wet.heights.lanes(column, row)) & is_high_enough).select(own, sealed)
    });
    symmetrize(&mut terrain.heights, frame, sources.repeat)?;
    symmetrize(levels, frame, sources.repeat)
}
