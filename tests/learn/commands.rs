//! `rulec learn`, `features` and `compare`, as a user runs them.

use std::fs;
use std::process::Command;

use rulec::corpus::Utterance;
use rulec::text::Level;
use serde_json::Value;
use tempfile::TempDir;

use crate::corpora::{AWKWARD, ENGLISH, KOREAN, MANDARIN, Slot, jsonl, read_aloud};

/// A folder to run commands in, with `c.jsonl` in it.
struct Desk(TempDir);

impl Desk {
    fn with(utterances: &[Utterance]) -> Desk {
        let desk = Desk(TempDir::new().unwrap());
        desk.write("c.jsonl", &jsonl(utterances));
        desk
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn run(&self, line: &str) -> (i32, String, String) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_rulec"));
        let output = command.args(line.split(' ')).current_dir(self.0.path()).output().unwrap();
        let [out, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        (output.status.code().unwrap(), out, errors)
    }

    fn ok(&self, line: &str) -> String {
        let (status, out, errors) = self.run(line);
        assert_eq!(status, 0, "{line}\n{out}{errors}");
        out
    }

    fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("{line} --json"))).unwrap()
    }

    fn refuses(&self, line: &str, message: &str) {
        let (status, _, errors) = self.run(line);
        assert!(status == 2 && errors.contains(message), "{line} gave {status}: {errors}");
    }
}

#[test]
fn a_learned_file_is_formatted_documented_and_passes_check() {
    for (language, slots) in [("en", ENGLISH), ("en", AWKWARD), ("zh", MANDARIN), ("ko", KOREAN)] {
        let desk = Desk::with(&read_aloud(slots, 150, 1));
        for method in ["c45", "cart", "ripper"] {
            desk.ok(&format!(
                "learn c.jsonl --lang {language} --method {method} --max-rules 9 -o l.rules --force"
            ));
            desk.ok(&format!("check l.rules --lang {language} --deny warnings"));
            desk.ok("fmt --check l.rules");
            let text = desk.read("l.rules");
            let [rules, docs, examples] =
                ["\nrule ", "\n## Coverage: ", "\n  example \""].map(|s| text.matches(s).count());
            assert!((2..=9).contains(&rules) && docs == rules && examples == rules, "{text}");
        }
    }
}

#[test]
fn learning_is_repeatable() {
    let desk = Desk::with(&read_aloud(ENGLISH, 100, 1));
    assert_eq!(
        desk.ok("learn c.jsonl --lang en --method ripper"),
        desk.ok("learn c.jsonl --lang en --method ripper")
    );
}

#[test]
fn files_are_not_overwritten_unasked_and_inputs_never() {
    let desk = Desk::with(&read_aloud(ENGLISH, 30, 1));
    for (command, file) in
        [("learn -o", "l.rules"), ("features --export", "t.csv"), ("compare --svg", "c.svg")]
    {
        desk.write(file, "mine");
        desk.refuses(&format!("{command} {file} c.jsonl --lang en"), "--force");
        assert_eq!(desk.read(file), "mine");
    }
    desk.refuses("learn c.jsonl --lang en -o c.jsonl --force", "overwrite the input");
    desk.refuses("learn c.jsonl --lang en -o nowhere/l.rules", "no such folder");
}

#[test]
fn a_corpus_that_cannot_teach_is_refused_with_the_reason() {
    let mut unbroken = read_aloud(ENGLISH, 20, 1);
    unbroken.iter_mut().for_each(|utterance| utterance.breaks.clear());
    let desk = Desk::with(&read_aloud(AWKWARD, 3, 1));
    desk.write("flat.jsonl", &jsonl(&unbroken));
    desk.write("empty.jsonl", "");
    for command in ["learn", "learn --suggest", "features", "compare"] {
        desk.refuses(&format!("{command} flat.jsonl --lang en"), "labelled `none`");
        desk.refuses(&format!("{command} empty.jsonl --lang en"), "empty.jsonl");
    }
    desk.refuses(
        "compare c.jsonl --lang en",
        "5 folds need at least 5 different texts, and the corpus has 3",
    );
    desk.refuses("compare c.jsonl --lang en --test c.jsonl", "nothing to train on");
    desk.refuses("learn --suggest c.jsonl --lang en", "too few to hold some back");
    desk.refuses("learn c.jsonl --lang en --level sentence", "no break of level `sentence`");
    desk.refuses("learn c.jsonl --lang en --feature L1.sylables", "syllables");
    desk.refuses("features c.jsonl --lang en --export t.xlsx", ".arff or .csv");
}

/// A reader who always pauses after "really", which no pack expects.
const HABIT: &[Slot] = &[
    (
        &["The guests", "My sisters", "Some farmers", "The twins", "Our cooks", "His aunts"],
        " ",
        Level::None,
        0.0,
    ),
    (&["really"], " ", Level::Minor, 1.0),
    (&["liked", "wanted", "needed", "missed", "enjoyed"], " ", Level::None, 0.0),
    (&["the soup", "a rest", "that song", "some rain", "the trip"], ".", Level::None, 0.0),
];

