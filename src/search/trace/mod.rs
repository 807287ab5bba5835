//! Tells a search step by step, in the model's own names.

mod event;
mod narrator;
mod retelling;
mod tracer;
mod witnesses;

pub use event::{Event, EventKind, Remaining};
pub(super) use narrator::Narrator;
pub(super) use tracer::{Reason, Sink, Tracer};
