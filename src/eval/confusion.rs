//! The confusion matrix, and the measures of Kim et al. 2021 (section 5.2) and Zervas et al. 2013 that follow from it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use smol_str::SmolStr;

use super::Counts;
use super::tally::per_cent;
use crate::corpus::Break;
use crate::text::Level;

/// What a juncture is labelled.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Class {
    pub level: Level,
    pub tone: Option<SmolStr>,
}

impl From<Level> for Class {
    fn from(level: Level) -> Class {
        Class { level, tone: None }
    }
}

impl From<Option<&Break>> for Class {
    fn from(found: Option<&Break>) -> Class {
        found.map_or(Class::default(), |found| Class { level: found.level, tone: found.tone.clone() })
    }
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&Break { tone: self.tone.clone(), ..Break::new(0, self.level) }.label())
    }
}

/// How finely labels are told apart (Kim et al. 2021, Table 11).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// Every label, with its tone: six in the paper.
    Six,
    /// No break, minor and major.
    Three,
    /// No break, and a break of minor or more.
    Two,
}

impl Scale {
    pub const ALL: [Scale; 3] = [Scale::Six, Scale::Three, Scale::Two];

    /// The number by which the paper calls it.
    pub fn levels(self) -> u8 {
        [6, 3, 2][self as usize]
    }

    /// What a label counts as on this scale.
    pub fn class(self, class: &Class) -> Class {
        match (self, class.level) {
            (Scale::Six, _) => class.clone(),
            (_, Level::None | Level::Word) => Level::None.into(),
            (Scale::Three, Level::Major | Level::Sentence) => Level::Major.into(),
            _ => Level::Minor.into(),
        }
    }

    /// What to call one of this scale's classes.
    pub fn name(self, class: &Class) -> String {
        if self == Scale::Two && class.level > Level::None { "break".to_owned() } else { class.to_string() }
    }
}

/// How many junctures of each gold class got each predicted class.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Confusion(BTreeMap<(Class, Class), u64>);

impl Confusion {
    pub fn add(&mut self, gold: Class, predicted: Class, junctures: u64) {
        *self.0.entry((gold, predicted)).or_default() += junctures;
    }

    /// Each gold and predicted class that occur together, with their junctures.
    pub fn cells(&self) -> impl Iterator<Item = (&Class, &Class, u64)> {
        self.0.iter().map(|((gold, predicted), &count)| (gold, predicted, count))
    }

    /// The classes that occur, weakest first.
    pub fn classes(&self) -> Vec<Class> {
        let classes: BTreeSet<&Class> =
            self.cells().flat_map(|(gold, predicted, _)| [gold, predicted]).collect();
        classes.into_iter().cloned().collect()
    }

    pub fn cell(&self, gold: &Class, predicted: &Class) -> u64 {
        self.0.get(&(gold.clone(), predicted.clone())).copied().unwrap_or(0)
    }

    fn sum(&self, test: impl Fn(&Class, &Class) -> bool) -> u64 {
        self.cells().filter(|(gold, predicted, _)| test(gold, predicted)).map(|(.., count)| count).sum()
    }

    /// One class against the rest. Its recall is the class's true positive rate.
    pub fn counts(&self, class: &Class) -> Counts {
        Counts {
            hit: self.cell(class, class),
            gold: self.sum(|gold, _| gold == class),
            predicted: self.sum(|_, predicted| predicted == class),
        }
    }

    /// The per cent of the other classes' junctures that were given this class.
    pub fn false_positive_rate(&self, class: &Class) -> f64 {
        per_cent(
            self.sum(|gold, predicted| gold != class && predicted == class),
            self.sum(|gold, _| gold != class),
        )
    }

    pub fn errors(&self) -> Errors {
        let breaks = |class: &Class| class.level > Level::None;
        Errors {
            junctures: self.sum(|_, _| true),
            breaks: self.sum(|gold, _| breaks(gold)),
            deletions: self.sum(|gold, predicted| breaks(gold) && !breaks(predicted)),
            substitutions: self.sum(|gold, predicted| breaks(gold) && breaks(predicted) && gold != predicted),
            insertions: self.sum(|gold, predicted| !breaks(gold) && breaks(predicted)),
        }
    }
}

/// The counts behind Taylor and Black's measures. The rates are in per cent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Errors {
    pub junctures: u64,
    pub breaks: u64,
    pub deletions: u64,
    pub substitutions: u64,
    pub insertions: u64,
}

impl Errors {
    /// (B - D - S) / B
    pub fn breaks_correct(&self) -> f64 {
        per_cent(self.breaks - self.deletions - self.substitutions, self.breaks)
    }

    /// (N - D - S - I) / N
    pub fn junctures_correct(&self) -> f64 {
        per_cent(self.junctures - self.deletions - self.substitutions - self.insertions, self.junctures)
    }

    /// I / N
    pub fn false_insertions(&self) -> f64 {
        per_cent(self.insertions, self.junctures)
    }

    /// I / B
    pub fn false_insertions_per_break(&self) -> f64 {
        per_cent(self.insertions, self.breaks)
    }

    /// Junctures correct, rescaled so that placing no breaks scores 0 and no errors 1. With no breaks to find, 0.
    pub fn adjusted_score(&self) -> f64 {
        if self.breaks == 0 {
            return 0.0;
        }
        let non_breaks = per_cent(self.junctures - self.breaks, self.junctures);
        (self.junctures_correct() - non_breaks) / (100.0 - non_breaks)
    }
}
