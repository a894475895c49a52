//! Making learned rules easier to read, without changing what they predict on the corpus.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::histogram::Histogram;
use super::rule::{row_list, row_set};
use super::wording::Condition;
use super::{Codes, Column, Rule, RuleList, Sample, Scale, Table, Test};

/// Drops the tests, the listed values and the rules that decide nothing.
///
/// A tree's paths repeat every test that led to them, and most say only that an earlier rule did not match.
pub(super) fn tidy(list: &mut RuleList, sample: &Sample) {
    let table = sample.table;
    let mut predicted = vec![FixedBitSet::with_capacity(table.gold.len()); table.classes.len()];
    for (&row, class) in sample.rows.iter().zip(list.predict(table, &sample.rows)) {
        predicted[usize::from(class)].insert(row as usize);
    }
    let mut covers = Covers { sample, known: FxHashMap::default() };
    let mut open = row_set(table, &sample.rows);
    list.rules.retain_mut(|rule| {
        if covers.of(&open, rule.tests.iter()).is_clear() {
            return false;
        }
        let harmless = &predicted[usize::from(rule.class)];
        for index in (0..rule.tests.len()).rev() {
            let others = rule.tests[..index].iter().chain(&rule.tests[index + 1..]);
            let without = covers.of(&open, others);
            if without.is_subset(harmless) && rule.tests.len() > 1 {
                rule.tests.remove(index);
            } else {
                shorten(table, &mut rule.tests[index], &without, harmless);
            }
        }
        let decided = covers.of(&open, rule.tests.iter());
        state_reach(table, rule, &decided);
        open.difference_with(&decided);
        true
    });
    while list.rules.last().is_some_and(|rule: &Rule| rule.class == list.default) {
        list.rules.pop();
    }
}

/// A written rule matches inside a word only if it mentions `inside`. This adds the test that makes a
/// learned one say the same: either value if it decides junctures inside words, else only between them.
pub(super) fn state_reach(table: &Table, rule: &mut Rule, decided: &FixedBitSet) {
    let Some(column) = table.columns.iter().position(|column| column.feature.expression == "inside") else {
        return;
    };
    if !rule.tests.iter().any(|test| table.columns[test.column].feature.mentions("inside")) {
        let reaches = decided.ones().any(|row| table.places[row].inside);
        rule.tests.push(Test { column, codes: Codes::Between(0, reaches.into()) });
    }
}

/// Words a list test as briefly as it can, given the `rows` that pass its rule's other tests.
fn shorten(table: &Table, test: &mut Test, rows: &FixedBitSet, harmless: &FixedBitSet) {
    let column = &table.columns[test.column];
    if column.is_ordered() || column.width() > 1 {
        return;
    }
    let (taken, refused): (Vec<u32>, Vec<u32>) = row_list(rows).iter().partition(|&&r| test.passes(table, r));
    let harmful: Vec<u32> = refused.into_iter().filter(|&row| !harmless[row as usize]).collect();
    let [wanted, unwanted] = [taken, harmful].map(|rows| Histogram::of(table, column, &rows).present);
    let listing = |codes: &[u16], others: &[u16]| {
        (!codes.is_empty() && !codes.contains(&0)).then(|| round_out(column, codes, others))
    };
    let may_turn = !column.is_lexical();
    let is_positive = matches!(test.codes, Codes::In(_));
    let positive = listing(&wanted, &unwanted).filter(|_| is_positive || may_turn).map(Codes::In);
    let negative = listing(&unwanted, &wanted).filter(|_| !is_positive).map(Codes::NotIn);
    let length =
        |codes: &Codes| Condition::of(table, &Test { column: test.column, codes: codes.clone() }).text.len();
    if let Some(codes) = positive.into_iter().chain(negative).min_by_key(length) {
        test.codes = codes;
    }
}

/// Adds the codes that let a list be written as whole terms (`obl`, with no exception for `obl:tmod`),
/// where none of them is among `others`.
fn round_out(column: &Column, codes: &[u16], others: &[u16]) -> Vec<u16> {
    let mut all = codes.to_vec();
    if let Scale::Category { terms, .. } = &column.scale {
        let free = || terms.iter().filter(|term| !term.codes.iter().any(|code| others.contains(code)));
        for code in codes {
            let widest = free().filter(|term| term.codes.contains(code)).max_by_key(|term| term.codes.len());
            all.extend(widest.iter().flat_map(|term| &term.codes));
        }
    }
    all.sort_unstable();
    all.dedup();
    all
}

/// The rows that pass each test, kept since the paths of a tree share most of theirs.
struct Covers<'a> {
    sample: &'a Sample<'a>,
    known: FxHashMap<Test, FixedBitSet>,
}

impl Covers<'_> {
    fn of<'t>(&mut self, open: &FixedBitSet, tests: impl Iterator<Item = &'t Test>) -> FixedBitSet {
        let mut rows = open.clone();
        for test in tests {
            rows.intersect_with(self.known.entry(test.clone()).or_insert_with(|| {
                let mut passing = self.sample.rows.clone();
                test.filter(self.sample.table, &mut passing);
                row_set(self.sample.table, &passing)
            }));
        }
        rows
    }
}
