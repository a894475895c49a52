//! Decision trees as C4.5 and CART share them: growth, cost-complexity pruning, and their rules.

use std::cmp::Reverse;

use super::{Codes, Costs, Rule, RuleList, Table, Test};

/// No path is longer, which bounds every recursion here.
const MAX_DEPTH: usize = 48;

/// How a node parts its rows. Branch 0 takes whatever the others do not.
#[derive(Clone, Debug)]
pub(super) struct Split {
    pub column: usize,
    pub branches: Branches,
}

#[derive(Clone, Debug)]
pub(super) enum Branches {
    /// Branch 1 takes this code and those above.
    From(u16),
    /// Branch 1 takes these codes.
    List(Vec<u16>),
    /// Each of these codes has a branch.
    Each(Vec<u16>),
}

impl Split {
    /// The rows of each branch.
    pub fn part(&self, table: &Table, rows: &[u32]) -> Vec<Vec<u32>> {
        let count = if let Branches::Each(codes) = &self.branches { codes.len() + 1 } else { 2 };
        let mut parts = vec![Vec::new(); count];
        let codes = &table.columns[self.column].codes;
        rows.iter().for_each(|&row| parts[self.branch(codes[row as usize])].push(row));
        parts
    }

    fn branch(&self, code: u16) -> usize {
        match &self.branches {
            Branches::From(first) => usize::from(code >= *first),
            Branches::List(codes) => usize::from(codes.binary_search(&code).is_ok()),
            Branches::Each(codes) => codes.binary_search(&code).map_or(0, |index| index + 1),
        }
    }

    /// The test that leads into any of these branches, which are not all.
    fn test(&self, branches: &[usize]) -> Test {
        let takes_rest = branches.contains(&0);
        let codes = match &self.branches {
            Branches::From(first) if takes_rest => Codes::Between(0, first - 1),
            Branches::From(first) => Codes::Between(*first, u16::MAX),
            Branches::List(codes) if takes_rest => Codes::NotIn(codes.clone()),
            Branches::List(codes) => Codes::In(codes.clone()),
            Branches::Each(codes) => {
                let listed =
                    codes.iter().filter(|&&code| branches.contains(&self.branch(code)) != takes_rest);
                (if takes_rest { Codes::NotIn } else { Codes::In })(listed.copied().collect())
            }
        };
        Test { column: self.column, codes }
    }
}

/// A node, with the tree below it.
#[derive(Clone, Debug)]
pub(super) struct Tree {
    /// The training rows of each class that reach it.
    pub counts: Vec<f64>,
    /// Its class as a leaf; its parent's, if no row reaches it.
    pub class: u8,
    pub split: Option<Split>,
    pub children: Vec<Tree>,
}

/// Picks a node's split, if it has one, from its rows and their class counts.
pub(super) type Chooser<'a> = dyn FnMut(&[u32], &[f64]) -> Option<Split> + 'a;

impl Tree {
    pub fn grow(table: &Table, rows: &[u32], costs: &Costs, choose: &mut Chooser) -> Tree {
        let mut tree = Tree::grow_below(table, rows, choose, 0);
        tree.label(costs, 0);
        tree
    }

    fn grow_below(table: &Table, rows: &[u32], choose: &mut Chooser, depth: usize) -> Tree {
        let counts = table.counts(rows);
        let mixed = counts.iter().filter(|&&n| n > 0.0).count() > 1;
        let split = if mixed && depth < MAX_DEPTH { choose(rows, &counts) } else { None };
        let parts = split.iter().flat_map(|split| split.part(table, rows));
        let children = parts.map(|rows| Tree::grow_below(table, &rows, choose, depth + 1)).collect();
        Tree { counts, class: 0, split, children }
    }

    /// Gives each node its cheapest class.
    pub fn label(&mut self, costs: &Costs, inherited: u8) {
        self.class = if self.size() > 0.0 { costs.decide(&self.counts) } else { inherited };
        let class = self.class;
        self.children.iter_mut().for_each(|child| child.label(costs, class));
    }

