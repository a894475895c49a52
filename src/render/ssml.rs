//! Writes SSML for an engine: escaped, with the user's own tags, in documents within the engine's limit.

use std::fmt::Write;

use quick_xml::escape::escape;
use unicode_segmentation::UnicodeSegmentation;

use super::Engine;
use super::engine::{Size, azure_voice};
use crate::runtime::markup::{Role, Tag, is_xml};
use crate::runtime::phrasing::Spot;
use crate::runtime::{Error, Phrasing};
use crate::text::{Level, has_speech};

/// A longer word may be cut between its graphemes, where nothing else keeps a document within the limit.
const LONG_WORD: usize = 256;

/// Whom SSML is written for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SsmlOptions {
    pub engine: Engine,
    /// The name for a `voice` element around the text. Azure needs one, and has a default for each bundled language.
    pub voice: Option<String>,
}

impl From<Engine> for SsmlOptions {
    fn from(engine: Engine) -> SsmlOptions {
        SsmlOptions { engine, voice: None }
    }
}

/// A place at which a document may end.
#[derive(Debug)]
struct Seam {
    /// The size of the body before it.
    before: Size,
    rank: (Level, f32),
    /// The tags that close the elements open here, and those that open them again.
    closing: String,
    opening: String,
}

/// Takes the parts of a phrased text in order, and writes SSML documents, one a line.
#[derive(Debug, Default)]
pub struct Ssml {
    options: SsmlOptions,
    /// What stands before and after the body of each document; empty until there is text.
    head: String,
    foot: String,
    /// The part of the document that has not been written yet, and its size.
    body: String,
    size: Size,
    seams: Vec<Seam>,
    /// The user's elements that are open.
    open: Vec<Tag>,
    /// The user's lexicons outside them, which every document needs.
    lexicons: String,
    is_started: bool,
    /// The latest character of the text.
    previous: char,
}

impl Ssml {
    pub fn new(options: SsmlOptions) -> Ssml {
        Ssml { options, ..Ssml::default() }
    }

    /// Takes the next part of the text, and adds to `out` what is certain.
    pub fn push(&mut self, part: &Phrasing, out: &mut String) -> Result<(), Error> {
        let mut tags = part.markup.as_ref().map_or(&[][..], |markup| &markup.tags);
        if self.head.is_empty() {
            if tags.is_empty() && part.text.trim().is_empty() {
                return Ok(());
            }
            self.frame(part)?;
        }
        for piece in part.pieces() {
            let cut = piece.start + piece.word.len() + piece.closing.len();
            self.stretch(&part.text, piece.start..cut, &mut tags);
            let spot = piece.spot.filter(|spot| !spot.protected);
            if let Some(spot) = spot.filter(|_| !piece.is_last) {
                // Azure takes a break only inside a voice.
                let closes = |tag: &Tag| tag.role == Role::Close && tag.name != "voice";
                while let [tag, rest @ ..] = tags
                    && tag.at == cut
                    && (closes(tag) || self.is_protecting())
                {
                    self.tag(tag);
                    tags = rest;
                }
                self.pause(spot);
                self.seam((spot.level, spot.strength));
            }
            self.stretch(&part.text, cut..cut + piece.space.len(), &mut tags);
            self.drain(out)?;
        }
        tags.iter().for_each(|tag| self.tag(tag));
        self.drain(out)
    }

    /// Ends the last document, and starts a new text.
    pub fn finish(&mut self, out: &mut String) {
        if self.is_started || !self.body.trim().is_empty() {
            out.extend([
                if self.is_started { "" } else { &self.head },
                self.body.trim_end(),
                &self.foot,
                "\n",
            ]);
        }
        *self = Ssml::new(std::mem::take(&mut self.options));
    }

