//! Phrasing whole texts from C.

use std::ffi::c_char;

use super::boundary::{self, Failure, array, create, exclusive, free, guard, optional, required, shared};
use super::{RulecPack, RulecPhrasing, RulecStatus};
use crate::{Options, Phraser, Phrasing, Token};

/// Phrases one text after another. Use it on one thread at a time.
pub struct RulecPhraser(pub(super) Phraser);

/// A word or a punctuation mark, with the columns of CoNLL-U. Any string but `form` may be null.
#[repr(C)]
pub struct RulecToken {
    pub form: *const c_char,
    pub lemma: *const c_char,
    pub upos: *const c_char,
    pub tag: *const c_char,
    pub feats: *const c_char,
    /// Null where there is no tree; `head` is then ignored.
    pub dep: *const c_char,
    /// The head's place among the tokens, counted from 1; 0 for the root.
    pub head: usize,
    /// No space follows it.
    pub glued: bool,
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn rulec_phraser_new(
    pack: *const RulecPack,
    out: *mut *mut RulecPhraser,
) -> RulecStatus {
    unsafe { create(out, || Ok(RulecPhraser(Phraser::new(&shared(pack, "pack")?.0)))) }
}

/// Sets the speaking rate (0.1 to 10; 1 is normal, higher has fewer breaks), and whether to leave the model out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rulec_phraser_set_options(
    phraser: *mut RulecPhraser,
    rate: f32,
    rules_only: bool,
) -> RulecStatus {
    guard(|| Ok(unsafe { exclusive(phraser, "phraser") }?.0.set_options(Options { rate, rules_only })?))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn rulec_phraser_free(phraser: *mut RulecPhraser) {
    unsafe { free(phraser) }
}

/// Phrases `length` bytes of plain text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rulec_phrase(
    phraser: *mut RulecPhraser,
    text: *const c_char,
    length: usize,
    out: *mut *mut RulecPhrasing,
) -> RulecStatus {
    unsafe { phrase(phraser, out, |phraser| Ok(phraser.phrase(boundary::text(text, length)?))) }
}

/// Phrases Markdown. The result's text is what is spoken, without the markup.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rulec_phrase_markdown(
    phraser: *mut RulecPhraser,
    text: *const c_char,
    length: usize,
    out: *mut *mut RulecPhrasing,
) -> RulecStatus {
    unsafe { phrase(phraser, out, |phraser| Ok(phraser.phrase_markdown(boundary::text(text, length)?))) }
}

/// Phrases an SSML document. Its own breaks bind, and `rulec_phrasing_ssml` passes its other tags through.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rulec_phrase_ssml(
    phraser: *mut RulecPhraser,
    text: *const c_char,
    length: usize,
    out: *mut *mut RulecPhrasing,
) -> RulecStatus {
    unsafe { phrase(phraser, out, |phraser| Ok(phraser.phrase_ssml(boundary::text(text, length)?)?)) }
}

/// Phrases one sentence of your own tokens. Their tags and tree, where given, replace the pack's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rulec_phrase_tokens(
    phraser: *mut RulecPhraser,
    tokens: *const RulecToken,
    count: usize,
    out: *mut *mut RulecPhrasing,
) -> RulecStatus {
    let read = |token: &RulecToken| unsafe {
        let column = |string, name| optional(string, name).map(Option::unwrap_or_default);
        Ok(Token {
            form: required(token.form, "form")?,
            lemma: column(token.lemma, "lemma")?,
            upos: column(token.upos, "upos")?,
            tag: column(token.tag, "tag")?,
            subtypes: "",
            feats: column(token.feats, "feats")?,
            head: (!token.dep.is_null()).then_some(token.head),
            dep: column(token.dep, "dep")?,
            glued: token.glued,
        })
    };
    unsafe {
        phrase(phraser, out, |phraser| {
            let tokens: Result<Vec<Token>, Failure> =
                array(tokens, count, "tokens")?.iter().map(read).collect();
            Ok(phraser.phrase_tokens(&tokens?)?)
        })
    }
}

unsafe fn phrase(
    phraser: *mut RulecPhraser,
    out: *mut *mut RulecPhrasing,
    run: impl FnOnce(&mut Phraser) -> Result<Phrasing, Failure>,
) -> RulecStatus {
    unsafe { create(out, || Ok(RulecPhrasing::new(run(&mut exclusive(phraser, "phraser")?.0)?))) }
}
