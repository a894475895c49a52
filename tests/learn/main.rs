//! Learning: the learners on tables with known answers, their rules once compiled, and the commands.

mod commands;
mod corpora;
mod learners;
mod written;
