//! Training and scoring several systems on the same texts, by cross-validation or on another corpus.

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::extract::texts;
use super::score::Levels;
use super::sequence::CONTEXT;
use super::table::deal;
use super::{Costs, Error, Feature, Learner, Sample, Score, System, Table};
use crate::corpus::{Labelled, Utterance};
use crate::pack::Pack;
use crate::runtime::{Decider, Options};
use crate::text::{Level, Sentence};
use crate::train::{Fit, fit_breaks};

/// Which utterances systems are scored on. No text is ever on both sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Split {
    /// Every utterance, in this many folds.
    Folds(usize),
    /// The utterances from this index on, after training on those before it.
    TestFrom(usize),
}

/// What to compare, and how.
#[derive(Clone, Copy, Debug)]
pub struct Trial<'a> {
    pub systems: &'a [System],
    /// For the learners that have no features of their own.
    pub features: &'a [Feature],
    pub split: Split,
    /// Learn and score breaks of this level or more, as one class. If `None`, every label is learned.
    pub level: Option<Level>,
    /// Its method is not used.
    pub learner: Learner,
}

/// The outcome of a [`Trial`].
#[derive(Clone, Debug, Serialize)]
pub struct Comparison {
    /// Scores are for breaks of this level or more.
    pub level: Level,
    /// `None` with a test corpus.
    pub folds: Option<usize>,
    /// What was scored.
    pub utterances: usize,
    pub junctures: usize,
    /// Utterances that were not trained on, since the test corpus has their text.
    pub overlap: usize,
    pub systems: Vec<Score>,
}

/// One round of training and testing, as utterances and as rows.
struct Fold<'a> {
    trained: Vec<usize>,
    tested: Vec<usize>,
    train: Sample<'a>,
    test: Vec<u32>,
    costs: Costs,
}

