//! `rulec audit`: the labels of a corpus that are probably mistakes, likeliest first.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;
use rayon::prelude::*;

use super::CorpusArgs;
use crate::cli::choice::PackChoice;
use crate::cli::print;
use crate::eval::{Auditor, Finding, Reason};
use crate::runtime::Decider;

#[derive(clap::Args)]
pub struct Arguments {
    /// The labelled corpus
    #[arg(value_name = "CORPUS")]
    input: PathBuf,
    /// How sure the model must be that a label is wrong
    #[arg(long, value_name = "P", default_value_t = 0.97)]
    confidence: f32,
    /// List only this many
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    /// Write the findings as JSON
    #[arg(long)]
    json: bool,
    /// Exit with 1 if a label contradicts a must rule
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    pack: PackChoice,
    #[command(flatten)]
    corpus: CorpusArgs,
}

pub fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let Arguments { input, confidence, .. } = &arguments;
    ensure!((0.5..=1.0).contains(confidence), "`--confidence` is a chance between 0.5 and 1, such as 0.97");
    let pack = arguments.pack.load()?;
    let corpus = arguments.corpus.open_gold(input)?.collect::<Result<Vec<_>, _>>()?;
    corpus.iter().try_for_each(|utterance| crate::cli::choice::accept(&pack, utterance))?;
    let (auditor, utterances) = (Auditor::new(&corpus, *confidence), corpus.len());
    let audits = corpus
        .into_par_iter()
        .with_min_len(64)
        .map_init(|| Decider::new(&pack), |decider, u| auditor.audit(u, decider));
    let mut findings: Vec<Finding> = audits.flatten_iter().collect();
    Finding::rank(&mut findings);
    let (total, musts) =
        (findings.len(), findings.iter().filter(|finding| finding.reason == Reason::Must).count());
    findings.truncate(arguments.top.unwrap_or(total));
    let mut out = print::findings();
    if arguments.json {
        writeln!(
            out,
            "{}",
            serde_json::json!({ "utterances": utterances, "total": total, "findings": findings })
        )?;
    } else {
        for Finding { id, line, context, label, expected, reason, rule, p, .. } in &findings {
            let why = match reason {
                Reason::Must => format!(
                    "the rule `{}` forbids that; the pack gives {expected}",
                    rule.as_deref().unwrap_or("")
                ),
                Reason::InsideWord => "no break can fall inside a word".to_owned(),
                Reason::Model => format!("the model gives that {:.1}%; the pack gives {expected}", 100.0 * p),
                Reason::SentenceEnd => "a sentence seems to end here".to_owned(),
            };
            let place = if *line == 0 { String::new() } else { format!("{}:{line}: ", input.display()) };
            let id = if *id == format!("line {line}") { String::new() } else { format!("{id}: ") };
            writeln!(out, "{place}{id}{context}\n    labelled {label}, but {why}")?;
        }
        writeln!(out, "{total} doubtful labels in {utterances} utterances; {musts} contradict a must rule")?;
    }
    out.flush()?;
    Ok(ExitCode::from(u8::from(arguments.strict && musts > 0)))
}
