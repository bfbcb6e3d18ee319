//! Designs a layer's road or pad against those beneath it, and checks them all on the finished ground.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::bridging::BareWater;
use super::{Built, Plan, Report, Warning};
use crate::document::{Feature, Geometry, Layer};
use crate::field::{Raster, Region};
use crate::operations::Transform;
use crate::operations::prelude::*;
use crate::operations::roads::{Deck, Design, Fault, Place, Proposal, RoadBrief, Site, Waterways, Work, audit, dams};
use crate::operations::shape::{pad::Pad, path::Path};

/// All that a layer's design reads.
pub struct Paving<'a> {
    pub plan: &'a Plan<'a>,
    pub report: &'a Report,
    /// With none, the terrain has any water of the report already.
    pub bare: Option<&'a BareWater>,
    pub raster: Raster,
}

/// What a report is to keep of a design.
pub struct Paved {
    works: Vec<Work>,
    regraded: Vec<(usize, Deck)>,
    pub faults: Vec<Fault>,
}

impl Paving<'_> {
    /// `layer` must join roads. One that is weakened or masked follows the others, and has no spans.
    pub fn design(&self, layer: &Layer, terrain: &Terrain, context: &Context) -> Design {
        let Self { plan, report, raster, .. } = *self;
        let is_whole = layer.is_unmixed();
        let cell_size = plan.finer_cells().filter(|_| is_whole).unwrap_or(terrain.cell_size);
        let ground = |place: Place| {
            let carved =
                self.bare.map_or(0.0, |bare| bare.carved_at([0, 1].map(|axis| place[axis] + raster.origin[axis])));
            context.height_at(terrain, place) + carved
        };
        let applied = layer.applied().expect("a road or a pad");
        let values = applied.transformed_parameters(Transform::seen_from(raster.origin));
        let path = applied.read::<Path>();
        let brief = path.as_ref().map(|path| match is_whole {
            true => path.brief(true),
            false => RoadBrief { chosen: Vec::new(), ..path.brief(false) },
        });
        let proposal = |feature: &Feature| match feature.geometry.work(raster.origin)? {
            Work::Road(route) => Some(Proposal::Road(route, brief.clone()?)),
            Work::Pad(plot) => Some(<Pad as crate::Parameters>::from_resolved(&values).proposal(plot, &ground)),
        };
        let features = Feature::repeated_of(layer, plan.repeat().filter(|_| is_whole));
        let site = Site {
            terrain,
            surface: &|place| context.height_at(terrain, place),
            cell_size,
            surface_cell: terrain.cell_size,
            ground: &ground,
            works: &|region| self.works_in(region),
            waterways: &|region| {
                let (water, origin) = self
                    .bare
                    .map_or((&report.water, plan.map.origin), |bare| (&bare.wet.report.water, bare.raster.origin));
                let sea = path.as_ref().and_then(|path| path.sea_level).or(context.sea_level);
                Waterways::of_sea(sea).with(water.as_deref(), raster.local(origin), region, cell_size)
            },
            may_regrade: is_whole,
        };
        Design::new(features.iter().filter_map(proposal).collect(), &site)
    }

    fn works_in(&self, region: Region) -> Vec<(usize, Work)> {
        let origin = self.raster.origin;
        let region = region.seen_from(origin.map(|metres| -metres));
        let near = self.report.features.iter().enumerate();
        let near = near.filter(|(_, feature)| feature.geometry.bounds().is_some_and(|bounds| bounds.meets(region)));
        let work = |(id, feature): (usize, &Feature)| match feature.geometry.work(origin)? {
            Work::Road(_) if !feature.is_laid => None,
            work => Some((id, work)),
        };
        near.filter_map(work).collect()
    }
}

impl Paved {
    /// Its places count from `origin`.
    pub fn of(Design { works, regraded, mut faults, .. }: Design, origin: [f64; 2]) -> Self {
        faults.iter_mut().for_each(|fault| fault.place = Transform::shifting(origin).place(fault.place));
        Self { works, regraded, faults }
    }

    /// The last features of `report` are the layer's own. Gives those that have given way, as they were.
    pub fn record(self, report: &mut Report) -> Vec<(usize, Feature)> {
        let first = report.features.len() - self.works.len();
        for (feature, work) in report.features[first..].iter_mut().zip(self.works) {
            match (Arc::make_mut(&mut feature.geometry), work) {
                (Geometry::Road(own), Work::Road(laid)) => (own.grade, own.deck) = (laid.grade, laid.deck),
                (Geometry::Pad(own), Work::Pad(laid)) => own.level = laid.level,
                _ => {}
            }
        }
        let regrade = |(id, deck): (usize, Deck)| {
            let before = report.features[id].clone();
            if let Geometry::Road(route) = Arc::make_mut(&mut report.features[id].geometry) {
                route.deck = Some(deck);
            }
            (id, before)
        };
        self.regraded.into_iter().map(regrade).collect()
    }
}

impl Built {
    /// The water that lies on it.
    pub fn waterways(&self, sea_level: f32) -> Waterways {
        let map = Region::of(self.terrain.frame());
        Waterways::of_sea(Some(sea_level)).with(self.report.water.as_deref(), [0.0; 2], map, self.terrain.cell_size)
    }

    /// Those of its steps, and then what is wrong with its roads and pads. It must be the result of all of `plan`.
    pub fn warnings(&self, plan: &Plan) -> Vec<Warning> {
        let mut warnings = self.report.warnings.clone();
        // A large map's overview is too coarse to hold them.
        if plan.finer_cells().is_some_and(|cell_size| cell_size < self.terrain.cell_size) {
            return warnings;
        }
        let laid = self.report.features.iter().filter(|feature| feature.is_laid && feature.geometry.bounds().is_some());
        if laid.clone().next().is_none() {
            return warnings;
        }
        let origin = plan.map.origin;
        let waterways = self.waterways(plan.document.settings.sea_level);
        let dams = dams(&self.terrain, &waterways);
        let steps = plan.steps.iter().filter_map(|step| Some((step.layer()?, step.lineage)));
        let lineages = BTreeMap::from_iter(steps.clone().map(|(layer, lineage)| (layer.id, lineage)));
        // Copies of one layer are side by side, and would each say the same.
        let mut told = Vec::new();
        for feature in laid {
            let name = feature.geometry.name();
            let holds = |layer: &&Layer| layer.names().skip(1).any(|own| own == name);
            let layer =
                feature.layer.or_else(|| steps.clone().map(|(layer, _)| layer).find(holds).map(|layer| layer.id));
            let Some((&layer, &lineage)) = layer.and_then(|id| lineages.get_key_value(&id)) else { continue };
            told.retain(|(own, _)| *own == layer);
            for Fault { message, place, .. } in
                feature.geometry.work(origin).iter().flat_map(|work| audit(work, &self.terrain, &waterways, &dams))
            {
                let message = if feature.layer.is_some() { message } else { format!("{name}: {message}") };
                if !told.contains(&(layer, message.clone())) {
                    told.push((layer, message.clone()));
                    warnings.push(Warning {
                        layer,
                        message,
                        lineage,
                        place: Some(Transform::shifting(origin).place(place)),
                    });
                }
            }
        }
        warnings
    }
}
