//! A word's text attributes, and the classes into which the rules sort their values.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::OnceLock;

use regex_automata::meta;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use smol_str::SmolStr;
use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::text::{Kind, Sentence};

/// An attribute whose value is text.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Text {
    Form,
    Lemma,
    Upos,
    Tag,
    Dep,
    Chunk,
    Kind,
    Spelling,
    FirstForm,
    FirstTag,
    LastForm,
    /// Of the morpheme that `has morpheme` is looking at.
    MorphemeForm,
    MorphemeTag,
    Feat(SmolStr),
    /// An index into [`Logic::tables`](super::Logic::tables).
    Declared(u32),
}

impl Text {
    /// The values of `kind`.
    pub const KINDS: [(&'static str, Kind); 5] = [
        ("letters", Kind::Letters),
        ("number", Kind::Number),
        ("address", Kind::Address),
        ("symbol", Kind::Symbol),
        ("unspaced", Kind::Unspaced),
    ];

    /// Whether its values are compared without regard to case.
    pub fn is_folded(&self) -> bool {
        matches!(self, Text::Form | Text::Lemma | Text::FirstForm | Text::LastForm | Text::MorphemeForm)
    }

    pub fn is_tag(&self) -> bool {
        matches!(self, Text::Tag | Text::FirstTag | Text::MorphemeTag)
    }

    /// Whether `a` stands for `a:b` too.
    pub fn has_subtypes(&self) -> bool {
        self.is_tag() || *self == Text::Dep
    }

    /// Its value for a word; empty where the word lacks it.
    #[inline]
    pub fn of<'a>(
        &self,
        tables: &'a [Table],
        sentence: &'a Sentence,
        word: usize,
        morpheme: usize,
    ) -> Cow<'a, str> {
        let w = &sentence.words[word];
        Cow::Borrowed(match self {
            Text::Form => &w.form,
            Text::Lemma => &w.lemma,
            Text::Upos => &w.upos,
            Text::Tag => w.last().1,
            Text::Dep => &w.dep,
            Text::Chunk => &w.chunk,
            Text::Kind => Text::KINDS.iter().find(|(_, kind)| *kind == w.kind).map_or("", |(name, _)| name),
            Text::Spelling => match sentence.text.get(w.span.clone()).unwrap_or_default() {
                spelling if is_nfc(spelling) => spelling,
                spelling => return spelling.nfc().collect(),
            },
            Text::FirstForm => w.first().0,
            Text::FirstTag => w.first().1,
            Text::LastForm => w.last().0,
            Text::MorphemeForm => w.morphemes.get(morpheme).map_or(&w.lemma, |m| &m.form),
            Text::MorphemeTag => w.morphemes.get(morpheme).map_or(&w.tag, |m| &m.tag),
            Text::Feat(name) => {
                let mut feats = w.feats.split('|');
                feats.find_map(|feat| feat.strip_prefix(name.as_str())?.strip_prefix('=')).unwrap_or_default()
            }
            Text::Declared(table) => {
                let table = &tables[*table as usize];
                table.values.get(&*table.key.of(&[], sentence, word, morpheme)).map_or("", SmolStr::as_str)
            }
        })
    }
}

/// A declared `attribute`: a value for each listed key.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Table {
    pub name: SmolStr,
    /// Never a declared attribute.
    pub key: Text,
    #[serde(serialize_with = "in_order")]
    pub values: FxHashMap<SmolStr, SmolStr>,
}

/// Keeps a built pack the same, byte for byte, however its maps were filled.
fn in_order<S: serde::Serializer, V: Serialize>(
    map: &FxHashMap<SmolStr, V>,
    to: S,
) -> Result<S::Ok, S::Error> {
    map.iter().collect::<BTreeMap<_, _>>().serialize(to)
}

/// The classes that every alphabet starts with.
pub struct Class;

impl Class {
    /// The word lies in text that has not been seen. No set holds this class.
    pub const UNSEEN: u32 = 0;
    pub const NO_WORD: u32 = 1;
    /// The word lacks the attribute.
    pub const LACKING: u32 = 2;
    /// A value that no rule names.
    pub const OTHER: u32 = 3;
}

/// The values of one attribute, where those that no rule tells apart are one class.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Alphabet {
    #[serde(serialize_with = "in_order")]
    pub classes: FxHashMap<SmolStr, u32>,
    pub size: u32,
    /// An unnamed `a:b` is in the class of `a`.
    pub subtypes: bool,
    /// The short values again, under keys that are hashed and compared in registers.
    #[serde(skip)]
    pub short: OnceLock<FxHashMap<ShortKey, u32>>,
}

