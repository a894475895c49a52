//! Runs a program over a sentence, juncture by juncture, and holds what it finds.

use super::measure::first_word;
use super::scene::{Scene, Spot, Work};
use super::structure::Builder;
use super::{NodeId, Path, Program, RuleId, Value};
use crate::text::{Juncture, LabelId, LabelSet, Labels, Level, Sentence};

/// What the rules say about one juncture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Verdict {
    /// The first plain rule that matches.
    pub vote: Option<RuleId>,
    /// The first `must` rule that narrowed `allowed`.
    pub must: Option<RuleId>,
    pub allowed: LabelSet,
    /// The rules-only label: the vote or the default, clamped to `allowed`.
    pub label: LabelId,
    /// Words back to the last rules-only label of minor or more, the word on the left included.
    pub since: u16,
    /// A `must` rule needs text that has not been seen.
    pub waiting: bool,
}

/// The reusable buffers of [`Program::run`], and its results.
#[derive(Debug, Default)]
pub struct Matcher {
    verdicts: Vec<Verdict>,
    values: Vec<Value>,
    feature_count: usize,
    musts: Vec<RuleId>,
    builder: Builder,
    work: Work,
}

impl Matcher {
    /// One for each juncture of the last sentence.
    pub fn verdicts(&self) -> &[Verdict] {
        &self.verdicts
    }

    /// The value of each declared feature at a juncture of the last sentence.
    pub fn features(&self, juncture: usize) -> &[Value] {
        &self.values[juncture * self.feature_count..][..self.feature_count]
    }
}

impl Program {
    /// Applies chunks and relations to the sentence, then matches the rules at every juncture.
    pub fn run(&self, sentence: &mut Sentence, matcher: &mut Matcher) {
        let Matcher { verdicts, values, feature_count, musts, builder, work } = matcher;
        verdicts.clear();
        values.clear();
        *feature_count = self.features().len();
        if sentence.junctures.is_empty() {
            return;
        }
        builder.apply(self, sentence, work);
        let (sentence, labels) = (&*sentence, self.labels());
        let mut scene = Scene::new(self, sentence, work);
        let any = labels.at(..);
        let mut breaks = [0; 5];
        for (index, juncture) in sentence.junctures.iter().enumerate() {
            let spot = Spot::at_juncture(sentence, index);
            let roots = if spot.inside { self.diagram.inside_words } else { self.diagram.between_words };
            scene.work.ruler.breaks.push(breaks);

            let ends = index + 1 == sentence.junctures.len() && !sentence.open;
            let given = allowed_by_input(labels, any, juncture, ends);
            let (mut allowed, mut must) = (given, None);
            scene.all_matches(roots.musts, spot, musts);
            for &id in musts.iter() {
                let narrowed = allowed.narrowed(self.rule(id).allowed);
                must = must.or((narrowed != allowed).then_some(id));
                allowed = narrowed;
            }
            let waiting = sentence.open && self.waits(&mut scene, spot, given);

            let vote = scene.first_match(roots.votes, spot);
            let label =
                labels.clamp(vote.and_then(|id| self.rule(id).label).unwrap_or(labels.default), allowed);
            let since = (juncture.word + 1)
                .saturating_sub(first_word(sentence, breaks[Level::Minor as usize] as usize));
            verdicts.push(Verdict {
                vote,
                must,
                allowed,
                label,
                since: since.try_into().unwrap_or(u16::MAX),
                waiting,
            });
            values.extend(self.logic.feature_nodes.iter().map(|&node| scene.value(node, spot)));
            breaks[..=labels[label].level as usize].fill(index as u32 + 1);
        }
    }

    /// Whether a `must` rule that could narrow `allowed` may yet match.
    fn waits(&self, scene: &mut Scene, spot: Spot, allowed: LabelSet) -> bool {
        let musts = self.rules().iter().filter(|rule| rule.is_must() && (rule.inside || !spot.inside));
        musts
            .filter(|rule| allowed.narrowed(rule.allowed) != allowed)
            .any(|rule| scene.truth(rule.test, spot).waits())
    }

    /// Whether a rule's conditions hold at a juncture, whatever other rules do there.
    ///
    /// Here and below, `matcher` has just [run](Program::run) this program on this sentence.
    pub fn applies(&self, rule: RuleId, sentence: &Sentence, juncture: usize, matcher: &mut Matcher) -> bool {
        let rule = self.rule(rule);
        (rule.inside || sentence.junctures[juncture].inside.is_none())
            && self.evaluate(rule.test, sentence, juncture, matcher) == Value::Bool(true)
    }

    /// What any node comes to at a juncture.
    pub fn evaluate(
        &self,
        node: NodeId,
        sentence: &Sentence,
        juncture: usize,
        matcher: &mut Matcher,
    ) -> Value {
        Scene { program: self, sentence, work: &mut matcher.work }
            .value(node, Spot::at_juncture(sentence, juncture))
    }

    /// The `must` rules that match at a juncture, in order.
    pub fn musts(&self, sentence: &Sentence, juncture: usize, matcher: &mut Matcher) -> Vec<RuleId> {
        let spot = Spot::at_juncture(sentence, juncture);
        let roots = if spot.inside { self.diagram.inside_words } else { self.diagram.between_words };
        let mut rules = Vec::new();
        Scene { program: self, sentence, work: &mut matcher.work }.all_matches(roots.musts, spot, &mut rules);
        rules
    }

    /// The word to which a path leads from a juncture.
    pub fn word_at(
        &self,
        path: Path,
        sentence: &Sentence,
        juncture: usize,
        matcher: &mut Matcher,
    ) -> Option<usize> {
        Scene { program: self, sentence, work: &mut matcher.work }
            .find(path, Spot::at_juncture(sentence, juncture))
            .ok()
    }
}

/// The labels that the text itself leaves open, before any rule.
#[inline]
fn allowed_by_input(labels: &Labels, mut allowed: LabelSet, juncture: &Juncture, ends: bool) -> LabelSet {
    let nearest = |level, allowed| {
        let level = labels.nearest(level, None, allowed).map_or(level, |id| labels[id].level);
        labels.at(level..=level)
    };
    if ends {
        allowed = nearest(Level::Sentence, allowed);
    }
    if juncture.bound {
        allowed = allowed.narrowed(labels.at(..=Level::Word));
    }
    juncture.written.map_or(allowed, |level| nearest(level, allowed))
}
