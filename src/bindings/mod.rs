//! The C and Python interfaces.
