//! The names that a document's masks refer to, and what must hold between its parts.

use std::fmt;

use super::{Document, Hashed, chain, hash_of};
use crate::materials::MOST_MATERIALS;
use crate::operations::Mask;
use crate::operations::mask::{Landmark, Target};
use crate::operations::prelude::*;

const MOST_SCATTERS: usize = 32;
const MOST_NAMED_MASKS: usize = 128;
/// In one mask, with those of the masks that it names, each time that it names them.
const MOST_PARTS: usize = 1024;
const DEEPEST_NAMING: usize = 16;

/// What a mask belongs to, by its name.
#[derive(Clone, Copy, PartialEq)]
pub enum Owner<'a> {
    Mask(&'a str),
    Layer(&'a str),
    Material(&'a str),
    Scatter(&'a str),
    Holes,
}

impl fmt::Display for Owner<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Mask(name) => write!(formatter, "mask \"{name}\""),
            Self::Layer(name) => write!(formatter, "layer \"{name}\""),
            Self::Material(name) => write!(formatter, "material \"{name}\""),
            Self::Scatter(name) => write!(formatter, "the set of objects \"{name}\""),
            Self::Holes => formatter.write_str("the holes"),
        }
    }
}

impl Document {
    pub fn masks_in_use(&self) -> Vec<(Owner<'_>, &Mask)> {
        let mut uses = Vec::new();
        let mut add = |owner, masks: &mut dyn Iterator<Item = _>| uses.extend(masks.map(|mask| (owner, mask)));
        // First, so that a fault in one is told of it and not of what uses it.
        for named in self.cover.masks.iter().map(|entry| &entry.settings.read) {
            add(Owner::Mask(&named.name), &mut named.mask.iter());
        }
        for layer in self.layers.all() {
            add(Owner::Layer(&layer.name), &mut layer.mask().into_iter());
        }
        for material in self.cover.materials.iter().flat_map(|list| list.iter()) {
            add(Owner::Material(&material.read.name), &mut material.read.masks());
        }
        for scatter in self.cover.scatters.iter().map(|entry| &entry.settings.read) {
            add(Owner::Scatter(&scatter.name), &mut scatter.mask.iter());
        }
        add(Owner::Holes, &mut self.cover.holes.settings.read.mask.iter());
        uses
    }

    /// What no one command can see to: names that are used exist, and the limits hold.
    pub fn check_whole(&self) -> Result<()> {
        let materials = self.materials();
        if materials.is_empty() {
            return Err(Error::Refused("the ground needs at least one material".into()));
        }
        check_names("materials", MOST_MATERIALS, materials.iter().map(|material| &material.read.name).collect())?;
        let masks = self.cover.masks.iter().map(|mask| &mask.settings.read.name);
        check_names("named masks", MOST_NAMED_MASKS, masks.collect())?;
        let scatters = self.cover.scatters.iter().map(|scatter| &scatter.settings.read);
        check_names("sets of objects", MOST_SCATTERS, scatters.clone().map(|scatter| &scatter.name).collect())?;
        for scatter in scatters {
            scatter.check(self.settings.frame).map_err(|error| error.within(Owner::Scatter(&scatter.name)))?;
        }
        for (owner, mask) in self.masks_in_use() {
            let mut trail = if let Owner::Mask(name) = owner { vec![name] } else { Vec::new() };
            // These two are worked out after the materials.
            let sees_materials = matches!(owner, Owner::Scatter(_) | Owner::Holes);
            self.check_part(mask, sees_materials, &mut trail, &mut 0).map_err(|error| error.within(owner))?;
        }
        self.check_regions()?;
        self.check_locks()
    }

    /// For one that is worked out on the finished land, and belongs to nothing.
    pub fn check_mask(&self, mask: &Mask) -> Result<()> {
        self.check_part(mask, true, &mut Vec::new(), &mut 0).map_err(|error| error.within("mask"))
    }

