//! The corpus formats, and telling them apart by their first lines.

use std::path::Path;

use super::{Options, helsinki, marks, table};

/// A way of writing a corpus down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// An utterance a line, in JSON
    Jsonl,
    /// DataBaker's #1 to #4 in the text
    Databaker,
    /// #, //H, ///L in the text (Kim et al. 2021)
    Marks,
    /// The Helsinki Prosody Corpus
    Helsinki,
    /// CoNLL-U with Break= in MISC
    Conllu,
    /// A word a row, with commas or semicolons
    Csv,
    /// A word a row, with tabs
    Tsv,
    /// Praat TextGrids, an utterance a file
    Textgrid,
    /// An utterance a line, with no labels
    Text,
}

impl Format {
    /// The format that a file's name promises, past any `.gz`.
    pub fn of_name(path: &Path) -> Option<Format> {
        let name = path.file_name()?.to_string_lossy().to_lowercase();
        match name.trim_end_matches(".gz").rsplit_once('.')?.1 {
            "jsonl" | "ndjson" | "json" => Some(Format::Jsonl),
            "conllu" => Some(Format::Conllu),
            "csv" => Some(Format::Csv),
            "tsv" => Some(Format::Tsv),
            "textgrid" => Some(Format::Textgrid),
            _ => None,
        }
    }

    /// The format of a file that starts with these lines. Their content counts for more than its name.
    pub(super) fn detect(path: &Path, head: &[String], options: &Options) -> Format {
        let lines: Vec<&str> =
            head.iter().map(|line| line.trim_end()).filter(|line| !line.is_empty()).collect();
        let first = lines.first().map_or("", |line| line.trim_start());
        let is_token = |line: &&str| line.starts_with("1\t") && line.split('\t').count() == 10;
        let named = Format::of_name(path);
        if first.strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"')) {
            Format::Jsonl
        } else if first.contains("ooTextFile") {
            Format::Textgrid
        } else if let Some(format @ (Format::Jsonl | Format::Conllu | Format::Textgrid)) = named {
            format
        } else if helsinki::recognises(&lines) {
            Format::Helsinki
        } else if table::recognises(head, options)
            .is_some_and(|labelled| labelled || marks::notation(&lines).is_none())
        {
            Format::Csv
        } else if lines.iter().find(|line| !line.starts_with('#')).is_some_and(is_token) {
            Format::Conllu
        } else {
            marks::notation(&lines).or(named).unwrap_or(Format::Text)
        }
    }
}
