//! Cuts phrased text into chunks for voices that take one stretch of text a call.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use super::phrasing::Piece;
use super::{Error, Phrasing};
use crate::text::Level;

/// A stretch of text to speak in one go. The chunks of a text, joined, are that text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Chunk {
    /// Exactly as given, with the white space after it.
    pub text: String,
    /// What to give a voice: trimmed, on one line, with a comma at each pause that has no punctuation.
    pub punctuated: String,
    /// Its place in the whole text, in bytes.
    pub bytes: Range<usize>,
    /// Its place in the whole text, in code points.
    pub chars: Range<usize>,
    /// The level of the juncture after it.
    pub level: Level,
    /// The pause after it.
    pub ms: u32,
}

/// The shortest and the longest chunk, in code points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    min_chars: usize,
    max_chars: usize,
}

impl Default for Limits {
    /// A chunk at every pause, and none over [`Limits::MAX_CHARS`].
    fn default() -> Limits {
        Limits { min_chars: 0, max_chars: Limits::MAX_CHARS }
    }
}

impl Limits {
    /// The default cap. Some voices silently drop the end of a longer chunk.
    pub const MAX_CHARS: usize = 250;

    /// A chunk shorter than `min_chars` joins its neighbour, and none is longer than `max_chars`.
    pub fn new(min_chars: usize, max_chars: usize) -> Result<Limits, Error> {
        if max_chars == 0 || min_chars > max_chars {
            return Err(Error::Setting(format!(
                "chunks cannot have at least {min_chars} and at most {max_chars} characters; raise the maximum"
            )));
        }
        Ok(Limits { min_chars, max_chars })
    }
}

/// A juncture of the pending text. Offsets count from the start of the whole text.
#[derive(Clone, Copy, Debug, Default)]
struct Joint {
    /// The end of the closing punctuation, and of the white space after it.
    cut: Place,
    next: Place,
    level: Level,
    ms: u32,
    strength: f32,
    pauses: bool,
    binds: bool,
    wants_comma: bool,
}

#[derive(Clone, Copy, Debug, Default)]
struct Place {
    bytes: usize,
    chars: usize,
}

impl Place {
    fn after(self, text: &str) -> Place {
        Place { bytes: self.bytes + text.len(), chars: self.chars + text.chars().count() }
    }
}

/// Takes the parts of a phrased text in order, and gives each chunk once it is certain.
#[derive(Clone, Debug, Default)]
pub struct Chunker {
    limits: Limits,
    /// Gives a chunk at once, without waiting to see if what follows is too short to stand alone.
    is_eager: bool,
    pending: String,
    start: Place,
    end: Place,
    joints: Vec<Joint>,
    /// The joints before this one end no chunk, unless the cap forces it.
    passed: usize,
    comma: String,
}

impl Chunker {
    pub fn new(limits: Limits) -> Chunker {
        Chunker { limits, ..Chunker::default() }
    }

    /// A chunker for a stream, whose last chunk may therefore be shorter than the minimum.
    pub fn eager(limits: Limits) -> Chunker {
        Chunker { limits, is_eager: true, ..Chunker::default() }
    }

    /// Takes the next part of the text, and adds the chunks that it completes to `chunks`.
    pub fn push(&mut self, part: &Phrasing, chunks: &mut Vec<Chunk>) {
        part.comma("").clone_into(&mut self.comma);
        for Piece { word, closing, space, spot, is_last, .. } in part.pieces() {
            self.pending.extend([word, closing, space]);
            let cut = self.end.after(word).after(closing);
            self.end = cut.after(space);
            self.joints.extend(spot.map(|spot| Joint {
                cut,
                next: self.end,
                level: spot.level,
                ms: spot.ms,
                strength: spot.strength + f32::from(spot.pauses()),
                pauses: spot.pauses() && !is_last,
                binds: spot.binds && spot.pauses() && !is_last,
                wants_comma: spot.wants_comma() && !is_last,
            }));
            while let Some(joint) = self.next_cut() {
                chunks.push(self.cut(joint));
            }
        }
    }

    /// Adds the last chunk to `chunks`, and starts a new text.
    pub fn finish(&mut self, chunks: &mut Vec<Chunk>) {
        if !self.pending.is_empty() {
            let last = self.joints.last().copied().unwrap_or_default();
            chunks.push(self.cut(Joint { next: self.end, ..last }));
        }
        *self = Chunker { limits: self.limits, is_eager: self.is_eager, ..Chunker::default() };
    }

