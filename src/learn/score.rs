//! One system's line in a comparison.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::extract::rows_of;
use super::{System, Table};
use crate::corpus::Labelled;
use crate::eval::{Confusion, Counts, Tally, bootstrap};
use crate::text::Level;

/// Figures in per cent.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Rates {
    pub precision: f64,
    pub recall: f64,
    pub f1: f64,
}

impl From<Counts> for Rates {
    fn from(counts: Counts) -> Rates {
        Rates { precision: counts.precision(), recall: counts.recall(), f1: counts.f1() }
    }
}

/// How a system did on texts that it was not trained on. All figures are in per cent.
#[derive(Clone, Debug, Serialize)]
pub struct Score {
    pub system: &'static str,
    pub title: &'static str,
    /// For breaks of the comparison's level or more, as `rulec eval` counts them.
    #[serde(flatten)]
    pub rates: Rates,
    /// The 95% interval of F1, by drawing texts.
    pub interval: [f64; 2],
    /// F1 at junctures with no punctuation.
    pub bare_f1: f64,
    /// F1 on the rows of the feature table alone, which has none for the end of a sentence. It is the
    /// figure that another tool gets from the exported table.
    pub table_f1: f64,
    /// Junctures that are right about such a break, and those with a false one.
    pub junctures_correct: f64,
    pub false_breaks: f64,
    /// Junctures with exactly the right level.
    pub accuracy: f64,
    /// For each level of the corpus against all others.
    pub labels: BTreeMap<Level, Rates>,
}

/// A system's level for each juncture of each sentence of an utterance.
pub(super) type Levels = Vec<Vec<Level>>;

impl Score {
    /// Scores utterances, each with the number of its text and its predicted levels.
    pub(super) fn new<'a>(
        system: System,
        table: &Table,
        utterances: impl Iterator<Item = (&'a Labelled, u32, &'a Levels)>,
    ) -> Score {
        let level = table.main_level();
        // A level that the table does not have counts as the next one down that it has.
        let as_learned = |level: Level| {
            table.classes.iter().map(|class| class.level).rfind(|&own| own <= level).unwrap_or(Level::None)
        };
        let (mut total, mut by_text) = (Tally::default(), FxHashMap::<u32, Counts>::default());
        let (mut cells, mut in_table) = ([[0; 5]; 5], Counts::default());
        for (labelled, text, levels) in utterances {
            let predicted = labelled.breaks_from(|s, j| levels[s][j]);
            let mut tally = Tally::default();
            tally.add(&labelled.utterance.text, &labelled.utterance.breaks, &predicted);
            total += &tally;
            *by_text.entry(text).or_default() += tally.counts(level, false);
            for ((sentence, gold), levels) in labelled.sentences.iter().zip(&labelled.gold).zip(levels) {
                rows_of(sentence, gold)
                    .for_each(|j| in_table.add(gold[j].label.level >= level, levels[j] >= level));
            }
            for (gold, &guess) in labelled.gold.iter().flatten().zip(levels.iter().flatten()) {
                let [wanted, got] = [gold.label.level, guess].map(|level| as_learned(level) as usize);
                cells[wanted][got] += u64::from(gold.known);
            }
        }
        let mut confusion = Confusion::default();
        for (gold, guess) in Level::ALL.into_iter().flat_map(|gold| Level::ALL.map(|guess| (gold, guess))) {
            confusion.add(gold.into(), guess.into(), cells[gold as usize][guess as usize]);
        }
        let share = |test: &dyn Fn(Level, Level) -> bool| {
            let cells = confusion.cells().filter(|(gold, guess, _)| test(gold.level, guess.level));
            100.0 * cells.map(|(.., n)| n).sum::<u64>() as f64 / confusion.errors().junctures.max(1) as f64
        };
        let labels = Level::ALL.map(|level| (level, confusion.counts(&level.into())));
        let (name, title) = system.names();
        Score {
            system: name,
            title,
            rates: total.counts(level, false).into(),
            interval: bootstrap::f1(&by_text.into_values().collect::<Vec<_>>()),
            bare_f1: total.f1(level, true),
            table_f1: in_table.f1(),
            junctures_correct: share(&|gold, guess| (gold >= level) == (guess >= level)),
            false_breaks: share(&|gold, guess| gold < level && guess >= level),
            accuracy: share(&|gold, guess| gold == guess),
            labels: labels
                .into_iter()
                .filter(|(_, n)| n.gold > 0)
                .map(|(level, n)| (level, n.into()))
                .collect(),
        }
    }
}