type ShortKey = (u64, u64, u8);

/// A text of 1 to 16 bytes as its first and last bytes, which may overlap, and its length.
#[inline]
fn short_key(text: &str) -> Option<ShortKey> {
    let bytes = text.as_bytes();
    let (first, last) = match bytes.len() {
        1..4 => (u64::from(bytes[0]) << 8 | u64::from(bytes[bytes.len() / 2]), u64::from(*bytes.last()?)),
        4..8 => (
            u32::from_le_bytes(*bytes.first_chunk()?).into(),
            u32::from_le_bytes(*bytes.last_chunk()?).into(),
        ),
        8..=16 => (u64::from_le_bytes(*bytes.first_chunk()?), u64::from_le_bytes(*bytes.last_chunk()?)),
        _ => return None,
    };
    Some((first, last, bytes.len() as u8))
}

impl Alphabet {
    #[inline]
    pub fn class(&self, mut value: &str) -> u32 {
        if value.is_empty() {
            return Class::LACKING;
        }
        let short = self.short.get_or_init(|| {
            self.classes.iter().filter_map(|(value, &class)| Some((short_key(value)?, class))).collect()
        });
        loop {
            if let Some(&class) =
                short_key(value).map_or_else(|| self.classes.get(value), |key| short.get(&key))
            {
                return class;
            }
            match self.subtypes.then(|| value.bytes().rposition(|byte| byte == b':')).flatten() {
                Some(colon) => value = &value[..colon],
                None => return Class::OTHER,
            }
        }
    }
}

/// A set of small numbers. Sets that are combined were made with one size.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Bits(SmallVec<[u64; 2]>);

impl Bits {
    /// A set with room for the numbers below `size`.
    pub fn new(size: u32, members: impl IntoIterator<Item = u32>) -> Bits {
        let mut bits = Bits(SmallVec::from_elem(0, size.div_ceil(64) as usize));
        members.into_iter().for_each(|member| bits.0[member as usize / 64] |= 1 << (member % 64));
        bits
    }

    #[inline]
    pub fn contains(&self, member: u32) -> bool {
        self.0.get(member as usize / 64).is_some_and(|block| block >> (member % 64) & 1 == 1)
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|&block| block == 0)
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|block| block.count_ones() as usize).sum()
    }

    pub fn iter(&self) -> impl Iterator<Item = u32> + '_ {
        self.0.iter().zip((0..).step_by(64)).flat_map(|(&block, base)| {
            let rests = std::iter::successors(Some(block), |rest| Some(rest & rest.wrapping_sub(1)));
            rests.take_while(|&rest| rest != 0).map(move |rest| base + rest.trailing_zeros())
        })
    }

    pub fn meets(&self, other: &Bits) -> bool {
        self.0.iter().zip(&other.0).any(|(a, b)| a & b != 0)
    }

    pub fn is_subset(&self, other: &Bits) -> bool {
        self.0.iter().zip(&other.0).all(|(a, b)| a & !b == 0)
    }

    pub fn and(&self, other: &Bits) -> Bits {
        Bits(self.0.iter().zip(&other.0).map(|(a, b)| a & b).collect())
    }

    pub fn or(&self, other: &Bits) -> Bits {
        Bits(self.0.iter().zip(&other.0).map(|(a, b)| a | b).collect())
    }

    pub fn without(&self, other: &Bits) -> Bits {
        Bits(self.0.iter().zip(&other.0).map(|(a, b)| a & !b).collect())
    }
}

/// A compiled regular expression, stored as its source.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Expression {
    source: String,
    regex: meta::Regex,
}

impl Expression {
    pub fn source(&self) -> &str {
        &self.source
    }

    pub fn is_match(&self, text: &str) -> bool {
        self.regex.is_match(text)
    }
}

impl TryFrom<String> for Expression {
    type Error = String;

    fn try_from(source: String) -> Result<Expression, String> {
        // Words are short, so engines that are slow to build never pay for themselves.
        let config = meta::Config::new().nfa_size_limit(Some(4 << 20)).dfa(false).onepass(false);
        let regex = meta::Builder::new().configure(config.auto_prefilter(false)).build(&source);
        let regex = regex.map_err(|error| match error.syntax_error() {
            Some(regex_syntax::Error::Parse(error)) => error.kind().to_string(),
            Some(regex_syntax::Error::Translate(error)) => error.kind().to_string(),
            _ => "it compiles to more than 4 MB".to_owned(),
        })?;
        Ok(Expression { source, regex })
    }
}

impl From<Expression> for String {
    fn from(expression: Expression) -> String {
        expression.source
    }
}
