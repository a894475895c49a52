//! The neural toolkit as it runs: embeddings, BiLSTM and CRF on int8 weights.
//!
//! Every CPU gives the same bits. Products are exact in 32-bit integers, and what follows them uses
//! only IEEE addition, multiplication and division, in one order, with the `tanh` and `exp` of
//! [`math`]. Every activation has passed through `tanh`, so one fixed scale quantises them all.

mod cpu;
pub mod crf;
mod embedding;
mod encoder;
mod gaps;
mod linear;
mod lstm;
pub mod math;
mod morphemes;

pub use cpu::Cpu;
pub use embedding::{Embedding, Key, Keys};
pub use encoder::{Buffers, Encoder};
pub use gaps::GapNet;
pub use linear::{Linear, Rows, Tile};
pub use lstm::BiLstm;
pub use morphemes::Morphemes;

/// `Ok` if a stored network's shape is as `what` says it must be.
pub(crate) fn require(holds: bool, what: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(format!("a network is inconsistent: {what}")) }
}
