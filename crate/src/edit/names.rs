//! Default names, which are numbered so that no two are alike.

use std::collections::BTreeMap;

use crate::{Error, Result};

/// The highest number in use after each title. A title on its own counts as 1.
#[derive(Default)]
pub struct Names(BTreeMap<String, u64>);

impl<'a> FromIterator<&'a String> for Names {
    fn from_iter<List: IntoIterator<Item = &'a String>>(list: List) -> Self {
        let mut names = Self::default();
        list.into_iter().for_each(|name| names.add(name));
        names
    }
}

impl Names {
    pub fn add(&mut self, name: &str) {
        let (title, number) = split(name);
        let highest = self.0.entry(title.into()).or_default();
        *highest = u64::from(number).max(*highest);
    }

    /// "Hill", then "Hill 2" and so on.
    pub fn free(&self, title: &str) -> String {
        if self.0.contains_key(title) { self.numbered(title) } else { title.into() }
    }

    /// "Hill 3" for "Hill" or for "Hill 2", if those two are in use.
    pub fn numbered_after(&self, name: &str) -> String {
        self.numbered(split(name).0)
    }

    /// "Marker 1", then "Marker 2" and so on.
    pub fn numbered(&self, title: &str) -> String {
        format!("{title} {}", self.0.get(title).unwrap_or(&0) + 1)
    }
}

fn split(name: &str) -> (&str, u32) {
    name.rsplit_once(' ').and_then(|(title, number)| Some((title, number.parse().ok()?))).unwrap_or((name, 1))
}

/// Refuses a name that would leave a row of the studio, or an object of an export, with nothing to go by.
pub fn checked_name(name: String) -> Result<String> {
    if name.trim().is_empty() { Err(Error::invalid("name", "some text", "empty")) } else { Ok(name) }
}
