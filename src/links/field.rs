//! One stretch of a link: a codec, and the parameters that its codes go to.

use super::board::{Board, lines};
use super::codecs::{self, Codec, Extent, Place};
use super::cursor::{Cursor, unread_rule};
use super::parameters::Parameters;
use super::sheet::position_at;
use crate::diagnostic::{Error, Result};
use crate::model::Value;

/// As in `top[columns] left[rows] = hex 1:A 2:B`.
pub(super) struct Field<'a> {
    targets: Vec<Target<'a>>,
    codec: &'static Codec,
    gap: char,
    /// A link may end before it.
    is_optional: bool,
    /// Codes with the clues that they stand for. Any other code stands for itself.
    spelling: Vec<(Value, Value)>,
    /// A code that is no clue, and the parameter that lists the cells where it stands.
    listing: Option<(Value, &'a str)>,
    /// Codes with the names of the rules that they stand for, which the genre does not have.
    pub refusals: Vec<(Value, &'a str)>,
}

/// Parameters whose codes take turns, as in `bottom+top[columns]`.
struct Target<'a> {
    parameters: Vec<&'a str>,
    place: Place,
}

impl<'a> Field<'a> {
    pub fn parse(targets: &'a str, coding: &'a str) -> Option<Field<'a>> {
        let mut words = coding.split_whitespace();
        let codec = codecs::named(words.next()?)?;
        let targets = targets.split_whitespace().map(|target| Target::parse(target, codec.place));
        let (spelling, listing, refusals) = Default::default();
        let mut field = Field {
            targets: targets.collect::<Option<_>>()?,
            codec,
            gap: 'a',
            is_optional: false,
            spelling,
            listing,
            refusals,
        };
        for word in words {
            match word.split_once(':') {
                None if word == "optional" => field.is_optional = true,
                None => field.gap = word.strip_prefix("gap=")?.parse().ok().filter(char::is_ascii_alphanumeric)?,
                Some((code, clue)) => match (Value::from_cell(code).ok()?, clue.strip_prefix('@')) {
                    (code, Some(parameter)) => field.listing = Some((code, parameter)),
                    (code, None) => field.spelling.push((code, Value::from_cell(clue).ok()?)),
                },
            }
        }
        (!field.targets.is_empty()).then_some(field)
    }

    fn extent(&self, board: &Board) -> Extent {
        let count = self.targets.iter().map(|target| target.parameters.len() * board.count(target.place)).sum();
        Extent { size: board.size, count, gap: self.gap }
    }

    pub fn read(&self, cursor: &mut Cursor<'_>, board: &Board) -> Result<Vec<(&'a str, Value)>> {
        let extent = self.extent(board);
        let mut codes = match cursor.peek() {
            None if self.is_optional => vec![Value::Blank; extent.count],
            _ => (self.codec.read)(cursor, extent)?,
        };
        if let Some((_, rule)) = self.refusals.iter().find(|(bad, _)| codes.iter().any(|code| code.same_constant(bad)))
        {
            return Err(unread_rule(rule));
        }
        let mut settings = Vec::new();
        if let Some((listed, parameter)) = &self.listing {
            let cells = codes.iter_mut().enumerate().filter(|(_, code)| code.same_constant(listed));
            let positions = cells.map(|(place, code)| {
                *code = Value::Blank;
                position_at(place, board.size.width)
            });
            settings.push((*parameter, Value::list(positions)));
        }
        let mut clues = codes.iter().map(|code| self.clue(code));
        for Target { parameters, place } in &self.targets {
            let own: Vec<&Value> = clues.by_ref().take(parameters.len() * board.count(*place)).collect();
            for (turn, parameter) in parameters.iter().enumerate() {
                let clues = own.iter().copied().skip(turn).step_by(parameters.len()).cloned().collect();
                settings.push((*parameter, board.value(*place, clues)));
            }
        }
        Ok(settings)
    }

    fn clue<'v>(&'v self, code: &'v Value) -> &'v Value {
        self.spelling.iter().find(|(known, _)| known.same_constant(code)).map_or(code, |(_, clue)| clue)
    }

    fn code(&self, clue: &Value) -> Value {
        let spelled = self.spelling.iter().find(|(_, known)| known.same_constant(clue));
        match spelled {
            Some((code, _)) if !(clue.is_blank() && self.clue(clue).is_blank()) => code.clone(),
            _ => clue.clone(),
        }
    }

    pub fn write(&self, parameters: &Parameters<'_>, board: &Board) -> Result<String> {
        let write = self.codec.write.ok_or_else(|| Error::new(format!("`{}` is only read", self.codec.name)))?;
        let mut codes = Vec::new();
        for target in &self.targets {
            let clues = |name: &&str| board.clues(target.place, parameters.needed(name)?);
            let turns = target.parameters.iter().map(clues).collect::<Result<Vec<_>>>()?;
            for place in 0..board.count(target.place) {
                codes.extend(turns.iter().map(|clues| self.code(&clues[place])));
            }
        }
        if let Some((listed, parameter)) = &self.listing {
            let cells = parameters.needed(parameter)?.array()?;
            for (place, code) in codes.iter_mut().enumerate() {
                let own = position_at(place, board.size.width);
                if cells.items.iter().any(|cell| cell.same_constant(&own)) {
                    *code = listed.clone();
                }
            }
        }
        if self.is_optional && codes.iter().all(Value::is_blank) {
            return Ok(String::new());
        }
        write(&codes, self.extent(board))
    }

    /// Fills in the height and the width, as far as its parameters show them.
    pub fn measure(&self, parameters: &Parameters<'_>, (height, width): &mut (usize, usize)) -> Result<()> {
        for target in &self.targets {
            let value = parameters.needed(target.parameters[0])?;
            match target.place {
                Place::Cells | Place::Points => {
                    let (grid, extra) = (value.grid()?, usize::from(target.place == Place::Points));
                    (*height, *width) = (grid.height.saturating_sub(extra), grid.width.saturating_sub(extra));
                }
                Place::Columns => *width = lines(value)?.len(),
                Place::Rows => *height = lines(value)?.len(),
                Place::Rooms | Place::Single => {}
            }
        }
        Ok(())
    }

    /// Its first parameter. In a format's first field, that is the map of any rooms.
    pub fn parameter(&self) -> &'a str {
        self.targets[0].parameters[0]
    }
}

impl<'a> Target<'a> {
    fn parse(target: &'a str, usual: Place) -> Option<Target<'a>> {
        let (names, place) = match target.split_once('[') {
            None => (target, usual),
            Some((names, "points]")) => (names, Place::Points),
            Some((names, "rooms]")) => (names, Place::Rooms),
            Some((names, "columns]")) => (names, Place::Columns),
            Some((names, "rows]")) => (names, Place::Rows),
            Some((names, "one]")) => (names, Place::Single),
            Some(_) => return None,
        };
        Some(Target { parameters: names.split('+').collect(), place })
    }
}
