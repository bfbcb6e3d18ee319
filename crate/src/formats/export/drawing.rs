//! Draws the maps that an export's files are cut from, each once, and keeps them only while a file needs them.

use super::file_writer::{FileContent, PlannedFile};
use crate::codecs::write::TextureMap;
use crate::materials::LandCover;
use crate::operations::prelude::*;
use crate::steps::Progress;

#[derive(Default)]
pub struct Drawings(Vec<(TextureMap, Vec<u8>)>);

/// The maps that these files are made from, without repeats.
fn maps_of(files: &[PlannedFile], splat_count: usize) -> Vec<TextureMap> {
    let mut maps = Vec::new();
    for file in files {
        let own = match file.content {
            FileContent::Picture { map, .. } => vec![map],
            FileContent::Control => (0..splat_count).map(TextureMap::Splat).collect(),
            _ => continue,
        };
        for map in own {
            if !maps.contains(&map) {
                maps.push(map);
            }
        }
    }
    maps
}

impl Drawings {
    /// Makes ready what the first of the `remaining` files needs, and drops what none does.
    pub async fn prepare(
        &mut self,
        remaining: &[PlannedFile],
        terrain: &Terrain,
        cover: &LandCover<'_>,
        progress: &Progress,
    ) -> Result<()> {
        let wanted = maps_of(remaining, cover.splat_count());
        self.0.retain(|(map, _)| wanted.contains(map));
        let next = wanted[0];
        if self.0.iter().any(|(map, _)| *map == next) {
            return Ok(());
        }
        // Most of the work of colors and of weights is the same, so it is done once for all of them.
        let is_drawn_too = |map: &TextureMap| *map == next || next.is_of_materials() && map.is_of_materials();
        let maps = Vec::from_iter(wanted.into_iter().filter(is_drawn_too));
        let pictures = TextureMap::draw(&maps, terrain, cover, progress).await?;
        self.0.extend(maps.into_iter().zip(pictures));
        Ok(())
    }

    pub fn of(&self, wanted: TextureMap) -> &[u8] {
        &self.0.iter().find(|(map, _)| *map == wanted).expect("a map that was prepared").1
    }
}
