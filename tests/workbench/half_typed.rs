//! Half-typed rules never crash what both servers are built on.

use std::path::PathBuf;

use lsp_types::Position;
use rulec::lsp::Draft;
use rulec::pack::Folder;
use rulec::syntax::FileId;

const TEXT: &str = "\u{feff}labels { none minor.H \"//H\" sentence }\r
tags { 체언 { NNG NNP } }
list 조사 = { \"은\", \"😀\" } + { \"e\u{301}\" }
## 주제 `class`.
class 주제 = [last.tag in 체언 and form in 조사 and head.feats.Case = Nom]
chunk Noun = DET? (ADJ | NUM){0,2} NOUN+
relation det: DET -> NOUN within 3
rule 뒤: must at least minor  # ไทย
  when ^ 주제 _ and since.major.syllables >= 2 * L1.syllables unless R1.form matches /^α+$/
  example \"😀 | 학교에 ~ 갔다.\"
";

fn ask_everything(text: &str, bytes: impl Iterator<Item = usize>) -> Draft {
    let read = |_: &_| Ok(text.to_owned());
    let (draft, file) = (Draft::new(&Folder::default(), &[PathBuf::from("a.rules")], &read), FileId(0));
    draft.run_lints();
    for finding in draft.findings().iter().chain(draft.run_examples(&read).iter().flat_map(|it| &it.findings))
    {
        let range = draft.range(finding.span);
        assert!(range.start <= range.end, "{text}");
    }
    draft.format(file);
    for byte in bytes.chain([draft.byte(file, Position::new(3, 999)), draft.byte(file, Position::new(99, 0))])
    {
        draft.complete(file, byte);
        draft.hover(file, byte);
        draft.definition(file, byte);
        drop(draft.rename(file, byte, "새이름"));
    }
    draft
}

#[test]
fn every_prefix_and_every_deletion_is_survived() {
    assert!(ask_everything(TEXT, TEXT.char_indices().map(|(at, _)| at)).is_sound());
    for (at, c) in TEXT.char_indices() {
        ask_everything(&TEXT[..at], [at].into_iter());
        ask_everything(&[&TEXT[..at], &TEXT[at + c.len_utf8()..]].concat(), [at].into_iter());
    }
}

#[test]
fn deep_nesting_is_a_finding() {
    let text = format!("rule a: minor when {}", "([".repeat(5000));
    assert_eq!(ask_everything(&text, [text.len()].into_iter()).findings()[0].code.name(), "limit");
}
