//! Packs from their sources: reading a folder, and compiling its rules.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use codespan_reporting::diagnostic::{Diagnostic, Label};
use codespan_reporting::files::SimpleFile;
use codespan_reporting::term;
use smol_str::SmolStr;

use super::folder::{self, ANALYSER_FILE, MANIFEST_FILE, MODEL_FILE};
use super::{Error, Folder, Manifest, Pack, Payload};
use crate::bounded;
use crate::compile::{self, Compiled, Inventory, Request};
use crate::sema::absolute;

impl Manifest {
    /// Reads the text of the `pack.toml` at `path`.
    pub fn parse(text: &str, path: &Path) -> Result<Manifest, Error> {
        let report = |message: &str, span: Option<std::ops::Range<usize>>| {
            let diagnostic = Diagnostic::error()
                .with_message(message)
                .with_label(Label::primary((), span.unwrap_or(0..0)));
            let file = SimpleFile::new(path.display().to_string(), text);
            let rendered = term::emit_into_string(&term::Config::default(), &file, &diagnostic);
            Error::Source(rendered.unwrap_or_else(|_| format!("{}: {message}", path.display())))
        };
        let manifest: Manifest =
            toml::from_str(text).map_err(|error| report(error.message(), error.span()))?;
        let code = &manifest.language;
        if code.is_empty() || !code.chars().all(|c| c.is_ascii_alphanumeric() || c == '-') {
            let span = text.find("language").map(|start| start..start + "language".len());
            return Err(report("`language` must be a code such as \"en\" or \"pt-BR\"", span));
        }
        Ok(manifest)
    }
}

impl Folder {
    /// Reads a pack's folder, or a built `.pack`.
    pub fn open(path: impl AsRef<Path>) -> Result<Folder, Error> {
        let path = path.as_ref();
        if !path.is_dir() {
            return Ok(Pack::open(path)?.folder().clone());
        }
        let folder =
            Folder::from_files(path, |name| bounded::bytes(&path.join(name), bounded::PACK).map(Cow::Owned))?;
        Ok(Folder { path: Some(path.into()), ..folder })
    }

    /// Reads a pack whose files `read` gives, by their paths within it. They are reported under `root`.
    pub fn from_files<'a>(
        root: &Path,
        read: impl Fn(&str) -> io::Result<Cow<'a, [u8]>>,
    ) -> Result<Folder, Error> {
        fn model<T: Payload>(path: PathBuf, bytes: io::Result<Cow<[u8]>>) -> Result<Option<Arc<T>>, Error> {
            match bytes {
                Ok(bytes) => T::unseal(&bytes)
                    .map(|model| Some(Arc::new(model)))
                    .map_err(Error::format(path.display())),
                Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
                Err(cause) => Err(Error::Read { path, cause }),
            }
        }
        let path = root.join(MANIFEST_FILE);
        let text = read(MANIFEST_FILE).and_then(|bytes| bounded::text(&*bytes));
        let text = text.map_err(|cause| match cause.kind() {
            io::ErrorKind::NotFound => Error::NoManifest(root.into()),
            _ => Error::Read { path: path.clone(), cause },
        })?;
        let manifest = Manifest::parse(&text, &path)?;
        Ok(Folder {
            analyser: model(root.join(ANALYSER_FILE), read(ANALYSER_FILE))?,
            model: model(root.join(MODEL_FILE), read(MODEL_FILE))?,
            entries: manifest.rules.iter().map(|file| root.join(file)).collect(),
            manifest,
            ..Folder::default()
        })
    }

    /// What the pack's analyser can emit.
    pub fn inventory(&self) -> Inventory {
        fn set<'a>(names: impl Iterator<Item = &'a str>) -> Vec<SmolStr> {
            names
                .filter(|name| !name.is_empty())
                .collect::<BTreeSet<_>>()
                .into_iter()
                .map(SmolStr::new)
                .collect()
        }
        let parser = self.analyser.as_ref().map(|analyser| &analyser.parser);
        let classes = parser.iter().flat_map(|parser| &parser.classes);
        let rewrites = self.analyser.iter().flat_map(|analyser| &analyser.lemmatiser.rewrites);
        let inner = rewrites.flat_map(|rewrite| &rewrite.rest).map(|morpheme| &morpheme.tag);
        let inner: rustc_hash::FxHashSet<_> = inner.chain(self.manifest.retag.values()).collect();
        let tags = classes.clone().flat_map(|class| [&class.first_tag, &class.tag]).chain(inner);
        Inventory {
            tags: set(tags.map(SmolStr::as_str)),
            deps: set(parser.iter().flat_map(|parser| &parser.relations).map(SmolStr::as_str)),
            feats: set(classes.flat_map(|class| class.feats.split('|'))),
            // A pack that names a treebank will have a parser once it is trained.
            has_parser: parser
                .map_or(!self.manifest.analyser.treebank.is_empty(), |parser| !parser.relations.is_empty()),
            orthography: self.manifest.text.clone(),
            lone: self.is_lone(),
        }
    }

    /// Compiles the pack's rules with `user`'s in front, taking every file from `read`.
    pub fn compile(&self, user: &[PathBuf], read: &dyn Fn(&Path) -> io::Result<String>) -> Compiled {
        let user = [user, &self.user].concat();
        compile::compile(&Request { pack: &self.entries, user: &user, read, inventory: &self.inventory() })
    }

    /// The pack, with `user`'s rules in front of its own.
    pub fn load(&self, user: &[PathBuf]) -> Result<Pack, Error> {
        self.finish(user, &mut self.compile(user, &|path| self.read(path)))
    }

    /// The pack that [`Folder::compile`] made for `user`. It takes the program out of `compiled`.
    pub fn finish(&self, user: &[PathBuf], compiled: &mut Compiled) -> Result<Pack, Error> {
        let program = compiled.program.take().ok_or_else(|| Error::Source(compiled.render_errors()))?;
        let sources = compiled.sources.iter().map(|source| (source.path.clone(), source.text.clone()));
        let folder = Folder { user: [user, &self.user].concat(), ..self.clone() };
        Ok(Pack::new(folder, program, Arc::new(sources.collect())))
    }
}

