//! The size that a map is exported at, and how it is cut into tiles.

use super::engines::godot;
use super::{Format, Options};
use crate::field::{CELL_SIZES, MAX_MAP_SIDE, MAX_SIDE};
use crate::operations::prelude::*;

/// Samples along a tile of a large map, unless the caller chooses, and along a file that cannot be tiled.
const USUAL_TILE: usize = 4097;

/// The shapes that a format takes. The map's south or east edge is repeated to fill them.
#[derive(Clone, Copy, PartialEq)]
pub enum TileShape {
    Any,
    Squares,
    /// Whole regions of Terrain3D, which lie side by side and share no border.
    Regions,
    /// Its files are no tiles of the map, but a web map's.
    Pyramid,
}

#[derive(Clone, Copy)]
pub struct Layout {
    /// The whole map, without padding.
    pub frame: Frame,
    /// Samples along a whole tile.
    pub side: usize,
    pub tile_shape: TileShape,
    /// Along the longer side, before any had to be cut smaller.
    pub asked_tiles: usize,
}

#[derive(Clone, Copy)]
pub struct Tile {
    /// Counted east and south.
    pub index: [usize; 2],
    /// Padding lies beyond the map.
    pub area: Rectangle,
}

impl TileShape {
    /// The samples that a tile shares with the next.
    fn overlap(self) -> usize {
        usize::from(self != Self::Regions)
    }
}

impl Layout {
    pub fn new(source: Frame, format: &Format, options: &Options) -> Result<Self> {
        let (tiles, side) = choose_tiles(source, format, options)?;
        let overlap = format.tile_shape.overlap();
        let frame = source.with_size(tiles * (side - overlap) + overlap);
        if !CELL_SIZES.contains(&frame.cell_size) {
            let allowed = format!("one that puts the samples {} to {} m apart", CELL_SIZES.start(), CELL_SIZES.end());
            return Err(Error::invalid("size", allowed, side));
        }
        Ok(Self { frame, side, tile_shape: format.tile_shape, asked_tiles: tiles })
    }

    /// Whether it is too large to hold, and is built a tile at a time.
    pub fn is_streamed(&self) -> bool {
        self.frame.size() > MAX_SIDE
    }

    /// The same samples, in at most `tiles` tiles along the longer side.
    pub fn cut_into(self, tiles: usize) -> Self {
        Self { side: (self.frame.size() - 1).div_ceil(tiles) + 1, ..self }
    }

    /// Samples from the start of one tile to the start of the next.
    pub fn stride(&self) -> usize {
        self.side - self.tile_shape.overlap()
    }

    /// Tiles across and down.
    pub fn counts(&self) -> [usize; 2] {
        [self.frame.width, self.frame.height].map(|samples| (samples - 1).div_ceil(self.stride()))
    }

    pub fn is_tiled(&self) -> bool {
        self.counts() != [1, 1]
    }

    /// All tiles together, with their padding.
    pub fn padded(&self) -> Frame {
        let sides = [self.frame.width, self.frame.height];
        let [width, height] = match self.tile_shape {
            TileShape::Any | TileShape::Pyramid => sides,
            TileShape::Squares => self.counts().map(|count| count * self.stride() + 1),
            // Rounding often leaves the shorter side one sample over, which is not worth a row of regions.
            TileShape::Regions => sides.map(|side| (side - 1).next_multiple_of(godot::least_region(self.frame.size()))),
        };
        Frame { width, height, ..self.frame }
    }

    /// The edge that is repeated, if any is.
    pub fn padded_edge(&self) -> Option<&'static str> {
        let padded = self.padded();
        if padded.width > self.frame.width {
            Some("east")
        } else {
            (padded.height > self.frame.height).then_some("south")
        }
    }

    /// Those of the first tile.
    pub fn tile_sides(&self) -> [usize; 2] {
        [self.padded().width.min(self.side), self.padded().height.min(self.side)]
    }

    /// Row by row from the north-west.
    pub fn tiles(&self) -> impl Iterator<Item = Tile> + use<> {
        let layout = *self;
        let [across, down] = self.counts();
        (0..across * down).map(move |tile| {
            let index = [tile % across, tile / across];
            let [column, row] = index.map(|index| index * layout.stride());
            let area = Rectangle { column, row, width: layout.side, height: layout.side };
            Tile { index, area: area.intersection(layout.padded().whole()) }
        })
    }

    /// The map's part of a file's name: nothing, or a tile's `_x0_y0`.
    pub fn suffix(&self, Tile { index: [x, y], .. }: Tile) -> String {
        if self.is_tiled() { format!("_x{x}_y{y}") } else { String::new() }
    }
}

