//! CSV and TSV, as people and spreadsheets save them.

use rulec::corpus::Indices;

use super::*;

const CLEAN: &str = "id,word,level\na,When,0\na,\"asked,\",3\na,she,0\na,left.,4\nb,We,2\nb,stayed.,0\n";
const EXPECTED: [&str; 2] = ["When asked[3], she left.", "We[2] stayed."];

#[test]
fn a_table_reads_alike_however_it_was_saved() {
    let parted = |by: &str| CLEAN.replace(',', by).replace(&format!("asked{by}"), "asked,");
    for variant in [
        CLEAN.to_owned(),
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")),
        parted(";"),
        parted("\t"),
        parted("\t").replace('"', ""),
        format!("sep=;\n{}", parted(";")),
        format!("Break labels, second pass\n\n{CLEAN}"),
        CLEAN.replace("id,word,level", " ID , Word , LEVEL "),
        CLEAN.replace("\na,she", "\n,,\n\na,she"),
        CLEAN.replace('\n', ",,\n"),
        CLEAN.replace(",3", ",３").replace(",2", ",2.0").replace(",0", ","),
        CLEAN.replace(",3", ",Major").replace(",2", ",//"),
        CLEAN.replace("\na,", "\n,").replacen("\n,", "\na,", 1),
        CLEAN.replace("\nb,We", "\nid,word,level\nb,We"),
        CLEAN.replace("level\n", "level\n,,0\n"),
        CLEAN.replace("level\n", "level,\"length\n(s)\",\"how\nit\nsounds\"\n"),
        parted("\t").replace("level\n", "level\t\"length\n(s)\"\n"),
        parted("\t")
            .replace("level\n", "level\tnote\n")
            .replace("\t3", "\t3\t\"long,\nand \"\"low\"\"\nby ear\""),
        parted("\t").replace('\n', "\t\"a note\n").replacen("\"a note", "note", 1),
    ] {
        assert_eq!(read("a.csv", &variant), EXPECTED, "{variant}");
    }
}

#[test]
fn a_cell_of_several_lines_may_stand_before_the_word() {
    assert_eq!(
        read("a.tsv", "note\tword\tlevel\n\"heard\r\ntwice\"\tWe\t2\n\tstayed.\t0\n"),
        ["We[2] stayed."]
    );
}

#[test]
fn without_ids_an_utterance_ends_with_its_sentence() {
    assert_eq!(
        read("a.csv", "id,word,break\n1,Dr.,0\n2,Li,2\n3,left.,3\n4,We,0\n5,ran.,3\n"),
        ["Dr. Li[2] left.", "We ran."]
    );
    assert_eq!(
        read("a.tsv", "\"Go\t2\nnow\t0\n,\t3\nLi\t4\n小猫\t1\n睡觉\t0\n"),
        ["\"Go[2] now[3], Li", "小猫[1]睡觉"]
    );
}

#[test]
fn without_ids_a_blank_row_parts_utterances() {
    for blank in ["\n", ",\n"] {
        let table = format!("word,break\nIf,0\nit,2\n{blank}rains,0\n{blank}Go,2\nhome,3\n");
        assert_eq!(read("a.csv", table), ["If it[2] rains", "Go[2] home"]);
    }
    assert_eq!(read("a.csv", "word,break\n\nAsk,0\n\nLi,2\n\nNow,0\n"), ["Ask Li[2] Now"]);
}

#[test]
fn a_labeller_who_has_not_started_is_not_taken_to_hear_no_breaks() {
    let desk = Desk::new();
    desk.file("a.csv", "word,A,B,C\nIf,0,0,\nso,2,2,\ngo.,3,3,\n");
    desk.refuses("agree a.csv --column A,B,C", "`C` is empty");
    desk.ok("agree a.csv --column A,B");
}

#[test]
fn each_scheme_of_indices_maps_to_levels() {
    let table = |name: &str, word: &str| {
        format!("word,{name}\n{word},0\n{word},1\n{word},2\n{word},3-\n{word},X\n{word},0\n")
    };
    assert_eq!(read("a.csv", table("ToBI", "a")), ["a a[1] a[1] a[2] a[?] a"]);
    assert_eq!(read("a.csv", table("K-ToBI", "a")), ["a a[2L] a[2] a[3] a[?] a"]);
    assert_eq!(read("a.csv", table("break index", "가")), ["가 가[2L] 가[2] 가[3] 가[?] 가"]);
    assert_eq!(read("a.csv", table("break index", "α")), ["α α[1] α[2] α[3] α[?] α"]);
    let tobi = Options { indices: Some(Indices::Tobi), ..Options::default() };
    assert_eq!(shown(&read_with(&tobi, "a.csv", table("break", "a")).unwrap()[0]), "a a[1] a[1] a[2] a[?] a");
    assert_eq!(
        read("a.csv", "word,ktobi,tone\n가,2,Ha\n나,2,L+\n다,3,HL%\n라,0,\n"),
        ["가[2H] 나[2M] 다[3L] 라"]
    );
}

#[test]
fn an_ambiguous_table_is_refused_with_its_cause() {
    for (table, message) in [
        ("word,level\na,0\n\nb,7\n", "4: `7` is not among the levels"),
        ("word,level\nrains,,2\n", "2: this row has more cells"),
        ("word,level\n\"Go,0\nnow,2\nplease\",0\n", "2: a quotation mark opens a cell"),
        ("word,level\na,0\n,2\n", "3: this row has a break but no word"),
        ("word,level,break\na,0,1\n", "1: both `level` and `break`"),
        ("word,pos\na,DET\n", "1: no column holds breaks"),
        ("lemma,pos\na,DET\n", "0: no column holds the words"),
        ("word,level,ms\na,3,0.25\nb,0,\n", "1: the pauses look like seconds"),
        ("word,break\nIf,\nso,x\ngo.,x\n", "1: `break` has only `x`"),
        ("word;level;ms\na;3;1.200\nb;2;80\n", "2: `1.200` could be whole or a fraction"),
    ] {
        assert!(fault("a.csv", table).starts_with(message), "{}", fault("a.csv", table));
    }
}

#[test]
fn a_formula_is_written_as_text_and_read_back() {
    let desk = Desk::new();
    desk.file("a.jsonl", jsonl("=cmd", Some("@me"), "=1+2[2] -5 '=x +y"));
    desk.ok("convert a.jsonl -o a.csv");
    let rows = desk.text("a.csv");
    assert!(
        rows.lines().flat_map(|row| row.split(',')).all(|cell| !cell.starts_with(['=', '+', '-', '@'])),
        "{rows}"
    );
    assert_eq!(desk.ok("convert a.csv"), desk.ok("convert a.jsonl"));
}
