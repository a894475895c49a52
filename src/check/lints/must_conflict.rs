//! `must-conflict`: two `must` rules match at one juncture and share no label, so the later is skipped.
//!
//! It is reported only with a sentence on which the automaton has been seen to match both.

use crate::automaton::{Program, RuleId};
use crate::check::Project;
use crate::check::proof::{Translator, find_witness};
use crate::syntax::{Code, Diagnostic};
use crate::text::Level;

/// The most sentences to search for. Each search is bounded, and a pack past this has enough to mend.
const MAX_SEARCHES: usize = 200;

pub(super) fn check(project: &Project, program: &Program) -> Vec<Diagnostic> {
    let (outline, labels) = (&project.compiled.outline, program.labels());
    let musts: Vec<RuleId> = project.rules().filter(|&id| program.rule(id).is_must()).collect();
    if musts.len() < 2 {
        return Vec::new();
    }
    let top = labels.list.iter().map(|label| label.level).max().unwrap_or(Level::Sentence);
    let at_end = |id: RuleId| !(program.rule(id).allowed & labels.at(top..)).is_empty();
    let mut translator = Translator::new(program, outline, 16);
    let formulas: Vec<_> = musts.iter().map(|&id| translator.rule(id)).collect();
    let (mut findings, mut searches) = (Vec::new(), 0);
    for (index, &later) in musts.iter().enumerate() {
        let rivals = (0..index)
            .filter(|&rival| (program.rule(musts[rival]).allowed & program.rule(later).allowed).is_empty());
        let rivals: Vec<usize> = rivals.collect();
        let kept = translator.solver.compatible(formulas[index], rivals.iter().map(|&rival| formulas[rival]));
        for first in kept.into_iter().map(|kept| musts[rivals[kept]]) {
            // A rule that a sentence's end always overrides disagrees with nothing there.
            let may_end = at_end(first) && at_end(later);
            if searches == MAX_SEARCHES {
                return findings;
            }
            let Some(model) = translator.model([first, later], may_end) else { continue };
            searches += 1;
            let Some(witness) = find_witness(&translator, &model, [first, later], may_end) else { continue };
            let (one, other) = (&program.rule(first).name, &program.rule(later).name);
            let hint = format!(
                "if `{other}` is the exception, add `overrides {one}` to it; else narrow one of them"
            );
            let message = format!("the must rules `{one}` and `{other}` disagree");
            let finding = Diagnostic::new(Code::MustConflict, outline.rule(later).name_span, message, hint)
                .related(outline.rule(first).name_span, "this one comes first, and wins")
                .note(format!("both match at the `_` of: {witness}"));
            let reversed = Diagnostic { span: outline.rule(first).name_span, ..finding.clone() };
            findings.extend((!outline.allows(&reversed)).then_some(finding));
        }
    }
    findings
}
