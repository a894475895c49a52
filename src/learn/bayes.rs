//! Naive Bayes, and a Bayesian network in which a feature may depend on one other besides the class.

use super::discrete::Discrete;
use super::histogram::Histogram;
use super::{Column, Sample};

/// Features as nodes below the class.
pub(super) struct Network<'a> {
    prior: Vec<f64>,
    nodes: Vec<Node<'a>>,
}

struct Node<'a> {
    values: Discrete<'a>,
    /// An earlier node.
    parent: Option<usize>,
    /// Log chances, by the parent's value, then the node's own, then the class.
    chances: Vec<f64>,
}

/// What the network adds to every count.
const PRIOR_COUNT: f64 = 0.5;

impl<'a> Network<'a> {
    /// Independent features: add-one counts for categories, and a normal curve for numbers
    /// (John and Langley 1995).
    pub fn naive(sample: &Sample<'a>) -> Network<'a> {
        let counts = sample.table.counts(&sample.rows);
        let node = |(_, column): (usize, &'a Column)| {
            let values = Discrete::plain(column);
            let histogram = Histogram::of(sample.table, column, &sample.rows);
            let count =
                |cell: usize| f64::from(histogram.at((cell / counts.len()) as u16)[cell % counts.len()]);
            let cells: Vec<f64> = (0..values.bins * counts.len()).map(count).collect();
            let chances = match column.numbers() {
                Some(numbers) => normal_curves(&numbers, &cells, counts.len()),
                None => normalised(&cells, values.bins, counts.len(), 1.0),
            };
            Node { values, parent: None, chances }
        };
        Network {
            prior: normalised(&counts, counts.len(), 1, 1.0),
            nodes: sample.plain_columns().map(node).collect(),
        }
    }

    /// Gives each feature the earlier one that best explains it, if any does: the K2 search
    /// (Cooper and Herskovits 1992), with two parents at most.
    pub fn k2(sample: &Sample<'a>) -> Network<'a> {
        let k = sample.table.classes.len();
        let gold: Vec<usize> = sample.rows.iter().map(|&row| sample.table.class(row)).collect();
        let columns: Vec<Discrete> = sample.plain_columns().map(|(_, c)| Discrete::new(sample, c)).collect();
        let values: Vec<Vec<u16>> = columns.iter().map(|column| column.of(&sample.rows)).collect();
        let bins: Vec<usize> = columns.iter().map(|column| column.bins).collect();
        let gamma = HalfGamma::up_to(2 * gold.len() + bins.iter().max().unwrap_or(&0));
        let no_parent = vec![0; gold.len()];
        let count = |node: usize, parent: Option<usize>| {
            let mut cells = vec![0.0; parent.map_or(1, |p| bins[p]) * bins[node] * k];
            let above = parent.map_or(&no_parent, |p| &values[p]);
            for ((&above, &own), class) in above.iter().zip(&values[node]).zip(&gold) {
                cells[(usize::from(above) * bins[node] + usize::from(own)) * k + class] += 1.0;
            }
            cells
        };
        let node = |(index, values): (usize, Discrete<'a>)| {
            let parents =
                [None].into_iter().chain((0..index).filter(|&p| bins[p] * bins[index] < 1 << 18).map(Some));
            let scored =
                parents.map(|parent| (gamma.evidence(&count(index, parent), bins[index], k), parent));
            let parent =
                scored.reduce(|best, next| if next.0 > best.0 { next } else { best }).and_then(|b| b.1);
            Node { values, parent, chances: normalised(&count(index, parent), bins[index], k, PRIOR_COUNT) }
        };
        let prior = normalised(&sample.table.counts(&sample.rows), k, 1, PRIOR_COUNT);
        Network { prior, nodes: columns.into_iter().enumerate().map(node).collect() }
    }

    /// The chance of each class at a row.
    pub fn chances(&self, row: u32) -> Vec<f64> {
        let mut scores = self.prior.clone();
        for node in &self.nodes {
            let above = node.parent.map_or(0, |parent| self.nodes[parent].values.at(row));
            let cell = (above * node.values.bins + node.values.at(row)) * scores.len();
            scores.iter_mut().zip(&node.chances[cell..]).for_each(|(score, chance)| *score += chance);
        }
        softmax(&mut scores);
        scores
    }
}

/// Turns log scores into chances that sum to 1.
pub(super) fn softmax(scores: &mut [f64]) {
    let top = scores.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    scores.iter_mut().for_each(|score| *score = (*score - top).exp());
    let sum: f64 = scores.iter().sum();
    scores.iter_mut().for_each(|score| *score /= sum);
}

/// Smoothed log chances of each of `bins` values, from blocks of counts by value and class.
fn normalised(cells: &[f64], bins: usize, classes: usize, extra: f64) -> Vec<f64> {
    let block = |block: &[f64]| -> Vec<f64> {
        let total = |class: usize| block[class..].iter().step_by(classes).map(|n| n + extra).sum();
        let totals: Vec<f64> = (0..classes).map(total).collect();
        block.iter().zip(totals.iter().cycle()).map(|(n, total)| ((n + extra) / total).ln()).collect()
    };
    cells.chunks(bins * classes).flat_map(block).collect()
}

/// The log density of each number under each class's normal curve.
fn normal_curves(numbers: &[f64], cells: &[f64], classes: usize) -> Vec<f64> {
    let step = (numbers[numbers.len() - 1] - numbers[0]) / (numbers.len() - 1) as f64;
    let curve = |class: usize| {
        let counts = || cells[class..].iter().step_by(classes).zip(numbers);
        let size = counts().map(|(n, _)| n).sum::<f64>().max(1.0);
        let mean = counts().map(|(n, x)| n * x).sum::<f64>() / size;
        let variance = counts().map(|(n, x)| n * (x - mean).powi(2)).sum::<f64>() / size;
        // A value stands for the whole step around it, which widens the curve.
        (mean, variance + step * step / 12.0)
    };
    let curves: Vec<(f64, f64)> = (0..classes).map(curve).collect();
    let density =
        |x: f64, (mean, variance): (f64, f64)| -0.5 * (variance.ln() + (x - mean).powi(2) / variance);
    numbers.iter().flat_map(|&x| curves.iter().map(move |&curve| density(x, curve))).collect()
}

/// The log of the gamma function at each multiple of a half, which is all that half-counts need.
struct HalfGamma(Vec<f64>);

impl HalfGamma {
    fn up_to(halves: usize) -> HalfGamma {
        let mut logs = vec![0.0, std::f64::consts::PI.sqrt().ln(), 0.0];
        (3..=halves + 2).for_each(|n| logs.push(logs[n - 2] + ((n - 2) as f64 / 2.0).ln()));
        HalfGamma(logs)
    }

    /// The log chance of a node's counts, with its chances integrated out.
    fn evidence(&self, cells: &[f64], bins: usize, classes: usize) -> f64 {
        let mut sum = 0.0;
        for (block, class) in cells.chunks(bins * classes).flat_map(|b| (0..classes).map(move |c| (b, c))) {
            let counts = || block[class..].iter().step_by(classes).map(|&n| n as usize);
            sum += counts().map(|n| self.0[2 * n + 1] - self.0[1]).sum::<f64>();
            sum += self.0[bins] - self.0[2 * counts().sum::<usize>() + bins];
        }
        sum
    }
}
