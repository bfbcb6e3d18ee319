//! From what a layer asks for to its heights and spans, and to the earthworks that it and its neighbors need.

use super::contacts;
use super::earthworks::Earthworks;
use super::network::{Member, Network, Role, Shape, is_bored};
use super::waterways::{CLEARANCE, WATER_MARGIN};
use super::{Bank, Deck, Line, MARGIN, Place, Plot, Route, Run, USUAL_GRADE, Waterways, Work, profile};
use crate::field::Region;
use crate::operations::prelude::*;

/// An automatic grade that must rise leaves this much room over the least that would do.
const ROOM: f64 = 1.25;
/// No automatic grade rises beyond this for the sake of a pad.
const STEEPEST: f64 = 1.0;
/// In metres: how far an end may be off the ground, and a point off its elevation, with nothing said.
const END_TOLERANCE: f64 = 2.0;
const PIN_TOLERANCE: f64 = 0.05;
/// In half widths: how far a junction reaches along its roads.
const JUNCTION: f64 = 5.0;
/// The banks of a road that has no deck of its own, if it must be laid again.
const USUAL_BANK: Bank = Bank::Slope(0.7);

/// What a road is to be, besides its line.
#[derive(Clone)]
pub struct RoadBrief {
    pub max_grade: Option<f64>,
    pub bank: Bank,
    pub max_depth: Option<f32>,
    pub chosen: Vec<Run>,
    pub pins: Vec<(usize, f32)>,
}

#[derive(Clone)]
#[allow(clippy::large_enum_variant, reason = "nearly all are roads")]
pub enum Proposal {
    Road(Route, RoadBrief),
    /// With its bank's width, and the elevation that it was given or the mean of its ground.
    Pad {
        plot: Plot,
        shoulder: f64,
        level: f32,
        is_given: bool,
    },
}

/// What is there already. Places count from the terrain's corner.
pub struct Site<'a> {
    pub terrain: &'a Terrain,
    /// The cells to design for, which are finer than the terrain's if that is an overview.
    pub cell_size: f64,
    /// The terrain's height, which beyond a layer's home is that of its border, so that extending a map moves no bank.
    pub surface: &'a dyn Fn(Place) -> f64,
    /// The cell size that `surface` was built at, which is the terrain's unless that is a tile.
    pub surface_cell: f64,
    /// The height to design on, which may count river beds that are still to be cut.
    pub ground: &'a dyn Fn(Place) -> f64,
    /// The roads and pads that may lie in a region, each with an id.
    pub works: &'a dyn Fn(Region) -> Vec<(usize, Work)>,
    pub waterways: &'a dyn Fn(Region) -> Waterways,
    /// Whether other roads may be changed.
    pub may_regrade: bool,
}

/// Something that is not as it was asked to be.
#[derive(Debug, Clone, PartialEq)]
pub struct Fault {
    pub message: String,
    pub place: Place,
    /// Whether the road goes where it was asked to all the same.
    pub is_minor: bool,
}

pub struct Design {
    /// The proposals, with their heights.
    pub works: Vec<Work>,
    /// The roads that have given way, by id.
    pub regraded: Vec<(usize, Deck)>,
    pub faults: Vec<Fault>,
    pub earthworks: Earthworks,
}

