//! C4.5 (Quinlan 1993, with the 1996 correction for numbers): gain ratio, a branch for each value,
//! and pruning by a pessimistic estimate of the errors, with subtree raising.
//!
//! A branch for each word would leave nothing to learn from, so words are tested as short lists.

use super::histogram::{Histogram, bits, by_class, rest};
use super::tree::{Branches, Split, Tree};
use super::{Column, Costs, Sample, Table};

/// Two branches of a split must have this many rows.
const LEAST_BRANCH: f64 = 2.0;
/// The confidence factor, and the normal deviate that leaves that much in one tail.
const CONFIDENCE: f64 = 0.25;
const DEVIATE: f64 = 0.674_489_750_196_081_7;

pub(super) fn fit(sample: &Sample, costs: &Costs) -> Tree {
    let table = sample.table;
    // Weights are scaled to sum to the number of rows, which the error estimates take at its word.
    let counts = table.counts(&sample.rows);
    let weighted: f64 = counts.iter().enumerate().map(|(class, n)| n * costs.weight(class)).sum();
    let scale = sample.rows.len() as f64 / weighted.max(1.0);
    let weights = (0..counts.len()).map(|class| scale * costs.weight(class)).collect();
    let learner = Learner { table, costs, weights, error: scale / costs.of(0, counts.len() - 1) };
    let mut histogram = Histogram::default();
    let mut choose = |rows: &[u32], totals: &[f64]| learner.choose(sample, rows, totals, &mut histogram);
    let mut tree = Tree::grow(table, &sample.rows, costs, &mut choose);
    learner.collapse(&mut tree);
    learner.prune(&mut tree, &sample.rows);
    tree.label(costs, 0);
    tree
}

struct Learner<'a> {
    table: &'a Table,
    costs: &'a Costs,
    weights: Vec<f64>,
    /// The errors that one unit of cost counts as.
    error: f64,
}

/// A possible split, with its gain and the information in the split itself, both in bits over all rows.
struct Candidate {
    branches: Branches,
    gain: f64,
    spread: f64,
}

