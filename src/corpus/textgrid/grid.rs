//! Praat's text format for TextGrids.
//!
//! The long form is the short one with names in front of its values, so one reader takes both: it keeps
//! numbers and quoted strings, and passes over all else.

use std::io::{self, Write};

use smol_str::SmolStr;

use crate::corpus::Error;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct TextGrid {
    /// In seconds.
    pub start: f64,
    pub end: f64,
    pub tiers: Vec<Tier>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tier {
    pub name: String,
    /// Its entries are points in time, not intervals.
    pub points: bool,
    pub entries: Vec<Entry>,
}

/// An interval or, with equal ends, a point.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entry {
    pub start: f64,
    pub end: f64,
    pub text: SmolStr,
}

enum Value<'a> {
    Number(&'a str),
    Text(&'a str),
}

struct Values<'a> {
    file: &'a str,
    text: &'a str,
    at: usize,
}

impl<'a> Values<'a> {
    fn next(&mut self) -> Result<Option<Value<'a>>, Error> {
        let bytes = self.text.as_bytes();
        let until = |from: usize, stop: fn(u8) -> bool| {
            bytes[from..].iter().position(|&b| stop(b)).map_or(bytes.len(), |n| from + n)
        };
        while let Some(&byte) = bytes.get(self.at) {
            let start = self.at;
            match byte {
                b'"' => loop {
                    let close = memchr::memchr(b'"', &bytes[self.at + 1..]);
                    self.at += close.ok_or_else(|| self.error("a quotation mark is never closed"))? + 2;
                    if bytes.get(self.at) != Some(&b'"') {
                        return Ok(Some(Value::Text(&self.text[start + 1..self.at - 1])));
                    }
                },
                b'0'..=b'9' | b'-' | b'+' | b'.' => {
                    self.at = until(start, |b| b.is_ascii_whitespace());
                    return Ok(Some(Value::Number(&self.text[start..self.at])));
                }
                b'[' => self.at = until(start, |b| b == b']'),
                b'!' => self.at = until(start, |b| b == b'\n' || b == b'\r'),
                _ => self.at += 1,
            }
        }
        Ok(None)
    }

    fn error(&self, cause: impl std::fmt::Display) -> Error {
        let before = &self.text.as_bytes()[..self.at.min(self.text.len().saturating_sub(1))];
        Error::new(self.file, cause).on_line(1 + memchr::memchr_iter(b'\n', before).count())
    }

    fn unexpected(&self, found: Option<Value>, wanted: &str) -> Error {
        self.error(match found {
            Some(Value::Number(found) | Value::Text(found)) => {
                format!("expected {wanted}, but found `{}`", found.chars().take(40).collect::<String>())
            }
            None => format!("the file ends where {wanted} should follow; it may have been cut short"),
        })
    }

    fn number(&mut self, wanted: &str) -> Result<f64, Error> {
        let found = self.next()?;
        let number = match found {
            // Scripts that write TextGrids sometimes use their locale's decimal comma.
            Some(Value::Number(digits)) => digits.parse().or_else(|_| digits.replace(',', ".").parse()).ok(),
            _ => None,
        };
        number.filter(|number: &f64| number.is_finite()).ok_or_else(|| self.unexpected(found, wanted))
    }

    fn text(&mut self, wanted: &str) -> Result<SmolStr, Error> {
        match self.next()? {
            Some(Value::Text(text)) if text.contains('"') => Ok(text.replace("\"\"", "\"").into()),
            Some(Value::Text(text)) => Ok(text.into()),
            other => Err(self.unexpected(other, wanted)),
        }
    }

    fn tier(&mut self) -> Result<Tier, Error> {
        let points = match self.text("a tier's class")?.as_str() {
            "IntervalTier" => false,
            "TextTier" => true,
            other => return Err(self.error(format!("`{other}` is not a class of tier"))),
        };
        let name = self.text("the tier's name")?.to_string();
        self.number("the tier's start")?;
        self.number("the tier's end")?;
        let mut entries: Vec<Entry> = Vec::new();
        for _ in 0..self.number("the tier's size")? as usize {
            let start = self.number("a time")?;
            let end = if points { start } else { self.number("the interval's end")? };
            // Aligners round their times, so neighbours may overlap a little.
            if end < start || entries.last().is_some_and(|previous| start < previous.end - 0.011) {
                return Err(self.error(format!("time runs backwards at {start} s in the tier `{name}`")));
            }
            entries.push(Entry { start, end, text: self.text("a label in quotation marks")? });
        }
        Ok(Tier { name, points, entries })
    }
}

impl TextGrid {
    /// Reads the long or the short form. `file` is for messages.
    pub fn parse(text: &str, file: &str) -> Result<TextGrid, Error> {
        let mut values = Values { file, text, at: 0 };
        let mut says = |what: &str| values.text(what).is_ok_and(|found| found.starts_with(what));
        if !(says("ooTextFile") && says("TextGrid")) {
            return Err(Error::new(file, "this is not a TextGrid; in Praat, use `Save as text file`"));
        }
        let (start, end) = (values.number("the start time")?, values.number("the end time")?);
        let count = values.number("the number of tiers")? as usize;
        let tiers = (0..count).map(|_| values.tier()).collect::<Result<_, _>>()?;
        match values.next()? {
            None => Ok(TextGrid { start, end, tiers }),
            Some(_) => Err(values.error(
                "there is more here than the sizes above say; correct the `size` of the tier or of the file",
            )),
        }
    }

    /// Writes the long form.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let quoted = |text: &str| format!("\"{}\"", text.replace('"', "\"\""));
        let TextGrid { start, end, tiers } = self;
        writeln!(out, "File type = \"ooTextFile\"\nObject class = \"TextGrid\"\n")?;
        writeln!(out, "xmin = {start}\nxmax = {end}\ntiers? <exists>\nsize = {}\nitem []:", tiers.len())?;
        for (i, tier) in tiers.iter().enumerate() {
            let (class, kind) =
                if tier.points { ("TextTier", "points") } else { ("IntervalTier", "intervals") };
            writeln!(
                out,
                "    item [{}]:\n        class = \"{class}\"\n        name = {}",
                i + 1,
                quoted(&tier.name)
            )?;
            writeln!(
                out,
                "        xmin = {start}\n        xmax = {end}\n        {kind}: size = {}",
                tier.entries.len()
            )?;
            for (j, Entry { start, end, text }) in tier.entries.iter().enumerate() {
                writeln!(out, "        {kind} [{}]:", j + 1)?;
                if tier.points {
                    writeln!(out, "            number = {start}\n            mark = {}", quoted(text))?;
                } else {
                    writeln!(
                        out,
                        "            xmin = {start}\n            xmax = {end}\n            text = {}",
                        quoted(text)
                    )?;
                }
            }
        }
        Ok(())
    }
}
