//! Findings with their places, and how they are written for people.

use std::ops::Range;
use std::path::PathBuf;

use codespan_reporting::diagnostic as report;
use codespan_reporting::files::SimpleFiles;
use codespan_reporting::term::{self, termcolor};
use serde::Serialize;

use super::{Code, Severity};

/// A file that was read, exactly as it was read.
#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    pub path: PathBuf,
    pub text: String,
}

impl Source {
    /// The line and the column, in characters, of a byte. Both count from 1.
    pub fn position(&self, byte: usize) -> (usize, usize) {
        let before = self.text.get(..byte).unwrap_or(&self.text);
        let line = before.rsplit('\n').next().unwrap_or_default().trim_start_matches('\u{feff}');
        (memchr::memchr_iter(b'\n', before.as_bytes()).count() + 1, line.chars().count() + 1)
    }
}

/// A [`Source`]'s place in the list of files read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct FileId(pub u32);

/// Some bytes of a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(file: FileId, bytes: Range<usize>) -> Span {
        Span { file, start: bytes.start as u32, end: bytes.end as u32 }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// The least span that covers both.
    pub fn to(self, other: Span) -> Span {
        Span { file: self.file, start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    pub fn contains(self, other: Span) -> bool {
        self.file == other.file && self.start <= other.start && other.end <= self.end
    }

    pub fn source(self, sources: &[Source]) -> &Source {
        &sources[self.file.0 as usize]
    }

    pub fn text(self, sources: &[Source]) -> &str {
        &self.source(sources).text[self.range()]
    }
}

/// An edit that would put a finding right.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Fix {
    pub span: Span,
    pub replacement: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Diagnostic {
    pub code: Code,
    pub severity: Severity,
    pub message: String,
    pub span: Span,
    /// Other places that bear on it, each with a few words.
    pub related: Vec<(Span, String)>,
    /// Evidence: a witness, a word's analysis, a changed line.
    pub notes: Vec<String>,
    /// What to do about it.
    pub hint: String,
    pub fix: Option<Fix>,
}

impl Diagnostic {
    pub fn new(code: Code, span: Span, message: impl Into<String>, hint: impl Into<String>) -> Diagnostic {
        let (message, hint) = (message.into(), hint.into());
        Diagnostic {
            code,
            severity: code.severity(),
            message,
            span,
            related: vec![],
            notes: vec![],
            hint,
            fix: None,
        }
    }

    pub fn related(mut self, span: Span, words: impl Into<String>) -> Diagnostic {
        self.related.push((span, words.into()));
        self
    }

    pub fn note(mut self, note: impl Into<String>) -> Diagnostic {
        self.notes.push(note.into());
        self
    }

    /// Offers a replacement for the diagnostic's own span.
    pub fn fix(mut self, replacement: impl Into<String>) -> Diagnostic {
        self.fix = Some(Fix { span: self.span, replacement: replacement.into() });
        self
    }

    /// Where one of `known` is close to `name`, makes it the hint and the fix.
    pub fn suggest<S: AsRef<str>>(self, name: &str, known: impl IntoIterator<Item = S>) -> Diagnostic {
        match did_you_mean(name, known) {
            Some(near) => {
                Diagnostic { hint: format!("did you mean `{}`?", near.as_ref()), ..self.fix(near.as_ref()) }
            }
            None => self,
        }
    }
}

/// The closest of `known` to a name that is not among them, if any is close.
pub fn did_you_mean<S: AsRef<str>>(name: &str, known: impl IntoIterator<Item = S>) -> Option<S> {
    let (lower, most) = (name.to_lowercase(), (name.chars().count() / 3).clamp(1, 3));
    let near = known
        .into_iter()
        .filter(|other| other.as_ref() != name && other.as_ref().len().abs_diff(name.len()) <= 4 * most);
    let scored = near.map(|other| (strsim::osa_distance(&lower, &other.as_ref().to_lowercase()), other));
    let close = scored.filter(|(distance, _)| *distance <= most && *distance < name.chars().count());
    close.min_by(|a, b| (a.0, a.1.as_ref()).cmp(&(b.0, b.1.as_ref()))).map(|(_, other)| other)
}

/// Diagnostics with the lines that they point at; `colour` adds ANSI escapes.
pub fn render<'a>(
    diagnostics: impl IntoIterator<Item = &'a Diagnostic>,
    sources: &[Source],
    colour: bool,
) -> String {
    let mut files = SimpleFiles::new();
    for source in sources {
        files.add(source.path.display().to_string(), source.text.as_str());
    }
    let mut out = if colour { termcolor::Buffer::ansi() } else { termcolor::Buffer::no_color() };
    for diagnostic in diagnostics {
        let severity = match diagnostic.severity {
            Severity::Note => report::Severity::Note,
            Severity::Warning => report::Severity::Warning,
            Severity::Error => report::Severity::Error,
        };
        let label = |style, span: Span| report::Label::new(style, span.file.0 as usize, span.range());
        let related = diagnostic.related.iter();
        let related =
            related.map(|(span, words)| label(report::LabelStyle::Secondary, *span).with_message(words));
        let report = report::Diagnostic::new(severity)
            .with_code(diagnostic.code.name())
            .with_message(&diagnostic.message)
            .with_label(label(report::LabelStyle::Primary, diagnostic.span))
            .with_labels_iter(related)
            .with_notes(diagnostic.notes.clone())
            .with_note(format!("hint: {}", diagnostic.hint));
        // Writing to memory fails only on a span outside its file, which then costs just its excerpt.
        let _ = term::emit_to_write_style(&mut out, &term::Config::default(), &files, &report);
    }
    String::from_utf8_lossy(out.as_slice()).into_owned()
}
