//! The one `tanh`, `exp` and quantiser that training and every CPU path share.

/// The byte that stands for an activation of 0.
pub const ZERO: u8 = 128;
/// The steps from an activation of 0 to one of 1.
pub const STEPS: f32 = 127.0;

/// Added to a small number, this leaves it rounded in the low bits of the sum.
pub(super) const ROUNDER: f32 = 12_582_912.0;

/// A Padé approximant, within 0.0001 of the true function and never past ±1.
#[inline(always)]
pub fn tanh(x: f32) -> f32 {
    let x = x.clamp(-4.97, 4.97);
    let s = x * x;
    x * (((s + 378.0) * s + 17325.0) * s + 135135.0) / (((28.0 * s + 3150.0) * s + 62370.0) * s + 135135.0)
}

#[inline(always)]
pub fn sigmoid(x: f32) -> f32 {
    0.5 + 0.5 * tanh(0.5 * x)
}

/// Within one part in 100,000, for `x` clamped to ±60 so that the result is never 0 or infinite.
#[inline(always)]
pub fn exp(x: f32) -> f32 {
    let power = x.clamp(-60.0, 60.0) * std::f32::consts::LOG2_E;
    let rounded = power + ROUNDER;
    let r = (power - (rounded - ROUNDER)) * std::f32::consts::LN_2;
    let series = 1.0 + r * (1.0 + r * (0.5 + r * (1.0 / 6.0 + r * (1.0 / 24.0 + r * (1.0 / 120.0)))));
    series * f32::from_bits(rounded.to_bits().wrapping_add(127) << 23)
}

/// The byte for an activation between -1 and 1.
#[inline(always)]
pub fn quantise(x: f32) -> u8 {
    (x * STEPS + (ROUNDER + f32::from(ZERO))).to_bits() as u8
}

/// The place of the greatest score; the first of equals.
pub fn argmax(scores: &[f32]) -> usize {
    let mut best = (0, f32::NEG_INFINITY);
    for (place, &score) in scores.iter().enumerate() {
        if score > best.1 {
            best = (place, score);
        }
    }
    best.0
}

/// Rounds a row of weights to whole numbers within `±limit`, and gives the scale that restores them.
pub(super) fn round_row(row: &[f32], limit: f32, rounded: &mut Vec<u8>) -> f32 {
    let scale = row.iter().fold(f32::MIN_POSITIVE, |most, w| most.max(w.abs())) / limit;
    rounded.extend(row.iter().map(|w| (w / scale).round().clamp(-limit, limit) as i8 as u8));
    scale
}
