//! `rulec pitch`: a recording's F0 track, as CSV.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use crate::acoustic::{Pitch, Sound};

#[derive(clap::Args)]
pub struct Arguments {
    /// A WAV or FLAC file
    recording: PathBuf,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let pitch = Pitch::track(&Sound::open(&arguments.recording)?);
    let mut out = BufWriter::new(io::stdout().lock());
    writeln!(out, "seconds,hertz")?;
    for (frame, hertz) in pitch.frames.iter().enumerate() {
        writeln!(
            out,
            "{:.4},{}",
            pitch.time(frame),
            hertz.map_or(String::new(), |hertz| format!("{hertz:.2}"))
        )?;
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}
