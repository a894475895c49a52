//! `rulec diff`: the junctures of a corpus that two versions of the rules label differently.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::ensure;

use super::counted;
use super::revision::at_revision;
use crate::check::{Diff, Group, Outcome, Subject};
use crate::cli::choice::PackChoice;
use crate::cli::corpora::CorpusArgs;
use crate::pack::Folder;
use crate::runtime::Options;

#[derive(clap::Args)]
pub struct Arguments {
    /// A pack or a .rules file; or a git revision, for NEW as it was then
    old: PathBuf,
    /// A pack or a .rules file [default: what the flags name, else the current folder]
    new: Option<PathBuf>,
    /// Text or a corpus; with labels, changes are counted as fixed or broken
    #[arg(long, value_name = "FILE", required = true)]
    corpus: Vec<PathBuf>,
    /// Leave the models out
    #[arg(long)]
    rules_only: bool,
    /// How many changes to show for each rule
    #[arg(long, value_name = "N", default_value_t = 10)]
    show: usize,
    /// Write every change as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    pack: PackChoice,
    #[command(flatten)]
    reading: CorpusArgs,
}

pub fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let choice = &arguments.pack;
    let subject = |path: &Path| -> anyhow::Result<Subject> {
        ensure!(path.exists(), "there is no {}", path.display());
        let is_pack = path.is_dir() || path.extension().is_some_and(|extension| extension == "pack");
        Ok(match is_pack {
            true => Subject::new(Folder::open(path)?, choice.rules.clone()),
            false if choice.is_given() => {
                Subject::new(choice.folder()?, [&[path.to_owned()], &choice.rules[..]].concat())
            }
            false => Subject::locate(path)?,
        })
    };
    let new = match &arguments.new {
        Some(path) => subject(path)?,
        None => Subject::new(choice.folder()?, choice.rules.clone()),
    };
    let load = |subject: &Subject| subject.folder.load(&subject.user);
    let old = if arguments.old.exists() {
        load(&subject(&arguments.old)?)?
    } else {
        at_revision(&new, &arguments.old.to_string_lossy())?
    };
    let new = load(&new)?;
    let mut diff = Diff::new(&old, &new, Options { rules_only: arguments.rules_only, ..Options::default() });
    for path in &arguments.corpus {
        for utterance in arguments.reading.open_unlabelled(path)? {
            let utterance = utterance?;
            [&old, &new].into_iter().try_for_each(|pack| crate::cli::choice::accept(pack, &utterance))?;
            diff.add(utterance);
        }
    }
    let (groups, scores) = (diff.groups(), diff.scores());
    let sum = |count: fn(&Group) -> usize| groups.iter().map(count).sum::<usize>();
    let (changed, fixed, broken) = (sum(|it| it.changes.len()), sum(|it| it.fixed), sum(|it| it.broken));
    let mut out = BufWriter::new(io::stdout().lock());
    if arguments.json {
        let junctures = diff.junctures;
        let all = serde_json::json!({ "junctures": junctures, "changed": changed, "fixed": fixed, "broken": broken, "f1": scores, "groups": groups });
        writeln!(out, "{all}")?;
    } else {
        let judged = |fixed, broken| {
            if scores.is_empty() { String::new() } else { format!(": {fixed} fixed, {broken} broken") }
        };
        for group in &groups {
            write_group(&mut out, group, &judged(group.fixed, group.broken), arguments.show)?;
        }
        writeln!(
            out,
            "{changed} of {} changed{}",
            counted(diff.junctures, "juncture"),
            judged(fixed, broken)
        )?;
        for score in &scores {
            writeln!(
                out,
                "F1 of {} or more: {:.2} -> {:.2} ({:+.2})",
                score.level.name(),
                score.old,
                score.new,
                score.new - score.old
            )?;
        }
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}

fn write_group(out: &mut impl Write, group: &Group, judged: &str, show: usize) -> io::Result<()> {
    let heading = match (&group.old_rule, &group.new_rule) {
        (None, None) => "no rule".to_owned(),
        (None, Some(new)) => format!("now {new}"),
        (Some(old), None) => format!("no longer {old}"),
        (Some(old), Some(new)) if old == new => format!("still {new}"),
        (Some(old), Some(new)) => format!("now {new}, no longer {old}"),
    };
    writeln!(out, "{heading} ({}{judged})", counted(group.changes.len(), "change"))?;
    for change in group.changes.iter().take(show) {
        let outcome = match change.outcome {
            Outcome::Fixed => ", fixed",
            Outcome::Broken => ", broken",
            Outcome::Changed => "",
        };
        writeln!(
            out,
            "  {} _ {}\n      {} -> {}{outcome} ({})",
            change.left, change.right, change.old.label, change.new.label, change.id
        )?;
    }
    if group.changes.len() > show {
        writeln!(out, "  and {} more", group.changes.len() - show)?;
    }
    writeln!(out)
}
