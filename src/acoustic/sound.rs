//! WAV and FLAC files as one channel of samples.

use std::fs::File;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use symphonia::core::errors::Error as Fault;
use symphonia::core::formats::TrackType;
use symphonia::core::formats::probe::Hint;
use symphonia::core::io::MediaSourceStream;

use crate::corpus::Error;

const ENDINGS: [&str; 4] = ["wav", "flac", "WAV", "FLAC"];
const RATES: std::ops::RangeInclusive<u32> = 4_000..=768_000;
/// An hour at 48 kHz. A recording is held whole, in four bytes a sample.
const MOST_SAMPLES: usize = 3600 * 48_000;

/// A recording, with its channels mixed.
#[derive(Clone, Debug, Default)]
pub struct Sound {
    /// Samples a second.
    pub rate: u32,
    pub samples: Vec<f32>,
}

impl Sound {
    /// Whether a file is named as a recording.
    pub fn is_named(path: &Path) -> bool {
        path.extension().is_some_and(|ending| ENDINGS.iter().any(|known| ending.eq_ignore_ascii_case(known)))
    }

    /// The recording of this name in a folder.
    pub fn find(folder: &Path, name: &str) -> Option<PathBuf> {
        ENDINGS.iter().map(|ending| folder.join(format!("{name}.{ending}"))).find(|path| path.is_file())
    }

    pub fn open(path: &Path) -> Result<Sound, Error> {
        let sound = decode(path).map_err(|fault| {
            Error::new(path.display(), format!("cannot be read as PCM WAV or FLAC ({fault})"))
        })?;
        if !RATES.contains(&sound.rate) {
            let cause = format!("its rate is {} Hz; resample it to between 4 and 768 kHz", sound.rate);
            return Err(Error::new(path.display(), cause));
        } else if sound.samples.len() > MOST_SAMPLES {
            let minutes = MOST_SAMPLES / sound.rate as usize / 60;
            let cause = format!("it is over the limit of {minutes} minutes at its rate; cut it into parts");
            return Err(Error::new(path.display(), cause));
        } else if sound.samples.iter().any(|sample| !sample.is_finite()) {
            return Err(Error::new(path.display(), "some of its samples are not numbers; export it again"));
        }
        Ok(sound)
    }

    pub fn seconds(&self) -> f64 {
        self.samples.len() as f64 / f64::from(self.rate)
    }

    /// The mean power between two times, in decibels of full scale. An offset from zero adds nothing.
    pub fn decibels(&self, start: f64, end: f64) -> f32 {
        let index = |time: f64| ((time * f64::from(self.rate)) as usize).min(self.samples.len());
        let part = &self.samples[index(start).min(index(end))..index(end)];
        let count = part.len().max(1) as f32;
        let mean = part.iter().sum::<f32>() / count;
        10.0 * (part.iter().map(|sample| (sample - mean).powi(2)).sum::<f32>() / count).max(1e-12).log10()
    }
}

fn decode(path: &Path) -> Result<Sound, Fault> {
    let stream = MediaSourceStream::new(Box::new(File::open(path)?), Default::default());
    let mut file = symphonia::default::get_probe().probe(
        &Hint::new(),
        stream,
        Default::default(),
        Default::default(),
    )?;
    let track = file.default_track(TrackType::Audio).and_then(|track| track.codec_params.as_ref()?.audio());
    let track = track.ok_or(Fault::Unsupported("it has no sound"))?;
    let mut decoder = symphonia::default::get_codecs().make_audio_decoder(track, &Default::default())?;
    let (mut sound, mut frames) =
        (Sound { rate: track.sample_rate.unwrap_or(0), samples: Vec::new() }, Vec::<f32>::new());
    while sound.samples.len() <= MOST_SAMPLES {
        let packet = match file.next_packet() {
            Ok(Some(packet)) => packet,
            // A WAV that was written to a pipe claims more than it holds. One that was cut short will not fit its alignment.
            Err(Fault::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => return Ok(sound),
            end => return end.map(|_| sound),
        };
        let buffer = decoder.decode(&packet)?;
        let channels = buffer.spec().channels().count().max(1);
        buffer.copy_to_vec_interleaved(&mut frames);
        sound
            .samples
            .extend(frames.chunks_exact(channels).map(|frame| frame.iter().sum::<f32>() / channels as f32));
    }
    Ok(sound)
}
