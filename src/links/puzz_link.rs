//! The links of puzz.link, pzv.jp and the other sites that run pzprjs: `p?GENRE/FLAGS/WIDTH/HEIGHT/DATA`.

use super::cursor::{Cursor, Size, unread_rule};
use super::format::Format;
use super::parameters::Parameters;
use super::sheet::Sheet;
use crate::diagnostic::{Error, Result};

pub(super) const SITE: &str = "puzz.link";

/// Reads what follows the question mark.
pub(super) fn read(query: &str) -> Result<Sheet> {
    // Sites add settings such as `type=editor` before the puzzle, and trackers after it.
    let puzzle = query.split('&').find(|part| part.contains('/')).unwrap_or(query);
    let mut cursor = Cursor::new(puzzle.trim_end_matches('/'));
    let name = cursor.take_while(|next| next != '/').trim_end_matches("_edit").trim_end_matches("_play");
    cursor.expect('/')?;
    if name.starts_with("v:") || cursor.rest().starts_with("v:") {
        return Err(unread_rule("it is marked as a variant, whose rules are not in the link"));
    }
    if name.starts_with("pzprv") {
        return Err(Error::new("this link holds a saved game").with_help("open it, and export the puzzle's URL"));
    }
    let flags: Vec<&str> = cursor.take_while(|next| next.is_ascii_alphabetic()).matches(|_| true).collect();
    if !flags.is_empty() {
        cursor.expect('/')?;
    }
    let width = cursor.decimal()?;
    cursor.expect('/')?;
    let size = Size::new(cursor.decimal()?, width)?;
    cursor.expect('/')?;
    Format::read_link(SITE, name, &flags, size, cursor.rest())
}

pub(super) fn write(format: &Format<'_>, parameters: &Parameters<'_>) -> Result<String> {
    let (Size { height, width }, data) = format.write(parameters)?;
    // Chat programs take a final dot for punctuation.
    let end = if data.ends_with(|last: char| last.is_ascii_alphanumeric()) { "" } else { "/" };
    Ok(format!("https://puzz.link/p?{}/{width}/{height}/{data}{end}", format.names[0]))
}
