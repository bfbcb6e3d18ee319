//! Operations that a host has defined. The engine holds their declarations, and asks the host to run them.

mod declaration;
pub mod exact;

use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use serde_json::{Map, Value};

pub use declaration::{Declaration, parameters_of};

use super::operation::{AnyOperation, Runnable};
use super::prelude::*;
use super::zoom::Zoom;
use super::{Blend, Entry};
use crate::steps::Work;

/// A guess at the nanoseconds that a host's loop takes for each sample.
const COST: f64 = 50.0;

/// The values of an operation's own parameters.
type Values = Map<String, Value>;

/// Gives the heights that the operation of that name makes of a terrain.
pub type Host = for<'a> fn(&'a str, &'a Values, &'a Terrain) -> Work<'a, Result<Grid>>;

static HOST: OnceLock<Host> = OnceLock::new();
static DEFINED: Mutex<Vec<Arc<Entry>>> = Mutex::new(Vec::new());

/// Says who runs them. Only the first call counts.
pub fn set_host(host: Host) {
    HOST.get_or_init(|| host);
}

/// Takes the place of any that has its name. With no `edition`, it gets the next.
pub fn define(declaration: &Declaration, edition: Option<u32>) -> Result<Arc<Entry>> {
    let mut entry = declaration.entry()?;
    let mut defined = lock();
    entry.edition =
        Some(edition.unwrap_or_else(|| defined.iter().filter_map(|own| own.edition).max().unwrap_or(0) + 1));
    let entry = Arc::new(entry);
    match defined.iter_mut().find(|own| own.name == entry.name) {
        Some(own) => *own = entry.clone(),
        None => defined.push(entry.clone()),
    }
    Ok(entry)
}

pub fn all_defined() -> Vec<Arc<Entry>> {
    lock().clone()
}

pub fn defined(name: &str) -> Option<Arc<Entry>> {
    lock().iter().find(|entry| entry.name == name).cloned()
}

fn lock() -> MutexGuard<'static, Vec<Arc<Entry>>> {
    DEFINED.lock().expect("nothing panics while it is held")
}

/// One with its parameters.
pub struct Hosted {
    name: String,
    values: Values,
    takes_sea_level: bool,
}

impl Hosted {
    pub fn new(entry: &Entry, values: &Values) -> Self {
        let mut values = values.clone();
        values.retain(|name, _| !Blend::NAMES.contains(&name.as_str()));
        let takes_sea_level = entry.parameters.iter().any(|parameter| parameter.name == "seaLevel");
        Self { name: entry.name.clone(), values, takes_sea_level }
    }

    /// The host's answer, once it is known to be usable.
    pub async fn heights_for(&self, terrain: &Terrain, context: &Context<'_>) -> Result<Grid> {
        let host = HOST.get().ok_or_else(|| Error::Refused("there is no host to run it".into()))?;
        let mut values = self.values.clone();
        if let Some(sea_level) = context.sea_level.filter(|_| self.takes_sea_level) {
            values.entry("seaLevel").or_insert(sea_level.into());
        }
        let answer = Terrain::of(host(&self.name, &values, terrain).await?, terrain.cell_size);
        if answer.frame() != terrain.frame() {
            return Err(Error::Refused("it changed the size of its terrain".into()));
        }
        answer.check().map(|()| answer.heights)
    }
}

impl Runnable for Hosted {
    fn category(&self) -> Category {
        Category::Filter
    }

    fn any_area(&self, frame: Frame) -> Rectangle {
        frame.whole()
    }

    fn start<'a>(&'a self, terrain: &'a mut Terrain, context: &'a Context) -> Work<'a, Result<()>> {
        Box::pin(async move {
            let heights = self.heights_for(terrain, context).await?;
            terrain.heights.paste(&heights, 0, 0);
            Ok(())
        })
    }
}

impl AnyOperation for Hosted {
    fn checked_area(&self, frame: Frame) -> Result<Rectangle> {
        Ok(frame.whole())
    }

    fn any_reach(&self, _frame: Frame) -> Reach {
        Reach::Map
    }

    fn any_zoom(&self, _overview: &Terrain, _context: &Context) -> Result<Option<Zoom>> {
        Ok(None)
    }

    fn any_cost(&self, frame: Frame) -> f64 {
        COST * frame.whole().work()
    }
}
