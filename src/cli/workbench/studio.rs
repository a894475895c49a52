//! `rulec studio`.

use std::path::PathBuf;

use super::serve::Serving;
use crate::cli::choice::PackChoice;
use crate::cli::corpora::CorpusArgs;
use crate::pack::Folder;
use crate::sema::absolute;
use crate::studio::{CorpusFiles, Studio};

#[derive(clap::Args)]
pub struct Arguments {
    /// A corpus to score and search, in any format; plain text can be searched and compared
    #[arg(long, value_name = "FILE")]
    corpus: Option<PathBuf>,
    /// The JSONL file that takes corrected sentences [default: the corpus if it is JSONL, else corrections.jsonl in the pack]
    #[arg(long, value_name = "FILE")]
    keep: Option<PathBuf>,
    #[command(flatten)]
    serving: Serving,
    #[command(flatten)]
    pack: PackChoice,
    #[command(flatten)]
    reading: CorpusArgs,
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<()> {
        let (folder, user) = rooted(&self.pack)?;
        let files = CorpusFiles { corpus: self.corpus, options: self.reading.options(), keep: self.keep };
        let studio = Studio::new(folder, user, files)?;
        studio.notes().iter().for_each(|note| eprintln!("note: {note}"));
        self.serving.serve("The studio", &studio)
    }
}

/// The chosen pack and the user's rule files, with paths from the root, as editors name files.
pub(super) fn rooted(choice: &PackChoice) -> anyhow::Result<(Folder, Vec<PathBuf>)> {
    let mut folder = choice.folder()?;
    if let Some(path) = &mut folder.path {
        *path = absolute(path);
        folder.entries = folder.entries.iter().map(|entry| absolute(entry)).collect();
    }
    Ok((folder, choice.rules.iter().map(|path| absolute(path)).collect()))
}
