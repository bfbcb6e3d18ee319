//! Parts of a picture, as PNG files.

use super::png;
use crate::Result;
use crate::codecs::Holes;
use crate::field::Rectangle;
use crate::steps::{Progress, Work};

/// A picture of the whole map, with `channels` bytes for each sample.
pub struct Pixels<'a> {
    pub bytes: &'a [u8],
    pub whole: Rectangle,
    pub channels: usize,
}

impl Pixels<'_> {
    /// Takes the nearest sample and never a blend, so that weights keep their sum and tiles their shared borders.
    pub fn write<'a>(
        &'a self,
        area: Rectangle,
        channels: std::ops::Range<usize>,
        side: Option<usize>,
        progress: &'a Progress,
    ) -> Work<'a, Result<Vec<u8>>> {
        Box::pin(async move {
            let nearest = |first: usize, samples: usize, end: usize, stride: usize| {
                let last = side.unwrap_or(samples) - 1;
                let sample = |pixel: usize| first + (pixel * (samples - 1) + last / 2) / last;
                Vec::from_iter((0..=last).map(|pixel| sample(pixel).min(end - 1) * stride))
            };
            let columns = nearest(area.column, area.width, self.whole.width, self.channels);
            let rows = nearest(area.row, area.height, self.whole.height, self.channels * self.whole.width);
            let is_unbroken =
                channels.len() == self.channels && columns.windows(2).all(|pair| pair[1] == pair[0] + self.channels);
            let fill = |row: usize, line: &mut [u8]| {
                let source = &self.bytes[rows[row] + channels.start..];
                match channels.len() {
                    _ if is_unbroken => line.copy_from_slice(&source[columns[0]..][..line.len()]),
                    1 => gather::<1>(source, &columns, line),
                    3 => gather::<3>(source, &columns, line),
                    _ => gather::<4>(source, &columns, line),
                }
            };
            png::write([columns.len(), rows.len()], channels.len(), &fill, progress).await
        })
    }
}

/// Grey, with a pixel for each cell between the samples of `area`: white for solid ground, and black where it is cut.
pub fn solid_cells<'a>(holes: &'a Holes, area: Rectangle, progress: &'a Progress) -> Work<'a, Result<Vec<u8>>> {
    Box::pin(async move {
        let fill = |row: usize, line: &mut [u8]| {
            for (pixel, column) in line.iter_mut().zip(area.columns()) {
                *pixel = if holes.cuts(column, area.row + row) { 0 } else { u8::MAX };
            }
        };
        png::write([area.width - 1, area.height - 1], 1, &fill, progress).await
    })
}

fn gather<const COUNT: usize>(source: &[u8], starts: &[usize], line: &mut [u8]) {
    let pixels = line.as_chunks_mut::<COUNT>().0.iter_mut();
    pixels.zip(starts).for_each(|(pixel, &start)| pixel.copy_from_slice(&source[start..start + COUNT]));
}
