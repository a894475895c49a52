//! The punctuated transcripts of TextGrids: finding them, and matching an aligner's words to them.

use std::ops::Range;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;
use unicode_properties::{GeneralCategoryGroup as Group, UnicodeGeneralCategory};

use crate::corpus::lines::Lines;
use crate::corpus::{ById, Error, Format, Options, Utterance, is_spoken, is_unspaced};

/// What follows an utterance's id in its transcript's name; LibriTTS's normalised text comes first.
const ENDINGS: [&str; 5] = [".normalized.txt", ".txt", ".lab", ".TXT", ".LAB"];

/// Where transcripts are to be found.
pub(super) enum Transcripts {
    Beside,
    Folder(PathBuf),
    Listed(ById),
}

impl Transcripts {
    /// Those that the options name; else the `metadata.csv` in `folder`, as LJ Speech has; else those beside.
    pub fn open(folder: &Path, options: &Options) -> Result<Transcripts, Error> {
        let metadata = folder.join("metadata.csv");
        let path = match &options.transcripts {
            Some(path) if path.is_dir() => return Ok(Transcripts::Folder(path.clone())),
            Some(path) => path,
            None if metadata.is_file() => &metadata,
            None => return Ok(Transcripts::Beside),
        };
        let mut listed = ById::default();
        let mut lines = Lines::open(path, options.encoding)?;
        let is_row = |line: &String| line.split_once('|').is_some_and(|(id, _)| !id.contains([' ', '{']));
        if lines.head()?.iter().find(|line| !line.trim().is_empty()).is_some_and(is_row) {
            while lines.advance_to_text()? {
                // `id|text|text with its numbers spelled out`
                let cells: Vec<&str> = lines.line.split('|').map(str::trim).take(3).collect();
                let text = cells[1..].iter().rfind(|text| !text.is_empty());
                let text = text.ok_or_else(|| lines.error("a transcript is written `id|text`"))?;
                let mut names = cells[0].trim_end_matches(".wav").trim_end_matches(".flac").rsplit('/');
                let [id, folder] = [names.next(), names.next()].map(|name| name.map(str::to_owned));
                listed.add(Utterance { id, text: text.to_string(), ..Utterance::default() }, folder);
            }
        } else if options.transcripts.is_none() {
            return Ok(Transcripts::Beside);
        } else {
            let mut corpus = Options { encoding: options.encoding, unlabelled: true, ..Options::default() };
            corpus.format =
                (Format::detect(path, lines.head()?, &corpus) == Format::Text).then_some(Format::Databaker);
            let explained = |mut error: Error| {
                error.cause =
                    format!("transcripts must be `id|text` lines, or a corpus; as a corpus: {}", error.cause);
                error
            };
            for utterance in corpus.open(path).map_err(explained)? {
                let utterance = utterance.map_err(explained)?;
                let unnamed = || {
                    Error::new(
                        path.display(),
                        "a transcript needs its TextGrid's name as its id, as in `id|text`",
                    )
                    .on_line(utterance.line)
                };
                let (id, speaker) = (Some(utterance.id.clone().ok_or_else(unnamed)?), utterance.speaker);
                listed.add(
                    Utterance { id, speaker: speaker.clone(), text: utterance.text, ..Utterance::default() },
                    speaker,
                );
            }
        }
        Ok(Transcripts::Listed(listed))
    }

    /// The text and the speaker for the TextGrid `id` in `folder`, which is `inner` below the corpus's own.
    pub fn find(
        &self,
        folder: &Path,
        inner: &Path,
        id: &str,
        options: &Options,
    ) -> Result<Option<(String, Option<String>)>, Error> {
        if let Transcripts::Listed(listed) = self {
            match listed.find(id, folder) {
                Ok(None) => {}
                Ok(Some(found)) => return Ok(Some((found.text.clone(), found.speaker.clone()))),
                Err(error) => {
                    return listed.common_text(id).map(|text| Some((text.into(), None))).ok_or(error);
                }
            }
        }
        let folders = match self {
            Transcripts::Folder(root) => vec![root.join(inner), root.clone()],
            _ => vec![folder.to_owned()],
        };
        let mut paths =
            folders.iter().flat_map(|folder| ENDINGS.map(|ending| folder.join(format!("{id}{ending}"))));
        let Some(path) = paths.find(|path| path.is_file()) else { return Ok(None) };
        let text = Lines::open(&path, options.encoding)?.rest()?;
        Ok(Some((text.split_whitespace().collect::<Vec<_>>().join(" "), None)))
    }
}

