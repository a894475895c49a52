//! The listening test: blind, shuffled, resumable, and its table.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::client::{Running, home, rulec};

/// Each clip holds its own path, so that a test can tell what it was served.
fn folders(scores: &[(&str, &str)]) -> TempDir {
    let names = ["plain", "phrased"].map(|system| (1..=4).map(move |n| format!("{system}/0{n}.wav")));
    let names: Vec<String> = names.into_iter().flatten().collect();
    home(&names.iter().map(|name| (&**name, &**name)).chain(scores.iter().copied()).collect::<Vec<_>>())
}

fn table(home: &TempDir) -> Result<Value, String> {
    let output = rulec(home, "listen plain phrased --table --json").output().unwrap();
    serde_json::from_slice(&output.stdout).map_err(|_| String::from_utf8_lossy(&output.stderr).into())
}

#[test]
fn listeners_hear_every_clip_blind_in_orders_of_their_own() {
    let test = Running::start(folders(&[]), "listen plain phrased");
    let mut orders = BTreeSet::new();
    for (listener, pronunciation) in [("민지", 3), ("=1+1", 4), ("Ann, \"B\"", 5)] {
        let mut order = Vec::new();
        while let Some(place) = test.ask("progress", json!({ "listener": listener }))["next"].as_u64() {
            assert_eq!(test.post("table", json!({ "listener": listener })).0, 403);
            let clip =
                String::from_utf8(test.post("clip", json!({ "listener": listener, "place": place })).1)
                    .unwrap();
            let scores = [pronunciation, 3, 3, if clip.starts_with("phrased") { 4 } else { 2 }];
            let progress =
                test.ask("score", json!({ "listener": listener, "place": place, "scores": scores }));
            assert_eq!(progress.as_object().unwrap().keys().count(), 3, "it names no clip");
            order.push(clip);
            assert_eq!(progress["done"], order.len());
        }
        assert_eq!(order.iter().collect::<BTreeSet<_>>().len(), 8);
        assert!(order.windows(2).all(|pair| pair[0].split('/').nth(1) != pair[1].split('/').nth(1)));
        orders.insert(order);
    }
    assert_eq!(orders.len(), 3);
    assert!(test.read("listening.csv").contains("\n'=1+1,"));
    assert_eq!(test.post("score", json!({ "listener": "x", "scores": [1, 2, 3, 6] })).0, 422);

    let table = table(&test.home).unwrap();
    assert_eq!(table, test.ask("table", json!({ "listener": " 민지" })));
    assert_eq!(table["rows"][3]["difference"], json!({ "mean": 2.0, "interval": [2.0, 2.0] }));
    assert_eq!(table["rows"][4]["second"]["mean"], 3.5);
    // Only the listeners differ here, so the interval must span theirs, however many sentences there are.
    assert_eq!(table["rows"][0]["first"], json!({ "mean": 4.0, "interval": [3.0, 5.0] }));
}

#[test]
fn a_spreadsheets_copy_gives_the_same_table() {
    let clean = "listener,system,sentence,pronunciation,intonation,speed,breaks\n\
        a,plain,01,3,3,3,2\na,phrased,01,4,3,3,5\na,plain,02,3,3,3,1\n";
    let saved = "\u{feff}Results;;\r\nNote;Listener;System;Sentence;Breaks;Pronunciation;Intonation;Speed\r\n\
        ;A;plain;1;2;3;3;3\r\n;;;;;;;\r\nloud;a;phrased;1;5,0;4;3;3\r\n;a;plain;2;1;3;3;3";
    let expected = table(&folders(&[("listening.csv", clean)])).unwrap();
    assert_eq!(
        expected["rows"][3]["first"],
        json!({ "mean": 2.0, "interval": null }),
        "half a pair is left out"
    );
    assert_eq!(table(&folders(&[("listening.csv", saved)])).unwrap(), expected);
    let message = table(&folders(&[("listening.csv", &clean.replace(",5", ",7"))])).unwrap_err();
    assert!(message.contains("listening.csv:3") && message.contains("breaks is `7`"), "{message}");
    assert!(table(&folders(&[("listening.csv", "my,own,file\n")])).unwrap_err().contains("--scores"));
}
