//! Growing one rule by FOIL's information gain, test by test, and cutting it back (Cohen 1995).

use super::histogram::Histogram;
use super::{Codes, Rule, Sample, Scale, Test};

/// The rows that a rule should not take, then those that it should.
pub(super) type Sides = [Vec<u32>; 2];

/// Grows rules over a sample's columns.
pub(super) struct Grower<'a> {
    pub sample: &'a Sample<'a>,
    /// What a wanted row counts for, against 1 for an unwanted one.
    pub weight: f64,
    pub most_tests: usize,
    /// A test must leave this many wanted rows.
    pub least_rows: f64,
}

impl Grower<'_> {
    /// Adds the best test to `rule`, again and again, until it takes no unwanted row or nothing helps.
    pub fn grow(&self, mut rule: Rule, sides: &Sides) -> Rule {
        let table = self.sample.table;
        let mut sides = [0, 1].map(|side| rule.matches(table, &sides[side]));
        let mut histogram = Histogram::default();
        while !sides[0].is_empty() && rule.tests.len() < self.most_tests {
            let Some(test) = self.best_test(&sides, &mut histogram) else { break };
            sides.iter_mut().for_each(|rows| test.filter(table, rows));
            rule.tests.push(test);
        }
        rule
    }

    fn best_test(&self, sides: &Sides, histogram: &mut Histogram) -> Option<Test> {
        let totals = [0, 1].map(|side| sides[side].len() as f64);
        let purity = |[bad, good]: [f64; 2]| (self.weight * good + 1.0) / (self.weight * good + bad + 1.0);
        let before = purity(totals);
        let mut best = (0.0, None);
        for &index in &self.sample.columns {
            let column = &self.sample.table.columns[index];
            histogram.count(column, sides);
            let mut offer = |taken: [f64; 2], codes: &dyn Fn() -> Codes| {
                if taken[1] >= self.least_rows && purity(taken) > before {
                    let gain = taken[1] * (purity(taken) / before).log2();
                    if gain > best.0 {
                        best = (gain, Some(Test { column: index, codes: codes() }));
                    }
                }
            };
            let others = |taken: [f64; 2]| [totals[0] - taken[0], totals[1] - taken[1]];
            let sum = |codes: &[u16]| {
                let mut taken = [0.0; 2];
                codes.iter().for_each(|&code| histogram.add(code, &mut taken));
                taken
            };
            match &column.scale {
                Scale::Flag | Scale::Number(_) => {
                    let mut below = [0.0; 2];
                    for pair in histogram.present.windows(2) {
                        histogram.add(pair[0], &mut below);
                        offer(below, &|| Codes::Between(0, pair[0]));
                        offer(others(below), &|| Codes::Between(pair[1], u16::MAX));
                    }
                }
                Scale::Category { terms, .. } => {
                    for term in terms {
                        let taken = sum(&term.codes);
                        offer(taken, &|| Codes::In(term.codes.clone()));
                        offer(others(taken), &|| Codes::NotIn(term.codes.clone()));
                    }
                }
                Scale::Words(_) => {
                    for &code in histogram.present.iter().filter(|&&code| code != 0) {
                        offer(sum(&[code]), &|| Codes::In(vec![code]));
                    }
                }
            }
        }
        best.1
    }

    /// Keeps the first tests of `rule`, as many as give the most `worth` on rows that it was not grown
    /// on. `worth` sees the weights of the unwanted and of the wanted rows taken. Returns the best worth.
    pub fn prune(&self, rule: &mut Rule, sides: &Sides, worth: impl Fn(f64, f64) -> f64) -> f64 {
        let mut sides = sides.clone();
        let mut best = (f64::NEG_INFINITY, 0);
        for (index, test) in rule.tests.iter().enumerate() {
            sides.iter_mut().for_each(|rows| test.filter(self.sample.table, rows));
            let worth = worth(sides[0].len() as f64, self.weight * sides[1].len() as f64);
            if worth > best.0 {
                best = (worth, index + 1);
            }
        }
        rule.tests.truncate(best.1);
        best.0
    }

    /// Adds to each list of `rule` the other words or tags with which it is clearly right more than wrong.
    pub fn widen(&self, mut rule: Rule, sides: &Sides) -> Rule {
        let table = self.sample.table;
        let mut histogram = Histogram::default();
        for index in 0..rule.tests.len() {
            let mut others = rule.clone();
            let Test { column, codes: Codes::In(mut codes) } = others.tests.remove(index) else { continue };
            let column = &table.columns[column];
            histogram.count(column, &[0, 1].map(|side| others.matches(table, &sides[side])));
            for group in column.groups(&histogram.present).into_iter().filter(|_| column.width() == 1) {
                let added: Vec<u16> = group.iter().copied().filter(|code| !codes.contains(code)).collect();
                let mut taken = [0.0; 2];
                added.iter().for_each(|&code| histogram.add(code, &mut taken));
                let [bad, good] = [taken[0], self.weight * taken[1]];
                if good - bad > 2.0 * (good + bad).sqrt() {
                    codes.extend(added);
                }
            }
            codes.sort_unstable();
            rule.tests[index].codes = Codes::In(codes);
        }
        rule
    }
}

/// Two thirds of each side to grow a rule on, and one third to prune it on.
pub(super) fn split(sides: &Sides, rng: &mut impl rand::Rng) -> (Sides, Sides) {
    let (mut grow, mut prune) = (Sides::default(), Sides::default());
    for side in 0..2 {
        // One of every three neighbours, which keeps the rows in order and the shares exact.
        for three in sides[side].chunks(3) {
            let held = if sides[side].len() < 3 { 3 } else { rng.next_u32() as usize % 3 };
            for (index, &row) in three.iter().enumerate() {
                let part = if index == held { &mut prune } else { &mut grow };
                part[side].push(row);
            }
        }
    }
    (grow, prune)
}
