//! Comparisons as formulas. The constants in the rules cut the number line into regions, and a number is
//! a variable whose values are those regions.

use super::solver::Formula;
use super::translate::{Aspect, JUNCTURE, SiteId, Translator};
use crate::automaton::{Bits, Comparison, Count, Flag, Node, NodeId, Path, Stretch, Unit};

/// What is known of a number before any rule is read.
#[derive(Clone, Copy)]
struct Range {
    /// The least value of a whole number; `None` for any real number.
    least: Option<f64>,
    may_be_zero: bool,
    may_be_missing: bool,
}

impl Range {
    const ANY: Range = Range { least: None, may_be_zero: true, may_be_missing: true };

    fn from(least: f64) -> Range {
        Range { least: Some(least), may_be_zero: true, may_be_missing: false }
    }
}

impl Translator<'_> {
    /// Region `2i + 1` is constant `i`, the even regions lie between, and the last is "missing".
    fn regions(&self) -> u32 {
        2 * self.constants.len() as u32 + 2
    }

    /// The open ends of a region; both the same for a constant.
    pub(super) fn ends(&self, region: u32) -> (f64, f64) {
        let constant = |index: Option<u32>, far: f64| {
            index.and_then(|i| self.constants.get(i as usize)).map_or(far, |&c| c.into())
        };
        (
            constant(region.div_ceil(2).checked_sub(1), f64::NEG_INFINITY),
            constant(Some(region / 2), f64::INFINITY),
        )
    }

    fn domain(&self, range: Range) -> Bits {
        let missing = self.regions() - 1;
        let possible = (0..missing).filter(|&region| {
            let ((low, high), Some(least)) = (self.ends(region), range.least) else { return true };
            let first = if low == high { low.ceil() } else { low.floor() + 1.0 }.max(least);
            let first = if first == 0.0 && !range.may_be_zero { 1.0 } else { first };
            if low == high { first == low } else { first < high }
        });
        Bits::new(missing + 1, possible.chain(range.may_be_missing.then_some(missing)))
    }

    pub(super) fn compare(
        &mut self,
        left: NodeId,
        comparison: Comparison,
        right: NodeId,
        site: SiteId,
    ) -> Formula {
        let constant = |id: NodeId| {
            if let Node::Number(bits) = self.program.logic()[id] { Some(f32::from_bits(bits)) } else { None }
        };
        let (number, constant, swapped) = match (constant(left), constant(right)) {
            (Some(left), Some(right)) => {
                return if comparison.holds(left, right) { Formula::TRUE } else { !Formula::TRUE };
            }
            (None, Some(constant)) => (left, constant, false),
            (Some(constant), None) => (right, constant, true),
            (None, None) => {
                // Less, equal, greater, or missing.
                let order = Aspect::Order(left.min(right), left.max(right));
                let variable = self.variable(site, order, |_| {
                    (Bits::new(4, (0..4).filter(|o| left != right || o % 2 == 1)), None)
                });
                let holds =
                    |&order: &u32| comparison.holds(if left < right { order } else { 2 - order } as f32, 1.0);
                return self.solver.is(variable, Bits::new(4, (0..3).filter(holds)));
            }
        };
        let (site, aspect, range, there) = self.number(number, site);
        let variable = self.variable(site, aspect, |this| (this.domain(range), None));
        let own = 2.0 * self.constants.partition_point(|&other| other < constant) as f32 + 1.0;
        let holds = |&region: &u32| {
            if swapped { comparison.holds(own, region as f32) } else { comparison.holds(region as f32, own) }
        };
        let compared =
            self.solver.is(variable, Bits::new(self.regions(), (0..self.regions() - 1).filter(holds)));
        self.solver.all([compared, there])
    }

    /// A number's variable, and what must hold for it to be there.
    fn number(&mut self, id: NodeId, site: SiteId) -> (SiteId, Aspect, Range, Formula) {
        let (range, there) = match self.program.logic()[id] {
            Node::Count(path, count) => {
                let word = self.follow(site, path);
                let needed =
                    self.follow(word, Path { heads: u8::from(count == Count::Offset), ..Path::HERE });
                let range = match count {
                    Count::Sound(_) | Count::Declared(_) => Range::ANY,
                    Count::Offset => Range { may_be_zero: false, ..Range::from(-1e12) },
                    Count::Depth => Range { may_be_missing: true, ..Range::from(0.0) },
                    Count::Morphemes | Count::SubtreeWords => Range::from(1.0),
                    _ => Range::from(0.0),
                };
                return (word, Aspect::Count(count), range, self.exists(needed));
            }
            Node::Distance(Stretch::Since(_) | Stretch::Before | Stretch::AfterPunct, Unit::Words) => {
                (Range::from(1.0), Formula::TRUE)
            }
            Node::Distance(..) => (Range::from(0.0), Formula::TRUE),
            Node::InsideBefore | Node::InsideAfter => {
                (Range::from(0.0), self.flag(JUNCTURE, Aspect::Flag(Flag::Inside)))
            }
            _ => (Range::ANY, Formula::TRUE),
        };
        (site, Aspect::Number(id), range, there)
    }
}
