//! Playing and setting on the picture, through the library.

use csp::report::{Field, Panel, Place, PlaceKind};
use csp::{Drawing, Entries, Loader, Puzzle, Registry};

fn read(source: &str) -> Puzzle {
    Puzzle::read(&Loader::new(&Registry::standard()), "mine.csp", source.as_bytes()).unwrap()
}

fn places(drawing: &Drawing) -> Vec<Place> {
    let places = |panel| if let Panel::Picture { places, .. } = panel { places } else { Vec::new() };
    drawing.panels().into_iter().flat_map(places).collect()
}

fn field(drawing: &Drawing, place: &str) -> Field {
    places(drawing).into_iter().find(|own| own.name == place).expect(place).fields.remove(0)
}

fn play(puzzle: &Puzzle, moves: &[(&str, &str)]) -> Entries {
    let sheet = puzzle.answer_sheet(&Entries::default()).unwrap();
    let enter =
        |entries, (place, text): &(&str, &str)| puzzle.enter(&entries, &field(&sheet, place).key, text).unwrap();
    moves.iter().fold(Entries::default(), enter)
}

fn set(source: &str, place: &str, text: &str) -> Result<String, csp::Error> {
    let puzzle = read(source);
    puzzle.source_with_clue(&field(&puzzle.clue_sheet()?, place).key, text)
}

