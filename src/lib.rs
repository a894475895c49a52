//! Phrase breaks for speech synthesis.
//!
//! A [`Pack`] holds one language and is shared between threads. A [`Phraser`] turns a text into a
//! [`Phrasing`], which writes itself as SSML, as text with commas, or in [`Chunk`]s. A [`Stream`] gives
//! chunks while the text is still arriving.
//!
//! ```
//! use rulec::{Limits, Pack, Phraser};
//!
//! let pack = Pack::bundled("en")?; // or Pack::open("en.pack")
//! let mut phraser = Phraser::new(&pack);
//! for chunk in phraser.phrase("If it rains, we stay home.").chunks(Limits::default()) {
//!     println!("say {:?}, then wait {} ms", chunk.punctuated, chunk.ms);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! With `default-features = false` the crate is the runtime alone, and loads built `.pack` files.

pub mod analysis;
pub mod automaton;
pub mod bindings;
mod bounded;
pub mod model;
pub mod nn;
pub mod pack;
pub mod render;
pub mod runtime;
pub mod text;

pub use pack::Pack;
pub use render::{Engine, Notation, SsmlOptions};
pub use runtime::{Break, Chunk, Limits, Options, Phraser, Phrasing, Stream, StreamOptions};
pub use text::{Level, Token};

#[cfg(feature = "compiler")]
pub mod compile;
#[cfg(feature = "compiler")]
pub mod sema;
#[cfg(feature = "compiler")]
pub mod syntax;

#[cfg(feature = "cli")]
pub mod acoustic;
#[cfg(feature = "cli")]
pub mod check;
#[cfg(feature = "cli")]
pub mod cli;
#[cfg(feature = "cli")]
pub mod corpus;
#[cfg(feature = "cli")]
pub mod eval;
#[cfg(feature = "cli")]
pub mod files;
#[cfg(feature = "cli")]
pub mod learn;
#[cfg(feature = "cli")]
pub mod lsp;
#[cfg(feature = "cli")]
pub mod studio;
#[cfg(feature = "cli")]
pub mod train;
