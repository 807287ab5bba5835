//! Puts pieces together again: the spaces between them, empty lines, grids and comments.

use unicode_width::UnicodeWidthStr;

use super::indentation::{Indentation, STEP};
use super::pieces::{Piece, Role};
use crate::lang::Rule;

/// The fewest spaces between code and a comment beside it.
const COMMENT_GAP: usize = 2;

/// With a grid or a broken statement in it, this is several lines of text.
#[derive(Default)]
struct Line<'a> {
    follows_empty_line: bool,
    indent: usize,
    code: String,
    comment: Option<Comment<'a>>,
}

/// One that stands beside code.
struct Comment<'a> {
    text: &'a str,
    gap: usize,
    /// Where the writer put it.
    column: usize,
}

impl Line<'_> {
    fn width(&self) -> usize {
        self.code.rsplit_once('\n').map_or(self.indent + self.code.width(), |(_, last)| last.width())
    }
}

pub(super) fn lay_out(source: &str, pieces: &[Piece<'_>]) -> String {
    let (mut lines, mut indentation) = (Vec::<Line<'_>>::new(), Indentation::default());
    let (mut comments_above, mut follows_opener) = (0, true);
    for row in pieces.chunk_by(|_, next| !next.gap.contains('\n')) {
        let first = &row[0];
        let mut line = if first.role == Role::Comment {
            comments_above += 1;
            Line { code: first.text.to_owned(), ..Line::default() }
        } else {
            let indent = indentation.begin_line(first);
            lines.iter_mut().rev().take(std::mem::take(&mut comments_above)).for_each(|above| above.indent = indent);
            code_line(source, row, &mut indentation)
        };
        let is_closer = matches!(first.role, Role::Close | Role::CloseBrace);
        line.follows_empty_line = first.gap.matches('\n').count() > 1 && !follows_opener && !is_closer;
        follows_opener = matches!(row[row.len() - 1].role, Role::Open | Role::Suffix | Role::OpenBrace);
        lines.push(line);
    }
    lines.chunk_by_mut(|_, next| !next.follows_empty_line).for_each(align_comments);
    let mut text = String::new();
    for Line { follows_empty_line, indent, code, comment } in &lines {
        text.extend([if *follows_empty_line { "\n" } else { "" }, &" ".repeat(*indent), code]);
        comment.iter().for_each(|comment| text.extend([&" ".repeat(comment.gap), comment.text]));
        text.push('\n');
    }
    text
}

fn code_line<'a>(source: &str, row: &[Piece<'a>], indentation: &mut Indentation) -> Line<'a> {
    let mut line = Line { indent: indentation.line, ..Line::default() };
    let is_table_row = is_table_row(row);
    for (place, piece) in row.iter().enumerate() {
        let previous = place.checked_sub(1).map(|before| &row[before]);
        match (previous, piece.role) {
            (_, Role::Comment) => {
                let column = source[..piece.start].rsplit('\n').next().unwrap_or_default().width();
                line.comment = Some(Comment { text: piece.text, gap: piece.gap.chars().count(), column });
                continue;
            }
            // Where a broken statement ends is told from its indentation, so that stays.
            (None, Role::Broken) => (line.indent, line.code) = (0, piece.gap.rsplit('\n').next().unwrap_or("").into()),
            (None, _) => {}
            (Some(previous), _) if is_table_row && is_padded(previous, piece) => line.code += piece.gap,
            (Some(previous), _) => line.code += if has_space(previous, piece) { " " } else { "" },
        }
        match piece.role {
            Role::Grid => push_grid(piece.text, indentation.line, &mut line.code),
            _ => line.code += piece.text,
        }
        indentation.pass(piece);
    }
    line
}

fn has_space(left: &Piece<'_>, right: &Piece<'_>) -> bool {
    use Role::*;
    match (left.role, right.role) {
        (Broken, _) | (_, Broken) => !right.gap.is_empty(),
        // `1.x` would be a number with a decimal point.
        (_, Field) => left.text.starts_with(|first: char| first.is_ascii_digit()),
        (_, Close | Separator | Suffix | Range) | (Open | Suffix | Minus | Range, _) | (OpenBrace, CloseBrace) => false,
        // No keyword was ever reserved for these statements, so `prefer[1]` may be an entry of an array.
        (_, Open | Minus) if left.begins_statement && left.rule == Some(Rule::word) => {
            !right.gap.is_empty() || matches!(left.text, "let" | "given" | "require" | "show")
        }
        _ => true,
    }
}

/// A line of nothing but constants in a list, which the writer may have set in columns.
fn is_table_row(row: &[Piece<'_>]) -> bool {
    use Role::*;
    let fits = |piece: &Piece<'_>| match piece.role {
        Literal | Minus | Open | Separator | Comment => !piece.begins_statement,
        Close => piece.gap.is_empty(),
        _ => false,
    };
    row.iter().all(fits)
}

fn is_padded(left: &Piece<'_>, right: &Piece<'_>) -> bool {
    matches!(left.role, Role::Open | Role::Separator)
        && matches!(right.role, Role::Literal | Role::Minus | Role::Open)
        && !right.gap.is_empty()
        && right.gap.bytes().all(|byte| byte == b' ')
}

/// The rows move as one, so their columns stay. If one is on the line of the `{`, none move.
fn push_grid(grid: &str, indent: usize, code: &mut String) {
    let Some(("{", body)) = grid.split_once('\n').map(|(first, body)| (first.trim_end(), body)) else {
        return code.push_str(&grid.lines().map(str::trim_end).collect::<Vec<_>>().join("\n"));
    };
    let margin = |row: &str| row.chars().take_while(|next| next.is_whitespace()).count();
    let is_row = |line: &&str| !matches!(line.trim(), "" | "}");
    let least = body.lines().filter(is_row).map(margin).min().unwrap_or(0);
    // Cells that are set to the right leave some room before the first column.
    let widest = body.split_whitespace().map(str::width).max().unwrap_or(1);
    let is_in_place = (indent + STEP..indent + STEP + widest).contains(&least);
    let new_margin = if is_in_place { least } else { indent + STEP };
    code.push('{');
    for line in body.lines() {
        code.push('\n');
        if is_row(&line) {
            code.extend(std::iter::repeat_n(' ', new_margin).chain(line.trim_end().chars().skip(least)));
        } else if line.trim() == "}" {
            code.extend(std::iter::repeat_n(' ', indent).chain(['}']));
        }
    }
}

/// Comments that were in one column stay in one, as far from the code as the nearest of them was.
fn align_comments(paragraph: &mut [Line<'_>]) {
    let mut comments: Vec<(usize, &mut Comment<'_>)> =
        paragraph.iter_mut().filter_map(|line| Some((line.width(), line.comment.as_mut()?))).collect();
    for group in comments.chunk_by_mut(|(_, one), (_, next)| one.column == next.column) {
        let gap = group.iter().map(|(_, comment)| comment.gap).min().unwrap_or(0).max(COMMENT_GAP);
        let column = gap + group.iter().map(|(width, _)| *width).max().unwrap_or(0);
        group.iter_mut().for_each(|(width, comment)| comment.gap = column - *width);
    }
}
