//! The corpus: read once, analysed once, and shown a juncture at a time in its context.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::thread;

use anyhow::ensure;
use rayon::prelude::*;
use serde::Serialize;

use super::scores::Run;
use super::sentence::cut;
use super::shelf::{bytes_of, version};
use super::{Refusal, lock};
use crate::corpus::{self, Format, Labelled, Utterance};
use crate::pack::{Folder, Pack};
use crate::runtime::Decider;
use crate::text::Level;

/// Every edit phrases the whole corpus again, and it is all held in memory.
const MOST_BYTES: usize = 10 << 20;
const LINES_SHOWN: usize = 200;
/// The characters shown on each side of a juncture.
const CONTEXT: usize = 60;

pub struct CorpusFiles {
    pub corpus: Option<PathBuf>,
    pub options: corpus::Options,
    /// The JSONL file that takes corrected sentences.
    pub keep: Option<PathBuf>,
}

pub(super) struct Source {
    pub files: CorpusFiles,
    /// The pack with no rules: the analysis depends on none.
    analyser: Pack,
    notes: Vec<String>,
    current: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    /// What has been read and not yet analysed.
    unread: Option<Vec<Utterance>>,
    corpus: Option<Arc<Corpus>>,
    /// Of the file, where corrections are written to it.
    version: String,
}

pub(super) struct Corpus {
    pub utterances: Vec<Labelled>,
    /// The levels that it labels, weakest first. None, if it is plain text.
    pub levels: Vec<Level>,
    pub runs: Mutex<Vec<Arc<Run>>>,
}

impl Source {
    /// Reads the corpus, and starts to analyse it.
    pub fn open(mut files: CorpusFiles, folder: &Folder) -> anyhow::Result<Source> {
        let is_jsonl = |path: &&PathBuf| path.extension().is_some_and(|it| it == "jsonl" || it == "ndjson");
        ensure!(
            files.keep.iter().all(|path| is_jsonl(&path)),
            "--keep takes a file whose name ends in .jsonl"
        );
        let own =
            files.corpus.as_ref().filter(is_jsonl).filter(|_| files.options.encoding.is_none()).cloned();
        files.keep = files.keep.or(own).or_else(|| Some(folder.path.as_ref()?.join("corrections.jsonl")));
        files.options.unlabelled = true;
        let analyser = Folder { entries: Vec::new(), user: Vec::new(), ..folder.clone() }.load(&[])?;
        let mut source = Source { files, analyser, notes: Vec::new(), current: Arc::default() };
        source.notes = source.read()?;
        let (current, analyser) = (source.current.clone(), source.analyser.clone());
        thread::spawn(move || lock(&current).analysed(&analyser));
        Ok(source)
    }

    pub fn notes(&self) -> Vec<String> {
        self.notes.clone()
    }

    /// Whether corrections go into the corpus itself.
    pub fn is_kept(&self) -> bool {
        let whole = |path: &Option<PathBuf>| path.as_deref().and_then(|path| path.canonicalize().ok());
        whole(&self.files.corpus).is_some_and(|corpus| Some(corpus) == whole(&self.files.keep))
    }

    pub fn version(&self) -> String {
        lock(&self.current).version.clone()
    }

    /// Reads the file again, and gives the reader's notes.
    pub fn read(&self) -> anyhow::Result<Vec<String>> {
        let Some(path) = &self.files.corpus else { return Ok(Vec::new()) };
        let version = if self.is_kept() { version(&bytes_of(path)?) } else { String::new() };
        let (utterances, notes) = read(path, &self.files.options)?;
        let mut state = lock(&self.current);
        (state.unread, state.version) = (Some(utterances), version);
        Ok(notes)
    }

    pub fn get(&self) -> Result<Arc<Corpus>, Refusal> {
        lock(&self.current)
            .analysed(&self.analyser)
            .ok_or_else(|| Refusal::new("The studio was started with no corpus."))
    }
}

