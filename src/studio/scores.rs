//! The corpus's scores under the edited rules, and the junctures that the edits fixed and broke.

use std::sync::Arc;

use rayon::prelude::*;
use serde_json::{Value, json};

use super::corpus::{Corpus, Lines};
use super::{Refusal, Settings, Studio, lock, remember};
use crate::automaton::RuleId;
use crate::check::Outcome;
use crate::corpus::Labelled;
use crate::eval::Tally;
use crate::lsp::Draft;
use crate::pack::Pack;
use crate::runtime::{Decider, Options};
use crate::text::Level;

/// The corpus, phrased by one draft.
pub(super) struct Run {
    draft: Arc<Draft>,
    options: Options,
    pub pack: Pack,
    /// By utterance, then through all its junctures.
    pub decisions: Vec<Vec<(Level, Option<RuleId>)>>,
    tally: Tally,
}

impl Corpus {
    pub(super) fn run(&self, (draft, pack): (Arc<Draft>, Pack), options: Options) -> Arc<Run> {
        // The lock is held throughout, so that the scores and a search share one run.
        let mut runs = lock(&self.runs);
        let known =
            runs.iter().find(|run| Arc::ptr_eq(&run.draft, &draft) && run.options == options).cloned();
        let run = known.unwrap_or_else(|| {
            let phrase = |decider: &mut Decider, labelled| phrase(decider, labelled, &options);
            let (decisions, tallies): (_, Vec<_>) =
                self.utterances.par_iter().map_init(|| Decider::new(&pack), phrase).unzip();
            let mut tally = Tally::default();
            tallies.iter().for_each(|one| tally += one);
            Arc::new(Run { draft, options, pack, decisions, tally })
        });
        remember(&mut runs, run.clone());
        run
    }
}

fn phrase(
    decider: &mut Decider,
    labelled: &Labelled,
    options: &Options,
) -> (Vec<(Level, Option<RuleId>)>, Tally) {
    // Rules write their chunks and arcs into a sentence, so each run takes a copy.
    let decide = |sentence: &crate::text::Sentence| {
        decider.decide(&mut sentence.clone(), options).iter().map(|it| (it.level, it.rule)).collect()
    };
    let decisions: Vec<Vec<_>> = labelled.sentences.iter().map(decide).collect();
    let predicted = labelled.breaks_from(|s, j| decisions[s][j].0);
    let mut tally = Tally::default();
    tally.add(&labelled.utterance.text, &labelled.utterance.breaks, &predicted);
    (decisions.concat(), tally)
}

impl Studio {
    pub(super) fn scores(&self, settings: Settings) -> Result<Value, Refusal> {
        let corpus = self.corpus.get()?;
        let saved =
            self.compiled(&Default::default()).ok().map(|saved| corpus.run(saved, settings.options()));
        let edited = corpus.run(self.compiled(&settings.buffers)?, settings.options());
        let saved = saved.unwrap_or_else(|| edited.clone());

        let [mut fixed, mut broke, mut moved] = [(); 3].map(|()| Lines::default());
        for (utterance, juncture, gold) in corpus.junctures() {
            let [before, after] = [&saved, &edited].map(|run| run.decisions[utterance][juncture].0);
            let lines = match Outcome::of([before, after], gold, corpus.levels.iter()) {
                _ if before == after => continue,
                Outcome::Fixed => &mut fixed,
                Outcome::Broken => &mut broke,
                Outcome::Changed => &mut moved,
            };
            lines.push(|| {
                let mut line = corpus.line(&edited, utterance, juncture, gold);
                line.before = Some(before);
                line
            });
        }
        let rows = corpus.levels.iter().flat_map(|&level| [(level, false), (level, true)]).map(|(level, bare)| {
            let counts = edited.tally.counts(level, bare);
            let (precision, recall, f1) = (counts.precision(), counts.recall(), counts.f1());
            let change = f1 - saved.tally.f1(level, bare);
            json!({ "level": level, "bare": bare, "precision": precision, "recall": recall, "f1": f1, "change": change })
        });
        let words: usize =
            corpus.utterances.iter().flat_map(|it| &it.sentences).map(|it| it.words.len()).sum();
        Ok(
            json!({ "words": words, "rows": rows.collect::<Value>(), "fixed": fixed, "broke": broke, "moved": moved }),
        )
    }
}
