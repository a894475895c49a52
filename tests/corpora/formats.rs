//! JSONL, marked text, Helsinki and CoNLL-U; and every format's round trip.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use rulec::corpus::{Format, Options, Writer};

use super::*;

#[test]
fn databaker_passes_over_pinyin_and_keeps_the_last_mark_apart() {
    let clean = "000001\t小猫#1喜欢#2晒太阳#3，也爱#1睡觉#4。\n\txiao3 mao1 xi3 huan1\n000002\t他在#12008年#2搬家#4。\n\tta1 zai4\n";
    let expected = ["小猫[1]喜欢[2]晒太阳[3]，也爱[1]睡觉。", "他在[1]2008年[2]搬家。"];
    assert_eq!(read("a.txt", clean), expected);
    let typed = format!(
        "\u{feff}{}",
        clean.replace("#1", "＃１").replace("#2", " #2 ").replace("#3，", "，#3").replace('\n', "\r\n\r\n")
    );
    assert_eq!(read("a.txt", typed), expected);
    for saved in [
        clean.replace('\n', "\r"),
        clean.replace('\t', ";"),
        clean.replace('\t', " "),
        format!("Second pass\nid\ttext\n{}", clean.replace('\n', "\tchecked\n")),
    ] {
        assert_eq!(read("a.txt", &saved), expected, "{saved}");
    }
    let first = &read_with(&Options::default(), "a.txt", clean).unwrap()[0];
    assert_eq!(
        (first.id.as_deref(), first.last.as_ref().unwrap().label().as_str()),
        (Some("000001"), "sentence")
    );
    assert!(fault("a.txt", "1\t小猫#1睡觉\n2\t小狗#7叫").starts_with("2: a mark is one of #1 to #4"));
}

#[test]
fn slash_marks_carry_tones_with_or_without_spaces() {
    let expected = ["동생은[2H] 빨간 우산을[3L] 샀다."];
    assert_eq!(read("a.txt", "동생은 //H 빨간 # 우산을 ///L 샀다."), expected);
    assert_eq!(read("a.txt", "동생은／／Ｈ빨간＃우산을///L샀다///."), expected);
    assert_eq!(
        read("a.txt", "See http://a.org and/or #3 //Hello there"),
        ["See http://a.org and/or #3[2] Hello there"]
    );
}

#[test]
fn a_number_sign_in_a_word_or_a_comment_is_no_mark() {
    assert_eq!(read("a.txt", "I like C# and F# // a # lot."), ["I like C# and F#[2] a lot."]);
    assert!(fault("a.txt", "## one\nword\n# two\nword\n").contains("no breaks were found"));
}

#[test]
fn a_mark_adds_no_space_unannounced() {
    let desk = Desk::new();
    desk.file("a.jsonl", jsonl("a", None, "我买了[2]iPhone[2]手机"));
    desk.ok("convert a.jsonl --lang zh --to marks -o a.txt");
    assert_eq!(desk.shown("a.txt"), ["我买了[2]iPhone[2]手机"]);
    desk.file("b.jsonl", jsonl("b", None, "我买了[1]iPhone"));
    assert!(desk.run("convert b.jsonl --to marks").err.contains("a mark adds a space"));
}

#[test]
fn the_bars_of_phrase_are_read() {
    assert_eq!(
        read("a.txt", "When it rains | we stay, || a\\|b. ||| Yes"),
        ["When it rains[2] we stay[3], a|b[4]. Yes"]
    );
    assert!(fault("a.txt", "แมว|ชอบ|นอน|\n").contains("no breaks were found"));
}

#[test]
fn helsinki_attaches_punctuation_and_leaves_na_unlabelled() {
    let file = "<file>\t12_3_000004_000005.txt\nRain\t1\t2\t1.0\t1.9\n,\tNA\tNA\tNA\tNA\nzzt\tNA\tNA\tNA\tNA\nthen\t0\t1\t0\t1\n\
                sun\t2\t2\t2\t2\n.\tNA\tNA\tNA\tNA\n<file>\tb.txt\nYes\t1\t0\t1\t0\n";
    assert_eq!(read("dev.txt", file), ["Rain[3], zzt[?] then[1] sun.", "Yes"]);
    assert_eq!(read_with(&Options::default(), "a", file).unwrap()[0].speaker.as_deref(), Some("12"));
    assert_eq!(read("dev.txt", "Go\t1\t2\nnow\t0\t0\n\nStop\t1\t0\n"), ["Go[3] now", "Stop"]);
}

