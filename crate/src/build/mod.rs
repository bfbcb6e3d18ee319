//! Turns a document into terrain, at any resolution, starting from what is known already.

mod bridging;
mod budget;
mod built;
mod cache;
mod canvas;
mod exporting;
mod growth;
mod hosting;
mod locked;
mod masking;
mod paving;
mod plan;
mod recipe;
mod routing;
mod runner;
mod runs;
mod scenery;
mod stored;
mod streaming;
mod watering;
mod zoom;

pub use budget::{Budget, cost_of};
pub use built::{Built, Report, Warning};
pub use cache::SharedCache;
pub use exporting::{ExportRecord, Exported};
pub use growth::up_to_grower;
pub use hosting::hosted_key;
pub use masking::Masking;
pub use plan::{Action, Plan, Stage};
pub use recipe::Recipe;
pub use runner::{Runner, runs_of};
pub use stored::{StoredOutput, StoredOutputs};
pub use zoom::{Closeup, Contents, Window, check_windowed, frame_at_level, levels_between};
