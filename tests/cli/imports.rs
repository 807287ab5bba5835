//! No file under `src` imports itself through others, so the code can be read from the bottom up.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// A path from the crate's root, such as `["model", "expr", "Expr"]`.
type Name = Vec<String>;

#[derive(Default)]
struct Module {
    imports: Vec<Name>,
    /// What it offers from other files, which is no dependency of its own.
    exports: Vec<Name>,
    code: String,
}

/// Expands `a::{b, c::d}` into `a::b` and `a::c::d`.
fn expand(tree: &str) -> Vec<String> {
    let Some((prefix, rest)) = tree.split_once('{') else { return vec![tree.trim().to_owned()] };
    let mut depth = 0;
    let branches = rest[..rest.rfind('}').unwrap()].split(|symbol| {
        depth += i32::from(symbol == '{') - i32::from(symbol == '}');
        symbol == ',' && depth == 0
    });
    let branches: Vec<&str> = branches.filter(|branch| !branch.trim().is_empty()).collect();
    branches.into_iter().flat_map(expand).map(|leaf| format!("{}{leaf}", prefix.trim())).collect()
}

fn absolute(own: &Name, path: &str) -> Name {
    let mut name = own.clone();
    for segment in path.split(" as ").next().unwrap().split("::") {
        match segment {
            "crate" => name.clear(),
            "super" => _ = name.pop(),
            "self" => {}
            _ => name.push(segment.to_owned()),
        }
    }
    name
}

fn read(path: &Path, own: Name, modules: &mut BTreeMap<Name, Module>) {
    let source = std::fs::read_to_string(path).unwrap();
    let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let mut module = Module { code: code.to_owned(), ..Module::default() };
    for (place, _) in code.match_indices("use ") {
        let before = &code[code[..place].rfind('\n').map_or(0, |end| end + 1)..place];
        let paths = || expand(code[place + "use ".len()..].split(';').next().unwrap());
        let is_in_crate = |path: &String| {
            let first = path.split("::").next().unwrap();
            ["crate", "super", "self"].contains(&first) || code.contains(&format!("mod {first};"))
        };
        let names = || paths().into_iter().filter(is_in_crate).map(|path| absolute(&own, &path));
        if before.is_empty() {
            module.imports.extend(names());
        } else if before.starts_with("pub") {
            module.exports.extend(names());
        }
    }
    modules.insert(own, module);
}

fn walk(folder: &Path, own: &Name, modules: &mut BTreeMap<Name, Module>) {
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let stem = path.file_stem().unwrap().to_str().unwrap();
        let child = [&own[..], &[stem.to_owned()]].concat();
        match stem {
            _ if path.is_dir() => walk(&path, &child, modules),
            "tests" | "main" => {}
            "mod" | "lib" => read(&path, own.clone(), modules),
            _ if path.extension().is_some_and(|extension| extension == "rs") => read(&path, child, modules),
            _ => {}
        }
    }
}

/// The file that defines what a name stands for.
fn home(name: &Name, modules: &BTreeMap<Name, Module>) -> Name {
    let length = (0..=name.len()).rfind(|&length| modules.contains_key(&name[..length])).unwrap();
    let (file, Some(item)) = (name[..length].to_vec(), name.get(length)) else { return name.clone() };
    let offers = |export: &&Name| match export.split_last().unwrap() {
        (glob, from) if glob == "*" => modules.get(from).is_some_and(|from| from.code.contains(&format!(" {item}"))),
        (last, _) => last == item,
    };
    match modules[&file].exports.iter().find(offers) {
        Some(export) => home(&[&export[..export.len() - 1], std::slice::from_ref(item)].concat(), modules),
        None => file,
    }
}

/// The strongly connected components of more than one file.
fn cycles(imports: &BTreeMap<String, BTreeSet<String>>) -> BTreeSet<Vec<&str>> {
    let reached = |start: &String| {
        let (mut seen, mut pending) = (BTreeSet::new(), vec![start.clone()]);
        while let Some(file) = pending.pop() {
            pending.extend(imports[&file].iter().filter(|&next| seen.insert(next.clone())).cloned());
        }
        seen
    };
    let reach: BTreeMap<&String, BTreeSet<String>> = imports.keys().map(|file| (file, reached(file))).collect();
    let around = |file: &String| {
        let others = imports.keys().filter(|&other| reach[file].contains(other) && reach[other].contains(file));
        others.map(String::as_str).collect::<Vec<_>>()
    };
    imports.keys().map(around).filter(|cycle| cycle.len() > 1).collect()
}

#[test]
fn no_files_import_one_another() {
    let mut modules = BTreeMap::new();
    walk(Path::new("src"), &Vec::new(), &mut modules);
    let homes = |module: &Module| module.imports.iter().map(|name| home(name, &modules).join("/")).collect();
    let imports: BTreeMap<_, BTreeSet<_>> = modules.iter().map(|(name, own)| (name.join("/"), homes(own))).collect();
    assert!(imports["search/solution"].contains("model/expr"), "names are followed through re-exports");
    let found = cycles(&imports);
    let links = |cycle: &Vec<&str>| -> String {
        let within =
            |file: &str| imports[file].iter().filter(|next| cycle.contains(&next.as_str())).collect::<Vec<_>>();
        cycle.iter().map(|file| format!("{file} imports {:?}\n", within(file))).collect()
    };
    assert!(found.is_empty(), "\n{}", found.iter().map(links).collect::<Vec<_>>().join("\n"));
}

#[test]
fn a_cycle_would_be_found() {
    let graph = [("a", "b"), ("b", "c"), ("c", "b")].map(|(file, next)| (file.into(), BTreeSet::from([next.into()])));
    assert_eq!(cycles(&graph.into()), BTreeSet::from([vec!["b", "c"]]));
}
