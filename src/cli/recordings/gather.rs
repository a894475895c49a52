//! Finding each alignment's recording and labels, and measuring them all.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::acoustic::{Recording, Sound};
use crate::cli::corpora::CorpusArgs;
use crate::corpus::{ById, Error, Format, Utterance};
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
        ensure!(
            options.min_silence.is_none() && options.major_silence.is_none(),
            "the labeller's rules judge silences; for fixed thresholds use `rulec convert`"
        );
        options.transcripts = options.transcripts.or_else(|| self.labels.clone());
        (options.unlabelled, options.format) = (true, Some(Format::Textgrid));
        let mut found = Vec::new();
        for input in &self.inputs {
            let path =
                if Sound::is_named(input) && !input.is_dir() { alignment_of(input)? } else { input.clone() };
            for utterance in corpus.reporting(&path, options.open(&path)?) {
                let mut utterance = utterance?;
                // Folders that are named one by one are speakers, as subfolders are.
                if self.inputs.len() > 1 && input.is_dir() && utterance.speaker.is_none() {
                    utterance.speaker = input.file_name().map(|name| name.to_string_lossy().into_owned());
                }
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
    fn labels_by_id(&self, path: &Path) -> Result<ById, Error> {
        let options = crate::corpus::Options { format: None, ..self.options() };
        let mut labels = ById::default();
        for utterance in self.reporting(path, options.open(path)?) {
            let utterance = utterance?;
            let speaker = utterance.speaker.clone();
            labels.add(utterance, speaker);
        }
        Ok(labels)
    }
}

/// The utterance with the labels of the corpus that its text came from, or with those of its break tier.
fn with_labels(utterance: Utterance, gold: Option<&ById>) -> Result<Utterance, Error> {
    let timing = utterance.timing.as_ref();
    let folder = timing.and_then(|timing| timing.path.parent()).unwrap_or(Path::new(""));
    match gold.map_or(Ok(None), |gold| gold.find(utterance.id.as_deref().unwrap_or(""), folder))? {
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
