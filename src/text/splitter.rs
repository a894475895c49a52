//! Splits running text into sentences of words, as a language's [`Orthography`] directs.

use std::ops::Range;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::script::{self, is_apostrophe, is_hyphen};
use super::{Given, Juncture, Kind, LONGEST_WORD, Orthography, Punct, Sentence, Word, fold, gap, lexer};

/// A run of more words than this is cut into sentences marked `open` and `continued`.
pub const LONGEST_SENTENCE: usize = 200;

bitflags::bitflags! {
    /// The lists of the orthography that a form is in.
    #[derive(Clone, Copy, Debug, Default)]
    struct Listed: u8 {
        const TITLE = 1;
        /// A title that is listed with a capital, and may be an ordinary word without it.
        const CAPITAL = 1 << 1;
        const ABBREVIATION = 1 << 2;
        const BEFORE_NUMBER = 1 << 3;
        const OPENER = 1 << 4;
        const RUN_ON = 1 << 5;
        const PREFIX = 1 << 6;
    }
}

/// The text front end for one language.
///
/// ```
/// use rulec::text::{Orthography, Splitter};
///
/// let titles = vec!["Dr".to_owned()];
/// let splitter = Splitter::new(&Orthography { titles, ..Orthography::default() });
/// let sentences = splitter.split("Dr. Okafor is in. Go on through.");
/// assert_eq!(sentences[0].text, "Dr. Okafor is in.");
/// assert_eq!(sentences[1].start, 18);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Splitter {
    orthography: Orthography,
    listed: FxHashMap<SmolStr, Listed>,
    clitics: Vec<SmolStr>,
    /// Whether only a word with an apostrophe can end in a clitic.
    clitics_are_marked: bool,
    /// The characters before each contraction's joint.
    contractions: FxHashMap<SmolStr, usize>,
}

/// What the dot after a word is.
#[derive(PartialEq)]
enum Dot {
    Abbreviation,
    Period,
}

impl Splitter {
    pub fn new(orthography: &Orthography) -> Splitter {
        let mut listed = FxHashMap::<SmolStr, Listed>::default();
        for (words, list) in [
            (&orthography.titles, Listed::TITLE),
            (&orthography.abbreviations, Listed::ABBREVIATION),
            (&orthography.before_numbers, Listed::BEFORE_NUMBER),
            (&orthography.openers, Listed::OPENER),
            (&orthography.run_ons, Listed::RUN_ON),
            (&orthography.prefixes, Listed::PREFIX),
        ] {
            for word in words {
                let entry = listed.entry(fold(word.trim_end_matches('.'))).or_default();
                entry.insert(list);
                if list.contains(Listed::TITLE) && word.starts_with(char::is_uppercase) {
                    entry.insert(Listed::CAPITAL);
                }
            }
        }
        let clitics: Vec<_> = orthography.clitics.iter().filter(|c| !c.is_empty()).map(|c| fold(c)).collect();
        let joints = orthography.contractions.iter().filter_map(|word| word.split_once('+'));
        Splitter {
            orthography: orthography.clone(),
            listed,
            clitics_are_marked: clitics.iter().all(|clitic| clitic.contains('\'')),
            clitics,
            contractions: joints.map(|(a, b)| (fold(&format!("{a}{b}")), a.chars().count())).collect(),
        }
    }

    pub fn orthography(&self) -> &Orthography {
        &self.orthography
    }

    /// The sentences of a text. Text with no word in it has none.
    pub fn split(&self, text: &str) -> Vec<Sentence> {
        self.sentences(text).collect()
    }

    /// The sentences of a text, one at a time.
    pub fn sentences<'a>(&'a self, text: &'a str) -> Sentences<'a> {
        Sentences { splitter: self, text, at: 0, continued: false }
    }

    /// A word that the caller has cut out. Its `spelling` may differ from the text at its `span`.
    pub fn word(&self, spelling: &str, span: Range<usize>) -> Word {
        Word::spelled(spelling, span, lexer::kind(spelling), &self.orthography)
    }

    /// Makes the junctures of a sentence whose words the caller has cut out, in order, and reads
    /// each word's `punct` and `space` from the text between them.
    pub fn punctuate(&self, sentence: &mut Sentence) {
        let Sentence { text, words, junctures, .. } = sentence;
        junctures.clear();
        let mut quoted = false;
        let mut from = 0;
        for index in 0..words.len() {
            let (left, rest) = words[index..].split_at_mut(1);
            let left = &mut left[0];
            quoted |= opens_quote(text.get(from..left.span.start).unwrap_or(""));
            left.span.end +=
                own_apostrophe(text, left, &mut quoted, rest.first().map(|right| right.span.start));
            from = left.span.end;
            let bound = match rest.first() {
                Some(right) if right.span.start < from => true,
                Some(right) => self.read_gap(&text[from..right.span.start], left, right),
                None => {
                    left.punct = gap::punct(&text[from..], &self.orthography);
                    if text.ends_with('.') && from == text.len() {
                        left.punct = Punct::PERIOD;
                    }
                    false
                }
            };
            junctures.push(Juncture { at: from, word: index, bound, ..Juncture::default() });
        }
    }

