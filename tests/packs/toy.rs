//! An invented language with a treebank and a corpus, and a way to run `rulec` on it.
//!
//! A sentence is clauses of a noun, perhaps an adjective, and a verb. Speakers pause after each verb.

use std::fmt::Write;
use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use tempfile::TempDir;

/// Nouns, adjectives and verbs, and what stands between words.
pub struct Language(pub [&'static [&'static str]; 3], pub &'static str);

pub const SPACED: Language = Language(
    [
        &["talo", "kivi", "puu", "meri", "lintu", "kala"],
        &["isoka", "pienka", "uuska"],
        &["nakee", "kuulee", "tulee"],
    ],
    " ",
);
pub const UNSPACED: Language = Language(
    [&["山川", "木林", "石", "鸟儿", "鱼虾", "云"], &["高大", "小", "新奇"], &["看见", "听到", "来"]],
    "",
);

impl Language {
    /// The `n`th sentence, as each word's form and class.
    fn sentence(&self, n: u64) -> Vec<(&'static str, usize)> {
        let mut state = n.wrapping_mul(0x9e37_79b9_7f4a_7c15) | 1;
        let mut roll = |sides: usize| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (state >> 33) as usize % sides
        };
        let mut words = Vec::new();
        for _ in 0..2 + roll(2) {
            for class in 0..3 {
                if class != 1 || roll(2) == 0 {
                    words.push((self.0[class][roll(self.0[class].len())], class));
                }
            }
        }
        words
    }

    fn text(&self, words: &[(&str, usize)]) -> String {
        words.iter().map(|word| word.0).collect::<Vec<_>>().join(self.1)
    }

    pub fn treebank(&self, sentences: u64) -> String {
        let mut file = String::new();
        for words in (0..sentences).map(|n| self.sentence(n)) {
            writeln!(file, "# text = {}", self.text(&words)).unwrap();
            let verb_from = |n: usize| (n..).find(|&n| words[n].1 == 2).unwrap();
            for (n, &(form, class)) in words.iter().enumerate() {
                let (upos, head, dep) = match class {
                    0 => ("NOUN", verb_from(n) + 1, "nsubj"),
                    1 => ("ADJ", n, "amod"),
                    _ if n == verb_from(0) => ("VERB", 0, "root"),
                    _ => ("VERB", verb_from(0) + 1, "conj"),
                };
                let misc = if self.1.is_empty() { "SpaceAfter=No" } else { "_" };
                writeln!(file, "{}\t{form}\t{form}\t{upos}\t_\t_\t{head}\t{dep}\t_\t{misc}", n + 1).unwrap();
            }
            file.push('\n');
        }
        file
    }

    /// A break of `level` after each word of the class `after`, but for the last word.
    pub fn corpus(&self, sentences: std::ops::Range<u64>, after: usize, level: u8) -> String {
        let line = |words: Vec<(&str, usize)>| {
            let ends = (1..words.len()).filter(|&n| words[n - 1].1 == after);
            let breaks = ends
                .map(|n| serde_json::json!({"at": self.text(&words[..n]).chars().count(), "level": level}));
            serde_json::json!({"text": self.text(&words), "breaks": breaks.collect::<Vec<_>>()}).to_string()
                + "\n"
        };
        sentences.map(|n| line(self.sentence(n))).collect()
    }
}

/// A folder to run `rulec` in.
pub struct Desk(TempDir);

impl Desk {
    pub fn new() -> Desk {
        Desk(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// Adds lines to a table of `toy/pack.toml`.
    pub fn amend(&self, table: &str, lines: &str) {
        let manifest = String::from_utf8(self.read("toy/pack.toml")).unwrap();
        assert!(manifest.contains(&format!("{table}\n")));
        self.write("toy/pack.toml", manifest.replace(&format!("{table}\n"), &format!("{table}\n{lines}\n")));
    }

    /// Runs a command line whose arguments hold no spaces.
    fn output(&self, line: &str) -> Output {
        Command::new(env!("CARGO_BIN_EXE_rulec"))
            .args(line.split(' '))
            .current_dir(self.0.path())
            .output()
            .unwrap()
    }

    /// Runs a line of shell, in which `rulec` is the command.
    pub fn shell(&self, line: &str) -> Output {
        let script = format!("rulec() {{ \"$0\" \"$@\"; }}; {line}");
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_rulec")]).current_dir(self.0.path()).output().unwrap()
    }

    /// What a command that must succeed wrote: standard output, then standard error.
    pub fn run(&self, line: &str) -> String {
        let output = self.output(line);
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(output.status.success(), "rulec {line}\n{said}");
        said
    }

    /// The message of a command that must refuse.
    pub fn refusal(&self, line: &str) -> String {
        let output = self.output(line);
        let said = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(2), "rulec {line}\n{said}");
        said
    }

    /// A trained pack `toy` of the spaced language, with or without its treebank.
    pub fn with_toy(treebank: bool) -> Desk {
        let desk = Desk::new();
        desk.write("bank.conllu", SPACED.treebank(60));
        desk.write("pauses.jsonl", SPACED.corpus(100..220, 2, 2));
        desk.run(&format!(
            "new toy --corpus pauses.jsonl{}",
            if treebank { " --treebank bank.conllu" } else { "" }
        ));
        desk.run("train --pack toy");
        desk
    }
}

/// The text with a bar at each break of minor or more.
pub fn barred(pack: &rulec::Pack, text: &str, options: rulec::runtime::Options) -> String {
    let (mut decider, mut marked) = (rulec::runtime::Decider::new(pack), text.to_owned());
    let mut places = Vec::new();
    for mut sentence in decider.sentences(text) {
        let decisions = decider.decide(&mut sentence, &options);
        let breaks =
            sentence.junctures.iter().zip(decisions).filter(|(_, d)| d.level >= rulec::text::Level::Minor);
        places.extend(breaks.map(|(juncture, _)| sentence.start + juncture.at));
    }
    places.iter().rev().skip(1).for_each(|&at| marked.insert(at, '|'));
    marked
}
