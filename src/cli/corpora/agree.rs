//! `rulec agree`: how well labellers agree, where they do not, and their labels merged.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;

use super::{CorpusArgs, Output};
use crate::cli::choice::PackChoice;
use crate::corpus::Format;
use crate::eval::{Agreement, Dispute, Panel, Scale};
use crate::text::Splitter;

#[derive(clap::Args)]
pub struct Arguments {
    /// A corpus for each labeller, or one in which `speaker` names them
    #[arg(value_name = "CORPUS", required = true)]
    inputs: Vec<PathBuf>,
    /// Write every figure as JSON
    #[arg(long)]
    json: bool,
    /// How many of the most disputed junctures to list
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: usize,
    /// Write the merged corpus here
    #[arg(short, long, value_name = "PATH", visible_alias = "merge")]
    output: Option<PathBuf>,
    /// The merged corpus's format [default: by its name, else jsonl]
    #[arg(long, value_name = "FORMAT", ignore_case = true, requires = "output")]
    to: Option<Format>,
    /// How many labellers a merged break needs [default: more than half]
    #[arg(long, value_name = "N", requires = "output")]
    quorum: Option<NonZeroUsize>,
    #[command(flatten)]
    pack: PackChoice,
    #[command(flatten)]
    corpus: CorpusArgs,
}

#[derive(serde::Serialize)]
struct Json<'a> {
    utterances: usize,
    /// With every label told apart.
    #[serde(flatten)]
    finest: &'a Agreement,
    scales: BTreeMap<u8, &'a Agreement>,
    disputed: &'a [Dispute],
    /// The utterances that only one person labelled.
    unmatched: usize,
}

pub fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let Arguments { inputs, output, pack, corpus, .. } = &arguments;
    let protected = inputs.iter().chain(&corpus.transcripts).chain(&pack.rules).collect();
    let merged = Output { path: output.as_deref(), format: arguments.to, inputs: protected, replace: true };
    merged.check()?;
    let splitter = if pack.is_given() { pack.load()?.splitter().clone() } else { Splitter::default() };
    let read =
        |(name, path): (String, &PathBuf)| Ok((name, corpus.open_gold(path)?.collect::<Result<_, _>>()?));
    let panel = Panel::new(
        names(inputs).into_iter().zip(inputs).map(read).collect::<anyhow::Result<_>>()?,
        &splitter,
    );
    let scales = Scale::ALL.map(|scale| panel.agreement(scale));
    ensure!(
        scales[0].junctures > 0,
        "no text was labelled by two people; give a corpus for each labeller, one corpus in which `speaker` names \
         them, or a table with `--column A,B,C`"
    );
    let quorum = arguments.quorum.map(NonZeroUsize::get);
    ensure!(
        quorum <= Some(panel.labellers.len()),
        "`--quorum` is more than the {} labellers",
        panel.labellers.len()
    );
    for (labeller, utterance) in &panel.alone {
        eprintln!(
            "warning: only {} labelled the words of {}, so it is not compared",
            panel.labellers[*labeller],
            utterance.name()
        );
    }
    if let Some(path) = output {
        eprintln!(
            "{} merged utterances written to {}",
            merged.write(panel.merged(quorum).map(Ok))?,
            path.display()
        );
    }
    let (mut out, disputed) = (io::stdout().lock(), panel.disputes(arguments.top));
    if arguments.json {
        let by_levels = Scale::ALL.map(Scale::levels).into_iter().zip(&scales).collect();
        let json = Json {
            utterances: panel.shared(),
            finest: &scales[0],
            scales: by_levels,
            disputed: &disputed,
            unmatched: panel.alone.len(),
        };
        writeln!(out, "{}", serde_json::to_string(&json)?)?;
    } else {
        write(&mut out, &panel, &scales, &disputed)?;
    }
    Ok(ExitCode::SUCCESS)
}

/// What to call each corpus's labeller: its file's name where those differ, else its path.
fn names(paths: &[PathBuf]) -> Vec<String> {
    let stem = |path: &PathBuf| {
        path.file_name().unwrap_or_default().to_string_lossy().split('.').next().unwrap_or("").to_owned()
    };
    let stems: Vec<String> = paths.iter().map(stem).collect();
    let distinct = stems.iter().enumerate().all(|(i, stem)| !stem.is_empty() && !stems[..i].contains(stem));
    if distinct { stems } else { paths.iter().map(|path| path.display().to_string()).collect() }
}

fn write(
    out: &mut impl Write,
    panel: &Panel,
    scales: &[Agreement; 3],
    disputed: &[Dispute],
) -> io::Result<()> {
    let finest = &scales[0];
    writeln!(
        out,
        "{} labellers, {} utterances, {} junctures.\n",
        panel.labellers.len(),
        panel.shared(),
        finest.junctures
    )?;
    let width = panel.labellers.iter().map(|name| name.chars().count() + 2).max().unwrap_or(0).max(22);
    writeln!(out, "{:width$} {:>9} {:>9} {:>9}", "", "6 levels", "3 levels", "2 levels")?;
    let mut row = |name: &str, value: &dyn Fn(&Agreement) -> Option<String>| {
        let [six, three, two] = scales.each_ref().map(|scale| value(scale).unwrap_or_else(|| "-".to_owned()));
        writeln!(out, "{name:width$} {six:>9} {three:>9} {two:>9}")
    };
    let per_cent = |share: f64| format!("{:.1}%", 100.0 * share);
    row("pairwise agreement", &|scale| Some(format!("{:.3}", scale.pairwise)))?;
    row("kappa", &|scale| scale.kappa.map(|kappa| format!("{kappa:.3}")))?;
    for (i, step) in finest.cumulative.iter().enumerate() {
        let name = match step.at_least {
            _ if i == 0 => "all agree".to_owned(),
            Some(at_least) => format!("at least {at_least} agree"),
            None => format!("at most {i} disagree"),
        };
        row(&name, &|scale| Some(per_cent(scale.cumulative[i].rate)))?;
    }
    row(&format!("\n{:width$}", "With the majority"), &|_| Some(String::new()))?;
    for (i, name) in panel.labellers.iter().enumerate() {
        row(&format!("  {name}"), &|scale| scale.labellers[i].accuracy.map(per_cent))?;
    }
    if !disputed.is_empty() {
        writeln!(out, "\nMost disputed")?;
    }
    for Dispute { id, context, votes, .. } in disputed {
        let camps: Vec<_> =
            votes.iter().map(|(label, names)| format!("{label}: {}", names.join(", "))).collect();
        writeln!(out, "  {id}: {context}\n      {}", camps.join("; "))?;
    }
    Ok(())
}
