//! Mean opinion scores with 95% intervals.
//!
//! One listener's scores are alike, and so are one sentence's. So the intervals resample both listeners
//! and sentences: the pigeonhole bootstrap (Owen 2007).

use std::collections::BTreeMap;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use serde::Serialize;

use super::CRITERIA;
use super::sheet::Rating;

const RESAMPLES: usize = 2000;

#[derive(Debug, Serialize)]
pub struct Table {
    pub systems: [String; 2],
    pub listeners: usize,
    pub sentences: usize,
    /// One for each criterion, then their mean.
    pub rows: Vec<Row>,
}

#[derive(Debug, Serialize)]
pub struct Row {
    pub criterion: &'static str,
    pub first: Estimate,
    pub second: Estimate,
    /// The second system less the first.
    pub difference: Estimate,
}

#[derive(Debug, Serialize)]
pub struct Estimate {
    pub mean: f64,
    /// `None` where there is only one pair of scores.
    pub interval: Option<[f64; 2]>,
}

/// One listener's scores for both clips of one sentence.
struct Pair {
    listener: usize,
    sentence: usize,
    scores: [[u8; 4]; 2],
}

impl Table {
    /// Only whole pairs count, so that both systems are judged on the same material. A later score replaces an earlier.
    pub(super) fn new(systems: &[String; 2], ratings: &[Rating]) -> Option<Table> {
        let mut cells: BTreeMap<_, [Option<[u8; 4]>; 2]> = BTreeMap::new();
        for Rating { listener, clip, scores } in ratings {
            cells.entry((listener, clip.sentence)).or_default()[clip.system] = Some(*scores);
        }
        let (mut listeners, mut sentences) = (BTreeMap::new(), BTreeMap::new());
        let pairs = cells.into_iter().filter_map(|((listener, sentence), [first, second])| {
            let scores = [first?, second?];
            Some(Pair {
                listener: number(&mut listeners, listener),
                sentence: number(&mut sentences, sentence),
                scores,
            })
        });
        let pairs: Vec<Pair> = pairs.collect();
        let whole = means(&pairs, |_| 1)?;
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        let resample = || {
            let [by_listener, by_sentence] = [listeners.len(), sentences.len()].map(|size| {
                let mut draws = vec![0; size];
                (0..size).for_each(|_| draws[rng.random_range(0..size)] += 1);
                draws
            });
            means(&pairs, |pair| by_listener[pair.listener] * by_sentence[pair.sentence])
        };
        let samples: Vec<_> = std::iter::repeat_with(resample).flatten().take(RESAMPLES).collect();
        let estimate = |figure: &dyn Fn(&[[f64; 5]; 2]) -> f64| {
            let mut values: Vec<f64> = samples.iter().map(figure).collect();
            values.sort_by(f64::total_cmp);
            let interval = [values[RESAMPLES / 40], values[RESAMPLES - 1 - RESAMPLES / 40]];
            Estimate { mean: figure(&whole), interval: (pairs.len() > 1).then_some(interval) }
        };
        let rows = CRITERIA.into_iter().chain(["overall"]).enumerate().map(|(i, criterion)| Row {
            criterion,
            first: estimate(&|means| means[0][i]),
            second: estimate(&|means| means[1][i]),
            difference: estimate(&|means| means[1][i] - means[0][i]),
        });
        let (listeners, sentences) = (listeners.len(), sentences.len());
        Some(Table { systems: systems.clone(), listeners, sentences, rows: rows.collect() })
    }
}

/// A key's number, in order of first appearance.
fn number<Key: Ord>(numbers: &mut BTreeMap<Key, usize>, key: Key) -> usize {
    let next = numbers.len();
    *numbers.entry(key).or_insert(next)
}

/// Each system's weighted mean for each criterion, then over all four; `None` if nothing has weight.
fn means(pairs: &[Pair], weight: impl Fn(&Pair) -> u32) -> Option<[[f64; 5]; 2]> {
    let (mut sums, mut total) = ([[0.0; 5]; 2], 0.0);
    for pair in pairs {
        let weight = f64::from(weight(pair));
        total += weight;
        for (sums, scores) in sums.iter_mut().zip(pair.scores) {
            for (criterion, score) in scores.into_iter().enumerate() {
                sums[criterion] += weight * f64::from(score);
                sums[4] += weight * f64::from(score) / 4.0;
            }
        }
    }
    (total > 0.0).then(|| sums.map(|sums| sums.map(|sum| sum / total)))
}
