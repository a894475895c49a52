//! Where everything was written: the index that lints, explanations and editors work from.

use serde::Serialize;
use smol_str::SmolStr;

use super::Vocabulary;
use crate::automaton::{Needs, NodeId, RuleId, TextId};
use crate::syntax::ast::Example;
use crate::syntax::{Code, Diagnostic, FileId, Span};

/// What a name stands for. Each kind has names of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Rule,
    Class,
    List,
    Attribute,
    Feature,
    Chunk,
    Relation,
    Tag,
}

impl Kind {
    pub const ALL: [Kind; 8] = [
        Kind::Rule,
        Kind::Class,
        Kind::List,
        Kind::Attribute,
        Kind::Feature,
        Kind::Chunk,
        Kind::Relation,
        Kind::Tag,
    ];

    pub fn name(self) -> &'static str {
        ["rule", "class", "list", "attribute", "feature", "chunk", "relation", "tag"][self as usize]
    }
}

/// A definition's place in [`Outline::definitions`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct DefinitionId(pub u32);

#[derive(Clone, Debug, Serialize)]
pub struct Definition {
    pub kind: Kind,
    pub name: SmolStr,
    pub name_span: Span,
    /// The whole item, without its doc comment.
    pub span: Span,
    pub doc: String,
    pub user: bool,
    /// A list's entries or an attribute's values, sorted; a tag's children.
    pub members: Vec<SmolStr>,
}

/// One of the tests that must all hold for a rule to apply.
#[derive(Clone, Copy, Debug)]
pub struct Conjunct {
    pub span: Span,
    pub node: NodeId,
    /// What is written at `span` must be false: an `unless`, or the name of a rule that overrides this one.
    pub exception: bool,
}

#[derive(Clone, Debug)]
pub struct RuleOutline {
    pub definition: DefinitionId,
    pub conjuncts: Vec<Conjunct>,
    pub examples: Vec<Example>,
    pub needs: Needs,
    /// The rules that say `overrides` of this one.
    pub overridden_by: Vec<RuleId>,
}

#[derive(Clone, Debug, Default)]
pub struct Outline {
    pub definitions: Vec<Definition>,
    /// Every use of a defined name.
    pub references: Vec<(Span, DefinitionId)>,
    /// Every file named by `import` or `file`.
    pub links: Vec<(Span, FileId)>,
    /// One for each rule of the program.
    pub rules: Vec<RuleOutline>,
    /// The known tags, relations and features.
    pub vocabulary: Vocabulary,
    /// The attribute and the sorted values behind each `SetId`.
    pub sets: Vec<(TextId, Vec<SmolStr>)>,
    /// Every test that reads the tree.
    pub tree_tests: Vec<Span>,
    /// Each `allow`, with the span of its item.
    pub allowed: Vec<(Span, Code)>,
}

impl std::ops::Index<DefinitionId> for Outline {
    type Output = Definition;

    fn index(&self, id: DefinitionId) -> &Definition {
        &self.definitions[id.0 as usize]
    }
}

impl std::ops::Index<RuleId> for Outline {
    type Output = RuleOutline;

    fn index(&self, id: RuleId) -> &RuleOutline {
        &self.rules[id.0 as usize]
    }
}

impl Outline {
    /// Where a rule was written.
    pub fn rule(&self, id: RuleId) -> &Definition {
        &self[self[id].definition]
    }

    /// The name, defined or used, that touches a byte of a file; and what it stands for.
    pub fn name_at(&self, file: FileId, byte: usize) -> Option<(Span, DefinitionId)> {
        let defined =
            self.definitions.iter().zip(0..).map(|(definition, id)| (definition.name_span, DefinitionId(id)));
        defined
            .chain(self.references.iter().copied())
            .find(|(span, _)| span.contains(Span::new(file, byte..byte)))
    }

    /// Every use of a definition.
    pub fn uses(&self, id: DefinitionId) -> impl Iterator<Item = Span> {
        self.references.iter().filter(move |reference| reference.1 == id).map(|reference| reference.0)
    }

    /// Whether the item in which a finding lies has allowed it.
    pub fn allows(&self, diagnostic: &Diagnostic) -> bool {
        self.allowed.iter().any(|&(item, code)| code == diagnostic.code && item.contains(diagnostic.span))
    }
}
