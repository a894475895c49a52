//! `rulec phrase`.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Output, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use crate::conllu::TREE;

fn start(arguments: &str) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_rulec"));
    command.arg("phrase").args(arguments.split(' '));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn finish(mut child: Child, input: impl AsRef<[u8]>) -> Output {
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref().to_vec());
    // The command may stop reading at a fault.
    std::thread::spawn(move || stdin.write_all(&input));
    child.wait_with_output().unwrap()
}

fn run(arguments: &str, input: impl AsRef<[u8]>) -> String {
    let output = finish(start(arguments), input);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn refusal(arguments: &str, input: impl AsRef<[u8]>) -> String {
    let output = finish(start(arguments), input);
    assert_eq!(output.status.code(), Some(2));
    String::from_utf8(output.stderr).unwrap()
}

fn lines(output: &str) -> Vec<Value> {
    output.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn empty_text_gives_empty_output() {
    for to in ["marks", "jsonl", "ssml", "punctuated", "chunks", "conllu"] {
        assert_eq!(run(&format!("--lang en --to {to}"), ""), "");
    }
}

#[test]
fn a_long_id_and_a_speaker_pass_through() {
    let line = r#"{"id":123456789012345678901234,"speaker":"Ann","text":"Go."}"#;
    assert!(run("--lang en --from jsonl --to jsonl", line).starts_with(&line[..line.len() - 1]));
    assert!(run("--lang en --from jsonl --to conllu", line).starts_with("# speaker = Ann\n"));
}

#[test]
fn jsonl_keeps_its_names_and_counts_code_points() {
    let input = json!({"id": 7, "speaker": "a", "text": "Café 😀 shut. Go!", "breaks": "ignored"});
    let line = lines(&run("--lang en --from jsonl --to jsonl", format!("\u{feff}{input}\r\n\r\n"))).remove(0);
    assert!(["id", "speaker", "text"].iter().all(|key| line[key] == input[key]));
    let last = line["breaks"].as_array().unwrap().last().unwrap();
    assert_eq!((&last["at"], &last["level"], &last["label"]), (&json!(11), &json!(4), &json!("sentence")));
    assert!(last["p"].is_number() && last["ms"].is_number());
    assert_eq!(line["final"], "sentence");
}

#[test]
fn text_to_jsonl_is_a_line_a_line_however_long() {
    let long = "One more, and again. ".repeat(4000);
    let found = lines(&run("--lang en --rules-only --to jsonl", format!("Hi there\r\n\r\n{long}\nBye")));
    assert_eq!(
        found.iter().map(|line| line["text"].as_str().unwrap()).collect::<Vec<_>>(),
        ["Hi there", "", &long, "Bye"]
    );
    let breaks = found[2]["breaks"].as_array().unwrap();
    assert_eq!(breaks.iter().filter(|found| found["level"] == 4).count(), 3999);
    assert_eq!(breaks.last().unwrap()["at"], long.len() - 13);
}

#[test]
fn wrapped_prose_is_phrased_as_if_it_were_not() {
    let text = "The ferry that leaves at six takes the long way round the island.";
    assert_eq!(
        run("--lang en", text.replace("the ", "the\n")).replace("the\n", "the "),
        run("--lang en", text)
    );
}

#[test]
fn threads_give_the_same_output() {
    let text: String = (0..1500).map(|n| format!("When {n} boats came in, the crews slept.\n")).collect();
    for arguments in ["--to jsonl", "--to chunks", "--engine google"] {
        assert!(
            run(&format!("--lang en {arguments} --threads 3"), &text)
                == run(&format!("--lang en {arguments}"), &text)
        );
    }
}

#[test]
fn lone_rules_run_on_conllu_and_name_the_rule() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.rules");
    std::fs::write(&path, "rule after_subject: minor\n when [dep = nsubj] _\n").unwrap();
    let rules = format!("--rules {}", path.display());
    let found = lines(&run(&format!("{rules} --from conllu --to jsonl"), TREE.repeat(2)));
    assert_eq!((found.len(), &found[0]["id"]), (2, &json!("s1")));
    assert_eq!(
        (&found[0]["breaks"][0]["at"], &found[0]["breaks"][0]["rule"]),
        (&json!(8), &json!("after_subject"))
    );

    let annotated = run(&format!("{rules} --from conllu --to conllu"), TREE);
    assert!(
        annotated.contains("\tnsubj\t_\tBreak=minor|BreakMs=")
            && annotated.lines().count() == TREE.lines().count()
    );
    assert_eq!(run(&format!("{rules} --from conllu --to conllu"), &annotated), annotated);
    assert!(refusal(&rules, "Some text").contains("--from conllu"));
}

#[test]
fn its_own_conllu_is_phrased_the_same() {
    for (code, text) in [
        ("en", "If it isn't late, Ann's friends will (probably) come."),
        ("ko", "비가 와서 우리는 집에 있었다."),
    ] {
        let conllu = run(&format!("--lang {code} --to conllu"), text);
        assert_eq!(
            run(&format!("--lang {code} --from conllu"), conllu),
            run(&format!("--lang {code}"), text)
        );
    }
}

#[test]
fn a_stream_answers_before_its_input_ends() {
    let mut child = start("--lang en --stream --lookahead 1");
    let mut stdin = child.stdin.take().unwrap();
    stdin.write_all(b"Sit down. And th").unwrap();
    // If no answer comes, the input ends after all, so that the test fails and does not hang.
    let (answered, answer) = std::sync::mpsc::channel();
    let input = std::thread::spawn(move || (answer.recv_timeout(Duration::from_secs(120)), drop(stdin)).0);
    let (mut first, mut stdout) = (String::new(), BufReader::new(child.stdout.take().unwrap()));
    stdout.read_line(&mut first).unwrap();
    assert_eq!(lines(&first)[0]["text"], "Sit down. ");
    answered.send(()).unwrap();
    input.join().unwrap().unwrap();
    assert_eq!(lines(&stdout.lines().last().unwrap().unwrap())[0]["end"], 16);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    for threads in [1, 2] {
        let mut child = start(&format!("--lang en --to jsonl --threads {threads}"));
        drop(child.stdout.take());
        let output = finish(child, "More and more.\n".repeat(50_000));
        assert!(output.status.success() && output.stderr.is_empty());
    }
}

#[test]
fn bad_input_is_refused_with_its_place() {
    for (arguments, input, message) in [
        ("", &b"fine\nnot \xff fine"[..], "standard input:2: the text is not UTF-8, at column 5"),
        (" --from jsonl --threads 2", b"{\"text\": \"a\"}\n{\"txt\": 1}", "standard input:2:"),
        (" --from ssml", b"<speak>\n<s></speak>", "line 2, column 4"),
        (" --from conllu", b"1\tword", "standard input:1: a CoNLL-U line has 10 columns"),
        (" --rate 0", b"", "the rate is 0"),
        (" --to marks --engine polly", b"", "--to ssml"),
        (" missing.txt", b"", "missing.txt"),
    ] {
        let said = refusal(&format!("--lang en{arguments}"), input);
        assert!(said.contains(message), "{said}");
    }
}
