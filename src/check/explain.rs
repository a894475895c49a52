//! Why a juncture got its label, and why a rule did not apply there.

use serde::Serialize;

use super::Project;
use crate::automaton::{Matcher, Node, NodeId, Path, RuleId, Value};
use crate::pack::Pack;
use crate::runtime::{Decider, Decision, Options};
use crate::syntax::Span;
use crate::text::{Head, Punct, Sentence, Word};

/// Phrases one sentence at a time, and answers questions about it.
pub struct Explainer<'a> {
    project: &'a Project,
    pack: &'a Pack,
    decider: Decider,
    matcher: Matcher,
    sentence: Sentence,
    decisions: Vec<Decision>,
}

/// What happened at one juncture.
#[derive(Clone, Debug)]
pub struct Explanation {
    pub decision: Decision,
    /// The plain rules that match too, but come after the one that has the vote.
    pub preempted: Vec<RuleId>,
    /// The `must` rules that match, and whether each holds; one that would have left no label does not.
    pub musts: Vec<(RuleId, bool)>,
    /// The value of each declared feature.
    pub features: Vec<Value>,
}

/// The first test that keeps a rule from applying.
#[derive(Clone, Debug, Serialize)]
pub struct Stop {
    pub span: Span,
    /// A clause such as "`PRON` does not hold".
    pub reason: String,
    /// What was found there: a word's analysis, a number.
    pub seen: Vec<String>,
}

/// What a word has of the attributes that are text.
pub(super) fn analysis(word: &Word) -> Vec<String> {
    let morphemes: Vec<String> =
        word.morphemes.iter().map(|morpheme| format!("{}/{}", morpheme.form, morpheme.tag)).collect();
    let marks: Vec<&str> =
        Punct::NAMES.iter().filter(|mark| word.punct.contains(mark.1)).map(|mark| mark.0).collect();
    let (morphemes, marks) = (morphemes.join("+"), marks.join("+"));
    let (lemma, tag) = if morphemes.is_empty() { (word.lemma.as_str(), word.tag.as_str()) } else { ("", "") };
    let facts = [
        ("", word.upos.as_str()),
        ("tag ", tag),
        ("lemma ", if lemma == word.form { "" } else { lemma }),
        ("", &morphemes),
        ("", &word.feats),
        ("chunk ", &word.chunk),
        ("punct ", &marks),
        ("dep ", &word.dep),
    ];
    facts.iter().filter(|fact| !fact.1.is_empty()).map(|(name, value)| format!("{name}{value}")).collect()
}

/// A word's analysis in one line: `NOUN, tag NN, dep nsubj, head "fell" (+1), 2 syllables`.
pub fn describe_word(sentence: &Sentence, index: usize) -> String {
    let word = &sentence.words[index];
    let mut facts = analysis(word);
    if let Head::Word(head) = word.head {
        let spelling = sentence.spelling(&sentence.words[head as usize]);
        facts.push(format!("head \"{spelling}\" ({:+})", i64::from(head) - index as i64));
    }
    facts.push(format!("{} syllable{}", word.syllables, if word.syllables == 1 { "" } else { "s" }));
    facts.join(", ")
}

