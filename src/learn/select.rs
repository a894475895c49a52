//! Judging features by what a tree does with them (Tao 2004, section 4): stepwise selection, and a
//! sweep of window sizes.

use rayon::prelude::*;
use serde::Serialize;

use super::{Costs, Error, Learner, Rates, Sample, Table, Window, cart};
use crate::eval::Counts;
use crate::text::Level;

/// One text in this many is held out to score on.
const PARTS: usize = 4;
/// A feature must add this much F1 to be selected.
const LEAST_GAIN: f64 = 0.1;
const MOST_STEPS: usize = 12;

/// A feature or a window, and the held-out scores with it, in per cent.
#[derive(Clone, Debug, Serialize)]
pub struct Step {
    pub name: String,
    #[serde(flatten)]
    pub rates: Rates,
}

impl Step {
    fn new(name: String, table: &Table, first: usize, rows: &[u32], guesses: &[u8]) -> Step {
        let mut counts = Counts::default();
        for (&row, &guess) in rows.iter().zip(guesses) {
            counts.add(table.class(row) >= first, usize::from(guess) >= first);
        }
        Step { name, rates: counts.into() }
    }
}

/// Adds the feature that most raises a small tree's held-out F1 at `level`, until none raises it.
pub fn stepwise(sample: &Sample, level: Level, seed: u64) -> Result<Vec<Step>, Error> {
    let table = sample.table;
    let first = table.first_class(level)?;
    let (train, held) = hold_out(sample, seed)?;
    let gold: Vec<u8> = held.iter().map(|&row| table.gold[row as usize]).collect();
    let mut candidates: Vec<usize> = sample.plain_columns().map(|(index, _)| index).collect();
    let (mut chosen, mut steps) = (Vec::new(), Vec::<Step>::new());
    while steps.len() < MOST_STEPS {
        let score = |&column: &usize| {
            let train = Sample { columns: [&chosen[..], &[column]].concat(), ..train.clone() };
            let chances = cart::quick_chances(&train, &held);
            let costs = Costs::from_f1(&table.classes, &chances, &gold);
            let guesses: Vec<u8> = chances.iter().map(|chances| costs.decide(chances)).collect();
            (
                column,
                Step::new(table.columns[column].feature.expression.clone(), table, first, &held, &guesses),
            )
        };
        let mut scored: Vec<(usize, Step)> = candidates.par_iter().map(score).collect();
        scored.sort_by(|a, b| b.1.rates.f1.total_cmp(&a.1.rates.f1));
        let so_far = steps.last().map_or(0.0, |step| step.rates.f1);
        let mut scored = scored.into_iter();
        let Some((column, step)) = scored.next().filter(|(_, step)| step.rates.f1 >= so_far + LEAST_GAIN)
        else {
            break;
        };
        chosen.push(column);
        steps.push(step);
        candidates = scored.map(|(column, _)| column).collect();
    }
    Ok(steps)
}

/// A learner's held-out scores at `level` with each window up to `widest`: even, one short on the right,
/// and left only. The sample must have the widest window's features.
pub fn sweep(sample: &Sample, widest: Window, level: Level, learner: &Learner) -> Result<Vec<Step>, Error> {
    let table = sample.table;
    let first = table.first_class(level)?;
    let (train, held) = hold_out(sample, learner.seed)?;
    let rights = |left: u8| [0, left - 1, left].map(|right| Window { left, right: right.min(widest.right) });
    let mut windows: Vec<Window> = (1..=widest.left).flat_map(rights).collect();
    windows.dedup();
    let standard = widest.features();
    let score = |window: &Window| {
        let features = window.features();
        // The user's own features stay in every window.
        let train = train.keeping(|c| features.contains(&c.feature) || !standard.contains(&c.feature));
        Step::new(
            window.to_string(),
            table,
            first,
            &held,
            &learner.classify(&train, &learner.costs(&train), &held),
        )
    };
    Ok(windows.par_iter().map(score).collect())
}

/// The rows to learn from and those held back, if the sample has texts enough for both.
pub(super) fn hold_out<'a>(sample: &Sample<'a>, seed: u64) -> Result<(Sample<'a>, Vec<u32>), Error> {
    match sample.texts() {
        texts @ ..PARTS => Err(Error::TooFewToHoldBack { texts, least: PARTS }),
        _ => Ok(sample.hold_out(PARTS, seed)),
    }
}
