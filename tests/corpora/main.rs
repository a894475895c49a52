//! Corpora, scores and recordings, through the command and the library.
#![cfg(feature = "cli")]

mod agreement;
mod formats;
mod recordings;
mod scores;
mod tables;
mod textgrids;

use std::path::PathBuf;
use std::process::Command;

use rulec::corpus::{Error, Options, Utterance};

/// A folder in which the command runs.
struct Desk(tempfile::TempDir);

struct Outcome {
    code: i32,
    out: String,
    err: String,
}

impl Desk {
    fn new() -> Desk {
        Desk(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn file(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path
    }

    fn text(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn run(&self, line: &str) -> Outcome {
        let output = Command::new(env!("CARGO_BIN_EXE_rulec"))
            .args(line.split(' '))
            .current_dir(&self.0)
            .output()
            .unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(!err.contains("panicked"), "{err}");
        Outcome { code: output.status.code().unwrap(), out, err }
    }

    #[track_caller]
    fn ok(&self, line: &str) -> String {
        let outcome = self.run(line);
        assert_eq!(outcome.code, 0, "{}", outcome.err);
        outcome.out
    }

    #[track_caller]
    fn json(&self, line: &str) -> serde_json::Value {
        serde_json::from_str(&self.ok(line)).unwrap()
    }

    #[track_caller]
    fn refuses(&self, line: &str, words: &str) {
        let outcome = self.run(line);
        assert!(outcome.code == 2 && outcome.err.contains(words), "{}: {}", outcome.code, outcome.err);
    }

    /// The utterances of a corpus here, as [`shown`].
    #[track_caller]
    fn shown(&self, name: &str) -> Vec<String> {
        rulec::corpus::load(&self.path(name)).unwrap().iter().map(shown).collect()
    }
}

fn read_with(options: &Options, name: &str, content: impl AsRef<[u8]>) -> Result<Vec<Utterance>, Error> {
    options.open(&Desk::new().file(name, content))?.collect()
}

/// A file's utterances, as [`shown`].
#[track_caller]
fn read(name: &str, content: impl AsRef<[u8]>) -> Vec<String> {
    read_with(&Options::default(), name, content).unwrap().iter().map(shown).collect()
}

/// The line and the cause of a file's fault.
#[track_caller]
fn fault(name: &str, content: impl AsRef<[u8]>) -> String {
    let error = read_with(&Options::default(), name, content).unwrap_err();
    format!("{}: {}", error.line.unwrap_or(0), error.cause)
}

/// The text with each inner break's level and tone in brackets, and `[?]` where it is unlabelled.
fn shown(utterance: &Utterance) -> String {
    let mut text = String::new();
    for (c, at) in utterance.text.chars().zip(1..) {
        text.push(c);
        for found in utterance.breaks.iter().filter(|found| found.at == at) {
            text += &format!("[{}{}]", found.level as u8, found.tone.as_deref().unwrap_or(""));
        }
        text += if utterance.unlabelled.contains(&at) { "[?]" } else { "" };
    }
    text
}

/// A line of JSONL from a text whose breaks are written as [`shown`] writes them.
fn jsonl(id: &str, speaker: Option<&str>, marked: &str) -> String {
    let (mut text, mut breaks) = (String::new(), Vec::new());
    for (i, part) in marked.split(['[', ']']).enumerate() {
        if i % 2 == 0 {
            text += part;
        } else {
            let tone = Some(&part[1..]).filter(|tone| !tone.is_empty());
            breaks.push(serde_json::json!({"at": text.chars().count(), "level": part[..1].parse::<u8>().unwrap(), "tone": tone}));
        }
    }
    format!("{}\n", serde_json::json!({"id": id, "speaker": speaker, "text": text, "breaks": breaks}))
}

/// A short TextGrid. Each tier is a name and its entries: an end and a label, for intervals or (`*name`) points.
fn grid(tiers: &[(&str, &[(f64, &str)])]) -> String {
    let end = tiers[0].1.last().unwrap().0;
    let mut text = format!(
        "File type = \"ooTextFile\"\nObject class = \"TextGrid\"\n\n0\n{end}\n<exists>\n{}\n",
        tiers.len()
    );
    for (name, entries) in tiers {
        let class = if name.starts_with('*') { "TextTier" } else { "IntervalTier" };
        text += &format!("\"{class}\"\n\"{}\"\n0\n{end}\n{}\n", name.trim_start_matches('*'), entries.len());
        let mut start = 0.0;
        for (end, label) in *entries {
            text += &if name.starts_with('*') {
                format!("{end}\n\"{label}\"\n")
            } else {
                format!("{start}\n{end}\n\"{label}\"\n")
            };
            start = *end;
        }
    }
    text
}
