//! A pack's manifest, models and rule sources, before the rules are compiled.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Manifest;
use crate::analysis::Analyser;
use crate::model::BreakModel;

/// The files of a pack's folder that rulec reads by name.
pub const MANIFEST_FILE: &str = "pack.toml";
pub const ANALYSER_FILE: &str = "model/analyser.bin";
pub const MODEL_FILE: &str = "model/breaks.bin";

/// All of a pack but its compiled rules. Cheap to clone. The default is no pack at all.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Folder {
    pub manifest: Manifest,
    pub analyser: Option<Arc<Analyser>>,
    pub model: Option<Arc<BreakModel>>,
    /// The pack's entry files, in order.
    pub entries: Vec<PathBuf>,
    /// The user's entry files, which go in front.
    pub user: Vec<PathBuf>,
    /// The rule and list files of a bundled or built pack, under paths such as `<en>/main.rules`.
    pub stored: Arc<BTreeMap<PathBuf, String>>,
    /// The folder on disk, if the pack is one.
    #[serde(skip)]
    pub path: Option<PathBuf>,
}

impl Folder {
    /// Whether there is no pack, only the user's rules.
    pub fn is_lone(&self) -> bool {
        self.manifest.language.is_empty()
    }

    /// The text of a rule or list file: the pack's own copy if it holds one, else the file on disk.
    pub fn read(&self, path: &Path) -> std::io::Result<String> {
        self.stored.get(path).cloned().map_or_else(|| crate::bounded::text(std::fs::File::open(path)?), Ok)
    }
}

/// The folder under which stored files appear. No path that a user types falls in it.
#[cfg(feature = "compiler")]
pub(super) fn stored_root(name: &str) -> PathBuf {
    format!("<{name}>").into()
}
