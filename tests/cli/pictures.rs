use unicode_width::UnicodeWidthStr;

use crate::{csp, files_in, refused};

#[test]
fn pictures_in_the_terminal() {
    let genres = ["sudoku", "zebra", "killer", "kakuro", "futoshiki", "slitherlink", "hashi", "nonogram"];
    insta::assert_snapshot!(genres.map(|genre| csp(&format!("solve {genre}"), "").out).join("\n"));
}

#[test]
fn the_gallery_is_what_the_program_draws() {
    for file in files_in("docs/gallery") {
        let name = file.file_stem().unwrap().to_str().unwrap();
        let arguments = name.strip_suffix("_unsolved").map_or(name.to_owned(), |genre| format!("{genre} --unsolved"));
        let drawn = csp(&format!("solve {arguments} --format svg"), "").out;
        assert!(drawn == std::fs::read_to_string(&file).unwrap(), "{name} is out of date: run docs/draw_gallery.sh");
    }
}

#[test]
fn wide_characters_stay_aligned_and_text_stays_text() {
    let source =
        "var g[1..2, 1..2] in 1..2\ng == [[1, 2], [2, 1]]\nshow g with symbols: [\"皇后\", \"<&\"], boxes: (1, 1)";
    let drawn = csp("solve -", source).out;
    assert!(drawn.lines().count() == 5 && drawn.lines().all(|line| line.width() == 15), "{drawn}");
    assert!(csp("solve - --format svg", source).out.contains(">&lt;&amp;</text>"));
}

#[test]
fn a_shape_follows_its_condition() {
    let source =
        "var x in bool\nx\nshow blanks(1, 2) with draw: [(circle: (1, 1), when: x), (circle: (1, 2), when: not x)]";
    assert_eq!(csp("solve -", source).out, " ○  ·\n");
    assert_eq!(csp("solve - --unsolved", source).out, " ·  ·\n");
    assert_eq!(csp("solve - --format svg", source).out.matches("<circle").count(), 1);
}

#[test]
fn a_shape_that_is_a_symbol_has_its_glyph_in_text_and_in_csv() {
    let source = "use drawing\nvar g[1..1, 1..2] in bool\ng == [[true, false]]\nshow g with symbols: [blank, star()]";
    assert_eq!(csp("solve -", source).out, " ★  ·\n");
    assert!(csp("solve - --format csv", source).out.ends_with("1,★,\n"));
    assert!(!csp("solve - --format svg", source).out.contains('★'));
}

#[test]
fn options_that_the_library_draws_need_no_use_line() {
    let source = "let g = grid {\n16\\7 .\n. .\n}\nif true { show g with walls: g, arrows: [[(1, 2), (2, 2)]], signs: [((2, 2), (2, 1), \"<\")] }";
    let (text, svg) = (csp("solve -", source).out, csp("solve - --format svg", source).out);
    assert!(["16\\7", "↓", ">"].iter().all(|part| text.contains(part)), "{text}");
    assert!(svg.contains(">16</text>") && svg.contains(">7</text>") && !svg.contains('\\'), "{svg}");
}

#[test]
fn clues_alone_draw_no_borders_in_fillomino() {
    let drawn = csp("solve fillomino --unsolved", "").out;
    assert!(drawn.lines().count() == 7 && drawn.matches('│').count() == 10, "{drawn}");
}

#[test]
fn a_hint_highlights_a_border_that_it_rules_out() {
    let source = "var joined in bool\njoined\nshow blanks(1, 2) with draw: (side: [(1, 1), (1, 2)], when: not joined)";
    let drawn = csp("hint -", source).out;
    assert!(drawn.ends_with(" · ⊗ ·\n"), "{drawn}");
}

#[test]
fn holes_have_no_border_between_them() {
    let drawn = csp("solve -", "show [[1, 2], [3, 4]] with holes: [[false, true], [false, false]], boxes: (2, 2)").out;
    assert_eq!(drawn, "┌───┐\n│ 1 │\n│   └───┐\n│ 3   4 │\n└───────┘\n");
}

#[test]
fn a_faulty_shape_is_refused_before_the_search() {
    for (shape, words) in [
        ("(circel: (1, 1))", "did you mean `circle`"),
        ("(circle: (1, 1), color: \"red\")", "did you mean `colour`"),
        ("(circle: (1, 1), fill: \"#12345'\")", "there is no colour"),
        ("(circle: (1, 1), size: 99999)", "99999 is not from 0 to 10000"),
        ("(circle: (9223372036854775807, 1))", "lies outside the grid"),
        ("(circle: [(1, 1), (1, 3)])", "cells that touch"),
        ("(path: [(1, 1), (0, 1)])", "(0, 1) lies outside the grid"),
        ("(side: (1, 1))", "two cells side by side"),
        ("(polygon: (1, 1))", "`polygon` needs `points`"),
        ("3", "expected a shape"),
    ] {
        refused(&format!("var g[1..3, 1..3] in bool\nshow g with draw: [{shape}]"), words);
    }
}
