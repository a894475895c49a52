//! Learners and rankers on tables that are made here, with answers known in advance.

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use rulec::eval::Counts;
use rulec::learn::{
    Codes, Column, Costs, Feature, Learner, Method, Place, Scale, System, Table, Term, Variables, Window,
    collocations, stepwise,
};
use rulec::text::{Label, Level};

const METHODS: [Method; 3] = [Method::C45, Method::Cart, Method::Ripper];

/// A column whose values are named by their codes, which start at 1.
fn category(name: &str, codes: Vec<u16>) -> Column {
    let values: Vec<_> = (1..=*codes.iter().max().unwrap()).map(|code| format!("v{code}").into()).collect();
    let terms =
        values.iter().zip(1..).map(|(name, code)| Term { name: Clone::clone(name), codes: vec![code] });
    let terms = terms.collect();
    Column { feature: Feature::new(name), scale: Scale::Category { values, terms }, codes }
}

fn number(name: &str, codes: Vec<u16>) -> Column {
    let floors = (1..=*codes.iter().max().unwrap()).map(f64::from).collect();
    Column { feature: Feature::new(name), scale: Scale::Number(floors), codes }
}

fn table(columns: Vec<Column>, gold: Vec<u8>) -> Table {
    let levels =
        [Level::None, Level::Minor, Level::Major].into_iter().take(1 + *gold.iter().max().unwrap() as usize);
    let place = |row: u32| Place { text: row / 5, sentence: row / 5, juncture: row % 5, inside: false };
    Table {
        columns,
        classes: levels.map(|level| Label { level, tone: None, mark: None }).collect(),
        places: (0..gold.len() as u32).map(place).collect(),
        gold,
    }
}

/// Two categories, a number and two columns of noise, labelled by `label(a, b, n, chance)`.
fn planted(rows: usize, label: impl Fn(u16, u16, u16, f64) -> u8) -> Table {
    let mut rng = ChaCha8Rng::seed_from_u64(7);
    let [a, b, n, x, y] =
        [6, 4, 20, 5, 9].map(|most| (0..rows).map(|_| rng.random_range(1..=most)).collect::<Vec<u16>>());
    let gold = (0..rows).map(|row| label(a[row], b[row], n[row], rng.random())).collect();
    table(vec![category("a", a), category("b", b), number("n", n), category("x", x), number("y", y)], gold)
}

fn concept(a: u16, b: u16, n: u16) -> u8 {
    if a == 1 { 2 } else { u8::from(b == 2 && n >= 12) }
}

fn held_out_f1(table: &Table, system: System, learner: Learner) -> f64 {
    let (train, held) = table.all().hold_out(3, 1);
    let mut counts = Counts::default();
    for (&row, guess) in
        held.iter().zip(system.classify(&train, &held, &learner, &learner.costs(&train)).unwrap())
    {
        counts.add(table.class(row) > 0, guess > 0);
    }
    counts.f1()
}

#[test]
fn each_method_finds_a_planted_concept_through_noise() {
    let noisy =
        planted(4000, |a, b, n, chance| if chance < 0.04 { (chance * 75.0) as u8 } else { concept(a, b, n) });
    let clean = planted(4000, |a, b, n, _| concept(a, b, n));
    for (method, weighted) in METHODS.into_iter().flat_map(|method| [(method, true), (method, false)]) {
        let list = Learner { method, weighted, ..Learner::default() }.fit(&noisy.all());
        let guesses = list.predict(&noisy, &noisy.all().rows);
        let wrong = guesses.iter().zip(&clean.gold).filter(|(guess, gold)| guess != gold).count();
        assert!(wrong <= 20, "{method:?} is wrong at {wrong} rows");
        assert!(list.rules.len() <= 12, "{method:?} kept {} rules", list.rules.len());
    }
}

#[test]
fn noise_alone_gives_no_rules() {
    let table = planted(3000, |_, _, _, chance| u8::from(chance < 0.1));
    for method in METHODS {
        let list = Learner { method, weighted: false, ..Learner::default() }.fit(&table.all());
        assert_eq!(list.rules, [], "{method:?}");
    }
}

