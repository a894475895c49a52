//! `rulec explain`: why each juncture got its label, or which test stopped a rule.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::anyhow;
use serde_json::json;

use crate::automaton::{Program, RuleId};
use crate::check::{self, Explainer, Explanation, Project, Subject};
use crate::cli::choice::PackChoice;
use crate::cli::corpora::CorpusArgs;
use crate::corpus::{Labelled, Utterance};
use crate::runtime::Options;
use crate::syntax::did_you_mean;
use crate::text::{Level, Sentence, fold};

#[derive(clap::Args)]
pub struct Arguments {
    /// Text, CoNLL-U or any corpus [default: standard input]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The text to explain
    #[arg(long, conflicts_with = "files", allow_hyphen_values = true)]
    text: Option<String>,
    /// Say at each juncture whether this rule applies, and which test stops it
    #[arg(long, value_name = "NAME")]
    rule: Option<String>,
    /// Only the junctures after this word
    #[arg(long, value_name = "WORD")]
    after: Option<String>,
    /// Show the value of each declared feature too
    #[arg(long)]
    features: bool,
    /// Leave the model out
    #[arg(long)]
    rules_only: bool,
    /// The speaking rate: 1 is normal, higher has fewer breaks
    #[arg(long, value_name = "R", default_value_t = 1.0)]
    rate: f32,
    /// Write a line of JSON for each sentence
    #[arg(long)]
    json: bool,
    /// Write the automaton for Graphviz, and read no text
    #[arg(long, conflicts_with_all = ["files", "rule", "json"])]
    automaton: bool,
    #[command(flatten)]
    pack: PackChoice,
    #[command(flatten)]
    reading: CorpusArgs,
}

struct Writer<'a, W> {
    out: W,
    arguments: &'a Arguments,
    project: &'a Project,
    program: &'a Program,
    explainer: Explainer<'a>,
    rule: Option<RuleId>,
}

pub fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let project = Subject::new(arguments.pack.folder()?, arguments.pack.rules.clone()).load();
    let program = project.sound_pack()?.program();
    let mut out = BufWriter::new(io::stdout().lock());
    if arguments.automaton {
        write!(out, "{}", check::graphviz(program, &project.compiled.outline))?;
        return Ok(out.flush().map(|()| ExitCode::SUCCESS)?);
    }
    let rule = arguments.rule.as_deref().map(|name| {
        program.rule_named(&crate::syntax::nfc(name)).ok_or_else(|| {
            let near = did_you_mean(name, program.rules().iter().map(|rule| &rule.name));
            anyhow!(
                "there is no rule `{name}`{}",
                near.map(|near| format!("; did you mean `{near}`?")).unwrap_or_default()
            )
        })
    });
    let explainer = Explainer::new(&project).ok_or_else(|| anyhow!("the rules did not compile"))?;
    let mut writer =
        Writer { out, arguments: &arguments, project: &project, program, explainer, rule: rule.transpose()? };
    let standard_input = [PathBuf::from("-")];
    match &arguments.text {
        Some(text) => writer.utterance(Utterance { text: text.clone(), ..Utterance::default() })?,
        None => {
            for path in if arguments.files.is_empty() { &standard_input[..] } else { &arguments.files } {
                for utterance in arguments.reading.open_unlabelled(path)? {
                    writer.utterance(utterance?)?;
                }
            }
        }
    }
    writer.out.flush()?;
    Ok(ExitCode::SUCCESS)
}

