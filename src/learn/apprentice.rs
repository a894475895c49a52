//! Learning an acoustic labeller by CART, and judging it by cross-validation (Tao 2004, sections 3 to 5).

use rustc_hash::FxHashSet;

use super::weighing::{Case, Cue, weigh};
use super::{Codes, Column, Feature, Learned, Learner, Method, Notes, Rule, RuleList, Sample, Table, Test};
use crate::acoustic::Evidence::{self, Alignment, Sound, Text};
use crate::corpus::Labelled;
use crate::eval::{Confusion, Tally};
use crate::pack::Pack;
use crate::text::{Level, MEASURES, Sentence};

/// The features of the text that are no measure of sound.
const WORDING: [&str; 10] = [
    "punct",
    "L2.punct",
    "R1.punct",
    "L2.upos",
    "L1.upos",
    "R1.upos",
    "before.syllables",
    "after.syllables",
    "after_punct.syllables",
    "until.syllables",
];

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Learn(#[from] super::Error),
    #[error(transparent)]
    Pack(#[from] crate::pack::Error),
    #[error(
        "{folds} folds need {folds} different utterances, and there are {texts}; give fewer folds or more recordings"
    )]
    TooFew { folds: usize, texts: usize },
}

/// The name of the feature that says whether there is sound, with voice on both sides of the juncture.
const VOICED: &str = "voiced";

/// The measures that are weighed into sums.
const CUES: [Cue; 15] = [
    (0, "logit_word"),
    (0, "logit_minor"),
    (0, "logit_major"),
    (0, "silence"),
    (0, "stretch"),
    (0, "lengthening"),
    (1, "stretch"),
    (1, "lengthening"),
    (0, "energy_dip"),
    (0, "energy"),
    (1, "energy"),
    (0, "f0_reset"),
    (0, "f0_min"),
    (1, "f0_mean"),
    (1, "f0_range"),
];

/// Labelled sentences from [`describe`](crate::acoustic::describe), to learn from.
pub struct Apprentice {
    corpus: Vec<Labelled>,
    /// How many of those were given; the rest are copies without their sound.
    given: usize,
    pack: Pack,
    /// Every table of the corpus has this one's rows.
    table: Table,
    learner: Learner,
    /// The rows that sums are weighed on and cross-validation scores: those with sound, or all where none has any.
    scored: Vec<u32>,
}

/// How each level or more fared, and each label.
type Scores = (Tally, Confusion);

/// A table, and the pack that declares the sums among its features.
struct Described {
    table: Table,
    pack: Pack,
    declarations: String,
}

/// The same utterance as if it had no recording.
fn muted(labelled: &Labelled) -> Labelled {
    let mut copy = labelled.clone();
    let words = copy.sentences.iter_mut().flat_map(|sentence| &mut sentence.words);
    let measures = words.flat_map(|word| word.sound.iter_mut().zip(MEASURES));
    measures.filter(|(_, name)| Evidence::of(name) == Sound).for_each(|(value, _)| *value = f32::NAN);
    copy
}

impl Apprentice {
    pub fn new(mut corpus: Vec<Labelled>, max_rules: usize) -> Result<Apprentice, Error> {
        let has_sound = |sentence: &Sentence, word| {
            Case { sentence, word, level: Level::None }.value((0, "energy")).is_some()
        };
        // The labeller must also serve alignments that have no sound.
        let heard = corpus.iter().filter(|one| one.sentences.iter().any(|sentence| has_sound(sentence, 0)));
        let (given, copies) = (corpus.len(), heard.map(muted).collect::<Vec<_>>());
        corpus.extend(copies);
        let pack = Pack::lone(&[])?;
        let table = Table::extract(&pack, &corpus, &[Feature::new("before.syllables")])?;
        let learner = Learner { method: Method::Cart, max_rules, ..Learner::default() };
        let mut apprentice = Apprentice { scored: table.all().rows, corpus, given, pack, table, learner };
        let cases = apprentice.cases(&apprentice.scored).into_iter().zip(0..);
        let heard: Vec<u32> =
            cases.filter(|(case, _)| has_sound(case.sentence, case.word)).map(|(_, row)| row).collect();
        if !heard.is_empty() {
            apprentice.scored = heard;
        }
        Ok(apprentice)
    }

