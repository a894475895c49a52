//! What the studio says of a sentence and a corpus, and what it keeps.

use std::fs;

use serde_json::{Value, json};

use crate::client::{RULES, rulec, studio};

fn column(rows: &Value, key: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

#[test]
fn a_sentence_has_its_breaks_and_their_reasons() {
    let studio = studio(RULES);
    let text = "Yes, (we ran) but they hid.";
    let junctures = &studio.ask("sentence", json!({ "text": text }))["junctures"];
    assert_eq!(column(junctures, "text"), json!(["Yes,", "(we", "ran)", "but", "they", "hid."]));
    assert_eq!(column(junctures, "level"), json!(["major", "none", "minor", "none", "none", "sentence"]));
    let why = studio.ask("why", json!({ "text": text, "juncture": 2 }));
    assert_eq!(why["summary"], "`before_but` votes minor, and that stands.");
    assert_eq!(column(&why["rules"], "matches"), json!([true, false]));
    assert!(why["rules"][1]["reason"].as_str().unwrap().contains("punct = comma"));
    assert_eq!(studio.post("sentence", json!({ "text": "word ".repeat(2000) })).0, 422);
}

#[test]
fn scores_list_what_an_edit_fixed_and_broke() {
    let studio = studio(RULES);
    let saved = studio.ask("scores", json!({}));
    assert_eq!((&saved["rows"][0]["change"], &saved["fixed"]["total"]), (&json!(0.0), &json!(0)));
    let scores =
        studio.ask("scores", json!({ "buffers": studio.edited(&RULES.replace("\"but\"", "\"because\"")) }));
    assert_eq!(column(&scores["fixed"]["lines"], "left"), json!(["We left", "Nothing"]));
    assert_eq!(column(&scores["broke"]["lines"], "right"), json!(["but they walked."]));
    // Two hits of three, with no false break; before, with one.
    assert_eq!(scores["rows"][0]["f1"], 80.0);
    assert!((scores["rows"][0]["change"].as_f64().unwrap() - 40.0 / 3.0).abs() < 1e-9);
}

#[test]
fn a_search_gives_the_share_of_breaks_among_its_hits() {
    let studio = studio(RULES);
    let found = studio.ask("search", json!({ "condition": "_ \"but\"" }));
    assert_eq!(column(&found["hits"]["lines"], "left"), json!(["We ran", "Nothing"]));
    assert_eq!((&found["shares"][0]["hits"], &found["junctures"]), (&json!(50.0), &json!(13)));
    let copied = studio.ask("search", json!({ "condition": "when _ \"but\" unless \"ran\" _" }));
    assert_eq!(column(&copied["hits"]["lines"], "left"), json!(["Nothing"]));
    let (status, message) = studio.post("search", json!({ "condition": "_ NOUM" }));
    assert!(status == 422 && String::from_utf8_lossy(&message).contains("NOUN"));
}

#[test]
fn a_kept_example_stays_text_and_passes() {
    let studio = studio(RULES);
    let request =
        json!({ "text": "A \"b\" | c~ \\ d but e.", "juncture": 0, "rule": "before_but", "applies": false });
    let edit = studio.ask("example", request);
    assert_eq!(edit["range"]["start"], json!({ "line": 1, "character": 28 }));
    let edited = RULES.replace("contrast", &format!("contrast{}", edit["text"].as_str().unwrap()));
    let examples = studio.ask("examples", json!({ "buffers": studio.edited(&edited) }));
    assert_eq!(
        (&examples[0]["sentence"], &examples[0]["failure"]),
        (&json!("A \"b\" | c~ \\ d but e."), &Value::Null)
    );
}

#[test]
fn a_correction_changes_one_line_of_the_corpus() {
    let studio = studio(RULES);
    let before = studio.read("dev.jsonl");
    let request = json!({ "text": "We ran but they walked.", "utterance": 0, "corrections": [[1, "none"], [2, "major"]] });
    assert_eq!(studio.ask("keep", request.clone()), 0);
    let after = studio.read("dev.jsonl");
    let line: Value = serde_json::from_str(after.lines().next().unwrap()).unwrap();
    assert_eq!((&line["breaks"], &line["take"]), (&json!([{ "at": 10, "level": 3 }]), &json!(3)));
    assert!(after.lines().skip(1).eq(before.lines().skip(1)));

    assert_eq!(studio.ask("keep", json!({ "text": "😀 So, go on.", "corrections": [] })), 3);
    assert!(
        studio
            .read("dev.jsonl")
            .ends_with("{\"text\":\"😀 So, go on.\",\"breaks\":[{\"at\":4,\"level\":3}]}\n")
    );

    fs::write(studio.path("dev.jsonl"), &before).unwrap();
    assert_eq!(studio.post("keep", request).0, 409);
    assert_eq!(studio.read("dev.jsonl"), before);
}

#[test]
fn snapshots_are_accepted_one_by_one() {
    let studio = studio(RULES);
    assert!(rulec(&studio.home, "review --pack pack --accept").output().unwrap().status.success());
    assert_eq!(studio.ask("snapshots", json!({})), json!([]));
    let edited = RULES.replace("\"but\"", "(\"they\" | \"rained\")");
    let changes = studio.ask("snapshots", json!({ "buffers": studio.edited(&edited) }));
    assert_eq!(column(&changes, "text"), json!(["We ran but they walked.", "It rained."]));
    assert_eq!(
        studio.post("accept", json!({ "buffers": studio.edited(&edited), "changes": changes })).0,
        422
    );
    fs::write(studio.path("pack/main.rules"), edited).unwrap();
    assert_eq!(studio.ask("accept", json!({ "buffers": {}, "changes": [changes[1]] })), 1);
    assert_eq!(studio.ask("snapshots", json!({})), json!([changes[0]]));
}

#[test]
fn breaks_and_rate_are_heard_or_the_missing_voice_is_named() {
    let studio = studio(RULES);
    let speak = |breaks: bool, rate: f32| {
        let text = "We ran <far> & fast.";
        studio.post(
            "speak",
            json!({ "text": text, "breaks": breaks, "rate": rate, "corrections": [[1, "major"]] }),
        )
    };
    let (_, plain) = speak(false, 1.0);
    if studio.ask("start", json!({}))["speaks"] == false {
        return assert!(String::from_utf8_lossy(&plain).contains("Install eSpeak NG"));
    }
    assert!(plain.starts_with(b"RIFF"));
    assert!(speak(true, 1.0).1.len() > plain.len() + 4000);
    assert!(speak(false, 1.5).1.len() < plain.len() * 4 / 5);
}
