//! Learns which rewrite goes with each word class and ending.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::analysis::{Lemmatiser, Rewrite};
use crate::nn::Key;
use crate::text::Word;

/// Builds the table from a treebank's words, each with its class.
pub fn learn<'a>(words: impl Iterator<Item = (usize, &'a Word)>) -> Lemmatiser {
    let mut rewrites = Vec::new();
    let mut places = FxHashMap::default();
    // For each class and form, how often each rewrite is right.
    let mut types = BTreeMap::<(usize, &str), BTreeMap<usize, u32>>::new();
    for (class, word) in words.filter(|(_, word)| !word.lemma.is_empty()) {
        let place = *places.entry(rewrite(word)).or_insert_with_key(|rewrite| {
            rewrites.push((rewrite.clone(), 0));
            rewrites.len() - 1
        });
        rewrites[place].1 += 1;
        *types.entry((class, &word.form)).or_default().entry(place).or_default() += 1;
    }

    // Each form votes once, for its usual rewrite, at every ending that holds all that the rewrite cuts.
    let mut votes = FxHashMap::<Key, BTreeMap<usize, u32>>::default();
    for (&(class, form), counts) in &types {
        let Some(place) = winner(counts).filter(|&place| rewrites[place].1 > 1) else { continue };
        for (key, _) in Lemmatiser::endings(class, form).filter(|ending| ending.1 >= rewrites[place].0.cut) {
            *votes.entry(key).or_default().entry(place).or_default() += 1;
        }
    }

    let mut table = Lemmatiser::default();
    let mut kept = FxHashMap::default();
    for &(class, form) in types.keys() {
        let mut inherited = None;
        for (key, _) in Lemmatiser::endings(class, form) {
            let Some(place) = votes.get(&key).and_then(winner) else { continue };
            if inherited.replace(place) != Some(place) {
                let id = kept.entry(place).or_insert_with(|| {
                    table.rewrites.push(rewrites[place].0.clone());
                    table.rewrites.len() as u32 - 1
                });
                table.by_ending.insert(key, *id);
            }
        }
    }
    table
}

fn rewrite(word: &Word) -> Rewrite {
    let same = word.form.chars().zip(word.lemma.chars()).take_while(|(a, b)| a == b);
    let stem: usize = same.map(|(letter, _)| letter.len_utf8()).sum();
    let rest = word.morphemes.iter().skip(1).cloned().collect();
    Rewrite { cut: word.form.len() - stem, added: word.lemma[stem..].into(), rest }
}

fn winner(votes: &BTreeMap<usize, u32>) -> Option<usize> {
    votes.iter().max_by_key(|&(&place, &count)| (count, Reverse(place))).map(|(&place, _)| place)
}
