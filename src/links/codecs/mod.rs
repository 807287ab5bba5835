//! The ways in which links spell a series of codes. A code is a blank, a number, or a text such as `?`.

mod codec;
mod packed;
mod rooms;
mod spaced;
mod special;
mod tatham;

use codec::Place::{Cells, Points, Single};
pub(super) use codec::{Codec, Extent, Place};
pub(super) use rooms::{read_solo_walls, room_cells};
pub(super) use tatham::read_decimals;

const CODECS: &[Codec] = &[
    Codec::both("hex", Cells, spaced::read_hex, spaced::write_hex),
    Codec::both("four", Cells, spaced::read_four, spaced::write_four),
    Codec::both("symbols", Cells, spaced::read_symbols, spaced::write_symbols),
    Codec::both("arrows", Cells, spaced::read_arrows, spaced::write_arrows),
    Codec::both("marked_arrows", Cells, spaced::read_marked_arrows, spaced::write_marked_arrows),
    Codec::both("gaps", Cells, spaced::read_gaps, spaced::write_gaps),
    Codec::both("bits", Cells, packed::read_bits, packed::write_bits),
    Codec::both("trits", Cells, packed::read_trits, packed::write_trits),
    Codec::both("base32", Cells, packed::read_plain::<32>, packed::write_plain::<32>),
    Codec::both("base36", Cells, packed::read_plain::<36>, packed::write_plain::<36>),
    Codec::both("number", Single, packed::read_number, packed::write_number),
    Codec::both("borders", Cells, rooms::read_borders, rooms::write_borders),
    Codec::both("borders_and_holes", Cells, rooms::read_borders_and_holes, rooms::write_borders_and_holes),
    Codec::both("holes_and_hex", Cells, special::read_holes_and_hex, special::write_holes_and_hex),
    Codec::both("circles", Cells, special::read_circles, special::write_circles),
    Codec::both("dots", Cells, special::read_dots, special::write_dots),
    Codec::both("rings", Cells, special::read_rings, special::write_rings),
    Codec::both("runs", Cells, special::read_runs, special::write_runs),
    Codec::both("sums", Points, special::read_sums, special::write_sums),
    Codec::both("fleet", Single, special::read_fleet, special::write_fleet),
    Codec::both("boxes", Single, special::read_boxes, special::write_boxes),
    Codec::reading("decimals", Cells, tatham::read_decimals),
    Codec::reading("characters", Cells, tatham::read_characters),
    Codec::reading("list", Cells, tatham::read_list),
    Codec::reading("lists", Cells, tatham::read_lists),
    Codec::reading("distances", Cells, tatham::read_distances),
    Codec::reading("coloured_distances", Cells, tatham::read_coloured_distances),
    Codec::reading("operations", Cells, tatham::read_operations),
    Codec::reading("inequalities", Cells, tatham::read_inequalities),
    Codec::reading("triangles", Single, tatham::read_triangles),
    Codec::reading("walls", Cells, rooms::read_keen_walls),
    Codec::reading("plates", Cells, rooms::read_plates),
];

pub(super) fn named(name: &str) -> Option<&'static Codec> {
    CODECS.iter().find(|codec| codec.name == name)
}
