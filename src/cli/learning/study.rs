//! What the learning commands share: a pack, an analysed corpus, and the features that describe it.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::ensure;
use rayon::prelude::*;

use crate::cli::choice::{PackChoice, accept};
use crate::cli::corpora::{CorpusArgs, Output};
use crate::corpus::{Labelled, Utterance};
use crate::learn::{Feature, Learner, Method, Table, Window};
use crate::pack::Pack;
use crate::runtime::Decider;
use crate::text::Level;

#[derive(clap::Args)]
pub struct Study {
    /// Labelled corpora, in any format; several are pooled
    #[arg(value_name = "CORPUS", required = true)]
    pub corpora: Vec<PathBuf>,
    /// The words that features may name on each side, or on the left and on the right (`3,0`)
    #[arg(long, value_name = "N|LEFT,RIGHT", default_value = "2")]
    pub window: Window,
    /// A feature of your own: any expression of the rule language, such as `L1.feats.Case`
    #[arg(long = "feature", value_name = "EXPRESSION")]
    extra: Vec<String>,
    /// Leave out the features that name word forms, which carry over badly to other kinds of text
    #[arg(long)]
    no_words: bool,
    /// Tell only breaks of this level or more from the rest [default: learn every label]
    #[arg(long, value_name = "LEVEL", value_parser = level)]
    pub level: Option<Level>,
    /// Count every error alike, where by default rare labels are weighted for the best F1
    #[arg(long)]
    unweighted: bool,
    /// Use only the first N utterances of each corpus
    #[arg(long, value_name = "N")]
    limit: Option<NonZeroUsize>,
    /// Decides which texts are held back
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
    /// Replace an output file that exists
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    pub choice: PackChoice,
    #[command(flatten)]
    reading: CorpusArgs,
}

fn level(text: &str) -> Result<Level, String> {
    let text = text.trim_start_matches(">=").to_lowercase();
    let level = Level::from_name(&text).or_else(|| Level::from_number(text.parse().ok()?));
    level.filter(|&level| level > Level::None).ok_or("write word, minor, major or sentence, or 1 to 4".into())
}

impl Study {
    /// The utterances of some corpora, analysed by the pack.
    pub fn read(&self, pack: &Pack, paths: &[PathBuf]) -> anyhow::Result<Vec<Labelled>> {
        let mut utterances: Vec<Utterance> = Vec::new();
        for path in paths {
            let before = utterances.len();
            for utterance in self.reading.open(path)?.take(self.limit.map_or(usize::MAX, NonZeroUsize::get)) {
                utterances.push(utterance?);
            }
            ensure!(utterances.len() > before, "{} has no utterances", path.display());
        }
        utterances.iter().try_for_each(|utterance| accept(pack, utterance))?;
        let analyse = |decider: &mut Decider, utterance| Labelled::analyse(utterance, decider);
        Ok(utterances.into_par_iter().map_init(|| Decider::new(pack), analyse).collect())
    }

    /// The window's features, then the user's own.
    pub fn features(&self, corpus: &[Labelled]) -> Vec<Feature> {
        let mut words = corpus.iter().flat_map(|own| &own.sentences).flat_map(|sentence| &sentence.words);
        let has_morphemes = words.any(|word| !word.morphemes.is_empty());
        let mut standard = self.window.features();
        standard.retain(|feature| !(self.no_words && feature.is_lexical()));
        standard.retain(|feature| has_morphemes || !feature.names_a_morpheme());
        standard
            .into_iter()
            .chain(self.extra.iter().map(|expression| Feature::new(expression.trim())))
            .collect()
    }

    /// The feature table, with two classes if `--level` was given.
    pub fn table(&self, pack: &Pack, corpus: &[Labelled]) -> anyhow::Result<Table> {
        let mut table = self.table_of_all_labels(pack, corpus)?;
        self.level.map(|level| table.merge_classes(level)).transpose()?;
        Ok(table)
    }

    pub fn table_of_all_labels(&self, pack: &Pack, corpus: &[Labelled]) -> anyhow::Result<Table> {
        let table = Table::extract(pack, corpus, &self.features(corpus))?;
        for expression in self.extra.iter().filter(|expression| table.column(expression.trim()).is_none()) {
            eprintln!("warning: `{expression}` is the same at every juncture of the corpus, and is left out");
        }
        Ok(table)
    }

    pub fn learner(&self, method: Method, max_rules: usize) -> Learner {
        Learner { method, max_rules, weighted: !self.unweighted, seed: self.seed }
    }

    /// Refuses, before any work, a file that is an input or that exists and may not be replaced.
    pub fn check_output(&self, path: Option<&Path>, other_inputs: &[PathBuf]) -> anyhow::Result<()> {
        let inputs =
            self.corpora.iter().chain(&self.choice.rules).chain(&self.choice.pack).chain(other_inputs);
        let folder = path.and_then(Path::parent).filter(|folder| !folder.as_os_str().is_empty());
        if let Some(folder) = folder {
            ensure!(folder.is_dir(), "cannot write into {}: there is no such folder", folder.display());
        }
        Output { path, format: None, inputs: inputs.collect(), replace: self.force }.check()
    }

    /// The corpora's file names, which say nothing of the machine that they are on.
    pub fn names(&self) -> String {
        let name =
            |path: &PathBuf| path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned();
        self.corpora.iter().map(name).collect::<Vec<_>>().join(", ")
    }
}
