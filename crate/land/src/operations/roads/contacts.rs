//! Where roads and pads overlap, and so must have one height.

use super::line::{self, Foot, Line};
use super::network::{Member, Shape};
use super::{Deck, MARGIN, Span};

/// Roads that meet at an angle with a smaller sine than this run together, and may climb together. Others are level.
const PARALLEL: f64 = 0.3;
/// Metres between two decks from which a span that was set by hand passes clear.
const HEADROOM: f64 = 3.0;

/// A station of one member that lies on another. A pad has only station 0.
pub struct Contact {
    pub own: usize,
    pub other: usize,
    /// The metres along the other road from its station, over which the two may differ by their grade.
    pub slack: f64,
    /// The other's height just there.
    pub level: f64,
}

/// Those of `one` on `other`, and those of `other` on `one`. What passes over or under is left out.
pub fn between(one: &Member, other: &Member, cell_size: f64) -> [Vec<Contact>; 2] {
    match (&one.shape, &other.shape) {
        (Shape::Road(line, _), Shape::Road(other_line, _)) => {
            let own = meeting(on_road(line, other, other_line, None), one, other);
            let mut back = on_road(other_line, one, line, None);
            back.retain(|contact| own.binary_search_by_key(&contact.other, |own| own.own).is_ok());
            [own, back]
        }
        (Shape::Road(line, _), Shape::Pad(plot)) => {
            let flat = plot.flat(cell_size);
            // A stretch that only begins to slope beside it would still tilt its edge.
            let spacing = line.length() / line.last() as f64;
            let stations =
                (0..=line.last()).filter(|&at| flat.distance_to(line.places[at]) < line.halves[at] + spacing);
            let contacts = stations.map(|own| Contact { own, other: 0, slack: 0.0, level: other.levels[0] });
            [meeting(contacts.collect(), one, other), Vec::new()]
        }
        (Shape::Pad(_), Shape::Road(..)) => {
            let [back, own] = between(other, one, cell_size);
            [own, back]
        }
        (Shape::Pad(plot), Shape::Pad(other_plot)) => {
            let reach = 2.0 * MARGIN * cell_size;
            let lies_on = |[one, other]: [&super::Plot; 2]| {
                let footprint = other.footprint(0.0);
                footprint.bounds(reach).meets(one.footprint(0.0).bounds(0.0))
                    && one.probes(0.0, cell_size, 32.0).into_iter().any(|probe| footprint.distance_to(probe) < reach)
            };
            let is_met = lies_on([plot, other_plot]) || lies_on([other_plot, plot]);
            [
                Vec::from_iter(is_met.then(|| Contact { own: 0, other: 0, slack: 0.0, level: other.levels[0] })),
                Vec::new(),
            ]
        }
    }
}

/// Those of a road on itself, where it loops or turns back so tightly that its legs share samples.
pub fn with_itself(member: &Member, cell_size: f64) -> Vec<Contact> {
    let Shape::Road(line, _) = &member.shape else { return Vec::new() };
    meeting(on_road(line, member, line, Some(2.0 * MARGIN * cell_size)), member, member)
}

/// With `apart`, the two are one road, and only center lines within so many metres count.
fn on_road(line: &Line, other: &Member, other_line: &Line, apart: Option<f64>) -> Vec<Contact> {
    let foot = |own: usize| match apart {
        None => other_line.nearest(line.places[own], line.halves[own]),
        Some(apart) => line.nearest_of(line.places[own], apart - line.halves[own], &|stretch| {
            let gaps = [stretch, stretch + 1].map(|at| (line.along[at] - line.along[own]).abs());
            gaps[0].min(gaps[1]) > 2.0 * apart
        }),
    };
    let contact = |own: usize, foot: Foot| {
        let station = foot.station();
        let is_parallel = line::sine(line.heading(own), other_line.heading(station)) < PARALLEL;
        let [east, south] = other_line.heading(station);
        let [x, y] = [0, 1].map(|axis| line.places[own][axis] - other_line.places[station][axis]);
        let slack = if is_parallel { (x * east + y * south).abs() } else { 0.0 };
        Contact { own, other: station, slack, level: foot.value(&other.levels) }
    };
    (0..=line.last()).filter_map(|own| Some(contact(own, foot(own)?))).collect()
}

/// Keeps each row of contacts unless one member passes clear of the other there.
fn meeting(contacts: Vec<Contact>, one: &Member, other: &Member) -> Vec<Contact> {
    let decks = || [one, other].into_iter().filter_map(Member::deck);
    let deepest = decks().filter_map(|deck| deck.max_depth).reduce(f32::max).map_or(f64::INFINITY, f64::from);
    let is_by_hand = |deck: Option<&Deck>, station| {
        deck.and_then(|deck| deck.chosen_at(station)).is_some_and(|kind| kind != Span::Ground)
    };
    let is_clear = |contact: &Contact| {
        let is_set = is_by_hand(one.deck(), contact.own) || is_by_hand(other.deck(), contact.other);
        let is_deep = one.depth_at(contact.own).max(other.depth_at(contact.other)) > deepest;
        (one.levels[contact.own] - contact.level).abs() > if is_set { HEADROOM } else { deepest } && (is_set || is_deep)
    };
    let rows = contacts.chunk_by(|before, after| before.own + 1 == after.own);
    let meets = Vec::from_iter(rows.flat_map(|row| std::iter::repeat_n(!row.iter().all(is_clear), row.len())));
    contacts.into_iter().zip(meets).filter_map(|(contact, meets)| meets.then_some(contact)).collect()
}
