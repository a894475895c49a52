//! Writes phrased items to standard output, in the chosen format.

use std::io::{self, BufWriter, Stdout, Write};

use serde_json::Value;
use serde_json::value::RawValue;

use super::job::{Item, Outcome, misc};
use super::jsonl::{self, Names};
use crate::corpus::conllu;
use crate::render::{Notation, Ssml};
use crate::runtime::{Chunk, Chunker, Phrasing};

pub enum Format {
    Marks(Notation),
    Punctuated,
    Jsonl(jsonl::Writer),
    Ssml(Ssml),
    Chunks(Chunker),
    Conllu { sentences: usize },
}

pub struct Output {
    format: Format,
    out: BufWriter<Stdout>,
    names: Names,
    /// The last character written for this utterance, in the formats that are plain text.
    last: Option<char>,
    /// The sentences written for this utterance.
    sentences: usize,
}

impl Output {
    pub fn new(format: Format) -> Output {
        let out = BufWriter::with_capacity(1 << 16, io::stdout());
        Output { format, out, names: Names::default(), last: None, sentences: 0 }
    }

    /// Writes a job's items and flushes them, for a reader may be waiting on a pipe. Then gives the job's fault.
    pub fn write(&mut self, (items, outcome): Outcome) -> anyhow::Result<()> {
        for item in items {
            match item {
                Item::Start(names) => self.names = names,
                Item::Part(part) => self.part(part)?,
                Item::Conllu(lines) => self.out.write_all(lines.as_bytes())?,
                Item::End { is_line } => self.end(is_line)?,
            }
        }
        self.out.flush()?;
        outcome
    }

    fn part(&mut self, mut part: Phrasing) -> anyhow::Result<()> {
        let mut text = String::new();
        match &mut self.format {
            Format::Marks(notation) => text = part.marks(*notation),
            Format::Punctuated => text = part.punctuated(),
            Format::Jsonl(writer) => return Ok(writer.push(&self.names, &part, &mut self.out)?),
            Format::Ssml(writer) => writer.push(&part, &mut text)?,
            Format::Chunks(chunker) => {
                let mut chunks = Vec::new();
                chunker.push(&part, &mut chunks);
                return Ok(self.chunks(&chunks)?);
            }
            Format::Conllu { sentences } => {
                let (mut analysed, name) =
                    (std::mem::take(&mut part.sentences), self.names.id.as_deref().map(plain));
                analysed.retain(|sentence| !sentence.words.is_empty());
                let is_alone = analysed.len() == 1;
                for mut sentence in analysed {
                    (*sentences, self.sentences) = (*sentences + 1, self.sentences + 1);
                    sentence.id = Some(match &name {
                        Some(name) if is_alone => name.clone(),
                        Some(name) => format!("{name}-{}", self.sentences),
                        None => sentences.to_string(),
                    });
                    if let Some(speaker) = self.names.speaker.as_deref().map(plain) {
                        text += &format!("# speaker = {}\n", speaker.replace(char::is_control, " "));
                    }
                    conllu::write(&mut text, &sentence, |word| misc(&part, &sentence, word));
                }
            }
        }
        self.last = text.chars().next_back().or(self.last);
        Ok(self.out.write_all(text.as_bytes())?)
    }

    fn end(&mut self, is_line: bool) -> io::Result<()> {
        match &mut self.format {
            Format::Marks(_) | Format::Punctuated => {
                if self.last.map_or(is_line, |last| last != '\n') {
                    self.out.write_all(b"\n")?;
                }
            }
            Format::Jsonl(writer) => writer.finish(&self.names, is_line, &mut self.out)?,
            Format::Ssml(writer) => {
                let mut text = String::new();
                writer.finish(&mut text);
                self.out.write_all(text.as_bytes())?;
            }
            Format::Chunks(chunker) => {
                let mut chunks = Vec::new();
                chunker.finish(&mut chunks);
                self.chunks(&chunks)?;
            }
            Format::Conllu { .. } => {}
        }
        (self.names, self.last, self.sentences) = (Names::default(), None, 0);
        Ok(())
    }

    fn chunks(&mut self, chunks: &[Chunk]) -> io::Result<()> {
        for Chunk { text, punctuated, chars, level, ms, .. } in chunks {
            self.names.open(&mut self.out)?;
            let (text, punctuated) = (Value::from(text.as_str()), Value::from(punctuated.as_str()));
            let (start, end, level) = (chars.start, chars.end, *level as u8);
            writeln!(
                self.out,
                r#""text":{text},"punctuated":{punctuated},"start":{start},"end":{end},"level":{level},"ms":{ms}}}"#
            )?;
        }
        Ok(())
    }
}

fn plain(name: &RawValue) -> String {
    serde_json::from_str(name.get()).unwrap_or_else(|_| name.get().to_owned())
}
