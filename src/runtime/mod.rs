//! Phrasing text with a pack.

mod decide;

pub use decide::{Decider, Decision, Options};
