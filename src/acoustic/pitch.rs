//! F0 by autocorrelation (Boersma 1993), with Praat's standard settings.
//!
//! Each frame's autocorrelation is divided by its window's, its peaks are the candidates, and the cheapest
//! path through them is the track. The sound is first brought down to about 8 kHz, which holds every harmonic that matters.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use realfft::num_complex::Complex;
use realfft::{ComplexToReal, RealFftPlanner, RealToComplex};

use super::Sound;

const FLOOR_HZ: f32 = 75.0;
const CEILING_HZ: f32 = 600.0;
const STEP: f64 = 0.01;
const SILENCE_THRESHOLD: f32 = 0.03;
const VOICING_THRESHOLD: f32 = 0.45;
const OCTAVE_COST: f32 = 0.01;
const OCTAVE_JUMP_COST: f32 = 0.35;
const VOICING_CHANGE_COST: f32 = 0.14;
/// Of a frame, the unvoiced one included.
const CANDIDATES: usize = 8;
const WORKING_RATE: u32 = 8000;
/// The autocorrelation is worked out at this many lags a sample, so that a peak between two keeps its height.
const OVERSAMPLING: usize = 2;

/// A track of F0.
#[derive(Clone, Debug, Default)]
pub struct Pitch {
    /// The time of the first frame. The others follow every 10 ms.
    pub start: f64,
    /// In hertz; `None` where the frame is unvoiced.
    pub frames: Vec<Option<f32>>,
}

#[derive(Clone, Copy)]
struct Candidate {
    /// The binary logarithm of F0.
    octave: Option<f32>,
    strength: f32,
}

impl Pitch {
    pub fn track(sound: &Sound) -> Pitch {
        let factor = (sound.rate / WORKING_RATE).max(1) as usize;
        let (samples, rate) = (decimated(&sound.samples, factor), sound.rate as f32 / factor as f32);
        let mut analysis = Analysis::new(rate);
        let length = analysis.window.len();
        let Some(slack) = samples.len().checked_sub(length) else { return Pitch::default() };
        let hop = STEP * f64::from(rate);
        let count = (slack as f64 / hop) as usize + 1;
        let first = (slack as f64 - (count - 1) as f64 * hop) / 2.0;
        let mean = samples.iter().sum::<f32>() / samples.len() as f32;
        let loudest = samples.iter().fold(f32::MIN_POSITIVE, |peak, sample| peak.max((sample - mean).abs()));
        let frame = |index: usize| {
            let from = ((first + index as f64 * hop).round() as usize).min(slack);
            analysis.candidates(&samples[from..from + length], loudest)
        };
        let frames = best_path(&(0..count).map(frame).collect::<Vec<_>>());
        Pitch { start: (first + length as f64 / 2.0) / f64::from(rate), frames }
    }

    /// The time of a frame, in seconds.
    pub fn time(&self, frame: usize) -> f64 {
        self.start + frame as f64 * STEP
    }

    /// The F0 of each voiced frame between two times.
    pub fn between(&self, start: f64, end: f64) -> impl Iterator<Item = f32> {
        let index = |time: f64| (((time - self.start) / STEP).ceil() as usize).min(self.frames.len());
        self.frames[index(start).min(index(end))..index(end)].iter().flatten().copied()
    }
}

/// Every `factor`th sample, after a windowed-sinc low-pass filter.
fn decimated(samples: &[f32], factor: usize) -> Vec<f32> {
    if factor == 1 {
        return samples.to_vec();
    }
    let half = 8 * factor;
    let tap = |i: usize| {
        let x = (i as f32 - half as f32) / factor as f32;
        let sinc = if i == half { 0.9 } else { (0.9 * PI * x).sin() / (PI * x) };
        sinc * (0.5 + 0.5 * (PI * x / 8.0).cos()) / factor as f32
    };
    let taps: Vec<f32> = (0..2 * half).map(tap).collect();
    let padded = [&vec![0.0; half], samples, &vec![0.0; half - 1]].concat();
    let filtered = |span: &[f32]| {
        // Eight sums side by side, which the compiler keeps in one register.
        let mut sums = [0.0; 8];
        for (span, taps) in span.as_chunks::<8>().0.iter().zip(taps.as_chunks::<8>().0) {
            (0..8).for_each(|lane| sums[lane] += span[lane] * taps[lane]);
        }
        sums.iter().sum()
    };
    padded.windows(2 * half).step_by(factor).map(filtered).collect()
}

/// The transforms and buffers for frames of three periods of the lowest F0.
struct Analysis {
    rate: f32,
    window: Vec<f32>,
    window_correlation: Vec<f32>,
    forward: Arc<dyn RealToComplex<f32>>,
    inverse: Arc<dyn ComplexToReal<f32>>,
    frame: Vec<f32>,
    spectrum: Vec<Complex<f32>>,
    scratch: Vec<Complex<f32>>,
    correlation: Vec<f32>,
}

