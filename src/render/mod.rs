//! Output formats and marked-up input.
