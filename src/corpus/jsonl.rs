//! JSONL: an utterance a line, with breaks or with a teacher's odds.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use smol_str::SmolStr;

use super::lines::Lines;
use super::{Break, Error, Utterance};
use crate::text::Level;

#[derive(Deserialize)]
#[serde(expecting = "an object with `text` and `breaks`")]
struct Line {
    id: Option<Value>,
    speaker: Option<Value>,
    text: String,
    breaks: Option<Vec<Entry>>,
    odds: Option<Vec<(usize, f32, f32, f32)>>,
    #[serde(rename = "final")]
    last: Option<Value>,
    #[serde(default)]
    unlabelled: Vec<usize>,
}

#[derive(Deserialize)]
#[serde(expecting = "a break, such as {\"at\": 11, \"level\": 2}")]
struct Entry {
    /// Data frames write whole numbers as `11.0`.
    at: f64,
    level: Option<Value>,
    label: Option<SmolStr>,
    tone: Option<SmolStr>,
    ms: Option<f64>,
}

/// The next utterance. With `labelled`, a line that has neither `breaks` nor `odds` is an error.
pub(super) fn read(lines: &mut Lines, labelled: bool) -> Result<Option<Utterance>, Error> {
    if !lines.advance_to_text()? {
        return Ok(None);
    }
    let line: Line = serde_json::from_str(&lines.line).map_err(|error| {
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
        let cause = match lines.line.trim() {
            "[" | "{" => {
                "JSONL has each utterance on one line of its own, in no array; `jq -c` writes that".to_owned()
            }
            _ => cause.replace("usize", "a whole number, 0 or more").replace("f64", "a number"),
        };
        let column = error.column();
        lines.error_at(column.saturating_sub(1)..column, format!("this is not an utterance in JSON: {cause}"))
    })?;
    if labelled && line.breaks.is_none() && line.odds.is_none() {
        return Err(
            lines.error("this utterance has no `breaks`; where there are none, write `\"breaks\": []`")
        );
    }
    let utterance = line.checked().map_err(|cause| lines.error(cause))?;
    Ok(Some(Utterance { line: lines.number, ..utterance }))
}

impl Line {
    fn checked(self) -> Result<Utterance, String> {
        let length = self.text.chars().count();
        let inside = |at: usize| match at <= length {
            true => Ok(at),
            false => Err(format!(
                "a break at {at} lies past the text's {length} characters; `at` counts code points, not bytes"
            )),
        };
        let silver = self.breaks.is_none() && self.odds.is_some();
        let mut breaks = Vec::with_capacity(self.breaks.as_ref().map_or(0, Vec::len));
        for entry in self.breaks.into_iter().flatten() {
            inside(entry.at as usize)?;
            breaks.push(entry.checked()?);
        }
        breaks.sort_by_key(|found| found.at);
        breaks.dedup();
        if let Some(pair) = breaks.windows(2).find(|pair| pair[0].at == pair[1].at) {
            return Err(format!("two different breaks stand at {}; keep one", pair[0].at));
        }
        breaks.retain(|found| found.level > Level::None);
        let chances = |(at, p1, p2, p3): (usize, f32, f32, f32)| match [p1, p2, p3] {
            odds if odds.iter().all(|p| (0.0..=100.0).contains(p)) => {
                Ok((inside(at)?, odds.map(|p| p / 100.0)))
            }
            _ => Err(format!("the odds at {at} are not per cent, 0 to 100")),
        };
        let mut odds: Option<Vec<_>> =
            self.odds.map(|odds| odds.into_iter().map(chances).collect()).transpose()?;
        odds.iter_mut().for_each(|odds| odds.sort_by_key(|&(at, _)| at));
        let mut unlabelled = self.unlabelled.into_iter().map(inside).collect::<Result<Vec<_>, _>>()?;
        unlabelled.sort_unstable();
        let last =
            self.last.map(|label| labelled(super::align::end_of_speech(&self.text), &label)).transpose()?;
        let (id, speaker) = (self.id.map(plain), self.speaker.map(plain));
        Ok(Utterance {
            id,
            speaker,
            text: self.text,
            breaks,
            odds,
            silver,
            last,
            unlabelled,
            ..Utterance::default()
        })
    }
}

impl Entry {
    fn checked(self) -> Result<Break, String> {
        let at = self.at as usize;
        if at as f64 != self.at {
            return Err(format!("`at` is {}, not a whole number, 0 or more", self.at));
        }
        let named = self.label.as_deref().and_then(|label| Break::from_label(at, label));
        let found = match (self.level.map(|level| labelled(at, &level)).transpose()?, named) {
            (Some(level), Some(label)) if level.level != label.level => {
                return Err(format!(
                    "the break at {at} has level {} but the label `{}`",
                    level.level as u8,
                    label.label()
                ));
            }
            (_, Some(found)) | (Some(found), None) => found,
            (None, None) => return Err(format!("the break at {at} has no `level`")),
        };
        if self.ms.is_some_and(|ms| ms < 0.0) {
            return Err(format!("the break at {at} has a negative `ms`"));
        }
        Ok(Break { tone: self.tone.or(found.tone), ms: self.ms.map(|ms| ms.round() as u32), ..found })
    }
}

/// The break that a level's number or a label's name stands for.
fn labelled(at: usize, value: &Value) -> Result<Break, String> {
    let numbered =
        |n: f64| Level::ALL.into_iter().find(|&level| f64::from(level as u8) == n).map(|l| Break::new(at, l));
    let found = match value {
        Value::String(label) => Break::from_label(at, label).or_else(|| numbered(label.parse().ok()?)),
        other => other.as_f64().and_then(numbered),
    };
    found.ok_or_else(|| {
        format!("{value} is not a level; write 0 to 4, or none, word, minor, major or sentence")
    })
}

/// An id as text, even where it was written as a number.
fn plain(value: Value) -> String {
    match value {
        Value::String(text) => text,
        other => other.to_string(),
    }
}

#[derive(Serialize)]
struct Written<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    speaker: Option<&'a str>,
    text: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    breaks: Option<Vec<WrittenBreak>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    odds: Option<Vec<(usize, u8, u8, u8)>>,
    #[serde(rename = "final", skip_serializing_if = "Option::is_none")]
    last: Option<String>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    unlabelled: &'a [usize],
}

#[derive(Serialize)]
struct WrittenBreak {
    at: usize,
    level: u8,
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ms: Option<u32>,
}

pub(super) fn write(out: &mut dyn Write, utterance: &Utterance) -> io::Result<()> {
    let entry = |found: &Break| {
        let label = found.tone.is_some().then(|| found.label());
        WrittenBreak { at: found.at, level: found.level as u8, label, ms: found.ms }
    };
    let per_cent = |&(at, odds): &(usize, [f32; 3])| {
        let [p1, p2, p3] = odds.map(|p| (p * 100.0).round() as u8);
        (at, p1, p2, p3)
    };
    let line = Written {
        id: utterance.id.as_deref(),
        speaker: utterance.speaker.as_deref(),
        text: &utterance.text,
        breaks: (!utterance.silver).then(|| utterance.breaks.iter().map(entry).collect()),
        odds: utterance.odds.as_ref().map(|odds| odds.iter().map(per_cent).collect()),
        last: utterance.last.as_ref().map(Break::label),
        unlabelled: &utterance.unlabelled,
    };
    serde_json::to_writer(&mut *out, &line)?;
    writeln!(out)
}
