//! `rulec agree`.

use super::*;

/// Fleiss's worked example as Wikipedia has it: 14 raters put 10 subjects in 5 classes, with kappa 0.210.
#[test]
fn kappa_is_that_of_the_textbook_example() {
    let subjects = [
        [0, 0, 0, 0, 14],
        [0, 2, 6, 4, 2],
        [0, 0, 3, 5, 6],
        [0, 3, 9, 2, 0],
        [2, 2, 8, 1, 1],
        [7, 7, 0, 0, 0],
        [3, 2, 6, 3, 0],
        [2, 5, 3, 2, 2],
        [6, 5, 2, 1, 0],
        [0, 2, 2, 3, 7],
    ];
    let level = |counts: &[usize; 5], rater: usize| {
        (0..5).find(|&class| rater < counts[..=class].iter().sum()).unwrap()
    };
    let version = |rater: usize| {
        let text: String = subjects.iter().map(|counts| format!("word[{}] ", level(counts, rater))).collect();
        jsonl(&format!("r{rater}/t"), Some(&format!("r{rater}")), &(text + "end"))
    };
    let desk = Desk::new();
    desk.file("all.jsonl", (0..14).map(version).collect::<String>());
    let report = desk.json("agree all.jsonl --json");
    assert!(
        (report["kappa"].as_f64().unwrap() - 0.210).abs() < 0.0005
            && (report["pairwise"].as_f64().unwrap() - 0.378).abs() < 0.0005
    );
    assert_eq!(report["cumulative"][0], serde_json::json!({"dissenting": 0, "at_least": 14, "rate": 0.1}));
}

fn three_labellers() -> Desk {
    let desk = Desk::new();
    desk.file(
        "ann.jsonl",
        jsonl("1", None, "Before dawn[3L] we[2H] packed[2H] the van")
            + &jsonl("2", None, "Only Ann[2] saw this"),
    );
    desk.file("bo.txt", "Before # dawn ///H we # packed //H the van");
    desk.file("cy.csv", "word,label\nbefore,\n\"dawn,\",major.H\nwe,major\npacked,minor.H\nthe,\nvan,\n");
    desk
}

#[test]
fn files_in_any_format_are_labellers_and_each_scale_has_its_figures() {
    let desk = three_labellers();
    let outcome = desk.run("agree ann.jsonl bo.txt cy.csv --json");
    assert!(outcome.err.contains("only ann labelled the words of 2"));
    let report: serde_json::Value = serde_json::from_str(&outcome.out).unwrap();
    let pairwise =
        ["6", "3", "2"].map(|scale| (report["scales"][scale]["pairwise"].as_f64().unwrap() * 15.0).round());
    assert_eq!(pairwise, [10.0, 12.0, 13.0]);
    assert_eq!(report["labellers"][0], serde_json::json!({"name": "ann", "junctures": 4, "accuracy": 0.75}));
    assert_eq!(report["cumulative"][1]["rate"], 0.8);
    assert_eq!(report["disputed"][0]["context"], "Before dawn we _ packed the van");
    assert!(desk.ok("agree ann.jsonl bo.txt cy.csv").contains("at least 2 agree"));
}

#[test]
fn a_merged_break_is_the_strongest_that_the_quorum_reaches() {
    let desk = three_labellers();
    desk.ok("agree ann.jsonl bo.txt cy.csv -o merged.jsonl");
    assert_eq!(
        desk.shown("merged.jsonl"),
        ["Before dawn[3H] we[2H] packed[2H] the van", "Only Ann[2] saw this"]
    );
    desk.ok("agree ann.jsonl bo.txt cy.csv -o merged.jsonl --quorum 3");
    assert_eq!(desk.shown("merged.jsonl")[0], "Before dawn[3H] we packed[2H] the van");
    desk.refuses("agree ann.jsonl bo.txt -o bo.txt", "would overwrite the input");
}

#[test]
fn columns_can_be_labellers_and_one_labeller_is_refused() {
    let desk = Desk::new();
    desk.file("a.csv", "story,word,A,B\ns,Go,1,1\ns,to,0,1\ns,bed,0,0\ns,now,1,1\n");
    assert_eq!(desk.json("agree a.csv --column A,B --json")["junctures"], 3);
    desk.refuses("agree a.csv --column A", "no text was labelled by two people");
    desk.file("flat.jsonl", jsonl("1", Some("a"), "No breaks") + &jsonl("1", Some("b"), "No breaks"));
    assert!(desk.json("agree flat.jsonl --json")["kappa"].is_null());
}
