//! A compiled set of rules.

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::{Alphabet, Bits, Diagram, Expression, Node, NodeId, Pattern, Table, Text};
use crate::text::{LabelId, LabelSet, Labels};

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
    /// Where it applies.
    pub test: NodeId,
    /// Whether it mentions `inside`, and so is tried inside words too.
    pub inside: bool,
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

/// A declared `chunk`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Chunk {
    pub name: SmolStr,
    /// An index into [`Logic::patterns`].
    pub pattern: u32,
}

/// A declared `relation`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Relation {
    pub name: SmolStr,
    pub dependent: NodeId,
    pub head: NodeId,
    /// The head is to the right of the dependent.
    pub rightwards: bool,
    pub within: Option<u32>,
    pub barrier: Option<NodeId>,
}

/// What rules need in order to run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Needs {
    pub tags: bool,
    pub tree: bool,
    /// How many words past a juncture they look; `u16::MAX` is to the sentence's end.
    pub ahead: u16,
}

impl std::ops::BitOr for Needs {
    type Output = Needs;

    fn bitor(self, other: Needs) -> Needs {
        Needs {
            tags: self.tags | other.tags,
            tree: self.tree | other.tree,
            ahead: self.ahead.max(other.ahead),
        }
    }
}

/// What the rules mean, with every name resolved.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Logic {
    pub labels: Labels,
    pub rules: Vec<RuleInfo>,
    pub features: Vec<FeatureInfo>,
    /// The node behind each of `features`.
    pub feature_nodes: Vec<NodeId>,
    pub chunks: Vec<Chunk>,
    pub relations: Vec<Relation>,
    pub nodes: Vec<Node>,
    pub texts: Vec<Text>,
    pub tables: Vec<Table>,
    pub expressions: Vec<Expression>,
    pub patterns: Vec<Pattern>,
    /// What the rules, features, chunks and relations need; `ahead` is that of the rules alone.
    pub needs: Needs,
}

impl std::ops::Index<NodeId> for Logic {
    type Output = Node;

    #[inline]
    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.0 as usize]
    }
}

/// Compiled rules, immutable and shared between threads. The default has no rules.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Program {
    pub(crate) logic: Logic,
    /// One for each of `logic.texts`.
    pub(crate) alphabets: Vec<Alphabet>,
    /// The classes in each [`SetId`](super::SetId).
    pub(crate) sets: Vec<Bits>,
    pub(crate) diagram: Diagram,
}

impl Program {
    pub fn labels(&self) -> &Labels {
        &self.logic.labels
    }

    pub fn rules(&self) -> &[RuleInfo] {
        &self.logic.rules
    }

    pub fn rule(&self, id: RuleId) -> &RuleInfo {
        &self.logic.rules[id.0 as usize]
    }

    /// The rule with this name; the user's, if the pack has one too.
    pub fn rule_named(&self, name: &str) -> Option<RuleId> {
        self.rules().iter().position(|rule| rule.name == name).map(|index| RuleId(index as u32))
    }

    /// The pack's features, then the user's.
    pub fn features(&self) -> &[FeatureInfo] {
        &self.logic.features
    }

    /// How many words past a juncture the rules can look; `None` is to the sentence's end.
    pub fn lookahead(&self) -> Option<usize> {
        Some(self.logic.needs.ahead).filter(|&ahead| ahead != u16::MAX).map(usize::from)
    }

    /// Whether anything reads lemmas, tags, features or morphemes.
    pub fn needs_tags(&self) -> bool {
        self.logic.needs.tags
    }

    /// Whether anything reads the dependency tree.
    pub fn needs_tree(&self) -> bool {
        self.logic.needs.tree
    }

    pub fn logic(&self) -> &Logic {
        &self.logic
    }

    pub fn diagram(&self) -> &Diagram {
        &self.diagram
    }
}
