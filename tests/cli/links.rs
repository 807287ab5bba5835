//! Links, game ids and `.non` files.

use csp::{Genre, Import, Loader, Puzzle, Registry};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use serde_json::{Value as Json, json};

use crate::{count, csp, refused};

fn solution(model: &str) -> Json {
    let outcome = csp("check - --format json", model);
    assert_eq!(outcome.last()["status"], "unique", "{model}");
    outcome.last()["solutions"][0].take()
}

fn compressed(json: &str) -> String {
    format!("https://f-puzzles.com/?load={}", lz_str::compress_to_base64(json))
}

/// The link of an empty 4×4 sudoku with these keys.
fn f_puzzle(mut keys: Json) -> String {
    (keys["size"], keys["grid"]) = (json!(4), json!(vec![vec![json!({}); 4]; 4]));
    compressed(&keys.to_string())
}

#[test]
fn each_genre_s_example_keeps_its_solution_through_its_link() {
    let registry = Registry::standard();
    let loader = Loader::new(&registry);
    let genres: Vec<Genre> = Genre::all().filter(|genre| genre.source().contains("\n# puzz.link: ")).collect();
    assert!(std::fs::read_to_string("docs/links.md").unwrap().contains(&format!("The {} genres", genres.len())));
    for name in genres.iter().map(|genre| genre.name()).chain(["killer", "jigsaw", "sudoku_x", "variant_sudoku"]) {
        let loader =
            if name == "numberlink" { loader.clone().set("fill", "true").set("taut", "true") } else { loader.clone() };
        let example = Puzzle::open(&loader, name).unwrap();
        let link = example.to_link().unwrap_or_else(|error| panic!("{name}: {error}"));
        let again = Puzzle::open(&loader, &link).unwrap_or_else(|error| panic!("{link}: {error}"));
        let solutions = |puzzle: &Puzzle| json!(puzzle.check().unwrap())["solutions"].take();
        assert_eq!(solutions(&again), solutions(&example), "{link}");
        assert_eq!(again.to_link().unwrap(), link);
    }
}

/// pzprjs reads each of these as the same board, and writes it back unchanged.
#[test]
fn links_are_spelled_as_puzz_link_spells_them() {
    let boards = [
        ("heyawake/3/3/l0001g", "rooms = grid { 1 2 2 1 2 2 1 2 2 } set clues = grid { 1 . . . . . . . . }"),
        ("yajilin/3/3/d40d", "clues = grid { . . . . 0→ . . . . }"),
        ("kakuro/2/2/n3443", "clues = grid { # 3\\ 4\\ \\4 . . \\3 . . }"),
        ("nonogram/3/1/1g111", "column_runs = [[1], [], [1]] set row_runs = [[1, 1]]"),
        ("tentaisho/2/2/je", "clues = grid { se . . . }"),
        ("tapa/3/3/jaij", "clues = grid { . . . . 3,? . . . . }"),
        ("shikaku/9/2/-12w", "clues = grid { 18 . . . . . . . . . . . . . . . . . }"),
        ("masyu/3/2/i3", "pearls = grid { b . . . w . }"),
    ];
    for (board, settings) in boards {
        let link = format!("https://puzz.link/p?{board}");
        let source = csp(&format!("import {link}"), "").out;
        assert_eq!(source.split_whitespace().skip(3).collect::<Vec<_>>().join(" "), settings);
        assert_eq!(csp("solve - --format link", source).out.trim(), link);
    }
}

#[test]
fn a_link_is_read_as_people_paste_it() {
    let clean = Import::link("https://puzz.link/p?slither/3/2/33dg").unwrap().source;
    for link in [
        "puzz.link/p?slither/3/2/33dg",
        " <http://pzv.jp/p.html?slither_edit/3/2/33dg/>\r\n",
        "https://pzprxs.vercel.app/p?type=editor&slither%2F3%2F2%2F33dg&fbclid=1",
        "https://puzz.link/p?slither/3/2/3\n3dg",
        "Loopy:3x2t0:333c",
        "https://www.chiark.greenend.org.uk/~sgtatham/puzzles/js/loopy.html#3x2t0:333c",
    ] {
        assert_eq!(Import::read("pasted", link.as_bytes()).unwrap().source, clean, "{link}");
    }
    let link = f_puzzle(json!({"title": "Über ≠ 数独 11", "antiknight": true}));
    let (data, clean) = (link.split_once('=').unwrap().1, Import::link(&link).unwrap().source);
    assert!(clean.starts_with("# Title: Über ≠ 数独 11\n") && data.contains('+'));
    for link in [
        format!("https://sudokupad.app/fpuzzles{}?setting-nogrid=1", data.replace('+', "%2B").replace('/', "%2F")),
        format!("https://app.crackingthecryptic.com/sudoku/?puzzleid=fpuzzles{data}"),
        link.replace('+', " "),
    ] {
        assert_eq!(Import::link(&link).unwrap().source, clean);
    }
}

