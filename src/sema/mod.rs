//! From syntax trees to checked [`Logic`]: names resolved, tests typed, equal tests shared.

mod arena;
mod attributes;
mod comparisons;
mod conditions;
mod fingerprint;
mod items;
mod labels;
mod lists;
mod load;
mod names;
mod outline;
mod patterns;
mod vocabulary;

use std::io;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

pub use attributes::{JUNCTURE_ATTRIBUTES, MAX_PLACE, WORD_ATTRIBUTES};
pub use load::{absolute, beside};
pub use outline::{Conjunct, Definition, DefinitionId, Kind, Outline, RuleOutline};
pub use patterns::MAX_REPEAT;
pub use vocabulary::Vocabulary;

use crate::automaton::{Logic, NodeId, Text, TextId};
use crate::syntax::ast::Item;
use crate::syntax::{Code, Diagnostic, Source, Span};
use crate::text::{Orthography, Splitter};

/// What the pack's analyser can emit, on top of Universal Dependencies' names and `tags {}`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Inventory {
    pub tags: Vec<SmolStr>,
    pub deps: Vec<SmolStr>,
    /// Each as CoNLL-U writes it: `Case=Nom`.
    pub feats: Vec<SmolStr>,
    pub has_parser: bool,
    /// How the pack cuts text into words.
    pub orthography: Orthography,
    /// There is no pack: the rules run on CoNLL-U.
    pub lone: bool,
}

/// The files to compile.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// The pack's entry files, in order.
    pub pack: &'a [PathBuf],
    /// The user's files, whose rules go in front of the pack's.
    pub user: &'a [PathBuf],
    /// Gives the text of every rule file and list file.
    pub read: &'a dyn Fn(&Path) -> io::Result<String>,
    pub inventory: &'a Inventory,
}

/// The outcome of [`check`].
pub struct Checked {
    /// Without the rules and features that have errors. `None` if an error leaves the rest in doubt.
    pub logic: Option<Logic>,
    pub outline: Outline,
    /// In the order of the files and their lines.
    pub diagnostics: Vec<Diagnostic>,
    pub sources: Vec<Source>,
}

/// Reads and checks rule files.
pub fn check(request: &Request) -> Checked {
    let mut files = load::Files::new(request.read);
    let items = files.load(request);
    let mut checker = Checker {
        doubtful: files.incomplete,
        files,
        items: &items,
        arena: arena::Arena::default(),
        outline: Outline::default(),
        names: names::Names::default(),
        list_tests: FxHashMap::default(),
        user: false,
        depth: 0,
        splitter: Splitter::new(&request.inventory.orthography),
    };
    checker.outline.vocabulary = Vocabulary::new(request.inventory);
    checker.declare();
    checker.define();
    let Checker { files, arena, mut outline, doubtful, .. } = checker;
    let mut diagnostics = files.diagnostics;
    diagnostics.retain(|diagnostic| !outline.allows(diagnostic));
    diagnostics.sort_by_key(|diagnostic| diagnostic.span);
    diagnostics.dedup();
    outline.sets = arena.sets;
    Checked { logic: (!doubtful).then_some(arena.logic), outline, diagnostics, sources: files.sources }
}

/// Where a test stands, which decides what it may mention.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Scope {
    Juncture,
    Word,
    Morpheme,
}

/// Throughout, `None` means that an error has been reported.
struct Checker<'a> {
    files: load::Files<'a>,
    /// Every item in order, imports replaced by theirs, and whether it is the user's.
    items: &'a [(Item, bool)],
    arena: arena::Arena,
    outline: Outline,
    names: names::Names,
    list_tests: FxHashMap<(DefinitionId, Text), Option<NodeId>>,
    /// The item in hand is the user's.
    user: bool,
    /// How many tests and definitions are being worked out, one inside another.
    depth: u32,
    splitter: Splitter,
    /// An error in something that every rule depends on.
    doubtful: bool,
}

impl Checker<'_> {
    fn report<T>(&mut self, diagnostic: Diagnostic) -> Option<T> {
        self.files.diagnostics.push(diagnostic);
        None
    }

    fn mistyped<T>(&mut self, span: Span, message: impl Into<String>, hint: impl Into<String>) -> Option<T> {
        self.report(Diagnostic::new(Code::TypeError, span, message, hint))
    }

    fn text(&mut self, text: &Text) -> TextId {
        self.arena.text(text)
    }

    /// Works on every part, so that each reports its errors, and succeeds if all do.
    fn each<P, T>(
        &mut self,
        parts: impl IntoIterator<Item = P>,
        mut work: impl FnMut(&mut Self, P) -> Option<T>,
    ) -> Option<Vec<T>> {
        let mut sound = true;
        let done = parts.into_iter().filter_map(|part| {
            let done = work(self, part);
            sound &= done.is_some();
            done
        });
        let done = done.collect();
        sound.then_some(done)
    }

    /// Bounds the recursion through nested tests and definitions.
    fn deeper<T>(&mut self, span: Span, work: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        if self.depth >= Logic::MAX_DEPTH {
            return self.too_large(span);
        }
        self.depth += 1;
        let done = work(self);
        self.depth -= 1;
        done
    }

    fn bounded(&mut self, node: NodeId, span: Span) -> Option<NodeId> {
        let traits = self.arena.traits(node);
        if traits.depth > Logic::MAX_DEPTH || traits.size > Logic::MAX_SIZE {
            self.too_large(span)
        } else {
            Some(node)
        }
    }

    fn too_large<T>(&mut self, span: Span) -> Option<T> {
        let (depth, size) = (Logic::MAX_DEPTH, Logic::MAX_SIZE);
        let message =
            format!("with its definitions written out, this is over {depth} tests deep or {size} tests long");
        self.report(Diagnostic::new(Code::Limit, span, message, "define it in fewer steps, or use a list"))
    }
}
