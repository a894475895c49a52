//! The C interface. cbindgen makes `include/rulec.h` from these files, so their doc comments speak of C.
//!
//! `unsafe` is the boundary itself here. Every function has the one contract that the header opens with:
//! a pointer is null, which is reported, or valid for what its name says.
#![allow(clippy::missing_safety_doc)]

mod boundary;
mod pack;
mod phrase;
mod result;
mod stream;

pub use boundary::*;
pub use pack::*;
pub use phrase::*;
pub use result::*;
pub use stream::*;
