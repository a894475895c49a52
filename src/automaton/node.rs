//! The tests and values that rules are made of. Equal nodes are one node, and a node's parts precede it.

use serde::{Deserialize, Serialize};
use smallvec::{SmallVec, smallvec};
use smol_str::SmolStr;

use crate::text::{Level, Punct};

/// A node's place in [`Logic::nodes`](super::Logic::nodes).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct NodeId(pub u32);

/// A text attribute's place in [`Logic::texts`](super::Logic::texts).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct TextId(pub u32);

/// A set of one attribute's values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SetId(pub u32);

/// The way to a word: `L2.head` is place -2 and one head.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Path {
    /// Negative to the left of the juncture, positive to its right; 0 is the word being tested.
    pub place: i16,
    /// Go on to the head of the largest subtree that ends with L1 (`closing`) or starts with R1 (`opening`).
    pub largest: bool,
    pub heads: u8,
}

impl Path {
    /// The word being tested.
    pub const HERE: Path = Path { place: 0, largest: false, heads: 0 };

    pub fn to(place: i16) -> Path {
        Path { place, ..Path::HERE }
    }
}

impl std::fmt::Display for Path {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.place {
            0 => f.write_str("word")?,
            place if self.largest => f.write_str(if place < 0 { "closing" } else { "opening" })?,
            ..0 => write!(f, "L{}", self.place.unsigned_abs())?,
            place => write!(f, "R{place}")?,
        }
        (0..self.heads).try_for_each(|_| f.write_str(".head"))
    }
}

/// A test, a number or a text, worked out at a juncture or at a word.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Node {
    Const(bool),
    Not(NodeId),
    All(Vec<NodeId>),
    Any(Vec<NodeId>),
    /// There is such a word, and it passes the test.
    At(Path, NodeId),
    In(TextId, SetId),
    /// The word has the attribute.
    Known(TextId),
    /// The attribute holds one of these sorted strings.
    Affix(TextId, Affix, Vec<SmolStr>),
    /// The attribute matches an expression of [`Logic::expressions`](super::Logic::expressions).
    Matches(TextId, u32),
    /// One of these marks stands at the juncture, or after the word.
    Punct(Punct),
    Flag(Flag),
    Has(Kin, NodeId),
    Subtree(Bracket, NodeId),
    /// A pattern matches outwards from a place.
    Scan(i16, u32),
    SameWord(Path, Path),
    SameText([(Path, TextId); 2]),
    Compare(NodeId, Comparison, NodeId),

    /// The bits of an `f32`.
    Number(u32),
    Count(Path, Count),
    Distance(Stretch, Unit),
    InsideBefore,
    InsideAfter,
    Arithmetic(NodeId, Operator, NodeId),

    TextOf(Path, TextId),
    PunctOf(Path),
    ChildDeps(Path),
}

impl Node {
    /// The nodes that this one is made of, those of a pattern aside.
    pub fn parts(&self) -> SmallVec<[NodeId; 4]> {
        match self {
            Node::Not(part) | Node::At(_, part) | Node::Has(_, part) | Node::Subtree(_, part) => {
                smallvec![*part]
            }
            Node::All(parts) | Node::Any(parts) => SmallVec::from_slice(parts),
            Node::Compare(left, _, right) | Node::Arithmetic(left, _, right) => smallvec![*left, *right],
            _ => SmallVec::new(),
        }
    }

    /// The text attributes that this node itself reads.
    pub fn texts(&self) -> SmallVec<[TextId; 2]> {
        match self {
            Node::In(text, _)
            | Node::Known(text)
            | Node::Affix(text, ..)
            | Node::Matches(text, _)
            | Node::TextOf(_, text) => smallvec![*text],
            Node::SameText([(_, left), (_, right)]) => smallvec![*left, *right],
            _ => SmallVec::new(),
        }
    }

    /// The words that this node itself goes to.
    pub fn paths(&self) -> SmallVec<[Path; 2]> {
        match self {
            Node::At(path, _)
            | Node::Count(path, _)
            | Node::TextOf(path, _)
            | Node::PunctOf(path)
            | Node::ChildDeps(path) => smallvec![*path],
            Node::SameWord(left, right) | Node::SameText([(left, _), (right, _)]) => smallvec![*left, *right],
            Node::Scan(place, _) => smallvec![Path::to(*place)],
            _ => SmallVec::new(),
        }
    }

    pub fn is_number(&self) -> bool {
        use Node::*;
        matches!(self, Number(_) | Count(..) | Distance(..) | InsideBefore | InsideAfter | Arithmetic(..))
    }
}

/// Where in an attribute a string is looked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Affix {
    Start,
    End,
    /// Among its comma-separated values (`PronType=Int,Rel`).
    Member,
}

impl Affix {
    /// Whether `text` holds one of the sorted `strings` in this place.
    pub fn found(self, text: &str, strings: &[SmolStr]) -> bool {
        let listed = |part: &str| strings.binary_search_by(|string| string.as_str().cmp(part)).is_ok();
        match self {
            Affix::Start if strings.len() <= 8 => {
                strings.iter().any(|start| text.starts_with(start.as_str()))
            }
            Affix::End if strings.len() <= 8 => strings.iter().any(|end| text.ends_with(end.as_str())),
            Affix::Start => text.char_indices().any(|(at, c)| listed(&text[..at + c.len_utf8()])),
            Affix::End => text.char_indices().any(|(at, _)| listed(&text[at..])),
            Affix::Member => listed(text) || text.split(',').any(listed),
        }
    }
}

/// An attribute that is true or false.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Flag {
    Space,
    OpensChunk,
    ClosesChunk,
    Inside,
    Collocation,
}

/// What follows `has`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Kin {
    Morpheme,
    Child,
    Sibling,
    Descendant,
    Ancestor,
}

/// How a subtree meets a juncture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Bracket {
    Closes,
    Opens,
    Crosses,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Comparison {
    Less,
    AtMost,
    Equal,
    Unequal,
}

impl Comparison {
    /// False where either number is missing (NaN).
    pub fn holds(self, left: f32, right: f32) -> bool {
        left.partial_cmp(&right).is_some_and(|order| match self {
            Comparison::Less => order.is_lt(),
            Comparison::AtMost => order.is_le(),
            Comparison::Equal => order.is_eq(),
            Comparison::Unequal => order.is_ne(),
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
}

impl Operator {
    pub fn apply(self, left: f32, right: f32) -> f32 {
        match self {
            Operator::Add => left + right,
            Operator::Subtract => left - right,
            Operator::Multiply => left * right,
        }
    }
}

/// A word's numeric attributes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Count {
    Syllables,
    Stress,
    Length,
    Morphemes,
    Offset,
    Depth,
    Children,
    ChildReach,
    SubtreeWords,
    SubtreeSyllables,
    /// An index into [`MEASURES`](crate::text::MEASURES).
    Sound(u8),
    /// A declared attribute whose values are all numbers.
    Declared(TextId),
}

/// The stretch of a sentence that a distance measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Stretch {
    /// Back to the last rules-only label of this level or more.
    Since(Level),
    Until,
    AfterPunct,
    Before,
    After,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Unit {
    Words,
    Syllables,
    Stresses,
    Chunks,
}
