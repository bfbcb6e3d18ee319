//! What a project has to tell its user, from whichever build said it last.

use serde::Serialize;

use crate::build::{self, Built, Plan, Report};
use crate::document::Document;
use crate::saving::checksum;

const LINK_WARNING: &str = "this version builds the link's land differently from the version that made it";

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Warning {
    /// The id of the layer that it is about, if it is about one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub layer: Option<u32>,
    pub message: String,
}

#[derive(Default)]
pub struct Warnings {
    /// That of the last build, whether or not it was shown.
    pub latest: Report,
    /// From opening the project. Each holds until its layer, or one beneath it, is edited.
    notices: Vec<build::Warning>,
    link: Option<LinkPromise>,
}

/// What a link's heights were for its sender.
struct LinkPromise {
    key: u64,
    checksum: u32,
    is_broken: bool,
}

impl Warnings {
    pub fn on_opening(plan: &Plan, notices: Vec<(u32, String)>, checksum: Option<u32>) -> Self {
        let notice = |(layer, message)| {
            let lineage = plan.lineage_at(plan.count_to(Some(layer)).ok()?);
            Some(build::Warning { layer, message, lineage })
        };
        let link = checksum.map(|checksum| LinkPromise { key: plan.key(), checksum, is_broken: false });
        Self { latest: Report::default(), notices: notices.into_iter().filter_map(notice).collect(), link }
    }

    pub fn take_in(&mut self, built: &Built) {
        self.latest = built.report.clone();
        if let Some(link) = self.link.as_mut().filter(|link| link.key == built.key) {
            link.is_broken = checksum(&built.terrain) != link.checksum;
        }
    }

    /// Those that still hold. The result on show has the last word if it is current.
    pub fn list(&self, document: &Document, shown: Option<&Built>) -> Vec<Warning> {
        let plan = Plan::new(document, document.settings.frame);
        let report = shown.filter(|shown| shown.key == plan.key()).map_or(&self.latest, |shown| &shown.report);
        let holds = |warning: &&build::Warning| plan.steps.iter().any(|step| step.lineage == warning.lineage);
        let of_layers = self.notices.iter().chain(&report.warnings).filter(holds);
        let of_layers =
            of_layers.map(|warning| Warning { layer: Some(warning.layer), message: warning.message.clone() });
        let is_link_broken = self.link.as_ref().is_some_and(|link| link.is_broken && link.key == plan.key());
        let of_link = is_link_broken.then(|| Warning { layer: None, message: LINK_WARNING.into() });
        of_link.into_iter().chain(of_layers).collect()
    }
}
