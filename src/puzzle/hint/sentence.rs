//! Puts a step into words.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::chain::{Claim, Grounds, Link};
use super::counts::{self, plural, without_article};
use super::inference::{Finding, Inference, Reasoning};
use super::lemmas::plainest;
use super::names::Names;
use crate::diagnostic::text;

/// A sentence names at most this many rules and clues.
const MOST_NAMED: usize = 8;

/// A claim about a variable.
type Statement = (usize, Claim);

pub(super) struct Speaker<'a> {
    pub names: &'a Names<'a>,
    /// The values that have been placed.
    pub known: Vec<Option<i64>>,
}

impl Speaker<'_> {
    /// A step's conclusions with their reason, and the lines of its chain if it has one.
    pub fn describe(&self, step: &Inference) -> (String, Vec<String>) {
        let statements = self.statements(&step.findings);
        if step.reasoning == Reasoning::Direct {
            return self.describe_direct(step, &statements);
        }
        let (mut chain, consequence) = self.refutation(step);
        let opposite =
            if statements.iter().all(|own| matches!(own.1, Claim::IsNot(_))) { "that" } else { "anything else" };
        if !chain.is_empty() && statements.len() > 1 {
            chain.push(sentence(format!("In the same way, {}", self.stated(&statements[1..], ""))));
        }
        (sentence(format!("{}, because {opposite} {consequence}", self.stated(&statements, ""))), chain)
    }

    fn describe_direct(&self, step: &Inference, statements: &[Statement]) -> (String, Vec<String>) {
        let link = |(variable, claim): &Statement| {
            let grounds = step.findings.iter().find(|found| found.variable == *variable)?.grounds.clone();
            Some(Link { variable: *variable, claim: claim.clone(), grounds, is_supposed: false })
        };
        let mut links: Vec<Link> = statements.iter().filter_map(link).collect();
        let causes: Vec<String> = links.iter().map(|link| self.cause(link, &self.known)).collect();
        links.sort_by_cached_key(|link| {
            let own = self.cause(link, &self.known);
            causes.iter().position(|cause| *cause == own)
        });
        let text: Vec<String> =
            self.clauses(&links, &mut self.known.clone(), false).into_iter().map(sentence).collect();
        let mut chain = self.clauses(&step.chain.links, &mut self.known.clone(), true);
        chain.extend((!chain.is_empty()).then(|| format!("So {}", self.stated(&statements[..1], ""))));
        (text.join(" "), chain.into_iter().map(sentence).collect())
    }

    /// The same for wrong entries. The chain is about the first.
    pub fn describe_mistake(&self, step: &Inference) -> (String, Vec<String>) {
        let (wrong, (chain, consequence)) = (self.statements(&step.findings), self.refutation(step));
        let opposite = if matches!(wrong[0].1, Claim::IsNot(_)) { "that" } else { "anything else" };
        let consequence = if step.supposed.is_some() { &consequence } else { "would leave no solution" };
        let mut text = sentence(format!("Mistake: {}, because {opposite} {consequence}", self.stated(&wrong[..1], "")));
        if wrong.len() > 1 {
            text = format!("{text} {}", sentence(format!("Also, {}", self.stated(&wrong[1..], ""))));
        }
        (text, chain)
    }

    /// One for each name, in the order of the findings.
    fn statements(&self, findings: &[Finding]) -> Vec<Statement> {
        let mut names = FxHashSet::default();
        let statement = |first: &Finding| {
            let own = findings.iter().filter(|found| found.variable == first.variable).map(|found| found.value);
            let own = own.collect::<BTreeSet<i64>>().into_iter();
            let claim = if first.holds { Claim::Is(first.value) } else { Claim::IsNot(own.collect()) };
            (first.variable, self.without_double_negation(first.variable, claim))
        };
        findings.iter().filter(|found| names.insert(self.names.variable(found.variable, ""))).map(statement).collect()
    }

    /// What cannot be "not a bridge" is a bridge or a double bridge.
    fn without_double_negation(&self, variable: usize, claim: Claim) -> Claim {
        let domain = &self.names.tutor.model.declaration_of(variable).domain;
        match &claim {
            Claim::IsNot(values) if self.names.value(variable, values[0]).starts_with("not ") => {
                Claim::IsAmong(domain.values().filter(|value| !values.contains(value)).take(MOST_NAMED).collect())
            }
            _ => claim,
        }
    }

    /// Suppose this, then that, which breaks this rule: the lines, if it does not break at once, and the gist.
    fn refutation(&self, step: &Inference) -> (Vec<String>, String) {
        let (first, chain, mut known) = (&step.findings[0], &step.chain, self.known.clone());
        let (before, after) = chain.links.split_at(chain.links.partition_point(|link| !link.is_supposed));
        let mut lines = self.clauses(before, &mut known, true);
        let (name, value) = (self.names.variable(first.variable, ""), |value| self.names.value(first.variable, value));
        let domain = &self.names.tutor.model.declaration_of(first.variable).domain;
        let other = || domain.values().find(|&other| other != first.value).filter(|_| domain.size() == 2);
        known[first.variable] = step.supposed.or_else(other);
        lines.push(match known[first.variable] {
            Some(supposed) => format!("Suppose {name} is {}", value(supposed)),
            None => format!("Suppose {name} is not {}", value(first.value)),
        });
        lines.extend(self.clauses(after, &mut known, true).into_iter().map(|clause| format!("Then {clause}")));
        let mut end = plainest(self.names.tutor, &chain.end, None, &known);
        let subject = if end.was_tried { "Every way to go on from there" } else { "That" };
        lines.push(format!("{subject} would {}", self.broken(&end)));
        match step.reasoning {
            Reasoning::Cases => return (lines.into_iter().map(sentence).collect(), "fails in every case".to_owned()),
            _ if chain.links.is_empty() => lines.clear(),
            _ => end.reasons.truncate(1),
        }
        (lines.into_iter().map(sentence).collect(), format!("would {}", self.broken(&end)))
    }

    /// One clause for each run of links that have the same cause. In a chain, each builds on those before it.
    fn clauses(&self, links: &[Link], known: &mut [Option<i64>], is_chain: bool) -> Vec<String> {
        let mut runs: Vec<(String, BTreeMap<usize, Claim>)> = Vec::new();
        for link in links {
            let link = Link { claim: self.without_double_negation(link.variable, link.claim.clone()), ..link.clone() };
            let cause = self.cause(&link, known);
            if let (Claim::Is(value), true) = (&link.claim, is_chain) {
                known[link.variable] = Some(*value);
            }
            match runs.last_mut().filter(|(last, _)| *last == cause) {
                Some((_, claims)) => {
                    let earlier = claims.remove(&link.variable);
                    claims.insert(link.variable, link.claim.after(earlier));
                }
                None => runs.push((cause, [(link.variable, link.claim)].into())),
            }
        }
        let clause = |(cause, claims): (String, BTreeMap<usize, Claim>)| {
            let is_one = claims.len() == 1;
            let words = cause.split(' ').map(|word| match word.split_once('|') {
                Some((one, _)) if is_one => one.to_owned() + if word.ends_with(',') { "," } else { "" },
                Some((_, several)) => several.to_owned(),
                None => word.to_owned(),
            });
            let cause = words.collect::<Vec<_>>().join(" ");
            format!("{}, because {cause}", self.stated(&claims.into_iter().collect::<Vec<_>>(), &cause))
        };
        runs.into_iter().map(clause).collect()
    }

    /// Such as `r1c1 and r1c2 are shaded`. The context chooses among a variable's names.
    fn stated(&self, statements: &[Statement], context: &str) -> String {
        let mut groups: Vec<([String; 2], Vec<String>)> = Vec::new();
        for (variable, claim) in statements {
            let (predicate, name) = (self.predicate(*variable, claim), self.names.variable(*variable, context));
            match groups.iter_mut().find(|(own, _)| *own == predicate) {
                Some((_, subjects)) if subjects.contains(&name) => {}
                Some((_, subjects)) => subjects.push(name),
                None => groups.push((predicate, vec![name])),
            }
        }
        let is_plain = groups.iter().all(|(_, subjects)| subjects.len() == 1);
        let clause = |(predicate, subjects): ([String; 2], Vec<String>)| {
            format!("{} {}", listed_sides(&subjects), predicate[usize::from(subjects.len() > 1)])
        };
        let clauses: Vec<String> = groups.into_iter().map(clause).collect();
        if is_plain { text::listed(&clauses) } else { clauses.join(", and ") }
    }

    /// For one variable, and for several.
    fn predicate(&self, variable: usize, claim: &Claim) -> [String; 2] {
        let (verbs, values) = match claim {
            Claim::Is(value) => (["is", "are"], std::slice::from_ref(value)),
            Claim::IsAmong(values) => (["is", if values.len() > 1 { "are each" } else { "are" }], &values[..]),
            Claim::IsNot(values) => (["cannot be"; 2], &values[..]),
        };
        let words: Vec<String> = values.iter().map(|&value| self.names.value(variable, value)).collect();
        let [only] = &words[..] else { return verbs.map(|verb| format!("{verb} {}", alternatives(&words))) };
        let (negation, rest) = only.strip_prefix("not ").map_or(("", &only[..]), |rest| ("not ", rest));
        let several = without_article(rest).map_or(only.clone(), |thing| format!("{negation}{}", plural(thing)));
        [format!("{} {only}", verbs[0]), format!("{} {several}", verbs[1])]
    }

    /// What follows `because`. A word such as `it|them` has yet to be chosen.
    fn cause(&self, link: &Link, known: &[Option<i64>]) -> String {
        let (names, grounds) = match link.claim {
            Claim::Is(value) => {
                (self.names, &plainest(self.names.tutor, &link.grounds, Some((link.variable, value)), known))
            }
            _ => (self.names, &link.grounds),
        };
        let Some(&first) = grounds.reasons.first() else { return "all else has been ruled out".to_owned() };
        if grounds.was_tried {
            let opposite = if matches!(link.claim, Claim::IsNot(_)) { "that" } else { "anything else" };
            return format!("{opposite} would soon {}", self.broken(grounds));
        }
        let name = &names.reasons[first];
        let own = match link.claim {
            Claim::Is(value) => {
                let reasons = names.tutor.phrasing(first).map_or(&[][..], |phrasing| &phrasing.because);
                match reasons.get(names.rank(link.variable, value)).or(reasons.last()) {
                    Some(reason) => {
                        let rest = reason.strip_suffix(&format!(" {}", names.variable(link.variable, "")));
                        Some(
                            rest.filter(|rest| !rest.ends_with(" at") && !rest.ends_with(" from"))
                                .map_or_else(|| reason.clone(), |rest| format!("{rest} it|them")),
                        )
                    }
                    None if !name.is_thing => None,
                    None if grounds.is_only_place => {
                        Some(format!("{} has no other place for {}", name.text, names.value(link.variable, value)))
                    }
                    None => counts::explain(names, first, (link.variable, value), known),
                }
            }
            _ => None,
        };
        let (things, statements) = self.sorted(&grounds.reasons);
        match own.or_else(|| (!name.is_thing).then(|| name.text.clone())) {
            Some(own) => {
                let others = |names: Vec<String>| names.into_iter().filter(|other| *other != name.text).collect();
                own + &given(others(things), others(statements))
            }
            None => {
                let misfit = match link.claim {
                    _ if !names.tutor.model.has_board() => "of",
                    Claim::IsNot(_) => "that does not fit",
                    _ => "nothing else fits",
                };
                format!("{misfit} {}{}", few(things), given(Vec::new(), statements))
            }
        }
    }

    /// Such as `break row 3, given column 2`.
    fn broken(&self, grounds: &Grounds) -> String {
        let Some(&first) = grounds.reasons.first() else { return "break the rules".to_owned() };
        let ((mut things, mut statements), name) = (self.sorted(&grounds.reasons), &self.names.reasons[first]);
        if grounds.was_tried {
            let statements = if things.is_empty() { statements } else { Vec::new() };
            return format!("fail{}", given(things, statements));
        }
        let own = if name.is_thing { things.remove(0) } else { format!("the rule that {}", statements.remove(0)) };
        format!("break {own}{}", given(things, statements))
    }

    /// The different names of these reasons: the things, and the statements.
    fn sorted(&self, reasons: &[usize]) -> (Vec<String>, Vec<String>) {
        let (mut things, mut statements) = (Vec::new(), Vec::new());
        for name in reasons.iter().map(|&reason| &self.names.reasons[reason]) {
            let list = if name.is_thing { &mut things } else { &mut statements };
            if !list.contains(&name.text) {
                list.push(name.text.clone());
            }
        }
        (things, statements)
    }
}

