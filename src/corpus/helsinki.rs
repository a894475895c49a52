//! The Helsinki Prosody Corpus (Talman et al. 2019): a word a line, with its prominence and its boundary.
//!
//! Boundary 1 is read as level `word` and 2 as `major`. An utterance starts at a `<file>` line or, in the
//! release that has none, after a blank line.

use std::io::{self, Write};

use super::lines::Lines;
use super::words::{Builder, to_word_end};
use super::{Break, Error, Utterance};
use crate::text::Level;

pub(super) fn recognises(lines: &[&str]) -> bool {
    let is_word = |line: &&str| {
        let cells: Vec<_> = line.split('\t').collect();
        matches!(cells.len(), 3 | 5) && cells[1..3].iter().all(|cell| ["0", "1", "2", "NA"].contains(cell))
    };
    lines.first().is_some_and(|line| line.trim_start().starts_with("<file>"))
        || (!lines.is_empty() && lines.iter().take(5).all(is_word))
}

/// The utterance being read.
#[derive(Default)]
pub(super) struct State(Builder);

impl State {
    pub fn read(&mut self, lines: &mut Lines) -> Result<Option<Utterance>, Error> {
        let State(builder) = self;
        let begun = |builder: &Builder| builder.utterance.line > 0;
        while lines.advance()? {
            let mut cells = lines.line.split_whitespace();
            match (cells.next(), cells.next(), cells.next()) {
                (None, ..) if builder.words > 0 && builder.utterance.id.is_none() => {
                    return Ok(Some(builder.finish()));
                }
                (None, ..) => {}
                (Some("<file>"), name, _) => {
                    let previous = begun(builder).then(|| builder.finish());
                    let id = name.map(|name| name.trim_end_matches(".txt"));
                    // LibriTTS names a file by speaker, chapter, paragraph and sentence.
                    let speaker =
                        id.filter(|id| id.split('_').filter(|part| part.parse::<u32>().is_ok()).count() == 4);
                    builder.utterance.speaker =
                        speaker.and_then(|id| id.split('_').next()).map(str::to_owned);
                    builder.utterance.id = id.map(str::to_owned);
                    builder.utterance.line = lines.number;
                    if previous.is_some() {
                        return Ok(previous);
                    }
                }
                (Some(word), Some(_), Some(boundary)) => {
                    if !begun(builder) {
                        builder.utterance.line = lines.number;
                    }
                    builder.push(word, None);
                    match boundary {
                        "0" => {}
                        "1" => builder.label(Some(Break::new(0, Level::Word))),
                        "2" => builder.label(Some(Break::new(0, Level::Major))),
                        "NA" | "na" if to_word_end(word).is_empty() => {}
                        "NA" | "na" => builder.label(None),
                        _ => {
                            return Err(lines.error_at(
                                0..lines.line.len(),
                                format!("the boundary is `{boundary}`, not 0, 1, 2 or NA"),
                            ));
                        }
                    }
                }
                _ => {
                    return Err(lines.error_at(
                        0..lines.line.len(),
                        "a line needs a word, its prominence and its boundary, with tabs between",
                    ));
                }
            }
        }
        Ok(begun(builder).then(|| builder.finish()))
    }
}

pub(super) fn write(out: &mut dyn Write, utterance: &Utterance, id: &str) -> io::Result<()> {
    writeln!(out, "<file>\t{}.txt", id.replace(char::is_whitespace, "_"))?;
    for piece in utterance.pieces() {
        let word = piece.text.trim_end_matches([',', '.', ';', ':', '?', '!']);
        let boundary = match piece.level() {
            Level::None if piece.unlabelled || to_word_end(word).is_empty() => "NA",
            Level::None => "0",
            Level::Word | Level::Minor => "1",
            Level::Major | Level::Sentence => "2",
        };
        if !word.is_empty() {
            writeln!(out, "{word}\tNA\t{boundary}\tNA\tNA")?;
        }
        if word.len() < piece.text.len() {
            writeln!(out, "{}\tNA\tNA\tNA\tNA", &piece.text[word.len()..])?;
        }
    }
    Ok(())
}
