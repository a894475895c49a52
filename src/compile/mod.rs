//! From a checked program to an automaton.

mod alphabets;
mod clauses;
mod dfa;
mod diagram;

pub(crate) use alphabets::classify;

use crate::automaton::{Logic, Program};
use crate::sema::{self, Outline};
pub use crate::sema::{Inventory, Request};
pub use crate::syntax::Source;
use crate::syntax::{self, Diagnostic, Severity};

/// The outcome of [`compile`].
pub struct Compiled {
    /// `None` if there was an error.
    pub program: Option<Program>,
    /// Where there was an error, the program without the items at fault, if those can be left out.
    pub draft: Option<Program>,
    /// Errors, and warnings about unknown values. The lints are in [`check`](crate::check).
    pub diagnostics: Vec<Diagnostic>,
    /// Every file read. A span's `file` is an index into these.
    pub sources: Vec<Source>,
    pub outline: Outline,
}

impl Compiled {
    /// The errors with their places, without colour.
    pub fn render_errors(&self) -> String {
        syntax::render(
            self.diagnostics.iter().filter(|it| it.severity == Severity::Error),
            &self.sources,
            false,
        )
    }

    /// The program or the draft, whose rules are those of the outline.
    pub fn program_or_draft(&self) -> Option<&Program> {
        self.program.as_ref().or(self.draft.as_ref())
    }
}

/// How large the automata may grow. Past these, matching is slower but means the same.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// Branches of the decision diagram for each test in the rules. Past it, states stop branching many ways.
    pub branches_per_test: usize,
    /// Transitions of one pattern's DFA. Past it, the pattern runs as sets of positions.
    pub transitions: usize,
}

impl Default for Budget {
    fn default() -> Budget {
        Budget { branches_per_test: 64, transitions: 1024 }
    }
}

/// Reads, checks and compiles rule files.
pub fn compile(request: &Request) -> Compiled {
    compile_within(request, Budget::default())
}

/// [`compile`], with a budget of the caller's.
pub fn compile_within(request: &Request, budget: Budget) -> Compiled {
    let sema::Checked { logic, outline, diagnostics, sources } = sema::check(request);
    let built = logic.map(|logic| build(logic, &outline, budget));
    let failed = diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error);
    let (program, draft) = if failed { (None, built) } else { (built, None) };
    Compiled { program, draft, diagnostics, sources, outline }
}

fn build(mut logic: Logic, outline: &Outline, budget: Budget) -> Program {
    for pattern in &mut logic.patterns {
        pattern.dfa = dfa::determinise(pattern, budget.transitions).unwrap_or_default();
    }
    let (alphabets, sets) = classify(&logic.texts, &outline.sets);
    let mut program = Program { logic, alphabets, sets, ..Program::default() };
    program.diagram = diagram::build(&program, budget.branches_per_test);
    program
}
