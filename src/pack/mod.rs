//! Language packs: rules, models and manifest, from a folder, a built file or the library itself.

#[cfg(feature = "bundled")]
mod bundled;
mod container;
mod error;
mod folder;
mod manifest;
#[cfg(feature = "compiler")]
mod source;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use container::{FORMAT_VERSION, Payload};
pub use error::Error;
pub use folder::{ANALYSER_FILE, Folder, MANIFEST_FILE, MODEL_FILE};
pub use manifest::{AnalyserRecipe, BreakRecipe, CorpusRecipe, Credit, Judging, Manifest, Pauses, Sizes};

use crate::analysis::Analyser;
use crate::automaton::Program;
use crate::bounded;
use crate::model::BreakModel;
use crate::text::{Labels, Splitter};

/// Everything needed to phrase one language. It is immutable, cheap to clone, and shared by threads.
#[derive(Clone, Debug)]
pub struct Pack(Arc<Loaded>);

#[derive(Debug)]
struct Loaded {
    built: Built,
    sources: Arc<BTreeMap<PathBuf, String>>,
    splitter: Splitter,
}

/// What a `.pack` file holds.
#[derive(Debug, Serialize, Deserialize)]
struct Built {
    folder: Folder,
    program: Arc<Program>,
}

impl Payload for Built {
    const KIND: &[u8; 2] = b"pk";
    const NAME: &str = "pack";

    fn check(&self) -> Result<(), String> {
        self.program.validate()?;
        self.folder.analyser.iter().try_for_each(|analyser| analyser.validate())?;
        self.folder.model.iter().try_for_each(|model| model.validate())
    }
}

impl Pack {
    fn new(
        folder: Folder,
        program: impl Into<Arc<Program>>,
        sources: Arc<BTreeMap<PathBuf, String>>,
    ) -> Pack {
        let splitter = Splitter::new(&folder.manifest.text);
        Pack(Arc::new(Loaded { built: Built { folder, program: program.into() }, sources, splitter }))
    }

    /// Loads a built `.pack` file or, with the `compiler` feature, a pack's folder.
    pub fn open(path: impl AsRef<Path>) -> Result<Pack, Error> {
        let path = path.as_ref();
        if path.is_dir() {
            #[cfg(feature = "compiler")]
            return Folder::open(path)?.load(&[]);
            #[cfg(not(feature = "compiler"))]
            return Err(Error::format(path.display())(
                "is a folder: make a .pack of it with `rulec build`".into(),
            ));
        }
        let bytes =
            bounded::bytes(path, bounded::PACK).map_err(|cause| Error::Read { path: path.into(), cause })?;
        Pack::unseal(&bytes).map_err(Error::format(path.display()))
    }

    /// Loads the bytes of a built `.pack` file, checking every length and index in them.
    pub fn from_bytes(bytes: &[u8]) -> Result<Pack, Error> {
        Pack::unseal(bytes).map_err(Error::format("the data"))
    }

    fn unseal(bytes: &[u8]) -> Result<Pack, String> {
        let Built { folder, program } = Built::unseal(bytes)?;
        let sources = folder.stored.clone();
        Ok(Pack::new(folder, program, sources))
    }

    /// The bytes of a `.pack` file, with the user's rules baked in.
    #[cfg(feature = "compiler")]
    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        let pack = self.detached()?;
        let folder = Folder { stored: pack.0.sources.clone(), ..pack.folder().clone() };
        Ok(Built { folder, program: pack.0.built.program.clone() }.seal())
    }

    /// This pack's models with other compiled rules.
    pub fn with_program(&self, program: Program) -> Pack {
        Pack::new(self.folder().clone(), program, self.0.sources.clone())
    }

    /// This pack's rules and analyser with another break model, or none.
    pub fn with_model(&self, model: Option<BreakModel>) -> Pack {
        let folder = Folder { model: model.map(Arc::new), ..self.folder().clone() };
        Pack::new(folder, self.0.built.program.clone(), self.0.sources.clone())
    }

    pub fn folder(&self) -> &Folder {
        &self.0.built.folder
    }

    pub fn manifest(&self) -> &Manifest {
        &self.folder().manifest
    }

    pub fn program(&self) -> &Program {
        &self.0.built.program
    }

    pub fn labels(&self) -> &Labels {
        self.program().labels()
    }

    pub fn splitter(&self) -> &Splitter {
        &self.0.splitter
    }

    pub fn analyser(&self) -> Option<&Analyser> {
        self.folder().analyser.as_deref()
    }

    pub fn model(&self) -> Option<&BreakModel> {
        self.folder().model.as_deref()
    }

    /// The text of every rule and list file, by the path that rules and diagnostics give.
    pub fn sources(&self) -> &BTreeMap<PathBuf, String> {
        &self.0.sources
    }

    /// Why the break model should be trained again, if it should.
    pub fn stale(&self) -> Option<String> {
        self.model()?.stale(self.program())
    }
}
