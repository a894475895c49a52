//! The buffers that a program runs in, and what it finds.

use super::{RuleId, Value};
use crate::text::{LabelId, LabelSet};

/// What the rules say about one juncture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Verdict {
    /// The first plain rule that matches.
    pub vote: Option<RuleId>,
    /// The first `must` rule that narrowed `allowed`.
    pub must: Option<RuleId>,
    pub allowed: LabelSet,
    /// The rules-only label: the vote or the default, clamped to `allowed`.
    pub label: LabelId,
    /// Words back to the last rules-only label of minor or more, the word on the left included.
    pub since: u16,
    /// A `must` rule needs text that has not been seen.
    pub waiting: bool,
}

/// The reusable buffers of [`Program::run`](super::Program::run), and its results.
#[derive(Debug, Default)]
pub struct Matcher {
    pub(super) verdicts: Vec<Verdict>,
}

impl Matcher {
    /// One for each juncture of the last sentence.
    pub fn verdicts(&self) -> &[Verdict] {
        &self.verdicts
    }

    /// The value of each declared feature at a juncture of the last sentence.
    pub fn features(&self, _juncture: usize) -> &[Value] {
        &[]
    }
}
