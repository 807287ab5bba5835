//! What a word is made of.

pub(crate) fn is_letter(character: char) -> bool {
    character.is_ascii_alphanumeric()
        || character == '_'
        || !character.is_ascii() && pest::unicode::XID_CONTINUE(character)
}

pub(crate) fn first_word(text: &str) -> &str {
    &text[..text.find(|next| !is_letter(next)).unwrap_or(text.len())]
}
