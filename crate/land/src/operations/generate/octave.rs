//! One octave of a basis, evaluated down strips of the map four columns wide.

use std::marker::PhantomData;
use std::ops::Range;

use wide::{f32x4, i32x4};

use super::basis::{Basis, Lattice, Place};
use crate::field::lanes::{self, LANES, splat};
use crate::field::{Frame, Rectangle, random};

/// Where a noise lies on a map.
#[derive(Clone, Copy)]
pub struct Window {
    pub frame: Frame,
    pub area: Rectangle,
    /// The map's north-west corner in the noise, in metres.
    pub offset: [f64; 2],
    pub wrap: bool,
}

/// What the fractal sum needs of an octave, whatever its basis.
pub trait Layer: Sync {
    /// Prepares some rows, counted from the window's area.
    fn band(&self, rows: Range<usize>) -> Box<dyn Band + '_>;
}

pub trait Band {
    /// Adds the noise times `amplitude` down one strip. `push` moves each sample, in metres.
    fn add_strip(&self, strip: usize, push: Option<&[Vec<f32x4>; 2]>, amplitude: f32, sums: &mut [f32x4]);
}

pub struct Octave<Kind: Basis<LINES>, const LINES: usize> {
    lattice: Lattice,
    /// Lattice cells in a metre.
    frequency: [f32; 2],
    strips: Vec<Place>,
    rows: Vec<(i32, f32)>,
    kind: PhantomData<Kind>,
}

struct OctaveBand<'a, Kind: Basis<LINES>, const LINES: usize> {
    octave: &'a Octave<Kind, LINES>,
    rows: &'a [(i32, f32)],
    weights: Vec<Kind::Weights>,
    /// The band's rows, grouped by lattice cell as (cell, end).
    runs: Vec<(i32, usize)>,
}

impl<Kind: Basis<LINES> + 'static, const LINES: usize> Octave<Kind, LINES> {
    pub fn boxed(window: Window, wavelength: f64, seed: u32) -> Box<dyn Layer> {
        let Window { frame, area, offset, wrap } = window;
        let (sides, samples) = (frame.far_corner(), [frame.width, frame.height]);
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
            Place {
                cell: i32x4::from_array(places.map(|place| place.0)),
                fraction: f32x4::from_array(places.map(|place| place.1)),
            }
        };
        Box::new(Self {
            lattice: Lattice { seed, period: wrap.then(|| period.map(|cells| cells as i32)) },
            frequency: frequency.map(|frequency| frequency.min(1e12) as f32),
            strips: area.columns().step_by(LANES).map(strip).collect(),
            rows: area.rows().map(|row| place(1, row)).collect(),
            kind: PhantomData,
        })
    }

    /// The `index`th of the lines that reach the lattice cell, and where `x` lies on it.
    #[inline(always)]
    fn locate(x: Place, cell: i32x4, index: usize) -> (Place, i32x4) {
        let line = cell + (index as i32 - (LINES as i32 - 1) / 2);
        (Kind::along(x, line), line)
    }

    #[inline(always)]
    fn line(&self, x: Place, cell: i32x4, index: usize) -> Kind::Line {
        let (x, line) = Self::locate(x, cell, index);
        Kind::line(&Kind::points(self.lattice, x.cell, line), x.fraction)
    }

    #[inline(always)]
    fn lines(&self, x: Place, cell: i32x4) -> [Kind::Line; LINES] {
        let mut lines = [Kind::Line::default(); LINES];
        for (index, line) in lines.iter_mut().enumerate() {
            *line = self.line(x, cell, index);
        }
        lines
    }
}

impl<Kind: Basis<LINES> + 'static, const LINES: usize> Layer for Octave<Kind, LINES> {
    fn band(&self, band: Range<usize>) -> Box<dyn Band + '_> {
        let rows = &self.rows[band];
        let weights = rows.iter().map(|&(_, fraction)| Kind::weights(splat(fraction))).collect();
        let ends = (1..=rows.len()).filter(|&end| rows.get(end).is_none_or(|next| next.0 != rows[end - 1].0));
        Box::new(OctaveBand { octave: self, rows, weights, runs: ends.map(|end| (rows[end - 1].0, end)).collect() })
    }
}

impl<Kind: Basis<LINES> + 'static, const LINES: usize> OctaveBand<'_, Kind, LINES> {
    /// Pushed samples leave their column, but most stay among the same lattice points as the sample above.
    #[inline(never)]
    fn add_pushed(&self, x: Place, [east, south]: &[Vec<f32x4>; 2], amplitude: f32x4, sums: &mut [f32x4]) {
        let Octave { lattice, frequency, .. } = *self.octave;
        let cells = |metres: f32x4, axis: usize| lanes::clamp(metres * frequency[axis], -1e6, 1e6);
        let mut known = [([i32x4::ZERO; 2], Kind::points(lattice, i32x4::ZERO, i32x4::ZERO)); LINES];
        for ((sum, &(cell, fraction)), (&east, &south)) in sums.iter_mut().zip(self.rows).zip(east.iter().zip(south)) {
            let y = Place { cell: i32x4::splat(cell), fraction: splat(fraction) }.moved(cells(south, 1));
            let (x, mut lines) = (x.moved(cells(east, 0)), [Kind::Line::default(); LINES]);
            for (index, (place, points)) in known.iter_mut().enumerate() {
                let (x, line) = Octave::<Kind, LINES>::locate(x, y.cell, index);
                if !(x.cell.simd_eq(place[0]) & line.simd_eq(place[1])).all() {
                    (*place, *points) = ([x.cell, line], Kind::points(lattice, x.cell, line));
                }
                lines[index] = Kind::line(points, x.fraction);
            }
            *sum += amplitude * Kind::combine(&lines, &Kind::weights(y.fraction));
        }
    }
}

impl<Kind: Basis<LINES> + 'static, const LINES: usize> Band for OctaveBand<'_, Kind, LINES> {
    fn add_strip(&self, strip: usize, push: Option<&[Vec<f32x4>; 2]>, amplitude: f32, sums: &mut [f32x4]) {
        let (octave, x, amplitude) = (self.octave, self.octave.strips[strip], splat(amplitude));
        if let Some(push) = push {
            return self.add_pushed(x, push, amplitude, sums);
        }
        let (mut lines, mut next_cell, mut start) = ([Kind::Line::default(); LINES], None, 0);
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
            (next_cell, start) = (Some(cell.wrapping_add(1)), end);
        }
    }
}
