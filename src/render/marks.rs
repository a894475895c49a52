//! The text with something added at its breaks: marks for people, or commas for voices.

use crate::runtime::Phrasing;
use crate::text::Level;

/// The marks of levels for which a pack has chosen none.
const BARS: [&str; 5] = ["", "", "|", "||", "|||"];
const NUMBERS: [&str; 5] = ["", "#1", "#2", "#3", "#4"];

/// How breaks are marked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Notation {
    /// The marks of the pack's labels, or else `|`, `||` and `|||` for minor, major and sentence.
    #[default]
    Pack,
    /// `#1` to `#4`, straight after the word, as WeTTS and PaddleSpeech take them.
    Numbers,
}

impl Phrasing {
    /// The text with a mark at each break. A backslash escapes itself, and each `|`, `#` or `/` of the text
    /// that the notation uses.
    pub fn marks(&self, notation: Notation) -> String {
        let mut out = String::with_capacity(self.text.len() * 5 / 4);
        let is_used = |c: char| match notation {
            Notation::Numbers => c == '#',
            Notation::Pack => {
                let mut marks = self
                    .conventions
                    .labels
                    .list
                    .iter()
                    .map(|label| label.mark.as_deref().unwrap_or(BARS[label.level as usize]));
                marks.any(|mark| mark.contains(c))
            }
        };
        let special: Vec<char> = ['|', '#', '/'].into_iter().filter(|&c| is_used(c)).chain(['\\']).collect();
        let push = |out: &mut String, text: &str| {
            for c in text.chars() {
                // No reader takes the slashes of a URL for marks.
                if special.contains(&c) && !(c == '/' && text.contains("://")) {
                    out.push('\\');
                }
                out.push(c);
            }
        };
        for piece in self.pieces() {
            let mark =
                piece.spot.map_or("", |spot| match (notation, &self.conventions.labels[spot.label].mark) {
                    _ if spot.strength < 0.0 && spot.level <= Level::Word => "",
                    (Notation::Numbers, _) => NUMBERS[spot.level as usize],
                    (Notation::Pack, Some(mark)) => mark,
                    (Notation::Pack, None) if piece.is_last => "",
                    (Notation::Pack, None) => BARS[spot.level as usize],
                });
            push(&mut out, piece.word);
            if NUMBERS.contains(&mark) {
                out.push_str(mark);
                push(&mut out, piece.closing);
            } else {
                push(&mut out, piece.closing);
                let is_spaced = !piece.space.is_empty() || piece.is_last;
                out.extend([if is_spaced { " " } else { "" }, mark]);
            }
            out.push_str(piece.space);
        }
        out
    }

    /// The text with the language's comma at each pause that has no punctuation, for voices that know no other.
    ///
    /// ```
    /// use rulec::{Pack, Phraser};
    ///
    /// let phrasing = Phraser::new(&Pack::bundled("en")?).phrase("Green tea\n\nWarm the pot.");
    /// assert_eq!(phrasing.punctuated(), "Green tea,\n\nWarm the pot.");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn punctuated(&self) -> String {
        let mut out = String::with_capacity(self.text.len() * 9 / 8);
        for piece in self.pieces() {
            let adds = !piece.is_last && piece.spot.is_some_and(|spot| spot.wants_comma());
            out.extend([
                piece.word,
                piece.closing,
                if adds { self.comma(piece.space) } else { "" },
                piece.space,
            ]);
        }
        out
    }
}
