//! Starts the morpheme embeddings from word2vec vectors.

use std::path::Path;

use super::Error;
use super::net::Network;
use crate::corpus::{self, Lines};
use crate::model::inputs::{morpheme_keys, spelling_keys};
use crate::nn::Keys;
use crate::text::fold;

/// The typical size of a number in a row that starts from a vector.
const SIZE: f32 = 0.15;

/// Reads vectors in word2vec's text format, a word and its numbers a line, into the rows of the morphemes
/// that the network knows. Gives how many were used.
pub fn start_from(network: &mut Network, path: &Path) -> Result<usize, Error> {
    let (mut used, mut width) = (0, None);
    let table = network.tables.last_mut().expect("a network has embeddings");
    let binary =
        |error: corpus::Error| Error::from(format!("{error}\nvectors must be in word2vec's text format"));
    let mut lines = Lines::open_utf8(path)?;
    while lines.advance().map_err(binary)? {
        let fault = |cause: String| lines.error(cause);
        let mut fields = lines.line.split_ascii_whitespace();
        let Some(word) = fields.next() else { continue };
        let number = |field: &str| {
            let number = field.parse::<f32>().ok().filter(|number| number.is_finite());
            number.ok_or_else(|| fault(format!("`{field}` is not a number")))
        };
        let vector = fields.map(number).collect::<Result<Vec<f32>, _>>()?;
        let is_header = width.is_none() && vector.len() == 1 && word.parse::<usize>().is_ok();
        if is_header {
            continue;
        } else if vector.is_empty() {
            return Err(fault("a word must be followed by its numbers, with spaces between".into()).into());
        }
        let width = *width.get_or_insert(vector.len());
        if vector.len() != width {
            return Err(fault(format!(
                "this vector has {} numbers, and the first had {width}",
                vector.len()
            ))
            .into());
        }
        let choices = [morpheme_keys, spelling_keys].map(|keys| keys(&fold(word)));
        let mut choices = choices.into_iter().map(|keys| keys.map(|key| table.vocabulary.row(key)));
        let rows = choices.find(|rows| rows.iter().any(Option::is_some)).unwrap_or_default();
        for (side, row) in rows.into_iter().enumerate() {
            if let Some(row) = row {
                let fitted = projected(&vector, side as u64, table.weights.ncols());
                table.weights.row_mut(row).assign(&ndarray::aview1(&fitted));
            }
        }
        used += usize::from(rows.iter().any(Option::is_some));
    }
    if used == 0 {
        return Err(format!("{}: no vector is for a word of the corpus", path.display()).into());
    }
    Ok(used)
}

/// A fixed random projection, which keeps angles at any width (Achlioptas 2003). First and last morphemes
/// may be summed, so each `side` has its own.
fn projected(vector: &[f32], side: u64, width: usize) -> Vec<f32> {
    let length = vector.iter().map(|x| x * x).sum::<f32>().sqrt().max(f32::MIN_POSITIVE);
    let signed = |to: usize, (from, &x): (usize, &f32)| {
        if Keys::of_number(side, Keys::pair(from as u64, to as u64)) & 1 == 0 { x } else { -x }
    };
    (0..width)
        .map(|to| vector.iter().enumerate().map(|x| signed(to, x)).sum::<f32>() * SIZE / length)
        .collect()
}
