//! What holds for any text, on seeded random ones.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use rulec::runtime::{Markdown, Passages};
use rulec::{Chunk, Engine, Level, Limits, Notation, Options, Stream, StreamOptions};
use unicode_segmentation::UnicodeSegmentation;

use crate::{pack, phraser, without_space, xml_text};

const WORDS: &[&str] = &[
    "the",
    "storm",
    "passed",
    "and",
    "When",
    "They",
    "crews",
    "went",
    "Dr.",
    "etc.",
    "K.",
    "No.",
    "don't",
    "'s",
    "n't",
    "far-off",
    "dogs'",
    "cannot",
    "학교에",
    "갔다",
    "라고",
    "我们",
    "图书馆",
    "ไปโรงเรียน",
    "จันทร์",
    "ๆ",
    "พ.ศ.",
    "στην",
    "πόλη",
    "<b>",
    "&amp;",
    "]]>",
    "$",
    "%",
    "1",
    "**",
    "`",
    "[a](b)",
    "#",
];
const WHOLES: &[&str] = &[
    "3.25",
    "1,200",
    "10:30",
    "1.5~2.5",
    "10\u{202f}000",
    "https://example.net/a,b.c?d=e;f",
    "a.b@example.net",
    "👩🏽‍🚀",
    "🇬🇷",
    "e\u{301}",
    "\u{1112}\u{1161}\u{11ab}",
];
const GAPS: &[&str] = &[
    " ", " ", " ", " ", " ", "", ", ", ". ", "? ", "。", "，", "\n", "\r\n", "\n\n", " \"", ".\" ", " (",
    ") ", " — ", "... ", "-", "'", " < ", "\n- ", "\t", "\u{0}", "\u{feff}", "\u{301}", " | ",
];

fn text() -> impl Strategy<Value = String> {
    let word = prop_oneof![
        8 => select(WORDS).prop_map(str::to_owned),
        1 => select(WHOLES).prop_map(str::to_owned),
        1 => any::<char>().prop_map(String::from),
    ];
    let pairs = prop::collection::vec((word, select(GAPS)), 0..50);
    pairs.prop_map(|pairs| pairs.iter().flat_map(|(word, gap)| [word.as_str(), gap]).collect())
}

fn language() -> impl Strategy<Value = &'static str> {
    select(&["en", "en", "ko", "zh", "th", "el"][..])
}

fn limits() -> impl Strategy<Value = (usize, usize)> {
    (0..30_usize, 1..80_usize).prop_map(|(min, max)| (min.min(max), max))
}

fn check_chunks(chunks: &[Chunk], text: &str, max: usize) {
    assert_eq!(chunks.iter().map(|chunk| chunk.text.as_str()).collect::<String>(), text);
    for chunk in chunks {
        assert_eq!(text[chunk.bytes.clone()], chunk.text);
        assert_eq!(
            text.chars().skip(chunk.chars.start).take(chunk.chars.len()).collect::<String>(),
            chunk.text
        );
        assert!((1..=max).contains(&chunk.chars.len()) && chunk.punctuated.chars().count() <= max);
    }
}

