//! Scores and agreement.

pub mod bootstrap;
pub mod chart;
mod confusion;
mod junctures;
mod tally;

pub use confusion::{Class, Confusion, Errors, Scale};
pub use junctures::Junctures;
pub use tally::{Counts, Tally};
