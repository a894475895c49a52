//! Runs the examples that rules carry.

use std::path::PathBuf;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::{Explainer, Project, Read};
use crate::automaton::RuleId;
use crate::corpus::{Offsets, conllu};
use crate::pack::Pack;
use crate::runtime::Options;
use crate::sema::beside;
use crate::syntax::ast::{Example, Mark, Name};
use crate::syntax::{Code, Diagnostic, Severity, Span, nfc};
use crate::text::{Level, Sentence};

/// How one example fared.
#[derive(Clone, Debug, Serialize)]
pub struct ExampleOutcome {
    pub rule: RuleId,
    pub span: Span,
    /// The sentence, without its marks.
    pub text: String,
    /// Empty, or only notes, if it passed.
    pub findings: Vec<Diagnostic>,
}

impl ExampleOutcome {
    pub fn passed(&self) -> bool {
        self.findings.iter().all(|finding| finding.severity == Severity::Note)
    }
}

struct Runner<'a> {
    project: &'a Project,
    pack: &'a Pack,
    read: Read<'a>,
    explainer: Explainer<'a>,
    treebanks: FxHashMap<PathBuf, Result<Vec<Sentence>, String>>,
}

/// How many letters and digits precede a byte: a place that spacing and punctuation do not move.
fn place(text: &str, byte: usize) -> usize {
    Offsets::new(text).to_byte(byte).spoken
}

impl Project {
    /// Runs every example, in the order of the rules.
    pub fn examples(&self, read: Read) -> Vec<ExampleOutcome> {
        let (Some(pack), Some(explainer)) = (&self.pack, Explainer::new(self)) else { return Vec::new() };
        let outline = &self.compiled.outline;
        let mut runner = Runner { project: self, pack, read, explainer, treebanks: FxHashMap::default() };
        let examples =
            self.rules().flat_map(|rule| outline[rule].examples.iter().map(move |example| (rule, example)));
        let outcomes = examples.map(|(rule, example)| {
            let mut findings = runner.run(rule, example).unwrap_or_else(|finding| vec![*finding]);
            findings.retain(|finding| !outline.allows(finding));
            let text = example.text.clone().or(example.treebank.as_ref().map(|(_, id)| id.text.to_string()));
            ExampleOutcome { rule, span: example.span, text: text.unwrap_or_default(), findings }
        });
        outcomes.collect()
    }
}

