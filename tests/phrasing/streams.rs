//! When a stream gives its chunks.

use rulec::runtime::Settler;
use rulec::{Level, Limits, Phraser, Stream, StreamOptions};

use crate::{pack, phraser, plain_phraser};

/// Each chunk, with how much of the text had been pushed when it came.
fn arrivals(phraser: Phraser, options: StreamOptions, text: &str) -> Vec<(String, &str)> {
    let mut stream = Stream::new(phraser, options);
    let mut found = Vec::new();
    for (at, c) in text.char_indices() {
        let end = at + c.len_utf8();
        found.extend(stream.push(&text[at..end]).into_iter().map(|chunk| (chunk.punctuated, &text[..end])));
    }
    found.extend(stream.finish().into_iter().map(|chunk| (chunk.punctuated, "finish")));
    found
}

fn looking(lookahead: usize) -> StreamOptions {
    StreamOptions { lookahead, ..StreamOptions::default() }
}

#[test]
fn a_chunk_comes_lookahead_words_after_its_juncture() {
    for (lookahead, seen) in [(0, "Yes, "), (1, "Yes, we "), (2, "Yes, we can ")] {
        let rules = "rule at_comma: must major\n when punct = comma";
        let phraser = Phraser::new(&pack("en").with_rule_text("a.rules", rules).unwrap());
        let found = arrivals(phraser, looking(lookahead), "Yes, we can go there today");
        assert_eq!(found[0], ("Yes,".to_owned(), seen));
    }
}

#[test]
fn a_sentence_comes_as_soon_as_it_has_certainly_ended() {
    let found = arrivals(plain_phraser(), looking(2), "Ask Dr. Wu. Take No. 5 etc. Go on");
    let expected = [
        ("Ask Dr. Wu.", "Ask Dr. Wu. "),
        ("Take No. 5 etc.", "Ask Dr. Wu. Take No. 5 etc. Go "),
        ("Go on", "finish"),
    ];
    assert_eq!(found, expected.map(|(chunk, seen)| (chunk.to_owned(), seen)));
}

#[test]
fn a_must_rule_that_needs_unseen_text_delays_its_juncture() {
    let rules = "rule far: must major\n when _ \"red\" [] \"fox\"";
    let phraser = Phraser::new(&pack("en").with_rule_text("a.rules", rules).unwrap());
    assert_eq!(
        arrivals(phraser, looking(0), "the red old fox ran")[0],
        ("the,".to_owned(), "the red old fox ")
    );
}

#[test]
fn text_without_spaces_streams_too() {
    let found = arrivals(phraser("zh"), looking(2), "天黑了。我们回家吧。");
    assert_eq!(found[0], ("天黑了。".to_owned(), "天黑了。我"));
}

#[test]
fn markdown_streams_within_a_line_and_within_the_limits() {
    let options = StreamOptions { markdown: true, limits: Limits::new(3, 20).unwrap(), lookahead: 1 };
    let found = arrivals(plain_phraser(), options, "# Tea\n**Boil it**, [pour](a.html) it then wait");
    let chunks: Vec<_> = found.iter().map(|(chunk, _)| chunk.as_str()).collect();
    assert_eq!(chunks, ["Tea,", "Boil it,", "pour it,", "then wait"]);
    assert_eq!(found[0].1, "# Tea\n");
    assert!(found[2].1.ends_with("then "));
}

#[test]
fn a_finished_stream_is_as_new() {
    let mut stream = Stream::new(phraser("en"), looking(2));
    let mut run = || [stream.push("One, two. Three"), stream.finish()].concat();
    assert_eq!(run(), run());
}

#[test]
fn a_lookahead_past_the_sentence_gives_the_breaks_of_whole_sentences() {
    let text =
        "When the bell rang the pupils who had been waiting outside ran in. They sat down, and waited.";
    let (mut settler, mut parts) = (Settler::new(phraser("en"), 50), Vec::new());
    settler.push(text, &mut parts);
    settler.finish(&mut parts);
    let streamed: Vec<_> =
        parts.iter().flat_map(|part| &part.breaks).map(|found| (found.level, found.ms)).collect();
    let whole: Vec<_> =
        phraser("en").phrase(text).breaks.iter().map(|found| (found.level, found.ms)).collect();
    assert!(whole.iter().any(|&(level, _)| level == Level::Sentence));
    assert_eq!(streamed, whole);
}

#[test]
fn nothing_piles_up_in_an_endless_stream() {
    for (piece, count) in
        [("word ", 400), ("字", 1000), ("x", 80_000), ("\n", 2000), ("!", 20_000), ("😀", 20_000)]
    {
        let mut stream = Stream::new(phraser("en"), looking(2));
        let given: usize = (0..count).flat_map(|_| stream.push(piece)).map(|chunk| chunk.text.len()).sum();
        assert!(given > count * piece.len() / 2, "{piece:?}: {given}");
    }
}
