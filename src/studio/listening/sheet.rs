//! The CSV file of scores: a row for each clip that a listener has scored.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use unicode_normalization::UnicodeNormalization;

use super::CRITERIA;
use super::clips::{Clip, Clips};
use crate::corpus::{as_text_cell, open_text};

const KEYS: [&str; 3] = ["listener", "system", "sentence"];

pub(super) struct Rating {
    pub listener: String,
    pub clip: Clip,
    pub scores: [u8; 4],
}

/// A listener's name in one form, so that `Ann ` and `ann` are one person. An apostrophe in front only marks text.
pub(super) fn listener(name: &str) -> String {
    let words: Vec<_> = name.trim_start_matches([' ', '\'']).split_whitespace().collect();
    words.join(" ").to_lowercase().nfc().collect()
}

/// The file as it is now. A spreadsheet may have saved it, with another delimiter or more columns.
pub(super) struct Sheet {
    path: PathBuf,
    text: String,
    delimiter: u8,
    /// The byte at which the header starts.
    start: usize,
    /// The columns of the keys, then of the criteria.
    columns: Vec<usize>,
}

impl Sheet {
    pub fn read(path: &Path) -> anyhow::Result<Sheet> {
        let names = [&KEYS[..], &CRITERIA].concat();
        let mut text = String::new();
        if path.exists() {
            text = crate::bounded::text(open_text(path)?)
                .with_context(|| format!("cannot read {}", path.display()))?;
        }
        if text.trim().is_empty() {
            text = names.join(",") + "\n";
        }
        let mut start = 0;
        for line in text.split_inclusive(['\n', '\r']) {
            for delimiter in *b",;\t" {
                let header = rows(line, delimiter).next().and_then(Result::ok).unwrap_or_default();
                let column =
                    |name: &&str| header.iter().position(|cell| plain(cell).eq_ignore_ascii_case(name));
                if let Some(columns) = names.iter().map(column).collect() {
                    return Ok(Sheet { path: path.into(), text, delimiter, start, columns });
                }
            }
            start += line.len();
        }
        bail!("{} has no header with {}: name another file with --scores", path.display(), names.join(", "))
    }

    pub fn ratings(&self, clips: &Clips) -> anyhow::Result<Vec<Rating>> {
        let mut ratings = Vec::new();
        for row in rows(&self.text[self.start..], self.delimiter).skip(1) {
            let row = row.with_context(|| format!("cannot read {}", self.path.display()))?;
            let cells: Vec<_> =
                self.columns.iter().map(|&column| plain(row.get(column).unwrap_or(""))).collect();
            if cells.iter().any(|cell| !cell.is_empty()) {
                let line =
                    self.text[..self.start].lines().count() as u64 + row.position().map_or(0, |at| at.line());
                ratings
                    .push(rating(&cells, clips).with_context(|| format!("{}:{line}", self.path.display()))?);
            }
        }
        Ok(ratings)
    }

    /// Writes the file again with one more row.
    pub fn add(mut self, rating: &Rating, clips: &Clips) -> anyhow::Result<()> {
        let keys =
            [&rating.listener, &clips.systems[rating.clip.system], &clips.sentences[rating.clip.sentence].0];
        let cells = keys.into_iter().map(|key| as_text_cell(key).into_owned());
        let mut row = vec![String::new(); self.columns.iter().max().map_or(0, |last| last + 1)];
        for (&column, cell) in
            self.columns.iter().zip(cells.chain(rating.scores.map(|score| score.to_string())))
        {
            row[column] = cell;
        }
        if !self.text.ends_with(['\n', '\r']) {
            self.text.push('\n');
        }
        // Without the byte order mark, Excel misreads names that are not ASCII.
        let mark =
            if self.text.is_ascii() && row.iter().all(|cell| cell.is_ascii()) { "" } else { "\u{feff}" };
        let bytes = format!("{mark}{}", self.text).into_bytes();
        let mut writer = csv::WriterBuilder::new().delimiter(self.delimiter).from_writer(bytes);
        writer.write_record(&row)?;
        Ok(crate::files::replace(&self.path, writer.into_inner()?)?)
    }
}

fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = csv::Result<csv::StringRecord>> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes()).into_records()
}

fn plain(cell: &str) -> String {
    cell.trim().nfc().collect()
}

/// Which of the names a cell is. A spreadsheet drops the zeros of `007`, and may drop a leading apostrophe.
fn which<'a>(cell: &str, mut names: impl Iterator<Item = &'a String> + Clone) -> Option<usize> {
    let exact = names.clone().position(|name| name.trim() == cell || as_text_cell(name) == cell);
    exact.or_else(|| names.clone().position(|name| name.to_lowercase() == cell.to_lowercase())).or_else(
        || {
            let number: u64 = cell.parse().ok()?;
            names.position(|name| name.parse() == Ok(number))
        },
    )
}

fn rating(cells: &[String], clips: &Clips) -> anyhow::Result<Rating> {
    let another = "if these are another test's scores, name a new file with --scores";
    let system = which(&cells[1], clips.systems.iter()).with_context(|| {
        format!("the system `{}` is neither {}; {another}", cells[1], clips.systems.join(" nor "))
    })?;
    let sentence = which(&cells[2], clips.sentences.iter().map(|(name, _)| name))
        .with_context(|| format!("the two folders have no clips named `{}`; {another}", cells[2]))?;
    ensure!(!cells[0].is_empty(), "the row names no listener");
    let mut scores = [0; 4];
    for ((score, cell), criterion) in scores.iter_mut().zip(&cells[KEYS.len()..]).zip(CRITERIA) {
        let number = cell.replace(',', ".").parse::<f32>();
        *score = (1..=5)
            .find(|&grade| number == Ok(f32::from(grade)))
            .with_context(|| format!("the score for {criterion} is `{cell}`, and must be 1, 2, 3, 4 or 5"))?;
    }
    Ok(Rating { listener: listener(&cells[0]), clip: Clip { sentence, system }, scores })
}
