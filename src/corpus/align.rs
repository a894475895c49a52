//! Matching a corpus's breaks to the junctures of sentences, whatever the tokenisation.
//!
//! A juncture is named by the number of letters and digits before it, so a break before a comma and
//! one after it are the same break.

use unicode_properties::{GeneralCategoryGroup as Group, UnicodeGeneralCategory};

use super::{Break, Utterance};
use crate::text::{Level, Sentence};

/// Whether a character is a letter, a digit or a combining mark.
pub fn is_spoken(c: char) -> bool {
    match c {
        '\0'..='\x7f' => c.is_ascii_alphanumeric(),
        '一'..='鿕' | '가'..='힣' => true,
        _ => matches!(c.general_category_group(), Group::Letter | Group::Number | Group::Mark),
    }
}

/// The code points of a text up to its last letter or digit.
pub(super) fn end_of_speech(text: &str) -> usize {
    text.trim_end_matches(|c| !is_spoken(c)).chars().count()
}

/// Walks forward through a text, counting what lies behind.
#[derive(Clone, Debug)]
pub struct Offsets<'a> {
    rest: std::str::Chars<'a>,
    pub bytes: usize,
    pub points: usize,
    /// Letters and digits.
    pub spoken: usize,
}

impl<'a> Offsets<'a> {
    pub fn new(text: &'a str) -> Offsets<'a> {
        Offsets { rest: text.chars(), bytes: 0, points: 0, spoken: 0 }
    }

    /// Moves on to a byte, or to the end of the text.
    pub fn to_byte(&mut self, byte: usize) -> &Self {
        while self.bytes < byte && self.step() {}
        self
    }

    /// Moves on to a code point, or to the end of the text.
    pub fn to_point(&mut self, point: usize) -> &Self {
        while self.points < point && self.step() {}
        self
    }

    /// Moves on to the end of the so-manieth letter or digit, or to the end of the text.
    pub fn to_spoken(&mut self, spoken: usize) -> &Self {
        while self.spoken < spoken && self.step() {}
        self
    }

    fn step(&mut self) -> bool {
        let Some(c) = self.rest.next() else { return false };
        self.bytes += c.len_utf8();
        self.points += 1;
        self.spoken += usize::from(is_spoken(c));
        true
    }
}

/// Where a juncture of some sentence stands in the utterance.
#[derive(Clone, Copy)]
struct Place {
    points: usize,
    spoken: usize,
}

fn places(text: &str, sentences: &[Sentence]) -> Vec<Place> {
    let mut offsets = Offsets::new(text);
    let bytes = sentences.iter().flat_map(|s| s.junctures.iter().map(|juncture| s.start + juncture.at));
    let place = |byte| {
        offsets.to_byte(byte);
        Place { points: offsets.points, spoken: offsets.spoken }
    };
    bytes.map(place).collect()
}

/// For each juncture, which of the ascending code points `marks` stands there; of two, the one of more `weight`.
///
/// The junctures on both sides of a symbol have the same letters before them. A mark goes to the last of
/// those that is not past it.
fn matched<W: PartialOrd>(
    text: &str,
    places: &[Place],
    marks: impl Iterator<Item = usize>,
    weight: impl Fn(usize) -> W,
) -> Vec<Option<usize>> {
    let mut found = vec![None; places.len()];
    let (mut offsets, mut next) = (Offsets::new(text), 0);
    for (index, at) in marks.enumerate() {
        let spoken = offsets.to_point(at).spoken;
        let moves_on = |next: usize| {
            places[next].spoken < spoken
                || (places[next + 1].spoken == spoken && places[next + 1].points <= at)
        };
        while next + 1 < places.len() && moves_on(next) {
            next += 1;
        }
        if places.get(next).is_some_and(|place| place.spoken == spoken)
            && found[next].is_none_or(|rival| weight(rival) < weight(index))
        {
            found[next] = Some(index);
        }
    }
    found
}

fn by_sentence<T>(sentences: &[Sentence], flat: impl IntoIterator<Item = T>) -> Vec<Vec<T>> {
    let mut flat = flat.into_iter();
    sentences.iter().map(|sentence| flat.by_ref().take(sentence.junctures.len()).collect()).collect()
}

impl Utterance {
    /// For each juncture of each sentence split from `text`, the index in `breaks` of the break there.
    pub fn align(&self, sentences: &[Sentence]) -> Vec<Vec<Option<usize>>> {
        by_sentence(sentences, self.matched_breaks(&places(&self.text, sentences)))
    }

