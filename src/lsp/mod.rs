//! The language server. What it knows of a pack is a [`Draft`], which the studio shares.

mod complete;
mod documents;
mod draft;
mod keywords;
mod names;
mod position;
mod requests;
mod server;

pub use complete::Suggestion;
pub use draft::{Draft, describe};
pub use names::Hover;
pub use server::serve;

/// The compiler recurses, within limits that were set for a main thread's stack.
pub(crate) const STACK: usize = 8 << 20;
