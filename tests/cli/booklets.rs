//! `--format pdf`. `tests/booklet.sh` reads the text and the pictures back.

use csp::{Booklet, Genre, Loader, Puzzle, Registry};

const SMALL: &str = "1.....2..3.....4\n";

struct Printed {
    code: i32,
    pdf: Vec<u8>,
    err: String,
}

fn print(arguments: &str, input: &str) -> Printed {
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_csp"));
    let output = command.args(arguments.split(' ')).args(["--format", "pdf"]).write_stdin(input).output().unwrap();
    Printed { code: output.status.code().unwrap(), pdf: output.stdout, err: String::from_utf8(output.stderr).unwrap() }
}

fn pages(pdf: &[u8]) -> usize {
    String::from_utf8_lossy(pdf).matches("/MediaBox").count()
}

#[test]
fn pages_hold_as_many_as_fit_or_as_were_asked_for() {
    let pages = |flags: &str| pages(&print(&format!("batch sudoku - --set box=2{flags}"), &SMALL.repeat(7)).pdf);
    assert_eq!(["", " --no-answers", " --per-page 1", " --per-page 24"].map(pages), [3, 2, 8, 2]);
}

#[test]
fn threads_do_not_change_a_booklet() {
    let [one, two] =
        [1, 2].map(|threads| print(&format!("generate sudoku --set box=2 -n 7 --seed 1 --threads {threads}"), ""));
    assert!(one.code == 0 && one.err.is_empty() && pages(&one.pdf) == 3 && one.pdf == two.pdf, "{}", one.err);
}

#[test]
fn a_batch_leaves_out_what_is_no_puzzle_and_says_so() {
    let alone = print("batch sudoku - --set box=2", SMALL);
    let mixed = print("batch sudoku - --set box=2", &format!("1...............\n{SMALL}11..............\n"));
    assert!(mixed.code == 1 && mixed.pdf == alone.pdf && alone.code == 0);
    assert!(
        mixed.err.contains("line 1 is left out: it has more") && mixed.err.contains("line 3 is left out: it has no")
    );
}

#[test]
fn solving_prints_only_what_is_true() {
    let none = print("solve eight_queens --set n=3", "");
    assert!(none.code == 1 && none.pdf.is_empty());
    assert!(print("solve eight_queens", "").err.contains("puzzle 1 has more than one solution"));
    assert!(print("solve -", "use sudoku\ncell[1, 1] > 0").err.contains("states no rules"));
    assert!(pages(&print("solve eight_queens --all", "").pdf) > 4);
    assert_eq!(pages(&print("solve akari --unsolved", "").pdf), 1);
}

#[test]
fn a_limit_leaves_a_booklet_of_what_was_finished() {
    let cut = print("generate sudoku --set box=2 -n 5000 --threads 1 --seed 1 --time-limit 0.5", "");
    assert!(cut.code == 0 || cut.code == 3, "{}", cut.err);
    assert!(cut.pdf.ends_with(b"%%EOF"));
}

#[test]
fn bad_requests_are_refused_at_once() {
    for arguments in ["generate sudoku -n 5001", "solve sudoku --per-page 0", "solve sudoku --paper a3", "count sudoku"]
    {
        let refused = print(arguments, "");
        assert!(refused.code == 2 && refused.pdf.is_empty(), "{arguments}");
    }
    assert!(print("solve - --all", "var x in 1..1000000000").err.contains("at most 5000"));
    assert!(crate::csp("solve sudoku --title Mine", "").err.contains("go with --format pdf"));
}

#[test]
fn long_text_flows_over_pages() {
    let puzzle = Puzzle::open(&Loader::new(&Registry::standard()), "akari").unwrap();
    let mut booklet = Booklet::new().title(&"W".repeat(100)).rules(&"word ".repeat(3000)).without_answers();
    booklet.add(&puzzle).unwrap();
    assert!((4..=5).contains(&pages(&booklet.to_pdf())));
    assert_eq!(pages(&Booklet::new().to_pdf()), 1);
}

#[test]
fn every_grid_genre_prints_with_rules_for_a_player() {
    let (registry, mut booklet) = (Registry::standard(), Booklet::new());
    for genre in Genre::all().filter(|genre| genre.family().is_some()) {
        let rules = genre.rules();
        let printed = rules.split("In the file:").next().unwrap().split("Family:").next().unwrap();
        assert!(!printed.contains(['`', '#', '\\']) && !printed.contains("(o)"), "{printed}");
        booklet.add(&Puzzle::open(&Loader::new(&registry), genre.name()).unwrap()).unwrap();
    }
    assert_eq!(booklet.warnings(), [""; 0]);
}
