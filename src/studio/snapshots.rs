//! Reviewing the snapshots that the edits have changed.

use serde::{Deserialize, Serialize};

use super::shelf::{Buffers, file_name};
use super::{Refusal, Settings, Studio};
use crate::check::{self, SnapshotChange};

#[derive(Deserialize, PartialEq, Serialize)]
pub struct Change {
    file: String,
    text: String,
    /// The old after `-`, and the new after `+`.
    lines: Vec<String>,
}

#[derive(Deserialize)]
pub struct Acceptance {
    buffers: Buffers,
    changes: Vec<Change>,
}

impl Change {
    fn new(file: &str, change: &SnapshotChange) -> Change {
        Change { file: file.into(), text: change.text.clone(), lines: change.lines() }
    }
}

impl Studio {
    pub(super) fn snapshots(&self, settings: Settings) -> Result<Vec<Change>, Refusal> {
        let mut changes = Vec::new();
        // Snapshots are the pack's own, and a user's rules in front of it are free to differ.
        if self.shelf.user.is_empty() {
            for snapshot in check::snapshots(&self.compiled(&settings.buffers)?.1)? {
                let file = file_name(&snapshot.source.path);
                changes.extend(snapshot.changes().map(|change| Change::new(&file, change)));
            }
        }
        Ok(changes)
    }

    /// Accepts a change only if it is still what the page showed.
    pub(super) fn accept(&self, Acceptance { buffers, changes }: Acceptance) -> Result<usize, Refusal> {
        if !buffers.is_empty() || !self.shelf.user.is_empty() {
            return Err(Refusal::new("Save the rules first: a snapshot records what the saved pack does."));
        }
        let (_, pack) = self.compiled(&buffers)?;
        let _turn = self.shelf.turn_to_write();
        let mut accepted = 0;
        for mut snapshot in check::snapshots(&pack)? {
            let file = file_name(&snapshot.source.path);
            let is_wanted = |change: &SnapshotChange| changes.contains(&Change::new(&file, change));
            if snapshot.changes().any(is_wanted) && !self.shelf.holds(&snapshot.path()) {
                return Err(Refusal(403, format!("The snapshot of {file} lies outside the pack.")));
            }
            accepted += snapshot.accept(is_wanted)?;
        }
        match accepted < changes.len() {
            true => Err(Refusal(
                409,
                "The pack has changed on disk meanwhile. Look at what is left again.".into(),
            )),
            false => Ok(accepted),
        }
    }
}
