//! The bundled genres, and a picture of each.

use std::time::Duration;

use csp::{Genre, Limits, Loader, Puzzle, Registry};
use serde_json::{Map, Value, json};

use crate::project::{characters, file_name};
use crate::reply::{Answer, picture};

/// A planning model is shown with the best that is found in this time.
const PREVIEW_TIME: Duration = Duration::from_millis(400);

pub fn genres() -> Value {
    let describe = |genre: Genre| {
        let file = |(path, text): (&str, &str)| (file_name(path).to_owned(), characters(text.as_bytes()).into());
        let files: Map<String, Value> = genre.data_files().map(file).collect();
        json!({
            "name": genre.name(),
            "family": genre.family(),
            "rules": genre.rules(),
            "source": genre.source(),
            "files": files,
        })
    };
    Genre::all().map(describe).collect()
}

pub fn preview(registry: &Registry, genre: &str) -> Answer {
    let puzzle = Puzzle::open(&Loader::new(registry), genre)?;
    let unsolved = puzzle.draw()?;
    let solution = puzzle.limits(Limits::default().time(PREVIEW_TIME)).solve()?.solution;
    Ok(picture(&solution.map_or(Ok(unsolved), |solution| solution.draw())?))
}