/// The text in pieces of the given lengths, over and over.
fn pieces(text: &str, lengths: &[usize]) -> Vec<String> {
    let mut chars = text.chars();
    let pieces = lengths.iter().cycle().map(|&length| chars.by_ref().take(length).collect::<String>());
    pieces.take_while(|piece| !piece.is_empty()).collect()
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn chunks_rejoin_and_keep_under_the_cap(code in language(), text in text(), (min, max) in limits()) {
        check_chunks(&phraser(code).phrase(&text).chunks(Limits::new(min, max).unwrap()), &text, max);
    }

    #[test]
    fn a_stream_is_the_same_however_it_was_cut(
        code in language(), text in text(), (min, max) in limits(), lookahead in 0..4_usize, markdown: bool,
        lengths in prop::collection::vec(1..12_usize, 1..6),
    ) {
        let options = StreamOptions { lookahead, markdown, limits: Limits::new(min, max).unwrap() };
        let mut stream = Stream::new(phraser(code), options);
        let whole = [stream.push(&text), stream.finish()].concat();
        let mut cut: Vec<Chunk> = pieces(&text, &lengths).iter().flat_map(|piece| stream.push(piece)).collect();
        cut.extend(stream.finish());
        prop_assert_eq!(&cut, &whole);
        check_chunks(&whole, &if markdown { Markdown::spoken(&text) } else { text }, max);
    }

    #[test]
    fn no_break_falls_inside_a_number_an_address_or_a_grapheme(
        code in language(), before in text(), whole in select(WHOLES), after in text(), lookahead in 0..3_usize,
    ) {
        let text = format!("{before} {whole} {after}");
        let inside = before.len() + 2..before.len() + 1 + whole.len();
        let mut phraser = phraser(code);
        phraser.set_options(Options { rate: 0.2, rules_only: false }).unwrap();
        let phrasing = phraser.phrase(&text);
        let mut stream = Stream::new(phraser, StreamOptions { lookahead, ..StreamOptions::default() });
        let chunks = [stream.push(&text), stream.finish(), phrasing.chunks(Limits::new(0, 70).unwrap())].concat();
        let graphemes: Vec<usize> = text.grapheme_indices(true).map(|(at, _)| at).chain([text.len()]).collect();
        for found in &phrasing.breaks {
            prop_assert!(!inside.contains(&found.at) && graphemes.contains(&found.at), "{} in {text:?}", found.at);
        }
        prop_assert!(chunks.iter().all(|chunk| !inside.contains(&chunk.bytes.end)));
    }

    #[test]
    fn ssml_is_well_formed_and_keeps_the_text(
        code in language(), text in text(), engine in select(&Engine::ALL[..]), times in select(&[1, 1, 1, 30][..]),
    ) {
        let text = text.replace(['\u{fffe}', '\u{ffff}'], "").repeat(times);
        let documents = phraser(code).phrase(&text).ssml(engine).unwrap();
        let spoken: String = documents.iter().map(|document| xml_text(document)).collect();
        prop_assert_eq!(without_space(&spoken), without_space(&text));
        prop_assert!(engine != Engine::Google || documents.iter().all(|document| document.len() <= 5000));
    }

    #[test]
    fn ssml_input_keeps_its_tags_whole(
        code in language(), texts in [text(), text(), text()], name in select(&["sub", "emphasis", "s", "voice"][..]),
    ) {
        let texts = texts.map(|text| text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " "));
        let [a, b, c] = texts.each_ref().map(quick_xml::escape::escape);
        let ssml = format!("<speak>{a}<{name} x=\"a, b. c\">{b}</{name}>{c}</speak>");
        let document = phraser(code).phrase_ssml(&ssml).unwrap().ssml(Engine::W3c).unwrap().remove(0);
        prop_assert_eq!(without_space(&xml_text(&document)), without_space(&texts.concat()));
        let element = document.split_once(&format!("<{name} x=\"a, b. c\">")).unwrap().1;
        prop_assert!(name != "sub" || !element.split_once("</sub>").unwrap().0.contains("<break"), "{document}");
    }

    #[test]
    fn punctuating_only_adds_commas_and_never_doubles_one(code in language(), text in text()) {
        let punctuated = phraser(code).phrase(&text).punctuated();
        let mut given = text.chars().filter(|c| !c.is_whitespace()).peekable();
        let mut previous = ' ';
        for c in punctuated.chars().filter(|c| !c.is_whitespace()) {
            if given.next_if_eq(&c).is_none() {
                prop_assert!(",，".contains(c) && !",，?。—".contains(previous), "{punctuated:?}");
            }
            previous = c;
        }
        prop_assert_eq!(given.next(), None);
    }

    #[test]
    fn a_faster_rate_never_gives_more_breaks(code in language(), text in text(), slow in 0.1..3.0_f32, more in 1.0..3.0_f32) {
        let mut phraser = phraser(code);
        let mut counts = |rate| {
            phraser.set_options(Options { rate, rules_only: false }).unwrap();
            let breaks = phraser.phrase(&text).breaks;
            Level::ALL.map(|level| breaks.iter().filter(|found| found.level >= level).count())
        };
        let (slow, fast) = (counts(slow), counts(slow * more));
        prop_assert!(slow.iter().zip(fast).all(|(&slow, fast)| fast <= slow), "{slow:?} {fast:?}");
    }
}

proptest! {
    #![proptest_config(Config { cases: 6, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn passages_give_the_result_of_the_whole(code in language(), texts in prop::collection::vec(text(), 200), length in 1..5000_usize) {
        let (text, mut phraser) = (texts.concat(), phraser(code));
        let mut passages = Passages::new(&pack(code));
        let mut all: Vec<_> = pieces(&text, &[length]).iter().flat_map(|piece| passages.push(piece)).collect();
        all.push(passages.finish());
        prop_assert!(all.len() > 1);
        let marks: String = all.into_iter().map(|passage| phraser.phrase_passage(passage).marks(Notation::Pack)).collect();
        prop_assert!(marks == phraser.phrase(&text).marks(Notation::Pack));
    }
}
