//! Commands that read, convert and score corpora.

mod convert;
mod input;
mod output;

use std::process::ExitCode;

pub use input::CorpusArgs;
pub use output::Output;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Convert a corpus to another format, or take its labels from an aligner's silences
    Convert(convert::Arguments),
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Command::Convert(arguments) => convert::run(arguments),
        }
    }
}
