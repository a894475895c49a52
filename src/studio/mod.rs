//! The local web pages: the studio, and the listening test.
//!
//! The page holds the unsaved text and sends it with each request, so the server keeps only caches.

mod corpus;
mod editing;
mod http;
mod keep;
pub mod listening;
mod page;
mod scores;
mod search;
mod sentence;
mod shelf;
mod snapshots;
mod speech;
mod why;

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::Deserialize;
use serde_json::{Value, json};

pub use corpus::CorpusFiles;
pub use http::{Refusal, Reply, Server, Site};

use crate::lsp::Draft;
use crate::pack::{Folder, Pack};
use crate::runtime::Options;
use http::call;
use shelf::{Buffers, Shelf};

/// Enough for the saved rules, the last that compiled, and those being typed.
const CACHED: usize = 4;

pub struct Studio {
    shelf: Shelf,
    /// The most recently used last.
    drafts: Mutex<Vec<Arc<Draft>>>,
    corpus: corpus::Source,
}

/// The rules and the options that a request is about.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Settings {
    buffers: Buffers,
    rate: Option<f32>,
    rules_only: bool,
}

impl Settings {
    fn options(&self) -> Options {
        Options { rate: self.rate.unwrap_or(1.0), rules_only: self.rules_only }
    }
}

impl Studio {
    /// A studio on a pack and the user's rule files, all with paths from the root. The rules may have errors.
    pub fn new(folder: Folder, user: Vec<PathBuf>, files: CorpusFiles) -> anyhow::Result<Studio> {
        let corpus = corpus::Source::open(files, &folder)?;
        Ok(Studio { shelf: Shelf::new(folder, user), drafts: Mutex::default(), corpus })
    }

    /// What was assumed in reading the corpus, and what was left out.
    pub fn notes(&self) -> Vec<String> {
        self.corpus.notes()
    }

    /// The rules with these edits. A cached draft serves only while every file that it read is the same.
    fn draft(&self, buffers: &Buffers) -> Arc<Draft> {
        let read = |path: &_| self.shelf.read(buffers, path);
        let is_current = |draft: &&Arc<Draft>| {
            let mut sources = draft.compiled.sources.iter();
            sources.all(|source| read(&source.path).is_ok_and(|text| text == source.text))
        };
        let known = lock(&self.drafts).iter().rev().find(is_current).cloned();
        let draft =
            known.unwrap_or_else(|| Arc::new(Draft::new(&self.shelf.folder, &self.shelf.user, &read)));
        if draft.is_sound() {
            remember(&mut lock(&self.drafts), draft.clone());
        }
        draft
    }

    /// The same, where the rules must compile.
    fn compiled(&self, buffers: &Buffers) -> Result<(Arc<Draft>, Pack), Refusal> {
        let draft = self.draft(buffers);
        let pack = draft
            .sound_pack()
            .cloned()
            .map_err(|_| Refusal::new("This waits for the rules’ errors to be put right."))?;
        Ok((draft, pack))
    }

    fn start(&self) -> Value {
        let Folder { manifest, model, .. } = &self.shelf.folder;
        let draft = self.draft(&Buffers::new());
        let examples = draft.compiled.outline.rules.iter().flat_map(|rule| &rule.examples);
        let sample = examples.filter_map(|example| example.text.as_deref()).max_by_key(|text| text.len());
        let name = [&manifest.name, &manifest.language].into_iter().find(|name| !name.is_empty());
        json!({
            "name": name.map_or("No pack", String::as_str),
            "language": manifest.language,
            "sample": sample.unwrap_or_default().trim(),
            "corpus": self.corpus.files.corpus.as_deref().map(shelf::file_name),
            "keep": self.corpus.files.keep.as_deref().map(shelf::file_name),
            "speaks": speech::is_installed(),
            "model": model.is_some(),
        })
    }
}

impl Site for Studio {
    fn file(&self, path: &str) -> Option<&'static str> {
        page::studio(path)
    }

    fn answer(&self, route: &str, body: &[u8]) -> Result<Reply, Refusal> {
        match route {
            "start" => Reply::json(self.start()),
            "open" => call(body, |request| self.shelf.open(request)),
            "save" => call(body, |request| self.shelf.save(request)),
            "check" | "lint" => call(body, |request| Ok(self.check(request, route == "lint"))),
            "examples" => call(body, |request| Ok(self.examples(request))),
            "complete" | "hover" | "definition" | "format" => {
                call(body, |request| self.assist(route, request))
            }
            "sentence" => call(body, |request| self.sentence(request)),
            "why" => call(body, |request| self.why(request)),
            "example" => call(body, |request| self.keep_example(request)),
            "keep" => call(body, |request| self.keep_line(request)),
            "speak" => self.speak(serde_json::from_slice(body)?),
            "scores" => call(body, |request| self.scores(request)),
            "search" => call(body, |request| self.search(request)),
            "snapshots" => call(body, |request| self.snapshots(request)),
            "accept" => call(body, |request| self.accept(request)),
            _ => Err(Refusal::unknown(route)),
        }
    }
}

/// Puts an entry last in a small cache, and forgets the oldest.
fn remember<T>(cache: &mut Vec<Arc<T>>, entry: Arc<T>) {
    cache.retain(|other| !Arc::ptr_eq(other, &entry));
    cache.push(entry);
    cache.drain(..cache.len().saturating_sub(CACHED));
}

/// What the locks guard is replaced whole, so it is sound even after a panic.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
