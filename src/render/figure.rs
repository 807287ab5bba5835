//! From what there is to show, and what is known of the variables, to figures.

use super::chart::Chart;
use super::exhibit::{Exhibit, exhibits};
use super::scene::Scene;
use super::table::Table;
use super::view::View;
use super::{gantt, options, route};
use crate::diagnostic::{Error, Result, text};
use crate::model::{Array, Axis, ShowOption, Value};

pub(crate) enum Figure {
    Line(String),
    Scene(Scene),
    Chart(Chart),
}

impl Figure {
    pub(super) fn line(words: &str) -> Figure {
        Figure::Line(text::printable(words))
    }
}

pub(super) fn figures(view: &View<'_>) -> Result<Vec<Figure>> {
    let mut figures = Vec::new();
    for exhibit in exhibits(view)? {
        add(&mut figures, view, &exhibit).map_err(|error| exhibit.locate(error))?;
    }
    Ok(figures)
}

fn add(figures: &mut Vec<Figure>, view: &View<'_>, exhibit: &Exhibit) -> Result<()> {
    let Exhibit { name, value, options, .. } = exhibit;
    if let Some(kind) = exhibit.option("chart") {
        figures.extend(chart(view, exhibit, kind)?);
        return Ok(());
    }
    if let Some(layers) = exhibit.layers() {
        return layers.iter().try_for_each(|layer| add(figures, view, layer));
    }
    if options.is_empty()
        && let Some(table) = Table::of(view, value)
    {
        figures.push(Figure::Chart(table.chart()));
        return Ok(());
    }
    let reshaped = |axes: Vec<Axis>, items: &[Value]| Value::from(Array::new(axes, items.to_vec())).grid();
    let grid = match (value, value.grid()) {
        (_, Ok(grid)) => grid,
        (Value::Array(list), _) if list.axes[0].enumeration.is_some() => {
            reshaped(vec![list.axes[0].clone(), Axis::from_one(1)], &list.items)?
        }
        (Value::Array(list), _) if !options.is_empty() => {
            reshaped(vec![Axis::from_one(1), Axis::from_one(list.items.len())], &list.items)?
        }
        (_, Err(error)) if !options.is_empty() => return Err(error),
        (Value::Text(words), _) => {
            figures.push(Figure::line(words));
            return Ok(());
        }
        _ => {
            figures.push(Figure::line(&format!("{name} = {}", view.words(value))));
            return Ok(());
        }
    };
    if exhibit.titled {
        figures.push(Figure::line(&format!("{name}:")));
    }
    figures.push(Figure::Scene(options::scene(view, &grid, options)?));
    if let Some(ShowOption { value, .. }) = exhibit.option("caption") {
        let lines = value.one_or_several();
        figures.extend(lines.iter().map(|line| view.label(line)).filter(|line| !line.is_empty()).map(Figure::Line));
    }
    Ok(())
}

fn chart(view: &View<'_>, exhibit: &Exhibit, kind: &ShowOption) -> Result<Vec<Figure>> {
    let allow = |names: &[&str]| match exhibit.options.iter().find(|option| !names.contains(&option.name.text())) {
        Some(other) => Err(Error::new(format!("this chart has no option `{}`", other.name.text())).at(&other.name)),
        None => Ok(()),
    };
    match kind.value.plain().as_str() {
        "gantt" => {
            allow(&["chart"])?;
            Ok(vec![Figure::Chart(gantt::chart(view, &exhibit.value)?)])
        }
        "route" => {
            allow(&["chart", "points"])?;
            let route = route::Route::new(view, &exhibit.value, exhibit.option("points"))?;
            let itinerary = route.itinerary().into_iter().map(|line| Figure::line(&line));
            Ok([Figure::Chart(route.chart())].into_iter().chain(itinerary).collect())
        }
        _ => Err(Error::new(format!("there is no chart {}", kind.value.brief()))
            .at(&kind.span)
            .with_help("the charts are \"gantt\" and \"route\"")),
    }
}
