//! `never-fires`: a rule contradicts itself, or the plain rules before it take all its cases.
//!
//! It is reported only with a proof, and the proof assumes nothing of how a language uses its tags. What
//! cannot be proved within a budget passes in silence.

use super::listed;
use crate::automaton::{Program, RuleId};
use crate::check::Project;
use crate::check::proof::{Formula, Translator};
use crate::syntax::{Code, Diagnostic};

pub(super) fn check(project: &Project, program: &Program) -> Vec<Diagnostic> {
    let outline = &project.compiled.outline;
    let mut translator = Translator::new(program, outline, 6);
    // The plain rules so far that can fire, each as the claim that it does not apply.
    let (mut earlier, mut denials): (Vec<RuleId>, Vec<Formula>) = Default::default();
    let mut findings = Vec::new();
    for id in project.rules() {
        let (rule, span) = (program.rule(id), outline.rule(id).name_span);
        let applies = translator.rule(id);
        let claim = translator.with_witnesses(applies);
        let Some(core) = translator.solver.refute(claim, if rule.is_must() { &[] } else { &denials }) else {
            if !rule.is_must() {
                earlier.push(id);
                denials.push(!applies);
            }
            continue;
        };
        let finding = |why: String, hint| {
            Diagnostic::new(Code::NeverFires, span, format!("`{}` can never fire: {why}", rule.name), hint)
        };
        findings.push(if core.is_empty() {
            let tests: Vec<Formula> =
                outline[id].conjuncts.iter().map(|it| translator.conjunct(id, it.node)).collect();
            let clash = translator.solver.refute(Formula::TRUE, &tests).unwrap_or_default();
            let words = if clash.len() == 1 { "this never holds" } else { "these cannot hold together" };
            let finding = finding("it contradicts itself".to_owned(), "loosen or remove one of its tests");
            clash
                .iter()
                .fold(finding, |finding, &test| finding.related(outline[id].conjuncts[test].span, words))
        } else {
            let names = listed(core.iter().map(|&index| program.rule(earlier[index]).name.as_str()));
            let why =
                format!("{names} {} all its cases", if core.len() == 1 { "takes" } else { "together take" });
            let finding =
                finding(why, "the first rule that matches has the vote: move this one up, or remove it");
            core.iter().fold(finding, |finding, &index| {
                finding.related(outline.rule(earlier[index]).name_span, "comes first")
            })
        });
    }
    findings
}
