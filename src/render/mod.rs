//! Writes phrased text out for people and for voices.

mod engine;
mod marks;
mod ssml;

pub use engine::Engine;
pub use marks::Notation;
pub use ssml::{Ssml, SsmlOptions};
