//! The acoustic measures that rules can test, as `sound.NAME` of a word.

/// The name of each measure, in the order of [`Word::sound`](super::Word::sound).
pub const MEASURES: &[&str] = &["silence", "duration"];
