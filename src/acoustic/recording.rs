//! One aligned utterance, with what its sound shows of each syllable or word.

use smol_str::SmolStr;

use super::{Pitch, Sound};
use crate::corpus::textgrid::{Timing, Unit};
use crate::corpus::{Error, Utterance, is_ideographic};
use crate::text::{Orthography, fold, syllables};

/// The seconds by which a recording and its alignment may differ in length.
const SLACK: f64 = 0.15;

/// A syllable or word, before its measures are set against its speaker's.
#[derive(Clone, Debug)]
pub(super) struct Segment {
    pub unit: Unit,
    /// Its end is an interval's, and not a guess at where one character of a word gives way to the next.
    pub aligned: bool,
    /// What it has in common with others of the same natural length: its pinyin without the tone, else its form.
    pub kind: SmolStr,
    pub syllables: u16,
    pub tone: Option<u8>,
    pub f0: Option<F0>,
    /// In decibels.
    pub energy: Option<f32>,
    /// The decibels by which the quietest moment around its end lies below it.
    pub dip: Option<f32>,
}

/// In semitones.
#[derive(Clone, Copy, Debug)]
pub(super) struct F0 {
    pub min: f32,
    pub max: f32,
    pub mean: f32,
    pub first: f32,
    pub last: f32,
}

impl Segment {
    /// The logarithm of the seconds that a syllable of it takes.
    pub fn pace(&self) -> f32 {
        ((self.unit.end - self.unit.start).max(0.01) as f32 / f32::from(self.syllables)).ln()
    }
}

/// An utterance that was read from a TextGrid, measured.
#[derive(Clone, Debug)]
pub struct Recording {
    pub utterance: Utterance,
    pub(super) segments: Vec<Segment>,
}

impl Recording {
    /// Measures an utterance; with no sound, its durations alone. Sound that does not fit the alignment is an error.
    pub fn new(
        utterance: Utterance,
        sound: Option<&Sound>,
        orthography: &Orthography,
    ) -> Result<Recording, Error> {
        let Some(timing) = &utterance.timing else {
            return Err(Error::new(
                utterance.name(),
                "it has no times; recordings are labelled from TextGrids",
            ));
        };
        let units = timing.units.iter().filter(|unit| !unit.span.is_empty());
        let mut segments: Vec<Segment> =
            units.flat_map(|unit| segments(unit, &utterance.text, timing, orthography)).collect();
        if let Some(sound) = sound {
            let pitch = Pitch::track(sound);
            segments.iter_mut().for_each(|segment| listen(segment, sound, &pitch));
            let unfit =
                |cause| Error::new(timing.path.display(), format!("its recording does not fit it: {cause}"));
            check_fit(timing, &segments, sound).map_err(unfit)?;
        }
        Ok(Recording { utterance, segments })
    }

    pub fn has_sound(&self) -> bool {
        self.segments.iter().any(|segment| segment.energy.is_some())
    }

    /// The seconds from its first word to the end of its last.
    pub fn seconds(&self) -> f64 {
        self.segments
            .first()
            .zip(self.segments.last())
            .map_or(0.0, |(first, last)| last.unit.end - first.unit.start)
    }
}

