//! Everything that `rulec check` finds in one project.

use serde::Serialize;

use super::project::is_same_file;
use super::{Hits, Project, RuleHits, Snapshot, snapshots};
use crate::pack;
use crate::syntax::{Code, Diagnostic, FileId, Severity, Source, Span};

pub struct Report {
    pub diagnostics: Vec<Diagnostic>,
    /// The files that the diagnostics point into.
    pub sources: Vec<Source>,
    /// Empty without a corpus.
    pub hits: Vec<RuleHits>,
    pub totals: Totals,
}

/// How much was checked, and how much was found.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Totals {
    pub rules: usize,
    pub examples: usize,
    pub sentences: usize,
    pub errors: usize,
    pub warnings: usize,
    pub notes: usize,
}

impl Totals {
    pub fn of(reports: &[Report]) -> Totals {
        let sum = |count: fn(&Totals) -> usize| reports.iter().map(|report| count(&report.totals)).sum();
        let found = |severity| {
            reports.iter().flat_map(|report| &report.diagnostics).filter(|it| it.severity == severity).count()
        };
        let (errors, warnings, notes) =
            (found(Severity::Error), found(Severity::Warning), found(Severity::Note));
        Totals {
            rules: sum(|it| it.rules),
            examples: sum(|it| it.examples),
            sentences: sum(|it| it.sentences),
            errors,
            warnings,
            notes,
        }
    }
}

impl Report {
    /// Lints a project, runs its examples and compares its snapshots.
    pub fn new(project: &Project, hits: Option<&Hits>) -> Result<Report, pack::Error> {
        let examples = project.examples(&|path| project.subject.folder.read(path));
        let totals = Totals { rules: project.rules().count(), examples: examples.len(), ..Totals::default() };
        let mut report = Report {
            diagnostics: project.lints(),
            sources: project.compiled.sources.clone(),
            hits: Vec::new(),
            totals,
        };
        report.diagnostics.extend(examples.into_iter().flat_map(|example| example.findings));
        if let Some(hits) = hits {
            report.diagnostics.extend(hits.findings(project));
            report.hits = project.rules().map(|rule| hits.of(rule)).collect();
        }
        if let Some(pack) =
            project.pack.as_ref().filter(|_| project.compiled.program.is_some() && project.is_pack_alone())
        {
            report.find_strays(pack.folder());
            snapshots(pack)?.into_iter().for_each(|snapshot| report.compare(snapshot));
        }
        report.diagnostics.sort_by_key(|diagnostic| diagnostic.span);
        Ok(report)
    }

    /// `unused` for each `.rules` file at the top of a pack's folder that the pack never reads.
    fn find_strays(&mut self, folder: &pack::Folder) {
        let entries = folder.path.iter().flat_map(std::fs::read_dir).flatten().flatten();
        let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
        paths.sort();
        for path in
            paths.into_iter().filter(|path| path.extension().is_some_and(|extension| extension == "rules"))
        {
            if !self.sources.iter().any(|source| is_same_file(&source.path, &path)) {
                let (span, hint) = (
                    Span::new(FileId(self.sources.len() as u32), 0..0),
                    "import it, or list it under `rules` in pack.toml",
                );
                self.diagnostics.push(Diagnostic::new(
                    Code::Unused,
                    span,
                    "the pack never reads this file",
                    hint,
                ));
                self.sources.push(Source { text: folder.read(&path).unwrap_or_default(), path });
            }
        }
    }

    fn compare(&mut self, snapshot: Snapshot) {
        let file = FileId(self.sources.len() as u32);
        let finding = |bytes, message: &str| {
            Diagnostic::new(
                Code::SnapshotChanged,
                Span::new(file, bytes),
                message,
                "run `rulec review`, and accept it if it is right",
            )
        };
        if snapshot.exists {
            self.diagnostics.extend(snapshot.changes().map(|change| {
                let message = match (&change.old, &change.new) {
                    (None, _) => "this sentence is not in the snapshot",
                    (_, None) => "the snapshot has a sentence that is no longer here",
                    _ => "this sentence is phrased otherwise than in its snapshot",
                };
                finding(change.bytes.clone(), message).note(change.lines().join("\n"))
            }));
        } else if let Some(first) = snapshot.changes().next() {
            let finding = finding(first.bytes.clone(), "these sentences have no snapshot yet");
            self.diagnostics.push(Diagnostic { severity: Severity::Warning, ..finding });
        }
        self.totals.sentences += snapshot.sentences();
        self.sources.push(snapshot.source);
    }
}
