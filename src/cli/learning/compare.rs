//! `rulec compare`: learners, rules and models in one table.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use indicatif::{ProgressBar, ProgressStyle};

use super::study::Study;
use crate::cli::print::{print_json, print_table};
use crate::eval::chart::{self, Bar};
use crate::files;
use crate::learn::{Comparison, Method, Score, Split, System, Trial};

#[derive(clap::Args)]
pub struct Arguments {
    /// The folds of cross-validation
    #[arg(short = 'k', long, value_name = "K", default_value_t = 5, value_parser = clap::value_parser!(u16).range(2..))]
    folds: u16,
    /// Train on all of CORPUS and score on this one, in place of cross-validation
    #[arg(long, value_name = "OTHER", conflicts_with = "folds")]
    test: Vec<PathBuf>,
    /// The systems to compare; `logistic` stands for all seven [default: all]
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = systems(), ignore_case = true)]
    systems: Vec<Vec<System>>,
    /// Hold C4.5, CART and RIPPER to this many rules, as `rulec learn` does [default: no limit]
    #[arg(long, value_name = "N")]
    max_rules: Option<NonZeroUsize>,
    /// Draw each system's F1 and interval into this SVG file
    #[arg(long, value_name = "FILE", visible_alias = "chart")]
    svg: Option<PathBuf>,
    /// Print every figure as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    study: Study,
}

fn systems() -> impl TypedValueParser<Value = Vec<System>> {
    let names = System::ALL.map(|(_, name, _)| name).into_iter().chain(["logistic"]);
    PossibleValuesParser::new(names).map(|wanted| {
        let named = System::ALL.into_iter().filter(|(_, name, _)| name.starts_with(&wanted.to_lowercase()));
        named.map(|(system, ..)| system).collect()
    })
}

pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let study = &arguments.study;
    study.check_output(arguments.svg.as_deref(), &arguments.test)?;
    let pack = study.choice.load()?;
    let mut corpus = study.read(&pack, &study.corpora)?;
    let split = if arguments.test.is_empty() {
        Split::Folds(arguments.folds.into())
    } else {
        Split::TestFrom(corpus.len())
    };
    corpus.extend(study.read(&pack, &arguments.test)?);
    let wanted = arguments.systems.concat();
    let systems = System::ALL.map(|(system, ..)| system).into_iter();
    let systems: Vec<System> =
        systems.filter(|system| wanted.is_empty() || wanted.contains(system)).collect();
    let learner = study.learner(Method::default(), arguments.max_rules.map_or(usize::MAX, NonZeroUsize::get));
    let trial =
        Trial { systems: &systems, features: &study.features(&corpus), split, level: study.level, learner };

    let style = ProgressStyle::with_template("{pos}/{len} {msg}")?;
    let progress = ProgressBar::new(systems.len() as u64).with_style(style);
    let comparison = trial.run(&pack, &corpus, |system| {
        progress.inc(1);
        progress.set_message(system.names().1);
    });
    progress.finish_and_clear();
    let comparison = comparison?;
    if comparison.overlap > 0 {
        eprintln!(
            "note: the test corpus has the text of {} utterances, which were not trained on",
            comparison.overlap
        );
    }
    if let Some(path) = &arguments.svg {
        let bar = |score: &Score| Bar {
            name: score.title.into(),
            value: score.rates.f1,
            interval: Some(score.interval),
        };
        let bars: Vec<Bar> = comparison.systems.iter().map(bar).collect();
        let axis = format!("F1 for {} or more, with its 95% interval", comparison.level.name());
        files::replace(path, chart::bars(&method(&comparison), &axis, &bars)?)?;
    }
    let out = &mut io::stdout().lock();
    if arguments.json { print_json(out, &comparison) } else { Ok(print(out, &comparison)?) }
}

fn method(comparison: &Comparison) -> String {
    match comparison.folds {
        Some(folds) => format!("{folds}-fold cross-validation on {} utterances", comparison.utterances),
        None => format!("Scored on {} utterances of the test corpus", comparison.utterances),
    }
}

fn print(out: &mut dyn Write, comparison: &Comparison) -> io::Result<()> {
    let (junctures, level) = (comparison.junctures, comparison.level.name());
    writeln!(out, "{} ({junctures} junctures): breaks of {level} or more\n", method(comparison))?;
    let row = |score: &Score| {
        let figure = |figure: f64| format!("{figure:.1}");
        let interval = format!("{:.1}-{:.1}", score.interval[0], score.interval[1]);
        let rest = [
            score.rates.precision,
            score.rates.recall,
            score.bare_f1,
            score.junctures_correct,
            score.false_breaks,
        ];
        [score.title.to_owned(), figure(score.rates.f1), interval]
            .into_iter()
            .chain(rest.map(figure))
            .collect()
    };
    let headings = ["System", "F1", "95%", "Precision", "Recall", "Bare F1", "Correct", "False"];
    print_table(out, &headings, 1, &comparison.systems.iter().map(row).collect::<Vec<_>>())?;
    writeln!(
        out,
        "\nBare F1 is at junctures with no punctuation. Correct and False are shares of all junctures."
    )
}
