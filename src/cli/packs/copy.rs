//! Making a pack's folder, whole or not at all.

use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, bail, ensure};

use crate::bounded;
use crate::cli::choice::PackChoice;
use crate::files::{Draft, is_shown};
use crate::pack::Folder;

/// Each file of a pack, by its path within it.
pub type Files = Vec<(PathBuf, Vec<u8>)>;

/// The files of a bundled pack or of a pack's folder, for a copy at `target`.
pub fn files_of(choice: &PackChoice, folder: &Folder, target: &Path) -> anyhow::Result<Files> {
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
    let mut files = Files::new();
    for entry in walkdir::WalkDir::new(root).follow_links(true).into_iter().filter_entry(is_shown) {
        let path = entry?.into_path();
        if path.is_file() {
            let bytes = bounded::bytes(&path, bounded::PACK);
            let bytes = bytes.with_context(|| format!("cannot copy {}", path.display()))?;
            let name = path.strip_prefix(root)?;
            let is_manifest = name == Path::new(crate::pack::MANIFEST_FILE);
            files.push((name.into(), if is_manifest { moved(bytes, root, target)? } else { bytes }));
        }
    }
    Ok(files)
}

/// A manifest whose paths out of the folder `root` lead to the same files from `target`.
fn moved(manifest: Vec<u8>, root: &Path, target: &Path) -> anyhow::Result<Vec<u8>> {
    let text = String::from_utf8(manifest)?;
    let mut moved = text.clone();
    for (start, _) in text.rmatch_indices("../").filter(|&(start, _)| text[..start].ends_with(['"', '\''])) {
        let Some((path, _)) = text[start..].split_once(&text[start - 1..start]) else { continue };
        if root.join(path).exists() {
            let quoted = toml::Value::from(way(target, &root.join(path))?).to_string();
            moved.replace_range(start - 1..=start + path.len(), &quoted);
        }
    }
    Ok(moved.into())
}

/// The way to a file from a pack's folder, so that the two can move together.
pub fn way(folder: &Path, path: &Path) -> anyhow::Result<String> {
    let file = path.canonicalize().with_context(|| format!("cannot read {}", path.display()))?;
    let folder = std::path::absolute(folder)?;
    let shared = folder.components().zip(file.components()).take_while(|(a, b)| a == b).count();
    // A link or a `..` on the way up would lead elsewhere.
    let is_plain = folder.ancestors().find_map(|up| Some(up.canonicalize().ok()? == up)) == Some(true);
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    let way = if shared > 1 && is_plain {
        up.chain(file.components().skip(shared)).collect()
    } else {
        file.clone()
    };
    Ok(way.to_string_lossy().into_owned())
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
