//! The samples of one level of detail, and the tiles that they are built in.

use crate::field::{Frame, Raster, Rectangle};
use crate::operations::zoom::MARGIN;

/// A tile's own cells along each side, and its samples with its margins.
pub const TILE: usize = 256;
pub const SIDE: usize = TILE + 2 * MARGIN + 1;

/// How many levels lead from an overview to a finer frame, each with half the cell size of the last.
pub fn levels_between(overview: Frame, frame: Frame) -> usize {
    libm::log2(overview.cell_size / frame.cell_size).round().max(1.0) as usize
}

/// Every second sample for each level, counted from the corner. The last may lie just beyond the map.
pub fn frame_at_level(frame: Frame, level: usize) -> Frame {
    let [width, height] = [frame.width, frame.height].map(|samples| (samples - 1).div_ceil(1 << level) + 1);
    Frame { width, height, cell_size: frame.cell_size * f64::from(1 << level) }
}

/// Its samples are counted from the corner of the first tile's margin, so that none is negative.
#[derive(Clone, Copy)]
pub struct Level {
    pub cell_size: f64,
    /// Where the first tile's own samples start, in the document.
    pub anchor: [f64; 2],
    /// The metres that its tiles cover.
    sides: [f64; 2],
    /// How many levels lie between it and the overview.
    coarser: usize,
}

impl Level {
    /// The one that holds the samples of `map` over all of `canvas`, and where the first of those is among its own.
    pub fn holding(map: Raster, canvas: Raster) -> (Self, [usize; 2]) {
        let cell_size = map.frame.cell_size;
        let cells = canvas.local(map.origin).map(|metres| (metres / cell_size).round().max(0.0));
        let anchor = [0, 1].map(|axis| map.origin[axis] - cells[axis] * cell_size);
        let sides = [0, 1].map(|axis| {
            (canvas.frame.far_corner()[axis] - cell_size / 2.0)
                .max(cells[axis] * cell_size + map.frame.far_corner()[axis])
        });
        let coarser = levels_between(canvas.frame, map.frame) - 1;
        (Self { cell_size, anchor, sides, coarser }, cells.map(|cells| cells as usize + MARGIN))
    }

    pub fn coarser(self) -> Option<Self> {
        Some(Self { cell_size: 2.0 * self.cell_size, coarser: self.coarser.checked_sub(1)?, ..self })
    }

    pub fn area_of(tile: [usize; 2]) -> Rectangle {
        Rectangle { column: tile[0] * TILE, row: tile[1] * TILE, width: SIDE, height: SIDE }
    }

    /// The same ground at the next coarser level. `area` must start and end on even samples.
    pub fn halved(area: Rectangle) -> Rectangle {
        let [column, row] = [area.column, area.row].map(|first| (first + MARGIN) / 2);
        Rectangle { column, row, width: area.width / 2 + 1, height: area.height / 2 + 1 }
    }

    pub fn raster_of(self, Rectangle { column, row, width, height }: Rectangle) -> Raster {
        let metres = |sample: usize| (sample as f64 - MARGIN as f64) * self.cell_size;
        let origin = [self.anchor[0] + metres(column), self.anchor[1] + metres(row)];
        Raster { frame: Frame { width, height, cell_size: self.cell_size }, origin }
    }

    /// Each tile that owns part of `area`, with that part, row by row. The outermost tiles own their outer margins too.
    pub fn parts_of(self, area: Rectangle) -> Vec<([usize; 2], Rectangle)> {
        let spans = |axis: usize, samples: std::ops::Range<usize>| {
            let last = ((self.sides[axis] / self.cell_size - 0.5) / TILE as f64) as usize;
            let owner = |sample: usize| (sample.saturating_sub(MARGIN) / TILE).min(last);
            let span = |tile: usize| {
                let first = if tile == 0 { 0 } else { tile * TILE + MARGIN }.max(samples.start);
                let end = (tile * TILE + if tile == last { SIDE } else { TILE + MARGIN }).min(samples.end);
                (tile, first, end - first)
            };
            Vec::from_iter((owner(samples.start)..=owner(samples.end - 1)).map(span))
        };
        let across = spans(0, area.columns());
        let mut parts = Vec::new();
        for (y, row, height) in spans(1, area.rows()) {
            parts.extend(across.iter().map(|&(x, column, width)| ([x, y], Rectangle { column, row, width, height })));
        }
        parts
    }
}
