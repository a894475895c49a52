//! Streaming from C.

use std::ffi::c_char;

use super::boundary::{Failure, Lent, array, create, exclusive, free, guard, set, shared};
use super::result::{lend_chunks, limits};
use super::{RulecChunk, RulecPhraser, RulecStatus};
use crate::{Chunk, Phraser, Stream, StreamOptions};

/// Phrases text as it arrives. The chunks that it hands out are valid until the next call on it.
pub struct RulecStream {
    stream: Stream,
    /// The first bytes of a character that the next piece completes.
    unfinished: Vec<u8>,
    chunks: Vec<RulecChunk>,
    lent: Lent,
}

/// How a stream reads and cuts.
#[repr(C)]
pub struct RulecStreamOptions {
    /// How many words after a juncture are awaited before it is decided.
    pub lookahead: usize,
    /// The shortest and the longest chunk, in code points. A maximum of 0 stands for the default, 250.
    pub min_chars: usize,
    pub max_chars: usize,
    /// The text is Markdown. Chunks and their offsets are then of the spoken text.
    pub markdown: bool,
}

/// Makes a stream with a phraser's pack and rate. Null `options` are the defaults, with a lookahead of 2.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rulec_stream_new(
    phraser: *const RulecPhraser,
    options: *const RulecStreamOptions,
    out: *mut *mut RulecStream,
) -> RulecStatus {
    unsafe {
        create(out, || {
            let model = &shared(phraser, "phraser")?.0;
            let mut phraser = Phraser::new(model.pack());
            phraser.set_options(model.options())?;
            let options = match options.as_ref() {
                Some(&RulecStreamOptions { lookahead, min_chars, max_chars, markdown }) => {
                    StreamOptions { lookahead, markdown, limits: limits(min_chars, max_chars)? }
                }
                None => StreamOptions::default(),
            };
            let stream = Stream::new(phraser, options);
            Ok(RulecStream { stream, unfinished: Vec::new(), chunks: Vec::new(), lent: Lent::default() })
        })
    }
}

/// Takes more text, and gives the chunks that it settles.
///
/// A piece may end in the middle of a character. One that is not UTF-8 is refused whole.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rulec_stream_push(
    stream: *mut RulecStream,
    text: *const c_char,
    length: usize,
    chunks: *mut *const RulecChunk,
    count: *mut usize,
) -> RulecStatus {
    unsafe {
        advance(stream, chunks, count, |stream| {
            let bytes = [&stream.unfinished, array(text.cast::<u8>(), length, "text")?].concat();
            stream.unfinished.clear();
            let whole = match std::str::from_utf8(&bytes) {
                Err(error) if error.error_len().is_none() => error.valid_up_to(),
                _ => bytes.len(),
            };
            let text = super::boundary::text(bytes.as_ptr().cast(), whole)?;
            stream.unfinished.extend(&bytes[whole..]);
            Ok(stream.stream.push(text))
        })
    }
}

/// Gives the chunks that are left. The stream is then as new.
///
/// If the text ends in the middle of a character, the call fails and drops those bytes: call it again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rulec_stream_finish(
    stream: *mut RulecStream,
    chunks: *mut *const RulecChunk,
    count: *mut usize,
) -> RulecStatus {
    unsafe {
        advance(stream, chunks, count, |stream| match std::mem::take(&mut stream.unfinished).is_empty() {
            true => Ok(stream.stream.finish()),
            false => {
                Err(Failure(RulecStatus::InvalidUtf8, "the text ends in the middle of a character".into()))
            }
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn rulec_stream_free(stream: *mut RulecStream) {
    unsafe { free(stream) }
}

unsafe fn advance(
    stream: *mut RulecStream,
    chunks: *mut *const RulecChunk,
    count: *mut usize,
    step: impl FnOnce(&mut RulecStream) -> Result<Vec<Chunk>, Failure>,
) -> RulecStatus {
    guard(|| unsafe {
        set(count, 0, "count")?;
        set(chunks, std::ptr::null(), "chunks")?;
        let stream = exclusive(stream, "stream")?;
        let settled = step(stream)?;
        stream.lent = Lent::default();
        stream.chunks = lend_chunks(settled, &mut stream.lent);
        set(chunks, stream.chunks.as_ptr(), "chunks")?;
        set(count, stream.chunks.len(), "count")
    })
}
