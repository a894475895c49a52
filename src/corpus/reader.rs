//! Opening a corpus in any format, as a stream of utterances.

use std::path::{Path, PathBuf};

use encoding_rs::Encoding;

use super::lines::Lines;
use super::table::Table;
use super::{Error, Format, Indices, Utterance, helsinki, jsonl, marks, textgrid};

/// How to read a corpus. The default tells the format from the content, and expects UTF-8 and labels.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub format: Option<Format>,
    pub encoding: Option<&'static Encoding>,
    /// What numbered breaks mean.
    pub indices: Option<Indices>,
    /// A table's columns of breaks. Where there are several, each is a labeller.
    pub columns: Vec<String>,
    pub word_column: Option<String>,
    /// A TextGrid's tier of words or syllables.
    pub tier: Option<String>,
    pub break_tier: Option<String>,
    /// A folder of transcripts, or one file of them with ids, where they do not lie beside the TextGrids.
    pub transcripts: Option<PathBuf>,
    /// Take breaks from silences of this many milliseconds or more, whatever tiers there are.
    pub min_silence: Option<u32>,
    /// The milliseconds from which a silence is a major break.
    pub major_silence: Option<u32>,
    /// Only the text is needed, so a corpus with no labels will do.
    pub unlabelled: bool,
}

/// The utterances of a labelled corpus in any format, gzipped or not.
pub fn open(path: &Path) -> Result<Reader, Error> {
    Options::default().open(path)
}

/// Every utterance of a labelled corpus, in memory.
pub fn load(path: &Path) -> Result<Vec<Utterance>, Error> {
    open(path)?.collect()
}

pub(super) type Source = Box<dyn FnMut(&mut Vec<String>) -> Result<Option<Utterance>, Error> + Send>;

/// A corpus being read. It ends at its first error, unless that error is [`Error::skipped`].
pub struct Reader {
    source: Option<Source>,
    format: Format,
    notes: Vec<String>,
}

impl Options {
    /// Opens a file, `-` for standard input, or a folder of TextGrids.
    pub fn open(&self, path: &Path) -> Result<Reader, Error> {
        let mut notes = Vec::new();
        if path.is_dir() {
            return Ok(Reader {
                source: Some(textgrid::folder(path, self)?),
                format: Format::Textgrid,
                notes,
            });
        }
        let mut lines = Lines::open(path, self.encoding)?;
        let head = lines.head()?;
        let empty = head.len() < Lines::HEAD && head.iter().all(|line| line.trim().is_empty());
        let format = self.format.unwrap_or_else(|| Format::detect(path, head, self));
        let is_guess = self.format.is_none() && matches!(format, Format::Databaker | Format::Marks);
        if is_guess && marks::is_sparse(format, head) {
            notes.push("its `#`, `/` or `|` are read as breaks; `--from text` reads them as text".into());
        }
        let labelled = !self.unlabelled;
        let source: Source = match format {
            Format::Csv | Format::Tsv | Format::Text if empty => Box::new(|_| Ok(None)),
            Format::Text if labelled && self.format.is_none() => {
                let cause = "no breaks were found in it; if it has some, name its format with `--from`: jsonl, \
                             databaker, marks, helsinki, conllu, csv, tsv or textgrid";
                return Err(Error::new(&lines.name, cause));
            }
            Format::Text | Format::Databaker | Format::Marks => {
                let mut marks = marks::Reader::new(lines, format)?;
                Box::new(move |notes| marks.read(notes))
            }
            Format::Jsonl => Box::new(move |_| jsonl::read(&mut lines, labelled)),
            Format::Helsinki => {
                let mut state = helsinki::State::default();
                Box::new(move |_| state.read(&mut lines))
            }
            Format::Csv | Format::Tsv => {
                let mut table = Table::open(lines, self, &mut notes)?;
                Box::new(move |_| table.read())
            }
            Format::Conllu => super::treebank::open(lines, self),
            Format::Textgrid => textgrid::file(path, lines, self)?,
        };
        Ok(Reader { source: Some(source), format, notes })
    }
}

impl Reader {
    pub fn format(&self) -> Format {
        self.format
    }

    /// What was assumed since the last call, such as a scheme of indices or a threshold, for the user to see.
    pub fn take_notes(&mut self) -> Vec<String> {
        std::mem::take(&mut self.notes)
    }
}

impl Iterator for Reader {
    type Item = Result<Utterance, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = self.source.as_mut()?(&mut self.notes).transpose();
        if !matches!(next, Some(Ok(_) | Err(Error { skipped: true, .. }))) {
            self.source = None;
        }
        next
    }
}
