//! Commands that guard and explain rules.

mod check;
mod diff;
mod explain;
mod fmt;
mod review;
mod revision;

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;

use crate::check::Subject;
use crate::cli::choice::PackChoice;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Compile and lint rules, run their examples and compare the snapshots
    Check(check::Arguments),
    /// Accept or reject the changes to a pack's snapshots
    Review(review::Arguments),
    /// Lay out .rules files in the standard way
    Fmt(fmt::Arguments),
    /// Say why each juncture got its label, or why a rule did not apply
    Explain(explain::Arguments),
    /// Show what a change to the rules does to a corpus
    Diff(diff::Arguments),
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Command::Check(arguments) => check::run(arguments),
            Command::Review(arguments) => review::run(arguments),
            Command::Fmt(arguments) => fmt::run(arguments),
            Command::Explain(arguments) => explain::run(arguments),
            Command::Diff(arguments) => diff::run(arguments),
        }
    }
}

/// What the paths and flags name. With `--lang` or `--pack`, the paths are rules to put in front.
fn subjects(paths: &[PathBuf], choice: &PackChoice) -> anyhow::Result<Vec<Subject>> {
    if choice.is_given() {
        let (folder, user) = (choice.folder()?, [paths, &choice.rules].concat());
        for path in &user {
            ensure!(
                path.is_file(),
                "{} is not a file: with --lang, --pack or --rules, name .rules files",
                path.display()
            );
        }
        return Ok(vec![Subject::new(folder, user)]);
    }
    let here = [PathBuf::from(".")];
    let subjects = Subject::gather(if paths.is_empty() { &here } else { paths })?;
    ensure!(!subjects.is_empty(), "there is no pack and no .rules file here; name one, or give --lang");
    Ok(subjects)
}

fn wants_colour() -> bool {
    io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// "1 rule", "2 rules".
fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
