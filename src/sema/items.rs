//! Checks each item, and puts the rules, features, chunks and relations into the program.

use rustc_hash::FxHashMap;

use super::{Checker, Conjunct, DefinitionId, Kind, RuleOutline, Scope};
use crate::automaton::{Chunk, FeatureInfo, Flag, Needs, Node, NodeId, Relation, RuleId, RuleInfo};
use crate::syntax::ast::{self, Force, Item, ItemKind, Name};
use crate::syntax::{Code, Diagnostic, FileId, Span};

/// A checked rule, before the rules are put in order.
struct Draft {
    info: RuleInfo,
    outline: RuleOutline,
    overrides: Vec<(DefinitionId, Span)>,
}

impl Checker<'_> {
    pub(super) fn define(&mut self) {
        self.declare_labels();
        let mut drafts = Vec::new();
        // For each file, a byte and its line, from which to count on.
        let mut lines: FxHashMap<FileId, (usize, usize)> = FxHashMap::default();
        for id in (0..self.outline.definitions.len() as u32).map(DefinitionId) {
            let (item, user) = &self.items[self.names.items[id.0 as usize]];
            self.user = *user;
            match &item.kind {
                ItemKind::Rule(rule) => {
                    let (byte, line) = lines.entry(item.span.file).or_insert((0, 1));
                    let passed = &item.span.source(&self.files.sources).text[*byte..item.span.start as usize];
                    (*byte, *line) =
                        (*byte + passed.len(), *line + memchr::memchr_iter(b'\n', passed.as_bytes()).count());
                    drafts.extend(self.rule(id, item, rule, *line as u32));
                }
                ItemKind::Chunk(pattern) => match self.chunk_pattern(pattern) {
                    Some(pattern) => {
                        self.arena.logic.chunks.push(Chunk { name: item.name.text.clone(), pattern })
                    }
                    None => self.doubtful = true,
                },
                ItemKind::Relation(relation) => match self.relation(&item.name, relation) {
                    Some(relation) => self.arena.logic.relations.push(relation),
                    None => self.doubtful = true,
                },
                ItemKind::Feature(_) => {
                    if let Some(node) = self.node_of(id, item.name.span) {
                        self.arena
                            .logic
                            .features
                            .push(FeatureInfo { name: item.name.text.clone(), fingerprint: 0 });
                        self.arena.logic.feature_nodes.push(node);
                    }
                }
                _ => drop(self.meaning(id, item.name.span)),
            }
        }
        drafts.sort_by_key(|draft| !draft.info.user);
        self.apply_overrides(&mut drafts);
        (self.arena.logic.rules, self.outline.rules) =
            drafts.into_iter().map(|draft| (draft.info, draft.outline)).unzip();
        self.arena.logic.needs = self.needs();
        self.arena.fingerprint_features();
        self.outline.links = std::mem::take(&mut self.files.links);
    }

    fn rule(&mut self, definition: DefinitionId, item: &Item, rule: &ast::Rule, line: u32) -> Option<Draft> {
        let allowed = self.allowed(rule.force, &rule.label);
        let when = self.each(&rule.when, Self::conjuncts);
        let unless = self.each(&rule.unless, |this, expr| {
            let exception = this.condition(expr, Scope::Juncture)?;
            Some(Conjunct { span: expr.span, node: this.arena.not(exception), exception: true })
        });
        let overrides = self.each(&rule.overrides, |this, name| Some((this.overridden(name)?, name.span)));
        if rule.when.is_empty() && rule.unless.is_empty() {
            let hint = "add a line such as `when NOUN _ VERB`; `when _` matches every juncture";
            return self.report(Diagnostic::new(
                Code::Syntax,
                item.name.span,
                "this rule has no `when`",
                hint,
            ));
        }
        let conjuncts = [when?.concat(), unless?].concat();
        let test = self.arena.all(conjuncts.iter().map(|conjunct| conjunct.node));
        let info = RuleInfo {
            name: item.name.text.clone(),
            label: allowed?.iter().next().filter(|_| rule.force == Force::Vote),
            allowed: allowed?,
            user: self.user,
            doc: item.doc.clone(),
            file: item.span.source(&self.files.sources).path.to_string_lossy().into(),
            line,
            test: self.bounded(test, item.name.span)?,
            inside: self.arena.traits(test).inside,
        };
        let outline = RuleOutline {
            definition,
            conjuncts,
            examples: rule.examples.clone(),
            needs: self.arena.traits(test).needs,
            overridden_by: Vec::new(),
        };
        Some(Draft { info, outline, overrides: overrides? })
    }

    fn overridden(&mut self, name: &Name) -> Option<DefinitionId> {
        self.refer(Kind::Rule, &name.text, name.span).or_else(|| {
            let message = format!("there is no rule `{}`", name.text);
            let error = Diagnostic::new(
                Code::UnknownName,
                name.span,
                message,
                "name the rule to which this is an exception",
            );
            self.unknown(error.suggest(&name.text, self.visible(Kind::Rule)))
        })
    }

    /// A rule does not apply where the conditions of one that overrides it hold.
    fn apply_overrides(&mut self, drafts: &mut [Draft]) {
        let places: FxHashMap<DefinitionId, usize> =
            drafts.iter().enumerate().map(|(at, it)| (it.outline.definition, at)).collect();
        let mut graph = petgraph::Graph::<(), Span>::new();
        let nodes: Vec<_> = drafts.iter().map(|_| graph.add_node(())).collect();
        for (exception, draft) in drafts.iter().enumerate() {
            for (rule, span) in
                draft.overrides.iter().filter_map(|(id, span)| Some((*places.get(id)?, *span)))
            {
                graph.add_edge(nodes[exception], nodes[rule], span);
            }
        }
        let own: Vec<NodeId> = drafts.iter().map(|draft| draft.info.test).collect();
        for edge in graph.raw_edges() {
            let (exception, rule) = (edge.source().index(), edge.target().index());
            if let Some((_, back)) =
                petgraph::algo::astar(&graph, edge.target(), |at| at == edge.source(), |_| 1, |_| 0)
            {
                let circle: Vec<&str> = [edge.source()]
                    .iter()
                    .chain(&back)
                    .map(|at| drafts[at.index()].info.name.as_str())
                    .collect();
                let message = format!("these rules override one another: {}", circle.join(" -> "));
                self.report::<()>(Diagnostic::new(
                    Code::Cycle,
                    edge.weight,
                    message,
                    "keep `overrides` in the exception only",
                ));
                continue;
            }
            let mut applies = own[exception];
            if drafts[rule].info.inside && !drafts[exception].info.inside {
                let inside = self.arena.add(Node::Flag(Flag::Inside));
                let between = self.arena.not(inside);
                applies = self.arena.all([between, applies]);
            }
            let (node, Draft { info, outline, .. }) = (self.arena.not(applies), &mut drafts[rule]);
            let test = self.arena.all([info.test, node]);
            info.test = self.bounded(test, edge.weight).unwrap_or(info.test);
            outline.conjuncts.push(Conjunct { span: edge.weight, node, exception: true });
            outline.overridden_by.push(RuleId(exception as u32));
        }
    }

    fn relation(&mut self, name: &Name, relation: &ast::Relation) -> Option<Relation> {
        let ends =
            self.each([&relation.dependent, &relation.head], |this, end| this.condition(end, Scope::Word));
        let barriers = self.each(&relation.barriers, |this, barrier| this.condition(barrier, Scope::Word))?;
        if let Some((_, span)) = relation.within.iter().find(|(words, _)| *words == 0) {
            return self.mistyped(*span, "no head is within 0 words", "`within 1` is the next word");
        }
        let ends = ends?;
        Some(Relation {
            name: name.text.clone(),
            dependent: ends[0],
            head: ends[1],
            rightwards: relation.rightwards,
            within: relation.within.iter().map(|(words, _)| *words).min(),
            barrier: (!barriers.is_empty()).then(|| self.arena.any(barriers)),
        })
    }

    fn needs(&self) -> Needs {
        let logic = &self.arena.logic;
        let join = |needs: Needs, node: NodeId| needs | self.arena.traits(node).needs;
        let rules = logic.rules.iter().map(|rule| rule.test).fold(Needs::default(), join);
        let chunks = logic
            .chunks
            .iter()
            .flat_map(|chunk| logic.patterns[chunk.pattern as usize].tests.iter().flatten());
        let relations =
            logic.relations.iter().flat_map(|it| [it.dependent, it.head].into_iter().chain(it.barrier));
        let all = logic.feature_nodes.iter().chain(chunks).copied().chain(relations).fold(rules, join);
        Needs { ahead: rules.ahead, ..all }
    }
}
