//! `rulec new` and `rulec train`, as someone with a new language uses them.

use rulec::Pack;

use crate::toy::{Desk, SPACED, UNSPACED, barred};

const TEXT: &str = "kala uuska tulee meri nakee puu isoka kuulee";
const PHRASED: &str = "kala uuska tulee| meri nakee| puu isoka kuulee";

fn phrased(desk: &Desk, pack: &str, text: &str) -> String {
    barred(&Pack::open(desk.path(pack)).unwrap(), text, Default::default())
}

#[test]
fn a_treebank_and_a_corpus_make_a_pack() {
    let desk = Desk::with_toy(true);
    assert_eq!(phrased(&desk, "toy", TEXT), PHRASED);
    let analysed = rulec::runtime::Decider::new(&Pack::open(desk.path("toy")).unwrap()).sentences(TEXT);
    let found: Vec<_> =
        analysed[0].words.iter().take(3).map(|word| format!("{} {}", word.upos, word.dep)).collect();
    assert_eq!(found, ["NOUN nsubj", "ADJ amod", "VERB root"]);
    desk.run("check --pack toy");
}

#[test]
fn a_copy_elsewhere_still_finds_its_data() {
    let desk = Desk::with_toy(false);
    desk.run("new far/away --pack toy");
    desk.run("train --pack far/away");
    assert_eq!(phrased(&desk, "far/away", TEXT), PHRASED);
}

#[test]
fn a_corpus_alone_makes_a_pack() {
    assert_eq!(phrased(&Desk::with_toy(false), "toy", TEXT), PHRASED);
}

#[test]
fn a_treebank_alone_makes_a_pack_whose_rules_see_tags() {
    let desk = Desk::new();
    desk.write("bank.conllu", SPACED.treebank(60));
    desk.run("new toy --language fi --treebank bank.conllu");
    desk.run("train --pack toy");
    let pack =
        Pack::open(desk.path("toy")).unwrap().with_rule_text("mine", "rule verb: minor when VERB _").unwrap();
    assert_eq!(barred(&pack, TEXT, Default::default()), PHRASED);
}

#[test]
fn a_script_without_spaces_gets_a_segmenter() {
    let desk = Desk::new();
    desk.write("bank.conllu", UNSPACED.treebank(80));
    desk.write("pauses.jsonl", UNSPACED.corpus(100..220, 2, 3));
    desk.run("new toy --treebank bank.conllu --corpus pauses.jsonl");
    desk.run("train --pack toy");
    let text = "鱼虾新奇来石看见山川小听到";
    assert_eq!(phrased(&desk, "toy", text), "鱼虾新奇来|石看见|山川小听到");
    let sentences = rulec::runtime::Decider::new(&Pack::open(desk.path("toy")).unwrap()).sentences(text);
    let words: Vec<_> = sentences[0].words.iter().map(|word| word.form.as_str()).collect();
    assert_eq!(words.join(" "), "鱼虾 新奇 来 石 看见 山川 小 听到");
}

#[test]
fn a_contraction_that_the_treebank_splits_is_learned_whole() {
    let desk = Desk::new();
    let sentence = "# text = talo del kivi\n1\ttalo\ttalo\tNOUN\t_\t_\t0\troot\t_\t_\n2-3\tdel\t_\t_\t_\t_\t_\t_\t_\t_\n\
        2\tde\tde\tADP\t_\t_\t4\tcase\t_\t_\n3\tel\tel\tDET\t_\t_\t4\tdet\t_\t_\n4\tkivi\tkivi\tNOUN\t_\t_\t1\tnmod\t_\t_\n\n";
    let others = ["puu", "meri", "kala"].map(|noun| sentence.replace("kivi", noun).repeat(4)).concat();
    desk.write("bank.conllu", SPACED.treebank(40) + &others);
    desk.run("new toy --treebank bank.conllu");
    desk.run("train --pack toy");
    let sentences =
        rulec::runtime::Decider::new(&Pack::open(desk.path("toy")).unwrap()).sentences("talo del kivi");
    let del = &sentences[0].words[1];
    assert_eq!((del.upos.as_str(), del.dep.as_str(), del.head), ("ADP", "case", rulec::text::Head::Word(2)));
}

#[test]
fn the_seed_and_not_the_threads_decides_the_model() {
    let desk = Desk::with_toy(false);
    let model = |flags: &str| {
        desk.run(&format!("train --pack toy {flags}"));
        desk.read("toy/model/breaks.bin")
    };
    let first = model("--threads 1");
    assert!(first == model("--threads 3"));
    assert!(first != model("--seed 7"));
}

#[test]
fn a_teachers_odds_teach_a_model() {
    let desk = Desk::new();
    let taught = SPACED
        .corpus(100..220, 2, 2)
        .replace("breaks", "odds")
        .replace("{\"at\":", "[")
        .replace(",\"level\":2}", ",90,90,0]");
    desk.write("silver.jsonl", taught);
    desk.write("dev.jsonl", SPACED.corpus(300..320, 2, 2));
    desk.run("new toy --corpus silver.jsonl --dev dev.jsonl");
    desk.run("train --pack toy");
    assert_eq!(phrased(&desk, "toy", TEXT), PHRASED);
}

