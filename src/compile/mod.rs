//! From a checked program to an automaton.