impl<W: Write> Writer<'_, W> {
    fn utterance(&mut self, utterance: Utterance) -> anyhow::Result<()> {
        crate::cli::choice::accept(self.project.sound_pack()?, &utterance)?;
        let options =
            Options { rate: self.arguments.rate, rules_only: self.arguments.rules_only }.checked()?;
        let after = self.arguments.after.as_deref().map(fold);
        for mut sentence in Labelled::analyse(utterance, self.explainer.decider()).sentences {
            let junctures = 0..self.explainer.sentence(&mut sentence, &options).len();
            let wanted = |&index: &usize| {
                after
                    .as_ref()
                    .is_none_or(|after| sentence.words[sentence.junctures[index].word].form == *after)
            };
            let junctures: Vec<usize> = junctures.filter(wanted).collect();
            if self.arguments.json {
                let junctures: Vec<_> =
                    junctures.into_iter().map(|juncture| self.json(&sentence, juncture)).collect();
                writeln!(
                    self.out,
                    "{}",
                    json!({ "id": sentence.id, "text": sentence.text, "junctures": junctures })
                )?;
            } else if !junctures.is_empty() {
                writeln!(self.out, "{}\n", sentence.text.trim())?;
                junctures.into_iter().try_for_each(|juncture| self.juncture(&sentence, juncture))?;
                writeln!(self.out)?;
            }
        }
        Ok(())
    }

    fn has_model(&self) -> bool {
        !self.arguments.rules_only && self.project.subject.folder.model.is_some()
    }

    fn placed(&self, id: RuleId) -> String {
        let rule = self.program.rule(id);
        format!("{} ({}:{})", rule.name, rule.file, rule.line)
    }

    fn juncture(&mut self, sentence: &Sentence, index: usize) -> io::Result<()> {
        let (labels, juncture) = (self.program.labels(), &sentence.junctures[index]);
        let explanation = self.explainer.juncture(index);
        let Explanation { decision, preempted, musts, features } = &explanation;
        let word = &sentence.words[juncture.word];
        match juncture.inside {
            Some(_) => writeln!(
                self.out,
                "{}·{}",
                &sentence.text[word.span.start..juncture.at],
                &sentence.text[juncture.at..word.span.end]
            )?,
            None => writeln!(
                self.out,
                "{}  {}",
                sentence.spelling(word),
                check::describe_word(sentence, juncture.word)
            )?,
        }
        let cause = match decision.rule {
            Some(rule) => format!("by {}", self.placed(rule)),
            None if juncture.bound => "as no break can fall here".to_owned(),
            None if index + 1 == sentence.junctures.len() && !sentence.open => {
                "as the sentence ends".to_owned()
            }
            None if self.has_model() => "by the model".to_owned(),
            None => "by default".to_owned(),
        };
        let mut lines = vec![format!("{} {cause}", labels[decision.label])];
        if let Some(rule) = self.rule {
            lines.extend(self.why_not(rule, index, &explanation));
        } else {
            let vote = decision.verdict.vote.filter(|&vote| decision.rule != Some(vote));
            lines.extend(vote.and_then(|id| {
                Some(format!("vote: {} by {}", labels[self.program.rule(id).label?], self.placed(id)))
            }));
            lines.extend(preempted.iter().map(|&rule| format!("pre-empted: {}", self.placed(rule))));
            let musts = musts.iter().filter(|must| decision.rule != Some(must.0));
            lines.extend(musts.map(|&(rule, holds)| {
                format!("must{}: {}", if holds { "" } else { ", skipped" }, self.placed(rule))
            }));
            if let Some(model) = self
                .project
                .subject
                .folder
                .model
                .as_ref()
                .filter(|_| self.has_model() && decision.level < Level::Sentence)
            {
                let odds = model.states.levels().iter().map(|&level| {
                    format!("{} or more {:.0}%", level.name(), 100.0 * decision.odds[level as usize])
                });
                lines.push(format!("model: {}", odds.collect::<Vec<_>>().join(", ")));
            }
        }
        let features = self.program.features().iter().zip(features).filter(|_| self.arguments.features);
        lines.extend(features.map(|(feature, value)| format!("{} = {value}", feature.name)));
        lines.iter().try_for_each(|line| writeln!(self.out, "    {line}"))
    }

    fn why_not(&mut self, rule: RuleId, juncture: usize, explanation: &Explanation) -> Vec<String> {
        let name = &self.program.rule(rule).name;
        if let Some(stop) = self.explainer.why_not(rule, juncture) {
            let source = stop.span.source(&self.project.compiled.sources);
            let (line, column) = source.position(stop.span.start as usize);
            let reason =
                format!("{name} does not apply: {} ({}:{line}:{column})", stop.reason, source.path.display());
            return [reason].into_iter().chain(stop.seen.iter().map(|seen| format!("  {seen}"))).collect();
        }
        vec![match explanation.decision.verdict.vote {
            Some(vote) if explanation.preempted.contains(&rule) => {
                format!("{name} matches, but {} comes first", self.placed(vote))
            }
            _ if explanation.musts.contains(&(rule, false)) => {
                format!("{name} matches, but would leave no label, and is skipped")
            }
            _ => format!("{name} applies"),
        }]
    }

    fn json(&mut self, sentence: &Sentence, index: usize) -> serde_json::Value {
        let (program, juncture) = (self.program, &sentence.junctures[index]);
        let Explanation { decision, preempted, musts, features } = self.explainer.juncture(index);
        let rule = |id: RuleId| json!({ "name": program.rule(id).name, "file": program.rule(id).file, "line": program.rule(id).line });
        let features = program
            .features()
            .iter()
            .zip(features)
            .map(|(feature, value)| (feature.name.to_string(), json!(value)));
        let mut value = json!({
            "at": sentence.text[..juncture.at].chars().count(),
            "word": sentence.spelling(&sentence.words[juncture.word]),
            "analysis": check::describe_word(sentence, juncture.word),
            "label": program.labels()[decision.label].to_string(),
            "level": decision.level as u8,
            "odds": decision.odds,
            "rule": decision.rule.map(rule),
            "vote": decision.verdict.vote.map(rule),
            "preempted": Vec::from_iter(preempted.into_iter().map(rule)),
            "musts": Vec::from_iter(musts.into_iter().map(|(id, holds)| json!({ "rule": rule(id), "holds": holds }))),
            "features": serde_json::Map::from_iter(features),
        });
        if let Some(rule) = self.rule {
            value["stopped"] = json!(
                self.explainer
                    .why_not(rule, index)
                    .map(|stop| json!({ "reason": stop.reason, "seen": stop.seen }))
            );
        }
        value
    }
}
