//! Commands that learn from corpora.

mod compare;
mod features;
mod learn;
mod study;

use std::process::ExitCode;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Learn rules from a labelled corpus, or suggest rules that mend a pack's mistakes
    Learn(learn::Arguments),
    /// Rank and select features, try window sizes and list collocations, or export the feature table
    Features(features::Arguments),
    /// Score classic learners, the rules, the model and their hybrid side by side
    Compare(compare::Arguments),
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Command::Learn(arguments) => learn::run(&arguments)?,
            Command::Features(arguments) => features::run(&arguments)?,
            Command::Compare(arguments) => compare::run(&arguments)?,
        }
        Ok(ExitCode::SUCCESS)
    }
}
