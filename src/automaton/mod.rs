//! The decision automaton that compiled rules run on.
//!
//! A [`Program`] holds every test as a shared [`Node`], a [`Diagram`] that finds the rules that match at
//! a juncture, and a [`Pattern`] automaton for each stretch of words of no fixed length. Tests are
//! worked out only when a state asks for them, and a run is linear in the length of the sentence.

mod attribute;
mod diagram;
mod matcher;
mod measure;
mod node;
mod pattern;
mod program;
mod scene;
mod structure;
mod tree;
mod truth;
mod validate;
mod value;

pub use attribute::{Alphabet, Bits, Class, Expression, Table, Text};
pub use diagram::{Action, Diagram, Probe, Roots, State, StateId};
pub use matcher::{Matcher, Verdict};
pub use node::{
    Affix, Bracket, Comparison, Count, Flag, Kin, Node, NodeId, Operator, Path, SetId, Stretch, TextId, Unit,
};
pub use pattern::{DfaState, Pattern, Positions, each_position};
pub use program::{Chunk, FeatureInfo, Logic, Needs, Program, Relation, RuleId, RuleInfo};
pub use value::Value;
