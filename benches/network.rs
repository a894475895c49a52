//! Words a second through a BiLSTM-CRF of the shape of Kim et al. (2021), a sentence at a time, on each
//! CPU path: 416 inputs (their 405, rounded up), 128 hidden each way, three labels. `speed.py` runs it.

use std::hint::black_box;
use std::time::{Duration, Instant};

use rulec::nn::crf::Lattice;
use rulec::nn::{BiLstm, Buffers, Cpu, Embedding, Encoder, GapNet, Keys, Linear};

const INPUTS: usize = 416;
const HIDDEN: usize = 128;
const MORPHEMES: u64 = 10_000;
const WORDS: usize = 20;

fn weights(count: usize) -> Vec<f32> {
    (0..count as u64).map(|n| (Keys::of_number(1, n) % 201) as f32 / 1000.0 - 0.1).collect()
}

fn main() -> Result<(), String> {
    let layer = |inputs, outputs| Linear::new(&weights(inputs * outputs), &weights(outputs));
    let both = |inputs| layer(inputs, 4 * HIDDEN).map(|layer| [layer.clone(), layer]);
    let keys: Vec<_> = (0..MORPHEMES).map(|n| Keys::of_number(0, n)).collect();
    let embedding = Embedding::new(&keys, &weights(keys.len() * INPUTS), INPUTS);
    let encoder =
        Encoder { embedding, layers: vec![BiLstm { input: both(INPUTS)?, recurrent: both(HIDDEN)? }] };
    let net = GapNet {
        encoder,
        gap: layer(4 * HIDDEN, 64)?,
        output: layer(64, 3)?,
        transitions: Default::default(),
    };
    net.validate()?;
    for cpu in Cpu::available() {
        let (mut buffers, mut scores, mut lattice) = (Buffers::default(), Vec::new(), Lattice::default());
        buffers.cpu = cpu;
        let (start, mut words, mut fastest) = (Instant::now(), 0, Duration::MAX);
        while start.elapsed() < Duration::from_secs(1) {
            let round = Instant::now();
            for _ in 0..10 {
                buffers.keys.clear();
                for _ in 0..WORDS {
                    words += 1;
                    (0..2).for_each(|side| {
                        buffers.keys.number(0, u64::from(Keys::of_number(side, words)) % MORPHEMES)
                    });
                    buffers.keys.end();
                }
                net.score(&mut buffers, WORDS, &mut scores);
                black_box(lattice.solve(&net.transitions, &scores, |_| 0b111));
            }
            fastest = fastest.min(round.elapsed());
        }
        let name = format!("{cpu:?}");
        println!(
            "{} {:.0}",
            name.split('(').next().unwrap_or(""),
            (10 * WORDS) as f64 / fastest.as_secs_f64()
        );
    }
    Ok(())
}
