//! Sentences as they reach a synthesiser: cut off by a stream, or typed without care.

use crate::nn::Keys;
use crate::text::{Given, Head, Kind, Punct, Sentence};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wear {
    /// Its end has not arrived.
    CutOff,
    LowerCase,
    /// No capitals and no punctuation.
    Bare,
    /// No commas, nor the spaces that stand for them in a script without spaces.
    RunOn,
}

/// A worn copy of some sentences: of each kind, for so many per cent. The text and seed alone decide.
pub fn worn(sentence: &Sentence, shares: &[(Wear, u64)], seed: u64) -> Option<Sentence> {
    let dice = u64::from(Keys::of_number(seed, Keys::hash(&sentence.text)));
    let mut reached = 0;
    let &(wear, _) = shares.iter().find(|&&(_, share)| {
        reached += share;
        dice % 100 < reached
    })?;
    let mut copy = sentence.clone();
    if wear == Wear::CutOff {
        copy.cut_off(1 + (dice / 100) as usize % sentence.words.len().checked_sub(1).filter(|&n| n > 0)?);
    }
    if matches!(wear, Wear::LowerCase | Wear::Bare) {
        let lower = |c: char| c.to_lowercase().next().filter(|l| l.len_utf8() == c.len_utf8()).unwrap_or(c);
        copy.text = copy.text.chars().map(lower).collect();
    }
    if matches!(wear, Wear::Bare | Wear::RunOn) {
        for n in 0..copy.words.len() {
            let before_unspaced = copy.words.get(n + 1).is_some_and(|next| next.kind == Kind::Unspaced);
            let word = &mut copy.words[n];
            word.punct &= if wear == Wear::Bare { Punct::empty() } else { !Punct::COMMA };
            word.space &= !(before_unspaced && word.kind == Kind::Unspaced);
        }
    }
    Some(copy)
}

/// Leaves the sentence's words as they are, for an analyser to tag and parse afresh.
pub fn forget_analysis(sentence: &mut Sentence) {
    sentence.given = Given::Words;
    for word in &mut sentence.words {
        (word.upos, word.dep, word.head) = (Default::default(), Default::default(), Head::Unattached);
    }
}

impl Sentence {
    /// Keeps the first few words, as a stream would have them. Arcs to the rest are lost.
    pub(super) fn cut_off(&mut self, words: usize) {
        self.open |= words < self.words.len();
        self.words.truncate(words);
        self.junctures.retain(|juncture| juncture.word < words);
        for word in &mut self.words {
            if matches!(word.head, Head::Word(head) if head as usize >= words) {
                word.head = Head::Unattached;
            }
        }
    }
}
