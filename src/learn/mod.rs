//! Learning rules from corpora, judging features, and comparing learners.
//!
//! Labelled sentences and [`Feature`]s, which are expressions of the rule language, make a [`Table`].
//! A [`Learner`] makes a [`RuleList`] of it, and [`Learned`] writes that as a `.rules` file.

mod apprentice;
mod bayes;
mod c45;
mod cart;
mod collocations;
mod compare;
mod conjunction;
mod costs;
mod discrete;
mod encode;
mod error;
mod example;
mod export;
mod extract;
mod feature;
mod histogram;
mod learned;
mod logistic;
mod method;
mod naming;
mod neighbour;
mod rank;
mod ripper;
mod rule;
mod score;
mod select;
mod sequence;
mod simplify;
mod suggest;
mod system;
mod table;
mod terms;
mod tree;
mod weighing;
mod wording;

pub use apprentice::Apprentice;
pub use collocations::{Collocation, collocations};
pub use compare::{Comparison, Split, Trial};
pub use costs::Costs;
pub use error::Error;
pub use export::{write_arff, write_csv};
pub use feature::{Feature, Window};
pub use learned::{Learned, Notes};
pub use logistic::FeatureSet;
pub use method::{Learner, Method};
pub use rank::{Ranked, Subset, Variables};
pub use rule::{Codes, Rule, RuleList, Test};
pub use score::{Rates, Score};
pub use select::{Step, stepwise, sweep};
pub use suggest::{Advice, Suggestion, Suggestions};
pub use system::System;
pub use table::{Column, Place, Sample, Scale, Table, Term};
