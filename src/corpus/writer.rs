//! Writing utterances in any format, keeping count of what the format cannot hold.

use std::collections::BTreeMap;
use std::io::{self, Write};

use super::{Format, Utterance, helsinki, jsonl, marks, table, textgrid, treebank};
use crate::text::Level;

/// What a format could not hold, with the number of utterances that had it.
pub type Losses = BTreeMap<&'static str, usize>;

/// Writes one corpus, an utterance at a time. A TextGrid holds one utterance, so each needs its own `out`.
pub struct Writer {
    format: Format,
    written: usize,
    pub losses: Losses,
}

impl Writer {
    pub fn new(format: Format) -> Writer {
        Writer { format, written: 0, losses: Losses::new() }
    }

    pub fn write(&mut self, out: &mut dyn Write, utterance: &Utterance) -> io::Result<()> {
        if utterance.silver && !matches!(self.format, Format::Jsonl | Format::Text) {
            let cause = format!("{} has odds and no breaks, and only JSONL can hold odds", utterance.name());
            return Err(io::Error::new(io::ErrorKind::InvalidInput, cause));
        }
        self.count_losses(utterance);
        self.written += 1;
        match self.format {
            Format::Jsonl => jsonl::write(out, utterance),
            Format::Databaker | Format::Marks => marks::write(out, utterance, self.format),
            Format::Helsinki => {
                helsinki::write(out, utterance, utterance.id.as_ref().unwrap_or(&self.written.to_string()))
            }
            Format::Conllu => treebank::write(out, utterance),
            Format::Csv => table::write(out, utterance, b',', self.written == 1),
            Format::Tsv => table::write(out, utterance, b'\t', self.written == 1),
            Format::Textgrid => textgrid::TextGrid::of(utterance).write(out),
            Format::Text => writeln!(out, "{}", utterance.text.replace(['\n', '\r'], " ")),
        }
    }

    fn count_losses(&mut self, utterance: &Utterance) {
        let format = self.format;
        let inline = matches!(format, Format::Databaker | Format::Marks);
        let plain = inline || format == Format::Helsinki;
        let mut tones =
            utterance.breaks.iter().chain(&utterance.last).filter_map(|found| found.tone.as_deref());
        let has = |level| utterance.breaks.iter().any(|found| found.level == level);
        let losses = [
            (
                "tones are left out",
                plain && tones.any(|tone| format != Format::Marks || !marks::holds_tone(tone)),
            ),
            (
                "the lengths of pauses are left out",
                plain && utterance.breaks.iter().any(|found| found.ms.is_some_and(|ms| ms > 0)),
            ),
            (
                "a mark adds a space that the text lacks",
                format == Format::Marks && marks::adds_space(utterance),
            ),
            ("speakers are left out", inline && utterance.speaker.is_some()),
            ("unlabelled junctures are written as no break", inline && !utterance.unlabelled.is_empty()),
            (
                "minor breaks are written as boundary 1, which reads back as `word`",
                format == Format::Helsinki && has(Level::Minor),
            ),
            (
                "sentence breaks are written as boundary 2, which reads back as `major`",
                format == Format::Helsinki && has(Level::Sentence),
            ),
            (
                "odds are left out",
                utterance.odds.is_some() && !matches!(format, Format::Jsonl | Format::Text),
            ),
            (
                "there are no times, so the words are evenly spaced",
                format == Format::Textgrid && utterance.timing.is_none(),
            ),
        ];
        for (loss, _) in losses.into_iter().filter(|&(_, lost)| lost) {
            *self.losses.entry(loss).or_default() += 1;
        }
    }
}
