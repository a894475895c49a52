//! Commands that read, convert and score corpora.

mod agree;
mod audit;
mod convert;
mod eval;
mod input;
mod output;
mod scores;

use std::process::ExitCode;

pub use input::CorpusArgs;
pub use output::{Output, protect_inputs, protect_other_kinds};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Score a pack, or a file of predictions, against a labelled corpus
    Eval(eval::Arguments),
    /// Measure how well labellers agree, and merge their labels
    Agree(agree::Arguments),
    /// List the labels that contradict a must rule or a confident model
    Audit(audit::Arguments),
    /// Convert a corpus to another format, or take its labels from an aligner's silences
    Convert(convert::Arguments),
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Command::Eval(arguments) => eval::run(arguments),
            Command::Agree(arguments) => agree::run(arguments),
            Command::Audit(arguments) => audit::run(arguments),
            Command::Convert(arguments) => convert::run(arguments),
        }
    }
}
