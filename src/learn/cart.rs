//! CART (Breiman et al. 1984): binary splits by Gini impurity, pruned by cross-validated cost-complexity.

use rayon::prelude::*;

use super::histogram::{Histogram, by_class};
use super::tree::{Branches, Split, Tree};
use super::{Costs, Sample};

const FOLDS: usize = 4;

/// The tree whose size cross-validation prefers.
pub(super) fn fit(sample: &Sample, costs: &Costs, seed: u64) -> Tree {
    let prices: Vec<f64> = (0..20).map(|step| 0.5 * 1.35f64.powi(step)).collect();
    let held_out_costs = |(train, held): &(Sample, Vec<u32>)| -> Vec<f64> {
        let mut tree = grow(train, costs, 1);
        let cost_at = |&price: &f64| {
            // A higher price only prunes further, so each tree starts from the last.
            tree = tree.pruned(costs, price).0;
            let guess = |row: u32| tree.leaf_of(sample.table, row).class.into();
            held.iter().map(|&row| costs.of(sample.table.class(row), guess(row))).sum()
        };
        prices.iter().map(cost_at).collect()
    };
    let folds: Vec<_> = sample.folds(FOLDS, seed).collect();
    let (tree, by_fold): (Tree, Vec<Vec<f64>>) =
        rayon::join(|| grow(sample, costs, 1), || folds.par_iter().map(held_out_costs).collect());
    let total = |step: usize| by_fold.iter().map(|costs| costs[step]).sum::<f64>();
    // Among equals the lowest price wins: a corpus too small to judge by keeps its rules.
    let best = (0..prices.len()).min_by(|&a, &b| total(a).total_cmp(&total(b))).unwrap_or(0);
    tree.pruned(costs, prices[best]).0
}

/// For each of `rows`, the chance of each class by a small tree that is grown on `train` and not pruned.
pub(super) fn quick_chances(train: &Sample, rows: &[u32]) -> Vec<Vec<f64>> {
    let tree = grow(train, &Costs::equal(train.table.classes.len()), 4);
    let chances = |&row: &u32| {
        let leaf = tree.leaf_of(train.table, row);
        leaf.counts.iter().map(|n| n / leaf.size().max(1.0)).collect()
    };
    rows.iter().map(chances).collect()
}

/// Grows a tree. The higher `caution`, the larger its leaves and the surer its splits.
fn grow(sample: &Sample, costs: &Costs, caution: usize) -> Tree {
    let table = sample.table;
    let least_leaf = ((sample.rows.len() as f64).sqrt() / 24.0 * caution as f64).max(2.0);
    let mut histogram = Histogram::default();
    let mut choose = |rows: &[u32], totals: &[f64]| {
        let size = rows.len() as f64;
        if size < 2.0 * least_leaf {
            return None;
        }
        let classes = by_class(table, rows);
        let before = impurity(totals.iter().copied());
        // Scaled as chi-squared is, then to bits, so that a list of values can pay for its length.
        let to_bits = size / before / (2.0 * std::f64::consts::LN_2);
        let gain = |part: &[f64]| {
            let rows: f64 = part.iter().sum();
            let after = || impurity(part.iter().copied()) + impurity(super::histogram::rest(totals, part));
            (rows.min(size - rows) >= least_leaf).then(|| (before - after()) * to_bits)
        };
        let mut best = (2.0 * caution as f64, None);
        for (index, column) in sample.plain_columns() {
            histogram.count(column, &classes);
            let found = if column.is_ordered() {
                let price = (histogram.present.len() as f64).log2() / 2.0;
                histogram.best_cut(gain).map(|(first, gain)| (Branches::From(first), gain - price))
            } else {
                histogram.best_list(column, totals, gain).map(|(codes, gain)| (Branches::List(codes), gain))
            };
            if let Some((branches, gain)) = found.filter(|(_, gain)| *gain > best.0) {
                best = (gain, Some(Split { column: index, branches }));
            }
        }
        best.1
    };
    Tree::grow(table, &sample.rows, costs, &mut choose)
}

/// Gini impurity for ordered classes, times the rows: summed over each "this class or a weaker one".
fn impurity(counts: impl Iterator<Item = f64> + Clone) -> f64 {
    let size: f64 = counts.clone().sum();
    let (_, sum) =
        counts.fold((0.0, 0.0), |(up_to, sum), n| (up_to + n, sum + (up_to + n) * (size - up_to - n)));
    sum / size
}
