//! CSV and TSV with a word a row.

mod columns;
mod rows;

use std::borrow::Cow;
use std::collections::VecDeque;
use std::io::{self, Write};

use columns::Columns;
use csv::StringRecord;
use rows::{Row, Rows};

use super::indices::boundary_tone;
use super::lines::Lines;
use super::words::Builder;
use super::{Break, Error, Indices, Options, Utterance};
use crate::text::Level;

/// Where nothing names utterances, one of this many words ends at its next major break.
const LONG: usize = 500;

/// Whether these lines start a table and, if so, whether it has a column of breaks.
pub(super) fn recognises(head: &[String], options: &Options) -> Option<bool> {
    let mut columns = Columns::find(head, options)?;
    let chosen = columns.choose_breaks(&[], options, &mut Vec::new());
    Some(chosen.is_ok() && !columns.breaks.is_empty())
}

/// A table being read. Each of its break columns gives an utterance for each text.
pub(super) struct Table {
    name: String,
    rows: Rows,
    columns: Columns,
    builders: Vec<Builder>,
    ready: VecDeque<Utterance>,
    /// Whether a space follows the latest word, where the table says.
    space: Option<bool>,
    /// The latest word ended a sentence in every column.
    ended: bool,
    /// The latest word had a major break or a full stop.
    closed: bool,
    after_blank: bool,
    /// Whether any word has stood right under another. Until then the table may be double-spaced.
    is_tight: bool,
}

impl Table {
    pub fn open(mut lines: Lines, options: &Options, notes: &mut Vec<String>) -> Result<Table, Error> {
        let name = lines.name.clone();
        let head = lines.head()?;
        let mut columns = Columns::find(head, options).ok_or_else(|| {
            let cause = match &options.word_column {
                Some(column) => format!("no column is named `{column}`"),
                None => {
                    "no column holds the words; head one `word`, or name it with `--word-column`".to_owned()
                }
            };
            Error::new(&name, cause)
        })?;
        let above = columns.header_line;
        columns
            .choose_breaks(&head[above..], options, notes)
            .map_err(|cause| Error::new(&name, cause).on_line(above.max(1)))?;
        for _ in 0..above {
            lines.advance()?;
        }
        let rows = Rows::new(lines.into_bytes(), &columns);
        let builders = (0..columns.breaks.len().max(1)).map(|_| Builder::default()).collect();
        Ok(Table {
            name,
            rows,
            columns,
            builders,
            ready: VecDeque::new(),
            space: None,
            ended: false,
            closed: false,
            after_blank: false,
            is_tight: false,
        })
    }

    pub fn read(&mut self) -> Result<Option<Utterance>, Error> {
        while self.ready.is_empty() {
            let row = self.rows.next(&self.columns);
            let row = row.map_err(|error| Error::new(&self.name, error).on_line(self.rows.line()))?;
            let Some(Row { cells, line, is_apart }) = row else {
                self.finish();
                break;
            };
            self.after_blank |= is_apart;
            self.take(&cells, line).map_err(|cause| Error::new(&self.name, cause).on_line(line))?;
        }
        Ok(self.ready.pop_front())
    }

    fn finish(&mut self) {
        let begun = self.builders.iter_mut().filter(|builder| builder.utterance.line > 0);
        self.ready.extend(begun.map(Builder::finish));
    }

