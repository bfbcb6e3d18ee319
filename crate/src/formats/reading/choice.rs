//! Tells a download's heights from its masks, previews and papers, by their names.

use std::collections::BTreeMap;

use serde_json::json;

use super::exported;
use crate::codecs::Cause;
use crate::codecs::read::{self, Question, Sidecar, extension};

/// What the words for heights begin with.
const HEIGHT_WORDS: [&str; 9] = ["height", "dem", "dsm", "dtm", "elev", "displacement", "dgm", "mnt", "mdt"];
/// Those of what comes with them. The short ones are Copernicus's, ALOS's and ASTER's masks and counts.
const OTHER_WORDS: [&str; 28] = [
    "thumb",
    "thumbnail",
    "preview",
    "browse",
    "quicklook",
    "ql",
    "hillshade",
    "shade",
    "hs",
    "slope",
    "aspect",
    "color",
    "colour",
    "normal",
    "splat",
    "ortho",
    "mask",
    "bitmask",
    "count",
    "edm",
    "flm",
    "hem",
    "wbm",
    "acm",
    "msk",
    "stk",
    "num",
    "swb",
];
/// Those of files that hold no grid.
const PAPERS: [&str; 16] =
    ["xml", "json", "html", "htm", "pdf", "md", "kml", "ovr", "rrd", "aux", "stx", "shp", "shx", "dbf", "cpg", "cs"];
const MOST_LISTED: usize = 20;

type Files = [(String, u64)];

pub struct Choice {
    /// At least one.
    pub chosen: Vec<usize>,
    /// Whether the caller's `entry` chose.
    pub is_by_entry: bool,
    /// Those that could hold heights.
    candidates: Vec<usize>,
}

/// The greater, the likelier a file is to hold the heights.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    /// Whether it holds the heights of one of our own exports.
    is_exported: bool,
    is_no_extra: bool,
    format: Format,
    is_named_as_heights: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Format {
    Unknown,
    Text,
    Lossy,
    Picture,
    Survey,
    Best,
}

fn base_name(path: &str) -> String {
    path.rsplit('/').next().unwrap_or(path).to_ascii_lowercase()
}

fn is_paper(path: &str) -> bool {
    let name = base_name(path);
    let is_notice = ["readme", "licen", "credits"].iter().any(|word| name.starts_with(word));
    name.is_empty()
        || name.starts_with('.')
        || is_notice
        || PAPERS.contains(&extension(&name).as_str())
        || Sidecar::named(&name).is_some()
}

fn rank(path: &str, has_header: bool) -> Rank {
    let name = base_name(path);
    let format = match extension(&name).as_str() {
        "txt" | "csv" => Format::Text,
        "jpg" | "jpeg" | "gif" => Format::Lossy,
        "png" | "bmp" | "tga" | "webp" => Format::Picture,
        "hgt" | "exr" => Format::Best,
        _ if read::is_named(&name) || has_header => Format::Survey,
        _ => Format::Unknown,
    };
    let is_of_heights = |word: &str| {
        HEIGHT_WORDS.iter().any(|start| word.starts_with(start) || start.len() > 3 && word.contains(start))
    };
    // The last telling word decides, as in `heightmap_preview` and `north_slope_dem`.
    let last = name
        .rsplit(|letter: char| !letter.is_ascii_alphabetic())
        .find(|word| is_of_heights(word) || OTHER_WORDS.contains(word));
    // These go on with the name of one of the user's materials, which may hold any word.
    let is_of_material = ["weight_", "texture_"].iter().any(|prefix| name.starts_with(prefix));
    let is_no_extra = !is_of_material && last.is_none_or(is_of_heights);
    Rank {
        is_exported: false,
        is_no_extra: is_no_extra && format > Format::Text,
        format,
        is_named_as_heights: is_no_extra && last.is_some(),
    }
}

/// Each one, under the name that it shares with its grid.
pub fn sidecars(files: &Files) -> BTreeMap<String, Vec<(Sidecar, usize)>> {
    let mut found: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (index, (name, _)) in files.iter().enumerate() {
        if let Some((kind, owner)) = Sidecar::named(name) {
            found.entry(owner.to_lowercase()).or_default().push((kind, index));
        }
    }
    found
}

pub fn sidecars_of<'a>(
    all: &'a BTreeMap<String, Vec<(Sidecar, usize)>>,
    path: &str,
) -> impl Iterator<Item = (Sidecar, usize)> + use<'a> {
    let path = path.to_lowercase();
    let unzipped = path.trim_end_matches(".gz");
    let stem = unzipped.rsplit_once('.').map(|(stem, _)| stem);
    [Some(unzipped), stem].map(|owner| all.get(owner?)).into_iter().flatten().flatten().copied()
}