#[test]
fn a_suggestion_mends_a_habit_of_the_reader() {
    let desk = Desk::with(&read_aloud(HABIT, 120, 1));
    for flags in ["", " --rules-only"] {
        let found = desk.json(&format!("learn --suggest c.jsonl --lang en -o s.rules --force{flags}"));
        assert_eq!(
            (&found["rules"][0]["breaks"], &found["rules"][0]["fixes"]),
            (&0.into(), &found["mistakes"])
        );
        desk.ok("check s.rules --lang en");
        desk.write("new.txt", "The nurses really loved the show.");
        let phrased = desk.ok(&format!("phrase new.txt --lang en --rules s.rules --to jsonl{flags}"));
        assert_eq!(serde_json::from_str::<Value>(&phrased).unwrap()["breaks"][0]["at"], 17);
    }
}

#[test]
fn the_report_on_features_has_every_part() {
    let desk = Desk::with(&read_aloud(HABIT, 80, 1));
    let report = desk.json("features c.jsonl --lang en");
    // One juncture in five is a break, so there are 0.722 bits to gain.
    assert!((report["ranking"][0]["gain"].as_f64().unwrap() - 0.722).abs() < 0.001);
    assert_eq!(report["subset"]["features"].as_array().unwrap().len(), 1);
    assert_eq!(report["stepwise"][0]["f1"], 100.0);
    let windows: Vec<&Value> =
        report["windows"].as_array().unwrap().iter().map(|step| &step["name"]).collect();
    assert_eq!(windows, ["1,0", "1,1", "2,0", "2,1", "2,2"]);
    let collocations = report["collocations"].as_array().unwrap();
    assert!(collocations.iter().any(|found| found["label"] == "minor" && found["left"] == "really"));
    assert!(desk.ok("features c.jsonl --lang en --only collocations").contains("really _ "));
}

#[test]
fn exported_words_stay_text() {
    let desk = Desk::with(&read_aloud(AWKWARD, 60, 1));
    desk.ok("features c.jsonl --lang en --export t.csv");
    desk.ok("features c.jsonl --lang en --export t.arff");
    let (csv, arff) = (desk.read("t.csv"), desk.read("t.arff"));
    let rows: Vec<csv::StringRecord> =
        csv::Reader::from_reader(csv.as_bytes()).records().map(Result::unwrap).collect();
    assert!(
        rows.iter().flatten().any(|cell| cell == "'=")
            && rows.iter().flatten().all(|cell| !cell.starts_with('='))
    );
    assert!(arff.contains(r"'o\'clock'"));
    assert_eq!(arff.split_once("@data\n").unwrap().1.lines().count(), rows.len());
}

#[test]
fn every_system_is_compared() {
    let desk = Desk::with(&read_aloud(ENGLISH, 120, 1));
    let comparison = desk.json("compare c.jsonl --lang en --folds 2 --svg c.svg");
    let systems = comparison["systems"].as_array().unwrap();
    assert_eq!((systems.len(), &comparison["utterances"]), (18, &120.into()));
    let f1 = |system: &Value| system["f1"].as_f64().unwrap();
    for system in systems {
        let [low, high] = [0, 1].map(|end| system["interval"][end].as_f64().unwrap());
        assert!(low <= f1(system) && f1(system) <= high, "{system}");
        assert!(desk.read("c.svg").contains(system["title"].as_str().unwrap()));
        let is_given = ["punctuation", "rules"].contains(&system["system"].as_str().unwrap());
        assert!(is_given || f1(system) > f1(&systems[0]), "{system}");
    }
}

/// If one text were on both sides, its nearest neighbour would give its random breaks away.
#[test]
fn a_text_read_twice_is_never_in_training_and_test_at_once() {
    const WORDS: &[&str] = &["cats", "run", "slowly", "blue", "under", "we", "the", "seven", "and"];
    let once = read_aloud(&[(WORDS, " ", Level::Minor, 0.3); 9], 100, 1);
    let desk = Desk::with(&[once.clone(), once].concat());
    let comparison = desk.json("compare c.jsonl --lang en --systems nearest-neighbour");
    assert!(comparison["systems"][0]["f1"].as_f64().unwrap() < 50.0, "{comparison}");
}

#[test]
fn the_rules_score_on_a_test_corpus_as_they_do_in_eval() {
    let desk = Desk::with(&read_aloud(HABIT, 20, 1));
    desk.write("other.jsonl", &jsonl(&read_aloud(ENGLISH, 50, 2)));
    let comparison = desk.json("compare c.jsonl --lang en --test other.jsonl --systems rules");
    let scores = desk.json("eval other.jsonl --lang en --rules-only");
    assert_eq!(comparison["systems"][0]["f1"], scores[">=2 all"]["f1"]);
}
