//! The part-of-speech sequence model (Taylor and Black 1998): the chance of the tags around a juncture
//! given its label, times an n-gram of labels, searched by Viterbi.

use rustc_hash::FxHashMap;

use super::{Column, Costs, Sample, Table};

/// The context, in the order in which it is given up when it is rare. Punctuation is a tag in the paper.
pub(super) const CONTEXT: [&str; 5] = ["punct", "inside.before", "L1.upos", "R1.upos", "L2.upos"];
/// The paper's 6-gram over two labels has this many states; more labels get a shorter n-gram.
const STATES: usize = 32;
/// How many rows' worth of the shorter context each estimate is smoothed with.
const SMOOTHING: f64 = 8.0;

pub(super) struct SequenceModel<'a> {
    table: &'a Table,
    context: Vec<&'a Column>,
    prior: Vec<f64>,
    /// Class counts for each beginning of each context.
    seen: FxHashMap<u128, Vec<f64>>,
    /// Log chances of the next class, by state. A state is the last classes, as digits.
    next: Vec<f64>,
    states: usize,
}

impl<'a> SequenceModel<'a> {
    pub fn fit(sample: &Sample<'a>) -> SequenceModel<'a> {
        let (table, k) = (sample.table, sample.table.classes.len());
        let mut states = k;
        while states * k <= STATES {
            states *= k;
        }
        let size = (sample.rows.len() + k) as f64;
        let prior: Vec<f64> = table.counts(&sample.rows).iter().map(|n| (n + 1.0) / size).collect();
        let context = CONTEXT.iter().filter_map(|name| table.column(name)).collect();
        let mut model =
            SequenceModel { table, context, prior, seen: FxHashMap::default(), next: Vec::new(), states };
        let mut grams = vec![0.0; states * k];
        for sentence in sentences(table, &sample.rows) {
            let mut state = model.start();
            for &row in sentence {
                for key in keys(&model.context, row) {
                    model.seen.entry(key).or_insert_with(|| vec![0.0; k])[table.class(row)] += 1.0;
                }
                grams[state * k + table.class(row)] += 1.0;
                state = (state * k + table.class(row)) % states;
            }
        }
        model.next = grams.chunks(k).flat_map(|counts| smoothed(counts, &model.prior)).map(f64::ln).collect();
        model
    }

    /// A sentence starts as if after the strongest break.
    fn start(&self) -> usize {
        self.prior.len() - 1
    }

    /// The likeliest classes of `rows`, with each class favoured by its weight.
    pub fn predict(&self, rows: &[u32], costs: &Costs) -> Vec<u8> {
        sentences(self.table, rows).flat_map(|sentence| self.viterbi(sentence, costs)).collect()
    }

    fn viterbi(&self, rows: &[u32], costs: &Costs) -> Vec<u8> {
        let k = self.prior.len();
        let mut scores = vec![f64::NEG_INFINITY; self.states];
        scores[self.start()] = 0.0;
        let mut came_from = Vec::new();
        for &row in rows {
            let known = keys(&self.context, row).map_while(|key| self.seen.get(&key));
            let chances = known.fold(self.prior.clone(), |shorter, counts| smoothed(counts, &shorter));
            // By Bayes' rule, the chance of the context given a class is in proportion to this.
            let fit: Vec<f64> = (0..k).map(|c| (costs.weight(c) * chances[c] / self.prior[c]).ln()).collect();
            let (mut best, mut from) = (vec![f64::NEG_INFINITY; self.states], vec![0; self.states]);
            for (gram, next) in self.next.iter().enumerate() {
                let (score, state) = (scores[gram / k] + next + fit[gram % k], gram % self.states);
                if score > best[state] {
                    (best[state], from[state]) = (score, gram / k);
                }
            }
            scores = best;
            came_from.push(from);
        }
        let mut state = (0..self.states).max_by(|&a, &b| scores[a].total_cmp(&scores[b])).unwrap_or(0);
        let mut classes = vec![0; rows.len()];
        for (class, from) in classes.iter_mut().zip(&came_from).rev() {
            *class = (state % k) as u8;
            state = from[state];
        }
        classes
    }
}

fn sentences<'r>(table: &Table, rows: &'r [u32]) -> impl Iterator<Item = &'r [u32]> {
    rows.chunk_by(|&a, &b| table.places[a as usize].sentence == table.places[b as usize].sentence)
}

/// A key for each beginning of a row's context, shortest first.
fn keys(context: &[&Column], row: u32) -> impl Iterator<Item = u128> {
    context.iter().scan(1u128, move |key, column| {
        *key = *key << 16 | u128::from(column.codes[row as usize]);
        Some(*key)
    })
}

fn smoothed(counts: &[f64], fallback: &[f64]) -> Vec<f64> {
    let total = counts.iter().sum::<f64>() + SMOOTHING;
    counts.iter().zip(fallback).map(|(n, p)| (n + SMOOTHING * p) / total).collect()
}
