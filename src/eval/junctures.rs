//! The junctures of a text, named by the letters and digits before them, so that scores need no tokeniser.

use crate::corpus::{Break, Offsets, Utterance, is_spoken};
use crate::text::{Level, Sentence, fold};

/// The gaps between the letters and digits of one text. Gap `n` follows the `n`th of them.
#[derive(Clone, Debug)]
pub struct Junctures {
    /// The letters and digits before each code point, and before the end.
    before: Vec<u32>,
    punctuated: Vec<bool>,
}

impl Junctures {
    pub fn new(text: &str) -> Junctures {
        let (mut before, mut punctuated) =
            (Vec::with_capacity(text.len() + 1), Vec::with_capacity(text.len() + 1));
        before.push(0);
        punctuated.push(false);
        for c in text.chars() {
            if is_spoken(c) {
                punctuated.push(false);
            } else if let Some(gap) = punctuated.last_mut() {
                *gap |= !c.is_whitespace();
            }
            before.push(punctuated.len() as u32 - 1);
        }
        Junctures { before, punctuated }
    }

    /// The gaps that count: all but the text's two ends.
    pub fn inner(&self) -> std::ops::Range<usize> {
        1..self.punctuated.len() - 1
    }

    /// The gap in which a code point lies.
    pub fn gap(&self, at: usize) -> usize {
        self.before[at.min(self.before.len() - 1)] as usize
    }

    pub fn is_punctuated(&self, gap: usize) -> bool {
        self.punctuated[gap]
    }

    /// The strongest break in each gap.
    pub fn spread<'a>(&self, breaks: &'a [Break]) -> Vec<Option<&'a Break>> {
        let mut gaps: Vec<Option<&Break>> = vec![None; self.punctuated.len()];
        for found in breaks {
            let gap = &mut gaps[self.gap(found.at)];
            if found.level > gap.map_or(Level::None, |rival| rival.level) {
                *gap = Some(found);
            }
        }
        gaps
    }

    /// Which gaps are junctures of these sentences at which a break could fall.
    pub fn between_words(&self, text: &str, sentences: &[Sentence]) -> Vec<bool> {
        let (mut gaps, mut offsets) = (vec![false; self.punctuated.len()], Offsets::new(text));
        for sentence in sentences {
            for juncture in sentence.junctures.iter().filter(|juncture| !juncture.bound) {
                gaps[offsets.to_byte(sentence.start + juncture.at).spoken] = true;
            }
        }
        gaps
    }
}

/// An utterance's letters and digits. Two utterances with the same ones have the same junctures.
pub(super) fn letters(utterance: &Utterance) -> String {
    utterance
        .text
        .chars()
        .filter(|&c| is_spoken(c))
        .flat_map(|c| fold(c.encode_utf8(&mut [0; 4])).chars().next())
        .collect()
}

/// The words around a byte, with `_` at the juncture there.
pub(super) fn context(text: &str, byte: usize) -> String {
    const REACH: usize = 30;
    let (left, right) = text.split_at(byte);
    let stop = right.find(|c: char| c.is_whitespace() || is_spoken(c)).unwrap_or(right.len());
    let (left, right) = text.split_at(left.len() + stop);
    let from = left
        .char_indices()
        .rev()
        .nth(REACH)
        .map(|(byte, _)| left[byte..].split_once(' ').map_or(&left[byte..], |(_, rest)| rest));
    let to = right.char_indices().nth(REACH).map(|(byte, _)| {
        right[..byte].trim_start().rsplit_once(' ').map_or(&right[..byte], |(start, _)| start)
    });
    let (left, right) = (
        from.map_or(left.into(), |left| format!("…{left}")),
        to.map_or(right.into(), |right| format!("{right}…")),
    );
    let line = format!("{left} _ {right}").replace(char::is_control, " ");
    line.split_whitespace().collect::<Vec<_>>().join(" ")
}
