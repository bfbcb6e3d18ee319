//! Removes the terraces that heights stored in too few levels leave on gentle slopes.

use crate::Result;
use crate::field::{Grid, gaussian, lanes};

/// In cells. Each blur replaces the last wherever it is still true to the ground.
const SIGMAS: [f64; 4] = [1.0, 2.0, 4.0, 8.0];
/// Mean squares, in steps. Rounding alone leaves a twelfth, so a blur that moves the ground more is wearing it away.
const TRUSTED: f32 = 0.09;
const DISTRUSTED: f32 = 0.14;
/// In steps. Under a half, so that a sample still rounds to what was stored.
const FARTHEST_MOVE: f32 = 0.499;

/// Rough ground is left alone, and every sample still rounds to the value that was stored.
pub fn remove_steps(heights: &mut Grid, step: f32) -> Result<()> {
    let stored = heights.try_clone()?;
    let reach = FARTHEST_MOVE * step;
    for sigma in SIGMAS {
        let smooth = gaussian::blurred(&stored, sigma)?;
        let mut moved = smooth.try_clone()?;
        moved.zip(&stored, |smooth, stored| (smooth - stored) / step * ((smooth - stored) / step));
        gaussian::blur(&mut moved, sigma.max(2.0))?;
        heights.update(|column, row, height| {
            let trust = lanes::saturate((DISTRUSTED - moved.lanes(column, row)) / (DISTRUSTED - TRUSTED));
            let stored = stored.lanes(column, row);
            let height = lanes::lerp(height, smooth.lanes(column, row), trust);
            stored + lanes::clamp(height - stored, -reach, reach)
        });
    }
    Ok(())
}
