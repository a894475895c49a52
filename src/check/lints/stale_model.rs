//! `stale-model`: the model learned from inputs or labels that the rules no longer give it.

use crate::check::Project;
use crate::pack::Pack;
use crate::sema::Kind;
use crate::syntax::{Code, Diagnostic, Span};

pub(super) fn check(project: &Project, pack: &Pack) -> Option<Diagnostic> {
    let reason = pack
        .stale()
        .filter(|_| project.compiled.program.is_some() && !project.compiled.sources.is_empty())?;
    let features = || project.compiled.outline.definitions.iter().filter(|it| it.kind == Kind::Feature);
    // Features of sound are a labeller's, and never reach the model.
    if features().any(|feature| feature.span.text(&project.compiled.sources).contains("sound.")) {
        return None;
    }
    let named =
        features().find(|feature| reason.contains(&format!("`{}`", feature.name))).or(features().next());
    if !named.map_or(project.is_pack_alone(), |feature| project.covers(feature)) {
        return None;
    }
    let span = named.map_or(Span::default(), |feature| feature.name_span);
    Some(Diagnostic::new(
        Code::StaleModel,
        span,
        format!("the model is out of date: {reason}"),
        "run `rulec train`",
    ))
}