#[test]
fn adapting_follows_the_new_voice_and_leaves_the_original_alone() {
    let desk = Desk::with_toy(false);
    desk.write("voice.jsonl", SPACED.corpus(300..700, 0, 2));
    desk.run("train --pack toy --corpus voice.jsonl -o voice");
    assert_eq!(phrased(&desk, "voice", TEXT), "kala| uuska tulee meri| nakee puu| isoka kuulee");
    assert_eq!(phrased(&desk, "toy", TEXT), PHRASED);
}

#[test]
fn vectors_start_the_embeddings() {
    let desk = Desk::with_toy(true);
    desk.write("words.vec", "3 4\ntalo 1 0 0 0.5\nTulee 0 1 -1 0\nmissing 1 1 1 1\n");
    assert!(
        desk.run("train --pack toy --vectors words.vec").contains("2 morphemes start from their vectors")
    );
    desk.write("words.vec", "talo 1 0 0\ntulee 0 1\n");
    let message = desk.refusal("train --pack toy --vectors words.vec");
    assert!(message.contains("words.vec:2") && message.contains("has 2 numbers"), "{message}");
}

#[test]
fn unfit_corpora_are_refused_before_training_and_change_nothing() {
    let desk = Desk::with_toy(false);
    let before = desk.read("toy/model/breaks.bin");
    let whole = SPACED.corpus(0..60, 2, 2);
    for (corpus, cause) in [
        (SPACED.corpus(0..4, 2, 2), "too small"),
        (whole.replace("\"level\":2", "\"level\":2,\"label\":\"minor.H\""), "no label `minor.H`"),
        (whole.clone() + "{\"text\": oops}\n", "bad.jsonl:61"),
    ] {
        desk.write("bad.jsonl", corpus);
        let message = desk.refusal("train --pack toy --corpus bad.jsonl");
        assert!(message.contains(cause) && !message.contains("epoch"), "{message}");
    }
    assert!(before == desk.read("toy/model/breaks.bin"));
}

#[test]
fn a_changed_feature_asks_for_training() {
    let desk = Desk::with_toy(false);
    let pack = Pack::open(desk.path("toy")).unwrap();
    assert_eq!(pack.stale(), None);
    assert_eq!(pack.with_rule_text("mine", "rule any: minor when \"puu\" _").unwrap().stale(), None);
    let why = pack.with_rule_text("mine", "feature weight = R2.syllables").unwrap().stale().unwrap();
    assert!(why.contains("`weight`"), "{why}");
}

#[test]
fn new_never_overwrites() {
    let desk = Desk::new();
    desk.run("new mine --lang en");
    assert_eq!(Pack::open(desk.path("mine")).unwrap().manifest().language, "en");
    assert!(desk.refusal("new mine --language fi").contains("already exists"));
    assert!(desk.refusal("train --lang en --corpus none.jsonl").contains("-o DIR"));
}

#[test]
fn morphemes_can_have_embeddings_of_their_own_and_adapt_without_their_vectors() {
    let desk = Desk::with_toy(false);
    desk.amend("[breaks]", "vectors = \"words.vec\"\nsize = { embedding = 32, morphemes = 200 }");
    desk.write("toy/words.vec", "2 3\ntulee 1 0 0\nkala 0 1 0\n");
    assert!(desk.run("train --pack toy").contains("2 morphemes start from their vectors"));
    assert!(desk.run("info --pack toy").contains("morphemes 200 wide"));
    assert_eq!(phrased(&desk, "toy", TEXT), PHRASED);

    desk.write("toy/words.vec", "tulee\nkala\n");
    assert!(desk.refusal("train --pack toy").contains("followed by its numbers"));
    std::fs::remove_file(desk.path("toy/words.vec")).unwrap();
    desk.run("train --pack toy --corpus pauses.jsonl -o mine");
    assert_eq!(phrased(&desk, "mine", TEXT), PHRASED);
}

#[test]
fn a_word_list_reads_alike_from_a_spreadsheet_or_jieba() {
    let desk = Desk::new();
    desk.write("bank.conllu", UNSPACED.treebank(40));
    desk.run("new toy --treebank bank.conllu");
    desk.amend("[analyser]", "lexicon = \"words.txt\"\nsize = { epochs = 1 }");
    let trained = |list: &str| {
        desk.write("toy/words.txt", list);
        desk.run("train --pack toy --only analyser");
        desk.read("toy/model/analyser.bin")
    };
    let clean = trained("山川\tn\n看见\tv\n");
    for list in ["山川 100 n\n看见 7 v\n", "\u{feff}\"山川\",\"n\"\r\n\r\n看见;v"] {
        assert!(trained(list) == clean, "{list}");
    }
    desk.write("toy/words.txt", b"\xc9\xbd\xb4\xa8\tn\n\xbf\xb4\xbc\xfb\tv\n");
    assert!(desk.refusal("train --pack toy --only analyser").contains("not UTF-8 text; save it"));
    desk.write("toy/words.txt", "n\t山川\n");
    assert!(desk.refusal("train --pack toy --only analyser").contains("no word of it is in the treebank"));
}
