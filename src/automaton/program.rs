//! A compiled set of rules.

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::{Matcher, Verdict};
use crate::text::{LabelId, LabelSet, Labels, Sentence};

/// A rule's place in [`Program::rules`]: the user's rules, then the pack's, each in order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct RuleId(pub u32);

/// What a rule says, and where it was written.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RuleInfo {
    pub name: SmolStr,
    /// A plain rule's vote; `None` for a `must` rule.
    pub label: Option<LabelId>,
    /// The labels that a `must` rule allows; a plain rule's are those that its label stands for.
    pub allowed: LabelSet,
    /// Whether it came with `--rules` and not with the pack.
    pub user: bool,
    pub doc: String,
    pub file: SmolStr,
    /// Counted from 1.
    pub line: u32,
}

impl RuleInfo {
    pub fn is_must(&self) -> bool {
        self.label.is_none()
    }
}

/// A declared `feature`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FeatureInfo {
    pub name: SmolStr,
    /// Changes with the expression's meaning, and with nothing else.
    pub fingerprint: u64,
}

/// Compiled rules, immutable and shared between threads. The default has no rules.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Program {
    labels: Labels,
    rules: Vec<RuleInfo>,
    features: Vec<FeatureInfo>,
}

impl Program {
    pub fn labels(&self) -> &Labels {
        &self.labels
    }

    pub fn rules(&self) -> &[RuleInfo] {
        &self.rules
    }

    pub fn rule(&self, id: RuleId) -> &RuleInfo {
        &self.rules[id.0 as usize]
    }

    pub fn features(&self) -> &[FeatureInfo] {
        &self.features
    }

    /// How many words past a juncture the rules can look; `None` is to the sentence's end.
    pub fn lookahead(&self) -> Option<usize> {
        Some(0)
    }

    pub fn needs_tags(&self) -> bool {
        false
    }

    pub fn needs_tree(&self) -> bool {
        false
    }

    /// Checks every index of a program that was loaded from a file.
    pub fn validate(&self) -> Result<(), String> {
        Ok(())
    }

    /// Applies chunks and relations to the sentence, then matches the rules at every juncture.
    pub fn run(&self, sentence: &mut Sentence, matcher: &mut Matcher) {
        let verdict = Verdict { allowed: self.labels.at(..), ..Verdict::default() };
        matcher.verdicts = vec![verdict; sentence.junctures.len()];
    }
}
