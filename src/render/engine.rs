//! What each speech engine accepts as SSML.

use std::str::FromStr;

use crate::runtime::Error;
use crate::text::Level;

/// The engine that SSML is written for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Engine {
    /// SSML 1.1 as the W3C defines it.
    #[default]
    W3c,
    Espeak,
    Azure,
    Polly,
    Google,
    Rhvoice,
}

/// An amount of SSML, in each of the units that some engine limits.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Size {
    pub bytes: usize,
    pub chars: usize,
    /// The characters outside tags.
    pub spoken: usize,
}

impl Size {
    pub fn of_tags(tags: &str) -> Size {
        Size { bytes: tags.len(), chars: tags.chars().count(), spoken: 0 }
    }

    pub fn plus(self, other: Size) -> Size {
        Size {
            bytes: self.bytes + other.bytes,
            chars: self.chars + other.chars,
            spoken: self.spoken + other.spoken,
        }
    }

    pub fn minus(self, other: Size) -> Size {
        Size {
            bytes: self.bytes - other.bytes,
            chars: self.chars - other.chars,
            spoken: self.spoken - other.spoken,
        }
    }

    pub fn fits(self, limit: Size) -> bool {
        self.bytes <= limit.bytes && self.chars <= limit.chars && self.spoken <= limit.spoken
    }
}

impl Engine {
    /// The name of each engine, as [`FromStr`] takes it.
    pub const NAMES: [&'static str; 6] = ["w3c", "espeak", "azure", "polly", "google", "rhvoice"];
    pub const ALL: [Engine; 6] =
        [Engine::W3c, Engine::Espeak, Engine::Azure, Engine::Polly, Engine::Google, Engine::Rhvoice];

    pub fn name(self) -> &'static str {
        Engine::NAMES[self as usize]
    }

    /// The most that one request may hold.
    pub(super) fn limit(self) -> Option<Size> {
        let any = Size { bytes: usize::MAX, chars: usize::MAX, spoken: usize::MAX };
        match self {
            Engine::Google => Some(Size { bytes: 5000, ..any }),
            Engine::Polly => Some(Size { chars: 6000, spoken: 3000, ..any }),
            Engine::Azure => Some(Size { bytes: 64_000, ..any }),
            Engine::W3c | Engine::Espeak | Engine::Rhvoice => None,
        }
    }

    pub(super) fn longest_pause(self) -> u32 {
        match self {
            Engine::Azure => 20_000,
            Engine::Polly | Engine::Google => 10_000,
            Engine::W3c | Engine::Espeak | Engine::Rhvoice => u32::MAX,
        }
    }

    /// The `strength` of a break. Most engines are given none: they each hear it differently, and `time` alike.
    pub(super) fn strength(self, level: Level) -> Option<&'static str> {
        match self {
            Engine::W3c => Some(["none", "x-weak", "weak", "medium", "strong"][level as usize]),
            Engine::Rhvoice => Some(["none", "none", "medium", "medium", "strong"][level as usize]),
            _ => None,
        }
    }
}

impl FromStr for Engine {
    type Err = Error;

    fn from_str(name: &str) -> Result<Engine, Error> {
        let known = Engine::ALL.into_iter().find(|engine| engine.name().eq_ignore_ascii_case(name));
        known.ok_or_else(|| {
            Error::Setting(format!("`{name}` is no engine; choose one of {}", Engine::NAMES.join(", ")))
        })
    }
}

/// Azure's usual voice for a language. Its name starts with its locale.
pub(super) fn azure_voice(language: &str) -> Option<&'static str> {
    let voices = [
        "en-US-JennyNeural",
        "ko-KR-SunHiNeural",
        "zh-CN-XiaoxiaoNeural",
        "th-TH-PremwadeeNeural",
        "el-GR-AthinaNeural",
    ];
    voices.into_iter().find(|voice| voice.split('-').next() == language.split('-').next())
}
