//! What is usual for one speaker, to set each measure against.

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::recording::Segment;

/// A kind of syllable starts with this many at the speaker's mean pace, so that a rare one stays near it.
const PRIOR: f32 = 3.0;

/// A running mean and standard deviation.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Spread {
    count: f64,
    sum: f64,
    squares: f64,
}

impl Spread {
    pub fn add(&mut self, value: f32) {
        self.count += 1.0;
        self.sum += f64::from(value);
        self.squares += f64::from(value).powi(2);
    }

    pub fn mean(&self) -> f32 {
        (self.sum / self.count.max(1.0)) as f32
    }

    /// A difference in hundredths of a standard deviation, which is taken to be 1 at least.
    pub fn scaled(&self, difference: f32) -> f32 {
        let variance = self.squares / self.count.max(1.0) - f64::from(self.mean()).powi(2);
        100.0 * difference / variance.max(1.0).sqrt() as f32
    }

    /// A value's distance from the mean, scaled.
    pub fn score(&self, value: f32) -> f32 {
        self.scaled(value - self.mean())
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Speaker {
    pub f0: Spread,
    pub energy: Spread,
    pub pace: Spread,
    kinds: FxHashMap<SmolStr, Spread>,
}

impl Speaker {
    pub fn add(&mut self, segment: &Segment) {
        segment.f0.iter().for_each(|f0| self.f0.add(f0.mean));
        segment.energy.iter().for_each(|&energy| self.energy.add(energy));
        self.pace.add(segment.pace());
        self.kinds.entry(segment.kind.clone()).or_default().add(segment.pace());
    }

    /// The pace of the speaker's other segments of this one's kind.
    pub fn expected_pace(&self, segment: &Segment) -> f32 {
        let Some(kind) = self.kinds.get(&segment.kind) else { return self.pace.mean() };
        (kind.sum as f32 - segment.pace() + PRIOR * self.pace.mean()) / (kind.count as f32 - 1.0 + PRIOR)
    }
}
