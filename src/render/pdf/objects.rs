//! A PDF file that numbers its objects and compresses its streams.

use miniz_oxide::deflate::compress_to_vec_zlib;
use pdf_writer::{Filter, Name, Pdf, Ref, Stream};

const COMPRESSION: u8 = 6;

pub(super) struct Objects {
    pub pdf: Pdf,
    next: Ref,
}

impl Objects {
    pub fn new() -> Objects {
        Objects { pdf: Pdf::new(), next: Ref::new(1) }
    }

    pub fn reserve(&mut self) -> Ref {
        self.next.bump()
    }

    pub fn stream(&mut self, data: &[u8]) -> Ref {
        self.described_stream(data, |_| {})
    }

    pub fn font_program(&mut self, data: &[u8]) -> Ref {
        self.described_stream(data, |stream| _ = stream.pair(Name(b"Length1"), data.len() as i32))
    }

    fn described_stream(&mut self, data: &[u8], describe: impl FnOnce(&mut Stream<'_>)) -> Ref {
        let (id, packed) = (self.reserve(), compress_to_vec_zlib(data, COMPRESSION));
        describe(self.pdf.stream(id, &packed).filter(Filter::FlateDecode));
        id
    }
}
