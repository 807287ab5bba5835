//! A puzzle's picture with a player's entries in it, and the variable that each of its sites stands for.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::board::Site;
use super::choices::{CROSS, Choice, MOST_CHOICES, choices};
use super::colour::Colour;
use super::drawing::Drawing;
use super::figure::{Figure, figures};
use super::options;
use super::place::{Field, name_of};
use super::scene::{Mark, Role, Scene, Shape, State, Subject};
use super::view::View;
use crate::diagnostic::{Error, Result};
use crate::model::{Array, Axis, Declaration, Model, Value, ValueSet};

const MOST_VARIABLES: usize = 50_000;
/// A long list of variables is laid out in rows of this length.
const ROW_LENGTH: usize = 12;
/// The values left to a cell are written small, in at most three rows of three.
const PENCIL_ROW: usize = 3;
const PENCIL_SIZE: i16 = 26;
/// A cross that makes way for a clue stands in the corner.
const CORNER: (i16, i16) = (32, 32);

pub(crate) struct AnswerSheet {
    pub drawing: Drawing,
    pub slots: Vec<Slot>,
}

/// A variable at a site.
pub(crate) struct Slot {
    pub key: String,
    pub variable: usize,
    /// The values that the variable has before anything is entered.
    pub domain: ValueSet,
    /// None if there would be too many.
    pub choices: Vec<Choice>,
    site: Site,
}

struct Builder<'a> {
    view: View<'a>,
    entered: &'a BTreeMap<usize, ValueSet>,
    /// The domains that a rule narrows outright, as one for a wall does.
    narrowed: FxHashMap<usize, ValueSet>,
    scratch: Vec<i64>,
    /// The declarations that some picture shows, by their first variables.
    shown: FxHashSet<usize>,
    slots: Vec<Slot>,
    figures: Vec<Figure>,
}

impl AnswerSheet {
    /// `entered` has the values that the player still allows. Variables that no picture shows get plain grids.
    pub fn new(model: &Model, entered: &BTreeMap<usize, ValueSet>) -> Result<AnswerSheet> {
        AnswerSheet::of(View::unsolved(model).knowing(entered), entered)
    }

    /// The same for a view that knows the entered values, and may have some marked.
    pub fn of<'a>(mut view: View<'a>, entered: &'a BTreeMap<usize, ValueSet>) -> Result<AnswerSheet> {
        let model = view.model;
        if model.visible_declarations().map(|declaration| declaration.terms().len()).sum::<usize>() > MOST_VARIABLES {
            return Err(Error::new(format!("a puzzle of more than {MOST_VARIABLES} variables cannot be played")));
        }
        view.is_form = true;
        let (shown, slots, drawn) = Default::default();
        let scratch = vec![0; model.variable_count()];
        let mut builder = Builder { view, entered, narrowed: narrowed(model), scratch, shown, slots, figures: drawn };
        let pictures = figures(&builder.view)?;
        if pictures.iter().any(|figure| matches!(figure, Figure::Scene(_))) {
            pictures.into_iter().for_each(|figure| builder.add(figure));
        }
        for declaration in model.visible_declarations() {
            if !builder.shown.contains(&declaration.first) {
                builder.add_plain(declaration)?;
            }
        }
        Ok(AnswerSheet { drawing: Drawing { figures: builder.figures }, slots: builder.slots })
    }
}

impl Slot {
    /// The choice that some entered values amount to. A queen in another cell leaves this one unmarked.
    pub fn chosen(&self, entered: &ValueSet) -> Option<&Choice> {
        let is_chosen = |choice: &&Choice| {
            choice.values.intersection(entered) == *entered && (entered.size() > 1 || choice.values.size() == 1)
        };
        self.choices.iter().find(is_chosen)
    }
}

/// The domains that a rule narrows outright.
pub(crate) fn narrowed(model: &Model) -> FxHashMap<usize, ValueSet> {
    let mut narrowed = FxHashMap::default();
    for (subject, values) in model.requirements.iter().map(|requirement| requirement.condition.as_membership()) {
        if let Some(variable) = subject.as_variable() {
            let domain = narrowed.entry(variable).or_insert_with(|| model.declaration_of(variable).domain.clone());
            *domain = domain.intersection(&values);
        }
    }
    narrowed
}

