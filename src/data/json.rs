//! JSON as values. It is read a level at a time, so that every part knows where it is written.

use std::fmt;
use std::sync::Arc;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::field::{Field, unfit};
use super::shape::same_heading;
use crate::diagnostic::{Error, Result, Span, limit, text};
use crate::model::{Record, Row, Value, checked_length};

/// The part of a source that is one well-formed JSON value.
#[derive(Clone)]
pub(super) struct Json(pub Span);

impl Json {
    pub fn new(whole: &Span) -> Result<Json> {
        let whole = Json(whole.clone());
        Ok(whole.part(whole.parse()?))
    }

    fn part(&self, raw: &RawValue) -> Json {
        Json(self.0.around(raw.get()))
    }

    fn parse<'a, T: Deserialize<'a>>(&'a self) -> Result<T> {
        serde_json::from_str(self.0.text()).map_err(|failure| {
            let text = self.0.text();
            let line: usize = text.split_inclusive('\n').take(failure.line().saturating_sub(1)).map(str::len).sum();
            let wanted = (line + failure.column().saturating_sub(1)).min(text.len());
            let place = (0..=wanted).rfind(|&place| text.is_char_boundary(place)).unwrap_or(0);
            let words = failure.to_string();
            let cause = words.split(" at line ").next().unwrap_or_default();
            Json(self.0.part(place, place)).error(&format!("this is not JSON: {cause}"))
        })
    }

    fn place(&self) -> String {
        format!("{}, line {}", self.0.source.name, self.0.line())
    }

    fn error(&self, message: &str) -> Error {
        Error::new(format!("{}: {message}", self.place())).at(&self.0)
    }

    fn items(&self) -> Result<Vec<Json>> {
        if !self.0.text().starts_with('[') {
            return Err(self.error("expected a list in `[ ]`"));
        }
        let items: Vec<&RawValue> = self.parse()?;
        checked_length([items.len()])?;
        Ok(items.into_iter().map(|item| self.part(item)).collect())
    }

    pub fn members(&self) -> Result<Vec<(String, Json)>> {
        if !self.0.text().starts_with('{') {
            return Err(self.error("expected an object in `{ }`"));
        }
        let Members(members) = self.parse()?;
        let mut keys: Vec<&String> = members.iter().map(|(key, _)| key).collect();
        keys.sort_unstable();
        if let Some(pair) = keys.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(self.error(&format!("this object has the key `{}` twice", pair[0])));
        }
        Ok(members.into_iter().map(|(key, value)| (key, self.part(value))).collect())
    }

    pub fn value(&self) -> Result<Value> {
        self.nested_value(&|| self.place(), 0)
    }

    fn nested_value(&self, place: &dyn Fn() -> String, depth: usize) -> Result<Value> {
        if depth > limit::JSON_DEPTH {
            return Err(self.error(&format!("this is nested deeper than the limit of {}", limit::JSON_DEPTH)));
        }
        let inner = |json: &Json| json.nested_value(&|| json.place(), depth + 1);
        let text = self.0.text();
        match text.as_bytes()[0] {
            b'n' => Ok(Value::Blank),
            b'"' => Ok(Value::Text(self.parse::<String>()?.into())),
            b'[' => Value::list(self.items()?.iter().map(inner).collect::<Result<Vec<_>>>()?).within_limits(),
            b'{' => {
                let (names, values): (Vec<String>, Vec<Json>) = self.members()?.into_iter().unzip();
                Ok(Record::new(names.into(), values.iter().map(inner).collect::<Result<_>>()?, None).into())
            }
            // Here a point is always a decimal one.
            _ => match Field::of(text.split_once('.').filter(|(_, rest)| is_zeros(rest)).map_or(text, |parts| parts.0))
            {
                Field::Unfit(_) | Field::Text(_) => Err(unfit(text, &place()).at(&self.0)),
                field => Ok(field.value()),
            },
        }
    }

    /// A list of objects, whose keys are matched like a spreadsheet's headings. One that lacks a key
    /// which others have is blank there.
    pub fn table(&self, columns: &Arc<[String]>) -> Result<Value> {
        let (mut records, mut seen) = (Vec::new(), vec![false; columns.len()]);
        for (number, object) in (1..).zip(self.items()?) {
            let (members, row) = (object.members()?, Row { span: object.0.clone(), number });
            let mut values = vec![Value::Blank; columns.len()];
            for (place, column) in columns.iter().enumerate() {
                let exact = members.iter().find(|(key, _)| key == column);
                if let Some((_, json)) = exact.or_else(|| members.iter().find(|(key, _)| same_heading(key, column))) {
                    values[place] = json.nested_value(&|| format!("{row}, column `{column}`"), 1)?;
                    seen[place] = true;
                }
            }
            records.push(Value::from(Record::new(Arc::clone(columns), values, Some(row))));
        }
        match seen.iter().position(|seen| !seen) {
            Some(missing) if !records.is_empty() => Err(self
                .error(&format!("no object of this list has the key `{}`", columns[missing]))
                .with_help(format!("the columns are {}", text::listed(columns)))),
            _ => Ok(Value::list(records)),
        }
    }

    pub fn is_list_of_objects(&self) -> bool {
        self.0.text().strip_prefix('[').is_some_and(|inside| inside.trim_start().starts_with('{'))
    }
}

fn is_zeros(digits: &str) -> bool {
    digits.bytes().all(|byte| byte == b'0')
}

/// An object's members, in order and with any repeats.
struct Members<'a>(Vec<(String, &'a RawValue)>);

impl<'a> Deserialize<'a> for Members<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> std::result::Result<Members<'a>, D::Error> {
        deserializer.deserialize_map(Members(Vec::new()))
    }
}

impl<'a> Visitor<'a> for Members<'a> {
    type Value = Members<'a>;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(mut self, mut map: M) -> std::result::Result<Members<'a>, M::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}
