//! `rulec convert`: a corpus from one format to another.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;

use super::{CorpusArgs, Output};
use crate::cli::choice::PackChoice;
use crate::corpus::{Format, Utterance};

#[derive(clap::Args)]
pub struct Arguments {
    /// Corpus files or folders of TextGrids; - is standard input
    #[arg(value_name = "IN", required = true)]
    inputs: Vec<PathBuf>,
    /// The format to write [default: by the output's name, else jsonl]
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    to: Option<Format>,
    /// The file to write (.gz compresses it), or the folder for TextGrids [default: standard output]
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    // Every command takes a pack, though no conversion depends on one.
    #[command(flatten)]
    pack: PackChoice,
    #[command(flatten)]
    corpus: CorpusArgs,
}

pub fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let Arguments { inputs, to, output, pack, corpus } = &arguments;
    if pack.is_given() {
        pack.load()?;
    }
    let protected = inputs.iter().chain(&corpus.transcripts).collect();
    let destination = Output { path: output.as_deref(), format: *to, inputs: protected, replace: true };
    let open = |path: &PathBuf| -> Box<dyn Iterator<Item = Result<Utterance, _>>> {
        let opened = match to {
            Some(Format::Text) => {
                corpus.open_unlabelled(path).map(|all| Box::new(all) as Box<dyn Iterator<Item = _>>)
            }
            _ => corpus.open(path).map(|all| Box::new(all) as _),
        };
        opened.unwrap_or_else(|error| Box::new(std::iter::once(Err(error))))
    };
    let mut utterances = inputs.iter().flat_map(open).map(|utterance| Ok(utterance?)).peekable();
    ensure!(utterances.peek().is_some() || corpus.skipped() == 0, "no utterance could be read");
    if utterances.peek().is_none() {
        eprintln!("warning: there are no utterances to convert");
    }
    let written = destination.write(utterances)?;
    if corpus.skipped() > 0 {
        eprintln!("{written} utterances converted, {} left out", corpus.skipped());
        return Ok(ExitCode::from(1));
    }
    if let Some(path) = output {
        eprintln!("{written} utterances written to {}", path.display());
    }
    Ok(ExitCode::SUCCESS)
}
