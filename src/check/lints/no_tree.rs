//! `no-tree`: where nothing builds a tree, a test of it gives the same answer for every word of raw text.

use crate::check::Project;
use crate::sema::Kind;
use crate::syntax::{Code, Diagnostic, Span};

pub(super) fn check(project: &Project) -> Vec<Diagnostic> {
    let (outline, inventory) = (&project.compiled.outline, project.subject.folder.inventory());
    if inventory.lone
        || inventory.has_parser
        || outline.definitions.iter().any(|it| it.kind == Kind::Relation)
    {
        return Vec::new();
    }
    let items = outline.definitions.iter().filter(|item| project.covers(item));
    let firsts = items
        .filter_map(|item| outline.tree_tests.iter().copied().filter(|&test| item.span.contains(test)).min());
    let finding = |span: Span| {
        let message = "this tests the dependency tree, but the pack has no parser and no relations";
        Diagnostic::new(
            Code::NoTree,
            span,
            message,
            "name a treebank in pack.toml and train, or declare `relation`s",
        )
    };
    firsts.map(finding).collect()
}
