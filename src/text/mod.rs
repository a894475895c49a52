//! Text as the rest of rulec sees it: sentences, words, junctures and labels.

mod ending;
mod gap;
mod label;
mod lexer;
mod orthography;
mod punct;
mod script;
mod sentence;
mod sentences;
mod sound;
mod splitter;
mod syllable;
mod token;
mod word;

pub use gap::part;
pub use label::{Label, LabelId, LabelSet, Labels, Level};
pub use lexer::{LONGEST_WORD, prefix};
pub use orthography::Orthography;
pub use punct::Punct;
pub use script::{has_speech, is_unspaced_letter};
pub use sentence::{Given, Inside, Juncture, Sentence};
pub use sentences::{LONGEST_SENTENCE, Sentences};
pub use sound::MEASURES;
pub use splitter::Splitter;
pub use syllable::syllables;
pub use token::{Token, TreeError};
pub use word::{Head, Kind, Morpheme, Word, fold};
