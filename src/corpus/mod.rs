//! Corpus and treebank formats: each is read into [`Utterance`]s and written from them.

mod align;
mod by_id;
pub mod conllu;
mod error;
mod format;
mod helsinki;
mod indices;
mod jsonl;
mod lines;
mod marks;
mod phrased;
mod reader;
mod table;
pub mod textgrid;
mod treebank;
mod utterance;
mod words;
mod writer;

pub use align::{Gold, Labelled, Offsets, is_spoken};
pub use by_id::ById;
pub use error::Error;
pub use format::Format;
pub use indices::Indices;
pub(crate) use lines::Lines;
pub use lines::open_text;
pub use reader::{Options, Reader, load, open};
pub use table::as_text_cell;
pub use utterance::{Break, Utterance};
pub use words::{Piece, is_ideographic, is_unspaced};
pub use writer::{Losses, Writer};
