//! Finds the tokens that are read aloud. Whatever lies between two of them is a gap.

use std::ops::Range;

use logos::Logos;
use unicode_segmentation::UnicodeSegmentation;

use super::Kind;
use super::script::{self, Class, class, is_apostrophe, is_hyphen};

/// A longer token is cut into pieces, so that a stream needs only bounded memory.
pub const LONGEST_WORD: usize = 2048;

/// How far an address is looked for. Looking to the text's end would take quadratic time.
const LONGEST_ADDRESS: usize = 128;

/// The start of a token. The patterns keep to ASCII, and [`run`] carries a token on in any script.
#[derive(Logos)]
enum Opening {
    #[regex(r"[A-Za-z]+")]
    Letters,
    #[regex(r"[-+.]?[0-9]+([-.,:/~][0-9]+)*")]
    Number,
    #[regex(r"(https?|HTTPS?|ftp|file)://|mailto:|www\.|[A-Z]:\\")]
    Url,
    #[regex(r"[@#][A-Za-z]")]
    Handle,
    #[regex(r"(~|\.\.?)?/[A-Za-z0-9_.-]+/")]
    Path,
}

/// Tokens with dots inside them.
#[derive(Logos)]
enum Dotted {
    #[regex(r"[A-Za-z0-9_.+-]+@[A-Za-z0-9-]+(\.[A-Za-z0-9-]+)*")]
    Email,
    /// A host or a file: its last part is in lower case, unlike a sentence that lacks its space.
    #[regex(r"[A-Za-z0-9_-]+(\.[A-Za-z0-9_-]+)*\.([a-z][a-z0-9]+|COM|ORG|NET)", priority = 3)]
    Name,
}

/// The first token at or after byte `from`.
pub(super) fn next(text: &str, from: usize) -> Option<(Range<usize>, Kind)> {
    let mut previous = text[..from].chars().next_back();
    for (offset, c) in text[from..].char_indices() {
        let start = from + offset;
        let free = || previous.is_none_or(|c| c.is_whitespace() || matches!(c, '(' | '[' | '"' | '“'));
        let found = match class(c) {
            Class::Silent if matches!(c, '-' | '.' | '/' | '~') && free() => signed(window(text, start)),
            Class::Silent | Class::Mark => None,
            class => Some(token(window(text, start), c, class, free)),
        };
        if let Some((length, kind)) = found {
            return Some((start..start + length, kind));
        }
        previous = Some(c);
    }
    None
}

/// The kind of a token that someone else has cut out.
pub(super) fn kind(token: &str) -> Kind {
    if token.bytes().all(|b| b.is_ascii_alphabetic()) {
        return Kind::Letters;
    }
    next(token, 0).map_or(Kind::Symbol, |(_, kind)| kind)
}

fn window(text: &str, start: usize) -> &str {
    prefix(&text[start..], LONGEST_WORD)
}

/// At most `bytes` bytes from the start of `text`.
pub fn prefix(text: &str, bytes: usize) -> &str {
    let end = (0..=bytes.min(text.len())).rfind(|&end| text.is_char_boundary(end));
    &text[..end.unwrap_or(0)]
}

/// A token that starts with punctuation: `-5`, `.38`, `/usr/bin`.
fn signed(text: &str) -> Option<(usize, Kind)> {
    let mut lexer = Opening::lexer(text);
    match lexer.next()? {
        Ok(Opening::Number) => Some((run(text, lexer.span().end), Kind::Number)),
        Ok(Opening::Path) => Some((url(text, lexer.span().end), Kind::Address)),
        _ => None,
    }
}

fn token(text: &str, first: char, class: Class, free: impl Fn() -> bool) -> (usize, Kind) {
    if class == Class::Unspaced {
        return (script::cluster(text), Kind::Unspaced);
    }
    // A row of one symbol is one word.
    let symbol = || {
        let row = text.graphemes(true).take_while(|grapheme| grapheme.starts_with(first));
        (row.map(str::len).sum(), Kind::Symbol)
    };
    if !first.is_ascii() {
        return match class {
            Class::Symbol => symbol(),
            Class::Digit => (run(text, 0), Kind::Number),
            _ => (run(text, 0), Kind::Letters),
        };
    }
    let mut lexer = Opening::lexer(text);
    let (opening, end) = (lexer.next(), lexer.span().end);
    let kind = match opening {
        Some(Ok(Opening::Url)) => return (url(text, end), Kind::Address),
        Some(Ok(Opening::Handle)) if free() => return (run(text, end), Kind::Address),
        Some(Ok(Opening::Number)) if first != '+' || free() => Kind::Number,
        Some(Ok(Opening::Letters)) => Kind::Letters,
        _ => return symbol(),
    };
    if text.as_bytes().get(end) == Some(&b' ') {
        return (end, kind);
    }
    let end = run(text, end);
    match text.as_bytes()[end..] {
        [b'.' | b'@' | b'+', next, ..] if next.is_ascii_alphanumeric() => {
            address(text).unwrap_or((end, kind))
        }
        _ => (end, kind),
    }
}

