//! `rulec learn`: rules from a corpus, or suggestions for a pack.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use super::study::Study;
use crate::cli::print::print_json;
use crate::corpus::Labelled;
use crate::eval::Counts;
use crate::files;
use crate::learn::{Advice, Learner, Method, Notes};
use crate::pack::Pack;

/// How many suggestions a linguist will weigh at a sitting.
const SUGGESTIONS: usize = 8;

#[derive(clap::Args)]
pub struct Arguments {
    /// The learner
    #[arg(long, value_enum, default_value_t, ignore_case = true, conflicts_with = "suggest")]
    method: Method,
    /// The .rules file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The most rules to write [default: 100, or 8 suggestions]
    #[arg(long, value_name = "N")]
    max_rules: Option<NonZeroUsize>,
    /// Find the few rules that would mend most of what the pack gets wrong
    #[arg(long, conflicts_with = "unweighted")]
    suggest: bool,
    /// Mend what the pack's rules get wrong, leaving its model out
    #[arg(long, requires = "suggest")]
    rules_only: bool,
    /// Print the suggestions and their figures as JSON
    #[arg(long, requires = "suggest")]
    json: bool,
    #[command(flatten)]
    study: Study,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let study = &arguments.study;
    let output = arguments.output.as_deref().filter(|path| path.as_os_str() != "-");
    study.check_output(output, &[])?;
    let pack = study.choice.load()?;
    let corpus = study.read(&pack, &study.corpora)?;
    let (text, summary) = if arguments.suggest {
        suggest(arguments, &pack, &corpus)?
    } else {
        learn(arguments, &pack, &corpus)?
    };
    match output {
        Some(path) => files::replace(path, text)?,
        None if arguments.json => {}
        None => io::stdout().write_all(text.as_bytes())?,
    }
    eprintln!("{summary}");
    Ok(())
}

/// The file's text, and a line about it.
fn learn(arguments: &Arguments, pack: &Pack, corpus: &[Labelled]) -> anyhow::Result<(String, String)> {
    let study = &arguments.study;
    let most = arguments.max_rules.map_or(Learner::default().max_rules, NonZeroUsize::get);
    let learned = study.learner(arguments.method, most).learn(study.table(pack, corpus)?, pack, corpus)?;
    let table = &learned.table;
    let level = table.main_level();
    let mut counts = Counts::default();
    for (&gold, guess) in table.gold.iter().zip(learned.list.predict(table, &table.all().rows)) {
        let [gold, guess] = [gold, guess].map(|class| table.classes[usize::from(class)].level >= level);
        counts.add(gold, guess);
    }
    let (method, junctures) = (arguments.method.title(), table.gold.len());
    let language = &pack.manifest().language;
    let heading = format!(
        "Learned by {method} from {junctures} junctures of {}{}.\n\
         The first rule that matches decides. Coverage and precision are on those same junctures.",
        study.names(),
        if language.is_empty() { String::new() } else { format!(", with the tags of the `{language}` pack") }
    );
    let text = learned.write(pack, &Notes { heading: &heading, examples: Some(corpus) })?;
    let summary = match learned.list.rules.len() {
        0 if most > 1 => format!(
            "warning: {method} found no rule that holds beyond chance in {junctures} junctures; \
             add utterances, or try another --method"
        ),
        rules => format!(
            "{method} learned {} {}. On the same junctures, F1 is {:.1} for {} or more.",
            rules + 1,
            if rules == 0 { "rule" } else { "rules" },
            counts.f1(),
            level.name()
        ),
    };
    let breaks = corpus.iter().flat_map(|one| &one.utterance.breaks).filter(|found| found.level >= level);
    Ok(match (breaks.count() as u64).saturating_sub(counts.gold) {
        0 => (text, summary),
        left => (
            text,
            format!(
                "{summary}\nnote: {left} breaks are left out, at sentence ends or inside the pack's words"
            ),
        ),
    })
}

/// The suggestions as a file's text, and a line about them.
fn suggest(arguments: &Arguments, pack: &Pack, corpus: &[Labelled]) -> anyhow::Result<(String, String)> {
    let study = &arguments.study;
    let table = study.table_of_all_labels(pack, corpus)?;
    let advice = Advice {
        level: study.level.unwrap_or(table.main_level()),
        rules_only: arguments.rules_only || pack.model().is_none(),
        max_rules: arguments.max_rules.map_or(SUGGESTIONS, NonZeroUsize::get),
        seed: study.seed,
    };
    let found = advice.suggest(table, pack, corpus)?;
    if arguments.json {
        print_json(&mut io::stdout(), &found)?;
    }
    let who = if advice.rules_only { "the pack's rules get" } else { "the pack gets" };
    let today = format!(
        "Of {} held-back junctures, {who} {} wrong: F1 is {:.1} for {} or more.",
        found.junctures,
        found.mistakes,
        found.f1,
        advice.level.name()
    );
    let outcome = match found.rules.last() {
        None => "No short rule mends more of them than chance would.".to_owned(),
        Some(last) => {
            let (fixes, breaks) =
                found.rules.iter().fold((0, 0), |sum, r| (sum.0 + r.fixes, sum.1 + r.breaks));
            format!("Together the suggestions fix {fixes} and break {breaks}, and F1 becomes {:.1}.", last.f1)
        }
    };
    let heading = format!(
        "Suggested from {}, to stand in front of the pack's rules.\n{today}\n{outcome}",
        study.names()
    );
    Ok((found.file(&heading), format!("{today}\n{outcome}")))
}
