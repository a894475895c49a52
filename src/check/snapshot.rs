//! Snapshots: how a pack phrases each sentence of its `tests/NAME.txt`, kept beside it in `NAME.snap`.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::Serialize;
use similar::{Algorithm, DiffOp};

use crate::files;
use crate::pack::{self, Pack};
use crate::runtime::{Decider, Options};
use crate::syntax::{Source, nfc};
use crate::text::Level;

/// One file of test sentences, as its snapshot has them and as the pack phrases them now.
#[derive(Clone, Debug)]
pub struct Snapshot {
    /// The file of sentences.
    pub source: Source,
    /// Whether a snapshot has been saved.
    pub exists: bool,
    entries: Vec<SnapshotChange>,
}

/// One sentence in a snapshot. Each version has a line for the rules alone and one for the whole pack.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SnapshotChange {
    pub text: String,
    /// Its bytes in the file of sentences; empty if it has been removed.
    pub bytes: Range<usize>,
    pub old: Option<String>,
    pub new: Option<String>,
}

/// The snapshots of a pack that is a folder on disk, by the names of their files.
pub fn snapshots(pack: &Pack) -> Result<Vec<Snapshot>, pack::Error> {
    let Some(tests) =
        pack.folder().path.as_ref().map(|path| path.join("tests")).filter(|tests| tests.is_dir())
    else {
        return Ok(Vec::new());
    };
    let entries = fs::read_dir(&tests).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = entries.map_err(|cause| pack::Error::Read { path: tests, cause })?;
    // A snapshot whose file of sentences is gone has lost them all.
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "txt" || extension == "snap"));
    paths.iter_mut().for_each(|path| _ = path.set_extension("txt"));
    paths.sort();
    paths.dedup();
    let mut decider = Decider::new(pack);
    paths.into_iter().map(|path| Snapshot::take(path, &mut decider)).collect()
}

/// A text with each break as `[label rule]`.
fn phrased(text: &str, decider: &mut Decider, rules_only: bool) -> String {
    let (pack, mut out, mut done) = (decider.pack().clone(), String::new(), 0);
    for mut sentence in decider.sentences(text) {
        let decisions = decider.decide(&mut sentence, &Options { rules_only, ..Options::default() });
        for (juncture, decision) in
            sentence.junctures.iter().zip(decisions).filter(|it| it.1.level > Level::None)
        {
            let cause = match decision.rule {
                Some(rule) => format!(" {}", pack.program().rule(rule).name),
                None if decision.label != decision.verdict.label => " (model)".to_owned(),
                None => String::new(),
            };
            let at = sentence.start + juncture.at;
            let end = at
                + text[at..]
                    .find(|c: char| c.is_whitespace() || c.is_alphanumeric())
                    .unwrap_or(text.len() - at);
            out.push_str(&format!(
                "{} [{}{cause}]",
                &text[done..end.max(done)],
                pack.labels()[decision.label]
            ));
            done = end.max(done);
            out.extend(text[done..].starts_with(|c: char| !c.is_whitespace()).then_some(' '));
        }
    }
    out + &text[done..]
}

