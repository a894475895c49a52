//! Two folders of sound files, paired by name, and the order in which each listener hears them.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use twox_hash::XxHash3_64;
use unicode_normalization::UnicodeNormalization;

const SOUNDS: [&str; 6] = ["wav", "flac", "mp3", "ogg", "opus", "m4a"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Clip {
    pub sentence: usize,
    /// 0 or 1.
    pub system: usize,
}

pub struct Clips {
    /// The folders' names.
    pub systems: [String; 2],
    /// Each name that both folders have, with its two files.
    pub sentences: Vec<(String, [PathBuf; 2])>,
    /// The files that the other folder has no match for. They are left out.
    pub unpaired: Vec<PathBuf>,
}

impl Clips {
    pub fn open(folders: [&Path; 2]) -> anyhow::Result<Clips> {
        let (first, mut second) = (sounds(folders[0])?, sounds(folders[1])?);
        let (mut sentences, mut unpaired) = (Vec::new(), Vec::new());
        for (name, path) in first {
            match second.remove(&name) {
                Some(other) => sentences.push((name, [path, other])),
                None => unpaired.push(path),
            }
        }
        unpaired.extend(second.into_values());
        let [one, other] = folders.map(Path::display);
        ensure!(
            !sentences.is_empty(),
            "no sound file in {one} has the name of one in {other}: give a sentence's two clips the same name"
        );
        let whole = [folders[0].canonicalize()?, folders[1].canonicalize()?];
        ensure!(whole[0] != whole[1], "{one} and {other} are one folder: give a folder for each system");
        // `old/wav` and `new/wav` are `old` and `new`.
        let parts =
            whole[0].iter().rev().zip(whole[1].iter().rev()).find(|(a, b)| a != b).unwrap_or_default();
        let systems = [parts.0, parts.1].map(|name| name.to_string_lossy().nfc().collect());
        Ok(Clips { systems, sentences, unpaired })
    }

    pub(super) fn path(&self, clip: Clip) -> &Path {
        &self.sentences[clip.sentence].1[clip.system]
    }

    /// Every clip, in an order that the listener's name fixes, with no sentence twice running.
    pub(super) fn order(&self, listener: &str) -> Vec<Clip> {
        let mut rng = ChaCha8Rng::seed_from_u64(XxHash3_64::oneshot(listener.as_bytes()));
        let clips =
            (0..2 * self.sentences.len()).map(|index| Clip { sentence: index / 2, system: index % 2 });
        let mut order: Vec<Clip> = clips.collect();
        // About one shuffle in three will do.
        loop {
            order.shuffle(&mut rng);
            if order.len() <= 2 || order.windows(2).all(|pair| pair[0].sentence != pair[1].sentence) {
                return order;
            }
        }
    }
}

/// The sound files of a folder, by their names without the extension.
fn sounds(folder: &Path) -> anyhow::Result<BTreeMap<String, PathBuf>> {
    let mut found = BTreeMap::new();
    for entry in
        fs::read_dir(folder).with_context(|| format!("cannot read the folder {}", folder.display()))?
    {
        let path = entry?.path();
        let extension = path.extension().unwrap_or_default();
        let name: String = path.file_stem().unwrap_or_default().to_string_lossy().nfc().collect();
        if name.starts_with('.') || !SOUNDS.iter().any(|known| extension.eq_ignore_ascii_case(known)) {
            continue;
        }
        ensure!(
            fs::metadata(&path)?.len() > 0,
            "{} is empty: synthesise it again, or remove it",
            path.display()
        );
        if let Some(twin) = found.insert(name, path.clone()) {
            bail!("{} and {} have the same name: keep one of them", twin.display(), path.display());
        }
    }
    ensure!(!found.is_empty(), "{} holds no sound files ({})", folder.display(), SOUNDS.join(", "));
    Ok(found)
}
