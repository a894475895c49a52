//! Reading one TextGrid, or a folder of them, as utterances.

use std::path::{Path, PathBuf};

use super::tiers::{TRANSCRIPT, spoken};
use super::transcript::{Transcripts, match_words};
use super::{Silences, TextGrid, Timing, Unit, milliseconds};
use crate::corpus::indices::key;
use crate::corpus::lines::Lines;
use crate::corpus::reader::Source;
use crate::corpus::words::{Builder, to_word_end};
use crate::corpus::{Break, Error, Format, Indices, Offsets, Options, Utterance, is_spoken, is_unspaced};
use crate::text::Level;

/// The milliseconds from which a silence is a major break, unless the options say otherwise.
const MAJOR_MS: u32 = 200;

struct Grids {
    /// The folder; none for a single file.
    root: Option<PathBuf>,
    options: Options,
    transcripts: Transcripts,
    threshold: Option<u32>,
    /// The notes that have been given, each once.
    said: Vec<String>,
}

pub(in crate::corpus) fn file(path: &Path, mut lines: Lines, options: &Options) -> Result<Source, Error> {
    let mut grid = Some(TextGrid::parse(&lines.rest()?, &lines.name)?);
    let (mut grids, path) = (Grids::new(None, path.parent().unwrap_or(path), options)?, path.to_owned());
    Ok(Box::new(move |notes| grid.take().map(|grid| grids.utterance(&path, grid, notes)).transpose()))
}

pub(in crate::corpus) fn folder(root: &Path, options: &Options) -> Result<Source, Error> {
    let mut paths = paths(root).peekable();
    if paths.peek().is_none() {
        return Err(Error::new(
            root.display(),
            "this folder has no .TextGrid files; for another format, name the file",
        ));
    }
    let mut grids = Grids::new(Some(root), root, options)?;
    Ok(Box::new(move |notes| {
        let read = |path: Result<PathBuf, Error>| {
            let path = path?;
            grids.utterance(&path, parse(&path, &grids.options)?, notes)
        };
        paths.next().map(read).transpose().map_err(Error::skipping)
    }))
}

/// The TextGrids in and below a folder, by name. Hidden files, such as macOS's `._` twins, are none.
fn paths(root: &Path) -> impl Iterator<Item = Result<PathBuf, Error>> + Send + use<> {
    let name = root.display().to_string();
    let walk = walkdir::WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
    let shown = walk.filter_entry(crate::files::is_shown);
    shown.filter_map(move |entry| match entry {
        Ok(entry)
            if entry.file_type().is_dir() || Format::of_name(entry.path()) != Some(Format::Textgrid) =>
        {
            None
        }
        Ok(entry) => Some(Ok(entry.into_path())),
        Err(error) => Some(Err(Error::new(&name, error))),
    })
}

fn parse(path: &Path, options: &Options) -> Result<TextGrid, Error> {
    let mut lines = Lines::open(path, options.encoding)?;
    TextGrid::parse(&lines.rest()?, &lines.name)
}

impl Grids {
    fn new(root: Option<&Path>, folder: &Path, options: &Options) -> Result<Grids, Error> {
        let transcripts = Transcripts::open(folder, options)?;
        let root = root.map(Path::to_owned);
        Ok(Grids {
            root,
            options: options.clone(),
            transcripts,
            threshold: options.min_silence,
            said: Vec::new(),
        })
    }

    fn say(&mut self, note: String, notes: &mut Vec<String>) {
        if !self.said.contains(&note) {
            self.said.push(note.clone());
            notes.push(note);
        }
    }

    /// The shortest silence that is a break. Finding it takes a pass over the whole folder.
    fn threshold(&mut self, grid: &TextGrid, notes: &mut Vec<String>) -> u32 {
        *self.threshold.get_or_insert_with(|| {
            let mut silences = Silences::default();
            let mut count = |grid: &TextGrid| {
                let entries = grid.word_tier(&self.options).map_or(&[][..], |tier| &tier.entries);
                let words: Vec<_> = entries.iter().filter(|entry| spoken(entry).is_some()).collect();
                words.windows(2).for_each(|pair| silences.add(milliseconds(pair[1].start - pair[0].end)));
            };
            match &self.root {
                Some(root) => paths(root)
                    .flatten()
                    .flat_map(|path| parse(&path, &self.options))
                    .for_each(|grid| count(&grid)),
                None => count(grid),
            }
            let threshold = silences.threshold();
            notes.push(format!("{threshold}; `--min-silence` sets another threshold"));
            threshold.ms
        })
    }

