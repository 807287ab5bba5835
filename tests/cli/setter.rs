//! Conflicts, hints and generated puzzles, against brute force on small random models.

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value as Json, json};

use crate::{count, csp};

const SIZE: usize = 6;
type Assignment = [i64; SIZE];
type Test = Box<dyn Fn(&Assignment) -> bool>;

/// Rules named `r0`, `r1`, …, and clues on the variables and on sums of neighbours.
struct Puzzle {
    rules: Vec<(String, Test)>,
    cells: [Option<i64>; SIZE],
    sums: [Option<i64>; SIZE - 1],
}

fn assignments() -> impl Iterator<Item = Assignment> {
    (0..4096).map(|code: i64| std::array::from_fn(|place| (code >> (2 * place) & 3) + 1))
}

fn random_rule(random: &mut ChaCha8Rng) -> (String, Test) {
    let [a, b, c] = [0, 1, 2, 3, 4, 5].choose_multiple_array::<_, 3>(random).unwrap();
    let (x, y, z) = (format!("x[{}]", a + 1), format!("x[{}]", b + 1), format!("x[{}]", c + 1));
    match random.random_range(0..6) {
        0 | 1 => {
            (format!("all_different({x}, {y}, {z})"), Box::new(move |v| v[a] != v[b] && v[b] != v[c] && v[a] != v[c]))
        }
        2 => (format!("{x} < {y}"), Box::new(move |v| v[a] < v[b])),
        3 => (format!("{x} + {y} == {z} + 2"), Box::new(move |v| v[a] + v[b] == v[c] + 2)),
        4 => (format!("{x} == 1 or {y} != {z}"), Box::new(move |v| v[a] == 1 || v[b] != v[c])),
        _ => {
            (format!("hidden var h in 1..3; {x} + {y} == 2 * h"), Box::new(move |v| [2, 4, 6].contains(&(v[a] + v[b]))))
        }
    }
}

impl Puzzle {
    fn random(seed: u64) -> Puzzle {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let rules = (0..random.random_range(3..8)).map(|_| random_rule(random)).collect();
        let cells = std::array::from_fn(|_| random.random_bool(0.2).then(|| random.random_range(1..=4)));
        Puzzle {
            rules,
            cells,
            sums: std::array::from_fn(|_| random.random_bool(0.25).then(|| random.random_range(3..=7))),
        }
    }

    fn source(&self) -> String {
        let list = |clues: &[Option<i64>]| json!(clues).to_string().replace("null", "blank");
        let rules: String = self
            .rules
            .iter()
            .enumerate()
            .map(|(number, rule)| format!("rule \"r{number}\" {{ {} }}\n", rule.0))
            .collect();
        let givens = "given x = cells\nfor i in 1..5 { given x[i] + x[i + 1] = sums[i] }";
        format!(
            "param cells = {}\nparam sums = {}\nvar x[1..6] in 1..4\n{rules}{givens}",
            list(&self.cells),
            list(&self.sums)
        )
    }

    /// Every rule, then every clue, named as `name_of` names them.
    fn items(&self) -> Vec<String> {
        let clues = |name: &str, clues: &[Option<i64>]| {
            (0..clues.len()).filter(|&at| clues[at].is_some()).map(|at| format!("{name} {at}")).collect()
        };
        [
            (0..self.rules.len()).map(|number| format!("r{number}")).collect::<Vec<_>>(),
            clues("cells", &self.cells),
            clues("sums", &self.sums),
        ]
        .concat()
    }

    fn solutions(&self, items: &[String]) -> Vec<Assignment> {
        let mut left: Vec<Assignment> = assignments().collect();
        for item in items {
            let number: usize = item[item.len() - 1..].parse().unwrap();
            left.retain(|values| match &item[..1] {
                "r" => self.rules[number].1(values),
                "c" => self.cells[number] == Some(values[number]),
                _ => self.sums[number] == Some(values[number] + values[number + 1]),
            });
        }
        left
    }

    /// The clues whose removal leaves a number of solutions that `accepts` takes.
    fn droppable(&self, accepts: impl Fn(usize) -> bool) -> Vec<String> {
        let items = self.items();
        items
            .iter()
            .filter(|item| !item.starts_with('r') && accepts(self.solutions(&without(&items, item)).len()))
            .cloned()
            .collect()
    }
}

fn names(items: &Json) -> Vec<String> {
    let name_of = |item: &Json| match item["param"].as_str() {
        Some(parameter) => format!("{parameter} {}", item["at"][0].as_u64().unwrap() - 1),
        None => item["text"].as_str().unwrap().to_owned(),
    };
    items.as_array().unwrap().iter().map(name_of).collect()
}

fn without(items: &[String], dropped: &str) -> Vec<String> {
    items.iter().filter(|item| *item != dropped).cloned().collect()
}

