//! The findings of `rulec check` as machines read them: JSON, GitHub's workflow commands and SARIF.

use percent_encoding::utf8_percent_encode;
use serde::Serialize;
use serde_json::{Value, json};

use super::{Report, RuleHits, Totals};
use crate::files::ESCAPED_IN_URI;
use crate::syntax::{Code, Diagnostic, Span};

impl Report {
    /// Gives the place of any span, having found the lines of each file once.
    fn placer(&self) -> impl Fn(Span) -> Place {
        let breaks: Vec<Vec<usize>> =
            self.sources.iter().map(|it| memchr::memchr_iter(b'\n', it.text.as_bytes()).collect()).collect();
        move |span| {
            let (source, breaks) = (span.source(&self.sources), &breaks[span.file.0 as usize]);
            let [(line, column), (end_line, end_column)] = [span.start, span.end].map(|byte| {
                let line = breaks.partition_point(|&at| at < byte as usize);
                let start = line.checked_sub(1).map_or(0, |above| breaks[above] + 1);
                (
                    line + 1,
                    source.text[start..byte as usize].trim_start_matches('\u{feff}').chars().count() + 1,
                )
            });
            let file =
                source.path.strip_prefix(".").unwrap_or(&source.path).to_string_lossy().replace('\\', "/");
            Place { file, line, column, end_line, end_column }
        }
    }
}

/// Lines and columns count from 1, the columns in characters; the end is the first place after.
#[derive(Serialize)]
struct Place {
    file: String,
    line: usize,
    column: usize,
    end_line: usize,
    end_column: usize,
}

/// One value for each diagnostic of each report.
fn each<T>(reports: &[Report], write: impl Fn(&Diagnostic, &dyn Fn(Span) -> Place) -> T) -> Vec<T> {
    let written = reports.iter().flat_map(|report| {
        let place = report.placer();
        report.diagnostics.iter().map(|diagnostic| write(diagnostic, &place)).collect::<Vec<T>>()
    });
    written.collect()
}

fn in_full(diagnostic: &Diagnostic) -> String {
    let notes: String = diagnostic.notes.iter().map(|note| format!("\n{note}")).collect();
    format!("{}{notes}\nhint: {}", diagnostic.message, diagnostic.hint)
}

pub fn json(reports: &[Report]) -> Value {
    let at = |place: Place, more: Value| {
        let (mut value, more) = (json!(place), more.as_object().cloned());
        value.as_object_mut().into_iter().zip(more).for_each(|(fields, more)| fields.extend(more));
        value
    };
    let diagnostics = each(reports, |it, place| {
        let related: Vec<Value> =
            it.related.iter().map(|(span, words)| at(place(*span), json!({ "message": words }))).collect();
        let fix = it.fix.as_ref().map(|fix| at(place(fix.span), json!({ "replacement": fix.replacement })));
        let fields = json!({
            "code": it.code, "severity": it.severity, "message": it.message, "hint": it.hint, "notes": it.notes,
            "related": related, "fix": fix,
        });
        at(place(it.span), fields)
    });
    let hits: Vec<&RuleHits> = reports.iter().flat_map(|report| &report.hits).collect();
    json!({ "diagnostics": diagnostics, "hits": hits, "summary": Totals::of(reports) })
}

/// Workflow commands, which GitHub shows on the lines of a pull request.
pub fn github(reports: &[Report]) -> String {
    let data = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let lines = each(reports, |it, place| {
        let Place { file, line, column, end_line, end_column } = place(it.span);
        let (kind, file) = (
            ["notice", "warning", "error"][it.severity as usize],
            data(&file).replace(':', "%3A").replace(',', "%2C"),
        );
        let columns =
            if line == end_line { format!(",col={column},endColumn={end_column}") } else { String::new() };
        format!(
            "::{kind} file={file},line={line},endLine={end_line}{columns},title={}::{}\n",
            it.code.name(),
            data(&in_full(it))
        )
    });
    lines.concat()
}

/// SARIF 2.1.0.
pub fn sarif(reports: &[Report]) -> Value {
    let artifact = |place: &Place| {
        let path = utf8_percent_encode(&place.file, ESCAPED_IN_URI).to_string();
        json!({ "uri": if path.starts_with('/') { format!("file://{path}") } else { path } })
    };
    let region = |it: &Place| json!({ "startLine": it.line, "startColumn": it.column, "endLine": it.end_line, "endColumn": it.end_column });
    let physical = |place: Place| json!({ "artifactLocation": artifact(&place), "region": region(&place) });
    let results = each(reports, |it, place| {
        let related = it.related.iter().zip(0..).map(|((span, words), id)| {
            json!({ "id": id, "physicalLocation": physical(place(*span)), "message": { "text": words } })
        });
        let fixes = it.fix.iter().map(|fix| {
            let replacement = json!({ "deletedRegion": region(&place(fix.span)), "insertedContent": { "text": fix.replacement } });
            json!({ "artifactChanges": [{ "artifactLocation": artifact(&place(fix.span)), "replacements": [replacement] }] })
        });
        json!({
            "ruleId": it.code, "ruleIndex": it.code as usize, "level": it.severity, "message": { "text": in_full(it) },
            "locations": [{ "physicalLocation": physical(place(it.span)) }],
            "relatedLocations": Vec::from_iter(related), "fixes": Vec::from_iter(fixes),
        })
    });
    let rule = |code: &Code| json!({ "id": code, "shortDescription": { "text": code.summary() }, "defaultConfiguration": { "level": code.severity() } });
    let driver = json!({ "name": "rulec", "version": env!("CARGO_PKG_VERSION"), "rules": Vec::from_iter(Code::ALL.iter().map(rule)) });
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0",
        "runs": [{ "tool": { "driver": driver }, "columnKind": "unicodeCodePoints", "results": results }],
    })
}
