//! The rule language, its automaton, and the commands that guard it.
#![cfg(feature = "cli")]

mod commands;
mod diagnostics;
mod equivalence;
mod fixtures;
mod format;
mod interpreter;
mod language;
mod packs;
mod proofs;
mod random;
mod rules;
