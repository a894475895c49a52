//! The value of a `feature` at one juncture.

use std::fmt;

use smol_str::SmolStr;
use twox_hash::XxHash3_64;

/// What an attribute, a sum or a condition comes to.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
#[serde(untagged)]
pub enum Value {
    /// There is no such word, or it lacks the attribute.
    #[default]
    Missing,
    Bool(bool),
    /// Never NaN.
    Number(f32),
    /// Never empty. The members of a set (`punct`, `child_deps`) are joined with `+`.
    Text(SmolStr),
}

impl Value {
    /// A hash that is the same in every run, on every machine and in every version.
    pub fn hash64(&self) -> u64 {
        // The finaliser of SplitMix64 (Steele et al. 2014).
        let mix = |seed: u64| {
            let z = seed.wrapping_add(0x9e37_79b9_7f4a_7c15);
            let z = (z ^ z >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
            let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
            z ^ z >> 31
        };
        match self {
            Value::Missing => mix(0),
            Value::Bool(truth) => mix(1 + u64::from(*truth)),
            // Adding zero makes -0 and 0 one number.
            Value::Number(number) => mix(1 << 32 | u64::from((number + 0.0).to_bits())),
            Value::Text(text) => XxHash3_64::oneshot(text.as_bytes()),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Missing => f.write_str("missing"),
            Value::Bool(truth) => truth.fmt(f),
            Value::Number(number) => number.fmt(f),
            Value::Text(text) => text.fmt(f),
        }
    }
}
