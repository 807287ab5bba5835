//! Colours, and their names in a `.csp` file.

use std::fmt;

use crate::diagnostic::{Error, Result, text};
use crate::model::Value;

/// Red, green and blue, as `0xRRGGBB`.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Colour(u32);

const NAMED: [(&str, Colour); 12] = [
    ("black", Colour::BLACK),
    ("grey", Colour::GREY),
    ("pale", Colour::PALE),
    ("white", Colour::WHITE),
    ("red", Colour(0xe0605a)),
    ("orange", Colour(0xf5ab55)),
    ("yellow", Colour(0xf7dc5c)),
    ("green", Colour(0x6fcf7a)),
    ("teal", Colour(0x62cdc4)),
    ("blue", Colour(0x7cb8f2)),
    ("purple", Colour(0xc79bec)),
    ("pink", Colour(0xf7a8cf)),
];

/// The colours of a chart's bars. They are light enough for black text.
const TINTS: [u32; 10] =
    [0xa9cdf0, 0xffd09b, 0xb4e0b0, 0xf6b2b0, 0xd3c0ec, 0xf7ee9f, 0xa8e6e2, 0xd8d8d8, 0xe3c3ab, 0xf7c6e6];

impl Colour {
    pub const BLACK: Colour = Colour(0x111111);
    pub const GREY: Colour = Colour(0xaaaaaa);
    pub const PALE: Colour = Colour(0xd8d8d8);
    pub const WHITE: Colour = Colour(0xffffff);
    /// What a solver has written, and the cells that a solver has shaded.
    pub const ANSWER: Colour = Colour(0x1d4f91);
    pub const SHADING: Colour = Colour(0x4d5b70);
    pub const HIGHLIGHT: Colour = Colour(0xffd75e);

    /// A name or `#rrggbb`. `ink` is the colour that the shape would have anyway, and `none` is no colour.
    pub fn read(value: &Value, ink: Colour) -> Result<Option<Colour>> {
        let Value::Text(name) = value else { return Err(value.mismatch("a colour such as \"red\"")) };
        let is_code = |digits: &&str| digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
        let coded = name.strip_prefix('#').filter(is_code).and_then(|digits| u32::from_str_radix(digits, 16).ok());
        let named = NAMED.iter().find(|(own, _)| *own == &**name).map(|&(_, colour)| colour);
        match (&**name, named.or(coded.map(Colour))) {
            ("none", _) => Ok(None),
            ("ink", _) => Ok(Some(ink)),
            (_, Some(colour)) => Ok(Some(colour)),
            _ => {
                let names = NAMED.map(|(name, _)| name);
                let help = text::suggestion(name, names)
                    .unwrap_or(format!("the colours are ink, none, {} and #rrggbb", names.join(", ")));
                Err(Error::new(format!("there is no colour {}", value.brief())).with_help(help))
            }
        }
    }

    pub fn of_tint(tint: usize) -> Colour {
        Colour(TINTS[tint % TINTS.len()])
    }

    /// For a heat above 0 and up to 1: from nearly white through yellow to a red that dark text can be read on.
    pub fn of_heat(heat: f64) -> Option<Colour> {
        let fading = |from: f64, to: f64, heat: f64| (from + (to - from) * heat).round() as u8;
        let parts = [0, 255, fading(250.0, 105.0, heat), fading(225.0, 75.0, heat.sqrt())];
        (heat > 0.0).then_some(Colour(u32::from_be_bytes(parts)))
    }

    /// The number of the nearest of the 216 colours that all terminals have.
    pub fn ansi(self) -> u8 {
        16 + self.0.to_be_bytes()[1..].iter().fold(0, |colour, part| colour * 6 + part.saturating_sub(35) / 40)
    }

    /// Red, green and blue, each from 0 to 1.
    #[cfg(feature = "pdf")]
    pub fn shares(self) -> [f32; 3] {
        let [_, parts @ ..] = self.0.to_be_bytes();
        parts.map(|part| f32::from(part) / 255.0)
    }

    /// From 0 to 255, by the weights of ITU-R BT.601.
    pub fn brightness(self) -> u32 {
        let [_, red, green, blue] = self.0.to_be_bytes().map(u32::from);
        (299 * red + 587 * green + 114 * blue) / 1000
    }

    /// Whether text on it should be white.
    pub fn is_dark(self) -> bool {
        self.brightness() < 128
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "#{:06x}", self.0)
    }
}
