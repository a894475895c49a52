//! Marks, commas, SSML and chunks, and the speaking rate.

use rulec::{Engine, Level, Limits, Notation, Options, SsmlOptions};

use crate::{phraser, plain_phraser};

const TEXT: &str = "Wait, he said then left. \"Go.\"";

fn chunks(text: &str, min: usize, max: usize) -> Vec<String> {
    let chunks = plain_phraser().phrase(text).chunks(Limits::new(min, max).unwrap());
    chunks.into_iter().map(|chunk| chunk.punctuated).collect()
}

#[test]
fn marks_follow_closing_punctuation_and_numbers_the_word() {
    let phrasing = plain_phraser().phrase(TEXT);
    assert_eq!(phrasing.marks(Notation::Pack), "Wait, || he said || then left. ||| \"Go.\"");
    assert_eq!(phrasing.marks(Notation::Numbers), "Wait#3, he said#3 then left#4. \"Go#4.\"");
    assert_eq!(plain_phraser().phrase("a | b").marks(Notation::Pack), "a \\| b");
    assert_eq!(plain_phraser().phrase("a#1").marks(Notation::Numbers), "a\\#1#4");
}

#[test]
fn a_comma_is_added_only_where_there_is_no_mark() {
    assert_eq!(plain_phraser().phrase(TEXT).punctuated(), "Wait, he said, then left. \"Go.\"");
    assert_eq!(phraser("zh").phrase("你好\n\n再见").punctuated(), "你好，\n\n再见");
}

