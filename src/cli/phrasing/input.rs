//! Reads the input as it comes and cuts it into jobs, holding no more of it than one job needs.

use std::io::BufRead;
use std::path::Path;

use super::From;
use super::job::{Item, Job, Records};
use crate::corpus::{self, Error};
use crate::runtime::{Markdown, Passages, Phraser, Settler};

/// The most bytes held while a JSONL line, an SSML document or a CoNLL-U sentence is gathered whole.
const LONGEST_RECORD: usize = 16 << 20;
/// A longer line of text is not held whole.
const LONG_LINE: usize = 32 << 10;

#[derive(Clone, Copy)]
pub enum Source<'a> {
    Text(&'a str),
    /// `-` is standard input.
    File(&'a Path),
}

/// Where jobs go. An error stops the reading.
pub type Send<'a> = dyn FnMut(Job) -> anyhow::Result<()> + 'a;

/// What running text goes through.
pub enum Input {
    Passages(Passages),
    Stream(Box<Settler>),
}

impl Input {
    pub fn new(phraser: Phraser, lookahead: Option<usize>) -> Input {
        match lookahead {
            Some(lookahead) => Input::Stream(Box::new(Settler::new(phraser, lookahead))),
            None => Input::Passages(Passages::new(phraser.pack())),
        }
    }

    /// Reads a source to its end. With `by_line`, each line of text or SSML is an utterance.
    pub fn read(&mut self, source: Source, from: From, by_line: bool, send: &mut Send) -> anyhow::Result<()> {
        match from {
            From::Text if by_line => self.read_lines(source, send),
            From::Text => {
                decode(source, |text| self.push(text, send))?;
                self.finish(false, send)
            }
            From::Markdown => {
                let (mut markdown, mut spoken) = (Markdown::default(), String::new());
                decode(source, |text| {
                    markdown.push(text, &mut spoken);
                    self.push(&std::mem::take(&mut spoken), send)
                })?;
                markdown.finish(&mut spoken);
                self.push(&spoken, send)?;
                self.finish(false, send)
            }
            From::Ssml | From::Jsonl | From::Conllu => read_records(source, from, by_line, send),
        }
    }

    fn read_lines(&mut self, source: Source, send: &mut Send) -> anyhow::Result<()> {
        let longest = if matches!(self, Input::Stream(_)) { 0 } else { LONG_LINE };
        // The unfinished line, and whether its start has been sent on.
        let (mut line, mut is_begun) = (String::new(), false);
        let mut after_return = false;
        decode(source, |text| {
            let mut lines = Vec::new();
            for piece in text.split_inclusive(['\n', '\r']) {
                if std::mem::replace(&mut after_return, piece.ends_with('\r')) && piece == "\n" {
                    continue;
                }
                let content = piece.trim_end_matches(['\n', '\r']);
                line.push_str(content);
                if is_begun || line.len() > longest {
                    send(Job::Lines(std::mem::take(&mut lines)))?;
                    self.push(&std::mem::take(&mut line), send)?;
                    is_begun = true;
                }
                if content.len() < piece.len() {
                    match std::mem::take(&mut is_begun) {
                        true => self.finish(true, send)?,
                        false => lines.push(std::mem::take(&mut line)),
                    }
                }
            }
            send(Job::Lines(lines))
        })?;
        match is_begun {
            true => self.finish(true, send),
            false => send(Job::Lines(Vec::from_iter(Some(line).filter(|line| !line.is_empty())))),
        }
    }

    fn push(&mut self, text: &str, send: &mut Send) -> anyhow::Result<()> {
        match self {
            Input::Passages(passages) => {
                passages.push(text).into_iter().try_for_each(|passage| send(Job::Passage(passage)))
            }
            Input::Stream(settler) => {
                let mut parts = Vec::new();
                settler.push(text, &mut parts);
                send(Job::Done(parts.into_iter().map(Item::Part).collect()))
            }
        }
    }

    fn finish(&mut self, is_line: bool, send: &mut Send) -> anyhow::Result<()> {
        let mut parts = Vec::new();
        match self {
            Input::Passages(passages) => send(Job::Passage(passages.finish()))?,
            Input::Stream(settler) => settler.finish(&mut parts),
        }
        send(Job::Done(parts.into_iter().map(Item::Part).chain([Item::End { is_line }]).collect()))
    }
}

/// Sends whole lines, sentences or documents, as many at a time as have arrived.
fn read_records(source: Source, from: From, by_line: bool, send: &mut Send) -> anyhow::Result<()> {
    let name = source.name();
    let (mut buffer, mut lines) = (String::new(), 0);
    let mut send = |text: String, lines: &mut usize| {
        let after_lines = std::mem::replace(lines, *lines + count_lines(text.as_bytes()));
        send(Job::Records(Records { from, by_line, name: name.clone(), after_lines, text }))
    };
    decode(source, |text| {
        let known = buffer.len();
        buffer.push_str(text);
        let mut line_ends = memchr::memrchr_iter(b'\n', text.as_bytes()).map(|at| known + at);
        let end = match from {
            From::Ssml if !by_line => None,
            From::Conllu => {
                line_ends.find(|&at| buffer[..at].trim_end_matches([' ', '\t', '\r']).ends_with('\n'))
            }
            _ => line_ends.next(),
        };
        if let Some(end) = end {
            let rest = buffer.split_off(end + 1);
            send(std::mem::replace(&mut buffer, rest), &mut lines)?;
        }
        if buffer.len() > LONGEST_RECORD {
            let cause = match from {
                From::Ssml => "this SSML document is over 16 MB; split it",
                From::Conllu => "this sentence is over 4 MB; put a blank line after each sentence",
                _ => "this line is over 16 MB; give one utterance a line",
            };
            return Err(Error::new(&name, cause).on_line(lines + 1).into());
        }
        Ok(())
    })?;
    send(buffer, &mut lines)
}

impl Source<'_> {
    fn name(self) -> String {
        match self {
            Source::Text(_) => "--text".to_owned(),
            Source::File(path) if path == Path::new("-") => "standard input".to_owned(),
            Source::File(path) => path.display().to_string(),
        }
    }
}

fn count_lines(bytes: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', bytes).count()
}

/// Calls `take` with the source's text, in the pieces in which it arrives.
fn decode(source: Source, mut take: impl FnMut(&str) -> anyhow::Result<()>) -> anyhow::Result<()> {
    let mut reader = match source {
        Source::Text(text) => return take(text),
        Source::File(path) => corpus::open_text(path)?,
    };
    let mut decoder = encoding_rs::UTF_8.new_decoder_without_bom_handling();
    let (mut text, mut lines, mut column) = (String::new(), 0, 0);
    loop {
        let bytes = reader
            .fill_buf()
            .map_err(|error| Error::new(source.name(), format!("cannot be read: {error}")))?;
        text.clear();
        text.reserve(bytes.len() + 8);
        let is_end = bytes.is_empty();
        let (outcome, length) = decoder.decode_to_string_without_replacement(bytes, &mut text, is_end);
        reader.consume(length);
        let line_start = text.rfind('\n').map(|end| end + 1);
        lines += count_lines(text.as_bytes());
        column = line_start.map_or(column, |_| 0) + text[line_start.unwrap_or(0)..].chars().count();
        take(&text)?;
        if let encoding_rs::DecoderResult::Malformed(..) = outcome {
            let cause = format!("the text is not UTF-8, at column {}; save it as UTF-8", column + 1);
            return Err(Error::new(source.name(), cause).on_line(lines + 1).into());
        }
        if is_end {
            return Ok(());
        }
    }
}
