//! CoNLL-U as a corpus: a sentence is an utterance, and `Break=` in MISC labels the juncture after a token.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Write};

use super::lines::Lines;
use super::reader::Source;
use super::words::{is_punctuation, to_word_end};
use super::{Break, Error, Indices, Offsets, Options, Piece, Utterance, conllu};
use crate::text::{self, Given, Kind, Sentence, Word};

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
    let (mut labelled, mut on_words) = (false, true);
    for (line, row) in block.lines().enumerate().filter(|(_, row)| !row.starts_with('#')) {
        let misc = row.trim_end().rsplit('\t').next().unwrap_or("");
        let attribute = |name: &str| {
            let mut pairs = misc.split('|').filter_map(|pair| pair.split_once('='));
            pairs.find(|(key, _)| key.trim().eq_ignore_ascii_case(name)).map(|(_, value)| value)
        };
        if let (Some(inner), Ok(word)) = (attribute("InnerBreaks"), word_lines.binary_search(&line)) {
            let start = ends[word] - sentence.spelling(&sentence.words[word]).chars().count();
            let read = |item: &str| {
                let (characters, label) = item.split_once(':')?;
                Break::from_label(
                    start + characters.parse::<usize>().ok().filter(|&n| n < ends[word] - start)?,
                    label,
                )
            };
            for item in inner.split(',') {
                let fault =
                    || (line, format!("`{item}` is not a break inside this word; write one as `2:minor`"));
                utterance.breaks.push(read(item).ok_or_else(fault)?);
            }
            labelled = true;
        }
        let Some(value) = attribute("Break") else { continue };
        labelled = true;
        on_words &= word_lines.binary_search(&line).is_ok() && misc.contains("Break=");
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
    // Writing replaces the labels of words alone, so any other would outlive it.
    utterance.source = on_words.then(|| Box::new((block.to_owned(), word_lines)));
    Ok(labelled)
}

/// The MISC attributes that say where breaks are.
const ATTRIBUTES: [&str; 4] = ["Break", "BreakMs", "BreakRule", "InnerBreaks"];

pub(super) fn write(out: &mut dyn Write, utterance: &Utterance) -> io::Result<()> {
    let untagged = || Cow::Owned(untagged(utterance));
    let sentence: Cow<Sentence> = utterance.sentence.as_deref().map_or_else(untagged, Cow::Borrowed);
    let (mut starts, mut ends) = (Offsets::new(&sentence.text), Offsets::new(&sentence.text));
    let mut marks: Vec<_> = utterance.breaks.iter().map(|found| (found.at, Some(found))).collect();
    marks.extend(utterance.unlabelled.iter().map(|&at| (at, None)));
    marks.sort_by_key(|&(at, _)| at);
    let mut marks = marks.into_iter().peekable();
    let misc = |index: usize| {
        let (word, next) = (&sentence.words[index], sentence.words.get(index + 1));
        let (start, end) = (starts.to_byte(word.span.start).points, ends.to_byte(word.span.end).points);
        let limit = next.map_or(usize::MAX, |next| starts.to_byte(next.span.start).points);
        let (mut after, mut inner) = (Some(Break::default()), Vec::new());
        while let Some((at, found)) = marks.next_if(|&(at, _)| at <= limit) {
            match found {
                Some(found) if at > start && at < end => {
                    inner.push(format!("{}:{}", at - start, found.label()))
                }
                found => after = found.cloned(),
            }
        }
        let after = utterance.last.clone().filter(|_| next.is_none()).or(after);
        let mut items = vec![format!("Break={}", after.as_ref().map_or("NA".to_owned(), Break::label))];
        items.extend(after.and_then(|found| found.ms).map(|ms| format!("BreakMs={ms}")));
        items.extend((!inner.is_empty()).then(|| format!("InnerBreaks={}", inner.join(","))));
        items.join("|")
    };
    let mut text = String::new();
    match utterance.source.as_deref() {
        Some((source, lines)) => {
            conllu::annotate(&mut text, source, lines.iter().copied(), &ATTRIBUTES, misc)
        }
        None => {
            text.extend(
                utterance
                    .speaker
                    .iter()
                    .map(|name| format!("# speaker = {}\n", name.replace(char::is_control, " "))),
            );
            conllu::write(&mut text, &sentence, misc);
        }
    }
    out.write_all(text.as_bytes())
}

/// An utterance as one sentence, whose words lie between its spaces and its breaks.
fn untagged(utterance: &Utterance) -> Sentence {
    let (text, mut offsets) = (&utterance.text, Offsets::new(&utterance.text));
    let word = |piece: &Piece| {
        let start = offsets.to_point(piece.end).bytes - piece.text.len();
        let ended = to_word_end(piece.text);
        let span = start + ended.len() - ended.trim_start_matches(is_punctuation).len()..start + ended.len();
        text::has_speech(&text[span.clone()]).then(|| Word { span, kind: Kind::Unspaced, ..Word::default() })
    };
    let words = utterance.pieces().iter().filter_map(word).collect();
    Sentence { id: utterance.id.clone(), ..Sentence::from_words(text.clone(), words, Given::Words) }
}
