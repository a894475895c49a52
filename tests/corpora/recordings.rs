//! Pitch, measures and `rulec label`, on synthetic speech.

use std::f64::consts::TAU;

use rulec::acoustic::{Pitch, Sound};

use super::*;

/// A stretch of a recording: its label (none for silence), its seconds and its F0.
type Stretch<'a> = (&'a str, f64, f64);

/// A buzz with falling harmonics wherever there is a label.
fn voice(stretches: &[Stretch], rate: u32) -> Vec<f32> {
    let samples = stretches.iter().flat_map(|&(label, seconds, hertz)| {
        (0..(seconds * f64::from(rate)).round() as u32).map(move |i| {
            let phase = TAU * hertz * f64::from(i) / f64::from(rate);
            if label.is_empty() {
                0.0
            } else {
                (1..6).map(f64::from).map(|n| 0.2 * (n * phase).sin() / n).sum::<f64>() as f32
            }
        })
    });
    samples.collect()
}

fn wav(samples: &[f32], rate: u32, channels: u16) -> Vec<u8> {
    let data: Vec<u8> = samples
        .iter()
        .flat_map(|sample| ((sample * 32767.0) as i16).to_le_bytes().repeat(channels.into()))
        .collect();
    let (size, frame) = (data.len() as u32, 2 * channels);
    let format = [
        &1u16.to_le_bytes()[..],
        &channels.to_le_bytes(),
        &rate.to_le_bytes(),
        &(rate * u32::from(frame)).to_le_bytes(),
        &frame.to_le_bytes(),
        &16u16.to_le_bytes(),
    ]
    .concat();
    [
        b"RIFF",
        &(36 + size).to_le_bytes()[..],
        b"WAVEfmt ",
        &16u32.to_le_bytes(),
        &format,
        b"data",
        &size.to_le_bytes(),
        &data,
    ]
    .concat()
}

fn intervals<'a>(stretches: &[Stretch<'a>]) -> Vec<(f64, &'a str)> {
    let ends = stretches.iter().scan(0.0, |now, &(label, seconds, _)| {
        *now += seconds;
        Some((*now, label))
    });
    ends.collect()
}

fn record(desk: &Desk, name: &str, stretches: &[Stretch], rate: u32, channels: u16) {
    desk.file(&format!("{name}.TextGrid"), grid(&[("words", &intervals(stretches))]));
    desk.file(&format!("{name}.wav"), wav(&voice(stretches, rate), rate, channels));
}

const ENGLISH: &[Stretch] = &[
    ("", 0.3, 0.0),
    ("when", 0.2, 220.0),
    ("asked", 0.4, 150.0),
    ("", 0.3, 0.0),
    ("she", 0.2, 240.0),
    ("left", 0.3, 160.0),
    ("", 0.3, 0.0),
];

#[test]
fn pitch_is_found_at_every_common_rate() {
    for rate in [8000, 11025, 16000, 22050, 44100, 48000, 96000] {
        let pitch = Pitch::track(&Sound {
            rate,
            samples: voice(&[("a", 0.3, 90.0), ("", 0.2, 0.0), ("a", 0.3, 410.0)], rate),
        });
        for (start, hertz) in [(0.05, 90.0), (0.55, 410.0)] {
            let frames: Vec<f32> = pitch.between(start, start + 0.2).collect();
            assert!(
                frames.len() >= 19 && frames.iter().all(|found| (found / hertz - 1.0).abs() < 0.005),
                "{rate}: {frames:?}"
            );
        }
        assert_eq!(pitch.between(0.34, 0.46).count(), 0);
    }
    assert!(Pitch::track(&Sound { rate: 16000, samples: vec![0.1; 10] }).frames.is_empty());
}

/// One measure of each word, from `--measures`.
fn measure(desk: &Desk, file: &str, name: &str) -> Vec<Option<i32>> {
    let table = desk.text(file);
    let column = table.lines().next().unwrap().split(',').position(|known| known == name).unwrap();
    table.lines().skip(1).map(|row| row.split(',').nth(column).unwrap().parse().ok()).collect()
}

#[test]
fn measures_are_normalised_by_speaker_whatever_the_rate_and_channels() {
    let desk = Desk::new();
    let deep: Vec<Stretch> =
        ENGLISH.iter().map(|&(label, seconds, hertz)| (label, seconds, hertz * 0.6)).collect();
    record(&desk, "voices/high/a", ENGLISH, 16000, 1);
    record(&desk, "voices/low/b", &deep, 44100, 2);
    desk.ok("label voices --lang en --measures m.csv -o out.jsonl");
    assert_eq!(desk.shown("out.jsonl"), ["when asked[3] she left"; 2]);
    assert_eq!(measure(&desk, "m.csv", "silence")[..4], [Some(0), Some(300), Some(0), None]);
    assert_eq!(measure(&desk, "m.csv", "since_pause")[..4], [200, 600, 200, 500].map(Some));
    let (means, resets) = (measure(&desk, "m.csv", "f0_mean"), measure(&desk, "m.csv", "f0_reset"));
    assert!((0..4).all(|i| (means[i].unwrap() - means[i + 4].unwrap()).abs() <= 10), "{means:?}");
    assert!(means[0] > Some(50) && resets[0] < Some(0) && resets[1] > Some(150), "{means:?} {resets:?}");

    desk.ok("label voices/high voices/low --lang en --measures apart.csv");
    assert_eq!(desk.text("apart.csv"), desk.text("m.csv"));
    desk.refuses("label voices/high/a.wav --lang en -o voices/high/a.TextGrid --force", "would overwrite");
    desk.refuses("convert voices/high -o voices/low/b.wav", "is named as a recording");
    desk.refuses("label voices --lang en --min-silence 300", "`rulec convert`");
}

