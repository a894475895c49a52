//! Sentences, words, punctuation and syllables from raw text.

use rulec::text::{Kind, LONGEST_SENTENCE, Orthography, Punct, Sentence, Splitter, Word};
use unicode_normalization::UnicodeNormalization;

use crate::pack;

fn split(code: &'static str, text: &str) -> Vec<Sentence> {
    pack(code).splitter().split(text)
}

fn words(code: &'static str, text: &str) -> Vec<Word> {
    split(code, text).into_iter().flat_map(|sentence| sentence.words).collect()
}

/// The words, with `+` at a bound juncture.
fn spelled(code: &'static str, text: &str) -> String {
    let mut out = String::new();
    for sentence in split(code, text) {
        for (word, juncture) in sentence.words.iter().zip(&sentence.junctures) {
            out.extend([sentence.spelling(word), if juncture.bound { "+" } else { " " }]);
        }
    }
    out.trim_end().to_owned()
}

#[test]
fn sentences_end_where_a_reader_ends_them() {
    for (code, marked) in [
        ("en", "Call Dr. Oyelaran at noon. ‖He is expecting you."),
        ("en", "call mr. hale. ‖he knows"),
        ("en", "It was signed by T. R. Velasco and Ines M. Roy."),
        ("en", "Bring pens, ink, etc. ‖Paper is provided."),
        ("en", "Bring pens, ink, etc. if you have any."),
        ("en", "We meet at 9 a.m. Tuesday in room No. 4."),
        ("en", "She moved to the U.K. ‖They stayed with the U.S. Navy."),
        ("en", "He lives on Alder St. ‖The shop is near St. Anne's."),
        ("en", "So did I. ‖Marta left."),
        ("en", "The answer was no. ‖Nobody argued."),
        ("en", "It weighs 3.5. ‖Lift it gently."),
        ("en", "\"Are you sure?\" she asked. ‖\"Quite.\" ‖(He was not.) ‖Rain fell."),
        ("en", "Well... maybe not... ‖Who knows?! ‖Not me"),
        ("en", "See docs.example.net/faq.html. ‖Or mail a.b@example.net."),
        ("en", "It broke.‖Nobody came."),
        ("en", "A title\n \n‖A line that is\nwrapped in the\r\nmiddle."),
        ("en", "Pack these:\n‖- a torch\n‖- a map"),
        ("en", "1. Open the lid.\n‖2. Pour."),
        ("ko", "비가 온다. ‖\"집에 가자!\"라고 그가 말했다. ‖\"좋아.\" 하고 답했다."),
        ("zh", "他说：“走吧。”‖“好！”‖价格是3.5元。‖真的吗？"),
        ("el", "Τι ώρα είναι; ‖Ο δρ. Νικολάου ήρθε το 300 π.Χ. στην πόλη· έφυγε νωρίς."),
        ("en", "Steps:\n‖1.- open it\n‖2.- Shut it"),
        ("en", "Solve for n. ‖J. Roy did."),
        ("th", "ค่าเข้า 50.- ต่อคน"),
        ("ko", "접수는 2031. 4. 9. 마감한다. ‖늦지 마라."),
        ("th", "เขามาเมื่อ พ.ศ. 2540 และกลับบ้าน"),
    ] {
        let expected: Vec<&str> = marked.split('‖').map(str::trim).collect();
        let text = marked.replace('‖', "");
        let sentences = split(code, &text);
        assert_eq!(sentences.iter().map(|s| s.text.as_str()).collect::<Vec<_>>(), expected);
        assert!(sentences.iter().all(|s| text[s.start..].starts_with(&s.text)));
    }
}

#[test]
fn words_are_cut_as_the_treebanks_cut_them() {
    for (code, text, expected) in [
        ("en", "I can't say they’ll go", "I ca+n't say they+’ll go"),
        ("en", "we do n't , they 'd say", "we do+n't they+'d say"),
        ("en", "the letter 'd' and the cats' bowls", "the letter d and the cats' bowls"),
        ("en", "a far-off, non-stop e-mail and/or call", "a far+off non-stop e-mail and+or call"),
        ("en", "a long-\nlost friend", "a long+lost friend"),
        ("en", "$1,250.75 or 15% at 10:45, -4 on 2/3/2020", "$+1,250.75 or 15+% at 10:45 -4 on 2/3/2020"),
        ("en", "(https://example.net/a_(b)?x=1&y=2), ok", "https://example.net/a_(b)?x=1&y=2 ok"),
        ("en", "open /etc/hosts or C:\\Temp\\a.txt with R&D", "open /etc/hosts or C:\\Temp\\a.txt with R&D"),
        ("en", "hi 👩🏽‍🚀 🇬🇷 1️⃣ there", "hi 👩🏽‍🚀 🇬🇷 1️⃣ there"),
        ("ko", "하루 2회 0.5~1.5 mg을 '약'이라고 (물)과", "하루 2회 0.5~1.5 mg을 약+이라고 물+과"),
        (
            "en",
            "tell the owner(s) of f(x), not (b) or me(an ally)",
            "tell the owner+s) of f+x) not b or me an ally",
        ),
        ("ko", "3·1 운동은 1919. 3. 1. 일어났다", "3·1 운동은 1919.+3.+1. 일어났다"),
        ("el", "Φέρε ό,τι βρεις,τι λες", "Φέρε ό,τι βρεις τι λες"),
        ("zh", "共2，000或100，200和001，002", "共 2，000 或 100 200 和 001 002"),
        ("zh", "请用USB-C充电。", "请 用 USB-C 充 电"),
        ("el", "Πήγε στην αγορά απ' το πρωί με 3,20", "Πήγε σ+την αγορά απ' το πρωί με 3,20"),
        ("th", "เด็กๆ กินน้ำ", "เด็ก+ๆ กิ น น้ำ"),
        ("th", "เรียนวันจันทร์", "เรีย น วัน จัน ทร์"),
    ] {
        assert_eq!(spelled(code, text), expected);
    }
}

