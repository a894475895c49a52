//! The flags with which any command reads a corpus.

use std::cell::Cell;
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;

use crate::corpus::{self, Format, Indices, Utterance};

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Reading corpora")]
pub struct CorpusArgs {
    /// The corpus's format [default: told from its content]
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    pub from: Option<Format>,
    /// A legacy encoding, such as euc-kr, gbk, tis-620 or windows-1253 [default: UTF-8]
    #[arg(long, value_name = "NAME", value_parser = encoding)]
    pub encoding: Option<&'static Encoding>,
    /// What numbered breaks mean in a table, a TextGrid or CoNLL-U
    #[arg(long, value_name = "SCHEME", ignore_case = true)]
    pub indices: Option<Indices>,
    /// A table's column of breaks; several (A1,A2,A3) are several labellers
    #[arg(long = "column", value_name = "NAME", value_delimiter = ',')]
    pub columns: Vec<String>,
    /// A table's column of words
    #[arg(long, value_name = "NAME")]
    pub word_column: Option<String>,
    /// A TextGrid's tier of words or syllables
    #[arg(long, value_name = "NAME")]
    pub tier: Option<String>,
    /// A TextGrid's tier of breaks
    #[arg(long, value_name = "NAME", conflicts_with = "min_silence")]
    pub break_tier: Option<String>,
    /// A folder of transcripts, or a file of them by id [default: NAME.txt or NAME.lab beside each TextGrid]
    #[arg(long, value_name = "PATH")]
    pub transcripts: Option<PathBuf>,
    /// The shortest silence that is a break [default: between the two clusters of silences]
    #[arg(long, value_name = "MS")]
    pub min_silence: Option<u32>,
    /// The shortest silence that is a major break [default: 200]
    #[arg(long, value_name = "MS")]
    pub major_silence: Option<u32>,
    /// How many utterances have been reported and left out.
    #[arg(skip)]
    skipped: Cell<usize>,
}

fn encoding(name: &str) -> Result<&'static Encoding, String> {
    let label = name.to_lowercase().replace('_', "-");
    let label = match label.as_str() {
        "cp949" | "ms949" | "uhc" | "euckr" => "euc-kr",
        "cp936" => "gbk",
        "cp950" => "big5",
        "cp874" | "tis620" => "windows-874",
        "latin-1" => "latin1",
        "utf-16-le" | "utf16" => "utf-16le",
        "utf-16-be" => "utf-16be",
        other => other,
    };
    Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
        "no encoding has this name; some are euc-kr, gbk, big5, tis-620, windows-1253 and utf-16le".into()
    })
}

impl CorpusArgs {
    pub fn options(&self) -> corpus::Options {
        corpus::Options {
            format: self.from,
            encoding: self.encoding,
            indices: self.indices,
            columns: self.columns.clone(),
            word_column: self.word_column.clone(),
            tier: self.tier.clone(),
            break_tier: self.break_tier.clone(),
            transcripts: self.transcripts.clone(),
            min_silence: self.min_silence,
            major_silence: self.major_silence,
            unlabelled: false,
        }
    }

    /// The utterances of a labelled corpus. What was assumed, and each utterance left out, goes to standard error.
    pub fn open(
        &self,
        path: &Path,
    ) -> Result<impl Iterator<Item = Result<Utterance, corpus::Error>> + use<'_>, corpus::Error> {
        Ok(self.reporting(path, self.options().open(path)?))
    }

    /// The utterances of a corpus that need not be labelled: plain text and treebanks will do.
    pub fn open_unlabelled(
        &self,
        path: &Path,
    ) -> Result<impl Iterator<Item = Result<Utterance, corpus::Error>> + use<'_>, corpus::Error> {
        Ok(self.reporting(path, corpus::Options { unlabelled: true, ..self.options() }.open(path)?))
    }

    /// The utterances of a corpus that lists its breaks, and so not of one that has only a teacher's odds.
    pub fn open_gold(
        &self,
        path: &Path,
    ) -> Result<impl Iterator<Item = Result<Utterance, corpus::Error>> + use<'_>, corpus::Error> {
        let silver = corpus::Error::new(
            path.display(),
            "this utterance has `odds` but no `breaks`, and breaks are needed here",
        );
        Ok(self.open(path)?.map(move |utterance| match utterance? {
            utterance if utterance.silver => Err(silver.clone().on_line(utterance.line)),
            utterance => Ok(utterance),
        }))
    }

    /// Every utterance of a labelled corpus, in memory.
    pub fn load(&self, path: &Path) -> Result<Vec<Utterance>, corpus::Error> {
        self.open(path)?.collect()
    }

    /// Reports an utterance that is left out.
    pub fn skip(&self, error: &corpus::Error) {
        eprintln!("warning: left out {}", error.brief());
        self.skipped.set(self.skipped.get() + 1);
    }

    pub fn skipped(&self) -> usize {
        self.skipped.get()
    }

    /// A reader whose notes, and the utterances that it leaves out, go to standard error.
    pub fn reporting(
        &self,
        path: &Path,
        mut reader: corpus::Reader,
    ) -> impl Iterator<Item = Result<Utterance, corpus::Error>> + use<'_> {
        let name = path.display().to_string();
        std::iter::from_fn(move || {
            loop {
                let next = reader.next();
                reader.take_notes().iter().for_each(|note| eprintln!("note: {name}: {note}"));
                match next {
                    Some(Err(error)) if error.skipped => self.skip(&error),
                    other => return other,
                }
            }
        })
    }
}
