//! Scores and agreement.
