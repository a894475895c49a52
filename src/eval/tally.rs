//! Precision, recall and F1 of the breaks of each level or more.

use std::ops::AddAssign;

use super::Junctures;
use crate::corpus::Break;
use crate::text::Level;

/// How many of one kind of thing were wanted, predicted, and both. The rates are in per cent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    pub hit: u64,
    pub gold: u64,
    pub predicted: u64,
}

impl Counts {
    /// Counts one juncture.
    pub fn add(&mut self, gold: bool, predicted: bool) {
        *self += Counts { hit: (gold && predicted).into(), gold: gold.into(), predicted: predicted.into() };
    }

    pub fn precision(&self) -> f64 {
        per_cent(self.hit, self.predicted)
    }

    pub fn recall(&self) -> f64 {
        per_cent(self.hit, self.gold)
    }

    pub fn f1(&self) -> f64 {
        per_cent(2 * self.hit, self.gold + self.predicted)
    }
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Counts) {
        self.hit += other.hit;
        self.gold += other.gold;
        self.predicted += other.predicted;
    }
}

/// A share in per cent; 0 of nothing.
pub(super) fn per_cent(part: u64, whole: u64) -> f64 {
    100.0 * part as f64 / whole.max(1) as f64
}

/// Running counts over utterances. A break counts at its level and at every level below it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// By level, then for all junctures and for those with no punctuation.
    counts: [[Counts; 2]; 5],
}

impl Tally {
    /// Counts one utterance. Its two ends never count.
    pub fn add(&mut self, text: &str, gold: &[Break], predicted: &[Break]) {
        let junctures = Junctures::new(text);
        let (gold, predicted) = (junctures.spread(gold), junctures.spread(predicted));
        let level = |found: Option<&Break>| found.map_or(Level::None, |found| found.level);
        for gap in junctures.inner() {
            self.add_juncture(level(gold[gap]), level(predicted[gap]), !junctures.is_punctuated(gap));
        }
    }

    /// Counts one juncture; `bare` if it has no punctuation.
    pub fn add_juncture(&mut self, gold: Level, predicted: Level, bare: bool) {
        for &level in &Level::ALL[1..=gold.max(predicted) as usize] {
            for counts in &mut self.counts[level as usize][..=usize::from(bare)] {
                counts.add(gold >= level, predicted >= level);
            }
        }
    }

    /// The counts of breaks of `level` or more; with `bare`, at junctures with no punctuation only.
    pub fn counts(&self, level: Level, bare: bool) -> Counts {
        self.counts[level as usize][usize::from(bare)]
    }

    /// F1 in per cent.
    pub fn f1(&self, level: Level, bare: bool) -> f64 {
        self.counts(level, bare).f1()
    }
}

impl AddAssign<&Tally> for Tally {
    fn add_assign(&mut self, other: &Tally) {
        let others = other.counts.as_flattened();
        self.counts.as_flattened_mut().iter_mut().zip(others).for_each(|(mine, theirs)| *mine += *theirs);
    }
}
