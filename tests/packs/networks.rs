//! Gradients against finite differences, and the int8 kernels against the `f32` reference.

use rand::RngExt;
use rulec::analysis::WordClass;
use rulec::nn::{Buffers, Cpu, Keys};
use rulec::train::net::*;

const LENGTHS: [usize; 3] = [7, 4, 1];

fn keys(length: usize, noise: &mut Noise) -> Keys {
    let mut keys = Keys::default();
    for _ in 0..length {
        (0..3).for_each(|template| keys.number(template, noise.rng.random_range(0..3)));
        keys.morphemes.push([7, 8].map(|template| Keys::of_number(template, noise.rng.random_range(0..2))));
        keys.end();
    }
    keys
}

fn network<'a>(keys: impl Iterator<Item = &'a Keys> + Clone) -> Network {
    let mut network =
        Network::new(keys, Shape { embedding: 32, morphemes: 12, rows: 99, hidden: 16, layers: 2 }, 5);
    network.tables.iter_mut().for_each(|table| table.weights *= 12.0);
    network.weights.use_arithmetic(Arithmetic::Single(Cpu::default()));
    network
}

/// Moves each matrix along a random direction, and compares the change in loss with the gradient's.
fn check_gradients<T: Task>(mut network: Network, task: &T, examples: &[T::Example]) {
    const STEP: f32 = 0.004;
    let noise = &mut Noise::new(9, 0.0);
    for weights in network.weights.iter_mut() {
        *weights += &noise.uniform(weights.nrows(), weights.ncols(), 0.2);
    }
    let examples: Vec<_> = examples.iter().collect();
    let run = |network: &Network| gradients(network, task, &examples, &mut Noise::new(3, 0.2));
    let (_, mut slopes, embedded) = run(&network);
    for (table, embedded) in network.tables.iter().zip(&embedded) {
        let mut slope = Matrix::zeros(table.weights.raw_dim());
        for (n, rows) in embedded.rows.positions().enumerate() {
            rows.iter().for_each(|&row| slope.row_mut(row as usize).scaled_add(1.0, &embedded.values.row(n)));
        }
        slopes.push(slope);
    }
    for (n, slope) in slopes.iter().enumerate() {
        let direction = noise.uniform(slope.nrows(), slope.ncols(), 1.0);
        let moved = |step: f32| {
            let mut network = network.clone();
            let tables = network.tables.iter_mut().map(|table| &mut table.weights);
            network.weights.iter_mut().chain(tables).nth(n).unwrap().scaled_add(step, &direction);
            run(&network).0 as f32
        };
        let (measured, claimed) = ((moved(STEP) - moved(-STEP)) / (2.0 * STEP), (slope * &direction).sum());
        assert!(slope.iter().any(|&d| d != 0.0), "matrix {n} has no gradient");
        assert!(
            (measured - claimed).abs() < 0.005 + 0.01 * claimed.abs(),
            "matrix {n}: {measured} against {claimed}"
        );
    }
}

fn gap_examples(target: impl Fn(usize) -> Target) -> Vec<GapExample> {
    let noise = &mut Noise::new(1, 0.0);
    let gap = |n: usize| Gap {
        allowed: if n == 3 { 0b011 } else { 0b111 },
        target: target(n),
        vote: n.is_multiple_of(2).then_some((0, 1)),
    };
    let example = |length: usize| GapExample {
        keys: keys(length, noise),
        gaps: (0..length).map(gap).collect(),
        corpus: length % 2,
    };
    LENGTHS.map(example).into()
}

fn check_gaps(examples: &[GapExample]) {
    let mut network = network(examples.iter().map(|example| &example.keys));
    let task = GapTask::new(&mut network, 3, 2, &[-5.0], None);
    check_gradients(network, &task, examples);
}

#[test]
fn gradients_of_hard_and_partial_labels() {
    check_gaps(&gap_examples(|n| Target::Among([0b001, 0b110, 0b100][n % 3])));
}

