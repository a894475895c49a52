//! The lints that prove things: what they find, and that they raise no false alarm.

use rulec::automaton::Matcher;
use rulec::syntax::{Code, Diagnostic};

use crate::fixtures::project;
use crate::random::Dice;

fn findings(rules: &str, code: Code) -> Vec<Diagnostic> {
    let project = project(rules);
    assert!(project.compiled.program.is_some(), "{}", project.compiled.render_errors());
    project.lints().into_iter().filter(|finding| finding.code == code).collect()
}

/// What is said of the last of some plain rules, named `a`, `b` and so on.
fn last_of(conditions: &[&str]) -> String {
    let rules: String = conditions
        .iter()
        .zip('a'..)
        .map(|(when, name)| format!("rule {name}: minor when {when}\n"))
        .collect();
    let messages = findings(&rules, Code::NeverFires).into_iter().map(|finding| finding.message);
    messages.map(|message| message.split_once(": ").unwrap().1.to_owned()).collect()
}

#[test]
fn finds_contradictions() {
    for when in [
        "NOUN _ and L1.upos = VERB",
        "[NOUN and not NOUN] _",
        "since.words > 3 and since.words < 4",
        "since.words < 1",
        "L1.syllables = 2 and [syllables > 2] _",
        "_ $ and R2.upos = NOUN",
        "^ _",
        "punct = none and L1.punct = comma",
        "L1.form = \"cat\" and L1.form ends \"s\"",
        "L1.dep = nsubj:pass and L1.dep != nsubj",
        "closes [NOUN and VERB]",
        "L1.head.offset > 0 and not L1.head",
        "_ DET+ NOUN and _ VERB",
        "since.words > until.words and until.words >= since.words",
    ] {
        assert_eq!(last_of(&[when]), "it contradicts itself", "{when}");
    }
}

#[test]
fn names_the_rule_that_takes_every_case() {
    for (general, special) in [
        ("NOUN _", "ADJ NOUN _ VERB"),
        ("since.words >= 3", "since.words > 4 and _ ADP"),
        ("L1.dep = nsubj", "L1.dep = nsubj:pass"),
        ("L1.form ends \"ng\"", "L1.form ends \"ing\""),
        ("L1.form matches /^k/", "\"king\" _"),
        ("closes [dep = advcl]", "closes [dep = advcl and subtree.words > 3]"),
        ("L1 has child [DET or NUM]", "[NOUN and has child DET] _"),
        ("_ DET? ADJ* NOUN", "_ DET ADJ NOUN"),
        ("VERB []* _", "VERB []* NOUN _"),
        ("VERB []* _", "^ [VERB and syllables > 1] []* _"),
        ("not (DET _)", "[not DET] _"),
        ("punct != none", "punct in { comma, dash }"),
    ] {
        assert_eq!(last_of(&[general, special]), "`a` takes all its cases", "{special}");
        assert_eq!(last_of(&[special, general]).is_empty(), general != "not (DET _)", "{general}");
    }
}

#[test]
fn names_just_the_rules_that_together_take_every_case() {
    let rules =
        ["NOUN _ and L1.syllables < 3", "_ ADP", "NOUN _ and L1.syllables > 2", "VERB _", "(NOUN | VERB) _"];
    assert_eq!(last_of(&rules), "`a`, `c` and `d` together take all its cases");
    assert_eq!(
        last_of(&["closes NOUN", "closes VERB", "closes [NOUN or VERB]"]),
        "`a` and `b` together take all its cases"
    );
}

#[test]
fn knows_what_is_left_over() {
    for rules in [
        &["_ DET", "_ [not DET]", "_"][..],
        &["L1.head.offset > 0", "L1.head.offset < 0", "_"],
        &["L1.feats.Case = Nom", "L1.feats.Case != Nom", "_"],
        &["closes NOUN and closes VERB"],
        &["punct = comma and punct = quote"],
        &["L1.sound.silence > 1 and L1.sound.silence < 2"],
        &["_", "inside"],
    ] {
        assert_eq!(last_of(rules), "", "{rules:?}");
    }
}

#[test]
fn a_rule_said_never_to_fire_never_does() {
    let (mut matcher, mut reported) = (Matcher::default(), 0);
    for seed in 0..200 {
        let mut dice = Dice::new(seed);
        let rules = dice.rules(14).to_string();
        let project = project(&rules);
        let (program, lints) = (project.program().unwrap(), project.lints());
        let dead = lints.iter().filter(|finding| finding.code == Code::NeverFires);
        let dead: Vec<_> =
            dead.map(|it| program.rule_named(it.span.text(&project.compiled.sources)).unwrap()).collect();
        reported += dead.len();
        for _ in 0..if dead.is_empty() { 0 } else { 150 } {
            let mut sentence = dice.sentence();
            program.run(&mut sentence, &mut matcher);
            for juncture in 0..sentence.junctures.len() {
                let mut fired = program.musts(&sentence, juncture, &mut matcher);
                fired.extend(matcher.verdicts()[juncture].vote);
                assert!(
                    !fired.iter().any(|rule| dead.contains(rule)),
                    "seed {seed}: {fired:?} of {dead:?}\n{rules}\n{sentence:?}"
                );
            }
        }
    }
    assert!(reported > 100, "only {reported} were reported");
}

fn conflict(one: &str, other: &str) -> Option<String> {
    let rules = format!("rule a: must at least minor when {one}\nrule b: must at most word when {other}");
    findings(&rules, Code::MustConflict)
        .first()
        .map(|finding| finding.notes[0].split_once(": ").unwrap().1.to_owned())
}

#[test]
fn a_conflict_has_a_witness() {
    assert_eq!(conflict("punct = comma", "\"Dr\" _ PROPN").unwrap(), "dr[punct comma] _ …[PROPN]");
    assert_eq!(conflict("^ SCONJ []+ VERB _", "_ PRON").unwrap(), "…[SCONJ] … …[VERB] _ …[PRON]");
    for (one, other) in [
        ("since.syllables >= 14 and until.syllables * 2 >= since.syllables", "DET _"),
        ("closes [dep = advcl and head.offset > 0 and subtree.words >= 3]", "_ [PRON and head.upos = VERB]"),
        ("L1.form matches /^[0-9]{4}$/", "_ [form ends \"ing\" and feats.Case = Gen]"),
        ("L1 has morpheme [tag = VV] and L1.last.form = \"x\"", "_ [has child DET]"),
        ("inside.before = 2", "inside and NOUN _"),
    ] {
        assert!(conflict(one, other).is_some(), "{one}");
    }
}

#[test]
fn rules_that_cannot_meet_do_not_conflict() {
    assert_eq!(conflict("NOUN _", "DET _"), None);
    assert_eq!(conflict("punct = comma", "DET _ and punct = none"), None);
    assert_eq!(conflict("^ [] _", "before.words > 1"), None);
    assert_eq!(conflict("_ $", "DET _"), None);
    assert_eq!(conflict("punct = comma", "DET _ overrides a"), None);
    assert_eq!(conflict("punct = comma allow must-conflict", "DET _"), None);
}
