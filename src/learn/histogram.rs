//! Class counts for each code of a column, from which every learner picks its tests.

use super::{Column, Table};

/// A reusable count of one column over some rows.
#[derive(Default)]
pub(super) struct Histogram {
    classes: usize,
    counts: Vec<u32>,
    /// The codes that occur, ascending.
    pub present: Vec<u16>,
}

impl Histogram {
    /// Counts a column of a table against its gold classes.
    pub fn of(table: &Table, column: &Column, rows: &[u32]) -> Histogram {
        let mut histogram = Histogram::default();
        histogram.count(column, &by_class(table, rows));
        histogram
    }

    /// Counts `column` over the rows of each class.
    pub fn count(&mut self, column: &Column, classes: &[Vec<u32>]) {
        for &code in &self.present {
            self.counts[usize::from(code) * self.classes..][..self.classes].fill(0);
        }
        self.present.clear();
        let (k, cardinality) = (classes.len(), column.cardinality());
        self.classes = k;
        self.counts.resize(self.counts.len().max(cardinality * k), 0);
        for (class, rows) in classes.iter().enumerate() {
            let counts = &mut self.counts[class..];
            if column.width() == 1 {
                let codes = &column.codes[..];
                rows.iter().for_each(|&row| counts[usize::from(codes[row as usize]) * k] += 1);
            } else {
                rows.iter().flat_map(|&row| column.cell(row)).for_each(|&c| counts[usize::from(c) * k] += 1);
            }
        }
        // Deep in a tree there are far fewer rows than words.
        if classes.iter().map(Vec::len).sum::<usize>() * 8 < cardinality {
            self.present.extend(classes.iter().flatten().flat_map(|&row| column.cell(row)));
            self.present.sort_unstable();
            self.present.dedup();
        } else {
            let cells = self.counts.chunks_exact(k).take(cardinality).zip(0..=u16::MAX);
            self.present.extend(cells.filter(|(cell, _)| cell.iter().any(|&n| n > 0)).map(|(_, code)| code));
        }
    }

    /// The rows of each class that have this code.
    pub fn at(&self, code: u16) -> &[u32] {
        &self.counts[usize::from(code) * self.classes..][..self.classes]
    }

    /// Adds a code's rows to running totals.
    pub fn add(&self, code: u16, totals: &mut [f64]) {
        totals.iter_mut().zip(self.at(code)).for_each(|(total, &n)| *total += f64::from(n));
    }

    /// The best place to cut an ordered column: the first code above the cut, and what `gain` gives for
    /// the class counts below it. `gain` refuses a cut with `None`.
    pub fn best_cut(&self, mut gain: impl FnMut(&[f64]) -> Option<f64>) -> Option<(u16, f64)> {
        let mut below = vec![0.0; self.classes];
        let mut best: Option<(u16, f64)> = None;
        for pair in self.present.windows(2) {
            self.add(pair[0], &mut below);
            if let Some(gain) = gain(&below).filter(|&gain| best.is_none_or(|(_, most)| gain > most)) {
                // Midway between the two codes, which is the safest guess for those that lie between.
                best = Some((pair[0] + (pair[1] - pair[0]).div_ceil(2), gain));
            }
        }
        best
    }

    /// The best short list of values to set apart from the rest, and its gain in bits once each listed
    /// value has been paid for. `gain` sees the class counts of the listed values.
    ///
    /// Values are ranked by their mean class, so that only the two ends of the ranking need trying
    /// (Breiman et al. 1984, theorem 4.5). The mean is shrunk, since a rare word's is mostly chance.
    pub fn best_list(
        &self,
        column: &Column,
        totals: &[f64],
        gain: impl Fn(&[f64]) -> Option<f64>,
    ) -> Option<(Vec<u16>, f64)> {
        let (least, shrinkage, longest) = if column.is_lexical() { (3, 20.0, 12) } else { (1, 3.0, 24) };
        let mean = totals.iter().zip(0..).map(|(n, rank)| n * f64::from(rank)).sum::<f64>()
            / totals.iter().sum::<f64>();
        let lean = |codes: &[u16]| {
            let (mut rows, mut ranks) = (0, 0);
            for &code in codes {
                rows += self.at(code).iter().sum::<u32>();
                ranks += self.at(code).iter().zip(0..).map(|(n, rank)| n * rank).sum::<u32>();
            }
            (rows >= least)
                .then(|| (f64::from(ranks) - mean * f64::from(rows)) / (f64::from(rows) + shrinkage))
        };
        let groups = column.groups(&self.present).into_iter();
        let mut ranking: Vec<(f64, &[u16])> =
            groups.filter_map(|codes| Some((lean(codes)?, codes))).collect();
        ranking.sort_by(|a, b| a.0.total_cmp(&b.0));
        let price = if column.is_lexical() { (ranking.len() as f64 + 1.0).log2() } else { 2.0 };
        let mut best: Option<(Vec<u16>, f64)> = None;
        for _ in 0..2 {
            let (mut listed, mut counts) = (Vec::new(), vec![0.0; self.classes]);
            for (&(_, codes), names) in ranking.iter().take(longest).zip(1..) {
                for code in codes {
                    if !listed.contains(code) {
                        self.add(*code, &mut counts);
                        listed.push(*code);
                    }
                }
                let net = gain(&counts).map(|gain| gain - price * f64::from(names));
                if let Some(net) = net.filter(|&net| best.as_ref().is_none_or(|(_, most)| net > *most)) {
                    best = Some((listed.clone(), net));
                }
            }
            ranking.reverse();
        }
        best.iter_mut().for_each(|(codes, _)| codes.sort_unstable());
        best
    }
}

/// The rows of each gold class.
pub(super) fn by_class(table: &Table, rows: &[u32]) -> Vec<Vec<u32>> {
    let mut classes = vec![Vec::new(); table.classes.len()];
    rows.iter().for_each(|&row| classes[table.class(row)].push(row));
    classes
}

/// The entropy of some counts times their sum: the bits that it takes to send them all.
pub(super) fn bits(counts: impl IntoIterator<Item = f64>) -> f64 {
    let n_log_n = |n: f64| if n > 1e-9 { n * n.log2() } else { 0.0 };
    let (total, sum) = counts.into_iter().fold((0.0, 0.0), |(total, sum), n| (total + n, sum + n_log_n(n)));
    n_log_n(total) - sum
}

/// The class counts that remain when `part` is taken from `totals`.
pub(super) fn rest<'a>(totals: &'a [f64], part: &'a [f64]) -> impl Iterator<Item = f64> + Clone + 'a {
    totals.iter().zip(part).map(|(total, part)| total - part)
}
