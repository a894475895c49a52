//! A pack as it stands in an editor: compiled and linted with the unsaved text, errors or not.

use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use lsp_types::{Position, Range};

use super::position::Lines;
use crate::check::{ExampleOutcome, Project, Read, Subject};
use crate::pack::Folder;
use crate::syntax::{self, Code, Diagnostic, FileId, Fix, Source, Span};

/// The most rules, and examples, of a small pack.
const SMALL: usize = 150;

pub struct Draft {
    project: Project,
    lines: Vec<Lines>,
    findings: OnceLock<Vec<Diagnostic>>,
    examples: OnceLock<Vec<ExampleOutcome>>,
}

impl Deref for Draft {
    type Target = Project;

    fn deref(&self) -> &Project {
        &self.project
    }
}

impl Draft {
    pub fn new(folder: &Folder, user: &[PathBuf], read: Read) -> Draft {
        let project = Subject::new(folder.clone(), user.to_vec()).compile(read);
        let lines = project.compiled.sources.iter().map(|source| Lines::new(&source.text)).collect();
        let (findings, examples) = Default::default();
        Draft { project, lines, findings, examples }
    }

    /// Whether the lints and examples are quick enough to run with each keystroke.
    pub fn is_small(&self) -> bool {
        let examples = self.rules().map(|rule| self.compiled.outline[rule].examples.len());
        self.rules().count().max(examples.sum()) <= SMALL
    }

    /// Runs the lints, the first time that it is called.
    pub fn run_lints(&self) {
        // The note on lookahead describes a pack, and asks for no edit.
        let is_finding = |finding: &Diagnostic| finding.code != Code::Lookahead;
        self.findings.get_or_init(|| self.project.lints().into_iter().filter(is_finding).collect());
    }

    /// The compiler's findings, with the lints' once they have run.
    pub fn findings(&self) -> &[Diagnostic] {
        self.findings.get().unwrap_or(&self.compiled.diagnostics)
    }

    /// Runs the examples, the first time that it is called.
    pub fn run_examples(&self, read: Read) -> &[ExampleOutcome] {
        self.examples.get_or_init(|| self.project.examples(read))
    }

    /// The examples' outcomes, if they have been run.
    pub fn outcomes(&self) -> Option<&[ExampleOutcome]> {
        self.examples.get().map(Vec::as_slice)
    }

    /// Whether it compiles with no error.
    pub fn is_sound(&self) -> bool {
        self.compiled.program.is_some()
    }

    pub fn file(&self, path: &Path) -> Option<FileId> {
        self.compiled.sources.iter().position(|source| source.path == path).map(|index| FileId(index as u32))
    }

    pub fn source(&self, file: FileId) -> &Source {
        &self.compiled.sources[file.0 as usize]
    }

    pub fn byte(&self, file: FileId, position: Position) -> usize {
        self.lines[file.0 as usize].byte(&self.source(file).text, position)
    }

    pub fn range(&self, span: Span) -> Range {
        let position = |byte: u32| {
            self.lines[span.file.0 as usize].position(&self.source(span.file).text, byte as usize)
        };
        Range::new(position(span.start), position(span.end))
    }

    /// The edits that format a file, line by line, so that the cursor stays put. `None` if it does not parse.
    pub fn format(&self, file: FileId) -> Option<Vec<Fix>> {
        let old = &self.source(file).text;
        let new = syntax::format(old).ok()?;
        let diff = similar::TextDiff::from_lines(old.as_str(), new.as_str());
        let starts = |text: &str| -> Vec<usize> {
            let lines = similar::DiffableStr::tokenize_lines(text).into_iter();
            [0].into_iter()
                .chain(lines.scan(0, |end, line| Some(*end + line.len()).inspect(|&next| *end = next)))
                .collect()
        };
        let (old_starts, new_starts) = (starts(old), starts(&new));
        let changes = diff.ops().iter().filter(|op| op.tag() != similar::DiffTag::Equal).map(|op| {
            let (from, to) = (op.old_range(), op.new_range());
            let replacement = new[new_starts[to.start]..new_starts[to.end]].into();
            Fix { span: Span::new(file, old_starts[from.start]..old_starts[from.end]), replacement }
        });
        Some(changes.collect())
    }

    /// What a menu calls a fix.
    pub fn title(&self, fix: &Fix) -> String {
        let new = fix.replacement.split_whitespace().collect::<Vec<_>>().join(" ");
        match (fix.span.range().is_empty(), new.is_empty()) {
            (_, true) => "Remove it".into(),
            (true, _) => format!("Insert {new}"),
            _ => format!("Change to {new}"),
        }
    }
}

/// A finding's message, evidence and hint, a line each.
pub fn describe(finding: &Diagnostic) -> String {
    let lines = [&finding.message].into_iter().chain(&finding.notes).chain([&finding.hint]);
    lines.filter(|line| !line.is_empty()).map(String::as_str).collect::<Vec<_>>().join("\n")
}
