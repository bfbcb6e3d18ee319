//! All that a project knows of its ground besides the heights.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::footprints::Footprints;
use super::{Material, NamedWater, Scatter, Spacings, Style};
use crate::field::{Frame, Region};
use crate::operations::repeat::Repeat;
use crate::operations::roads::{Plot, Route, Span};
use crate::operations::{Assets, Mask};
use crate::sculpt::Painting;
use crate::{Error, Result};

/// An outline that fades over so many cells has nothing more to show on finer ones.
const BROAD_CELLS: f64 = 4.0;

/// Places count from the map's corner. Its masks name only what it holds, and never in a circle.
#[derive(Clone)]
pub struct Scenery {
    pub style: Style,
    pub sea_level: f32,
    /// With the copies that symmetry makes.
    pub features: Features,
    pub markers: Vec<Marker>,
    /// Bottom first.
    pub materials: Vec<Material>,
    /// Strokes of the material brush.
    pub paint: Painting,
    pub scatters: Vec<ScatterSet>,
    pub masks: BTreeMap<String, PaintedMask>,
    /// The visible ones, bottom first.
    pub regions: Vec<RegionMask>,
    pub holes: PaintedMask,
    pub repeat: Option<Repeat>,
    /// The pictures that its masks and materials refer to.
    pub assets: Assets,
    /// Where the map's corner lies in its document.
    pub origin: [f64; 2],
    /// The ground that the look was made for, if the map has been cropped or extended since.
    pub look_home: Option<Region>,
    /// The extent that automatic spacings are for, if its terrain is a window that cannot tell.
    pub spaced_for: Option<f64>,
    /// The heights that automatic tree and snow lines are shares of, where those are not simply the terrain's own.
    pub land_range: Option<[f32; 2]>,
    /// Whether its project asks for rivers or lakes, which is known before it is built.
    pub has_water: bool,
    pub has_roads: bool,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Features {
    pub roads: Vec<Route>,
    /// Those that are only paint in a trough.
    pub rivers: Vec<Route>,
    pub pads: Vec<Plot>,
    pub water: Option<NamedWater>,
    pub(super) footprints: Footprints,
}

#[derive(Debug, Clone, PartialEq)]
pub struct ScatterSet {
    pub id: u32,
    pub scatter: Scatter,
    pub painting: Painting,
}

/// With no rule, it starts as nowhere.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct PaintedMask {
    pub rule: Option<Mask>,
    pub painting: Painting,
}

#[derive(Debug, Clone, PartialEq)]
pub struct RegionMask {
    pub id: u32,
    pub strength: f32,
    pub mask: PaintedMask,
}

impl Features {
    pub fn new(roads: Vec<Route>, rivers: Vec<Route>, pads: Vec<Plot>) -> Self {
        Self { footprints: Footprints::new(&roads, &rivers, &pads), roads, rivers, pads, water: None }
    }

    pub fn with_water(mut self, water: Option<NamedWater>, repeat: Option<Repeat>) -> Self {
        // Its copies differ a little where they meet, and the materials must not.
        for copy in Repeat::copies(repeat) {
            self.footprints.add_rivers(water.iter().flat_map(|water| water.footprints(0.0, copy)));
        }
        Self { water, ..self }
    }

    /// For those that go with an overview, whose ground is too coarse to give a road its heights.
    pub fn keep_to_decks(&mut self) {
        self.roads.iter_mut().for_each(|route| route.keeps_to_deck = true);
    }

    pub fn has_tunnels(&self) -> bool {
        self.roads.iter().flat_map(|road| &road.deck).flat_map(|deck| &deck.spans).any(|run| run.kind == Span::Tunnel)
    }

    /// Whether `streams` has taken the place of the rivers and lakes that the theme would guess.
    pub fn has_streams(&self) -> bool {
        self.water.as_ref().is_some_and(|named| named.water.is_natural)
    }
}

/// For a terrain that has no project: green country, with the sea at zero.
impl Default for Scenery {
    fn default() -> Self {
        Self::styled(Style::default())
    }
}

