//! One octave of a basis, evaluated down strips of the map four columns wide.

use std::marker::PhantomData;
use std::ops::Range;

use wide::{f32x4, i32x4};

use super::basis::{BasisFunction, Coordinate, NoiseLattice};
use crate::field::lanes::{self, LANES, splat};
use crate::field::{Frame, Rectangle, random};

/// Where a noise lies on a map.
#[derive(Clone, Copy)]
pub struct NoiseArea {
    pub frame: Frame,
    pub area: Rectangle,
    /// The map's north-west corner in the noise, in metres.
    pub offset: [f64; 2],
    pub wrap: bool,
}

/// What the fractal sum needs of an octave, whatever its basis.
pub trait AnyOctave: Sync {
    /// Prepares some rows, counted from the window's area.
    fn prepare(&self, rows: Range<usize>) -> Box<dyn AnyPreparedOctave + '_>;
}

pub trait AnyPreparedOctave {
    /// Adds the noise times `amplitude` down one strip. `push` moves each sample, in metres.
    fn add_strip(&self, strip: usize, push: Option<&[Vec<f32x4>; 2]>, amplitude: f32, sums: &mut [f32x4]);
}

pub struct Octave<Kind: BasisFunction<LINES>, const LINES: usize> {
    lattice: NoiseLattice,
    /// Lattice cells in a metre.
    frequency: [f32; 2],
    strips: Vec<Coordinate>,
    rows: Vec<(i32, f32)>,
    kind: PhantomData<Kind>,
}

struct PreparedOctave<'a, Kind: BasisFunction<LINES>, const LINES: usize> {
    octave: &'a Octave<Kind, LINES>,
    rows: &'a [(i32, f32)],
    weights: Vec<Kind::Weights>,
    /// The band's rows, grouped by lattice cell as (cell, end).
    runs: Vec<(i32, usize)>,
}

impl<Kind: BasisFunction<LINES> + 'static, const LINES: usize> Octave<Kind, LINES> {
    pub fn boxed(noise_area: NoiseArea, wavelength: f64, seed: u32) -> Box<dyn AnyOctave> {
        let NoiseArea { frame, area, offset, wrap } = noise_area;
        let sides = frame.far_corner();
        let samples = [frame.width, frame.height];
        let mut frequency = [1.0 / wavelength, 1.0 / (wavelength * Kind::LINE_SPACING)];
        // A lattice with shifted lines repeats only after an even number of them.
        let multiple = [1.0, if Kind::LINE_SPACING == 1.0 { 1.0 } else { 2.0 }];
        let period = [0, 1]
            .map(|axis| (sides[axis] * frequency[axis] / multiple[axis]).round().clamp(1.0, 1e6) * multiple[axis]);
        if wrap {
            frequency = [0, 1].map(|axis| period[axis] / sides[axis]);
        }
        let place = |axis: usize, index: usize| {
            let index = if wrap { index % (samples[axis] - 1) } else { index };
            // A phase for each octave keeps their lattice lines from piling up.
            let phase = f64::from(random::at(axis, 0, seed));
            let position = (offset[axis] + index as f64 * frame.cell_size) * frequency[axis] + phase;
            let position = if wrap { position.rem_euclid(period[axis]) } else { position };
            (position.floor() as i64 as i32, (position - position.floor()) as f32)
        };
        let strip = |first: usize| {
            let places: [_; LANES] = std::array::from_fn(|lane| place(0, first + lane));
            Coordinate {
                cell: i32x4::from_array(places.map(|place| place.0)),
                fraction: f32x4::from_array(places.map(|place| place.1)),
            }
        };
        Box::new(Self {
            lattice: NoiseLattice { seed, period: wrap.then(|| period.map(|cells| cells as i32)) },
            frequency: frequency.map(|frequency| frequency.min(1e12) as f32),
            strips: area.columns().step_by(LANES).map(strip).collect(),
            rows: area.rows().map(|row| place(1, row)).collect(),
            kind: PhantomData,
        })
    }

    /// The `index`th of the lines that reach the lattice cell, and where `x` lies on it.
    #[inline(always)]
    fn locate(x: Coordinate, cell: i32x4, index: usize) -> (Coordinate, i32x4) {
        let line = cell + (index as i32 - (LINES as i32 - 1) / 2);
        (Kind::along(x, line), line)
    }

    #[inline(always)]
    fn line(&self, x: Coordinate, cell: i32x4, index: usize) -> Kind::Line {
        let (x, line) = Self::locate(x, cell, index);
        Kind::line(&Kind::points(self.lattice, x.cell, line), x.fraction)
    }

    #[inline(always)]
    fn lines(&self, x: Coordinate, cell: i32x4) -> [Kind::Line; LINES] {
        let mut lines = [Kind::Line::default(); LINES];
        for (index, line) in lines.iter_mut().enumerate() {
            *line = self.line(x, cell, index);
        }
        lines
    }
}