fn address(text: &str) -> Option<(usize, Kind)> {
    let mut lexer = Dotted::lexer(prefix(text, LONGEST_ADDRESS));
    lexer.next()?.ok()?;
    let end = lexer.span().end;
    let has_more = matches!(text.as_bytes()[end..], [b'/', ..] | [b':', b'0'..=b'9', ..]);
    Some((if has_more { url(text, end) } else { run(text, end) }, Kind::Address))
}

/// The end of a URL or path, without the punctuation of the sentence around it.
fn url(text: &str, from: usize) -> usize {
    let (mut end, mut depth, mut previous) = (from, 0, '/');
    for (offset, c) in text[from..].char_indices() {
        let (goes_on, may_end) = match (c, class(c)) {
            ('(' | '[', _) => {
                depth += 1;
                (true, false)
            }
            (')' | ']', _) => {
                depth -= 1;
                (depth >= 0, true)
            }
            ('"' | '<' | '>' | '`', _) => (false, false),
            ('/', _) => (true, true),
            (_, Class::Silent) => (c.is_ascii_graphic(), false),
            // Text without spaces belongs to the URL only where it starts a part of it.
            (_, Class::Unspaced) => (!previous.is_ascii_alphanumeric() && !".,;!?)".contains(previous), true),
            (_, Class::Symbol) => (c.is_ascii(), true),
            _ => (true, true),
        };
        if !goes_on {
            break;
        }
        if may_end {
            end = from + offset + c.len_utf8();
        }
        previous = c;
    }
    end
}

/// The end of the run of letters and digits that has reached byte `from`, with the marks inside it.
fn run(text: &str, from: usize) -> usize {
    let mut previous = text[..from].chars().next_back().unwrap_or(' ');
    let mut chars = text[from..].char_indices();
    // The letters since the last dot, to tell `Ph.D` and `π.χ` from a sentence that lacks its space.
    let mut letters = from;
    while let Some((offset, c)) = chars.next() {
        if !matches!(class(c), Class::Letter | Class::Digit | Class::Mark) {
            let mut ahead = chars.clone().map(|(_, c)| c);
            let Some(next) = ahead.next().filter(|&next| matches!(class(next), Class::Letter | Class::Digit))
            else {
                return from + offset;
            };
            let joins = match c {
                '.' | ',' | ':' | '/' | '~' | '–' | '～' | '∼' | '．' | '：' | '⁄' | '٫' | '٬' | '·'
                | '\u{202f}' | '\u{2009}'
                    if class(next) == Class::Digit =>
                {
                    class(previous) == Class::Digit || (c == '.' && letters == 1 && previous.is_ascii())
                }
                '.' => {
                    let is_cased = |c: char| c.is_lowercase() || c.is_uppercase();
                    let short = ahead.take(3).take_while(|&c| class(c) == Class::Letter).count();
                    let closed = chars.clone().nth(short + 1).is_some_and(|(_, c)| c == '.');
                    letters <= 2
                        && is_cased(previous)
                        && is_cased(next)
                        && (short == 0 || (short == 1 && closed))
                }
                // Thousands, where a group that starts with 0 shows that this is no list.
                '，' => {
                    let is_group = class(previous) == Class::Digit && letters <= 3 && !text.starts_with('0');
                    is_group && next == '0' && ahead.take(3).take_while(char::is_ascii_digit).count() == 2
                }
                // Greek writes one word with a comma: ό,τι.
                ',' => {
                    let after = &text[from + offset + 1..];
                    let rest = after.strip_prefix("τι").or(after.strip_prefix("ΤΙ"));
                    letters == 1
                        && rest.is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
                        && text.starts_with(['ό', 'Ό', 'ο', 'Ο', '\u{1f79}'])
                }
                '_' | '&' => true,
                _ => {
                    is_hyphen(c)
                        || (is_apostrophe(c) && !script::is_hangul(next) && !script::is_hangul(previous))
                }
            };
            if !joins {
                return from + offset;
            }
            letters = 0;
        } else if class(c) != Class::Mark {
            letters += 1;
        }
        previous = c;
    }
    text.len()
}