impl Runner<'_> {
    fn run(&mut self, rule: RuleId, example: &Example) -> Result<Vec<Diagnostic>, Box<Diagnostic>> {
        let bad = |span, message: &str, hint: &str| {
            Box::new(Diagnostic::new(Code::BadExample, span, message, hint))
        };
        let (text, name) =
            (example.text.as_deref().unwrap_or_default(), &self.pack.program().rule(rule).name);
        let mut sentences = match &example.treebank {
            Some((file, id)) => vec![self.treebank_sentence(file, id)?],
            None => self.explainer.decider().sentences(text),
        };
        let Some(_) = example.text else {
            let junctures = self.explainer.sentence(&mut sentences[0], &Options::default()).len();
            let applies = (0..junctures).any(|juncture| self.explainer.why_not(rule, juncture).is_none());
            let (message, hint) = (
                format!("`{name}` applies nowhere in this sentence"),
                "write the sentence before `file`, with `|` at the juncture",
            );
            return Ok(Vec::from_iter(
                (!applies).then(|| Diagnostic::new(Code::ExampleFails, example.span, message, hint)),
            ));
        };
        if example.marks.is_empty() {
            return Err(bad(
                example.span,
                "this example has no mark",
                "put `|` where the rule applies, or `~` where it does not",
            ));
        }
        let letters = |text: &str| nfc(text).chars().filter(|c| c.is_alphanumeric()).collect::<String>();
        if example.treebank.is_some() && letters(text) != letters(&sentences[0].text) {
            return Err(bad(
                example.span,
                "this is not the text of the sentence that it names",
                &format!("that reads: {}", sentences[0].text),
            ));
        }
        let (outline, pack) = (&self.project.compiled.outline, self.pack);
        let is_blind = |rule: RuleId| {
            let needs = outline[rule].needs;
            let is_bare = example.treebank.is_none() && pack.analyser().is_none();
            is_bare && (needs.tags || needs.tree && pack.program().logic().relations.is_empty())
        };
        if is_blind(rule) {
            let message = format!(
                "this example was not run: `{name}` needs tags or a tree, and nothing here analyses text"
            );
            let hint = "check it with a pack, as in `--lang en`; or name a CoNLL-U sentence: `file \"x.conllu\" id \"s1\"`";
            return Err(Box::new(Diagnostic::new(Code::ExampleSkipped, example.span, message, hint)));
        }
        let mut findings = Vec::new();
        for mark in &example.marks {
            let found = match example.treebank {
                Some(_) => {
                    let before = |text: &str, byte: usize| letters(&text[..byte]);
                    let mut junctures = sentences[0].junctures.iter();
                    junctures
                        .position(|it| before(&sentences[0].text, it.at) == before(text, mark.at))
                        .map(|juncture| (0, juncture))
                }
                None => locate(text, mark, &sentences),
            };
            match found {
                Some((sentence, juncture)) => {
                    self.explainer.sentence(&mut sentences[sentence].clone(), &Options::default());
                    findings.extend(self.judge(rule, mark, juncture, &sentences[sentence]));
                }
                None => {
                    let words = sentences
                        .iter()
                        .flat_map(|sentence| sentence.words.iter().map(|word| sentence.spelling(word)));
                    let words = format!("the words are: {}", words.collect::<Vec<_>>().join(" · "));
                    findings.push(
                        bad(
                            mark.span,
                            "this mark is at no juncture",
                            "put it after a word; write `\\|` or `\\~` for the sign itself",
                        )
                        .note(words),
                    );
                }
            }
        }
        // Which rule comes first cannot be told while earlier ones lack the analysis that they need.
        findings.retain(|finding| {
            finding.code != Code::ExamplePreempted || !(0..rule.0).map(RuleId).any(is_blind)
        });
        Ok(findings)
    }

    fn judge(&mut self, id: RuleId, mark: &Mark, juncture: usize, sentence: &Sentence) -> Option<Diagnostic> {
        let (program, outline) = (self.pack.program(), &self.project.compiled.outline);
        let (rule, labels) = (program.rule(id), program.labels());
        let finding = |code, message: String, hint: &str| Diagnostic::new(code, mark.span, message, hint);
        match (self.explainer.why_not(id, juncture), mark.applies) {
            (Some(_), false) => return None,
            (Some(stop), true) => {
                let message = format!("`{}` does not apply here: {}", rule.name, stop.reason);
                let hint = "change the rule or, if the analysis is wrong, the example";
                return Some(Diagnostic {
                    notes: stop.seen,
                    ..finding(Code::ExampleFails, message, hint).related(stop.span, "this stops it")
                });
            }
            (None, false) => {
                let left = sentence.junctures[juncture].word;
                let described = |word: usize| {
                    format!(
                        "\"{}\": {}",
                        sentence.spelling(&sentence.words[word]),
                        super::describe_word(sentence, word)
                    )
                };
                let notes = (left..sentence.words.len()).take(2).map(described).collect();
                let message = format!("`{}` applies here, where `~` says that it does not", rule.name);
                return Some(Diagnostic {
                    notes,
                    ..finding(Code::ExampleFails, message, "narrow the rule, with `unless` for instance")
                });
            }
            (None, true) => {}
        }
        let explanation = self.explainer.juncture(juncture);
        let (decision, verdict) = (explanation.decision, explanation.decision.verdict);
        let forbids =
            |&(must, holds): &(RuleId, bool)| holds && (program.rule(must).allowed & rule.allowed).is_empty();
        let forbidding = explanation.musts.iter().copied().find(forbids).map(|must| must.0);
        if let Some(other) = verdict.vote.filter(|&vote| vote != id && !rule.is_must()).or(forbidding) {
            let message = format!("`{}` decides this example of `{}`", program.rule(other).name, rule.name);
            let hint = if program.rule(other).is_must() {
                "choose another example, or narrow the must rule"
            } else {
                "choose another example, or move this rule above that one"
            };
            return Some(
                finding(Code::ExamplePreempted, message, hint)
                    .related(outline.rule(other).name_span, "this rule decides"),
            );
        }
        let pauses = !(rule.allowed & labels.at(Level::Minor..)).is_empty();
        if rule.is_must()
            && !rule.allowed.contains(decision.label)
            && !(pauses && decision.level == Level::Sentence)
        {
            let (cause, hint) = match decision.level {
                Level::Sentence => ("a sentence ends here", "if it should not, see `[text]` in pack.toml"),
                _ => ("no such label can stand here", "`rulec explain` says why; choose another example"),
            };
            return Some(finding(
                Code::ExamplePreempted,
                format!("`{}` is skipped: {cause}", rule.name),
                hint,
            ));
        }
        (!rule.is_must() && decision.level != labels[verdict.label].level).then(|| {
            let message = format!(
                "the model overrules `{}` here: {}, not {}",
                rule.name, labels[decision.label], labels[verdict.label]
            );
            finding(Code::ModelOverrules, message, "a plain rule only votes; write `must` if it has to hold")
        })
    }

    fn treebank_sentence(&mut self, file: &Name, id: &Name) -> Result<Sentence, Box<Diagnostic>> {
        let path = beside(&file.span.source(&self.project.compiled.sources).path, &file.text);
        let sentences = self.treebanks.entry(path).or_insert_with_key(|path| {
            let text =
                (self.read)(path).map_err(|error| format!("cannot read {}: {error}", path.display()))?;
            let reader = conllu::Reader::new(text.as_bytes(), &path.to_string_lossy())
                .with_splitter(self.pack.splitter());
            reader.collect::<Result<_, _>>().map_err(|error| error.to_string())
        });
        let bad =
            |span, message: String, hint| Box::new(Diagnostic::new(Code::BadExample, span, message, hint));
        let sentences = sentences
            .as_ref()
            .map_err(|error| bad(file.span, error.clone(), "name a CoNLL-U file, relative to this file"))?;
        let found =
            sentences.iter().find(|sentence| sentence.id.as_deref().is_some_and(|it| nfc(it) == id.text));
        found.cloned().ok_or_else(|| {
            bad(
                id.span,
                format!("{} has no sentence with this id", file.text),
                "give what follows `# sent_id =`",
            )
        })
    }
}

/// The sentence and the juncture at a mark: the last before it, if no letter or digit lies between.
fn locate(text: &str, mark: &Mark, sentences: &[Sentence]) -> Option<(usize, usize)> {
    let junctures = sentences.iter().enumerate().flat_map(|(index, sentence)| {
        sentence
            .junctures
            .iter()
            .enumerate()
            .map(move |(juncture, it)| (sentence.start + it.at, (index, juncture)))
    });
    let (at, found) = junctures.take_while(|(at, _)| *at <= mark.at).last()?;
    (place(text, at) == place(text, mark.at)).then_some(found)
}
