//! The formatter undoes any mangling of spaces, and changes nothing else.

use std::path::{Path, PathBuf};

use csp::editor::format;
use csp::{Loader, Registry, Solver};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{Generator, for_problems, grids, nested, scaled, structured};

/// The same source with other spaces between its tokens and around its lines. It knows nothing of the grammar.
fn mangled(source: &str, seed: u64) -> String {
    let random = &mut ChaCha8Rng::seed_from_u64(seed);
    let space = |random: &mut ChaCha8Rng| *[" ", " ", "   ", "\t", " \t"].choose(random).unwrap();
    let (mut text, mut rest) = (String::new(), source);
    while let Some(next) = rest.chars().next() {
        let before = text.trim_end();
        let length = match next {
            '#' => rest.find('\n').unwrap_or(rest.len()),
            '"' => rest[1..].find('"').unwrap() + 2,
            '{' if before.ends_with("grid") && !before.ends_with("in grid") => rest.find('}').unwrap() + 1,
            ' ' => rest.len() - rest.trim_start_matches(' ').len(),
            _ => next.len_utf8(),
        };
        let piece;
        (piece, rest) = rest.split_at(length);
        // These words are keywords or names, by the spaces after them.
        let is_delicate =
            ["given", "require", "minimize", "maximize", "show", "prefer"].iter().any(|word| before.ends_with(word));
        let may_go = before.ends_with([',', ':', '=', '+', '*', '{']) || rest.starts_with(['=', '+', '*', '{', '}']);
        match next {
            _ if is_delicate && next != '\n' => text += piece,
            ' ' if may_go && random.random() => {}
            ' ' => text += space(random),
            '\n' | '(' | ')' | '[' | ']' | ',' if random.random() => text.extend([space(random), piece, space(random)]),
            _ => text += piece,
        }
    }
    text
}

/// Checks what must hold of any source, and returns a mangled copy formatted.
fn reformatted(source: &str, seed: u64) -> String {
    let [tidy, again] = [source, &mangled(source, seed)].map(|text| format("test", text).unwrap());
    let unspaced = |text: &str| text.split_whitespace().collect::<String>();
    assert_eq!(unspaced(&tidy), unspaced(source));
    assert_eq!(format("test", &again).unwrap(), again);
    assert_eq!(tidy.lines().count(), again.lines().count());
    for (line, other) in tidy.lines().zip(again.lines()) {
        // Comments beside code, and rows of constants, keep their writer's columns.
        let keeps_columns =
            line.contains('#') || line.starts_with(' ') && !line.contains(char::is_alphabetic) || line.contains("\", ");
        assert!(line == other || keeps_columns && unspaced(line) == unspaced(other), "{line}\n{other}");
    }
    again
}

fn sources_under(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let all = paths.into_iter().flat_map(|path| if path.is_dir() { sources_under(&path) } else { vec![path] });
    all.filter(|path| path.extension().is_some_and(|extension| extension == "csp")).collect()
}

/// The first solution with its picture, which between them depend on every constraint and every `show`.
fn meaning(path: &Path, source: &str) -> Option<String> {
    let (registry, main, source) = (Registry::standard(), path.to_owned(), source.to_owned());
    let read = move |path: &Path| if path == main { Ok(source.clone().into()) } else { std::fs::read(path) };
    let model = Loader::new(&registry).resolver(read).open(path).unwrap();
    Solver::new(&model).solve().unwrap().map(|solution| solution.draw().unwrap().to_string())
}

#[test]
fn the_projects_own_files() {
    /// Of so many files, one is also solved.
    const SAMPLE: u64 = 20;
    let paths = ["puzzles", "tests/cases"].map(|folder| sources_under(Path::new(folder))).concat();
    assert!(paths.len() > 200);
    for (path, seed) in paths.iter().zip(0..) {
        let source = std::fs::read_to_string(path).unwrap().replace(['\r', '\u{feff}'], "");
        let again = reformatted(&source, seed);
        // The rules of a genre and its link formats are comments that begin a line.
        let comments = |text: &str| text.lines().filter(|line| line.starts_with("# ")).collect::<Vec<_>>().join("\n");
        assert!(!path.starts_with("puzzles") || comments(&again) == comments(&source), "{}", path.display());
        if seed % SAMPLE < scaled(1) {
            assert_eq!(meaning(path, &again), meaning(path, &source), "{}", path.display());
        }
    }
}

#[test]
fn random_problems() {
    let registry = Registry::standard();
    let count = |source: &str| {
        let model = Loader::new(&registry).text(source).map_err(|error| error.message().to_owned())?;
        Ok::<_, String>(Solver::new(&model).count().unwrap().to_string())
    };
    let generators: [(Generator, u64); 3] =
        [(nested::small_domains, 60), (grids::shading, 4), (structured::permutation, 10)];
    for (generate, rounds) in generators {
        let (solvable, _) = for_problems(generate, scaled(rounds), |problem, seed| {
            let expected = count(&problem.source());
            assert_eq!(count(&reformatted(&problem.source(), seed)), expected);
            expected.is_ok_and(|count| count != "0")
        });
        assert!(solvable > 0);
    }
}
