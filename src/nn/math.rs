//! The one `tanh`, `exp` and quantiser that training and every CPU path share.

/// The byte that stands for an activation of 0.
pub const ZERO: u8 = 128;
/// The steps from an activation of 0 to one of 1.
pub const STEPS: f32 = 127.0;

/// Added to a small number, this leaves it rounded in the low bits of the sum.
pub(super) const ROUNDER: f32 = 12_582_912.0;

/// `tanh(x * stretch) * height` as a numerator and a denominator. The coefficients are the minimax ones up
/// to 4.2: within 0.0009 of the true function, a ninth of an activation's step, and never past ±1.
#[inline(always)]
fn curve(x: f32, stretch: f32, height: f32) -> (f32, f32) {
    let (squared, lead) = (stretch * stretch, 0.080_143_21 * stretch * stretch * stretch * height);
    let (a, b) = (0.998_491_3 * stretch * height / lead, 0.006_146_46 * squared * squared / lead);
    let (c, d) = (0.409_693_8 * squared / lead, 1.0 / lead);
    let x = x.clamp(-4.2 / stretch, 4.2 / stretch);
    let s = x * x;
    (x * (s + a), (b * s + c) * s + d)
}

#[inline(always)]
pub fn tanh(x: f32) -> f32 {
    let (over, under) = curve(x, 1.0, 1.0);
    over / under
}

#[inline(always)]
pub fn sigmoid(x: f32) -> f32 {
    let (over, under) = curve(x, 0.5, 0.5);
    0.5 + over / under
}

/// `sigmoid(gate) * tanh(x)`, with one division.
#[inline(always)]
pub(super) fn gated(gate: f32, x: f32) -> f32 {
    let (gate, x) = (curve(gate, 0.5, 1.0), curve(x, 1.0, 0.5));
    (gate.0 + gate.1) * x.0 / (gate.1 * x.1)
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
