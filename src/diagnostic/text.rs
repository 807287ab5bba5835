//! Decoding users' text, and putting it into messages safely.

use std::io::Read;

use encoding_rs_io::DecodeReaderBytesBuilder;

pub(crate) const HOW_TO_SAVE: &str = "save the file as UTF-8, which a spreadsheet calls \"CSV UTF-8\"";

/// Reads UTF-8, or what a byte-order mark names, as UTF-8. Bytes that are not text become U+FFFD.
pub(crate) fn decoded(input: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().encoding(Some(encoding_rs::UTF_8)).bom_override(true).strip_bom(true).build(input)
}

/// What is left of bytes that were not text.
pub(crate) const UNDECODED: [char; 2] = [char::REPLACEMENT_CHARACTER, '\0'];

pub(crate) fn is_undecoded(text: &str) -> bool {
    text.contains(UNDECODED)
}

/// Whether a terminal would act on this character instead of showing it.
pub(crate) fn is_unprintable(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// The text with every unprintable character replaced.
pub(crate) fn printable(text: &str) -> String {
    let replace = |character| if character == '\t' { ' ' } else { char::REPLACEMENT_CHARACTER };
    text.chars().map(|character| if is_unprintable(character) { replace(character) } else { character }).collect()
}

pub(crate) fn abridged(text: &str, most_characters: usize) -> String {
    match text.char_indices().nth(most_characters) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// "1 row", "2 rows".
pub(crate) fn counted(count: impl std::fmt::Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// "a", "a and b", "a, b and c".
pub(crate) fn listed(items: &[String]) -> String {
    match items {
        [] => String::new(),
        [only] => only.clone(),
        [first @ .., last] => format!("{} and {last}", first.join(", ")),
    }
}

/// "did you mean …?", if one of the known names is close to a misspelt one.
pub(crate) fn suggestion<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let name = abridged(name, 64).to_lowercase();
    let distance = |other: &str| strsim::damerau_levenshtein(&name, &abridged(other, 64).to_lowercase());
    let (distance, closest) = known.into_iter().map(|other| (distance(other), other)).min()?;
    (distance <= (name.chars().count() + 1) / 3).then(|| format!("did you mean `{closest}`?"))
}

/// Whether `.csp` source can hold this between double quotes, which have no escapes.
pub(crate) fn fits_in_quotes(text: &str) -> bool {
    !text.contains(|character| character == '"' || is_unprintable(character))
}