    fn frame(&mut self, part: &Phrasing) -> Result<(), Error> {
        let engine = self.options.engine;
        let mut language = part.conventions.language.as_str();
        let mut voice = self.options.voice.as_deref();
        let has_voice = part.markup.iter().flat_map(|markup| &markup.tags).any(|tag| tag.name == "voice");
        if engine == Engine::Azure {
            let usual = azure_voice(language);
            voice = voice.or(usual);
            if voice.is_none() && !has_voice {
                return Err(Error::Setting(format!(
                    "Azure needs a voice, and none is known for `{language}`; name one"
                )));
            }
            if has_voice && !is_all_voiced(part) {
                let cause = "Azure speaks only inside a `voice`; put all of the text in one, or none of it";
                return Err(Error::Setting(cause.into()));
            }
            // The name of a voice starts with its locale.
            let locale = |name: &'_ str| name.match_indices('-').nth(1).map(|(end, _)| end);
            language = [voice, usual]
                .into_iter()
                .flatten()
                .find_map(|name| Some(&name[..locale(name)?]))
                .unwrap_or(language);
        }
        let (namespace, language) = (("xmlns", "http://www.w3.org/2001/10/synthesis"), escape(language));
        let required: &[(&str, &str)] = match engine {
            Engine::W3c | Engine::Rhvoice => &[("version", "1.1"), namespace, ("xml:lang", &language)],
            Engine::Azure => &[("version", "1.0"), namespace, ("xml:lang", &language)],
            Engine::Espeak | Engine::Polly | Engine::Google => &[],
        };
        let own = part.markup.as_ref().map_or(&[][..], |markup| &markup.root);
        let missing = required.iter().copied().filter(|(name, _)| own.iter().all(|(own, _)| own != name));
        let mut head = "<speak".to_owned();
        for (name, value) in missing.chain(own.iter().map(|(name, value)| (name.as_str(), value.as_str()))) {
            let _ = write!(head, " {name}=\"{value}\"");
        }
        head.push('>');
        if let Some(voice) = voice.filter(|_| !has_voice) {
            let _ = write!(head, "<voice name=\"{}\">", escape(voice));
            self.foot.push_str("</voice>");
        }
        self.head = head.chars().map(on_one_line).collect();
        self.foot.push_str("</speak>");
        Ok(())
    }

    /// Adds some bytes of the text, and the tags before their end.
    fn stretch(&mut self, text: &str, mut bytes: std::ops::Range<usize>, tags: &mut &[Tag]) {
        while let [tag, rest @ ..] = *tags
            && tag.at < bytes.end
        {
            self.text(&text[bytes.start..tag.at]);
            self.tag(tag);
            (bytes.start, *tags) = (tag.at, rest);
        }
        self.text(&text[bytes]);
    }

    fn text(&mut self, text: &str) {
        if text.len() <= LONG_WORD || self.options.engine.limit().is_none() {
            return text.chars().for_each(|c| self.character(c));
        }
        for grapheme in text.graphemes(true) {
            for c in grapheme.chars() {
                self.character(c);
                if grapheme.len() > LONG_WORD {
                    self.seam((Level::None, -2.0));
                }
            }
            self.seam((Level::None, -1.0));
        }
    }

    fn character(&mut self, c: char) {
        let mut plain = [0; 4];
        let written = match c {
            '<' => "&lt;",
            '>' => "&gt;",
            '&' => "&amp;",
            // eSpeak NG reads what follows `[[` as phonemes, even from an entity. A word joiner parts the two.
            '[' if self.options.engine == Engine::Espeak && self.previous == '[' => "\u{2060}[",
            _ => on_one_line(c).encode_utf8(&mut plain),
        };
        self.body.push_str(written);
        self.previous = c;
        self.size = self.size.plus(Size { spoken: 1, ..Size::of_tags(written) });
    }

    fn markup(&mut self, markup: &str) {
        let markup: String = markup.chars().map(on_one_line).collect();
        self.body.push_str(&markup);
        self.size = self.size.plus(Size::of_tags(&markup));
    }

    fn tag(&mut self, tag: &Tag) {
        let engine = self.options.engine;
        match tag.role {
            Role::Open => self.open.push(tag.clone()),
            Role::Close => drop(self.open.pop()),
            Role::Whole if tag.name == "lexicon" => {
                self.open
                    .last_mut()
                    .map_or(&mut self.lexicons, |outer| &mut outer.source)
                    .push_str(&tag.source);
            }
            Role::Whole => {}
            // eSpeak NG takes whole milliseconds only.
            Role::Break(pause) => {
                if let Some(ms) =
                    pause.ms.filter(|&ms| ms > engine.longest_pause() || engine == Engine::Espeak)
                {
                    return self.markup(&format!("<break time=\"{}ms\"/>", ms.min(engine.longest_pause())));
                }
            }
        }
        self.markup(&tag.source);
    }

    fn pause(&mut self, spot: &Spot) {
        let engine = self.options.engine;
        let strength = engine.strength(spot.level).map(|strength| format!(" strength=\"{strength}\""));
        let time = (spot.ms > 0).then(|| format!(" time=\"{}ms\"", spot.ms.min(engine.longest_pause())));
        if spot.level >= Level::Minor && !spot.written && (strength.is_some() || time.is_some()) {
            self.markup(&format!("<break{}{}/>", strength.unwrap_or_default(), time.unwrap_or_default()));
        }
    }

    fn is_protecting(&self) -> bool {
        self.open.iter().any(Tag::is_protected)
    }

