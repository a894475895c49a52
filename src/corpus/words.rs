//! Between an utterance's text and the words that formats list one by one.

use unicode_properties::{
    GeneralCategory as Category, GeneralCategoryGroup as Group, UnicodeGeneralCategory,
};
use unicode_script::{Script, UnicodeScript};

use super::{Break, Utterance, is_spoken};
use crate::text::{Level, is_unspaced_letter};

/// Whether a character belongs to a script that puts no spaces between words, or is its punctuation.
pub fn is_unspaced(c: char) -> bool {
    is_unspaced_letter(c) || is_ideographic(c)
}

/// Whether a character is Chinese or Japanese, where a space in a corpus is never part of the text.
pub fn is_ideographic(c: char) -> bool {
    matches!(c, '\u{3001}'..='\u{30ff}' | '\u{ff01}'..='\u{ff0f}' | '\u{ff1a}'..='\u{ff1f}')
        || (c >= '\u{2e80}' && c.script() == Script::Han)
}

/// Whether a character is punctuation that is not read aloud.
pub(super) fn is_punctuation(c: char) -> bool {
    !is_spoken(c) && c.general_category_group() == Group::Punctuation && !"%‰％&#@".contains(c)
}

fn opens(c: char) -> bool {
    !is_spoken(c)
        && (matches!(c.general_category(), Category::OpenPunctuation | Category::InitialPunctuation)
            || "¿¡".contains(c))
}

/// A text up to the end of its last word.
pub(super) fn to_word_end(text: &str) -> &str {
    text.trim_end_matches(|c: char| c.is_whitespace() || is_punctuation(c))
}

/// Makes an utterance from words and the labels after them.
#[derive(Default)]
pub(super) struct Builder {
    pub utterance: Utterance,
    pub words: usize,
    points: usize,
    /// A straight double quote has been opened.
    quoting: bool,
}

impl Builder {
    /// Adds a word or a punctuation mark. Unless `space` says so, spelling decides whether a space precedes it.
    pub fn push(&mut self, word: &str, space: Option<bool>) {
        if word.is_empty() {
            return;
        }
        if !self.utterance.text.is_empty() && space.unwrap_or_else(|| self.wants_space(word)) {
            self.utterance.text.push(' ');
            self.points += 1;
        }
        self.utterance.text.push_str(word);
        self.points += word.chars().count();
        self.quoting ^= word.matches('"').count() % 2 == 1;
        self.words += 1;
    }

    pub fn wants_space(&self, word: &str) -> bool {
        let text = &self.utterance.text;
        let (Some(left), Some(right)) = (text.chars().next_back(), word.chars().next()) else { return false };
        let closes = |c: char| match c {
            '"' => self.quoting,
            _ => is_punctuation(c) && !opens(c) && c.general_category() != Category::DashPunctuation,
        };
        let opened = opens(left) || (self.quoting && (text == "\"" || text.ends_with(" \"")));
        let clitic =
            ["n't", "'s", "'m", "'re", "'ve", "'ll", "'d"].contains(&word.replace('’', "'").as_str());
        !(is_unspaced(left) || is_unspaced(right) || opened || clitic || word.chars().all(closes))
    }

    /// Labels the juncture after the latest word; `None` leaves it unlabelled.
    pub fn label(&mut self, label: Option<Break>) {
        let text = &self.utterance.text;
        let at = self.points - text[to_word_end(text).len()..].chars().count();
        match label {
            Some(found) if found.level == Level::None => {}
            Some(found) => self.utterance.breaks.push(Break { at, ..found }),
            None => self.utterance.unlabelled.push(at),
        }
    }

    /// The utterance so far. The builder starts afresh.
    pub fn finish(&mut self) -> Utterance {
        std::mem::take(self).utterance.settled()
    }
}

/// A stretch of an utterance with no space and no break in it: a word with its punctuation.
#[derive(Clone, Debug, PartialEq)]
pub struct Piece<'a> {
    pub text: &'a str,
    /// The code point at which it ends.
    pub end: usize,
    /// Whether white space follows it.
    pub space: bool,
    pub label: Option<&'a Break>,
    /// The corpus leaves the juncture after it unlabelled.
    pub unlabelled: bool,
}

impl Piece<'_> {
    pub fn level(&self) -> Level {
        self.label.map_or(Level::None, |found| found.level)
    }
}

impl Utterance {
    /// The text cut at its spaces and at its breaks. The last word carries `last`.
    pub fn pieces(&self) -> Vec<Piece<'_>> {
        let mut pieces: Vec<Piece> = Vec::new();
        let (mut breaks, mut unlabelled) = (self.breaks.iter().peekable(), self.unlabelled.iter().peekable());
        // `word` is the latest piece with a word in it; `cut`, whether the latest piece ends at the next word.
        let (mut start, mut word, mut cut) = (0, None, false);
        for (point, (byte, c)) in self.text.char_indices().enumerate() {
            let end = byte + c.len_utf8();
            match pieces.last_mut() {
                Some(piece) if c.is_whitespace() => piece.space = true,
                None if c.is_whitespace() => {}
                Some(piece) if !piece.space && (!cut || (is_punctuation(c) && !opens(c))) => {
                    (piece.text, piece.end) = (&self.text[start..end], point + 1);
                }
                _ => {
                    (start, cut) = (byte, false);
                    let text = &self.text[byte..end];
                    pieces.push(Piece { text, end: point + 1, space: false, label: None, unlabelled: false });
                }
            }
            if !c.is_whitespace() && !is_punctuation(c) {
                word = Some(pieces.len() - 1);
            }
            while let Some(found) = breaks.next_if(|found| found.at <= point + 1) {
                if let Some(word) = word.filter(|&word| found.level > pieces[word].level()) {
                    (pieces[word].label, cut) = (Some(found), word + 1 == pieces.len());
                }
            }
            while unlabelled.next_if(|&&at| at <= point + 1).is_some() {
                if let Some(word) = word {
                    (pieces[word].unlabelled, cut) = (true, word + 1 == pieces.len());
                }
            }
        }
        if let (Some(word), Some(last)) = (word, &self.last) {
            pieces[word].label = Some(last);
        }
        pieces
    }
}