#[test]
fn each_engine_gets_what_it_accepts() {
    let phrasing = plain_phraser().phrase_ssml("<speak>A <break time=\"30s\"/>b then c</speak>").unwrap();
    let ms = phrasing.breaks[1].ms;
    let ssml =
        |engine: Engine| phrasing.ssml(engine).unwrap().remove(0).replace(&format!("\"{ms}ms"), "\"Nms");
    let head = r#"xmlns="http://www.w3.org/2001/10/synthesis" xml:lang="en"#;
    assert_eq!(
        ssml(Engine::Espeak),
        r#"<speak>A <break time="30000ms"/>b<break time="Nms"/> then c</speak>"#
    );
    assert_eq!(ssml(Engine::Polly), r#"<speak>A <break time="10000ms"/>b<break time="Nms"/> then c</speak>"#);
    assert_eq!(
        ssml(Engine::W3c),
        format!(
            r#"<speak version="1.1" {head}">A <break time="30s"/>b<break strength="medium" time="Nms"/> then c</speak>"#
        )
    );
    assert_eq!(
        ssml(Engine::Azure),
        format!(
            r#"<speak version="1.0" {head}-US"><voice name="en-US-JennyNeural">A <break time="20000ms"/>b<break time="Nms"/> then c</voice></speak>"#
        )
    );
    let weak = plain_phraser().phrase("a; b").ssml(Engine::Rhvoice).unwrap().remove(0);
    assert!(weak.contains("strength=\"medium\""), "{weak}");
    assert_eq!(
        plain_phraser().phrase("[[a]]").ssml(Engine::Espeak).unwrap(),
        ["<speak>[\u{2060}[a]]</speak>"]
    );
    let voice = Some("x\"><y".to_owned());
    assert!(
        phrasing.ssml(SsmlOptions { engine: Engine::Google, voice }).unwrap()[0]
            .contains("\"x&quot;&gt;&lt;y\"")
    );
}

#[test]
fn long_ssml_is_split_to_the_engines_limit() {
    let phrasing =
        plain_phraser().phrase(&format!("{} {}", "Café & thé, then more. ".repeat(300), "x&".repeat(3000)));
    for document in phrasing.ssml(Engine::Google).unwrap() {
        assert!(document.len() <= 5000);
    }
    for document in phrasing.ssml(Engine::Polly).unwrap() {
        assert!(document.chars().count() <= 6000 && crate::xml_text(&document).chars().count() <= 3000);
    }
    assert_eq!(phrasing.ssml(Engine::W3c).unwrap().len(), 1);
}

#[test]
fn a_short_chunk_joins_its_neighbour_with_a_comma() {
    assert_eq!(chunks(TEXT, 0, 99), ["Wait,", "he said,", "then left.", "\"Go.\""]);
    assert_eq!(chunks(TEXT, 12, 99), ["Wait, he said, then left. \"Go.\""]);
    let text = "We walked all day then slept. We rose at six the next day.";
    assert_eq!(chunks(text, 15, 99), ["We walked all day, then slept.", "We rose at six the next day."]);
}

#[test]
fn a_long_stretch_is_cut_at_its_likeliest_juncture() {
    let mut phraser = phraser("en");
    phraser.set_options(Options { rate: 10.0, rules_only: false }).unwrap();
    let phrasing = phraser.phrase("The boats stayed in the harbour because the wind was too strong");
    let chunks = phrasing.chunks(Limits::new(0, 50).unwrap());
    assert_eq!(chunks[0].text, "The boats stayed in the harbour ");
}

#[test]
fn limits_and_rates_are_checked() {
    assert!(Limits::new(0, 0).is_err() && Limits::new(9, 8).is_err());
    for rate in [0.0, -1.0, 11.0, f32::NAN] {
        assert!(phraser("en").set_options(Options { rate, rules_only: false }).is_err());
    }
}

const LONG: &str = "After the long winter had ended the farmers who lived along the river began to repair the \
    fences that the floods had carried away and their children were sent into the hills with the sheep because \
    nobody else could be spared for the work until the middle of the summer.";

#[test]
fn a_faster_rate_has_fewer_breaks_and_shorter_pauses() {
    let mut phraser = phraser("en");
    let mut at = |step: i32| {
        phraser.set_options(Options { rate: 1.05_f32.powi(step), rules_only: false }).unwrap();
        let phrasing = phraser.phrase(LONG);
        (
            phrasing.breaks.len(),
            phrasing.breaks.iter().map(|found| found.ms).sum::<u32>(),
            phrasing.last.unwrap().ms,
        )
    };
    let all: Vec<_> = (-20..=20).map(&mut at).collect();
    for pair in all.windows(2) {
        assert!(pair[1].0 <= pair[0].0 && pair[1].1 <= pair[0].1, "{pair:?}");
        assert!(pair[1].2 <= pair[0].2 && pair[1].2 * 100 >= pair[0].2 * 93, "{pair:?}");
    }
    assert!(all[0].0 > all[40].0);
}

#[test]
fn the_rate_leaves_must_breaks_alone() {
    let mut phraser = plain_phraser();
    let normal = phraser.phrase("he ate then left").breaks;
    assert_eq!(normal[0].level, Level::Major);
    for rate in [0.1, 0.5, 2.0, 10.0] {
        phraser.set_options(Options { rate, rules_only: false }).unwrap();
        assert_eq!(phraser.phrase("he ate then left").breaks, normal);
    }
}

#[test]
fn a_written_break_ends_even_a_short_chunk() {
    let ssml = r#"<speak>Sit up very straight now. Wait.<break time="5s"/> Go.</speak>"#;
    let chunks = plain_phraser().phrase_ssml(ssml).unwrap().chunks(Limits::new(20, 250).unwrap());
    assert_eq!((chunks[0].punctuated.as_str(), chunks[0].ms), ("Sit up very straight now. Wait.", 5000));
}

#[test]
fn split_documents_keep_the_lexicon_and_play_a_clip_once() {
    let (talk, bell) = ("Hello there. ".repeat(140), "A bell rings. ".repeat(10));
    let ssml = format!(r#"<speak><lexicon uri="a.pls"/>{talk}<audio src="b.wav">{bell}</audio></speak>"#);
    let documents = plain_phraser().phrase_ssml(&ssml).unwrap().ssml(Engine::Google).unwrap();
    assert!(
        documents.len() > 1 && documents.iter().all(|document| document.matches("<lexicon").count() == 1)
    );
    assert_eq!(documents.concat().matches("<audio").count(), 1);
}

#[test]
fn azure_is_sent_no_text_outside_a_voice() {
    let written = |text: &str| {
        let ssml = format!(r#"<speak><voice name="a">Yes.</voice>{text}</speak>"#);
        plain_phraser().phrase_ssml(&ssml).unwrap().ssml(Engine::Azure)
    };
    assert!(written(" ").is_ok() && written(" No.").is_err());
}
