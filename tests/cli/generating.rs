//! Recipes, sizes, levels and fixed entries. `csp check` and `csp count` judge what is made.

use serde_json::Value as Json;

use crate::{count, csp, csp_in, files_in};

fn made(arguments: &str) -> String {
    let outcome = csp(&format!("generate {arguments}"), "");
    assert_eq!(outcome.code, 0, "{arguments}: {}", outcome.err);
    outcome.out
}

fn rows(grid: &Json) -> Vec<Vec<Json>> {
    grid.as_array().unwrap().iter().map(|row| row.as_array().unwrap().clone()).collect()
}

fn fixed(arguments: &str, entries: &str) -> Json {
    csp(&format!("generate {arguments}=- --seed 1 --format json"), entries).last()
}

#[test]
fn every_grid_genre_makes_a_unique_puzzle() {
    let overlapping = |source: &str| source.contains("param corners") || source.contains("use samurai");
    let every = if std::env::var_os("CSP_ROUNDS").is_some() { 1 } else { 3 };
    for (place, file) in files_in("puzzles").into_iter().filter(|file| file.is_file()).enumerate() {
        let (source, genre) = (std::fs::read_to_string(&file).unwrap(), file.file_stem().unwrap().to_str().unwrap());
        if !source.contains("\n# Family: ") {
            continue;
        }
        assert!(source.contains("\ngenerate "), "{genre} has no recipe");
        let size = match genre {
            _ if place % every != 0 => continue,
            "butterfly_sudoku" => "12",
            _ if overlapping(&source) => continue,
            "dominosa" => "3x4",
            "tenner_grid" => "3x10",
            "gappy" => "9",
            "arrows" | "bosanowa" => "3",
            "araf" | "burokku" | "eulero" | "hidato" | "skyscrapers" => "4",
            "five_cells" | "fillomino" => "5",
            _ => "6",
        };
        let puzzle = made(&format!("{genre} --size {size} --seed 1"));
        assert_eq!(count(&puzzle), 1, "{puzzle}");
    }
}

#[test]
fn a_size_is_rows_by_columns() {
    let puzzle = csp("generate masyu --size 5x7 --seed 2 --format json", "").last();
    assert_eq!(rows(&puzzle["puzzle"]["pearls"]).iter().map(Vec::len).collect::<Vec<_>>(), [7; 5]);
    for implied in ["sudoku --size 6", "sudoku --set box_width=2", "killer --size 6", "skyscrapers --set size=6"] {
        assert_eq!(
            rows(&csp(&format!("generate {implied} --seed 1 --format json"), "").last()["solution"]["cell"]).len(),
            6
        );
    }
}

#[test]
fn a_size_may_mend_what_the_usual_one_refuses() {
    assert_eq!(count(&made("five_cells --set area=3 --size 3x4 --seed 1")), 1);
}

#[test]
fn a_size_that_cannot_be_is_refused() {
    for (arguments, words) in [
        ("sudoku --size 4x6", "square"),
        ("sudoku --size 9 --set box=2", "4×4"),
        ("akari --size 0", "from 1 to"),
        ("akari --size 99999", "from 1 to"),
        ("akari --size big", "rows by columns"),
        ("binairo --size 5", "even"),
        ("samurai --size 9", "21×21"),
        ("star_battle --size 2", "no solution"),
        ("slitherlink --size 4x5 --symmetry rotate90", "square"),
        ("akari --fix lamps=-", "`lamp`"),
    ] {
        let outcome = csp(&format!("generate {arguments} --seed 1"), "1 .\n. .");
        assert!(outcome.code == 2 && outcome.err.contains(words), "{arguments}: {}", outcome.err);
    }
}

#[test]
fn a_puzzle_has_the_level_that_was_asked_for() {
    for (genre, side) in [("slitherlink", 6), ("masyu", 6), ("nonogram", 7), ("kenken", 5)] {
        for level in ["easy", "medium", "hard"] {
            let puzzle = made(&format!("{genre} --size {side} --difficulty {level} --seed 1"));
            let hints = csp("hint - --all --format json", &puzzle).objects();
            assert_eq!(hints[hints.len() - 1]["level"], level, "{puzzle}");
            let supposes = hints.iter().any(|hint| hint["chain"].to_string().contains("Suppose"));
            assert!(level == "medium" || supposes == (level == "hard"), "{puzzle}");
        }
    }
}

#[test]
fn walls_are_symmetric() {
    let walls = |symmetry: &str| {
        let puzzle = csp(&format!("generate akari --size 6 --seed 3 --format json {symmetry}"), "").last();
        let is_wall = |row: Vec<Json>| row.iter().map(|clue| !clue.is_null()).collect::<Vec<_>>();
        rows(&puzzle["puzzle"]["clues"]).into_iter().map(is_wall).collect::<Vec<_>>()
    };
    let turned = walls("").concat();
    assert!(turned.contains(&true) && turned.iter().eq(turned.iter().rev()));
    assert!(walls("--symmetry mirror").iter().all(|row| row.iter().eq(row.iter().rev())));
}

#[test]
fn a_fixed_picture_is_the_solution() {
    let puzzle = fixed("nonogram --fix shaded", ".#.#.\n#####\n#####\n.###.\n..#..\n");
    assert_eq!(puzzle["puzzle"]["row_runs"].to_string(), "[[1,1],[5],[5],[3],[1]]");
    let outcome = csp("generate nonogram --fix shaded=- --seed 1", "#.\n.#\n");
    assert!(outcome.code == 2 && outcome.err.contains("r1c1"), "{}", outcome.err);
}

