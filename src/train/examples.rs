//! Turns labelled sentences into the break model's examples.

use super::net::{Gap, GapExample, Target};
use super::wear::{self, Wear};
use crate::automaton::Matcher;
use crate::corpus::{Gold, Labelled, Utterance};
use crate::model::inputs::Extractor;
use crate::model::{Collocations, States};
use crate::nn::crf::{Mask, Scores};
use crate::pack::Pack;
use crate::runtime::Decider;
use crate::text::{LabelId, Level, Sentence};

const WEAR: [(Wear, u64); 2] = [(Wear::CutOff, 20), (Wear::Bare, 4)];

/// A dev sentence: its gaps allow what the `must` rules allow.
pub struct Trial {
    pub example: GapExample,
    /// Each juncture's level, where the corpus labels it. One past the gaps is a sentence's end.
    pub levels: Vec<Option<Level>>,
    /// Whether each juncture is without punctuation.
    pub bare: Vec<bool>,
}

/// One thread's means of making examples for a pack.
pub struct Maker<'a> {
    decider: Decider,
    matcher: Matcher,
    extractor: Extractor,
    states: &'a States,
}

impl<'a> Maker<'a> {
    pub fn new(pack: &Pack, states: &'a States) -> Maker<'a> {
        let extractor = Extractor::new(pack.program(), pack.manifest().text.inside);
        Maker { decider: Decider::new(pack), matcher: Matcher::default(), extractor, states }
    }

    pub fn label(&mut self, utterance: Utterance) -> Labelled {
        Labelled::analyse(utterance, &mut self.decider)
    }

    /// An example for each sentence and for a worn copy of some. The corpus tells `labelled` levels apart.
    ///
    /// `must` rules are left out here, so that the model knows what to do if one is later removed.
    pub fn examples(
        &mut self,
        text: &Labelled,
        (corpus, labelled): (usize, &States),
        collocations: &Collocations,
        seed: u64,
    ) -> Vec<GapExample> {
        let mut examples = Vec::new();
        for (sentence, gold) in text.sentences.iter().cloned().zip(&text.gold) {
            let mut worn = wear::worn(&sentence, &WEAR, seed);
            if let Some(worn) = &mut worn {
                wear::forget_analysis(worn);
                self.decider.analyse(worn);
            }
            for mut sentence in [Some(sentence), worn].into_iter().flatten() {
                let mut example = self.unlabelled(&mut sentence, collocations);
                for ((gap, gold), juncture) in example.gaps.iter_mut().zip(gold).zip(&sentence.junctures) {
                    gap.allowed = if juncture.bound {
                        (2 << self.states.of(Level::Word)) - 1
                    } else {
                        self.states.all()
                    };
                    gap.target = self.target(gold, labelled, gap.allowed);
                }
                example.keys.keys.shrink_to_fit();
                example.keys.morphemes.shrink_to_fit();
                examples.extend((!example.gaps.is_empty()).then_some(GapExample { corpus, ..example }));
            }
        }
        examples
    }

    pub fn trials(&mut self, utterance: Utterance, collocations: &Collocations) -> Vec<Trial> {
        let Labelled { sentences, gold, .. } = self.label(utterance);
        let trial = |(mut sentence, gold): (Sentence, Vec<Gold>)| Trial {
            example: self.unlabelled(&mut sentence, collocations),
            levels: gold.iter().map(|gold| gold.known.then_some(gold.label.level)).collect(),
            bare: sentence.junctures.iter().map(|juncture| sentence.is_bare(juncture)).collect(),
        };
        sentences.into_iter().zip(gold).map(trial).collect()
    }

    fn unlabelled(&mut self, sentence: &mut Sentence, collocations: &Collocations) -> GapExample {
        let pack = self.decider.pack();
        let (program, labels) = (pack.program(), pack.labels());
        collocations.mark(sentence);
        program.run(sentence, &mut self.matcher);
        let mut example = GapExample::default();
        let lexicon = pack.analyser().map(|analyser| &analyser.lexicon);
        self.extractor.extract(sentence, program, &self.matcher, lexicon, &mut example.keys);
        let verdicts = self.matcher.verdicts();
        let state = |label: LabelId| self.states.of(labels[label].level) as u8;
        example.gaps.extend(verdicts[..verdicts.len() - usize::from(!sentence.open)].iter().map(|verdict| {
            let allowed = self.states.mask(labels, verdict.allowed);
            let vote = verdict.vote.and_then(|rule| Some((rule.0, state(program.rule(rule).label?))));
            Gap { allowed, target: Target::Among(allowed), vote }
        }));
        example
    }

    fn target(&self, gold: &Gold, labelled: &States, allowed: Mask) -> Target {
        let learned = self.states.levels();
        if let Some(odds) = gold.odds {
            let at_least = |state: usize| match state.checked_sub(1).map(|below| learned.get(below)) {
                None => 1.0,
                Some(Some(&level)) if allowed >> state & 1 == 1 => {
                    odds.get(level as usize - 1).copied().unwrap_or(0.0)
                }
                Some(_) => 0.0,
            };
            let chances: Scores =
                std::array::from_fn(|state| (at_least(state) - at_least(state + 1)).max(0.0));
            let total: f32 = chances.iter().sum();
            return Target::Chances(chances.map(|chance| chance / total));
        }
        // The label stands for every level that the corpus does not tell from it.
        let is_like = |&level: &Level| labelled.of(level) == labelled.of(gold.label.level);
        let like =
            Level::ALL.into_iter().filter(is_like).fold(0, |mask, level| mask | 1 << self.states.of(level));
        Target::Among(if gold.known && like & allowed != 0 { like & allowed } else { allowed })
    }
}
