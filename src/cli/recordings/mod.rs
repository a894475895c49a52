//! Commands that work on recordings.

mod gather;
mod label;
mod pitch;

use std::process::ExitCode;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Label the breaks in aligned recordings, or learn a labeller from labelled ones
    Label(Box<label::Arguments>),
    /// Write a recording's F0 every 10 ms, as the labeller hears it
    Pitch(pitch::Arguments),
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Command::Label(arguments) => label::run(&arguments),
            Command::Pitch(arguments) => pitch::run(&arguments),
        }
    }
}
