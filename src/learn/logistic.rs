//! Logistic regression over one indicator for each value of each feature (Mishra et al. 2015).
//!
//! A window of words makes some 100,000 indicators, of which a row has a few dozen, so training is by
//! sparse stochastic gradients (AdaGrad, Duchi et al. 2011).

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;

use super::bayes::softmax;
use super::discrete::Discrete;
use super::{Feature, Sample, Window};

const RATE: f64 = 0.15;
const DECAY: f64 = 1e-3;

pub(super) struct Regression<'a> {
    /// Each column, with the place of its first weight.
    inputs: Vec<(Discrete<'a>, usize)>,
    classes: usize,
    /// The intercepts, then by column, value and class.
    weights: Vec<f64>,
}

impl<'a> Regression<'a> {
    pub fn fit(sample: &Sample<'a>, seed: u64) -> Regression<'a> {
        let classes = sample.table.classes.len();
        let (mut inputs, mut size) = (Vec::new(), classes);
        for (_, column) in sample.plain_columns() {
            let values = Discrete::new(sample, column);
            let start = size;
            size += values.bins * classes;
            inputs.push((values, start));
        }
        let mut model = Regression { inputs, classes, weights: vec![0.0; size] };
        // Laid out by row, since rows come in random order.
        let width = model.inputs.len() + 1;
        let active: Vec<u32> = sample.rows.iter().flat_map(|&row| model.active(row)).collect();
        let mut order: Vec<usize> = (0..sample.rows.len()).collect();
        let (mut squares, mut errors) = (vec![1.0; size], vec![0.0; classes]);
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        for _ in 0..(100_000 / order.len().max(1)).clamp(3, 10) {
            order.shuffle(&mut rng);
            for &index in &order {
                let active = &active[index * width..][..width];
                model.score(active.iter().copied(), &mut errors);
                errors[sample.table.class(sample.rows[index])] -= 1.0;
                for &start in active {
                    let cells = start as usize..start as usize + classes;
                    let cells = model.weights[cells.clone()].iter_mut().zip(&mut squares[cells]);
                    for ((weight, square), error) in cells.zip(&errors) {
                        let slope = error + DECAY * *weight;
                        *square += slope * slope;
                        *weight -= RATE * slope / f64::sqrt(*square);
                    }
                }
            }
        }
        model
    }

    /// The chance of each class at a row.
    pub fn chances(&self, row: u32) -> Vec<f64> {
        let mut chances = vec![0.0; self.classes];
        self.score(self.active(row), &mut chances);
        chances
    }

    /// Where the weights of a row's indicators start.
    fn active(&self, row: u32) -> impl Iterator<Item = u32> {
        let starts = self.inputs.iter().map(move |(values, start)| start + values.at(row) * self.classes);
        [0].into_iter().chain(starts).map(|start| start as u32)
    }

    fn score(&self, active: impl Iterator<Item = u32>, chances: &mut [f64]) {
        chances.fill(0.0);
        for start in active {
            chances.iter_mut().zip(&self.weights[start as usize..]).for_each(|(sum, weight)| *sum += weight);
        }
        softmax(chances);
    }
}

/// The feature sets of Mishra et al. 2015, Table 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FeatureSet {
    All,
    Words,
    Tags,
    Dependencies,
    NoWords,
    LeftWords,
    LeftTags,
}

impl FeatureSet {
    /// Its features, for the word before the juncture and three on each side of that, or on its left only.
    ///
    /// The paper's windows hold punctuation marks as tokens, so every set has the punctuation in its window.
    pub fn features(self) -> Vec<Feature> {
        use FeatureSet::*;
        let (words, tags) = (&["lemma"][..], &["tag", "upos"][..]);
        let dependencies = &["children > 0", "children", "child_deps", "child_reach"][..];
        let attributes = match self {
            All => [words, tags, dependencies].concat(),
            NoWords => [tags, dependencies].concat(),
            Words | LeftWords => words.to_vec(),
            Tags | LeftTags => tags.to_vec(),
            Dependencies => dependencies.to_vec(),
        };
        let window = Window { left: 4, right: if matches!(self, LeftWords | LeftTags) { 0 } else { 3 } };
        let mut all = ["punct", "inside.before", "inside.after"].map(String::from).to_vec();
        for (word, _) in window.words() {
            let punct = (word != "L1").then_some(&"punct");
            all.extend(attributes.iter().chain(punct).map(|attribute| format!("{word}.{attribute}")));
        }
        if matches!(self, All | NoWords) {
            all.extend(["after_punct.syllables", "until.syllables"].map(String::from));
        }
        all.into_iter().map(Feature::new).collect()
    }
}