#[test]
fn game_ids_have_the_solutions_that_they_were_made_from() {
    let (yes, no) = (true, false);
    let games = [
        ("keen:3:_a_a2_a2,a3s2m6a5", "cell", json!([[2, 3, 1], [1, 2, 3], [3, 1, 2]])),
        ("unequal:2:0R,0,0,0,", "cell", json!([[2, 1], [1, 2]])),
        ("towers:3:3//////3/////", "cell", json!([[1, 2, 3], [2, 3, 1], [3, 1, 2]])),
        ("solo:2x2:1f2a3e4", "cell", json!([[1, 2, 4, 3], [3, 4, 1, 2], [4, 3, 2, 1], [2, 1, 3, 4]])),
        ("magnets:2x2:1.,1.,0.,..,LRLR", "cell", json!([[1, -1], [0, 0]])),
        ("unruly:2x2:aAc", "cell", json!([[0, 1], [1, 0]])),
        ("filling:3x1:a21", "cell", json!([[2, 2, 1]])),
        ("tents:2x2:_c,0,1,1,0", "tent", json!([[no, yes], [no, no]])),
        ("pattern:2x2:2/1/2/1", "shaded", json!([[yes, yes], [yes, no]])),
        ("lightup:3x1:a2a", "lamp", json!([[yes, no, yes]])),
        ("range:2x2:3a3a", "shaded", json!([[no, no], [no, no]])),
        ("bridges:3x1m2:2a2", "across", json!([[2, 2]])),
        ("rect:2x2:2a2a", "across", json!([[yes], [yes]])),
    ];
    for (id, variable, expected) in games {
        assert_eq!(solution(id)[variable], expected, "{id}");
    }
    // A loop goes round any of three hexagons, any two, or all.
    assert_eq!(count("loopy:3x1t2:c"), 6);
}

#[test]
fn a_non_file_is_a_nonogram() {
    let outcome = csp("check tests/links/kite.non --format json", "");
    assert_eq!(outcome.last()["solutions"][0]["shaded"][3], json!([true, false, true]));
    let file = std::fs::read_to_string("tests/links/kite.non").unwrap();
    let clean = csp("import -", &file).out;
    assert_eq!(csp("import -", format!("\u{feff}{}", file.replace('\n', " \r\n"))).out, clean);
    assert!(csp("import -", file.replace("1,1\n2", "1a,1b\n2")).err.contains("cannot be read: colours"));
    assert!(csp("import -", file.replace("width 3", "width 4")).err.contains("`columns` has 3 lines, not 4"));
}

#[test]
fn f_puzzles_rules_count_like_the_same_rules_in_words() {
    let rules = [
        (json!({"diagonal+": true}), "all_different(cell[i, 5 - i] for i in 1..4)"),
        (json!({"thermometer": [{"lines": [["R2C2", "R3C3"]]}]}), "cell[2, 2] < cell[3, 3]"),
        (json!({"ratio": [{"cells": ["R1C1", "R1C2"], "value": "3"}]}), "cell[1, 1] * cell[1, 2] == 3"),
        (json!({"xsum": [{"cell": "R5C2", "value": "3"}]}), "cell[4, 2] == 2 and cell[3, 2] == 1"),
        (
            json!({"odd": [{"cell": "R1C2"}], "rowindexer": [{"cells": ["R1C2"]}]}),
            "cell[cell[1, 2], 2] == 1 and cell[1, 2] in [1, 3]",
        ),
        (
            json!({"littlekillersum": [{"cell": "R0C2", "direction": "DR", "value": "4"}]}),
            "cell[1, 3] + cell[2, 4] == 4",
        ),
    ];
    for (keys, rule) in rules {
        let (link, plain) = (f_puzzle(keys), "use sudoku; set box = 2; set clues = blanks(4, 4)");
        let source = csp("import -", &link).out;
        let expected = count(&format!("{plain}\n{rule}"));
        assert_eq!([count(&link), count(&format!("{source}\n{rule}"))], [expected; 2], "{rule}");
        assert_eq!(csp("import -", csp("solve - --format link", &link).out).out, source);
    }
}

#[test]
fn a_rule_that_cannot_be_read_is_refused_by_name() {
    refused("https://puzz.link/p?yajilin/o/3/3/d40d", "shaded cells lie outside the loop");
    refused("https://puzz.link/p?slither/z/3/2/33dg", "the option `z`");
    refused("https://puzz.link/p?slither/v:/3/2/33dg", "variant");
    refused("https://puzz.link/p?fillomino/2/2/jg0", "given borders");
    refused("https://puzz.link/p?lits/2/2/g0", "a border inside a room");
    refused("https://puzz.link/p?icebarn/2/2/0", "`icebarn`");
    refused("loopy:3x3t5:z", "a tiling other than");
    refused(&f_puzzle(json!({"chaosconstruction": true})), "`chaosconstruction`");
    refused(&f_puzzle(json!({"negative": ["quadruple"]})), "quadruple");
    refused(&f_puzzle(json!({"killercage": [{"cells": ["R1C1"], "value": "<3"}]})), "`killercage` with the value `<3`");
}

