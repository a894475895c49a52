//! Every score of one comparison, with its interval.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Class, Confusion, Counts, Errors, Scale, Scorer, bootstrap};
use crate::text::Level;

/// Scores in per cent, but for the adjusted score. An interval holds the true value 95 times in 100.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    pub utterances: usize,
    pub junctures: u64,
    /// The levels that the corpus gives to some juncture.
    pub labelled_levels: Vec<Level>,
    /// Keyed `>=2 all` and `>=2 bare`.
    #[serde(flatten)]
    pub levels: BTreeMap<String, LevelScore>,
    /// Keyed `6 all` to `2 bare`.
    pub scales: BTreeMap<String, ScaleScore>,
}

/// The breaks of one level or more.
#[derive(Clone, Debug, Serialize)]
pub struct LevelScore {
    pub precision: f64,
    pub recall: f64,
    pub f1: f64,
    pub breaks: u64,
    pub predicted: u64,
    pub precision_interval: [f64; 2],
    pub recall_interval: [f64; 2],
    pub f1_interval: [f64; 2],
}

/// The labels on one scale.
#[derive(Clone, Debug, Serialize)]
pub struct ScaleScore {
    pub labels: Vec<LabelScore>,
    /// A row for each gold label and a column for each predicted one, in the order of `labels`.
    pub confusion: Vec<Vec<u64>>,
    #[serde(flatten)]
    pub errors: Errors,
    pub breaks_correct: f64,
    pub junctures_correct: f64,
    pub false_insertions: f64,
    pub false_insertions_per_break: f64,
    pub adjusted_score: f64,
    pub breaks_correct_interval: [f64; 2],
    pub junctures_correct_interval: [f64; 2],
    pub false_insertions_interval: [f64; 2],
    pub adjusted_score_interval: [f64; 2],
}

/// One label against the rest.
#[derive(Clone, Debug, Serialize)]
pub struct LabelScore {
    pub label: String,
    pub gold: u64,
    pub predicted: u64,
    pub precision: f64,
    pub recall: f64,
    pub f1: f64,
    pub tp_rate: f64,
    pub fp_rate: f64,
}

fn scope(bare: bool) -> &'static str {
    if bare { "bare" } else { "all" }
}

impl Report {
    /// The levels that have a score of their own.
    pub const LEVELS: [Level; 3] = [Level::Word, Level::Minor, Level::Major];

    /// For one of [`Report::LEVELS`]; with `bare`, at junctures with no punctuation.
    pub fn level(&self, level: Level, bare: bool) -> &LevelScore {
        &self.levels[&format!(">={} {}", level as u8, scope(bare))]
    }

    pub fn scale(&self, scale: Scale, bare: bool) -> &ScaleScore {
        &self.scales[&format!("{} {}", scale.levels(), scope(bare))]
    }
}

impl Scorer {
    /// The scores so far. There must be an utterance.
    pub fn report(&self) -> Report {
        let cells = self.blocks.iter().flat_map(|block| block.confusion[0].cells());
        let mut gold: Vec<Class> = cells.map(|(gold, ..)| gold.clone()).collect();
        gold.sort();
        gold.dedup();
        let (mut levels, mut scales) = (BTreeMap::new(), BTreeMap::new());
        for bare in [false, true] {
            for level in Report::LEVELS {
                levels.insert(format!(">={} {}", level as u8, scope(bare)), self.level_score(level, bare));
            }
            for scale in Scale::ALL {
                scales.insert(
                    format!("{} {}", scale.levels(), scope(bare)),
                    self.scale_score(scale, bare, &gold),
                );
            }
        }
        let is_labelled =
            |&level: &Level| level > Level::None && gold.iter().any(|class| class.level == level);
        Report {
            utterances: self.utterances,
            junctures: self.blocks.iter().map(|block| block.confusion[0].errors().junctures).sum(),
            labelled_levels: Level::ALL.into_iter().filter(is_labelled).collect(),
            levels,
            scales,
        }
    }

