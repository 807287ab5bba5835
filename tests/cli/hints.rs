//! Hints as a player reads them, and the scale of difficulty.

use csp::report::HintStatus;
use csp::{Entries, Genre, Level, Loader, Puzzle, Registry};
use serde_json::to_value;

use crate::{csp, csp_in};

const SLITHERLINK: &str = "use slitherlink\nset clues = grid {\n33\n11\n}";

fn puzzle(source: &str) -> Puzzle {
    Puzzle::read(&Loader::new(&Registry::standard()), "test.csp", source.as_bytes()).unwrap()
}

/// The first hint from a player's grid, or the error.
fn hint_from(source: &str, grid: impl AsRef<[u8]>) -> String {
    let puzzle = puzzle(source);
    match puzzle.read_entries("mine.txt", grid.as_ref()).and_then(|entries| puzzle.hint_from(&entries)) {
        Ok(hints) => hints.steps.first().map_or(format!("{:?}", hints.status), |step| step.text.clone()),
        Err(error) => error.to_string(),
    }
}

#[test]
fn every_grid_genre_is_solved_in_the_words_of_its_board() {
    let mut seen = 0;
    for genre in Genre::all().filter(|genre| genre.source().contains("\nexpect 1 solution")) {
        let (name, puzzle) = (genre.name(), puzzle(&format!("use {}", genre.name())));
        let solution = to_value(&puzzle.check().unwrap().solutions[0]).unwrap();
        if !solution.as_object().unwrap().values().any(|values| values[0].is_array()) && name != "tiled_slitherlink" {
            continue;
        }
        // These take long, and have no words but a sudoku's.
        if solution.to_string().matches(',').count() > 400 || ["sudoku_x", "variant_sudoku"].contains(&name) {
            continue;
        }
        let hints = puzzle.all_hints(|_| Ok(())).unwrap_or_else(|error| panic!("{name}: {error}"));
        assert_eq!(hints.status, HintStatus::Solved, "{name}");
        for line in hints.steps.iter().flat_map(|step| step.chain.iter().chain([&step.text])) {
            let leaks = ["[", "(", "`", "_", "|", "true", "false", "on line", "the clue 0", "across at", "down at"];
            assert!(!leaks.iter().any(|leak| line.contains(leak)), "{name}: {line}");
            let supposes = line.contains("Suppose") || line.contains("would break");
            assert!(!supposes || hints.level > Some(Level::Easy), "{name}: {line}");
        }
        for step in hints.steps.iter().filter(|step| step.text.contains("fails in every case")) {
            assert!(step.chain.iter().any(|line| line.starts_with("Suppose")), "{name}: {step}");
        }
        assert!(hints.steps.is_empty() || hints.draw_step(0).unwrap().to_svg().starts_with("<svg"), "{name}");
        assert_eq!(puzzle.hint_from(&hints.entries()).unwrap().status, HintStatus::Solved, "{name}");
        seen += 1;
    }
    assert!(seen > 120, "{seen}");
}

#[test]
fn all_that_follows_from_one_reason_is_one_step() {
    let source = "use nurikabe\nset clues = grid {\n2...\n....\n...6\n....\n}";
    assert!(
        hint_from(source, "2x..\n....\n....\n....")
            .contains("shaded, because the 2 at r1c1 already has both its cells")
    );
    let lines = csp("hint akari --all --format json", "").objects();
    let (summary, lines) = lines.split_last().unwrap();
    assert_eq!((lines.len(), &summary["steps"]), (36, &36.into()));
    assert_eq!(summary["hints"], lines.iter().filter(|line| line["text"].is_string()).count());
    assert!(summary["hints"].as_u64() < Some(18));
}

#[test]
fn a_hard_step_shows_its_chain() {
    let hints = puzzle("use minesweeper").hint().unwrap();
    let chain = &hints.steps[0].chain;
    assert!(chain[0].starts_with("Suppose") && chain[1].starts_with("Then"), "{chain:?}");
    assert!(chain[2].starts_with("That would break the 1 at r6c2"), "{chain:?}");
}

#[test]
fn a_mistake_comes_first_and_can_be_rubbed_out() {
    let sudoku = puzzle("use sudoku\nset box = 2\nset clues = grid {\n1...\n..2.\n.3..\n...4\n}");
    let entries = sudoku.read_entries("mine.txt", "12.2\n..2.\n.3..\n...4".as_bytes()).unwrap();
    let hints = sudoku.hint_from(&entries).unwrap();
    assert_eq!(hints.status, HintStatus::Mistake);
    assert!(hints.steps[0].text.starts_with("Mistake: r1c4 cannot be 2"), "{}", hints.steps[0]);
    assert_eq!(hints.places(0).unwrap(), ["3 at r1c4"]);
    let next = sudoku.hint_from(&hints.entries()).unwrap();
    assert_eq!(next.status, HintStatus::Unfinished);
    assert_ne!(hints.entries(), Entries::default());
    assert!(!next.steps[0].text.starts_with("r1c2"));
}

