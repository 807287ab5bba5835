//! What a word is made of.

pub(super) fn is_letter(character: char) -> bool {
    character.is_ascii_alphanumeric()
        || character == '_'
        || !character.is_ascii() && pest::unicode::XID_CONTINUE(character)
}

pub(super) fn first_word(text: &str) -> &str {
    &text[..text.find(|next| !is_letter(next)).unwrap_or(text.len())]
}