impl Scenery {
    /// With the theme's materials and trees, and nothing else.
    pub fn styled(style: Style) -> Self {
        Self {
            materials: style.theme.materials(),
            style,
            sea_level: 0.0,
            features: Features::default(),
            markers: vec![],
            paint: Painting::default(),
            scatters: vec![ScatterSet { id: 0, scatter: Scatter::of_trees(), painting: Painting::default() }],
            masks: BTreeMap::new(),
            regions: Vec::new(),
            holes: PaintedMask::default(),
            repeat: None,
            assets: Assets::new(),
            origin: [0.0; 2],
            look_home: None,
            spaced_for: None,
            land_range: None,
            has_water: false,
            has_roads: false,
        }
    }

    /// The ground that the theme's patterns are laid over, and that its lengths are shares of.
    pub fn look_region(&self, frame: Frame) -> Region {
        self.look_home.unwrap_or(Region::of(frame))
    }

    /// An automatic spacing is kept by a crop, and widens only once the map has been extended to twice its size.
    pub fn spacings_of(&self, scatter: &Scatter, frame: Frame) -> Spacings {
        scatter.spacings_on(self.spacing_extent(frame))
    }

    pub fn spacing_extent(&self, frame: Frame) -> f64 {
        self.spaced_for.unwrap_or(self.look_region(frame).extent().max(frame.extent() / 2.0))
    }

    pub fn has_holes(&self) -> bool {
        self.holes.rule.is_some() || !self.holes.painting.is_empty() || self.features.has_tunnels()
    }

    pub fn named_mask(&self, name: &str) -> Result<&PaintedMask> {
        self.masks.get(name).ok_or_else(|| Error::unknown("mask", name, self.masks.keys().map(String::as_str)))
    }

    pub fn material_index(&self, name: &str) -> Result<usize> {
        let names = || self.materials.iter().map(|material| material.name.as_str());
        names().position(|own| own == name).ok_or_else(|| Error::unknown("material", name, names()))
    }

    /// Whether a mask, or one that it names, follows the look.
    pub fn is_of_the_look(&self, mask: &Mask) -> bool {
        mask.is_of_the_look() || self.parts_of(mask).iter().any(|part| self.is_of_the_look(part))
    }

    /// How many metres from an edit the materials, holes and objects may change.
    pub fn reach(&self, cell_size: f64) -> f64 {
        let farthest = |masks: &mut dyn Iterator<Item = &Mask>| {
            masks.map(|mask| self.reach_of(mask, cell_size)).fold(0.0, f64::max)
        };
        let of_sets = self.scatters.iter().filter_map(|set| set.scatter.mask.as_ref());
        let clearance = self.scatters.iter().filter_map(|set| set.scatter.clearance).fold(0.0, f64::max);
        // Those of objects and holes may look at the materials.
        let of_materials = farthest(&mut self.materials.iter().flat_map(Material::masks));
        (of_materials + farthest(&mut of_sets.chain(&self.holes.rule))).max(clearance)
    }

    /// How many metres a layer's mask looks around. One that needs the whole map looks without end, and so does
    /// one that an overview of this cell size shows well enough, and that is slow to work out.
    pub fn reach_on_tiles(&self, mask: &Mask, cell_size: f64) -> f64 {
        let parts = self.parts_of(mask).into_iter().map(|part| self.reach_on_tiles(part, cell_size));
        let is_broad = matches!(mask, Mask::Outline(outline) if outline.softness > BROAD_CELLS * cell_size);
        let is_whole = mask.is_of_the_look() || is_broad || matches!(mask, Mask::Image(_) | Mask::Region(_));
        if is_whole { f64::INFINITY } else { mask.own_reach(cell_size) + parts.fold(0.0, f64::max) }
    }

    fn reach_of(&self, mask: &Mask, cell_size: f64) -> f64 {
        let parts = self.parts_of(mask).into_iter().map(|part| self.reach_of(part, cell_size));
        mask.own_reach(cell_size) + parts.fold(0.0, f64::max)
    }

    fn parts_of<'a>(&'a self, mask: &'a Mask) -> Vec<&'a Mask> {
        match mask {
            Mask::Named(reference) => {
                self.masks.get(&reference.name).into_iter().flat_map(|named| &named.rule).collect()
            }
            Mask::Region(_) => self.regions.iter().flat_map(|region| &region.mask.rule).collect(),
            _ => mask.parts().iter().collect(),
        }
    }
}

/// A named place, in metres east and south.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(deny_unknown_fields)]
pub struct Marker {
    pub id: u32,
    pub name: String,
    pub x: f64,
    pub y: f64,
}