impl Pack {
    /// The user's rules with no pack. They run on CoNLL-U.
    pub fn lone(rules: &[PathBuf]) -> Result<Pack, Error> {
        Folder::default().load(rules)
    }

    /// This pack, with the rules of these files in front of its own.
    pub fn with_rules(&self, rules: &[PathBuf]) -> Result<Pack, Error> {
        if rules.is_empty() { Ok(self.clone()) } else { self.folder().load(rules) }
    }

    /// This pack, with the rules of a text in front of its own. Messages call the text `name`.
    pub fn with_rule_text(&self, name: &str, text: &str) -> Result<Pack, Error> {
        let mut folder = self.folder().clone();
        Arc::make_mut(&mut folder.stored).insert(name.into(), text.into());
        folder.load(&[name.into()])
    }

    /// What the pack's analyser can emit.
    pub fn inventory(&self) -> Inventory {
        self.folder().inventory()
    }

    /// This pack with its own copy of every source, so that it names no path of this machine.
    pub(super) fn detached(&self) -> Result<Pack, Error> {
        let folder = self.folder();
        let on_disk = self.sources().keys().filter(|path| !folder.stored.contains_key(*path));
        let Some(base) = on_disk.map(|path| absolute(path).with_file_name("")).reduce(common_ancestor) else {
            return Ok(self.clone());
        };
        let name = if folder.stored.is_empty() {
            folder.manifest.language.clone()
        } else {
            format!("user {}", folder.user.len())
        };
        let moved = |path: &PathBuf| match absolute(path).strip_prefix(&base) {
            Ok(within) if !folder.stored.contains_key(path) => folder::stored_root(&name).join(within),
            _ => path.clone(),
        };
        let stored: BTreeMap<_, _> =
            self.sources().iter().map(|(path, text)| (moved(path), text.clone())).collect();
        let [entries, user] = [&folder.entries, &folder.user].map(|paths| paths.iter().map(moved).collect());
        Folder { entries, user, stored: Arc::new(stored), path: None, ..folder.clone() }.load(&[])
    }
}

fn common_ancestor(one: PathBuf, other: PathBuf) -> PathBuf {
    one.components().zip(other.components()).take_while(|(a, b)| a == b).map(|pair| pair.0).collect()
}
