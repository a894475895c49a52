//! Any text as plain text, Markdown, SSML and a stream. The first byte chooses the pack and the settings.

#![no_main]

use std::sync::LazyLock;

use rulec::pack::Folder;
use rulec::{Chunk, Engine, Limits, Notation, Pack, Phraser, Stream, StreamOptions};

const RULES: &str = "rule marked: major when _ [] and punct != none\nrule long: minor when since.words >= 3";

/// Each bundled language's spelling conventions, with no networks: those would take all of the time.
static PACKS: LazyLock<Vec<Pack>> = LazyLock::new(|| {
    let lean = |code| {
        let folder =
            Folder { manifest: Pack::bundled(code).unwrap().manifest().clone(), ..Folder::default() };
        folder.load(&[]).unwrap().with_rule_text("rules", RULES).unwrap()
    };
    Pack::bundled_codes().map(lean).collect()
});

fn rejoined(chunks: &[Chunk]) -> String {
    chunks.iter().map(|chunk| chunk.text.as_str()).collect()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&choice, text)) = bytes.split_first() else { return };
    let (choice, text) = (usize::from(choice), &*String::from_utf8_lossy(text));
    let (pack, is_markdown) = (&PACKS[choice % PACKS.len()], choice / 8 % 2 == 1);
    let limits = Limits::new(choice / 16 % 4, [250, 40, 9, 3][choice / 64]).unwrap();
    let mut phraser = Phraser::new(pack);
    let plain = if is_markdown { phraser.phrase_markdown(text) } else { phraser.phrase(text) };
    assert_eq!(rejoined(&plain.chunks(limits)), plain.text);
    for phrasing in [Some(plain), phraser.phrase_ssml(text).ok()].into_iter().flatten() {
        phrasing.marks(Notation::Numbers);
        phrasing.punctuated();
        for document in phrasing.ssml(Engine::default()).into_iter().flatten() {
            phraser.phrase_ssml(&document).expect("written SSML can be read");
        }
    }

    let options = StreamOptions { lookahead: choice % 3, markdown: is_markdown, limits };
    let stream = |pieces: Vec<&str>| {
        let mut stream = Stream::new(Phraser::new(pack), options);
        let mut chunks: Vec<Chunk> = pieces.into_iter().flat_map(|piece| stream.push(piece)).collect();
        chunks.extend(stream.finish());
        chunks
    };
    assert_eq!(stream(vec![text]), stream(text.split_inclusive(|_| true).collect()));
});
