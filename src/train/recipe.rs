//! Reads the data that a pack's `pack.toml` names.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::{Corpus, Error, Plan, read_treebank};
use crate::analysis::Lexicon;
use crate::corpus::{Lines, Utterance};
use crate::pack::{CorpusRecipe, Manifest};
use crate::text::{Sentence, fold};

pub struct Reader<'a> {
    pub manifest: &'a Manifest,
    /// The folders in which a relative path is looked for, in order.
    pub roots: &'a [PathBuf],
    /// Reads one corpus file, or a folder of TextGrids.
    pub load: &'a dyn Fn(&Path) -> Result<Vec<Utterance>, Error>,
}

impl Reader<'_> {
    /// The treebank and its dev set, which may be empty.
    pub fn treebank(&self) -> Result<(Vec<Sentence>, Vec<Sentence>), Error> {
        let read = |paths: &[PathBuf]| {
            let files = paths.iter().map(|path| read_treebank(&self.find(path)?, self.manifest));
            Ok::<_, Error>(files.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
        };
        let recipe = &self.manifest.analyser;
        Ok((read(&recipe.treebank)?, read(recipe.dev.as_slice())?))
    }

    /// The word list, which must share a word with the treebank. Classes past the most that a lexicon
    /// holds share the last.
    pub fn lexicon(&self, treebank: &[Sentence]) -> Result<Lexicon, Error> {
        let Some(path) = &self.manifest.analyser.lexicon else { return Ok(Lexicon::default()) };
        let path = self.find(path)?;
        let (mut words, mut classes) = (Vec::new(), BTreeMap::new());
        let mut lines = Lines::open_utf8(&path)?;
        while lines.advance_to_text()? {
            let (word, class) = entry(&lines.line);
            let next = (classes.len() + 1).min(Lexicon::CLASSES.into()) as u8;
            words.push((fold(word), *classes.entry(class.to_owned()).or_insert(next)));
        }
        let forms: FxHashSet<&str> = treebank.iter().flat_map(|s| &s.words).map(|word| &*word.form).collect();
        if !words.iter().any(|(word, _)| forms.contains(word.as_str())) {
            let cause = "no word of it is in the treebank; each line must start with a word";
            return Err(format!("{}: {cause}", path.display()).into());
        }
        Ok(Lexicon::new(words.iter().map(|(word, class)| (word.as_str(), *class))))
    }

    pub fn plan(&self, seed: u64) -> Result<Plan, Error> {
        let recipe = &self.manifest.breaks;
        let dev =
            |path: &PathBuf| self.corpus(&CorpusRecipe { files: vec![path.clone()], ..Default::default() });
        Ok(Plan {
            corpora: recipe.corpus.iter().map(|corpus| self.corpus(corpus)).collect::<Result<_, _>>()?,
            dev: recipe.dev.iter().map(dev).collect::<Result<_, _>>()?,
            levels: recipe.levels.clone(),
            vectors: recipe.vectors.as_deref().map(|path| self.find(path)).transpose()?,
            size: recipe.size,
            polish: recipe.polish,
            judge: recipe.judge.clone(),
            adapt: false,
            seed,
        })
    }

    fn corpus(&self, recipe: &CorpusRecipe) -> Result<Corpus, Error> {
        let mut utterances = Vec::new();
        for path in &recipe.files {
            utterances.extend((self.load)(&self.find(path)?)?);
        }
        let name = recipe.files.iter().map(|path| path.display().to_string()).collect::<Vec<_>>().join(", ");
        let CorpusRecipe { levels, repeat, polish, .. } = recipe.clone();
        Ok(Corpus { name, utterances, levels, repeat, polish })
    }

    fn find(&self, path: &Path) -> Result<PathBuf, Error> {
        self.roots.iter().map(|root| root.join(path)).find(|path| path.exists()).ok_or_else(|| {
            let hint = if path.is_relative() {
                "; name the folder that holds it with --data, or other data with --corpus or --treebank"
            } else {
                ""
            };
            format!("cannot find {}{hint}", path.display()).into()
        })
    }
}

/// A line of a word list as its word and class. With no tab in it, they are the first cell and the last
/// that is no number, as in a spreadsheet's CSV or in jieba's `word count class`.
fn entry(line: &str) -> (&str, &str) {
    let (word, class) = line.split_once('\t').unwrap_or_else(|| {
        let mut cells = line.split([' ', ',', ';']).filter(|cell| !cell.is_empty());
        (cells.next().unwrap_or(""), cells.rfind(|cell| cell.parse::<f64>().is_err()).unwrap_or(""))
    });
    [word, class].map(|cell| cell.trim().trim_matches('"')).into()
}
