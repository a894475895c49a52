//! SSML as input: its spoken text, and the tags that stand in it.

use std::ops::Range;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::Error;
use super::phrasing::Spot;
use crate::text::{Level, Sentence, has_speech, is_unspaced_letter};

/// Elements in which an engine takes no `break`.
const PROTECTED: [&str; 5] = ["say-as", "sub", "phoneme", "token", "w"];
/// Elements whose content is not spoken.
const SILENT: [&str; 3] = ["desc", "meta", "metadata"];
const DEEPEST: usize = 64;

/// The tags of an SSML document, by their place in its spoken text.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "python", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Markup {
    /// The attributes of `speak`: each name with its value, still escaped.
    pub root: Vec<(String, String)>,
    /// In text order.
    pub tags: Vec<Tag>,
    /// The spoken text of the outermost protected elements, in order.
    protected: Vec<Range<usize>>,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "python", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Tag {
    pub at: usize,
    pub name: String,
    /// As the user wrote it.
    pub source: String,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "python", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Role {
    Open,
    Close,
    /// An element with no spoken content, or a comment.
    Whole,
    Break(Pause),
}

/// What a `break` asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "python", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Pause {
    pub strength: Option<Level>,
    pub ms: Option<u32>,
}

impl Pause {
    pub fn level(self) -> Level {
        match (self.strength, self.ms) {
            (Some(level), None | Some(0)) => level,
            (Some(level), _) => level.max(Level::Minor),
            (None, Some(0)) => Level::None,
            (None, Some(1..200)) => Level::Minor,
            (None, _) => Level::Major,
        }
    }
}

impl Tag {
    pub fn is_protected(&self) -> bool {
        PROTECTED.contains(&self.name.as_str())
    }

    fn bounds_sentence(&self) -> bool {
        matches!(self.name.as_str(), "p" | "s")
    }
}

/// Whether XML can hold a character.
pub(crate) fn is_xml(c: char) -> bool {
    matches!(c, '\t' | '\n' | '\r' | ' '..='\u{fffd}' | '\u{10000}'..)
}

impl Markup {
    /// The spoken text of a document, and its tags.
    pub fn read(source: &str) -> Result<(String, Markup), Error> {
        let source = source.strip_prefix('\u{feff}').unwrap_or(source);
        let mut document = Document::default();
        document.read(source).map_err(|(at, cause)| {
            let before = crate::text::prefix(source, at);
            let column = before.rsplit('\n').next().unwrap_or("").chars().count() + 1;
            Error::Ssml { line: before.matches('\n').count() + 1, column, cause }
        })?;
        Ok((document.text, document.markup))
    }

    /// The protected element that holds the text on both sides of the gap `gap`.
    fn protects(&self, gap: Range<usize>) -> bool {
        let index = self.protected.partition_point(|range| range.end <= gap.end);
        self.protected.get(index).is_some_and(|range| range.start < gap.start)
    }

    /// The tags in a gap, its ends included.
    fn tags_in(&self, gap: Range<usize>) -> impl Iterator<Item = &Tag> {
        let first = self.tags.partition_point(|tag| tag.at < gap.start);
        self.tags[first..].iter().take_while(move |tag| tag.at <= gap.end)
    }

    /// The breaks that the user wrote in a gap, as one.
    fn pause_in(&self, gap: Range<usize>) -> Option<Pause> {
        let pauses = self.tags_in(gap).filter_map(|tag| match tag.role {
            Role::Break(pause) => Some(pause),
            _ => None,
        });
        pauses.reduce(|a, b| Pause {
            strength: a.strength.max(b.strength),
            ms: a.ms.into_iter().chain(b.ms).reduce(u32::saturating_add),
        })
    }

    /// Tells a sentence's junctures what the user wrote at them.
    pub(super) fn bind(&self, sentence: &mut Sentence, text: &str) {
        for index in 0..sentence.junctures.len() {
            let gap = gap_at(text, sentence.start + sentence.junctures[index].at);
            let is_last = index + 1 == sentence.junctures.len();
            let juncture = &mut sentence.junctures[index];
            if let Some(pause) = self.pause_in(gap.clone()) {
                // A pause of some length at a sentence's end leaves it a sentence's end.
                let only_times = is_last && !sentence.open && pause.strength.is_none();
                (juncture.bound, juncture.written) = (false, (!only_times).then(|| pause.level()));
            } else if self.protects(gap) {
                juncture.bound = true;
                sentence.open |= is_last;
            }
        }
    }

    /// Gives a sentence's spots the lengths that the user wrote.
    pub(super) fn overrule(&self, text: &str, spots: &mut [Spot]) {
        for spot in spots {
            let gap = gap_at(text, spot.at);
            let pause = self.pause_in(gap.clone());
            spot.ms = pause.and_then(|pause| pause.ms).unwrap_or(spot.ms);
            spot.binds = pause.is_some();
            spot.written = pause.is_some() || self.tags_in(gap.clone()).any(Tag::bounds_sentence);
            spot.protected = self.protects(gap);
        }
    }

