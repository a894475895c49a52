//! What users are told. Each file in `cases/` has a snapshot of its diagnostics.

use std::fs;
use std::path::Path;

use rulec::check::Subject;
use rulec::syntax::{Code, render};

use crate::fixtures::{project, project_of};
use crate::random::Dice;

#[test]
fn cases() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/rules/cases");
    for name in ["syntax", "names", "types", "lints", "examples"] {
        let read = |path: &Path| fs::read_to_string(folder.join(path)).map_err(|error| error.kind().into());
        let project =
            Subject { user: vec![format!("{name}.rules").into()], ..Subject::default() }.compile(&read);
        let mut diagnostics = project.lints();
        diagnostics.extend(project.examples(&read).into_iter().flat_map(|example| example.findings));
        insta::assert_snapshot!(name, render(&diagnostics, &project.compiled.sources, false));
    }
}

#[test]
fn a_fix_puts_the_mistake_right() {
    for when in [
        "NUON _",
        "L1.upos == NOUN",
        "L1.form = “a”",
        "L1.form = 'a'",
        "syllables > 2",
        "L1.sylables > 2",
        "since.word > 2",
        "L1.dep = \"nsbj\"",
    ] {
        let mut rules = format!("rule r: minor when {when}");
        let fix = project(&rules).lints()[0].fix.clone().unwrap_or_else(|| panic!("no fix for {when}"));
        rules.replace_range(fix.span.range(), &fix.replacement);
        assert_eq!(project(&rules).lints(), [], "{rules}");
    }
}

#[test]
fn a_cycle_of_imports_is_given_with_its_path() {
    let project = project_of(&[("a.rules", "import \"b.rules\""), ("b.rules", "import \"./a.rules\"")]);
    assert!(project.compiled.diagnostics[0].message.ends_with("a.rules -> b.rules -> a.rules"));
}

#[test]
fn past_a_limit_comes_a_refusal() {
    let chain = |link: &dyn Fn(usize) -> String| (0..2000).map(link).collect::<String>();
    for rules in [
        format!("rule r: minor when {}_{}", "(".repeat(100_000), ")".repeat(100_000)),
        "rule r: minor when _ NOUN{101} VERB".to_owned(),
        "rule r: minor when _ NOUN{99999999999999999999}".to_owned(),
        "rule r: minor when _ ((NOUN{50}){50} VERB){50}".to_owned(),
        "rule r: minor when R101.upos = NOUN".to_owned(),
        format!("rule r: minor when since.words{} > 1", " + 1".repeat(50_000)),
        chain(&|i| format!("class C{i} = [not has child C{}]\n", i + 1)) + "class C2000 = NOUN",
        "class C0 = NOUN\n".to_owned() + &chain(&|i| format!("class C{} = [C{i} or head is C{i}]\n", i + 1)),
        chain(&|i| format!("list L{i} = L{} + {{ a }}\n", i + 1)) + "list L2000 = { b }",
    ] {
        let diagnostics = project(&rules).lints();
        assert!(
            !diagnostics.is_empty() && diagnostics.iter().all(|it| it.code == Code::Limit),
            "{:?}",
            diagnostics.first()
        );
    }
}

#[test]
fn large_but_lawful_rules_compile() {
    for when in [
        format!("{}NOUN _{}", "(".repeat(30), ")".repeat(30)),
        "not ".repeat(100_000) + "NOUN _",
        "VERB []{0,100} _".to_owned(),
        Vec::from_iter((0..5000).map(|i| format!("L1.form != w{i}"))).join(" and "),
    ] {
        assert_eq!(project(&format!("rule r: minor when {when}")).lints(), []);
    }
}

#[test]
fn damaged_text_gets_diagnostics_inside_its_file() {
    let (mut dice, mut errors) = (Dice::new(1), 0);
    for _ in 0..1500 {
        let mut text: Vec<char> = dice.rules(3).to_string().chars().collect();
        for _ in 0..=dice.below(3) {
            let at = dice.below(text.len());
            let inserted = dice.pick(&[
                "",
                "",
                "\"",
                "“",
                "\\",
                "(",
                "]",
                "{",
                "\n",
                "é",
                "_",
                ".",
                "#",
                "/",
                "-",
                "example \"é|\\é\"",
                "\nlist ",
            ]);
            text.splice(at..(at + dice.below(4)).min(text.len()), inserted.chars());
        }
        let text = String::from_iter(text);
        for diagnostic in project(&text).lints() {
            assert!(
                text.get(diagnostic.span.range()).is_some() && !diagnostic.hint.is_empty(),
                "{text}\n{diagnostic:?}"
            );
            errors += 1;
        }
    }
    assert!(errors > 1000);
}

#[test]
fn every_code_has_a_paragraph_in_the_manual() {
    let manual = fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/check.md")).unwrap();
    for code in Code::ALL {
        assert!(manual.contains(&format!("### `{}`", code.name())), "{}", code.name());
    }
}

#[test]
fn a_listed_value_that_no_word_can_be_is_reported() {
    let rules = "list Places = file \"places.txt\"\nrule r: minor when _ [form in Places]";
    for (line, warnings) in
        [("New York", 1), ("monday,", 1), ("\"monday\"", 1), ("10 000", 0), ("o'clock", 0)]
    {
        let found = project_of(&[("a.rules", rules), ("places.txt", line)]).lints();
        assert_eq!(found.iter().filter(|it| it.code == Code::UnknownValue).count(), warnings, "{line}");
    }
}
