//! Measures from recordings.
