//! Telling pauses from the short silences of stops and glottal closures (Mishra et al. 2015, section 3.1).

use std::fmt;

/// The threshold where the silences do not fall into two clusters.
const FALLBACK_MS: u32 = 50;
/// Longer silences count as this long, so that a few long gaps cannot form a cluster of their own.
const LONGEST_MS: usize = 600;
/// The fewest silences that can show two clusters.
const ENOUGH: u64 = 8;
/// A cluster with a longer mean is one of pauses, however much longer the others are.
const LONGEST_CLOSURE_MS: f64 = 120.0;

/// How many silences there are of each length in milliseconds.
#[derive(Clone, Debug)]
pub struct Silences(Vec<u64>);

/// The length from which a silence is a break.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Threshold {
    pub ms: u32,
    /// The number and the typical length of the short silences and of the long ones, where they are two clusters.
    pub clusters: Option<[(u64, f64); 2]>,
}

impl Default for Silences {
    fn default() -> Silences {
        Silences(vec![0; LONGEST_MS + 1])
    }
}

impl Silences {
    pub fn add(&mut self, ms: u32) {
        // A gap of under 10 ms is the rounding of times, not a silence.
        if ms >= 10 {
            self.0[LONGEST_MS.min(ms as usize)] += 1;
        }
    }

    /// The cut that best parts the logarithms of the lengths into two clusters: exact two-means.
    pub fn threshold(&self) -> Threshold {
        let cluster = |lengths: std::ops::Range<usize>| {
            let (count, sum) = lengths
                .fold((0, 0.0), |(n, sum), ms| (n + self.0[ms], sum + self.0[ms] as f64 * (ms as f64).ln()));
            (count, sum / count as f64)
        };
        let split = |cut: usize| [cluster(1..cut), cluster(cut..LONGEST_MS + 1)];
        let spread = |&cut: &usize| {
            let [(few, short), (many, long)] = split(cut);
            few as f64 * many as f64 * (long - short).powi(2)
        };
        let cuts = (1..=LONGEST_MS).filter(|&ms| self.0[ms] > 0).skip(1).map(|cut| (cut, spread(&cut)));
        let found = cuts.max_by(|a, b| a.1.total_cmp(&b.1)).and_then(|(cut, _)| {
            let clusters @ [(few, short), (many, long)] = split(cut).map(|(count, mean)| (count, mean.exp()));
            let longest_short = (1..cut).rfind(|&ms| self.0[ms] > 0)?;
            (few + many >= ENOUGH
                && short <= LONGEST_CLOSURE_MS
                && long >= 2.0 * short
                && long > LONGEST_CLOSURE_MS)
                .then(|| Threshold { ms: (longest_short + cut).div_ceil(2) as u32, clusters: Some(clusters) })
        });
        found.unwrap_or(Threshold { ms: FALLBACK_MS, clusters: None })
    }
}

impl fmt::Display for Threshold {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "silences of {} ms or more are breaks", self.ms)?;
        match self.clusters {
            Some([(few, short), (many, long)]) => {
                write!(f, " ({few} cluster around {short:.0} ms and {many} around {long:.0} ms)")
            }
            None => write!(f, " (they are too few or too alike to show two clusters)"),
        }
    }
}
