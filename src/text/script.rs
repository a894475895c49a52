//! What each character is to the front end, and the unbreakable clusters of scripts without spaces.

use unicode_properties::{GeneralCategory, GeneralCategoryGroup as Group, UnicodeGeneralCategory};

/// The part that a character plays in running text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Class {
    Letter,
    Digit,
    /// A letter of a script without spaces.
    Unspaced,
    /// A combining mark or an invisible joiner: it stays with the character before it.
    Mark,
    /// A sign that is read aloud, or an emoji.
    Symbol,
    /// White space, punctuation, and signs that nobody reads aloud.
    Silent,
}

#[inline]
pub(super) fn class(c: char) -> Class {
    match c {
        'a'..='z' | 'A'..='Z' => Class::Letter,
        '0'..='9' => Class::Digit,
        '$' | '%' | '&' | '+' | '=' | '@' | '#' => Class::Symbol,
        '\0'..='\x7f' => Class::Silent,
        _ => class_beyond_ascii(c),
    }
}

fn class_beyond_ascii(c: char) -> Class {
    match c {
        '가'..='힣' | 'ά'..='ώ' => Class::Letter,
        '一'..='鿿' | 'ก'..='ะ' | 'เ'..='ๆ' | '〇' => Class::Unspaced,
        '\u{ad}' | '\u{200c}' | '\u{200d}' | '\u{2060}' | '\u{e0020}'..='\u{e007f}' => Class::Mark,
        '\u{1f3fb}'..='\u{1f3ff}' => Class::Mark,
        '§' | '‰' | '％' | '＆' | '＠' | '＃' => Class::Symbol,
        '～' | '∼' | '⋯' | '｜' | '＜' | '＞' | '¦' | 'ㆍ' | '\u{fffc}' | '─'..='◿' => {
            Class::Silent
        }
        _ => match c.general_category_group() {
            Group::Letter if is_unspaced(c) => Class::Unspaced,
            Group::Letter => Class::Letter,
            Group::Number => Class::Digit,
            Group::Mark => Class::Mark,
            Group::Symbol if c.general_category() != GeneralCategory::ModifierSymbol => Class::Symbol,
            // Emoji newer than the tables.
            _ if matches!(c, '\u{1f000}'..='\u{1faff}') => Class::Symbol,
            _ => Class::Silent,
        },
    }
}

fn is_unspaced(c: char) -> bool {
    is_ideographic(c)
        || matches!(c, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}')
}

/// Whether a character is Han or kana.
pub(super) fn is_ideographic(c: char) -> bool {
    matches!(c, '々'..='〇' | '\u{3040}'..='\u{30ff}' | '\u{31f0}'..='\u{31ff}' | '\u{3400}'..='\u{9fff}'
        | '\u{f900}'..='\u{faff}' | '\u{ff66}'..='\u{ff9f}' | '\u{20000}'..='\u{3ffff}')
}

pub(super) fn is_hangul(c: char) -> bool {
    matches!(c, '가'..='힣' | '\u{1100}'..='\u{11ff}' | 'ㄱ'..='ㅣ')
}

pub(super) fn is_apostrophe(c: char) -> bool {
    matches!(c, '\'' | '’' | '΄' | '᾽' | '´')
}

pub(super) fn is_hyphen(c: char) -> bool {
    matches!(c, '-' | '‐' | '‑')
}

/// Whether some text holds anything that is read aloud.
pub fn has_speech(text: &str) -> bool {
    text.chars().any(|c| !matches!(class(c), Class::Silent | Class::Mark))
}

/// Whether a character is a letter of a script without spaces.
pub fn is_unspaced_letter(c: char) -> bool {
    class(c) == Class::Unspaced
}

/// A Lao letter as the Thai letter in the same place: the two blocks are parallel.
pub(super) fn as_thai(c: char) -> char {
    match c {
        '\u{e80}'..='\u{eff}' => char::from_u32(c as u32 - 0x80).unwrap_or(c),
        _ => c,
    }
}

pub(super) fn is_thai_consonant(c: char) -> bool {
    matches!(c, 'ก'..='ฮ')
}

/// The length in bytes of the cluster that starts `text`: characters that no word boundary parts.
///
/// For Thai these are the safe ones among the character clusters of Theeramunkong et al. 2000.
pub(super) fn cluster(text: &str) -> usize {
    let mut chars = text.char_indices().map(|(at, c)| (at, as_thai(c)));
    let Some((_, first)) = chars.next() else { return 0 };
    let leading = matches!(first, 'เ'..='ไ');
    // A vowel is waiting for the consonant that must follow it.
    let mut waiting = leading;
    let mut previous = first;
    let mut diphthong = false;
    while let Some((at, c)) = chars.next() {
        let joins = match c {
            '一'..='鿿' => false,
            'ก'..='ฮ' => {
                let mut ahead = chars.clone().map(|(_, c)| c).skip_while(|c| matches!(c, 'ิ' | 'ุ'));
                let silenced = is_thai_consonant(first) || leading;
                std::mem::take(&mut waiting)
                    || (std::mem::take(&mut diphthong) && c == 'ย')
                    || (silenced && ahead.next() == Some('์'))
            }
            'ะ' | 'า' | 'ำ' | 'ๅ' => true,
            'ั' | 'ื' | '็' => {
                waiting = c != '็' || first != 'ก';
                true
            }
            'ี' => {
                diphthong = first == 'เ';
                true
            }
            _ if is_small_kana(c) || matches!(c, 'ー' | '\u{ff9e}' | '\u{ff9f}') => true,
            // Khmer and Myanmar stack the consonant after these signs under the one before.
            _ if matches!(previous, '\u{17d2}' | '\u{1039}') => class(c) == Class::Unspaced,
            _ => class(c) == Class::Mark || c == '\u{e3b}' || c == '\u{e3c}',
        };
        if !joins {
            return at;
        }
        previous = c;
    }
    text.len()
}

pub(super) fn is_small_kana(c: char) -> bool {
    matches!(c, 'ぁ'..='ヶ') && "ぁぃぅぇぉゃゅょゎァィゥェォャュョヮ".contains(c)
}
