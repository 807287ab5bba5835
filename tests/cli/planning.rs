//! The bundled planning models, on data other than their examples.

use serde_json::{Value as Json, json};

use crate::{csp, csp_in};

/// Solves a bundled model with a CSV file for each of these parameters. The answer must be proved best.
fn optimum(model: &str, files: &[(&str, &str)]) -> Json {
    let folder = tempfile::tempdir().unwrap();
    let mut command = format!("solve {model} --format json");
    for (name, text) in files {
        std::fs::write(folder.path().join(format!("{name}.csv")), text).unwrap();
        command += &format!(" --set {name}=@{name}.csv");
    }
    let outcome = csp_in(folder.path(), &command, "");
    assert_eq!(outcome.last()["status"], "optimal", "{}", outcome.err);
    outcome.objects().remove(0)
}

#[test]
fn a_roster_covers_its_days_and_breaks_the_cheapest_request() {
    let files = [
        ("staff", "Ward 3;;\n\nName;Min Shifts;Max Shifts\nDiaz, Rui;;2\nZoë;;1\n"),
        ("need", "Day;Early;Late\n01.02.2027;0;1\n02.02.2027;1;1\n"),
        ("requests", "name,day,shift,cost\nzoë,02.02.2027,Late,4\nZoë,01.02.2027,OFF,9\n"),
    ];
    // Zoë's one shift is on the second day, and Rui cannot go from late to early.
    let answer = optimum("roster", &files);
    assert_eq!(answer["solution"]["shift"], json!([["Late", "Late"], ["off", "Early"]]));
    assert_eq!(answer["objective"], 4);
}

#[test]
fn a_tour_takes_distances_with_names_or_without() {
    for distance in [",a,b,c,d\na,0,1,9,9\nb,9,0,9,2\nc,4,9,0,9\nd,9,9,3,0", "0,1,9,9\n9,0,9,2\n4,9,0,9\n9,9,3,0"] {
        assert_eq!(optimum("travelling_salesman", &[("distance", distance)])["objective"], 10);
    }
}

#[test]
fn ten_teams_have_eight_breaks() {
    let answer = &csp("solve round_robin --set teams=1..10 --format json", "").objects()[0];
    let games = answer["shown"][0]["value"].as_array().unwrap();
    let plays = |game: &&Json, team: &str| game["home"] == team || game["away"] == team;
    let mut breaks = 0;
    for team in (1..=10).map(|team| team.to_string()) {
        let own: Vec<&Json> = games.iter().filter(|game| plays(game, &team)).collect();
        assert!(own.iter().map(|game| game["round"].as_i64().unwrap()).eq(1..=9));
        assert!((1..=10).all(|other| own.iter().any(|game| plays(game, &other.to_string()))));
        breaks += own.windows(2).filter(|pair| (pair[0]["home"] == team) == (pair[1]["home"] == team)).count();
    }
    assert_eq!(breaks, 8);
}

#[test]
fn closed_rounds_are_played_away() {
    let answer = optimum("round_robin", &[("teams", "a,b,c,d"), ("closed", "team,round\na,1\na,2\na,3")]);
    assert_eq!(answer["solution"]["home"][0], json!([false, false, false]));
}

#[test]
fn the_petersen_graph_needs_three_colours() {
    let spoke = |i: usize| format!("{i},{}\n{i},{}\n{},{}\n", (i + 1) % 5, i + 5, i + 5, (i + 2) % 5 + 5);
    let edges = format!("one,other\n{}", (0..5).map(spoke).collect::<String>());
    assert_eq!(optimum("graph_colouring", &[("edges", &edges)])["objective"], 3);
}

#[test]
fn items_over_half_a_bin_take_one_each() {
    assert_eq!(optimum("bin_packing", &[("items", "name,size\na,11\nb,11\nc,11\nd,1")])["objective"], 3);
}
