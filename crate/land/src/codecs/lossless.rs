//! A terrain as bytes, without loss, laid out so that they compress well.

use std::hash::{DefaultHasher, Hasher};
use std::io::{Read, Write};

use super::{Cause, damaged};
use crate::field::{Channel, reserved};
use crate::operations::prelude::*;
use crate::steps::{Progress, Work};

/// The channels of an entry that does not name its own, as those of format 1 do not.
const UNNAMED: &str = "flow wear sediment";
const MOST_NAME_BYTES: u64 = 4096;
const ROWS_BETWEEN_PAUSES: usize = 32;

/// Names a terrain by its content, so that it is held once however often it is given.
pub fn asset_id(terrain: &Terrain) -> AssetId {
    let mut hasher = DefaultHasher::new();
    hasher.write_u64(terrain.cell_size.to_bits());
    hasher.write(names(terrain).as_bytes());
    for grid in terrain.grids() {
        hasher.write_u32(grid.width as u32);
        hasher.write(bytemuck::cast_slice(&grid.values));
    }
    AssetId { asset: format!("{:016x}", hasher.finish()) }
}

/// The same in every version.
pub fn checksum(terrain: &Terrain) -> u32 {
    super::crc::crc32(bytemuck::cast_slice(&terrain.heights.values))
}

pub fn length(terrain: &Terrain) -> u64 {
    12 + terrain.grids().map(|grid| 8 + grid.bytes() as u64).sum::<u64>() + names(terrain).len() as u64
}

fn names(terrain: &Terrain) -> String {
    let names = terrain.channels.iter().map(|(channel, _)| channel.name()).collect::<Vec<_>>().join(" ");
    if names == UNNAMED { String::new() } else { names }
}

pub fn write<'a>(
    terrain: &'a Terrain,
    sink: &'a mut dyn Write,
    progress: &'a Progress,
) -> Work<'a, std::io::Result<()>> {
    Box::pin(async move {
        sink.write_all(&terrain.cell_size.to_le_bytes())?;
        sink.write_all(&(terrain.grids().count() as u32).to_le_bytes())?;
        let mut written = 0;
        let all = length(terrain) as usize;
        for grid in terrain.grids() {
            sink.write_all(bytemuck::cast_slice(&[grid.width, grid.height].map(|side| (side as u32).to_le_bytes())))?;
            let mut above = vec![0; grid.width];
            let mut planes = vec![0; 4 * grid.width];
            for (row, line) in grid.rows().enumerate() {
                let mut west = 0_u32;
                for (column, (value, above)) in line.iter().zip(&mut above).enumerate() {
                    let down = value.to_bits().wrapping_sub(std::mem::replace(above, value.to_bits()));
                    let surprise = down.wrapping_sub(std::mem::replace(&mut west, down)).cast_signed();
                    let bytes = ((surprise << 1) ^ (surprise >> 31)).to_le_bytes();
                    (0..4).for_each(|plane| planes[plane * grid.width + column] = bytes[plane]);
                }
                sink.write_all(&planes)?;
                written += planes.len();
                if (row + 1).is_multiple_of(ROWS_BETWEEN_PAUSES) {
                    progress.reach(written, all).await;
                }
            }
        }
        sink.write_all(names(terrain).as_bytes())
    })
}

/// `length` is what the source claims to hold. Nothing larger is allocated.
pub fn read(source: &mut dyn Read, length: u64) -> Result<Terrain, Cause> {
    let mut word = || {
        let mut bytes = [0; 4];
        source.read_exact(&mut bytes).map(|()| u32::from_le_bytes(bytes)).map_err(damaged)
    };
    let cell_size = f64::from_bits(u64::from(word()?) | u64::from(word()?) << 32);
    let channel_count = (word()? as usize).wrapping_sub(1);
    if channel_count > Channel::all().count() {
        return Err(damaged("a grid has channels that this version does not know"));
    }
    let mut terrain = Terrain::of(read_grid(source, length)?, cell_size);
    let grids = (0..channel_count).map(|_| read_grid(source, length)).collect::<Result<Vec<_>, _>>()?;
    let mut names = String::new();
    source.take(MOST_NAME_BYTES).read_to_string(&mut names).map_err(damaged)?;
    let names = if names.is_empty() { UNNAMED } else { &names };
    for (name, grid) in names.split(' ').zip(grids) {
        terrain.channels.set(Channel::named(name).map_err(damaged)?, grid);
    }
    // Reading to the end also makes a zip entry check its checksum.
    if self::length(&terrain) != length || source.read(&mut [0]).map_err(damaged)? > 0 {
        return Err(damaged("a grid has the wrong length"));
    }
    Frame::new(2.0, 2.0, cell_size).map_err(damaged)?;
    Ok(terrain)
}

fn read_grid(source: &mut dyn Read, length: u64) -> Result<Grid, Cause> {
    let mut sides = [[0; 4]; 2];
    source.read_exact(sides.as_flattened_mut()).map_err(damaged)?;
    let [width, height] = sides.map(|side| f64::from(u32::from_le_bytes(side)));
    let Frame { width, height, .. } = Frame::new(width, height, 1.0).map_err(damaged)?;
    if 4 * (width * height) as u64 > length {
        return Err(damaged("a grid is cut short"));
    }
    let mut values = reserved(width * height)?;
    let mut above = vec![0_u32; width];
    let mut planes = vec![0; 4 * width];
    for _ in 0..height {
        source.read_exact(&mut planes).map_err(damaged)?;
        let mut down = 0_u32;
        values.extend(above.iter_mut().enumerate().map(|(column, above)| {
            let folded = u32::from_le_bytes([0, 1, 2, 3].map(|plane| planes[plane * width + column]));
            down = down.wrapping_add((folded >> 1) ^ (folded & 1).wrapping_neg());
            *above = above.wrapping_add(down);
            f32::from_bits(*above)
        }));
    }
    match values.iter().find(|value| !value.is_finite()) {
        Some(stray) => Err(damaged(format!("a grid holds {stray}"))),
        None => Ok(Grid { width, height, values }),
    }
}
