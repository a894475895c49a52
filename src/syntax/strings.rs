//! String literals, both ways.

use smol_str::SmolStr;
use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::ast::Mark;
use super::parse::{Rule, prefix};
use super::{Code, Diagnostic, Span};

/// Any text as a string literal, quotes included.
pub fn quote(text: &str) -> String {
    format!("\"{}\"", escape(text, &['"', '\\']))
}

/// Any text as part of an `example` string, without the quotes. Join such parts with `|` and `~`.
pub fn escape_example(text: &str) -> String {
    escape(text, &['"', '\\', '|', '~'])
}

fn escape(text: &str, special: &[char]) -> String {
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            _ if special.contains(&c) => out.extend(['\\', c]),
            _ if c.is_control() => out.extend(c.escape_unicode()),
            _ => out.push(c),
        }
    }
    out
}

/// Whether text can be the name of a rule, class, list or feature.
pub fn is_name(text: &str) -> bool {
    prefix(Rule::name, text) == Some(text) && prefix(Rule::reserved, text).is_none()
}

pub(crate) fn nfc(text: &str) -> SmolStr {
    if text.is_ascii() || is_nfc(text) { text.into() } else { text.nfc().collect() }
}

/// The contents of the literal at `span`. With `marks`, each `|` and `~` is moved there.
pub(super) fn unquote(
    literal: &str,
    span: Span,
    mut marks: Option<&mut Vec<Mark>>,
    errors: &mut Vec<Diagnostic>,
) -> String {
    let mut text = String::with_capacity(literal.len());
    let mut rest = &literal[1..literal.len() - 1];
    let within = |rest: &str, length: usize| {
        let start = span.end as usize - 1 - rest.len();
        Span::new(span.file, start..start + length)
    };
    while let Some(c) = rest.chars().next() {
        let mut length = c.len_utf8();
        match (c, &mut marks) {
            ('\\', _) => match escaped(rest) {
                Some((c, written)) => {
                    text.push(c);
                    length = written;
                }
                None => {
                    let hint =
                        r#"write `\\` for a backslash; the other escapes are \" \| \~ \n \t and \u{…}"#;
                    errors.push(
                        Diagnostic::new(Code::Syntax, within(rest, 1), "unknown escape", hint).fix(r"\\"),
                    );
                }
            },
            ('|' | '~', Some(marks)) => {
                marks.push(Mark { at: text.len(), applies: c == '|', span: within(rest, 1) });
                length += usize::from(text.ends_with(' ') && rest[1..].starts_with(' '));
            }
            _ => text.push(c),
        }
        rest = &rest[length..];
    }
    text
}

/// The character that an escape stands for, and the escape's length.
fn escaped(text: &str) -> Option<(char, usize)> {
    match text[1..].chars().next()? {
        c @ ('"' | '\\' | '|' | '~') => Some((c, 2)),
        'n' => Some(('\n', 2)),
        't' => Some(('\t', 2)),
        _ => {
            let (digits, _) = text.strip_prefix("\\u{")?.split_once('}')?;
            Some((char::from_u32(u32::from_str_radix(digits, 16).ok()?)?, digits.len() + 4))
        }
    }
}
