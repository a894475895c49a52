//! The native half of the Python package. `python/rulec` gives it its public shape.

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use pyo3::create_exception;
use pyo3::exceptions::{PyFileNotFoundError, PyOSError, PyValueError};
use pyo3::prelude::*;

use crate::{Chunk, Limits, Notation, Options, Pack, SsmlOptions, StreamOptions, Token, pack, runtime};

create_exception!(
    rulec,
    PackError,
    PyValueError,
    "A pack is unknown, damaged or too new, or its rules have a mistake."
);

impl From<pack::Error> for PyErr {
    fn from(error: pack::Error) -> PyErr {
        match &error {
            pack::Error::Read { cause, .. } if cause.kind() == std::io::ErrorKind::NotFound => {
                PyFileNotFoundError::new_err(error.to_string())
            }
            pack::Error::Read { .. } => PyOSError::new_err(error.to_string()),
            _ => PackError::new_err(error.to_string()),
        }
    }
}

impl From<runtime::Error> for PyErr {
    fn from(error: runtime::Error) -> PyErr {
        PyValueError::new_err(error.to_string())
    }
}

/// The fields of `rulec.Break`, `rulec.Chunk` and `rulec.Token`.
type BreakFields<'a> = (usize, u8, u32, &'a str, f32, Option<&'a str>);
type ChunkFields = (String, String, usize, usize, u8, u32);
type TokenFields = (String, String, String, String, String, Option<usize>, String, bool);

fn chunk_fields(chunks: Vec<Chunk>) -> Vec<ChunkFields> {
    let fields = |c: Chunk| (c.text, c.punctuated, c.chars.start, c.chars.end, c.level as u8, c.ms);
    chunks.into_iter().map(fields).collect()
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

type Read = fn(&mut runtime::Phraser, &str) -> Result<runtime::Phrasing, runtime::Error>;

fn reader(format: &str) -> PyResult<Read> {
    match format {
        "text" => Ok(|phraser, text| Ok(phraser.phrase(text))),
        "markdown" => Ok(|phraser, text| Ok(phraser.phrase_markdown(text))),
        "ssml" => Ok(runtime::Phraser::phrase_ssml),
        _ => Err(PyValueError::new_err(format!("`{format}` is no format; choose text, markdown or ssml"))),
    }
}

#[pyclass(frozen, module = "rulec._rulec")]
struct Phraser {
    pack: Pack,
    /// The phrasers that no thread is using. It is locked only under the GIL, so a fork never finds it locked.
    idle: Mutex<Vec<runtime::Phraser>>,
}

impl Phraser {
    fn load(
        py: Python,
        rules: &[PathBuf],
        open: impl FnOnce() -> Result<Pack, pack::Error> + Send,
    ) -> PyResult<Phraser> {
        Ok(Phraser { pack: py.detach(|| open()?.with_rules(rules))?, idle: Mutex::default() })
    }

    fn take(&self, rate: f32, rules_only: bool) -> PyResult<runtime::Phraser> {
        let mut phraser = lock(&self.idle).pop().unwrap_or_else(|| runtime::Phraser::new(&self.pack));
        phraser.set_options(Options { rate, rules_only })?;
        Ok(phraser)
    }

    /// Runs an idle phraser without the GIL.
    fn run(
        &self,
        py: Python,
        (rate, rules_only): (f32, bool),
        work: impl FnOnce(&mut runtime::Phraser) -> Result<runtime::Phrasing, runtime::Error> + Send,
    ) -> PyResult<Phrasing> {
        let mut phraser = self.take(rate, rules_only)?;
        let phrasing = py.detach(|| work(&mut phraser));
        lock(&self.idle).push(phraser);
        Ok(Phrasing(phrasing?))
    }
}

#[pymethods]
impl Phraser {
    #[staticmethod]
    fn bundled(py: Python, code: String, rules: Vec<PathBuf>) -> PyResult<Phraser> {
        Phraser::load(py, &rules, || Pack::bundled(&code))
    }

    #[staticmethod]
    fn open(py: Python, path: PathBuf, rules: Vec<PathBuf>) -> PyResult<Phraser> {
        Phraser::load(py, &rules, || Pack::open(path))
    }

    #[staticmethod]
    fn from_bytes(py: Python, data: &[u8], rules: Vec<PathBuf>) -> PyResult<Phraser> {
        Phraser::load(py, &rules, || Pack::from_bytes(data))
    }

    fn to_bytes(&self, py: Python) -> PyResult<Vec<u8>> {
        Ok(py.detach(|| self.pack.to_bytes())?)
    }

    fn language(&self) -> &str {
        &self.pack.manifest().language
    }

    fn phrase(&self, py: Python, text: String, format: String, options: (f32, bool)) -> PyResult<Phrasing> {
        let read = reader(&format)?;
        self.run(py, options, |phraser| read(phraser, &text))
    }

    fn phrase_tokens(
        &self,
        py: Python,
        tokens: Vec<TokenFields>,
        options: (f32, bool),
    ) -> PyResult<Phrasing> {
        fn token((form, lemma, upos, tag, feats, head, dep, space_after): &TokenFields) -> Token<'_> {
            Token { form, lemma, upos, tag, subtypes: "", feats, head: *head, dep, glued: !space_after }
        }
        self.run(py, options, |phraser| phraser.phrase_tokens(&tokens.iter().map(token).collect::<Vec<_>>()))
    }

    /// Starts threads of its own, since a pool would not survive a fork.
    fn phrase_batch(
        &self,
        py: Python,
        texts: Vec<String>,
        format: String,
        options: (f32, bool),
        threads: usize,
    ) -> PyResult<Vec<Phrasing>> {
        let read = reader(&format)?;
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let count = if threads == 0 { cores } else { threads.min(4 * cores) }.min(texts.len()).max(1);
        let mut phrasers =
            (0..count).map(|_| self.take(options.0, options.1)).collect::<PyResult<Vec<_>>>()?;
        let (next, done) = (AtomicUsize::new(0), Mutex::new(Vec::with_capacity(texts.len())));
        let work = |phraser: &mut runtime::Phraser| {
            let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            let phrased = indices.map_while(|index| Some((index, read(phraser, texts.get(index)?))));
            let mut phrased: Vec<_> = phrased.collect();
            lock(&done).append(&mut phrased);
        };
        py.detach(|| {
            std::thread::scope(|scope| {
                let (own, others) = phrasers.split_at_mut(1);
                for phraser in others {
                    scope.spawn(|| work(phraser));
                }
                work(&mut own[0]);
            });
        });
        lock(&self.idle).append(&mut phrasers);
        let mut done = std::mem::take(&mut *lock(&done));
        done.sort_unstable_by_key(|&(index, _)| index);
        let named = |index, error| PyValueError::new_err(format!("text {index} of the batch: {error}"));
        done.into_iter()
            .map(|(index, result)| result.map(Phrasing).map_err(|error| named(index, error)))
            .collect()
    }

    fn stream(
        &self,
        lookahead: usize,
        markdown: bool,
        chars: (usize, usize),
        options: (f32, bool),
    ) -> PyResult<Stream> {
        let limits = Limits::new(chars.0, chars.1)?;
        let phraser = self.take(options.0, options.1)?;
        Ok(Stream(Mutex::new(runtime::Stream::new(phraser, StreamOptions { lookahead, markdown, limits }))))
    }
}

