//! `rulec build`.

use std::path::PathBuf;

use crate::cli::choice::PackChoice;
use crate::cli::corpora::{protect_inputs, protect_other_kinds};
use crate::files;
use crate::pack::Pack;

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
        let is_named = self.output.is_some();
        let output = self.output.unwrap_or_else(|| format!("{language}.pack").into());
        protect_other_kinds(&output, "pack", || Pack::open(&output).is_ok())?;
        if !is_named && !self.pack.rules.is_empty() {
            // Rules that are baked in cannot be taken out again.
            protect_inputs(&output, &self.pack.pack)?;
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