const TREE: &str = "# sent_id = s1\n# text = Later, we left.\n\
    1\tLater\tlater\tADV\t_\t_\t4\tadvmod\t_\tSpaceAfter=No|Gloss=x\n2\t,\t,\tPUNCT\t_\t_\t1\tpunct\t_\t_\n\
    3\twe\twe\tPRON\t_\t_\t4\tnsubj\t_\t_\n4\tleft\tleave\tVERB\t_\t_\t0\troot\t_\tSpaceAfter=No\n5\t.\t.\tPUNCT\t_\t_\t4\tpunct\t_\t_\n\n";

#[test]
fn conllu_takes_a_break_from_a_word_or_its_punctuation() {
    let on_word = TREE.replace("Gloss=x", "Gloss=x|Break=major.H");
    assert_eq!(read("a.conllu", &on_word), ["Later[3H], we left."]);
    assert_eq!(read("a.txt", TREE.replace("1\tpunct\t_\t_", "1\tpunct\t_\tbreak=2")), ["Later[2], we left."]);
    assert!(fault("a.conllu", TREE.replace("Gloss=x", "Break=huge")).starts_with("3: `huge` is not a break"));
    assert!(fault("a.conllu", TREE).contains("labels no breaks"));
    let desk = Desk::new();
    desk.file("a.conllu", on_word);
    assert!(
        desk.ok("convert a.conllu --to conllu")
            .contains("later\tADV\t_\t_\t4\tadvmod\t_\tBreak=major.H|SpaceAfter=No|Gloss=x")
    );
}

