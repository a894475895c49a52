//! Phrase breaks for speech synthesis.

pub mod analysis;
pub mod automaton;
pub mod bindings;
pub mod model;
pub mod nn;
pub mod pack;
pub mod render;
pub mod runtime;
pub mod text;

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
