//! One of our own exports, whose settings.json gives it back its size, its row order and its sea.

use serde_json::Value;

use crate::codecs::packing::{TERRAIN_RGB, TERRARIUM};
use crate::codecs::read::{ByteOrder, Encoding, NumberKind, ReadOptions, Sheet, TileOrder, ValueUnit, extension};
use crate::codecs::{Cause, Label};
use crate::field::Rectangle;

pub const NAME: &str = "settings.json";

pub struct Exported {
    settings: Value,
    label: Label,
    range: [f64; 2],
}

/// Whether one path is that of the settings of the heights at another.
pub fn describes(path: &str, heights: &str) -> bool {
    let name = path.strip_suffix(NAME).and_then(|folder| heights.strip_prefix(folder));
    name.is_some_and(|name| {
        !name.contains('/') && ["heightmap", "displacement"].iter().any(|stem| name.starts_with(stem))
    })
}

fn count(object: &Value, key: &str) -> Option<usize> {
    object[key].as_u64().and_then(|count| count.try_into().ok())
}

impl Exported {
    /// None, if the settings are another program's.
    pub fn read(json: &[u8]) -> Option<Self> {
        let settings: Value = serde_json::from_slice(json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json)).ok()?;
        let range = [settings["min"].as_f64()?, settings["max"].as_f64()?];
        Some(Self { label: Label::of(&settings)?, settings, range })
    }

    /// Leaves nothing to be guessed of a file with this name, but for what the caller has said.
    pub fn options(&self, name: &str, given: &ReadOptions) -> ReadOptions {
        let mut options = given.clone();
        if matches!(extension(name).as_str(), "raw" | "r16") {
            options.depth.get_or_insert(16);
            options.numbers.get_or_insert(NumberKind::Unsigned);
        }
        if matches!(extension(name).as_str(), "raw" | "r16" | "r32") {
            options.channels.get_or_insert(1);
            options.byte_order.get_or_insert(ByteOrder::Little);
            options.flip.get_or_insert(self.settings["flipVertically"] == false);
            // The last tiles of a map are smaller, and have their size in their names.
            if self.settings["tiles"].is_null() && options.height.is_none() {
                options.width.get_or_insert(self.label.width);
            }
        }
        let packings = [(TERRAIN_RGB, Encoding::TerrainRgb), (TERRARIUM, Encoding::Terrarium)];
        let packed = packings.into_iter().find(|(packing, _)| packing.range() == self.range);
        options.encoding =
            options.encoding.or(packed.map(|(_, encoding)| encoding).filter(|_| extension(name) == "png"));
        let second = &self.settings["tiles"][1];
        if let Some((column, row)) = count(second, "column").zip(count(second, "row")) {
            let side = if column > 0 { self.label.width } else { self.label.height };
            options.tile_order.get_or_insert(TileOrder::EastSouth);
            options.overlap.get_or_insert(side.saturating_sub(column.max(row)));
        }
        options
    }

    /// The samples of all tiles together.
    fn sides(&self) -> [usize; 2] {
        let last = self.settings["tiles"].as_array().and_then(|tiles| tiles.last());
        let end = |start, side| Some(count(last?, start)?.saturating_add(count(last?, side)?));
        [end("column", "width").unwrap_or(self.label.width), end("row", "height").unwrap_or(self.label.height)]
    }

    pub fn restore(mut self, sheet: &mut Sheet, options: &ReadOptions) -> Result<(), Cause> {
        let [width, height] = [sheet.heights.width, sheet.heights.height];
        let is_whole = [width, height] == self.sides();
        if !is_whole && self.settings["tiles"].is_null() {
            sheet.notes.push(format!("The {NAME} beside it is that of a map of another size, and was left out."));
            return Ok(());
        }
        // Blender's EXR holds fractions, and every other file of floats holds metres.
        if sheet.values == ValueUnit::Fractions || self.settings["midlevel"].is_number() {
            sheet.rescale(self.range[1] - self.range[0], self.range[0]);
        }
        sheet.is_south_first = self.settings["flipVertically"] == false;
        let map = count(&self.settings, "mapWidth").zip(count(&self.settings, "mapHeight"));
        if let Some((map_width, map_height)) = map.filter(|map| is_whole && map.0.min(map.1) >= 2) {
            // The padding lies in the east or the south.
            let row = if options.flip.unwrap_or(sheet.is_south_first) { height.saturating_sub(map_height) } else { 0 };
            let area = Rectangle { column: 0, row, width: map_width.min(width), height: map_height.min(height) };
            sheet.heights = sheet.heights.crop(area)?;
        }
        // Some of its tiles could lie anywhere in it.
        if !is_whole && sheet.label.is_none() {
            self.label.metadata.georeference = None;
        }
        sheet.restore(self.label);
        Ok(())
    }
}