#[test]
fn with_several_solutions_only_an_entry_that_leaves_none_is_a_mistake() {
    let source = "var g[1..1, 1..3] in 1..3\nrule \"row 1\" { all_different(g) }";
    assert_eq!(hint_from(source, "3 . ."), "Stuck");
    assert_eq!(hint_from(source, "3 . 1"), "r1c2 is 2, because row 1 has no other place for 2.");
    assert_eq!(hint_from(source, "3 . 3"), "Mistake: r1c3 cannot be 3, because that would break row 1.");
}

#[test]
fn a_grid_is_read_as_people_save_it() {
    let source = "use sudoku\nset box = 2\nset clues = grid {\n1...\n..2.\n.3..\n...4\n}";
    let expected = hint_from(source, "12..\n..2.\n.3..\n...4\n");
    let boxed = "┌──────┬──────┐\n│[1] 2 │ ·  · │\n│ ·  · │[2] · │\n├──────┼──────┤\n│ · [3]│ ·  · │\n│ ·  · │ · [4]│\n└──────┴──────┘";
    for grid in [
        "\u{feff}12..\r\n..2.\r\n.3..\r\n...4\r\n\r\n",
        "1200002003000004",
        ". 2 . .\n. . . .\n. . . .\n. . . .",
        boxed,
    ] {
        assert_eq!(hint_from(source, grid), expected, "{grid}");
    }
    assert!(hint_from(source, "12..\n..2.").contains("is 2×4, but the puzzle is 4×4"));
    assert!(hint_from(source, "32..\n..2.\n.3..\n...4").contains("holds the clue 1"));
    assert!(hint_from(source, "17..\n..2.\n.3..\n...4").contains("`7` cannot go here"));
    assert!(hint_from(source, "").contains("but the puzzle is 4×4"));
}

#[test]
fn lines_are_read_from_a_drawing() {
    assert_eq!(hint_from(SLITHERLINK, csp("solve -", SLITHERLINK).out), "Solved");
    assert!(hint_from(SLITHERLINK, "+ + +\n 3 3\n+ + +\n 1 1\n+-+ +").starts_with("Mistake: the bottom of r2c1"));
    assert!(hint_from(SLITHERLINK, "+ + +\n 3 3").contains("has 2 lines, but a drawing of this puzzle has 5"));
}

#[test]
fn the_command_takes_a_grid_and_draws_each_step() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("mine.txt"), format!("*{}", ".".repeat(35))).unwrap();
    let outcome = csp_in(&folder, "hint akari --from mine.txt --format json", "");
    assert_eq!((outcome.code, &outcome.last()["status"]), (1, &"mistake".into()), "{}", outcome.out);
    let steps = csp("hint hashi --all --format json", "").last()["hints"].as_u64().unwrap() as usize;
    let circles = |arguments: &str| csp(arguments, "").out.matches("<circle").count();
    assert!(circles("hint hashi --all --format svg") >= steps * circles("solve hashi --format svg"));
}

/// Whether naked and hidden singles solve a sudoku.
fn yields_to_singles(line: &str) -> bool {
    let mut cells: Vec<u32> = line.chars().map(|cell| cell.to_digit(10).unwrap_or(0)).collect();
    let houses = |cell: usize| [cell / 9, 9 + cell % 9, 18 + cell / 27 * 3 + cell % 9 / 3];
    let members = |house: usize| (0..81).filter(move |&cell| houses(cell).contains(&house));
    loop {
        let fits = |cell: usize, digit: u32| {
            cells[cell] == 0 && houses(cell).into_iter().flat_map(members).all(|other| cells[other] != digit)
        };
        let is_single = |&(cell, digit): &(usize, u32)| {
            let is_hidden = |house: usize| members(house).filter(|&other| fits(other, digit)).count() == 1;
            fits(cell, digit)
                && ((1..=9).filter(|&own| fits(cell, own)).count() == 1 || houses(cell).into_iter().any(is_hidden))
        };
        let Some((cell, digit)) = (0..81).flat_map(|cell| (1..=9).map(move |digit| (cell, digit))).find(is_single)
        else {
            return !cells.contains(&0);
        };
        cells[cell] = digit;
    }
}

#[test]
fn a_sudoku_of_singles_is_easy_and_the_hardest_known_is_hard() {
    let level = |line: &str| puzzle("use sudoku").with_clues("line", line.as_bytes()).unwrap().level().unwrap();
    let made = csp("generate sudoku -n 16 --seed 3 --format line", "").out;
    let (plain, others): (Vec<&str>, Vec<&str>) = made.lines().partition(|line| yields_to_singles(line));
    assert!(plain.len() > 2 && plain.iter().all(|line| level(line) == Some(Level::Easy)));
    assert!(others.iter().any(|line| level(line) == Some(Level::Medium)));
    let hardest = "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4..";
    assert_eq!(level(hardest), Some(Level::Hard));
    assert_eq!(level(&".".repeat(81)), None);
}
