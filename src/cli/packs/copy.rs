//! Making a pack's folder, whole or not at all.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};

use crate::cli::choice::PackChoice;
use crate::files::Draft;
use crate::pack::Folder;

/// Each file of a pack, by its path within it.
pub type Files = Vec<(PathBuf, Vec<u8>)>;

/// The files of a bundled pack or of a pack's folder.
pub fn files_of(choice: &PackChoice, folder: &Folder) -> anyhow::Result<Files> {
    if let Some(code) = &choice.lang {
        return Ok(Folder::bundled_files(code)?
            .1
            .into_iter()
            .map(|(name, bytes)| (name.into(), bytes.into()))
            .collect());
    }
    let Some(root) = &folder.path else {
        bail!("only a pack's folder or a bundled pack can be copied; a built .pack has no pack.toml")
    };
    let is_shown = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.')
    };
    let mut files = Files::new();
    for entry in walkdir::WalkDir::new(root).follow_links(true).into_iter().filter_entry(is_shown) {
        let path = entry?.into_path();
        if path.is_file() {
            files.push((path.strip_prefix(root)?.into(), fs::read(&path)?));
        }
    }
    Ok(files)
}

pub fn ensure_vacant(path: &Path) -> anyhow::Result<()> {
    // A run that was killed, or that filled the disk, leaves only folders and drafts.
    let is_spare = |entry: walkdir::DirEntry| {
        entry.file_type().is_dir() || (entry.depth() == 0 && path.is_dir()) || Draft::is_named(entry.path())
    };
    let is_vacant =
        !path.exists() || walkdir::WalkDir::new(path).into_iter().all(|entry| entry.is_ok_and(is_spare));
    ensure!(is_vacant, "{} already exists and is not empty; choose another folder", path.display());
    Ok(())
}

/// Writes files into a pack's folder. None is replaced until all are on the disk, since a break model
/// belongs with its analyser. Of two with one name, the later wins.
pub fn write(path: &Path, files: &Files) -> anyhow::Result<()> {
    // Without its manifest a folder is no pack, so a half-made one cannot be mistaken for whole.
    let (manifest, rest): (Vec<_>, Vec<_>) =
        files.iter().partition(|file| file.0 == Path::new(crate::pack::MANIFEST_FILE));
    let mut drafts = Vec::new();
    for (name, bytes) in rest.into_iter().chain(manifest) {
        let file = path.join(name);
        let folder = file.parent().unwrap_or(path);
        fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
        drafts.push(Draft::new(&file, |draft| draft.write_all(bytes))?);
    }
    Ok(drafts.into_iter().try_for_each(Draft::commit)?)
}
