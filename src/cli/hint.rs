//! `csp hint`

use serde_json::json;

use super::invocation::Invocation;
use super::options::{Format, Input, Options};
use super::{exit, output};
use crate::diagnostic::{Result, text};
use crate::formats::json;
use crate::model::Model;
use crate::puzzle::{Hint, Lesson, Reasoning, Tutor, difficulty, two_solutions};
use crate::render::{Figure, View, figures};
use crate::search::Statistics;

/// A sentence names at most this many rules, and as many clues.
const MOST_NAMED: usize = 12;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    input: Input,
    /// Give the whole path, and a difficulty
    #[arg(long, short)]
    all: bool,
    #[command(flatten)]
    pub options: Options,
}

pub(super) fn run(arguments: &Arguments, invocation: &Invocation<'_>) -> Result<u8> {
    invocation.allow_formats("hint", &[Format::Text, Format::Json, Format::Svg])?;
    invocation.or_unknown(json!({"status": "unknown", "steps": 0}), || teach(arguments, invocation))
}

fn teach(arguments: &Arguments, invocation: &Invocation<'_>) -> Result<u8> {
    let (model, format) = (invocation.model(&arguments.input)?, invocation.options.format);
    let (reading, mut statistics) = (invocation.elapsed(), Statistics::default());
    let (solutions, outcome) = two_solutions(&model, &invocation.settings(&invocation.limits), &mut statistics);
    outcome?;
    if solutions.is_empty() {
        let verdict = [Figure::Line("No solution, so there is nothing to deduce. `csp check` shows why.".to_owned())];
        if format == Format::Json {
            output::print_json(&json!({"status": "none", "steps": 0}))?
        } else {
            output::print(&invocation.draw(&verdict))?
        }
        invocation.report_statistics(statistics, reading);
        return Ok(exit::NO);
    }
    let (tutor, unique) = (Tutor::new(&model, &invocation.limits)?, solutions.len() == 1);
    let (mut lesson, mut path, mut view, mut sheet) =
        (Lesson::new(&tutor, solutions)?, Vec::new(), View::unsolved(&model), Vec::new());
    let stopped = loop {
        let hint = match lesson.next_hint() {
            Ok(Some(hint)) => hint,
            Ok(None) => break None,
            Err(error) => break Some(error.into_stopped()?),
        };
        let words = if arguments.all {
            format!("{:3}. {}", path.len() + 1, sentence(&model, &hint))
        } else {
            sentence(&model, &hint)
        };
        match format {
            Format::Json => output::print_json(&step(&model, &hint))?,
            Format::Svg => sheet.push(Figure::Line(words)),
            _ => output::print(&(words + "\n"))?,
        }
        if hint.holds {
            view.learn(hint.variable, hint.value);
        }
        if !arguments.all {
            view = view.marking([hint.variable]).marking_clues(&hint.clues);
        }
        path.push(hint);
        if !arguments.all {
            break None;
        }
    };
    let (steps, rating, whole) =
        (text::counted(path.len(), "step"), difficulty(&path), arguments.all || path.is_empty());
    let (status, summary, code) = match stopped {
        Some(_) => ("unknown", format!("Stopped after {steps}."), exit::STOPPED),
        None if unique => ("solved", format!("Solved in {steps}. Difficulty {rating:.1}."), exit::YES),
        None => (
            "stuck",
            format!("Nothing more is forced after {steps}: the puzzle has several solutions. `csp check` shows two."),
            exit::NO,
        ),
    };
    if format != Format::Json {
        sheet.extend(figures(&view)?.into_iter().chain(whole.then_some(Figure::Line(summary))));
        output::print(&invocation.draw(&sheet))?;
    } else if whole {
        output::print_json(&json!({"status": status, "steps": path.len(), "difficulty": rating}))?;
    }
    stopped.iter().for_each(|stopped| output::remark(&stopped.to_string()));
    statistics += lesson.statistics();
    invocation.report_statistics(statistics, reading);
    Ok(if whole { code } else { exit::YES })
}

fn step(model: &Model, hint: &Hint) -> serde_json::Value {
    let declaration = model.declaration_of(hint.variable);
    let because = hint
        .rules
        .iter()
        .map(|&rule| json::rule(model, rule))
        .chain(hint.clues.iter().map(|&clue| json::clue(model, clue)));
    json!({
        "variable": declaration.name,
        "at": declaration.indices(hint.variable).iter().map(json::constant).collect::<Vec<_>>(),
        "value": json::constant(&model.term(hint.variable).with_number(hint.value)),
        "holds": hint.holds,
        "because": because.collect::<Vec<_>>(),
    })
}

fn sentence(model: &Model, hint: &Hint) -> String {
    let few = |mut names: Vec<String>| {
        if names.len() > MOST_NAMED {
            let more = format!("{} more", names.len() - MOST_NAMED + 1);
            names.splice(MOST_NAMED - 1.., [more]);
        }
        text::listed(&names)
    };
    let quoted = |rule: usize| {
        if model.rules[rule].name.is_some() {
            model.rules[rule].text()
        } else {
            format!("`{}`", model.rules[rule].text())
        }
    };
    let rules = few(hint.rules.iter().map(|&rule| quoted(rule)).collect());
    let clues = few(hint.clues.iter().map(|&clue| model.describe_clue(clue)).collect());
    let clues = format!("the clue{} {clues}", if hint.clues.len() == 1 { "" } else { "s" });
    let reasons = match (hint.rules.is_empty(), hint.clues.is_empty()) {
        (true, true) => None,
        (true, false) => Some(clues),
        (false, true) => Some(rules),
        (false, false) => Some(format!("{rules}, given {clues}")),
    };
    let (name, value) = (model.name_of(hint.variable), model.term(hint.variable).with_number(hint.value));
    text::printable(&match (reasons, hint.holds, hint.reasoning) {
        (None, ..) => format!("{name} must be {value}: no other value is left."),
        (Some(reasons), false, _) => {
            format!("{name} cannot be {value}: supposing so leads to a contradiction in {reasons}.")
        }
        (Some(reasons), _, Reasoning::Direct) => format!("{name} must be {value}, because of {reasons}."),
        (Some(reasons), _, Reasoning::Supposition) => {
            format!("{name} must be {value}: supposing otherwise leads to a contradiction in {reasons}.")
        }
        (Some(reasons), _, Reasoning::Cases) => {
            format!("{name} must be {value}: otherwise every case ends in a contradiction in {reasons}.")
        }
    })
}
