//! The decision automaton that compiled rules run on.
