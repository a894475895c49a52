//! Finding a table's delimiter, its header, and what each of its columns holds.

use std::borrow::Cow;
use std::io::Read;

use csv::StringRecord;

use crate::corpus::indices::key;
use crate::corpus::{Indices, Options};

const WORD: &[&str] = &["word", "words", "token", "form", "eojeol", "orthography", "ort", "syllable", "text"];
const BREAK: &[&str] = &["level", "breaklevel", "break", "breaks", "label", "boundary", "bi"];
const ID: &[&str] = &[
    "utteranceid",
    "uttid",
    "utterance",
    "utt",
    "sentenceid",
    "sentid",
    "sentence",
    "sent",
    "file",
    "filename",
    "storyid",
    "item",
    "id",
];

/// The lines of titles and remarks that may stand above the header.
const TITLE_LINES: usize = 20;
/// The lines that the header itself may take.
const HEADING_LINES: usize = 8;

pub(super) struct Columns {
    pub delimiter: u8,
    /// Counted from 1; 0 where there is no header.
    pub header_line: usize,
    pub names: Vec<String>,
    pub word: usize,
    pub breaks: Vec<(usize, Indices)>,
    pub id: Option<usize>,
    pub speaker: Option<usize>,
    /// The word's number in its utterance.
    pub position: Option<usize>,
    pub tone: Option<usize>,
    pub ms: Option<usize>,
    pub space: Option<usize>,
}

/// Tabs need no quoting, so in a TSV a lone quotation mark is a word's own.
pub(super) fn reader<R: Read>(delimiter: u8, bytes: R) -> csv::Reader<R> {
    let mut builder = csv::ReaderBuilder::new();
    builder
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .quoting(delimiter != b'\t')
        .from_reader(bytes)
}

/// A row's cells as text, without the quotes and apostrophes that protect them.
pub(super) fn cells(row: &StringRecord, delimiter: u8) -> Vec<Cow<'_, str>> {
    fn text(cell: &str, delimiter: u8) -> Cow<'_, str> {
        // After a comma and a space, the parser takes no notice of quotes either.
        let unparsed = delimiter == b'\t' || cell.starts_with(' ');
        let cell = cell.trim_matches(|c: char| c.is_whitespace() && c != '\n');
        let quoted = cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        let cell: Cow<str> = match quoted.filter(|inner| unparsed && !inner.replace("\"\"", "").contains('"'))
        {
            Some(inner) => inner.replace("\"\"", "\"").into(),
            None => cell.into(),
        };
        if cell.starts_with('\'') && super::is_formula(&cell) { cell[1..].to_owned().into() } else { cell }
    }
    row.iter().map(|cell| text(cell, delimiter)).collect()
}

fn rows(lines: &[String], delimiter: u8) -> Vec<Vec<String>> {
    let text = lines.join("\n");
    let owned =
        |row: StringRecord| cells(&row, delimiter).into_iter().map(Cow::into_owned).collect::<Vec<_>>();
    let rows = reader(delimiter, text.as_bytes()).into_records().map_while(Result::ok).map(owned);
    rows.filter(|row| row.iter().any(|cell| !cell.is_empty())).collect()
}

pub(super) fn has_odd_quotes(text: &str) -> bool {
    text.matches('"').count() % 2 == 1
}

fn named(keys: &[String], names: &[&str]) -> Option<usize> {
    names.iter().find_map(|name| keys.iter().position(|key| key == name))
}

impl Columns {
    /// The columns under the first line that names one of words. Two columns, of words and breaks, need no header.
    pub fn find(head: &[String], options: &Options) -> Option<Columns> {
        let delimiters = [b'\t', b',', b';', b'|'];
        for (index, line) in head.iter().enumerate().take(TITLE_LINES) {
            for delimiter in delimiters.into_iter().filter(|&delimiter| line.as_bytes().contains(&delimiter))
            {
                // A heading in quotes may go on to the next line, as a name over its unit.
                let is_closed = |&end: &usize| !has_odd_quotes(&head[index..end].concat());
                let below = (index + 1..=head.len().min(index + HEADING_LINES)).find(is_closed);
                let is_quoted = line.contains(&format!("{}\"", char::from(delimiter)));
                let below = below.filter(|_| is_quoted).unwrap_or(index + 1);
                let names = rows(&[head[index..below].join(" ")], delimiter).pop().unwrap_or_default();
                // A line of prose may have `word` between two commas, but a header has no long cells.
                let is_header = names.iter().all(|name| name.split_whitespace().count() <= 4)
                    && rows(&head[below..], delimiter)
                        .iter()
                        .take(3)
                        .all(|row| row.len() > 1 || delimiter == b'\t');
                if let Some(columns) = Columns::under(names, delimiter, below, options).filter(|_| is_header)
                {
                    return Some(columns);
                }
            }
        }
        let is_pair =
            |row: &Vec<String>| row.len() == 2 && !row[1].is_empty() && Indices::Levels.read(&row[1]).is_ok();
        let delimiter = delimiters.into_iter().find(|&delimiter| {
            let rows = rows(head, delimiter);
            !rows.is_empty() && rows.iter().take(5).all(is_pair)
        })?;
        Columns::under(vec!["word".into(), "break".into()], delimiter, 0, options)
    }

