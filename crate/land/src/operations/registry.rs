//! Every operation by name, as data.

use std::borrow::Cow;
use std::sync::{Arc, LazyLock};

use serde::Serialize;
use serde_json::{Map, Value};

use super::blend::{Blend, run_blended};
use super::hosted::{self, Hosted};
use super::operation::{AnyOperation, Runnable};
use super::parameter::{Parameter, camel_case, title};
use super::zoom::{Zoom, covering};
use super::{Category, Context, Operation, Reach, erode, filter, generate, landform, resolve, shape, water};
use crate::field::resample::Interpolation;
use crate::field::{Frame, Rectangle, Terrain};
use crate::steps::finish;
use crate::{Error, Result};

/// Our own.
pub fn registry() -> &'static [Arc<Entry>] {
    static ENTRIES: LazyLock<Vec<Arc<Entry>>> = LazyLock::new(|| {
        vec![
            Entry::of::<generate::noise::Noise>(),
            Entry::of::<generate::diamond_square::DiamondSquare>(),
            Entry::of::<generate::bicubic::Bicubic>(),
            Entry::of::<generate::loess::Loess>(),
            Entry::of::<generate::faults::Faults>(),
            Entry::of::<generate::particles::Particles>(),
            Entry::of::<filter::smooth::Smooth>(),
            Entry::of::<filter::blur::Blur>(),
            Entry::of::<filter::roughen_smooth::RoughenSmooth>(),
            Entry::of::<filter::band_smooth::BandSmooth>(),
            Entry::of::<filter::crawler_smooth::CrawlerSmooth>(),
            Entry::of::<filter::jaggie::Jaggie>(),
            Entry::of::<filter::normalize::Normalize>(),
            Entry::of::<filter::lift::Lift>(),
            Entry::of::<filter::clamp::Clamp>(),
            Entry::of::<filter::curve::Curve>(),
            Entry::of::<filter::terrace::Terrace>(),
            Entry::of::<filter::warp::Warp>(),
            Entry::of::<filter::island::Island>(),
            Entry::of::<filter::constant_edge::ConstantEdge>(),
            Entry::of::<filter::symmetry::Symmetry>(),
            Entry::of::<filter::seamless::Seamless>(),
            Entry::of::<filter::spherical::Spherical>(),
            Entry::of::<filter::merge::Merge>(),
            Entry::of::<shape::hill::Hill>(),
            Entry::of::<shape::flatten::Flatten>(),
            Entry::of::<shape::ramp::Ramp>(),
            Entry::of::<shape::path::Path>(),
            Entry::of::<shape::valley::Valley>(),
            Entry::of::<shape::cliff::Cliff>(),
            Entry::of::<shape::pad::Pad>(),
            Entry::of::<shape::radial_scale::RadialScale>(),
            Entry::of::<shape::stamp::Stamp>(),
            Entry::of::<shape::inlay::Inlay>(),
            Entry::of::<erode::rivers::Rivers>(),
            Entry::of::<erode::droplets::Droplets>(),
            Entry::of::<erode::thermal::Thermal>(),
            Entry::of::<landform::imitate::Imitate>(),
            Entry::of::<landform::strata::Strata>(),
            Entry::of::<landform::crags::Crags>(),
            Entry::of::<landform::scree::Scree>(),
            Entry::of::<landform::ranges::Ranges>(),
            Entry::of::<landform::glaciers::Glaciers>(),
            Entry::of::<landform::fans::Fans>(),
            Entry::of::<landform::amplify::Amplify>(),
            Entry::of::<landform::dunes::Dunes>(),
            Entry::of::<landform::shore::Shore>(),
            Entry::of::<landform::snow::Snow>(),
            Entry::of::<water::streams::Streams>(),
            Entry::of::<water::lake::Lake>(),
        ]
    });
    &ENTRIES
}

/// One of ours, or one that the host has defined.
pub fn entry(name: &str) -> Result<Arc<Entry>> {
    let unknown = || {
        let all = [registry(), &hosted::all_defined()].concat();
        Error::unknown("operation", name, all.iter().map(|entry| entry.name.as_str()))
    };
    registry().iter().find(|entry| entry.name == name).cloned().or_else(|| hosted::defined(name)).ok_or_else(unknown)
}

