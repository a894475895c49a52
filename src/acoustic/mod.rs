//! Labelling recordings (Tao 2004): measures from sound and alignments, and rules that test them.
//!
//! A TextGrid and its [`Sound`] make a [`Recording`]. [`describe`] turns recordings into sentences whose words
//! are the aligned syllables or words, with measures normalised by speaker. A [`Labeller`] runs rules on those.

mod labeller;
mod measures;
mod pitch;
mod recording;
mod sound;
mod speaker;
mod wording;

pub use labeller::Labeller;
pub use measures::{Evidence, describe};
pub use pitch::Pitch;
pub use recording::Recording;
pub use sound::Sound;
