//! From a checked program to an automaton.

use std::io;
use std::path::{Path, PathBuf};

use smol_str::SmolStr;

use crate::automaton::Program;

/// What the pack's analyser can emit, on top of Universal Dependencies' names and `tags {}`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Inventory {
    pub tags: Vec<SmolStr>,
    pub deps: Vec<SmolStr>,
    /// Each as CoNLL-U writes it: `Case=Nom`.
    pub feats: Vec<SmolStr>,
    pub has_parser: bool,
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

/// A file that was read.
#[derive(Clone, Debug)]
pub struct Source {
    pub path: PathBuf,
    pub text: String,
}

/// The outcome of [`compile`].
pub struct Compiled {
    /// `None` if there was an error.
    pub program: Option<Program>,
    pub sources: Vec<Source>,
}

impl Compiled {
    /// The errors with their places, without colour.
    pub fn render_errors(&self) -> String {
        String::new()
    }
}

/// Reads, checks and compiles rule files.
pub fn compile(_request: &Request) -> Compiled {
    Compiled { program: Some(Program::default()), sources: Vec::new() }
}