    fn utterance(
        &mut self,
        path: &Path,
        grid: TextGrid,
        notes: &mut Vec<String>,
    ) -> Result<Utterance, Error> {
        let fault = |cause: String| Error::new(path.display(), cause);
        let (mut utterance, units) = self.words(path, &grid, notes)?;
        let mut timing = Timing { path: path.to_owned(), grid, units, has_break_tier: false };
        let labels = match timing.grid.break_tier(&self.options).map_err(fault)? {
            Some(tier) => {
                let stated = self.options.indices.or(Indices::named(&key(&tier.name)));
                let indices = stated.unwrap_or_else(|| Indices::tobi_for(&utterance.text));
                if stated.is_none()
                    && tier.entries.iter().any(|entry| entry.text.starts_with(|c: char| c.is_ascii_digit()))
                {
                    self.say(
                        format!(
                            "the tier `{}` is read as {}; `--indices` names another scheme",
                            tier.name,
                            indices.describe()
                        ),
                        notes,
                    );
                }
                if tier.entries.iter().all(|entry| entry.text.trim().is_empty()) {
                    let note = "some break tiers are empty, which means no breaks; leave out what is not labelled yet";
                    self.say(note.into(), notes);
                }
                timing.has_break_tier = true;
                timing.labels(tier, indices).map_err(fault)?
            }
            None if self.options.unlabelled => Vec::new(),
            None => {
                let (least, major) = (
                    self.threshold(&timing.grid, notes).max(1),
                    self.options.major_silence.unwrap_or(MAJOR_MS),
                );
                let level = |(i, unit): (usize, &Unit)| match timing.silence_after(i) {
                    ms if ms < least || is_mid_word(&utterance.text, unit.span.end) => Level::None,
                    ms if ms < major => Level::Minor,
                    _ => Level::Major,
                };
                timing.units.iter().enumerate().map(|unit| Some(Break::new(0, level(unit)))).collect()
            }
        };
        for (i, (label, unit)) in labels.into_iter().zip(&timing.units).enumerate() {
            let ms = Some(timing.silence_after(i)).filter(|&ms| ms > 0);
            match label {
                Some(found) => utterance.breaks.push(Break { at: unit.at, ms, ..found }),
                None => utterance.unlabelled.push(unit.at),
            }
        }
        Ok(Utterance { timing: Some(Box::new(timing)), ..utterance.settled() })
    }

    /// The utterance with no labels yet, and its units.
    fn words(
        &mut self,
        path: &Path,
        grid: &TextGrid,
        notes: &mut Vec<String>,
    ) -> Result<(Utterance, Vec<Unit>), Error> {
        let fault = |cause: String| Error::new(path.display(), cause);
        let tier = grid.word_tier(&self.options).map_err(fault)?;
        let (entries, words): (Vec<_>, Vec<_>) =
            tier.entries.iter().filter_map(|entry| Some((entry, spoken(entry)?))).unzip();
        if words.is_empty() {
            return Err(fault(format!("the tier `{}` has no words", tier.name)));
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let name = name.trim_end_matches(".gz");
        let id = name.rsplit_once('.').map_or(name, |(id, _)| id);
        let folder = path.parent().unwrap_or(Path::new(""));
        let inner =
            self.root.as_ref().and_then(|root| folder.strip_prefix(root).ok()).unwrap_or(Path::new(""));
        let own = |name: &str| {
            grid.tier(&[name]).map(|tier| {
                tier.entries
                    .iter()
                    .map(|entry| entry.text.as_str())
                    .filter(|text| !text.is_empty())
                    .collect::<Vec<_>>()
                    .join(" ")
            })
        };
        let transcript = self
            .transcripts
            .find(folder, inner, id, &self.options)?
            .or_else(|| Some((own(TRANSCRIPT)?, None)));
        // Aligners take the folder under the corpus's own as the speaker.
        let mut speaker =
            own("speaker").or_else(|| inner.iter().next().map(|name| name.to_string_lossy().into_owned()));
        let (text, spans) = match transcript {
            Some((text, listed_speaker)) => {
                speaker = listed_speaker.or(speaker);
                let spans = match_words(&text, &words).map_err(fault)?;
                (text, spans)
            }
            None if self.options.transcripts.is_some() => {
                return Err(fault(format!("there is no transcript of `{id}`")));
            }
            None => {
                self.note_missing_transcript(path, notes);
                let mut builder = Builder::default();
                let mut spans = Vec::with_capacity(words.len());
                for entry in &tier.entries {
                    let word =
                        spoken(entry).map(|word| word.split_whitespace().collect::<Vec<_>>().join(" "));
                    let mark =
                        Some(entry.text.trim()).filter(|mark| to_word_end(mark).is_empty() && *mark != "_");
                    builder.push(word.as_deref().or(mark).unwrap_or(""), None);
                    let end = builder.utterance.text.len();
                    spans.extend(
                        word.map(|word| end - word.len()..end - word.len() + to_word_end(&word).len()),
                    );
                }
                (builder.finish().text, spans)
            }
        };
        let mut offsets = Offsets::new(&text);
        let unit = |(span, entry): (std::ops::Range<usize>, &super::Entry)| Unit {
            at: offsets.to_byte(span.end).points,
            span,
            start: entry.start,
            end: entry.end,
        };
        let units = spans.into_iter().zip(entries).map(unit).collect();
        Ok((Utterance { id: Some(id.to_owned()), speaker, text, ..Utterance::default() }, units))
    }

    /// Names each TextGrid that lacks a transcript, unless none of them has one.
    fn note_missing_transcript(&mut self, path: &Path, notes: &mut Vec<String>) {
        let none = "there are no transcripts (NAME.txt or NAME.lab beside each TextGrid, or `--transcripts`), so the text is the tier's words";
        if self.said.iter().any(|note| note == none) {
            return;
        }
        let beside = |path: PathBuf| {
            ["txt", "lab", "normalized.txt"].iter().any(|ending| path.with_extension(ending).is_file())
        };
        let some = self.root.as_ref().is_some_and(|root| paths(root).flatten().take(100).any(beside));
        if some || matches!(self.transcripts, Transcripts::Listed(_)) {
            notes.push(format!("{} has no transcript, so its text is the tier's words", path.display()));
        } else {
            self.say(none.to_owned(), notes);
        }
    }
}

/// Whether a byte lies inside a word of a script with spaces, where a silence is a stop's closure.
fn is_mid_word(text: &str, byte: usize) -> bool {
    let inside = |c: char| is_spoken(c) && !is_unspaced(c);
    text[..byte].ends_with(inside) && text[byte..].starts_with(inside)
}
