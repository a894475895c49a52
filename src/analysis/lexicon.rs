//! A word list, and where its words lie in a run of text.

use serde::{Deserialize, Serialize};

use crate::nn::Keys;

const ENDING: u64 = 20;
const STARTING: u64 = 21;
const SPANNING: u64 = 22;
const LENGTHS: u64 = 23;

/// The longest word looked for, in units.
const LONGEST: usize = 10;

/// Words, each with a small number that stands for its class, such as its part of speech.
///
/// It is a trie stored as a sorted table: a word's every prefix has an entry, found by its hash.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Lexicon {
    /// Entries of four little-endian bytes: a 32-bit hash, in ascending order.
    #[serde(with = "serde_bytes")]
    hashes: Vec<u8>,
    /// For each entry, its class, or 0 if it is only a prefix; the top bit says that longer words follow.
    #[serde(with = "serde_bytes")]
    classes: Vec<u8>,
}

const EXTENDS: u8 = 0x80;

/// The longest listed words around the gap after one unit, each as its length in units and its class.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Matches {
    pub ending: (u8, u8),
    pub starting: (u8, u8),
    pub spanning: (u8, u8),
}

impl Lexicon {
    /// The most classes that words can fall into.
    pub const CLASSES: u8 = EXTENDS - 1;

    /// Builds the table from folded words and their classes, from 1 to [`Lexicon::CLASSES`].
    pub fn new<'a>(words: impl IntoIterator<Item = (&'a str, u8)>) -> Lexicon {
        let mut entries = std::collections::BTreeMap::<u32, u8>::new();
        for (word, class) in words {
            let mut hash = 0;
            for (start, letter) in word.char_indices() {
                hash = extended(hash, letter);
                let is_whole = start + letter.len_utf8() == word.len();
                let entry = entries.entry(entry_hash(hash)).or_default();
                *entry = if is_whole { *entry & EXTENDS | class } else { *entry | EXTENDS };
            }
        }
        Lexicon {
            hashes: entries.keys().flat_map(|hash| hash.to_le_bytes()).collect(),
            classes: entries.into_values().collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.classes.is_empty()
    }

    /// Finds the matches at each of `count` units. `unit` gives one's text, and whether the next joins it.
    pub fn find<'a>(&self, count: usize, unit: impl Fn(usize) -> (&'a str, bool), found: &mut Vec<Matches>) {
        found.clear();
        found.resize(count, Matches::default());
        for start in 0..count {
            let mut hash = 0;
            for end in start..count.min(start + LONGEST) {
                let (text, joined) = unit(end);
                hash = text.chars().fold(hash, extended);
                let Some(entry) = self.entry(entry_hash(hash)) else { break };
                if entry & !EXTENDS != 0 {
                    let word = ((end + 1 - start) as u8, entry & !EXTENDS);
                    found[end].ending = found[end].ending.max(word);
                    if let Some(before) = start.checked_sub(1) {
                        found[before].starting = word;
                    }
                    found[start..end].iter_mut().for_each(|gap| gap.spanning = gap.spanning.max(word));
                }
                if !joined || entry & EXTENDS == 0 {
                    break;
                }
            }
        }
    }

    /// Hashes are spread evenly, so the search starts where this one should be and corrects its guess.
    fn entry(&self, hash: u32) -> Option<u8> {
        let hashes = self.hashes.as_chunks::<4>().0;
        let at = |place: usize| u32::from_le_bytes(hashes[place]);
        let last = hashes.len().checked_sub(1)?;
        let mut place = 0;
        let mut there = 0;
        for _ in 0..3 {
            let step = ((i64::from(hash) - i64::from(there)) * hashes.len() as i64) >> 32;
            place = (place as i64 + step).clamp(0, last as i64) as usize;
            there = at(place);
        }
        while place > 0 && at(place) > hash {
            place -= 1;
        }
        while place < last && at(place) < hash {
            place += 1;
        }
        self.classes.get(place).copied().filter(|_| at(place) == hash)
    }
}

impl Matches {
    /// Adds the matches as network inputs.
    pub fn add_to(self, keys: &mut Keys) {
        let Matches { ending, starting, spanning } = self;
        for (template, (length, class)) in [(ENDING, ending), (STARTING, starting), (SPANNING, spanning)] {
            keys.number(template, u64::from(length.min(5)) << 8 | u64::from(class));
        }
        let lengths = [ending.0, starting.0, spanning.0, 0].map(|length| length.min(6));
        keys.number(LENGTHS, u32::from_le_bytes(lengths).into());
    }
}

fn extended(hash: u64, letter: char) -> u64 {
    Keys::pair(hash, letter.into())
}

fn entry_hash(hash: u64) -> u32 {
    Keys::of_number(0, hash)
}
