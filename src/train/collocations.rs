//! Finds the pairs of morphemes that go with a break (Kim et al. 2021, eq. 3 to 9).

use rustc_hash::FxHashMap;

use crate::corpus::Labelled;
use crate::model::Collocations;
use crate::nn::{Key, Keys};
use crate::text::Level;

/// The chi-squared value for one degree of freedom at a confidence level of 0.005.
const CRITICAL: f64 = 7.88;
const FOLDS: usize = 5;

/// `-2 log λ` for a pair seen `pair` times, `both` of them at a break, among `all` junctures with `breaks` breaks.
pub fn log_likelihood_ratio(both: u64, pair: u64, breaks: u64, all: u64) -> f64 {
    let fit = |hits: u64, trials: u64| {
        let term =
            |count: u64| if count == 0 { 0.0 } else { count as f64 * (count as f64 / trials as f64).ln() };
        term(hits) + term(trials - hits)
    };
    2.0 * (fit(both, pair) + fit(breaks - both, all - pair) - fit(breaks, all))
}

/// The collocations of a corpus, and those of the corpus without each fold of it.
pub struct Folded {
    pub whole: Collocations,
    without: [Collocations; FOLDS],
}

impl Folded {
    /// Counts the breaks of `level` or more.
    pub fn count<'a>(corpus: impl Iterator<Item = &'a Labelled>, level: Level) -> Folded {
        // For each pair and fold: how often it has a break, and how often it is seen.
        let mut counts = FxHashMap::<Key, [(u64, u64); FOLDS]>::default();
        for labelled in corpus {
            let fold = fold(&labelled.utterance.text);
            for (sentence, gold) in labelled.sentences.iter().zip(&labelled.gold) {
                for (n, gold) in gold.iter().enumerate().filter(|(_, gold)| gold.known) {
                    if let Some(key) = Collocations::key(sentence, n) {
                        let (both, pair) = &mut counts.entry(key).or_default()[fold];
                        (*both, *pair) = (*both + u64::from(gold.label.level >= level), *pair + 1);
                    }
                }
            }
        }
        let without = |left_out: usize| {
            let sum = |a: (u64, u64), b: (u64, u64)| (a.0 + b.0, a.1 + b.1);
            let kept = |folds: &[(u64, u64); FOLDS]| {
                (0..FOLDS).filter(|&n| n != left_out).map(|n| folds[n]).fold((0, 0), sum)
            };
            let (breaks, all) = counts.values().map(kept).fold((0, 0), sum);
            let passes = |(both, pair): (u64, u64)| {
                both * all > breaks * pair && log_likelihood_ratio(both, pair, breaks, all) > CRITICAL
            };
            counts.iter().filter(|(_, folds)| passes(kept(folds))).map(|(&key, _)| key).collect()
        };
        Folded { whole: without(FOLDS), without: std::array::from_fn(without) }
    }

    /// The collocations for a training text, counted without its own labels.
    pub fn for_text(&self, text: &str) -> &Collocations {
        &self.without[fold(text)]
    }
}

fn fold(text: &str) -> usize {
    (Keys::hash(text) % FOLDS as u64) as usize
}