#[test]
fn a_limit_keeps_the_rule_that_matters_most() {
    let table = planted(3000, |a, b, n, _| u8::from(a == 1 || b == 2 && n >= 19));
    for method in METHODS {
        let list = Learner { method, max_rules: 2, ..Learner::default() }.fit(&table.all());
        let expected: Vec<u8> = table.columns[0].codes.iter().map(|&a| u8::from(a == 1)).collect();
        assert_eq!(list.predict(&table, &table.all().rows), expected, "{method:?}");
    }
}

#[test]
fn weights_find_breaks_that_are_never_more_likely_than_not() {
    let table = planted(9000, |a, _, _, chance| u8::from(chance < if a == 1 { 0.4 } else { 0.01 }));
    for method in METHODS {
        let f1 = |weighted| {
            held_out_f1(&table, System::Learned(method), Learner { weighted, ..Learner::default() })
        };
        assert!(f1(true) > 45.0 && f1(true) > f1(false) + 10.0, "{method:?}: {} and {}", f1(true), f1(false));
    }
}

#[test]
fn ripper_finds_a_word_anywhere_in_a_set() {
    let mut rng = ChaCha8Rng::seed_from_u64(3);
    let mut codes: Vec<u16> =
        (0..1500).flat_map(|_| [0, 10, 20].map(|base| base + rng.random_range(1..=10))).collect();
    (0..1500).step_by(5).for_each(|row| codes[3 * row + row % 3] = 31);
    let gold = codes.chunks(3).map(|cell| u8::from(cell.contains(&31))).collect();
    let feature = Feature { expression: "set".into(), members: vec![String::new(); 3] };
    let scale = Scale::Words((1..=31).map(|word| format!("w{word}").into()).collect());
    let table = table(vec![Column { feature, scale, codes }], gold);
    let list = Learner { method: Method::Ripper, ..Learner::default() }.fit(&table.all());
    assert_eq!(
        list.rules.iter().map(|rule| &rule.tests[0].codes).collect::<Vec<_>>(),
        [&Codes::In(vec![31])]
    );
}

#[test]
fn the_network_learns_a_dependence_that_naive_bayes_cannot() {
    let table = planted(3000, |a, b, _, _| u8::from(a % 2 == b % 2));
    let learner = Learner { weighted: false, ..Learner::default() };
    assert!(held_out_f1(&table, System::BayesNet, learner) > 99.0);
    assert!(held_out_f1(&table, System::NaiveBayes, learner) < 65.0);
    let separable = planted(3000, |_, _, n, _| u8::from(n >= 15));
    assert!(held_out_f1(&separable, System::NaiveBayes, learner) > 93.0);
}

#[test]
fn the_nearest_neighbour_is_the_one_that_a_plain_search_finds() {
    let mut rng = ChaCha8Rng::seed_from_u64(5);
    let mut random = |most: u16| (0..400).map(|_| rng.random_range(1..=most)).collect::<Vec<u16>>();
    let mut columns: Vec<Column> = (0..20).map(|index| category(&format!("c{index}"), random(3))).collect();
    columns.extend([number("m", random(5)), number("n", random(9))]);
    let table = table(columns, random(2).into_iter().map(|class| class as u8 - 1).collect());
    let (train, held) = table.all().hold_out(4, 1);
    let distance = |a: u32, b: u32| -> u32 {
        let apart = |column: &Column| u32::from(column.codes[a as usize].abs_diff(column.codes[b as usize]));
        let categories: u32 = table.columns[..20].iter().map(|column| apart(column).min(1)).sum();
        64 * categories + 4 * apart(&table.columns[20]).pow(2) + apart(&table.columns[21]).pow(2)
    };
    let nearest = |&row: &u32| {
        let least = train.rows.iter().map(|&other| distance(row, other)).min().unwrap();
        let tied: Vec<u32> =
            train.rows.iter().copied().filter(|&other| distance(row, other) == least).collect();
        u8::from(table.counts(&tied)[1] > table.counts(&tied)[0])
    };
    let found = System::Neighbour.classify(&train, &held, &Learner::default(), &Costs::equal(2));
    assert_eq!(found.unwrap(), held.iter().map(nearest).collect::<Vec<_>>());
}

