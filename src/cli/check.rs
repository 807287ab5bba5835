//! `csp check`

use serde_json::{Value as Json, json};

use super::invocation::Invocation;
use super::options::{Format, Input, Options};
use super::{exit, output};
use crate::diagnostic::{Error, Result, Span, text};
use crate::formats::json;
use crate::model::Model;
use crate::puzzle::{Conflict, Verdict, distinguishing_clue, find_conflict, redundant_clues, two_solutions};
use crate::render::{Figure, View, figures};
use crate::search::Statistics;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    input: Input,
    /// List the clues that could each be dropped
    #[arg(long)]
    redundant: bool,
    #[command(flatten)]
    pub options: Options,
}

/// The answer in both its forms.
struct Report<'a> {
    model: &'a Model,
    object: Json,
    figures: Vec<Figure>,
}

pub(super) fn run(arguments: &Arguments, invocation: &Invocation<'_>) -> Result<u8> {
    invocation.allow_formats("check", &[Format::Text, Format::Json, Format::Svg])?;
    invocation.or_unknown(json!({"status": "unknown", "solutions": []}), || {
        let model = invocation.model(&arguments.input)?;
        let (reading, mut statistics) = (invocation.elapsed(), Statistics::default());
        let (solutions, outcome) = two_solutions(&model, &invocation.settings(&invocation.limits), &mut statistics);
        let verdict = Verdict::of(solutions.len(), outcome.is_ok());
        let found: Json = solutions.iter().map(|values| json::solution(&model, values)).collect();
        let mut report = Report {
            model: &model,
            object: json!({"status": verdict.word(), "solutions": found}),
            figures: Vec::new(),
        };
        if arguments.redundant && verdict != Verdict::Unique {
            report.object["redundant"] = json!([]);
        }
        let details = match verdict {
            Verdict::Unique => report.unique(&solutions[0], arguments.redundant, invocation),
            Verdict::Multiple => report.multiple(&solutions),
            Verdict::None => report.none(invocation),
            Verdict::Unknown => {
                report.say(format!(
                    "Unknown: the search was stopped after {}.",
                    text::counted(solutions.len(), "solution")
                ));
                outcome
            }
        };
        let stopped = details.err().map(Error::into_stopped).transpose()?;
        if invocation.options.format == Format::Json {
            output::print_json(&report.object)?
        } else {
            output::print(&invocation.draw(&report.figures))?
        }
        stopped.iter().for_each(|stopped| output::remark(&stopped.to_string()));
        invocation.report_statistics(statistics, reading);
        Ok(match verdict {
            _ if stopped.is_some() => exit::STOPPED,
            Verdict::Unique => exit::YES,
            _ => exit::NO,
        })
    })
}

impl Report<'_> {
    fn say(&mut self, line: impl AsRef<str>) {
        self.figures.push(Figure::Line(text::printable(line.as_ref())));
    }

    fn cite(&mut self, words: &str, span: Option<&Span>) {
        let source = span.map(|span| {
            let line = span.source.text[..span.start as usize].rfind('\n').map_or(0, |end| end + 1);
            let written = span.source.text[line..].lines().next().unwrap_or("").trim();
            format!("{}:{} │ {}", span.source.name, span.line(), text::abridged(written, 70))
        });
        self.say(format!("  {words:20}  {}", source.unwrap_or_default()));
    }

    fn list_clues(&mut self, key: &str, clues: &[usize]) {
        let model = self.model;
        self.object[key] = clues.iter().map(|&clue| json::clue(model, clue)).collect();
        clues.iter().for_each(|&clue| self.cite(&model.describe_clue(clue), Some(&model.clues[clue].span)));
    }

    fn warn_of_shaping(&mut self, clues: &[usize]) {
        let model = self.model;
        let mut parameters = clues
            .iter()
            .filter_map(|&clue| model.clues[clue].origin)
            .map(|(parameter, _)| &model.parameters[parameter]);
        if let Some(parameter) = parameters.find(|parameter| !parameter.holds_clues()) {
            let note = format!(
                "`{}` also shapes the rules: dropping a clue here drops its `given` alone.",
                parameter.name.text()
            );
            self.say(&note);
            self.object["note"] = note.into();
        }
    }

    fn unique(&mut self, solution: &[i64], redundant: bool, invocation: &Invocation<'_>) -> Result<()> {
        self.say("Unique: the puzzle has exactly one solution.");
        if redundant {
            let clues = redundant_clues(self.model, solution, &invocation.limits)?;
            self.say(if clues.is_empty() {
                "Every clue is needed.".to_owned()
            } else {
                format!("{} could each be dropped:", text::counted(clues.len(), "clue"))
            });
            self.list_clues("redundant", &clues);
            if !clues.is_empty() {
                self.figures.extend(figures(&View::unsolved(self.model).marking_clues(&clues))?);
            }
            self.warn_of_shaping(&clues);
        }
        Ok(())
    }

    fn multiple(&mut self, solutions: &[Vec<i64>]) -> Result<()> {
        let model = self.model;
        self.say("Not unique: the puzzle has several solutions. Here are two, with their differences marked.");
        for solution in solutions {
            let differing = (0..solution.len())
                .filter(|&variable| model.is_visible(variable) && solutions[0][variable] != solutions[1][variable]);
            self.figures.extend(figures(&View::solved(model, solution).marking(differing))?);
            self.say("");
        }
        if let Some(clue) = distinguishing_clue(model, &solutions[0], &solutions[1]) {
            self.say(format!("The clue {clue} would keep the first and rule out the second."));
            self.object["suggestion"] = clue.into();
        }
        Ok(())
    }

    fn none(&mut self, invocation: &Invocation<'_>) -> Result<()> {
        let model = self.model;
        self.say("No solution.");
        let Conflict { clues, rules, suspects } = find_conflict(model, &invocation.limits)?;
        if !clues.is_empty() {
            self.say("These clues cannot all hold, and the conflict needs every one:");
        }
        self.list_clues("conflict", &clues);
        if !rules.is_empty() {
            self.say(if clues.is_empty() {
                "These rules cannot all hold, whatever the clues:"
            } else {
                "They break these rules:"
            });
        }
        for &rule in &rules {
            self.cite(&model.rules[rule].text(), model.rules[rule].span.as_ref());
            self.object["conflict"].as_array_mut().into_iter().for_each(|items| items.push(json::rule(model, rule)));
        }
        if !clues.is_empty() {
            self.figures.extend(figures(&View::unsolved(model).marking_clues(&clues))?);
            self.say(if suspects.is_empty() {
                "No single clue is to blame."
            } else {
                "Suspects: dropping any one of these makes the puzzle solvable."
            });
        }
        self.list_clues("suspects", &suspects);
        self.warn_of_shaping(&clues);
        Ok(())
    }
}
