//! The `rulec` command. All printing and prompting happens here and in the other faces.

mod choice;
mod corpora;
mod learning;
mod packs;
mod phrasing;
mod print;
mod recordings;
mod rules;
mod workbench;

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

/// Phrase breaks for speech synthesis, from linguists' rules and a small neural model.
#[derive(Parser)]
#[command(name = "rulec", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    #[command(flatten)]
    Phrasing(phrasing::Command),
    #[command(flatten)]
    Rules(rules::Command),
    #[command(flatten)]
    Packs(packs::Command),
    #[command(flatten)]
    Corpora(corpora::Command),
    #[command(flatten)]
    Learning(learning::Command),
    #[command(flatten)]
    Recordings(recordings::Command),
    #[command(flatten)]
    Workbench(workbench::Command),
}

/// Runs a command line, program name first. The status is 0, 1 (findings) or 2 (could not run).
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    let outcome = match Arguments::parse_from(arguments).command {
        Command::Phrasing(command) => command.run(),
        Command::Rules(command) => command.run(),
        Command::Packs(command) => command.run(),
        Command::Corpora(command) => command.run(),
        Command::Learning(command) => command.run(),
        Command::Recordings(command) => command.run(),
        Command::Workbench(command) => command.run(),
    };
    outcome.unwrap_or_else(|error| {
        if is_closed_pipe(&error) {
            return ExitCode::SUCCESS;
        }
        let message = format!("{error:#}");
        // A rendered diagnostic brings its own heading.
        let heading =
            if message.starts_with("error") || message.starts_with("warning") { "" } else { "error: " };
        let _ = writeln!(io::stderr(), "{heading}{}", message.trim_end());
        ExitCode::from(2)
    })
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let mut causes = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    causes.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
