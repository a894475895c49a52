//! From `.rules` text to a syntax tree. The parser knows nothing of files, and always returns a tree.

pub mod ast;
mod build;
mod code;
mod diagnostic;
mod format;
mod mistake;
mod parse;
mod strings;

pub use code::{Code, Severity};
pub use diagnostic::{Diagnostic, FileId, Fix, Source, Span, did_you_mean, render};
pub use format::format;
pub use parse::{MAX_NESTING, Token, TokenKind, parse, tokens};
pub(crate) use strings::nfc;
pub use strings::{escape_example, is_name, quote};
