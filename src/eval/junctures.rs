//! The junctures of a text, named by the letters and digits before them, so that scores need no tokeniser.

use crate::corpus::{Break, is_spoken};
use crate::text::Level;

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
}
