//! Break indices and boundary tones of the labelling schemes, as levels and tones.

use smol_str::SmolStr;
use unicode_normalization::UnicodeNormalization;
use unicode_script::{Script, UnicodeScript};

use super::Break;
use crate::text::Level;

/// What the numbers in a break tier or column mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Indices {
    /// 0 none, 1 word, 2 minor, 3 major, 4 sentence
    Levels,
    /// 0 none, 1 and 2 word, 3 minor, 4 major
    Tobi,
    /// 0 none, 1 minor.L, 2 minor, 3 major
    #[value(alias = "k-tobi")]
    Ktobi,
    /// 0 none, 1 word, 2 minor, 3 major
    Grtobi,
    /// 0 none, 1 major
    Binary,
}

impl Indices {
    /// The level of each index, from 0 up. K-ToBI's are those of Kim et al. 2021, Table 2.
    fn levels(self) -> &'static [Level] {
        use Level::{Major, Minor, None, Word};
        match self {
            Indices::Levels => &Level::ALL,
            Indices::Tobi => &[None, Word, Word, Minor, Major],
            Indices::Ktobi => &[None, Minor, Minor, Major],
            Indices::Grtobi => &[None, Word, Minor, Major],
            Indices::Binary => &[None, Major],
        }
    }

    /// The scheme with its table, for messages.
    pub fn describe(self) -> String {
        let name = ["levels", "ToBI indices", "K-ToBI indices", "GrToBI indices", "yes or no"][self as usize];
        let table: Vec<_> =
            self.levels().iter().enumerate().map(|(i, level)| format!("{i} {}", level.name())).collect();
        format!("{name} ({})", table.join(", "))
    }

    /// The scheme that a tier's or a column's name spells out, given as [`key`].
    pub(super) fn named(name: &str) -> Option<Indices> {
        let names = [("ktobi", Indices::Ktobi), ("grtobi", Indices::Grtobi), ("level", Indices::Levels)];
        names.into_iter().find(|(known, _)| name.contains(known)).map(|(_, indices)| indices)
    }

    /// The variety of ToBI for a script that has a quarter of a text's letters or more.
    ///
    /// Mandarin's C-ToBI numbers its breaks as levels are numbered.
    pub(super) fn tobi_for(text: &str) -> Indices {
        let variety = |c: char| match c.script() {
            Script::Hangul => Some(Indices::Ktobi),
            Script::Greek => Some(Indices::Grtobi),
            Script::Han => Some(Indices::Levels),
            _ => None,
        };
        let varieties: Vec<_> = text.chars().filter(|c| c.is_alphabetic()).map(variety).collect();
        let holds = |own: &&Indices| {
            4 * varieties.iter().filter(|other| **other == Some(**own)).count() >= varieties.len().max(1)
        };
        [Indices::Ktobi, Indices::Levels, Indices::Grtobi]
            .iter()
            .find(holds)
            .copied()
            .unwrap_or(Indices::Tobi)
    }

    /// The break that an index, a label (`minor.H`) or a mark (`//H`, `#2`) stands for.
    ///
    /// Nothing at all is level `none`; `NA`, `X` and `?` leave the juncture unlabelled.
    pub(super) fn read(self, written: &str) -> Result<Option<Break>, String> {
        let plain: String = written.trim().nfkc().collect();
        let lower = plain.to_lowercase();
        let index = match lower.as_str() {
            "na" | "n/a" | "#n/a" | "nan" | "x" | "?" => return Ok(None),
            "" | "_" | "-" | "false" | "no" => return Ok(Some(Break::default())),
            "true" | "yes" => return Ok(Some(Break::new(0, Level::Major))),
            // ToBI's diacritics (`3-`, `2p`, `1m`) qualify an index without changing it.
            other => other.trim_start_matches('b').trim_end_matches(['-', '+', '?', 'p', 'm', 's', 'w']),
        };
        let Ok(number) = index.replace(',', ".").parse::<f64>() else {
            let found = Break::from_label(0, &plain).or_else(|| super::marks::whole_mark(&plain));
            return found.map(Some).ok_or_else(|| {
                format!("`{}` is not a break; write an index, a label such as `minor`, or NA", written.trim())
            });
        };
        match self.levels().iter().enumerate().find(|&(i, _)| i as f64 == number) {
            Some((1, &level)) if self == Indices::Ktobi => {
                Ok(Some(Break { tone: Some("L".into()), ..Break::new(0, level) }))
            }
            Some((_, &level)) => Ok(Some(Break::new(0, level))),
            None => Err(format!(
                "`{plain}` is not among the {}; name the scheme with `--indices`",
                self.describe()
            )),
        }
    }
}

/// The tone on which a ToBI boundary tone ends: `Ha`, `L-H%` are H, and `L+` is M (Kim et al. 2021, Table 2).
pub(super) fn boundary_tone(written: &str) -> Option<SmolStr> {
    match written.trim() {
        "L+" => Some("M".into()),
        tone => tone
            .strip_suffix(['%', 'a', '-'])?
            .chars()
            .rfind(|c| matches!(c, 'H' | 'L'))
            .map(|c| c.to_string().into()),
    }
}

/// A tier's or a column's name as it is compared: its letters and digits, in lower case.
pub(super) fn key(name: &str) -> String {
    name.nfkc().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
