//! 95% intervals by the percentile bootstrap. They are seeded, so a run can be repeated.

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::Counts;

const RESAMPLES: usize = 1000;

/// Units beyond this many are pooled, which keeps time and memory flat and the intervals valid.
pub const BLOCKS: usize = 1000;

/// An interval for each of the figures that `figures` works out from summed counts.
///
/// A unit is what is drawn as one: an utterance's counts, or a text's. All have the same length.
pub fn intervals(units: &[Vec<u64>], figures: impl Fn(&[u64]) -> Vec<f64>) -> Vec<[f64; 2]> {
    let add = |total: &mut [u64], unit: &[u64]| {
        total.iter_mut().zip(unit).for_each(|(total, count)| *total += count)
    };
    let width = units.first().map_or(0, Vec::len);
    let mut blocks = vec![vec![0; width]; units.len().min(BLOCKS)];
    units.iter().enumerate().for_each(|(i, unit)| add(&mut blocks[i % BLOCKS], unit));
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut resample = |_| {
        let mut total = vec![0; width];
        (0..blocks.len()).for_each(|_| add(&mut total, &blocks[rng.random_range(0..blocks.len())]));
        figures(&total)
    };
    let samples: Vec<Vec<f64>> =
        if units.is_empty() { Vec::new() } else { (0..RESAMPLES).map(&mut resample).collect() };
    let interval = |figure: usize| {
        let mut values: Vec<f64> = samples.iter().map(|sample| sample[figure]).collect();
        values.sort_by(f64::total_cmp);
        [values[RESAMPLES / 40], values[RESAMPLES - 1 - RESAMPLES / 40]]
    };
    (0..samples.first().map_or(0, Vec::len)).map(interval).collect()
}

/// The interval of F1, from each utterance's counts.
pub fn f1(units: &[Counts]) -> [f64; 2] {
    let units: Vec<_> = units.iter().map(|counts| vec![counts.hit, counts.gold, counts.predicted]).collect();
    let figures = |total: &[u64]| vec![Counts { hit: total[0], gold: total[1], predicted: total[2] }.f1()];
    intervals(&units, figures).pop().unwrap_or_default()
}