#[test]
fn a_broken_line_of_jsonl_is_named() {
    let good = jsonl("a", None, "One[2] two");
    for (line, cause) in [
        (r#"{"text": "a b", "breaks": [}"#, "not an utterance in JSON"),
        (r#"{"text": "a b"}"#, "no `breaks`"),
        (r#"{"text": "가 나", "breaks": [{"at": 4, "level": 2}]}"#, "counts code points"),
        (r#"{"text": "a b", "breaks": [{"at": 1, "level": 9}]}"#, "9 is not a level"),
        (
            r#"{"text": "a b", "breaks": [{"at": 1, "level": 2}, {"at": 1, "level": 3}]}"#,
            "two different breaks",
        ),
        (r#"{"text": "a b", "odds": [[1, 5, 500, 0]]}"#, "not per cent"),
    ] {
        let message = fault("a.jsonl", format!("{good}\n{line}\n"));
        assert!(message.starts_with("3: ") && message.contains(cause), "{message}");
    }
}

#[test]
fn a_legacy_encoding_must_be_named() {
    let desk = Desk::new();
    desk.file("ko.txt", encoding_rs::EUC_KR.encode("\n동생은 //H 잔다.\n").0);
    desk.refuses(
        "convert ko.txt",
        "ko.txt:2: this is not UTF-8 text; name the file's encoding with `--encoding`",
    );
    assert!(desk.ok("convert ko.txt --encoding CP949").contains("동생은 잔다."));
    desk.refuses("convert ko.txt --encoding klingon", "no encoding has this name");
    desk.file("bad.txt", b"a // b\n\xff\xff\n");
    desk.refuses("convert bad.txt --encoding gbk", "bad.txt:2: this is not GBK text");
}

#[test]
fn gzip_is_read_and_written_and_a_cut_file_is_refused() {
    let desk = Desk::new();
    desk.file("a.jsonl", jsonl("a", None, "One[2] two"));
    desk.ok("convert a.jsonl -o b.csv.gz");
    assert_eq!(desk.shown("b.csv.gz"), ["One[2] two"]);
    desk.file("c.gz", &std::fs::read(desk.path("b.csv.gz")).unwrap()[..40]);
    desk.refuses("convert c.gz", "cannot be read");
}

#[test]
fn output_never_replaces_input_and_a_failure_leaves_the_old_file() {
    let (desk, line) = (Desk::new(), jsonl("a", None, "One[2] two"));
    desk.file("a.jsonl", &line);
    desk.refuses("convert a.jsonl --to csv -o ./a.jsonl", "would overwrite the input");
    desk.file("bad.jsonl", format!("{line}{{"));
    desk.refuses("convert bad.jsonl -o a.jsonl", "bad.jsonl:2");
    assert_eq!(desk.text("a.jsonl"), line);
}

#[test]
fn what_a_format_cannot_hold_is_reported() {
    let desk = Desk::new();
    desk.file("a.jsonl", jsonl("a", None, "One[2H] two"));
    assert!(desk.run("convert a.jsonl --to databaker").err.contains("tones are left out"));
    assert!(desk.run("convert a.jsonl --to helsinki").err.contains("minor breaks are written as boundary 1"));
    desk.file("silver.jsonl", r#"{"text":"One two","odds":[[3,50,25,0]]}"#);
    assert_eq!(desk.ok("convert silver.jsonl").trim(), desk.text("silver.jsonl"));
    desk.refuses("convert silver.jsonl --to csv", "only JSONL can hold odds");
}

fn marked_text() -> impl Strategy<Value = String> {
    let join = |words: Vec<(&str, &str, &str)>, space: &str, last: &str| {
        words.iter().map(|(word, label, mark)| format!("{word}{label}{mark}{space}")).collect::<String>()
            + last
    };
    let labels = || prop::sample::select(vec!["", "", "[1]", "[2]", "[2H]", "[3L]", "[4]"]);
    let latin = prop::sample::select(vec![
        "rain", "Hal", "don't", "=SUM(A1", "a/b", "x#1", "50%", "a|b", "비가", "naïve", "NA", "7",
    ]);
    let han = prop::sample::select(vec!["小猫", "喜欢", "睡"]);
    let spaced =
        prop::collection::vec((latin, labels(), prop::sample::select(vec!["", "", ",", ".\"", ";"])), 0..8);
    let unspaced =
        prop::collection::vec((han, labels(), prop::sample::select(vec!["", "", "，", "。”"])), 0..8);
    prop_oneof![
        spaced.prop_map(move |words| join(words, " ", "end.")),
        unspaced.prop_map(move |words| join(words, "", "了。"))
    ]
}

proptest! {
    #![proptest_config(Config { cases: 150, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn every_format_gives_back_what_it_can_hold(marked in marked_text()) {
        let source = read_with(&Options::default(), "a.jsonl", jsonl("u1", None, &marked)).unwrap();
        for format in [Format::Jsonl, Format::Databaker, Format::Marks, Format::Conllu, Format::Csv, Format::Tsv, Format::Textgrid] {
            let mut bytes = Vec::new();
            Writer::new(format).write(&mut bytes, &source[0]).unwrap();
            let back = read_with(&Options { format: Some(format), ..Options::default() }, "u1", &bytes).unwrap();
            let expected = if format == Format::Databaker { marked.replace("H]", "]").replace("L]", "]") } else { marked.clone() };
            // A TextGrid's words are matched by their letters, so its breaks come before a symbol.
            let plain = |text: String| if format == Format::Textgrid { text.replace('%', "") } else { text };
            prop_assert_eq!(plain(shown(&back[0])), plain(expected), "{:?}: {}", format, String::from_utf8_lossy(&bytes));
            prop_assert_eq!((back.len(), back[0].id.as_deref()), (1, Some("u1")));
        }
    }

    #[test]
    fn no_file_makes_a_reader_panic(text in "([#/|\\\\\"',;\t\n {}:0-4a猫＃é-]|word|level|<file>|NA){0,40}") {
        for format in [Format::Jsonl, Format::Databaker, Format::Marks, Format::Helsinki, Format::Conllu, Format::Csv, Format::Textgrid] {
            for utterance in read_with(&Options { format: Some(format), ..Options::default() }, "a", &text).unwrap_or_default() {
                prop_assert!(utterance.breaks.iter().all(|found| found.at <= utterance.text.chars().count()));
                for to in [Format::Marks, Format::Databaker, Format::Helsinki, Format::Conllu, Format::Tsv, Format::Textgrid] {
                    Writer::new(to).write(&mut Vec::new(), &utterance).unwrap();
                }
            }
        }
    }
}
