//! Puts the steps of any search into words, and passes them on.

use super::event::{Event, EventKind, Remaining, listed, spelled};
use crate::diagnostic::text;
use crate::model::{Model, Premise, ValueSet};

/// What takes a trace.
#[derive(Clone, Copy)]
pub(crate) enum Sink<'a> {
    Lines(&'a (dyn Fn(&str) + Sync)),
    Events(&'a (dyn Fn(&Event) + Sync)),
}

/// Why a condition must hold.
#[derive(Clone, Copy)]
pub(crate) enum Reason {
    Stated(Premise),
    /// Only a better solution is wanted.
    Objective,
    Assumed,
}

#[derive(Clone, Copy)]
pub(crate) struct Tracer<'a> {
    pub model: &'a Model,
    pub sink: Sink<'a>,
}

impl Tracer<'_> {
    pub fn tell(&self, mut event: Event) {
        event.text = text::printable(&event.text);
        match self.sink {
            Sink::Lines(_) if event.kind == EventKind::Start => {}
            Sink::Lines(sink) => sink(&event.to_string()),
            Sink::Events(sink) => sink(&event),
        }
    }

    /// An event that is about no variable.
    pub fn say(&self, kind: EventKind, depth: usize, text: &str) {
        self.tell(Event::new(kind, depth, text));
    }

    pub fn start(&self, variables: &[usize]) {
        let declared = |&own: &usize| Remaining::new(self.model, own, &self.model.declaration_of(own).domain);
        let variables = Some(variables.iter().map(declared).collect());
        self.tell(Event { variables, ..Event::new(EventKind::Start, 0, "start") });
    }

    /// A step of the search's own, which leaves a variable with these values.
    pub fn choice(&self, kind: EventKind, depth: usize, variable: usize, left: &ValueSet) -> Event {
        let (name, values) = (self.model.name_of(variable), listed(self.model, variable, left));
        let value = (left.size() == 1).then(|| values[0].clone());
        let relation = if value.is_some() { "=" } else { "is one of" };
        let text = format!("{} {name} {relation} {}", verb(kind), spelled(&values));
        let change = Some((variable, left.clone()));
        Event { variable: Some(name), value, left: Some(values), change, ..Event::new(kind, depth, text) }
    }

    /// `partner` is the variable in which the lost values have no support.
    pub fn removal(
        &self,
        depth: usize,
        variable: usize,
        [lost, left]: [&ValueSet; 2],
        partner: Option<usize>,
        rule: &str,
    ) {
        let (name, change) = (self.model.name_of(variable), Some((variable, left.clone())));
        let [lost, left] = [lost, left].map(|values| listed(self.model, variable, values));
        let cause = partner.map_or(String::new(), |other| format!(": no support in {}", self.model.name_of(other)));
        let text = format!("{name} loses {}, leaving {}{cause}  ({rule})", spelled(&lost), spelled(&left));
        let (variable, lost, left, rule) = (Some(name), Some(lost), Some(left), Some(rule.to_owned()));
        self.tell(Event { variable, lost, left, rule, change, ..Event::new(EventKind::Remove, depth, text) });
    }

    /// `rule` has taken the variable's last value.
    pub fn ran_out(&self, depth: usize, variable: usize, rule: &str) {
        let name = self.model.name_of(variable);
        let event = Event::new(EventKind::DeadEnd, depth, format!("dead end: no value is left for {name}"));
        self.tell(Event { variable: Some(name), rule: Some(rule.to_owned()), ..event });
    }

    pub fn broken(&self, depth: usize, rule: &str) {
        let event = Event::new(EventKind::DeadEnd, depth, format!("dead end: this breaks {rule}"));
        self.tell(Event { rule: Some(rule.to_owned()), ..event });
    }

    pub fn step_back(&self, depth: usize, variable: usize) {
        let name = self.model.name_of(variable);
        let event = Event::new(EventKind::StepBack, depth, format!("step back to {name}"));
        self.tell(Event { variable: Some(name), ..event });
    }

    /// The rules and clues by name, each once.
    pub fn names(&self, reasons: impl IntoIterator<Item = Reason>) -> String {
        let mut names = Vec::new();
        for reason in reasons {
            let name = match reason {
                Reason::Stated(Premise::Rule(rule)) => self.model.rules[rule].text(),
                Reason::Stated(Premise::Clue(clue)) => format!("the clue {}", self.model.describe_clue(clue)),
                Reason::Objective => "the need to beat the best so far".to_owned(),
                Reason::Assumed => "an assumption".to_owned(),
            };
            if !names.contains(&name) {
                names.push(name);
            }
        }
        text::listed(&names)
    }
}

/// How the line for a step of the search's own begins.
pub(super) fn verb(kind: EventKind) -> &'static str {
    match kind {
        EventKind::StepBack => "step back, so",
        EventKind::Learn => "learn a clause and jump back, so",
        EventKind::Place => "place",
        EventKind::Move => "move",
        _ => "try",
    }
}
