//! What a project has to tell its user, from whichever build said it last.

use std::cell::RefCell;

use serde::Serialize;

use crate::build::{self, Built, Plan, Report};
use crate::document::{Document, Layer};
use crate::edit::Place;
use crate::saving::checksum;

const LINK_WARNING: &str = "this version builds the link's land differently from the version that made it";

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Warning {
    /// The id of the layer that it is about, if it is about one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub layer: Option<u32>,
    pub message: String,
    /// Where it is at its worst, if it is at one place.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<Place>,
}

#[derive(Default)]
pub struct Warnings {
    /// That of the last build, whether or not it was shown.
    pub latest: Report,
    /// From opening the project. Each holds until its layer, or one beneath it, is edited.
    notices: Vec<build::Warning>,
    link: Option<LinkPromise>,
    /// Those of the last result whose roads were checked, with its key.
    checked: RefCell<Option<(u64, Vec<build::Warning>)>>,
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
            Some(build::Warning { layer, message, lineage, place: None })
        };
        let link = checksum.map(|checksum| LinkPromise { key: plan.key(), checksum, is_broken: false });
        Self { notices: notices.into_iter().filter_map(notice).collect(), link, ..Self::default() }
    }

    /// `built` must be the result of `plan`.
    fn of(&self, built: &Built, plan: &Plan) -> Vec<build::Warning> {
        let known = self.checked.take().filter(|(key, _)| *key == built.key);
        let (key, warnings) = known.unwrap_or_else(|| (built.key, built.warnings(plan)));
        self.checked.replace(Some((key, warnings.clone())));
        warnings
    }

    /// Its roads are checked if it is the result of `plan`.
    pub fn take_in(&mut self, built: &Built, plan: &Plan) {
        self.latest = built.report.clone();
        if built.key == plan.key() {
            self.latest.warnings = self.of(built, plan);
        }
        if let Some(link) = self.link.as_mut().filter(|link| link.key == built.key) {
            link.is_broken = checksum(&built.terrain) != link.checksum;
        }
    }

    /// Those that still hold. The result on show has the last word if it is current.
    pub fn list(&self, document: &Document, shown: Option<&Built>) -> Vec<Warning> {
        let plan = Plan::new(document, document.settings.frame);
        let current = shown.filter(|shown| shown.key == plan.key()).map(|shown| self.of(shown, &plan));
        let lineages = std::collections::BTreeSet::from_iter(plan.steps.iter().map(|step| step.lineage));
        let of_layers = self.notices.iter().chain(current.as_ref().unwrap_or(&self.latest.warnings));
        let of_layers = of_layers.filter(|warning| lineages.contains(&warning.lineage)).map(|warning| Warning {
            layer: Some(warning.layer),
            message: warning.text(document),
            place: warning.place.map(|place| document.settings.to_map().place(place).into()),
        });
        let is_link_broken = self.link.as_ref().is_some_and(|link| link.is_broken && link.key == plan.key());
        let of_link = is_link_broken.then(|| Warning { layer: None, message: LINK_WARNING.into(), place: None });
        let undefined = document.layers.all().into_iter().filter_map(of_undefined);
        of_link.into_iter().chain(undefined).chain(of_layers).collect()
    }
}

fn of_undefined(layer: &Layer) -> Option<Warning> {
    let name = layer.undefined()?;
    let outcome = match layer.kept.is_empty() {
        true => "and none of its output was saved, so this layer does nothing",
        false => "so this layer repeats the change that was saved, and its parameters cannot be changed",
    };
    let message = format!("the operation \"{name}\" is not defined here, {outcome}");
    Some(Warning { layer: Some(layer.id), message, place: None })
}
