//! Learning an acoustic labeller by CART, and judging it by cross-validation (Tao 2004, sections 3 to 5).

use super::Tally;
use crate::acoustic::Evidence;
use crate::corpus::Labelled;
use crate::learn::{self, Column, Feature, Learner, Method, Notes, Sample, Table};
use crate::pack::Pack;
use crate::text::MEASURES;

/// The features of the text that are no measure of sound.
const WORDING: [&str; 12] = [
    "punct",
    "L2.punct",
    "R1.punct",
    "L2.upos",
    "L1.upos",
    "R1.upos",
    "L1.form",
    "R1.form",
    "before.syllables",
    "after.syllables",
    "after_punct.syllables",
    "until.syllables",
];

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Learn(#[from] learn::Error),
    #[error(transparent)]
    Pack(#[from] crate::pack::Error),
    #[error(
        "{folds} folds need {folds} different utterances, and there are {texts}; give fewer folds or more recordings"
    )]
    TooFew { folds: usize, texts: usize },
}

/// Labelled sentences from [`describe`](crate::acoustic::describe), as a table to learn from.
pub struct Apprentice<'a> {
    corpus: &'a [Labelled],
    pack: Pack,
    table: Table,
    learner: Learner,
    /// The rows that cross-validation scores: those with sound, or all where none has any.
    scored: Vec<u32>,
}

fn evidence(column: &Column) -> Evidence {
    column
        .feature
        .expression
        .split_once(".sound.")
        .map_or(Evidence::Text, |(_, measure)| Evidence::of(measure))
}

/// Two syllables or words on the left and one on the right, the paper's best window for its cost.
fn features() -> Vec<Feature> {
    let is_distance = |name: &str| name.starts_with("since") || name.starts_with("until") || name == "rate";
    let measures = ["L1", "L2", "R1"].into_iter().flat_map(|word| {
        let names = MEASURES.iter().filter(move |name| word == "L1" || !is_distance(name));
        names.map(move |name| format!("{word}.sound.{name}"))
    });
    measures.chain(WORDING.map(String::from)).map(Feature::new).collect()
}

impl<'a> Apprentice<'a> {
    pub fn new(corpus: &'a [Labelled], max_rules: usize) -> Result<Apprentice<'a>, Error> {
        let pack = Pack::lone(&[])?;
        let table = Table::extract(&pack, corpus, &features())?;
        let mut scored = table.all().rows;
        if let Some(energy) = table.column("L1.sound.energy") {
            scored.retain(|&row| energy.cell(row) != [0]);
        }
        Ok(Apprentice {
            corpus,
            pack,
            table,
            learner: Learner { method: Method::Cart, max_rules, ..Learner::default() },
            scored,
        })
    }

    /// How many different texts cross-validation scores.
    pub fn held_out(&self) -> usize {
        self.table.all().with_rows(self.scored.clone()).texts()
    }

    /// The held-out scores with each kind of evidence. Alignments without sound are learned from in every fold.
    pub fn cross_validate(&self, folds: usize) -> Result<Vec<(&'static str, Tally)>, Error> {
        use Evidence::{Alignment, Sound, Text};
        if self.held_out() < folds {
            return Err(Error::TooFew { folds, texts: self.held_out() });
        }
        let trial = |(name, kinds): (&'static str, &[Evidence])| {
            (name, self.score(&self.table.all().keeping(|column| kinds.contains(&evidence(column))), folds))
        };
        let trials: [(_, &[_]); 4] = [
            ("acoustic and linguistic", &[Alignment, Sound, Text]),
            ("durations and linguistic", &[Alignment, Text]),
            ("acoustic alone", &[Alignment, Sound]),
            ("linguistic alone", &[Text]),
        ];
        Ok(trials.map(trial).into())
    }

    fn score(&self, sample: &Sample, folds: usize) -> Tally {
        let (table, mut tally) = (&self.table, Tally::default());
        let text = |row: &u32| table.places[*row as usize].text;
        for (_, held) in sample.with_rows(self.scored.clone()).folds(folds, self.learner.seed) {
            let held_texts: rustc_hash::FxHashSet<u32> = held.iter().map(text).collect();
            let rest = sample.rows.iter().copied().filter(|row| !held_texts.contains(&text(row))).collect();
            let guesses = self.learner.fit(&sample.with_rows(rest)).predict(table, &held);
            for (&row, guess) in held.iter().zip(guesses) {
                tally.add_juncture(
                    table.classes[table.class(row)].level,
                    table.classes[usize::from(guess)].level,
                    false,
                );
            }
        }
        tally
    }

    /// The labeller that all the rows give, as a `.rules` file.
    pub fn rules(self, language: &str) -> Result<String, Error> {
        let heading = format!(
            "A labeller for `rulec label --lang {language}`, learned by CART from {} aligned utterances.\n\
             Its words are the alignment's syllables or words. The first rule that matches decides.",
            self.corpus.len(),
        );
        let learned = self.learner.learn(self.table, &self.pack, self.corpus)?;
        Ok(learned.write(&self.pack, &Notes { heading: &heading, examples: None })?)
    }
}