/// Refuses an export of so many samples a side where all of it would have to be held.
pub fn check_held(size: usize) -> Result<()> {
    let refusal = || {
        Error::Refused(format!(
            "the export has {size} samples a side, and only {MAX_SIDE} can be held at once: use a project's exportFiles, or the command"
        ))
    };
    (size <= MAX_SIDE).then_some(()).ok_or_else(refusal)
}

/// How many lie along the longer side, and the samples along each.
fn choose_tiles(source: Frame, format: &Format, &Options { size, tiles, .. }: &Options) -> Result<(usize, usize)> {
    if format.tile_shape == TileShape::Pyramid {
        return Ok((1, size.unwrap_or(source.size())));
    }
    let is_tiled = format.options.contains(&"tiles");
    // A size that no file can have is that of all the tiles together.
    let (source, size) = match size {
        Some(size) if size > MAX_SIDE && tiles.is_none() && is_tiled => (source.with_size(size), None),
        _ => (source, size),
    };
    let is_large = source.size() > MAX_SIDE;
    let (tiles, size) = match (tiles, size) {
        (None, None) if is_large && !is_tiled => (1, format.sizes.is_empty().then_some(USUAL_TILE)),
        (None, None) if is_large => {
            let usual = nearest(format.sizes, USUAL_TILE).unwrap_or(USUAL_TILE.min(format.largest));
            let tiles = (source.size() - 1) as f64 / (usual - 1) as f64;
            (if format.sizes.is_empty() { tiles.ceil() } else { tiles.round() } as usize, None)
        }
        _ => (tiles.unwrap_or(1), size),
    };
    let together = match format.tile_shape {
        _ if !is_large && size.is_none() => MAX_SIDE,
        TileShape::Regions => godot::MOST_SAMPLES,
        _ => MAX_MAP_SIDE,
    };
    Ok((tiles, choose_side(source, format, size, [tiles, together])?))
}

/// For so many `tiles`, which may have so many samples `together`.
fn choose_side(source: Frame, format: &Format, size: Option<usize>, [tiles, together]: [usize; 2]) -> Result<usize> {
    let overlap = format.tile_shape.overlap();
    let most = format.largest.min((together - overlap) / tiles + overlap);
    let natural = (source.size() - 1).div_ceil(tiles) + 1;
    let of_tiles = match most < format.largest {
        false => String::new(),
        true => format!(", as {tiles} tiles together can have at most {together} samples"),
    };
    let squares = Vec::from_iter(format.sizes.iter().copied().filter(|&side| side <= most));
    let too_many = |most: usize| Error::invalid("tiles", format!("at most {most} for {}", format.title), tiles);
    match (format.tile_shape, size) {
        (TileShape::Squares, Some(size)) if !squares.contains(&size) => {
            let sizes = Vec::from_iter(squares.iter().map(usize::to_string)).join(", ");
            Err(Error::invalid("size", format!("one of {sizes} for {}{of_tiles}", format.title), size))
        }
        (_, Some(size)) if size > most => Err(Error::invalid("size", format!("at most {most}{of_tiles}"), size)),
        (TileShape::Any | TileShape::Pyramid, _) => Ok(size.unwrap_or(natural.min(most))),
        (TileShape::Squares, _) => Ok(nearest(&squares, size.unwrap_or(natural)).unwrap_or(most)),
        (TileShape::Regions, _) => {
            let sides =
                Vec::from_iter((1..=most).filter(|side| side.is_multiple_of(godot::least_region(tiles * side))));
            nearest(&sides, size.unwrap_or(natural)).ok_or_else(|| too_many(godot::MOST_REGIONS))
        }
    }
}

/// By ratio.
fn nearest(sides: &[usize], wanted: usize) -> Option<usize> {
    sides.iter().copied().min_by_key(|&side| side.max(wanted) * 10_000 / side.min(wanted))
}

impl Tile {
    /// In metres east and south of the map's corner.
    pub fn first(&self, cell_size: f64) -> [f64; 2] {
        [self.area.column, self.area.row].map(|samples| samples as f64 * cell_size)
    }

    pub fn middle(&self, cell_size: f64) -> [f64; 2] {
        let Rectangle { column, row, width, height } = self.area;
        [(column, width), (row, height)].map(|(first, count)| (first as f64 + (count - 1) as f64 / 2.0) * cell_size)
    }
}
