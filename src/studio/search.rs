//! A concordance of the junctures that meet a condition.
//!
//! The condition is compiled as a `feature`, which sees the pack's names and, unlike a rule, moves no `since`.

use std::path::PathBuf;

use rayon::prelude::*;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::corpus::Lines;
use super::{Refusal, Settings, Studio};
use crate::automaton::{Matcher, Program, Value};
use crate::corpus::Labelled;
use crate::lsp::describe;
use crate::syntax::{self, Code, Severity};
use crate::text::Level;

const NAME: &str = "studio_search";

#[derive(Deserialize)]
pub struct Search {
    #[serde(flatten)]
    settings: Settings,
    condition: String,
}

impl Studio {
    pub(super) fn search(&self, Search { settings, condition }: Search) -> Result<Json, Refusal> {
        let corpus = self.corpus.get()?;
        let compiled = self.compiled(&settings.buffers)?;
        let condition = &without_clauses(&condition);
        let program = self.searching(&settings, condition)?;
        let feature = program.features().iter().position(|feature| feature.name == NAME).unwrap_or_default();
        // As with a rule, the gaps inside words count only if the condition mentions them.
        let inside =
            syntax::tokens(condition).iter().any(|token| token.text.split('.').next() == Some("inside"));
        let test = |matcher: &mut Matcher, labelled: &Labelled| {
            let mut outcomes = Vec::new();
            for sentence in &labelled.sentences {
                program.run(&mut sentence.clone(), matcher);
                outcomes.extend(sentence.junctures.iter().enumerate().map(|(index, juncture)| {
                    let holds =
                        !matches!(matcher.features(index)[feature], Value::Missing | Value::Bool(false));
                    (inside || juncture.inside.is_none()).then_some(holds)
                }));
            }
            outcomes
        };
        let outcomes: Vec<_> = corpus.utterances.par_iter().map_init(Matcher::default, test).collect();

        let run = corpus.run(compiled, settings.options());
        let labelled = !corpus.levels.is_empty();
        let (mut hits, mut among_hits, mut among_all) = (Lines::default(), [0; 5], [0; 5]);
        for (utterance, juncture, gold) in corpus.junctures() {
            let Some(holds) = outcomes[utterance][juncture] else { continue };
            let level = if labelled { gold } else { run.decisions[utterance][juncture].0 };
            among_all[level as usize] += 1;
            if holds {
                among_hits[level as usize] += 1;
                hits.push(|| corpus.line(&run, utterance, juncture, gold));
            }
        }
        let from = |counts: &[u32; 5], level: Level| counts[level as usize..].iter().sum::<u32>();
        let share = |counts, level| {
            100.0 * f64::from(from(counts, level)) / f64::from(from(counts, Level::None).max(1))
        };
        let levels = if labelled { &corpus.levels[..] } else { &[Level::Minor, Level::Major] };
        let shares = levels.iter().map(|&level| {
            json!({ "level": level, "hits": share(&among_hits, level), "all": share(&among_all, level) })
        });
        let junctures = from(&among_all, Level::None);
        Ok(
            json!({ "hits": hits, "junctures": junctures, "labelled": labelled, "shares": shares.collect::<Json>() }),
        )
    }

    /// The edited rules, with the condition as one more feature.
    fn searching(&self, settings: &Settings, condition: &str) -> Result<Program, Refusal> {
        let file = PathBuf::from("<search>");
        let user = [&self.shelf.user[..], std::slice::from_ref(&file)].concat();
        let compiled = self.shelf.folder.compile(&user, &|path| match path == file {
            true => Ok(format!("feature {NAME} = {condition}\n")),
            false => self.shelf.read(&settings.buffers, path),
        });
        // A warning here is a misspelt value, which would quietly match nothing.
        let own = compiled.diagnostics.iter().filter(|it| it.span.source(&compiled.sources).path == file);
        match own.into_iter().find(|it| it.severity != Severity::Note) {
            // Its hint would speak of the feature, which the user never wrote.
            Some(finding) if finding.code == Code::Syntax => {
                Err(Refusal::new("This is not yet a whole condition, such as `_ SCONJ and punct = none`."))
            }
            Some(finding) => Err(Refusal::new(describe(finding))),
            None => compiled.program.ok_or_else(|| Refusal::new("This is no condition.")),
        }
    }
}

/// Text copied from a rule, `when A unless B`, as the one condition `(A) and not (B)`.
fn without_clauses(text: &str) -> String {
    let tokens = syntax::tokens(text);
    let mut from = tokens.first().filter(|token| token.text == "when").map_or(0, |token| token.end());
    let mut parts = Vec::new();
    for unless in tokens.iter().filter(|token| token.text == "unless") {
        parts.push(&text[std::mem::replace(&mut from, unless.end())..unless.start]);
    }
    match parts.is_empty() {
        true => text[from..].into(),
        false => format!("({}) and not ({}\n)", parts.join(") and not ("), &text[from..]),
    }
}
