//! Any linear filter that works along rows and then along columns: resizing, blurring and curve fitting.

use std::convert::identity;
use std::mem::MaybeUninit;

use wide::f32x4;

use super::lanes::{self, LANES, splat};
use super::{Grid, Rows, parallel, reserved};
use crate::Result;

/// What a filter finds past the end of a line.
#[derive(Clone, Copy)]
pub enum Border {
    /// The end value.
    Repeat,
    /// The line turned about its end, so that a slope goes on and the end keeps its value.
    Continue,
}

/// For each output of one axis, the weights of a run of inputs.
pub struct Taps {
    /// The length of every run.
    count: usize,
    outputs: usize,
    /// These two go on past the last output, to a whole group of lanes.
    starts: Vec<usize>,
    weights: Vec<f32>,
}

impl Taps {
    /// `run(output)` gives the first input, which may lie off the line, and weights of any total but zero.
    pub fn new(inputs: usize, outputs: usize, border: Border, run: impl Fn(usize) -> (isize, Vec<f64>)) -> Self {
        let runs: Vec<_> = (0..outputs).map(|output| fold(run(output), inputs, border)).collect();
        let count = runs.iter().map(|(_, weights)| weights.len()).max().unwrap_or(1);
        let padded = outputs.next_multiple_of(LANES);
        let mut taps = Self { count, outputs, starts: Vec::new(), weights: vec![0.0; padded * count] };
        for ((first, weights), target) in runs.into_iter().zip(taps.weights.chunks_exact_mut(count)) {
            let start = first.min(inputs - count);
            let total = weights.iter().sum::<f64>();
            target[first - start..].iter_mut().zip(weights).for_each(|(slot, weight)| *slot = (weight / total) as f32);
            taps.starts.push(start);
        }
        taps.starts.resize(padded, 0);
        taps
    }

    fn run(&self, output: usize) -> (usize, &[f32]) {
        (self.starts[output], &self.weights[output * self.count..][..self.count])
    }
}

/// Moves the weight of inputs off the line to the inputs that stand for them.
fn fold((first, weights): (isize, Vec<f64>), inputs: usize, border: Border) -> (usize, Vec<f64>) {
    let last = inputs as isize - 1;
    if first >= 0 && first + weights.len() as isize <= inputs as isize {
        return (first as usize, weights);
    }
    let mut placed = Vec::new();
    for (mut input, mut weight) in (first..).zip(weights) {
        while !(0..=last).contains(&input) {
            let end = input.clamp(0, last);
            input = match border {
                Border::Repeat => end,

                Border::Continue => {
                    placed.push((end as usize, 2.0 * weight));
                    weight = -weight;
                    2 * end - input
                }
            };
        }
        placed.push((input as usize, weight));
    }
    let (low, high) = placed.iter().fold((inputs, 0), |(low, high), &(input, _)| (low.min(input), high.max(input)));
    let mut folded = vec![0.0; high + 1 - low];
    placed.into_iter().for_each(|(input, weight)| folded[input - low] += weight);
    (low, folded)
}

/// Sums made side by side, so that none waits for the one before it.
const CHAINS: usize = 4;
type Block = [f32x4; CHAINS];
const BLOCK: usize = CHAINS * LANES;

/// Adding to minus zero changes nothing, so the compiler leaves the first addition of a sum out.
const NOTHING: f32x4 = f32x4::from_array([-0.0; LANES]);

/// Gives the filtered rows from north to south, holding only the input rows in reach, so that they stay in the cache.
pub struct Filter<'a> {
    across: &'a Taps,
    down: &'a Taps,
    /// Input rows already filtered along their length, each at its index modulo the ring's height.
    ring: Vec<Block>,
    ring_height: usize,
    blocks_in_row: usize,
    rows_ready: usize,
    /// The input rows being taken, turned so that each has a lane.
    columns: Vec<f32x4>,
}

impl<'a> Filter<'a> {
    pub fn new(source: &dyn Rows, across: &'a Taps, down: &'a Taps) -> Result<Self> {
        let ring_height = (down.count + LANES - 1).next_multiple_of(LANES);
        // An odd stride keeps the rows of one column from competing for one set of the cache.
        let blocks_in_row = across.outputs.div_ceil(BLOCK) | 1;
        let ring = super::filled(ring_height * blocks_in_row, Block::default())?;
        let columns = vec![f32x4::ZERO; source.nearest_row(0).len().next_multiple_of(LANES)];
        Ok(Self { across, down, ring, ring_height, blocks_in_row, rows_ready: 0, columns })
    }

    /// Filters the next four rows along their length.
    fn take_rows(&mut self, source: &dyn Rows) {
        let lines: [_; LANES] = std::array::from_fn(|lane| source.nearest_row(self.rows_ready + lane));
        let [a, b, c, d] = lines.map(|line| line.as_chunks::<LANES>().0.iter());
        let (whole, tail) = self.columns.as_chunks_mut::<LANES>().0.split_at_mut(a.len());
        for (columns, ((a, b), (c, d))) in whole.iter_mut().zip(a.zip(b).zip(c.zip(d))) {
            *columns = f32x4::transpose([(*a).into(), (*b).into(), (*c).into(), (*d).into()]);
        }
        tail.fill_with(|| f32x4::transpose(lines.map(|line| lanes::load(line, whole.len() * LANES))));
        // A cubic has four taps, and a known count lets the loop be unrolled.
        match self.across.count {
            4 => self.filter_columns(4),
            count => self.filter_columns(count),
        }
        self.rows_ready += LANES;
    }

