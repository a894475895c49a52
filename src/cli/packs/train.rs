//! `rulec train`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{bail, ensure};

use super::copy;
use super::watch::Watch;
use crate::cli::choice::PackChoice;
use crate::cli::corpora::CorpusArgs;
use crate::pack::{ANALYSER_FILE, CorpusRecipe, Folder, MODEL_FILE, Payload};
use crate::train::{Event, Reader, train_analyser, train_breaks};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Part {
    #[value(alias = "analyzer")]
    Analyser,
    Breaks,
}

#[derive(clap::Args)]
pub struct Args {
    /// Adapt the break model to this corpus; with no model yet, or with --fresh, train one on it
    #[arg(long, value_name = "FILE")]
    corpus: Vec<PathBuf>,
    /// Choose the break model on this corpus [default: a tenth of the first, held back]
    #[arg(long, value_name = "FILE")]
    dev: Vec<PathBuf>,
    /// Train the analyser on this CoNLL-U treebank
    #[arg(long, value_name = "FILE")]
    treebank: Vec<PathBuf>,
    /// Start the morpheme embeddings from these word2vec vectors (text format)
    #[arg(long, value_name = "FILE")]
    vectors: Option<PathBuf>,
    /// A folder in which to look for the data that pack.toml names, before the pack's own
    #[arg(long, value_name = "DIR")]
    data: Vec<PathBuf>,
    /// Train one part alone [default: the break model, and the analyser if there is none yet]
    #[arg(long, value_name = "PART")]
    only: Option<Part>,
    /// Start from nothing: keep neither the analyser nor the model
    #[arg(long)]
    fresh: bool,
    /// Write the trained pack to this new folder, and leave the original alone
    #[arg(short, long, value_name = "DIR", alias = "out")]
    output: Option<PathBuf>,
    /// The same seed and data give the same model, with any number of threads
    #[arg(long, default_value_t = 0, value_name = "N")]
    seed: u64,
    /// [default: every core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    #[command(flatten)]
    pack: PackChoice,
    #[command(flatten)]
    reading: CorpusArgs,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        ensure!(
            self.pack.rules.is_empty(),
            "`train` takes no --rules: add them to the pack, so that its model matches it"
        );
        let mut folder = self.pack.folder()?;
        let (target, mut files) = match (&self.output, &folder.path) {
            (Some(output), _) => {
                copy::ensure_vacant(output)?;
                (output.clone(), copy::files_of(&self.pack, &folder, output)?)
            }
            (None, Some(path)) => (path.clone(), Vec::new()),
            (None, None) => {
                bail!("a bundled or built pack cannot change: name a folder for the trained pack with -o DIR")
            }
        };
        self.amend_recipes(&mut folder)?;
        files.extend(self.train(folder)?);
        copy::write(&target, &files)?;
        Watch::new().show(Event::Note(format!("wrote {}", target.join("model").display())));
        Ok(())
    }

    fn adapts(&self, has_model: bool) -> bool {
        has_model && !self.corpus.is_empty() && !self.fresh
    }

    /// Data named by flags takes the place of that in `pack.toml`, and of the choices that were made for it.
    fn amend_recipes(&self, folder: &mut Folder) -> anyhow::Result<()> {
        let whole = |paths: &[PathBuf]| paths.iter().map(std::path::absolute).collect::<Result<Vec<_>, _>>();
        let (analyser, breaks) = (&mut folder.manifest.analyser, &mut folder.manifest.breaks);
        if !self.treebank.is_empty() {
            (analyser.treebank, analyser.dev) = (whole(&self.treebank)?, None);
        }
        if !self.corpus.is_empty() {
            let alone = |file| CorpusRecipe { files: vec![file], ..CorpusRecipe::default() };
            breaks.corpus = whole(&self.corpus)?.into_iter().map(alone).collect();
            (breaks.dev, breaks.size, breaks.judge) = Default::default();
        }
        if !self.dev.is_empty() {
            breaks.dev = whole(&self.dev)?;
        }
        if self.adapts(folder.model.is_some()) {
            // The model has learned past the vectors that it started from.
            breaks.vectors = None;
        }
        if let Some(vectors) = &self.vectors {
            breaks.vectors = Some(std::path::absolute(vectors)?);
        }
        Ok(())
    }

    /// The new model files.
    fn train(&self, mut folder: Folder) -> anyhow::Result<copy::Files> {
        let manifest = folder.manifest.clone();
        let is_asked = self.only == Some(Part::Analyser) || !self.treebank.is_empty();
        let is_due = folder.analyser.is_none() || (self.fresh && self.corpus.is_empty());
        let analyser =
            self.only != Some(Part::Breaks) && !manifest.analyser.treebank.is_empty() && (is_asked || is_due);
        let breaks = self.only != Some(Part::Analyser) && !manifest.breaks.corpus.is_empty();
        ensure!(
            analyser || breaks,
            "there is nothing to train: give --treebank or --corpus, or name them in pack.toml"
        );

        let roots: Vec<PathBuf> =
            self.data.iter().cloned().chain(folder.path.clone()).chain([".".into()]).collect();
        let reader =
            Reader { manifest: &manifest, roots: &roots, load: &|path: &Path| Ok(self.reading.load(path)?) };
        let mut plan = breaks.then(|| reader.plan(self.seed)).transpose()?;
        if let Some(plan) = &mut plan {
            plan.adapt = self.adapts(folder.model.is_some());
            // Rules may name tags that only the new analyser will know; then this check has to wait for it.
            match folder.load(&[]) {
                Ok(pack) => _ = plan.check(&pack)?,
                Err(error) if !analyser => return Err(error.into()),
                Err(_) => {}
            }
        }

        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, NonZeroUsize::get)).build()?;
        let watch = Watch::new();
        let progress = |event: Event| watch.show(event);
        let mut files = copy::Files::new();
        if analyser {
            let (treebank, seed) = (reader.treebank()?, self.seed);
            let lexicon = reader.lexicon(&treebank.0)?;
            let analyser = pool.install(|| train_analyser(&manifest, treebank, lexicon, seed, &progress))?;
            files.push((ANALYSER_FILE.into(), analyser.seal()));
            folder.analyser = Some(Arc::new(analyser));
            if folder.model.is_some() && !breaks {
                eprintln!(
                    "warning: the break model learned from the old analyser; train it again with --only breaks"
                );
            }
        }
        if let Some(plan) = plan {
            let pack = folder.load(&[])?;
            files.push((MODEL_FILE.into(), pool.install(|| train_breaks(&pack, plan, &progress))?.seal()));
        }
        Ok(files)
    }
}
