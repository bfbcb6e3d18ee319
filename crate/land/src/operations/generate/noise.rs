//! `noise`: octaves of lattice noise, summed.

use super::basis::{Cellular, Perlin, Simplex, ValueNoise};
use super::octave::{AnyOctave, AnyPreparedOctave, NoiseArea, Octave};
use crate::field::lanes::LANES;
use crate::field::random::stream;
use crate::field::{catmull_rom, parallel};
use crate::operations::prelude::*;

/// The shortest wavelength that a grid can show, in cells.
const FINEST_CELLS: f64 = 3.0;
/// For interpolating: the nodes in the finest wavelength, and the most cells between two.
const NODES_A_WAVELENGTH: f64 = 7.0;
const MOST_STEP: usize = 32;
/// Of the noise that warps.
const WARP_OCTAVES: u32 = 3;
const WARP_PERSISTENCE: f32 = 0.4;
/// These bring folded octaves back to about zero.
const BILLOW_OFFSET: f32 = 0.7;
const RIDGE_OFFSET: f32 = 0.9;
/// The share of its gain that the next octave keeps in a valley, and what a ridge adds to that.
const VALLEY_GAIN: f32 = 0.35;
const RIDGE_GAIN: f32 = 1.2;

choices! {
    pub enum Basis { Simplex, Perlin, Value, Cellular }
}

choices! {
    pub enum Fractal { Fbm, Ridged, Billow }
}

const MAX_OCTAVES: u32 = 16;
/// Rows evaluated together: enough to spread the cost of starting a strip, few enough to stay in the cache.
const BAND_ROWS: usize = 128;

parameters! {
    /// Endless fractal land. Nothing is normalized, so maps at adjoining offsets continue each other.
    pub struct Noise {
        /// Another number gives other land.
        seed: u32 = Parameter::seed(),
        /// Rolling ground, sharp ridges, or rounded lumps.
        fractal: Fractal = Parameter::choice(Fractal::Fbm),
        /// The size of the largest features.
        wavelength: f64 = Parameter::length(Extent(0.65), 2.0),
        /// How far the first octave reaches above and below zero.
        amplitude: f32 = Parameter::distance(Extent(0.07), 0.3).upward(),
        /// Each octave's amplitude against the one before. Higher is rougher.
        persistence: f32 = Parameter::share(0.5).slider(0.2, 0.7),
        /// How far a second noise pushes the features about. Higher gives folds and swirls.
        warp: f32 = Parameter::distance(Fixed(0.0), 0.3),
        /// The pattern in each octave.
        basis: Basis = Parameter::choice(Basis::Simplex).advanced(),
        /// More adds finer detail, and leaves the larger shapes as they are.
        octaves: Option<u32> = Parameter::count(8, 1, MAX_OCTAVES).automatic("all that the grid can show").advanced(),
        /// How many times finer each octave is than the one before.
        lacunarity: f64 = Parameter::number(2.0, 1.0, 4.0).advanced(),
        /// Where the map's north-west corner lies in the endless noise.
        offset: Point = Parameter::place().advanced(),
        /// Makes opposite borders equal, so that the map tiles. Wavelengths are rounded to fit.
        wrap: bool = Parameter::flag(false).advanced(),
    }
}

impl Operation for Noise {
    const CATEGORY: Category = Category::Generate;
    const SOURCE: Option<&str> =
        Some("Perlin, Improving Noise (2002); Worley, A Cellular Texture Basis Function (1996)");

    fn reach(&self, _: Frame) -> Reach {
        if self.wrap { Reach::Map } else { Reach::Point }
    }

    fn cost(&self, frame: Frame) -> f64 {
        let each = if self.warp > 0.0 { 12.0 } else { 3.0 };
        let octaves = self.octaves.unwrap_or(frame.size().ilog2());
        each * f64::from(octaves) * frame.whole().work()
    }

    async fn run(&self, terrain: &mut Terrain, context: &Context<'_>) -> Result<()> {
        let frame = terrain.frame();
        let sum = FractalSum::new(&self.clone().moved(context.offset()), frame, frame.whole());
        let step = BAND_ROWS * parallel::pieces();
        for (index, rows) in terrain.heights.values.chunks_mut(step * frame.width).enumerate() {
            sum.fill(index * step, rows);
            context.progress.reach((index + 1) * step, frame.height).await;
        }
        Ok(())
    }
}