impl Trial<'_> {
    /// Runs each system in turn, and shows `starting` its name first.
    pub fn run(
        &self,
        pack: &Pack,
        corpus: &[Labelled],
        mut starting: impl FnMut(System),
    ) -> Result<Comparison, Error> {
        let mut features = self.features.to_vec();
        for system in self.systems {
            match system {
                System::Logistic(set) => features.extend(set.features()),
                System::Sequence => features.extend(CONTEXT.map(Feature::new)),
                _ => {}
            }
        }
        let mut table = Table::extract(pack, corpus, &features)?;
        self.level.map(|level| table.merge_classes(level)).transpose()?;
        let level = table.main_level();
        let texts = texts(corpus);
        let folds = self.folds(&table, &texts)?;
        let tested: Vec<usize> = folds.iter().flat_map(|fold| fold.tested.iter().copied()).collect();
        let mut systems = Vec::new();
        for &system in self.systems {
            starting(system);
            let by_fold = folds.par_iter().map(|fold| self.predict(system, fold, pack, corpus));
            let levels = by_fold.collect::<Result<Vec<_>, Error>>()?.concat();
            let scored =
                tested.iter().zip(&levels).map(|(&index, levels)| (&corpus[index], texts[index], levels));
            systems.push(Score::new(system, &table, scored));
        }
        let known = |&index: &usize| corpus[index].gold.iter().flatten().filter(|gold| gold.known).count();
        Ok(Comparison {
            level,
            folds: if let Split::Folds(count) = self.split { Some(count) } else { None },
            utterances: tested.len(),
            junctures: tested.iter().map(known).sum(),
            overlap: corpus.len() - folds[0].trained.len() - folds[0].tested.len(),
            systems,
        })
    }

    fn folds<'t>(&self, table: &'t Table, texts: &[u32]) -> Result<Vec<Fold<'t>>, Error> {
        let all = table.with_features(self.features);
        let text_of = |row: u32| table.places[row as usize].text;
        let fold = |tested: Vec<usize>| {
            let held: FxHashSet<u32> = tested.iter().map(|&index| texts[index]).collect();
            let trained = (0..texts.len()).filter(|&index| !held.contains(&texts[index])).collect();
            let (test, train) = all.rows.iter().partition(|&&row| held.contains(&text_of(row)));
            let train = all.with_rows(train);
            if train.rows.is_empty() {
                return Err(Error::NothingToTrainOn);
            }
            if train.rows.iter().all(|&row| table.class(row) == table.class(train.rows[0])) {
                return Err(Error::OneClassToTrainOn(table.classes[table.class(train.rows[0])].to_string()));
            }
            Ok(Fold { trained, tested, costs: self.learner.costs(&train), train, test })
        };
        match self.split {
            Split::TestFrom(first) => {
                let fold = fold((first..texts.len()).collect())?;
                if fold.test.is_empty() { Err(Error::NothingToTest) } else { Ok(vec![fold]) }
            }
            Split::Folds(folds) if all.texts() < folds => {
                Err(Error::TooFewForFolds { texts: all.texts(), folds })
            }
            Split::Folds(folds) => {
                let fold_of = deal(texts.iter().copied(), folds, self.learner.seed);
                let tested =
                    |number| (0..texts.len()).filter(|&i| fold_of[texts[i] as usize] == number).collect();
                (0..folds).into_par_iter().map(|number| fold(tested(number))).collect()
            }
        }
    }

    /// A system's levels for each tested utterance of a fold.
    fn predict(
        &self,
        system: System,
        fold: &Fold,
        pack: &Pack,
        corpus: &[Labelled],
    ) -> Result<Vec<Levels>, Error> {
        let tested = || fold.tested.iter().map(|&index| &corpus[index]);
        if let Some(classes) = system.classify(&fold.train, &fold.test, &self.learner, &fold.costs) {
            let table = fold.train.table;
            let mut all: Vec<Levels> = corpus.iter().map(|own| with_ends(own, |_, _| Level::None)).collect();
            let mut sentences: Vec<&mut Vec<Level>> = all.iter_mut().flatten().collect();
            for (&row, class) in fold.test.iter().zip(classes) {
                let place = table.places[row as usize];
                sentences[place.sentence as usize][place.juncture as usize] =
                    table.classes[usize::from(class)].level;
            }
            return Ok(fold.tested.iter().map(|&index| std::mem::take(&mut all[index])).collect());
        }
        let pack = match system {
            System::Punctuation => return Ok(tested().map(|own| with_ends(own, at_punctuation)).collect()),
            System::Rules => pack.with_model(None),
            _ => {
                let utterances: Vec<Utterance> =
                    fold.trained.iter().map(|&i| corpus[i].utterance.clone()).collect();
                fit_breaks(
                    pack,
                    &utterances,
                    &Fit { use_rules: system == System::Hybrid, seed: self.learner.seed },
                )?
            }
        };
        let mut decider = Decider::new(&pack);
        let mut decide = |sentence: &Sentence| {
            let mut sentence = sentence.clone();
            // The marks that the sentence carries were counted on the pack's own training corpora.
            sentence.junctures.iter_mut().for_each(|juncture| juncture.collocation = false);
            pack.model().inspect(|model| model.collocations.mark(&mut sentence));
            decider.decide(&mut sentence, &Options::default()).iter().map(|decision| decision.level).collect()
        };
        Ok(tested().map(|own| own.sentences.iter().map(&mut decide).collect()).collect())
    }
}

/// `level` at each juncture, but that a sentence's end is a break for every system.
fn with_ends(labelled: &Labelled, level: impl Fn(&Sentence, usize) -> Level) -> Levels {
    let levels = |sentence: &Sentence| {
        let is_end = |index: usize| index + 1 == sentence.junctures.len() && !sentence.open;
        (0..sentence.junctures.len())
            .map(|j| if is_end(j) { Level::Sentence } else { level(sentence, j) })
            .collect()
    };
    labelled.sentences.iter().map(levels).collect()
}

fn at_punctuation(sentence: &Sentence, index: usize) -> Level {
    let juncture = &sentence.junctures[index];
    let is_marked =
        juncture.inside.is_none() && !juncture.bound && !sentence.words[juncture.word].punct.is_empty();
    if is_marked { Level::Major } else { Level::None }
}
