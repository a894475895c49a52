//! From `.rules` text to a syntax tree.
