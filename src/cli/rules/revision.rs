//! A pack as a git revision has it.

use std::borrow::Cow;
use std::io;
use std::path::Path;
use std::process::Command;

use anyhow::Context;

use crate::check::Subject;
use crate::pack::{Folder, Pack};

/// Runs git in the nearest folder above a path that still exists, and gives it the rest of the path.
fn git(path: &Path, arguments: impl FnOnce(&Path) -> [String; 3]) -> io::Result<Vec<u8>> {
    let path = std::path::absolute(path)?;
    let folder = path.ancestors().find(|folder| folder.is_dir()).unwrap_or(&path);
    let output = Command::new("git")
        .current_dir(folder)
        .args(arguments(path.strip_prefix(folder).unwrap_or(&path)))
        .output();
    let output = output.map_err(|error| io::Error::other(format!("cannot run git: {error}")))?;
    match output.status.success() {
        true => Ok(output.stdout),
        false => Err(io::Error::new(
            io::ErrorKind::NotFound,
            String::from_utf8_lossy(&output.stderr).trim().to_owned(),
        )),
    }
}

/// A subject with its files, models included, as a commit has them.
pub fn at_revision(subject: &Subject, revision: &str) -> anyhow::Result<Pack> {
    let anchor = subject.user.first().or(subject.folder.path.as_ref());
    let anchor = anchor.with_context(|| {
        format!("there is no {revision}, and a built or bundled pack has no git revisions")
    })?;
    let commit = git(anchor, |_| {
        ["rev-parse".into(), "--verify".into(), format!("{}^{{commit}}", revision.trim_start_matches('-'))]
    });
    let commit = String::from_utf8(
        commit.with_context(|| format!("{revision} is neither a path nor a git revision"))?,
    )?;
    let show = |path: &Path| {
        git(path, |name| {
            ["cat-file".into(), "blob".into(), format!("{}:./{}", commit.trim(), name.display())]
        })
    };
    let folder = match &subject.folder.path {
        Some(root) => Folder::from_files(root, |name| show(&root.join(name)).map(Cow::Owned))
            .with_context(|| format!("at {revision}"))?,
        None => subject.folder.clone(),
    };
    let read =
        |path: &Path| folder.stored.get(path).cloned().map_or_else(|| io::read_to_string(&*show(path)?), Ok);
    folder
        .finish(&subject.user, &mut folder.compile(&subject.user, &read))
        .with_context(|| format!("the rules at {revision} do not compile"))
}
