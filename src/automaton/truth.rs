//! Truth in a sentence of which only a part has been seen: Kleene's logic, with two kinds of doubt.

/// Four bits: surely true, true once more text comes, surely false, false once more text comes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Truth(u8);

impl Truth {
    pub const TRUE: Truth = Truth(0b0011);
    pub const FALSE: Truth = Truth(0b1100);
    /// It depends on text that is still to come.
    pub const PENDING: Truth = Truth(0b1010);
    /// It depends on text that is out of sight for good.
    pub const LOST: Truth = Truth(0);

    #[inline]
    pub fn holds(self) -> bool {
        self.0 & 1 != 0
    }

    #[inline]
    pub fn fails(self) -> bool {
        self.0 & 4 != 0
    }

    /// Not true yet, but more text could make it so.
    pub fn waits(self) -> bool {
        self.0 & 3 == 2
    }

    #[inline]
    pub fn not(self) -> Truth {
        Truth(self.0 >> 2 | (self.0 & 3) << 2)
    }

    #[inline]
    pub fn and(self, other: Truth) -> Truth {
        Truth(self.0 & other.0 & 3 | (self.0 | other.0) & 12)
    }

    #[inline]
    pub fn or(self, other: Truth) -> Truth {
        Truth((self.0 | other.0) & 3 | self.0 & other.0 & 12)
    }
}

impl From<bool> for Truth {
    #[inline]
    fn from(truth: bool) -> Truth {
        if truth { Truth::TRUE } else { Truth::FALSE }
    }
}
