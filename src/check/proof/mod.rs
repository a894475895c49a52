//! Proofs about rules: that some cannot match together, or a sentence on which they do.

mod numbers;
mod patterns;
mod solver;
mod translate;
mod witness;

pub(super) use solver::Formula;
pub(super) use translate::Translator;
pub(super) use witness::find_witness;
