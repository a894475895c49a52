//! `rulec label`: breaks from recordings and their alignments.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{anyhow, ensure};

use super::gather::Sources;
use crate::acoustic::{Labeller, describe};
use crate::automaton::Matcher;
use crate::cli::choice::PackChoice;
use crate::cli::corpora::{CorpusArgs, Output};
use crate::corpus::{Format, Labelled, as_text_cell};
use crate::eval::Report;
use crate::files;
use crate::learn::Apprentice;
use crate::pack::Pack;
use crate::text::{Level, MEASURES};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    sources: Sources,
    /// The format to write, such as jsonl or textgrid [default: by the output's name, else jsonl]
    #[arg(long, value_name = "FORMAT", ignore_case = true, conflicts_with_all = ["learn", "folds"])]
    to: Option<Format>,
    /// The file to write, or the folder for TextGrids [default: standard output]
    #[arg(short, long, value_name = "PATH", conflicts_with_all = ["learn", "folds"])]
    output: Option<PathBuf>,
    /// Replace files that are already there
    #[arg(long)]
    force: bool,
    /// Also write every measure of every syllable or word, as CSV
    #[arg(long, value_name = "FILE")]
    measures: Option<PathBuf>,
    /// Learn a labeller from labelled recordings, and write its rules here
    #[arg(long, value_name = "FILE")]
    learn: Option<PathBuf>,
    /// Score what can be learned from labelled recordings, by K-fold cross-validation
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u8).range(2..))]
    folds: Option<u8>,
    /// The most rules that a learned labeller may have
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u16).range(2..))]
    max_rules: u16,
    /// How many threads to use [default: one a core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    #[command(flatten)]
    pack: PackChoice,
    #[command(flatten)]
    corpus: CorpusArgs,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let Arguments { sources, learn, measures, pack: choice, corpus, .. } = arguments;
    let inputs =
        sources.inputs.iter().chain(&sources.audio).chain(&sources.labels).chain(&corpus.transcripts);
    let inputs: Vec<_> = inputs.chain(&choice.rules).collect();
    let output = |path, format| Output { path, format, inputs: inputs.clone(), replace: arguments.force };
    let labels = output(arguments.output.as_deref(), arguments.to);
    [&labels, &output(learn.as_deref(), None), &output(measures.as_deref(), None)]
        .into_iter()
        .try_for_each(Output::check)?;
    ensure!(
        measures.is_none() || (measures != learn && *measures != arguments.output),
        "`--measures` needs a file of its own"
    );
    if let Some(threads) = arguments.threads {
        // Where a host program has made the pool already, its size stands.
        rayon::ThreadPoolBuilder::new().num_threads(threads.get()).build_global().ok();
    }
    // The user's rules are the labeller's, not the text pack's.
    let pack = PackChoice { rules: Vec::new(), ..choice.clone() }.load()?;
    let labeller = Labeller::new(&pack, &choice.rules).map_err(|errors| anyhow!(errors))?;
    let learning = learn.is_some() || arguments.folds.is_some();
    let described = describe(sources.recordings(corpus, &pack.manifest().text, learning)?, &pack);
    if let Some(path) = measures {
        write_measures(path, &described)?;
    }
    if learning {
        run_learner(arguments, &pack, described)?;
    } else {
        if labeller.is_general && choice.rules.is_empty() {
            eprintln!(
                "note: this pack has no labeller, so general rules of pause, length and pitch are used; `--learn` makes one"
            );
        }
        let mut matcher = Matcher::default();
        let written = labels.write(described.into_iter().map(|one| Ok(labeller.label(one, &mut matcher))))?;
        if corpus.skipped() > 0 || arguments.output.is_some() {
            eprintln!("{written} utterances labelled, {} left out", corpus.skipped());
        }
    }
    Ok(ExitCode::from(u8::from(corpus.skipped() > 0)))
}

fn run_learner(arguments: &Arguments, pack: &Pack, described: Vec<Labelled>) -> anyhow::Result<()> {
    let apprentice = Apprentice::new(described, arguments.max_rules.into())?;
    if let Some(folds) = arguments.folds {
        let mut out = io::stdout().lock();
        let trials = apprentice.cross_validate(folds.into())?;
        writeln!(out, "F1 by {folds}-fold cross-validation on {} utterances\n", apprentice.held_out())?;
        writeln!(out, "{:34} {:>6} {:>6} {:>6}", "", ">=1", ">=2", ">=3")?;
        for (name, (tally, _)) in &trials {
            let [word, minor, major] = Report::LEVELS.map(|level| tally.f1(level, false));
            writeln!(out, "{name:34} {word:6.1} {minor:6.1} {major:6.1}")?;
        }
        let levels = [Level::None, Level::Word, Level::Minor, Level::Major];
        let heads = levels.map(|level| format!(" {:>12}", level.name()));
        writeln!(out, "\n{:34}{}", "Precision and recall of each label", heads.concat())?;
        for (name, (_, confusion)) in &trials {
            let counts = levels.map(|level| confusion.counts(&level.into()));
            let cells = counts.map(|counts| format!("  {:5.1} {:5.1}", counts.precision(), counts.recall()));
            writeln!(out, "{name:34}{}", cells.concat())?;
        }
    }
    if let Some(path) = &arguments.learn {
        files::replace(path, apprentice.rules(&pack.manifest().language)?)?;
        eprintln!("wrote {}; label with `--rules {0}`", path.display());
    }
    Ok(())
}

fn write_measures(path: &Path, described: &[Labelled]) -> anyhow::Result<()> {
    files::replace_with(path, |file| {
        let mut rows = csv::Writer::from_writer(file);
        rows.write_record(["id", "at", "word", "upos"].iter().chain(MEASURES))?;
        for Labelled { utterance, sentences, gold } in described {
            let words = sentences
                .iter()
                .flat_map(|sentence| sentence.words.iter().map(|word| (sentence.spelling(word), word)));
            for ((spelling, word), gold) in words.zip(gold.iter().flatten()) {
                let texts = [&utterance.name(), &gold.label.at.to_string(), spelling, &word.upos]
                    .map(|text| as_text_cell(text).into_owned());
                let numbers = word
                    .sound
                    .iter()
                    .map(|value| if value.is_nan() { String::new() } else { (*value as i64).to_string() });
                rows.write_record(texts.into_iter().chain(numbers))?;
            }
        }
        Ok(rows.flush()?)
    })
}
