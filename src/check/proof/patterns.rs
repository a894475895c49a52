//! Patterns as formulas: written out word by word up to a horizon, with a variable for all that lies past it.

use super::solver::Formula;
use super::translate::{Aspect, JUNCTURE, Site, SiteId, Translator};
use crate::automaton::{NodeId, Pattern, Positions, each_position};

/// Each pattern is compared with this many before it, if neither has more than this many positions.
const MAX_COMPARED: usize = 32;

fn predecessors(pattern: &Pattern, position: usize) -> Positions {
    each_position(pattern.all())
        .filter(|&p| pattern.follow[p] >> position & 1 == 1)
        .fold(0, |set, p| set | 1 << p)
}

impl Translator<'_> {
    /// Writes a pattern out from the horizon inwards.
    pub(super) fn scan(&mut self, place: i16, index: u32) -> Formula {
        let (pattern, side) = (&self.program.logic().patterns[index as usize], place.signum());
        let far = (self.horizon + 1).max(place.abs());
        let beyond = self.site(Site::Place(side * far));
        // For each position: it is filled at the distance in hand, and all farther out matches.
        let mut matched = self.past_horizon(beyond, index);
        for distance in (place.abs()..far).rev() {
            let site = self.site(Site::Place(side * distance));
            let nearer = if distance == 1 { JUNCTURE } else { self.site(Site::Place(side * (distance - 1))) };
            let filled = each_position(pattern.all()).map(|p| {
                let is_first = pattern.first >> p & 1 == 1;
                let before = each_position(predecessors(pattern, p)).map(|q| matched[q]);
                let parts = match pattern.tests[p] {
                    Some(test) if is_first => return self.passes(site, test),
                    Some(test) => [self.passes(site, test), self.solver.any(before)],
                    None if is_first => [!self.exists(site), self.exists(nearer)],
                    None => return !Formula::TRUE,
                };
                self.solver.all(parts)
            });
            matched = filled.collect();
        }
        self.solver.any(each_position(pattern.last).map(|p| matched[p]))
    }

    /// For each position, that the pattern matches outwards from it; and so do those that it implies.
    fn past_horizon(&mut self, site: SiteId, index: u32) -> Vec<Formula> {
        if let Some(known) = self.tails.iter().find(|tail| (tail.0, tail.1) == (site, index)) {
            return known.2.clone();
        }
        let patterns = &self.program.logic().patterns;
        let pattern = &patterns[index as usize];
        let mut parts: Vec<Vec<Formula>> =
            each_position(pattern.all()).map(|p| vec![self.flag(site, Aspect::Rest(index, p))]).collect();
        let earlier = self
            .tails
            .iter()
            .rev()
            .filter(|tail| tail.0 == site && tail.2.len().max(parts.len()) <= MAX_COMPARED);
        for (_, other, formulas) in earlier.take(MAX_COMPARED).cloned().collect::<Vec<_>>() {
            for (parts, implied) in
                parts.iter_mut().zip(self.simulation(pattern, &patterns[other as usize], site))
            {
                parts.extend(each_position(implied).map(|q| formulas[q]));
            }
        }
        let formulas: Vec<Formula> = parts.into_iter().map(|parts| self.solver.all(parts)).collect();
        self.rests.extend(&formulas);
        self.tails.push((site, index, formulas.clone()));
        formulas
    }

    /// For each position of one pattern, those of another from which it matches wherever the first does.
    fn simulation(&mut self, one: &Pattern, other: &Pattern, site: SiteId) -> Vec<Positions> {
        let related = one.tests.iter().map(|&test| {
            each_position(other.all())
                .filter(|&q| self.implies(test, other.tests[q], site))
                .fold(0, |set, q| set | 1 << q)
        });
        let mut related: Vec<Positions> = related.collect();
        loop {
            let keeps_up = |p: usize, q: usize| {
                let mut onward = each_position(predecessors(one, p));
                other.first >> q & 1 == 1
                    || one.first >> p & 1 == 0 && onward.all(|p| related[p] & predecessors(other, q) != 0)
            };
            let mut pairs = (0..related.len()).flat_map(|p| each_position(related[p]).map(move |q| (p, q)));
            let Some((p, q)) = pairs.find(|&(p, q)| !keeps_up(p, q)) else { break };
            related[p] &= !(1 << q);
        }
        related
    }

    /// Whether every word that passes one test passes another. `None` is the edge.
    fn implies(&mut self, one: Option<NodeId>, other: Option<NodeId>, site: SiteId) -> bool {
        let (Some(one), Some(other)) = (one, other) else { return one == other };
        let (one, other) = (self.passes(site, one), self.test(other, site));
        self.solver.refute(one, &[!other]).is_some()
    }
}
