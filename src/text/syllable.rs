//! Syllables and stress, estimated from spelling alone.

use unicode_normalization::char::decompose_canonical;

use super::Orthography;
use super::script::{self, Class, class};

/// The syllables of a word, given its folded form.
///
/// The count is exact for Hangul and Han, and an estimate elsewhere. A clitic with no vowel has none.
pub fn syllables(form: &str, orthography: &Orthography) -> u16 {
    measure(form, orthography).0
}

/// A folded form's syllables, and its stressed one counted from the end (0 where none is marked).
pub(super) fn measure(form: &str, orthography: &Orthography) -> (u16, u8) {
    if form.bytes().all(|b| b.is_ascii_lowercase()) {
        return (plain(form, orthography), 0);
    }
    let (mut count, mut stressed) = (0, None);
    let mut rest = form;
    while let Some(first) = rest.chars().next() {
        let writing = Writing::of(first);
        let length = rest.find(|c| Writing::of(c) != writing).unwrap_or(rest.len());
        let (run, after) = rest.split_at(length);
        count += match writing {
            Writing::Latin => accented_latin(run, orthography.silent_e),
            Writing::Greek => {
                let (syllables, stress) = greek(run);
                stressed = stressed.or(stress.map(|stress| count + stress));
                syllables
            }
            Writing::Cyrillic => run.matches(|c| "аеёиоуыэюяіїє".contains(c)).count(),
            Writing::Syllabic => run.chars().filter(|&c| !script::is_small_kana(c)).count(),
            Writing::Thai => thai(run),
            Writing::Digits => digits(run),
            Writing::Symbols => 2,
            Writing::Other => run.chars().filter(|&c| class(c) != Class::Mark).count().div_ceil(2),
            // The point of a decimal and the dots of an address are read aloud.
            Writing::Silent => usize::from(matches!(run, "." | "/" | "~") && is_read_on(after)),
        };
        rest = after;
    }
    (clamp(count), stressed.map_or(0, |place| (count - place).min(255) as u8))
}

/// The syllables of a form that is all small ASCII letters.
#[inline]
pub(super) fn plain(form: &str, orthography: &Orthography) -> u16 {
    clamp(latin(form.as_bytes(), orthography.silent_e))
}

fn is_read_on(after: &str) -> bool {
    after.starts_with(|c: char| c.is_ascii_digit())
        || after.bytes().take(2).filter(u8::is_ascii_lowercase).count() == 2
}

fn clamp(count: usize) -> u16 {
    count.try_into().unwrap_or(u16::MAX)
}

#[derive(Clone, Copy, PartialEq)]
enum Writing {
    Latin,
    Greek,
    Cyrillic,
    /// One character a syllable.
    Syllabic,
    Thai,
    Digits,
    Symbols,
    Other,
    Silent,
}

impl Writing {
    fn of(c: char) -> Writing {
        match c {
            'a'..='z' | '\'' => Writing::Latin,
            'ก'..='๎' | '\u{e81}'..='\u{ecd}' if c != '฿' => Writing::Thai,
            _ => match (class(c), c) {
                (Class::Digit, _) => Writing::Digits,
                (Class::Symbol, _) => Writing::Symbols,
                (Class::Silent, _) => Writing::Silent,
                (_, '\0'..='\u{24f}' | '\u{1e00}'..='\u{1eff}') => Writing::Latin,
                (_, '\u{370}'..='\u{3ff}' | '\u{1f00}'..='\u{1fff}') => Writing::Greek,
                (_, '\u{400}'..='\u{4ff}') => Writing::Cyrillic,
                _ if script::is_hangul(c) || script::is_ideographic(c) => Writing::Syllabic,
                _ => Writing::Other,
            },
        }
    }
}

/// A digit and its place value are two syllables, the units one, and a zero in a longer number none.
fn digits(run: &str) -> usize {
    let voiced = run.chars().filter(|&c| c != '0').count();
    (2 * voiced - usize::from(!run.ends_with('0'))).max(1)
}

fn accented_latin(run: &str, silent_e: bool) -> usize {
    let mut plain = smallvec::SmallVec::<[u8; 32]>::new();
    for c in run.chars() {
        let mut base = None;
        decompose_canonical(c, |part| base = base.or(Some(part)));
        plain.push(match base.unwrap_or(c) {
            // An accented `e` is never silent.
            'e' if c != 'e' => b'a',
            'æ' | 'ø' | 'œ' | 'ı' => b'o',
            base => u8::try_from(base).ok().filter(u8::is_ascii).unwrap_or(b'n').to_ascii_lowercase(),
        });
    }
    latin(&plain, silent_e)
}