    #[inline(always)]
    fn filter_columns(&mut self, count: usize) {
        let stride = self.blocks_in_row * CHAINS;
        let columns = self.columns.as_slice();
        // No run starts later. Saying so spares a check of the bounds for each.
        let last = columns.len().checked_sub(count).expect("a run within the line");
        let mut lines = self.ring.as_flattened_mut().chunks_exact_mut(stride).skip(self.rows_ready % self.ring_height);
        let [a, b, c, d] = std::array::from_fn(|_| lines.next().expect("whole groups of rows").iter_mut());
        let groups =
            self.across.starts.as_chunks::<LANES>().0.iter().zip(self.across.weights.chunks_exact(LANES * count));
        for ((starts, weights), ((a, b), (c, d))) in groups.zip(a.zip(b).zip(c.zip(d))) {
            let run =
                |output: usize| (&weights[output * count..][..count], &columns[starts[output].min(last)..][..count]);
            let runs = [run(0), run(1), run(2), run(3)];
            let mut sums = [NOTHING; LANES];
            for tap in 0..count {
                sums.iter_mut()
                    .zip(runs)
                    .for_each(|(sum, (weights, columns))| *sum += splat(weights[tap]) * columns[tap]);
            }
            [*a, *b, *c, *d] = f32x4::transpose(sums);
        }
    }

    /// Reads the source as far as output `row` needs it.
    fn read_for(&mut self, row: usize, source: &dyn Rows) {
        self.rows_ready = self.rows_ready.max(self.down.starts[row] / LANES * LANES);
        while self.rows_ready < self.down.starts[row] + self.down.count {
            self.take_rows(source);
        }
    }

    /// Sets every item of `target` to `item(its value)`.
    #[inline(never)]
    fn write<Item: Copy>(&self, row: usize, target: &mut [Item], item: impl Fn(f32) -> Item) {
        let (start, weights) = self.down.run(row);
        let line = |input: usize| &self.ring[input % self.ring_height * self.blocks_in_row..][..self.blocks_in_row];
        match *weights {
            [a, b, c, d] => {
                let lines = [line(start), line(start + 1), line(start + 2), line(start + 3)];
                combine(&[a, b, c, d].map(splat), &lines, target, item);
            }
            _ => {
                let lines = Vec::from_iter((start..start + weights.len()).map(line));
                combine(&Vec::from_iter(weights.iter().copied().map(splat)), &lines, target, item);
            }
        }
    }

    pub fn row(&mut self, row: usize, source: &Grid, target: &mut [f32]) {
        self.read_for(row, source);
        self.write(row, target, identity);
    }
}

#[inline(always)]
fn combine<Item: Copy>(weights: &[f32x4], lines: &[&[Block]], target: &mut [Item], item: impl Fn(f32) -> Item) {
    let (blocks, tail) = target.as_chunks_mut::<BLOCK>();
    for (index, block) in blocks.iter_mut().enumerate() {
        block.iter_mut().zip(weighted_sum(weights, lines, index)).for_each(|(target, sum)| *target = item(sum));
    }
    if !tail.is_empty() {
        tail.iter_mut().zip(weighted_sum(weights, lines, blocks.len())).for_each(|(target, sum)| *target = item(sum));
    }
}

#[inline(always)]
fn weighted_sum(weights: &[f32x4], lines: &[&[Block]], index: usize) -> [f32; BLOCK] {
    let mut sums = [NOTHING; CHAINS];
    for (&weight, line) in weights.iter().zip(lines) {
        sums.iter_mut().zip(line[index]).for_each(|(sum, values)| *sum += weight * values);
    }
    bytemuck::cast(sums)
}

/// A new grid, with one sample for each output of the taps.
pub fn filtered(source: &Grid, across: &Taps, down: &Taps) -> Result<Grid> {
    let (width, height) = (across.outputs, down.outputs);
    if let Some(level) = source.level() {
        // Rounded weights would leave a ripple on level ground.
        return Grid::level_at(width, height, level);
    }
    let mut values = reserved(width * height)?;
    let band_height = parallel::band_height(width, height);
    let bands = values.spare_capacity_mut()[..width * height].chunks_mut(band_height * width);
    let fill = |(index, band): (usize, &mut [MaybeUninit<f32>])| {
        let mut filter = Filter::new(source, across, down)?;
        for (row, line) in (index * band_height..).zip(band.chunks_exact_mut(width)) {
            filter.read_for(row, source);
            filter.write(row, line, MaybeUninit::new);
        }
        Ok(())
    };
    parallel::map(bands.enumerate(), fill).into_iter().collect::<Result<()>>()?;
    // SAFETY: the bands are whole rows that cover this length, and `write` has set every item of each.
    #[expect(unsafe_code, reason = "clearing the memory first adds a fifth to the time of an enlargement")]
    unsafe {
        values.set_len(width * height);
    }
    Ok(Grid { width, height, values })
}

/// Overwrites `target`, which has one sample for each output of the taps.
pub fn filter_into(source: &Grid, across: &Taps, down: &Taps, target: &mut Grid) -> Result<()> {
    target.try_each_band(0, &|band| {
        let mut filter = Filter::new(source, across, down)?;
        band.rows.clone().for_each(|row| filter.row(row, source, band.row_mut(row)));
        Ok(())
    })
}

/// For taps with as many outputs as inputs, where each run holds its own output's place.
pub fn filter_in_place(grid: &mut Grid, across: &Taps, down: &Taps) -> Result<()> {
    grid.try_each_band(down.count, &|band| {
        let mut filter = Filter::new(band, across, down)?;
        for row in band.rows.clone() {
            filter.read_for(row, band);
            filter.write(row, band.row_mut(row), identity);
        }
        Ok(())
    })
}
