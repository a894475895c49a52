//! Columns as a few unordered values: numbers are cut into the intervals that tell the classes apart
//! (Fayyad and Irani 1993).

use super::histogram::{Histogram, bits, rest};
use super::{Column, Sample};

/// A column whose codes fall into bins.
pub(super) struct Discrete<'a> {
    codes: &'a [u16],
    bin_of: Vec<u16>,
    pub bins: usize,
}

impl<'a> Discrete<'a> {
    /// A bin for each code.
    pub fn plain(column: &'a Column) -> Discrete<'a> {
        let bins = column.cardinality();
        Discrete { codes: &column.codes, bin_of: (0..=u16::MAX).take(bins).collect(), bins }
    }

    /// As [`Discrete::plain`], but that numbers are cut by the classes of the sample's rows.
    pub fn new(sample: &Sample, column: &'a Column) -> Discrete<'a> {
        if column.numbers().is_none() {
            return Discrete::plain(column);
        }
        let mut histogram = Histogram::of(sample.table, column, &sample.rows);
        let mut cuts = Vec::new();
        let mut intervals = vec![histogram.present.clone()];
        while let Some(codes) = intervals.pop() {
            histogram.present = codes;
            if let Some(cut) = worthwhile_cut(&histogram, sample.table.classes.len()) {
                let (below, above) = histogram.present.iter().partition(|&&code| code < cut);
                intervals.extend([below, above]);
                cuts.push(cut);
            }
        }
        let bin = |code: u16| cuts.iter().filter(|&&cut| cut <= code).count() as u16;
        let bin_of = (0..=u16::MAX).take(column.cardinality()).map(bin).collect();
        Discrete { codes: &column.codes, bin_of, bins: cuts.len() + 1 }
    }

    pub fn at(&self, row: u32) -> usize {
        usize::from(self.bin_of[usize::from(self.codes[row as usize])])
    }

    /// The bin of each of `rows`.
    pub fn of(&self, rows: &[u32]) -> Vec<u16> {
        rows.iter().map(|&row| self.at(row) as u16).collect()
    }
}

/// The best cut among the histogram's codes, if it saves more bits than it takes to describe.
fn worthwhile_cut(histogram: &Histogram, classes: usize) -> Option<u16> {
    let sum = |end: u16| {
        let mut counts = vec![0.0; classes];
        histogram.present.iter().filter(|&&code| code < end).for_each(|&c| histogram.add(c, &mut counts));
        counts
    };
    let totals = sum(u16::MAX);
    let before = bits(totals.iter().copied());
    let (cut, gain) = histogram
        .best_cut(|below| Some(before - bits(below.iter().copied()) - bits(rest(&totals, below))))?;
    let below = sum(cut);
    let above: Vec<f64> = rest(&totals, &below).collect();
    let kinds = |counts: &[f64]| counts.iter().filter(|&&n| n > 0.0).count() as f64;
    let code_book =
        |counts: &[f64]| kinds(counts) * bits(counts.iter().copied()) / counts.iter().sum::<f64>();
    let price = ((histogram.present.len() - 1) as f64).log2() + (3f64.powf(kinds(&totals)) - 2.0).log2()
        - (code_book(&totals) - code_book(&below) - code_book(&above));
    (gain > price.max(1e-9)).then_some(cut)
}
