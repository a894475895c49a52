//! SSML, Markdown and the caller's own tokens as input.

use rulec::runtime::{Error, Markdown};
use rulec::{Engine, Level, Notation, Token};

use crate::{pack, phraser, plain_phraser, xml_text};

#[test]
fn the_users_breaks_bind() {
    let ssml = r#"<speak>Take the<break time="0.75s"/>red one,<break strength="none"/> then go.</speak>"#;
    let phrasing = plain_phraser().phrase_ssml(ssml).unwrap();
    assert_eq!(phrasing.text, "Take the red one, then go.");
    let found: Vec<_> = phrasing.breaks.iter().map(|found| (found.at, found.level, found.ms)).collect();
    assert_eq!(found, [(8, Level::Major, 750)]);
    let kept = phrasing.ssml(Engine::Google).unwrap().remove(0);
    assert_eq!(kept, ssml.replace("/>red", "/> red"));
    assert!(phrasing.ssml(Engine::Espeak).unwrap()[0].contains(r#"<break time="750ms"/>"#));
}

#[test]
fn a_written_break_parts_even_a_chinese_word() {
    let phrasing =
        phraser("zh").phrase_ssml(r#"<speak>图书<break strength="weak"/>馆很大。</speak>"#).unwrap();
    assert!(phrasing.breaks.iter().any(|found| found.at == 6 && found.level == Level::Minor));
}

#[test]
fn other_tags_pass_through() {
    let ssml = r#"<speak xmlns:x="urn:x"><prosody rate='slow'>Tom &amp; <x:y a="1">Ann</x:y></prosody> sang<mark name="m"/><audio src="a.wav"><desc>a &lt;bell</desc></audio></speak>"#;
    let phrasing = plain_phraser().phrase_ssml(ssml).unwrap();
    assert_eq!(phrasing.text, "Tom & Ann sang");
    assert_eq!(phrasing.ssml(Engine::Polly).unwrap(), [ssml]);
}

#[test]
fn nothing_is_put_inside_a_protected_element() {
    for name in ["say-as", "sub", "phoneme"] {
        let element = format!("<{name}>one, two. Three then four,</{name}>");
        let phrasing =
            plain_phraser().phrase_ssml(&format!("<speak>Say {element} and stop.</speak>")).unwrap();
        assert_eq!(phrasing.breaks.len(), 1);
        let ssml = phrasing.ssml(Engine::Google).unwrap().remove(0);
        assert!(ssml.contains(&format!("{element}<break ")), "{ssml}");
    }
}

#[test]
fn paragraphs_and_sentences_of_ssml_end_sentences() {
    let phrasing = plain_phraser()
        .phrase_ssml("<speak><p><s>One two</s><s>three</s></p>\n\n<p>four\n\nfive</p></speak>")
        .unwrap();
    assert_eq!(phrasing.marks(Notation::Pack), "One two |||\n\nthree |||\n\nfour five");
    assert!(!phrasing.ssml(Engine::W3c).unwrap()[0].contains("<break"));
}

#[test]
fn open_elements_are_reopened_in_each_document() {
    let ssml =
        format!("<speak><prosody rate=\"slow\">{}</prosody></speak>", "Rain fell all day. ".repeat(400));
    let documents = plain_phraser().phrase_ssml(&ssml).unwrap().ssml(Engine::Google).unwrap();
    assert!(documents.len() > 2);
    for document in &documents {
        assert!(document.len() <= 5000 && document.starts_with("<speak><prosody rate=\"slow\">"));
        assert!(xml_text(document).trim_end().ends_with("day."));
    }
    let unsplittable = format!("<speak><sub alias=\"x\">{}</sub></speak>", "word ".repeat(2000));
    assert!(matches!(
        plain_phraser().phrase_ssml(&unsplittable).unwrap().ssml(Engine::Google),
        Err(Error::TooLarge(_))
    ));
}

#[test]
fn malformed_ssml_is_refused_with_its_place() {
    for (ssml, place, cause) in [
        ("<speak>\né <b>x</speak>", (2, 7), "</b>"),
        ("<speak>a\n<s>b", (2, 1), "never closed"),
        ("<speak>Q & A</speak>", (1, 10), "&amp;"),
        ("<speak>a&nbsp;b</speak>", (1, 9), "&nbsp;"),
        ("<speak>1 < 2 > 0</speak>", (1, 10), "&lt;"),
        ("<speak><break time=\"soon\"/></speak>", (1, 8), "250ms"),
        ("<speak><s a=1>x</s></speak>", (1, 8), "attribute"),
        ("<speak/><speak/>", (1, 9), "outside"),
        ("hello", (1, 1), "<speak>"),
    ] {
        let Err(Error::Ssml { line, column, cause: said }) = phraser("en").phrase_ssml(ssml) else {
            panic!("{ssml}")
        };
        assert!((line, column) == place && said.contains(cause), "{ssml}: {line}:{column} {said}");
    }
}

#[test]
fn markdown_is_spoken_without_its_markup() {
    for (markdown, spoken) in [
        ("## Tea time ##\nPour it", "Tea time \n\nPour it"),
        ("Tea\n===\nPour", "Tea\n\nPour"),
        (
            "Buy:\n- milk\n  and *brown\n  bread*\n* [x] eggs\n\n2. two\n3) three",
            "Buy:\n\nmilk\nand brown bread\n\neggs\n\ntwo\n\nthree",
        ),
        ("It was\n1984. A year", "It was\n1984. A year"),
        ("A **very _big_ deal**, ~~not~~ `a * b`!", "A very big deal, not a * b!"),
        (
            "[The map](http://example.net/a \"a title\"), ![a cat](c.png) and [this][1][^2]\n\n[1]: /a",
            "The map, a cat and this\n\n",
        ),
        ("> Quoted\n> words\n\n---\n\nOn", "Quoted\nwords\n\nOn"),
        ("```rust\nlet a = *b;\n```\nDone", "let a = *b;\n\nDone"),
        ("| Name | Age |\n|---|--:|\n| Ann | 7 |", "Name — Age \n\nAnn — 7 "),
        ("2 * 3 in snake_case [sic] &amp; \\* <b>C#</b> is #1", "2 * 3 in snake_case [sic] & * C# is #1"),
        ("**注意：**请看[这里](a)。", "注意：请看这里。"),
        ("1. ```sh\n   ls\n   ```\n2. **Look**", "ls\n\nLook"),
        ("````\n```\n*a*\n````\n*b*", "```\n\n*a*\n\nb"),
        ("How many?\n\n42.\n", "How many?\n\n42.\n"),
        ("1984. A year", "1984. A year"),
        ("1.", "1."),
        ("1. Mix\n\nSlowly.\n\n2. Bake", "Mix\n\nSlowly.\n\nBake"),
        ("So 2*3*4, x**2 + y**2, `5**6**7` or 10<sup>6</sup>", "So 2*3*4, x**2 + y**2, 5**6**7 or 10^6"),
        ("2*x*3, step 1**Mix** and 2024**年**", "2*x*3, step 1Mix and 2024年"),
        ("用Python**3.11**的API[文档][1]<video controls>吧</video>", "用Python3.11的API文档吧"),
        (">1. Quoted\n\nNote.\n\n7. Seven", "Quoted\n\nNote.\n\nSeven"),
        ("- > 5 mg\n- >= 3\n- > Quoted", "> 5 mg\n\n>= 3\n\nQuoted"),
        ("It rains [1][2][3] on a[i][j]. Press #", "It rains [1][2][3] on a[i][j]. Press #"),
        ("[Ann]: Hello.\n\n[a]: example.net\n", "[Ann]: Hello.\n\n"),
        ("<p>One</p><P>two<BR>for <your name></P>", "One two for your name "),
        ("Name | Age\n--|--\nAl | 2\nBo | 4\n\nOn", "Name | Age\n\nAl — 2\n\nBo — 4\n\nOn"),
    ] {
        assert_eq!(Markdown::spoken(markdown), spoken);
    }
}

#[test]
fn headings_and_list_items_end_in_a_break() {
    let phrasing = plain_phraser().phrase_markdown("# Shopping\n- some milk\n- six eggs\n");
    assert_eq!(phrasing.marks(Notation::Pack), "Shopping |||\n\nsome milk |||\n\nsix eggs\n");
}

#[test]
fn the_callers_tags_and_tree_are_used() {
    let rules = "rule tagged: must major\n when [upos = X and dep = vocative] _";
    let mut phraser = rulec::Phraser::new(&pack("en").with_rule_text("a.rules", rules).unwrap());
    let token = |form, upos, head, dep| Token { form, upos, head: Some(head), dep, ..Token::default() };
    let mut tokens = [token("the", "X", 2, "vocative"), token("end", "NOUN", 0, "root")];
    assert_eq!(phraser.phrase_tokens(&tokens).unwrap().breaks[0].rule.as_deref(), Some("tagged"));
    tokens[1].head = Some(1);
    assert!(matches!(phraser.phrase_tokens(&tokens), Err(Error::Tree(_))));
    assert!(phraser.phrase_tokens(&[]).unwrap().last.is_none());
}