impl Noise {
    /// Simplex noise of amplitude 1, for other operations to shape their work with.
    pub fn plain(seed: u32, wavelength: f64, octaves: u32) -> Self {
        Self {
            seed,
            fractal: Fractal::Fbm,
            wavelength,
            amplitude: 1.0,
            persistence: 0.5,
            warp: 0.0,
            basis: Basis::Simplex,
            octaves: Some(octaves),
            lacunarity: 2.0,
            offset: Point::default(),
            wrap: false,
        }
    }

    /// For a map whose corner lies so many metres farther east and south in it.
    pub fn moved(self, [east, south]: [f64; 2]) -> Self {
        Self { offset: Point { x: self.offset.x + east, y: self.offset.y + south, elevation: 0.0 }, ..self }
    }

    /// The noise over part of a map.
    pub fn over(&self, frame: Frame, area: Rectangle) -> Result<Grid> {
        let mut grid = Grid::new(area.width, area.height)?;
        FractalSum::new(self, frame, area).fill(0, &mut grid.values);
        Ok(grid)
    }

    /// As [`Self::over`] to about a thousandth. Noise that is broad beside the cells is interpolated, and far quicker.
    pub fn roughly_over(&self, frame: Frame, area: Rectangle) -> Result<Grid> {
        let finest = self.wavelength / f64::from(1 << (self.octaves.unwrap_or(MAX_OCTAVES) - 1));
        let step = ((finest / frame.cell_size / NODES_A_WAVELENGTH) as usize).min(MOST_STEP) / 2 * 2;
        if step < 2 {
            return self.over(frame, area);
        }
        // One node before the area and two after it.
        let nodes = |first: usize, length: usize| (first + length - 1) / step - first / step + 4;
        let [width, height] = [nodes(area.column, area.width), nodes(area.row, area.height)];
        let cell_size = frame.cell_size * step as f64;
        let sparse = Rectangle { column: area.column / step, row: area.row / step, width, height };
        let nodes = self.clone().moved([-cell_size; 2]).over(Frame { cell_size, ..frame }, sparse)?;
        let taps = Vec::from_iter((0..step).map(|phase| catmull_rom(phase as f32 / step as f32)));
        let taps_along = Vec::from_iter(area.columns().map(|at| (at / step - sparse.column, taps[at % step])));
        let wide = Grid::from_rows(area.width, height, |row, line| {
            let nodes = nodes.row(row);
            for (value, (first, taps)) in line.iter_mut().zip(&taps_along) {
                *value = nodes[*first..][..4].iter().zip(taps).map(|(node, tap)| node * tap).sum();
            }
        })?;
        Grid::from_rows(area.width, area.height, |index, line| {
            let row = area.row + index;
            let [a, b, c, d] = [0, 1, 2, 3].map(|node| wide.row(row / step - sparse.row + node));
            let [p, q, r, s] = taps[row % step];
            let load = lanes::load;
            lanes::update(line, |at, _| (load(a, at) * p + load(b, at) * q) + (load(c, at) * r + load(d, at) * s));
        })
    }
}

/// Octaves with their amplitudes.
type Octaves = Vec<(Box<dyn AnyOctave>, f32)>;

/// The same, ready for one band of rows.
type PreparedOctaves<'a> = Vec<(Box<dyn AnyPreparedOctave + 'a>, f32)>;

struct FractalSum {
    width: usize,
    fractal: Fractal,
    octaves: Octaves,
    /// The noises that push samples east and south.
    warp: Option<[Octaves; 2]>,
}

