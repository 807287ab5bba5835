//! Lists the files under `puzzles/`, for `src/lang/bundled.rs` to build into the library.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=puzzles");
    let mut files = Vec::new();
    collect(Path::new("puzzles"), "", &mut files)?;
    files.sort();
    let entry =
        |file| format!("({file:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/puzzles/\", {file:?}))),\n");
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    fs::write(folder.join("bundled.rs"), format!("&[\n{}]", files.iter().map(entry).collect::<String>()))
}

/// Adds each file's path after `prefix`. Hidden files and editors' backups are left out.
fn collect(folder: &Path, prefix: &str, files: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with(['.', '#']) || name.ends_with('~') {
            continue;
        }
        if entry.path().is_dir() {
            collect(&entry.path(), &format!("{prefix}{name}/"), files)?;
        } else {
            files.push(format!("{prefix}{name}"));
        }
    }
    Ok(())
}
