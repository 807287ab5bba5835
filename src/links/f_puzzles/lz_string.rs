//! Decompression for Pieroxy's lz-string, a form of Lempel-Ziv-Welch over UTF-16.
//!
//! Its output can grow with the square of its input, and the `lz-str` crate cannot stop at a limit.

use std::ops::Range;

use crate::diagnostic::{Error, Result, limit};
use crate::links::cursor::damaged;

const BASE_64: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
/// The codes that come before those of the dictionary.
const NEW_BYTE: usize = 0;
const NEW_UNIT: usize = 1;
const END: usize = 2;
const FIRST_PHRASE: usize = 3;

pub(super) fn decompress(base_64: &str) -> Result<String> {
    let sextet = |symbol| match symbol {
        // What a form's encoding makes of `+`, and the alphabet for addresses of `/`.
        ' ' => Ok(62),
        '-' => Ok(63),
        _ => BASE_64.find(symbol).ok_or_else(|| damaged(format!("`{symbol}` cannot be part of it"))),
    };
    let sextets = base_64.trim_end_matches(['=', '$']).chars().map(sextet).collect::<Result<Vec<_>>>()?;
    let mut bits = sextets.into_iter().flat_map(|sextet| (0..6).rev().map(move |place| sextet >> place & 1));
    let mut take = |count: u32| -> Result<usize> {
        (0..count).map(|place| bits.next().map(|bit| bit << place).ok_or_else(|| damaged("it ends too early"))).sum()
    };
    // A phrase is a stretch of the output. Each but the first adds itself and one more unit to the dictionary.
    let (mut output, mut phrases, mut last) = (Vec::<u16>::new(), Vec::<Range<usize>>::new(), None::<Range<usize>>);
    loop {
        let start = output.len();
        match take((FIRST_PHRASE + phrases.len()).ilog2() + 1)? {
            END => return Ok(String::from_utf16_lossy(&output)),
            code @ (NEW_BYTE | NEW_UNIT) => {
                output.push(take(if code == NEW_BYTE { 8 } else { 16 })? as u16);
                phrases.push(start..start + 1);
            }
            code => match (phrases.get(code - FIRST_PHRASE), &last) {
                (Some(phrase), _) => output.extend_from_within(phrase.clone()),
                (None, Some(last)) if code - FIRST_PHRASE == phrases.len() => {
                    output.extend_from_within(last.clone());
                    output.push(output[last.start]);
                }
                _ => return Err(damaged("it does not decompress")),
            },
        }
        if output.len() > limit::LINK_BYTES {
            let most = limit::LINK_BYTES >> 20;
            return Err(Error::new(format!("this link decompresses to more than the limit of {most} MB")));
        }
        phrases.extend(last.replace(start..output.len()).map(|last| last.start..last.end + 1));
    }
}