    fn read_gap(&self, gap: &str, left: &mut Word, right: &Word) -> bool {
        let bound = gap::read(gap, left, right, &self.orthography);
        bound
            || (left.punct.is_empty()
                && self.may_hold_clitic(&right.form)
                && self.clitics.contains(&right.form))
    }

    fn may_hold_clitic(&self, form: &str) -> bool {
        !self.clitics.is_empty() && (!self.clitics_are_marked || form.bytes().any(|b| b == b'\''))
    }

    fn listed(&self, word: &Word) -> Listed {
        self.listed.get(&word.form).copied().unwrap_or_default()
    }

    /// Adds the words of one token: itself, or its hyphenated parts and clitics.
    fn push_token(&self, text: &str, mut span: Range<usize>, kind: Kind, words: &mut Vec<Word>) {
        if kind == Kind::Letters && span.len() <= 2 && !self.clitics.is_empty() {
            span.start -= self.detached_apostrophe(text, &span);
        }
        let token = &text[span.clone()];
        if !self.orthography.split_hyphens
            || kind == Kind::Address
            || !token.bytes().any(|b| b == b'-' || b == 0xe2)
        {
            return self.push_part(text, span, kind, words);
        }
        let mut start = span.start;
        for (offset, hyphen) in token.match_indices(is_hyphen) {
            let (end, next) = (span.start + offset, span.start + offset + hyphen.len());
            let part = &text[start..end];
            let numeric = part.ends_with(char::is_numeric) && text[next..].starts_with(char::is_numeric);
            let prefix = self.listed.get(&fold(part)).is_some_and(|listed| listed.contains(Listed::PREFIX));
            if !part.is_empty() && !numeric && !prefix {
                self.push_part(text, start..end, lexer::kind(part), words);
                start = next;
            }
        }
        self.push_part(text, start..span.end, lexer::kind(&text[start..span.end]), words);
    }

    /// The length of the apostrophe before `span`, where the two make a detached clitic: `they 'd`.
    fn detached_apostrophe(&self, text: &str, span: &Range<usize>) -> usize {
        let Some(mark) = text[..span.start].chars().next_back().filter(|&c| is_apostrophe(c)) else {
            return 0;
        };
        let is_quoted = text[span.end..].starts_with(is_apostrophe);
        let form = fold(&text[span.start - mark.len_utf8()..span.end]);
        if !is_quoted && self.clitics.contains(&form) { mark.len_utf8() } else { 0 }
    }

    fn push_part(&self, text: &str, span: Range<usize>, kind: Kind, words: &mut Vec<Word>) {
        let spelling = &text[span.clone()];
        let word = Word::spelled(spelling, span.clone(), kind, &self.orthography);
        let joint = match self.contractions.get(&word.form) {
            Some(&letters) => spelling.char_indices().nth(letters),
            None if kind != Kind::Address && word.form.len() < 64 && self.may_hold_clitic(&word.form) => {
                let clitic = self.clitics.iter().find(|clitic| word.form.ends_with(clitic.as_str()));
                clitic.and_then(|clitic| spelling.char_indices().nth_back(clitic.chars().count() - 1))
            }
            None => None,
        };
        match joint {
            Some((joint @ 1.., c)) if script::class(c) != script::Class::Mark => {
                self.push_part(text, span.start..span.start + joint, kind, words);
                words.push(Word::spelled(
                    &spelling[joint..],
                    span.start + joint..span.end,
                    Kind::Letters,
                    &self.orthography,
                ));
            }
            _ => words.push(word),
        }
    }

    /// Reads the dot that starts `gap`, between the last of `words` and `next`.
    fn dot(&self, text: &str, words: &[Word], gap: &str, next: &Word) -> Dot {
        let [before @ .., word] = words else { return Dot::Period };
        let is_capital = |word: &Word| text[word.span.clone()].starts_with(char::is_uppercase);
        let (listed, next_listed) = (self.listed(word), self.listed(next));
        let opens = is_capital(next)
            && next_listed.contains(Listed::OPENER)
            && !text[next.span.end..].starts_with('.');
        let is_cased = word.form.starts_with(char::is_lowercase);
        let is_letter = is_cased && word.form.chars().count() == 1;
        let abbreviates = if word.kind == Kind::Unspaced {
            // Thai has no full stop, but it abbreviates with dots.
            let is_thai = word.form.starts_with(|c| matches!(c, 'ก'..='ไ'));
            is_thai && (gap == "." || word.form.chars().all(script::is_thai_consonant))
        } else if listed.contains(Listed::BEFORE_NUMBER) && next.kind == Kind::Number {
            true
        } else if listed.contains(Listed::TITLE)
            && (!listed.contains(Listed::CAPITAL) || is_capital(word) || !is_capital(next))
        {
            // After a name it is no title: `Elm St. The`.
            !(opens
                && listed.contains(Listed::CAPITAL)
                && before.len() > 1
                && before.last().is_some_and(is_capital))
        } else if listed.contains(Listed::ABBREVIATION) {
            !is_capital(next)
                || next_listed.contains(Listed::RUN_ON)
                || gap.contains([',', ';', ':', '?', '!'])
        } else if is_letter {
            // A letter that is a word too (`I`) is an initial only beside a name.
            let is_word =
                listed.contains(Listed::OPENER) && before.last().is_some_and(|word| !is_capital(word));
            let is_glued = before.last().is_some_and(|before| !before.space && before.punct.is_empty());
            let initials = text[next.span.end..].starts_with('.');
            !opens && !is_glued && is_capital(word) == is_capital(next) && (!is_word || initials)
        } else {
            word.kind == Kind::Letters && word.form.contains('.') && !opens
        };
        if abbreviates || gap[1..].starts_with([',', ';', ':']) { Dot::Abbreviation } else { Dot::Period }
    }

