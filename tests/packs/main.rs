//! Packs from end to end: making, training, building and loading them, and what their models decide.

mod algorithms;
mod decisions;
#[cfg(unix)]
mod faults;
mod files;
mod networks;
mod toy;
mod training;
