//! Gathers the words of running text into sentences.

use super::script::{Class, class};
use super::splitter::{opens_quote, own_apostrophe};
use super::{Given, Juncture, Kind, LONGEST_WORD, Sentence, Splitter, Word, gap, lexer};

/// A run of more words than this is cut into sentences marked `open` and `continued`.
pub const LONGEST_SENTENCE: usize = 200;

/// The sentences of a text: see [`Splitter::sentences`].
#[derive(Clone, Debug)]
pub struct Sentences<'a> {
    splitter: &'a Splitter,
    text: &'a str,
    at: usize,
    seen: usize,
    continued: bool,
}

impl<'a> Sentences<'a> {
    pub(super) fn new(splitter: &'a Splitter, text: &'a str) -> Sentences<'a> {
        Sentences { splitter, text, at: 0, seen: 0, continued: false }
    }

    /// The byte at which the search for the next sentence starts.
    pub fn position(&self) -> usize {
        self.at
    }

    /// Whether the last sentence would be the same if the text went on.
    pub fn is_settled(&self) -> bool {
        self.seen + LONGEST_WORD < self.text.len()
    }

    /// Says that the text starts in the middle of a sentence.
    pub fn continued(self, continued: bool) -> Self {
        Sentences { continued, ..self }
    }

    /// Settles the gap between the words `index - 1` and `index`: whether it is bound, or else `None`
    /// if the sentence ends there.
    fn settle(&self, start: usize, words: &mut [Word], index: usize, quoted: &mut bool) -> Option<bool> {
        let (splitter, text) = (self.splitter, &self.text[self.at..]);
        let (seen, rest) = words.split_at_mut(index);
        let (last, next) = (index - 1, &rest[0]);
        let gap = &text[seen[last].span.end..next.span.start];
        if gap == " " || gap.is_empty() {
            return Some(splitter.read_gap(gap, &mut seen[last], next));
        }
        if gap.len() > LONGEST_WORD || gap::ends_paragraph(gap) {
            return None;
        }
        let has_dot = gap
            .strip_prefix('.')
            .is_some_and(|rest| !rest.starts_with(|c| c == '.' || class(c) == Class::Mark));
        let abbreviates = has_dot && splitter.abbreviates(text, seen, gap, next);
        // A short bracket that is glued to a word is part of it: `401(k)`, `student(s)`.
        let is_enclosed = |word: &Word| {
            let outside = text[..word.span.start].strip_suffix('(');
            outside.is_some_and(|outside| outside.ends_with(|c: char| c.is_ascii_alphanumeric() || c == ')'))
                && word.span.len() <= 2
                && text[word.span.end..].starts_with(')')
        };
        let is_number = seen[last].kind == Kind::Number;
        let is_amid = || {
            let before = text[start..seen[last].span.start].trim_end_matches(' ');
            last > 0
                && !before.ends_with(gap::is_line_end)
                && !text[next.span.start..].starts_with(char::is_uppercase)
        };
        let own = match gap.as_bytes() {
            // A round price, `100.-`, and not a list's counter.
            [b'.', b'-', b' ', ..] if is_number && is_amid() => 2,
            _ if abbreviates || is_enclosed(&seen[last]) => 1,
            _ => own_apostrophe(text, &seen[last], quoted, Some(next.span.start)),
        };
        seen[last].span.end += own;
        let gap = &gap[own..];
        if gap == "(" && is_enclosed(next) {
            return Some(true);
        }
        *quoted |= opens_quote(gap);
        let bound = splitter.read_gap(gap, &mut seen[last], next);
        // The letters of a Thai abbreviation stay together, as do the numbers of a date.
        let is_thai = gap.is_empty() && text[next.span.end..].starts_with('.');
        let is_date = is_number && next.kind == Kind::Number && gap == " ";
        let bound = bound || (abbreviates && (is_thai || is_date));
        (!splitter.ends(text, start, seen, gap, next)).then_some(bound)
    }
}

impl Iterator for Sentences<'_> {
    type Item = Sentence;

    fn next(&mut self) -> Option<Sentence> {
        let (splitter, text) = (self.splitter, &self.text[self.at..]);
        let room = (text.len() / 4 + 1).min(24);
        let (mut words, mut junctures) = (Vec::<Word>::with_capacity(room), Vec::with_capacity(room));
        let (mut start, mut scanned, mut quoted, mut open) = (0, 0, false, false);
        // The number of words that the sentence keeps; one more, where there is one, starts the next.
        let kept = 'scan: loop {
            let Some((span, kind)) = lexer::next(text, scanned) else { break words.len() };
            scanned = span.end;
            let known = words.len();
            splitter.push_token(text, span, kind, &mut words);
            if known == 0 {
                let lead = &text[..words[0].span.start];
                let lead_start = lead.rfind(gap::is_line_end).unwrap_or(0);
                start = lead.len()
                    - lead[lead_start..]
                        .trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}')
                        .len();
                quoted = lead[start..].contains(['\'', '‘', '`']);
            }
            for index in known.max(1)..words.len() {
                let Some(bound) = self.settle(start, &mut words, index, &mut quoted) else {
                    break 'scan index;
                };
                junctures.push(Juncture { word: index - 1, bound, ..Juncture::default() });
                if index == LONGEST_SENTENCE {
                    open = true;
                    let fitness =
                        |&i: &usize| (!junctures[i].bound, !words[i].punct.is_empty(), words[i].space);
                    break 'scan (index * 2 / 3..index).max_by_key(fitness).map_or(index, |last| last + 1);
                }
            }
        };
        let last_end = words.get(kept.checked_sub(1)?)?.span.end;
        let gap = &text[last_end..words.get(kept).map_or(text.len(), |next| next.span.start)];
        let gap = lexer::prefix(gap, LONGEST_WORD);
        self.seen = self.at + scanned.min(last_end + 2 * LONGEST_WORD).max(if open { scanned } else { 0 });
        let is_final = kept == words.len() && !gap.contains(gap::is_line_end);
        let (closing, opening) = if is_final { (gap.trim_end().len(), gap.len()) } else { gap::part(gap) };
        words.truncate(kept);
        junctures.resize(kept, Juncture { word: kept - 1, ..Juncture::default() });
        if !open {
            words[kept - 1].punct = gap::punct(&gap[..closing], &splitter.orthography);
            words[kept - 1].space = false;
        }
        for (word, juncture) in words.iter_mut().zip(&mut junctures) {
            word.span = word.span.start - start..word.span.end - start;
            juncture.at = word.span.end;
        }
        let sentence = Sentence {
            id: None,
            text: text[start..last_end + closing].to_owned(),
            start: self.at + start,
            words,
            junctures,
            given: Given::Tokens,
            open,
            continued: std::mem::replace(&mut self.continued, open),
        };
        self.at += last_end + opening;
        Some(sentence)
    }
}
