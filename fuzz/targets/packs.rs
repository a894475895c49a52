//! Any bytes as a `.pack` with a true checksum, and any text as a `pack.toml`. What loads must phrase.

#![no_main]

use rulec::pack::{Folder, Manifest};
use rulec::{Engine, Limits, Notation, Pack, Phraser};

const HEADER: usize = 24;

fn phrase(pack: &Pack) {
    let phrasing =
        Phraser::new(pack).phrase("Dr. Kala tulee, meri's (nakee) 12 山川来; puu-isoka kuulee. Talo?");
    phrasing.marks(Notation::Pack);
    phrasing.chunks(Limits::default());
    _ = phrasing.ssml(Engine::default());
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(text) = str::from_utf8(bytes)
        && let Ok(manifest) = Manifest::parse(text, "pack.toml".as_ref())
    {
        Folder { manifest, ..Folder::default() }.load(&[]).iter().for_each(phrase);
    }
    let mut bytes = bytes.to_vec();
    if let Some((header, payload)) = bytes.split_at_mut_checked(HEADER) {
        header[12..16].copy_from_slice(&crc32fast::hash(payload).to_le_bytes());
        header[16..].copy_from_slice(&(payload.len() as u64).to_le_bytes());
    }
    Pack::from_bytes(&bytes).iter().for_each(phrase);
});