#[pyclass(frozen, module = "rulec._rulec")]
struct Phrasing(runtime::Phrasing);

#[pymethods]
impl Phrasing {
    /// From the bytes that pickling gave.
    #[new]
    fn new(state: &[u8]) -> PyResult<Phrasing> {
        rmp_serde::from_slice(state).map(Phrasing).map_err(|error| PyValueError::new_err(error.to_string()))
    }

    fn __getnewargs__(&self) -> PyResult<(Vec<u8>,)> {
        rmp_serde::to_vec(&self.0)
            .map(|state| (state,))
            .map_err(|error| PyValueError::new_err(error.to_string()))
    }

    fn text(&self) -> &str {
        &self.0.text
    }

    /// The listed breaks and then, if the text has a word, its last juncture.
    fn junctures(&self) -> Vec<BreakFields<'_>> {
        let breaks = self.0.code_points().zip(self.0.breaks.iter().chain(&self.0.last));
        breaks.map(|(at, b)| (at, b.level as u8, b.ms, b.label.as_str(), b.p, b.rule.as_deref())).collect()
    }

    fn marks(&self, numbers: bool) -> String {
        self.0.marks(if numbers { Notation::Numbers } else { Notation::Pack })
    }

    fn punctuated(&self) -> String {
        self.0.punctuated()
    }

    fn ssml(&self, engine: String, voice: Option<String>) -> PyResult<Vec<String>> {
        Ok(self.0.ssml(SsmlOptions { engine: engine.parse()?, voice })?)
    }

    fn chunks(&self, min_chars: usize, max_chars: usize) -> PyResult<Vec<ChunkFields>> {
        Ok(chunk_fields(self.0.chunks(Limits::new(min_chars, max_chars)?)))
    }
}

#[pyclass(frozen, module = "rulec._rulec")]
struct Stream(Mutex<runtime::Stream>);

#[pymethods]
impl Stream {
    fn push(&self, py: Python, text: String) -> Vec<ChunkFields> {
        chunk_fields(py.detach(|| lock(&self.0).push(&text)))
    }

    fn finish(&self, py: Python) -> Vec<ChunkFields> {
        chunk_fields(py.detach(|| lock(&self.0).finish()))
    }
}

#[pyfunction]
fn languages() -> Vec<&'static str> {
    Pack::bundled_codes().collect()
}

/// Runs the `rulec` command, and gives its exit status.
#[pyfunction]
fn run(py: Python, arguments: Vec<OsString>) -> u8 {
    let status = py.detach(|| crate::cli::run(arguments));
    // Python does not know of Rust's buffer, and a closed pipe needs no message.
    let _ = std::io::stdout().flush();
    (0..=u8::MAX).find(|&code| ExitCode::from(code) == status).unwrap_or(2)
}

#[pymodule]
fn _rulec(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add("MAX_CHARS", Limits::MAX_CHARS)?;
    module.add("PackError", module.py().get_type::<PackError>())?;
    module.add_class::<Phraser>()?;
    module.add_class::<Phrasing>()?;
    module.add_class::<Stream>()?;
    module.add_function(wrap_pyfunction!(languages, module)?)?;
    module.add_function(wrap_pyfunction!(run, module)?)
}
