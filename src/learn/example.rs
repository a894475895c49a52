//! Choosing a sentence of the corpus to show what a learned rule does.

use super::Place;
use crate::automaton::Matcher;
use crate::pack::Pack;
use crate::runtime::Decider;
use crate::syntax::escape_example;
use crate::text::Sentence;

/// An example reads best at about this many words.
const IDEAL_WORDS: usize = 8;
/// How many sentences are tried before a rule goes without.
const TRIES: usize = 12;

/// Finds examples that hold when `check` analyses them afresh.
pub(super) struct Examples<'a> {
    pack: Pack,
    decider: Decider,
    matcher: Matcher,
    sentences: &'a [&'a Sentence],
}

impl<'a> Examples<'a> {
    /// `pack` has the learned rules in front of its own.
    pub fn new(pack: Pack, sentences: &'a [&'a Sentence]) -> Examples<'a> {
        Examples { decider: Decider::new(&pack), pack, matcher: Matcher::default(), sentences }
    }

    /// An `example` line for the rule of this name, from one of the places where it was right.
    pub fn line(&mut self, rule: &str, places: impl Iterator<Item = Place>) -> Option<String> {
        let sentences = self.sentences;
        let sentence = |place: &Place| sentences[place.sentence as usize];
        let mut places: Vec<Place> = places.collect();
        places.sort_by_key(|place| {
            let sentence = sentence(place);
            // Corpora cut recordings anywhere, and a whole sentence says more than a stump.
            let is_stump = sentence.text.trim_start().starts_with(char::is_lowercase)
                || sentence.text.trim_end().ends_with(|c: char| c.is_alphanumeric() || c == ',');
            sentence.words.len().abs_diff(IDEAL_WORDS) + 10 * usize::from(is_stump)
        });
        places
            .iter()
            .take(TRIES)
            .find_map(|place| self.verified(rule, sentence(place), place.juncture as usize))
    }

    fn verified(&mut self, rule: &str, sentence: &Sentence, juncture: usize) -> Option<String> {
        let plain = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let [mut fresh] = <[Sentence; 1]>::try_from(self.decider.sentences(&plain(&sentence.text))).ok()?;
        let program = self.pack.program();
        program.run(&mut fresh, &mut self.matcher);
        let verdict =
            self.matcher.verdicts().get(juncture).filter(|_| juncture + 1 < fresh.junctures.len())?;
        let decides = |id| program.rule(id).name == rule;
        let by_vote =
            verdict.vote.is_some_and(|id| decides(id) && program.rule(id).allowed.contains(verdict.label));
        if !(by_vote || verdict.must.is_some_and(decides))
            || fresh.junctures.len() != sentence.junctures.len()
        {
            return None;
        }
        Some(format!("  example {}\n", marked(&fresh, juncture)))
    }
}

/// A sentence as a string with `|` at a juncture: at the space there, else before the next word.
fn marked(sentence: &Sentence, juncture: usize) -> String {
    let juncture = &sentence.junctures[juncture];
    let next =
        if juncture.inside.is_some() { juncture.at } else { sentence.words[juncture.word + 1].span.start };
    let space = sentence.text[juncture.at..next].rfind(' ');
    let (left, right) = sentence.text.split_at(space.map_or(next, |offset| juncture.at + offset));
    format!(
        "\"{}{}|{}\"",
        escape_example(left),
        if space.is_some() { " " } else { "" },
        escape_example(right)
    )
}
