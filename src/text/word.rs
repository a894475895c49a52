//! A word with its analysis.

use std::ops::Range;

use smol_str::{SmolStr, StrExt};
use unicode_normalization::UnicodeNormalization;

use super::{Orthography, Punct, lexer, syllable};

/// Text as `form` and `lemma` compare it: NFC, lower case, with a plain apostrophe.
pub fn fold(text: &str) -> SmolStr {
    if text.is_ascii() {
        let is_lower = !text.bytes().any(|b| b.is_ascii_uppercase());
        return if is_lower { short(text) } else { text.to_ascii_lowercase_smolstr() };
    }
    // These letters have no other case and compose with nothing that is among them.
    if text
        .chars()
        .all(|c| matches!(c, '가'..='힣' | '一'..='鿿' | 'ก'..='ื' | 'เ'..='ๆ' | 'ά'..='ρ' | 'σ'..='ώ'))
    {
        return text.into();
    }
    let visible = |c: &char| !matches!(c, '\u{ad}' | '\u{200b}' | '\u{2060}' | '\u{feff}');
    let plain = |c| match c {
        '’' | '΄' | '᾽' | '´' => '\'',
        '‐' | '‑' => '-',
        'ς' => 'σ',
        c => c,
    };
    text.chars().filter(visible).flat_map(char::to_lowercase).map(plain).nfc().collect()
}

/// A string that is likely to be short or empty, made without a call.
#[inline(always)]
pub(super) fn short(text: &str) -> SmolStr {
    match text.len() {
        0 => SmolStr::default(),
        1..=23 => SmolStr::new_inline(text),
        _ => SmolStr::new(text),
    }
}

/// What sort of token a word is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Kind {
    #[default]
    Letters,
    Number,
    /// A URL, an e-mail address or a path.
    Address,
    /// An emoji, a currency sign and the like.
    Symbol,
    /// Text in a script without spaces: one unbreakable cluster, until a segmenter joins clusters.
    Unspaced,
}

/// Where a word attaches in the dependency tree.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Head {
    #[default]
    Unattached,
    Root,
    /// The index of another word of the sentence. Arcs never form a cycle.
    Word(u32),
}

/// One morpheme of a word.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Morpheme {
    /// Folded.
    pub form: SmolStr,
    /// May carry a subcategory, as in `EC:coordinating`.
    pub tag: SmolStr,
}

/// A word. An empty string is an attribute that the word lacks.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Word {
    /// Its bytes in [`Sentence::text`](super::Sentence::text).
    pub span: Range<usize>,
    pub kind: Kind,
    /// Folded. An abbreviation's has no final dot.
    pub form: SmolStr,
    /// Folded. Where there are morphemes, the first one's form.
    pub lemma: SmolStr,
    pub upos: SmolStr,
    /// The language's own tag; where there are morphemes, the last one's.
    pub tag: SmolStr,
    /// As CoNLL-U writes them: `Case=Nom|Number=Sing`.
    pub feats: SmolStr,
    /// Two or more; empty where the word is its own only morpheme (`lemma`, `tag`).
    pub morphemes: Vec<Morpheme>,
    pub head: Head,
    pub dep: SmolStr,
    /// The name of the `chunk` that the word lies in.
    pub chunk: SmolStr,
    /// Whether that chunk starts with this word.
    pub opens_chunk: bool,
    pub syllables: u16,
    /// The stressed syllable, counted from the end (1 is the last); 0 where the spelling marks none.
    pub stress: u8,
    /// The punctuation after it.
    pub punct: Punct,
    /// Whether white space stands between it and the next word.
    pub space: bool,
    /// Its acoustic measures, in the order of [`MEASURES`](super::MEASURES); NaN or absent where unmeasured.
    pub sound: Vec<f32>,
}

impl Word {
    /// The unanalysed word at `span` of a sentence's text, with its kind, form, syllables and stress.
    pub fn new(text: &str, span: Range<usize>, orthography: &Orthography) -> Word {
        let spelling = &text[span.clone()];
        Word::spelled(spelling, span, lexer::kind(spelling), orthography)
    }

    /// Gives a blank word its spelling.
    #[inline]
    pub(super) fn respell(&mut self, spelling: &str, span: Range<usize>, orthography: &Orthography) {
        // Most words are small ASCII letters, which need no folding.
        if !spelling.is_empty() && spelling.bytes().all(|b| b.is_ascii_lowercase()) {
            self.syllables = syllable::plain(spelling, orthography);
            (self.span, self.form) = (span, short(spelling));
        } else {
            *self = Word::spelled(spelling, span, lexer::kind(spelling), orthography);
        }
    }

    pub(super) fn spelled(spelling: &str, span: Range<usize>, kind: Kind, orthography: &Orthography) -> Word {
        let bare = spelling.strip_suffix(['.', '\'', '’', '΄', '᾽']).filter(|bare| !bare.is_empty());
        let form = fold(bare.unwrap_or(spelling));
        let (syllables, stress) = syllable::measure(&form, orthography);
        Word { span, kind, form, syllables, stress, ..Word::default() }
    }

    /// The form and tag of the first morpheme.
    pub fn first(&self) -> (&SmolStr, &SmolStr) {
        self.morphemes.first().map_or((&self.lemma, &self.tag), |m| (&m.form, &m.tag))
    }

    /// The form and tag of the last morpheme.
    pub fn last(&self) -> (&SmolStr, &SmolStr) {
        self.morphemes.last().map_or((&self.lemma, &self.tag), |m| (&m.form, &m.tag))
    }
}
