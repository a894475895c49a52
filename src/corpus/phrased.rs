//! A corpus as a pack sees it: analysed sentences, and the pack's own breaks in the corpus's terms.

use super::{Break, Labelled, Utterance};
use crate::runtime::{Decider, Decision, Options};
use crate::text::{Level, Word};

impl Labelled {
    /// Splits and analyses an utterance. One from CoNLL-U keeps its own words, tags and tree.
    pub fn analyse(mut utterance: Utterance, decider: &mut Decider) -> Labelled {
        let Some(mut sentence) = utterance.sentence.take().map(|sentence| *sentence) else {
            let sentences = decider.sentences(&utterance.text);
            return Labelled::new(utterance, sentences);
        };
        // The corpus was read with no language in mind.
        let splitter = decider.pack().splitter();
        for word in &mut sentence.words {
            let own = Word::new(&sentence.text, word.span.clone(), splitter.orthography());
            if own.form == word.form {
                (word.syllables, word.stress) = (own.syllables, own.stress);
            }
        }
        splitter.punctuate(&mut sentence);
        decider.analyse(&mut sentence);
        Labelled::new(utterance, vec![sentence])
    }

    /// The pack's decision at each juncture of each sentence.
    pub fn decide(&mut self, decider: &mut Decider, options: &Options) -> Vec<Vec<Decision>> {
        self.sentences.iter_mut().map(|sentence| decider.decide(sentence, options).to_vec()).collect()
    }

    /// The utterance with the pack's breaks and odds in place of the corpus's.
    pub fn predict(&mut self, decider: &mut Decider, options: &Options) -> Utterance {
        let decisions = self.decide(decider, options);
        let labels = decider.pack().labels();
        let (mut breaks, mut odds) = (Vec::new(), Vec::new());
        for (gold, decision) in self.gold.iter().flatten().zip(decisions.iter().flatten()) {
            let (at, Decision { level, odds: [_, word, minor, major, _], ms, .. }) =
                (gold.label.at, *decision);
            odds.push((at, [word, minor, major]));
            if level > Level::None {
                breaks.push(Break { at, level, tone: labels[decision.label].tone.clone(), ms: Some(ms) });
            }
        }
        let end = odds.pop().map(|(at, _)| at);
        let last = breaks.pop_if(|found| Some(found.at) == end);
        let Utterance { id, speaker, text, line, .. } = &self.utterance;
        let (id, speaker, text) = (id.clone(), speaker.clone(), text.clone());
        Utterance { id, speaker, text, breaks, odds: Some(odds), last, line: *line, ..Utterance::default() }
    }
}
