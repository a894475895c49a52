//! Scores: the papers' own tables, `rulec eval` and `rulec audit`.

use rulec::eval::{Class, Confusion, Counts, bootstrap, chart};
use rulec::text::Level;

use super::*;

fn confusion<const N: usize>(matrix: [[u64; N]; N]) -> Confusion {
    let mut confusion = Confusion::default();
    for (row, gold) in matrix.iter().zip(Level::ALL) {
        row.iter()
            .zip(Level::ALL)
            .for_each(|(&count, predicted)| confusion.add(gold.into(), predicted.into(), count));
    }
    confusion
}

/// The paper prints naive Bayes's last TP rate as 76.7; its own matrix gives 76.4.
#[test]
fn table_7_of_zervas_follows_from_its_table_6() {
    let models = [
        (
            [[1358, 155, 11, 0], [131, 4359, 123, 27], [22, 329, 943, 75], [4, 61, 89, 1477]],
            [2.0, 12.0, 2.9, 1.4],
            [89.1, 93.9, 68.9, 90.5],
        ),
        (
            [[1312, 192, 10, 10], [283, 4115, 143, 99], [36, 757, 470, 107], [10, 149, 226, 1246]],
            [4.3, 24.3, 4.9, 2.9],
            [86.1, 88.7, 34.3, 76.4],
        ),
        (
            [[1318, 176, 30, 0], [208, 3919, 428, 85], [32, 464, 666, 208], [6, 121, 174, 1329]],
            [3.2, 16.8, 8.1, 3.9],
            [86.5, 84.5, 48.6, 81.5],
        ),
        (
            [[1306, 194, 24, 0], [178, 4252, 204, 6], [14, 551, 735, 69], [2, 127, 238, 1264]],
            [2.5, 19.3, 6.0, 1.0],
            [85.7, 91.6, 53.7, 77.5],
        ),
    ];
    for (matrix, false_positives, true_positives) in models {
        let confusion = confusion(matrix);
        for (i, class) in confusion.classes().iter().enumerate() {
            assert!(
                (confusion.false_positive_rate(class) - false_positives[i]).abs() <= 0.1,
                "{matrix:?} {class}"
            );
            assert!(
                (confusion.counts(class).recall() - true_positives[i]).abs() <= 0.1,
                "{matrix:?} {class}"
            );
        }
    }
}

#[test]
fn deletions_substitutions_and_insertions_are_told_apart() {
    let confusion = confusion([[70, 4, 1], [3, 10, 2], [1, 1, 8]]);
    let errors = confusion.errors();
    assert_eq!((errors.breaks_correct(), errors.junctures_correct()), (72.0, 88.0));
    assert_eq!(
        (errors.false_insertions(), errors.false_insertions_per_break(), errors.adjusted_score()),
        (5.0, 20.0, 0.52)
    );
    assert_eq!(confusion.counts(&Class::from(Level::Word)), Counts { hit: 10, gold: 15, predicted: 15 });
}

#[test]
fn an_interval_holds_its_figure_and_narrows_with_more_data() {
    let units = |n: u64| (0..n).map(|i| Counts { hit: i % 2, gold: 1, predicted: 1 }).collect::<Vec<_>>();
    let ([low, high], [closer_low, closer_high]) = (bootstrap::f1(&units(100)), bootstrap::f1(&units(1000)));
    assert!((38.0..42.0).contains(&low) && (58.0..62.0).contains(&high), "{low} {high}");
    assert!((46.0..48.0).contains(&closer_low) && (52.0..54.0).contains(&closer_high));
}

#[test]
fn predictions_are_scored_on_every_scale_whatever_their_format() {
    let desk = Desk::new();
    desk.file(
        "gold.jsonl",
        jsonl("a", None, "When asked[3H], she said[2L] that well-made boats[2H] last[2H] long."),
    );
    desk.file("theirs.txt", "when asked ///L she // said that well-made boats //H last /// long ///");
    let report = desk.json("eval gold.jsonl theirs.txt --json");
    assert_eq!(
        (&report["junctures"], &report[">=2 all"]["f1"], &report[">=3 all"]["precision"]),
        (&8.into(), &75.0.into(), &50.0.into())
    );
    assert_eq!(report[">=2 bare"]["breaks"], 3);
    let correct = |scale: &str| report["scales"][scale]["junctures_correct"].as_f64().unwrap();
    assert_eq!([correct("6 all"), correct("3 all"), correct("2 all")], [50.0, 62.5, 75.0]);
    assert_eq!(report["scales"]["3 all"]["confusion"], serde_json::json!([[3, 1, 0], [1, 1, 1], [0, 0, 1]]));
    assert!(desk.ok("eval gold.jsonl theirs.txt").contains(">=2 all     75.0   75.0   75.0"));
    desk.file("other.txt", "when told // she said");
    desk.refuses("eval gold.jsonl other.txt", "has other words than a of gold.jsonl");
    desk.file("empty.jsonl", "");
    desk.refuses("eval gold.jsonl empty.jsonl", "ends before a");
    desk.refuses("eval empty.jsonl empty.jsonl", "no juncture to score");
    desk.refuses("eval gold.jsonl theirs.txt --curve c.svg", "have no `odds`");
}

