//! The network inputs that a word's spelling gives, for the parser and the break model alike.

use crate::nn::Keys;
use crate::text::{Kind, Punct, Word};

// Templates are part of every stored model: never renumber one.
const FORM: u64 = 1;
const SUFFIX: u64 = 2;
const PREFIX: u64 = 3;
const SHAPE: u64 = 4;
const PUNCT: u64 = 5;
const SPACING: u64 = 6;

/// The key of a whole form.
pub fn form_key(form: &str) -> crate::nn::Key {
    Keys::of_number(FORM, Keys::hash(form))
}

/// Adds the word's form, its last and first few letters, and its kind and length.
pub fn add_word(keys: &mut Keys, word: &Word, suffixes: usize, prefixes: usize) {
    let form = word.form.as_str();
    keys.keys.push(form_key(form));
    for (start, _) in form.char_indices().rev().take(suffixes) {
        keys.text(SUFFIX, &form[start..]);
    }
    for (start, letter) in form.char_indices().take(prefixes) {
        keys.text(PREFIX, &form[..start + letter.len_utf8()]);
    }
    keys.number(SHAPE, kind_number(word.kind) << 8 | u64::from(word.syllables.min(8)));
}

/// Adds what stands in the gap after a word: each kind of punctuation, and all of it together.
pub fn add_gap(keys: &mut Keys, punct: Punct, space: bool) {
    for kind in punct.iter() {
        keys.number(PUNCT, kind.bits().into());
    }
    keys.number(SPACING, u64::from(punct.bits()) << 1 | u64::from(space));
}

pub(super) fn kind_number(kind: Kind) -> u64 {
    match kind {
        Kind::Letters | Kind::Unspaced => 0,
        Kind::Number => 1,
        Kind::Address => 2,
        Kind::Symbol => 3,
    }
}
