//! The systems that `rulec compare` sets side by side, and how those that learn from a table predict.

use rayon::prelude::*;

use super::bayes::Network;
use super::logistic::Regression;
use super::neighbour::Memory;
use super::sequence::SequenceModel;
use super::{Costs, FeatureSet, Learner, Method, Sample};

/// A way to predict breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum System {
    /// A major break at each mark.
    Punctuation,
    /// Taylor and Black's part-of-speech sequence model.
    Sequence,
    Logistic(FeatureSet),
    NaiveBayes,
    BayesNet,
    Neighbour,
    Learned(Method),
    /// The pack's rules, with no model.
    Rules,
    /// A break model that is trained without the pack's rules.
    Model,
    /// A break model that is trained with them.
    Hybrid,
}

impl System {
    /// Each system with its name on the command line and its title in print.
    pub const ALL: [(System, &'static str, &'static str); 18] = [
        (System::Punctuation, "punctuation", "Punctuation"),
        (System::Sequence, "pos-sequence", "POS sequence model"),
        (System::Logistic(FeatureSet::All), "logistic-all", "Logistic: all features"),
        (System::Logistic(FeatureSet::Words), "logistic-words", "Logistic: words"),
        (System::Logistic(FeatureSet::Tags), "logistic-pos", "Logistic: POS"),
        (System::Logistic(FeatureSet::Dependencies), "logistic-dependencies", "Logistic: dependencies"),
        (System::Logistic(FeatureSet::NoWords), "logistic-no-words", "Logistic: all but words"),
        (System::Logistic(FeatureSet::LeftWords), "logistic-left-words", "Logistic: words, left only"),
        (System::Logistic(FeatureSet::LeftTags), "logistic-left-pos", "Logistic: POS, left only"),
        (System::NaiveBayes, "naive-bayes", "Naive Bayes"),
        (System::BayesNet, "bayes-net", "Bayesian network"),
        (System::Neighbour, "nearest-neighbour", "Nearest neighbour"),
        (System::Learned(Method::C45), "c45", "C4.5"),
        (System::Learned(Method::Cart), "cart", "CART"),
        (System::Learned(Method::Ripper), "ripper", "RIPPER"),
        (System::Rules, "rules", "Rules alone"),
        (System::Model, "model", "Model alone"),
        (System::Hybrid, "hybrid", "Hybrid"),
    ];

    /// Its name on the command line and its title in print.
    pub fn names(self) -> (&'static str, &'static str) {
        let entry = System::ALL.iter().find(|entry| entry.0 == self);
        entry.map_or(("", ""), |&(_, name, title)| (name, title))
    }

    /// Trains on a sample and gives the classes of `rows`; `None` if the system reads no table.
    ///
    /// Bayes and the nearest neighbour are shown no word forms, as in Zervas 2013.
    pub fn classify(self, train: &Sample, rows: &[u32], learner: &Learner, costs: &Costs) -> Option<Vec<u8>> {
        let table = train.table;
        let no_words = || train.keeping(|column| !column.is_lexical());
        let bayes = |network: Network| {
            // Correlated features make its chances far too sure, so its cuts are searched for.
            let costs = if learner.weighted {
                let chances: Vec<Vec<f64>> = train.rows.iter().map(|&row| network.chances(row)).collect();
                let gold: Vec<u8> = train.rows.iter().map(|&row| table.gold[row as usize]).collect();
                &Costs::from_ranking(&table.classes, &chances, &gold)
            } else {
                costs
            };
            rows.iter().map(|&row| costs.decide(&network.chances(row))).collect()
        };
        Some(match self {
            System::Sequence => SequenceModel::fit(train).predict(rows, costs),
            System::Logistic(set) => {
                let train = table.with_features(&set.features()).with_rows(train.rows.clone());
                let model = Regression::fit(&train, learner.seed);
                rows.iter().map(|&row| costs.decide(&model.chances(row))).collect()
            }
            System::NaiveBayes => bayes(Network::naive(&no_words())),
            System::BayesNet => bayes(Network::k2(&no_words())),
            System::Neighbour => {
                let memory = Memory::new(&no_words());
                rows.par_iter().map(|&row| memory.class(row)).collect()
            }
            System::Learned(method) => Learner { method, ..*learner }.classify(train, costs, rows),
            System::Punctuation | System::Rules | System::Model | System::Hybrid => return None,
        })
    }
}
