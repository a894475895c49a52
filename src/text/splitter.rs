//! Splits running text into sentences of words, as a language's [`Orthography`] directs.

use std::ops::Range;

use rustc_hash::FxHashMap;
use smol_str::{SmolStr, format_smolstr};

use super::script::{self, is_apostrophe, is_hyphen};
use super::{Juncture, Kind, Orthography, Punct, Sentence, Sentences, Word, fold, gap, lexer};

bitflags::bitflags! {
    /// The lists of the orthography that a form is in.
    #[derive(Clone, Copy, Debug, Default)]
    pub(super) struct Listed: u8 {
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
    pub(super) orthography: Orthography,
    listed: FxHashMap<SmolStr, Listed>,
    clitics: Vec<SmolStr>,
    /// Whether only a word with an apostrophe can end in a clitic.
    clitics_are_marked: bool,
    /// The characters before each contraction's joint.
    contractions: FxHashMap<SmolStr, usize>,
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
        Sentences::new(self, text)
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
            let is_one_space = |from: usize, to: usize| text.as_bytes().get(from..to) == Some(b" ");
            if let Some(right) = rest.first()
                && is_one_space(from, left.span.start)
                && is_one_space(left.span.end, right.span.start)
            {
                from = left.span.end;
                let bound = self.read_gap(" ", left, right);
                junctures.push(Juncture { at: from, word: index, bound, ..Juncture::default() });
                continue;
            }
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

    #[inline]
    pub(super) fn read_gap(&self, gap: &str, left: &mut Word, right: &Word) -> bool {
        let bound = gap::read(gap, left, right, &self.orthography);
        bound
            || (left.punct.is_empty()
                && self.may_hold_clitic(&right.form)
                && self.clitics.contains(&right.form))
    }

    fn may_hold_clitic(&self, form: &str) -> bool {
        !self.clitics.is_empty() && (!self.clitics_are_marked || form.bytes().any(|b| b == b'\''))
    }

    pub(super) fn listed(&self, word: &Word) -> Listed {
        self.listed.get(&word.form).copied().unwrap_or_default()
    }

    /// The lists that hold an abbreviation of two words: `z. B`.
    pub(super) fn listed_pair(&self, first: &Word, second: &Word) -> Listed {
        self.listed.get(&format_smolstr!("{}. {}", first.form, second.form)).copied().unwrap_or_default()
    }

    /// The words that the front end makes of one token: `do` and `n't`.
    pub fn words_of(&self, token: &str) -> Vec<Word> {
        let mut words = Vec::new();
        self.push_token(token, 0..token.len(), lexer::kind(token), &mut words);
        words
    }

    /// Adds the words of one token: itself, or its hyphenated parts and clitics.
    pub(super) fn push_token(&self, text: &str, mut span: Range<usize>, kind: Kind, words: &mut Vec<Word>) {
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
}

pub(super) fn opens_quote(gap: &str) -> bool {
    gap.len() > usize::from(gap == " ") && gap[gap::part(gap).1..].contains(['\'', '‘', '`'])
}

/// The length of the apostrophe after a word, where it is the word's own (`dogs'`, `απ'`) and closes no quote.
pub(super) fn own_apostrophe(text: &str, word: &Word, quoted: &mut bool, limit: Option<usize>) -> usize {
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
