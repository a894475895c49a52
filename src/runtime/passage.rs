//! Cuts a text of any length into passages that are phrased on their own, with the result of the whole.

use crate::pack::Pack;
use crate::text::{LONGEST_WORD, Sentence, prefix};

/// The size at which a passage is cut: small enough to stay in the cache, large enough to give to a thread.
const PASSAGE: usize = 16 << 10;

/// Whole sentences of a longer text, with all that lies between them.
#[derive(Clone, Debug, Default)]
pub struct Passage {
    pub(super) text: String,
    pub(super) sentences: Vec<Sentence>,
    /// Whether it is the last of its text.
    pub(super) ends: bool,
}

/// Takes a text in pieces and gives it back as [`Passage`]s, in bounded memory.
#[derive(Debug)]
pub struct Passages {
    pack: Pack,
    buffer: String,
    /// The buffer starts in the middle of a sentence.
    continued: bool,
    /// The length at which the buffer is next split.
    due: usize,
}

impl Passages {
    pub fn new(pack: &Pack) -> Passages {
        Passages { pack: pack.clone(), buffer: String::new(), continued: false, due: PASSAGE }
    }

    /// Takes more text, and gives the passages that it completes.
    pub fn push(&mut self, mut text: &str) -> Vec<Passage> {
        let mut passages = Vec::new();
        while !text.is_empty() {
            let (piece, rest) = text.split_at(prefix(text, self.due - self.buffer.len() + 3).len());
            self.buffer.push_str(piece);
            if self.buffer.len() >= self.due {
                passages.extend(self.cut());
                self.due = PASSAGE.max(2 * self.buffer.len());
            }
            text = rest;
        }
        passages
    }

    /// Gives the last passage, and starts a new text.
    pub fn finish(&mut self) -> Passage {
        let text = std::mem::take(&mut self.buffer);
        let sentences =
            self.pack.splitter().sentences(&text).continued(std::mem::take(&mut self.continued)).collect();
        self.due = PASSAGE;
        Passage { text, sentences, ends: true }
    }

    fn cut(&mut self) -> Option<Passage> {
        let mut splitting = self.pack.splitter().sentences(&self.buffer).continued(self.continued);
        let mut sentences = Vec::new();
        let end = loop {
            let end = splitting.position();
            match splitting.next() {
                Some(sentence) if splitting.is_settled() => sentences.push(sentence),
                Some(_) => break end,
                // No word is left. The buffer's end may yet open a sentence.
                None => break end.max(prefix(&self.buffer, self.buffer.len() - LONGEST_WORD).len()),
            }
        };
        self.continued = sentences.last().map_or(self.continued, |sentence| sentence.open);
        (end > 0).then(|| Passage { text: self.buffer.drain(..end).collect(), sentences, ends: false })
    }
}
