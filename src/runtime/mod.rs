//! Phrasing text with a pack.