#[test]
fn a_queen_moves_along_its_row_and_crosses_add_up() {
    let queens = read("use eight_queens; set n = 4");
    let json = |moves| serde_json::to_string(&play(&queens, moves)).unwrap();
    assert_eq!(field(&queens.answer_sheet(&Entries::default()).unwrap(), "r1c1").choices, ["♛", "×"]);
    assert_eq!(json(&[("r1c1", "♛"), ("r1c3", "♛")]), r#"{"queen[1]":[[3,3]]}"#);
    assert_eq!(json(&[("r1c1", "×"), ("r1c4", "×")]), r#"{"queen[1]":[[2,3]]}"#);
    assert_eq!(json(&[("r1c1", "×"), ("r1c4", "×"), ("r1c1", "")]), r#"{"queen[1]":[[1,3]]}"#);
    assert_eq!(json(&[("r1c1", "♛"), ("r1c1", "")]), "{}");
    assert_eq!(json(&[("r1c1", "♛"), ("r1c2", "")]), r#"{"queen[1]":[[1,1]]}"#);

    let moves = [("r1c2", "♛"), ("r2c4", "♛"), ("r3c1", "♛"), ("r4c3", "♛"), ("r4c4", "♛")];
    let solved = [3, 4, 5].map(|made| queens.is_solved_by(&play(&queens, &moves[..made])).unwrap());
    assert_eq!(solved, [false, true, false]);
}

#[test]
fn a_loop_is_solved_without_its_crosses() {
    let puzzle = read("use slitherlink; set clues = grid {\n4 1\n1 .\n}");
    let moves = ["above r1c1", "left of r1c1", "left of r1c2", "above r2c1", "below r2c2"].map(|edge| (edge, "━"));
    assert_eq!(
        [3, 4, 5].map(|made| puzzle.is_solved_by(&play(&puzzle, &moves[..made])).unwrap()),
        [false, true, false]
    );

    let edges = places(&puzzle.answer_sheet(&Entries::default()).unwrap());
    assert!(edges.len() == 12 && edges.iter().all(|place| place.kind == PlaceKind::Edge));
    // The picture has a border of 12 pixels, and cells of 40.
    assert_eq!((&*edges[0].name, edges[0].x, edges[0].y), ("above r1c1", 32.0, 12.0));
}

#[test]
fn clues_and_walls_take_no_answer_and_nor_do_other_values() {
    let count = |genre: &str| places(&read(genre).answer_sheet(&Entries::default()).unwrap()).len();
    assert_eq!((count("use sudoku"), count("use akari"), count("use kakuro")), (81 - 30, 36 - 8, 10));
    let kakuro = read("use kakuro");
    let cell = field(&kakuro.answer_sheet(&Entries::default()).unwrap(), "r2c2");
    assert_eq!(cell.choices.concat(), "123456789");
    assert_eq!(kakuro.enter(&Entries::default(), &cell.key, "0").unwrap_err().message(), "\"0\" cannot go here");
}

#[test]
fn variables_without_a_picture_get_a_grid() {
    let puzzle = read("var x[1..2] in 1..1000; hidden var half in 1..1000; x[1] == 2 * half and x[2] == x[1] + 1");
    assert!(puzzle.is_solved_by(&play(&puzzle, &[("r1c1", "500"), ("r1c2", "501")])).unwrap());
    assert!(!puzzle.is_solved_by(&play(&puzzle, &[("r1c1", "501"), ("r1c2", "502")])).unwrap());
}

#[test]
fn entries_that_no_longer_fit_are_passed_over() {
    let entries = serde_json::from_str(r#"{"gone": [[1, 1]], "x[1]": [[7, 9]], "x[2]": [[1, 1]], "x[3]": [[2, 2]]}"#);
    let puzzle = read("var x[1..3] in 1..3; given x[2] = 3");
    let sheet = puzzle.answer_sheet(&entries.unwrap()).unwrap();
    assert_eq!(places(&sheet).iter().map(|place| &*place.fields[0].text).collect::<Vec<_>>(), ["", "2"]);
}

#[test]
fn a_clue_is_written_where_the_source_has_it() {
    let own = "var x[1..2, 1..2] in 1..12\ngiven x = grid {\n 1 | .\n . | .\n} # mine\nshow x";
    assert_eq!(set(own, "r1c2", "7").unwrap(), own.replace("1 | .", "1 | 7"));
    assert!(set(own, "r2c1", "12").unwrap().ends_with("given x = grid {\n   1  .\n  12  .\n} # mine\nshow x"));
    assert!(set(own, "r2c1", "13").unwrap_err().message().contains("not in 1..12"));

    let tower = set("use skyscrapers # towers\nexpect 1 solution", "above r1c1", "5").unwrap();
    assert_eq!(tower, "use skyscrapers # towers\nset top = [5, blank, 2, 3, blank]\nexpect 1 solution");
    let runs = "use nonogram; set row_runs = [[1], [1]]; set column_runs = [[1], [1]]";
    assert_eq!(set(runs, "left of r2c1", "1, 2").unwrap(), runs.replacen("[1]]", "[1, 2]]", 1));
    assert!(set("use slant", "top left of r1c1", "1").unwrap().contains("grid {\n  1 1 0 2 . 0\n"));
}

#[test]
fn a_puzzle_that_is_half_set_is_still_drawn() {
    let source = set("use masyu", "r1c1", "q").unwrap();
    assert!(read(&source).model().is_err());
    assert_eq!(field(&read(&source).clue_sheet().unwrap(), "r1c1").choices, ["b", "q", "w"]);
}

#[test]
fn a_generated_puzzle_takes_the_place_of_the_last_and_can_be_generated_from_again() {
    let mut source = csp::Genre::named("sudoku").unwrap().source().to_owned();
    for side in [6, 4] {
        let generated = read(&source).generator().unwrap().size(side, side).unwrap().generate(1).unwrap();
        source = generated.to_source_in_place().unwrap();
        let puzzle = read(&source);
        assert_eq!(puzzle.draw().unwrap().to_string(), generated.puzzle().unwrap().draw().unwrap().to_string());
        assert_eq!(puzzle.verdict().unwrap(), csp::report::Verdict::Unique);
    }
}

#[test]
fn a_parameter_is_given_a_value_even_if_it_had_none() {
    let puzzle = read("param n = 3\nparam staff: table(name)  # who\nvar x in 1..n");
    assert_eq!(serde_json::to_string(&puzzle.parameters().unwrap()).unwrap(), r#"[["n",3],["staff",null]]"#);
    let source = puzzle.source_with_parameter("staff", "read(\"a.csv\")").unwrap();
    assert_eq!(source, "param n = 3\nparam staff: table(name) = read(\"a.csv\")  # who\nvar x in 1..n");
    assert!(puzzle.source_with_parameter("m", "1").is_err());
}

#[test]
fn every_grid_genre_has_answers_and_clues_on_its_picture() {
    for genre in csp::Genre::all().filter(|genre| genre.family().is_some()) {
        let puzzle = read(genre.source());
        assert!(!places(&puzzle.answer_sheet(&Entries::default()).unwrap()).is_empty(), "{}", genre.name());
        assert!(!places(&puzzle.clue_sheet().unwrap()).is_empty(), "{}", genre.name());
    }
}
