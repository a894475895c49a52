//! The result of phrasing: a text and what was decided at each of its junctures.

use std::sync::Arc;

use smol_str::{SmolStr, ToSmolStr};

use super::Phraser;
use super::markup::Markup;
use crate::automaton::RuleId;
use crate::pack::Pack;
use crate::text::{LabelId, Labels, Level, Sentence};

/// A minor break with a shorter pause is heard in the melody alone, so it gets no comma and ends no chunk.
const SHORTEST_PAUSE: u32 = 40;

/// A break after a word.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "python", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Break {
    /// The bytes of [`Phrasing::text`] up to the end of the word before the break, so before any punctuation.
    pub at: usize,
    pub level: Level,
    /// The level with its tone, such as `minor.H`.
    pub label: SmolStr,
    /// The chance of a break of this level or more.
    pub p: f32,
    /// The length of the pause.
    pub ms: u32,
    /// The rule that decided, if one did.
    pub rule: Option<SmolStr>,
}

/// A juncture in its text, with its decision. Offsets are bytes, and `at <= cut <= next`.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "python", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Spot {
    pub at: usize,
    /// The end of the punctuation that closes the left side.
    pub cut: usize,
    /// The start of the right side, opening punctuation included.
    pub next: usize,
    pub label: LabelId,
    pub level: Level,
    pub p: f32,
    pub ms: u32,
    pub rule: Option<RuleId>,
    /// How good a place it is for a cut that a size limit forces; below 0 where the juncture is bound.
    pub strength: f32,
    /// A mark at which voices pause stands here already.
    pub punctuated: bool,
    /// The user's SSML has a break here, or ends a sentence.
    pub written: bool,
    /// It is a `break` that the user wrote, so even a short chunk ends here.
    pub binds: bool,
    /// It lies in an element that takes no break, such as `say-as`.
    pub protected: bool,
}

impl Spot {
    pub fn pauses(&self) -> bool {
        self.level > Level::Minor || (self.level == Level::Minor && self.ms >= SHORTEST_PAUSE)
    }

    pub fn wants_comma(&self) -> bool {
        self.pauses() && !self.punctuated
    }
}

/// A text with its breaks.
///
/// The methods that write it out for a voice are [`ssml`](Phrasing::ssml), [`punctuated`](Phrasing::punctuated),
/// [`chunks`](Phrasing::chunks) and [`marks`](Phrasing::marks).
#[derive(Clone, Debug)]
#[cfg_attr(feature = "python", derive(serde::Serialize, serde::Deserialize))]
pub struct Phrasing {
    /// The text as given; from Markdown or SSML, the text without its markup.
    pub text: String,
    /// In text order. Junctures of level `none` and the end of the text are not listed.
    pub breaks: Vec<Break>,
    /// The juncture at the end of the text, unless the text has no word.
    pub last: Option<Break>,
    /// The analysed sentences, if the phraser was told to [keep them](super::Phraser::keep_sentences).
    #[cfg_attr(feature = "python", serde(skip))]
    pub sentences: Vec<Sentence>,
    pub(crate) spots: Vec<Spot>,
    pub(crate) markup: Option<Box<Markup>>,
    pub(crate) conventions: Arc<Conventions>,
}

/// What the outputs need of a pack.
#[derive(Debug)]
#[cfg_attr(feature = "python", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Conventions {
    pub language: String,
    pub labels: Labels,
    comma: String,
}

impl Conventions {
    pub fn of(pack: &Pack) -> Conventions {
        let manifest = pack.manifest();
        Conventions {
            // A lone rule file names no language.
            language: if manifest.language.is_empty() { "und".to_owned() } else { manifest.language.clone() },
            labels: pack.labels().clone(),
            comma: manifest.text.comma.clone().unwrap_or_else(|| ",".to_owned()),
        }
    }
}

/// The text from one juncture to the next.
#[derive(Clone, Copy)]
pub(crate) struct Piece<'a> {
    /// The byte at which it starts.
    pub start: usize,
    /// The word, with its opening punctuation.
    pub word: &'a str,
    pub closing: &'a str,
    pub space: &'a str,
    /// `None` for text with no word in it.
    pub spot: Option<&'a Spot>,
    /// Its juncture is the end of the text.
    pub is_last: bool,
}

impl Phrasing {
    /// `ends` says whether the last of the spots is the end of the whole text.
    pub(super) fn new(phraser: &Phraser, text: String, spots: Vec<Spot>, ends: bool) -> Phrasing {
        let (pack, conventions) = (&phraser.pack, Arc::clone(&phraser.conventions));
        let listed = |spot: &Spot| {
            let label = &pack.labels()[spot.label];
            Break {
                at: spot.at,
                level: spot.level,
                label: if label.tone.is_none() {
                    SmolStr::new_static(spot.level.name())
                } else {
                    label.to_smolstr()
                },
                p: spot.p,
                ms: spot.ms,
                rule: spot.rule.map(|rule| pack.program().rule(rule).name.clone()),
            }
        };
        let last = spots.last().filter(|_| ends).map(listed);
        let inner = &spots[..spots.len() - usize::from(last.is_some())];
        let breaks = inner.iter().filter(|spot| spot.level > Level::None).map(listed).collect();
        Phrasing { text, breaks, last, sentences: Vec::new(), spots, markup: None, conventions }
    }

    /// The `at` of each break, and then of `last`, in code points.
    pub fn code_points(&self) -> impl Iterator<Item = usize> {
        self.breaks.iter().chain(&self.last).scan((0, 0), |(bytes, points), found| {
            *points += self.text[*bytes..found.at].chars().count();
            *bytes = found.at;
            Some(*points)
        })
    }

    /// The whole text, in order.
    pub(crate) fn pieces(&self) -> impl Iterator<Item = Piece<'_>> {
        let text = self.text.as_str();
        let mut from = 0;
        let pieces = self.spots.iter().enumerate().map(move |(index, spot)| {
            let start = std::mem::replace(&mut from, spot.next);
            Piece {
                start,
                word: &text[start..spot.at],
                closing: &text[spot.at..spot.cut],
                space: &text[spot.cut..spot.next],
                spot: Some(spot),
                is_last: self.last.is_some() && index + 1 == self.spots.len(),
            }
        });
        let start = self.spots.last().map_or(0, |spot| spot.next);
        let rest = Piece { start, word: &text[start..], closing: "", space: "", spot: None, is_last: false };
        pieces.chain((start < text.len()).then_some(rest))
    }

    /// What the language adds at a break that has no punctuation, before the white space `space`.
    pub(crate) fn comma(&self, space: &str) -> &str {
        let comma = self.conventions.comma.as_str();
        if space.is_empty() { comma } else { comma.trim_end() }
    }
}
