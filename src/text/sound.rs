//! The acoustic measures that rules can test, as `sound.NAME` of a word. `rulec label` fills them in.

/// The name of each measure, in the order of [`Word::sound`](super::Word::sound).
///
/// All are whole numbers; docs/recordings.md gives their units.
pub const MEASURES: &[&str] = &[
    "silence",
    "duration",
    "lengthening",
    "stretch",
    "stretch_change",
    "rate",
    "since_pause",
    "until_pause",
    "f0_min",
    "f0_max",
    "f0_mean",
    "f0_range",
    "f0_min_change",
    "f0_max_change",
    "f0_mean_change",
    "f0_range_change",
    "f0_reset",
    "energy",
    "energy_change",
    "energy_dip",
    "tone",
    "word_length",
    "word_rest",
    "odds_word",
    "odds_minor",
    "odds_major",
    "logit_word",
    "logit_minor",
    "logit_major",
    "since_word",
    "since_minor",
    "since_major",
];
