//! The result of counting.

use std::fmt;

use num_bigint::BigUint;
use serde::ser::{Error, Serialize, SerializeMap, Serializer};
use serde_json::value::RawValue;

use crate::engine::Stopped;
use crate::search::Statistics;

/// A number of solutions, of any size.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Count {
    pub(crate) value: BigUint,
    pub(crate) stopped: Option<Stopped>,
    pub(crate) statistics: Statistics,
}

impl Count {
    /// The number, if it is exact and fits.
    pub fn exact(&self) -> Option<u128> {
        if self.stopped.is_none() { u128::try_from(&self.value).ok() } else { None }
    }

    /// What cut the count short, so that it is only a lower bound.
    pub fn stopped(&self) -> Option<Stopped> {
        self.stopped
    }

    /// How much searching it took.
    pub fn statistics(&self) -> Statistics {
        self.statistics
    }

    /// The bare number, for JSON.
    pub(crate) fn number(&self) -> impl Serialize {
        Number(&self.value)
    }
}

/// The number, with "at least" before it if it is not exact.
impl fmt::Display for Count {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}{}", if self.stopped.is_some() { "at least " } else { "" }, self.value)
    }
}

/// `status` is `complete` with a `count`, or `unknown` with `at_least`. Only JSON can take a number of over 64 bits.
impl Serialize for Count {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (status, key) = if self.stopped.is_some() { ("unknown", "at_least") } else { ("complete", "count") };
        let mut map = serializer.serialize_map(Some(2))?;
        map.serialize_entry("status", status)?;
        map.serialize_entry(key, &self.number())?;
        map.end()
    }
}

struct Number<'a>(&'a BigUint);

impl Serialize for Number<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match u64::try_from(self.0) {
            Ok(small) => small.serialize(serializer),
            Err(_) => RawValue::from_string(self.0.to_string()).map_err(Error::custom)?.serialize(serializer),
        }
    }
}
