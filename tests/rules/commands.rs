//! `check`, `review`, `fmt`, `explain` and `diff`, run as users run them, on a pack with no models.

use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::Value;

const RULES: &str = "\
rule comma: major
  when punct = comma
  example \"Well, | no.\"

rule before_but: minor
  when _ \"but\" and since.words >= 2
  example \"It rained | but we went.\"
  example \"Small ~ but strong.\"
";

const CORPUS: &str = r#"{"id": "a", "text": "It rained but we went.", "breaks": [{"at": 9, "level": 2}]}
{"id": "b", "text": "Tired but glad we sat.", "breaks": [{"at": 14, "level": 2}]}
{"id": "c", "text": "Yes but only once.", "breaks": [{"at": 3, "level": 2}]}
"#;

struct Folder(tempfile::TempDir);

impl Folder {
    fn with_pack() -> Folder {
        let folder = Folder(tempfile::tempdir().unwrap());
        fs::create_dir(folder.0.path().join("tests")).unwrap();
        folder.write("pack.toml", "language = \"xx\"\nrules = [\"main.rules\"]\n");
        folder.write("main.rules", RULES);
        folder.write(
            "tests/a.txt",
            "# Contrast\nSmall but strong.\nWell, it rained but we went.\nSad but true.\n",
        );
        folder.write("corpus.jsonl", CORPUS);
        folder
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn typing(&self, keys: &str, program: &str, arguments: &[&str]) -> (i32, String) {
        let mut command = Command::new(program);
        // A hook that runs the tests must not lend them its own repository.
        command.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE").env_remove("GIT_WORK_TREE");
        let piped = command
            .args(arguments)
            .current_dir(&self.0)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = piped.spawn().unwrap();
        child.stdin.take().unwrap().write_all(keys.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    }

    fn rulec(&self, arguments: &str) -> (i32, String) {
        self.typing("", env!("CARGO_BIN_EXE_rulec"), &arguments.split(' ').collect::<Vec<_>>())
    }

    fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.rulec(arguments).1).unwrap()
    }
}

#[test]
fn a_changed_snapshot_fails_until_it_is_reviewed() {
    let folder = Folder::with_pack();
    assert_eq!((folder.rulec("check").0, folder.rulec("check --deny warnings").0), (0, 1));
    assert_eq!(folder.rulec("review --accept"), (0, "accepted 3 changes; 0 left\n".into()));
    assert_eq!(folder.rulec("check --deny warnings").0, 0);

    folder.write("main.rules", &RULES.replace(">= 2", ">= 1").replace('~', "|"));
    let (status, report) = folder.rulec("check --quiet main.rules");
    assert_eq!(status, 1);
    insta::assert_snapshot!(report);
    let (status, dialogue) = folder.typing("y\nn\n", env!("CARGO_BIN_EXE_rulec"), &["review"]);
    assert!(status == 1 && dialogue.ends_with("accepted 1 change; 1 left\n"), "{dialogue}");
    assert_eq!(folder.json("check --format json")["summary"]["errors"], 1);

    fs::remove_file(folder.0.path().join("tests/a.txt")).unwrap();
    assert_eq!(folder.json("check --format json")["summary"]["errors"], 3);
    assert_eq!((folder.rulec("review --accept").0, folder.rulec("check").0), (0, 0));
}

