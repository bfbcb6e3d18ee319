//! Routes a road across a document's finished land.

use super::{Built, Plan, Recipe};
use crate::Result;
use crate::document::{Command, Layer};
use crate::operations::roads::Place;
use crate::operations::roads::routing::{Country, Routing, route};
use crate::steps::Progress;

impl Recipe {
    /// Places count from the map's corner. `ready` is used instead of building, if it is what would be built.
    pub async fn route(&self, routing: &Routing, ready: Option<&Built>, progress: Progress) -> Result<Vec<Place>> {
        let mut recipe = self.clone();
        if let Some(id) = routing.without {
            recipe
                .document
                .apply(Command::changing(&Layer { visible: false, ..self.document.layers.get(id)?.clone() }))?;
        }
        let settings = &self.document.settings;
        let fresh;
        let built = match ready.filter(|ready| ready.key == Plan::new(&recipe.document, settings.frame).key()) {
            Some(ready) => ready,
            None => {
                fresh = recipe.build(settings.frame, None, progress.part(0.0, 0.5)).await?;
                &fresh
            }
        };
        let works = Vec::from_iter(built.report.works(settings.origin));
        let country =
            Country { terrain: &built.terrain, waterways: &built.waterways(settings.sea_level), works: &works };
        route(routing, &country, &progress.part(0.5, 1.0)).await
    }
}
