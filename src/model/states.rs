//! The states of the CRF, and the levels that each stands for.

use serde::{Deserialize, Serialize};

use crate::nn::crf::Mask;
use crate::text::{LabelSet, Labels, Level};

/// The levels that a model tells apart. State 0 is below them all, and each starts a state of its own,
/// which also holds the unlearned levels just above it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Vec<Level>", into = "Vec<Level>")]
pub struct States(Vec<Level>);

impl States {
    /// The learned levels, weakest first.
    pub fn levels(&self) -> &[Level] {
        &self.0
    }

    pub fn count(&self) -> usize {
        self.0.len() + 1
    }

    /// The state that holds a level.
    pub fn of(&self, level: Level) -> usize {
        self.0.iter().filter(|&&learned| learned <= level).count()
    }

    /// The states that hold any of these labels.
    pub fn mask(&self, labels: &Labels, allowed: LabelSet) -> Mask {
        allowed.iter().fold(0, |mask, id| mask | 1 << self.of(labels[id].level))
    }

    /// Every state.
    pub fn all(&self) -> Mask {
        (1 << self.count()) - 1
    }
}

impl TryFrom<Vec<Level>> for States {
    type Error = &'static str;

    fn try_from(mut levels: Vec<Level>) -> Result<States, &'static str> {
        levels.retain(|&level| level > Level::None);
        levels.sort();
        levels.dedup();
        if levels.is_empty() {
            Err("a model must learn at least one level of break")
        } else {
            Ok(States(levels))
        }
    }
}

impl From<States> for Vec<Level> {
    fn from(states: States) -> Vec<Level> {
        states.0
    }
}
