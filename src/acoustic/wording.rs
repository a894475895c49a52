//! What the text alone says of each aligned syllable or word: its lexical word, and the pack's odds of a break.

use smol_str::SmolStr;

use super::Recording;
use crate::corpus::{Labelled, Offsets, Utterance, is_spoken};
use crate::runtime::{Decider, Options};
use crate::text::Level;

/// In a text with no punctuation, a silence of this many seconds is read as a comma.
const COMMA_SECONDS: f64 = 0.15;

#[derive(Clone, Debug, Default)]
pub(super) struct Wording {
    pub upos: SmolStr,
    /// The syllables of the lexical word that it ends in, and those of them that follow it.
    pub word_length: u16,
    pub word_rest: u16,
    /// The pack's label for the juncture after it, and its chances of each level or more.
    pub level: Level,
    pub odds: [f32; 5],
}

/// One for each of the recording's segments.
pub(super) fn wordings(recording: &Recording, decider: &mut Decider) -> Vec<Wording> {
    let comma = decider.pack().manifest().text.comma.clone().unwrap_or_else(|| ",".to_owned());
    let text = punctuated(recording, &comma);
    let mut labelled = Labelled::analyse(Utterance { text, ..Utterance::default() }, decider);
    let decisions = labelled.decide(decider, &Options::default());
    // Each juncture, by the letters before it.
    let mut offsets = Offsets::new(&labelled.utterance.text);
    let mut junctures = Vec::new();
    for (sentence, decisions) in labelled.sentences.iter().zip(&decisions) {
        for (juncture, decision) in sentence.junctures.iter().zip(decisions) {
            let word = &sentence.words[juncture.word];
            let wording = Wording {
                upos: word.upos.clone(),
                word_length: word.syllables,
                word_rest: juncture.inside.map_or(0, |inside| inside.after),
                level: decision.level,
                odds: decision.odds,
            };
            junctures.push((offsets.to_byte(sentence.start + juncture.at).spoken, wording));
        }
    }
    let mut offsets = Offsets::new(&recording.utterance.text);
    let wording = |end: usize| {
        let spoken = offsets.to_byte(end).spoken;
        match junctures.get(junctures.partition_point(|(before, _)| *before < spoken)) {
            Some((before, wording)) if *before == spoken => wording.clone(),
            // The pack has no juncture here: this is a syllable inside one of its words.
            Some((_, word)) => {
                Wording { word_rest: word.word_rest + 1, level: Level::None, odds: [0.0; 5], ..word.clone() }
            }
            None => Wording::default(),
        }
    };
    recording.segments.iter().map(|segment| segment.unit.span.end).map(wording).collect()
}

/// The text; if it has no punctuation, as an aligner's words have none, with a comma at each pause.
fn punctuated(recording: &Recording, comma: &str) -> String {
    let text = &recording.utterance.text;
    if text.chars().any(|c| !is_spoken(c) && !c.is_whitespace() && !"'’-<>".contains(c)) {
        return text.clone();
    }
    let (mut punctuated, mut from) = (String::new(), 0);
    for pair in
        recording.segments.windows(2).filter(|pair| pair[1].unit.start - pair[0].unit.end >= COMMA_SECONDS)
    {
        punctuated.extend([&text[from..pair[0].unit.span.end], comma]);
        from = pair[0].unit.span.end;
    }
    punctuated + &text[from..]
}