impl Design {
    /// There are several `proposals` where a symmetric map has copies of one.
    pub fn new(proposals: Vec<Proposal>, site: &Site) -> Self {
        let cell_size = site.cell_size;
        let mut members = Vec::from_iter(proposals.iter().map(|proposal| proposed(proposal, site)));
        let new = members.len();
        let others = neighbors(&members, site);
        members.extend(others.iter().map(|(_, work)| standing(work, site)));
        let mut faults = Vec::new();
        let mut climbs = Vec::new();
        for (index, proposal) in proposals.iter().enumerate() {
            let waterways = (site.waterways)(members[index].bounds(cell_size).grown(cell_size));
            match proposal {
                Proposal::Road(_, brief) => {
                    let climb = Climb::steepest(&members, index, new, cell_size);
                    faults.extend(climb.set_grade(&mut members[index], brief));
                    follow_ground(&mut members[index], &waterways, cell_size);
                    climbs.push(climb);
                }
                Proposal::Pad { plot, is_given: false, .. } => {
                    let level = &mut members[index].levels[0];
                    let flood = |place| waterways.level_near(place, 2.0 * MARGIN * cell_size, *level);
                    let floods = plot.probes(0.0, 2.0 * cell_size, 16.0).into_iter().filter_map(flood);
                    *level = floods.fold(*level, |level, flood| level.max(flood + CLEARANCE / 2.0));
                }
                Proposal::Pad { .. } => {}
            }
        }
        let network = Network::settle(&members, new, cell_size);

        // A coarse grid has its ground no more exactly than this.
        let coarseness = cell_size / 3.0;
        let mut regraded = Vec::new();
        let mut relaid = Vec::new();
        let mut standing = Vec::new();
        for (index, (id, work)) in (new..).zip(others) {
            let has_moved =
                |station| members[index].role == Role::Yielding && network.has_moved(&members, index, station);
            let moved = Vec::from_iter((0..members[index].levels.len()).map(has_moved));
            match work {
                Work::Road(route) if moved.contains(&true) => {
                    let deck = settled(&members, index, &network);
                    faults.extend(miss(&members, index, &network, coarseness).map(|miss| miss.of_other()));
                    regraded.push((id, deck.clone()));
                    relaid.push((Route { deck: Some(deck), ..route.clone() }, route.kinds(), moved));
                }
                work => standing.push(work),
            }
        }
        let mut earthworks = Earthworks::new(site.terrain.frame(), &standing);
        relaid.iter().for_each(|(route, before, moved)| earthworks.regrade(route, before, moved, site));
        let mut works = Vec::new();
        for (index, proposal) in proposals.into_iter().enumerate() {
            works.push(match proposal {
                Proposal::Road(route, _) => {
                    let is_possible = climbs[index].grade() <= members[index].grade;
                    let slack = if is_possible { coarseness } else { 0.0 };
                    faults.extend(
                        miss(&members, index, &network, slack)
                            .map(|miss| climbs[index].explain(miss, members[index].grade)),
                    );
                    let deck = Some(settled(&members, index, &network));
                    let route = Route { grade: Some(members[index].grade), deck, ..route };
                    earthworks.add_road(&route, site);
                    Work::Road(route)
                }
                Proposal::Pad { plot, shoulder, level, is_given } => {
                    let met = network.levels_of(&members, index).filter(|_| !is_given);
                    let plot = Plot { level: Some(met.map_or(level, |levels| levels[0] as f32)), ..plot };
                    earthworks.add_pad(&plot, shoulder);
                    Work::Pad(plot)
                }
            });
        }
        Self { works, regraded, faults, earthworks }
    }

    /// On a terrain that belongs to no project.
    pub fn lay_alone(
        proposal: Proposal,
        sea_level: Option<f32>,
        terrain: &mut Terrain,
        context: &Context,
    ) -> Result<()> {
        let site = Site {
            terrain,
            surface: &|place| context.height_at(terrain, place),
            cell_size: terrain.cell_size,
            surface_cell: terrain.cell_size,
            ground: &|place| context.height_at(terrain, place),
            works: &|_| Vec::new(),
            waterways: &|_| Waterways::of_sea(sea_level),
            may_regrade: false,
        };
        let Self { faults, earthworks, .. } = Self::new(vec![proposal], &site);
        faults
            .into_iter()
            .filter(|fault| !fault.is_minor)
            .try_for_each(|fault| context.warn(Error::Refused(fault.message)))?;
        earthworks.lay(terrain)
    }
}

/// Those near the new members, and those near any road among them, which may have to give way all along.
fn neighbors(members: &[Member], site: &Site) -> Vec<(usize, Work)> {
    let cell_size = site.cell_size;
    // Banks reach beyond what they carry.
    let around = |bounds: Region| bounds.grown(bounds.extent() / 2.0 + 4.0 * cell_size);
    let region = members.iter().map(|member| around(member.bounds(cell_size))).reduce(Region::union).expect("one");
    let near = (site.works)(region);
    let roads =
        near.iter().filter_map(|(_, work)| if let Work::Road(route) = work { Some(route.bounds()) } else { None });
    let wider = roads.fold(region, Region::union);
    if wider == region { near } else { (site.works)(wider) }
}

fn bare_deck(line: &Line, ground: Vec<f32>) -> Deck {
    Deck {
        levels: ground.clone(),
        ground,
        spans: Vec::new(),
        chosen: Vec::new(),
        shared: Vec::new(),
        pins: Vec::new(),
        clearances: Vec::new(),
        bank: USUAL_BANK,
        max_depth: None,
        length: line.length(),
    }
}

fn road_member(line: Line, deck: Deck, role: Role, grade: f64) -> Member {
    Member {
        levels: deck.levels.iter().map(|&level| level.into()).collect(),
        shape: Shape::Road(line, deck),
        role,
        grade,
    }
}

