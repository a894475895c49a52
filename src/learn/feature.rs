//! Features, which are expressions of the rule language, and the standard set for a window of words.

use std::fmt;
use std::str::FromStr;

/// An expression whose value describes a juncture.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Feature {
    pub expression: String,
    /// For a set-valued feature, the expressions whose values make up the set; else empty.
    pub members: Vec<String>,
}

impl Feature {
    /// Anything that may follow `feature name =`.
    pub fn new(expression: impl Into<String>) -> Feature {
        Feature { expression: expression.into(), members: Vec::new() }
    }

    /// The set of the forms of the nearest `count` words on one side, `L` or `R`.
    fn word_set(side: char, count: u8) -> Feature {
        let members = (1..=count).map(|n| format!("{side}{n}.form")).collect();
        Feature { expression: format!("{side}1..{side}{count}.form"), members }
    }

    /// The names in the expression: `L1.head.offset` has three.
    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.expression.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|name| !name.is_empty())
    }

    pub(super) fn mentions(&self, name: &str) -> bool {
        self.names().any(|own| own == name)
    }

    /// Whether it tells one word from another.
    pub fn is_lexical(&self) -> bool {
        self.mentions("form") || self.mentions("lemma")
    }

    /// Whether it is about a word's first or last morpheme.
    pub fn names_a_morpheme(&self) -> bool {
        self.mentions("first") || self.mentions("last")
    }

    /// Whether one of its values may have several members, joined with `+`.
    pub(super) fn is_set(&self) -> bool {
        self.mentions("punct") || self.mentions("child_deps")
    }

    /// Whether it measures back to a break that rules placed.
    pub(super) fn follows_rules(&self) -> bool {
        self.mentions("since")
    }
}

/// How many words on each side of the juncture features may name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    pub left: u8,
    pub right: u8,
}

impl Window {
    /// The most words on one side.
    pub const MAX: u8 = 10;

    /// The words' names, nearest first: `L1`, `R1`, `L2`.
    pub fn words(self) -> impl Iterator<Item = (String, u8)> {
        (1..=self.left.max(self.right)).flat_map(move |n| {
            let sides = [('L', self.left), ('R', self.right)].into_iter().filter(move |side| n <= side.1);
            sides.map(move |(side, _)| (format!("{side}{n}"), n))
        })
    }

    /// The standard features. With no word on the right, none of them looks past the juncture.
    ///
    /// Those that a pack cannot supply, or that never vary in a corpus, drop out of the table.
    pub fn features(self) -> Vec<Feature> {
        let mut all = vec!["punct".to_owned()];
        all.extend(["space", "inside", "inside.before", "inside.after"].map(String::from));
        for (word, distance) in self.words() {
            let near: &[&str] = match distance {
                1 => &["syllables", "first.tag", "first.form", "last.form", "stress", "chunk"],
                2 => &["syllables"],
                _ => &[],
            };
            let punct = (word != "L1").then_some(&"punct");
            all.extend(
                ["upos", "tag", "form"].iter().chain(near).chain(punct).map(|a| format!("{word}.{a}")),
            );
        }
        let behind = ["after_punct.words", "after_punct.syllables", "before.syllables", "since.syllables"];
        all.extend(behind.map(String::from));
        if self.right > 0 {
            all.extend(["until.words", "until.syllables", "after.syllables"].map(String::from));
            all.extend(tree_features());
        }
        let sets = [('L', self.left), ('R', self.right)].into_iter().filter(|side| side.1 > 1);
        all.into_iter().map(Feature::new).chain(sets.map(|(side, n)| Feature::word_set(side, n))).collect()
    }
}

/// How the two nearest words attach, and which constituents meet at the juncture.
fn tree_features() -> Vec<String> {
    let attributes = ["dep", "head.offset", "head.dep", "subtree.syllables"];
    let mut all: Vec<String> =
        ["L1", "R1"].iter().flat_map(|word| attributes.map(|name| format!("{word}.{name}"))).collect();
    for edge in ["closes", "opens"] {
        all.extend([4, 8, 16].map(|size| format!("{edge} [subtree.syllables >= {size}]")));
    }
    all.push("closes [dep = nsubj and subtree.words >= 3]".to_owned());
    all.push("closes [dep in { advcl, obl } and head.offset > 0]".to_owned());
    all.extend(["nsubj", "obl", "advcl", "acl", "conj"].map(|dep| format!("opens [dep = {dep}]")));
    all
}

impl FromStr for Window {
    type Err = String;

    /// `2` is two words on each side; `2,1` is two on the left and one on the right.
    fn from_str(text: &str) -> Result<Window, String> {
        let (left, right) = text.split_once([',', '+']).unwrap_or((text, text));
        match (left.trim().parse(), right.trim().parse()) {
            (Ok(left @ 1..=Window::MAX), Ok(right @ 0..=Window::MAX)) => Ok(Window { left, right }),
            _ => Err(format!(
                "write the words on each side, from 1 to {}, as in `2`; or the left and the right, as in `3,0`",
                Window::MAX
            )),
        }
    }
}

impl fmt::Display for Window {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.left, self.right)
    }
}
