//! The height of a river's surface at each station.

use super::Held;
use super::line::{self, Station};
use super::meanders::Pattern;
use super::pond::Pond;
use crate::operations::prelude::*;

/// A river's surface lies this many depths below its lower bank.
const FREEBOARD: f32 = 0.7;
/// It has cut down to the ground this many cells downstream, or its lower bank there could not hold it.
const AHEAD_CELLS: f32 = 1.3;
/// Between these grades a river breaks into pools and falls, each so many widths or cells long.
const STEPPING: [f32; 2] = [0.05, 0.16];
const STEP_WIDTHS: f32 = 4.0;
const STEP_CELLS: f32 = 5.0;
/// How much of its fall a pool loses.
const POOLING: f32 = 0.7;

pub struct Profile {
    pub levels: Vec<f32>,
    /// Whether each station is part of a lake.
    pub is_drowned: Vec<bool>,
    /// The lowest ground on its two banks.
    pub banks: Vec<f32>,
}

pub struct Surveyor<'a> {
    pub terrain: &'a Terrain,
    /// Those of the water that has been laid so far.
    pub levels: &'a Grid,
    pub ponds: &'a [Pond],
    pub held: &'a Held,
    pub pattern: &'a Pattern,
    pub sea: f32,
}

impl Surveyor<'_> {
    /// `mouth` is the level of the water that it ends in, and whether that is a lake's.
    pub fn profile(&self, stations: &[Station], mouth: Option<(f32, bool)>) -> Profile {
        let frame = self.terrain.frame();
        let cell_size = frame.cell_size as f32;
        let along = line::lengths(stations);
        let mut floors = Vec::new();
        let mut banks = Vec::new();
        for (index, station) in stations.iter().enumerate() {
            let out = super::beds::half_width(station.width, cell_size) + 0.5 * cell_size;
            let offsets = f32x4::from_array([-out, 0.0, 0.0, out]);
            let ground = line::across(
                &self.terrain.heights,
                cell_size,
                station.place,
                line::heading(stations, index, 1),
                offsets,
            );
            let [left, middle, _, right] = ground.to_array();
            banks.push(left.min(right));
            let floor = if station.filled.is_some() { middle } else { lanes::least(ground) };
            floors.push(if station.delta.is_some() { self.sea } else { floor });
        }
        let lakes = self.lakes(stations, mouth);
        for ((floor, lake), station) in floors.iter_mut().zip(&lakes).zip(stations) {
            *floor = lake.unwrap_or(floor.max(self.sea - station.filled.unwrap_or(0.0)));
        }
        line::smooth(&mut floors, 3);

        let mut levels = Vec::new();
        let mut level = f32::MAX;
        let mut ahead = 0;
        for (index, station) in stations.iter().enumerate() {
            while ahead + 1 < along.len() && along[ahead] < along[index] + AHEAD_CELLS * cell_size {
                ahead += 1;
            }
            let share = (AHEAD_CELLS * cell_size / (along[ahead] - along[index]).max(1e-30)).min(1.0);
            let floor = floors[index].min(line::lerp(floors[index], floors[ahead], share));
            let own = floor + station.filled.unwrap_or(-FREEBOARD * station.depth);
            // It leaves a lake with no step.
            let after_lake = lakes[index.saturating_sub(2)..=index].iter().rev().find_map(|lake| *lake);
            level = level.min(after_lake.unwrap_or(own));
            levels.push(level);
        }
        self.step(stations, &along, &mut levels);

        let mut lowest = mouth.map_or(self.sea, |(level, _)| level);
        if let Some((level, _)) = mouth {
            levels[stations.len() - 1] = level;
        }
        for (index, station) in stations.iter().enumerate().rev() {
            lowest = match lakes[index] {
                Some(level) => level,
                None => {
                    lowest.max(levels[index]).max(self.held.height_at(self.terrain, station.place).unwrap_or(f32::MIN))
                }
            };
            levels[index] = lowest;
        }
        Profile { levels, is_drowned: lakes.iter().map(Option::is_some).collect(), banks }
    }

    /// The level of the lake at each station, from where the river first enters it to where it last leaves.
    fn lakes(&self, stations: &[Station], mouth: Option<(f32, bool)>) -> Vec<Option<f32>> {
        let lake_at = |station: &Station| {
            let sample = line::nearest_sample(self.terrain.frame(), station.place);
            let level = self.levels.values[sample];
            let is_lake = self.ponds.iter().any(|pond| pond.level == level && pond.zone.holds(station.place));
            (is_lake && self.terrain.heights.values[sample] < level).then_some(level)
        };
        let mut lakes = Vec::from_iter(stations.iter().map(lake_at));
        if let Some((level, true)) = mouth {
            lakes[stations.len() - 1] = Some(level);
        }
        let mut last: Option<usize> = None;
        for index in 0..lakes.len() {
            let Some(level) = lakes[index] else { continue };
            if let Some(before) = last.replace(index).filter(|&before| lakes[before] == Some(level)) {
                lakes[before..index].fill(Some(level));
            }
        }
        lakes
    }

    /// Lowers steep reaches into pools, with a fall at the head of each.
    fn step(&self, stations: &[Station], along: &[f32], levels: &mut [f32]) {
        let grades = line::grades(levels, along, 4);
        let mut lip = (f32::MAX, f32::MIN);
        for (index, station) in stations.iter().enumerate().rev() {
            let length = STEP_WIDTHS * station.width;
            // Where a pool ends belongs to the ground, so that it stays when the river changes elsewhere.
            let size = f32::from_bits((2.0 * length).to_bits() & 0x7f80_0000);
            let side = self.pattern.at(station.place, size, false).signum();
            if side != lip.0 {
                lip = (side, levels[index]);
            }
            let shown = line::ramp(length / self.terrain.cell_size as f32, 0.5 * STEP_CELLS, STEP_CELLS);
            let pooling = POOLING * shown * line::ramp(grades[index], STEPPING[0], STEPPING[1]);
            let drop = (levels[index] - lip.1).min(station.width);
            levels[index] -= if station.filled.is_some() { 0.0 } else { pooling * drop };
        }
    }
}