impl<Kind: BasisFunction<LINES> + 'static, const LINES: usize> AnyOctave for Octave<Kind, LINES> {
    fn prepare(&self, band: Range<usize>) -> Box<dyn AnyPreparedOctave + '_> {
        let rows = &self.rows[band];
        let weights = rows.iter().map(|&(_, fraction)| Kind::weights(splat(fraction))).collect();
        let ends = (1..=rows.len()).filter(|&end| rows.get(end).is_none_or(|next| next.0 != rows[end - 1].0));
        Box::new(PreparedOctave { octave: self, rows, weights, runs: ends.map(|end| (rows[end - 1].0, end)).collect() })
    }
}

impl<Kind: BasisFunction<LINES> + 'static, const LINES: usize> PreparedOctave<'_, Kind, LINES> {
    /// Pushed samples leave their column, but most stay among the same lattice points as the sample above.
    #[inline(never)]
    fn add_pushed(&self, x: Coordinate, [east, south]: &[Vec<f32x4>; 2], amplitude: f32x4, sums: &mut [f32x4]) {
        let Octave { lattice, frequency, .. } = *self.octave;
        let cells = |metres: f32x4, axis: usize| lanes::clamp(metres * frequency[axis], -1e6, 1e6);
        let mut known = [([i32x4::ZERO; 2], Kind::points(lattice, i32x4::ZERO, i32x4::ZERO)); LINES];
        for ((sum, &(cell, fraction)), (&east, &south)) in sums.iter_mut().zip(self.rows).zip(east.iter().zip(south)) {
            let y = Coordinate { cell: i32x4::splat(cell), fraction: splat(fraction) }.moved(cells(south, 1));
            let x = x.moved(cells(east, 0));
            let mut lines = [Kind::Line::default(); LINES];
            for (index, (place, points)) in known.iter_mut().enumerate() {
                let (x, line) = Octave::<Kind, LINES>::locate(x, y.cell, index);
                if !(x.cell.simd_eq(place[0]) & line.simd_eq(place[1])).all() {
                    *place = [x.cell, line];
                    *points = Kind::points(lattice, x.cell, line);
                }
                lines[index] = Kind::line(points, x.fraction);
            }
            *sum += amplitude * Kind::combine(&lines, &Kind::weights(y.fraction));
        }
    }
}

impl<Kind: BasisFunction<LINES> + 'static, const LINES: usize> AnyPreparedOctave for PreparedOctave<'_, Kind, LINES> {
    fn add_strip(&self, strip: usize, push: Option<&[Vec<f32x4>; 2]>, amplitude: f32, sums: &mut [f32x4]) {
        let octave = self.octave;
        let x = self.octave.strips[strip];
        let amplitude = splat(amplitude);
        if let Some(push) = push {
            return self.add_pushed(x, push, amplitude, sums);
        }
        let mut lines = [Kind::Line::default(); LINES];
        let mut next_cell = None;
        let mut start = 0;
        for &(cell, end) in &self.runs {
            if next_cell == Some(cell) {
                let newest = octave.line(x, i32x4::splat(cell), LINES - 1);
                lines = std::array::from_fn(|index| if index + 1 < LINES { lines[index + 1] } else { newest });
            } else {
                lines = octave.lines(x, i32x4::splat(cell));
            }
            for (sum, weights) in sums[start..end].iter_mut().zip(&self.weights[start..end]) {
                *sum += amplitude * Kind::combine(&lines, weights);
            }
            next_cell = Some(cell.wrapping_add(1));
            start = end;
        }
    }
}
