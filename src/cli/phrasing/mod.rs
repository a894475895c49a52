//! The main job: `phrase`.

mod input;
mod job;
mod jsonl;
mod output;
mod threads;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{bail, ensure};
use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use self::input::{Input, Source};
use self::job::Worker;
use self::output::{Format, Output};
use super::choice::PackChoice;
use crate::render::{Engine, Notation, Ssml, SsmlOptions};
use crate::runtime::{Chunker, Limits, Options, Phraser, StreamOptions};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Find where a speech synthesiser should pause in a text
    Phrase(Phrase),
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let Command::Phrase(phrase) = self;
        phrase.run().map(|()| ExitCode::SUCCESS)
    }
}

#[derive(clap::Args)]
pub struct Phrase {
    /// Files to read, gzipped or not; standard input if there are none
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The text itself
    #[arg(long, conflicts_with = "files", allow_hyphen_values = true)]
    text: Option<String>,
    /// What the input is [default: by the file's extension, else text]
    #[arg(long, value_name = "FORMAT")]
    from: Option<From>,
    /// What to write [default: marks; chunks with --stream]
    #[arg(long, value_name = "FORMAT")]
    to: Option<To>,
    /// Take each line of text as an utterance of its own, as --to jsonl always does
    #[arg(long)]
    lines: bool,
    /// The speaking rate: 1 is normal, higher has fewer breaks and shorter pauses
    #[arg(long, default_value_t = 1.0, value_name = "R", allow_negative_numbers = true)]
    rate: f32,
    /// Leave the model out: each juncture gets the rules' vote
    #[arg(long)]
    rules_only: bool,
    /// Write each break as soon as it is settled, without waiting for the end of its sentence
    #[arg(long)]
    stream: bool,
    /// How many words --stream waits for after a juncture [default: 2]
    #[arg(long, value_name = "N", requires = "stream")]
    lookahead: Option<usize>,
    /// How many threads to phrase with; 0 is one a core. The output is the same
    #[arg(long, default_value_t = 1, value_name = "N", value_parser = clap::value_parser!(u16).range(..=256))]
    threads: u16,
    /// The notation of --to marks [default: pack]
    #[arg(long, value_name = "NOTATION")]
    marks: Option<Marks>,
    /// The engine that --to ssml is for [default: w3c]
    #[arg(long, value_parser = PossibleValuesParser::new(Engine::NAMES).try_map(|name| name.parse::<Engine>()))]
    engine: Option<Engine>,
    /// The voice that --to ssml names
    #[arg(long, value_name = "NAME")]
    voice: Option<String>,
    /// With --to chunks, a shorter chunk joins its neighbour [default: 0]
    #[arg(long, value_name = "N")]
    min_chars: Option<usize>,
    /// With --to chunks, a longer stretch is cut at its likeliest juncture [default: 250]
    #[arg(long, value_name = "N")]
    max_chars: Option<usize>,
    #[command(flatten)]
    pack: PackChoice,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum From {
    Text,
    Markdown,
    Ssml,
    Jsonl,
    Conllu,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum To {
    /// The text with a mark at each break
    Marks,
    /// An utterance a line, with its breaks
    Jsonl,
    /// SSML documents, one a line
    Ssml,
    /// The text with a comma at each pause that has no punctuation
    Punctuated,
    /// A line of JSON for each stretch between pauses
    Chunks,
    /// The analysis, with the breaks in MISC
    Conllu,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Marks {
    /// The pack's own marks, or | || |||
    Pack,
    /// #1 to #4
    Numbers,
}

impl From {
    fn of(path: &Path) -> From {
        let name = path.to_string_lossy().to_lowercase();
        match name.trim_end_matches(".gz").rsplit_once('.').map(|(_, extension)| extension) {
            Some("md" | "markdown") => From::Markdown,
            Some("ssml" | "xml") => From::Ssml,
            Some("jsonl" | "ndjson") => From::Jsonl,
            Some("conllu") => From::Conllu,
            _ => From::Text,
        }
    }
}

impl Phrase {
    fn run(self) -> anyhow::Result<()> {
        let to = self.to()?;
        let pack = self.pack.load()?;
        let sources: Vec<(Source, From)> = match &self.text {
            Some(text) => vec![(Source::Text(text), self.from.unwrap_or(From::Text))],
            None if self.files.is_empty() => {
                vec![(Source::File(Path::new("-")), self.from.unwrap_or(From::Text))]
            }
            None => self
                .files
                .iter()
                .map(|path| (Source::File(path), self.from.unwrap_or(From::of(path))))
                .collect(),
        };
        for &(_, from) in &sources {
            if from != From::Conllu {
                crate::cli::choice::accept_plain_text(&pack)?;
            }
            ensure!(
                !self.stream || !matches!(from, From::Ssml | From::Conllu),
                "--stream reads text, markdown or jsonl"
            );
            ensure!(
                !self.lines || from != From::Markdown,
                "--lines does not go with markdown, whose blocks span lines"
            );
        }
        let lookahead = self.stream.then(|| self.lookahead.unwrap_or(StreamOptions::default().lookahead));
        let phraser = || -> anyhow::Result<Phraser> {
            let mut phraser = Phraser::new(&pack);
            phraser.set_options(Options { rate: self.rate, rules_only: self.rules_only })?;
            phraser.keep_sentences(to == To::Conllu);
            Ok(phraser)
        };
        let count = match self.threads {
            0 => std::thread::available_parallelism().map_or(1, usize::from),
            count => usize::from(count),
        };
        let worker = |_| Ok(Worker::new(phraser()?, lookahead.zip(Some(phraser()?)), to == To::Conllu));
        let workers = (0..count).map(worker).collect::<anyhow::Result<Vec<_>>>()?;
        let mut input = Input::new(phraser()?, lookahead);
        threads::run(workers, Output::new(self.format(to)?), |send| {
            sources.iter().try_for_each(|&(source, from)| {
                input.read(source, from, self.lines || (to == To::Jsonl && from == From::Text), send)
            })
        })
    }

    /// The output format: as given, or as the other flags imply.
    fn to(&self) -> anyhow::Result<To> {
        let implied = [
            (self.marks.is_some(), To::Marks, "--marks goes with --to marks"),
            (
                self.engine.is_some() || self.voice.is_some(),
                To::Ssml,
                "--engine and --voice go with --to ssml",
            ),
            (
                self.min_chars.or(self.max_chars).is_some(),
                To::Chunks,
                "--min-chars and --max-chars go with --to chunks",
            ),
        ];
        let mut implied = implied.into_iter().filter(|&(is_given, ..)| is_given);
        let usual = if self.stream { To::Chunks } else { To::Marks };
        let to = self.to.or(implied.clone().next().map(|(_, to, _)| to)).unwrap_or(usual);
        if let Some((.., message)) = implied.find(|&(_, other, _)| other != to) {
            bail!(message);
        }
        ensure!(!(self.stream && to == To::Conllu), "--to conllu needs whole sentences: leave out --stream");
        Ok(to)
    }

    fn format(&self, to: To) -> anyhow::Result<Format> {
        Ok(match to {
            To::Marks if self.marks == Some(Marks::Numbers) => Format::Marks(Notation::Numbers),
            To::Marks => Format::Marks(Notation::Pack),
            To::Jsonl => Format::Jsonl(jsonl::Writer::default()),
            To::Ssml => Format::Ssml(Ssml::new(SsmlOptions {
                engine: self.engine.unwrap_or_default(),
                voice: self.voice.clone(),
            })),
            To::Punctuated => Format::Punctuated,
            To::Chunks => {
                let min_chars = self.min_chars.unwrap_or(0);
                let limits = Limits::new(min_chars, self.max_chars.unwrap_or(Limits::MAX_CHARS))?;
                Format::Chunks(if self.stream { Chunker::eager(limits) } else { Chunker::new(limits) })
            }
            To::Conllu => Format::Conllu { sentences: 0 },
        })
    }
}
