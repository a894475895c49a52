//! Guards for rule changes.
