//! The lines of a file of marked text: ids, pinyin, titles, and the cells that a spreadsheet makes of them.

use std::borrow::Cow;

use super::{Part, parts};
use crate::corpus::lines::Lines;
use crate::corpus::words::{Builder, is_ideographic, is_punctuation};
use crate::corpus::{Error, Format, Utterance};

pub(in crate::corpus) struct Reader {
    lines: Lines,
    format: Format,
    /// What follows each id, where every marked line at the head of the file has one.
    after_id: Option<char>,
}

fn is_marked(format: Format, text: &str) -> bool {
    parts(format, text).len() > 1
}

/// A line's id and its text. Of cells between tabs, the text is those with marks, else the second.
fn split(format: Format, line: &str, after_id: char) -> (Option<&str>, Cow<'_, str>) {
    let (id, text) = if after_id == '\t' {
        let cells: Vec<&str> =
            line.split('\t').map(str::trim).filter(|cell| !cell.is_empty() && *cell != "\"\"").collect();
        let marked = |cell: &&str| is_marked(format, cell);
        let first = cells.iter().position(marked).unwrap_or(cells.len().clamp(1, 2) - 1);
        let last = cells.iter().rposition(marked).unwrap_or(first);
        let id = cells.get(if first == 0 { last + 1 } else { 0 }).copied();
        (id, Cow::Owned(cells.get(first..=last).unwrap_or_default().join(" ")))
    } else {
        let is_id = |id: &str| {
            let id = id.trim().trim_matches('"');
            let digits = id.bytes().filter(u8::is_ascii_digit).count();
            digits >= if after_id == ' ' { id.len().max(5) } else { 1 }
                && id.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c))
        };
        let cells = line.trim().split_once(after_id).filter(|(id, _)| is_id(id));
        cells.map_or((None, line.into()), |(id, text)| (Some(id.trim()), text.trim().into()))
    };
    let quoted = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    let by_spreadsheet = |inner: &&str| {
        let protected = inner.contains("\"\"") || (after_id != ' ' && inner.contains(after_id));
        !inner.replace("\"\"", "").contains('"') && (protected || id.is_some_and(|id| id.starts_with('"')))
    };
    let text = quoted.filter(by_spreadsheet).map(|inner| inner.replace("\"\"", "\"").into()).unwrap_or(text);
    (id.map(|id| id.trim_matches('"')), text)
}

/// Whether a line is the pinyin that DataBaker puts under an utterance.
fn is_pinyin(line: &str) -> bool {
    let mut words = line.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let toned =
        |word: &str| word.starts_with(char::is_alphabetic) && word.ends_with(['1', '2', '3', '4', '5']);
    line.chars().all(|c| c.is_whitespace() || c == 'ü' || (c.is_ascii() && c != '#')) && words.any(toned)
}

impl Reader {
    pub fn new(mut lines: Lines, format: Format) -> Result<Reader, Error> {
        let marked: Vec<&String> = lines.head()?.iter().filter(|line| is_marked(format, line)).collect();
        let everywhere = |&after_id: &char| {
            marked.len() > usize::from(after_id == ',')
                && marked.iter().all(|line| split(format, line, after_id).0.is_some())
        };
        let after_id = ['\t', ';', ',', ' '].into_iter().find(everywhere);
        Ok(Reader { lines, format, after_id })
    }

    /// The next utterance, in either notation or in plain text.
    pub fn read(&mut self, notes: &mut Vec<String>) -> Result<Option<Utterance>, Error> {
        while self.lines.advance_to_text()? {
            let (Lines { line, number, .. }, format) = (&self.lines, self.format);
            if format == Format::Text {
                return Ok(Some(Utterance {
                    text: line.trim().to_owned(),
                    line: *number,
                    ..Utterance::default()
                }));
            }
            if (format == Format::Databaker && is_pinyin(line))
                || line.chars().all(|c| c.is_whitespace() || ",;\"".contains(c))
            {
                continue;
            }
            let (id, text) = split(format, line, self.after_id.unwrap_or('\t'));
            let is_heading = id.is_none_or(|id| id.eq_ignore_ascii_case("id"));
            if self.after_id.is_some() && is_heading && !is_marked(format, &text) {
                notes.push(format!(
                    "line {number} has no id and no marks, so it is taken for a title and passed over"
                ));
                continue;
            }
            return Ok(Some(Utterance {
                id: id.map(str::to_owned),
                line: *number,
                ..self.utterance(&text)?
            }));
        }
        Ok(None)
    }

    fn utterance(&self, marked: &str) -> Result<Utterance, Error> {
        let (mut builder, mut spaced) = (Builder::default(), false);
        for part in parts(self.format, marked) {
            match part {
                Part::Mark(place, None) => {
                    let cause = match self.format {
                        Format::Databaker => "a mark is one of #1 to #4; write `\\#` for a plain #",
                        _ => {
                            "a mark has at most four slashes or three bars; put a backslash before a plain one"
                        }
                    };
                    return Err(match self.lines.line.find(marked) {
                        Some(start) => self.lines.error_at(start + place.start..start + place.end, cause),
                        None => self.lines.error(cause),
                    });
                }
                Part::Mark(_, found) => builder.label(found),
                Part::Text(text) => {
                    let (words, is_quote) = (text.trim(), |c| is_punctuation(c) && !is_ideographic(c));
                    spaced |= text.starts_with(char::is_whitespace);
                    let ideographic =
                        builder.utterance.text.trim_end_matches(is_quote).ends_with(is_ideographic)
                            && words.trim_start_matches(is_quote).starts_with(is_ideographic);
                    let space = match self.format {
                        _ if ideographic => Some(false),
                        Format::Databaker => Some(spaced),
                        _ if words.starts_with([',', '.', ';', ':', '?', '!'])
                            && !words.starts_with("...") =>
                        {
                            Some(false)
                        }
                        _ => spaced.then_some(true),
                    };
                    builder.push(words, space);
                    spaced = text.ends_with(char::is_whitespace) || (spaced && words.is_empty());
                }
            }
        }
        Ok(builder.finish())
    }
}