fn proposed(proposal: &Proposal, site: &Site) -> Member {
    match proposal.clone() {
        Proposal::Road(route, RoadBrief { bank, max_depth, chosen, pins, .. }) => {
            let line = route.line(site.cell_size);
            let ground = line.places.iter().map(|&place| (site.ground)(place) as f32).collect();
            let deck = Deck { bank, max_depth, chosen, pins, ..bare_deck(&line, ground) };
            road_member(line, deck, Role::New, USUAL_GRADE)
        }
        Proposal::Pad { plot, level, is_given, .. } => Member {
            shape: Shape::Pad(Plot { level: Some(level), ..plot }),
            role: if is_given { Role::Given } else { Role::New },
            grade: 0.0,
            levels: vec![level.into()],
        },
    }
}

fn standing(work: &Work, site: &Site) -> Member {
    let height = |&[x, y]: &Place| site.terrain.height_at(x, y);
    match work {
        Work::Road(route) => {
            let line = route.line(site.cell_size);
            let deck = route.deck.clone().unwrap_or_else(|| bare_deck(&line, line.places.iter().map(height).collect()));
            let role = if site.may_regrade && route.grade.is_some() { Role::Yielding } else { Role::Fixed };
            road_member(line, deck, role, route.grade.unwrap_or(USUAL_GRADE))
        }
        Work::Pad(plot) => {
            let level = plot.level.unwrap_or_else(|| height(&plot.center()));
            Member { shape: Shape::Pad(plot.clone()), role: Role::Fixed, grade: 0.0, levels: vec![level.into()] }
        }
    }
}

/// Gives a new road the heights that it would have by itself, and finds the water that it must clear.
fn follow_ground(member: &mut Member, waterways: &Waterways, cell_size: f64) {
    let Shape::Road(line, deck) = &mut member.shape else { return };
    let flood = |station: usize| {
        let reach = line.halves[station] + WATER_MARGIN * cell_size;
        let level = waterways.level_near(line.places[station], reach, member.levels[station]);
        level.filter(|_| !is_bored(deck, station)).map(|level| level + CLEARANCE)
    };
    let floods = Vec::from_iter((0..=line.last()).map(flood));
    let above = |(&ground, flood): (&f64, &Option<f64>)| flood.map_or(ground, |flood| flood.max(ground));
    let mut surface = Vec::from_iter(member.levels.iter().zip(&floods).map(above));
    deck.pins.iter().for_each(|&(station, level)| surface[station] = level.into());
    member.levels = profile::own_levels(line, deck, &surface, member.grade, cell_size);
    // A tunnel may pass beneath a stream.
    let cover = deck.max_depth.map_or(f64::INFINITY, f64::from) + CLEARANCE;
    let cleared = |(station, flood): (usize, Option<f64>)| {
        flood.filter(|flood| member.levels[station] > flood - cover).map(|flood| (station, flood as f32))
    };
    deck.clearances = floods.into_iter().enumerate().filter_map(cleared).collect();
}

fn settled(members: &[Member], index: usize, network: &Network) -> Deck {
    let Shape::Road(line, deck) = &members[index].shape else { unreachable!("only a road has a deck") };
    let levels = network.levels_of(members, index).unwrap_or(&members[index].levels);
    let mut deck = Deck { levels: levels.iter().map(|&level| level as f32).collect(), ..deck.clone() };
    if members[index].role == Role::New {
        let shared = |stretch: usize| network.span_beneath(index, stretch).or(network.span_beneath(index, stretch + 1));
        deck.shared = Run::all_of(&Vec::from_iter((0..line.last()).map(shared)));
    }
    deck.choose_spans(line);
    deck
}

/// The place where a road is farthest from a height that it should have.
struct Miss {
    place: Place,
    metres: f64,
}

