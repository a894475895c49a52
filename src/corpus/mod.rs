//! Corpus and treebank formats.

mod align;
pub mod conllu;
mod error;
mod jsonl;
mod lines;
mod utterance;

use std::path::Path;

pub use align::{Gold, Labelled, Offsets, is_spoken};
pub use error::Error;
pub use lines::open_text;
pub use utterance::{Break, Utterance};

/// The utterances of a labelled corpus in any format, gzipped or not.
pub fn open(path: &Path) -> Result<impl Iterator<Item = Result<Utterance, Error>> + Send + use<>, Error> {
    let mut lines = lines::Lines::open(path, None)?;
    Ok(std::iter::from_fn(move || jsonl::read(&mut lines, true).transpose()))
}

/// Every utterance of a labelled corpus, in memory.
pub fn load(path: &Path) -> Result<Vec<Utterance>, Error> {
    open(path)?.collect()
}
