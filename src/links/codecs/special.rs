//! puzz.link's codecs for clues with more to them than a number.

use super::codec::{Extent, below, digit, is_word, no_code};
use super::packed::BITS;
use super::spaced::{read_hex, read_spaced, write_hex, write_spaced};
use crate::diagnostic::Result;
use crate::links::cursor::{Cursor, Size, damaged, unread_rule};
use crate::links::parameters::unwritable;
use crate::links::sheet::{number, word};
use crate::model::Value;

/// Where in its cell a dot lies, by whether it is on the south side and on the east side.
const DOTS: [&str; 4] = ["o", "e", "s", "se"];
/// The digits of a sum, from 0.
const SUM_DIGITS: &str = "0123456789abcdefghijABCDEFGHIJKLMNOPQRSTUVWXYZ";
/// For each number of lengths in a ring: the base in which they are packed, and the first such code.
const RINGS: [(u32, usize, usize); 3] = [(2, 6, 360), (3, 4, 396), (4, 2, 460)];
/// The letter of each usual fleet, and the length of its longest ship.
const FLEETS: [(char, usize); 3] = [('c', 3), ('d', 4), ('e', 5)];

/// A bit for each cell that is a hole, which is the code `x`, and then the numbers.
pub(super) fn read_holes_and_hex(cursor: &mut Cursor<'_>, extent: Extent) -> Result<Vec<Value>> {
    let (holes, codes) = (BITS.read(cursor, extent.count)?, read_hex(cursor, extent)?);
    Ok(holes.into_iter().zip(codes).map(|(bit, code)| if bit == 1 { word("x") } else { code }).collect())
}

pub(super) fn write_holes_and_hex(codes: &[Value], extent: Extent) -> Result<String> {
    let parted = |code: &Value| if is_word(code, "x") { (1, Value::Blank) } else { (0, code.clone()) };
    let (holes, numbers): (Vec<usize>, Vec<Value>) = codes.iter().map(parted).unzip();
    Ok(BITS.write(&holes) + &write_hex(&numbers, extent)?)
}

/// Circles such as `w` and `b4`: twice the number, and 1 more for black.
pub(super) fn read_circles(cursor: &mut Cursor<'_>, extent: Extent) -> Result<Vec<Value>> {
    let circle = |code: Value| match below(&code, usize::MAX) {
        Some(colour @ ..2) => word(["w", "b"][colour]),
        Some(both) => word(&format!("{}{}", ["w", "b"][both % 2], both / 2)),
        None => code,
    };
    Ok(read_hex(cursor, extent)?.into_iter().map(circle).collect())
}

pub(super) fn write_circles(circles: &[Value], extent: Extent) -> Result<String> {
    let code = |circle: &Value| {
        let clue = circle.plain();
        let length = match clue.trim_matches(['w', 'b']) {
            "" => 0,
            digits => digits.parse::<u16>().ok().filter(|&length| length > 0)?,
        };
        Some(number(2 * usize::from(length) + usize::from(clue.contains('b'))))
    };
    let code =
        |circle: &Value| if circle.is_blank() { Ok(Value::Blank) } else { code(circle).ok_or_else(|| no_code(circle)) };
    write_hex(&circles.iter().map(code).collect::<Result<Vec<_>>>()?, extent)
}

/// Dots on the middles of cells and on their inner sides and corners. Each shares its character with its
/// colour, which is decoration, and with up to seven blanks after it.
pub(super) fn read_dots(cursor: &mut Cursor<'_>, extent: Extent) -> Result<Vec<Value>> {
    let Size { height, width } = extent.size;
    let spots = read_spaced(cursor, (2 * height - 1) * (2 * width - 1), 'g', |cursor| {
        Ok((number(1), cursor.digits(1, 16)? / 2))
    })?;
    let mut cells = vec![Value::Blank; height * width];
    for place in (0..spots.len()).filter(|&place| !spots[place].is_blank()) {
        let (row, column) = (place / (2 * width - 1), place % (2 * width - 1));
        let dot = word(DOTS[row % 2 * 2 + column % 2]);
        if !std::mem::replace(&mut cells[row / 2 * width + column / 2], dot).is_blank() {
            return Err(damaged("two of its dots touch one cell"));
        }
    }
    Ok(cells)
}

pub(super) fn write_dots(cells: &[Value], extent: Extent) -> Result<String> {
    let Size { height, width } = extent.size;
    let mut spots = vec![Value::Blank; (2 * height - 1) * (2 * width - 1)];
    for (place, dot) in cells.iter().enumerate().filter(|(_, dot)| !dot.is_blank()) {
        let kind = DOTS.iter().position(|kind| is_word(dot, kind)).ok_or_else(|| no_code(dot))?;
        let (row, column) = (place / width * 2 + kind / 2, place % width * 2 + kind % 2);
        if row >= 2 * height - 1 || column >= 2 * width - 1 {
            return Err(unwritable("a dot on the edge of the board"));
        }
        spots[row * (2 * width - 1) + column] = number(1);
    }
    write_spaced(&spots, 'g', |_, blanks| Some((digit(2 * blanks.min(7)).into(), blanks.min(7))))
}

