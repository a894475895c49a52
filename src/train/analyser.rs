//! Trains a pack's analyser on a treebank.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::net::{self, Network, ParserExample, ParserTask, Truth};
use super::sizes::Settled;
use super::wear::{self, Wear};
use super::{Error, Event, Progress, contractions, lemmatiser, score_analyser, segmenter};
use crate::analysis::{Analyser, Lexicon, WordClass, parser};
use crate::nn::Keys;
use crate::pack::Manifest;
use crate::text::{Head, Sentence, Splitter, Word};

const FEWEST_WORDS: usize = 200;
const MOST_CLASSES: usize = 512;
const MOST_RELATIONS: usize = 64;
const WEAR: [(Wear, u64); 4] = [(Wear::RunOn, 20), (Wear::CutOff, 12), (Wear::Bare, 8), (Wear::LowerCase, 5)];

/// Trains the segmenter, tagger, lemmatiser and parser. With no `dev`, some of the treebank is held back.
pub fn train_analyser(
    manifest: &Manifest,
    (mut treebank, mut dev): (Vec<Sentence>, Vec<Sentence>),
    lexicon: Lexicon,
    seed: u64,
    progress: Progress,
) -> Result<Analyser, Error> {
    let tagged = words(&treebank).filter(|word| !word.upos.is_empty()).count();
    if tagged < FEWEST_WORDS {
        let why = format!(
            "the treebank is too small to train on: it has {tagged} words with a UPOS tag, and needs {FEWEST_WORDS}"
        );
        return Err(why.into());
    }
    if manifest.analyser.size.morphemes.is_some() {
        return Err("pack.toml: `morphemes` is a size of the break model alone".to_owned().into());
    }
    let sizes = Settled::for_parser(tagged).with(&manifest.analyser.size)?;
    if dev.is_empty() {
        dev = super::hold_back(&mut treebank, |sentence| &sentence.text);
    }
    let splitter = Splitter::new(&manifest.text);
    treebank.iter_mut().for_each(|sentence| contractions::rejoin(sentence, &splitter));
    let segmenter = segmenter::train([&treebank, &dev], &splitter, &lexicon, seed, progress)?;

    let classes =
        commonest(words(&treebank).filter(|word| !word.upos.is_empty()).map(class_of), MOST_CLASSES);
    let attached = words(&treebank).filter(|word| matches!(word.head, Head::Word(_)) && word.dep != "root");
    let relations = commonest(attached.map(|word| word.dep.clone()), MOST_RELATIONS);
    let names = Names::new(&classes, &relations);
    let lemmatiser = lemmatiser::learn(words(&treebank).filter_map(|word| Some((names.class(word)?, word))));

    let mut examples: Vec<_> = treebank.iter().map(|sentence| names.example(sentence.clone())).collect();
    examples.extend(
        treebank
            .iter()
            .filter_map(|sentence| wear::worn(sentence, &WEAR, seed))
            .map(|worn| names.example(worn)),
    );
    let mut network = Network::new(examples.iter().map(|example| &example.keys), sizes.shape, seed);
    let task = ParserTask::new(&mut network, classes, relations);
    let finished = |network: &Network| {
        let (segmenter, lexicon, lemmatiser) = (segmenter.clone(), lexicon.clone(), lemmatiser.clone());
        let analyser = Analyser { segmenter, lexicon, lemmatiser, parser: task.quantised(network)? };
        Ok::<_, Error>((score_analyser(&analyser, &splitter, &dev), analyser))
    };
    let judge = |network: &Network| {
        let scores = finished(network)?.0;
        let given: Vec<f64> = [scores.upos, scores.uas].into_iter().flatten().collect();
        Ok(given.iter().sum::<f64>() / given.len().max(1) as f64)
    };
    net::fit(
        &mut network,
        &task,
        examples.iter().collect(),
        sizes.schedule("parser", seed),
        judge,
        progress,
    )?;
    let (scores, analyser) = finished(&network)?;
    progress(Event::Note(format!("analyser on dev, {scores}")));
    Ok(analyser)
}

fn words(treebank: &[Sentence]) -> impl Iterator<Item = &Word> {
    treebank.iter().flat_map(|sentence| &sentence.words)
}

fn class_of(word: &Word) -> WordClass {
    let (upos, first_tag) = (word.upos.clone(), word.first().1.clone());
    WordClass { upos, first_tag, tag: word.tag.clone(), feats: word.feats.clone() }
}

fn commonest<T: Ord>(items: impl Iterator<Item = T>, most: usize) -> Vec<T> {
    let mut counts = BTreeMap::<T, u32>::new();
    items.for_each(|item| *counts.entry(item).or_default() += 1);
    let mut ranked: Vec<_> = counts.into_iter().collect();
    ranked.sort_by_key(|entry| Reverse(entry.1));
    ranked.into_iter().take(most).map(|entry| entry.0).collect()
}

/// The network's number for each class and relation.
struct Names {
    classes: FxHashMap<WordClass, usize>,
    /// The commonest class of each UPOS and tag, which stands in for the rare ones.
    coarse: FxHashMap<(SmolStr, SmolStr), usize>,
    relations: FxHashMap<SmolStr, usize>,
}

impl Names {
    fn new(classes: &[WordClass], relations: &[SmolStr]) -> Names {
        let coarse =
            classes.iter().enumerate().rev().map(|(n, class)| ((class.upos.clone(), class.tag.clone()), n));
        Names {
            classes: classes.iter().cloned().zip(0..).collect(),
            coarse: coarse.collect(),
            relations: relations.iter().cloned().zip(0..).collect(),
        }
    }

    fn class(&self, word: &Word) -> Option<usize> {
        self.classes.get(&class_of(word)).copied()
    }

    fn example(&self, mut sentence: Sentence) -> ParserExample {
        sentence.cut_off(parser::MAX_WORDS);
        let truth = |(n, word): (usize, &Word)| {
            let coarse = || self.coarse.get(&(word.upos.clone(), word.tag.clone())).copied();
            let (head, relation) = match word.head {
                Head::Unattached => (None, None),
                Head::Root => (Some(n), None),
                Head::Word(head) => (Some(head as usize), self.relations.get(&word.dep).copied()),
            };
            Truth { class: self.class(word).or_else(coarse), head, relation }
        };
        let mut keys = Keys::default();
        parser::inputs(&sentence, 0..sentence.words.len(), &mut keys);
        ParserExample { keys, words: sentence.words.iter().enumerate().map(truth).collect() }
    }
}
