//! A sentence: its words, and the junctures that get labels.

use super::{Level, Word};

/// Where a juncture lies inside a word: the word's syllables on either side of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Inside {
    pub before: u16,
    pub after: u16,
}

/// The gap after a word or, where a pack says so, between two characters of one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Juncture {
    /// The byte of [`Sentence::text`] where the text on its left ends, before any punctuation.
    pub at: usize,
    /// The index of the word that it follows or lies in.
    pub word: usize,
    pub inside: Option<Inside>,
    /// No break can fall here: before a clitic (`do|n't`), in a hyphenated word, in protected markup.
    pub bound: bool,
    /// A break that the user wrote into the input. It binds before any rule.
    pub written: Option<Level>,
    /// Whether the morphemes on its two sides are a collocation that goes with a break.
    pub collocation: bool,
}

/// How much of the analysis came with the input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Given {
    /// Tokens from raw text, which a segmenter may still join.
    #[default]
    Tokens,
    /// The caller's words, untagged.
    Words,
    /// The caller's words and tags, with no tree.
    Tags,
    /// The caller's words, tags and tree. It wins over the parser and over `relation`s.
    Tree,
}

/// One sentence, or the part of one that has been seen.
///
/// It has at least one word. `junctures` is in text order and holds one juncture after each word,
/// so the last is the sentence's end.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sentence {
    /// CoNLL-U's `sent_id`.
    pub id: Option<String>,
    /// The text exactly as given, punctuation at both ends included.
    pub text: String,
    /// The byte at which `text` starts in the text that it was split from.
    pub start: usize,
    pub words: Vec<Word>,
    pub junctures: Vec<Juncture>,
    pub given: Given,
    /// More of the sentence follows, unseen: its right end is no edge.
    pub open: bool,
    /// It carries on a sentence whose start is out of sight: its left end is no edge.
    pub continued: bool,
}

impl Sentence {
    /// A word as it was written.
    pub fn spelling(&self, word: &Word) -> &str {
        &self.text[word.span.clone()]
    }

    /// Whether no punctuation stands at a juncture.
    pub fn is_bare(&self, juncture: &Juncture) -> bool {
        juncture.inside.is_some() || self.words[juncture.word].punct.is_empty()
    }

    /// A sentence with a plain juncture after each word.
    pub fn from_words(text: String, words: Vec<Word>, given: Given) -> Sentence {
        let after = |(word, w): (usize, &Word)| Juncture { at: w.span.end, word, ..Juncture::default() };
        let junctures = words.iter().enumerate().map(after).collect();
        Sentence { text, words, junctures, given, ..Sentence::default() }
    }
}
