//! Commands that make and describe packs.

mod build;
mod copy;
mod info;
mod new;
mod train;
mod watch;

use std::process::ExitCode;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Start a pack for a new language, or as a copy of another
    New(new::Args),
    /// Train a pack's analyser and break model, or adapt the model to a corpus
    Train(Box<train::Args>),
    /// Make one .pack file for a TTS runtime
    Build(build::Args),
    /// Describe a pack: its labels, rules, models, data and licence
    Info(info::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Command::New(args) => args.run(),
            Command::Train(args) => args.run(),
            Command::Build(args) => args.run(),
            Command::Info(args) => args.run(),
        }?;
        Ok(ExitCode::SUCCESS)
    }
}
