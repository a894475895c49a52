//! Text as the rest of rulec sees it: sentences, words, junctures and labels.

mod gap;
mod label;
mod lexer;
mod orthography;
mod punct;
mod script;
mod sentence;
mod sound;
mod splitter;
mod syllable;
mod word;

pub use gap::part;
pub use label::{Label, LabelId, LabelSet, Labels, Level};
pub use lexer::{LONGEST_WORD, prefix};
pub use orthography::Orthography;
pub use punct::Punct;
pub use script::is_spoken;
pub use sentence::{Given, Inside, Juncture, Sentence};
pub use sound::MEASURES;
pub use splitter::{LONGEST_SENTENCE, Sentences, Splitter};
pub use syllable::syllables;
pub use word::{Head, Kind, Morpheme, Word, fold};