const RULES: &str =
    "rule before_but: major\n  when _ \"but\"\nrule keep_the: must at most word\n  when \"the\" _\n";

#[test]
fn a_pack_scores_as_its_own_output_does() {
    let desk = Desk::new();
    let texts = [
        "We rang the bell[3] but nobody came[3]. So[2] we left.",
        "After the long winter[2] the river rose[3], and the old bridge fell.",
    ];
    desk.file("gold.jsonl", texts.map(|text| jsonl("a", None, text)).concat());
    desk.file("out.jsonl", desk.ok("phrase gold.jsonl --lang en --from jsonl --to jsonl"));
    let (direct, piped) = (
        desk.json("eval gold.jsonl --lang en --json --curve c.svg"),
        desk.json("eval gold.jsonl out.jsonl --lang en --json"),
    );
    assert_eq!(direct, piped);
    assert!(direct[">=2 all"]["f1"].as_f64().unwrap() > 40.0);
    assert!(
        desk.text("c.svg").starts_with("<svg")
            && desk.text("c.svg").contains("minor or more, no punctuation")
    );
    desk.refuses("eval gold.jsonl --lang en --curve gold.jsonl", "would overwrite the input");
    desk.file("tags.rules", "rule a: minor when NOUN _\n");
    desk.refuses("eval gold.jsonl --rules tags.rules", "these rules test tags");
    desk.refuses("eval gold.jsonl --lang en --rate 0", "the rate is 0");
    desk.refuses("explain --lang en --text Hi --rate 500", "the rate is 500");
    desk.file("notes.rules", "# Mine\n");
    desk.refuses("eval gold.jsonl --lang en --curve notes.rules", "is another kind of file");
    desk.refuses("convert gold.jsonl -o gold.xlsx", "write a .csv");
}

#[test]
fn an_audit_puts_labels_against_a_must_rule_first() {
    let desk = Desk::new();
    desk.file("my.rules", RULES);
    let texts = ["We slept. Then we ate.", "We rang the[3] bell[3] but nobody came.", "A gar[2]den grew."];
    desk.file(
        "gold.jsonl",
        texts.iter().zip(["a", "b", "c"]).map(|(text, id)| jsonl(id, None, text)).collect::<String>(),
    );
    let findings = &desk.json("audit gold.jsonl --rules my.rules --json")["findings"];
    let summary: Vec<_> = findings
        .as_array()
        .unwrap()
        .iter()
        .map(|f| format!("{} {} {}", f["id"], f["at"], f["reason"]).replace('"', ""))
        .collect();
    assert_eq!(summary, ["b 11 must", "c 5 inside_word", "a 8 sentence_end"]);
    let outcome = desk.run("audit gold.jsonl --rules my.rules --strict");
    assert_eq!(outcome.code, 1);
    assert!(outcome.out.starts_with("gold.jsonl:2: b: We rang the _ bell but nobody came.\n    labelled major, but the rule `keep_the`"), "{}", outcome.out);
}

#[test]
fn a_name_in_a_chart_stays_text() {
    let svg = chart::bars(
        "<b> & co",
        "F1",
        &[chart::Bar { name: "<script>".into(), value: 61.0, interval: Some([58.0, 64.0]) }],
    )
    .unwrap();
    assert!(
        svg.contains("&lt;script&gt;")
            && svg.contains("&amp; co")
            && svg.contains("61.0")
            && !svg.contains("<script>")
    );
}

#[test]
fn a_corpus_of_pauses_does_not_deny_the_minor_breaks_of_korean_rules() {
    let desk = Desk::new();
    desk.file(
        "gold.jsonl",
        jsonl("a", None, "어제 저녁에 동생은 새로 산 우산을 들고 나갔지만[3], 비는 끝내 오지 않았다."),
    );
    let report = desk.json("eval gold.jsonl --lang ko --json");
    assert!(report[">=2 all"]["predicted"].as_u64() > report[">=3 all"]["predicted"].as_u64());
    assert_eq!(report["scales"]["2 all"]["labels"][1]["predicted"], report[">=3 all"]["predicted"]);
}
