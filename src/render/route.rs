//! A route: stops on a map, each joined to the next.

use std::f64::consts::TAU;

use unicode_width::UnicodeWidthStr;

use super::chart::{ASPECT, Anchor, Chart, Point, Shape};
use super::view::View;
use crate::diagnostic::{Error, Result, text};
use crate::model::{ShowOption, Value};

/// A map is this many lines tall for each square root of its number of stops, within these bounds.
const LINES_PER_ROOT: f64 = 4.0;
const HEIGHTS: (f64, f64) = (10.0, 36.0);
/// The most characters across a map, and along a line of the itinerary.
const WIDEST: f64 = 90.0;
/// With more stops than this, their names would hide the route.
const MOST_NAMED: usize = 30;

pub(super) struct Route {
    names: Vec<String>,
    /// The stop after each, where that is known and is not the stop itself.
    next: Vec<Option<usize>>,
    /// To the east and to the north.
    places: Vec<(f64, f64)>,
}

impl Route {
    /// `successors` is as `circuit` takes it. Without `points`, the stops stand in a ring.
    pub fn new(view: &View<'_>, successors: &Value, points: Option<&ShowOption>) -> Result<Route> {
        let list = successors.array()?;
        let [axis] = &list.axes[..] else { return Err(successors.mismatch("a list of each stop's next stop")) };
        let mut next = Vec::new();
        for (stop, successor) in list.items.iter().enumerate() {
            let position = match view.resolve(successor) {
                None | Some(Value::Blank) => None,
                Some(known) => Some(axis.position(known.constant_code()?).ok_or_else(|| {
                    Error::new(format!("the route goes on to {known}, which is not among its stops, {axis}"))
                })?),
            };
            next.push(position.filter(|&position| position != stop));
        }
        let on_ring = |stop: usize| (TAU * stop as f64 / axis.length as f64).sin_cos();
        let places = match points {
            Some(points) => places(&points.value, axis.length).map_err(|error| error.at(&points.span))?,
            None => (0..axis.length).map(on_ring).collect(),
        };
        let names = (0..axis.length).map(|stop| text::printable(&axis.index(stop).to_string())).collect();
        Ok(Route { names, next, places })
    }

    pub fn chart(&self) -> Chart {
        let (points, mut chart) = (self.points(), Chart::default());
        for (stop, next) in self.next.iter().enumerate() {
            chart.shapes.extend(next.map(|next| Shape::Stroke(points[stop], points[next])));
        }
        chart.shapes.extend(points.iter().copied().map(Shape::Dot));
        for (&(x, y), name) in points.iter().zip(&self.names) {
            let name = if points.len() <= MOST_NAMED { name } else { "" };
            chart.label((x.floor() + 2.0, y), name, Anchor::Start);
            (chart.width, chart.height) = (chart.width.max(x + 2.0 + name.width() as f64), chart.height.max(y + 0.5));
        }
        chart
    }

    /// The places in a chart, to the same scale in both directions.
    fn points(&self) -> Vec<Point> {
        let extent = |part: fn(&(f64, f64)) -> f64| {
            self.places.iter().map(part).fold((f64::MAX, f64::MIN), |(low, high), own| (low.min(own), high.max(own)))
        };
        let ((west, east), (south, north)) = (extent(|place| place.0), extent(|place| place.1));
        let height = (LINES_PER_ROOT * (self.places.len() as f64).sqrt()).clamp(HEIGHTS.0, HEIGHTS.1).round();
        let lines_per_unit = (height / (north - south).max(1.0)).min(WIDEST / ASPECT / (east - west).max(1.0));
        let point =
            |&(x, y): &(f64, f64)| ((x - west) * lines_per_unit * ASPECT + 0.5, (north - y) * lines_per_unit + 0.5);
        self.places.iter().map(point).collect()
    }

    /// Each path and then each round trip in words, on as many lines as it needs.
    pub fn itinerary(&self) -> Vec<String> {
        let (mut lines, mut is_reached) = (Vec::new(), vec![false; self.next.len()]);
        self.next.iter().flatten().for_each(|&stop| is_reached[stop] = true);
        let mut starts: Vec<usize> = (0..self.next.len()).collect();
        starts.sort_by_key(|&stop| is_reached[stop]);
        let mut untravelled = self.next.clone();
        for mut stop in starts {
            if untravelled[stop].is_none() {
                continue;
            }
            let mut line = self.names[stop].clone();
            while let Some(next) = untravelled[stop].take() {
                let leg = format!(" → {}", self.names[next]);
                if (line.width() + leg.width()) as f64 > WIDEST {
                    lines.push(std::mem::take(&mut line));
                }
                (line, stop) = (line + &leg, next);
            }
            lines.push(line);
        }
        lines
    }
}

fn places(points: &Value, stops: usize) -> Result<Vec<(f64, f64)>> {
    let points = points.array()?;
    if points.items.len() != stops {
        return Err(Error::new(format!(
            "expected {}, but there are {}",
            text::counted(stops, "point"),
            points.items.len()
        )));
    }
    points.items.iter().map(|point| point.position().map(|(x, y)| (x as f64, y as f64))).collect()
}
