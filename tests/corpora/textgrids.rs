//! TextGrids: their syntax, break tiers, and labels from silences.

use rulec::corpus::textgrid::{Silences, TextGrid};

use super::*;

const WORDS: &[(f64, &str)] = &[
    (0.2, ""),
    (0.5, "when"),
    (0.9, "asked"),
    (1.2, "sil"),
    (1.4, "she"),
    (1.43, "sp"),
    (1.9, "left"),
    (2.2, ""),
];

#[test]
fn short_long_and_utf16_forms_read_alike() {
    let short = grid(&[("words", WORDS), ("*notes", &[(1.0, "a \"\"quoted\"\"\nline = [3]")])]);
    let parsed = TextGrid::parse(&short, "a").unwrap();
    assert_eq!(parsed.tiers[1].entries[0].text, "a \"quoted\"\nline = [3]");
    let mut long = Vec::new();
    parsed.write(&mut long).unwrap();
    let long = String::from_utf8(long).unwrap();
    assert_eq!(TextGrid::parse(&long, "a").unwrap(), parsed);
    let utf16: Vec<u8> =
        format!("\u{feff}{}", long.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_be_bytes).collect();
    for form in [short.into_bytes(), long.into_bytes(), utf16] {
        assert_eq!(read("a.TextGrid", form), ["when asked[3] she left"]);
    }
}

#[test]
fn a_damaged_grid_is_refused_with_its_line() {
    let whole = grid(&[("words", WORDS)]);
    assert!(fault("a.TextGrid", &whole[..whole.len() - 12]).contains("cut short"));
    assert!(fault("a.TextGrid", whole.replace("\n8\n", "\n7\n")).contains("more here than the sizes"));
    assert_eq!(
        fault("a.TextGrid", whole.replace("0.5\n0.9", "0.5\n0.1")),
        "20: time runs backwards at 0.5 s in the tier `words`"
    );
    assert!(fault("a.TextGrid", grid(&[("phones", WORDS)])).contains("name one of `phones` with `--tier`"));
}

#[test]
fn a_break_tier_wins_over_silences_and_takes_its_tones() {
    let breaks: &[_] = &[(0.51, "3-"), (0.9, "1p"), (1.41, "4"), (1.9, "4")];
    let tones: &[_] = &[(0.3, "H*"), (0.5, "H-"), (1.4, "L-L%")];
    assert_eq!(
        read("a.TextGrid", grid(&[("Words", WORDS), ("*tones", tones), ("*Breaks", breaks)])),
        ["when[2H] asked[1] she[3L] left"]
    );
    let korean: &[_] = &[(0.4, "동생은"), (0.8, "우산을"), (1.2, "샀다")];
    assert_eq!(
        read("a.TextGrid", grid(&[("word", korean), ("break index", &[(0.4, "2"), (0.8, "1"), (1.2, "3")])])),
        ["동생은[2] 우산을[2L] 샀다"]
    );
    assert!(
        fault("a.TextGrid", grid(&[("words", WORDS), ("*breaks", &[(0.5, "1"), (0.52, "4")])]))
            .contains("a second break")
    );
}

#[test]
fn transcripts_give_the_text_and_every_mismatch_is_reported() {
    let desk = Desk::new();
    for name in ["a", "b", "c"] {
        desk.file(
            &format!("voice/ann/{name}.TextGrid"),
            grid(&[("words", WORDS)])
                .replace("\"asked\"", if name == "c" { "\"<unk>\"" } else { "\"asked\"" }),
        );
    }
    desk.file("voice/ann/a.txt", "\u{feff}When asked, “she” left.\r\n");
    desk.file("voice/ann/b.lab", "When told, she left.");
    desk.file("voice/ann/c.lab", "When re-examined, she left.");
    desk.file("voice/ann/d.TextGrid", "not a grid");
    desk.file("voice/ann/._a.TextGrid", [0, 5, 22]);
    let outcome = desk.run("convert voice -o out.jsonl");
    assert_eq!(outcome.code, 1);
    assert!(
        outcome.err.contains("b.TextGrid: word 2 is `asked` here but `told,` in its transcript"),
        "{}",
        outcome.err
    );
    assert!(
        outcome.err.contains("d.TextGrid: this is not a TextGrid")
            && outcome.err.contains("2 utterances converted, 2 left out")
    );
    assert_eq!(desk.shown("out.jsonl"), ["When asked[3], “she” left.", "When re-examined[3], she left."]);
    assert!(
        desk.text("out.jsonl").starts_with(r#"{"id":"a","speaker":"ann","#)
            && desk.text("out.jsonl").contains(r#""ms":300"#)
    );
    desk.refuses("convert voice/ann/a.TextGrid -o voice/ann/a.txt", "would overwrite the input");
    desk.refuses("convert voice --to textgrid -o voice/ann", "would overwrite the input");
}

#[test]
fn transcripts_may_be_listed_in_one_file_and_thresholds_given() {
    let desk = Desk::new();
    desk.file("grids/a.TextGrid", grid(&[("words", WORDS)]));
    desk.file("metadata.csv", "a|When asked 2 left|When asked, she left!\n");
    desk.ok("convert grids --transcripts metadata.csv --min-silence 20 --major-silence 400 -o out.jsonl");
    assert_eq!(desk.shown("out.jsonl"), ["When asked[2], she[2] left!"]);
}

#[test]
fn speakers_who_share_a_file_name_keep_their_own_transcripts() {
    let desk = Desk::new();
    for speaker in ["ann", "bo"] {
        desk.file(&format!("grids/{speaker}/a.TextGrid"), grid(&[("words", WORDS)]));
    }
    let said = [("ann", "When asked, she left!"), ("bo", "When asked she left.")];
    desk.file("texts.jsonl", said.map(|(speaker, text)| jsonl("a", Some(speaker), text)).concat());
    desk.ok("convert grids --transcripts texts.jsonl -o out.jsonl");
    assert_eq!(desk.shown("out.jsonl"), ["When asked[3], she left!", "When asked[3] she left."]);
    desk.file("texts.jsonl", said.map(|(_, text)| jsonl("a", None, text)).concat());
    desk.refuses("convert grids --transcripts texts.jsonl", "2 listed utterances have this id");
}

#[test]
fn the_threshold_falls_between_two_clusters_and_never_splits_one() {
    let threshold = |lengths: &mut dyn Iterator<Item = u32>| {
        let mut silences = Silences::default();
        lengths.for_each(|ms| silences.add(ms));
        silences.threshold()
    };
    let two = threshold(&mut (50..85).chain(150..260).chain([4000]));
    assert!((85..=150).contains(&two.ms) && two.clusters.unwrap()[0].0 == 35, "{two:?}");
    for one in [threshold(&mut (150..900)), threshold(&mut (80..130)), threshold(&mut [30, 300].into_iter())]
    {
        assert_eq!((one.ms, one.clusters), (50, None));
    }
}

#[test]
fn a_folder_gets_a_file_an_utterance_whatever_their_ids() {
    let desk = Desk::new();
    desk.file(
        "a.jsonl",
        [
            jsonl("../up", None, "One[2] two"),
            jsonl("x", None, "Three[3], four"),
            jsonl("x", None, "Five six"),
        ]
        .concat(),
    );
    desk.ok("convert a.jsonl --to textgrid -o grids");
    assert_eq!(desk.shown("grids"), ["One[2] two", "Three[3], four", "Five six"]);
    assert_eq!(std::fs::read_dir(desk.path("")).unwrap().count(), 2);
    desk.refuses("convert a.jsonl --to textgrid", "give `-o FOLDER`");
}
