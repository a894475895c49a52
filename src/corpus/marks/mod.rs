//! Text with its breaks marked in it: DataBaker's `#1` to `#4`, and `#`, `//H`, `///L` (Kim et al. 2021).
//!
//! The second notation also takes the bars of `rulec phrase`: `|`, `||` and `|||`. A line is an utterance,
//! after an optional id and a tab. A backslash makes a `#`, a `/` or a `|` plain text.

mod reader;

use std::io::{self, Write};

pub(super) use reader::Reader;

use super::words::{is_ideographic, is_unspaced, to_word_end};
use super::{Break, Format, Piece, Utterance};
use crate::text::Level;

/// The ASCII character for a full-width one.
fn narrow(c: char) -> char {
    match c {
        '\u{ff01}'..='\u{ff5e}' => char::from((u32::from(c) - 0xfee0) as u8),
        _ => c,
    }
}

/// The mark at the start of `rest`, and its length in bytes. A DataBaker mark past `#4` has no break.
fn mark(format: Format, before: &str, rest: &str) -> Option<(usize, Option<Break>)> {
    let nth = |n: usize| rest.chars().nth(n).map(narrow);
    let bytes = |n: usize| rest.chars().take(n).map(char::len_utf8).sum();
    let apart = before.chars().next_back().is_none_or(char::is_whitespace);
    match (format, nth(0)?) {
        (Format::Databaker, '#') => {
            let level = Level::from_number(nth(1)?.to_digit(10)? as u8);
            Some((bytes(2), level.map(|level| Break::new(0, level))))
        }
        (Format::Marks, '#') => {
            // Not in `#tag`, `C#` or `##`, nor at the start of a line.
            let is_latin = |c: char| c.is_ascii_alphanumeric();
            let in_word = if nth(1).is_some_and(is_latin) { apart } else { before.ends_with(is_latin) };
            let in_run = before.ends_with('#') || nth(1) == Some('#');
            let leads = before.trim().is_empty() && nth(1).is_some();
            (!in_word && !in_run && !leads).then(|| (bytes(1), Some(Break::default())))
        }
        (Format::Marks, '|') => {
            let bars = rest.chars().take_while(|&c| narrow(c) == '|').count();
            let is_mark =
                (apart && nth(bars).is_none_or(char::is_whitespace)) || before.ends_with(is_unspaced);
            let found = Level::from_number(bars.min(4) as u8 + 1).map(|level| Break::new(0, level));
            is_mark.then(|| (bytes(bars), found))
        }
        (Format::Marks, '/') => {
            let slashes = rest.chars().take_while(|&c| narrow(c) == '/').count();
            let letters: String =
                rest.chars().skip(slashes).map(narrow).take_while(char::is_ascii_alphanumeric).collect();
            let tone = match letters.as_str() {
                "h" | "m" | "l" => Some(letters.to_uppercase()),
                "" => None,
                _ => (letters.len() <= 2 && letters.chars().all(|c| "HML".contains(c))).then_some(letters),
            };
            let length = slashes + tone.as_ref().map_or(0, String::len);
            let alone = apart && nth(length).is_none_or(char::is_whitespace);
            let between_characters =
                before.ends_with(is_ideographic) && rest[bytes(length)..].starts_with(is_ideographic);
            let address = slashes == 2
                && before.strip_suffix(':').is_some_and(|s| s.ends_with(|c: char| c.is_ascii_lowercase()));
            let is_mark = alone || between_characters || (slashes > 1 && !address);
            let level = Level::from_number(slashes.min(5) as u8);
            let found = level.map(|level| Break { tone: tone.map(Into::into), ..Break::new(0, level) });
            is_mark.then(|| (bytes(length), found))
        }
        _ => None,
    }
}

/// The break for a text that is one mark, in either notation.
pub(super) fn whole_mark(text: &str) -> Option<Break> {
    let whole = |format| mark(format, "", text).filter(|&(length, _)| length == text.len())?.1;
    whole(Format::Databaker).or_else(|| whole(Format::Marks))
}

enum Part {
    Text(String),
    Mark(std::ops::Range<usize>, Option<Break>),
}

fn parts(format: Format, line: &str) -> Vec<Part> {
    let (mut parts, mut text, mut at) = (Vec::new(), String::new(), 0);
    while let Some(c) = line[at..].chars().next() {
        let escaped = line[at + c.len_utf8()..]
            .chars()
            .next()
            .filter(|&next| c == '\\' && "#/|\\".contains(narrow(next)));
        if let Some(next) = escaped {
            text.push(next);
            at += 1 + next.len_utf8();
        } else if let Some((length, found)) = mark(format, &line[..at], &line[at..]) {
            parts.extend([Part::Text(std::mem::take(&mut text)), Part::Mark(at..at + length, found)]);
            at += length;
        } else {
            // A run of slashes is a mark as a whole or not at all.
            let length =
                if c == '/' { line[at..].bytes().take_while(|&b| b == b'/').count() } else { c.len_utf8() };
            text.push_str(&line[at..at + length]);
            at += length;
        }
    }
    parts.push(Part::Text(text));
    parts
}