/// Up to four lengths with commas between them. One is a digit, and four ones are `9`. Any others are packed into
/// two digits of base 36, with 0 for `?`.
pub(super) fn read_rings(cursor: &mut Cursor<'_>, extent: Extent) -> Result<Vec<Value>> {
    read_spaced(cursor, extent.count, 'g', |cursor| {
        let clue = match cursor.peek() {
            Some('.') => cursor.take().and(Ok(word("?")))?,
            Some('9') => cursor.take().and(Ok(word("1,1,1,1")))?,
            Some('0'..='8') => number(cursor.digits(1, 10)?),
            _ => {
                let packed = cursor.digits(2, 36)?;
                let ring =
                    RINGS.iter().find(|(count, base, first)| (*first..first + base.pow(*count)).contains(&packed));
                let &(count, base, first) = ring.ok_or_else(|| cursor.unexpected())?;
                let lengths = (0..count).rev().map(|power| (packed - first) / base.pow(power) % base);
                word(&lengths.map(|length| length.to_string().replace('0', "?")).collect::<Vec<_>>().join(","))
            }
        };
        Ok((clue, 0))
    })
}

pub(super) fn write_rings(clues: &[Value], _: Extent) -> Result<String> {
    let packed = |clue: &str| {
        let &(_, base, first) = RINGS.iter().find(|(count, ..)| *count as usize == clue.split(',').count())?;
        let packed = first + usize::from_str_radix(&clue.replace(',', "").replace('?', "0"), base as u32).ok()?;
        (packed < 36 * 16).then(|| [digit(packed / 36), digit(packed % 36)].iter().collect())
    };
    write_spaced(clues, 'g', |clue, _| match (below(clue, 9), clue.plain().as_str()) {
        (Some(length), _) => Some((digit(length).into(), 0)),
        (_, "?") => Some((".".into(), 0)),
        (_, "1,1,1,1") => Some(("9".into(), 0)),
        (_, several) => Some((packed(several)?, 0)),
    })
}

/// How many runs each column, and then each row, has room for.
fn slots(Size { height, width }: Size) -> Vec<usize> {
    [vec![height.div_ceil(2); width], vec![width.div_ceil(2); height]].concat()
}

/// A list for each column and row. Its slots are written from the board outward.
pub(super) fn read_runs(cursor: &mut Cursor<'_>, extent: Extent) -> Result<Vec<Value>> {
    let slots = slots(extent.size);
    let mut codes = read_hex(cursor, Extent { count: slots.iter().sum(), ..extent })?.into_iter();
    let line = |room: usize| {
        let runs: Vec<Value> = codes.by_ref().take(room).filter(is_run).collect();
        if runs.iter().any(|run| is_word(run, "?")) {
            return Err(unread_rule("a run of unknown length"));
        }
        Ok(Value::list(runs.into_iter().rev()))
    };
    slots.into_iter().map(line).collect()
}

fn is_run(code: &Value) -> bool {
    !code.is_blank() && code.code() != Some(0)
}

pub(super) fn write_runs(lines: &[Value], extent: Extent) -> Result<String> {
    let mut codes = Vec::new();
    for (line, room) in lines.iter().zip(slots(extent.size)) {
        let mut runs: Vec<Value> = line.array()?.items.iter().rev().filter(|run| is_run(run)).cloned().collect();
        if runs.len() > room {
            return Err(no_code(line));
        }
        runs.resize(room, Value::Blank);
        codes.extend(runs);
    }
    write_hex(&codes, extent)
}

/// Cross sums, `down\across` or `#`, on a board with one more row and column for those at its edge. These come
/// last, and only beside white cells.
pub(super) fn read_sums(cursor: &mut Cursor<'_>, extent: Extent) -> Result<Vec<Value>> {
    let Size { height, width } = extent.size;
    let clue = |down: String, across: String| match format!("{down}\\{across}").as_str() {
        "\\" => word("#"),
        both => word(both),
    };
    let inner = read_spaced(cursor, height * width, 'k', |cursor| {
        Ok((if cursor.skip('.') { word("#") } else { clue(read_sum(cursor)?, read_sum(cursor)?) }, 0))
    })?;
    let mut sum_before = |first: &Value| if first.is_blank() { read_sum(cursor) } else { Ok(String::new()) };
    let mut board = vec![word("#")];
    for first in &inner[..width] {
        board.push(clue(sum_before(first)?, String::new()));
    }
    for row in inner.chunks(width) {
        board.push(clue(String::new(), sum_before(&row[0])?));
        board.extend_from_slice(row);
    }
    Ok(board)
}

