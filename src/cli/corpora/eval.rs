//! `rulec eval`: a pack's breaks, or a file of predictions, against a corpus's.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, bail, ensure};
use rayon::prelude::*;

use super::{CorpusArgs, protect_inputs, protect_other_kinds, scores};
use crate::cli::choice::PackChoice;
use crate::corpus::{self, Format, Labelled, Utterance};
use crate::eval::{Report, Scorer};
use crate::files;
use crate::pack::Pack;
use crate::runtime::{Decider, Options};
use crate::text::{Level, Splitter};
use crate::train::{read_treebank, score_analyser};

/// How many utterances are phrased at a time, across the cores.
const BATCH: usize = 1024;

#[derive(clap::Args)]
pub struct Arguments {
    /// The labelled corpus; or a treebank with no breaks, to score the analyser
    #[arg(value_name = "CORPUS")]
    gold: PathBuf,
    /// Another system's breaks for the same utterances in the same order, to score in place of a pack's
    #[arg(conflicts_with_all = ["rate", "rules_only"])]
    predicted: Option<PathBuf>,
    /// The speaking rate: 1 is normal, higher has fewer breaks
    #[arg(long, value_name = "R")]
    rate: Option<f32>,
    /// Score the rules without the model
    #[arg(long)]
    rules_only: bool,
    /// Write every score as JSON
    #[arg(long)]
    json: bool,
    /// Draw precision against recall, as SVG
    #[arg(long, value_name = "FILE", alias = "svg")]
    curve: Option<PathBuf>,
    #[command(flatten)]
    pack: PackChoice,
    #[command(flatten)]
    corpus: CorpusArgs,
}

pub fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let Arguments { gold, predicted, curve, pack, corpus, .. } = &arguments;
    if let Some(curve) = curve {
        protect_inputs(
            curve,
            [gold]
                .into_iter()
                .chain(predicted)
                .chain(&pack.rules)
                .chain(&pack.pack)
                .chain(&corpus.transcripts),
        )?;
        protect_other_kinds(curve, "svg", || {
            std::fs::read_to_string(curve).is_ok_and(|old| old.starts_with("<svg"))
        })?;
    }
    let scorer = match predicted {
        Some(predicted) => score_file(&arguments, predicted)?,
        None => {
            let pack = pack.load()?;
            let is_treebank = |error: &anyhow::Error| {
                error.downcast_ref().is_some_and(corpus::Error::is_plain_treebank)
                    && gold.is_file()
                    && curve.is_none()
            };
            match score_pack(&arguments, &pack) {
                Err(error) if is_treebank(&error) => return score_analysis(&arguments, &pack),
                scored => scored?,
            }
        }
    };
    let report = scorer.report();
    ensure!(
        report.junctures > 0,
        "{} has no juncture to score: it needs an utterance of two words or more",
        gold.display()
    );
    if let Some(path) = curve {
        draw(&scorer, &report, gold, path)?;
    }
    let mut out = io::stdout().lock();
    match arguments.json {
        true => writeln!(out, "{}", serde_json::to_string(&report)?)?,
        false => scores::write(&mut out, &report)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn scorer_for(pack: Option<&Pack>) -> Scorer {
    let mut scorer = Scorer::default();
    scorer.minor_is_unheard =
        pack.and_then(Pack::model).is_some_and(|model| !model.states.levels().contains(&Level::Minor));
    scorer
}

fn score_pack(arguments: &Arguments, pack: &Pack) -> anyhow::Result<Scorer> {
    let options =
        Options { rate: arguments.rate.unwrap_or(1.0), rules_only: arguments.rules_only }.checked()?;
    let (mut scorer, mut utterances) = (scorer_for(Some(pack)), arguments.corpus.open_gold(&arguments.gold)?);
    loop {
        let batch: Vec<Utterance> = utterances.by_ref().take(BATCH).collect::<Result<_, _>>()?;
        if batch.is_empty() {
            return Ok(scorer);
        }
        batch.iter().try_for_each(|utterance| crate::cli::choice::accept(pack, utterance))?;
        let phrase = |decider: &mut Decider, utterance| {
            let mut labelled = Labelled::analyse(utterance, decider);
            (labelled.predict(decider, &options), labelled)
        };
        let phrased: Vec<_> =
            batch.into_par_iter().with_min_len(64).map_init(|| Decider::new(pack), phrase).collect();
        for (predicted, labelled) in &phrased {
            scorer.add(&labelled.utterance, predicted, &labelled.sentences);
        }
    }
}

/// A treebank that labels no breaks judges the pack's analyser.
fn score_analysis(arguments: &Arguments, pack: &Pack) -> anyhow::Result<ExitCode> {
    let path = &arguments.gold;
    let analyser = pack.analyser().with_context(|| {
        format!("{} labels no breaks, and the pack has no analyser to score on it", path.display())
    })?;
    let treebank = read_treebank(path, pack.manifest())?;
    ensure!(!treebank.is_empty(), "{} has no sentences", path.display());
    let scores = score_analyser(analyser, pack.splitter(), &treebank);
    let line = if arguments.json {
        serde_json::to_string(&scores)?
    } else {
        format!("No breaks are labelled, so this scores the analyser.\n{scores}")
    };
    writeln!(io::stdout(), "{line}")?;
    Ok(ExitCode::SUCCESS)
}

fn score_file(arguments: &Arguments, path: &Path) -> anyhow::Result<Scorer> {
    let Arguments { gold: gold_path, pack, corpus, .. } = arguments;
    let mut decider = pack.is_given().then(|| pack.load()).transpose()?.map(|pack| Decider::new(&pack));
    let splitter = Splitter::default();
    let (mut scorer, mut golds) =
        (scorer_for(decider.as_ref().map(Decider::pack)), corpus.open_gold(gold_path)?);
    // The flags describe the corpus; predictions in JSONL need none of them.
    let plain = CorpusArgs::default();
    let is_jsonl = Format::of_name(path) == Some(Format::Jsonl);
    let mut predictions = if is_jsonl { &plain } else { corpus }.open_gold(path)?;
    let (ours, theirs) = (gold_path.display(), path.display());
    loop {
        match (golds.next().transpose()?, predictions.next().transpose()?) {
            (None, None) => return Ok(scorer),
            (Some(gold), None) => {
                bail!("{theirs} ends before {} of {ours}; both need the same utterances", gold.name())
            }
            (None, Some(extra)) => {
                bail!("{ours} ends before {} of {theirs}; both need the same utterances", extra.name())
            }
            (Some(gold), Some(predicted)) => {
                ensure!(
                    Scorer::can_compare(&gold, &predicted),
                    "{} of {theirs} has other words than {} of {ours}; both need the same utterances in the same order",
                    predicted.name(),
                    gold.name(),
                );
                let sentences = match &mut decider {
                    Some(decider) => decider.sentences(&gold.text),
                    None => splitter.split(&gold.text),
                };
                scorer.add(&gold, &predicted, &sentences);
            }
        }
    }
}

fn draw(scorer: &Scorer, report: &Report, corpus: &Path, path: &Path) -> anyhow::Result<()> {
    let curves =
        scorer.curves.as_ref().context("a curve needs chances, and these predictions have no `odds`")?;
    let levels: Vec<_> =
        Report::LEVELS.into_iter().filter(|level| report.labelled_levels.contains(level)).collect();
    let (title, tally) = (corpus.file_name().unwrap_or_default().to_string_lossy(), scorer.tally());
    let svg = curves.svg(&title, &levels, |level, bare| tally.counts(level, bare))?;
    Ok(files::replace(path, svg)?)
}