#[test]
fn clues_follow_a_fixed_pattern() {
    let pattern = "? . ? . ? .\n. ? . 3 . ?\n? . . . ? .\n. ? . . . ?\n? . ? . ? .\n. ? . ? . ?\n";
    let clues = rows(&fixed("sudoku --fix clues", pattern)["puzzle"]["clues"]).concat();
    assert!(pattern.split_whitespace().zip(&clues).all(|(wanted, clue)| (wanted == ".") == clue.is_null()));
    assert_eq!(clues[9], 3);
}

#[test]
fn fixed_cages_and_clues_stay() {
    let blanks = ". . . . . .\n".repeat(4);
    let cages =
        rows(&fixed("killer --fix cages", &format!("z z z . . .\n. . z . . .\n{blanks}"))["puzzle"]["cages"]).concat();
    assert_eq!((0..36).filter(|&place| cages[place] == "z").collect::<Vec<_>>(), [0, 1, 2, 8]);
    assert!(!cages.contains(&Json::Null));
    for (genre, name, clue) in [("masyu", "pearls", "b"), ("nurikabe", "clues", "3"), ("akari", "clues", "2")] {
        let puzzle = fixed(&format!("{genre} --fix {name}"), &format!(". . . . . .\n. {clue} . . . .\n{blanks}"));
        assert_eq!(puzzle["puzzle"][name][1][1].to_string().trim_matches('"'), clue, "{genre}");
    }
}

#[test]
fn a_setter_s_own_layout_is_kept() {
    let source = "use killer\nset cages = grid {\na a b b\nc d d b\nc d e e\nf f f e\n}\nset totals = blanks(4, 4)";
    let puzzle = csp("generate - --seed 1", source).out;
    assert!(puzzle.contains("c d d b") && count(&puzzle) == 1, "{puzzle}");
}

#[test]
fn a_user_s_genre_makes_files_that_need_no_other() {
    let folder = tempfile::tempdir().unwrap();
    let rules = "use pencil\nparam rooms = [[1, 1]]\nvar dot[cells(rooms)] in bool\napart(dot)\n\
                 for line in rows(dot) ++ columns(dot) { count(line) == 1 }\n\
                 for room in rooms_in(rooms) { count(dot[room]) == 1 }\n\
                 generate 5 as n { set rooms = blanks(n, n) } then {\n\
                 def has_one(room) = count(dot[room]) == 1\nset rooms = random_rooms(cells(dot), 1..12, has_one)\n}";
    std::fs::write(folder.path().join("dots.csp"), rules).unwrap();
    let series = csp_in(&folder, "generate dots.csp -n 3 --seed 1", "").out;
    assert!(!series.contains("dots.csp"), "{series}");
    assert!(csp("test -", &series).out.contains("3 puzzles, each as expected"), "{series}");
    assert_eq!(csp("check - --puzzle 2", &series).code, 0);
    assert_eq!(csp("hint - --puzzle 3", &series).code, 0);
}

#[test]
fn rules_that_read_data_are_used_by_their_name() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("most.json"), "3").unwrap();
    let rules = "param clues = blanks(3)\nvar x[1..3] in 1..read(\"most.json\")\nall_different(x)\ngiven x = clues";
    std::fs::write(folder.path().join("rules.csp"), rules).unwrap();
    let puzzle = csp_in(&folder, "generate rules.csp --seed 1", "").out;
    assert!(puzzle.contains("use \"rules.csp\""), "{puzzle}");
    assert_eq!(csp_in(&folder, "count -", &puzzle).out, "1\n");
}

#[test]
fn a_batch_reads_a_generated_series() {
    let series = made("hashi --size 5 -n 3 --seed 1")
        + "\nuse hashi\nset islands = grid {\n1 . 2\n. . .\n}\nexpect 0 solutions\n";
    for command in ["batch -", "batch hashi -"] {
        let verdicts = csp(&format!("{command} --format json"), &series).objects();
        assert_eq!(
            verdicts.iter().map(|own| own["status"].clone()).collect::<Vec<_>>(),
            ["unique", "unique", "unique", "none"]
        );
    }
}

#[test]
fn a_faulty_recipe_is_told() {
    let rules = "param clues = [blank]\nvar x in 1..3\ngiven x = clues[1]\n";
    for (recipe, words) in [
        ("generate 3 { set clue = 1 }", "no parameter `clue`"),
        ("generate 3 { reveal clues[1] = 1 }", "after `then`"),
        ("generate 3 { set clues = [x] }", "not known at this stage"),
        ("generate 3 {} then { x == 1 }", "before `then`"),
        ("generate 3 {} then { set clues[2] = 1 }", "no entry"),
        ("generate 3 {} then { set clues[1] = x + 1 - 3 * (x == 3) }", "breaks the puzzle"),
        ("generate 3 with minimal: 3", "true or false"),
        ("generate 3 with kept: [clues]", "`keep`"),
        ("reveal clues[1] = 1\ngenerate 3", "only inside `generate`"),
    ] {
        let outcome = csp("generate - --seed 1", format!("{rules}{recipe}"));
        assert!(outcome.code == 2 && outcome.err.contains(words), "{recipe}: {}", outcome.err);
    }
}

#[test]
fn the_words_of_a_recipe_are_not_reserved() {
    assert_eq!(count("var generate, reveal, as, pick in 1..2\ngenerate == 1; reveal - 1 == 0; as == pick"), 2);
    assert_eq!(count("var set[1..2], reveal[1..2] in 1..2\nset [1] = 2; reveal[2] = 1"), 4);
}