/// A unit as it is, or a Chinese word as its characters, which share its time evenly.
fn segments(whole: &Unit, text: &str, timing: &Timing, orthography: &Orthography) -> Vec<Segment> {
    let spelling = &text[whole.span.clone()];
    let mut units = vec![whole.clone()];
    if spelling.chars().all(is_ideographic) {
        let count = spelling.chars().count();
        let time = |i: usize| {
            if i == count {
                whole.end
            } else {
                whole.start + (whole.end - whole.start) * i as f64 / count as f64
            }
        };
        let character = |(i, (byte, c)): (usize, (usize, char))| {
            let start = whole.span.start + byte;
            Unit {
                span: start..start + c.len_utf8(),
                at: whole.at - count + i + 1,
                start: time(i),
                end: time(i + 1),
            }
        };
        units = spelling.char_indices().enumerate().map(character).collect();
    }
    let pinyin = timing.grid.tier(&["pinyin"]).map_or(&[][..], |tier| &tier.entries);
    let segment = |unit: Unit| {
        let middle = f64::midpoint(unit.start, unit.end);
        let reading =
            pinyin.get(pinyin.partition_point(|entry| entry.end < middle)).map(|entry| entry.text.trim());
        let toned = reading
            .filter(|reading| reading.matches(|c: char| c.is_ascii_digit()).count() == 1)
            .and_then(|reading| {
                let tone = reading.chars().next_back()?.to_digit(6)?;
                Some((reading[..reading.len() - 1].into(), if tone == 0 { 5 } else { tone as u8 }))
            });
        let form = fold(&text[unit.span.clone()]);
        Segment {
            aligned: unit.at == whole.at,
            syllables: syllables(&form, orthography).max(1),
            tone: toned.as_ref().map(|&(_, tone)| tone),
            kind: toned.map_or(form, |(kind, _)| kind),
            unit,
            f0: None,
            energy: None,
            dip: None,
        }
    };
    units.into_iter().map(segment).collect()
}

fn listen(segment: &mut Segment, sound: &Sound, pitch: &Pitch) {
    let Unit { start, end, .. } = segment.unit;
    let mut semitones: Vec<f32> = pitch.between(start, end).map(|hertz| 12.0 * hertz.log2()).collect();
    let mean = |values: &[f32]| values.iter().sum::<f32>() / values.len() as f32;
    if semitones.len() >= 3 {
        let (first, last) = (mean(&semitones[..3]), mean(&semitones[semitones.len() - 3..]));
        semitones.sort_by(f32::total_cmp);
        // The most extreme twentieth on each side is left out: that is where a tracker errs.
        let trim = semitones.len() / 20;
        let (min, max) = (semitones[trim], semitones[semitones.len() - 1 - trim]);
        segment.f0 = Some(F0 { min, max, mean: mean(&semitones), first, last });
    }
    let energy = sound.decibels(start, end);
    let around_end = (-3..=3)
        .map(|step| end + f64::from(step) * 0.01)
        .map(|time| sound.decibels(time - 0.01, time + 0.01));
    (segment.energy, segment.dip) = (Some(energy), Some(energy - around_end.fold(energy, f32::min)));
}

fn check_fit(timing: &Timing, segments: &[Segment], sound: &Sound) -> Result<(), String> {
    let (seconds, spoken) = (sound.seconds(), timing.units.last().map_or(0.0, |unit| unit.end));
    // A grid may stop at its last word, so the sound may run on, but only with silence.
    let speech =
        segments.iter().filter_map(|segment| segment.energy).sum::<f32>() / segments.len().max(1) as f32;
    let runs_on =
        seconds > timing.grid.end + SLACK && sound.decibels(timing.grid.end, seconds) > speech - 15.0;
    if seconds < spoken - 0.03 || seconds < timing.grid.end - 4.0 * SLACK || runs_on {
        return Err(format!("the sound lasts {seconds:.2} s and the alignment {:.2} s", timing.grid.end));
    }
    if 2 * segments.iter().filter(|segment| segment.f0.is_some()).count() < segments.len() {
        return Err("there is no voice in most of its words".to_owned());
    }
    let starts = timing.units.iter().map(|unit| unit.start).chain([seconds]);
    let gaps = [timing.grid.start].into_iter().chain(timing.units.iter().map(|unit| unit.end)).zip(starts);
    // An aligner's edges are loose, so only the middle of a silence counts.
    let pauses =
        gaps.filter(|(start, end)| end - start >= 0.15).map(|(start, end)| (start + 0.05, end - 0.05));
    let (loud, all) = pauses.fold((0.0, 0.0), |(loud, all), (start, end)| {
        (loud + if sound.decibels(start, end) > speech - 6.0 { end - start } else { 0.0 }, all + end - start)
    });
    if loud >= 0.1 && 2.0 * loud > all {
        return Err("its silences are as loud as its words".to_owned());
    }
    Ok(())
}
