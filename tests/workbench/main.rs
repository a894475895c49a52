//! The studio, the listening test and the editors' drafts.

mod client;
mod guards;
mod half_typed;
mod listening;
mod studio;