fn given(things: Vec<String>, statements: Vec<String>) -> String {
    match (things.is_empty(), statements.is_empty()) {
        (true, true) => String::new(),
        (false, true) => format!(", given {}", few(things)),
        (true, false) => format!(", given that {}", few(statements)),
        (false, false) => format!(", given {}, and that {}", few(things), few(statements)),
    }
}

fn few(mut names: Vec<String>) -> String {
    if names.len() > MOST_NAMED {
        let more = format!("{} more", names.len() - MOST_NAMED + 1);
        names.splice(MOST_NAMED - 1.., [more]);
    }
    text::listed(&names)
}

fn alternatives(words: &[String]) -> String {
    words.split_last().map_or(String::new(), |(last, first)| format!("{} or {last}", first.join(", ")))
}

/// A list, in which the sides of one cell are `the top and left of r1c1`.
fn listed_sides(names: &[String]) -> String {
    let sides: Option<Vec<(&str, &str)>> =
        names.iter().map(|name| name.strip_prefix("the ")?.rsplit_once(" of ")).collect();
    match sides.filter(|sides| sides.iter().all(|side| side.1 == sides[0].1)) {
        Some(sides) => {
            let words: Vec<String> = sides.iter().map(|side| side.0.to_owned()).collect();
            format!("the {} of {}", text::listed(&words), sides[0].1)
        }
        None => text::listed(names),
    }
}

/// A position such as `r1c1`, or a name from the source, keeps its small letter.
fn sentence(clause: String) -> String {
    text::printable(&clause.strip_prefix("the ").map_or_else(|| format!("{clause}."), |rest| format!("The {rest}.")))
}
