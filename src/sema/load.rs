//! Reads rule files and follows their imports.

use std::io;
use std::path::{Component, Path, PathBuf};

use super::Request;
use crate::bounded;
use crate::syntax::ast::{Item, ItemKind, Name};
use crate::syntax::{Code, Diagnostic, FileId, Source, Span, parse};

/// How long a chain of imports may be.
const MAX_IMPORTS: usize = 64;

/// The path of a file that `file` names, joined without looking at the disk.
pub fn beside(file: &Path, named: &str) -> PathBuf {
    tidy(&file.parent().unwrap_or(Path::new("")).join(named.replace('\\', "/")))
}

/// The path from the root, with each `..` worked out as imports work it out.
pub fn absolute(path: &Path) -> PathBuf {
    tidy(std::path::absolute(path).as_deref().unwrap_or(path))
}

fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if tidy.file_name().is_some() => drop(tidy.pop()),
            component => tidy.push(component),
        }
    }
    tidy
}

pub(super) struct Files<'a> {
    read: &'a dyn Fn(&Path) -> io::Result<String>,
    pub sources: Vec<Source>,
    pub diagnostics: Vec<Diagnostic>,
    pub links: Vec<(Span, FileId)>,
    /// A rule file is missing, so an unknown name may be one that it defines.
    pub incomplete: bool,
    parsed: Vec<FileId>,
    importing: Vec<FileId>,
}

impl<'a> Files<'a> {
    pub fn new(read: &'a dyn Fn(&Path) -> io::Result<String>) -> Files<'a> {
        let (sources, diagnostics, links) = Default::default();
        Files {
            read,
            sources,
            diagnostics,
            links,
            incomplete: false,
            parsed: Vec::new(),
            importing: Vec::new(),
        }
    }

    /// The items of the pack, then the user's. A file that both import is the pack's.
    pub fn load(&mut self, request: &Request) -> Vec<(Item, bool)> {
        let mut items = Vec::new();
        for (paths, user) in [(request.pack, false), (request.user, true)] {
            for path in paths {
                match self.open(path.clone()) {
                    Ok(file) => self.include(file, user, &mut items),
                    Err(error) => {
                        let file = FileId(self.sources.len() as u32);
                        self.sources.push(Source { path: path.clone(), text: String::new() });
                        self.unreadable(path, &error, Span::new(file, 0..0));
                        self.incomplete = true;
                    }
                }
            }
        }
        items
    }

    /// Reads the file that a string names.
    pub fn follow(&mut self, name: &Name) -> Option<FileId> {
        let path = beside(&name.span.source(&self.sources).path, &name.text);
        let file = self.open(path.clone()).map_err(|error| self.unreadable(&path, &error, name.span)).ok()?;
        self.links.push((name.span, file));
        Some(file)
    }

    fn open(&mut self, path: PathBuf) -> io::Result<FileId> {
        let wanted = tidy(&path);
        if let Some(known) = self.sources.iter().position(|source| tidy(&source.path) == wanted) {
            return Ok(FileId(known as u32));
        }
        let text = (self.read)(&path)?;
        bounded::check(text.len(), bounded::TEXT)?;
        if text.contains('\0') {
            return Err(io::Error::new(io::ErrorKind::InvalidData, "it holds zero bytes, as UTF-16 does"));
        }
        self.sources.push(Source { path, text });
        Ok(FileId(self.sources.len() as u32 - 1))
    }

    fn unreadable(&mut self, path: &Path, error: &io::Error, span: Span) {
        let hint = match error.kind() {
            io::ErrorKind::InvalidData => "save the file as plain text in UTF-8",
            io::ErrorKind::FileTooLarge => "split it into smaller files",
            _ => "check the path; one in a rule file is relative to that file",
        };
        let message = format!("cannot read {}: {error}", path.display());
        self.diagnostics.push(Diagnostic::new(Code::BadFile, span, message, hint));
    }

    fn include(&mut self, file: FileId, user: bool, items: &mut Vec<(Item, bool)>) {
        if self.parsed.contains(&file) {
            return;
        }
        self.parsed.push(file);
        self.importing.push(file);
        let (parsed, errors) = parse(&self.sources[file.0 as usize].text, file);
        self.diagnostics.extend(errors);
        for item in parsed {
            match &item.kind {
                ItemKind::Import(name) => match self.follow(name) {
                    Some(imported) if self.may_import(imported, name.span) => {
                        self.include(imported, user, items)
                    }
                    Some(_) => {}
                    None => self.incomplete = true,
                },
                ItemKind::Broken(keyword) if keyword == "import" => self.incomplete = true,
                _ => items.push((item, user)),
            }
        }
        self.importing.pop();
    }

    fn may_import(&mut self, file: FileId, span: Span) -> bool {
        let error = if let Some(start) = self.importing.iter().position(|&open| open == file) {
            let circle = self.importing[start..].iter().chain([&file]);
            let circle: Vec<_> =
                circle.map(|file| self.sources[file.0 as usize].path.to_string_lossy()).collect();
            let message = format!("these files import one another: {}", circle.join(" -> "));
            Diagnostic::new(
                Code::Cycle,
                span,
                message,
                "remove this import: a name defined in any file is known in all",
            )
        } else if self.importing.len() >= MAX_IMPORTS {
            self.incomplete = true;
            let message = format!("imports are nested more than {MAX_IMPORTS} deep");
            Diagnostic::new(Code::Limit, span, message, "import the files side by side from one file")
        } else {
            return true;
        };
        self.diagnostics.push(error);
        false
    }
}