    fn seam(&mut self, rank: (Level, f32)) {
        // Opened again, a clip would play twice.
        let in_audio = || self.open.iter().any(|tag| tag.name == "audio");
        if self.options.engine.limit().is_some() && !self.is_protecting() && !in_audio() {
            let closing = self.open.iter().rev().flat_map(|tag| ["</", &tag.name, ">"]).collect();
            let sources = std::iter::once(&self.lexicons).chain(self.open.iter().map(|tag| &tag.source));
            let opening = sources.flat_map(|source| source.chars().map(on_one_line)).collect();
            self.seams.push(Seam { before: self.size, rank, closing, opening });
        }
    }

    /// Writes the documents that are full; where there is no limit, all of the body.
    fn drain(&mut self, out: &mut String) -> Result<(), Error> {
        let Some(limit) = self.options.engine.limit() else {
            // White space may yet be the end of the document.
            let certain =
                if self.body.len() > LONG_WORD { self.body.len() } else { self.body.trim_end().len() };
            out.extend([if self.is_started { "" } else { &self.head }, &self.body[..certain]]);
            self.body.drain(..certain);
            self.is_started = true;
            return Ok(());
        };
        let frame = Size::of_tags(&self.head).plus(Size::of_tags(&self.foot));
        while !self.size.plus(frame).fits(limit) {
            let fits = |seam: &Seam| seam.before.plus(frame).plus(Size::of_tags(&seam.closing)).fits(limit);
            // Of two ends of sentences the later is better; of other junctures, the likelier.
            let rank =
                |seam: &Seam| (seam.rank.0, if seam.rank.0 == Level::Sentence { 0.0 } else { seam.rank.1 });
            let seams = self.seams.iter().enumerate().take_while(|(_, seam)| seam.before.fits(limit));
            let best = seams.filter(|(_, seam)| fits(seam)).max_by(|(_, a), (_, b)| {
                let late = |seam: &Seam| {
                    seam.rank.1 >= 0.0 && !seam.before.plus(seam.before).plus(frame).fits(limit)
                };
                let key = |seam: &Seam| (seam.rank.0 == Level::Sentence, late(seam), rank(seam));
                key(a).partial_cmp(&key(b)).unwrap_or(std::cmp::Ordering::Equal)
            });
            let Some((index, _)) = best else {
                let start = crate::text::prefix(&self.body, 60);
                let engine = self.options.engine.name();
                return Err(Error::TooLarge(format!(
                    "the SSML at `{start}` cannot be split to fit a request to {engine}; shorten that element"
                )));
            };
            let Some(Seam { before, closing, opening, .. }) = self.seams.drain(..=index).next_back() else {
                break;
            };
            out.extend([&self.head, &self.body[..before.bytes], &closing, &self.foot, "\n"]);
            self.body.replace_range(..before.bytes, &opening);
            let moved = |size: Size| size.minus(before).plus(Size::of_tags(&opening));
            self.size = moved(self.size);
            self.seams.iter_mut().for_each(|seam| seam.before = moved(seam.before));
        }
        Ok(())
    }
}

/// Whether the user's `voice` elements hold all that is spoken.
fn is_all_voiced(part: &Phrasing) -> bool {
    let (mut depth, mut from) = (0, 0);
    for tag in part.markup.iter().flat_map(|markup| &markup.tags).filter(|tag| tag.name == "voice") {
        if depth == 0 && has_speech(&part.text[from..tag.at]) {
            return false;
        }
        depth += i32::from(tag.role == Role::Open) - i32::from(tag.role == Role::Close);
        from = tag.at;
    }
    !has_speech(&part.text[from..])
}

/// A space for the end of a line, and for a character that XML cannot hold.
fn on_one_line(c: char) -> char {
    if matches!(c, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}') || !is_xml(c) { ' ' } else { c }
}

impl Phrasing {
    /// The text as SSML: one document, or as many as keep each within the engine's limit on a request.
    ///
    /// ```
    /// use rulec::{Engine, Pack, Phraser};
    ///
    /// let phrasing = Phraser::new(&Pack::bundled("en")?).phrase("Salt & pepper. Stir.");
    /// let documents = phrasing.ssml(Engine::Polly)?;
    /// assert!(documents[0].starts_with("<speak>Salt &amp; pepper.<break time="));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn ssml(&self, options: impl Into<SsmlOptions>) -> Result<Vec<String>, Error> {
        let (mut writer, mut out) = (Ssml::new(options.into()), String::new());
        writer.push(self, &mut out)?;
        writer.finish(&mut out);
        Ok(out.lines().map(str::to_owned).collect())
    }
}
