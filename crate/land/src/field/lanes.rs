//! Four samples at a time. Only operations that give the same bits on every platform are used.

use wide::{f32x4, i32x4, u32x4};

pub const LANES: usize = 4;

#[inline(always)]
pub fn splat(value: f32) -> f32x4 {
    f32x4::splat(value)
}

/// `first`, `first + 1` and so on.
#[inline(always)]
pub fn counting(first: usize) -> f32x4 {
    splat(first as i32 as f32) + f32x4::from_array([0.0, 1.0, 2.0, 3.0])
}

/// Lanes past the end repeat the last value, so that no kernel needs a scalar twin for a row's tail.
#[inline(always)]
pub fn load(values: &[f32], at: usize) -> f32x4 {
    match values.get(at..at.wrapping_add(LANES)) {
        // Read as bytes: given four floats, LLVM shares them between overlapping loads and shuffles them back together.
        Some(four) => bytemuck::pod_read_unaligned(bytemuck::cast_slice(four)),
        None => {
            let lane = |lane: usize| values[(at + lane).min(values.len() - 1)];
            f32x4::from_array([lane(0), lane(1), lane(2), lane(3)])
        }
    }
}

/// Lanes past the end are dropped.
#[inline(always)]
pub fn store(values: &mut [f32], at: usize, lanes: f32x4) {
    match values.get_mut(at..at.wrapping_add(LANES)) {
        Some(target) => target.copy_from_slice(lanes.as_array()),
        None => {
            for (lane, value) in lanes.to_array().into_iter().enumerate() {
                if let Some(target) = values.get_mut(at + lane) {
                    *target = value;
                }
            }
        }
    }
}

/// Replaces each group of four by `kernel(its first index, its values)`.
#[inline(always)]
pub fn update(values: &mut [f32], mut kernel: impl FnMut(usize, f32x4) -> f32x4) {
    let (groups, tail) = values.as_chunks_mut::<LANES>();
    let mut padded = if tail.is_empty() { None } else { Some(load(tail, 0).to_array()) };
    // The kernel is called from one place, so that a large one is inlined too, and only once.
    let whole = groups.len() * LANES;
    for (first, groups) in [(0, groups), (whole, padded.as_mut_slice())] {
        for (index, group) in groups.iter_mut().enumerate() {
            *group = kernel(first + index * LANES, f32x4::from_array(*group)).to_array();
        }
    }
    if let Some(padded) = padded {
        store(tail, 0, f32x4::from_array(padded));
    }
}

/// Gives `a` unless `b` is greater. In wasm `fast_max` is defined as exactly that, and is one instruction.
/// Elsewhere it treats zeros and NaN as the processor likes.
#[inline(always)]
pub fn max(a: f32x4, b: f32x4) -> f32x4 {
    if cfg!(target_feature = "simd128") { a.fast_max(b) } else { a.simd_lt(b).select(b, a) }
}

#[inline(always)]
pub fn min(a: f32x4, b: f32x4) -> f32x4 {
    if cfg!(target_feature = "simd128") { a.fast_min(b) } else { b.simd_lt(a).select(b, a) }
}

/// [`max`] for one value, without the branch or the call that `f32::max` costs in wasm.
#[inline(always)]
pub fn higher(a: f32, b: f32) -> f32 {
    max(splat(a), splat(b)).to_array()[0]
}

/// The same for [`min`].
#[inline(always)]
pub fn lower(a: f32, b: f32) -> f32 {
    min(splat(a), splat(b)).to_array()[0]
}

/// The least of the four.
#[inline(always)]
pub fn least(values: f32x4) -> f32 {
    let pairs = min(values, values.shuffle_consts::<2, 3, 0, 1>());
    min(pairs, pairs.shuffle_consts::<1, 0, 3, 2>()).to_array()[0]
}

#[inline(always)]
pub fn clamp(value: f32x4, low: f32, high: f32) -> f32x4 {
    min(max(value, splat(low)), splat(high))
}

#[inline(always)]
pub fn saturate(value: f32x4) -> f32x4 {
    clamp(value, 0.0, 1.0)
}

#[inline(always)]
pub fn lerp(from: f32x4, to: f32x4, share: f32x4) -> f32x4 {
    from + (to - from) * share
}

/// [`lerp`] that keeps the exact bits of either end.
#[inline(always)]
pub fn mix(from: f32x4, to: f32x4, share: f32x4) -> f32x4 {
    share.simd_le(0.0).select(from, share.simd_ge(1.0).select(to, lerp(from, to, share)))
}

/// Rises from 0 to 1 as `share` does, level at both ends.
#[inline(always)]
pub fn ease(share: f32x4) -> f32x4 {
    let share = saturate(share);
    share * share * (3.0 - 2.0 * share)
}

/// The nearest integers, for magnitudes under 2²². Adding 1.5 · 2²³ leaves them in the low bits, which is
/// several times faster than wasm's saturating conversion.
#[inline(always)]
pub fn whole(value: f32x4) -> i32x4 {
    let shift = splat(12_582_912.0);
    ((value + shift).to_bits() - shift.to_bits()).cast_signed()
}

/// The angle of (`x`, `y`) in radians, to 3·10⁻⁷. Abramowitz and Stegun 4.4.49.
#[inline(always)]
pub fn atan2(y: f32x4, x: f32x4) -> f32x4 {
    use std::f32::consts::{FRAC_PI_2, PI};
    const SERIES: [f32; 8] =
        [-0.016_165_737, 0.042_909_615, -0.075_289_64, 0.106_562_64, -0.142_089, 0.199_935_51, -0.333_331_45, 1.0];
    let across = x.abs();
    let up = y.abs();
    let ratio = min(across, up) / max(max(across, up), splat(f32::MIN_POSITIVE));
    let angle = ratio * SERIES.iter().fold(splat(0.002_866_225_7), |sum, &term| sum * (ratio * ratio) + term);
    let angle = up.simd_gt(across).select(FRAC_PI_2 - angle, angle);
    let angle = x.simd_lt(0.0).select(PI - angle, angle);
    y.simd_lt(0.0).select(-angle, angle)
}

/// The cosine of angles from −π to π, to 10⁻⁶, as a series in the distance from a right angle.
#[inline(always)]
pub fn cos(angle: f32x4) -> f32x4 {
    const SERIES: [f32; 5] = [1.0 / 362_880.0, -1.0 / 5040.0, 1.0 / 120.0, -1.0 / 6.0, 1.0];
    let turn = std::f32::consts::FRAC_PI_2 - angle.abs();
    turn * SERIES.iter().fold(splat(-1.0 / 39_916_800.0), |sum, &term| sum * (turn * turn) + term)
}

/// The base 2 logarithm of positive values, to 0.01: enough for shaping, not for measuring.
#[inline(always)]
pub fn rough_log2(value: f32x4) -> f32x4 {
    let bits = value.to_bits();
    let fraction = f32x4::from_bits(bits & u32x4::splat(0x007f_ffff) | u32x4::splat(0x3f80_0000)) - 1.0;
    ((bits >> 23u32).cast_signed().round_float() - 127.0) + fraction * (1.3466 - 0.3466 * fraction)
}

/// Two to the power of values within ±120, to 0.3%.
#[inline(always)]
pub fn rough_exp2(power: f32x4) -> f32x4 {
    let floor = power.floor();
    let fraction = power - floor;
    let scale = f32x4::from_bits((whole(floor) + i32x4::splat(127)).cast_unsigned() << 23u32);
    scale * (1.0 + fraction * (0.6602 + 0.3398 * fraction))
}
