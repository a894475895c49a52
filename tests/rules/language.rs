//! What each construct means, on sentences small enough to read.

use rulec::automaton::{Matcher, Program, Value};
use rulec::compile::{Inventory, Request, compile};
use rulec::syntax::{escape_example, quote};
use rulec::text::{Given, Head, Sentence};

use crate::fixtures::{program, project, project_of, sentence};

const TREE: &str = "The/DET/3/det old/ADJ/3/amod bridge,/NOUN/5/nsubj:pass was/AUX/5/aux closed/VERB/0/root today/NOUN/5/obl";

fn run(program: &Program, sentence: &mut Sentence) -> Matcher {
    let mut matcher = Matcher::default();
    program.run(sentence, &mut matcher);
    matcher
}

/// The words after which some plain rule matches.
fn matched(program: &Program, mut sentence: Sentence) -> String {
    let matcher = run(program, &mut sentence);
    let words = sentence.words.iter().zip(matcher.verdicts()).filter(|(_, verdict)| verdict.vote.is_some());
    words.map(|(word, _)| word.form.as_str()).collect::<Vec<_>>().join(" ")
}

fn after(when: &str, notation: &str) -> String {
    matched(&program(&format!("rule r: minor when {when}")), sentence(notation))
}

#[test]
fn negation_at_edges_and_on_missing_attributes() {
    assert_eq!(after("_ [not DET]", "a/DET b/NOUN"), "a");
    assert_eq!(after("not (_ DET)", "a/DET b/NOUN"), "a b");
    assert_eq!(after("R1.upos != DET", "a/DET b/NOUN"), "a");
    let cases = "a/NOUN////Case=Nom b/NOUN////Case=Acc,Gen c/VERB";
    assert_eq!(after("L1.feats.Case != Nom", cases), "b");
    assert_eq!(after("not L1.feats.Case = Nom", cases), "b c");
    assert_eq!(after("L1.feats.Case = Gen", cases), "b");
    assert_eq!(after("not L1.feats.Case", cases), "c");
    assert_eq!(after("L1.head.offset != 1", TREE), "the bridge today");
    assert_eq!(after("L1.head.offset not in { 1, 2 }", TREE), "today");
}

#[test]
fn operators_bind_as_documented() {
    assert_eq!(after("not DET _ and _ NOUN or AUX _", TREE), "old was closed");
    assert_eq!(after("before.words + 2 * 2 = 7 - -1", TREE), "was");
    assert_eq!(after("^ DET ADJ* _", TREE), "the old");
}

#[test]
fn tree_tests() {
    assert_eq!(after("closes [dep = nsubj and subtree.words = 3]", TREE), "bridge");
    assert_eq!(after("opens [dep = obl]", TREE), "closed");
    assert_eq!(after("crosses [dep = nsubj]", TREE), "bridge was");
    assert_eq!(after("closing.dep = aux", TREE), "was");
    assert_eq!(after("L1.head = R1.head", TREE), "the bridge");
    assert_eq!(after("L1.head = R1", TREE), "old was");
    assert_eq!(after("L1.child_deps = det and L1 has child ADJ", TREE), "bridge");
    assert_eq!(after("[head is VERB and child_deps = none] _", TREE), "was today");
    assert_eq!(after("[head is VERB and child_deps in { none, det }] _", TREE), "bridge was today");
}

#[test]
fn strings_ignore_case_and_composition() {
    assert_eq!(after("\"THE\" _", TREE), "the");
    assert_eq!(after("L1.form matches /^B.*e$/", TREE), "bridge");
    assert_eq!(after("L1.spelling matches /^[A-Z]/", TREE), "the");
    assert_eq!(after("L1.form = \"cafe\u{301}\"", "un café"), "café");
    assert_eq!(
        after("L1.form in { and, list, \"a b\" } or L1.form = or", "this and that or list"),
        "and or list"
    );
}

#[test]
fn values_of_any_length_differ_by_any_byte() {
    for length in 1..20 {
        let word = "a".repeat(length);
        let near = (0..length).map(|at| format!("{}b{}", &word[..at], &word[at + 1..]));
        let words = Vec::from_iter(near.chain([word.clone(), format!("{word}a")])).join(" ");
        assert_eq!(after(&format!("L1.form = {word}"), &words), word);
    }
}

#[test]
fn tag_groups_subtypes_and_list_algebra() {
    let rules = "tags { 체언 { NNG NNB } Ending { EC } }\nlist Free = 체언_목록 - { NNB }\nlist 체언_목록 = { 체언 }\n";
    let words = "가////NNG:place 것////NNB 하+고////VV+EC:coordinating";
    let after =
        |when: &str| matched(&program(&format!("{rules}rule 규칙: minor when {when}")), sentence(words));
    assert_eq!(after("체언 _"), "가 것");
    assert_eq!(after("L1.tag in Free"), "가");
    assert_eq!(after("Ending _ and L1.first.form = \"하\" and L1 has morpheme EC"), "하고");
    assert_eq!(after("L1.tag in Free & { NNG:place } + { EC:other }"), "가");
}

