//! Guards for rule changes: lints, examples, snapshots, explanations and corpus diffs. All return data.

mod diff;
mod examples;
mod explain;
mod formats;
mod graphviz;
mod hits;
mod lints;
mod project;
mod proof;
mod report;
mod snapshot;

pub use diff::{Change, Diff, Group, Outcome, Score, Side};
pub use examples::ExampleOutcome;
pub use explain::{Explainer, Explanation, Stop, describe_word};
pub use formats::{github, json, sarif};
pub use graphviz::graphviz;
pub use hits::{Hits, RuleHits};
pub use project::{Project, Read, Subject};
pub use report::{Report, Totals};
pub use snapshot::{Snapshot, SnapshotChange, snapshots};
