//! Declares every name, and works out a definition the first time that it is used.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::lists::List;
use super::vocabulary::with_supertypes;
use super::{Checker, Definition, DefinitionId, Kind, Scope, WORD_ATTRIBUTES};
use crate::automaton::NodeId;
use crate::syntax::ast::{Item, ItemKind, Name, Tag};
use crate::syntax::{Code, Diagnostic, Span};

/// What a definition comes to.
#[derive(Clone)]
pub(super) enum Meaning {
    /// A class or a feature.
    Node(NodeId),
    List(Rc<List>),
    /// An attribute: its table, and whether all its values are numbers.
    Table(u32, bool),
}

#[derive(Default)]
pub(super) struct Names {
    /// The pack's names, then the user's.
    scopes: [FxHashMap<(Kind, SmolStr), DefinitionId>; 2],
    /// For each definition, the index of its item.
    pub items: Vec<usize>,
    meanings: FxHashMap<DefinitionId, Option<Meaning>>,
    /// The definitions being worked out, outermost first.
    open: Vec<DefinitionId>,
}

fn kind_of(item: &Item) -> Option<Kind> {
    Some(match &item.kind {
        ItemKind::Rule(_) => Kind::Rule,
        ItemKind::Class(_) => Kind::Class,
        ItemKind::List(_) => Kind::List,
        ItemKind::Attribute { .. } => Kind::Attribute,
        ItemKind::Feature(_) => Kind::Feature,
        ItemKind::Chunk(_) => Kind::Chunk,
        ItemKind::Relation(_) => Kind::Relation,
        ItemKind::Broken(keyword) => Kind::ALL.into_iter().find(|kind| kind.name() == keyword)?,
        ItemKind::Import(_) | ItemKind::Labels(..) | ItemKind::Tags(_) => return None,
    })
}

