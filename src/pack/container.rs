//! The envelope of a `.pack` file and of each model file.
//!
//! | Bytes | Hold |
//! |---|---|
//! | 8 | the magic: `rulec`, a NUL and two letters for the kind |
//! | 4 | the format's version |
//! | 4 | the payload's CRC-32 |
//! | 8 | the payload's length |
//! | the rest | the payload: MessagePack with named fields |
//!
//! Numbers are little-endian. Fields are named so that a later version can add one with a default.

use serde::Serialize;
use serde::de::DeserializeOwned;

/// The version that this rulec writes, and the latest that it reads.
pub const FORMAT_VERSION: u32 = 2;

const MAGIC: &[u8; 6] = b"rulec\0";
const HEADER: usize = 24;

/// What a file holds.
pub trait Payload: Serialize + DeserializeOwned {
    const KIND: &[u8; 2];
    const NAME: &str;

    /// Checks every length and index.
    fn check(&self) -> Result<(), String>;

    fn seal(&self) -> Vec<u8> {
        let payload = rmp_serde::to_vec_named(self).expect("plain data serialises into memory");
        let (checksum, length) = (crc32fast::hash(&payload), payload.len() as u64);
        let numbers = [&FORMAT_VERSION.to_le_bytes()[..], &checksum.to_le_bytes(), &length.to_le_bytes()];
        [MAGIC, &Self::KIND[..], &numbers.concat(), &payload].concat()
    }

    /// The error says what is wrong with the bytes, to follow "it".
    fn unseal(bytes: &[u8]) -> Result<Self, String> {
        if !bytes.strip_prefix(MAGIC).is_some_and(|rest| rest.starts_with(Self::KIND)) {
            return Err(format!("is not a rulec {}", Self::NAME));
        }
        let (header, payload) = bytes.split_at_checked(HEADER).ok_or("is truncated: copy it again")?;
        let number = |bytes: &[u8]| bytes.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte));
        let (version, checksum, length) =
            (number(&header[8..12]), number(&header[12..16]), number(&header[16..]));
        if version > FORMAT_VERSION.into() {
            return Err(format!(
                "has format version {version}, newer than this rulec reads ({FORMAT_VERSION}): upgrade rulec"
            ));
        }
        if (payload.len() as u64) < length {
            return Err(format!("is truncated, with {} of its {length} bytes: copy it again", payload.len()));
        }
        if version == 0 || payload.len() as u64 > length || u64::from(crc32fast::hash(payload)) != checksum {
            return Err("is corrupt (its checksum does not match): copy or build it again".into());
        }
        let contents = rmp_serde::from_slice::<Self>(payload).map_err(|error| error.to_string());
        contents
            .and_then(|contents| contents.check().map(|()| contents))
            .map_err(|why| format!("is corrupt: {why}"))
    }
}

impl Payload for crate::analysis::Analyser {
    const KIND: &[u8; 2] = b"an";
    const NAME: &str = "analyser";

    fn check(&self) -> Result<(), String> {
        self.validate()
    }
}

impl Payload for crate::model::BreakModel {
    const KIND: &[u8; 2] = b"br";
    const NAME: &str = "break model";

    fn check(&self) -> Result<(), String> {
        self.validate()
    }
}