    fn level_score(&self, level: Level, bare: bool) -> LevelScore {
        let units = self.blocks.iter().map(|block| block.tally.counts(level, bare));
        let units: Vec<_> = units.map(|counts| vec![counts.hit, counts.gold, counts.predicted]).collect();
        let intervals = bootstrap::intervals(&units, |sums| {
            let counts = Counts { hit: sums[0], gold: sums[1], predicted: sums[2] };
            vec![counts.precision(), counts.recall(), counts.f1()]
        });
        let (counts, interval) =
            (self.tally().counts(level, bare), |i| intervals.get(i).copied().unwrap_or_default());
        LevelScore {
            precision: counts.precision(),
            recall: counts.recall(),
            f1: counts.f1(),
            breaks: counts.gold,
            predicted: counts.predicted,
            precision_interval: interval(0),
            recall_interval: interval(1),
            f1_interval: interval(2),
        }
    }

    fn scale_score(&self, scale: Scale, bare: bool, gold_classes: &[Class]) -> ScaleScore {
        let (mut total, mut units) = (Confusion::default(), Vec::new());
        for block in &self.blocks {
            let mut scaled = Confusion::default();
            for (gold, predicted, count) in block.confusion[usize::from(bare)].cells() {
                let (gold, predicted) = (
                    scale.class(gold),
                    scale.class(&in_terms_of(gold_classes, predicted, self.minor_is_unheard)),
                );
                total.add(gold.clone(), predicted.clone(), count);
                scaled.add(gold, predicted, count);
            }
            let Errors { junctures, breaks, deletions, substitutions, insertions } = scaled.errors();
            units.push(vec![junctures, breaks, deletions, substitutions, insertions]);
        }
        let intervals = bootstrap::intervals(&units, |n| {
            let errors = Errors {
                junctures: n[0],
                breaks: n[1],
                deletions: n[2],
                substitutions: n[3],
                insertions: n[4],
            };
            vec![
                errors.breaks_correct(),
                errors.junctures_correct(),
                errors.false_insertions(),
                errors.adjusted_score(),
            ]
        });
        let label = |class: &Class| {
            let counts = total.counts(class);
            LabelScore {
                label: scale.name(class),
                gold: counts.gold,
                predicted: counts.predicted,
                precision: counts.precision(),
                recall: counts.recall(),
                f1: counts.f1(),
                tp_rate: counts.recall(),
                fp_rate: total.false_positive_rate(class),
            }
        };
        let (classes, errors, interval) =
            (total.classes(), total.errors(), |i| intervals.get(i).copied().unwrap_or_default());
        ScaleScore {
            labels: classes.iter().map(label).collect(),
            confusion: classes
                .iter()
                .map(|gold| classes.iter().map(|predicted| total.cell(gold, predicted)).collect())
                .collect(),
            errors,
            breaks_correct: errors.breaks_correct(),
            junctures_correct: errors.junctures_correct(),
            false_insertions: errors.false_insertions(),
            false_insertions_per_break: errors.false_insertions_per_break(),
            adjusted_score: errors.adjusted_score(),
            breaks_correct_interval: interval(0),
            junctures_correct_interval: interval(1),
            false_insertions_interval: interval(2),
            adjusted_score_interval: interval(3),
        }
    }
}

/// A predicted label without what the corpus never labels: tones, prosodic words, accentual phrases, sentences.
fn in_terms_of(gold: &[Class], predicted: &Class, minor_is_unheard: bool) -> Class {
    let has = |level| gold.iter().any(|class| class.level == level);
    let level = match predicted.level {
        Level::Word if !has(Level::Word) => Level::None,
        Level::Minor if minor_is_unheard && !has(Level::Minor) => Level::None,
        Level::Sentence if !has(Level::Sentence) => Level::Major,
        level => level,
    };
    let toned = gold.iter().any(|class| class.level == level && class.tone.is_some());
    Class { level, tone: predicted.tone.clone().filter(|_| toned) }
}
