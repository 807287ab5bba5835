//! Runs the examples in the README and under `docs`.

use crate::{csp, files_in};

/// The pages' fenced blocks in one language.
fn blocks(language: &str) -> Vec<String> {
    let pages = files_in("docs").into_iter().filter(|page| page.extension().is_some_and(|extension| extension == "md"));
    let text: String = pages.chain(["README.md".into()]).map(|page| std::fs::read_to_string(page).unwrap()).collect();
    let found: Vec<String> = text
        .split("```")
        .skip(1)
        .step_by(2)
        .filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n'))
        .map(str::to_owned)
        .collect();
    assert!(!found.is_empty());
    found
}

#[test]
fn every_csp_block_meets_its_expectation() {
    for source in blocks("csp") {
        let outcome = csp("test -", &source);
        assert_eq!(outcome.code, 0, "{source}\n{}{}", outcome.out, outcome.err);
    }
}

/// A `console` block is commands after `$`, each followed by all that it prints.
#[cfg(unix)]
#[test]
fn every_transcript_is_true() {
    let binary = std::path::Path::new(env!("CARGO_BIN_EXE_csp"));
    let path = format!("{}:{}", binary.parent().unwrap().display(), std::env::var("PATH").unwrap());
    let folder = tempfile::tempdir().unwrap();
    // A block whose first line is a comment such as `# ferry.csp` is that file.
    for language in ["csp", "sh"] {
        for source in blocks(language) {
            let name = source.lines().next().and_then(|line| line.strip_prefix("# "));
            if let Some(name) = name.filter(|name| name.ends_with(&format!(".{language}"))) {
                std::fs::write(folder.path().join(name), &source).unwrap();
            }
        }
    }
    for transcript in blocks("console") {
        for (command, expected) in
            format!("\n{transcript}").split("\n$ ").skip(1).map(|step| step.split_once('\n').unwrap_or((step, "")))
        {
            let mut shell = std::process::Command::new("sh");
            let output = shell
                .args(["-c", &format!("({command}) 2>&1")])
                .env("PATH", &path)
                .current_dir(&folder)
                .output()
                .unwrap();
            assert_eq!(String::from_utf8_lossy(&output.stdout).trim_end(), expected.trim_end(), "$ {command}");
        }
    }
}

#[test]
fn the_reference_names_every_function() {
    let reference = std::fs::read_to_string("docs/library.md").unwrap();
    let listing = csp("list", "").out;
    for function in csp::Registry::standard().synopses() {
        let name = function.signature.split('(').next().unwrap();
        assert!(reference.contains(&format!("`{name}(")) && listing.contains(function.signature), "{name}");
    }
}

#[test]
fn each_folder_imports_only_those_above_it_on_the_architecture_page() {
    let page = std::fs::read_to_string("docs/architecture.md").unwrap();
    let rows = page.lines().skip_while(|line| !line.starts_with("| Folder")).skip(2).take_while(|row| !row.is_empty());
    let names: Vec<&str> = rows.flat_map(|row| row.split('|').nth(1).unwrap().split('`').skip(1).step_by(2)).collect();
    for folder in crate::files_in("src").into_iter().filter(|path| path.is_dir()) {
        let rank = names.iter().position(|name| folder.ends_with(name)).expect("the page names every folder");
        let mut pending = vec![folder];
        while let Some(path) = pending.pop() {
            if path.file_stem().is_some_and(|stem| stem == "tests") {
                continue;
            }
            if path.is_dir() {
                pending.extend(crate::files_in(path.to_str().unwrap()));
            } else {
                let source = std::fs::read_to_string(&path).unwrap();
                let below = names[rank + 1..].iter().find(|name| source.contains(&format!("crate::{name}::")));
                assert_eq!(below, None, "{}", path.display());
            }
        }
    }
}
