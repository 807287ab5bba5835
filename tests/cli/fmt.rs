//! `csp fmt`. `tests/random_source/layouts.rs` checks that it keeps meanings.

use std::fs;

use crate::{count, csp, csp_in};

#[track_caller]
fn becomes(source: &str, tidy: &str) {
    assert_eq!(csp::editor::format("test", source).unwrap(), tidy);
    assert_eq!(csp::editor::format("test", tidy).unwrap(), tidy);
}

#[test]
fn spaces_are_set_between_tokens() {
    becomes("var\tx [ 1 .. 3 ] ,y in- 1 ..n-1 ;x [ .. ]==[ ]", "var x[1..3], y in -1..n - 1; x[..] == []\n");
    becomes("def f ( ) =not(a)and p .b<- -1", "def f() = not (a) and p.b < --1\n");
    becomes("param t :table (a,b)\nlet(a,b)=(k :1,)", "param t: table(a, b)\nlet (a, b) = (k: 1,)\n");
    becomes("if(a){ }else{show\"x  y\"with k:1}", "if (a) {} else { show \"x  y\" with k: 1 }\n");
    becomes(
        "generate 4x4 as(h,w){set a [ 1 ]=h}\n  then{reveal a=1}",
        "generate 4x4 as (h, w) { set a[1] = h }\nthen { reveal a = 1 }\n",
    );
    becomes(" \n\n", "");
}

#[test]
fn lines_are_indented_and_stay_where_they_break() {
    let tidy = "for a in b ++\n  c {\n  # why\n  let d = [\n    e\n    for f in g,\n      h in i\n    # last\n  ]\n\n  \
        if d { j }\n  else { k }\n}\ndef l(m) =\n  if m then\n    n\n  else o\nshow p\n  with q: 1\n";
    becomes(&tidy.lines().map(|line| format!("{}\n", line.trim())).collect::<String>(), tidy);
    becomes("\n\nif a {\n\n\tb\n\n\n\tc\n\n}\n\n\n", "if a {\n  b\n\n  c\n}\n");
}

#[test]
fn grids_tables_and_comments_keep_their_columns() {
    becomes("let g=grid{\n 1 #  \n---+--\n\n12 a,b\n   }", "let g = grid {\n   1 #\n  ---+--\n\n  12 a,b\n}\n");
    becomes("g == grid {\n   1 10\n   2  .\n}", "g == grid {\n   1 10\n   2  .\n}\n");
    becomes("let g = grid { 1 2\n               3 4 }", "let g = grid { 1 2\n               3 4 }\n");
    becomes("let d = [\n[ 1, 20],\n[10,  -2]\n]", "let d = [\n  [ 1, 20],\n  [10,  -2]\n]\n");
    becomes(
        "a==1    # one\nb==22   # two\nc #three  \n#   x = y;",
        "a == 1    # one\nb == 22   # two\nc  #three\n#   x = y;\n",
    );
}

#[test]
fn keywords_that_are_names_keep_their_meaning() {
    let source = "var show[1..1],prefer[1..1],given in 1..3\nshow[1]>1\nprefer[1]>1\ngiven-1>0";
    let tidy = csp("fmt -", source).out;
    assert!(tidy.ends_with("show[1] > 1\nprefer[1] > 1\ngiven - 1 > 0\n"), "{tidy}");
    assert_eq!((count(source), count(&tidy)), (8, 8));
    // A space that is not ASCII makes this a grid, and without it the braces would be a block.
    assert!(csp("fmt -", "for i in grid { 1 }\u{a0}\n{ }").code == 2);
}

#[test]
fn files_and_folders_are_checked_or_rewritten() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    fs::create_dir(path("inner")).unwrap();
    let files: [(&str, &[u8]); 5] = [
        ("broken.csp", b"x==(1"),
        ("inner/loose.csp", b"x==1"),
        ("latin.csp", b"x==1 # caf\xe9"),
        ("notes.txt", b"x==1"),
        ("tidy.csp", b"x == 1\n"),
    ];
    files.iter().for_each(|(name, bytes)| fs::write(path(name), bytes).unwrap());
    let checked = csp_in(&folder, "fmt --check inner tidy.csp", "");
    assert_eq!((checked.code, checked.out.replace('\\', "/")), (1, "inner/loose.csp\n".into()));
    assert_eq!(fs::read(path("inner/loose.csp")).unwrap(), b"x==1");
    let outcome = csp_in(&folder, "fmt .", "");
    assert!(outcome.code == 2 && outcome.err.contains("never closed") && outcome.err.contains("not UTF-8"));
    for (name, bytes) in files {
        assert_eq!(fs::read(path(name)).unwrap(), if name == "inner/loose.csp" { b"x == 1\n" } else { bytes });
    }
    assert_eq!(csp_in(&folder, "fmt --check inner -", "y > 1\n").code, 0);
    assert_eq!(csp("fmt -", "x==(1").out, "");
}

#[test]
fn a_file_keeps_its_encoding_and_line_ends() {
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.into(),
        |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    let folder = tempfile::tempdir().unwrap();
    for encode in encodings {
        fs::write(folder.path().join("a.csp"), encode("\u{feff}é==1\r\n\t# 😀")).unwrap();
        assert_eq!(csp_in(&folder, "fmt a.csp", "").code, 0);
        assert_eq!(fs::read(folder.path().join("a.csp")).unwrap(), encode("\u{feff}é == 1\r\n# 😀\r\n"));
    }
}

#[cfg(unix)]
#[test]
fn a_link_stays_a_link_and_permissions_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let (file, link) = (folder.path().join("a.csp"), folder.path().join("link.csp"));
    symlink(&file, &link).unwrap();
    fs::write(&file, "x==1").unwrap();
    for (mode, code, text) in [(0o444, 2, "x==1"), (0o664, 0, "x == 1\n")] {
        fs::set_permissions(&file, fs::Permissions::from_mode(mode)).unwrap();
        assert_eq!(csp_in(&folder, "fmt link.csp", "").code, code);
        assert!(link.is_symlink() && fs::read_to_string(&file).unwrap() == text);
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, mode);
    }
}
