//! From a model's `show` lines, and what is known of its variables, to figures.

use super::options;
use super::picture::Picture;
use super::view::View;
use crate::diagnostic::{Result, text};
use crate::model::{Array, Axis, ShowOption, Value};

pub(crate) enum Figure {
    Line(String),
    Picture(Picture),
}

/// What the model's `show` lines ask for, or else every visible variable.
pub(crate) fn figures(view: &View<'_>) -> Result<Vec<Figure>> {
    let mut figures = Vec::new();
    for show in &view.model.shows {
        let name = text::printable(&show.span.summary());
        add(&mut figures, view, (&name, false), &show.value, &show.options).map_err(|error| error.at(&show.span))?;
    }
    let several = view.model.visible_declarations().nth(1).is_some();
    for declaration in view.model.visible_declarations().filter(|_| view.model.shows.is_empty()) {
        add(&mut figures, view, (&declaration.name, several), &declaration.value, &[])?;
    }
    Ok(figures)
}

fn add(
    figures: &mut Vec<Figure>,
    view: &View<'_>,
    (name, titled): (&str, bool),
    value: &Value,
    options: &[ShowOption],
) -> Result<()> {
    let reshaped = |axes: Vec<Axis>, items: &[Value]| Value::from(Array::new(axes, items.to_vec())).grid();
    let grid = match (value, value.grid()) {
        (_, Ok(grid)) => grid,
        (Value::Array(array), _) if array.axes.len() > 2 && !array.items.is_empty() => {
            let layers = array.items.chunks(array.items.len() / array.axes[0].length).enumerate();
            return layers.into_iter().try_for_each(|(layer, items)| {
                let name = format!("{name}[{}]", array.axes[0].index(layer));
                add(figures, view, (&name, true), &Array::new(array.axes[1..].to_vec(), items.to_vec()).into(), options)
            });
        }
        (Value::Array(list), _) if list.axes[0].enumeration.is_some() => {
            reshaped(vec![list.axes[0].clone(), Axis::from_one(1)], &list.items)?
        }
        (Value::Array(list), _) if !options.is_empty() => {
            reshaped(vec![Axis::from_one(1), Axis::from_one(list.items.len())], &list.items)?
        }
        (_, Err(error)) if !options.is_empty() => return Err(error),
        (Value::Text(_), _) => {
            figures.push(Figure::Line(view.words(value)));
            return Ok(());
        }
        _ => {
            figures.push(Figure::Line(format!("{name} = {}", view.words(value))));
            return Ok(());
        }
    };
    figures.extend(titled.then(|| Figure::Line(format!("{name}:"))));
    figures.push(Figure::Picture(options::picture(view, &grid, options)?));
    Ok(())
}