    fn cases(&self, rows: &[u32]) -> Vec<Case<'_>> {
        let sentences: Vec<&Sentence> = self.corpus.iter().flat_map(|one| &one.sentences).collect();
        let case = |&row: &u32| {
            let place = self.table.places[row as usize];
            let level = self.table.classes[self.table.class(row)].level;
            Case { sentence: sentences[place.sentence as usize], word: place.juncture as usize, level }
        };
        rows.iter().map(case).collect()
    }

    /// The table of some kinds of evidence, in a window of two on the left and one on the right (the paper's best
    /// for its cost), with sums that are weighed on `rows`.
    fn table(&self, kinds: &[Evidence], rows: &[u32]) -> Result<Described, Error> {
        let cases = self.cases(rows);
        let mut named = vec![(VOICED.to_owned(), "L1.sound.f0_reset > -10000".to_owned())];
        for (prefix, with_sound) in [("voiced_cues", true), ("cues", false)] {
            let wanted = |&(_, name): &Cue| {
                kinds.contains(&Evidence::of(name)) && (with_sound || Evidence::of(name) != Sound)
            };
            let cues: Vec<Cue> = CUES.into_iter().filter(wanted).collect();
            let sum =
                |level: Level| Some((format!("{prefix}_to_{}", level.name()), weigh(&cases, &cues, level)?));
            named.extend(self.table.classes[1..].iter().filter_map(|class| sum(class.level)));
        }
        named.dedup();
        named.retain(|(name, _)| kinds.contains(&Sound) || !name.starts_with(VOICED));
        let declarations: String =
            named.iter().map(|(name, sum)| format!("feature {name} = {sum}\n")).collect();
        let pack = self.pack.with_rule_text("sums", &declarations)?;
        let mut features: Vec<String> = named.into_iter().map(|(name, _)| name).collect();
        // A pack is too sure of texts that it was trained on, so its odds count only as the sums weigh them.
        let weighed = declarations.contains("logit");
        for word in ["L1", "L2", "R1"] {
            let wanted = |name: &&&str| match name.split('_').next() {
                Some("logit") => false,
                Some("odds") => word != "L1" || !weighed,
                Some("since" | "until" | "rate") => word == "L1",
                _ => true,
            };
            let names = MEASURES.iter().filter(wanted).filter(|name| kinds.contains(&Evidence::of(name)));
            features.extend(names.map(|name| format!("{word}.sound.{name}")));
        }
        features.extend(WORDING.map(String::from).into_iter().filter(|_| kinds.contains(&Text)));
        let table =
            Table::extract(&pack, &self.corpus, &features.into_iter().map(Feature::new).collect::<Vec<_>>())?;
        Ok(Described { table, pack, declarations })
    }

    /// A tree for the junctures with voice on both sides, then one that needs no sound for the rest.
    fn fit(&self, sample: &Sample) -> RuleList {
        let Some(voiced) = sample.table.columns.iter().position(|column| column.feature.expression == VOICED)
        else {
            return self.learner.fit(sample);
        };
        let guard = Test { column: voiced, codes: Codes::Between(1, 1) };
        let (heard, rest): (Vec<u32>, Vec<u32>) =
            sample.rows.iter().partition(|&&row| guard.passes(sample.table, row));
        let needs_sound = |column: &Column| {
            let expression = &column.feature.expression;
            expression.starts_with(VOICED)
                || expression.split_once(".sound.").is_some_and(|(_, name)| Evidence::of(name) == Sound)
        };
        let learner = Learner { max_rules: self.learner.max_rules / 2, ..self.learner };
        let mut list = learner.fit(&sample.with_rows(rest).keeping(|column| !needs_sound(column)));
        if !heard.is_empty() {
            let mut first = learner.fit(
                &sample.with_rows(heard).keeping(|column| !column.feature.expression.starts_with("cues")),
            );
            first.rules.push(Rule { tests: Vec::new(), class: first.default });
            first.rules.iter_mut().for_each(|rule| rule.tests.insert(0, guard.clone()));
            list.rules.splice(0..0, first.rules);
        }
        list
    }

    /// How many different texts cross-validation scores.
    pub fn held_out(&self) -> usize {
        self.table.all().with_rows(self.scored.clone()).texts()
    }

    /// The held-out scores with each kind of evidence. Alignments without sound are learned from in every fold.
    pub fn cross_validate(&self, folds: usize) -> Result<Vec<(&'static str, Scores)>, Error> {
        if self.held_out() < folds {
            return Err(Error::TooFew { folds, texts: self.held_out() });
        }
        let trials: [(_, &[_]); 4] = [
            ("acoustic and linguistic", &[Alignment, Sound, Text]),
            ("durations and linguistic", &[Alignment, Text]),
            ("acoustic alone", &[Alignment, Sound]),
            ("linguistic alone", &[Text]),
        ];
        trials.into_iter().map(|(name, kinds)| Ok((name, self.score(kinds, folds)?))).collect()
    }

    fn score(&self, kinds: &[Evidence], folds: usize) -> Result<Scores, Error> {
        let (mut tally, mut confusion) = (Tally::default(), Confusion::default());
        let text = |row: &u32| self.table.places[*row as usize].text;
        for (seen, held) in self.table.all().with_rows(self.scored.clone()).folds(folds, self.learner.seed) {
            let Described { table, .. } = self.table(kinds, &seen.rows)?;
            let (all, held_texts) = (table.all(), held.iter().map(text).collect::<FxHashSet<u32>>());
            let rest = all.rows.iter().copied().filter(|row| !held_texts.contains(&text(row))).collect();
            let guesses = self.fit(&all.with_rows(rest)).predict(&table, &held);
            for (&row, guess) in held.iter().zip(guesses) {
                let [gold, guess] = [table.class(row), guess.into()].map(|class| table.classes[class].level);
                tally.add_juncture(gold, guess, false);
                confusion.add(gold.into(), guess.into(), 1);
            }
        }
        Ok((tally, confusion))
    }

    /// The labeller that all the rows give, as a `.rules` file.
    pub fn rules(&self, language: &str) -> Result<String, Error> {
        let heading = format!(
            "A labeller for `rulec label --lang {language}`, learned by CART from {} aligned utterances.\n\
             Its words are the alignment's syllables or words. The first rule that matches decides.\n\
             Each sum weighs the cues to one level of break: 100 more multiplies the odds by 2.7.\n\
             Where there is no sound, or no voice beside the juncture, the rules that ask for `voiced` give way.",
            self.given,
        );
        let Described { table, pack, declarations } = self.table(&[Alignment, Sound, Text], &self.scored)?;
        let rules = Learned { list: self.fit(&table.all()), table }.write(&pack, &Notes::default())?;
        // Neither tree need use every sum.
        let used = declarations.lines().filter(|line| {
            let name = line.split(' ').nth(1);
            rules.split_whitespace().any(|word| Some(word) == name)
        });
        let comment: String = heading.lines().map(|line| format!("# {line}\n")).collect();
        let text = format!("{comment}\n{}\n\n{rules}", used.collect::<Vec<_>>().join("\n"));
        Ok(crate::syntax::format(&text).unwrap_or(text))
    }
}