impl<'a> Explainer<'a> {
    /// `None` where errors left the project with no program at all.
    pub fn new(project: &'a Project) -> Option<Explainer<'a>> {
        let pack = project.pack.as_ref()?;
        let (matcher, sentence, decisions) = Default::default();
        Some(Explainer { project, pack, decider: Decider::new(pack), matcher, sentence, decisions })
    }

    /// For splitting and analysing text.
    pub fn decider(&mut self) -> &mut Decider {
        &mut self.decider
    }

    /// Phrases a sentence, and takes it as the one that later questions are about.
    pub fn sentence(&mut self, sentence: &mut Sentence, options: &Options) -> &[Decision] {
        self.decider.analyse(sentence);
        self.sentence = sentence.clone();
        self.pack.program().run(&mut self.sentence, &mut self.matcher);
        self.decisions = self.decider.decide(sentence, options).to_vec();
        &self.decisions
    }

    pub fn juncture(&mut self, juncture: usize) -> Explanation {
        let (program, decision) = (self.pack.program(), self.decisions[juncture]);
        let later = (decision.verdict.vote.map_or(u32::MAX, |vote| vote.0 + 1)..program.rules().len() as u32)
            .map(RuleId);
        let matches = |&id: &RuleId| {
            !program.rule(id).is_must() && program.applies(id, &self.sentence, juncture, &mut self.matcher)
        };
        let preempted = later.filter(matches).collect();
        let holds = |id: RuleId| (id, !(program.rule(id).allowed & decision.verdict.allowed).is_empty());
        let musts =
            program.musts(&self.sentence, juncture, &mut self.matcher).into_iter().map(holds).collect();
        Explanation { decision, preempted, musts, features: self.matcher.features(juncture).to_vec() }
    }

    /// `None` where the rule's conditions hold, whether or not it has the vote.
    pub fn why_not(&mut self, rule: RuleId, juncture: usize) -> Option<Stop> {
        let (program, compiled) = (self.pack.program(), &self.project.compiled);
        if self.sentence.junctures[juncture].inside.is_some() && !program.rule(rule).inside {
            let reason = "this juncture is inside a word, and the rule does not mention `inside`".to_owned();
            return Some(Stop { span: compiled.outline.rule(rule).name_span, reason, seen: Vec::new() });
        }
        let conjuncts = &compiled.outline[rule].conjuncts;
        let index =
            conjuncts.iter().position(|conjunct| self.value(conjunct.node, juncture) != Value::Bool(true))?;
        let failed = conjuncts[index];
        let text = failed.span.text(&compiled.sources).split_whitespace().collect::<Vec<_>>().join(" ");
        let overriders = &compiled.outline[rule].overridden_by;
        let reason = match (index + overriders.len()).checked_sub(conjuncts.len()) {
            _ if self.value(failed.node, juncture) == Value::Missing => {
                format!("`{text}` needs text that has not been seen")
            }
            Some(overrider) => format!("`{}` overrides it", program.rule(overriders[overrider]).name),
            None if failed.exception => format!("its exception `{text}` holds"),
            None => format!("`{text}` does not hold"),
        };
        let mut seen = Vec::new();
        self.evidence(failed.node, juncture, &mut seen);
        Some(Stop { span: failed.span, reason, seen })
    }

    fn value(&mut self, node: NodeId, juncture: usize) -> Value {
        self.pack.program().evaluate(node, &self.sentence, juncture, &mut self.matcher)
    }

    /// The words and numbers that a test looks at.
    fn evidence(&mut self, id: NodeId, juncture: usize, seen: &mut Vec<String>) {
        let program = self.pack.program();
        let node = &program.logic()[id];
        let (mut paths, mut facts) = (node.paths(), Vec::new());
        match node {
            _ if seen.len() >= 4 => return,
            Node::Not(_) | Node::All(_) | Node::Any(_) | Node::Compare(..) | Node::Arithmetic(..) => {
                node.parts().into_iter().for_each(|part| self.evidence(part, juncture, seen));
            }
            Node::Count(..) | Node::Distance(..) | Node::InsideBefore | Node::InsideAfter => {
                let name = super::graphviz::describe(program, &self.project.compiled.outline, id, 1);
                facts.push(format!("{name} is {}", self.value(id, juncture)));
            }
            Node::Punct(_) | Node::Flag(_) => paths.push(Path::to(-1)),
            Node::Subtree(..) => paths.extend([-1, 1].map(|place| Path { largest: true, ..Path::to(place) })),
            _ => {}
        }
        facts.extend(paths.into_iter().map(|path| {
            match program.word_at(path, &self.sentence, juncture, &mut self.matcher) {
                Some(word) => {
                    let spelling = self.sentence.spelling(&self.sentence.words[word]);
                    format!("{path} is \"{spelling}\": {}", describe_word(&self.sentence, word))
                }
                None => format!("there is no {path}"),
            }
        }));
        facts.retain(|fact| !seen.contains(fact));
        seen.extend(facts);
    }
}
