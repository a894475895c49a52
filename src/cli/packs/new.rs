//! `rulec new`.

use std::path::{Path, PathBuf};

use anyhow::ensure;

use super::copy;
use crate::cli::choice::PackChoice;
use crate::pack::{MANIFEST_FILE, Manifest};

#[derive(clap::Args)]
pub struct Args {
    /// The folder to make
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The new language's code, such as fi or pt-BR [default: the folder's name]
    #[arg(long, value_name = "CODE", conflicts_with_all = ["lang", "pack"])]
    language: Option<String>,
    /// A CoNLL-U treebank to train the analyser on
    #[arg(long, value_name = "FILE", conflicts_with_all = ["lang", "pack"])]
    treebank: Vec<PathBuf>,
    /// A corpus with breaks to train the model on
    #[arg(long, value_name = "FILE", conflicts_with_all = ["lang", "pack"])]
    corpus: Vec<PathBuf>,
    /// A corpus to choose the model on [default: a tenth of the first, held back]
    #[arg(long, value_name = "FILE", requires = "corpus")]
    dev: Vec<PathBuf>,
    /// Start as a copy of this pack
    #[command(flatten)]
    original: PackChoice,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        copy::ensure_vacant(&self.folder)?;
        ensure!(
            self.original.rules.is_empty(),
            "`new` takes no --rules: make the pack, then copy your rules into it"
        );
        let files = match self.original.is_given() {
            true => copy::files_of(&self.original, &self.original.folder()?, &self.folder)?,
            false => self.fresh()?,
        };
        copy::write(&self.folder, &files)?;
        let next = if self.treebank.is_empty() && self.corpus.is_empty() { "check" } else { "train" };
        eprintln!("made {0}; next: rulec {next} --pack {0}", self.folder.display());
        Ok(())
    }

    fn fresh(&self) -> anyhow::Result<copy::Files> {
        let name = self.folder.file_name().map(|name| name.to_string_lossy().into_owned());
        let list = |paths: &[PathBuf]| {
            let paths = paths.iter().map(|path| copy::way(&self.folder, path));
            anyhow::Ok(toml::Value::from(paths.collect::<anyhow::Result<Vec<_>>>()?))
        };
        let is_code = |name: &String| (2..=3).contains(&name.split('-').next().unwrap_or("").len());
        let language =
            self.language.clone().or(name.filter(is_code)).unwrap_or("und".into()).replace('_', "-");
        let mut manifest = format!(
            include_str!("template/pack.toml.in"),
            language = toml::Value::from(language),
            treebank = list(&self.treebank)?,
            dev = list(&self.dev)?,
        );
        for corpus in self.corpus.chunks(1) {
            manifest += &format!("\n[[breaks.corpus]]\nfiles = {}\n", list(corpus)?);
        }
        Manifest::parse(&manifest, Path::new("--language"))?;
        let syntax = if self.treebank.is_empty() { "" } else { include_str!("template/syntax.rules") };
        let rules = [include_str!("template/main.rules"), syntax].concat();
        Ok(vec![(MANIFEST_FILE.into(), manifest.into()), ("main.rules".into(), rules.into())])
    }
}
