//! `lookahead`: how far a pack's rules look, which is how long a stream must wait to give their answer.

use crate::automaton::Program;
use crate::check::Project;
use crate::syntax::{Code, Diagnostic};

pub(super) fn check(project: &Project, program: &Program) -> Option<Diagnostic> {
    if project.subject.folder.is_lone() {
        return None;
    }
    let outline = &project.compiled.outline;
    let farthest = |must: bool| {
        let rules = project.rules().filter(|&id| program.rule(id).is_must() == must);
        rules
            .map(|id| (outline[id].needs.ahead, std::cmp::Reverse(id)))
            .max()
            .map(|(ahead, id)| (ahead, id.0))
    };
    let reach = |ahead: u16| match ahead {
        0 => "no further than the juncture".to_owned(),
        1 => "1 word ahead".to_owned(),
        u16::MAX => "as far as the sentence's end".to_owned(),
        _ => format!("{ahead} words ahead"),
    };
    let (ahead, rule) = farthest(false).max(farthest(true))?;
    let hint =
        "in a stream, a plain rule that needs unseen text does not match, and a must rule waits for it";
    let note = Diagnostic::new(
        Code::Lookahead,
        outline.rule(rule).name_span,
        format!("the rules look {}", reach(ahead)),
        hint,
    );
    let musts = farthest(true)
        .map(|(ahead, rule)| format!("the must rules look {} (`{}`)", reach(ahead), program.rule(rule).name));
    Some(musts.into_iter().fold(note, Diagnostic::note))
}
