//! The text between two words: its punctuation, and where it parts into a closing and an opening half.

use super::script::{self, is_hyphen};
use super::{Kind, Orthography, Punct, Word};

/// Where the punctuation that closes the left side of a gap ends, and where the right side's starts.
///
/// Only white space lies between the two. A mark, a tag or a cut belongs there.
#[inline]
pub fn part(gap: &str) -> (usize, usize) {
    if gap == " " { (0, 1) } else { part_marks(gap) }
}

fn part_marks(gap: &str) -> (usize, usize) {
    let last_space = gap.rfind(char::is_whitespace);
    let mut previous = 'a';
    let opening = gap.char_indices().find(|&(at, c)| {
        let glued_right = last_space.is_some_and(|space| at > space);
        let opens = match c {
            '¿' | '¡' | '„' | '「' | '『' | '《' | '〈' => true,
            '“' | '‘' | '«' => last_space.is_none() || previous.is_whitespace() || glued_right,
            '"' if last_space.is_none() => is_hyphen(previous) || matches!(previous, '—' | ':' | '：'),
            _ if is_line_end(c) => true,
            _ => kind(c) == Punct::OPEN || (glued_right && !kind(c).intersects(TRAILING)),
        };
        previous = c;
        opens
    });
    let opening = opening.map_or(gap.len(), |(at, _)| at);
    (gap[..opening].trim_end().len(), gap.len() - gap[opening..].trim_start().len())
}

const TRAILING: Punct = Punct::COMMA.union(Punct::SEMICOLON).union(Punct::PERIOD).union(Punct::CLOSE);

pub(super) fn is_line_end(c: char) -> bool {
    matches!(c, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}' | '\u{c}')
}

/// Whether a gap holds a blank line or another end of a paragraph.
pub(super) fn ends_paragraph(gap: &str) -> bool {
    let (mut on_empty_line, mut previous) = (false, ' ');
    gap.chars().any(|c| {
        let ends_line = is_line_end(c) && (previous, c) != ('\r', '\n');
        let found = matches!(c, '\u{2029}' | '\u{c}') || (ends_line && on_empty_line);
        on_empty_line = ends_line || (on_empty_line && c.is_whitespace());
        previous = c;
        found
    })
}

fn kind(c: char) -> Punct {
    match c {
        ',' | '，' | '、' | '､' | '﹐' | '،' | '၊' | '፣' | '՝' => Punct::COMMA,
        ';' | '；' | '؛' | '\u{387}' | '፤' | '།' => Punct::SEMICOLON,
        ':' | '：' | '፥' | '፦' => Punct::COLON,
        '-' | '‐' | '‑' | '‒' | '–' | '—' | '―' | '─' | '－' => Punct::DASH,
        '…' | '⋯' | '‥' => Punct::ELLIPSIS,
        '(' | '[' | '{' | '（' | '［' | '｛' | '【' | '〔' => Punct::OPEN,
        ')' | ']' | '}' | '）' | '］' | '｝' | '】' | '〕' => Punct::CLOSE,
        '"' | '\'' | '`' | '‘'..='‟' | '«' | '»' | '‹' | '›' | '〈'..='』' | '＂' => {
            Punct::QUOTE
        }
        '.' | '。' | '．' | '｡' | '।' | '॥' | '۔' | '։' | '።' | '။' | '។' | '༎' => {
            Punct::PERIOD
        }
        '?' | '？' | '؟' | '\u{37e}' | '⁇' | '⁈' | '⁉' | '‽' | '፧' => Punct::QUESTION,
        '!' | '！' | '‼' => Punct::EXCLAMATION,
        _ => Punct::empty(),
    }
}

/// The kinds of punctuation in some text.
pub(super) fn punct(gap: &str, orthography: &Orthography) -> Punct {
    let (mut found, mut dots) = (Punct::empty(), 0);
    let is_comma =
        |c: char| !c.is_whitespace() && orthography.comma.as_ref().is_some_and(|own| own.contains(c));
    for c in gap.chars() {
        found |= match c {
            '.' => {
                dots += 1;
                continue;
            }
            _ if Some(c) == orthography.question_mark => Punct::QUESTION,
            // Where `;` asks a question, the raised dot does its work.
            '·' if orthography.question_mark == Some(';') => Punct::SEMICOLON,
            _ if kind(c).is_empty() && is_comma(c) => Punct::COMMA,
            _ => kind(c),
        };
    }
    // Two dots are an ellipsis only side by side, unlike those of `.).`.
    match dots {
        0 => found,
        _ if gap.contains("..") || gap.contains(". . .") => found | Punct::ELLIPSIS,
        _ => found | Punct::PERIOD,
    }
}

/// Sets `left`'s `punct` and `space` from the gap before `right`, and says whether the two are bound.
#[inline]
pub(super) fn read(gap: &str, left: &mut Word, right: &Word, orthography: &Orthography) -> bool {
    let repeats = || right.kind == Kind::Unspaced && right.form.starts_with(['ๆ', 'ฯ', 'ໆ', '々']);
    if gap == " " {
        left.space = true;
        return repeats();
    }
    let unspaced = left.kind == Kind::Unspaced || right.kind == Kind::Unspaced;
    if gap.is_empty() {
        return !unspaced || repeats() || right.form.starts_with(script::is_hangul);
    }
    read_marks(gap, left, right, unspaced, orthography)
}

fn read_marks(gap: &str, left: &mut Word, right: &Word, unspaced: bool, orthography: &Orthography) -> bool {
    let marks = gap.trim_end();
    let wrapped = gap[marks.len()..].contains(is_line_end);
    // Text without spaces is wrapped anywhere, so the end of a line is no space there.
    left.space = gap.contains(char::is_whitespace)
        && !(wrapped && left.kind == Kind::Unspaced && right.kind == Kind::Unspaced);
    let mut chars = marks.chars();
    if let (Some(mark), None) = (chars.next(), chars.next()) {
        let glued = marks.len() == gap.len();
        if (is_hyphen(mark) && (glued || wrapped)) || (glued && matches!(mark, '/' | '_' | '~' | '–' | '\\'))
        {
            return true;
        }
        if glued && orthography.joiners.contains(mark) {
            return true;
        }
        if glued && mark == '(' && matches!(right.form.as_str(), "s" | "es") {
            return true;
        }
    }
    left.punct = punct(gap, orthography);
    // A particle or an ending glued to a closing quote or bracket.
    let closed = gap.ends_with(|c| matches!(kind(c), Punct::CLOSE | Punct::QUOTE) || c == '>');
    let is_particle =
        right.form.starts_with(script::is_hangul) || !left.punct.intersects(!(Punct::CLOSE | Punct::QUOTE));
    closed && is_particle && !left.space && !unspaced && part(gap).0 == gap.len()
}