impl Checker<'_> {
    pub(super) fn declare(&mut self) {
        for (index, (item, user)) in self.items.iter().enumerate() {
            self.user = *user;
            match &item.kind {
                ItemKind::Tags(tags) => self.declare_tags(tags, index),
                ItemKind::Broken(keyword) => {
                    self.files.incomplete |= keyword == "tags";
                    self.doubtful |= ["tags", "labels", "chunk", "relation"].contains(&keyword.as_str());
                }
                _ => {}
            }
            item.allows.iter().for_each(|code| self.allow(code, item.span));
        }
        for (index, (item, user)) in self.items.iter().enumerate() {
            self.user = *user;
            let Some(kind) = kind_of(item) else { continue };
            self.refuse_clash(kind, &item.name);
            self.enter(kind, &item.name, item.span, item.doc.clone(), index);
            let vocabulary = &mut self.outline.vocabulary;
            match kind {
                Kind::Chunk => vocabulary.chunks.extend([item.name.text.clone()]),
                Kind::Relation => vocabulary.deps.extend(with_supertypes(&item.name.text)),
                _ => {}
            }
        }
    }

    fn declare_tags(&mut self, tags: &[Tag], item: usize) {
        for Tag { name, children } in tags {
            let below: Vec<SmolStr> = children.iter().map(|child| child.name.text.clone()).collect();
            if !below.is_empty() && self.outline.vocabulary.upos.contains(&name.text) {
                let message = format!(
                    "`{}` is a universal part of speech, so it cannot name a group of tags",
                    name.text
                );
                self.report::<()>(Diagnostic::new(
                    Code::Duplicate,
                    name.span,
                    message,
                    "give the group another name",
                ));
            }
            let id = self.refer(Kind::Tag, &name.text, name.span);
            let id = id.unwrap_or_else(|| self.enter(Kind::Tag, name, name.span, String::new(), item));
            self.outline.definitions[id.0 as usize].members.extend(below.iter().cloned());
            self.outline.vocabulary.tags.extend(with_supertypes(&name.text));
            self.outline.vocabulary.tag_children.entry(name.text.clone()).or_default().extend(below);
            self.declare_tags(children, item);
        }
    }

    fn allow(&mut self, name: &Name, item: Span) {
        match Code::from_name(&name.text).filter(|code| code.is_lint()) {
            Some(code) => self.outline.allowed.push((item, code)),
            None => {
                let lints: Vec<_> =
                    Code::ALL.iter().filter(|code| code.is_lint()).map(|code| code.name()).collect();
                let (message, hint) = (
                    format!("there is no lint `{}`", name.text),
                    format!("the lints are {}", lints.join(", ")),
                );
                self.report::<()>(
                    Diagnostic::new(Code::UnknownName, name.span, message, hint).suggest(&name.text, lints),
                );
            }
        }
    }

    fn refuse_clash(&mut self, kind: Kind, name: &Name) -> Option<()> {
        let vocabulary = &self.outline.vocabulary;
        let is_attribute =
            || WORD_ATTRIBUTES.iter().any(|(known, _)| known.split('.').next() == Some(&name.text));
        let other = match kind {
            Kind::Class if vocabulary.upos.contains(&name.text) => "a universal part of speech",
            Kind::Class if vocabulary.tags.contains(&name.text) => "a tag",
            Kind::Attribute if is_attribute() => "an attribute of every word",
            _ => return Some(()),
        };
        let (message, hint) =
            (format!("`{}` is already {other}", name.text), format!("give the {} another name", kind.name()));
        self.report(Diagnostic::new(Code::Duplicate, name.span, message, hint))
    }

    fn enter(&mut self, kind: Kind, name: &Name, span: Span, doc: String, item: usize) -> DefinitionId {
        let (id, user) = (DefinitionId(self.outline.definitions.len() as u32), self.user);
        let definition = Definition {
            kind,
            name: name.text.clone(),
            name_span: name.span,
            span,
            doc,
            user,
            members: vec![],
        };
        self.outline.definitions.push(definition);
        self.names.items.push(item);
        let first = *self.names.scopes[usize::from(user)].entry((kind, name.text.clone())).or_insert(id);
        // One chunk or relation may be declared in several lines.
        if first != id && !matches!(kind, Kind::Chunk | Kind::Relation) {
            let message = format!("there is already a {} named `{}`", kind.name(), name.text);
            let error = Diagnostic::new(Code::Duplicate, name.span, message, "rename or remove one of them");
            self.report::<()>(error.related(self.outline[first].name_span, "first defined here"));
        }
        id
    }

    /// The user's names hide the pack's from the user; the pack never sees them.
    pub(super) fn lookup(&self, kind: Kind, name: &str) -> Option<DefinitionId> {
        let key = (kind, SmolStr::new(name));
        self.names.scopes[..=usize::from(self.user)].iter().rev().find_map(|scope| scope.get(&key)).copied()
    }

    /// Looks a name up and notes its use.
    pub(super) fn refer(&mut self, kind: Kind, name: &str, span: Span) -> Option<DefinitionId> {
        let id = self.lookup(kind, name)?;
        self.outline.references.push((span, id));
        Some(id)
    }

    /// The names of one kind that the item in hand can see.
    pub(super) fn visible(&self, kind: Kind) -> impl Iterator<Item = &str> {
        let definitions = self.outline.definitions.iter();
        definitions.filter(move |it| it.kind == kind && (self.user || !it.user)).map(|it| it.name.as_str())
    }

    /// Reports an unknown name, unless a file that could not be read may define it.
    pub(super) fn unknown<T>(&mut self, diagnostic: Diagnostic) -> Option<T> {
        if self.files.incomplete { None } else { self.report(diagnostic) }
    }

    /// What a class, list, attribute or feature comes to. `span` is its use.
    pub(super) fn meaning(&mut self, id: DefinitionId, span: Span) -> Option<Meaning> {
        if let Some(meaning) = self.names.meanings.get(&id) {
            return meaning.clone();
        }
        if let Some(start) = self.names.open.iter().position(|&open| open == id) {
            let circle = self.names.open[start..].iter().chain([&id]);
            let circle: Vec<&str> = circle.map(|&id| self.outline[id].name.as_str()).collect();
            let message = format!("`{}` is defined by way of itself: {}", circle[0], circle.join(" -> "));
            return self.report(Diagnostic::new(
                Code::Cycle,
                span,
                message,
                "define one of these without the others",
            ));
        }
        let (item, user) = &self.items[self.names.items[id.0 as usize]];
        let outer = std::mem::replace(&mut self.user, *user);
        self.names.open.push(id);
        let meaning = self.deeper(span, |this| match &item.kind {
            ItemKind::Class(test) => this.condition(test, Scope::Word).map(Meaning::Node),
            ItemKind::Feature(value) => this.feature(value).map(Meaning::Node),
            ItemKind::List(list) => this.named_list(id, list),
            ItemKind::Attribute { file, key } => this.table(id, file, key.as_ref()),
            _ => None,
        });
        self.names.open.pop();
        self.user = outer;
        self.names.meanings.insert(id, meaning.clone());
        meaning
    }

    pub(super) fn node_of(&mut self, id: DefinitionId, span: Span) -> Option<NodeId> {
        if let Meaning::Node(node) = self.meaning(id, span)? { Some(node) } else { None }
    }
}