impl Snapshot {
    fn take(path: PathBuf, decider: &mut Decider) -> Result<Snapshot, pack::Error> {
        let read = |path: &Path| {
            fs::File::open(path)
                .and_then(crate::bounded::text)
                .map_err(|cause| pack::Error::Read { path: path.into(), cause })
        };
        let saved = path.with_extension("snap");
        let exists = saved.exists();
        let text = if exists && !path.exists() { String::new() } else { read(&path)? };
        let saved = if exists { read(&saved)?.replace("\r\n", "\n") } else { String::new() };
        let saved = saved.split(['\n', '\r']).map(str::trim_end).collect::<Vec<_>>().join("\n");
        let old = saved.split_once("\n---\n").map_or("", |(_, body)| body).trim().split("\n\n");
        let old: Vec<(&str, &str)> = old.filter_map(|entry| entry.split_once('\n')).collect();

        let lines = text.trim_start_matches('\u{feff}').split(['\n', '\r']).map(str::trim);
        let new = lines.filter(|line| !line.is_empty() && !line.starts_with('#')).map(|line| {
            let (start, sentence) = (line.as_ptr().addr() - text.as_ptr().addr(), nfc(line).to_string());
            let new = format!(
                "  rules: {}\n  pack:  {}",
                phrased(&sentence, decider, true),
                phrased(&sentence, decider, false)
            );
            SnapshotChange { text: sentence, bytes: start..start + line.len(), old: None, new: Some(new) }
        });
        let new: Vec<SnapshotChange> = new.collect();

        let texts: [Vec<&str>; 2] =
            [old.iter().map(|entry| entry.0).collect(), new.iter().map(|entry| &*entry.text).collect()];
        let mut entries = Vec::new();
        for step in similar::capture_diff_slices(Algorithm::Myers, &texts[0], &texts[1]) {
            let (old, new) = (&old[step.old_range()], new[step.new_range()].iter().cloned());
            if matches!(step, DiffOp::Equal { .. }) {
                entries.extend(
                    new.zip(old).map(|(entry, old)| SnapshotChange { old: Some(old.1.into()), ..entry }),
                );
            } else {
                entries.extend(old.iter().map(|old| SnapshotChange {
                    text: old.0.into(),
                    bytes: 0..0,
                    old: Some(old.1.into()),
                    new: None,
                }));
                entries.extend(new);
            }
        }
        Ok(Snapshot { source: Source { path, text }, exists, entries })
    }

    /// Where the snapshot is kept.
    pub fn path(&self) -> PathBuf {
        self.source.path.with_extension("snap")
    }

    /// How many sentences there are.
    pub fn sentences(&self) -> usize {
        self.entries.iter().filter(|entry| entry.new.is_some()).count()
    }

    /// The sentences that are new, gone or phrased otherwise.
    pub fn changes(&self) -> impl Iterator<Item = &SnapshotChange> {
        self.entries.iter().filter(|entry| entry.old != entry.new)
    }

    /// What the snapshot holds once every change is accepted, without its header.
    pub fn current(&self) -> String {
        self.body(|entry| &entry.new)
    }

    fn body(&self, version: impl Fn(&SnapshotChange) -> &Option<String>) -> String {
        let entries = self
            .entries
            .iter()
            .filter_map(|entry| Some(format!("{}\n{}\n", entry.text, version(entry).as_ref()?)));
        entries.collect::<Vec<_>>().join("\n")
    }

    /// Saves the changes of which `wanted` approves, in the format of the insta crate, and counts them.
    pub fn accept(&mut self, mut wanted: impl FnMut(&SnapshotChange) -> bool) -> io::Result<usize> {
        let accepted = self.entries.iter_mut().filter(|entry| entry.old != entry.new && wanted(entry));
        let accepted = accepted.map(|entry| entry.old.clone_from(&entry.new)).count();
        if accepted > 0 {
            files::replace(
                &self.path(),
                format!("---\nsource: rulec review\n---\n{}", self.body(|entry| &entry.old)),
            )?;
            self.exists = true;
        }
        Ok(accepted)
    }
}

impl SnapshotChange {
    /// The lines that differ, the old after `-` and the new after `+`.
    pub fn lines(&self) -> Vec<String> {
        let [old, new] = [&self.old, &self.new]
            .map(|version| version.as_deref().unwrap_or_default().lines().collect::<Vec<_>>());
        let differing = (0..old.len().max(new.len())).filter(|&line| old.get(line) != new.get(line));
        let signed = differing.flat_map(|line| [('-', old.get(line)), ('+', new.get(line))]);
        signed.filter_map(|(sign, line)| Some(format!("{sign} {}", line?.trim_start()))).collect()
    }
}