#[test]
fn gradients_of_a_teachers_chances() {
    check_gaps(&gap_examples(|n| {
        Target::Chances(if n % 2 == 1 { [0.3, 0.7, 0., 0., 0.] } else { [0.6, 0.1, 0.3, 0., 0.] })
    }));
}

#[test]
fn gradients_of_the_parser() {
    let noise = &mut Noise::new(1, 0.0);
    let examples = LENGTHS.map(|length| {
        let truth = |n: usize| Truth {
            class: Some(n % 3),
            head: (n != 2).then_some(n * 3 % length),
            relation: Some(n % 2),
        };
        ParserExample { keys: keys(length, noise), words: (0..length).map(truth).collect() }
    });
    let mut network = network(examples.iter().map(|example| &example.keys));
    let task = ParserTask::new(&mut network, vec![WordClass::default(); 3], vec!["a".into(), "b".into()]);
    check_gradients(network, &task, &examples);
}

#[test]
fn every_arithmetic_gives_nearly_the_same_gradients() {
    let examples = gap_examples(|n| Target::Among([0b001, 0b110, 0b100][n % 3]));
    let mut network = network(examples.iter().map(|example| &example.keys));
    let task = GapTask::new(&mut network, 3, 2, &[-5.0], None);
    let mut run = |arithmetic| {
        network.weights.use_arithmetic(arithmetic);
        gradients(&network, &task, &examples.iter().collect::<Vec<_>>(), &mut Noise::new(3, 0.0)).1
    };
    let exact = run(Arithmetic::Single(Cpu::Portable));
    let length = |matrix: &Matrix| (matrix * matrix).sum().sqrt();
    for arithmetic in Cpu::available().map(Arithmetic::Single).chain([Arithmetic::default()]) {
        for (found, exact) in run(arithmetic).iter().zip(&exact) {
            assert!(length(&(found - exact)) < 0.02 * length(exact), "{arithmetic:?}");
        }
    }
}

#[test]
fn a_restored_network_scores_as_the_stored_one() {
    let keys = keys(23, &mut Noise::new(2, 0.0));
    let mut network = network([&keys].into_iter());
    let net = GapTask::new(&mut network, 3, 1, &[], None).quantised(&network).unwrap();
    let mut restored = Network::restored(&net.encoder, [&keys].into_iter(), 0);
    let task = GapTask::new(&mut restored, 3, 1, &[], Some(&net));
    let (mut buffers, mut scores) = (Buffers::default(), Vec::new());
    buffers.keys = keys.clone();
    net.score(&mut buffers, keys.len(), &mut scores);
    let reference = task.reference_scores(&restored, &keys, keys.len());
    for (stored, restored) in scores.as_flattened().iter().zip(reference.as_flattened()) {
        assert!((stored - restored).abs() < 0.03, "{stored} against {restored}");
    }
}

#[test]
fn every_cpu_gives_the_same_bits_near_the_reference() {
    let keys = keys(23, &mut Noise::new(2, 0.0));
    let mut network = network([&keys].into_iter());
    let task = GapTask::new(&mut network, 3, 1, &[], None);
    let net = task.quantised(&network).unwrap();
    let score = |cpu| {
        let (mut buffers, mut scores) = (Buffers::default(), Vec::new());
        (buffers.cpu, buffers.keys) = (cpu, keys.clone());
        net.score(&mut buffers, keys.len(), &mut scores);
        scores
    };
    let portable = score(Cpu::Portable);
    Cpu::available().for_each(|cpu| assert_eq!(score(cpu), portable, "{cpu:?}"));
    let reference = task.reference_scores(&network, &keys, keys.len());
    for (quantised, exact) in portable.as_flattened().iter().zip(reference.as_flattened()) {
        assert!((quantised - exact).abs() < 0.03, "{quantised} against {exact}");
    }
}
