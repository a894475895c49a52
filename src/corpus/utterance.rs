//! An utterance with its breaks: what every corpus format is read into.

use smol_str::SmolStr;

use super::align::end_of_speech;
use super::is_spoken;
use super::textgrid::Timing;
use crate::text::{Level, Sentence};

/// A break after a word.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Break {
    /// The code points of the text up to the end of the word before the break.
    pub at: usize,
    pub level: Level,
    pub tone: Option<SmolStr>,
    /// The length of the pause.
    pub ms: Option<u32>,
}

impl Break {
    /// A break with no tone and no length.
    pub fn new(at: usize, level: Level) -> Break {
        Break { at, level, tone: None, ms: None }
    }

    /// The label as rules write it: `minor`, `major.H`.
    pub fn label(&self) -> String {
        match &self.tone {
            Some(tone) => format!("{}.{tone}", self.level.name()),
            None => self.level.name().to_owned(),
        }
    }

    /// The break that a label such as `minor` or `major.H` names, in any letter case.
    pub fn from_label(at: usize, label: &str) -> Option<Break> {
        let (level, tone) = label.split_once('.').map_or((label, None), |(level, tone)| (level, Some(tone)));
        let level = Level::ALL.into_iter().find(|known| known.name().eq_ignore_ascii_case(level))?;
        Some(Break { at, level, tone: tone.filter(|tone| !tone.is_empty()).map(SmolStr::new), ms: None })
    }
}

/// One utterance of a corpus.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Utterance {
    pub id: Option<String>,
    /// Who read it or, where several people labelled one text, who labelled it.
    pub speaker: Option<String>,
    pub text: String,
    /// In text order. Junctures of level 0 and the end of the text are not listed.
    pub breaks: Vec<Break>,
    /// A model's chances, 0 to 1, of a break of level 1, 2 and 3 or more, by code point, in text order.
    /// Junctures that are not listed have none.
    pub odds: Option<Vec<(usize, [f32; 3])>>,
    /// It came with odds and no list of breaks, so `breaks` says nothing.
    pub silver: bool,
    /// The label at the end of the text, where the corpus gives one.
    pub last: Option<Break>,
    /// The junctures to which the corpus gives no label, not even `none`, by code point, in text order.
    pub unlabelled: Vec<usize>,
    /// The words, tags and tree that came with it, from CoNLL-U.
    pub sentence: Option<Box<Sentence>>,
    /// Its lines of CoNLL-U, and the index among them of each word's, to be written back as they came.
    pub source: Option<Box<(String, Vec<usize>)>>,
    /// Its times, from a TextGrid.
    pub timing: Option<Box<Timing>>,
    /// The line of its file on which it starts; 0 where it has none.
    pub line: usize,
}

impl Utterance {
    /// What a message calls it: its id, else its line.
    pub fn name(&self) -> String {
        self.id.clone().unwrap_or_else(|| format!("line {}", self.line))
    }

    /// Tidies breaks that were read in text order: one to a juncture, and the text's end in `last`.
    pub(super) fn settled(mut self) -> Utterance {
        let start = self.text.chars().take_while(|&c| !is_spoken(c)).count();
        let end = end_of_speech(&self.text);
        self.breaks.retain(|found| found.level > Level::None && found.at > start);
        self.breaks.dedup_by(|later, kept| {
            if later.at == kept.at && later.level > kept.level {
                std::mem::swap(later, kept);
            }
            later.at == kept.at
        });
        let inner = self.breaks.partition_point(|found| found.at < end);
        self.last = self.breaks.drain(inner..).max_by_key(|found| found.level).or(self.last);
        self.unlabelled.dedup();
        self.unlabelled
            .retain(|&at| at > start && at < end && self.breaks.iter().all(|found| found.at != at));
        self
    }
}
