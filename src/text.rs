//! Makes users' text safe to show in a terminal, and lays out the lists in files that they edit.

use std::fmt::Write;

/// Whether a terminal would obey a character, or reorder the line for it, in place of showing it.
fn is_control(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The text as one line, with each control character written as an escape such as `\n` or `\u001b`.
/// These are JSON's escapes, so a line of JSON keeps its meaning.
pub fn printable(text: impl std::fmt::Display) -> String {
    let mut line = String::new();
    for letter in text.to_string().chars() {
        match letter {
            '\n' => line.push_str("\\n"),
            // Writing to a string cannot fail.
            _ if is_control(letter) => _ = write!(line, "\\u{:04x}", u32::from(letter)),
            _ => line.push(letter),
        }
    }
    line
}

/// Whether a file that was decoded with replacements holds control characters that no text would.
pub(crate) fn is_binary(decoded: &str) -> bool {
    decoded.contains("\0\0")
        || decoded.chars().filter(|letter| matches!(letter, '\x01'..='\x08' | '\x0e'..='\x19')).nth(3).is_some()
}

/// A file's text for quoting under an error. Each byte of a control character becomes `?`, so offsets still hold.
/// Tabs and line ends stay.
pub(crate) fn masked(text: &str) -> String {
    let mut masked = String::with_capacity(text.len());
    for (at, letter) in text.char_indices() {
        let is_spacing = matches!(letter, '\t' | '\n') || text[at..].starts_with("\r\n");
        match is_control(letter) && !is_spacing {
            true => masked.extend(std::iter::repeat_n('?', letter.len_utf8())),
            false => masked.push(letter),
        }
    }
    masked
}

/// Gives each item of a TOML list a line of its own.
#[cfg(any(feature = "import", feature = "save"))]
pub(crate) fn line_for_each(list: &mut toml_edit::Array) {
    for item in list.iter_mut() {
        item.decor_mut().set_prefix("\n    ");
    }
    list.set_trailing_comma(true);
    list.set_trailing("\n");
}