    fn under(names: Vec<String>, delimiter: u8, header_line: usize, options: &Options) -> Option<Columns> {
        let keys: Vec<String> = names.iter().map(|name| key(name)).collect();
        let word = match &options.word_column {
            Some(name) => named(&keys, &[&key(name)])?,
            None => named(&keys, WORD)
                .or_else(|| names.iter().position(|name| name.to_lowercase().ends_with("_word")))?,
        };
        Some(Columns {
            delimiter,
            header_line,
            word,
            breaks: Vec::new(),
            id: named(&keys, ID),
            speaker: named(&keys, &["speaker", "labeller", "labeler", "annotator", "rater"]),
            position: named(&keys, &["position"]),
            tone: named(&keys, &["tone", "tones", "boundarytone"]),
            ms: named(&keys, &["ms", "pausems", "silencems"]),
            space: named(&keys, &["space", "spaceafter"]),
            names,
        })
    }

    /// Whether a row repeats the header, as where tables were joined end to end.
    pub fn is_header(&self, cells: &[Cow<str>]) -> bool {
        self.header_line > 0 && cells.iter().eq(&self.names)
    }

    /// Settles which columns hold breaks, and what their numbers mean, by their names and their first rows.
    pub fn choose_breaks(
        &mut self,
        first_lines: &[String],
        options: &Options,
        notes: &mut Vec<String>,
    ) -> Result<(), String> {
        let sample = rows(first_lines, self.delimiter);
        let values = |column: usize| {
            sample.iter().filter_map(move |row| row.get(column)).filter(|cell| !cell.is_empty())
        };
        let keys: Vec<String> = self.names.iter().map(|name| key(name)).collect();
        // A column that differs from row to row numbers the words, not the utterances.
        let numbers_words = |&id: &usize| {
            let ids: Vec<_> = values(id).collect();
            ids.len() > 1 && ids.len() == sample.len() && ids.windows(2).all(|pair| pair[0] != pair[1])
        };
        if self.position.is_none() && self.id.as_ref().is_some_and(numbers_words) {
            self.position = self.id.take().filter(|&id| values(id).filter(|cell| *cell == "1").count() > 1);
        }
        let pauses = self.ms.into_iter().flat_map(values);
        let pauses: Vec<f64> = pauses.filter_map(|cell| cell.replace(',', ".").parse().ok()).collect();
        if pauses.iter().all(|&ms| ms < 10.0) && pauses.iter().any(|ms| ms.fract() >= 0.01) {
            return Err("the pauses look like seconds; write them in milliseconds".into());
        }
        let chosen = self.break_columns(&keys, options)?;
        let words: String = values(self.word).map(String::as_str).collect();
        let yes_or_no =
            chosen.iter().flat_map(|&column| values(column)).all(|cell| cell == "0" || cell == "1");
        for &column in &chosen {
            let key = &keys[column];
            let is_blank = |row: &Vec<String>| row.get(column).is_none_or(String::is_empty);
            let (name, is_free) =
                (&self.names[column], options.indices.is_none() && sample.iter().any(is_blank));
            let only = |mark: &str| values(column).all(|cell| cell.eq_ignore_ascii_case(mark));
            let is_filled = |&other: &usize| values(other).count() == sample.len();
            if is_free && only("") && chosen.iter().any(is_filled) {
                return Err(format!(
                    "`{name}` is empty, which would mean no breaks; leave it out, or confirm that with `--indices`"
                ));
            } else if is_free && only("x") && !only("") {
                return Err(format!(
                    "`{name}` has only `x`, which means unlabelled; write breaks as `yes` or a level, or confirm that with `--indices`"
                ));
            }
            let stated = options.indices.or(Indices::named(key));
            let indices = stated.unwrap_or(match key.as_str() {
                _ if key.contains("tobi") => Indices::tobi_for(&words),
                "break" | "breaks" | "label" => Indices::Levels,
                _ if yes_or_no => Indices::Binary,
                "bi" | "breakindex" | "breakindices" | "prosbreak" => Indices::tobi_for(&words),
                _ => Indices::Levels,
            });
            if stated.is_none()
                && values(column).any(|cell| cell.starts_with(|c: char| c.is_ascii_digit()))
                && column == chosen[0]
            {
                let names: Vec<_> =
                    chosen.iter().map(|&column| format!("`{}`", self.names[column])).collect();
                notes.push(format!(
                    "{} read as {}; `--indices` names another scheme",
                    names.join(", "),
                    indices.describe()
                ));
            }
            self.breaks.push((column, indices));
        }
        Ok(())
    }

    fn break_columns(&self, keys: &[String], options: &Options) -> Result<Vec<usize>, String> {
        let all = self.names.join(", ");
        if !options.columns.is_empty() {
            let find = |name: &String| {
                named(keys, &[&key(name)])
                    .ok_or_else(|| format!("no column is named `{name}`; the columns are {all}"))
            };
            return options.columns.iter().map(find).collect();
        }
        let plain: Vec<usize> = (0..keys.len()).filter(|&i| BREAK.contains(&keys[i].as_str())).collect();
        let likely = |key: &str| ["break", "tobi", "isboundary"].iter().any(|part| key.contains(part));
        let found =
            if plain.is_empty() { (0..keys.len()).filter(|&i| likely(&keys[i])).collect() } else { plain };
        match found[..] {
            [_] => Ok(found),
            [] if options.unlabelled => Ok(found),
            [] => Err(format!(
                "no column holds breaks; head one `level`, or name it with `--column` (the columns are {all})"
            )),
            [a, b, ..] => Err(format!(
                "both `{}` and `{}` could hold the breaks; name one with `--column`",
                self.names[a], self.names[b]
            )),
        }
    }
}
