//! What a search needs to know of the land besides its heights, on a grid that is quick to read.

use super::super::line::{self, Line, Place};
use super::super::waterways::{CLEARANCE, WATER_MARGIN};
use super::super::{Route, Span, Work};
use super::{Country, Limits};
use crate::field::{Region, filled};
use crate::operations::mask::Polygon;
use crate::operations::prelude::*;

const MOST_CELLS: f64 = 640.0;
/// What a metre of road costs, where one on level ground costs 1.
const ON_ROAD: f32 = 0.45;
const ON_VERGE: f32 = 2.5;
const OVER_RIVER: f32 = 9.0;
const OVER_OPEN_WATER: f32 = 30.0;
/// A road on a hillside costs twice as much where its edge is cut this many times the greatest depth.
const SIDE_CUT: f32 = 1.5;

#[derive(Clone, Copy, PartialEq)]
pub enum Cover {
    Land,
    River,
    OpenWater,
    Road,
    /// A pad, or the ground beside a road. A way here would touch that, and so must have its height.
    Verge,
    /// Beside or in a bridge or a tunnel, which a way may also pass clear of.
    Span,
    /// It is beside two heights at once.
    Barred,
}

#[derive(Clone, Copy)]
pub struct Cell {
    pub cover: Cover,
    /// For each metre.
    pub cost: f32,
    /// On water, the height that clears it. On or beside a road or a pad, theirs.
    pub level: f32,
}

pub struct Chart<'a> {
    pub terrain: &'a Terrain,
    pub region: Region,
    pub frame: Frame,
    pub cells: Vec<Cell>,
}

impl<'a> Chart<'a> {
    pub fn new(&Country { terrain, waterways, works }: &Country<'a>, region: Region, limits: Limits) -> Result<Self> {
        let cell_size = f64::from(limits.step / 2.0).max(region.extent() / MOST_CELLS);
        let [width, height] = [region.width, region.height].map(|side| (side / cell_size).ceil().max(1.0) as usize + 1);
        let frame = Frame { width, height, cell_size };
        let ground = Grid::from_lanes(width, height, |column, row| {
            let x = (lanes::counting(column) * cell_size as f32 + region.x as f32) / terrain.cell_size as f32;
            terrain.heights.linear(x, splat(((region.y + row as f64 * cell_size) / terrain.cell_size) as f32))
        })?;
        let mut cells = filled(width * height, Cell { cover: Cover::Land, cost: 1.0, level: 0.0 })?;
        let edge_cut = limits.half_width / (2.0 * cell_size as f32 * SIDE_CUT * limits.depth);
        for (row, cells) in cells.chunks_mut(width).enumerate() {
            let [north, own, south] =
                [row.saturating_sub(1), row, (row + 1).min(height - 1)].map(|row| ground.row(row));
            for (column, cell) in cells.iter_mut().enumerate() {
                let east = (own[(column + 1).min(width - 1)] - own[column.saturating_sub(1)]) * edge_cut;
                let down = (south[column] - north[column]) * edge_cut;
                *cell = match waterways.sea_level.filter(|&sea| own[column] < sea) {
                    Some(sea) => Cell::wet(Cover::OpenWater, sea.into()),
                    None => Cell { cover: Cover::Land, cost: 1.0 + east * east + down * down, level: own[column] },
                };
            }
        }
        let mut chart = Self { terrain, region, frame, cells };
        // A road that is this near to water is a bridge.
        let margin = f64::from(limits.half_width) + WATER_MARGIN * terrain.cell_size + cell_size / 3.0;
        for (river, levels) in &waterways.rivers {
            chart.stamp(river, margin, &|foot, _| Cell::wet(Cover::River, foot.value(levels)));
        }
        for (shore, level) in &waterways.lakes {
            chart.stamp(shore, margin, &|_, _| Cell::wet(Cover::River, f64::from(*level)));
            chart.flood(shore, Cell::wet(Cover::OpenWater, f64::from(*level)))?;
        }
        works.iter().for_each(|work| chart.border(work, limits));
        works.iter().for_each(|work| chart.pave(work));
        Ok(chart)
    }

    fn area(&self, region: Region) -> Rectangle {
        let region = region.seen_from(self.region.corner());
        self.frame.covering(region.corner(), region.far_corner())
    }

    pub fn place_of(&self, cell: usize) -> Place {
        let [column, row] = [cell % self.frame.width, cell / self.frame.width];
        [self.region.x + column as f64 * self.frame.cell_size, self.region.y + row as f64 * self.frame.cell_size]
    }

    /// `cell` is given the one that it replaces.
    fn stamp(&mut self, line: &Line, margin: f64, cell: &dyn Fn(line::Foot, Cell) -> Cell) {
        let spacing = self.frame.cell_size / 2.0;
        for step in 0..=(line.length() / spacing).min(1e6) as usize {
            let foot = line.foot_at(step as f64 * spacing);
            let place = line.place_of(foot);
            let reach = (foot.value(&line.halves) + margin).max(0.75 * self.frame.cell_size);
            let heading = line::direction(line.places[foot.stretch], line.places[foot.stretch + 1]);
            for index in self.frame.samples_in(self.area(Region::between(place, place).grown(reach))) {
                let own = self.place_of(index);
                let ahead = (own[0] - place[0]) * heading[0] + (own[1] - place[1]) * heading[1];
                // So each cell is left with the level just beside it.
                if line::distance(own, place) < reach
                    && (ahead > -spacing || step == 0 || self.cells[index].cover == Cover::Land)
                {
                    self.cells[index] = cell(foot, self.cells[index]);
                }
            }
        }
    }