    /// Where the pending text must be cut, if that is known.
    fn next_cut(&mut self) -> Option<Joint> {
        let Limits { min_chars, max_chars } = self.limits;
        let length = |place: Place| place.chars - self.start.chars;
        let is_over = length(self.end) > max_chars;
        while let Some(&joint) = self.joints.get(self.passed).filter(|joint| length(joint.cut) <= max_chars) {
            if joint.binds {
                return Some(joint);
            } else if joint.pauses && length(joint.cut) >= min_chars {
                let Some(last) = self.joints.last().filter(|_| !self.is_eager && !is_over) else {
                    return Some(joint);
                };
                if last.cut.chars.saturating_sub(joint.next.chars) >= min_chars {
                    return Some(joint);
                }
                // The short end of a sentence joins the rest of it, and not the next sentence.
                if !last.binds && (joint.level == Level::Sentence || last.level < Level::Sentence) {
                    return None;
                }
            }
            self.passed += 1;
        }
        is_over.then(|| self.forced_cut())
    }

    /// The likeliest juncture within the cap; failing that, the last grapheme's end.
    fn forced_cut(&self) -> Joint {
        let Limits { min_chars, max_chars } = self.limits;
        let length = |joint: &Joint| joint.cut.chars.saturating_sub(self.start.chars);
        let rank = |joint: &Joint| (joint.strength >= 0.0, length(joint) >= min_chars, joint.strength);
        let fitting = self.joints.iter().filter(|joint| (1..=max_chars).contains(&length(joint)));
        let best = fitting.max_by(|a, b| rank(a).partial_cmp(&rank(b)).unwrap_or(std::cmp::Ordering::Equal));
        best.copied().unwrap_or_else(|| {
            let room = self.room();
            let starts = self.pending.grapheme_indices(true).map(|(at, _)| at).take_while(|&at| at <= room);
            let end = self.start.after(&self.pending[..starts.last().filter(|&at| at > 0).unwrap_or(room)]);
            Joint { cut: end, next: end, ..Joint::default() }
        })
    }

    /// The bytes of the pending text that fit under the cap.
    fn room(&self) -> usize {
        self.pending.char_indices().nth(self.limits.max_chars).map_or(self.pending.len(), |(at, _)| at)
    }

    fn cut(&mut self, joint: Joint) -> Chunk {
        let mut length = joint.next.bytes - self.start.bytes;
        if joint.next.chars - self.start.chars > self.limits.max_chars {
            length = self.room();
            // A carriage return stays with its line feed.
            length -= usize::from(length > 1 && self.pending.as_bytes()[length - 1..].starts_with(b"\r\n"));
        }
        let text: String = self.pending.drain(..length).collect();
        let (start, end) = (self.start, self.start.after(&text));
        let inside = self.joints.partition_point(|joint| joint.cut.bytes <= end.bytes);
        let mut spare = self.limits.max_chars - text.trim().chars().count();
        let (mut punctuated, mut from) = (String::new(), 0);
        for inner in self.joints.drain(..inside).filter(|inner| inner.wants_comma) {
            let is_spaced = inner.next.bytes > inner.cut.bytes || inner.cut.bytes == end.bytes;
            let comma = if is_spaced { self.comma.trim_end() } else { &self.comma };
            let Some(left) = spare.checked_sub(comma.chars().count()) else { break };
            let at = inner.cut.bytes - start.bytes;
            punctuated.extend([&text[from..at], comma]);
            (spare, from) = (left, at);
        }
        punctuated.push_str(&text[from..]);
        let punctuated = punctuated.split_ascii_whitespace().collect::<Vec<_>>().join(" ").trim().to_owned();
        (self.start, self.passed) = (end, 0);
        Chunk {
            text,
            punctuated,
            bytes: start.bytes..end.bytes,
            chars: start.chars..end.chars,
            level: joint.level,
            ms: joint.ms,
        }
    }
}

impl Phrasing {
    /// The text in chunks, for voices that take no SSML: speak each, then wait for its pause.
    ///
    /// ```
    /// use rulec::{Limits, Pack, Phraser};
    ///
    /// let phrasing = Phraser::new(&Pack::bundled("en")?).phrase("The kettle is on. Sit down.");
    /// let chunks = phrasing.chunks(Limits::new(5, 200)?);
    /// assert_eq!(chunks[0].text, "The kettle is on. ");
    /// assert!(chunks[0].ms > 0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn chunks(&self, limits: Limits) -> Vec<Chunk> {
        let (mut chunker, mut chunks) = (Chunker::new(limits), Vec::new());
        chunker.push(self, &mut chunks);
        chunker.finish(&mut chunks);
        chunks
    }
}
