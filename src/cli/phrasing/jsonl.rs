//! JSONL as `phrase` reads and writes it: an utterance a line, of any length.

use std::io::{self, Seek, Write};

use serde::Deserialize;
use serde_json::value::RawValue;
use smol_str::SmolStr;
use tempfile::SpooledTempFile;

use crate::corpus::Error;
use crate::runtime::{Break, Phrasing};

/// The breaks of a line wait for the end of its text. Beyond this many bytes they wait on disk.
const HELD_IN_MEMORY: usize = 64 << 10;

/// The fields that go from input to output as they are.
#[derive(Default)]
pub struct Names {
    pub id: Option<Box<RawValue>>,
    pub speaker: Option<Box<RawValue>>,
}

impl Names {
    /// Opens an object with the fields that are there.
    pub fn open(&self, out: &mut impl Write) -> io::Result<()> {
        out.write_all(b"{")?;
        for (key, value) in [("\"id\":", &self.id), ("\"speaker\":", &self.speaker)] {
            if let Some(value) = value {
                out.write_all(key.as_bytes())?;
                serde_json::to_writer(&mut *out, value)?;
                out.write_all(b",")?;
            }
        }
        Ok(())
    }
}

/// The names and the text of a line, unless it is blank. Its `breaks` are ignored, even faulty ones.
pub fn read(line: &str, file: &str, number: usize) -> Result<Option<(Names, String)>, Error> {
    #[derive(Deserialize)]
    #[serde(expecting = "an object with a `text`")]
    struct Line {
        id: Option<Box<RawValue>>,
        speaker: Option<Box<RawValue>>,
        text: String,
    }
    let line = line.trim_start_matches('\u{feff}');
    if line.trim().is_empty() {
        return Ok(None);
    }
    let Line { id, speaker, text } = serde_json::from_str(line).map_err(|error| {
        let message = error.to_string();
        let cause =
            format!("this is not an utterance in JSON: {}", message.split(" at line ").next().unwrap_or(""));
        Error::new(file, cause)
            .on_line(number)
            .showing(line, error.column().saturating_sub(1)..error.column())
    })?;
    Ok(Some((Names { id, speaker }, text)))
}

#[derive(Default)]
pub struct Writer {
    is_open: bool,
    /// The code points of the line's text so far.
    points: usize,
    /// The latest juncture's label and its break, if it has one: it may turn out to end the text.
    label: Option<SmolStr>,
    held: Option<(usize, Break)>,
    has_breaks: bool,
    breaks: Vec<u8>,
    overflow: Option<SpooledTempFile>,
    quoted: Vec<u8>,
}

impl Writer {
    pub fn push(&mut self, names: &Names, part: &Phrasing, out: &mut impl Write) -> io::Result<()> {
        if part.text.is_empty() && part.spots.is_empty() {
            return Ok(());
        }
        self.open(names, out)?;
        self.quoted.clear();
        serde_json::to_writer(&mut self.quoted, &part.text)?;
        out.write_all(&self.quoted[1..self.quoted.len() - 1])?;
        if let Some(latest) = part.spots.last() {
            if let Some((at, held)) = self.held.take() {
                self.list(at, &held)?;
            }
            for (at, found) in part.code_points().zip(&part.breaks) {
                match found.at == latest.at {
                    true => self.held = Some((self.points + at, found.clone())),
                    false => self.list(self.points + at, found)?,
                }
            }
            let last = part.last.as_ref().or(self.held.as_ref().map(|(_, held)| held));
            self.label = Some(last.map_or(latest.level.name().into(), |last| last.label.clone()));
        }
        self.points += part.text.chars().count();
        if self.breaks.len() > HELD_IN_MEMORY {
            self.overflow.get_or_insert_with(|| SpooledTempFile::new(0)).write_all(&self.breaks)?;
            self.breaks.clear();
        }
        Ok(())
    }

    /// Ends the line. With `is_line`, there is one even if there was no text.
    pub fn finish(&mut self, names: &Names, is_line: bool, out: &mut impl Write) -> io::Result<()> {
        if !self.is_open && !is_line {
            return Ok(());
        }
        self.open(names, out)?;
        out.write_all(b"\",\"breaks\":[")?;
        if let Some(mut overflow) = self.overflow.take() {
            overflow.rewind()?;
            io::copy(&mut overflow, out)?;
        }
        out.write_all(&self.breaks)?;
        out.write_all(b"]")?;
        if let Some(label) = self.label.take() {
            out.write_all(b",\"final\":")?;
            serde_json::to_writer(&mut *out, label.as_str())?;
        }
        self.breaks.clear();
        (self.is_open, self.has_breaks, self.points, self.held) = (false, false, 0, None);
        out.write_all(b"}\n")
    }

    fn open(&mut self, names: &Names, out: &mut impl Write) -> io::Result<()> {
        if !std::mem::replace(&mut self.is_open, true) {
            names.open(out)?;
            out.write_all(b"\"text\":\"")?;
        }
        Ok(())
    }

    fn list(&mut self, at: usize, found: &Break) -> io::Result<()> {
        let opening = if std::mem::replace(&mut self.has_breaks, true) { r#",{"at":"# } else { r#"{"at":"# };
        let out = &mut self.breaks;
        field(out, opening, &at)?;
        field(out, r#","level":"#, &(found.level as u8))?;
        field(out, r#","ms":"#, &found.ms)?;
        field(out, r#","label":"#, found.label.as_str())?;
        field(out, r#","p":"#, &((found.p * 1000.0).round() / 1000.0))?;
        found.rule.iter().try_for_each(|rule| field(out, r#","rule":"#, rule.as_str()))?;
        out.write_all(b"}")
    }
}

#[inline]
fn field(out: &mut Vec<u8>, key: &str, value: &(impl serde::Serialize + ?Sized)) -> io::Result<()> {
    out.extend_from_slice(key.as_bytes());
    Ok(serde_json::to_writer(out, value)?)
}