    /// For each juncture of each sentence split from `text`, the index in `odds` of the odds there.
    pub fn align_odds(&self, sentences: &[Sentence]) -> Vec<Vec<Option<usize>>> {
        by_sentence(sentences, self.matched_odds(&places(&self.text, sentences)))
    }

    fn matched_breaks(&self, places: &[Place]) -> Vec<Option<usize>> {
        matched(&self.text, places, self.breaks.iter().map(|found| found.at), |i| self.breaks[i].level)
    }

    fn matched_odds(&self, places: &[Place]) -> Vec<Option<usize>> {
        let odds = self.odds.as_deref().unwrap_or_default();
        matched(&self.text, places, odds.iter().map(|&(at, _)| at), |i| odds[i].1)
    }
}

/// What a corpus says of one juncture.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Gold {
    /// The break there, of level `none` where the corpus has none. `at` is the juncture's own.
    pub label: Break,
    /// The teacher's chances of level 1, 2 and 3 or more, where the utterance has odds.
    pub odds: Option<[f32; 3]>,
    /// Whether the corpus labels it: not at the utterance's two ends, nor where it is `unlabelled`.
    pub known: bool,
}

/// An utterance as sentences, with what the corpus says of each juncture.
#[derive(Clone, Debug, Default)]
pub struct Labelled {
    pub utterance: Utterance,
    pub sentences: Vec<Sentence>,
    /// `gold[s][j]` belongs to `sentences[s].junctures[j]`.
    pub gold: Vec<Vec<Gold>>,
}

impl Labelled {
    /// Joins an utterance to the sentences that were split (and segmented) from its text.
    pub fn new(utterance: Utterance, sentences: Vec<Sentence>) -> Labelled {
        let places = places(&utterance.text, &sentences);
        let (breaks, odds) = (utterance.matched_breaks(&places), utterance.matched_odds(&places));
        let unlabelled = matched(&utterance.text, &places, utterance.unlabelled.iter().copied(), |_| ());
        let end = places.last().map_or(0, |place| place.spoken);
        let gold = places.iter().enumerate().map(|(i, place)| {
            let label = breaks[i].map(|found| utterance.breaks[found].clone());
            Gold {
                label: Break { at: place.points, ..label.unwrap_or(Break::new(0, Level::None)) },
                odds: utterance.odds.as_ref().map(|all| odds[i].map_or([0.0; 3], |found| all[found].1)),
                known: place.spoken > 0 && place.spoken < end && unlabelled[i].is_none(),
            }
        });
        let gold = by_sentence(&sentences, gold);
        Labelled { utterance, sentences, gold }
    }

    /// Predicted levels as breaks that can be scored against the utterance's own.
    ///
    /// `level(s, j)` is the prediction for `sentences[s].junctures[j]`.
    /// A juncture that the corpus leaves unlabelled gets none.
    pub fn breaks_from(&self, mut level: impl FnMut(usize, usize) -> Level) -> Vec<Break> {
        let mut breaks = Vec::new();
        for (s, sentence) in self.gold.iter().enumerate() {
            for (j, gold) in sentence.iter().enumerate() {
                breaks.push(Break::new(gold.label.at, if gold.known { level(s, j) } else { Level::None }));
            }
        }
        breaks.pop();
        breaks.retain(|found| found.level > Level::None);
        breaks
    }
}