    /// Moves each cut that closing punctuation has left inside a protected element out of it.
    pub(super) fn move_cuts(&self, spots: &mut [Spot]) {
        for spot in spots.iter_mut().filter(|spot| !spot.protected) {
            let index = self.protected.partition_point(|range| range.end <= spot.cut);
            match self.protected.get(index) {
                Some(range) if range.start < spot.at => {
                    (spot.cut, spot.next) = (range.end, spot.next.max(range.end))
                }
                Some(range) if range.start < spot.cut => (spot.cut, spot.next) = (range.start, range.start),
                _ => {}
            }
        }
    }
}

/// The bytes from a juncture to the next spoken character.
fn gap_at(text: &str, at: usize) -> Range<usize> {
    let length = text[at..].find(|c: char| has_speech(c.encode_utf8(&mut [0; 4])));
    at..length.map_or(text.len(), |length| at + length)
}

/// A fault and its byte.
type Fault = (usize, String);

/// A document being read.
#[derive(Default)]
struct Document {
    text: String,
    markup: Markup,
    /// The name and the byte of each open element.
    open: Vec<(String, usize)>,
    has_root: bool,
    /// The depth of the outermost open protected element, and where its text starts.
    protecting: Option<(usize, usize)>,
    /// The depth of the outermost open silent element.
    silencing: Option<usize>,
    /// What must part the text so far from any that follows.
    parting: &'static str,
}

impl Document {
    fn read(&mut self, source: &str) -> Result<(), Fault> {
        if let Some((at, c)) = source.char_indices().find(|&(_, c)| !is_xml(c)) {
            return Err((at, format!("XML cannot hold the control character U+{:04X}; remove it", c as u32)));
        }
        let mut reader = Reader::from_str(source);
        reader.config_mut().check_comments = true;
        loop {
            let start = reader.buffer_position() as usize;
            let event = reader.read_event().map_err(|error| {
                let hint = if source[start..].starts_with('&') { "; write `&amp;` for `&`" } else { "" };
                let cause =
                    std::error::Error::source(&error).map_or_else(|| error.to_string(), ToString::to_string);
                (reader.error_position() as usize, cause + hint)
            })?;
            let written = &source[start..reader.buffer_position() as usize];
            let outcome = match event {
                Event::Start(element) => self.start(&element, written, start, false),
                Event::Empty(element) => self.start(&element, written, start, true),
                Event::End(_) => {
                    self.end(written);
                    Ok(())
                }
                Event::Text(_) => self.speak(written, written),
                Event::CData(_) => {
                    self.speak(&written["<![CDATA[".len()..written.len() - "]]>".len()], written)
                }
                Event::GeneralRef(_) => match quick_xml::escape::unescape(written) {
                    Ok(text) if text.chars().all(is_xml) => self.speak(&text, written),
                    _ => {
                        Err(format!("XML has no `{written}`; write the character itself, or `&amp;` for `&`"))
                    }
                },
                Event::Comment(_) | Event::PI(_) if !self.open.is_empty() => {
                    self.tag("", written, Role::Whole);
                    Ok(())
                }
                Event::Comment(_) | Event::PI(_) | Event::Decl(_) | Event::DocType(_) => Ok(()),
                Event::Eof => {
                    let unclosed =
                        |(name, at)| Err((at, format!("`<{name}>` is never closed; add `</{name}>`")));
                    return self.open.pop().map_or(Ok(()), unclosed);
                }
            };
            let indent = written.len() - written.trim_start().len();
            outcome.map_err(|cause| (start + indent, cause))?;
        }
    }

    fn speak(&mut self, text: &str, written: &str) -> Result<(), String> {
        if self.open.is_empty() {
            let cause = "text stands outside `<speak>`; put the whole document in one `<speak>…</speak>`";
            return if text.trim().is_empty() { Ok(()) } else { Err(cause.to_owned()) };
        }
        if self.silencing.is_some() {
            self.tag("", written, Role::Whole);
            return Ok(());
        }
        // As in any XML, a blank line is only layout.
        for c in text.chars().map(|c| if matches!(c, '\n' | '\r' | '\t') { ' ' } else { c }) {
            let previous = self.text.chars().next_back().unwrap_or(' ');
            if c == ' ' && (previous.is_whitespace() || self.parting == "\n\n") {
                continue;
            }
            let joins = previous.is_whitespace()
                || is_unspaced_letter(previous)
                || !has_speech(c.encode_utf8(&mut [0; 4]));
            match std::mem::take(&mut self.parting) {
                " " if joins || is_unspaced_letter(c) => {}
                _ if self.text.is_empty() => {}
                parting => self.part(parting),
            }
            self.text.push(c);
        }
        Ok(())
    }

