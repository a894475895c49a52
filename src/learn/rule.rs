//! What the learners produce: an ordered list of rules, each a conjunction of tests on a table's columns.

use fixedbitset::FixedBitSet;

use super::Table;

/// One test of one column.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Test {
    pub column: usize,
    pub codes: Codes,
}

/// The codes that pass a test. Lists are ascending and never hold 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Codes {
    /// Both ends included. A missing value is below every other.
    Between(u16, u16),
    In(Vec<u16>),
    /// A missing value passes, and so does one that the corpus never had.
    NotIn(Vec<u16>),
}

impl Codes {
    pub(super) fn has(&self, code: u16) -> bool {
        match self {
            Codes::Between(low, high) => (*low..=*high).contains(&code),
            Codes::In(list) => list.binary_search(&code).is_ok(),
            Codes::NotIn(list) => list.binary_search(&code).is_err(),
        }
    }

    /// The codes that pass both of two tests of one column.
    pub(super) fn and(&self, other: &Codes) -> Codes {
        match (self, other) {
            (Codes::In(list), other) | (other, Codes::In(list)) => {
                Codes::In(list.iter().copied().filter(|&code| other.has(code)).collect())
            }
            (Codes::NotIn(a), Codes::NotIn(b)) => {
                let mut list = [&a[..], &b[..]].concat();
                list.sort_unstable();
                list.dedup();
                Codes::NotIn(list)
            }
            (Codes::Between(a, b), Codes::Between(c, d)) => Codes::Between(*a.max(c), *b.min(d)),
            _ => unreachable!("a column is ordered or it is not"),
        }
    }
}

impl Test {
    /// A set passes `In` if any of its members does, and `NotIn` if all do.
    pub fn passes(&self, table: &Table, row: u32) -> bool {
        let mut cell = table.columns[self.column].cell(row).iter().map(|&code| self.codes.has(code));
        if matches!(self.codes, Codes::NotIn(_)) { cell.all(|has| has) } else { cell.any(|has| has) }
    }

    /// Drops the rows that fail.
    pub(super) fn filter(&self, table: &Table, rows: &mut Vec<u32>) {
        let column = &table.columns[self.column];
        match &self.codes {
            Codes::In(list) | Codes::NotIn(list) if column.width() == 1 && rows.len() > 256 => {
                let wanted = matches!(self.codes, Codes::In(_));
                let mut passes = vec![!wanted; column.cardinality()];
                list.iter().for_each(|&code| passes[usize::from(code)] = wanted);
                rows.retain(|&row| passes[usize::from(column.codes[row as usize])]);
            }
            &Codes::Between(low, high) => {
                rows.retain(|&row| (low..=high).contains(&column.codes[row as usize]))
            }
            _ => rows.retain(|&row| self.passes(table, row)),
        }
    }
}

/// Tests that must all pass, and the class that they give.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Rule {
    pub tests: Vec<Test>,
    pub class: u8,
}

impl Rule {
    /// Those of `rows` that pass every test.
    pub fn matches(&self, table: &Table, rows: &[u32]) -> Vec<u32> {
        let mut rows = rows.to_vec();
        self.tests.iter().for_each(|test| test.filter(table, &mut rows));
        rows
    }
}

/// Rules of which the first that matches decides, and the class where none does.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RuleList {
    pub rules: Vec<Rule>,
    pub default: u8,
}

impl RuleList {
    /// The rows that each rule decides, then those left to the default.
    pub fn decided(&self, table: &Table, rows: &[u32]) -> Vec<Vec<u32>> {
        let mut open = rows.to_vec();
        let mut taken = FixedBitSet::with_capacity(table.gold.len());
        let mut decided = Vec::new();
        for rule in &self.rules {
            let matched = rule.matches(table, &open);
            taken.extend(matched.iter().map(|&row| row as usize));
            open.retain(|&row| !taken[row as usize]);
            decided.push(matched);
        }
        decided.push(open);
        decided
    }

    /// The class of each of `rows`.
    pub fn predict(&self, table: &Table, rows: &[u32]) -> Vec<u8> {
        let mut classes = vec![self.default; table.gold.len()];
        for (rule, decided) in self.rules.iter().zip(self.decided(table, rows)) {
            decided.iter().for_each(|&row| classes[row as usize] = rule.class);
        }
        rows.iter().map(|&row| classes[row as usize]).collect()
    }

    /// Removes the rules that decide none of `rows`.
    pub(super) fn drop_idle(&mut self, table: &Table, rows: &[u32]) {
        let mut decided = self.decided(table, rows).into_iter();
        self.rules.retain(|_| decided.next().is_some_and(|rows| !rows.is_empty()));
    }
}

/// Rows as a set over the whole table.
pub(super) fn row_set(table: &Table, rows: &[u32]) -> FixedBitSet {
    let mut set = FixedBitSet::with_capacity(table.gold.len());
    rows.iter().for_each(|&row| set.insert(row as usize));
    set
}

/// The members of a set of rows, ascending.
pub(super) fn row_list(set: &FixedBitSet) -> Vec<u32> {
    set.ones().map(|row| row as u32).collect()
}
