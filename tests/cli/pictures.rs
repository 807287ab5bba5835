use unicode_width::UnicodeWidthStr;

use crate::{csp, files_in};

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
