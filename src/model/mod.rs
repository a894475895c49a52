//! The break model.
