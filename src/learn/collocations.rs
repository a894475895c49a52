//! The pairs of words or tags, one on each side of a juncture, that go most strongly with each label
//! (Kim et al. 2021, section 4.2).

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::Table;
use crate::train::log_likelihood_ratio;

/// Chi-squared with one degree of freedom, at a chance of 0.005.
const SIGNIFICANT: f64 = 7.88;

/// Two neighbours that have a label between them more often than chance would give.
#[derive(Clone, Debug, Serialize)]
pub struct Collocation {
    pub label: String,
    pub left: String,
    pub right: String,
    /// How often the pair has this label, and how often it occurs.
    pub hits: u32,
    pub total: u32,
    /// Minus twice the log of the likelihood ratio.
    pub ratio: f64,
}

/// The `most` strongest pairs of values of two features, for each label in turn.
pub fn collocations(table: &Table, left: &str, right: &str, most: usize) -> Vec<Collocation> {
    let (Some(left), Some(right)) = (table.column(left), table.column(right)) else { return Vec::new() };
    let mut pairs: FxHashMap<(u16, u16), Vec<u32>> = FxHashMap::default();
    for ((&a, &b), &class) in left.codes.iter().zip(&right.codes).zip(&table.gold) {
        pairs.entry((a, b)).or_insert_with(|| vec![0; table.classes.len()])[usize::from(class)] += 1;
    }
    let rows = table.gold.len() as f64;
    let mut all = Vec::new();
    for (class, (label, labelled)) in table.classes.iter().zip(table.counts(&table.all().rows)).enumerate() {
        let judge = |(&pair, counts): (&(u16, u16), &Vec<u32>)| {
            let (hits, total) = (counts[class], counts.iter().sum::<u32>());
            let (with, of) = (f64::from(hits), f64::from(total));
            let ratio = log_likelihood_ratio(hits.into(), total.into(), labelled as u64, rows as u64);
            (ratio > SIGNIFICANT && with / of > labelled / rows).then_some((ratio, pair, hits, total))
        };
        let mut found: Vec<_> =
            pairs.iter().filter(|((a, b), _)| *a != 0 && *b != 0).filter_map(judge).collect();
        found.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        all.extend(found.into_iter().take(most).map(|(ratio, (a, b), hits, total)| Collocation {
            label: label.to_string(),
            left: left.value(a),
            right: right.value(b),
            hits,
            total,
            ratio,
        }));
    }
    all
}