#[test]
fn files_mean_the_same_however_they_were_saved() {
    let rules = "import \"sub/lists.rules\"\nrule r: minor\n  when [form in Words and tone > 2] _ # 비고\n";
    let lists = "list Words = file \"../words.txt\"\nattribute tone = file \"tones.tsv\"\n";
    let files = [
        ("a.rules", rules),
        ("sub/lists.rules", lists),
        ("words.txt", "é\n# x\n\n가\n"),
        ("sub/tones.tsv", "é\t3\n가\t4\n"),
    ];
    let savings: [fn(&str) -> String; 5] = [
        str::to_owned,
        |text| format!("\u{feff}{text}"),
        |text| text.replace('\n', "\r\n"),
        |text| text.trim_end().to_owned(),
        |text| text.replace('é', "e\u{301}").replace('가', "\u{1100}\u{1161}"),
    ];
    for save in savings {
        let saved = files.map(|(name, text)| (name, save(text)));
        let project = project_of(&saved.each_ref().map(|(name, text)| (*name, text.as_str())));
        assert_eq!(matched(project.sound_pack().unwrap().program(), sentence("É x 가")), "é 가", "{saved:?}");
    }
}

#[test]
fn any_text_survives_quoting() {
    for text in ["a\"b", "a\\", "|~#", "x\ny\u{7}", "“”"] {
        let project = project(&format!(
            "list L = {{ {} }}\nrule r: minor when _ example \"{} |\"",
            quote(text),
            escape_example(text)
        ));
        let outline = &project.compiled.outline;
        assert_eq!(outline.definitions[0].members, [text]);
        assert_eq!(outline.rules[0].examples[0].text, Some(format!("{text} ")));
    }
}

#[test]
fn a_relation_wins_over_the_parser_but_not_over_the_caller() {
    let program = program("relation dep: NOUN <- DET");
    let heads = |given| {
        let mut sentence = Sentence { given, ..sentence("the/DET/2/det cat/NOUN/3/nsubj left/VERB/0/root") };
        run(&program, &mut sentence);
        sentence.words.iter().map(|word| word.head).collect::<Vec<_>>()
    };
    assert_eq!(heads(Given::Tokens), [Head::Word(2), Head::Word(0), Head::Root]);
    assert_eq!(heads(Given::Tree), [Head::Word(1), Head::Word(2), Head::Root]);
}

#[test]
fn the_users_rules_go_first_and_see_the_packs_names() {
    let pack = "labels { none minor.H minor.L major }\nclass C = [NOUN]\nrule a: minor when C _\nrule m: must major when DET _";
    let user = "rule a: minor.L when C _ AUX\nrule keep: must at most word when DET _";
    let read = |path: &std::path::Path| Ok(if path.ends_with("pack") { pack } else { user }.to_owned());
    let compiled = compile(&Request {
        pack: &["pack".into()],
        user: &["user".into()],
        read: &read,
        inventory: &Inventory::default(),
    });
    assert_eq!(compiled.diagnostics, []);
    let program = compiled.program.unwrap();
    let labels = run(&program, &mut sentence(TREE))
        .verdicts()
        .iter()
        .map(|it| program.labels()[it.label].to_string())
        .collect::<Vec<_>>();
    assert_eq!(labels, ["none", "none", "minor.L", "none", "none", "major"]);
}

#[test]
fn an_exception_overrides_an_earlier_must() {
    let program = program("rule a: must major when punct = comma\nrule b: must none when _ AUX overrides a");
    assert_eq!(run(&program, &mut sentence(TREE)).verdicts()[2].must, program.rule_named("b"));
}

#[test]
fn features_take_every_kind_of_value() {
    let features = [
        "L1.upos",
        "L1.child_deps",
        "punct",
        "L1.head.offset * -0.5",
        "NOUN _",
        "R9.form",
        "R1.punct",
        "f3 < 0",
    ];
    let program = program(
        &features.iter().enumerate().map(|(i, it)| format!("feature f{i} = {it}\n")).collect::<String>(),
    );
    let values: Vec<String> =
        run(&program, &mut sentence(TREE)).features(2).iter().map(Value::to_string).collect();
    assert_eq!(values, ["NOUN", "amod+det", "comma", "-1", "true", "missing", "none", "true"]);
}

#[test]
fn a_fingerprint_follows_the_meaning_alone() {
    let print = |rules: &str| program(rules).features()[0].fingerprint;
    let plain = print("feature f = [form in { a, b } and NOUN] _");
    assert_eq!(
        plain,
        print(
            "rule r: minor when VERB _\nlist L = { \"B\", a }\nclass C = [NOUN and form in L]\nfeature g = C _"
        )
    );
    assert_ne!(plain, print("feature f = [form in { a, c } and NOUN] _"));
    assert_ne!(print("chunk A = NOUN\nfeature f = L1.chunk"), print("chunk A = NOUN+\nfeature f = L1.chunk"));
    // Trained models hold these numbers.
    insta::assert_debug_snapshot!([
        plain,
        print("feature f = since.words + L1.head.offset"),
        Value::Text("a".into()).hash64(),
        Value::Number(1.0).hash64()
    ]);
}

#[test]
fn lookahead_counts_the_words_that_rules_need() {
    for (when, words) in [
        ("NOUN _", Some(0)),
        ("_ DET $", Some(2)),
        ("_ DET? NOUN ADP*", Some(2)),
        ("_ DET* NOUN", None),
        ("until.words > 2", None),
    ] {
        assert_eq!(program(&format!("rule r: minor when {when}")).lookahead(), words, "{when}");
    }
}

#[test]
fn a_long_sentence_with_a_deep_tree_runs() {
    let rules = "chunk A = NOUN* VERB\nrelation dep: NOUN -> NOUN\nrule r: minor when ^ NOUN* _ and [has ancestor [not head]] _ and not crosses VERB";
    assert_eq!(matched(&program(rules), sentence(&["a/NOUN"; 100_000].join(" "))).len(), 2 * 99_999 - 1);
}
