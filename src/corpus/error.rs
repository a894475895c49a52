//! What is wrong with a corpus, and where.

use std::fmt;
use std::ops::Range;

use codespan_reporting::diagnostic::{Diagnostic, Label};
use codespan_reporting::files::{self, Files};
use codespan_reporting::term;

/// A fault in a corpus. Where the faulty text is known, it is displayed as a diagnostic.
#[derive(Clone, Debug)]
pub struct Error {
    pub file: String,
    /// Counted from 1.
    pub line: Option<usize>,
    pub cause: String,
    /// The fault is one file's in a folder: that utterance is left out, and reading goes on.
    pub skipped: bool,
    excerpt: Option<Box<Excerpt>>,
}

/// The part of a line around a fault.
#[derive(Clone, Debug)]
struct Excerpt {
    text: String,
    fault: Range<usize>,
    /// The fault's column in the whole line, counted from 1.
    column: usize,
}

impl Error {
    /// A fault in a file as a whole.
    pub fn new(file: impl fmt::Display, cause: impl fmt::Display) -> Error {
        Error { file: file.to_string(), line: None, cause: cause.to_string(), skipped: false, excerpt: None }
    }

    /// A file that cannot be read.
    pub(super) fn from_io(file: &str, error: std::io::Error) -> Error {
        Error::new(file, format!("cannot be read: {error}"))
    }

    /// The same fault, on a line.
    pub fn on_line(self, line: usize) -> Error {
        Error { line: Some(line), ..self }
    }

    /// The same fault, showing the bytes of its line that are wrong.
    pub fn showing(self, line: &str, fault: Range<usize>) -> Error {
        const CONTEXT: usize = 60;
        let boundary = |at: usize| (0..=at.min(line.len())).rfind(|&i| line.is_char_boundary(i)).unwrap_or(0);
        let (start, end) = (boundary(fault.start), boundary(fault.end.min(fault.start + CONTEXT)));
        let from = boundary(start.saturating_sub(CONTEXT));
        let excerpt = Excerpt {
            text: line[from..boundary(end + CONTEXT)].to_owned(),
            fault: start - from..end - from,
            column: line[..start].chars().count() + 1,
        };
        Error { excerpt: Some(Box::new(excerpt)), ..self }
    }

    /// The same fault, as one that leaves out one utterance.
    pub fn skipping(self) -> Error {
        Error { skipped: true, ..self }
    }

    /// The place and the cause on one line.
    pub fn brief(&self) -> String {
        match self.line {
            Some(line) => format!("{}:{line}: {}", self.file, self.cause),
            None => format!("{}: {}", self.file, self.cause),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Some(line), Some(excerpt)) = (self.line, &self.excerpt) else {
            return f.write_str(&self.brief());
        };
        let label = Label::primary((), excerpt.fault.clone());
        let diagnostic = Diagnostic::error().with_message(&self.cause).with_label(label);
        let place = Place { file: &self.file, line, excerpt };
        match term::emit_into_string(&term::Config::default(), &place, &diagnostic) {
            Ok(rendered) => f.write_str(rendered.trim_end()),
            Err(_) => f.write_str(&self.brief()),
        }
    }
}

impl std::error::Error for Error {}

/// A file of which only one excerpt is in memory.
struct Place<'a> {
    file: &'a str,
    line: usize,
    excerpt: &'a Excerpt,
}

impl<'a> Files<'a> for Place<'a> {
    type FileId = ();
    type Name = &'a str;
    type Source = &'a str;

    fn name(&self, (): ()) -> Result<&'a str, files::Error> {
        Ok(self.file)
    }

    fn source(&self, (): ()) -> Result<&'a str, files::Error> {
        Ok(&self.excerpt.text)
    }

    fn line_index(&self, (): (), _: usize) -> Result<usize, files::Error> {
        Ok(0)
    }

    fn line_number(&self, (): (), _: usize) -> Result<usize, files::Error> {
        Ok(self.line)
    }

    fn column_number(&self, (): (), _: usize, _: usize) -> Result<usize, files::Error> {
        Ok(self.excerpt.column)
    }

    fn line_range(&self, (): (), _: usize) -> Result<Range<usize>, files::Error> {
        Ok(0..self.excerpt.text.len())
    }
}