/// A character as an aligner and a transcript agree on it: with no case, width or composition.
fn letters(c: char, mut each: impl FnMut(char)) {
    if c.is_ascii_alphanumeric() {
        each(c.to_ascii_lowercase());
    } else if is_spoken(c) {
        [c].into_iter()
            .nfkd()
            .flat_map(char::to_lowercase)
            .for_each(|c| each(if c == 'ς' { 'σ' } else { c }));
    }
}

/// An aligner's name for a word that its dictionary lacks.
fn is_unknown(word: &str) -> bool {
    ["<unk>", "spn", "<oov>", "[unk]", "[bracketed]"].iter().any(|name| word.eq_ignore_ascii_case(name))
}

struct Matching<'a> {
    text: &'a str,
    /// The transcript's letters, and the bytes of the character that each came from.
    letters: Vec<char>,
    bytes: Vec<Range<usize>>,
    /// Each word's letters; `None` for an unknown word.
    words: Vec<Option<Vec<char>>>,
}

impl Matching<'_> {
    fn between(&self, letter: usize) -> &str {
        &self.text[self.bytes[letter - 1].end..self.bytes[letter].start.max(self.bytes[letter - 1].end)]
    }

    /// Where an unknown word that starts at a letter may end: at its next space first, then at each hyphen before that.
    fn ends(&self, from: usize) -> Vec<usize> {
        let mut ends = Vec::new();
        for end in from + 1..=self.letters.len() {
            if end == self.letters.len() || self.between(end).contains(' ') {
                ends.insert(0, end);
                break;
            }
            let unspaced =
                is_unspaced(self.letters[end]) && self.letters[end].general_category_group() != Group::Mark;
            if !self.between(end).is_empty() || unspaced {
                ends.push(end);
            }
        }
        ends
    }

    /// The letter at which each word ends; else the furthest word and letter that were reached.
    fn run(&self) -> Result<Vec<usize>, (usize, usize)> {
        let (mut ends, mut furthest) = (Vec::with_capacity(self.words.len()), (0, 0));
        // Other ends of unknown words, to go back to. Each is tried once.
        let (mut choices, mut tried): (Vec<(usize, usize)>, _) =
            (Vec::new(), rustc_hash::FxHashSet::default());
        loop {
            let (word, at) = (ends.len(), ends.last().copied().unwrap_or(0));
            furthest = furthest.max((word, at));
            match self.words.get(word) {
                None if at == self.letters.len() => return Ok(ends),
                Some(Some(letters)) if self.letters[at..].starts_with(letters) => {
                    ends.push(at + letters.len());
                    continue;
                }
                Some(None) => choices.extend(
                    self.ends(at)
                        .into_iter()
                        .rev()
                        .map(|end| (word, end))
                        .filter(|&choice| tried.insert(choice)),
                ),
                _ => {}
            }
            let (word, end) = choices.pop().ok_or(furthest)?;
            ends.truncate(word);
            ends.push(end);
        }
    }
}

/// The bytes of `text` that each of an aligner's words stands for.
pub(super) fn match_words(text: &str, words: &[&str]) -> Result<Vec<Range<usize>>, String> {
    let spelled = |word: &&str| {
        let mut found = Vec::new();
        word.chars().for_each(|c| letters(c, |c| found.push(c)));
        (!is_unknown(word)).then_some(found)
    };
    let mut matching =
        Matching { text, letters: Vec::new(), bytes: Vec::new(), words: words.iter().map(spelled).collect() };
    for (byte, c) in text.char_indices() {
        letters(c, |letter| {
            matching.letters.push(letter);
            matching.bytes.push(byte..byte + c.len_utf8());
        });
    }
    let ends = matching.run().map_err(|(word, letter)| {
        let written = matching.bytes.get(letter).and_then(|bytes| text[bytes.start..].split(' ').next());
        match (words.get(word), written.map(|written| written.chars().take(20).collect::<String>())) {
            (Some(aligned), Some(written)) => {
                format!("word {} is `{aligned}` here but `{written}` in its transcript", word + 1)
            }
            (Some(aligned), None) => format!("its transcript ends before word {}, `{aligned}`", word + 1),
            (None, written) => {
                format!("its transcript goes on after its last word, with `{}`", written.unwrap_or_default())
            }
        }
    })?;
    let (mut spans, mut from, mut byte) = (Vec::with_capacity(ends.len()), 0, 0);
    for (word, end) in words.iter().zip(ends) {
        let limit = matching.bytes.get(from).map_or(text.len(), |bytes| bytes.start).max(byte);
        let span = match text[byte..limit].find(word) {
            _ if end > from => limit..matching.bytes[end - 1].end.max(limit),
            // A symbol has no letters to match.
            Some(found) => byte + found..byte + found + word.len(),
            None => byte..byte,
        };
        (from, byte) = (end, span.end);
        spans.push(span);
    }
    Ok(spans)
}