#[test]
fn prose_and_decoration_get_a_note_and_stay_text() {
    let keys = json!({"ruleset": "Odd.\nfalse\r\u{1b}[2J\u{0}false", "circle": [{"cells": ["R1C1"]}]});
    let outcome = csp("count -", f_puzzle(keys));
    assert_eq!(outcome.out, "288\n");
    assert!(outcome.err.contains("prose were not read") && outcome.err.contains("not read: drawn circles"));
    assert_eq!(csp("count -", f_puzzle(json!({"title": "Plain"}))).err, "");
}

#[test]
fn a_damaged_or_oversized_link_is_refused() {
    refused("https://puzz.link/p?slither/3/2/33", "ends too early");
    refused("https://puzz.link/p?slither/3/2/33dg1", "left over");
    refused("https://puzz.link/p?slither/3/2/33dz", "more than fits");
    refused("https://puzz.link/p?slither/3/2/3!dg", "from `!dg`");
    refused("https://puzz.link/p?slither/99999/2/z", "limit of 150");
    refused("https://sudokupad.app/abcdef", "nothing is fetched");
    refused("keen:5#12345", "random seed");
    refused(&f_puzzle(json!({}))[..50], "ends too early");
    refused(&compressed(&json!({"grid": vec![[0]; 37]}).to_string()), "limit of 36");
    refused(&compressed(&" ".repeat((1 << 20) + 1)), "limit of 1 MB");
}

#[test]
fn no_link_is_written_without_one_of_its_rules() {
    for (source, cause) in [
        ("use sudoku; cell[1, 1] < 5", "have no link"),
        ("use minesweeper; set mines = 7", "`mines = 7`"),
        ("use variants; set windoku = true", "`windoku = true`"),
        ("use norinori; set rooms = [[1, 2, 1]]", "several pieces"),
    ] {
        let outcome = csp("solve - --format link", source);
        assert!(outcome.code == 2 && outcome.err.contains(cause), "{source}: {}", outcome.err);
    }
    let generated = csp("generate sudoku --set box=2 --seed 1 --format link", "").out;
    assert!(generated.starts_with("https://puzz.link/p?sudoku/4/4/") && count(&generated) == 1);
}

#[test]
fn a_changed_link_is_read_or_refused_without_a_panic() {
    let (mut random, registry) = (rand_chacha::ChaCha8Rng::seed_from_u64(1), Registry::standard());
    let seeds = std::fs::read_to_string("tests/links/seeds.txt").unwrap();
    let (file, whole) = (std::fs::read_to_string("tests/links/kite.non").unwrap(), f_puzzle(json!({})));
    let symbols: Vec<char> = "0123459abgkz_-+./,:\"RC é".chars().collect();
    let read = |text: &str| {
        Import::read("changed", if text.starts_with('{') { compressed(text) } else { text.into() }.as_bytes())
    };
    for seed in seeds.lines().chain([file.as_str(), &whole]) {
        read(seed).unwrap_or_else(|error| panic!("{seed}: {error}"));
        let mut refusals = 0;
        for round in 0..60 {
            let mut changed: Vec<char> = seed.chars().collect();
            let place = random.random_range(seed.find('?').unwrap_or(0)..changed.len());
            let new: Vec<char> = symbols.choose_multiple(&mut random, round % 3).copied().collect();
            changed.splice(place..=place, new);
            match read(&String::from_iter(changed)) {
                Ok(import) if round % 4 == 1 => {
                    _ = Puzzle::imported(&Loader::new(&registry), &import).and_then(|own| own.to_link())
                }
                outcome => refusals += usize::from(outcome.is_err()),
            }
        }
        assert!(refusals > 0, "{seed}");
    }
}

#[test]
fn a_question_mark_is_an_unknown_number() {
    // Of three cells, the first is then no mine.
    assert_eq!(count("use minesweeper; set clues = grid { ? . . }"), 4);
    assert_eq!(csp("count minesweeper -", "? .\n. .\n").out, "8\n");
    assert_eq!(csp("batch sudoku - --set box=2", "12?....1.4.....3").out, "unique\t1234432134122143\n");
    assert_eq!(count("use shikaku; set clues = grid { ? . . ? }"), 3);
    assert_eq!(count("use kenken; set cages = [[1, 1], [2, 2]]; set clues = [[\"3?\", blank], [\"?\", blank]]"), 2);
    refused("var x in 0..3; given x = \"?\"", "cannot be a clue");
}

#[test]
fn a_clue_file_fills_a_genre_s_only_grid() {
    for name in ["hitori", "masyu", "hashi", "star_battle", "lits", "norinori", "double_back"] {
        let source = Genre::named(name).unwrap().source();
        let grid = source.split_once("grid {\n").unwrap().1.split_once('}').unwrap().0;
        let solved = |clues: &str| csp(&format!("solve {name} {clues} --format json"), grid).out;
        assert_eq!(solved("-"), solved(""), "{name}");
        assert!(csp(&format!("count {name} -"), "").err.contains("holds no puzzle"));
    }
}
