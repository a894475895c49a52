//! Words a second through a BiLSTM-CRF of the shape of Kim et al. (2021), a sentence at a time, on each
//! CPU path: 200-wide embeddings of a word's first and last morpheme, five features, 128 hidden units
//! each way and three labels. `speed.py` runs it.
//!
//! It reads sentences, one a line, whose words are `first+last`. The first half gives the vocabulary, as
//! training would, and warms the cache of morphemes. The second half is timed.

use std::collections::HashMap;
use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use rulec::nn::crf::Lattice;
use rulec::nn::{BiLstm, Buffers, Cpu, Embedding, Encoder, GapNet, Key, Keys, Linear, Morphemes};

const FEATURES: u64 = 5;
const VALUES: u64 = 20;
const SUMMED: usize = 32;
const MORPHEME: usize = 200;
const HIDDEN: usize = 128;

fn weights(count: usize) -> Vec<f32> {
    (0..count as u64).map(|n| (Keys::of_number(1, n) % 201) as f32 / 1000.0 - 0.1).collect()
}

fn morphemes(word: &str) -> [Key; 2] {
    let (first, last) = word.split_once('+').unwrap_or((word, word));
    [Keys::of_number(10, Keys::hash(first)), Keys::of_number(11, Keys::hash(last))]
}

fn inputs(sentence: &str) -> Keys {
    let mut keys = Keys::default();
    for ends in sentence.split(' ').map(morphemes) {
        (0..FEATURES).for_each(|feature| keys.number(feature, (u64::from(ends[0]) >> feature) % VALUES));
        keys.morphemes.push(ends);
        keys.end();
    }
    keys
}

fn network(sentences: &[&str]) -> Result<GapNet, String> {
    let mut counts = HashMap::<Key, i32>::new();
    for key in sentences.iter().flat_map(|sentence| sentence.split(' ')).flat_map(morphemes) {
        *counts.entry(key).or_default() += 1;
    }
    let mut known: Vec<Key> = counts.keys().copied().filter(|key| counts[key] > 1).collect();
    known.sort_by_key(|key| (-counts[key], *key));
    let features: Vec<Key> =
        (0..FEATURES * VALUES).map(|n| Keys::of_number(n / VALUES, n % VALUES)).collect();

    let table = |keys: &[Key], width| Embedding::new(keys, &weights(keys.len() * width), width);
    let layer = |inputs, outputs| Linear::new(&weights(inputs * outputs), &weights(outputs));
    let both = |inputs| layer(inputs, 4 * HIDDEN).map(|layer| [layer.clone(), layer]);
    let encoder = Encoder {
        embedding: table(&features, SUMMED),
        morphemes: Some(Morphemes::new(table(&known, MORPHEME), [both(MORPHEME)?, both(MORPHEME)?])),
        layers: vec![BiLstm { input: both(SUMMED)?, recurrent: both(HIDDEN)? }],
    };
    let (gap, output) = (layer(4 * HIDDEN, 64)?, layer(64, 3)?);
    let net = GapNet { encoder, gap, output, transitions: Default::default() };
    net.validate().map(|()| net)
}

fn main() -> Result<(), Box<dyn Error>> {
    let text = std::io::read_to_string(std::io::stdin())?;
    let sentences: Vec<&str> = text.lines().collect();
    let (seen, timed) = sentences.split_at(sentences.len() / 2);
    let words: usize = timed.iter().map(|sentence| sentence.split(' ').count()).sum();
    let net = network(seen)?;
    let [seen, timed] = [seen, timed].map(|half| half.iter().copied().map(inputs).collect::<Vec<_>>());
    for cpu in Cpu::available() {
        let (mut buffers, mut scores, mut lattice) = (Buffers::default(), Vec::new(), Lattice::default());
        buffers.cpu = cpu;
        let mut run = |sentences: &Vec<Keys>| {
            let start = Instant::now();
            for keys in sentences {
                buffers.keys.clone_from(keys);
                net.score(&mut buffers, keys.len(), &mut scores);
                black_box(lattice.solve(&net.transitions, &scores, |_| 0b111));
            }
            start.elapsed()
        };
        run(&seen);
        let mut rounds = [&timed; 3].map(run);
        rounds.sort();
        let name = format!("{cpu:?}");
        println!("{} {:.0}", name.split('(').next().unwrap_or(""), words as f64 / rounds[1].as_secs_f64());
    }
    Ok(())
}
