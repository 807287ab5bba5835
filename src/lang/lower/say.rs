//! `say`: the words for hints. It runs only when a model is made for them.
//!
//! The functions of `puzzles/lib/wording.csp` give records, whose fields are read here.

use super::state::{Lowering, Reader, Stated};
use crate::diagnostic::{Error, Result, Span};
use crate::lang::syntax::Expression;
use crate::model::{Naming, Phrasing, Premise, Record, Rule, ShowOption, Value};

/// The options of `show` from which the wording library can tell what their variables stand for.
const TELLING_OPTIONS: [&str; 3] = ["shade", "links", "edges"];

impl<'p> Lowering<'p> {
    pub(super) fn say(&mut self, sayings: &'p [Expression], span: &Span) -> Result<()> {
        for saying in sayings {
            let value = self.read_as(Reader::Say, |this| this.evaluate(saying))?;
            self.take_in(&value, span).map_err(|error| error.at(&saying.span))?;
            self.spend(value.weight())?;
        }
        Ok(())
    }

    /// Words the variables that no `say` has, from how a `show` draws them.
    pub(super) fn say_as_shown(&mut self, option: &ShowOption) {
        let (Some(library), true) = (self.program.wording, TELLING_OPTIONS.contains(&option.name.text())) else {
            return;
        };
        let (function, said) = (format!("{}_option", option.name.text()), self.model.wording.variables.clone());
        // Drawing reports the faults of an option.
        _ = self.attempt(|this| {
            let value = this.call_in(library, &function, std::slice::from_ref(&option.value), &option.span)?;
            this.take_in(&value, &option.span)
        });
        self.model.wording.variables.extend(said);
    }

    fn take_in(&mut self, saying: &Value, span: &Span) -> Result<()> {
        match saying {
            Value::Array(list) => list.items.iter().try_for_each(|item| self.take_in(item, span)),
            Value::Text(name) => self.reword(None, |phrasing| phrasing.name = Some(name.to_string())),
            Value::Record(record) => match (record.get("variable"), record.get("rule")) {
                (Some(variable), _) => self.name_variable(variable, record),
                (_, Some(condition)) => self.add_lemma(condition, record, span),
                _ => self.phrase(record),
            },
            _ => Err(saying.mismatch("a text, or a call such as `shading(g)`")),
        }
    }

    /// What is no plain variable, such as a constant among variables, needs no name.
    fn name_variable(&mut self, term: &Value, record: &Record) -> Result<()> {
        let Some(variable) = term.scalar().ok().and_then(|term| term.as_variable()) else { return Ok(()) };
        let (names, values, marks) = (texts(record, "names")?, texts(record, "values")?, texts(record, "marks")?);
        if names.is_empty() {
            return Err(Error::new("a variable needs a name"));
        }
        let site = record.get("site").and_then(|site| site.position().ok());
        self.model.wording.variables.insert(variable, Naming { names, site, values, marks });
        Ok(())
    }

    /// A lemma follows from the rules, and is simpler to cite.
    fn add_lemma(&mut self, condition: &Value, record: &Record, span: &Span) -> Result<()> {
        let (rule, name) = (self.model.rules.len(), record.get("name").map(Value::plain));
        self.model.rules.push(Rule { name, span: Some(span.clone()), ..Rule::default() });
        self.model.require_as(rule, condition.condition()?);
        let about = record.get("about").map(Value::position).transpose()?;
        self.model
            .wording
            .premises
            .insert(Premise::Rule(rule), Phrasing { is_lemma: true, about, ..Phrasing::default() });
        let outer = self.stated.replace(Stated::Rule(rule));
        let outcome = self.phrase(record);
        self.stated = outer;
        outcome
    }

    fn phrase(&mut self, record: &Record) -> Result<()> {
        let (name, because) = (record.get("name").map(Value::plain), texts(record, "because")?);
        let counted = record.get("counted").map(Value::constant_code).transpose()?;
        let counts = record.get("counts").map(Value::plain).zip(counted);
        let entry = record.get("entry").map(Value::integer).transpose()?;
        self.reword(entry, |phrasing| {
            phrasing.name = name.clone().or(phrasing.name.take());
            phrasing.counts = counts.clone().or(phrasing.counts.take());
            phrasing.because.extend_from_slice(&because);
            phrasing.is_obvious |= record.get("obvious").is_some();
        })
    }

    /// Changes the words for what was last stated, or for just one `entry` of a `given`, counted from 1.
    fn reword(&mut self, entry: Option<i64>, change: impl Fn(&mut Phrasing)) -> Result<()> {
        let premises: Vec<Premise> = match self.stated.clone() {
            Some(Stated::Rule(rule)) => vec![Premise::Rule(rule)],
            Some(Stated::Clues(clues)) => {
                let meant = (1..).zip(clues).filter(|&(number, _)| entry.is_none_or(|entry| entry == number));
                meant.map(|(_, clue)| Premise::Clue(clue)).collect()
            }
            None => {
                return Err(Error::new("these are words for a rule or a clue, but none was just stated")
                    .with_help("put this `say` straight after its `rule` block or its `given`"));
            }
        };
        premises.into_iter().for_each(|premise| change(self.model.wording.premises.entry(premise).or_default()));
        Ok(())
    }
}

/// A field that is a list of constants, or missing.
fn texts(record: &Record, field: &str) -> Result<Vec<String>> {
    let Some(list) = record.get(field) else { return Ok(Vec::new()) };
    Ok(list.array()?.items.iter().map(Value::spoken).collect())
}