    /// Whether the sentence `words`, which starts at byte `start`, ends at the gap before `next`.
    fn ends(&self, text: &str, start: usize, words: &[Word], gap: &str, next: &Word) -> bool {
        let (Some(first), Some(last)) = (words.first(), words.last()) else { return false };
        let (closing, opening) = gap::part(gap);
        let is_counter = |word: &Word| {
            word.kind == Kind::Number && word.span.len() <= 2 && text[word.span.end..].starts_with(['.', ')'])
        };
        let is_bullet = |text: &str| ["- ", "* ", "– ", "•"].iter().any(|bullet| text.starts_with(bullet));
        if gap.contains(gap::is_line_end) && (is_bullet(&gap[opening..]) || is_counter(next)) {
            let in_list = last.punct.contains(Punct::COLON) || is_bullet(&text[start..]) || is_counter(first);
            if in_list || gap.contains('•') {
                return true;
            }
        }
        let closing = &gap[..closing];
        let punct = gap::punct(closing, &self.orthography);
        let spelling = &text[next.span.clone()];
        if !punct.intersects(Punct::PERIOD | Punct::QUESTION | Punct::EXCLAMATION) {
            let is_name_or_start = spelling.starts_with(char::is_uppercase) && next.form.chars().count() > 1;
            return punct.contains(Punct::ELLIPSIS) && last.space && is_name_or_start;
        }
        let is_closed = punct.intersects(Punct::QUOTE | Punct::CLOSE);
        let runs_on = punct.intersects(Punct::COMMA | Punct::SEMICOLON | Punct::COLON)
            || (is_closed && script::is_hangul(next.form.chars().next().unwrap_or(' ')) && !last.space)
            || (is_closed
                && self.listed(next).contains(Listed::RUN_ON)
                && !spelling.starts_with(char::is_uppercase))
            || (words.len() == 1 && is_counter(first));
        // In a text that uses capitals, a small letter after `?` or `!"` goes on with the sentence.
        let is_lower = spelling.starts_with(char::is_lowercase);
        let uses_capitals = || text[first.span.clone()].starts_with(char::is_uppercase);
        let is_tag = is_lower && (is_closed || (!punct.contains(Punct::PERIOD) && uses_capitals()));
        let is_parted = last.space || !is_lower && next.kind != Kind::Number || !closing.is_ascii();
        is_parted && !runs_on && !is_tag
    }
}

fn opens_quote(gap: &str) -> bool {
    gap.len() > usize::from(gap == " ") && gap[gap::part(gap).1..].contains(['\'', '‘', '`'])
}

/// The length of the apostrophe after a word, where it is the word's own (`dogs'`, `απ'`) and closes no quote.
fn own_apostrophe(text: &str, word: &Word, quoted: &mut bool, limit: Option<usize>) -> usize {
    let gap = text.get(word.span.end..limit.unwrap_or(text.len())).unwrap_or("");
    if gap == " " || !gap.contains(is_apostrophe) {
        return 0;
    }
    let closes = gap[..gap::part(gap).0].contains(is_apostrophe) && std::mem::take(quoted);
    let mut chars = gap.chars();
    let mark = chars.next().filter(|&c| is_apostrophe(c) && chars.next().is_some_and(char::is_whitespace));
    let is_cased = word.form.ends_with(char::is_lowercase);
    mark.filter(|_| !closes && is_cased).map_or(0, char::len_utf8)
}

/// The sentences of a text: see [`Splitter::sentences`].
#[derive(Clone, Debug)]
pub struct Sentences<'a> {
    splitter: &'a Splitter,
    text: &'a str,
    at: usize,
    continued: bool,
}

impl Sentences<'_> {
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
        let has_dot = gap.starts_with('.') && !gap.starts_with("..");
        let abbreviates = has_dot && splitter.dot(text, seen, gap, next) == Dot::Abbreviation;
        let own =
            if abbreviates { 1 } else { own_apostrophe(text, &seen[last], quoted, Some(next.span.start)) };
        seen[last].span.end += own;
        let gap = &gap[own..];
        *quoted |= opens_quote(gap);
        let bound = splitter.read_gap(gap, &mut seen[last], next);
        // The letters of a Thai abbreviation stay together.
        let bound = bound || (abbreviates && gap.is_empty() && text[next.span.end..].starts_with('.'));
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