#[test]
fn verdicts_are_right_and_conflicts_are_minimal() {
    let mut seen = [0; 3];
    for puzzle in (0..150).map(Puzzle::random) {
        let (source, total) = (puzzle.source(), puzzle.solutions(&puzzle.items()).len().min(2));
        let report = csp("check - --redundant --format json", &source).last();
        assert_eq!(report["status"], ["none", "unique", "multiple"][total], "{source}");
        seen[total] += 1;
        if total == 1 {
            assert_eq!(names(&report["redundant"]), puzzle.droppable(|count| count == 1), "{source}");
        } else if total == 0 {
            let conflict = names(&report["conflict"]);
            assert!(puzzle.solutions(&conflict).is_empty(), "{source}");
            assert!(conflict.iter().all(|item| !puzzle.solutions(&without(&conflict, item)).is_empty()), "{source}");
            let rules = puzzle.items().into_iter().filter(|item| item.starts_with('r'));
            let with_all_rules: Vec<String> = rules.chain(conflict.iter().cloned()).collect();
            let mut clues = conflict.iter().filter(|item| !item.starts_with('r'));
            assert!(clues.all(|clue| !puzzle.solutions(&without(&with_all_rules, clue)).is_empty()), "{source}");
            assert_eq!(names(&report["suspects"]), puzzle.droppable(|count| count > 0), "{source}");
        }
    }
    assert!(seen.iter().all(|&count| count >= 3), "{seen:?}");
}

#[test]
fn each_hint_follows_from_its_reasons_and_the_earlier_steps() {
    let mut checked = 0;
    for puzzle in (0..200).map(Puzzle::random) {
        let (source, solutions) = (puzzle.source(), puzzle.solutions(&puzzle.items()));
        let mut steps = csp("hint - --all --format json", &source).objects();
        assert_eq!(steps.pop().unwrap()["status"], ["none", "solved", "stuck"][solutions.len().min(2)], "{source}");
        let mut facts: Vec<(usize, i64, bool)> = Vec::new();
        for step in steps {
            let meets =
                |values: &Assignment, &(place, value, holds): &(usize, i64, bool)| (values[place] == value) == holds;
            let fact =
                (step["at"][0].as_u64().unwrap() as usize - 1, step["value"].as_i64().unwrap(), step["holds"] == true);
            let mut allowed = puzzle.solutions(&names(&step["because"]));
            allowed.retain(|values| facts.iter().all(|earlier| meets(values, earlier)));
            assert!(step["variable"] == "x" && allowed.iter().all(|values| meets(values, &fact)), "{source}\n{step}");
            facts.push(fact);
            checked += 1;
        }
        for place in (0..SIZE).filter(|&place| !solutions.is_empty() && puzzle.cells[place].is_none()) {
            let forced = solutions.iter().all(|values| values[place] == solutions[0][place]);
            assert_eq!(facts.contains(&(place, solutions[0][place], true)), forced, "{source}");
        }
    }
    assert!(checked > 80, "{checked}");
}

#[test]
fn generated_puzzles_are_unique_and_minimal() {
    for (seed, mut puzzle) in (0..60).map(Puzzle::random).enumerate() {
        (puzzle.cells, puzzle.sums) = Default::default();
        let outcome = csp(&format!("generate - --seed {seed} --format json"), puzzle.source());
        if puzzle.solutions(&puzzle.items()).is_empty() {
            assert!(outcome.code == 2 && outcome.err.contains("no solution"));
            continue;
        }
        let clues = &outcome.last()["puzzle"];
        (puzzle.cells, puzzle.sums) = (
            std::array::from_fn(|at| clues["cells"][at].as_i64()),
            std::array::from_fn(|at| clues["sums"][at].as_i64()),
        );
        assert_eq!(puzzle.solutions(&puzzle.items()).len(), 1, "{}", puzzle.source());
        assert_eq!(puzzle.droppable(|count| count == 1), [""; 0], "{}", puzzle.source());
    }
}

#[test]
fn the_bundled_genres_generate_runnable_files() {
    let genres = [
        "sudoku --set box=2",
        "sudoku",
        "sudoku_x",
        "jigsaw",
        "skyscrapers --set size=4",
        "slitherlink --size 5",
        "binairo --size 6",
        "minesweeper --size 6",
    ];
    for genre in genres {
        let file = csp(&format!("generate {genre} --seed 4"), "").out;
        assert_eq!(count(&file), 1, "{file}");
        assert!(csp("check - --redundant", &file).out.contains("Every clue is needed"), "{file}");
    }
}

#[test]
fn generating_follows_its_options() {
    let lines = |options: &str| csp(&format!("generate sudoku -n 3 --seed 8 --format line {options}"), "").out;
    assert_eq!(lines("--threads 1"), lines("--threads 3"));
    let symmetric = lines("--symmetry rotate180");
    let blanks = |line: &str| line.bytes().map(|cell| cell == b'.').collect::<Vec<_>>();
    assert_eq!(symmetric.lines().map(blanks).filter(|pattern| pattern.iter().eq(pattern.iter().rev())).count(), 3);
    let hard = csp("generate sudoku --seed 8 --difficulty 4..", "").out;
    assert!(csp("hint - --all --format json", hard).last()["difficulty"].as_f64() >= Some(4.0));
}

#[test]
fn a_generator_says_why_it_cannot() {
    let reason = |source: &str| csp("generate - --seed 1 --format line", source).err;
    assert!(reason("param c = [1]\nvar x, y in 1..2\ngiven x = c[1]").contains("no unique puzzle"));
    assert!(reason("param c = [1]\nvar x in 1..3\ngiven x = c[1] + 1").contains("cannot be written back"));
    assert!(reason("param c = [1]\nvar x in 1..c[1]\ngiven x = c[1]").contains("also shape the rules"));
}
