//! Puts a step into words.

use super::chain::{Claim, Grounds, Link};
use super::counts::{self, plural, without_article};
use super::inference::{Finding, Inference, Reasoning};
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
        let (first, end) = (&step.findings[0], &step.chain.end);
        if step.reasoning == Reasoning::Direct {
            let link = |found: &Finding| Link {
                variable: found.variable,
                claim: Claim::Is(found.value),
                grounds: found.grounds.clone(),
                is_supposed: false,
            };
            let mut links: Vec<Link> = Vec::new();
            for found in &step.findings {
                let name = |variable: usize| self.names.variable(variable, "");
                if links.iter().all(|earlier| name(earlier.variable) != name(found.variable)) {
                    links.push(link(found));
                }
            }
            links.sort_by_cached_key(|link| (self.cause(link, &self.known), link.variable));
            let sentences: Vec<String> = self.clauses(&links, &mut self.known.clone(), false).map(sentence).collect();
            let mut chain: Vec<String> = self.clauses(&step.chain.links, &mut self.known.clone(), true).collect();
            chain.extend(
                (!chain.is_empty()).then(|| format!("So {}", self.stated(&statements(&step.findings[..1]), ""))),
            );
            return (sentences.join(" "), chain.into_iter().map(sentence).collect());
        }
        let conclusion = self.stated(&statements(&step.findings), "");
        let opposite = if first.holds { "anything else" } else { "that" };
        let headline = match step.reasoning {
            Reasoning::Cases => format!("{conclusion}, because anything else fails in every case"),
            _ if step.chain.links.is_empty() => format!("{conclusion}, because {opposite} would {}", self.broken(end)),
            _ => format!("{conclusion}, because {opposite} would {}", self.broken(&foremost(end))),
        };
        let (mut chain, others) = (self.refutation(step), statements(&step.findings[1..]));
        let others = others.into_iter().filter(|other| {
            !first.holds || self.names.variable(other.0, "") != self.names.variable(first.variable, "")
        });
        let others: Vec<Statement> = others.collect();
        if !chain.is_empty() && !others.is_empty() {
            chain.push(sentence(format!("In the same way, {}", self.stated(&others, ""))));
        }
        (sentence(headline), chain)
    }

    /// The same for wrong entries. The chain is about the first.
    pub fn describe_mistake(&self, step: &Inference) -> (String, Vec<String>) {
        let wrong = statements(&step.findings);
        let (first, end) = (self.stated(&wrong[..1], ""), &step.chain.end);
        let mut text = sentence(match step.supposed {
            Some(_) if step.chain.links.is_empty() => {
                format!("Mistake: {first}, because that would {}", self.broken(end))
            }
            Some(_) => format!("Mistake: {first}, because that would {}", self.broken(&foremost(end))),
            None => format!("Mistake: {first}, because no solution is then left"),
        });
        if wrong.len() > 1 {
            text = format!("{text} {}", sentence(format!("Also, {}", self.stated(&wrong[1..], ""))));
        }
        (text, self.refutation(step))
    }

    /// Suppose this, then that, which breaks this rule. It is empty if the rule breaks at once.
    fn refutation(&self, step: &Inference) -> Vec<String> {
        let (first, chain, mut known) = (&step.findings[0], &step.chain, self.known.clone());
        if chain.links.is_empty() && step.reasoning != Reasoning::Cases {
            return Vec::new();
        }
        let (before, after) = chain.links.split_at(chain.links.partition_point(|link| !link.is_supposed));
        let mut lines: Vec<String> = self.clauses(before, &mut known, true).collect();
        let (name, value) = (self.names.variable(first.variable, ""), |value| self.names.value(first.variable, value));
        let domain = &self.names.tutor.model.declaration_of(first.variable).domain;
        let other = || domain.values().find(|&other| other != first.value).filter(|_| domain.size() == 2);
        known[first.variable] = step.supposed.or_else(other);
        lines.push(match known[first.variable] {
            Some(supposed) => format!("Suppose {name} is {}", value(supposed)),
            None => format!("Suppose {name} is not {}", value(first.value)),
        });
        lines.extend(self.clauses(after, &mut known, true).map(|clause| format!("Then {clause}")));
        lines.push(match chain.end.was_tried {
            true => format!("Every way to go on from there would {}", self.broken(&chain.end)),
            false => format!("That would {}", self.broken(&chain.end)),
        });
        lines.into_iter().map(sentence).collect()
    }

    /// One clause for each run of links that have the same cause. In a chain, each builds on those before it.
    fn clauses(
        &self,
        links: &[Link],
        known: &mut [Option<i64>],
        is_chain: bool,
    ) -> impl Iterator<Item = String> + use<> {
        let mut runs: Vec<(String, Vec<Statement>)> = Vec::new();
        for link in links {
            let (cause, statement) = (self.cause(link, known), (link.variable, link.claim.clone()));
            match runs.last_mut() {
                Some((last, statements)) if *last == cause => {
                    // A variable's last link says the most.
                    statements.retain(|own| own.0 != link.variable || matches!(link.claim, Claim::IsNot(_)));
                    statements.push(statement);
                }
                _ => runs.push((cause, vec![statement])),
            }
            if let (Claim::Is(value), true) = (&link.claim, is_chain) {
                known[link.variable] = Some(*value);
            }
        }
        let clause = |(cause, statements): (String, Vec<Statement>)| {
            let (one, several) = (statements.len() == 1, statements.len() > 1);
            let word = |word: &str| match word.split_once('|') {
                Some((singular, _)) if one => singular.to_owned() + if word.ends_with(',') { "," } else { "" },
                Some((_, plural)) if several => plural.to_owned(),
                _ => word.to_owned(),
            };
            let cause = cause.split(' ').map(word).collect::<Vec<_>>().join(" ");
            format!("{}, because {cause}", self.stated(&statements, &cause))
        };
        runs.into_iter().map(clause).collect::<Vec<_>>().into_iter()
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
        let several = |word: &str| {
            let (negation, rest) = word.strip_prefix("not ").map_or(("", word), |rest| ("not ", rest));
            without_article(rest).map_or(word.to_owned(), |thing| format!("{negation}{}", plural(thing)))
        };
        let (verbs, values) = match claim {
            Claim::Is(value) => (["is", "are"], std::slice::from_ref(value)),
            Claim::IsAmong(values) => (["is", "are each"], &values[..]),
            Claim::IsNot(values) => (["cannot be"; 2], &values[..]),
        };
        let words: Vec<String> = values.iter().map(|&value| self.names.value(variable, value)).collect();
        match (&words[..], claim) {
            ([only], Claim::IsNot(_)) if only.starts_with("not ") => {
                let thing = &only["not ".len()..];
                [format!("must be {thing}"), format!("must be {}", several(thing))]
            }
            ([only], _) => [format!("{} {only}", verbs[0]), format!("{} {}", verbs[1], several(only))],
            _ => verbs.map(|verb| format!("{verb} {}", alternatives(&words))),
        }
    }

    /// What follows `because`. A word such as `it|them` has yet to be chosen.
    fn cause(&self, link: &Link, known: &[Option<i64>]) -> String {
        let (names, grounds) = (self.names, &link.grounds);
        let Some(&first) = grounds.reasons.first() else { return "nothing else is left".to_owned() };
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
                        Some(rest.map_or_else(|| reason.clone(), |rest| format!("{rest} it|them")))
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
            things.extend(statements.iter().map(|statement| format!("the rule that {statement}")));
            return format!("break {}{}", if things.len() > 1 { "one of " } else { "" }, few(things));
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

/// The values that one variable cannot have are named together.
fn statements(findings: &[Finding]) -> Vec<Statement> {
    let claim = |own: &[Finding]| match own.iter().find(|found| found.holds) {
        Some(found) => Claim::Is(found.value),
        None => Claim::IsNot(own.iter().map(|found| found.value).collect()),
    };
    findings.chunk_by(|one, other| one.variable == other.variable).map(|own| (own[0].variable, claim(own))).collect()
}

/// Only the first of the reasons.
fn foremost(grounds: &Grounds) -> Grounds {
    Grounds { reasons: grounds.reasons.iter().copied().take(1).collect(), ..Grounds::default() }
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
