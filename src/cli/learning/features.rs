//! `rulec features`: which features and which window tell most about breaks.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::bail;
use serde::Serialize;

use super::study::Study;
use crate::cli::print::{print_json, print_table};
use crate::files;
use crate::learn::{self, Collocation, Feature, Method, Ranked, Step, Subset, Table, Variables};
use crate::text::Level;

/// What stands on the two sides of a collocation.
const PAIRS: [[&str; 2]; 2] = [["L1.last.tag", "R1.first.tag"], ["L1.form", "R1.form"]];
/// The same, for a treebank that has universal tags alone.
const UNIVERSAL: [&str; 2] = ["L1.upos", "R1.upos"];

#[derive(clap::Args)]
pub struct Arguments {
    /// The parts of the report to make [default: all]
    #[arg(long, value_enum, value_name = "PART", value_delimiter = ',')]
    only: Vec<Part>,
    /// The learner that the windows are tried with
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    method: Method,
    /// How many collocations of tags, and of words, to list for each label
    #[arg(long, value_name = "N", default_value_t = 5)]
    top: usize,
    /// Write the feature table to FILE.arff or FILE.csv, and make no report
    #[arg(long, value_name = "FILE", conflicts_with_all = ["only", "json"])]
    export: Option<PathBuf>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    study: Study,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Part {
    /// Every feature by its information gain
    Ranking,
    /// The correlation-based subset
    Subset,
    /// Features added one at a time, while a tree's F1 rises
    Stepwise,
    /// A learner's F1 with each window up to --window
    Windows,
    /// The pairs of tags and of words that go with each label
    Collocations,
}

#[derive(Serialize)]
struct Report {
    junctures: usize,
    level: Level,
    ranking: Option<Vec<Ranked>>,
    subset: Option<Subset>,
    stepwise: Option<Vec<Step>>,
    windows: Option<Vec<Step>>,
    collocations: Option<Vec<Collocation>>,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let study = &arguments.study;
    if let Some(path) = &arguments.export {
        return export(study, path);
    }
    let pack = study.choice.load()?;
    let corpus = study.read(&pack, &study.corpora)?;
    let table = study.table(&pack, &corpus)?;
    let (sample, level) = (table.all(), table.main_level());
    let wants = |part: Part| arguments.only.is_empty() || arguments.only.contains(&part);
    let variables = Variables::new(&sample);
    let learner = study.learner(arguments.method, usize::MAX);
    let collocations = || {
        let features: Vec<Feature> =
            PAIRS.iter().flatten().chain(&UNIVERSAL).copied().map(Feature::new).collect();
        let mut pairs = Table::extract(&pack, &corpus, &features)?;
        study.level.map(|level| pairs.merge_classes(level)).transpose()?;
        let tags = if pairs.column(PAIRS[0][0]).is_some() { PAIRS[0] } else { UNIVERSAL };
        anyhow::Ok(
            [tags, PAIRS[1]]
                .map(|[left, right]| learn::collocations(&pairs, left, right, arguments.top))
                .concat(),
        )
    };
    let report = Report {
        junctures: table.gold.len(),
        level,
        ranking: wants(Part::Ranking).then(|| variables.ranking()),
        subset: wants(Part::Subset).then(|| variables.subset()),
        stepwise: wants(Part::Stepwise).then(|| learn::stepwise(&sample, level, study.seed)).transpose()?,
        windows: wants(Part::Windows)
            .then(|| learn::sweep(&sample, study.window, level, &learner))
            .transpose()?,
        collocations: wants(Part::Collocations).then(collocations).transpose()?,
    };
    let out = &mut io::stdout().lock();
    if arguments.json { print_json(out, &report) } else { Ok(print(out, &report, &table, arguments.method)?) }
}

fn export(study: &Study, path: &Path) -> anyhow::Result<()> {
    let is_arff = match path.extension().map(|ending| ending.to_string_lossy().to_lowercase()).as_deref() {
        Some("arff") => true,
        Some("csv") => false,
        _ => bail!("cannot tell what to write to {}: end its name in .arff or .csv", path.display()),
    };
    study.check_output(Some(path), &[])?;
    let pack = study.choice.load()?;
    let corpus = study.read(&pack, &study.corpora)?;
    let table = study.table(&pack, &corpus)?;
    let sample = table.all();
    files::replace_with(path, |file| {
        if is_arff { learn::write_arff(&sample, file) } else { learn::write_csv(&sample, &corpus, file) }
    })?;
    eprintln!("Wrote {} junctures with {} features.", sample.rows.len(), sample.plain_columns().count());
    Ok(())
}

fn print(out: &mut dyn Write, report: &Report, table: &Table, method: Method) -> io::Result<()> {
    let counts = table.classes.iter().zip(table.counts(&table.all().rows));
    let counts: Vec<String> = counts.map(|(label, count)| format!("{count} {label}")).collect();
    writeln!(out, "{} junctures: {}", report.junctures, counts.join(", "))?;
    if let Some(ranking) = &report.ranking {
        writeln!(out, "\nInformation gain, in bits a juncture, and as symmetric uncertainty")?;
        let row = |(ranked, rank): (&Ranked, usize)| {
            let figures = [ranked.gain, ranked.symmetric_uncertainty].map(|figure| format!("{figure:.4}"));
            [[rank.to_string(), ranked.feature.clone()].as_slice(), &figures, &[ranked.values.to_string()]]
                .concat()
        };
        let rows: Vec<_> = ranking.iter().zip(1..).map(row).collect();
        print_table(out, &["", "Feature", "Gain", "SU", "Values"], 2, &rows)?;
    }
    if let Some(subset) = &report.subset {
        writeln!(out, "\nCorrelation-based subset, of merit {:.3}", subset.merit)?;
        subset.features.iter().try_for_each(|feature| writeln!(out, "  {feature}"))?;
    }
    let scores = format!("held-out scores for {} or more", report.level.name());
    let parts = [
        (&report.stepwise, format!("Stepwise selection: a small tree's {scores}"), "Feature added"),
        (&report.windows, format!("Window sizes: {}'s {scores}", method.title()), "Left,right"),
    ];
    for (steps, title, heading) in parts {
        let Some(steps) = steps else { continue };
        writeln!(out, "\n{title}")?;
        let row = |step: &Step| {
            let figures = [step.rates.precision, step.rates.recall, step.rates.f1].map(|x| format!("{x:.1}"));
            [step.name.clone()].into_iter().chain(figures).collect()
        };
        print_table(
            out,
            &[heading, "Precision", "Recall", "F1"],
            1,
            &steps.iter().map(row).collect::<Vec<_>>(),
        )?;
    }
    if let Some(collocations) = &report.collocations {
        writeln!(out, "\nCollocations of tags, then of words, by log-likelihood ratio")?;
        let row = |found: &Collocation| {
            let (pair, hits) =
                (format!("{} _ {}", found.left, found.right), format!("{}/{}", found.hits, found.total));
            vec![found.label.clone(), pair, hits, format!("{:.1}", found.ratio)]
        };
        print_table(
            out,
            &["Label", "Pair", "Times", "Ratio"],
            2,
            &collocations.iter().map(row).collect::<Vec<_>>(),
        )?;
    }
    Ok(())
}
