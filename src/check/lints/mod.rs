//! The lints that need only the rules. Each file holds one, with its reasoning.

mod lookahead;
mod must_conflict;
mod never_fires;
mod no_tree;
mod stale_model;
mod unused;

use super::Project;
use crate::syntax::Diagnostic;

pub(super) fn run(project: &Project) -> Vec<Diagnostic> {
    let mut findings = [unused::check(project), no_tree::check(project)].concat();
    if let Some(pack) = &project.pack {
        findings.extend(never_fires::check(project, pack.program()));
        findings.extend(must_conflict::check(project, pack.program()));
        findings.extend(stale_model::check(project, pack));
        findings.extend(lookahead::check(project, pack.program()));
    }
    findings
}

/// `a`, `a and b`, `a, b and c`, each in backquotes.
fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let mut names: Vec<String> = names.into_iter().map(|name| format!("`{name}`")).collect();
    let last = names.pop().unwrap_or_default();
    if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) }
}
