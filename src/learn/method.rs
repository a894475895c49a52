//! The three learners whose results are rules, behind one call.

use super::simplify::simplify;
use super::{Costs, RuleList, Sample, c45, cart, ripper};

/// A rule learner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Method {
    /// A decision tree with a branch for each tag, chosen by gain ratio
    C45,
    /// A decision tree of yes-or-no questions, sized by cross-validation
    #[default]
    Cart,
    /// A list of short rules, found one at a time
    Ripper,
}

impl Method {
    /// Its name in print.
    pub fn title(self) -> &'static str {
        match self {
            Method::C45 => "C4.5",
            Method::Cart => "CART",
            Method::Ripper => "RIPPER",
        }
    }
}

/// How to learn rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Learner {
    pub method: Method,
    /// The most rules, counting the last, which gives the default label.
    pub max_rules: usize,
    /// Whether classes are weighted for the best F1, or every error counts the same.
    pub weighted: bool,
    pub seed: u64,
}

impl Default for Learner {
    fn default() -> Learner {
        Learner { method: Method::default(), max_rules: 100, weighted: true, seed: 1 }
    }
}

impl Learner {
    /// Learns rules from a sample.
    pub fn fit(&self, sample: &Sample) -> RuleList {
        self.fit_with(sample, &self.costs(sample))
    }

    /// The cost of each mistake. Weights come from the F1 of a small tree on a quarter of the texts.
    pub fn costs(&self, sample: &Sample) -> Costs {
        let table = sample.table;
        if !self.weighted {
            return Costs::equal(table.classes.len());
        }
        let (train, held) = sample.hold_out(4, self.seed);
        let gold: Vec<u8> = held.iter().map(|&row| table.gold[row as usize]).collect();
        Costs::from_f1(&table.classes, &cart::quick_chances(&train, &held), &gold)
    }

    /// Learns rules from a sample, with costs that are already known.
    pub fn fit_with(&self, sample: &Sample, costs: &Costs) -> RuleList {
        let most = self.max_rules.saturating_sub(1);
        let mut list = match self.method {
            Method::C45 => c45::fit(sample, costs).rules(costs, most),
            Method::Cart => cart::fit(sample, costs, self.seed).rules(costs, most),
            Method::Ripper => ripper::fit(sample, costs, most, self.seed),
        };
        simplify(&mut list, sample, costs);
        list
    }

    /// Trains on a sample and gives the classes of `rows`. With no limit on rules, the learner is judged
    /// as it was published, and nothing is simplified for a reader.
    pub(super) fn classify(&self, sample: &Sample, costs: &Costs, rows: &[u32]) -> Vec<u8> {
        let tree = match (self.method, self.max_rules) {
            (Method::C45, usize::MAX) => c45::fit(sample, costs),
            (Method::Cart, usize::MAX) => cart::fit(sample, costs, self.seed),
            (Method::Ripper, most @ usize::MAX) => {
                return ripper::fit(sample, costs, most, self.seed).predict(sample.table, rows);
            }
            _ => return self.fit_with(sample, costs).predict(sample.table, rows),
        };
        rows.iter().map(|&row| tree.leaf_of(sample.table, row).class).collect()
    }
}
