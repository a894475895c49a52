//! Phrasing text with a pack: whole texts, long ones in passages, and streams.

mod chunk;
mod decide;
mod error;
mod markdown;
pub(crate) mod markup;
mod passage;
mod phraser;
pub(crate) mod phrasing;
mod settler;
mod stream;

pub use chunk::{Chunk, Chunker, Limits};
pub use decide::{Decider, Decision, Options};
pub use error::Error;
pub use markdown::Markdown;
pub use passage::{Passage, Passages};
pub use phraser::Phraser;
pub use phrasing::{Break, Phrasing};
pub use settler::Settler;
pub use stream::{Stream, StreamOptions};
