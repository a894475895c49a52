//! Weighted sums of measures, for CART to split on (Breiman et al. 1984, linear combination splits).
//!
//! A break shows in many small cues at once. A tree adds those up badly, and a logistic regression well.

use crate::text::{Level, MEASURES, Sentence};

/// How hard weights are drawn to zero, on cues scaled to a standard deviation of 1.
const RIDGE: f64 = 3.0;
const SWEEPS: usize = 60;

/// A measure of the word before the juncture (0) or after it (1).
pub(super) type Cue = (usize, &'static str);

/// A labelled juncture, by the word before it.
pub(super) struct Case<'a> {
    pub sentence: &'a Sentence,
    pub word: usize,
    pub level: Level,
}

impl Case<'_> {
    pub fn value(&self, (side, name): Cue) -> Option<f64> {
        let measure = MEASURES.iter().position(|&known| known == name)?;
        let value = *self.sentence.words.get(self.word + side)?.sound.get(measure)?;
        (!value.is_nan()).then_some(value.into())
    }
}

/// The expression that rises with the chance of `level` or more, by 100 for a factor of e in the odds.
///
/// There is none where fewer than two cues tell anything.
pub(super) fn weigh(cases: &[Case], cues: &[Cue], level: Level) -> Option<String> {
    let values = |case: &Case| {
        Some((cues.iter().map(|&cue| case.value(cue)).collect::<Option<_>>()?, case.level >= level))
    };
    let rows: Vec<(Vec<f64>, bool)> = cases.iter().filter_map(values).collect();
    let count = rows.len() as f64;
    let standardised = |cue: usize| {
        let mean = rows.iter().map(|row| row.0[cue]).sum::<f64>() / count;
        let spread =
            (rows.iter().map(|row| (row.0[cue] - mean).powi(2)).sum::<f64>() / count).sqrt().max(1.0);
        (rows.iter().map(|row| (row.0[cue] - mean) / spread).collect(), spread)
    };
    let (mut columns, spreads): (Vec<Vec<f64>>, Vec<f64>) = (0..cues.len()).map(standardised).unzip();
    columns.push(vec![1.0; rows.len()]);
    // Newton's method, a weight at a time.
    let (mut weights, mut sums) = (vec![0.0; columns.len()], vec![0.0_f64; rows.len()]);
    for index in (0..SWEEPS).flat_map(|_| (0..columns.len()).rev()) {
        let ridge = if index < cues.len() { RIDGE } else { 1e-3 };
        let (mut slope, mut curvature) = (-ridge * weights[index], ridge);
        for ((x, sum), row) in columns[index].iter().zip(&sums).zip(&rows) {
            let chance = 1.0 / (1.0 + (-sum).exp());
            slope += x * (f64::from(row.1) - chance);
            curvature += x * x * chance * (1.0 - chance);
        }
        let step = (slope / curvature).clamp(-1.0, 1.0);
        weights[index] += step;
        sums.iter_mut().zip(&columns[index]).for_each(|(sum, x)| *sum += step * x);
    }
    let mut terms: Vec<(f64, Cue)> =
        (0..cues.len()).map(|i| ((1000.0 * weights[i] / spreads[i]).round() / 10.0, cues[i])).collect();
    // A cue that hardly moves the sum is not worth reading.
    let mut strengths = weights.iter();
    terms.retain(|term| strengths.next().is_some_and(|weight| weight.abs() >= 0.1) && term.0 != 0.0);
    terms.sort_by_key(|term| term.0 < 0.0);
    let term = |&(weight, (side, name)): &(f64, Cue)| {
        format!(
            "{} {} * {}.sound.{name}",
            if weight < 0.0 { '-' } else { '+' },
            weight.abs(),
            ["L1", "R1"][side]
        )
    };
    let sum = terms.iter().map(term).collect::<Vec<_>>().join(" ");
    (terms.len() > 1).then(|| sum.strip_prefix("+ ").map_or_else(|| format!("0 {sum}"), str::to_owned))
}
