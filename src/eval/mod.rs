//! Scores, agreement between labellers, and doubtful labels.

mod agreement;
mod audit;
pub mod bootstrap;
pub mod chart;
mod confusion;
mod curve;
mod junctures;
mod panel;
mod report;
mod scorer;
mod tally;

pub use agreement::{Agreement, Cumulative, Dispute, LabellerScore};
pub use audit::{Auditor, Finding, Reason};
pub use confusion::{Class, Confusion, Errors, Scale};
pub use curve::Curves;
pub use junctures::Junctures;
pub use panel::Panel;
pub use report::{LabelScore, LevelScore, Report, ScaleScore};
pub use scorer::Scorer;
pub use tally::{Counts, Tally};
