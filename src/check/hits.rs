//! How often each rule fires on a corpus, and how often the corpus agrees with it.

use serde::Serialize;

use super::Project;
use crate::automaton::{Matcher, RuleId};
use crate::corpus::{Labelled, Utterance};
use crate::pack::Pack;
use crate::runtime::Decider;
use crate::syntax::{Code, Diagnostic};
use crate::text::Level;

/// Running counts for the rules of one pack.
pub struct Hits {
    decider: Decider,
    matcher: Matcher,
    /// For each rule: its hits, and those that the corpus labels, by the corpus's level.
    counts: Vec<(u64, [u64; 5])>,
    has_labels: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct RuleHits {
    pub rule: String,
    pub file: String,
    pub line: u32,
    /// The junctures at which a plain rule has the vote, or a `must` rule matches.
    pub hits: u64,
    /// The per cent of its labelled hits at which the corpus agrees: a break at least as strong as the
    /// rule's or, for a rule against a break, none stronger.
    pub precision: Option<f64>,
}

impl Hits {
    pub fn new(pack: &Pack) -> Hits {
        let counts = vec![Default::default(); pack.program().rules().len()];
        Hits { decider: Decider::new(pack), matcher: Matcher::default(), counts, has_labels: false }
    }

    pub fn add(&mut self, utterance: Utterance) {
        let is_silver = utterance.silver;
        self.has_labels |= !utterance.breaks.is_empty();
        let Labelled { sentences, gold, .. } = Labelled::analyse(utterance, &mut self.decider);
        let program = self.decider.pack().program();
        for (mut sentence, gold) in sentences.into_iter().zip(gold) {
            program.run(&mut sentence, &mut self.matcher);
            for (juncture, gold) in gold.iter().enumerate() {
                let vote = self.matcher.verdicts()[juncture].vote;
                for rule in program.musts(&sentence, juncture, &mut self.matcher).into_iter().chain(vote) {
                    let (hits, levels) = &mut self.counts[rule.0 as usize];
                    *hits += 1;
                    levels[gold.label.level as usize] += u64::from(gold.known && !is_silver);
                }
            }
        }
    }

    pub fn of(&self, id: RuleId) -> RuleHits {
        let program = self.decider.pack().program();
        let (rule, (hits, levels)) = (program.rule(id), self.counts[id.0 as usize]);
        let own = || rule.allowed.iter().map(|label| program.labels()[label].level);
        let least = own().min().unwrap_or_default();
        let most = if least > Level::None && !rule.is_must() {
            Level::Sentence
        } else {
            own().max().unwrap_or_default()
        };
        // Corpora differ on whether a sentence's end is more than a major break, and a pack with no `word`
        // label cannot tell that from `none`.
        let most = if program.labels().at(Level::Word..=Level::Word).is_empty() {
            most.max(Level::Word)
        } else {
            most
        };
        let agreeing: u64 = levels[least.min(Level::Major) as usize..=most as usize].iter().sum();
        let labelled = Some(levels.iter().sum::<u64>()).filter(|&labelled| self.has_labels && labelled > 0);
        let precision = labelled.map(|labelled| 100.0 * agreeing as f64 / labelled as f64);
        RuleHits {
            rule: rule.name.to_string(),
            file: rule.file.to_string(),
            line: rule.line,
            hits,
            precision,
        }
    }

    /// `no-hits` for each of a project's rules that never fired.
    pub fn findings(&self, project: &Project) -> Vec<Diagnostic> {
        let outline = &project.compiled.outline;
        let silent =
            project.rules().filter(|id| self.counts[id.0 as usize].0 == 0).map(|id| outline.rule(id));
        let findings = silent.map(|rule| {
            let hint = "`rulec explain --rule` says which test stops it; `allow no-hits` accepts a rare case";
            Diagnostic::new(
                Code::NoHits,
                rule.name_span,
                format!("`{}` never fired on the corpus", rule.name),
                hint,
            )
        });
        findings.filter(|finding| !outline.allows(finding)).collect()
    }
}
