//! The feature table: a row a juncture, a column a feature, every cell a small code.

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use rustc_hash::FxHashSet;
use smol_str::SmolStr;

use super::Feature;
use crate::text::Label;

/// Labelled junctures, described by features.
#[derive(Clone, Debug)]
pub struct Table {
    pub columns: Vec<Column>,
    /// The labels that occur, weakest first. A class is an index into them.
    pub classes: Vec<Label>,
    /// Each row's class.
    pub gold: Vec<u8>,
    /// Where each row came from, in text order.
    pub places: Vec<Place>,
}

/// The juncture behind a row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    /// Rows of one text share this number, and never part between training and testing.
    pub text: u32,
    pub sentence: u32,
    pub juncture: u32,
    pub inside: bool,
}

/// One feature's values. Code 0 is a missing value, or a false flag.
#[derive(Clone, Debug)]
pub struct Column {
    pub feature: Feature,
    pub scale: Scale,
    /// [`Column::width`] codes a row.
    pub codes: Vec<u16>,
}

/// What the codes of a column stand for, from code 1 up.
#[derive(Clone, Debug, PartialEq)]
pub enum Scale {
    Flag,
    /// The least value of each code, ascending.
    Number(Vec<f64>),
    /// A closed class, such as tags.
    Category {
        values: Vec<SmolStr>,
        terms: Vec<Term>,
    },
    /// An open class, such as word forms. A set-valued feature has several a row.
    Words(Vec<SmolStr>),
}

/// What may follow `=` in a test of a category, with the codes that pass: `nsubj` takes `nsubj:pass`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Term {
    /// As rules write it, quoted if need be.
    pub name: SmolStr,
    pub codes: Vec<u16>,
}

impl Column {
    /// How many codes there are, 0 included.
    pub fn cardinality(&self) -> usize {
        1 + match &self.scale {
            Scale::Flag => 1,
            Scale::Number(floors) => floors.len(),
            Scale::Category { values, .. } | Scale::Words(values) => values.len(),
        }
    }

    /// The codes a row: 1, but for a set-valued feature.
    pub fn width(&self) -> usize {
        self.feature.members.len().max(1)
    }

    /// The codes of one row.
    pub fn cell(&self, row: u32) -> &[u16] {
        let width = self.width();
        &self.codes[row as usize * width..][..width]
    }

    /// Whether tests compare its codes by size.
    pub fn is_ordered(&self) -> bool {
        matches!(self.scale, Scale::Flag | Scale::Number(_))
    }

    pub fn is_lexical(&self) -> bool {
        matches!(self.scale, Scale::Words(_))
    }

    /// The sets of codes that one name in a list stands for: a category's terms, or each of `words`.
    pub(super) fn groups<'a>(&'a self, words: &'a [u16]) -> Vec<&'a [u16]> {
        match &self.scale {
            Scale::Category { terms, .. } => terms.iter().map(|term| &term.codes[..]).collect(),
            _ => words.chunks(1).filter(|code| code[0] != 0).collect(),
        }
    }

    /// The number that each code stands for, if the column is numeric. A missing value counts as one
    /// less than the least: that there is no word is information, and not an unknown.
    pub fn numbers(&self) -> Option<Vec<f64>> {
        let Scale::Number(floors) = &self.scale else { return None };
        Some(floors.first().map(|least| least - 1.0).into_iter().chain(floors.iter().copied()).collect())
    }

    /// A code as people read it; empty where the value is missing.
    pub fn value(&self, code: u16) -> String {
        match (&self.scale, usize::from(code).checked_sub(1)) {
            (Scale::Flag, index) => index.is_some().to_string(),
            (_, None) => String::new(),
            (Scale::Number(floors), Some(index)) => floors[index].to_string(),
            (Scale::Category { values, .. } | Scale::Words(values), Some(index)) => values[index].to_string(),
        }
    }
}

