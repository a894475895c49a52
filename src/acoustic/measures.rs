//! The measures of Tao 2004 (section 2.2), normalised by speaker, as attributes of words.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Recording;
use super::recording::{F0, Segment};
use super::speaker::Speaker;
use super::wording::{Wording, wordings};
use crate::corpus::Labelled;
use crate::pack::Pack;
use crate::runtime::Decider;
use crate::text::{Given, Level, MEASURES, Sentence, Word};

/// The milliseconds from which a silence is a pause, for the distances.
const PAUSE_MS: f32 = 50.0;

/// Where a measure comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evidence {
    Alignment,
    Sound,
    Text,
}

impl Evidence {
    /// For one of [`MEASURES`].
    pub fn of(measure: &str) -> Evidence {
        match measure.split('_').next() {
            Some("f0" | "energy") => Evidence::Sound,
            Some("tone" | "word" | "odds" | "logit") => Evidence::Text,
            Some("since") if measure != "since_pause" => Evidence::Text,
            _ => Evidence::Alignment,
        }
    }
}

/// Each recording as one sentence whose words are its aligned syllables or words, with their measures.
///
/// Recordings that name no speaker count as one speaker's. No measure depends on the utterances' own labels.
pub fn describe(recordings: Vec<Recording>, pack: &Pack) -> Vec<Labelled> {
    let mut speakers: FxHashMap<Option<String>, Speaker> = FxHashMap::default();
    for recording in &recordings {
        let speaker = speakers.entry(recording.utterance.speaker.clone()).or_default();
        recording.segments.iter().for_each(|segment| speaker.add(segment));
    }
    let describe = |decider: &mut Decider, recording: Recording| {
        let (wordings, speaker) = (wordings(&recording, decider), &speakers[&recording.utterance.speaker]);
        let Recording { mut utterance, segments } = recording;
        let measures = Context::new(&segments, &wordings, speaker);
        let word = |(i, (segment, wording)): (usize, (&Segment, &Wording))| Word {
            upos: wording.upos.clone(),
            sound: MEASURES.iter().map(|name| measures.get(name, i).map_or(f32::NAN, f32::round)).collect(),
            ..Word::new(&utterance.text, segment.unit.span.clone(), &pack.manifest().text)
        };
        let words = segments.iter().zip(&wordings).enumerate().map(word).collect();
        let mut sentence = Sentence::from_words(utterance.text.clone(), words, Given::Tags);
        pack.splitter().punctuate(&mut sentence);
        // A juncture is at its interval's end, even where the word has taken an apostrophe after that.
        sentence
            .junctures
            .iter_mut()
            .zip(&segments)
            .for_each(|(juncture, segment)| juncture.at = segment.unit.span.end);
        utterance
            .unlabelled
            .extend(segments.iter().filter(|segment| !segment.aligned).map(|segment| segment.unit.at));
        utterance.unlabelled.sort_unstable();
        Labelled::new(utterance, if segments.is_empty() { Vec::new() } else { vec![sentence] })
    };
    recordings.into_par_iter().with_min_len(32).map_init(|| Decider::new(pack), describe).collect()
}

/// One utterance's segments, with what their measures are set against.
struct Context<'a> {
    segments: &'a [Segment],
    wordings: &'a [Wording],
    speaker: &'a Speaker,
    /// How much slower than their kinds its segments are, on average.
    slowness: f32,
    /// For each segment, the first of its stretch: after a pause, then after a break of each level from 1 to 3.
    firsts: Vec<[usize; 4]>,
    /// For each segment, the last before a pause.
    lasts: Vec<usize>,
}

impl<'a> Context<'a> {
    fn new(segments: &'a [Segment], wordings: &'a [Wording], speaker: &'a Speaker) -> Context<'a> {
        let excess = segments.iter().map(|segment| segment.pace() - speaker.expected_pace(segment));
        let slowness = excess.sum::<f32>() / segments.len() as f32;
        let mut context = Context {
            segments,
            wordings,
            speaker,
            slowness,
            firsts: Vec::new(),
            lasts: vec![0; segments.len()],
        };
        let (mut firsts, mut last) = ([0; 4], 0);
        for (i, wording) in wordings.iter().enumerate() {
            context.firsts.push(firsts);
            for (first, level) in firsts.iter_mut().zip(Level::ALL) {
                if context.pauses(i) || (level > Level::None && wording.level >= level) {
                    *first = i + 1;
                }
            }
        }
        for i in (0..segments.len()).rev() {
            last = if context.pauses(i) { i } else { last };
            context.lasts[i] = last;
        }
        context
    }

    fn silence(&self, i: usize) -> Option<f32> {
        Some((1000.0 * (self.segments.get(i + 1)?.unit.start - self.segments[i].unit.end).max(0.0)) as f32)
    }

    fn pauses(&self, i: usize) -> bool {
        self.silence(i).is_none_or(|ms| ms >= PAUSE_MS)
    }

    /// The milliseconds from the start of one segment to the end of another.
    fn span(&self, first: usize, last: usize) -> f32 {
        (1000.0 * (self.segments[last].unit.end - self.segments[first].unit.start)) as f32
    }

    /// A measure of the `i`th segment, by its name in [`MEASURES`].
    fn get(&self, name: &str, i: usize) -> Option<f32> {
        let (segment, wording, speaker) = (&self.segments[i], &self.wordings[i], self.speaker);
        let logit = |chance: f32| 10.0 * ((chance + 0.003) / (1.003 - chance)).ln();
        let per_cent = |logarithm: f32| 100.0 * logarithm.exp();
        let f0 = |part: fn(&F0) -> f32| segment.f0.as_ref().map(|f0| speaker.f0.score(part(f0)));
        if let Some(plain) = name.strip_suffix("_change") {
            return Some(self.get(plain, i)? - self.get(plain, i.checked_sub(1)?)?);
        }
        Some(match name {
            "silence" => self.silence(i)?,
            "duration" => self.span(i, i),
            "lengthening" => per_cent(segment.pace() - speaker.pace.mean()),
            "stretch" => per_cent(segment.pace() - speaker.expected_pace(segment) - self.slowness),
            "rate" => per_cent(-self.slowness),
            "since_pause" => self.span(self.firsts[i][0], i),
            "until_pause" => self.span(i, self.lasts[i]) - self.span(i, i),
            "f0_min" => f0(|f0| f0.min)?,
            "f0_max" => f0(|f0| f0.max)?,
            "f0_mean" => f0(|f0| f0.mean)?,
            "f0_range" => f0(|f0| f0.max)? - f0(|f0| f0.min)?,
            "f0_reset" => speaker.f0.scaled(self.segments.get(i + 1)?.f0?.first - segment.f0?.last),
            "energy" => speaker.energy.score(segment.energy?),
            "energy_dip" => segment.dip?,
            "tone" => segment.tone?.into(),
            "word_length" => wording.word_length.into(),
            "word_rest" => wording.word_rest.into(),
            "odds_word" => 100.0 * wording.odds[1],
            "odds_minor" => 100.0 * wording.odds[2],
            "odds_major" => 100.0 * wording.odds[3],
            "logit_word" => logit(wording.odds[1]),
            "logit_minor" => logit(wording.odds[2]),
            "logit_major" => logit(wording.odds[3]),
            "since_word" => self.span(self.firsts[i][1], i),
            "since_minor" => self.span(self.firsts[i][2], i),
            "since_major" => self.span(self.firsts[i][3], i),
            _ => return None,
        })
    }
}
