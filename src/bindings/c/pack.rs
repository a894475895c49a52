//! Loading packs from C.

use std::ffi::c_char;

use super::RulecStatus;
use super::boundary::{array, create, free, required};
use crate::Pack;

/// One language's rules and models. It never changes, and any number of threads may share it.
pub struct RulecPack(pub(super) Pack);

/// Loads a built `.pack` file or, in a library with the rule compiler, a pack's folder.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rulec_pack_open(path: *const c_char, out: *mut *mut RulecPack) -> RulecStatus {
    unsafe { create(out, || Ok(RulecPack(Pack::open(required(path, "path")?)?))) }
}

/// Loads a built pack from memory. The bytes may be freed afterwards.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rulec_pack_from_bytes(
    bytes: *const u8,
    length: usize,
    out: *mut *mut RulecPack,
) -> RulecStatus {
    unsafe { create(out, || Ok(RulecPack(Pack::from_bytes(array(bytes, length, "bytes")?)?))) }
}

/// Loads a pack that is inside the library, such as "en". A library built without the `bundled` feature has none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rulec_pack_bundled(code: *const c_char, out: *mut *mut RulecPack) -> RulecStatus {
    #[cfg(feature = "bundled")]
    let load = |code| Ok(RulecPack(Pack::bundled(code)?));
    #[cfg(not(feature = "bundled"))]
    let load = |code| {
        let cause = format!("this library bundles no packs; open one made by `rulec build --lang {code}`");
        Err(super::boundary::Failure(RulecStatus::BadPack, cause))
    };
    unsafe { create(out, || load(required(code, "code")?)) }
}

/// Frees a pack. The phrasers and streams made from it stay usable.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rulec_pack_free(pack: *mut RulecPack) {
    unsafe { free(pack) }
}