impl Analysis {
    fn new(rate: f32) -> Analysis {
        thread_local!(static PLANNER: std::cell::RefCell<RealFftPlanner<f32>> = RealFftPlanner::new().into());
        let length = (3.0 * rate / FLOOR_HZ) as usize;
        let size = (length * 3 / 2).next_power_of_two();
        let (forward, inverse) = PLANNER.with_borrow_mut(|planner| {
            (planner.plan_fft_forward(size), planner.plan_fft_inverse(size * OVERSAMPLING))
        });
        let mut analysis = Analysis {
            rate,
            window: (1..=length).map(|i| 0.5 - 0.5 * (TAU * i as f32 / (length + 1) as f32).cos()).collect(),
            window_correlation: Vec::new(),
            frame: forward.make_input_vec(),
            spectrum: inverse.make_input_vec(),
            scratch: vec![Complex::default(); forward.get_scratch_len().max(inverse.get_scratch_len())],
            correlation: inverse.make_output_vec(),
            forward,
            inverse,
        };
        analysis.frame[..length].copy_from_slice(&analysis.window);
        analysis.correlate();
        analysis.window_correlation =
            analysis.correlation.iter().map(|value| value / analysis.correlation[0]).collect();
        analysis
    }

    /// Turns `frame` into its `correlation`.
    fn correlate(&mut self) {
        let (low, high) = self.spectrum.split_at_mut(self.frame.len() / 2 + 1);
        self.forward
            .process_with_scratch(&mut self.frame, low, &mut self.scratch)
            .expect("the buffers are the plan's");
        low.iter_mut().for_each(|bin| *bin = bin.norm_sqr().into());
        high.fill(Complex::default());
        let done =
            self.inverse.process_with_scratch(&mut self.spectrum, &mut self.correlation, &mut self.scratch);
        done.expect("a power spectrum is real");
    }

    fn candidates(&mut self, samples: &[f32], loudest: f32) -> Vec<Candidate> {
        let mean = samples.iter().sum::<f32>() / samples.len() as f32;
        self.frame.fill(0.0);
        for ((windowed, sample), weight) in self.frame.iter_mut().zip(samples).zip(&self.window) {
            *windowed = (sample - mean) * weight;
        }
        let middle = &self.frame[samples.len() / 3..2 * samples.len() / 3];
        let loudness = middle.iter().fold(0.0f32, |peak, sample| peak.max(sample.abs())) / loudest;
        let silence = (2.0 - loudness * (1.0 + VOICING_THRESHOLD) / SILENCE_THRESHOLD).max(0.0);
        let mut found = vec![Candidate { octave: None, strength: VOICING_THRESHOLD + silence }];
        // No peak is above 1, so none could win here.
        if found[0].strength > 1.0 + 2.0 * VOICING_CHANGE_COST {
            return found;
        }
        self.correlate();
        let lags = self.rate * OVERSAMPLING as f32;
        let at = |lag: usize| self.correlation[lag] / (self.correlation[0] * self.window_correlation[lag]);
        for lag in (lags / CEILING_HZ) as usize..=(lags / FLOOR_HZ) as usize {
            let (before, here, after) = (at(lag - 1), at(lag), at(lag + 1));
            if here > VOICING_THRESHOLD / 2.0 && here > before && here >= after {
                let shift = 0.5 * (after - before) / (2.0 * here - before - after);
                let (hertz, height) = (lags / (lag as f32 + shift), here + 0.25 * (after - before) * shift);
                let strength = height.min(1.0 / height) - OCTAVE_COST * (CEILING_HZ / hertz).log2();
                found.push(Candidate { octave: Some(hertz.log2()), strength });
            }
        }
        found[1..].sort_by(|a, b| b.strength.total_cmp(&a.strength));
        found.truncate(CANDIDATES);
        found
    }
}

/// The Viterbi path, on which jumps and changes of voicing cost strength.
fn best_path(frames: &[Vec<Candidate>]) -> Vec<Option<f32>> {
    let cost = |from: &Candidate, to: &Candidate| match (from.octave, to.octave) {
        (Some(from), Some(to)) => OCTAVE_JUMP_COST * (from - to).abs(),
        (None, None) => 0.0,
        _ => VOICING_CHANGE_COST,
    };
    let best = |scores: &mut dyn Iterator<Item = f32>| {
        scores.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((0, 0.0))
    };
    let (mut scores, mut origins) = ([0.0; CANDIDATES], vec![[0; CANDIDATES]; frames.len()]);
    let mut previous: &[Candidate] = &[];
    for (frame, origins) in frames.iter().zip(&mut origins) {
        // Scores are kept near zero, so that a long recording loses no precision.
        let reached = scores.map(|score| score - scores[0]);
        for (index, to) in frame.iter().enumerate() {
            let (origin, score) =
                best(&mut previous.iter().zip(reached).map(|(from, score)| score - cost(from, to)));
            (origins[index], scores[index]) = (origin as u8, score + to.strength);
        }
        previous = frame;
    }
    let mut chosen = best(&mut scores.into_iter().take(previous.len())).0;
    let mut track = vec![None; frames.len()];
    for index in (0..frames.len()).rev() {
        track[index] = frames[index][chosen].octave.map(f32::exp2);
        chosen = origins[index][chosen].into();
    }
    track
}