    fn take(&mut self, row: &StringRecord, line: usize) -> Result<(), String> {
        let cells = columns::cells(row, self.columns.delimiter);
        if cells.iter().all(|cell| cell.is_empty()) || self.columns.is_header(&cells) {
            self.after_blank = true;
            return Ok(());
        }
        let cell =
            |column: Option<usize>| Some(cells.get(column?)?.as_ref()).filter(|cell: &&str| !cell.is_empty());
        let word = cell(Some(self.columns.word)).unwrap_or("");
        if cells.iter().skip(self.columns.names.len()).any(|cell| !cell.is_empty()) {
            return Err(
                "this row has more cells than the header; put quotes around a word with a comma in it".into(),
            );
        } else if word.contains('\n') || (word.is_empty() && cells.iter().any(|cell| cell.contains('\n'))) {
            return Err(
                "a quotation mark opens a cell and does not close it; write a plain one as \"\"\"\"".into()
            );
        }
        let (id, speaker) = (cell(self.columns.id), cell(self.columns.speaker));
        let first = cell(self.columns.position) == Some("1");
        // Such as a row of units.
        let says_nothing = |&(column, indices): &(usize, Indices)| {
            let is_none = |label: Option<Break>| label.is_none_or(|found| found.level == Level::None);
            cell(Some(column)).is_none_or(|cell| id.is_none() && indices.read(cell).is_ok_and(is_none))
        };
        if word.is_empty() && !first && self.columns.breaks.iter().all(says_nothing) {
            return Ok(());
        }
        let current = &self.builders[0].utterance;
        // An id that is written once stands for the rows under it.
        let changed = |new: Option<&str>, old: &Option<String>| new.is_some() && new != old.as_deref();
        let unnamed = self.columns.id.is_none() && self.columns.position.is_none();
        let several = self.builders.len() > 1;
        let after_blank = std::mem::take(&mut self.after_blank);
        self.is_tight |= !after_blank && current.line > 0;
        let is_parted =
            after_blank && self.is_tight && (self.closed || !word.starts_with(char::is_lowercase));
        if first
            || changed(id, &current.id)
            || (!several && changed(speaker, &current.speaker))
            || (unnamed && (self.ended || is_parted))
        {
            self.finish();
        }
        let tone = cell(self.columns.tone).and_then(|tone| {
            boundary_tone(tone).or_else(|| tone.chars().all(char::is_alphabetic).then(|| tone.into()))
        });
        let ms = cell(self.columns.ms)
            .filter(|ms| !["na", "n/a", "nan", "-", "_"].contains(&ms.to_lowercase().as_str()))
            .map(milliseconds)
            .transpose()?;
        (self.ended, self.closed) = (true, false);
        for (i, builder) in self.builders.iter_mut().enumerate() {
            let column = self.columns.breaks.get(i);
            if builder.utterance.line == 0 {
                let labeller =
                    column.filter(|_| several).map(|&(column, _)| self.columns.names[column].as_str());
                builder.utterance.line = line;
                builder.utterance.id = id.map(str::to_owned);
                builder.utterance.speaker = labeller.or(speaker).map(str::to_owned);
            }
            let label = match column {
                Some(&(column, indices)) => indices.read(cell(Some(column)).unwrap_or(""))?,
                None => Some(Break::default()),
            };
            let level = label.as_ref().map_or(Level::None, |found| found.level);
            if word.is_empty() && level > Level::None {
                return Err("this row has a break but no word".into());
            }
            let stop = word
                .trim_end_matches(['"', '”', '’', '\'', ')'])
                .ends_with(['.', '?', '!', '。', '？', '！']);
            self.ended &= level == Level::Sentence
                || ((level == Level::Major || column.is_none()) && (stop || builder.words >= LONG));
            self.closed |= stop || level >= Level::Major;
            builder.push(word, self.space);
            if label.is_some() || !super::words::to_word_end(word).is_empty() {
                builder.label(label.map(|found| Break { tone: tone.clone().or(found.tone), ms, ..found }));
            }
        }
        self.space = self.columns.space.map(|column| {
            !cell(Some(column))
                .is_some_and(|cell| ["no", "false", "0"].contains(&cell.to_lowercase().as_str()))
        });
        Ok(())
    }
}

fn milliseconds(cell: &str) -> Result<u32, String> {
    let grouped = cell.split_once([',', '.']).is_some_and(|(_, rest)| rest.len() == 3);
    match cell.replace(',', ".").parse::<f64>() {
        Ok(_) if grouped => {
            Err(format!("`{cell}` could be whole or a fraction; write milliseconds as a plain whole number"))
        }
        Ok(ms) if ms >= 0.0 => Ok(ms.round() as u32),
        _ => Err(format!("`{cell}` is not a pause in milliseconds")),
    }
}

fn is_formula(cell: &str) -> bool {
    cell.trim_start_matches('\'').starts_with(['=', '+', '-', '@', '\t', '\r', '＝', '＋', '－', '＠'])
}

/// A cell that a spreadsheet shows as text: what it would run as a formula gets an apostrophe in front.
pub fn as_text_cell(text: &str) -> Cow<'_, str> {
    if is_formula(text) { format!("'{text}").into() } else { text.into() }
}

pub(super) fn write(
    out: &mut dyn Write,
    utterance: &Utterance,
    delimiter: u8,
    header: bool,
) -> io::Result<()> {
    let mut rows =
        csv::WriterBuilder::new().delimiter(delimiter).buffer_capacity(1024).from_writer(Vec::new());
    if header {
        rows.write_record(["id", "speaker", "position", "word", "level", "tone", "ms", "space"])?;
    }
    let [id, speaker] = [&utterance.id, &utterance.speaker]
        .map(|cell| cell.as_deref().unwrap_or("").replace(['\t', '\n', '\r'], " "));
    let (id, speaker) = (as_text_cell(&id), as_text_cell(&speaker));
    let pieces = utterance.pieces();
    if pieces.is_empty() {
        rows.write_record([&id, &speaker, "1", "", "0", "", "", ""])?;
    }
    for (i, piece) in pieces.iter().enumerate() {
        let level = if piece.unlabelled { "NA".to_owned() } else { (piece.level() as u8).to_string() };
        let tone = as_text_cell(piece.label.and_then(|found| found.tone.as_deref()).unwrap_or(""));
        let ms = piece.label.and_then(|found| found.ms).map_or(String::new(), |ms| ms.to_string());
        let space = if piece.space || i + 1 == pieces.len() { "" } else { "no" };
        rows.write_record([
            &id,
            &speaker,
            (i + 1).to_string().as_str(),
            &as_text_cell(piece.text),
            &level,
            &tone,
            &ms,
            space,
        ])?;
    }
    out.write_all(&rows.into_inner().map_err(|error| error.into_error())?)
}
