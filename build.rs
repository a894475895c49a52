//! Lists the files of each pack under `rules/` for `src/pack/bundled.rs`.
//!
//! The library holds the packs' own sources and compiles them as it loads one, so a bundled pack cannot
//! fall behind its `.rules`.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    if env::var_os("CARGO_FEATURE_BUNDLED").is_none() {
        return Ok(());
    }
    println!("cargo::rerun-if-changed=rules");
    let mut table = String::from("&[\n");
    list(&env::current_dir()?.join("rules"), "", &mut table)?;
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?);
    fs::write(out.join("bundled.rs"), table + "]")
}

fn list(folder: &Path, prefix: &str, table: &mut String) -> io::Result<()> {
    let mut entries = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries {
        let (path, name) = (entry.path(), entry.file_name().to_string_lossy().into_owned());
        if name.starts_with('.') || name == "tests" {
            continue;
        }
        if path.is_dir() {
            list(&path, &format!("{prefix}{name}/"), table)?;
        } else {
            writeln!(table, "({:?}, include_bytes!({path:?})),", format!("{prefix}{name}"))
                .map_err(io::Error::other)?;
        }
    }
    Ok(())
}