/// An end may be off by `slack`.
fn miss(members: &[Member], index: usize, network: &Network, slack: f64) -> Option<Miss> {
    let Member { shape: Shape::Road(line, deck), role, levels: before, .. } = &members[index] else { return None };
    let levels = network.levels_of(members, index)?;
    let clearance = |station: usize| deck.clearances.iter().find(|&&(own, _)| own == station).map(|&(_, level)| level);
    let is_pinned = |station: usize| deck.pins.iter().any(|&(own, _)| own == station);
    // An end on the bank of a junction or a pad is part of that.
    let is_met = |end: usize| {
        let is_near = |station: &usize| (line.along[*station] - line.along[end]).abs() < JUNCTION * line.halves[end];
        let is_shallow =
            deck.max_depth.is_some_and(|most| (levels[end] - f64::from(deck.ground[end])).abs() < most.into());
        network.is_met(index, end)
            || (is_shallow && (0..=line.last()).filter(is_near).any(|at| network.is_met(index, at)))
    };
    let is_free = |&station: &usize| !is_pinned(station) && !is_met(station);
    let end = |station: usize| match role {
        Role::New => deck.ground[station].max(clearance(station).unwrap_or(f32::MIN)).into(),
        _ => before[station],
    };
    let ends =
        [0, line.last()].into_iter().filter(is_free).map(|station| (station, end(station), END_TOLERANCE.max(slack)));
    let pins = deck.pins.iter().map(|&(station, level)| (station, level.into(), PIN_TOLERANCE));
    let pads = network.pins_beneath(members, index).into_iter().map(|(station, level)| (station, level, PIN_TOLERANCE));
    let off = |(station, level, tolerance): (usize, f64, f64)| {
        let metres = levels[station] - level;
        (metres.abs() > tolerance).then_some(Miss { place: line.places[station], metres })
    };
    ends.chain(pins).chain(pads).filter_map(off).max_by(|one, other| one.metres.abs().total_cmp(&other.metres.abs()))
}

impl Miss {
    fn words(&self) -> String {
        format!("{:.1} m too {}", self.metres.abs(), if self.metres > 0.0 { "high" } else { "low" })
    }

    fn of_other(self) -> Fault {
        let message = format!("to meet it within its grade, another road now lies {}", self.words());
        Fault { message, place: self.place, is_minor: false }
    }
}

/// The steepest stretch between two places where a road's height is not its own to choose.
struct Climb {
    rise: f64,
    length: f64,
    place: Place,
}

impl Climb {
    /// The first `new` members are still on the ground.
    fn steepest(members: &[Member], index: usize, new: usize, cell_size: f64) -> Self {
        let own = &members[index];
        let Shape::Road(line, deck) = &own.shape else { unreachable!("only a road climbs") };
        let mut anchors = vec![None; line.places.len()];
        [0, line.last()].into_iter().for_each(|end| anchors[end] = Some(own.levels[end]));
        for other in members[new..].iter().filter(|other| other.bounds(cell_size).meets(line.bounds)) {
            let [contacts, _] = contacts::between(own, other, cell_size);
            // A road can give way, but for where this one ends on it.
            let is_binding = |own: usize| matches!(other.shape, Shape::Pad(_)) || own == 0 || own == line.last();
            for contact in contacts.iter().filter(|contact| is_binding(contact.own)) {
                anchors[contact.own] = Some(contact.level);
            }
        }
        deck.pins.iter().for_each(|&(station, level)| anchors[station] = Some(level.into()));
        let anchors = Vec::from_iter(anchors.into_iter().enumerate().filter_map(|(at, level)| Some((at, level?))));
        let climb = |pair: &[(usize, f64)]| Self {
            rise: (pair[1].1 - pair[0].1).abs(),
            length: (line.along[pair[1].0] - line.along[pair[0].0]).max(1e-9),
            place: line.places[usize::midpoint(pair[0].0, pair[1].0)],
        };
        // No grade would join two pads that it touches at once.
        let is_possible = |climb: &Self| {
            climb.rise > END_TOLERANCE && (climb.grade() < STEEPEST || anchors.len() == 2 + deck.pins.len())
        };
        let climbs = anchors.windows(2).map(climb).filter(is_possible);
        let level = Self { rise: 0.0, length: 1.0, place: line.places[0] };
        climbs.fold(level, |most, climb| if climb.grade() > most.grade() { climb } else { most })
    }

    fn grade(&self) -> f64 {
        self.rise / self.length
    }

    fn set_grade(&self, member: &mut Member, brief: &RoadBrief) -> Option<Fault> {
        let must_rise = brief.max_grade.is_none() && self.grade() > USUAL_GRADE;
        member.grade = brief.max_grade.unwrap_or(if must_rise { ROOM * self.grade() } else { USUAL_GRADE });
        let message = format!(
            "its automatic grade has risen to {:.0}%, to climb {:.1} m in {:.1} m: route it, or make it longer with bends",
            100.0 * member.grade,
            self.rise,
            self.length
        );
        must_rise.then_some(Fault { message, place: self.place, is_minor: true })
    }

    fn explain(&self, miss: Miss, grade: f64) -> Fault {
        let message = match self.grade() > grade {
            true => super::cannot_climb(self.rise, self.length, grade),
            false => format!("the road lies {}, as its maxGrade of {grade} allows no better", miss.words()),
        };
        Fault { message, place: miss.place, is_minor: self.grade() <= grade }
    }
}