#[test]
fn the_sequence_model_learns_a_rhythm_that_no_tag_shows() {
    let table = table(
        vec![category("L1.upos", vec![1; 1000])],
        (0..1000).map(|row| u8::from(row % 5 == 2)).collect(),
    );
    assert_eq!(
        held_out_f1(&table, System::Sequence, Learner { weighted: false, ..Learner::default() }),
        100.0
    );
}

/// Quinlan's 14 Saturday mornings, whose gains he gives as 0.246, 0.151, 0.048 and 0.029 bits.
#[test]
fn information_gain_has_the_published_values() {
    let column =
        |name, digits: &str| category(name, digits.bytes().map(|digit| u16::from(digit - b'0')).collect());
    let columns = vec![
        column("outlook", "11233321131223"),
        column("temperature", "11123332322212"),
        column("humidity", "11112221222121"),
        column("windy", "12111221112212"),
    ];
    let table = table(columns, "00111010111110".bytes().map(|digit| digit - b'0').collect());
    let ranking = Variables::new(&table.all()).ranking();
    let expected = [("outlook", 0.246), ("humidity", 0.151), ("windy", 0.048), ("temperature", 0.029)];
    for (ranked, (name, gain)) in ranking.iter().zip(expected) {
        assert!(ranked.feature == name && (ranked.gain - gain).abs() < 0.001, "{ranked:?}");
    }
}

#[test]
fn selection_keeps_what_matters_and_drops_noise_and_echoes() {
    let mut table = planted(4000, |a, _, n, _| u8::from(a <= 2 && n >= 8));
    let echo =
        table.columns[0].codes.iter().zip(&table.columns[3].codes).map(|(&a, &x)| if x == 1 { 7 } else { a });
    table.columns.push(category("echo", echo.collect()));
    assert_eq!(Variables::new(&table.all()).subset().features, ["a", "n"]);
    let steps = stepwise(&table.all(), Level::Minor, 1).unwrap();
    assert_eq!(steps.iter().map(|step| &*step.name).collect::<Vec<_>>(), ["a", "n"]);
    assert_eq!(steps[1].rates.f1, 100.0);
}

#[test]
fn a_collocation_is_listed_under_the_label_that_it_goes_with() {
    let table = planted(2000, |a, b, _, chance| u8::from(a == 3 && b == 4 || chance < 0.05));
    let found = collocations(&table, "a", "b", 1);
    let minor = found.iter().find(|found| found.label == "minor").unwrap();
    assert_eq!((&*minor.left, &*minor.right, minor.hits), ("v3", "v4", minor.total));
}

#[test]
fn folds_test_every_row_once_and_keep_texts_whole() {
    let table = planted(503, |a, _, _, _| u8::from(a == 1));
    let mut tested = Vec::new();
    for (train, held) in table.all().folds(4, 9) {
        assert!(held.iter().all(|held| train.rows.iter().all(|row| row / 5 != held / 5)));
        assert_eq!(train.rows.len() + held.len(), 503);
        tested.extend(held);
    }
    tested.sort_unstable();
    assert_eq!(tested, table.all().rows);
}

#[test]
fn a_window_with_no_right_side_never_looks_ahead() {
    let features = "3,0".parse::<Window>().unwrap().features();
    let looks_ahead =
        |name: &str| ["R1", "until", "after.", "dep", "closes"].iter().any(|part| name.contains(part));
    assert!(features.iter().any(|feature| feature.expression == "L3.upos"));
    assert_eq!(features.iter().find(|feature| looks_ahead(&feature.expression)), None);
    assert!(["0", "11", "2,", "-1", "two"].iter().all(|text| text.parse::<Window>().is_err()));
}
