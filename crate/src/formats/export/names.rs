//! The names that users give their materials, as parts of file names and of sentences.

/// Leaves room for a prefix and a tile's numbers within the 255 bytes that most disks allow.
const LONGEST_STEM: usize = 120;

/// A stem for each name, to follow a prefix. No two are the same file on any disk.
pub fn stems<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut stems: Vec<String> = Vec::new();
    for (index, name) in names.enumerate() {
        let is_kept = |letter: char| letter.is_alphanumeric() || letter == '-';
        let mut stem = Vec::from_iter(name.split(|letter| !is_kept(letter)).filter(|word| !word.is_empty())).join("_");
        while stem.len() > LONGEST_STEM {
            stem.pop();
        }
        // Beyond ASCII, each disk has its own idea of which letters are the same, so those names always get a number.
        let mut needs_number = stem.is_empty() || !stem.is_ascii();
        while needs_number || stems.iter().any(|other| other.eq_ignore_ascii_case(&stem)) {
            let joint = if stem.is_empty() { "" } else { "_" };
            stem = format!("{stem}{joint}{}", index + 1);
            needs_number = false;
        }
        stems.push(stem);
    }
    stems
}

/// One word stays as it is. Anything else is quoted, and can neither break its line nor turn the rest of it around.
pub fn in_sentence(name: &str) -> String {
    if name.chars().all(char::is_alphanumeric) {
        return name.into();
    }
    let steers =
        |letter: char| letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    format!("“{}”", name.replace(steers, " "))
}