type Values = Map<String, Value>;

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    #[cfg_attr(target_arch = "wasm32", tsify(type = "OperationName"))]
    pub name: String,
    pub title: String,
    pub category: Category,
    pub help: Cow<'static, str>,
    /// Where the method was published.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<&'static str>,
    /// Whether its result depends on the cell size.
    pub counts_cells: bool,
    #[serde(skip)]
    pub spreads: bool,
    #[serde(skip)]
    pub revision: u32,
    /// Whether it is a host's.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(target_arch = "wasm32", tsify(optional))]
    pub is_hosted: bool,
    /// Tells each of a host's definitions from all earlier ones. One that was read from a document has none.
    #[serde(skip)]
    pub edition: Option<u32>,
    /// Its own, then those that all operations share.
    pub parameters: Vec<Parameter>,
    #[serde(skip)]
    pub check_asset: fn(&Terrain) -> Result<()>,
    #[serde(skip)]
    read: fn(&Self, &Values) -> Box<dyn AnyOperation>,
}

impl Entry {
    fn of<T: Operation>() -> Arc<Self> {
        Arc::new(Self {
            name: camel_case(T::NAME),
            title: title(T::NAME),
            category: T::CATEGORY,
            help: T::HELP.into(),
            source: T::SOURCE,
            counts_cells: T::COUNTS_CELLS,
            spreads: T::SPREADS,
            revision: T::REVISION,
            is_hosted: false,
            edition: None,
            parameters: [T::declared(), Blend::declared_for(T::CATEGORY)].concat(),
            check_asset: T::check_asset,
            read: |_, values| Box::new(T::from_resolved(values)),
        })
    }

    pub(super) fn hosted(name: &str, title: String, help: &str, parameters: Vec<Parameter>) -> Self {
        Self {
            name: name.into(),
            title,
            category: Category::Filter,
            help: help.to_owned().into(),
            source: None,
            counts_cells: false,
            spreads: false,
            revision: 1,
            is_hosted: true,
            edition: None,
            parameters,
            check_asset: |_| Ok(()),
            read: |entry, values| Box::new(Hosted::new(entry, values)),
        }
    }

    fn with(&self, values: &Values) -> Box<dyn AnyOperation> {
        (self.read)(self, values)
    }
}

/// An operation with parameters that have been checked and completed.
pub struct Call {
    pub entry: Arc<Entry>,
    pub values: Values,
    /// What it may change, on the frame that it was checked for.
    pub area: Rectangle,
}

impl Entry {
    /// `values` must be resolved.
    pub fn reach(&self, values: &Values, frame: Frame) -> Reach {
        self.with(values).any_reach(frame)
    }

    /// About the nanoseconds that it takes. `values` must be resolved.
    pub fn cost(&self, values: &Values, frame: Frame) -> f64 {
        self.with(values).any_cost(frame)
    }

    /// What it may change. `values` must be resolved.
    pub fn area(&self, values: &Values, frame: Frame) -> Rectangle {
        self.with(values).any_area(frame)
    }
}

impl Call {
    pub fn new(name: &str, parameters: &Value, frame: Frame) -> Result<Self> {
        Self::of(&entry(name)?, parameters, frame)
    }

    pub fn of(entry: &Arc<Entry>, parameters: &Value, frame: Frame) -> Result<Self> {
        let name = &entry.name;
        let values = resolve(&entry.parameters, parameters, frame).map_err(|error| error.within(name))?;
        let area = entry.with(&values).checked_area(frame).map_err(|error| error.within(name))?;
        Ok(Self { entry: entry.clone(), values, area })
    }

    /// See [`Operation::zoom`]. What a generator makes is enlarged by itself, so that it covers the detail beneath it.
    pub fn zoom(&self, overview: &Terrain, context: &Context) -> Result<Option<Zoom>> {
        let operation = self.entry.with(&self.values);
        if self.entry.category != Category::Generate {
            return operation.any_zoom(overview, context);
        }
        let mut made = Terrain::new(overview.frame())?;
        finish(operation.start(&mut made, context))?;
        let made = covering(overview, made.heights);
        Zoom::redraws(move |terrain, tile| {
            made.read(tile.raster, Interpolation::Cubic).map(|own| terrain.heights = own)
        })
    }

    /// Dropping this part-way leaves the terrain part-changed, so a job that can be cancelled runs on a copy.
    pub async fn run(&self, terrain: &mut Terrain, context: &Context<'_>) -> Result<Rectangle> {
        self.run_as(&*self.entry.with(&self.values), terrain, context).await
    }

    /// With its strength and its mask around something that stands in for its operation.
    pub async fn run_as(
        &self,
        operation: &dyn Runnable,
        terrain: &mut Terrain,
        context: &Context<'_>,
    ) -> Result<Rectangle> {
        // A host may have a `blend` of its own.
        let blend = if self.entry.is_hosted { Blend::read_shared(&self.values) } else { Blend::read(&self.values) };
        run_blended(operation, &blend, terrain, context).await.map_err(|error| error.within(&self.entry.name))
    }
}
