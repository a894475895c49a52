//! What a pack tells the front end about its language's spelling: `[text]` in `pack.toml`.

use serde::{Deserialize, Serialize};

/// A language's writing conventions. The default suits any script with spaces.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Orthography {
    /// Abbreviations, without their dot, that never end a sentence (`Prof`).
    pub titles: Vec<String>,
    /// Other abbreviations, without their final dot. One ends a sentence before a capital (`etc`).
    pub abbreviations: Vec<String>,
    /// Words that are abbreviations only before a number (`No`, `Fig`).
    pub before_numbers: Vec<String>,
    /// Words that, with a capital, start a new sentence even after an initial (`The`).
    pub openers: Vec<String>,
    /// Words that carry a sentence on after an abbreviation or a closing quote (`Monday`, `라고`).
    pub run_ons: Vec<String>,
    /// Endings that the treebank counts as words of their own (`n't`, `'s`).
    pub clitics: Vec<String>,
    /// Other words that the treebank splits, with `+` at the joint (`can+not`, `σ+το`).
    pub contractions: Vec<String>,
    /// Whether the treebank counts each part of a hyphenated word as a word.
    pub split_hyphens: bool,
    /// First parts that `split_hyphens` leaves attached (`e`, `non`).
    pub prefixes: Vec<String>,
    /// Whether the gaps between a word's characters are junctures too (Mandarin).
    pub inside: bool,
    /// The mark that asks a question, where it is not `?` (Greek `;`).
    pub question_mark: Option<char>,
    /// The language's comma, which `--to punctuated` adds at a break; `,` if left out.
    pub comma: Option<String>,
    /// Whether a final written `e` is usually silent, for counting syllables.
    pub silent_e: bool,
    /// Whether a dot after a number makes an ordinal or a date of it (`3. Mai`), and ends no sentence.
    pub ordinals: bool,
    /// Marks that are no punctuation where they have no space on either side (Finnish `EU:ssa`).
    pub joiners: String,
}
