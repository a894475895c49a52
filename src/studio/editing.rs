//! What the page's editor asks: findings, examples, and help at the cursor.

use std::path::PathBuf;

use lsp_types::Position;
use serde::Deserialize;
use serde_json::{Value, json};

use super::shelf::Buffers;
use super::{Refusal, Settings, Studio};
use crate::lsp::{Draft, describe};
use crate::syntax::{Diagnostic, Fix, Severity, Span};

#[derive(Deserialize)]
pub struct Cursor {
    buffers: Buffers,
    file: PathBuf,
    #[serde(default)]
    position: Position,
}

impl Studio {
    /// A large pack's lints run only when the page asks for them, after a pause in the typing.
    pub(super) fn check(&self, Settings { buffers, .. }: Settings, lint: bool) -> Value {
        let draft = self.draft(&buffers);
        let linted = lint || draft.is_small();
        if linted {
            draft.run_lints();
        }
        let mut paths: Vec<_> = draft.compiled.sources.iter().map(|source| &source.path).collect();
        // The page opens the first: the user's own file, else one that has rules in it.
        let first = draft
            .compiled
            .outline
            .rules
            .first()
            .map(|rule| &draft.source(draft.compiled.outline[rule.definition].span.file).path);
        paths.sort_by_key(|path| {
            (
                !draft.subject.user.contains(path),
                Some(*path) != first,
                path.extension().is_none_or(|it| it != "rules"),
            )
        });
        let file = |path: &PathBuf| json!({ "file": path, "name": self.shelf.name(path), "writable": self.shelf.may_write(path) });
        let mut findings: Vec<_> = draft.findings().iter().collect();
        findings
            .sort_by_key(|finding| (finding.severity != Severity::Error, finding.severity == Severity::Note));
        json!({
            "compiles": draft.is_sound(),
            "linted": linted,
            "files": paths.into_iter().map(file).collect::<Value>(),
            "findings": findings.into_iter().map(|it| finding(&draft, it)).collect::<Value>(),
        })
    }

    pub(super) fn examples(&self, Settings { buffers, .. }: Settings) -> Value {
        let draft = self.draft(&buffers);
        let outline = &draft.compiled.outline;
        let examples = draft.run_examples(&|path| self.shelf.read(&buffers, path)).iter().map(|example| {
            let failure = example.findings.iter().find(|finding| finding.severity != Severity::Note);
            let written = example.span.text(&draft.compiled.sources).trim_start_matches("example").trim();
            let mut entry = place(&draft, example.span);
            entry["rule"] = json!(outline.rule(example.rule).name);
            entry["text"] =
                json!(written.strip_prefix('"').and_then(|it| it.strip_suffix('"')).unwrap_or(written));
            entry["sentence"] = json!(example.text.trim());
            entry["failure"] = json!(failure.map(describe));
            entry
        });
        examples.collect()
    }

    pub(super) fn assist(
        &self,
        route: &str,
        Cursor { buffers, file, position }: Cursor,
    ) -> Result<Value, Refusal> {
        let draft = self.draft(&buffers);
        let Some(file) = draft.file(&file) else {
            return Ok(if matches!(route, "complete" | "format") { json!([]) } else { Value::Null });
        };
        let byte = draft.byte(file, position);
        Ok(match route {
            "complete" => json!(draft.complete(file, byte)),
            "hover" => json!(draft.hover(file, byte)),
            "definition" => json!(draft.definition(file, byte).map(|span| place(&draft, span))),
            _ => {
                let edits =
                    draft.format(file).ok_or_else(|| Refusal::new("Put the syntax errors right first."))?;
                edits.iter().map(|it| edit(&draft, it)).collect()
            }
        })
    }
}

pub(super) fn place(draft: &Draft, span: Span) -> Value {
    json!({ "file": draft.source(span.file).path, "range": draft.range(span) })
}

pub(super) fn edit(draft: &Draft, fix: &Fix) -> Value {
    let mut edit = place(draft, fix.span);
    edit["text"] = json!(fix.replacement);
    edit
}

fn finding(draft: &Draft, finding: &Diagnostic) -> Value {
    let mut entry = place(draft, finding.span);
    entry["severity"] =
        json!(if finding.severity == Severity::Note { "info" } else { finding.severity.name() });
    entry["code"] = json!(finding.code.name());
    entry["message"] = json!(describe(finding));
    entry["fixes"] = finding
        .fix
        .iter()
        .map(|fix| json!({ "title": draft.title(fix), "edits": [edit(draft, fix)] }))
        .collect();
    entry
}