    /// `trail` holds the names of the masks that this is a part of.
    fn check_part<'a>(
        &'a self,
        mask: &'a Mask,
        sees_materials: bool,
        trail: &mut Vec<&'a str>,
        count: &mut usize,
    ) -> Result<()> {
        *count += 1;
        let refuse = |cause: String| Err(Error::Refused(cause));
        match mask {
            _ if *count > MOST_PARTS => {
                refuse(format!("with the masks that it names, it has more than {MOST_PARTS} parts"))
            }
            Mask::Named(named) if trail.contains(&named.name.as_str()) => {
                let circle = trail.iter().skip_while(|name| **name != named.name).copied().chain([&*named.name]);
                refuse(format!("a mask cannot refer to itself: \"{}\"", Vec::from_iter(circle).join("\" uses \"")))
            }
            Mask::Named(_) if trail.len() >= DEEPEST_NAMING => {
                refuse(format!("masks can name each other at most {DEEPEST_NAMING} deep"))
            }
            Mask::Named(named) => {
                trail.push(&named.name);
                let rule = &self.cover.mask(&named.name)?.settings.read.mask;
                rule.iter().try_for_each(|rule| self.check_part(rule, false, trail, count))?;
                trail.pop();
                Ok(())
            }
            Mask::Material(_) | Mask::Woods if !sees_materials => {
                refuse("only objects and holes can follow a material or the woods".into())
            }
            Mask::Material(named) => self.material_index(&named.name).map(drop),
            _ => mask.parts().iter().try_for_each(|part| self.check_part(part, sees_materials, trail, count)),
        }
    }

    /// `key`, chained with all that a mask reads besides the land and the features beneath it.
    pub fn hash_surroundings(&self, key: u64, mask: &Mask) -> u64 {
        let with_sea = || chain(key, self.settings.sea_level.to_bits().into());
        match mask {
            Mask::Named(named) => self.cover.mask(&named.name).map_or(key, |named| {
                let key = named.strokes.hash_after(chain(key, named.settings.hash()), named.strokes.len());
                named.settings.read.mask.iter().fold(key, |key, rule| self.hash_surroundings(key, rule))
            }),
            Mask::Region(rule) => self.hash_regions(key, |id| rule.regions.contains(&id)),
            Mask::Distance(Target { to: Landmark::Sea }, _) => with_sea(),
            _ if mask.is_of_the_look() => chain(with_sea(), hash_of(&(&self.settings.style, self.settings.look_home))),
            _ => mask.parts().iter().fold(key, |key, part| self.hash_surroundings(key, part)),
        }
    }

    /// About the nanoseconds for each sample of a mask, with the masks that it names.
    pub fn mask_cost(&self, mask: &Mask) -> f64 {
        let named = |rule: &Mask| match rule {
            Mask::Named(named) => self.cover.mask(&named.name).ok()?.settings.read.mask.as_ref(),
            _ => None,
        };
        mask.cost() + mask.rules().into_iter().filter_map(named).map(|rule| self.mask_cost(rule)).sum::<f64>()
    }

    /// Changes with all that the materials and the holes follow, but for the land and the strokes.
    pub fn look_hash(&self) -> u64 {
        let settings = &self.settings;
        let own = self.hash_regions(hash_of(&(&settings.style, settings.sea_level, settings.symmetry)), |_| true);
        let masks = self.cover.masks.iter().map(|mask| mask.settings.hash());
        let materials = self.cover.materials.iter().flat_map(|list| list.iter()).map(Hashed::hash);
        masks.chain(materials).fold(chain(own, self.cover.holes.settings.hash()), chain)
    }
}

/// Names that differ only in case would be one file on most disks.
fn check_names(kind: &str, most: usize, names: Vec<&String>) -> Result<()> {
    if names.len() > most {
        return Err(Error::Refused(format!("a project can have at most {most} {kind}")));
    }
    let is_repeated =
        |index: &usize| names[..*index].iter().any(|other| other.to_lowercase() == names[*index].to_lowercase());
    match (0..names.len()).find(is_repeated) {
        Some(index) => Err(Error::Refused(format!("two {kind} cannot both be named \"{}\"", names[index]))),
        None => Ok(()),
    }
}
