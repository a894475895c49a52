//! The syntax tree. Names and strings in it are in NFC, with escapes resolved.

use smol_str::SmolStr;

use super::Span;
use crate::automaton::{Bracket, Kin};

/// A name, or the contents of a string.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Name {
    pub text: SmolStr,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Item {
    pub span: Span,
    /// Empty, at the keyword, for `import`, `labels` and `tags`.
    pub name: Name,
    /// The `##` lines above it.
    pub doc: String,
    pub allows: Vec<Name>,
    pub kind: ItemKind,
}

#[derive(Clone, Debug)]
pub enum ItemKind {
    Import(Name),
    /// Each label with its mark, and every `default`.
    Labels(Vec<(Name, Option<Name>)>, Vec<Name>),
    Tags(Vec<Tag>),
    List(Expr),
    Class(Expr),
    Attribute {
        file: Name,
        key: Option<Name>,
    },
    Feature(Expr),
    Chunk(Expr),
    Relation(Box<Relation>),
    Rule(Rule),
    /// An item with a syntax error, and its keyword. It is kept so that uses of its name raise no more.
    Broken(SmolStr),
}

#[derive(Clone, Debug)]
pub struct Tag {
    pub name: Name,
    pub children: Vec<Tag>,
}

#[derive(Clone, Debug)]
pub struct Relation {
    pub dependent: Expr,
    pub head: Expr,
    pub rightwards: bool,
    pub within: Vec<(u32, Span)>,
    pub barriers: Vec<Expr>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Force {
    #[default]
    Vote,
    Must,
    AtLeast,
    AtMost,
}

#[derive(Clone, Debug, Default)]
pub struct Rule {
    pub force: Force,
    pub label: Name,
    pub when: Vec<Expr>,
    pub unless: Vec<Expr>,
    pub overrides: Vec<Name>,
    pub examples: Vec<Example>,
    /// The byte at which each clause starts.
    pub clauses: Vec<u32>,
}

#[derive(Clone, Debug, Default)]
pub struct Example {
    pub span: Span,
    /// Without its marks; `None` where only a treebank sentence is named.
    pub text: Option<String>,
    pub marks: Vec<Mark>,
    /// A CoNLL-U file and a sentence's id.
    pub treebank: Option<(Name, Name)>,
}

/// A `|` or `~` in an example.
#[derive(Clone, Copy, Debug)]
pub struct Mark {
    /// The byte of [`Example::text`] at which it stood.
    pub at: usize,
    pub applies: bool,
    pub span: Span,
}

/// A condition, word test, pattern, number or list. Which it is depends on where it stands.
#[derive(Clone, Debug)]
pub struct Expr {
    pub span: Span,
    pub kind: ExprKind,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    /// Joined by `or` or `|`.
    Or(Vec<Expr>),
    And(Vec<Expr>),
    Not(Box<Expr>),
    Subtree(Bracket, Box<Expr>),
    /// Whose kin, where that is written; which kin; and the test.
    Has(Option<Box<Expr>>, Kin, Box<Expr>),
    /// `negated` is `!=`, `not in`, `not starts` or `not ends`.
    Compare {
        left: Box<Expr>,
        verb: Verb,
        negated: bool,
        right: Box<Expr>,
    },

    Sequence(Vec<Expr>),
    Gap,
    Start,
    End,
    /// `[test]` or `[]`.
    Word(Option<Box<Expr>>),
    Repeat {
        part: Box<Expr>,
        least: u32,
        most: Option<u32>,
        quantifier: Span,
    },

    /// Dots and colons included.
    Name(SmolStr),
    String(SmolStr),
    Number(SmolStr),
    Regex(String),
    Set(Vec<Expr>),
    File(Name),
    Negative(Box<Expr>),
    /// Operands of one precedence, each with the sign before it: `+`, `-`, `*` or `&`; `+` for the first.
    Chain(Vec<(char, Expr)>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    Equal,
    In,
    Is,
    Less,
    AtMost,
    More,
    AtLeast,
    Starts,
    Ends,
    Matches,
}
