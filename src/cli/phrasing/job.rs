//! A share of the input that one thread phrases on its own.

use std::fmt::Write;

use serde_json::value::to_raw_value;

use super::From;
use super::jsonl::{self, Names};
use crate::corpus::{Error, conllu};
use crate::runtime::{self, Passage, Phraser, Phrasing, Settler};
use crate::text::{Given, Sentence};

pub enum Job {
    Passage(Passage),
    /// Each is an utterance.
    Lines(Vec<String>),
    Records(Records),
    /// Work that had to be done in order, and only passes through.
    Done(Vec<Item>),
}

/// Whole JSONL lines, CoNLL-U sentences or SSML documents, with their place in their file.
pub struct Records {
    pub from: From,
    pub by_line: bool,
    pub name: String,
    pub after_lines: usize,
    pub text: String,
}

/// What the output is made from, in order.
pub enum Item {
    /// The names of the utterance that starts here.
    Start(Names),
    Part(Phrasing),
    /// A sentence that is CoNLL-U already.
    Conllu(String),
    /// The end of an utterance. One that `is_line` gets a line of output even if it is empty.
    End {
        is_line: bool,
    },
}

/// A job's items, up to its first fault.
pub type Outcome = (Vec<Item>, anyhow::Result<()>);

pub struct Worker {
    phraser: Phraser,
    /// With `--stream`, what each utterance goes through.
    settler: Option<Settler>,
    to_conllu: bool,
    sentence: Sentence,
}

impl Worker {
    pub fn new(phraser: Phraser, stream: Option<(usize, Phraser)>, to_conllu: bool) -> Worker {
        let settler = stream.map(|(lookahead, phraser)| Settler::new(phraser, lookahead));
        Worker { phraser, settler, to_conllu, sentence: Sentence::default() }
    }

    pub fn run(&mut self, job: Job) -> Outcome {
        let mut items = Vec::new();
        match job {
            Job::Passage(passage) => items.push(Item::Part(self.phraser.phrase_passage(passage))),
            Job::Lines(lines) => lines.iter().for_each(|line| self.utterance(line, &mut items)),
            Job::Done(done) => items = done,
            Job::Records(records) => {
                let outcome = match records.from {
                    From::Conllu => self.conllu(&records, &mut items),
                    From::Ssml => self.ssml(&records, &mut items),
                    _ => self.jsonl(&records, &mut items),
                };
                return (items, outcome.map_err(Into::into));
            }
        }
        (items, Ok(()))
    }

    fn utterance(&mut self, text: &str, items: &mut Vec<Item>) {
        if let Some(settler) = &mut self.settler {
            let mut parts = Vec::new();
            settler.push(text, &mut parts);
            settler.finish(&mut parts);
            items.extend(parts.into_iter().map(Item::Part));
        } else {
            items.push(Item::Part(self.phraser.phrase(text)));
        }
        items.push(Item::End { is_line: true });
    }

    fn jsonl(&mut self, records: &Records, items: &mut Vec<Item>) -> Result<(), Error> {
        for (number, line) in (records.after_lines + 1..).zip(records.text.lines()) {
            if let Some((names, text)) = jsonl::read(line, &records.name, number)? {
                items.push(Item::Start(names));
                self.utterance(&text, items);
            }
        }
        Ok(())
    }

    fn ssml(&mut self, records: &Records, items: &mut Vec<Item>) -> Result<(), Error> {
        let documents =
            if records.by_line { records.text.lines().collect() } else { vec![records.text.as_str()] };
        for (before, document) in (records.after_lines..).zip(documents) {
            let phrasing = self.phraser.phrase_ssml(document).map_err(|error| match error {
                runtime::Error::Ssml { line, column, cause } => {
                    let text = document.split('\n').nth(line - 1).unwrap_or("");
                    let at = text.char_indices().nth(column - 1).map_or(text.len(), |(at, _)| at);
                    let cause = format!("malformed SSML at line {}, column {column}: {cause}", before + line);
                    Error::new(&records.name, cause).on_line(before + line).showing(text, at..at)
                }
                other => Error::new(&records.name, other),
            })?;
            items.extend([Item::Part(phrasing), Item::End { is_line: records.by_line }]);
        }
        Ok(())
    }

    fn conllu(&mut self, records: &Records, items: &mut Vec<Item>) -> Result<(), Error> {
        let reader = conllu::Reader::new(records.text.as_bytes(), &records.name);
        let mut reader =
            reader.with_splitter(self.phraser.pack().splitter()).after_lines(records.after_lines);
        while reader.read(&mut self.sentence)? {
            let keeps_lines = self.sentence.given == Given::Tree || self.sentence.words.is_empty();
            let phrasing = self.phraser.phrase_sentence(&mut self.sentence);
            if self.to_conllu && keeps_lines {
                let (mut lines, (source, words)) = (String::new(), reader.source());
                conllu::annotate(&mut lines, source, words, &ATTRIBUTES, |word| {
                    misc(&phrasing, &self.sentence, word)
                });
                items.push(Item::Conllu(lines));
                continue;
            }
            let names = Names {
                id: self.sentence.id.take().and_then(|id| to_raw_value(&id).ok()),
                speaker: reader.comment("speaker").and_then(|name| to_raw_value(name).ok()),
            };
            items.extend([Item::Start(names), Item::Part(phrasing), Item::End { is_line: true }]);
        }
        Ok(())
    }
}

const ATTRIBUTES: [&str; 4] = ["Break", "BreakMs", "BreakRule", "InnerBreaks"];

/// The MISC attributes for the break after a word, and for those inside it.
pub fn misc(phrasing: &Phrasing, sentence: &Sentence, word: usize) -> String {
    let span = &sentence.words[word].span;
    let (start, end) = (sentence.start + span.start, sentence.start + span.end);
    let shares_text = sentence.words.get(word + 1).is_some_and(|next| next.span == *span);
    let first = phrasing.breaks.partition_point(|found| found.at <= start);
    let breaks = phrasing.breaks[first..].iter().chain(&phrasing.last);
    let (mut after, mut inner) = (String::new(), Vec::new());
    for found in breaks.take_while(|found| found.at <= end && !shares_text) {
        if found.at < end {
            inner.push(format!("{}:{}", phrasing.text[start..found.at].chars().count(), found.label));
        } else {
            let _ = write!(after, "Break={}|BreakMs={}", found.label, found.ms);
            after.extend(found.rule.iter().flat_map(|rule| ["|BreakRule=", rule]));
        }
    }
    if !inner.is_empty() {
        after.extend([if after.is_empty() { "" } else { "|" }, "InnerBreaks=", &inner.join(",")]);
    }
    after
}