#[test]
fn a_recording_that_does_not_fit_is_reported_and_not_labelled() {
    let desk = Desk::new();
    let sounds = [
        ("good", wav(&voice(ENGLISH, 16000), 16000, 1), ""),
        (
            "short",
            wav(&voice(&ENGLISH[..4], 16000), 16000, 1),
            "the sound lasts 1.20 s and the alignment 2.00 s",
        ),
        ("long", wav(&voice(&ENGLISH.repeat(2), 16000), 16000, 1), "the sound lasts 4.00 s"),
        ("mute", wav(&[0.0; 32000], 16000, 1), "no voice in most of its words"),
        ("other", wav(&voice(&[("a", 2.0, 200.0)], 16000), 16000, 1), "silences are as loud as its words"),
        ("junk", b"not sound".to_vec(), "cannot be read as PCM WAV or FLAC"),
    ];
    for (name, sound, _) in &sounds {
        record(&desk, &format!("in/{name}"), ENGLISH, 16000, 1);
        desk.file(&format!("in/{name}.wav"), sound);
    }
    desk.file("in/stray.wav", &sounds[0].1);
    let outcome = desk.run("label in --lang en");
    assert_eq!((outcome.code, outcome.out.lines().count()), (1, 1));
    for (name, _, cause) in &sounds[1..] {
        assert!(
            outcome.err.lines().any(|line| line.contains(&format!("{name}.")) && line.contains(cause)),
            "{name}: {}",
            outcome.err
        );
    }
    assert!(outcome.err.contains("stray.wav: there is no TextGrid"));
}

#[test]
fn the_mandarin_labeller_needs_no_sound_and_writes_a_tier() {
    let desk = Desk::new();
    let syllables = [
        ("今", 0.2),
        ("天", 0.22),
        ("下", 0.2),
        ("午", 0.33),
        ("", 0.3),
        ("我", 0.17),
        ("们", 0.19),
        ("开", 0.22),
        ("会", 0.3),
    ];
    desk.file(
        "in/a.TextGrid",
        grid(&[("syllables", &intervals(&syllables.map(|(label, seconds)| (label, seconds, 0.0))))]),
    );
    let outcome = desk.run("label in --lang zh --to textgrid -o out");
    assert!(
        outcome.code == 0
            && outcome.err.contains("durations alone")
            && !outcome.err.contains("general rules"),
        "{}",
        outcome.err
    );
    let labelled = &desk.shown("out")[0];
    assert!(labelled.starts_with("今天[1]下午[3]我们[") && labelled.ends_with("]开会"), "{labelled}");
    desk.refuses("label in --lang zh --to textgrid -o out", "give `--force`");
    desk.refuses("label in --lang zh --to textgrid -o in --force", "would overwrite the input");
    desk.ok("label in --lang zh --to textgrid -o out --force");
}

#[test]
fn a_labeller_is_learned_from_a_cue_that_only_the_sound_has() {
    let desk = Desk::new();
    let names = ["red", "green", "blue", "pink", "grey", "black", "white"];
    for n in 0..30 {
        let broken = n % 4;
        let word = |i: usize| {
            (names[(n / 7 * (i + 1) + n + i * i) % 7], 0.2, if i == broken { 130.0 } else { 220.0 })
        };
        let stretches: Vec<Stretch> = (0..6).map(word).collect();
        record(&desk, &format!("in/u{n:02}"), &stretches, 8000, 1);
        let tiers =
            grid(&[("words", &intervals(&stretches)), ("*breaks", &[(0.2 * (broken + 1) as f64, "minor")])]);
        desk.file(&format!("in/u{n:02}.TextGrid"), tiers);
    }
    let table = desk.ok("label in --lang en --folds 3 --learn mine.rules");
    let f1 = |name: &str| {
        table.lines().find(|line| line.starts_with(name)).unwrap()[34..]
            .split_whitespace()
            .nth(1)
            .unwrap()
            .parse::<f64>()
            .unwrap()
    };
    assert!(f1("acoustic and linguistic") > 95.0 && f1("linguistic alone") < 70.0, "{table}");
    let labels: Vec<&str> =
        table.lines().skip_while(|line| !line.starts_with("Precision and recall")).collect();
    let recall_of_minor = labels[1][34..].split_whitespace().nth(5).unwrap();
    assert!(recall_of_minor.parse::<f64>().unwrap() > 95.0, "{table}");
    assert!(desk.text("mine.rules").contains(".sound."));
    desk.ok("label in --lang en --rules mine.rules -o out.jsonl");
    assert_eq!(desk.shown("out.jsonl"), desk.shown("in"));
    desk.refuses("label in --lang en --learn mine.rules", "give `--force`");
    desk.refuses(
        "label in/u00.TextGrid in/u01.TextGrid --lang en --folds 5",
        "5 folds need 5 different utterances",
    );
    record(&desk, "plain/a", ENGLISH, 8000, 1);
    desk.refuses("label plain --lang en --learn other.rules", "no break tier to learn from");
}
