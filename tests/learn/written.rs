//! Written out and compiled, learned rules vote exactly as the learner predicted.

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use rulec::automaton::Matcher;
use rulec::corpus::Labelled;
use rulec::learn::{Codes, Feature, Learned, Learner, Method, Notes, Rule, RuleList, Table, Test, Window};
use rulec::pack::Pack;
use rulec::text::Level;

use crate::corpora::{AWKWARD, ENGLISH, KOREAN, MANDARIN, Slot, analysed, read_aloud};

const CORPORA: [(&str, &[Slot]); 4] = [("en", ENGLISH), ("en", AWKWARD), ("zh", MANDARIN), ("ko", KOREAN)];
const WINDOW: Window = Window { left: 3, right: 2 };

fn assert_votes_as_predicted(learned: &Learned, pack: &Pack, corpus: &[Labelled]) -> String {
    let text = learned.write(pack, &Notes::default()).unwrap();
    let compiled = pack.with_rule_text("learned.rules", &text).unwrap();
    let (table, program) = (&learned.table, compiled.program());
    let sentences: Vec<_> = corpus.iter().flat_map(|labelled| &labelled.sentences).collect();
    let mut matcher = Matcher::default();
    for (place, class) in table.places.iter().zip(learned.list.predict(table, &table.all().rows)) {
        let mut sentence = sentences[place.sentence as usize].clone();
        program.run(&mut sentence, &mut matcher);
        let rule = program.rule(matcher.verdicts()[place.juncture as usize].vote.unwrap());
        let level = program.labels()[rule.label.unwrap()].level;
        assert!(
            rule.user && level == table.classes[usize::from(class)].level,
            "{} at {place:?} of {}\n{text}",
            rule.name,
            sentence.text
        );
    }
    text
}

#[test]
fn learned_rules_vote_as_the_learner_predicts() {
    for (language, slots) in CORPORA {
        let pack = Pack::bundled(language).unwrap();
        let corpus = analysed(&pack, read_aloud(slots, 200, 1));
        let table = Table::extract(&pack, &corpus, &WINDOW.features()).unwrap();
        for method in [Method::C45, Method::Cart, Method::Ripper] {
            let learned =
                Learner { method, ..Learner::default() }.learn(table.clone(), &pack, &corpus).unwrap();
            assert!(!learned.list.rules.is_empty(), "{method:?} on {language}");
            assert_votes_as_predicted(&learned, &pack, &corpus);
        }
    }
}

/// Subtypes, sets of punctuation, missing words and awkward spellings all have to be worded with care.
#[test]
fn any_test_of_any_column_means_the_same_when_compiled() {
    let mut rng = ChaCha8Rng::seed_from_u64(11);
    for (language, slots) in CORPORA {
        let pack = Pack::bundled(language).unwrap();
        let corpus = analysed(&pack, read_aloud(slots, 25, 2));
        let mut features = WINDOW.features();
        features.retain(|feature| !feature.expression.contains("since"));
        features.extend(["L1.child_deps", "L1.syllables * 0.37 - 1", "NOUN _ or _ VERB"].map(Feature::new));
        let mut table = Table::extract(&pack, &corpus, &features).unwrap();
        let inside = table.columns.iter().position(|column| column.feature.expression == "inside");
        for column in 0..table.columns.len() {
            let (size, is_ordered) =
                (table.columns[column].cardinality() as u16, table.columns[column].is_ordered());
            let rule = |class: u8| {
                let (cut, mut list) = (rng.random_range(1..size), vec![rng.random_range(1..size)]);
                list.extend((list[0] + 1..size).filter(|_| rng.random_bool(0.4)));
                let codes = match (is_ordered, class) {
                    (true, 1) => Codes::Between(cut, cut + rng.random_range(0..3)),
                    (true, _) => Codes::Between(0, cut - 1),
                    (false, 1) => Codes::In(list),
                    (false, _) => Codes::NotIn(list),
                };
                let reach = inside.map(|column| Test { column, codes: Codes::Between(0, 1) });
                Rule { tests: [Test { column, codes }].into_iter().chain(reach).collect(), class }
            };
            let learned = Learned { table, list: RuleList { rules: [1, 0].map(rule).into(), default: 1 } };
            assert_votes_as_predicted(&learned, &pack, &corpus);
            table = learned.table;
        }
    }
}

#[test]
fn distances_follow_the_learned_rules_own_breaks() {
    let pack = Pack::bundled("en").unwrap();
    let mut utterances = read_aloud(
        &[(&["ba ba", "ba ba ba ba ba", "ba ba ba ba ba ba ba"][..], " ", Level::None, 0.0); 3],
        60,
        1,
    );
    for utterance in &mut utterances {
        let ends = (11..utterance.text.len() - 1).step_by(12);
        utterance.breaks = ends.map(|at| rulec::corpus::Break::new(at, Level::Minor)).collect();
    }
    let corpus = analysed(&pack, utterances);
    let table = Table::extract(&pack, &corpus, &[Feature::new("since.words")]).unwrap();
    let learned = Learner::default().learn(table, &pack, &corpus).unwrap();
    assert!(assert_votes_as_predicted(&learned, &pack, &corpus).contains("since.words"));
    assert_eq!(learned.list.predict(&learned.table, &learned.table.all().rows), learned.table.gold);
}

#[test]
fn no_feature_depends_on_the_gold_labels() {
    let pack = Pack::bundled("en").unwrap();
    let utterances = read_aloud(ENGLISH, 40, 1);
    let mut relabelled = utterances.clone();
    relabelled.iter_mut().for_each(|utterance| utterance.breaks.truncate(1));
    let [first, second] = [utterances, relabelled]
        .map(|own| Table::extract(&pack, &analysed(&pack, own), &WINDOW.features()).unwrap());
    assert_ne!(first.gold, second.gold);
    assert!(
        first
            .columns
            .iter()
            .map(|column| &column.codes)
            .eq(second.columns.iter().map(|column| &column.codes))
    );
}
