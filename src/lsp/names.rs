//! The name at a place: what it means, where it is defined and used, and renaming it.

use std::io;
use std::path::Path;

use lsp_types::Range;
use serde::Serialize;

use super::Draft;
use super::keywords::{self, CLAUSES, FORCES, ITEMS, NEIGHBOURS, TESTS};
use crate::compile::Source;
use crate::pack::Folder;
use crate::sema::{Definition, DefinitionId, JUNCTURE_ATTRIBUTES, Kind, WORD_ATTRIBUTES};
use crate::syntax::{self, FileId, Fix, Severity, Span, TokenKind};

const MEMBERS_SHOWN: usize = 80;
const LINES_SHOWN: usize = 10;

#[derive(Debug, Serialize)]
pub struct Hover {
    /// Rule text.
    pub title: String,
    pub doc: String,
    pub range: Range,
}

impl Draft {
    pub fn hover(&self, file: FileId, byte: usize) -> Option<Hover> {
        let Some((span, id)) = self.compiled.outline.name_at(file, byte) else {
            return self.built_in(file, byte);
        };
        let Definition { kind, name, span: whole, doc, members, .. } = &self.compiled.outline[id];
        let title = match kind {
            Kind::Rule | Kind::Class | Kind::Feature | Kind::Chunk | Kind::Relation => {
                let lines = whole.text(&self.compiled.sources).lines().take(LINES_SHOWN);
                let shown =
                    lines.take_while(|line| !line.trim_start().starts_with("example") && !line.is_empty());
                shown.collect::<Vec<_>>().join("\n")
            }
            _ => format!("{} {name}", kind.name()),
        };
        let mut doc = doc.clone();
        if !members.is_empty() {
            let more = if members.len() > MEMBERS_SHOWN { ", …" } else { "" };
            let shown = members[..members.len().min(MEMBERS_SHOWN)].join(", ");
            doc = format!("{doc}\n\n{} in all: {shown}{more}", members.len()).trim_start().to_owned();
        }
        Some(Hover { title, doc, range: self.range(span) })
    }

    fn built_in(&self, file: FileId, byte: usize) -> Option<Hover> {
        let text = &self.source(file).text;
        let from = text[..byte].rfind('\n').map_or(0, |at| at + 1);
        let tokens = syntax::tokens(text[from..].lines().next()?);
        let word = tokens
            .iter()
            .find(|it| it.kind == TokenKind::Word && (it.start..=it.end()).contains(&(byte - from)))?;
        let (owner, name) = keywords::split_owner(word.text);
        let is_meant = |known: &str| {
            known == name
                || word.text.ends_with(&format!(".{known}"))
                || (known.ends_with('.') && name.starts_with(known))
        };
        let (first, second) = if owner.is_empty() {
            (JUNCTURE_ATTRIBUTES, WORD_ATTRIBUTES)
        } else {
            (WORD_ATTRIBUTES, &[][..])
        };
        let known = [first, second, ITEMS, CLAUSES, TESTS, FORCES, NEIGHBOURS].concat();
        let (_, doc) =
            known.into_iter().filter(|(known, _)| is_meant(known)).min_by_key(|(known, _)| !known.len())?;
        let range = self.range(Span::new(file, from + word.start..from + word.end()));
        Some(Hover { title: word.text.into(), doc: doc.into(), range })
    }

    /// Where the name at a place is defined, or the start of the file that is named there.
    pub fn definition(&self, file: FileId, byte: usize) -> Option<Span> {
        let outline = &self.compiled.outline;
        let link = outline.links.iter().find(|(span, _)| span.contains(Span::new(file, byte..byte)));
        let named = || outline.name_at(file, byte).map(|(_, id)| outline[id].name_span);
        link.map(|&(_, linked)| Span::new(linked, 0..0)).or_else(named)
    }

    /// Every place that names what the name at a place does, in order.
    pub fn references(&self, file: FileId, byte: usize, with_definitions: bool) -> Vec<Span> {
        let outline = &self.compiled.outline;
        let Some((_, id)) = outline.name_at(file, byte) else { return Vec::new() };
        let key = |it: &Definition| (it.kind, it.name.clone(), it.user);
        let mut spans = Vec::new();
        // A chunk or a relation may be defined in several lines.
        for (definition, same) in
            outline.definitions.iter().zip(0..).filter(|(it, _)| key(it) == key(&outline[id]))
        {
            spans.extend(
                outline.uses(DefinitionId(same)).chain(with_definitions.then_some(definition.name_span)),
            );
        }
        spans.sort();
        spans.dedup();
        spans
    }

    /// The name at a place, if it is the user's to rename.
    pub fn renameable(&self, file: FileId, byte: usize) -> Result<(Span, &Definition), String> {
        let outline = &self.compiled.outline;
        let (span, id) =
            outline.name_at(file, byte).ok_or("only a name that the rules define can be renamed")?;
        let definition @ Definition { kind, name, name_span, members, .. } = &outline[id];
        let no_rules = Folder { entries: Vec::new(), user: Vec::new(), ..self.subject.folder.clone() };
        let given = no_rules.compile(&[], &|path| no_rules.read(path)).outline.vocabulary;
        let is_analysers = match kind {
            Kind::Tag => members.is_empty() || given.tags.contains(name),
            Kind::Relation => given.deps.contains(name),
            _ => false,
        };
        if is_analysers {
            Err(format!(
                "`{name}` is the analyser's name for this {}, and rules cannot change it",
                kind.name()
            ))
        } else if self.subject.folder.stored.contains_key(&self.source(name_span.file).path) {
            Err(format!("`{name}` belongs to a bundled or built pack"))
        } else if !self.is_sound() {
            Err("put the errors right first, or a use of the name could be missed".into())
        } else {
            Ok((span, definition))
        }
    }

    /// The edits that rename the name at a place. They are tried first, and refused if they break anything.
    pub fn rename(&self, file: FileId, byte: usize, new: &str) -> Result<Vec<Fix>, String> {
        let (_, definition) = self.renameable(file, byte)?;
        if !syntax::is_name(new) {
            return Err(format!("`{new}` cannot be a name: use letters, digits and `_`, and no keyword"));
        }
        if new != definition.name && self.compiled.outline.definitions.iter().any(|it| it.name == new) {
            return Err(format!("`{new}` is already defined"));
        }
        let edit = |span: Span| {
            let is_quoted = span.text(&self.compiled.sources).starts_with('"');
            Fix { span, replacement: if is_quoted { syntax::quote(new) } else { new.into() } }
        };
        let edits: Vec<Fix> = self.references(file, byte, true).into_iter().map(edit).collect();
        let mut sources = self.compiled.sources.clone();
        for Fix { span, replacement } in edits.iter().rev() {
            sources[span.file.0 as usize].text.replace_range(span.range(), replacement);
        }
        let read = |path: &Path| {
            let source = sources.iter().find(|source| source.path == path);
            source.map(|Source { text, .. }| text.clone()).ok_or_else(|| io::ErrorKind::NotFound.into())
        };
        match self
            .subject
            .folder
            .compile(&self.subject.user, &read)
            .diagnostics
            .into_iter()
            .find(|it| it.severity == Severity::Error)
        {
            Some(error) => Err(error.message),
            None => Ok(edits),
        }
    }
}
