//! `pack.toml`: what a pack is, how its language is written, and how to train it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use crate::model::States;
use crate::text::{Level, Orthography, Sentence};

/// A pack's `pack.toml`. docs/packs.md describes each field.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    /// A BCP 47 code.
    pub language: String,
    #[serde(default)]
    pub name: String,
    /// The licence of the pack as a whole, which follows from its data.
    #[serde(default)]
    pub licence: String,
    /// What a user should know before relying on the pack.
    #[serde(default)]
    pub note: String,
    /// The rule files, in order.
    #[serde(default)]
    pub rules: Vec<PathBuf>,
    #[serde(default)]
    pub data: Vec<Credit>,
    #[serde(default)]
    pub text: Orthography,
    #[serde(default)]
    pub pauses: Pauses,
    /// New names for the tags of the treebank, and of CoNLL-U input.
    #[serde(default)]
    pub retag: BTreeMap<SmolStr, SmolStr>,
    /// The two recipes say how to train. A built pack leaves them out.
    #[serde(default, skip_serializing)]
    pub analyser: AnalyserRecipe,
    #[serde(default, skip_serializing)]
    pub breaks: BreakRecipe,
}

impl Manifest {
    /// Gives the sentence's tags the names of `retag`.
    pub fn rename_tags(&self, sentence: &mut Sentence) {
        if self.retag.is_empty() {
            return;
        }
        for word in &mut sentence.words {
            for tag in word.morphemes.iter_mut().map(|morpheme| &mut morpheme.tag).chain([&mut word.tag]) {
                if let Some(name) = self.retag.get(tag) {
                    *tag = name.clone();
                }
            }
        }
    }
}

/// Data that the pack was trained on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Credit {
    pub name: String,
    pub licence: String,
}

/// The pause at a certain break of each level, in milliseconds, at the normal rate.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Pauses {
    pub word: u16,
    pub minor: u16,
    pub major: u16,
    pub sentence: u16,
}

impl Default for Pauses {
    fn default() -> Pauses {
        Pauses { word: 0, minor: 150, major: 350, sentence: 650 }
    }
}

impl Pauses {
    pub fn at(self, level: Level) -> u16 {
        [0, self.word, self.minor, self.major, self.sentence][level as usize]
    }
}

/// The size of a network and the length of its training. What is left out suits the amount of data.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sizes {
    pub embedding: Option<usize>,
    /// The width of embeddings of their own for a word's first and last morpheme. None by default.
    pub morphemes: Option<usize>,
    pub hidden: Option<usize>,
    pub layers: Option<usize>,
    /// The most rows of embeddings, which make up most of a pack's size.
    pub rows: Option<usize>,
    pub epochs: Option<usize>,
    pub dropout: Option<f32>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AnalyserRecipe {
    pub treebank: Vec<PathBuf>,
    pub dev: Option<PathBuf>,
    /// A word list for the segmenter: a word a line, then optionally a tab and its class.
    pub lexicon: Option<PathBuf>,
    pub size: Sizes,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BreakRecipe {
    /// The levels that the model learns; those in the corpora, if left out.
    pub levels: Option<States>,
    pub corpus: Vec<CorpusRecipe>,
    pub dev: Vec<PathBuf>,
    /// word2vec vectors, as text, that the morpheme embeddings start from.
    pub vectors: Option<PathBuf>,
    /// Further epochs on the corpora marked `polish`.
    pub polish: usize,
    pub size: Sizes,
    pub judge: Judging,
}

/// What counts when the epoch and the cuts are chosen on dev.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Judging {
    /// The levels whose F1 chooses the epoch; all that are learned, if left out.
    pub levels: Option<States>,
    /// The weight of those levels' F1 at junctures with no punctuation, where F1 at all junctures has 1.
    /// Above 0, those junctures get a cut of their own.
    pub unpunctuated: f32,
}

impl Judging {
    pub fn counts(&self, level: Level) -> bool {
        self.levels.as_ref().is_none_or(|chosen| chosen.levels().contains(&level))
    }
}

/// Files that share one idea of a break.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CorpusRecipe {
    /// Files, or folders of them.
    pub files: Vec<PathBuf>,
    /// The levels that it tells apart; those in it, if left out.
    pub levels: Option<States>,
    /// How many times an epoch goes through it; once, if left out.
    pub repeat: Option<usize>,
    pub polish: bool,
}
