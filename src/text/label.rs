//! Break levels, and the labels with which a pack refines them.

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

/// The strength of a break. The five levels are the same in every language.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// No boundary.
    #[default]
    None,
    /// The end of a prosodic word.
    Word,
    /// The end of a minor (accentual, intermediate) phrase.
    Minor,
    /// The end of a major (intonational) phrase.
    Major,
    /// The end of a sentence.
    Sentence,
}

impl Level {
    /// Every level, weakest first.
    pub const ALL: [Level; 5] = [Level::None, Level::Word, Level::Minor, Level::Major, Level::Sentence];

    /// The level's name in `.rules` files.
    pub fn name(self) -> &'static str {
        ["none", "word", "minor", "major", "sentence"][self as usize]
    }

    /// The level with this name.
    pub fn from_name(name: &str) -> Option<Level> {
        Level::ALL.into_iter().find(|level| level.name() == name)
    }

    /// The level with this number, 0 to 4.
    pub fn from_number(number: u8) -> Option<Level> {
        Level::ALL.get(usize::from(number)).copied()
    }
}

/// A level with an optional tone, such as `minor.H`, and the mark that writes it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Label {
    pub level: Level,
    pub tone: Option<SmolStr>,
    /// How `--to marks` writes it, where the pack chose a notation.
    pub mark: Option<SmolStr>,
}

impl std::fmt::Display for Label {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.level.name())?;
        self.tone.iter().try_for_each(|tone| write!(f, ".{tone}"))
    }
}

/// A label's place in its pack's [`Labels`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct LabelId(pub u8);

/// A set of one pack's labels: the mask of what a juncture may still be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct LabelSet(pub u32);

impl LabelSet {
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn contains(self, id: LabelId) -> bool {
        self.0 >> id.0 & 1 == 1
    }

    /// The members in the order of their declaration.
    pub fn iter(self) -> impl Iterator<Item = LabelId> {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let id = (rest != 0).then(|| LabelId(rest.trailing_zeros() as u8))?;
            rest &= rest - 1;
            Some(id)
        })
    }

    /// What both sets allow; or `self` unchanged, where that would be nothing.
    pub fn narrowed(self, other: LabelSet) -> LabelSet {
        if (self & other).is_empty() { self } else { self & other }
    }
}

impl std::ops::BitAnd for LabelSet {
    type Output = LabelSet;

    fn bitand(self, other: LabelSet) -> LabelSet {
        LabelSet(self.0 & other.0)
    }
}

impl FromIterator<LabelId> for LabelSet {
    fn from_iter<I: IntoIterator<Item = LabelId>>(ids: I) -> LabelSet {
        LabelSet(ids.into_iter().fold(0, |bits, id| bits | 1 << id.0))
    }
}

/// The labels of one pack, in the order of their declaration.
///
/// There are 1 to [`Labels::MAX`] of them, and `default` is one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Labels {
    pub list: Vec<Label>,
    /// The label where no rule matches.
    pub default: LabelId,
}

impl Default for Labels {
    /// The five levels, without tones.
    fn default() -> Labels {
        let list = Level::ALL.map(|level| Label { level, tone: None, mark: None });
        Labels { list: list.to_vec(), default: LabelId(0) }
    }
}

impl std::ops::Index<LabelId> for Labels {
    type Output = Label;

    fn index(&self, id: LabelId) -> &Label {
        &self.list[usize::from(id.0)]
    }
}

impl Labels {
    /// The most labels that a pack may declare.
    pub const MAX: usize = 32;

    /// The labels whose level lies in a range.
    pub fn at(&self, levels: impl std::ops::RangeBounds<Level>) -> LabelSet {
        let ids = (0..self.list.len() as u8).map(LabelId);
        ids.filter(|&id| levels.contains(&self[id].level)).collect()
    }

    /// `wanted` if it is allowed; else the nearest allowed level, with the same tone where it has it.
    pub fn clamp(&self, wanted: LabelId, allowed: LabelSet) -> LabelId {
        if allowed.contains(wanted) {
            return wanted;
        }
        self.nearest(self[wanted].level, self[wanted].tone.as_deref(), allowed).unwrap_or(wanted)
    }

    /// The allowed label nearest to a level: with `tone` where the level has it, else its first.
    pub fn nearest(&self, level: Level, tone: Option<&str>, allowed: LabelSet) -> Option<LabelId> {
        allowed.iter().min_by_key(|&id| {
            let label = &self[id];
            ((label.level as u8).abs_diff(level as u8), label.tone.as_deref() != tone)
        })
    }
}
