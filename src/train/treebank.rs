//! Reading a treebank, and scoring an analyser against one.

use std::path::Path;

use rayon::prelude::*;

use super::{Error, wear};
use crate::analysis::{Analyser, Workspace};
use crate::corpus::{self, conllu};
use crate::eval::Counts;
use crate::pack::Manifest;
use crate::text::{Sentence, Splitter, Word};

/// The sentences of a CoNLL-U file, with the pack's names for their tags.
pub fn read_treebank(path: &Path, manifest: &Manifest) -> Result<Vec<Sentence>, Error> {
    let splitter = Splitter::new(&manifest.text);
    let reader = conllu::Reader::new(corpus::open_text(path)?, &path.display().to_string());
    let mut sentences = reader.with_splitter(&splitter).collect::<Result<Vec<_>, _>>()?;
    sentences.iter_mut().for_each(|sentence| manifest.rename_tags(sentence));
    Ok(sentences)
}

/// An analyser's accuracy in per cent, on the treebank's own words. Punctuation is no word.
///
/// A score is absent where the treebank does not give that attribute.
#[derive(Clone, Debug, Default, serde::Serialize)]
pub struct AnalyserScores {
    pub words: usize,
    /// F1 of the words found in the raw text.
    pub segmentation: f64,
    pub upos: Option<f64>,
    /// The last morpheme's tag, subcategory included.
    pub tag: Option<f64>,
    pub lemma: Option<f64>,
    /// The last morpheme's form, of the words that have several.
    pub last_morpheme: Option<f64>,
    pub feats: Option<f64>,
    pub uas: Option<f64>,
    pub las: Option<f64>,
}

impl std::fmt::Display for AnalyserScores {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} words: segmentation {:.1}", self.words, self.segmentation)?;
        let tags = [("UPOS", self.upos), ("tag", self.tag), ("lemma", self.lemma), ("feats", self.feats)];
        let rest = [("last morpheme", self.last_morpheme), ("UAS", self.uas), ("LAS", self.las)];
        let mut scores = tags.into_iter().chain(rest).filter_map(|(name, score)| Some((name, score?)));
        scores.try_for_each(|(name, score)| write!(f, ", {name} {score:.1}"))
    }
}

/// Scores an analyser on the sentences of a treebank.
pub fn score_analyser(analyser: &Analyser, splitter: &Splitter, treebank: &[Sentence]) -> AnalyserScores {
    let annotate = |space: &mut Workspace, gold: &Sentence| {
        let mut sentence = gold.clone();
        wear::forget_analysis(&mut sentence);
        analyser.annotate(&mut sentence, space);
        sentence.words
    };
    let predicted: Vec<Vec<Word>> = treebank.par_iter().map_init(Workspace::default, annotate).collect();
    let pairs = || treebank.iter().flat_map(|sentence| &sentence.words).zip(predicted.iter().flatten());
    let share = |is_given: fn(&Word) -> bool, agree: fn(&Word, &Word) -> bool| {
        let given = pairs().filter(|(gold, _)| is_given(gold));
        let (right, all) =
            given.fold((0, 0), |(right, all), (a, b)| (right + u32::from(agree(a, b)), all + 1));
        (all > 0).then(|| 100.0 * f64::from(right) / f64::from(all))
    };
    let has_feats = pairs().any(|(gold, _)| !gold.feats.is_empty());
    AnalyserScores {
        words: pairs().count(),
        segmentation: segmentation(analyser, splitter, treebank).f1(),
        upos: share(|gold| !gold.upos.is_empty(), |a, b| a.upos == b.upos),
        tag: share(|gold| !gold.tag.is_empty(), |a, b| a.tag == b.tag),
        lemma: share(|gold| !gold.lemma.is_empty(), |a, b| a.lemma == b.lemma),
        last_morpheme: share(|gold| !gold.morphemes.is_empty(), |a, b| a.last().0 == b.last().0),
        feats: share(|_| true, |a, b| a.feats == b.feats).filter(|_| has_feats),
        uas: share(|gold| !gold.dep.is_empty(), |a, b| a.head == b.head),
        las: share(|gold| !gold.dep.is_empty(), |a, b| a.head == b.head && a.dep == b.dep),
    }
}

fn segmentation(analyser: &Analyser, splitter: &Splitter, treebank: &[Sentence]) -> Counts {
    let (mut counts, mut space) = (Counts::default(), Workspace::default());
    for gold in treebank {
        counts.gold += gold.words.len() as u64;
        for mut sentence in splitter.sentences(&gold.text) {
            analyser.segment(&mut sentence, splitter.orthography(), &mut space);
            for word in &sentence.words {
                let span = (sentence.start + word.span.start, sentence.start + word.span.end);
                let found = gold.words.binary_search_by_key(&span, |word| (word.span.start, word.span.end));
                counts += Counts { hit: found.is_ok().into(), gold: 0, predicted: 1 };
            }
        }
    }
    counts
}
