//! Why a juncture got its label, and what each rule made of it.

use serde_json::{Value, json};

use super::sentence::Request;
use super::{Refusal, Studio, editing};
use crate::automaton::{Program, RuleId};
use crate::check::{Explainer, Explanation, Stop};
use crate::text::{Juncture, LabelSet, Level};

impl Studio {
    pub(super) fn why(&self, request: Request) -> Result<Value, Refusal> {
        let mut study = self.study(&request)?;
        let (sentence, index) = study.locate(request.juncture)?;
        let (draft, pack, options) = (&study.draft, study.decider.pack(), request.settings.options());
        let (program, sentence) = (pack.program(), &mut study.labelled.sentences[sentence]);
        let mut explainer = Explainer::new(draft).ok_or_else(|| Refusal::new("The rules do not compile."))?;
        explainer.sentence(sentence, &options);
        let explanation = explainer.juncture(index);

        let outline = &draft.compiled.outline;
        let outcome = |id: RuleId| {
            let (rule, stop) = (program.rule(id), explainer.why_not(id, index));
            let passed = |stop: &Stop| outline[id].conjuncts.iter().position(|it| it.span == stop.span);
            let reason = match &stop {
                Some(stop) => [std::slice::from_ref(&stop.reason), &stop.seen].concat().join("\n"),
                None => standing(program, &explanation, id),
            };
            let entry = json!({
                "name": rule.name,
                "action": action(program, id),
                "levels": levels(program, rule.allowed),
                "doc": rule.doc,
                "place": editing::place(draft, stop.as_ref().map_or(outline.rule(id).name_span, |stop| stop.span)),
                "matches": stop.is_none(),
                "reason": reason,
            });
            (stop.as_ref().map_or(Some(usize::MAX), passed), entry)
        };
        // The rules that came nearest to matching go first.
        let mut rules: Vec<_> = (0..program.rules().len() as u32).map(RuleId).map(outcome).collect();
        rules.sort_by_key(|(passed, _)| std::cmp::Reverse(*passed));
        let is_last = index + 1 == sentence.junctures.len();
        let has_model = pack.model().is_some() && !options.rules_only;
        let summary = summary(program, &explanation, &sentence.junctures[index], is_last, has_model);
        Ok(
            json!({ "summary": summary, "rules": rules.into_iter().map(|(_, entry)| entry).collect::<Value>() }),
        )
    }
}

fn levels(program: &Program, set: LabelSet) -> Vec<Level> {
    Level::ALL.into_iter().filter(|&level| !(program.labels().at(level..=level) & set).is_empty()).collect()
}

fn action(program: &Program, id: RuleId) -> String {
    let rule = program.rule(id);
    match (rule.label, &levels(program, rule.allowed)[..]) {
        (Some(label), _) => program.labels()[label].to_string(),
        (_, [only]) => format!("must be {}", only.name()),
        (_, [Level::None, .., most]) => format!("must be at most {}", most.name()),
        (_, allowed) => format!("must be at least {}", allowed.first().unwrap_or(&Level::None).name()),
    }
}

/// What came of a rule whose conditions hold.
fn standing(program: &Program, explanation: &Explanation, id: RuleId) -> String {
    match explanation.decision.verdict.vote {
        _ if explanation.musts.contains(&(id, false)) => "It would leave no label, so it is skipped.".into(),
        _ if program.rule(id).is_must() => "It binds, whatever the model says.".into(),
        Some(vote) if vote != id => format!("`{}` comes first, and has the vote.", program.rule(vote).name),
        _ => "It is the first that matches, so it has the vote.".into(),
    }
}

fn summary(
    program: &Program,
    explanation: &Explanation,
    juncture: &Juncture,
    is_last: bool,
    has_model: bool,
) -> String {
    let (decision, name) = (&explanation.decision, |id| &program.rule(id).name);
    let (verdict, label) = (&decision.verdict, &program.labels()[decision.label]);
    let votes = |id| format!("`{}` votes {}", name(id), action(program, id));
    match (decision.rule, verdict.vote) {
        _ if juncture.bound => "The two sides are one spoken word, so no break can fall here.".into(),
        (Some(rule), _) if program.rule(rule).is_must() => {
            format!("`{}` says that it {}.", name(rule), action(program, rule))
        }
        _ if is_last => "The sentence ends here.".into(),
        (Some(rule), _) => format!("{}, and that stands.", votes(rule)),
        (None, Some(vote)) if has_model && decision.label != verdict.label => {
            format!("{}, but the model prefers {label}.", votes(vote))
        }
        (None, Some(vote)) => format!("{}, which a `must` rule does not allow.", votes(vote)),
        (None, None) if has_model => format!("No rule votes here, and the model chooses {label}."),
        (None, None) => format!("No rule votes here, so the label is {label}."),
    }
}
