//! Reads a splat map: a picture that holds the weights of a material in each channel.

use super::read::Picture;
use crate::field::{Channel, resample};
use crate::operations::prelude::*;

/// A grey picture holds one, and a color picture three or four.
pub fn read(bytes: &[u8], name: &str) -> Result<Vec<Grid>> {
    let picture = Picture::read(bytes).map_err(|cause| Error::unreadable(name, cause))?;
    let frame = Channel::frame_for(Frame { width: picture.width, height: picture.height, cell_size: 1.0 });
    let plane = |index: usize| resample::linear(&picture.plane(index)?, frame.width, frame.height);
    let count = if picture.channels < 3 { 1 } else { picture.channels };
    let mut planes = (0..count).map(plane).collect::<Result<Vec<_>>>()?;
    planes.iter_mut().for_each(|plane| plane.map(lanes::saturate));
    // Many programs save three channels with an opaque fourth. As a weight, that would leave no room for the others.
    let is_opaque = planes.get(3).is_some_and(|alpha| alpha.range()[0] > 0.999);
    if is_opaque && planes[..3].iter().any(|plane| plane.level() != Some(0.0)) {
        planes.pop();
    }
    Ok(planes)
}
