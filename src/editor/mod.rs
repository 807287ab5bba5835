//! What an editor needs: diagnostics, completion, hover, definitions and formatting.
//!
//! All of it also works in a file that is half written.
//!
//! ```
//! use csp::editor::{Analysis, Position};
//! use csp::{Loader, Registry};
//!
//! let text = "var queen[1..8] in 1..8\nqueen[1] <\nlet last = quen[8]";
//! let analysis = Analysis::new(&Loader::new(&Registry::standard()), "queens.csp", text);
//! assert_eq!(analysis.diagnostics().len(), 2);
//! let hover = analysis.hover(Position { line: 1, character: 2 }).unwrap();
//! assert_eq!(hover.shape.unwrap(), "a list of 8 variables from 1 to 8");
//! ```

mod analysis;
mod completion;
mod cursor;
mod declarations;
mod definition;
mod diagnostics;
mod formatter;
mod hover;
mod position;
mod salvage;
mod scopes;
mod shape;

pub use analysis::Analysis;
pub use completion::{Completion, Completions};
pub use declarations::Kind;
pub use definition::Definition;
pub use diagnostics::{Diagnostic, Severity};
pub use formatter::format;
pub use hover::Hover;
pub use position::{Position, Range};
