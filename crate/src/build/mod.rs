//! Turns a document into terrain, at any resolution, starting from what is known already.

mod budget;
mod built;
mod cache;
mod exporting;
mod plan;
mod recipe;
mod runner;
mod stored;

pub use budget::{Budget, cost_of};
pub use built::{Built, Report, Warning};
pub use cache::SharedCache;
pub use exporting::{ExportRecord, Exported};
pub use plan::{Action, Plan, Stage};
pub use recipe::Recipe;
pub use runner::{Runner, painted_mask, runs_of};
pub use stored::{StoredOutput, StoredOutputs};
