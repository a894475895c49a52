//! A word's lemma and morphemes, from its class and its longest known ending.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smol_str::{SmolStr, SmolStrBuilder};

use crate::nn::{Key, Keys, require};
use crate::text::{Morpheme, Word};

/// How a form becomes a lemma and the morphemes after it: 들었다 less 들었다 plus 듣, then 었 and 다.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Rewrite {
    /// The bytes to take off the form's end.
    pub cut: usize,
    pub added: SmolStr,
    pub rest: Vec<Morpheme>,
}

/// Rewrites by word class and ending. An ending is listed only where it differs from its shorter ones.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Lemmatiser {
    pub rewrites: Vec<Rewrite>,
    /// A rewrite's place, by the keys of [`Lemmatiser::endings`].
    #[serde(serialize_with = "in_order")]
    pub by_ending: FxHashMap<Key, u32>,
}

impl Lemmatiser {
    /// The key and length of each ending of a form, shortest first. The last stands for the whole word.
    pub fn endings(class: usize, form: &str) -> impl DoubleEndedIterator<Item = (Key, usize)> {
        const LONGEST: usize = 18;
        let class = class as u64;
        let starts = (form.len().saturating_sub(LONGEST)..=form.len()).rev();
        let endings = starts.filter_map(|start| form.get(start..)).map(move |ending| (class << 1, ending));
        let key =
            |(template, ending): (u64, &str)| (Keys::of_number(template, Keys::hash(ending)), ending.len());
        endings.chain([(class << 1 | 1, form)]).map(key)
    }

    pub(super) fn validate(&self) -> Result<(), String> {
        require(self.by_ending.values().all(|&place| (place as usize) < self.rewrites.len()), "a lemma rule")
    }

    /// Sets the lemma and morphemes of a word that has its `tag`.
    pub(super) fn apply(&self, class: usize, first_tag: &SmolStr, word: &mut Word) {
        let form = &word.form;
        let found = Lemmatiser::endings(class, form).rev().find_map(|(key, _)| {
            let rewrite = &self.rewrites[*self.by_ending.get(&key)? as usize];
            let stem = form.get(..form.len().checked_sub(rewrite.cut)?)?;
            (!stem.is_empty() || !rewrite.added.is_empty()).then_some((stem, rewrite))
        });
        word.morphemes.clear();
        word.lemma = match found {
            Some((stem, rewrite)) if stem.len() < form.len() || !rewrite.added.is_empty() => {
                let mut lemma = SmolStrBuilder::new();
                lemma.push_str(stem);
                lemma.push_str(&rewrite.added);
                lemma.finish()
            }
            _ => form.clone(),
        };
        let first = || Morpheme { form: word.lemma.clone(), tag: first_tag.clone() };
        match found {
            Some((_, rewrite)) if !rewrite.rest.is_empty() => {
                word.morphemes.extend(std::iter::once(first()).chain(rewrite.rest.iter().cloned()));
            }
            // The tagger sees an ending that training never met: its last letter stands for it.
            _ if *first_tag != word.tag => {
                let last = form.chars().next_back().into_iter().collect();
                word.morphemes.extend([first(), Morpheme { form: last, tag: word.tag.clone() }]);
            }
            _ => {}
        }
    }
}

/// A hash map's own order would make equal models differ in their bytes.
fn in_order<S: serde::Serializer>(map: &FxHashMap<Key, u32>, serializer: S) -> Result<S::Ok, S::Error> {
    map.iter().collect::<std::collections::BTreeMap<_, _>>().serialize(serializer)
}
