//! The best projective dependency tree with one root (Eisner 1996).

/// Spans by their two ends. Each table is kept both ways round, so that every maximum runs over two
/// contiguous rows.
#[derive(Debug, Default)]
pub struct Chart {
    size: usize,
    /// `complete[head][edge]`: the head with all its dependents on one side, as far as the edge.
    complete: Vec<i32>,
    /// `complete`, transposed.
    by_edge: Vec<i32>,
    /// `open[head][dependent]`: the arc, and all that lies between its ends.
    open: Vec<i32>,
    pending: Vec<Span>,
}

#[derive(Debug)]
enum Span {
    Complete { head: usize, edge: usize },
    Open { head: usize, dependent: usize },
}

impl Chart {
    /// Writes each word's head; the root is its own. `scores[dependent * size + head]` scores an arc.
    #[inline(always)]
    pub fn decode(&mut self, scores: &[i32], size: usize, heads: &mut Vec<usize>) {
        self.size = size;
        for table in [&mut self.complete, &mut self.by_edge, &mut self.open] {
            table.clear();
            table.resize(size * size, 0);
        }
        for length in 1..size {
            for (left, right) in (length..size).enumerate() {
                let between = best(self.halves(left, right));
                self.open[left * size + right] = between + scores[right * size + left];
                self.open[right * size + left] = between + scores[left * size + right];
                for (head, edge) in [(left, right), (right, left)] {
                    let score = best(self.extensions(head, edge));
                    self.complete[head * size + edge] = score;
                    self.by_edge[edge * size + head] = score;
                }
            }
        }
        let whole = |root: usize| {
            let row = &self.complete[root * size..][..size];
            row[0] + row[size - 1] + scores[root * size + root]
        };
        let root = (0..size).max_by_key(|&root| whole(root)).unwrap_or(0);
        heads.clear();
        heads.resize(size, root);
        self.pending.extend([0, size - 1].map(|edge| Span::Complete { head: root, edge }));
        self.trace(heads);
    }

    fn trace(&mut self, heads: &mut [usize]) {
        while let Some(span) = self.pending.pop() {
            match span {
                Span::Complete { head, edge } if head == edge => {}
                Span::Complete { head, edge } => {
                    let dependent = edge.min(head + 1) + best_place(self.extensions(head, edge));
                    self.pending
                        .extend([Span::Open { head, dependent }, Span::Complete { head: dependent, edge }]);
                }
                Span::Open { head, dependent } => {
                    heads[dependent] = head;
                    let (left, right) = (head.min(dependent), head.max(dependent));
                    let edge = left + best_place(self.halves(left, right));
                    self.pending.push(Span::Complete { head: left, edge });
                    self.pending.push(Span::Complete { head: right, edge: edge + 1 });
                }
            }
        }
    }

    /// The ways in which the words between two ends divide between them.
    #[inline(always)]
    fn halves(&self, left: usize, right: usize) -> (&[i32], &[i32]) {
        let row = |head: usize| &self.complete[head * self.size..];
        (&row(left)[left..right], &row(right)[left + 1..=right])
    }

    /// The ways in which a head reaches an edge through its farthest dependent.
    #[inline(always)]
    fn extensions(&self, head: usize, edge: usize) -> (&[i32], &[i32]) {
        let dependents = if head < edge { head + 1..edge + 1 } else { edge..head };
        (&self.open[head * self.size..][dependents.clone()], &self.by_edge[edge * self.size..][dependents])
    }
}

#[inline(always)]
fn best((first, second): (&[i32], &[i32])) -> i32 {
    let mut best = i32::MIN;
    for (a, b) in first.iter().zip(second) {
        best = best.max(a + b);
    }
    best
}

fn best_place((first, second): (&[i32], &[i32])) -> usize {
    (0..first.len()).max_by_key(|&place| first[place] + second[place]).unwrap_or(0)
}
