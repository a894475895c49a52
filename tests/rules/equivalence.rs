//! The automaton equals the interpreter on random rules and sentences, whatever its budget.

use rulec::automaton::{Matcher, Program, RuleId};
use rulec::compile::{Budget, Inventory, Request, compile_within};

use crate::interpreter::{Outcome, interpret};
use crate::random::Dice;

fn compiled(text: &str, budget: Budget) -> Program {
    let request = Request {
        pack: &[],
        user: &["r".into()],
        read: &|_| Ok(text.into()),
        inventory: &Inventory::default(),
    };
    let compiled = compile_within(&request, budget);
    compiled.program.clone().unwrap_or_else(|| panic!("{text}\n{}", compiled.render_errors()))
}

fn holds_for(seeds: std::ops::Range<u64>, cut: bool, most_rules: usize, make: impl Fn(&str) -> Program) {
    let (mut matcher, mut votes, mut junctures) = (Matcher::default(), 0, 0);
    for seed in seeds {
        let mut dice = Dice::new(seed);
        dice.cut = cut;
        let rules = dice.rules(most_rules);
        let program = make(&rules.to_string());
        assert_eq!(program.validate(), Ok(()));
        for _ in 0..12 {
            let mut sentence = dice.sentence();
            let mut expected_sentence = sentence.clone();
            let expected = interpret(&rules, &mut expected_sentence);
            program.run(&mut sentence, &mut matcher);
            assert_eq!(sentence, expected_sentence, "seed {seed}: chunks or arcs differ\n{rules}");
            for (index, (verdict, expected)) in matcher.verdicts().iter().zip(expected).enumerate() {
                let (level, place) = (|label| program.labels()[label].level, |rule: RuleId| rule.0 as usize);
                let found = Outcome {
                    vote: verdict.vote.map(place),
                    must: verdict.must.map(place),
                    allowed: verdict.allowed.iter().map(level).collect(),
                    level: level(verdict.label),
                    since: verdict.since.into(),
                    // The interpreter does not tell text that is to come from text that has gone.
                    waiting: verdict.waiting || sentence.continued && expected.waiting,
                };
                assert_eq!(found, expected, "seed {seed}, juncture {index}\n{rules}\n{sentence:?}");
                (votes, junctures) = (votes + usize::from(found.vote.is_some()), junctures + 1);
            }
        }
    }
    assert!(
        votes * 10 > junctures && votes * 10 < junctures * 9,
        "{votes} votes at {junctures} junctures test little"
    );
}

#[test]
fn on_whole_sentences() {
    holds_for(0..800, false, 5, |text| compiled(text, Budget::default()));
}

#[test]
fn on_sentences_with_unseen_text() {
    holds_for(2000..2600, true, 5, |text| compiled(text, Budget::default()));
}

#[test]
fn with_many_rules() {
    holds_for(4000..4060, false, 30, |text| compiled(text, Budget::default()));
}

#[test]
fn past_the_budget() {
    for cut in [false, true] {
        holds_for(5000..5300, cut, 8, |text| compiled(text, Budget { branches_per_test: 0, transitions: 0 }));
    }
}

#[test]
fn after_saving_and_loading() {
    let saved = |text: &str| rmp_serde::to_vec_named(&compiled(text, Budget::default())).unwrap();
    holds_for(6000..6100, false, 8, |text| rmp_serde::from_slice(&saved(text)).unwrap());
}

#[test]
fn a_damaged_program_is_refused_or_runs() {
    let (mut dice, mut refused) = (Dice::new(7), 0);
    for _ in 0..20 {
        let bytes = rmp_serde::to_vec(&compiled(&dice.rules(6).to_string(), Budget::default())).unwrap();
        for _ in 0..200 {
            let mut damaged = bytes.clone();
            damaged[dice.below(bytes.len())] = dice.below(128) as u8;
            match rmp_serde::from_slice::<Program>(&damaged)
                .map(|program| program.validate().map(|()| program))
            {
                Ok(Ok(program)) => program.run(&mut dice.sentence(), &mut Matcher::default()),
                Ok(Err(_)) => refused += 1,
                Err(_) => {}
            }
        }
    }
    assert!(refused > 100, "only {refused} were refused");
}
