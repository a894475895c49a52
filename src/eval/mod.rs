//! Scores and agreement.

mod junctures;
mod tally;

pub use junctures::Junctures;
pub use tally::{Counts, Tally};