#[test]
fn a_new_language_declares_its_own_marks() {
    let (openers, titles) = (vec!["Der".to_owned()], vec!["z. B".to_owned()]);
    let (comma, joiners) = (Some("⹁".into()), ":".into());
    let own = Orthography { ordinals: true, openers, titles, comma, joiners, ..Orthography::default() };
    let sentences = Splitter::new(&own).split("Am 3. Mai kam z. B. der 2. Der Rest⹁ EU:ssa፣ nie");
    assert_eq!(sentences.len(), 2);
    assert_eq!(sentences[0].text, "Am 3. Mai kam z. B. der 2.");
    let found: Vec<_> = sentences[1].words.iter().map(|word| word.punct).collect();
    assert_eq!(found[1..4], [Punct::COMMA, Punct::empty(), Punct::COMMA]);
    assert!(sentences[1].junctures[2].bound);
}

#[test]
fn words_have_kinds_and_folded_forms() {
    let found = words("en", "Prof. Ñandú paid 4.50 € to x@example.net");
    let forms: Vec<_> = found.iter().map(|word| (word.form.as_str(), word.kind)).collect();
    assert_eq!(forms[..2], [("prof", Kind::Letters), ("ñandú", Kind::Letters)]);
    assert_eq!(forms[3..5], [("4.50", Kind::Number), ("€", Kind::Symbol)]);
    assert_eq!(forms[6].1, Kind::Address);
}

#[test]
fn punctuation_belongs_to_the_juncture() {
    let punct = |code, text| words(code, text).iter().map(|word| word.punct).collect::<Vec<_>>();
    assert_eq!(
        punct("en", "a, b; c: d -- e… f (g) \"h\"!"),
        [
            Punct::COMMA,
            Punct::SEMICOLON,
            Punct::COLON,
            Punct::DASH,
            Punct::ELLIPSIS,
            Punct::OPEN,
            Punct::CLOSE | Punct::QUOTE,
            Punct::QUOTE | Punct::EXCLAMATION
        ]
    );
    assert_eq!(punct("el", "Ναι· γιατί;"), [Punct::SEMICOLON, Punct::QUESTION]);
    assert_eq!(punct("en", "Dr. Wu"), [Punct::empty(); 2]);
}

#[test]
fn syllables_and_stress_come_from_the_spelling() {
    let counts = |code, text| words(code, text).iter().map(|word| word.syllables).collect::<Vec<_>>();
    assert_eq!(counts("en", "make table wanted walked boxes going café BBC 25"), [1, 2, 2, 1, 2, 2, 2, 3, 3]);
    assert_eq!(counts("ko", "학교에 갔습니다"), [3, 4]);
    let greek = words("el", "άνθρωπος καρδιά παιδεία και τσάι");
    let greek: Vec<_> = greek.iter().map(|word| (word.syllables, word.stress)).collect();
    assert_eq!(greek, [(3, 3), (2, 1), (3, 2), (1, 0), (2, 2)]);
    let thai =
        ["คน", "ภาษา", "โรงเรียน", "สบาย"].map(|form| rulec::text::syllables(form, &Default::default()));
    assert_eq!(thai, [1, 2, 2, 2]);
}

#[test]
fn decomposed_text_gives_the_same_words() {
    for (code, text) in
        [("ko", "'한글'을 읽는다. 좋다."), ("el", "Ο κ. Ζήσης ήρθε στην πόλη."), ("en", "É. Zola's café")]
    {
        let seen = |text: &str| {
            let words = words(code, text).into_iter();
            words.map(|word| (word.form, word.syllables, word.stress, word.punct)).collect::<Vec<_>>()
        };
        assert_eq!(seen(&text.nfd().collect::<String>()), seen(text));
    }
}

#[test]
fn the_end_of_a_line_is_no_space_in_chinese() {
    assert!(words("zh", "我们\n出发").iter().all(|word| !word.space));
}

#[test]
fn an_endless_run_is_cut_into_open_sentences() {
    let sentences = split("en", &"word ".repeat(1000));
    assert_eq!(sentences.iter().map(|sentence| sentence.words.len()).sum::<usize>(), 1000);
    for (index, sentence) in sentences.iter().enumerate() {
        assert!(sentence.words.len() <= LONGEST_SENTENCE);
        assert_eq!((sentence.continued, sentence.open), (index > 0, index + 1 < sentences.len()));
    }
}

#[test]
fn text_without_words_has_no_sentences() {
    assert!(["", " \n", "...", "\u{feff}"].iter().all(|text| split("en", text).is_empty()));
}