impl Choice {
    /// An archive holds all that its maker had. Files that a user picked are all meant, but for the extras among them.
    pub fn among(files: &Files, entry: Option<&str>, archive: Option<&str>) -> Result<Self, Cause> {
        let sidecars = sidecars(files);
        let has_header = |path| sidecars_of(&sidecars, path).any(|(kind, _)| kind == Sidecar::Header);
        let settings =
            Vec::from_iter(files.iter().filter(|(path, _)| base_name(path) == exported::NAME).take(MOST_LISTED));
        let is_exported = |path| settings.iter().any(|(own, _)| exported::describes(own, path));
        let rank_of = |path| Rank { is_exported: is_exported(path), ..rank(path, has_header(path)) };
        let ranks = Vec::from_iter(files.iter().map(|(path, _)| (!is_paper(path)).then(|| rank_of(path))));
        let those = |test: &dyn Fn(Rank) -> bool| {
            Vec::from_iter((0..files.len()).filter(|&index| ranks[index].is_some_and(test)))
        };
        let mut choice = Self { chosen: Vec::new(), is_by_entry: false, candidates: those(&|_| true) };
        if let Some(index) = files.iter().position(|(path, _)| Some(path.as_str()) == entry) {
            return Ok(Self { chosen: vec![index], is_by_entry: true, ..choice });
        }
        if let Some(entry) = entry.filter(|_| archive.is_some()) {
            let known = choice.candidates.iter().take(MOST_LISTED).map(|&index| files[index].0.as_str());
            return Err(crate::Error::unknown("entry", entry, known).into());
        }
        let Some(best) = ranks.iter().copied().max().flatten() else {
            return match (archive, files) {
                (Some(format), _) => Err(format!("the {format} file holds no heightmap").into()),
                (None, []) => Err("there is no file".into()),
                (None, [(only, _)]) if Sidecar::named(only).is_none() && only != exported::NAME => {
                    Ok(Self { chosen: vec![0], ..choice })
                }
                _ => {
                    Err("that only describes a heightmap. Open it together with the file that holds the heights".into())
                }
            };
        };
        choice.chosen = match archive.is_some() || best.is_exported {
            true => those(&|rank| rank == best),
            false => those(&|rank| rank.is_no_extra || rank.format <= Format::Text || !best.is_no_extra),
        };
        if let Some(format) = archive {
            choice.check_no_preview(files, &ranks, format)?;
            choice.check_no_rival(files, &ranks, format)?;
        }
        Ok(choice)
    }

    /// Asks before a small picture is taken in place of a large file of no known kind.
    fn check_no_preview(&self, files: &Files, ranks: &[Option<Rank>], format: &str) -> Result<(), Cause> {
        let (name, size) = &files[self.chosen[0]];
        let is_doubtful =
            ranks[self.chosen[0]].is_some_and(|rank| rank.format < Format::Survey && !rank.is_named_as_heights);
        let is_unknown = |index: &&usize| {
            ranks[**index].is_some_and(|rank| rank.format <= Format::Text) && !self.chosen.contains(index)
        };
        let largest = self.candidates.iter().filter(is_unknown).map(|&index| &files[index]).max_by_key(|file| file.1);
        match largest.filter(|largest| is_doubtful && largest.1 / 4 > *size) {
            Some((largest, _)) => {
                let cause = format!("in the {format} file, {name} may be only a preview of {largest}. Give entry");
                Err(Question { cause, guess: json!({ "entry": largest }), entries: self.entries(files) }.into())
            }
            None => Ok(()),
        }
    }

    /// Asks before a file is taken for its format alone, in place of one that is named as heights.
    fn check_no_rival(&self, files: &Files, ranks: &[Option<Rank>], format: &str) -> Result<(), Cause> {
        let is_named = |index: &usize| {
            ranks[*index].is_some_and(|rank| rank.is_named_as_heights && rank.format >= Format::Picture)
        };
        let Some(rival) = self.candidates.iter().copied().find(is_named).filter(|_| !is_named(&self.chosen[0])) else {
            return Ok(());
        };
        let [name, rival] = [self.chosen[0], rival].map(|index| &files[index].0);
        // Terrain tools write all their other maps as EXR too.
        let guess = if extension(name) == "exr" { rival } else { name };
        let cause = format!("in the {format} file, either {name} or {rival} could hold the heights. Give entry");
        Err(Question { cause, guess: json!({ "entry": guess }), entries: self.entries(files) }.into())
    }

    pub fn entries(&self, files: &Files) -> Vec<String> {
        self.candidates.iter().map(|&index| files[index].0.clone()).collect()
    }

    /// Says what was read, if that is not simply all that the user picked.
    pub fn note(&self, files: &Files, archive: Option<&str>) -> Option<String> {
        let first = &files[self.chosen[0]].0;
        let read = match self.chosen.len() {
            1 => format!("{first} was"),
            count => format!("{first} and {} like it were", count - 1),
        };
        match archive {
            Some(format) => Some(format!("Of the files in the {format}, {read} read.")),
            None => (self.chosen.len() < self.candidates.len()).then(|| format!("Of the files, {read} read.")),
        }
    }
}
