//! Reading and writing out a result from C.

use std::ffi::c_char;

use super::boundary::{Failure, Lent, exclusive, free, guard, optional, set, shared};
use super::{RulecStatus, RulecText};
use crate::{Break, Chunk, Engine, Limits, Notation, Phrasing, SsmlOptions};

/// A text with its breaks. All that it hands out is valid until it is freed.
pub struct RulecPhrasing {
    phrasing: Phrasing,
    /// The listed breaks, and then the last juncture.
    breaks: Vec<RulecBreak>,
    chunks: Vec<Vec<RulecChunk>>,
    lent: Lent,
}

/// A break after a word.
#[repr(C)]
pub struct RulecBreak {
    /// The bytes of the text up to the end of the word before the break, so before any punctuation.
    pub at: usize,
    /// 1 word, 2 minor, 3 major, 4 sentence.
    pub level: u32,
    /// The length of the pause.
    pub ms: u32,
    /// The chance of a break of this level or more.
    pub p: f32,
    /// The level's name with its tone, such as "minor.H".
    pub label: *const c_char,
    /// The rule that decided, or null.
    pub rule: *const c_char,
}

/// A stretch of text to speak in one go.
#[repr(C)]
pub struct RulecChunk {
    /// Exactly as given. The chunks of a text, joined, are that text.
    pub text: RulecText,
    /// What to give a voice: trimmed, with a comma at each pause that has no punctuation.
    pub punctuated: RulecText,
    /// Its place in the whole text, in bytes.
    pub start: usize,
    pub end: usize,
    /// The level of the juncture after it.
    pub level: u32,
    /// The pause after it.
    pub ms: u32,
}

impl RulecPhrasing {
    pub(super) fn new(phrasing: Phrasing) -> RulecPhrasing {
        let mut lent = Lent::default();
        let lend = |found: &Break| RulecBreak {
            at: found.at,
            level: found.level as u32,
            ms: found.ms,
            p: found.p,
            label: lent.lend(found.label.as_str()).data,
            rule: found.rule.as_deref().map_or(std::ptr::null(), |rule| lent.lend(rule).data),
        };
        let breaks = phrasing.breaks.iter().chain(&phrasing.last).map(lend).collect();
        RulecPhrasing { phrasing, breaks, chunks: Vec::new(), lent }
    }
}

pub(super) fn lend_chunks(chunks: Vec<Chunk>, lent: &mut Lent) -> Vec<RulecChunk> {
    let lend = |chunk: Chunk| RulecChunk {
        text: lent.lend(chunk.text),
        punctuated: lent.lend(chunk.punctuated),
        start: chunk.bytes.start,
        end: chunk.bytes.end,
        level: chunk.level as u32,
        ms: chunk.ms,
    };
    chunks.into_iter().map(lend).collect()
}

/// Limits in which a maximum of 0 stands for the default.
pub(super) fn limits(min_chars: usize, max_chars: usize) -> Result<Limits, Failure> {
    Ok(Limits::new(min_chars, if max_chars == 0 { Limits::MAX_CHARS } else { max_chars })?)
}

/// The breaks, in text order. Junctures of level 0 and the end of the text are not listed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rulec_phrasing_breaks(
    phrasing: *const RulecPhrasing,
    breaks: *mut *const RulecBreak,
    count: *mut usize,
) -> RulecStatus {
    guard(|| unsafe {
        set(count, 0, "count")?;
        let result = shared(phrasing, "phrasing")?;
        set(breaks, result.breaks.as_ptr(), "breaks")?;
        set(count, result.phrasing.breaks.len(), "count")
    })
}

/// The juncture at the end of the text, or null if the text has no word.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rulec_phrasing_last(
    phrasing: *const RulecPhrasing,
    out: *mut *const RulecBreak,
) -> RulecStatus {
    guard(|| unsafe {
        let result = shared(phrasing, "phrasing")?;
        set(
            out,
            result.breaks.get(result.phrasing.breaks.len()).map_or(std::ptr::null(), std::ptr::from_ref),
            "out",
        )
    })
}

/// The text that offsets count in: as given or, from Markdown and SSML, without its markup.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rulec_phrasing_text(
    phrasing: *mut RulecPhrasing,
    out: *mut RulecText,
) -> RulecStatus {
    unsafe { render(phrasing, out, |phrasing| Ok(phrasing.text.clone())) }
}

/// The text with a mark at each break: the pack's own or, with `numbers`, #1 to #4.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rulec_phrasing_marks(
    phrasing: *mut RulecPhrasing,
    numbers: bool,
    out: *mut RulecText,
) -> RulecStatus {
    let notation = if numbers { Notation::Numbers } else { Notation::Pack };
    unsafe { render(phrasing, out, |phrasing| Ok(phrasing.marks(notation))) }
}

/// The text with the language's comma at each pause that has no punctuation.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rulec_phrasing_punctuated(
    phrasing: *mut RulecPhrasing,
    out: *mut RulecText,
) -> RulecStatus {
    unsafe { render(phrasing, out, |phrasing| Ok(phrasing.punctuated())) }
}

/// The text as SSML for "w3c", "espeak", "azure", "polly", "google" or "rhvoice". `engine` and `voice` may be null.
///
/// A text over the engine's limit on a request gives several documents, one a line.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rulec_phrasing_ssml(
    phrasing: *mut RulecPhrasing,
    engine: *const c_char,
    voice: *const c_char,
    out: *mut RulecText,
) -> RulecStatus {
    unsafe {
        render(phrasing, out, |phrasing| {
            let engine = optional(engine, "engine")?.map_or(Ok(Engine::default()), str::parse)?;
            let voice = optional(voice, "voice")?.map(str::to_owned);
            Ok(phrasing.ssml(SsmlOptions { engine, voice })?.join("\n"))
        })
    }
}

/// The text in chunks of `min_chars` to `max_chars` code points. A maximum of 0 stands for the default, 250.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rulec_phrasing_chunks(
    phrasing: *mut RulecPhrasing,
    min_chars: usize,
    max_chars: usize,
    chunks: *mut *const RulecChunk,
    count: *mut usize,
) -> RulecStatus {
    guard(|| unsafe {
        set(count, 0, "count")?;
        let result = exclusive(phrasing, "phrasing")?;
        let lent = lend_chunks(result.phrasing.chunks(limits(min_chars, max_chars)?), &mut result.lent);
        set(chunks, lent.as_ptr(), "chunks")?;
        set(count, lent.len(), "count")?;
        result.chunks.push(lent);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn rulec_phrasing_free(phrasing: *mut RulecPhrasing) {
    unsafe { free(phrasing) }
}

unsafe fn render(
    phrasing: *mut RulecPhrasing,
    out: *mut RulecText,
    write: impl FnOnce(&Phrasing) -> Result<String, Failure>,
) -> RulecStatus {
    guard(|| unsafe {
        let result = exclusive(phrasing, "phrasing")?;
        set(out, result.lent.lend(write(&result.phrasing)?), "out")
    })
}
