//! The answer to each of the editor's requests.

use lsp_server::ErrorCode;
use lsp_types::{Position, Range, SymbolKind, TextDocumentIdentifier, TextEdit};
use serde::Deserialize;
use serde_json::{Value, json};

use super::documents::{Documents, all_findings};
use super::{Draft, Hover, Suggestion};
use crate::sema::{Definition, Kind};
use crate::syntax::{FileId, Fix, Span};

type Answer = Result<Value, (ErrorCode, String)>;

/// The parameters of every request that is served.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Params {
    text_document: Option<TextDocumentIdentifier>,
    position: Position,
    range: Option<Range>,
    new_name: String,
    query: String,
    context: Value,
}

impl Documents {
    pub(super) fn answer(&self, method: &str, params: Value, client: &Value) -> Answer {
        let unknown = || (ErrorCode::MethodNotFound, format!("rulec does not serve {method}"));
        let params = serde_json::from_value::<Option<Params>>(params);
        let params =
            params.map_err(|error| (ErrorCode::InvalidParams, error.to_string()))?.unwrap_or_default();
        if method == "workspace/symbol" {
            let query = params.query.to_lowercase();
            let symbols = self
                .drafts
                .iter()
                .flat_map(|draft| self.flat_symbols(draft, |it| it.name.to_lowercase().contains(&query)));
            return Ok(symbols.collect());
        }
        let method = method.strip_prefix("textDocument/").ok_or_else(unknown)?;
        let Some((draft, file)) = params.text_document.and_then(|document| self.find(&document.uri)) else {
            return Ok(Value::Null);
        };
        let byte = draft.byte(file, params.position);
        let within = params.range.map_or(0..draft.source(file).text.len(), |range| {
            draft.byte(file, range.start)..draft.byte(file, range.end)
        });
        let touches = |span: Span| {
            span.file == file && span.range().start <= within.end && within.start <= span.range().end
        };
        let refused = |message| (ErrorCode::RequestFailed, message);
        Ok(match method {
            "completion" => draft.complete(file, byte).into_iter().map(completion).collect(),
            "hover" => draft.hover(file, byte).map_or(Value::Null, hover),
            "definition" => json!(draft.definition(file, byte).and_then(|span| self.location(draft, span))),
            "references" => {
                let spans = draft.references(file, byte, params.context["includeDeclaration"] == true);
                json!(spans.into_iter().filter_map(|span| self.location(draft, span)).collect::<Vec<_>>())
            }
            "documentHighlight" => {
                let spans = draft.references(file, byte, true).into_iter().filter(|span| span.file == file);
                spans.map(|span| json!({ "range": draft.range(span) })).collect()
            }
            "prepareRename" => json!(draft.range(draft.renameable(file, byte).map_err(refused)?.0)),
            "rename" => {
                self.workspace_edit(draft, &draft.rename(file, byte, &params.new_name).map_err(refused)?)
            }
            "documentSymbol"
                if client["textDocument"]["documentSymbol"]["hierarchicalDocumentSymbolSupport"] == true =>
            {
                let own = draft.compiled.outline.definitions.iter().filter(|it| it.span.file == file);
                own.map(|definition| symbol(draft, definition)).collect()
            }
            "documentSymbol" => self.flat_symbols(draft, |it| it.span.file == file).into(),
            "formatting" => json!(
                draft
                    .format(file)
                    .map(|edits| edits.iter().map(|edit| text_edit(draft, edit)).collect::<Vec<_>>())
            ),
            "codeAction" => {
                let fixes = all_findings(draft)
                    .filter(|it| touches(it.span))
                    .filter_map(|it| Some((it, it.fix.as_ref()?)));
                let action = |(finding, fix)| {
                    let (diagnostic, edit) = (
                        self.diagnostic(draft, finding),
                        self.workspace_edit(draft, std::slice::from_ref(fix)),
                    );
                    json!({ "title": draft.title(fix), "kind": "quickfix", "isPreferred": true, "diagnostics": [diagnostic], "edit": edit })
                };
                fixes.map(action).collect()
            }
            "inlayHint" => {
                let outcomes = outcomes(draft, file).filter(|&(span, _)| touches(span));
                outcomes.map(|(span, label)| json!({ "position": draft.range(span).end, "label": label, "paddingLeft": true })).collect()
            }
            "codeLens" => {
                let lens = |(span, title)| json!({ "range": draft.range(span), "command": { "title": title, "command": "" } });
                outcomes(draft, file).map(lens).collect()
            }
            _ => return Err(unknown()),
        })
    }

    fn flat_symbols(&self, draft: &Draft, is_wanted: impl Fn(&Definition) -> bool) -> Vec<Value> {
        let symbols = draft.compiled.outline.definitions.iter().filter(|it| is_wanted(it)).filter_map(|it| {
            Some(json!({ "name": it.name, "kind": symbol_kind(it.kind), "location": self.location(draft, it.name_span)? }))
        });
        symbols.collect()
    }

    fn workspace_edit(&self, draft: &Draft, edits: &[Fix]) -> Value {
        let mut changes = std::collections::BTreeMap::<String, Vec<TextEdit>>::new();
        for edit in edits {
            if let Some(uri) = self.uri(&draft.source(edit.span.file).path) {
                changes.entry(uri.as_str().into()).or_default().push(text_edit(draft, edit));
            }
        }
        json!({ "changes": changes })
    }
}

fn text_edit(draft: &Draft, edit: &Fix) -> TextEdit {
    TextEdit::new(draft.range(edit.span), edit.replacement.clone())
}

fn completion(Suggestion { label, detail, doc, range, icon }: Suggestion) -> Value {
    let edit = TextEdit::new(range, label.clone());
    json!({ "label": label, "kind": icon, "detail": detail, "documentation": doc, "textEdit": edit })
}

/// Docs and members stay text: only their `code` is Markdown.
fn hover(Hover { title, doc, range }: Hover) -> Value {
    let mut value = format!("````rulec\n{title}\n````\n");
    let mut in_code = false;
    for c in doc.chars() {
        in_code ^= c == '`';
        value.extend((!in_code && "\\*_[]<>#|~&".contains(c)).then_some('\\').into_iter().chain([c]));
    }
    json!({ "contents": { "kind": "markdown", "value": value }, "range": range })
}

fn symbol(draft: &Draft, Definition { kind, name, name_span, span, .. }: &Definition) -> Value {
    let (whole, named) = (draft.range(span.to(*name_span)), draft.range(*name_span));
    json!({ "name": name, "detail": kind.name(), "kind": symbol_kind(*kind), "range": whole, "selectionRange": named })
}

fn symbol_kind(kind: Kind) -> SymbolKind {
    match kind {
        Kind::Rule => SymbolKind::FUNCTION,
        Kind::Class => SymbolKind::CLASS,
        Kind::List => SymbolKind::ARRAY,
        Kind::Attribute => SymbolKind::PROPERTY,
        Kind::Feature => SymbolKind::VARIABLE,
        Kind::Chunk => SymbolKind::STRUCT,
        Kind::Relation => SymbolKind::OPERATOR,
        Kind::Tag => SymbolKind::ENUM_MEMBER,
    }
}

fn outcomes(draft: &Draft, file: FileId) -> impl Iterator<Item = (Span, &'static str)> {
    let own = draft.outcomes().into_iter().flatten().filter(move |example| example.span.file == file);
    own.map(|example| (example.span, if example.passed() { "✓ passes" } else { "✗ fails" }))
}