impl Table {
    /// Every row, and every column that does not repeat an earlier one.
    pub fn all(&self) -> Sample<'_> {
        self.with_columns(0..self.columns.len())
    }

    /// Every row, and the columns of these features.
    pub fn with_features(&self, features: &[Feature]) -> Sample<'_> {
        self.with_columns((0..self.columns.len()).filter(|&c| features.contains(&self.columns[c].feature)))
    }

    /// A pack with no morphemes gives `tag` and `first.tag` the same values, and one of the two will do.
    fn with_columns(&self, wanted: impl Iterator<Item = usize>) -> Sample<'_> {
        let mut columns: Vec<usize> = Vec::new();
        for index in wanted {
            if columns.iter().all(|&earlier| self.columns[earlier].codes != self.columns[index].codes) {
                columns.push(index);
            }
        }
        Sample { table: self, columns, rows: (0..self.gold.len() as u32).collect() }
    }

    /// The column of the feature with this expression. A feature that never varies has none.
    pub fn column(&self, expression: &str) -> Option<&Column> {
        self.columns.iter().find(|column| column.feature.expression == expression)
    }

    pub fn class(&self, row: u32) -> usize {
        usize::from(self.gold[row as usize])
    }

    /// How many of these rows each class has.
    pub fn counts(&self, rows: &[u32]) -> Vec<f64> {
        let mut counts = vec![0.0; self.classes.len()];
        rows.iter().for_each(|&row| counts[self.class(row)] += 1.0);
        counts
    }
}

/// Some rows and columns of a table: what a learner is shown.
#[derive(Clone, Debug)]
pub struct Sample<'a> {
    pub table: &'a Table,
    pub columns: Vec<usize>,
    /// Ascending.
    pub rows: Vec<u32>,
}

impl<'a> Sample<'a> {
    /// The same columns, and other rows.
    pub fn with_rows(&self, rows: Vec<u32>) -> Sample<'a> {
        Sample { table: self.table, columns: self.columns.clone(), rows }
    }

    /// The same rows, and the columns that pass.
    pub fn keeping(&self, keep: impl Fn(&Column) -> bool) -> Sample<'a> {
        let columns = self.columns.iter().copied().filter(|&c| keep(&self.table.columns[c])).collect();
        Sample { table: self.table, columns, rows: self.rows.clone() }
    }

    /// Its columns that hold one value a row, each with its index in the table.
    pub fn plain_columns(&self) -> impl Iterator<Item = (usize, &'a Column)> {
        let table = self.table;
        self.columns.iter().map(move |&c| (c, &table.columns[c])).filter(|(_, column)| column.width() == 1)
    }

    /// The rows to train on and the rows held out, for each of `count` folds that keep texts whole.
    pub fn folds(&self, count: usize, seed: u64) -> impl Iterator<Item = (Sample<'a>, Vec<u32>)> {
        let text = |row: u32| self.table.places[row as usize].text;
        let fold_of = deal(self.rows.iter().map(|&row| text(row)), count, seed);
        (0..count).map(move |fold| {
            let (held, rest) = self.rows.iter().partition(|&&row| fold_of[text(row) as usize] == fold);
            (self.with_rows(rest), held)
        })
    }

    /// How many different texts its rows come from.
    pub fn texts(&self) -> usize {
        self.rows.iter().map(|&row| self.table.places[row as usize].text).collect::<FxHashSet<_>>().len()
    }

    /// The rows to train on, and one part in `parts` held out.
    pub fn hold_out(&self, parts: usize, seed: u64) -> (Sample<'a>, Vec<u32>) {
        self.folds(parts, seed).next().unwrap_or_else(|| (self.clone(), Vec::new()))
    }
}

/// Deals texts evenly into `count` folds. The result is indexed by a text's number.
pub(super) fn deal(texts: impl Iterator<Item = u32>, count: usize, seed: u64) -> Vec<usize> {
    let mut texts: Vec<u32> = texts.collect();
    texts.sort_unstable();
    texts.dedup();
    let mut fold_of = vec![0; texts.last().map_or(0, |&last| last as usize + 1)];
    texts.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
    texts.iter().enumerate().for_each(|(turn, &text)| fold_of[text as usize] = turn % count.max(1));
    fold_of
}
