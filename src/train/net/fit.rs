//! The training loop.
//!
//! A batch is cut into shards by its size alone, and their gradients are summed in order, so the
//! result depends on the seed and never on the number of threads.

use std::cmp::Reverse;

use rand::Rng;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::lstm::Batch;
use super::noise::Noise;
use super::optimiser::{self, Optimiser};
use super::table::Embedded;
use super::weights::Weights;
use super::{Matrix, Network};
use crate::nn::Keys;
use crate::train::{Error, Event, Progress};

/// The positions in a shard: enough for the products to run at full speed.
const SHARD: usize = 512;
/// Training stops after this many epochs in a row, in its second half, that score no better on dev.
const PATIENCE: usize = 4;

/// What a network is trained to do: the layers above the encoder, and their loss.
pub trait Task: Sync {
    type Example: Sync;

    fn keys(example: &Self::Example) -> &Keys;

    /// The summed loss and the gradients of `states`. It adds to the gradients of its own layers.
    fn loss(&self, work: Work<Self::Example>, states: &Matrix) -> (f64, Matrix);
}

/// One shard on its way through a network.
pub struct Work<'a, Example> {
    pub weights: &'a Weights,
    pub gradients: &'a mut [Matrix],
    pub batch: &'a Batch,
    pub examples: &'a [&'a Example],
    pub noise: &'a mut Noise,
}

#[derive(Clone, Copy, Debug)]
pub struct Schedule {
    pub name: &'static str,
    pub epochs: usize,
    /// The greatest learning rate. The rate climbs to it, then falls in a straight line to zero.
    pub pace: f32,
    pub dropout: f32,
    pub seed: u64,
    /// Whether the network as it comes is a candidate too.
    pub is_trained: bool,
}

/// The loss of a shard, longest example first, and the gradients of the layers and of each table.
pub fn gradients<T: Task>(
    network: &Network,
    task: &T,
    examples: &[&T::Example],
    noise: &mut Noise,
) -> (f64, Vec<Matrix>, Vec<Embedded>) {
    let keys = || examples.iter().map(|example| T::keys(example));
    let batch = Batch::new(keys().map(Keys::len));
    let mut gradients = optimiser::zeros(network);
    let (states, pass) = network.forward(&batch, keys(), noise);
    let work = Work { weights: &network.weights, gradients: &mut gradients, batch: &batch, examples, noise };
    let (loss, d_states) = task.loss(work, &states);
    let embedded = network.backward(&mut gradients, &batch, pass, d_states);
    (loss, gradients, embedded)
}

/// Trains, and leaves the network as it was after the epoch that `judge` scored highest.
pub fn fit<T: Task>(
    network: &mut Network,
    task: &T,
    mut examples: Vec<&T::Example>,
    schedule: Schedule,
    judge: impl Fn(&Network) -> Result<f64, Error>,
    progress: Progress,
) -> Result<(), Error> {
    let length = |example: &T::Example| T::keys(example).len();
    let positions: usize = examples.iter().map(|example| length(example)).sum();
    // Small data needs small batches to get enough steps.
    let batch = (positions / 400).clamp(96, 4 * SHARD);
    // An even number keeps two cores equally busy.
    let shards_in_batch = batch.div_ceil(SHARD).next_multiple_of(2);
    let total = positions * schedule.epochs;
    progress(Event::Stage { name: schedule.name, steps: total as u64 });

    let mut noise = Noise::new(schedule.seed, 0.0);
    let mut optimiser = Optimiser::new(network);
    let start = if schedule.is_trained { judge(network)? } else { f64::MIN };
    let (mut best, mut done, mut idle) = ((start, network.clone()), 0, 0);
    for epoch in 1..=schedule.epochs {
        examples.shuffle(&mut noise.rng);
        let mut shards = cut(&mut examples, batch / shards_in_batch, length);
        shards.shuffle(&mut noise.rng);
        let mut loss = 0.0;
        for shards in shards.chunks(shards_in_batch) {
            network.weights.pack();
            let seed = noise.rng.next_u64();
            let run = |(n, shard): (usize, &&[&T::Example])| {
                gradients(network, task, shard, &mut Noise::new(seed ^ n as u64, schedule.dropout))
            };
            let results: Vec<_> = shards.par_iter().enumerate().map(run).collect();
            loss += results.iter().map(|result| result.0).sum::<f64>();
            let (layers, embedded): (Vec<_>, Vec<_>) = results.into_iter().map(|r| (r.1, r.2)).unzip();
            let size: usize = embedded.iter().map(|shard| shard[0].rows.len()).sum();
            let pace = ((done + size) as f32 / (30 * batch) as f32).min(1.0 - done as f32 / total as f32);
            optimiser.step(network, (layers, &embedded), size, schedule.pace * pace);
            done += size;
            progress(Event::Advance(size as u64));
        }
        let score = judge(network)?;
        progress(Event::Epoch { epoch, loss: loss / positions as f64, score });
        if score >= best.0 {
            (best, idle) = ((score, network.clone()), 0);
        } else if 2 * epoch > schedule.epochs {
            idle += 1;
        }
        if idle == PATIENCE {
            break;
        }
    }
    *network = best.1;
    Ok(())
}

/// Cuts shuffled examples into shards of about `size` positions, each of examples of like length.
fn cut<'a, 'e, E>(examples: &'a mut [&'e E], size: usize, length: impl Fn(&E) -> usize) -> Vec<&'a [&'e E]> {
    let mut shards = Vec::new();
    // Sorting only a few shards' worth at a time keeps each batch a fair sample.
    for pool in examples.chunks_mut(size) {
        pool.sort_by_key(|example| Reverse(length(example)));
        // A short shard left over would keep one core waiting for the other.
        let total = pool.iter().map(|example| length(example)).sum::<usize>().max(1);
        let (count, mut filled) = (((total + size / 2) / size).max(1), 0);
        shards.extend(pool.split_inclusive(|example| {
            let before = filled * count / total;
            filled += length(example);
            filled * count / total > before
        }));
    }
    shards
}
