//! What the bundled packs decide: on every CPU, under new rules, and at other rates.

use std::fs;

use rulec::Pack;
use rulec::nn::Cpu;
use rulec::runtime::{Decider, Decision, Options};
use rulec::text::Level;

use crate::toy::barred;

const STORM: &str = "The wind finally dropped, and the crews went down to the harbour.";

/// A pack's snapshot sentences.
pub fn sample(code: &str) -> String {
    let files = fs::read_dir(format!("{}/rules/{code}/tests", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let texts =
        files.map(|file| file.unwrap().path()).filter(|path| path.extension().is_some_and(|e| e == "txt"));
    texts.map(|path| fs::read_to_string(path).unwrap()).collect::<Vec<_>>().join("\n\n")
}

fn decide_with(decider: &mut Decider, text: &str, rate: f32) -> Vec<Decision> {
    let options = Options { rate, ..Options::default() };
    decider
        .sentences(text)
        .iter_mut()
        .flat_map(|sentence| decider.decide(sentence, &options).to_vec())
        .collect()
}

pub fn decide(pack: &Pack, text: &str, rate: f32) -> Vec<Decision> {
    decide_with(&mut Decider::new(pack), text, rate)
}

fn english(rules: &str, rate: f32) -> String {
    let pack = Pack::bundled("en").unwrap().with_rule_text("mine.rules", rules).unwrap();
    barred(&pack, STORM, Options { rate, ..Options::default() })
}

#[test]
fn every_cpu_path_decides_alike_to_the_bit() {
    for code in Pack::bundled_codes() {
        let (pack, text) = (Pack::bundled(code).unwrap(), sample(code));
        let expected = decide(&pack, &text, 1.0);
        assert!(expected.iter().any(|decision| 0.0 < decision.p && decision.p < 1.0));
        for cpu in Cpu::available() {
            let mut decider = Decider::new(&pack);
            decider.use_cpu(cpu);
            assert!(decide_with(&mut decider, &text, 1.0) == expected, "{code} on {cpu:?}");
        }
    }
}

#[test]
fn a_new_plain_rule_moves_breaks_with_no_retraining() {
    assert_eq!(english("", 1.0), STORM.replace("dropped", "dropped|"));
    let added = english("rule goal: minor when _ \"to\"", 1.0);
    assert!(added.contains("down| to"), "{added}");
    assert_eq!(english("rule hurry: none when \"dropped\" _", 1.0), STORM);
}

#[test]
fn must_rules_hold_against_the_model_at_any_rate() {
    let rules = "rule odd: must major when \"the\" _ \"crews\"\nrule joined: must none when \"dropped\" _";
    for rate in [0.1, 1.0, 10.0] {
        let phrased = english(rules, rate);
        assert!(phrased.contains("dropped, and") && phrased.contains("the| crews"), "{phrased}");
    }
}

#[test]
fn a_faster_rate_never_strengthens_a_break_or_lengthens_a_pause() {
    for code in Pack::bundled_codes() {
        let (pack, text) = (Pack::bundled(code).unwrap(), sample(code));
        let runs = [0.5, 0.8, 1.0, 1.1, 1.4, 2.0].map(|rate| decide(&pack, &text, rate));
        for pair in runs.windows(2) {
            for (slow, fast) in pair[0].iter().zip(&pair[1]) {
                assert!(fast.level <= slow.level, "{code}: {slow:?} became {fast:?}");
                assert!(fast.level < slow.level || fast.ms <= slow.ms, "{code}: {slow:?} became {fast:?}");
            }
        }
        let breaks = |run: &[Decision]| run.iter().filter(|decision| decision.level >= Level::Minor).count();
        assert!(breaks(&runs[0]) > breaks(&runs[2]) && breaks(&runs[2]) > breaks(&runs[5]), "{code}");
    }
}

#[test]
fn text_in_another_language_is_phrased_at_its_punctuation() {
    for code in Pack::bundled_codes() {
        let text = "Завтра будет сильный дождь, возьмите с собой зонтик. Вечером снова станет ясно.";
        let phrased = barred(&Pack::bundled(code).unwrap(), text, Options::default());
        assert!(phrased.contains("дождь|,") && phrased.contains("зонтик|."), "{code}: {phrased}");
    }
}
