//! An utterance as a TextGrid: its own, with a tier of breaks, or one with evenly spaced words.

use super::tiers::TRANSCRIPT;
use super::{Entry, TextGrid, Tier};
use crate::corpus::words::to_word_end;
use crate::corpus::{Break, Utterance};

/// How long a word lasts where nothing says.
const WORD_MS: u64 = 400;

impl TextGrid {
    /// The utterance's tiers, then `breaks` (a point at each break, with its label) and `transcript`.
    ///
    /// A tier of breaks that it came with is kept, as `source breaks`.
    pub fn of(utterance: &Utterance) -> TextGrid {
        let (mut grid, ends) = match &utterance.timing {
            Some(timing) => {
                (timing.grid.clone(), timing.units.iter().map(|unit| (unit.at, unit.end)).collect())
            }
            None => evenly_spaced(utterance),
        };
        let labels =
            utterance.breaks.iter().chain(&utterance.last).map(|found| (found.at, Break::label(found)));
        let mut labels: Vec<_> =
            labels.chain(utterance.unlabelled.iter().map(|&at| (at, "X".to_owned()))).collect();
        labels.sort();
        let point = |(at, label): (usize, String)| {
            let &(_, time) =
                ends.get(ends.partition_point(|&(end, _)| end < at).min(ends.len().checked_sub(1)?))?;
            Some(Entry { start: time, end: time, text: label.into() })
        };
        let mut entries: Vec<Entry> = labels.into_iter().filter_map(point).collect();
        entries.dedup_by(|a, b| a.start == b.start);
        for tier in grid.tiers.iter_mut().filter(|tier| tier.name.trim().eq_ignore_ascii_case("breaks")) {
            tier.name = "source breaks".to_owned();
        }
        grid.tiers.push(Tier { name: "breaks".to_owned(), points: true, entries });
        for (name, text) in [(TRANSCRIPT, Some(&utterance.text)), ("speaker", utterance.speaker.as_ref())] {
            if let (Some(text), None) = (text, grid.tier(&[name])) {
                let entries = vec![Entry { start: grid.start, end: grid.end, text: text.into() }];
                grid.tiers.push(Tier { name: name.to_owned(), points: false, entries });
            }
        }
        grid
    }
}

/// A tier of words with the utterance's pauses between them, and the code point and time at which each ends.
fn evenly_spaced(utterance: &Utterance) -> (TextGrid, Vec<(usize, f64)>) {
    let (mut entries, mut ends, mut now) = (Vec::new(), Vec::new(), 0);
    let mut add = |text: &str, ms: u64| {
        entries.push(Entry {
            start: now as f64 / 1000.0,
            end: (now + ms) as f64 / 1000.0,
            text: text.into(),
        });
        now += ms;
        now as f64 / 1000.0
    };
    for piece in utterance.pieces() {
        if to_word_end(piece.text).is_empty() {
            // Punctuation that stands alone belongs to the word before it.
            ends.last_mut().into_iter().for_each(|(end, _)| *end = piece.end);
            continue;
        }
        ends.push((piece.end, add(piece.text, WORD_MS)));
        if let Some(ms @ 1..) = piece.label.and_then(|found| found.ms) {
            add("", ms.into());
        }
    }
    let end = add("", WORD_MS);
    (
        TextGrid { start: 0.0, end, tiers: vec![Tier { name: "words".to_owned(), points: false, entries }] },
        ends,
    )
}
