//! Land with no edge.
//!
//! The plane is cut into basins, which trunk rivers of known height join. Each basin is eroded alone, down to the trunks,
//! and where two overlap the lower one is the land. That makes a divide, and never a hollow. Tiles add the detail, and the
//! rivers are cut last. Every part is worked out from its own indexes, so none depends on what was asked for before.

mod basin;
mod basins;
mod borders;
mod cache;
mod cover;
mod ground;
mod layout;
mod recipe;
mod tiles;
mod trunks;
mod wetting;
mod window;

pub use self::cover::Cover;
use self::layout::Layout;
pub use self::recipe::{Layer, Recipe};
use self::tiles::Tiles;
pub use self::window::Window;
use crate::Result;
use crate::field::Terrain;
use crate::materials::{Material, Scenery, Style};
use crate::steps::{Progress, Work};

/// The samples around a chunk that its materials look at.
const COVER_MARGIN: usize = 2;
/// The share of the progress that the dry land takes.
const DRY_SHARE: f32 = 0.95;

pub struct Endless {
    tiles: Tiles,
}

impl Endless {
    /// There must be at least one recipe.
    pub fn new(recipes: Vec<Recipe>, seed: u32) -> Self {
        Self { tiles: Tiles::new(Layout::new(recipes, seed)) }
    }

    /// The metres from one basin to the next.
    pub fn pitch(&self) -> f64 {
        self.tiles.layout().pitch
    }

    /// In the order of the splat maps.
    pub fn materials(&self) -> Vec<Material> {
        cover::materials(self.tiles.layout())
    }

    /// All its materials, in the theme of its highest landscape.
    pub fn scenery(&self) -> Scenery {
        let theme = self.tiles.layout().recipes.last().expect("there is at least one").theme;
        Scenery { materials: self.materials(), ..Scenery::styled(Style { theme, ..Style::default() }) }
    }

    pub fn chunk(
        &self,
        window: Window,
        has_cover: bool,
        progress: Progress,
    ) -> Work<'_, Result<(Terrain, Option<Cover>)>> {
        Box::pin(async move {
            let seen = window.grown(COVER_MARGIN);
            let worked = wetting::needed_for(seen);
            let dry = self.tiles.read(worked, progress.part(0.0, DRY_SHARE)).await?;
            let waters = self.tiles.basins.waters_near(worked, &progress.part(DRY_SHARE, 1.0)).await?;
            let land = wetting::wet(&dry, worked, seen, &waters)?;
            let cover = has_cover.then(|| Cover::of(self.tiles.layout(), &land, seen, window)).transpose()?;
            Ok((window.cut_from(&land, seen)?, cover))
        })
    }
}
