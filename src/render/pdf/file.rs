//! Pages as a PDF file. It holds no date, so the same pages give the same bytes.

use pdf_writer::{Finish, Name, Rect, Ref, TextStr};

use super::font::Fonts;
use super::objects::Objects;
use super::page::Page;
use crate::render::vector::Point;

pub(super) fn write(title: &str, pages: &[Page<'_>], (width, height): Point, mut fonts: Fonts) -> Vec<u8> {
    let mut objects = Objects::new();
    let [catalog, tree, information] = [(); 3].map(|()| objects.reserve());
    let contents: Vec<Ref> = pages.iter().map(|page| objects.stream(&page.operators(height, &mut fonts))).collect();
    let used = fonts.0.iter().filter(|font| font.is_used());
    let embedded: Vec<_> = used.map(|font| (Name(font.name.as_bytes()), font.embed(&mut objects))).collect();
    let leaves: Vec<Ref> = pages.iter().map(|_| objects.reserve()).collect();
    for (&leaf, contents) in leaves.iter().zip(contents) {
        let mut page = objects.pdf.page(leaf);
        page.parent(tree).media_box(Rect::new(0.0, 0.0, width as f32, height as f32)).contents(contents);
        page.resources().fonts().pairs(embedded.iter().copied());
    }
    let bookmarks = pages.iter().zip(&leaves).filter_map(|(page, &leaf)| Some((page.bookmark?, leaf)));
    let outline = outline(&mut objects, &bookmarks.collect::<Vec<_>>());
    objects.pdf.pages(tree).count(leaves.len() as i32).kids(leaves);
    objects.pdf.catalog(catalog).pages(tree).outlines(outline);
    objects.pdf.document_info(information).title(TextStr(title)).creator(TextStr("csp"));
    objects.pdf.finish()
}

/// The list of chapters that a reader shows beside the pages.
fn outline(objects: &mut Objects, bookmarks: &[(&str, Ref)]) -> Ref {
    let (root, items) = (objects.reserve(), bookmarks.iter().map(|_| objects.reserve()).collect::<Vec<_>>());
    let mut outline = objects.pdf.outline(root);
    if let (Some(&first), Some(&last)) = (items.first(), items.last()) {
        outline.first(first).last(last).count(items.len() as i32);
    }
    outline.finish();
    for (place, &(name, page)) in bookmarks.iter().enumerate() {
        let mut item = objects.pdf.outline_item(items[place]);
        item.title(TextStr(name)).parent(root).dest().page(page).fit();
        if place > 0 {
            item.prev(items[place - 1]);
        }
        if let Some(&next) = items.get(place + 1) {
            item.next(next);
        }
    }
    root
}