/// Groups of vowels. A word with none is spelled out letter by letter, unless it is a clitic.
fn latin(word: &[u8], silent_e: bool) -> usize {
    const VOWELS: u32 = 1 | 1 << 4 | 1 << 8 | 1 << 14 | 1 << 20 | 1 << 24;
    let is_vowel = |b: u8| VOWELS.checked_shr(u32::from(b.wrapping_sub(b'a'))).unwrap_or(0) & 1 == 1;
    let (mut groups, mut inside) = (0, false);
    for &b in word {
        groups += usize::from(is_vowel(b) & !inside);
        inside = is_vowel(b);
    }
    if groups == 0 {
        return if word.contains(&b'\'') { 0 } else { word.len() };
    }
    if !silent_e {
        return groups;
    }
    let is_silent = |stem: &[u8]| match *stem {
        [.., before, b'l'] if before != b'l' => is_vowel(before) || before == b'r',
        [.., last] => !is_vowel(last),
        [] => false,
    };
    let silent = match word {
        [.., b't' | b'd', b'e', b'd'] | [.., b's' | b'x' | b'z' | b'c' | b'g' | b'h', b'e', b's'] => false,
        [stem @ .., b'e'] | [stem @ .., b'e', b's' | b'd'] | [stem @ .., b'e', b'l', b'y'] => is_silent(stem),
        [.., vowel, b'i', b'n', b'g'] if is_vowel(*vowel) => return groups + 1,
        _ => false,
    };
    let is_clitic = word[0] == b'\'';
    (groups - usize::from(silent)).max(usize::from(!is_clitic))
}

/// The syllables of a Greek word, and how many come before the first accent.
fn greek(run: &str) -> (usize, Option<usize>) {
    // Each letter as its base, whether it is accented, and whether it has a diaeresis.
    let letter = |c: char| match c {
        'α'..='ω' => (c, false, false),
        _ => {
            let (mut base, mut accent, mut apart) = (None, false, false);
            decompose_canonical(c, |part| {
                base = base.or(Some(part));
                accent |= matches!(part, '\u{300}' | '\u{301}' | '\u{342}');
                apart |= part == '\u{308}';
            });
            (base.unwrap_or(c), accent, apart)
        }
    };
    let is_vowel = |c| matches!(c, 'α' | 'ε' | 'η' | 'ι' | 'ο' | 'υ' | 'ω');
    let mut letters = run.chars().map(letter).peekable();
    let (mut count, mut stress, mut onset) = (0, None, (0, ' '));
    while let Some((base, mut accent, _)) = letters.next() {
        if !is_vowel(base) {
            onset = (onset.0 + 1, base);
            continue;
        }
        let second = letters.next_if(|&(next, _, apart)| {
            !accent
                && !apart
                && matches!((base, next), ('α' | 'ε' | 'ο' | 'υ', 'ι') | ('α' | 'ε' | 'η' | 'ο', 'υ'))
        });
        accent |= second.is_some_and(|second| second.1);
        let sounds_i = matches!((base, second), ('ι' | 'υ', None) | ('ε' | 'ο', Some(('ι', ..))));
        // Synizesis: an unstressed /i/ between a consonant and a vowel is a glide, except after Cρ.
        let glides = sounds_i && !accent && onset.0 > 0 && !matches!(onset, (2.., 'ρ'));
        onset = (0, ' ');
        if glides && letters.peek().is_some_and(|next| is_vowel(next.0)) {
            continue;
        }
        stress = stress.or(accent.then_some(count));
        count += 1;
    }
    (count, stress)
}

/// A syllable for each cluster with a written vowel, and one for each two consonants left over.
fn thai(run: &str) -> usize {
    let (mut count, mut bare, mut spare) = (0, 0_usize, 0);
    let mut rest = run;
    while !rest.is_empty() {
        let (cluster, after) = rest.split_at(script::cluster(rest));
        let letters = || cluster.chars().map(script::as_thai);
        if letters().any(|c| matches!(c, 'ะ'..='ู' | 'เ'..='ไ' | 'ๆ' | '็')) {
            // A lone consonant before the word's first vowel has an unwritten vowel of its own.
            let unwritten = count == 0 && bare == 1 && !letters().any(|c| matches!(c, 'ร' | 'ล' | 'ว'));
            count +=
                1 + bare.saturating_sub(spare) / 2 + usize::from(unwritten && !run.starts_with(['ห', 'อ']));
            (bare, spare) = (0, usize::from(letters().any(|c| matches!(c, 'เ'..='ไ'))));
        } else {
            bare += 1;
        }
        rest = after;
    }
    count + bare.saturating_sub(spare) / 2
}
