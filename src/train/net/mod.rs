//! The networks in `f32`, with their gradients: what training moves, and the reference that the int8
//! kernels are tested against.

mod dense;
mod fit;
mod gaps;
mod lstm;
mod noise;
mod optimiser;
mod parser;
mod product;
mod table;
mod trunk;
mod weights;

pub use fit::{Schedule, Task, fit, gradients};
pub use gaps::{Gap, GapExample, GapTask, Target};
pub use noise::Noise;
pub use parser::{ParserExample, ParserTask, Truth};
pub use product::Arithmetic;
pub use trunk::{Network, Shape};

pub type Matrix = ndarray::Array2<f32>;
