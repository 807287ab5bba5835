//! DejaVu Sans: measured, encoded, and embedded with only the glyphs that were used.
//!
//! Each character has a code of its own, so text can be searched and copied even where the font has no glyph.

use std::hash::BuildHasher;

use pdf_writer::types::{CidFontType, FontFlags, SystemInfo, UnicodeCmap};
use pdf_writer::{Name, Rect, Ref, Str};
use rustc_hash::{FxBuildHasher, FxHashMap};
use subsetter::GlyphRemapper;
use ttf_parser::{Face, GlyphId};
use unicode_normalization::UnicodeNormalization;

use super::objects::Objects;
use crate::render::vector::Lettering;

const IDENTITY: SystemInfo<'_> = SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Identity"), supplement: 0 };
/// PDF measures glyphs in these parts of their size.
const UNITS: f32 = 1000.0;
/// A hint that PDF requires, for readers that substitute another font.
const STEM_WIDTH: f32 = 90.0;

pub(super) struct Font {
    pub name: &'static str,
    face: Face<'static>,
    /// By code.
    characters: Vec<char>,
    codes: FxHashMap<char, u16>,
}

/// The regular face and the bold one.
pub(super) struct Fonts(pub [Font; 2]);

impl Fonts {
    pub fn new() -> Fonts {
        Fonts([Font::new("DejaVuSans", dejavu::sans::regular()), Font::new("DejaVuSans-Bold", dejavu::sans::bold())])
    }

    pub fn of(&self, style: Lettering) -> &Font {
        &self.0[usize::from(style.bold)]
    }

    pub fn of_mut(&mut self, style: Lettering) -> &mut Font {
        &mut self.0[usize::from(style.bold)]
    }

    pub fn width(&self, text: &str, style: Lettering) -> f64 {
        let advances = text.nfc().map(|character| self.of(style).advance(character));
        f64::from(advances.sum::<f32>() / UNITS) * style.size
    }
}

impl Font {
    fn new(name: &'static str, data: &'static [u8]) -> Font {
        let face = Face::parse(data, 0).expect("the font is built in");
        Font { name, face, characters: vec![char::REPLACEMENT_CHARACTER], codes: FxHashMap::default() }
    }

    /// Those that have no glyph, or are written from right to left, which takes shaping.
    pub fn misprinted<'t>(&'t self, text: &'t str) -> impl Iterator<Item = char> + 't {
        text.nfc().filter(|&character| {
            let is_leftward =
                matches!(character, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}');
            is_leftward || self.face.glyph_index(character).is_none()
        })
    }

    /// Two bytes for each character. A letter and its accents are first joined, where Unicode has such a character.
    pub fn encode(&mut self, text: &str) -> Vec<u8> {
        text.nfc().flat_map(|character| self.code(character).to_be_bytes()).collect()
    }

    pub fn is_used(&self) -> bool {
        !self.codes.is_empty()
    }

    fn code(&mut self, character: char) -> u16 {
        *self.codes.entry(character).or_insert_with(|| {
            u16::try_from(self.characters.len()).inspect(|_| self.characters.push(character)).unwrap_or(0)
        })
    }

    /// The first glyph is an empty box.
    fn glyph(&self, character: char) -> GlyphId {
        self.face.glyph_index(character).unwrap_or_default()
    }

    fn advance(&self, character: char) -> f32 {
        self.scaled(self.face.glyph_hor_advance(self.glyph(character)).unwrap_or(0))
    }

    fn scaled(&self, length: impl Into<f32>) -> f32 {
        length.into() * UNITS / f32::from(self.face.units_per_em())
    }

    /// As a composite font: ISO 32000-1, section 9.7. The subset keeps the font's copyright and licence.
    pub fn embed(&self, objects: &mut Objects) -> Ref {
        let (mut kept, mut glyphs, mut texts) =
            (GlyphRemapper::new(), Vec::new(), UnicodeCmap::new(Name(b"Text"), IDENTITY));
        for (code, &character) in (0..=u16::MAX).zip(&self.characters) {
            glyphs.extend(kept.remap(self.glyph(character).0).to_be_bytes());
            texts.pair(code, character);
        }
        let program = subsetter::subset(self.face.raw_face().data, 0, &kept).expect("the font is built in");
        let [glyphs, texts] = [&glyphs[..], &texts.finish()].map(|data| objects.stream(data));
        let (program, name) = (objects.font_program(&program), self.subset_name());
        let (name, [font, descendant, descriptor]) = (Name(name.as_bytes()), [(); 3].map(|()| objects.reserve()));
        let bounds = self.face.global_bounding_box();
        let [left, bottom, right, top] =
            [bounds.x_min, bounds.y_min, bounds.x_max, bounds.y_max].map(|end| self.scaled(end));
        (objects.pdf.font_descriptor(descriptor).name(name).flags(FontFlags::SYMBOLIC).font_file2(program))
            .bbox(Rect::new(left, bottom, right, top))
            .ascent(self.scaled(self.face.ascender()))
            .descent(self.scaled(self.face.descender()))
            .cap_height(self.scaled(self.face.capital_height().unwrap_or(self.face.ascender())))
            .italic_angle(0.0)
            .stem_v(STEM_WIDTH);
        (objects.pdf.cid_font(descendant).subtype(CidFontType::Type2).base_font(name).system_info(IDENTITY))
            .font_descriptor(descriptor)
            .cid_to_gid_map_stream(glyphs)
            .widths()
            .consecutive(0, self.characters.iter().map(|&character| self.advance(character)));
        (objects.pdf.type0_font(font).base_font(name).encoding_predefined(Name(b"Identity-H")))
            .descendant_font(descendant)
            .to_unicode(texts);
        font
    }

    /// Six capitals tell subsets apart, as when two booklets are joined.
    fn subset_name(&self) -> String {
        let hash = FxBuildHasher.hash_one(&self.characters);
        let tag: String = (0..6).map(|place| char::from(b'A' + (hash / 26u64.pow(place) % 26) as u8)).collect();
        format!("{tag}+{}", self.name)
    }
}