/// Which notation these lines use, if a fifth of them or more have a mark.
pub(super) fn notation(lines: &[&str]) -> Option<Format> {
    // Bars between all the words of a text, up to its last, are a segmenter's.
    let is_segmented = |line: &str| line.ends_with('|') && !line.trim_end_matches('|').ends_with(' ');
    if lines.iter().any(|line| is_segmented(line)) {
        return None;
    }
    // The marks of a notation, and the lines that have any. The `#` of `#1` is no mark of the other's.
    let count = |format| {
        let marks = lines.iter().map(|line| {
            let is_own = |end: usize| {
                !(line[..end].ends_with(['#', '＃']) && line[end..].starts_with(char::is_numeric))
            };
            parts(format, line)
                .iter()
                .filter(|part| matches!(part, Part::Mark(place, _) if is_own(place.end)))
                .count()
        });
        marks.fold((0, 0), |(all, marked), marks| (all + marks, marked + marks.min(1)))
    };
    let counts = [Format::Databaker, Format::Marks].map(|format| (count(format), format));
    let ((all, marked), format) = counts.into_iter().max_by_key(|&(count, _)| count)?;
    // One `#1` in several lines is a rank.
    let is_prose = format == Format::Databaker
        && all == 1
        && lines.len() > 1
        && lines.iter().any(|line| line.contains(" #"));
    (marked > 0 && marked * 5 >= lines.len() && !is_prose).then_some(format)
}

/// Whether half of these lines or more have no mark, so that they may be plain text after all.
pub(super) fn is_sparse(format: Format, lines: &[String]) -> bool {
    let lines = || lines.iter().filter(|line| !line.trim().is_empty());
    2 * lines().filter(|line| parts(format, line).len() == 1).count() >= lines().count()
}

/// Whether the paper's notation can write a tone.
pub(super) fn holds_tone(tone: &str) -> bool {
    whole_mark(&format!("//{tone}")).is_some_and(|found| found.tone.as_deref() == Some(tone))
}

fn escaped(text: &str, format: Format) -> String {
    let special = if format == Format::Databaker { "#\\" } else { "#/|\\" };
    text.chars().flat_map(|c| special.contains(narrow(c)).then_some('\\').into_iter().chain([c])).collect()
}

fn slashes(piece: &Piece) -> String {
    let tone = piece.label.and_then(|found| found.tone.as_deref()).filter(|tone| holds_tone(tone));
    "/".repeat(piece.level() as usize) + tone.unwrap_or("")
}

/// Whether the mark between two pieces goes in without spaces: the text has none, and the mark reads back so.
fn is_tight(piece: &Piece, next: &Piece) -> bool {
    let written = slashes(piece);
    let read = || mark(Format::Marks, piece.text, &(written.clone() + &escaped(next.text, Format::Marks)));
    !piece.space && read().is_some_and(|(length, _)| length == written.len())
}

/// Whether some slash mark would read back with a space that the text lacks.
pub(super) fn adds_space(utterance: &Utterance) -> bool {
    utterance.pieces().windows(2).filter(|pair| !pair[0].space && pair[0].label.is_some()).any(|pair| {
        let (left, right) = (to_word_end(pair[0].text), pair[1].text);
        let chinese = left.ends_with(is_ideographic) && right.starts_with(is_ideographic);
        let unspaced = pair[0].text.ends_with(is_unspaced) || right.starts_with(is_unspaced);
        !(chinese || (unspaced && is_tight(&pair[0], &pair[1])))
    })
}

pub(super) fn write(out: &mut dyn Write, utterance: &Utterance, format: Format) -> io::Result<()> {
    let mut line = String::new();
    if let Some(id) = &utterance.id {
        line = id.replace(|c: char| c.is_whitespace() || c == '#', "_") + "\t";
    }
    let pieces = utterance.pieces();
    let last_word = pieces.iter().rposition(|piece| !to_word_end(piece.text).is_empty());
    for (i, piece) in pieces.iter().enumerate() {
        let (level, next) = (piece.level(), pieces.get(i + 1));
        let space = if piece.space && next.is_some() { " " } else { "" };
        if format == Format::Databaker {
            let (word, punctuation) = piece.text.split_at(to_word_end(piece.text).len());
            let level = if Some(i) == last_word && piece.label.is_none() { Level::Sentence } else { level };
            let mark = if level == Level::None { String::new() } else { format!("#{}", level as u8) };
            line.extend([&escaped(word, format), &mark, &escaped(punctuation, format), space]);
            continue;
        }
        line += &escaped(piece.text, format);
        let mark = slashes(piece);
        let tight = next.is_some_and(|next| is_tight(piece, next));
        match (level, next) {
            (Level::None, None) => {}
            (Level::None, Some(_)) => line += if piece.space { " # " } else { "" },
            (_, None) => line.extend([" ", &mark]),
            _ if tight => line += &mark,
            _ => line.extend([" ", &mark, " "]),
        }
    }
    writeln!(out, "{line}")
}
