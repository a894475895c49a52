//! One text, phrased and laid out for the page. Its junctures are counted through all its sentences.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};
use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};

use super::{Refusal, Settings, Studio};
use crate::corpus::{Labelled, Utterance};
use crate::lsp::Draft;
use crate::runtime::Decider;
use crate::text::{Head, Level, Sentence, Word};

const MOST_CHARACTERS: usize = 5000;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Request {
    #[serde(flatten)]
    pub settings: Settings,
    text: String,
    /// Its number in the corpus, whose analysis and labels it then has.
    pub utterance: Option<usize>,
    pub corrections: Vec<(usize, Level)>,
    pub juncture: usize,
}

/// A text, analysed and ready to be phrased.
pub(super) struct Study {
    pub draft: Arc<Draft>,
    pub decider: Decider,
    pub labelled: Labelled,
    pub is_from_corpus: bool,
    pub has_gold: bool,
}

impl Study {
    /// The sentence of a juncture, and its index there.
    pub fn locate(&self, juncture: usize) -> Result<(usize, usize), Refusal> {
        let sentences = self.labelled.sentences.iter().enumerate();
        let mut all = sentences.flat_map(|(s, sentence)| (0..sentence.junctures.len()).map(move |j| (s, j)));
        all.nth(juncture).ok_or_else(|| Refusal::new("The sentence has no such juncture."))
    }
}

impl Studio {
    pub(super) fn study(&self, request: &Request) -> Result<Study, Refusal> {
        let (draft, pack) = self.compiled(&request.settings.buffers)?;
        let mut decider = Decider::new(&pack);
        if let Some(index) = request.utterance {
            let corpus = self.corpus.get()?;
            // The page's one-line field drops line ends.
            let is_same = |it: &&Labelled| it.utterance.text.replace(['\n', '\r'], "") == request.text;
            if let Some(labelled) = corpus.utterances.get(index).filter(is_same).cloned() {
                return Ok(Study {
                    draft,
                    decider,
                    labelled,
                    is_from_corpus: true,
                    has_gold: !corpus.levels.is_empty(),
                });
            }
        }
        if request.text.chars().count() > MOST_CHARACTERS {
            return Err(Refusal::new(format!(
                "The text is over {MOST_CHARACTERS} characters. Give a longer one as `--corpus`."
            )));
        }
        let labelled =
            Labelled::analyse(Utterance { text: request.text.clone(), ..Utterance::default() }, &mut decider);
        Ok(Study { draft, decider, labelled, is_from_corpus: false, has_gold: false })
    }

    pub(super) fn sentence(&self, request: Request) -> Result<Value, Refusal> {
        let Study { mut decider, mut labelled, has_gold, .. } = self.study(&request)?;
        let decisions = labelled.decide(&mut decider, &request.settings.options());
        let pack = decider.pack();
        let (mut words, mut junctures) = (Vec::new(), Vec::new());
        for ((sentence, decisions), gold) in labelled.sentences.iter().zip(decisions).zip(&labelled.gold) {
            let (first, mut from) = (words.len(), 0);
            words.extend(sentence.words.iter().map(|it| word(it, first)));
            for (index, (juncture, decision)) in sentence.junctures.iter().zip(decisions).enumerate() {
                let to = cut(sentence, index).max(from);
                let text = sentence.text[std::mem::replace(&mut from, to)..to].trim();
                junctures.push(json!({
                    "text": if text.is_empty() { &sentence.words[juncture.word].form } else { text },
                    "word": first + juncture.word,
                    "inside": juncture.inside.is_some(),
                    "level": decision.level,
                    "label": pack.labels()[decision.label].to_string(),
                    "odds": decision.odds,
                    "ms": decision.ms,
                    "rule": decision.rule.map(|rule| &pack.program().rule(rule).name),
                    "gold": (has_gold && gold[index].known).then_some(gold[index].label.level),
                }));
            }
        }
        let levels = Level::ALL.into_iter().filter(|&level| !pack.labels().at(level..=level).is_empty());
        Ok(json!({ "words": words, "junctures": junctures, "levels": levels.collect::<Vec<_>>() }))
    }
}

/// `first` is the number of its sentence's first word.
fn word(word: &Word, first: usize) -> Value {
    let morphemes: Vec<_> = word.morphemes.iter().map(|it| format!("{}/{}", it.form, it.tag)).collect();
    let head = if let Head::Word(head) = word.head { Some(first + head as usize) } else { None };
    let Word { upos, tag, lemma, feats, syllables, chunk, dep, .. } = word;
    json!({
        "upos": upos, "tag": tag, "lemma": lemma, "feats": feats, "morphemes": morphemes.join(" + "),
        "syllables": syllables, "chunk": chunk, "dep": dep, "head": head,
    })
}

/// The byte at which a juncture's mark is written: after closing punctuation, and before any that opens.
pub(super) fn cut(sentence: &Sentence, index: usize) -> usize {
    let juncture = &sentence.junctures[index];
    if juncture.inside.is_some() {
        return juncture.at;
    }
    let Some(next) = sentence.words.get(juncture.word + 1) else { return sentence.text.trim_end().len() };
    let gap = sentence.text.get(juncture.at..next.span.start).unwrap_or_default();
    let opens = |c: char| {
        matches!(c.general_category(), GeneralCategory::OpenPunctuation | GeneralCategory::InitialPunctuation)
    };
    juncture.at
        + gap[..gap.rfind(char::is_whitespace).or_else(|| gap.find(opens)).unwrap_or(gap.len())]
            .trim_end()
            .len()
}
