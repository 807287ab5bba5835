//! What a planner gets back: spreadsheets, tables, charts, broken wishes, and the rules that collide.

use serde_json::json;

use crate::{csp, csp_in};

fn cells(csv: &str) -> Vec<Vec<String>> {
    let mut reader = csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(csv.as_bytes());
    reader.records().map(|row| row.unwrap().iter().map(str::to_owned).collect()).collect()
}

#[test]
fn csv_has_labels_and_no_formula() {
    let source = r#"enum Nurse = ["Diaz, Rui", "=1+1", " @x", "a;-b"]
        enum Day { mon, tue }
        var hours[Nurse, Day] in -2..-2"#;
    let rows = [["Nurse", "mon", "tue"], ["Diaz, Rui", "-2", "-2"], ["'=1+1", "-2", "-2"]];
    let written = cells(&csp("solve - --format csv", source).out);
    assert_eq!(written[..3], rows);
    assert_eq!([&written[3][0], &written[4][0]], ["' @x", "a;'-b"]);
}

#[test]
fn what_is_shown_is_worked_out_from_the_solution_in_every_format() {
    let source = r#"var x[1..2] in 1..9
        x[1] == 7 and x[2] == 3
        show "first is {x[1]}"
        show [(place: i, square: x[i] * x[i]) for i in 1..2]"#;
    assert_eq!(csp("solve -", source).out, "first is 7\nplace  square\n─────  ──────\n    1      49\n    2       9\n");
    assert_eq!(csp("solve - --format csv", source).out, "first is 7\n\nplace,square\n1,49\n2,9\n");
    let shown = &csp("solve - --format json", source).objects()[0]["shown"];
    assert_eq!(shown[0]["value"], "first is 7");
    assert_eq!(shown[1]["value"], json!([{"place": 1, "square": 49}, {"place": 2, "square": 9}]));
}

#[test]
fn text_in_a_chart_or_table_stays_text() {
    let source = r#"var s in 0..0
        show [(row: "<m>", task: "a&b", start: s, end: s + 9)] with chart: "gantt"
        show [(name: "<script>")]"#;
    let svg = csp("solve - --format svg", source).out;
    assert!(["&lt;m&gt;", "a&amp;b", "&lt;script&gt;"].iter().all(|text| svg.contains(text)), "{svg}");
}

#[test]
fn broken_wishes_are_named_with_their_costs() {
    let source = r#"var x in 1..3
        rule "low" { prefer x == 1 with cost: 2 }
        rule "high" { prefer x == 3 with cost: 5 }"#;
    let objects = csp("solve - --format json", source).objects();
    let broken = json!([{"kind": "rule", "text": "low", "file": "<standard input>", "line": 2, "cost": 2}]);
    assert_eq!(
        (&objects[0]["broken"], &objects[0]["objective"], &objects[1]["bound"]),
        (&broken, &json!(2), &json!(2))
    );
    assert!(csp("solve -", source).out.contains("  low, at a cost of 2\n"));
}

#[test]
fn ordered_objectives_are_a_list() {
    let objects = csp("solve - --format json", "var x, y in 0..10; x + y >= 12; minimize x, y").objects();
    assert_eq!((&objects[0]["objective"], &objects[1]["bound"]), (&json!([2, 10]), &json!([2, 10])));
}

#[test]
fn a_search_starts_from_an_earlier_solution() {
    let folder = tempfile::tempdir().unwrap();
    let earlier = csp("solve eight_queens --set n=12 --random --seed 5 --format json", "");
    std::fs::write(folder.path().join("earlier.json"), &earlier.out).unwrap();
    let again = |more: &str| csp_in(&folder, &format!("solve eight_queens --format json {more}"), "");
    assert_ne!(again("--set n=12").objects()[0], earlier.objects()[0]);
    assert_eq!(again("--set n=12 --start earlier.json").objects()[0], earlier.objects()[0]);
    assert_eq!(again("--set n=9 --start earlier.json").last()["status"], "solved");
    assert_eq!(csp_in(&folder, "solve sudoku --start earlier.json", "").code, 2);
}

#[test]
fn a_shortage_is_blamed_on_its_rules_and_rows() {
    let folder = tempfile::tempdir().unwrap();
    let staff: String = (1..=14).map(|number| format!("nurse {number},3\n")).collect();
    std::fs::write(folder.path().join("staff.csv"), format!("name,most\n{staff}")).unwrap();
    let source = r#"param staff: table(name, most)
        enum Nurse = [p.name for p in staff]
        var works[Nurse, 1..8] in bool
        for day in 1..8 { rule "day {day} is covered" { count(works[.., day]) >= 6 } }
        for p in staff {
          rule "{p.name} has a limit" { count(works[Nurse(p.name), ..]) <= p.most }
          for day in 1..4 { rule "rest" { count(works[Nurse(p.name), day..day + 4]) <= 4 } }
        }"#;
    let report = csp_in(&folder, "check - --set staff=@staff.csv --format json", source).last();
    let conflict = report["conflict"].as_array().unwrap();
    assert!(conflict.iter().all(|rule| rule["text"] != "rest"), "{report}");
    assert!(conflict.iter().any(|rule| rule["rows"] == json!([{"file": "staff.csv", "row": 2}])), "{report}");
    let text = csp_in(&folder, "check - --set staff=@staff.csv", source).out;
    assert!(text.contains("nurse 1 has a limit (staff.csv, row 2)") && text.lines().count() < 25, "{text}");
    assert!(text.contains("at least 48") && text.contains("at most 42"), "{text}");
}

#[test]
fn clues_on_expressions_are_not_lost_from_a_picture() {
    let source = "param clues = [1, blank]\nvar x[1..2] in 0..3\nfor i in 1..2 { given x[i] + 1 = clues[i] }\nshow x";
    assert!(csp("solve - --unsolved", source).out.contains("clues[1] = 1, given to `x[i] + 1`"));
}

#[test]
fn a_series_of_generated_puzzles_can_be_read() {
    let series = csp("generate sudoku --set box=2 -n 3 --seed 1", "").out;
    assert!(csp("test -", &series).out.contains("3 puzzles, each as expected"));
    let third = &csp("generate sudoku --set box=2 -n 3 --seed 1 --format json", "").last()["solution"];
    assert_eq!(&csp("solve - --puzzle 3 --format json", &series).objects()[0]["solution"], third);
    assert_eq!(csp("solve - --puzzle 4", &series).code, 2);
}

#[cfg(unix)]
#[test]
fn a_path_that_cannot_be_written_is_kept_out_of_a_generated_file() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["a\u{1b}[31m.csp", "a\"b.csp", "a\u{202e}b.csp"] {
        std::fs::write(folder.path().join(name), "use sudoku\nset box = 2\nset clues = blanks(4, 4)").unwrap();
        let outcome = csp_in(&folder, &format!("generate {name} --seed 1"), "");
        assert!(outcome.code == 0 && !outcome.out.contains(".csp"), "{}", outcome.err);
        assert_eq!(csp_in(&folder, &format!("generate {name} --seed 1 --format line"), "").code, 0);
    }
}

#[test]
fn json_flatzinc_is_refused_by_name() {
    let outcome = csp("fzn -", "{\n  \"variables\": {}\n}");
    assert!(outcome.code == 2 && outcome.err.contains("JSON FlatZinc"), "{}", outcome.err);
}