    fn flood(&mut self, shore: &Line, cell: Cell) -> Result<()> {
        let area = self.area(shore.bounds);
        if area.is_empty() {
            return Ok(());
        }
        let point = |&[x, y]: &Place| Point { x: x - self.region.x, y: y - self.region.y, elevation: 0.0 };
        let outline = Polygon { points: shore.places.iter().map(point).collect(), softness: 0.0, wander: None };
        let inside = outline.weights(self.frame, area, 0.0, None)?.into_grid(area)?;
        for (index, _) in self.frame.samples_in(area).zip(inside.values).filter(|&(_, weight)| weight >= 0.5) {
            self.cells[index] = cell;
        }
        Ok(())
    }

    /// Marks where a way would touch it.
    fn border(&mut self, work: &Work, limits: Limits) {
        let cell_size = self.terrain.cell_size;
        let margin = f64::from(limits.half_width) + 0.6 * self.frame.cell_size;
        let tolerance = limits.grade * (2.0 * margin + self.frame.cell_size) as f32;
        let beside = |cover: Cover, level: f32, old: Cell| {
            let is_torn = matches!(old.cover, Cover::Verge | Cover::Span) && (old.level - level).abs() > tolerance;
            let cover = match old.cover {
                Cover::Barred => Cover::Barred,
                Cover::Verge if is_torn && cover == Cover::Span => return old,
                Cover::Verge if is_torn => Cover::Barred,
                _ => cover,
            };
            Cell { cover, cost: old.cost.max(ON_VERGE), level }
        };
        match work {
            Work::Road(route) if route.grade.is_some() => {
                let heights = route.heights(self.terrain);
                let kinds = route.kinds();
                self.stamp(&route.line(cell_size), margin, &|foot, old| {
                    let cover = if kinds[foot.stretch] == Span::Ground { Cover::Verge } else { Cover::Span };
                    beside(cover, foot.value(&heights) as f32, old)
                });
            }
            Work::Road(_) => {}
            Work::Pad(plot) => {
                let flat = plot.flat(cell_size);
                let level = self.terrain.height_at(plot.x, plot.y);
                for index in self.frame.samples_in(self.area(flat.bounds(margin))) {
                    let away = flat.distance_to(self.place_of(index));
                    if away < margin {
                        let old = if away < 0.0 {
                            Cell { cover: Cover::Land, ..self.cells[index] }
                        } else {
                            self.cells[index]
                        };
                        self.cells[index] = beside(Cover::Verge, level, old);
                    }
                }
            }
        }
    }

    /// Marks where a way would run on it.
    fn pave(&mut self, work: &Work) {
        let Work::Road(route @ Route { grade: Some(_), .. }) = work else { return };
        let heights = route.heights(self.terrain);
        let kinds = route.kinds();
        self.stamp(&route.line(self.terrain.cell_size), 0.0, &|foot, old| {
            let level = foot.value(&heights) as f32;
            match kinds[foot.stretch] {
                Span::Ground => Cell { cover: Cover::Road, cost: ON_ROAD, level },
                _ if old.cover == Cover::Span => Cell { cost: 1.0, ..old },
                _ => old,
            }
        });
    }

    /// That which a road would have at a place.
    pub fn level_at(&self, [x, y]: [f32; 2]) -> f32 {
        let cell = self.cells[self.cells_at(splat(x), splat(y))[0] as usize];
        let ground = self.terrain.height_at(x.into(), y.into());
        match cell.cover {
            Cover::Land | Cover::Barred => ground,
            Cover::River | Cover::OpenWater => cell.level.max(ground),
            Cover::Road | Cover::Verge | Cover::Span => cell.level,
        }
    }

    /// The indexes of the cells at four places.
    #[inline(always)]
    pub fn cells_at(&self, x: f32x4, y: f32x4) -> [i32; lanes::LANES] {
        let index = |metres: f32x4, first: f64, count: usize| {
            let cells = (metres - first as f32) * (1.0 / self.frame.cell_size as f32) + 0.5;
            lanes::whole(lanes::clamp(cells, 0.0, (count - 1) as f32))
        };
        let rows = index(y, self.region.y, self.frame.height) * wide::i32x4::splat(self.frame.width as i32);
        (rows + index(x, self.region.x, self.frame.width)).to_array()
    }
}

impl Cell {
    fn wet(cover: Cover, level: f64) -> Self {
        let cost = if cover == Cover::River { OVER_RIVER } else { OVER_OPEN_WATER };
        Self { cover, cost, level: (level + CLEARANCE) as f32 }
    }
}
