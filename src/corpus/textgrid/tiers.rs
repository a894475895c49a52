//! Finding a TextGrid's words and labels among its tiers.

use super::{Entry, TextGrid, Tier, Timing};
use crate::corpus::indices::{boundary_tone, key};
use crate::corpus::words::to_word_end;
use crate::corpus::{Break, Indices, Options};
use crate::text::Level;

const WORDS: &[&str] = &[
    "words",
    "word",
    "ort",
    "ortmau",
    "orthography",
    "orthographic",
    "eojeols",
    "eojeol",
    "syllables",
    "syllable",
    "characters",
    "hanzi",
];
const BREAKS: &[&str] =
    &["breaks", "break", "breakindex", "breakindices", "breakindexes", "bi", "levels", "level"];
const SILENCES: &[&str] = &[
    "sil", "sp", "sp0", "sp1", "sp2", "pau", "silence>", "eps>", "p:>", "sl}", "lg}", "ns}", "br}", "noise>",
    "breath>",
];

/// The tier that holds an utterance's text as written, where a TextGrid carries its own.
pub(super) const TRANSCRIPT: &str = "transcript";

/// What an interval says, without the token number of ` / 1.4`; nothing for a silence.
pub(super) fn spoken(entry: &Entry) -> Option<&str> {
    let is_number = |text: &str| text.chars().all(|c| c.is_ascii_digit() || c == '.');
    let text = entry.text.trim();
    let text = text.rsplit_once(" / ").filter(|(_, number)| is_number(number)).map_or(text, |(word, _)| word);
    let bare = text.trim_start_matches(['<', '{', '[', '!']);
    let is_silence = |name: &&str| {
        bare.eq_ignore_ascii_case(name) || bare.trim_end_matches(['>', ']']).eq_ignore_ascii_case(name)
    };
    (!to_word_end(text).is_empty() && text != "#" && !SILENCES.iter().any(is_silence)).then_some(text)
}

impl TextGrid {
    /// The first tier with one of these names, in any letter case.
    pub fn tier(&self, names: &[&str]) -> Option<&Tier> {
        let keys: Vec<String> = self.tiers.iter().map(|tier| key(&tier.name)).collect();
        names.iter().find_map(|name| keys.iter().position(|key| key == name)).map(|found| &self.tiers[found])
    }

    fn asked_for(&self, name: &str) -> Result<&Tier, String> {
        self.tier(&[&key(name)])
            .ok_or_else(|| format!("no tier is named `{name}`; the tiers are {}", self.names()))
    }

    fn names(&self) -> String {
        self.tiers.iter().map(|tier| format!("`{}`", tier.name)).collect::<Vec<_>>().join(", ")
    }

    pub(super) fn word_tier(&self, options: &Options) -> Result<&Tier, String> {
        let only = |test: fn(&str) -> bool| {
            let mut tiers = self.tiers.iter().filter(|tier| !tier.points && test(&key(&tier.name)));
            tiers.next().filter(|_| tiers.next().is_none())
        };
        let tier = match &options.tier {
            Some(name) => self.asked_for(name)?,
            None => (self.tier(WORDS))
                .or_else(|| only(|name| name.ends_with("words")))
                .or_else(|| only(|_| true).filter(|tier| !key(&tier.name).contains("phon")))
                .ok_or_else(|| {
                    format!("no tier is plainly the words; name one of {} with `--tier`", self.names())
                })?,
        };
        match tier.points {
            true => Err(format!("the tier `{}` holds points, and words need intervals", tier.name)),
            false => Ok(tier),
        }
    }

    /// The tier that labels the breaks, unless they are to come from silences.
    pub(super) fn break_tier(&self, options: &Options) -> Result<Option<&Tier>, String> {
        let likely = |tier: &&Tier| {
            let name = key(&tier.name);
            name.contains("break") || (name.contains("tobi") && !name.contains("tone"))
        };
        match &options.break_tier {
            _ if options.min_silence.is_some() => Ok(None),
            Some(name) => self.asked_for(name).map(Some),
            None => Ok(self.tier(BREAKS).or_else(|| self.tiers.iter().find(likely))),
        }
    }
}

impl Timing {
    /// The unit whose end a time marks: the one before a silence that it lies in, else the nearest.
    fn ending_at(&self, time: f64) -> usize {
        let next = self.units.partition_point(|unit| unit.end < time).min(self.units.len() - 1);
        let unit = &self.units[next];
        if next > 0 && time < (unit.start + unit.end) / 2.0 { next - 1 } else { next }
    }

    /// The label after each unit, from a break tier and any tier of tones; `None` where it is left open.
    pub(super) fn labels(&self, tier: &Tier, indices: Indices) -> Result<Vec<Option<Break>>, String> {
        let mut labels = vec![Some(Break::default()); self.units.len()];
        let mut taken = vec![false; self.units.len()];
        let after_start = |entry: &&Entry| entry.end > self.units[0].start && !entry.text.trim().is_empty();
        for entry in tier.entries.iter().filter(after_start) {
            let place = |cause: String| format!("in the tier `{}` at {} s, {cause}", tier.name, entry.end);
            let (unit, label) = (self.ending_at(entry.end), indices.read(&entry.text).map_err(place)?);
            if std::mem::replace(&mut taken[unit], true) && labels[unit] != label {
                return Err(place(
                    "a second break marks the end of one word; remove one, or move it to its word's end"
                        .into(),
                ));
            }
            labels[unit] = label;
        }
        for entry in self.grid.tier(&["tones", "tone", "tonal"]).iter().flat_map(|tier| &tier.entries) {
            // A tone is marked on its word's last syllable, or just after it.
            let unit = self.units.partition_point(|unit| unit.start < entry.end - 0.02).saturating_sub(1);
            if let (Some(found), Some(tone)) = (&mut labels[unit], boundary_tone(&entry.text))
                && found.level >= Level::Minor
            {
                found.tone = Some(tone);
            }
        }
        Ok(labels)
    }
}