impl Learner<'_> {
    fn weighted<'a>(&'a self, counts: impl IntoIterator<Item = f64> + 'a) -> impl Iterator<Item = f64> + 'a {
        counts.into_iter().zip(&self.weights).map(|(n, weight)| n * weight)
    }

    fn weight(&self, counts: &[f64]) -> f64 {
        self.weighted(counts.iter().copied()).sum()
    }

    /// The best gain ratio among the splits of at least average gain.
    fn choose(
        &self,
        sample: &Sample,
        rows: &[u32],
        totals: &[f64],
        histogram: &mut Histogram,
    ) -> Option<Split> {
        let size = self.weight(totals);
        if size < 2.0 * LEAST_BRANCH {
            return None;
        }
        let classes = by_class(self.table, rows);
        let mut candidates = Vec::new();
        for (index, column) in sample.plain_columns() {
            histogram.count(column, &classes);
            candidates.extend(self.candidate(column, histogram, totals).map(|found| (index, found)));
        }
        let average = candidates.iter().map(|(_, found)| found.gain).sum::<f64>() / candidates.len() as f64;
        let mut best = (1e-6, None);
        for (column, Candidate { branches, gain, spread }) in candidates {
            if gain >= average - 1e-3 * size && gain / spread > best.0 + 1e-9 {
                best = (gain / spread, Some(Split { column, branches }));
            }
        }
        best.1
    }

    fn candidate(&self, column: &Column, histogram: &Histogram, totals: &[f64]) -> Option<Candidate> {
        let size = self.weight(totals);
        let before = bits(self.weighted(totals.iter().copied()));
        let gain = |part: &[f64], least: f64| {
            let weight = self.weight(part);
            let after =
                || bits(self.weighted(part.iter().copied())) + bits(self.weighted(rest(totals, part)));
            (weight.min(size - weight) >= least - 1e-9).then(|| before - after())
        };
        let weight_of = |code: u16| self.weighted(histogram.at(code).iter().map(|&n| f64::from(n)));
        let spread = |codes: &mut dyn Iterator<Item = &u16>| {
            let part: f64 = codes.flat_map(|&code| weight_of(code)).sum();
            bits([part, size - part])
        };
        if column.is_lexical() {
            let (codes, gain) = histogram.best_list(column, totals, |part| gain(part, LEAST_BRANCH))?;
            let spread = spread(&mut codes.iter());
            return (gain > 0.0).then_some(Candidate { branches: Branches::List(codes), gain, spread });
        }
        if matches!(column.scale, super::Scale::Number(_)) {
            let least = (0.1 * size / totals.len() as f64).clamp(LEAST_BRANCH, 25.0);
            let mut tried = 0.0f64;
            let (first, gain) = histogram.best_cut(|part| gain(part, least).inspect(|_| tried += 1.0))?;
            let (gain, spread) =
                (gain - tried.log2(), spread(&mut histogram.present.iter().filter(|&&c| c < first)));
            return (gain > 1e-6).then_some(Candidate { branches: Branches::From(first), gain, spread });
        }
        let sizes = || histogram.present.iter().map(|&code| weight_of(code).sum::<f64>());
        sizes().filter(|&size| size >= LEAST_BRANCH - 1e-9).nth(1)?;
        let after: f64 = histogram.present.iter().map(|&code| bits(weight_of(code))).sum();
        let branches = if column.is_ordered() {
            Branches::From(1)
        } else {
            Branches::Each(histogram.present.iter().copied().filter(|&code| code != 0).collect())
        };
        Some(Candidate { branches, gain: before - after, spread: bits(sizes()) })
    }

    fn errors(&self, counts: &[f64]) -> f64 {
        self.error * self.costs.total(counts, self.costs.decide(counts).into())
    }

    /// Undoes the splits that mend no training error, and returns the errors left.
    fn collapse(&self, tree: &mut Tree) -> f64 {
        let as_leaf = self.errors(&tree.counts);
        let below: f64 = tree.children.iter_mut().map(|child| self.collapse(child)).sum();
        if tree.split.is_some() && below < as_leaf - 1e-3 {
            return below;
        }
        tree.make_leaf();
        as_leaf
    }

    /// Replaces a subtree by a leaf or by its largest branch, where that is expected to do no worse.
    /// Returns the errors expected of what remains.
    fn prune(&self, tree: &mut Tree, rows: &[u32]) -> f64 {
        let as_leaf = self.expected(&tree.counts);
        let Some(split) = &tree.split else { return as_leaf };
        let parts = split.part(self.table, rows);
        let as_is: f64 =
            tree.children.iter_mut().zip(&parts).map(|(child, rows)| self.prune(child, rows)).sum();
        let weight = |branch: &usize| self.weight(&tree.children[*branch].counts);
        let largest = (0..parts.len()).max_by(|a, b| weight(a).total_cmp(&weight(b))).unwrap_or(0);
        let raised = self.expected_with(&tree.children[largest], rows);
        if as_leaf <= as_is.min(raised) + 0.1 {
            tree.make_leaf();
            return as_leaf;
        }
        if raised > as_is + 0.1 {
            return as_is;
        }
        *tree = tree.children.swap_remove(largest);
        tree.recount(self.table, rows);
        self.prune(tree, rows)
    }

    /// The errors expected of a subtree if all of `rows` went through it.
    fn expected_with(&self, tree: &Tree, rows: &[u32]) -> f64 {
        let Some(split) = &tree.split else { return self.expected(&self.table.counts(rows)) };
        let parts = split.part(self.table, rows);
        tree.children.iter().zip(parts).map(|(child, rows)| self.expected_with(child, &rows)).sum()
    }

    fn expected(&self, counts: &[f64]) -> f64 {
        let size = self.weight(counts);
        if size > 0.0 { upper_limit(size, self.errors(counts)) } else { 0.0 }
    }
}

/// The upper confidence limit on the errors among `size` rows, of which `errors` were seen.
fn upper_limit(size: f64, errors: f64) -> f64 {
    if errors < 1.0 {
        // The normal approximation fails near none, where the binomial limit is exact.
        let at_none = size * (1.0 - CONFIDENCE.powf(1.0 / size));
        return at_none + errors * (upper_limit(size, 1.0) - at_none);
    }
    if errors + 0.5 >= size {
        return size.max(errors);
    }
    let (rate, z2) = ((errors + 0.5) / size, DEVIATE * DEVIATE);
    let margin = DEVIATE * (rate * (1.0 - rate) / size + z2 / (4.0 * size * size)).sqrt();
    size * (rate + z2 / (2.0 * size) + margin) / (1.0 + z2 / size)
}