fn read(path: &Path, options: &corpus::Options) -> anyhow::Result<(Vec<Utterance>, Vec<String>)> {
    let mut reader = options.open(path)?;
    // A table or a TextGrid is read for its labels if it has any.
    if !matches!(reader.format(), Format::Jsonl | Format::Text | Format::Conllu) {
        reader = corpus::Options { unlabelled: false, ..options.clone() }.open(path).unwrap_or(reader);
    }
    let (mut utterances, mut notes, mut bytes) = (Vec::new(), Vec::new(), 0);
    for utterance in reader.by_ref() {
        match utterance {
            Err(error) if error.skipped => notes.push(format!("left out {}", error.brief())),
            utterance => utterances.push(utterance.inspect(|it| bytes += it.text.len())?),
        }
        let most = MOST_BYTES >> 20;
        ensure!(
            bytes <= MOST_BYTES,
            "{} has over {most} MB of text, the studio's limit: give it a part",
            path.display()
        );
    }
    notes.extend(reader.take_notes());
    Ok((utterances, notes))
}

impl State {
    fn analysed(&mut self, analyser: &Pack) -> Option<Arc<Corpus>> {
        if let Some(unread) = self.unread.take() {
            let old = self.corpus.as_ref().map_or(&[][..], |corpus| &corpus.utterances);
            let analyse = |decider: &mut Decider, (index, utterance): (usize, Utterance)| match old.get(index)
            {
                Some(old) if old.utterance.text == utterance.text => {
                    Labelled::new(utterance, old.sentences.clone())
                }
                _ => Labelled::analyse(utterance, decider),
            };
            let utterances: Vec<_> =
                unread.into_par_iter().enumerate().map_init(|| Decider::new(analyser), analyse).collect();
            let has = |level: &Level| {
                utterances
                    .iter()
                    .flat_map(|it| &it.utterance.breaks)
                    .any(|it| it.level.min(Level::Major) == *level)
            };
            let levels = [Level::Word, Level::Minor, Level::Major].into_iter().filter(has).collect();
            self.corpus = Some(Arc::new(Corpus { utterances, levels, runs: Mutex::default() }));
        }
        self.corpus.clone()
    }
}

/// A juncture in its context.
#[derive(Serialize)]
pub(super) struct Line {
    utterance: usize,
    /// Counted through all the utterance's sentences.
    juncture: usize,
    text: String,
    left: String,
    right: String,
    gold: Option<Level>,
    level: Level,
    /// Its level under the saved rules, where that differs.
    pub before: Option<Level>,
    rule: Option<String>,
}

/// The first of some lines, and how many there are.
#[derive(Default, Serialize)]
pub(super) struct Lines {
    pub total: usize,
    lines: Vec<Line>,
}

impl Lines {
    pub fn push(&mut self, line: impl FnOnce() -> Line) {
        self.total += 1;
        self.lines.extend((self.total <= LINES_SHOWN).then(line));
    }
}

impl Corpus {
    /// Each labelled juncture: its utterance, its number there, and the corpus's level.
    pub fn junctures(&self) -> impl Iterator<Item = (usize, usize, Level)> {
        self.utterances.iter().enumerate().flat_map(|(utterance, labelled)| {
            let known = labelled.gold.iter().flatten().enumerate().filter(|(_, gold)| gold.known);
            known.map(move |(juncture, gold)| (utterance, juncture, gold.label.level))
        })
    }

    pub fn line(&self, run: &Run, utterance: usize, juncture: usize, gold: Level) -> Line {
        let Labelled { utterance: Utterance { text, .. }, sentences, .. } = &self.utterances[utterance];
        let mut all = sentences.iter().flat_map(|it| (0..it.junctures.len()).map(move |index| (it, index)));
        let at = all.nth(juncture).map_or(0, |(sentence, index)| sentence.start + cut(sentence, index));
        let (left, right) = text.split_at_checked(at).unwrap_or((text, ""));
        let from = left.char_indices().rev().nth(CONTEXT).map_or(0, |(start, _)| start);
        let (level, rule) = run.decisions[utterance][juncture];
        Line {
            utterance,
            juncture,
            text: text.clone(),
            left: left[from..].into(),
            right: right.trim_start().chars().take(CONTEXT).collect(),
            gold: (!self.levels.is_empty()).then_some(gold),
            level,
            before: None,
            rule: rule.map(|rule| run.pack.program().rule(rule).name.to_string()),
        }
    }
}
