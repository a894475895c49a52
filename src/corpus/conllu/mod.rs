//! CoNLL-U, the format of Universal Dependencies treebanks.
//!
//! Punctuation is no word to rulec: the reader folds its tokens into [`Word::punct`](crate::text::Word),
//! and the writer restores them from the sentence's text.

mod reader;
mod writer;

pub use reader::Reader;
pub use writer::{annotate, write};

/// The MISC attribute that holds each morpheme's subtype, so that XPOS stays as treebanks have it.
const SUBTYPES: &str = "Subtypes";
