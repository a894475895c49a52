//! `unused`: a list, class or attribute that nothing mentions is usually a rule that was never finished.

use rustc_hash::FxHashSet;

use crate::check::Project;
use crate::sema::{DefinitionId, Kind};
use crate::syntax::{Code, Diagnostic};

pub(super) fn check(project: &Project) -> Vec<Diagnostic> {
    let compiled = &project.compiled;
    // An item with an error may be the one that uses it.
    if compiled.program.is_none() {
        return Vec::new();
    }
    let used: FxHashSet<DefinitionId> =
        compiled.outline.references.iter().map(|reference| reference.1).collect();
    let definitions = compiled.outline.definitions.iter().zip(0..);
    let unused = definitions.filter(|(it, id)| {
        matches!(it.kind, Kind::List | Kind::Class | Kind::Attribute)
            && project.covers(it)
            && !used.contains(&DefinitionId(*id))
    });
    let findings = unused.map(|(it, _)| {
        let message = format!("nothing uses the {} `{}`", it.kind.name(), it.name);
        Diagnostic::new(Code::Unused, it.name_span, message, "remove it, or write `allow unused` after it")
    });
    findings.collect()
}
