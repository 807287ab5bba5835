//! Source text, errors that point into it, and the limits on input.

mod error;
mod excerpt;
pub(crate) mod limit;
mod read;
mod source;
pub(crate) mod text;

pub use error::Error;
pub(crate) use source::{Source, Span};

pub(crate) type Result<T> = std::result::Result<T, Error>;
