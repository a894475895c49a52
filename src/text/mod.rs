//! Text as the rest of rulec sees it: sentences, words, junctures and labels.

mod label;
mod orthography;
mod punct;
mod sentence;
mod sound;
mod word;

pub use label::{Label, LabelId, LabelSet, Labels, Level};
pub use orthography::Orthography;
pub use punct::Punct;
pub use sentence::{Given, Inside, Juncture, Sentence};
pub use sound::MEASURES;
pub use word::{Head, Kind, Morpheme, Word, fold};