#[test]
fn a_closed_pipe_does_not_turn_findings_into_success() {
    let folder = Folder::with_pack();
    folder.write("main.rules", &RULES.replace("when _", "when   _").replace('~', "|"));
    for arguments in [&["fmt", "--check"][..], &["check"], &["review"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = Command::new(env!("CARGO_BIN_EXE_rulec"));
        let status =
            command.args(arguments).current_dir(&folder.0).stdin(Stdio::null()).stdout(writer).status();
        assert_eq!(status.unwrap().code(), Some(1), "{arguments:?}");
    }
}

#[test]
fn a_rule_that_can_have_no_effect_is_reported() {
    let folder = Folder::with_pack();
    folder.write("a.rules", "rule split: minor\n  when \"don't\" _\n");
    assert!(folder.rulec("check --lang en a.rules").1.contains(r#"own quotes: "do" "n't""#));
    folder.write("a.rules", "rule name: must none\n  when \"wow\" _\n  example \"Try Wow! | Radio.\"\n");
    assert!(folder.rulec("check --lang en a.rules").1.contains("`name` is skipped: a sentence ends here"));
}

#[test]
fn diff_scores_only_what_is_labelled() {
    let folder = Folder::with_pack();
    folder.write(
        "a.jsonl",
        r#"{"text": "Well, yes, no.", "breaks": [{"at": 4, "level": 3}], "unlabelled": [9]}"#,
    );
    assert!(folder.rulec("diff . . --corpus a.jsonl").1.contains("100.00 -> 100.00"));
    folder.write("a.txt", "We are #1 in town.\nYes, we are.\n");
    assert!(!folder.rulec("diff . . --corpus a.txt").1.contains("F1"));
}

#[test]
fn what_cannot_be_checked_exits_with_2() {
    let folder = Folder::with_pack();
    assert_eq!(folder.rulec("check missing.rules").0, 2);
    assert_eq!(folder.rulec("check --corpus missing.jsonl").0, 2);
    folder.write("pack.toml", "language = ");
    assert_eq!(folder.rulec("check").0, 2);
}

#[test]
fn machines_get_places_and_fixes() {
    let folder = Folder::with_pack();
    folder.write("my, é.rules", "rule r: minor\n  when \"é%\" NUON _\n");
    let check = |format| {
        folder.typing("", env!("CARGO_BIN_EXE_rulec"), &["check", "my, é.rules", "--format", format]).1
    };
    insta::assert_snapshot!(check("json") + &check("github"));
    let sarif: Value = serde_json::from_str(&check("sarif")).unwrap();
    let (run, result) = (&sarif["runs"][0], &sarif["runs"][0]["results"][0]);
    assert_eq!(
        run["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize]["id"],
        result["ruleId"]
    );
    assert_eq!(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], "my%2C%20%C3%A9.rules");
    assert_eq!(result["locations"][0]["physicalLocation"]["region"]["startColumn"], 13);
}

#[test]
fn a_tree_test_needs_a_tree() {
    let folder = Folder::with_pack();
    let has_finding = |more: &str| {
        folder.write("main.rules", &format!("rule r: minor when closes [dep = obj]\n{more}"));
        folder.rulec("check").1.contains("error[no-tree]")
    };
    assert!(has_finding("") && !has_finding("relation obj: \"it\" <- \"see\""));
}

#[test]
fn a_file_that_nobody_imported_is_noticed() {
    let folder = Folder::with_pack();
    folder.write("forgotten.rules", "rule r: minor when _");
    assert!(folder.rulec("check").1.contains("warning[unused]: the pack never reads this file"));
}

#[test]
fn a_corpus_gives_hits_and_precision() {
    let report = Folder::with_pack().json("check --corpus corpus.jsonl --format json");
    assert_eq!((&report["hits"][1]["hits"], &report["hits"][1]["precision"]), (&1.into(), &100.0.into()));
    assert!(
        report["diagnostics"]
            .as_array()
            .unwrap()
            .iter()
            .any(|it| it["message"] == "`comma` never fired on the corpus")
    );
}

#[test]
fn diff_compares_with_a_git_revision() {
    let folder = Folder::with_pack();
    for command in [
        "init -q",
        "add .",
        "-c user.name=n -c user.email=n@example.org -c commit.gpgsign=false commit -qm rules",
    ] {
        assert_eq!(folder.typing("", "git", &command.split(' ').collect::<Vec<_>>()).0, 0);
    }
    folder.write("main.rules", &RULES.replace(">= 2", ">= 1"));
    insta::assert_snapshot!(folder.rulec("diff HEAD . --corpus corpus.jsonl").1);
    let (status, message) = folder.rulec("diff nowhere . --corpus corpus.jsonl");
    assert!(status == 2 && message.contains("neither a path nor a git revision"), "{message}");
}

#[test]
fn explain_says_why_and_why_not() {
    let folder = Folder::with_pack();
    folder.write("text.txt", "So it goes, but slowly but surely.");
    let outputs = ["text.txt", "text.txt --rule before_but", "--automaton"]
        .map(|more| folder.rulec(&format!("explain {more}")).1);
    insta::assert_snapshot!(outputs.join("========\n"));
    assert_eq!(
        folder.json("explain text.txt --json --after goes")["junctures"][0]["preempted"][0]["name"],
        "before_but"
    );
    assert!(folder.rulec("explain text.txt --rule coma").1.contains("did you mean `comma`?"));
}

#[test]
fn fmt_rewrites_only_what_parses() {
    let folder = Folder::with_pack();
    assert_eq!(folder.rulec("fmt --check"), (0, String::new()));
    folder.write("main.rules", &RULES.replace("\n  ", " "));
    folder.write("broken.rules", "rule  a");
    assert_eq!((folder.rulec("fmt --check main.rules").0, folder.rulec("fmt").0), (1, 1));
    let read = |name| fs::read_to_string(folder.0.path().join(name)).unwrap();
    assert_eq!((read("main.rules"), read("broken.rules")), (RULES.into(), "rule  a".into()));
}