    /// Adds white space, before the elements that have opened since the last text.
    fn part(&mut self, space: &str) {
        let end = self.text.len();
        self.text.push_str(space);
        let opened =
            self.markup.tags.iter_mut().rev().take_while(|tag| tag.at == end && tag.role == Role::Open);
        opened.for_each(|tag| tag.at += space.len());
        if let Some((_, start)) = self.protecting.as_mut().filter(|(_, start)| *start == end) {
            *start += space.len();
        }
    }

    fn tag(&mut self, name: &str, source: &str, role: Role) {
        match self.markup.tags.last_mut() {
            Some(silent) if self.silencing.is_some() => silent.source.push_str(source),
            _ => {
                let tag = Tag { at: self.text.len(), name: name.to_owned(), source: source.to_owned(), role };
                if tag.bounds_sentence() {
                    self.parting = "\n\n";
                } else if self.parting.is_empty() && (matches!(role, Role::Break(_)) || name == "voice") {
                    self.parting = " ";
                }
                self.markup.tags.push(tag);
            }
        }
    }

    fn start(
        &mut self,
        element: &BytesStart,
        written: &str,
        at: usize,
        is_empty: bool,
    ) -> Result<(), String> {
        let name = element.name().into_inner();
        if !is_name(name) {
            return Err("this `<` starts no tag; write `&lt;` for `<`".to_owned());
        }
        let mut attributes = Vec::new();
        for attribute in element.attributes() {
            let attribute = attribute.map_err(|_| {
                format!("`<{name}>` has a faulty attribute; write each one once, as name=\"value\"")
            })?;
            let key = attribute.key.into_inner();
            let value = attribute.normalized_value(XmlVersion::Explicit1_0);
            if !is_name(key)
                || attribute.value.contains('<')
                || !value.is_ok_and(|value| value.chars().all(is_xml))
            {
                return Err(format!(
                    "`{key}` is no valid attribute; in a value, write `&lt;` for `<` and `&amp;` for `&`"
                ));
            }
            attributes.push((key.to_owned(), attribute.value.replace('"', "&quot;")));
        }
        if self.open.len() == DEEPEST {
            return Err(format!("elements are nested more than {DEEPEST} deep"));
        }
        let is_silent = SILENT.contains(&name) || name == "break";
        if self.open.is_empty() {
            if name != "speak" || std::mem::replace(&mut self.has_root, true) {
                return Err(format!(
                    "`<{name}>` stands outside the document; put all of it in one `<speak>…</speak>`"
                ));
            }
            self.markup.root = attributes;
        } else if name == "break" {
            self.tag(name, written, Role::Break(pause(&attributes)?));
        } else {
            self.tag(name, written, if is_empty || is_silent { Role::Whole } else { Role::Open });
        }
        if !is_empty {
            if is_silent {
                self.silencing.get_or_insert(self.open.len());
            } else if PROTECTED.contains(&name) {
                self.protecting.get_or_insert((self.open.len(), self.text.len()));
            }
            self.open.push((name.to_owned(), at));
        }
        Ok(())
    }

    fn end(&mut self, written: &str) {
        let Some((name, _)) = self.open.pop() else { return };
        let depth = self.open.len();
        if depth > 0 {
            self.tag(&name, written, Role::Close);
        }
        self.silencing.take_if(|&mut silenced| silenced == depth);
        if let Some((_, start)) = self.protecting.take_if(|&mut (protected, _)| protected == depth) {
            self.markup.protected.push(start..self.text.len());
        }
    }
}

fn is_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-' | '.' | ':'))
}

fn pause(attributes: &[(String, String)]) -> Result<Pause, String> {
    let value = |name: &str| attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.trim());
    let strength = value("strength").map(|strength| match strength {
        "none" => Ok(Level::None),
        "x-weak" => Ok(Level::Word),
        "weak" => Ok(Level::Minor),
        "medium" => Ok(Level::Major),
        "strong" | "x-strong" => Ok(Level::Sentence),
        _ => {
            Err(format!("`{strength}` is no strength; write none, x-weak, weak, medium, strong or x-strong"))
        }
    });
    let ms = value("time").map(|time| {
        let (number, unit) = match (time.strip_suffix("ms"), time.strip_suffix('s')) {
            (Some(number), _) => (number, 1.0),
            (_, Some(number)) => (number, 1000.0),
            _ => ("", 0.0),
        };
        let number = number.trim().parse::<f64>().ok().filter(|number| (0.0..1e9).contains(number));
        let ms = number.map(|number| (number * unit).round() as u32);
        ms.ok_or_else(|| format!("`{time}` is no time; write it as 250ms or 1.5s"))
    });
    Ok(Pause { strength: strength.transpose()?, ms: ms.transpose()? })
}
