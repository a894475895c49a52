//! What is being checked: a pack, a user's files in front of one, or files that stand alone.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::lints;
use crate::automaton::{Program, RuleId};
use crate::compile::Compiled;
use crate::pack::{self, Folder, MANIFEST_FILE, Pack};
use crate::sema::Definition;
use crate::syntax::Diagnostic;

/// Gives the text of a file: from the disk, or from an editor's unsaved buffer.
pub type Read<'a> = &'a dyn Fn(&Path) -> io::Result<String>;

/// Rule files, and the pack that they belong to or extend.
#[derive(Clone, Debug, Default)]
pub struct Subject {
    pub folder: Folder,
    pub user: Vec<PathBuf>,
}

/// A compiled [`Subject`].
pub struct Project {
    pub subject: Subject,
    pub compiled: Compiled,
    /// The pack with the compiled program or, if there were errors, with the draft.
    pub pack: Option<Pack>,
}

pub(super) fn is_same_file(one: &Path, other: &Path) -> bool {
    one == other
        || fs::canonicalize(one).is_ok_and(|one| fs::canonicalize(other).is_ok_and(|other| one == other))
}

impl Subject {
    pub fn new(folder: Folder, user: Vec<PathBuf>) -> Subject {
        Subject { folder, user }
    }

    /// What a path stands for. A file in a pack's folder stands for that pack; if it is a `.rules` file
    /// that the pack does not import, it goes in front. Any other `.rules` file stands alone.
    pub fn locate(path: &Path) -> Result<Subject, pack::Error> {
        if path.is_dir() || path.extension().is_some_and(|extension| extension == "pack") {
            return Ok(Subject::new(Folder::open(path)?, Vec::new()));
        }
        let absolute = std::path::absolute(path).unwrap_or_default();
        let mut above = path.ancestors().skip(1).chain(absolute.ancestors().skip(1));
        let Some(root) = above.find(|folder| folder.join(MANIFEST_FILE).is_file()) else {
            return Ok(Subject::new(Folder::default(), vec![path.into()]));
        };
        let mut subject = Subject::new(
            Folder::open(if root == Path::new("") { Path::new(".") } else { root })?,
            Vec::new(),
        );
        if path.extension().is_some_and(|extension| extension == "rules")
            && !subject.files().iter().any(|it| is_same_file(it, path))
        {
            subject.user.push(path.into());
        }
        Ok(subject)
    }

    /// The subjects that some files and folders hold, each once. A file that another imports is checked there.
    pub fn gather(paths: &[PathBuf]) -> Result<Vec<Subject>, pack::Error> {
        let mut subjects: Vec<Subject> = Vec::new();
        for path in paths {
            let mut walk = walkdir::WalkDir::new(path).sort_by_file_name().into_iter();
            while let Some(entry) = walk.next() {
                let entry = entry.map_err(|error| {
                    let path = error.path().unwrap_or(path).into();
                    pack::Error::Read {
                        path,
                        cause: error.into_io_error().unwrap_or(io::ErrorKind::Other.into()),
                    }
                })?;
                let (path, is_folder) = (entry.path(), entry.path().is_dir());
                let is_hidden = !crate::files::is_shown(&entry);
                let is_pack = path.join(MANIFEST_FILE).is_file();
                let is_rules =
                    !is_folder && (entry.depth() == 0 || path.extension().is_some_and(|it| it == "rules"));
                if is_folder && (is_hidden || is_pack) && (entry.depth() == 0 || entry.file_type().is_dir()) {
                    walk.skip_current_dir();
                }
                if !is_hidden && (is_pack || is_rules) {
                    let subject = Subject::locate(path)?;
                    subjects
                        .extend((!subjects.iter().any(|known| known.is_same(&subject))).then_some(subject));
                }
            }
        }
        if subjects.iter().filter(|subject| !subject.user.is_empty()).count() > 1 {
            // Of files that import one another in a circle, the first stays, to report it.
            let mut read: Vec<Vec<PathBuf>> = subjects.iter().map(Subject::files).collect();
            for index in (0..subjects.len()).rev() {
                let reads = |files: &Vec<PathBuf>| {
                    files.iter().any(|file| subjects[index].user.iter().any(|it| is_same_file(it, file)))
                };
                if read.iter().filter(|files| reads(files)).count() > 1 {
                    subjects.remove(index);
                    read.remove(index);
                }
            }
        }
        Ok(subjects)
    }

    fn is_same(&self, other: &Subject) -> bool {
        let same_pack = match (&self.folder.path, &other.folder.path) {
            (Some(one), Some(other)) => is_same_file(one, other),
            (one, two) => one == two && self.folder.stored == other.folder.stored,
        };
        same_pack && self.user == other.user
    }

    /// Every rule and list file that it reads.
    fn files(&self) -> Vec<PathBuf> {
        let compiled = self.folder.compile(&self.user, &|path| self.folder.read(path));
        compiled.sources.into_iter().map(|source| source.path).collect()
    }

    /// Compiles the files as they are saved.
    pub fn load(&self) -> Project {
        self.compile(&|path| self.folder.read(path))
    }

    /// Compiles the files that `read` gives. It should fall back on [`Folder::read`].
    pub fn compile(&self, read: Read) -> Project {
        let mut compiled = self.folder.compile(&self.user, read);
        let program = compiled.program.clone();
        compiled.program = compiled.program.take().or_else(|| compiled.draft.clone());
        let pack =
            compiled.program.is_some().then(|| self.folder.finish(&self.user, &mut compiled).ok()).flatten();
        Project { subject: self.clone(), compiled: Compiled { program, ..compiled }, pack }
    }
}

impl Project {
    pub fn program(&self) -> Option<&Program> {
        self.pack.as_ref().map(Pack::program)
    }

    /// The pack, or the errors that stand in its way.
    pub fn sound_pack(&self) -> Result<&Pack, pack::Error> {
        let pack = self.pack.as_ref().filter(|_| self.compiled.program.is_some());
        pack.ok_or_else(|| pack::Error::Source(self.compiled.render_errors()))
    }

    /// Whether findings about a definition are wanted. With a user's files, the pack's own are not.
    pub fn covers(&self, definition: &Definition) -> bool {
        definition.user || self.is_pack_alone()
    }

    /// Whether no user's rules, given or baked in, stand in front of the pack's.
    pub fn is_pack_alone(&self) -> bool {
        self.subject.user.is_empty() && self.subject.folder.user.is_empty()
    }

    /// The rules that are being checked, in order.
    pub fn rules(&self) -> impl Iterator<Item = RuleId> {
        let ids = (0..self.program().map_or(0, |program| program.rules().len()) as u32).map(RuleId);
        ids.filter(|&id| self.covers(self.compiled.outline.rule(id)))
    }

    /// The compiler's diagnostics and those of every lint that needs no sentences.
    pub fn lints(&self) -> Vec<Diagnostic> {
        let mut diagnostics = self.compiled.diagnostics.clone();
        diagnostics
            .extend(lints::run(self).into_iter().filter(|finding| !self.compiled.outline.allows(finding)));
        diagnostics.sort_by_key(|diagnostic| diagnostic.span);
        diagnostics
    }
}
