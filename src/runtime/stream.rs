//! Text in, in any pieces; chunks out, as soon as they are settled.

use super::{Chunk, Chunker, Limits, Markdown, Phraser, Phrasing, Settler};

/// How a [`Stream`] reads and cuts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StreamOptions {
    /// How many words after a juncture are awaited before it is decided. 0 uses the left context alone.
    pub lookahead: usize,
    /// The text is Markdown. Chunks and their offsets are then of the spoken text.
    pub markdown: bool,
    pub limits: Limits,
}

impl Default for StreamOptions {
    fn default() -> StreamOptions {
        StreamOptions { lookahead: 2, markdown: false, limits: Limits::default() }
    }
}

/// Phrases text as it arrives, for instance from a language model.
///
/// A chunk once given is final, offsets count from the stream's start, and the chunks are the same however
/// the text was cut into pieces.
///
/// ```
/// use rulec::{Pack, Phraser, Stream, StreamOptions};
///
/// let mut stream = Stream::new(Phraser::new(&Pack::bundled("en")?), StreamOptions::default());
/// assert!(stream.push("The ket").is_empty());
/// assert_eq!(stream.push("tle is on. Sit d")[0].text, "The kettle is on. ");
/// stream.push("own.");
/// assert_eq!(stream.finish()[0].text, "Sit down.");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Stream {
    markdown: Option<Markdown>,
    settler: Settler,
    chunker: Chunker,
    spoken: String,
    parts: Vec<Phrasing>,
}

impl Stream {
    /// A stream with the phraser's pack and rate.
    pub fn new(phraser: Phraser, options: StreamOptions) -> Stream {
        Stream {
            markdown: options.markdown.then(Markdown::default),
            settler: Settler::new(phraser, options.lookahead),
            chunker: Chunker::eager(options.limits),
            spoken: String::new(),
            parts: Vec::new(),
        }
    }

    /// Takes more text, and gives the chunks that it settles.
    pub fn push(&mut self, text: &str) -> Vec<Chunk> {
        self.spoken.clear();
        let spoken = self.markdown.as_mut().map_or(text, |markdown| {
            markdown.push(text, &mut self.spoken);
            &self.spoken
        });
        self.settler.push(spoken, &mut self.parts);
        self.chunks()
    }

    /// Gives the chunks that are left. The stream is then as new.
    pub fn finish(&mut self) -> Vec<Chunk> {
        self.spoken.clear();
        if let Some(markdown) = &mut self.markdown {
            markdown.finish(&mut self.spoken);
        }
        self.settler.push(&self.spoken, &mut self.parts);
        self.settler.finish(&mut self.parts);
        let mut chunks = self.chunks();
        self.chunker.finish(&mut chunks);
        chunks
    }

    fn chunks(&mut self) -> Vec<Chunk> {
        let mut chunks = Vec::new();
        self.parts.drain(..).for_each(|part| self.chunker.push(&part, &mut chunks));
        chunks
    }
}
