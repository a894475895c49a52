//! Reading and writing CoNLL-U.

use rulec::corpus::conllu::{Reader, write};
use rulec::text::{Given, Head, Punct, Sentence};

use crate::pack;

pub const TREE: &str = "# sent_id = s1
# text = Well, we don't (yet) know.
1\tWell\twell\tINTJ\tUH\t_\t9\tdiscourse\t_\tSpaceAfter=No
2\t,\t,\tPUNCT\t_\t_\t1\tpunct\t_\t_
3\twe\twe\tPRON\tPRP\tCase=Nom\t9\tnsubj\t_\t_
4-5\tdon't\t_\t_\t_\t_\t_\t_\t_\t_
4\tdo\tdo\tAUX\tVBP\t_\t9\taux\t_\t_
5\tn't\tnot\tPART\tRB\t_\t9\tadvmod\t_\t_
6\t(\t(\tPUNCT\t_\t_\t7\tpunct\t_\tSpaceAfter=No
7\tyet\tyet\tADV\tRB\t_\t9\tadvmod\t_\tSpaceAfter=No
8\t)\t)\tPUNCT\t_\t_\t7\tpunct\t_\t_
9\tknow\tknow\tVERB\tVB\t_\t0\troot\t_\tSpaceAfter=No
10\t.\t.\tPUNCT\t_\t_\t9\tpunct\t_\t_

";

fn read(text: &str) -> Result<Vec<Sentence>, String> {
    let reader = Reader::new(text.as_bytes(), "a.conllu").with_splitter(pack("en").splitter());
    reader.collect::<Result<_, _>>().map_err(|error| error.brief())
}

fn written(sentence: &Sentence) -> String {
    let mut out = String::new();
    write(&mut out, sentence, |_| String::new());
    out
}

#[test]
fn words_are_as_from_raw_text() {
    let tree = read(TREE).unwrap().remove(0);
    let raw = pack("en").splitter().split(&tree.text).remove(0);
    let seen = |sentence: &Sentence| {
        let words = sentence.words.iter().map(|w| (w.span.clone(), w.kind, w.punct, w.space, w.syllables));
        (words.collect::<Vec<_>>(), sentence.junctures.clone())
    };
    assert_eq!(seen(&tree), seen(&raw));
    assert_eq!(
        (tree.given, tree.words[0].head, tree.words[0].punct),
        (Given::Tree, Head::Word(5), Punct::COMMA)
    );
}

#[test]
fn writing_restores_punctuation_and_multiword_tokens() {
    assert_eq!(written(&read(TREE).unwrap()[0]), TREE);
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean = read(TREE).unwrap();
    assert_eq!(read(&format!("\u{feff}\r\n{}", TREE.replace('\n', "\r\n"))).unwrap(), clean);
    assert_eq!(read(TREE.trim_end()).unwrap(), clean);
    assert_eq!(read(&TREE.replace("# text = Well, we don't (yet) know.\n", "")).unwrap(), clean);
    assert_eq!(read(&TREE.replace("10\t.", "9.1\tx\t_\t_\t_\t_\t_\t_\t_\t_\n10\t.")).unwrap(), clean);
}

#[test]
fn a_dependent_of_punctuation_takes_its_head() {
    let sentence = read(&TREE.replace("UH\t_\t9", "UH\t_\t10")).unwrap().remove(0);
    assert_eq!(sentence.words[0].head, Head::Word(5));
}

#[test]
fn morphemes_keep_their_subtypes() {
    let text = "# text = 먹고\n1\t먹고\t먹+고\tVERB\tVV+EC\t_\t0\troot\t_\tSubtypes=_+coordinating\n\n";
    let sentence = read(text).unwrap().remove(0);
    let word = &sentence.words[0];
    assert_eq!((word.lemma.as_str(), word.tag.as_str(), word.morphemes.len()), ("먹", "EC:coordinating", 2));
    assert_eq!(written(&sentence), text);
}

#[test]
fn a_contraction_need_not_spell_its_words() {
    let blank = "\t_\t_\t_\t_\t_\t_\t_\t_\n";
    let text = format!("# text = du pain\n1-2\tdu{blank}1\tde{blank}2\tle{blank}3\tpain{blank}\n");
    let sentence = read(&text).unwrap().remove(0);
    assert!(sentence.junctures[0].bound && sentence.given == Given::Words);
    assert_eq!(written(&sentence), text);
    assert_eq!(
        crate::phraser("en").phrase_sentence(&mut sentence.clone()).punctuated().replace(',', ""),
        "du pain"
    );
}

#[test]
fn a_fault_is_named_with_its_line() {
    for (from, to, message) in [
        (
            "3\twe\twe\t",
            "3 we we ",
            "a.conllu:5: a CoNLL-U line has 10 columns parted by tabs, and this one has 7",
        ),
        ("Case=Nom\t9", "Case=Nom\t40", "a.conllu:5: HEAD is 40, but the sentence has 10 words"),
        ("Case=Nom\t9", "Case=Nom\tx", "a.conllu:5: HEAD is `x`, not a word's number"),
        ("VB\t_\t0", "VB\t_\t1", "a.conllu:12: HEAD 1 closes a cycle; a sentence must be a tree"),
        (
            "\n",
            "\r",
            "a.conllu:1: the lines end in carriage returns alone; save the file with Unix or Windows line ends",
        ),
        ("3\twe", "1\twe", "a.conllu:5: the ID is `1` where 3 is due; put a blank line between sentences"),
    ] {
        assert_eq!(read(&TREE.replace(from, to)).unwrap_err(), message);
    }
}
