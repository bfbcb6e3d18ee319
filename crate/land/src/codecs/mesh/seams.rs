//! The straight lines along which a mesh is cut into chunks.

use super::scan::Vertex;
use crate::field::Rectangle;

/// No chunk is cut narrower than this many cells.
const NARROWEST: usize = 8;

pub struct Seams {
    /// The columns and the rows that they run along, with the map's borders.
    lines: [Vec<usize>; 2],
    /// For each column and each row, the chunk that holds the cell after it.
    chunks: [Vec<usize>; 2],
}

impl Seams {
    /// With `count` chunks along the longer side, all about square.
    pub fn new(whole: Rectangle, count: usize) -> Self {
        let longer = whole.width.max(whole.height) - 1;
        let lines = [whole.width - 1, whole.height - 1].map(|cells| {
            let count = ((count * cells + longer / 2) / longer).min(cells / NARROWEST).max(1);
            Vec::from_iter((0..=count).map(|index| index * cells / count))
        });
        let chunks = lines.each_ref().map(|lines| {
            let cells = lines.windows(2).enumerate().map(|(chunk, ends)| std::iter::repeat_n(chunk, ends[1] - ends[0]));
            cells.flatten().collect()
        });
        Self { lines, chunks }
    }

    /// Chunks across and down.
    pub fn counts(&self) -> [usize; 2] {
        self.lines.each_ref().map(|lines| lines.len() - 1)
    }

    /// The samples of a chunk, by its number. Chunks count row by row from the north-west, and share their borders.
    pub fn area(&self, chunk: usize) -> Rectangle {
        let across = self.counts()[0];
        let [columns, rows] = [(0, chunk % across), (1, chunk / across)].map(|(axis, at)| &self.lines[axis][at..]);
        Rectangle {
            column: columns[0],
            row: rows[0],
            width: columns[1] - columns[0] + 1,
            height: rows[1] - rows[0] + 1,
        }
    }

    /// The number of the chunk that holds the cell south-east of a sample.
    #[inline(always)]
    pub fn chunk_at(&self, [column, row]: [usize; 2]) -> usize {
        let along = |axis: usize, at: usize| self.chunks[axis][at.min(self.chunks[axis].len() - 1)];
        along(1, row) * (self.lines[0].len() - 1) + along(0, column)
    }

    /// If a triangle lies across a seam, the seam's two samples beside the place where one of its edges does.
    #[inline(always)]
    pub(super) fn crossing(&self, corners: [Vertex; 3]) -> Option<[Vertex; 2]> {
        let [a, b, c] = corners.map(|corner| [corner.column(), corner.row()]);
        for axis in 0..2 {
            let first = a[axis].min(b[axis]).min(c[axis]);
            let last = a[axis].max(b[axis]).max(c[axis]);
            let line = self.lines[axis][self.chunks[axis][first as usize] + 1] as i32;
            if line < last {
                let end = |at: i32| [a, b].into_iter().find(|corner| corner[axis] == at).unwrap_or(c)[1 - axis];
                let span = last - first;
                let along = end(first) * span + (end(last) - end(first)) * (line - first);
                let sample = |at: i32| if axis == 0 { Vertex::new(line, at) } else { Vertex::new(at, line) };
                return Some([sample(along / span), sample((along + span - 1) / span)]);
            }
        }
        None
    }
}
