//! Making learned rules short enough to read, as Quinlan's C4.5rules does: a test, a listed value or a
//! whole rule stays only if it earns its place.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::rule::row_set;
use super::wording::Condition;
use super::{Codes, Costs, Rule, RuleList, Sample, Table, Test};

/// What a test must save, as a share of the cost of having no rules. It is about a hundredth of a point of F1.
const PRICE: f64 = 2e-4;

/// Shortens a list from its last rule to its first, twice, since a wider rule leaves later ones less to do.
pub(super) fn simplify(list: &mut RuleList, sample: &Sample, costs: &Costs) {
    let table = sample.table;
    let mut editor =
        Editor::new(sample, PRICE * costs.total(&table.counts(&sample.rows), list.default.into()));
    let all = row_set(table, &sample.rows);
    for _ in 0..2 {
        let mut decided = list.decided(table, &sample.rows);
        // The rows that no earlier rule takes, and what the later rules make of them.
        let mut open = row_set(table, &decided.pop().unwrap_or_default());
        let mut later = vec![list.default; table.gold.len()];
        for (index, rows) in decided.iter().enumerate().rev() {
            open.extend(rows.iter().map(|&row| row as usize));
            let rule = &mut list.rules[index];
            let class = rule.class;
            let cost = |row: usize, class: u8| costs.of(table.gold[row].into(), class.into());
            if editor.edit(rule, &open, &|row| cost(row, later[row]) - cost(row, class)) > 0.0 {
                editor.cover(&all, &rule.tests).ones().for_each(|row| later[row] = class);
            } else {
                list.rules.remove(index);
            }
        }
    }
    list.drop_idle(table, &sample.rows);
    let decided = list.decided(table, &sample.rows);
    list.rules.iter_mut().zip(decided).for_each(|(rule, decided)| state_reach(table, rule, &decided));
}

/// A written rule matches inside a word only if it mentions `inside`. This adds the test that makes a
/// learned one say the same: either value if it decides junctures inside words, else only between them.
pub(super) fn state_reach(table: &Table, rule: &mut Rule, decided: &[u32]) {
    let Some(column) = table.columns.iter().position(|column| column.feature.expression == "inside") else {
        return;
    };
    if !rule.tests.iter().any(|test| table.columns[test.column].feature.mentions("inside")) {
        let reaches = decided.iter().any(|&row| table.places[row as usize].inside);
        rule.tests.push(Test { column, codes: Codes::Between(0, reaches.into()) });
    }
}

/// What it saves for a rule to take a row.
type Gain<'a> = &'a dyn Fn(usize) -> f64;

/// Shortens one rule at a time.
pub(super) struct Editor<'a> {
    sample: &'a Sample<'a>,
    /// What a test must save. Each word of its text costs a third of that.
    price: f64,
    /// The rows that pass each test, kept since the paths of a tree share most of theirs.
    known: FxHashMap<Test, FixedBitSet>,
}

impl<'a> Editor<'a> {
    pub fn new(sample: &'a Sample<'a>, price: f64) -> Editor<'a> {
        Editor { sample, price: price.max(1e-6), known: FxHashMap::default() }
    }

    /// Shortens a rule that is shown the rows of `open`. Returns what it then saves, less its price.
    pub fn edit(&mut self, rule: &mut Rule, open: &FixedBitSet, gain: Gain) -> f64 {
        self.join(rule);
        for index in (0..rule.tests.len()).rev() {
            let test = rule.tests.remove(index);
            let rows = self.cover(open, &rule.tests);
            let (test, worth) = self.reworded(test, &rows, gain);
            if rule.tests.is_empty() || worth > rows.ones().map(gain).sum() {
                rule.tests.insert(index, test);
            }
        }
        self.cover(open, &rule.tests).ones().map(gain).sum::<f64>() - self.price * rule.tests.len() as f64
    }

    /// Makes one test of two on the same column, where that is no longer to write.
    fn join(&self, rule: &mut Rule) {
        let mut tests: Vec<Test> = Vec::new();
        for test in rule.tests.drain(..) {
            let is_plain = self.sample.table.columns[test.column].width() == 1;
            let joint = |(index, earlier): (usize, &Test)| {
                let joint = Test { column: test.column, codes: earlier.codes.and(&test.codes) };
                (self.fee(&joint) <= self.fee(earlier) + self.fee(&test)).then_some((index, joint))
            };
            let mut same =
                tests.iter().enumerate().filter(|(_, earlier)| is_plain && earlier.column == test.column);
            match same.find_map(joint) {
                Some((index, joint)) => tests[index] = joint,
                None => tests.push(test),
            }
        }
        rule.tests = tests;
    }

    fn fee(&self, test: &Test) -> f64 {
        self.price / 3.0 * Condition::of(self.sample.table, test).text.split(' ').count() as f64
    }

    /// The best of a test, a list of the values worth taking, and a list of those worth refusing; and what
    /// it saves on `rows`, less its fee.
    fn reworded(&self, test: Test, rows: &FixedBitSet, gain: Gain) -> (Test, f64) {
        let table = self.sample.table;
        let column = &table.columns[test.column];
        if column.width() > 1 {
            let saved: f64 = rows.ones().filter(|&row| test.passes(table, row as u32)).map(gain).sum();
            return (test, saved - self.price);
        }
        let mut gains = vec![0.0; column.cardinality()];
        rows.ones().for_each(|row| gains[usize::from(column.codes[row])] += gain(row));
        let met: Vec<u16> =
            (0..=u16::MAX).zip(&gains).filter(|(_, gain)| **gain != 0.0).map(|(code, _)| code).collect();
        let sum =
            |codes: &mut dyn Iterator<Item = &u16>| codes.map(|&code| gains[usize::from(code)]).sum::<f64>();
        let list = |takes: bool| {
            let sign = if takes { 1.0 } else { -1.0 };
            let mut groups = column.groups(&met);
            groups.retain(|group| group.iter().any(|&code| test.codes.has(code) == takes));
            groups.sort_by(|a, b| (sign * sum(&mut b.iter())).total_cmp(&(sign * sum(&mut a.iter()))));
            let mut listed: Vec<u16> = Vec::new();
            for group in groups {
                let added: Vec<u16> = group.iter().copied().filter(|code| !listed.contains(code)).collect();
                if sign * sum(&mut added.iter()) > self.price / 3.0 {
                    listed.extend(added);
                }
            }
            listed.sort_unstable();
            (!listed.is_empty()).then_some(if takes { Codes::In(listed) } else { Codes::NotIn(listed) })
        };
        // A list of words never stands for all the others, which another text would not have.
        let is_open = |takes: &bool| !column.is_lexical() || *takes == matches!(test.codes, Codes::In(_));
        let lists =
            [false, true].into_iter().filter(|_| !column.is_ordered()).filter(is_open).filter_map(list);
        let worth = |codes: Codes| {
            let test = Test { column: test.column, codes };
            let worth = sum(&mut met.iter().filter(|&&code| test.codes.has(code))) - self.fee(&test);
            (test, worth)
        };
        lists
            .map(worth)
            .fold(worth(test.codes.clone()), |best, next| if next.1 >= best.1 { next } else { best })
    }

    /// The rows of `open` that pass every test.
    fn cover(&mut self, open: &FixedBitSet, tests: &[Test]) -> FixedBitSet {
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
