//! The break model: a BiLSTM-CRF over junctures, whose inputs include what the rules say
//! (Kim et al. 2021, section 4.3).

mod collocations;
pub mod inputs;
mod states;

use serde::{Deserialize, Serialize};

pub use collocations::Collocations;
pub use states::States;

use crate::automaton::{FeatureInfo, Program, RuleInfo};
use crate::nn::{GapNet, Key, Keys, require};
use crate::text::Labels;

/// What a plain rule adds to the score of its label: enough to move any break that the model does not
/// think absurd. Training adds it too, and learns how far to trust each rule that it sees at work.
pub const VOTE_BONUS: f32 = 6.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BreakModel {
    pub net: GapNet,
    pub states: States,
    /// For each learned level, the chance from which a break of that level or more is placed.
    pub cuts: Vec<f32>,
    /// The same where there is no punctuation. Empty in format 1, whose cuts serve both.
    #[serde(default)]
    pub bare_cuts: Vec<f32>,
    /// What training added to the bonus of each rule that it knew, in the order of [`vote_key`].
    pub trust: Vec<(Key, f32)>,
    pub collocations: Collocations,
    /// The labels and features at the time of training.
    pub labels: Labels,
    pub features: Vec<FeatureInfo>,
}

/// What the model knows a plain rule by: its name and its level. The user's rules are all new to it.
pub fn vote_key(rule: &RuleInfo, labels: &Labels) -> Key {
    let level = rule.label.map_or(0, |label| labels[label].level as u64);
    Keys::of_number(inputs::RULE, Keys::pair(Keys::hash(&rule.name), level << 1 | u64::from(rule.user)))
}

impl BreakModel {
    pub fn validate(&self) -> Result<(), String> {
        self.net.validate()?;
        let states = self.states.count();
        let has_cuts = [false, true].iter().all(|&is_bare| self.cuts(is_bare).len() + 1 == states);
        require(self.net.states() == states && has_cuts, "the learned levels")
    }

    /// Each learned level's cut, at a juncture without punctuation or with it.
    pub fn cuts(&self, is_bare: bool) -> &[f32] {
        if is_bare && !self.bare_cuts.is_empty() { &self.bare_cuts } else { &self.cuts }
    }

    /// What the vote of the rule with this key adds to its label's score.
    pub fn bonus(&self, key: Key) -> f32 {
        let known = self.trust.binary_search_by_key(&key, |entry| entry.0);
        VOTE_BONUS + known.map_or(0.0, |place| self.trust[place].1)
    }

    /// Why the model should be trained again for these rules, if it should.
    pub fn stale(&self, program: &Program) -> Option<String> {
        let names = |labels: &Labels| labels.list.iter().map(ToString::to_string).collect::<Vec<_>>();
        if names(&self.labels) != names(program.labels()) {
            return Some("the labels have changed since the model was trained".into());
        }
        let (then, now) = (self.features.as_slice(), program.features());
        let lacks =
            |all: &[FeatureInfo], one: &FeatureInfo| all.iter().all(|f| f.fingerprint != one.fingerprint);
        let new =
            now.iter().find(|feature| lacks(then, feature)).map(|feature| (feature, "is new or changed"));
        let gone = || then.iter().find(|feature| lacks(now, feature)).map(|feature| (feature, "was removed"));
        let (feature, what) = new.or_else(gone)?;
        Some(format!("the feature `{}` {what} since the model was trained", feature.name))
    }
}