    /// Counts other rows into the same nodes.
    pub fn recount(&mut self, table: &Table, rows: &[u32]) {
        self.counts = table.counts(rows);
        let parts = self.split.iter().flat_map(|split| split.part(table, rows));
        self.children.iter_mut().zip(parts).for_each(|(child, rows)| child.recount(table, &rows));
    }

    pub fn size(&self) -> f64 {
        self.counts.iter().sum()
    }

    pub fn make_leaf(&mut self) {
        self.split = None;
        self.children.clear();
    }

    pub fn leaf_of(&self, table: &Table, row: u32) -> &Tree {
        let mut node = self;
        while let Some(split) = &node.split {
            node = &node.children[split.branch(table.columns[split.column].codes[row as usize])];
        }
        node
    }

    /// The subtree of least cost when each rule costs `price` more (Breiman et al. 1984, chapter 3),
    /// and that cost. A leaf of the default class needs no rule, and pays only for the test before it.
    pub fn pruned(&self, costs: &Costs, price: f64) -> (Tree, f64) {
        let fee = |class: u8| if class == 0 { 0.25 * price + 1e-9 } else { price + 1e-9 };
        let as_leaf = |class: u8| (class, costs.total(&self.counts, class.into()) + fee(class));
        let (own, default) = (as_leaf(self.class), as_leaf(0));
        let (class, cost) = if own.1 <= default.1 { own } else { default };
        let leaf = Tree { counts: self.counts.clone(), class, split: None, children: Vec::new() };
        if self.split.is_none() || cost <= 1.25 * price {
            return (leaf, cost);
        }
        let (children, below): (Vec<Tree>, Vec<f64>) =
            self.children.iter().map(|child| child.pruned(costs, price)).unzip();
        let below: f64 = below.iter().sum();
        if cost <= below {
            (leaf, cost)
        } else {
            (Tree { split: self.split.clone(), children, ..leaf }, below)
        }
    }

    /// A rule for each leaf of a class above the default, pruned further if there are more than `most`.
    /// No two rules overlap.
    pub fn rules(&self, costs: &Costs, most: usize) -> RuleList {
        let list = |tree: &Tree| {
            let mut leaves = Vec::new();
            tree.collect(&mut Vec::new(), &mut leaves);
            leaves
        };
        let mut leaves = list(self);
        let mut price = 0.05;
        while leaves.len() > most {
            leaves = list(&self.pruned(costs, price).0);
            price *= 1.04;
        }
        leaves.sort_by_key(|(rule, rows)| Reverse((rule.class, *rows)));
        RuleList { rules: leaves.into_iter().map(|(rule, _)| rule).collect(), default: 0 }
    }

    /// Sister leaves of one class make one rule.
    fn collect(&self, path: &mut Vec<Test>, leaves: &mut Vec<(Rule, usize)>) {
        let Some(split) = &self.split else {
            leaves.extend((self.class != 0).then(|| (Rule { tests: path.clone(), class: self.class }, 0)));
            return;
        };
        for class in 1..self.counts.len() as u8 {
            let is_sister = |&b: &usize| self.children[b].split.is_none() && self.children[b].class == class;
            let sisters: Vec<usize> = (0..self.children.len()).filter(is_sister).collect();
            if !sisters.is_empty() {
                let test = (sisters.len() < self.children.len()).then(|| split.test(&sisters));
                let rows: f64 = sisters.iter().map(|&branch| self.children[branch].size()).sum();
                leaves
                    .push((Rule { tests: path.iter().cloned().chain(test).collect(), class }, rows as usize));
            }
        }
        for (branch, child) in self.children.iter().enumerate().filter(|(_, child)| child.split.is_some()) {
            path.push(split.test(&[branch]));
            child.collect(path, leaves);
            path.pop();
        }
    }
}
