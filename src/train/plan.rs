//! What a break model is trained on, and whether that can make one.

use std::path::PathBuf;

use super::Error;
use super::net::Schedule;
use super::sizes::Settled;
use crate::corpus::Utterance;
use crate::model::States;
use crate::pack::{Judging, Pack, Sizes};
use crate::text::Level;

const FEWEST_BREAKS: usize = 20;
const FEWEST_TEXTS: usize = 10;

/// Utterances that share one idea of a break.
#[derive(Clone, Debug, Default)]
pub struct Corpus {
    /// What messages call it.
    pub name: String,
    pub utterances: Vec<Utterance>,
    /// The levels that it tells apart; those in it, if `None`.
    pub levels: Option<States>,
    /// How many times an epoch goes through it; once, if `None`.
    pub repeat: Option<usize>,
    /// Whether the epochs of `polish` go through it.
    pub polish: bool,
}

/// What to train a break model on, and how.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// The model takes after the first.
    pub corpora: Vec<Corpus>,
    /// If there are none, a tenth of the first corpus with breaks is held back.
    pub dev: Vec<Corpus>,
    /// The levels to learn; those of the corpora, if `None`.
    pub levels: Option<States>,
    pub vectors: Option<PathBuf>,
    pub size: Sizes,
    pub polish: usize,
    pub judge: Judging,
    /// Start from the pack's model, and move it gently.
    pub adapt: bool,
    pub seed: u64,
}

/// How many times a stage's epoch goes through a corpus.
type Times = fn(&Corpus) -> usize;

impl Plan {
    /// The levels to learn, or why this plan cannot train a model for the pack.
    pub fn check(&self, pack: &Pack) -> Result<States, Error> {
        Settled::for_breaks(0).with(&self.size)?;
        if !(0.0..=10.0).contains(&self.judge.unpunctuated) {
            return Err("pack.toml: `unpunctuated` must be from 0 to 10".to_owned().into());
        }
        self.corpora.iter().chain(&self.dev).try_for_each(|corpus| corpus.check_labels(pack))?;
        let names = self.corpora.iter().map(|corpus| corpus.name.as_str()).collect::<Vec<_>>().join(", ");
        let found =
            || self.corpora.iter().flat_map(Corpus::levels_in).filter(|&level| level < Level::Sentence);
        let states = match (pack.model().filter(|_| self.adapt), &self.levels) {
            (Some(model), _) => model.states.clone(),
            (_, Some(levels)) => levels.clone(),
            _ => States::try_from(found().collect::<Vec<_>>()).map_err(|_| {
                format!("{names} has no break inside a sentence, so there is nothing to learn")
            })?,
        };
        let mut judged = self.judge.levels.iter().flat_map(States::levels);
        if let Some(level) = judged.find(|level| !states.levels().contains(level)) {
            return Err(
                format!("pack.toml: `judge` names {}, which the model does not learn", level.name()).into()
            );
        }
        let lowest = states.levels()[0];
        let utterances = || self.corpora.iter().flat_map(|corpus| &corpus.utterances);
        let breaks =
            utterances().flat_map(levels_of).filter(|&level| level >= lowest).take(FEWEST_BREAKS).count();
        let texts = utterances().count();
        if breaks < FEWEST_BREAKS || texts < FEWEST_TEXTS {
            return Err(Error::Unfit(format!(
                "{names} is too small to train on: it needs at least {FEWEST_TEXTS} utterances and {FEWEST_BREAKS} breaks \
                 of level {} or more, and has {texts} and {breaks}{}",
                lowest.name(),
                if breaks == FEWEST_BREAKS { " or more" } else { "" },
            )));
        }
        Ok(states)
    }

    pub(super) fn stages(&self, sizes: &Settled, is_adapting: bool) -> Vec<(Schedule, Times)> {
        let main = sizes.schedule("break model", self.seed);
        let gentle = Schedule { pace: 0.0006, dropout: 0.2, is_trained: true, ..main };
        let all: Times = |corpus| corpus.repeat.unwrap_or(1);
        let mut stages = vec![(if is_adapting { Schedule { epochs: 5, ..gentle } } else { main }, all)];
        if self.polish > 0 && self.corpora.iter().any(|corpus| corpus.polish) {
            stages.push((Schedule { name: "polish", epochs: self.polish, ..gentle }, |corpus| {
                corpus.polish.into()
            }));
        }
        stages
    }
}

/// The level of each break; for a teacher's odds, of each that is likelier than not.
fn levels_of(utterance: &Utterance) -> impl Iterator<Item = Level> {
    let likely =
        |(_, odds): &(usize, [f32; 3])| Level::ALL[odds.iter().take_while(|&&chance| chance > 0.5).count()];
    utterance.breaks.iter().map(|found| found.level).chain(utterance.odds.iter().flatten().map(likely))
}

impl Corpus {
    pub(super) fn is_silver(&self) -> bool {
        self.utterances.first().is_some_and(|utterance| utterance.odds.is_some())
    }

    fn levels_in(&self) -> Vec<Level> {
        let seen =
            self.utterances.iter().flat_map(levels_of).fold(0u8, |seen, level| seen | 1 << level as u8);
        Level::ALL.into_iter().filter(|&level| level > Level::None && seen >> level as u8 & 1 == 1).collect()
    }

    /// A corpus rules out a pause wherever it has none. It says nothing of prosodic words unless it has
    /// some, nor of the levels above its strongest.
    pub(super) fn labelled_levels(&self, learned: &States) -> States {
        let found = self.levels_in();
        let is_labelled =
            |level: &Level| found.contains(level) || (*level > Level::Word && found.last() > Some(level));
        let levels: Vec<Level> = learned.levels().iter().copied().filter(is_labelled).collect();
        self.levels.clone().or_else(|| levels.try_into().ok()).unwrap_or_else(|| learned.clone())
    }

    fn check_labels(&self, pack: &Pack) -> Result<(), Error> {
        let labels = &pack.labels().list;
        for utterance in &self.utterances {
            for found in utterance.breaks.iter().filter(|found| found.level > Level::None) {
                let fits = |label: &crate::text::Label| {
                    label.level == found.level && (found.tone.is_none() || label.tone == found.tone)
                };
                if !labels.iter().any(fits) {
                    let known = labels.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ");
                    return Err(Error::Unfit(format!(
                        "{}, {}: the pack has no label `{}`; add it to the `labels` of its rules ({known})",
                        self.name,
                        utterance.name(),
                        found.label(),
                    )));
                }
            }
        }
        Ok(())
    }
}