impl FractalSum {
    fn new(noise: &Noise, frame: Frame, area: Rectangle) -> Self {
        let noise_area = NoiseArea { frame, area, offset: [noise.offset.x, noise.offset.y], wrap: noise.wrap };
        let octaves = |noise: &Noise| {
            let octave = match noise.basis {
                Basis::Simplex => Octave::<Simplex, 2>::boxed,
                Basis::Perlin => Octave::<Perlin, 2>::boxed,
                Basis::Value => Octave::<ValueNoise, 4>::boxed,
                Basis::Cellular => Octave::<Cellular, 3>::boxed,
            };
            let mut wavelength = noise.wavelength;
            let mut amplitude = noise.amplitude;
            let mut octaves = Vec::new();
            for index in 0..noise.octaves.unwrap_or(MAX_OCTAVES) {
                if noise.octaves.is_none() && index > 0 && wavelength < FINEST_CELLS * frame.cell_size {
                    break;
                }
                octaves.push((octave(noise_area, wavelength, stream(noise.seed, index)), amplitude));
                wavelength /= noise.lacunarity;
                amplitude *= noise.persistence;
            }
            octaves
        };
        let push = |axis: u32| {
            let seed = stream(noise.seed, MAX_OCTAVES + axis);
            let plain = Noise::plain(seed, noise.wavelength, WARP_OCTAVES);
            octaves(&Noise { amplitude: noise.warp, persistence: WARP_PERSISTENCE, ..plain })
        };
        let warp = (noise.warp > 0.0).then(|| [push(0), push(1)]);
        Self { width: area.width, fractal: noise.fractal, octaves: octaves(noise), warp }
    }

    /// Fills whole rows, from row `first` on.
    fn fill(&self, first: usize, target: &mut [f32]) {
        let bands = target.chunks_mut(BAND_ROWS * self.width.max(1)).enumerate();
        parallel::each(bands, |(index, band)| self.fill_band(first + index * BAND_ROWS, band));
    }

    fn fill_band<'a>(&'a self, first: usize, target: &mut [f32]) {
        let rows = first..first + target.len() / self.width;
        let ready = |octaves: &'a Octaves| -> PreparedOctaves<'a> {
            octaves.iter().map(|(octave, amplitude)| (octave.prepare(rows.clone()), *amplitude)).collect()
        };
        let octaves = ready(&self.octaves);
        let warp: Vec<_> = self.warp.iter().flatten().map(ready).collect();
        let column = || vec![f32x4::ZERO; rows.len()];
        let mut sums = column();
        let mut push = [column(), column()];
        let mut scratch = [column(), column()];
        for strip in 0..self.width.div_ceil(LANES) {
            for (octaves, push) in warp.iter().zip(&mut push) {
                add_up(octaves, strip, None, push);
            }
            let push = self.warp.is_some().then_some(&push);
            match self.fractal {
                Fractal::Fbm => add_up(&octaves, strip, push, &mut sums),
                Fractal::Ridged | Fractal::Billow => self.fold_up(&octaves, strip, push, &mut sums, &mut scratch),
            }
            target
                .chunks_exact_mut(self.width)
                .zip(&sums)
                .for_each(|(line, &sum)| lanes::store(line, strip * LANES, sum));
        }
    }

    /// Sums octaves that are folded at zero, downward for billows and upward for ridges.
    fn fold_up(
        &self,
        octaves: &PreparedOctaves,
        strip: usize,
        push: Option<&[Vec<f32x4>; 2]>,
        sums: &mut [f32x4],
        [values, gains]: &mut [Vec<f32x4>; 2],
    ) {
        sums.fill(f32x4::ZERO);
        gains.fill(f32x4::ONE);
        for (octave, amplitude) in octaves {
            values.fill(f32x4::ZERO);
            octave.add_strip(strip, push, 1.0, values);
            for ((sum, value), gain) in sums.iter_mut().zip(values.iter()).zip(gains.iter_mut()) {
                if self.fractal == Fractal::Billow {
                    *sum += (2.0 * value.abs() - BILLOW_OFFSET) * *amplitude;
                } else {
                    // Detail gathers on the ridges and leaves the valleys smooth (Musgrave's ridged multifractal).
                    let ridge = (1.0 - value.abs()) * (1.0 - value.abs());
                    *sum += (2.0 * ridge - RIDGE_OFFSET) * *gain * *amplitude;
                    *gain = lanes::saturate(*gain * (VALLEY_GAIN + RIDGE_GAIN * ridge));
                }
            }
        }
    }
}

fn add_up(octaves: &PreparedOctaves, strip: usize, push: Option<&[Vec<f32x4>; 2]>, sums: &mut [f32x4]) {
    sums.fill(f32x4::ZERO);
    octaves.iter().for_each(|(octave, amplitude)| octave.add_strip(strip, push, *amplitude, sums));
}
