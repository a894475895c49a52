//! `rulec review`: steps through the changes to snapshots.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;

use super::{counted, subjects};
use crate::check::{self, SnapshotChange};
use crate::cli::choice::PackChoice;
use crate::cli::print;

#[derive(clap::Args)]
pub struct Arguments {
    /// Packs, or folders that hold them [default: the current folder]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Accept every change without asking
    #[arg(long)]
    accept: bool,
    #[command(flatten)]
    pack: PackChoice,
}

#[derive(Clone, Copy, PartialEq)]
enum Answer {
    Yes,
    No,
    All,
    Quit,
}

pub fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let mut subjects = subjects(&arguments.paths, &arguments.pack)?;
    subjects.retain(|subject| subject.folder.path.is_some() && subject.user.is_empty());
    ensure!(
        !subjects.is_empty(),
        "snapshots are kept in a pack's folder, beside tests/*.txt: name such a folder, with no --rules"
    );
    let mut answer = if arguments.accept { Answer::All } else { Answer::No };
    let (mut accepted, mut left) = (0, 0);
    for subject in subjects {
        for mut snapshot in check::snapshots(&subject.folder.load(&[])?)? {
            let source = snapshot.source.clone();
            accepted += snapshot.accept(|change| {
                if matches!(answer, Answer::Yes | Answer::No) {
                    let place =
                        format!("{}:{}", source.path.display(), source.position(change.bytes.start).0);
                    answer = ask(&place, change).unwrap_or(Answer::Quit);
                }
                matches!(answer, Answer::Yes | Answer::All)
            })?;
            left += snapshot.changes().count();
        }
    }
    let mut out = print::findings();
    writeln!(out, "accepted {}; {left} left", counted(accepted, "change"))?;
    out.flush()?;
    Ok(ExitCode::from(u8::from(left > 0)))
}

fn ask(place: &str, change: &SnapshotChange) -> io::Result<Answer> {
    let mut out = io::stdout().lock();
    writeln!(out, "{place}: {}\n{}", change.text, change.lines().join("\n"))?;
    loop {
        write!(out, "accept? [y]es, [n]o, [a]ll, [q]uit: ")?;
        out.flush()?;
        let line = io::stdin().lines().next().transpose()?.unwrap_or_else(|| "q".to_owned());
        writeln!(out)?;
        return Ok(match line.trim().to_lowercase().as_str() {
            "y" | "yes" => Answer::Yes,
            "n" | "no" => Answer::No,
            "a" | "all" => Answer::All,
            "q" | "quit" => Answer::Quit,
            _ => continue,
        });
    }
}
