//! Turning the values that a feature took into a column's codes.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::{Column, Feature, Scale};
use crate::automaton::Value;

/// A number with more distinct values is cut at this many quantiles.
const MOST_NUMBERS: usize = 255;
/// Text with more distinct values is an open class, unless its values are sets.
const MOST_CATEGORIES: usize = 300;

/// The values of one feature, as they are met.
#[derive(Default)]
pub(super) struct Encoder {
    ids: FxHashMap<u64, u32>,
    /// Each distinct value, with the times that it was met.
    values: Vec<(Value, usize)>,
    cells: Vec<u32>,
}

impl Encoder {
    pub fn push(&mut self, value: &Value) {
        let id = *self.ids.entry(value.hash64()).or_insert_with(|| {
            self.values.push((value.clone(), 0));
            self.values.len() as u32 - 1
        });
        self.values[id as usize].1 += 1;
        self.cells.push(id);
    }

    /// The column, with no terms yet; `None` if the feature never varied.
    pub fn finish(self, feature: &Feature) -> Option<Column> {
        let (scale, code_of) = match self.values.iter().find(|(value, _)| *value != Value::Missing)?.0 {
            Value::Number(_) => self.numbers(),
            Value::Text(_) => self.texts(feature),
            _ => (Scale::Flag, self.values.iter().map(|(v, _)| u16::from(*v == Value::Bool(true))).collect()),
        };
        code_of.iter().find(|&&code| code != code_of[0])?;
        let mut codes: Vec<u16> = self.cells.iter().map(|&id| code_of[id as usize]).collect();
        // A set holds each word once.
        for cell in codes.chunks_mut(feature.members.len().max(1)).filter(|cell| cell.len() > 1) {
            for index in 1..cell.len() {
                if cell[..index].contains(&cell[index]) {
                    cell[index] = 0;
                }
            }
        }
        Some(Column { feature: feature.clone(), scale, codes })
    }

    fn numbers(&self) -> (Scale, Vec<u16>) {
        let number =
            |value: &Value| if let Value::Number(x) = value { Some(x.clamp(-1e15, 1e15)) } else { None };
        let mut met: Vec<(f32, usize)> =
            self.values.iter().filter_map(|(v, n)| Some((number(v)?, *n))).collect();
        met.sort_by(|a, b| a.0.total_cmp(&b.0));
        let total: usize = met.iter().map(|(_, times)| times).sum();
        let stride = if met.len() > MOST_NUMBERS { total.div_ceil(MOST_NUMBERS) } else { 1 };
        // Thresholds are written into rules, so they are whole numbers or have three digits.
        let round =
            |x: f32| if x.fract() == 0.0 { x.into() } else { format!("{x:.2e}").parse().unwrap_or(0.0) };
        let mut floors: Vec<f64> = vec![met[0].0.floor().into()];
        let mut behind = met[0].1;
        for &(x, times) in &met[1..] {
            let floor: f64 = round(x);
            if (behind >= stride || times >= stride) && floors.last().is_some_and(|&last| floor > last) {
                floors.push(floor + 0.0);
                behind = 0;
            }
            behind += times;
        }
        let code = |x: f32| floors.partition_point(|&floor| floor as f32 <= x) as u16;
        let code_of = self.values.iter().map(|(value, _)| number(value).map_or(0, code)).collect();
        (Scale::Number(floors), code_of)
    }

    fn texts(&self, feature: &Feature) -> (Scale, Vec<u16>) {
        let mut met: Vec<(Reverse<usize>, &SmolStr, usize)> = Vec::new();
        for (id, (value, times)) in self.values.iter().enumerate() {
            if let Value::Text(text) = value {
                met.push((Reverse(*times), text, id));
            }
        }
        met.sort_unstable();
        let is_open = feature.is_lexical() || met.len() > MOST_CATEGORIES && !feature.is_set();
        // The rarest words of a huge vocabulary count as missing, which no test lists.
        met.truncate(usize::from(u16::MAX) - 1);
        let mut code_of = vec![0; self.values.len()];
        met.iter().zip(1..).for_each(|(&(_, _, id), code)| code_of[id] = code);
        let values = met.into_iter().map(|(_, text, _)| text.clone()).collect();
        (if is_open { Scale::Words(values) } else { Scale::Category { values, terms: Vec::new() } }, code_of)
    }
}
