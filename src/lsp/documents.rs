//! The files that the editor has open, and the packs that they belong to.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;
use std::{fs, io};

use lsp_types::{DiagnosticRelatedInformation, DiagnosticSeverity, Location, NumberOrString, Uri};

use super::position::{path_of, uri_of};
use super::{Draft, describe};
use crate::pack::{ANALYSER_FILE, Folder, MANIFEST_FILE, MODEL_FILE};
use crate::syntax::{Diagnostic, FileId, Severity, Span};

#[derive(Clone)]
pub(super) struct Document {
    pub uri: Uri,
    pub version: i32,
    pub text: String,
}

/// When a pack's manifest and models were last written.
type Stamp = [Option<SystemTime>; 3];

#[derive(Default)]
pub(super) struct Documents {
    pub open: BTreeMap<PathBuf, Document>,
    /// The pack and the entry files for files that have no manifest above them.
    pub chosen: (Folder, Vec<PathBuf>),
    pub drafts: Vec<Arc<Draft>>,
    folders: BTreeMap<PathBuf, (Stamp, Result<Folder, String>)>,
    /// The open files whose pack cannot be read, and why.
    packless: Vec<(PathBuf, String)>,
}

impl Documents {
    /// Compiles the pack of every open file. A file that its pack does not import goes in front of it.
    pub fn compile(&mut self) {
        self.drafts.clear();
        self.packless.clear();
        let is_rules = |path: &&PathBuf| {
            path.extension().is_none_or(|it| !["txt", "tsv", "toml"].iter().any(|list| it == *list))
        };
        for path in self.open.keys().filter(is_rules).cloned().collect::<Vec<_>>() {
            if self.drafts.iter().any(|draft| draft.file(&path).is_some()) {
                continue;
            }
            let (folder, mut user) = match self.pack_of(&path) {
                Ok(found) => found,
                Err(cause) => {
                    self.packless.push((path, cause));
                    continue;
                }
            };
            let compile =
                |user: &[PathBuf]| Draft::new(&folder, user, &|path| read(&self.open, &folder, path));
            let mut draft = compile(&user);
            if draft.file(&path).is_none() {
                user.insert(0, path);
                draft = compile(&user);
            }
            // A file that was taken alone may turn out to be imported by this one.
            self.drafts.retain(|other| {
                other
                    .subject
                    .user
                    .first()
                    .is_none_or(|entry| draft.file(entry).is_none() || self.chosen.1.contains(entry))
            });
            self.drafts.push(Arc::new(draft));
        }
        self.drafts.iter().filter(|draft| draft.is_small()).for_each(|draft| finish(&self.open, draft));
    }

    fn pack_of(&mut self, path: &Path) -> Result<(Folder, Vec<PathBuf>), String> {
        let has_manifest = |folder: &&Path| folder.is_absolute() && folder.join(MANIFEST_FILE).is_file();
        let Some(root) = path.ancestors().skip(1).find(has_manifest) else { return Ok(self.chosen.clone()) };
        let written = |name: &str| fs::metadata(root.join(name)).and_then(|file| file.modified()).ok();
        let stamp = [MANIFEST_FILE, ANALYSER_FILE, MODEL_FILE].map(written);
        if self.folders.get(root).is_none_or(|(known, _)| *known != stamp) {
            self.folders.insert(root.into(), (stamp, Folder::open(root).map_err(|error| error.to_string())));
        }
        Ok((self.folders[root].1.clone()?, Vec::new()))
    }

    /// The slow work on the drafts, which another thread can do.
    pub fn finishing(&self) -> impl FnOnce() + Send + use<> {
        let (drafts, open) = (self.drafts.clone(), self.open.clone());
        move || drafts.iter().for_each(|draft| finish(&open, draft))
    }

    pub fn find(&self, uri: &Uri) -> Option<(&Draft, FileId)> {
        let path = path_of(uri);
        self.drafts.iter().find_map(|draft| Some((&**draft, draft.file(&path)?)))
    }

    /// An open file keeps the editor's own spelling of its URI.
    pub fn uri(&self, path: &Path) -> Option<Uri> {
        self.open.get(path).map(|document| document.uri.clone()).or_else(|| uri_of(path))
    }

    pub fn location(&self, draft: &Draft, span: Span) -> Option<Location> {
        Some(Location::new(self.uri(&draft.source(span.file).path)?, draft.range(span)))
    }

    /// The findings of every file that has some, open or not.
    pub fn diagnostics(&self) -> BTreeMap<PathBuf, Vec<lsp_types::Diagnostic>> {
        let mut by_file: BTreeMap<PathBuf, Vec<_>> = BTreeMap::new();
        for (index, draft) in self.drafts.iter().enumerate() {
            for finding in all_findings(draft) {
                let path = &draft.source(finding.span.file).path;
                if self.drafts[..index].iter().all(|earlier| earlier.file(path).is_none()) {
                    by_file.entry(path.clone()).or_default().push(self.diagnostic(draft, finding));
                }
            }
        }
        for (path, cause) in &self.packless {
            let error = lsp_types::Diagnostic::new_simple(
                Default::default(),
                format!("cannot read this file's pack: {cause}"),
            );
            by_file.insert(path.clone(), vec![error]);
        }
        by_file
    }

    pub fn diagnostic(&self, draft: &Draft, finding: &Diagnostic) -> lsp_types::Diagnostic {
        let related = finding.related.iter().filter_map(|(span, words)| {
            Some(DiagnosticRelatedInformation {
                location: self.location(draft, *span)?,
                message: words.clone(),
            })
        });
        lsp_types::Diagnostic {
            range: draft.range(finding.span),
            severity: Some(match finding.severity {
                Severity::Error => DiagnosticSeverity::ERROR,
                Severity::Warning => DiagnosticSeverity::WARNING,
                Severity::Note => DiagnosticSeverity::INFORMATION,
            }),
            code: Some(NumberOrString::String(finding.code.name().into())),
            source: Some("rulec".into()),
            message: describe(finding),
            related_information: Some(related.collect()),
            ..Default::default()
        }
    }
}

fn read(open: &BTreeMap<PathBuf, Document>, folder: &Folder, path: &Path) -> io::Result<String> {
    open.get(path).map_or_else(|| folder.read(path), |document| Ok(document.text.clone()))
}

fn finish(open: &BTreeMap<PathBuf, Document>, draft: &Draft) {
    draft.run_lints();
    draft.run_examples(&|path| read(open, &draft.subject.folder, path));
}

/// A draft's findings, with those of its examples once they have run.
pub(super) fn all_findings(draft: &Draft) -> impl Iterator<Item = &Diagnostic> {
    draft
        .findings()
        .iter()
        .chain(draft.outcomes().into_iter().flatten().flat_map(|example| &example.findings))
}
