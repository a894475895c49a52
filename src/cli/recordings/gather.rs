//! Finding each alignment's recording and labels, and measuring them all.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::acoustic::{Recording, Sound};
use crate::cli::corpora::CorpusArgs;
use crate::corpus::{Error, Format, Utterance};
use crate::text::Orthography;

#[derive(clap::Args)]
pub struct Sources {
    /// TextGrids, recordings with a TextGrid beside them, or folders of both
    #[arg(value_name = "IN", required = true)]
    pub inputs: Vec<PathBuf>,
    /// The folder of the WAV or FLAC files [default: beside their TextGrids]
    #[arg(long, value_name = "FOLDER")]
    pub audio: Option<PathBuf>,
    /// Use durations alone, even where there is sound
    #[arg(long, conflicts_with = "audio")]
    no_sound: bool,
    /// A labelled corpus with the TextGrids' names as ids, to learn from [default: their break tiers]
    #[arg(long, value_name = "CORPUS", conflicts_with = "transcripts")]
    pub labels: Option<PathBuf>,
}

impl Sources {
    /// Every recording that fits its alignment, and with `labelled` its labels. The rest are reported.
    pub fn recordings(
        &self,
        corpus: &CorpusArgs,
        orthography: &Orthography,
        labelled: bool,
    ) -> anyhow::Result<Vec<Recording>> {
        if let Some(audio) = &self.audio {
            ensure!(audio.is_dir(), "`--audio` needs a folder, and {} is none", audio.display());
        }
        let mut options = corpus.options();
        options.transcripts = options.transcripts.or_else(|| self.labels.clone());
        (options.unlabelled, options.format) = (true, Some(Format::Textgrid));
        let mut found = Vec::new();
        for input in &self.inputs {
            let path =
                if Sound::is_named(input) && !input.is_dir() { alignment_of(input)? } else { input.clone() };
            for utterance in corpus.reporting(&path, options.open(&path)?) {
                let utterance = utterance?;
                found.push((self.sound_of(&utterance, input), utterance));
            }
        }
        self.report_unpaired(&found, corpus);
        let gold = self
            .labels
            .iter()
            .filter(|_| labelled)
            .map(|path| corpus.labels_by_id(path))
            .next()
            .transpose()?;
        let measure = |(sound, utterance): (Option<PathBuf>, Utterance)| {
            let utterance = if labelled { with_labels(utterance, gold.as_ref())? } else { utterance };
            Recording::new(utterance, sound.map(|path| Sound::open(&path)).transpose()?.as_ref(), orthography)
        };
        let measured: Vec<_> = found.into_par_iter().map(measure).collect();
        let recordings: Vec<_> = measured
            .into_iter()
            .filter_map(|recording| recording.map_err(|error| corpus.skip(&error)).ok())
            .collect();
        ensure!(!recordings.is_empty(), "no recording could be used");
        Ok(recordings)
    }

    fn sound_of(&self, utterance: &Utterance, input: &Path) -> Option<PathBuf> {
        let (id, beside) = (utterance.id.as_ref()?, utterance.timing.as_ref()?.path.parent()?);
        match &self.audio {
            _ if self.no_sound => None,
            _ if Sound::is_named(input) && !input.is_dir() => Some(input.to_owned()),
            Some(audio) => Sound::find(&audio.join(beside.strip_prefix(input).unwrap_or(Path::new(""))), id)
                .or_else(|| Sound::find(audio, id)),
            None => Sound::find(beside, id),
        }
    }

    /// Says which recordings have no alignment, and how many alignments have no recording.
    fn report_unpaired(&self, found: &[(Option<PathBuf>, Utterance)], corpus: &CorpusArgs) {
        if self.no_sound {
            return;
        }
        let mute: Vec<_> = found.iter().filter(|(sound, _)| sound.is_none()).collect();
        if let Some((_, first)) = mute.first() {
            let (count, all, first) = (mute.len(), found.len(), first.name());
            eprintln!(
                "note: {count} of {all} alignments, such as {first}, have no WAV or FLAC; for those, durations alone are used"
            );
        }
        let folders = self.inputs.iter().filter(|input| input.is_dir() && self.audio.is_none());
        let files = folders.flat_map(|folder| walkdir::WalkDir::new(folder).sort_by_file_name()).flatten();
        let paired: FxHashSet<&Path> = found.iter().filter_map(|(sound, _)| sound.as_deref()).collect();
        for file in files.filter(|file| {
            Sound::is_named(file.path()) && !file.file_name().as_encoded_bytes().starts_with(b".")
        }) {
            if !paired.contains(file.path()) && alignment_of(file.path()).is_err() {
                corpus.skip(&Error::new(file.path().display(), "there is no TextGrid beside it"));
            }
        }
    }
}

fn alignment_of(recording: &Path) -> anyhow::Result<PathBuf> {
    let mut paths = ["TextGrid", "textgrid", "TEXTGRID", "TextGrid.gz"]
        .map(|ending| recording.with_extension(ending))
        .into_iter();
    paths.find(|path| path.is_file()).with_context(|| {
        format!(
            "{} has no TextGrid beside it; give the TextGrid, and its recording's folder as `--audio`",
            recording.display()
        )
    })
}

impl CorpusArgs {
    fn labels_by_id(&self, path: &Path) -> Result<FxHashMap<Option<String>, Utterance>, Error> {
        let options = crate::corpus::Options { format: None, ..self.options() };
        self.reporting(path, options.open(path)?)
            .map(|utterance| utterance.map(|u| (u.id.clone(), u)))
            .collect()
    }
}

/// The utterance with the labels of the corpus that its text came from, or with those of its break tier.
fn with_labels(
    utterance: Utterance,
    gold: Option<&FxHashMap<Option<String>, Utterance>>,
) -> Result<Utterance, Error> {
    let timing = utterance.timing.as_ref();
    match gold.and_then(|gold| gold.get(&utterance.id)) {
        Some(gold) => {
            Ok(Utterance { breaks: gold.breaks.clone(), unlabelled: gold.unlabelled.clone(), ..utterance })
        }
        None if timing.is_some_and(|timing| timing.has_break_tier) => Ok(utterance),
        None => {
            let name = timing.map_or_else(|| utterance.name(), |timing| timing.path.display().to_string());
            Err(Error::new(
                name,
                "it has no break tier to learn from; name one with `--break-tier`, or give `--labels`",
            ))
        }
    }
}