fn read_sum(cursor: &mut Cursor<'_>) -> Result<String> {
    match cursor.take()? {
        '-' | '0' => Ok(String::new()),
        digit => SUM_DIGITS.find(digit).map(|sum| sum.to_string()).ok_or_else(|| cursor.unexpected()),
    }
}

pub(super) fn write_sums(board: &[Value], extent: Extent) -> Result<String> {
    let rows: Vec<&[Value]> = board.chunks(extent.size.width + 1).collect();
    let top = rows[0].iter().zip(rows[1]).skip(1).map(|(clue, first)| (clue, first, 0));
    let left = rows[1..].iter().map(|row| (&row[0], &row[1], 1));
    let inner: Vec<Value> = rows[1..].iter().flat_map(|row| row[1..].to_vec()).collect();
    let mut text = write_spaced(&inner, 'k', |clue, _| match write_both_sums(clue)? {
        ['-', '-'] => Some((".".into(), 0)),
        both => Some((both.iter().collect(), 0)),
    })?;
    for (clue, first, way) in top.chain(left).chain([(&board[0], &board[0], 0)]) {
        match write_both_sums(clue) {
            None => return Err(unwritable("a board whose first row and column are not all black")),
            Some(both) if first.is_blank() => text.push(both[way]),
            Some(_) => {}
        }
    }
    Ok(text)
}

fn write_both_sums(clue: &Value) -> Option<[char; 2]> {
    let written = if is_word(clue, "#") { "\\".to_owned() } else { clue.plain() };
    let one = |sum: &str| if ["", "?"].contains(&sum) { Some('-') } else { SUM_DIGITS.chars().nth(sum.parse().ok()?) };
    written.split_once('\\').and_then(|(down, across)| Some([one(down)?, one(across)?]))
}

/// How many straight ships there are of each length: a usual fleet's letter, or a list of shapes.
pub(super) fn read_fleet(cursor: &mut Cursor<'_>, _: Extent) -> Result<Vec<Value>> {
    let unread = || unread_rule("ships that are not straight");
    cursor.expect('/')?;
    if cursor.skip('/') {
        let letter = cursor.take()?;
        let (_, longest) = FLEETS.iter().find(|(known, _)| *known == letter).ok_or_else(unread)?;
        return Ok(vec![Value::list((1..=*longest).rev().map(number))]);
    }
    let mut fleet = Vec::new();
    for _ in 0..cursor.decimal()? {
        cursor.expect('/')?;
        let (width, height) = (cursor.digits(1, 36)?, cursor.digits(1, 36)?);
        let length = width.max(height);
        if width.min(height) != 1 || BITS.read(cursor, length)?.contains(&0) {
            return Err(unread());
        }
        fleet.resize(fleet.len().max(length), 0);
        fleet[length - 1] += 1;
    }
    Ok(vec![Value::list(fleet.into_iter().map(number))])
}

pub(super) fn write_fleet(codes: &[Value], extent: Extent) -> Result<String> {
    let fleet = codes[0].array()?;
    let counts: Option<Vec<usize>> = fleet.items.iter().map(|count| below(count, extent.size.area() + 1)).collect();
    let counts = counts.filter(|counts| counts.len() < 36).ok_or_else(|| no_code(&codes[0]))?;
    if let Some((letter, _)) = FLEETS.iter().find(|(_, longest)| counts.iter().copied().eq((1..=*longest).rev())) {
        return Ok(format!("//{letter}"));
    }
    let ships = |(length, &count)| format!("/{}1{}", digit(length), BITS.write(&vec![1; length])).repeat(count);
    Ok(format!("/{}{}", counts.iter().sum::<usize>(), (1..).zip(&counts).map(ships).collect::<String>()))
}

/// The rows and columns of a sudoku's box, which its size implies.
pub(super) fn read_boxes(_: &mut Cursor<'_>, extent: Extent) -> Result<Vec<Value>> {
    let (rows, columns) = extent.size.usual_box();
    Ok(vec![number(rows), number(columns)])
}

pub(super) fn write_boxes(codes: &[Value], extent: Extent) -> Result<String> {
    /// The only sizes of sudoku that puzz.link has.
    const SIDES: [usize; 5] = [4, 6, 9, 16, 25];
    let is_usual = below(&codes[0], usize::MAX) == Some(extent.size.usual_box().0);
    if is_usual && SIDES.contains(&extent.size.width) { Ok(String::new()) } else { Err(unwritable("these boxes")) }
}
