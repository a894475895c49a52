//! CoNLL-U as a corpus: a sentence is an utterance, and `Break=` in MISC labels the juncture after a token.

use std::io::{self, BufRead, BufReader, Write};

use super::lines::Lines;
use super::reader::Source;
use super::{Break, Error, Indices, Offsets, Options, Utterance, conllu};
use crate::text::{Level, Sentence};

/// The end of the message for a treebank that labels no breaks.
const NO_BREAKS: &str = "no word has `Break=` in its MISC column, so it labels no breaks";

impl Error {
    /// Whether the file is sound CoNLL-U that labels no breaks.
    pub fn is_plain_treebank(&self) -> bool {
        self.cause == NO_BREAKS
    }
}

pub(super) fn open(lines: Lines, options: &Options) -> Source {
    let name = lines.name.clone();
    let mut reader = conllu::Reader::new(BufReader::new(lines.into_bytes()), &name);
    let (indices, mut labelled) = (options.indices.unwrap_or(Indices::Levels), options.unlabelled);
    Box::new(move |_| {
        let mut sentence = Sentence::default();
        if !reader.read(&mut sentence)? {
            return if labelled { Ok(None) } else { Err(Error::new(&name, NO_BREAKS)) };
        }
        let mut utterance = Utterance {
            id: sentence.id.clone(),
            speaker: reader.comment("speaker").or(reader.comment("speaker_id")).map(str::to_owned),
            text: sentence.text.clone(),
            line: reader.line(),
            ..Utterance::default()
        };
        labelled |= read_breaks(&reader, &sentence, indices, &mut utterance)
            .map_err(|(line, cause)| Error::new(&name, cause).on_line(reader.line() + line))?;
        utterance.sentence = (!sentence.words.is_empty()).then(|| Box::new(sentence));
        Ok(Some(utterance.settled()))
    })
}

/// Whether the sentence had any label. One on a punctuation token is its word's; one on a multiword token, its last word's.
fn read_breaks(
    reader: &conllu::Reader<impl BufRead>,
    sentence: &Sentence,
    indices: Indices,
    utterance: &mut Utterance,
) -> Result<bool, (usize, String)> {
    let (block, word_lines) = reader.source();
    let word_lines: Vec<usize> = word_lines.collect();
    let mut offsets = Offsets::new(&sentence.text);
    let ends: Vec<usize> = sentence.words.iter().map(|word| offsets.to_byte(word.span.end).points).collect();
    let mut labelled = false;
    for (line, row) in block.lines().enumerate().filter(|(_, row)| !row.starts_with('#')) {
        let misc = row.trim_end().rsplit('\t').next().unwrap_or("");
        let attribute = |name: &str| {
            let mut pairs = misc.split('|').filter_map(|pair| pair.split_once('='));
            pairs.find(|(key, _)| key.trim().eq_ignore_ascii_case(name)).map(|(_, value)| value)
        };
        let Some(value) = attribute("Break") else { continue };
        labelled = true;
        let range = row.split('\t').next().and_then(|id| id.split_once('-'));
        let parts =
            range.and_then(|(first, last)| last.parse::<usize>().ok()?.checked_sub(first.parse().ok()?));
        let last_line = line + parts.map_or(0, |more| more + 1);
        let Some(word) = word_lines.partition_point(|&word| word <= last_line).checked_sub(1) else {
            continue;
        };
        let ms = attribute("BreakMs").and_then(|ms| ms.parse().ok());
        match indices.read(value).map_err(|cause| (line, cause))? {
            Some(found) => utterance.breaks.push(Break { at: ends[word], ms, ..found }),
            None => utterance.unlabelled.push(ends[word]),
        }
    }
    utterance.breaks.sort_by_key(|found| found.at);
    Ok(labelled)
}

pub(super) fn write(_out: &mut dyn Write, _utterance: &Utterance) -> io::Result<()> {
    let _ = Level::None;
    Err(io::Error::other("CoNLL-U cannot be written"))
}
