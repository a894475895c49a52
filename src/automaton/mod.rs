//! The decision automaton that compiled rules run on.

mod matcher;
mod program;
mod value;

pub use matcher::{Matcher, Verdict};
pub use program::{FeatureInfo, Program, RuleId, RuleInfo};
pub use value::Value;
