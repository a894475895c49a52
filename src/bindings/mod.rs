//! The C and Python interfaces, behind the features `capi` and `python`.

#[cfg(feature = "capi")]
pub mod c;
#[cfg(feature = "python")]
mod python;
