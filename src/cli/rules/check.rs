//! `rulec check`: everything that CI should ask of a pack or a rule file.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use super::{counted, subjects, wants_colour};
use crate::check::{self, Hits, Report, Totals};
use crate::cli::choice::PackChoice;
use crate::cli::corpora::CorpusArgs;
use crate::cli::print;
use crate::syntax::{self, Severity};

#[derive(clap::Args)]
pub struct Arguments {
    /// Packs, .rules files, or folders that hold them [default: the current folder]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Fail on warnings too
    #[arg(long, value_name = "WHAT", value_parser = ["warnings"])]
    deny: Option<String>,
    /// How to write the findings
    #[arg(long, value_enum, default_value_t = Format::Human)]
    format: Format,
    /// Count each rule's hits, and its precision where there are labels
    #[arg(long, value_name = "FILE")]
    corpus: Vec<PathBuf>,
    /// Leave out the notes
    #[arg(long, short)]
    quiet: bool,
    #[command(flatten)]
    pack: PackChoice,
    #[command(flatten)]
    reading: CorpusArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Human,
    Json,
    Github,
    Sarif,
}

pub fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let mut reports = Vec::new();
    for subject in subjects(&arguments.paths, &arguments.pack)? {
        let project = subject.load();
        let mut hits = project.pack.as_ref().filter(|_| !arguments.corpus.is_empty()).map(Hits::new);
        if let Some(hits) = &mut hits {
            for path in &arguments.corpus {
                for utterance in arguments.reading.open_unlabelled(path)? {
                    let utterance = utterance?;
                    project.pack.iter().try_for_each(|pack| crate::cli::choice::accept(pack, &utterance))?;
                    hits.add(utterance);
                }
            }
        }
        let mut report = Report::new(&project, hits.as_ref())?;
        report.diagnostics.retain(|diagnostic| !arguments.quiet || diagnostic.severity > Severity::Note);
        reports.push(report);
    }
    let totals = Totals::of(&reports);
    let mut out = print::findings();
    let written = match arguments.format {
        Format::Human => write_human(&mut out, &reports).and_then(|()| write_totals(&mut out, totals)),
        Format::Github => {
            write!(out, "{}", check::github(&reports)).and_then(|()| write_totals(&mut out, totals))
        }
        Format::Json => writeln!(out, "{:#}", check::json(&reports)),
        Format::Sarif => writeln!(out, "{:#}", check::sarif(&reports)),
    };
    written.and_then(|()| out.flush())?;
    Ok(ExitCode::from(u8::from(totals.errors > 0 || arguments.deny.is_some() && totals.warnings > 0)))
}

fn write_human(out: &mut impl Write, reports: &[Report]) -> io::Result<()> {
    for report in reports {
        write!(out, "{}", syntax::render(&report.diagnostics, &report.sources, wants_colour()))?;
        if !report.hits.is_empty() {
            writeln!(out, "{:>8}  {:>9}  rule", "hits", "precision")?;
            for rule in &report.hits {
                let precision = rule.precision.map_or("-".to_owned(), |precision| format!("{precision:.1}%"));
                writeln!(out, "{:>8}  {precision:>9}  {}", rule.hits, rule.rule)?;
            }
            writeln!(out)?;
        }
    }
    Ok(())
}

fn write_totals(out: &mut impl Write, totals: Totals) -> io::Result<()> {
    let [rules, examples, sentences, errors, warnings] = [
        (totals.rules, "rule"),
        (totals.examples, "example"),
        (totals.sentences, "test sentence"),
        (totals.errors, "error"),
        (totals.warnings, "warning"),
    ]
    .map(|(count, noun)| counted(count, noun));
    writeln!(out, "checked {rules}, {examples} and {sentences}: {errors}, {warnings}")
}
