//! A linear-chain CRF under a mask of allowed states at each position.
//!
//! Decoding takes each position's chances, by the forward-backward algorithm, and not the single best
//! path. Breaks are rare, so the best path places too few; chances can be cut where F1 is highest, and
//! moving that cut changes the number of breaks in one direction only.

use super::math::exp;

/// One for each level.
pub const MAX_STATES: usize = 5;

/// A number for each state.
pub type Scores = [f32; MAX_STATES];
/// The score of each state (inner) after each state (outer).
pub type Transitions = [Scores; MAX_STATES];
/// A bit for each allowed state. Never empty.
pub type Mask = u8;

/// Pads the scores of a network with fewer states.
pub fn scores(outputs: &[f32]) -> Scores {
    std::array::from_fn(|state| outputs.get(state).copied().unwrap_or(0.0))
}

/// The tables of the forward-backward algorithm for one sequence.
#[derive(Debug, Default)]
pub struct Lattice {
    weights: Transitions,
    emitted: Vec<Scores>,
    forward: Vec<Scores>,
    /// Each position's emitted weight times the weight of all that follows it.
    backward: Vec<Scores>,
    chances: Vec<Scores>,
    /// What each position's weights were divided by: a sum, and `exp` of the best score.
    divisors: Vec<(f32, f32)>,
}

impl Lattice {
    /// The chance of each state at each position.
    pub fn solve(
        &mut self,
        transitions: &Transitions,
        scores: &[Scores],
        mask: impl Fn(usize) -> Mask,
    ) -> &[Scores] {
        self.weights = transitions.map(|row| row.map(exp));
        self.emitted.clear();
        self.forward.clear();
        self.divisors.clear();
        for (position, scores) in scores.iter().enumerate() {
            let mask = mask(position);
            let allowed = |state: usize| mask >> state & 1 == 1;
            let best = (0..MAX_STATES).filter(|&s| allowed(s)).map(|s| scores[s]).fold(f32::MIN, f32::max);
            let emitted: Scores = each(|s| if allowed(s) { exp(scores[s] - best) } else { 0.0 });
            let reach = match self.forward.last() {
                Some(before) => each(|s| sum(each(|from| before[from] * self.weights[from][s]))),
                None => [1.0; MAX_STATES],
            };
            let forward = each(|s| reach[s] * emitted[s]);
            self.divisors.push((sum(forward), best));
            self.forward.push(normalised(forward));
            self.emitted.push(emitted);
        }
        self.backward.resize(scores.len(), [0.0; MAX_STATES]);
        self.chances.resize(scores.len(), [0.0; MAX_STATES]);
        let mut rest = [1.0; MAX_STATES];
        for position in (0..scores.len()).rev() {
            self.chances[position] = normalised(each(|s| self.forward[position][s] * rest[s]));
            let backward = normalised(each(|s| self.emitted[position][s] * rest[s]));
            rest = each(|from| sum(each(|s| self.weights[from][s] * backward[s])));
            self.backward[position] = backward;
        }
        &self.chances
    }

    /// The log of the total weight of all allowed paths.
    pub fn log_total(&self) -> f64 {
        self.divisors.iter().map(|&(sum, best)| f64::from(sum).ln() + f64::from(best)).sum()
    }

    /// How often each transition is taken, on average over the allowed paths.
    pub fn expected_transitions(&self) -> Transitions {
        let mut counts = Transitions::default();
        for (before, after) in self.forward.iter().zip(self.backward.iter().skip(1)) {
            let joint: Transitions =
                each(|from| each(|to| before[from] * self.weights[from][to] * after[to]));
            let total = sum(joint.map(sum));
            for (count, weight) in counts.as_flattened_mut().iter_mut().zip(joint.as_flattened()) {
                *count += weight / total;
            }
        }
        counts
    }
}

#[inline(always)]
fn each<T>(value: impl FnMut(usize) -> T) -> [T; MAX_STATES] {
    std::array::from_fn(value)
}

#[inline(always)]
fn sum(values: Scores) -> f32 {
    values.into_iter().sum()
}

#[inline(always)]
fn normalised(values: Scores) -> Scores {
    let total = sum(values);
    values.map(|value| value / total)
}