impl Builder<'_> {
    fn add(&mut self, mut figure: Figure) {
        if let Figure::Scene(scene) = &mut figure {
            let crossed = scene.marks.iter().filter(|mark| mark.state == State::Crossed);
            let crossed: FxHashSet<Site> = crossed.map(|mark| mark.site).collect();
            for slot in self.slots_of(scene) {
                scene.fields.entry(slot.site).or_default().push(self.field(&slot));
                if let (Some(entered), false) = (self.entered.get(&slot.variable), crossed.contains(&slot.site)) {
                    pencil(scene, &slot, entered);
                }
                self.slots.push(slot);
            }
        }
        self.figures.push(figure);
    }

    fn add_plain(&mut self, declaration: &Declaration) -> Result<()> {
        let terms = declaration.terms();
        let width = match &declaration.axes[..] {
            _ if terms.is_empty() => return Ok(()),
            [_, .., columns] => columns.length,
            _ => terms.len().min(ROW_LENGTH),
        };
        let axes = match &declaration.axes[..] {
            [rows, columns] => vec![rows.clone(), columns.clone()],
            [names] if names.enumeration.is_some() => vec![names.clone(), Axis::from_one(1)],
            _ => vec![Axis::from_one(terms.len().div_ceil(width)), Axis::from_one(width)],
        };
        let mut items = terms.to_vec();
        items.resize(axes[0].length * axes[1].length, Value::Blank);
        let mut scene = options::scene(&self.view, &Value::from(Array::new(axes, items)).grid()?, &[])?;
        let spare: Vec<Site> = (terms.len()..scene.entries.len()).map(|place| scene.board.cell(place)).collect();
        scene.board.holes.extend(spare);
        self.figures.push(Figure::line(&format!("{}:", declaration.name)));
        self.add(Figure::Scene(scene));
        Ok(())
    }

    /// A variable has one slot where a site tells all its values apart, and else one at each site that shows it.
    fn slots_of(&mut self, scene: &Scene) -> Vec<Slot> {
        let sites_with = |wanted: fn(&Role) -> bool| -> FxHashSet<Site> {
            scene.subjects.iter().filter(|subject| wanted(&subject.role)).map(|subject| subject.site).collect()
        };
        let (walls, labels) =
            (sites_with(|role| matches!(role, Role::Wall)), sites_with(|role| matches!(role, Role::Label)));
        let mut by_variable = BTreeMap::<usize, BTreeMap<Site, Slot>>::new();
        for subject in &scene.subjects {
            let Some(slot) = self.slot(scene, subject) else { continue };
            let is_entry = matches!(subject.role, Role::Entry | Role::Symbol(..));
            if walls.contains(&slot.site) || is_entry && labels.contains(&slot.site) {
                continue;
            }
            let slots = by_variable.entry(slot.variable).or_default();
            let is_better = |earlier: &Slot| is_entry || slot.choices.len() > earlier.choices.len();
            if slots.get(&slot.site).is_none_or(is_better) {
                slots.insert(slot.site, slot);
            }
        }
        let kept = |mut slots: BTreeMap<Site, Slot>| {
            let whole = slots.values().filter(|slot| slot.choices.iter().all(|choice| choice.values.size() == 1));
            match whole.map(|slot| slot.site).min_by_key(|site| !site.is_cell()) {
                Some(site) => slots.remove(&site).into_iter().collect(),
                None => slots.into_values().collect::<Vec<_>>(),
            }
        };
        by_variable.into_values().flat_map(kept).collect()
    }

    /// A subject is of use if it shows one visible variable, which no clue gives.
    fn slot(&mut self, scene: &Scene, subject: &Subject) -> Option<Slot> {
        let (model, Value::Term(term, _)) = (self.view.model, &subject.value) else { return None };
        let [variable] = term.variables()[..] else { return None };
        let declaration = model.declaration_of(variable);
        let domain = self.narrowed.get(&variable).unwrap_or(&declaration.domain).clone();
        if declaration.hidden || domain.size() > MOST_CHOICES && term.as_variable().is_none() {
            return None;
        }
        self.shown.insert(declaration.first);
        if self.view.is_given(model.term(variable)) {
            return None;
        }
        let key = format!("{variable} at {}", name_of(&scene.board, subject.site));
        let choices = choices(subject, variable, &domain, &mut self.scratch);
        Some(Slot { key, variable, domain, choices, site: subject.site })
    }

    fn field(&self, slot: &Slot) -> Field {
        let (model, is_open) = (self.view.model, slot.choices.is_empty());
        let chosen = self.entered.get(&slot.variable).and_then(|entered| slot.chosen(entered));
        let typed = || if is_open { self.view.label(model.term(slot.variable)) } else { String::new() };
        Field {
            key: slot.key.clone(),
            name: model.declaration_of(slot.variable).name.clone(),
            text: chosen.map_or_else(typed, |choice| choice.label.clone()),
            choices: slot.choices.iter().map(|choice| choice.label.clone()).collect(),
            is_open,
        }
    }
}

/// Adds what a `show` line does not draw: a cross where nothing is, and the values that are left.
fn pencil(scene: &mut Scene, slot: &Slot, entered: &ValueSet) {
    let entry = scene.board.place(slot.site).map(|place| &scene.entries[place]);
    let (written, is_clue) = entry.map_or(("", false), |entry| (&*entry.text, entry.is_given));
    let note =
        |text: &str| Mark { colour: Some(Colour::SHADING), ..Mark::new(slot.site, Shape::Label(text.into()), false) };
    match slot.chosen(entered) {
        Some(choice) if !choice.is_empty || written == CROSS => {}
        Some(_) if written.is_empty() => scene.marks.push(note(CROSS)),
        Some(_) if is_clue => scene.marks.push(Mark { offset: CORNER, size: PENCIL_SIZE, ..note(CROSS) }),
        Some(_) => {}
        None => {
            let is_left = |choice: &&Choice| !choice.values.intersection(entered).is_empty();
            let left: Vec<&str> = slot.choices.iter().filter(is_left).map(|choice| &*choice.label).collect();
            let fits = left.len() <= PENCIL_ROW * PENCIL_ROW && left.iter().all(|label| label.chars().count() <= 2);
            if fits && entered.size() > 1 && left.len() < slot.choices.len() {
                let top = (1 - left.len().div_ceil(PENCIL_ROW) as i16) * PENCIL_SIZE / 2;
                for (row, labels) in (0..).zip(left.chunks(PENCIL_ROW)) {
                    let offset = (top + row * PENCIL_SIZE, 0);
                    scene.marks.push(Mark { offset, size: PENCIL_SIZE, ..note(&labels.join(" ")) });
                }
            }
        }
    }
}
