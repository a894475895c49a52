//! `rulec build`.

use std::path::PathBuf;

use anyhow::ensure;

use crate::cli::choice::PackChoice;
use crate::files;
use crate::pack::{Error, Pack};

#[derive(clap::Args)]
pub struct Args {
    /// The file to write [default: LANGUAGE.pack]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    pack: PackChoice,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let pack = self.pack.load()?;
        let language = if pack.folder().is_lone() { "rules" } else { &pack.manifest().language };
        let output = self.output.unwrap_or_else(|| format!("{language}.pack").into());
        if let Ok(target) = output.canonicalize() {
            let is_source =
                pack.sources().keys().any(|path| path.canonicalize().is_ok_and(|path| path == target));
            let in_folder = pack.folder().path.as_ref().and_then(|path| path.canonicalize().ok());
            let is_part = in_folder.is_some_and(|folder| target.starts_with(folder))
                && matches!(Pack::open(&target), Err(Error::Format { .. }))
                && target.extension().is_none_or(|extension| extension != "pack");
            ensure!(
                !is_source && !is_part,
                "{} is one of the pack's own files; choose another name",
                output.display()
            );
        }
        if let Some(why) = pack.stale() {
            eprintln!("warning: {why}; `rulec train` brings it up to date");
        }
        let bytes = pack.to_bytes()?;
        files::replace(&output, &bytes)?;
        eprintln!("wrote {} ({:.1} MB)", output.display(), bytes.len() as f64 / 1e6);
        Ok(())
    }
}
