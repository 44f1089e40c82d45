//! Finds words in the names that artists give.

/// Whether a name has one of these words or its plural, as `DeepWater2` and `dirt-paths` have.
pub(super) fn has_word(name: &str, words: &[&str]) -> bool {
    let (mut spaced, mut follows_lowercase) = (String::new(), false);
    for letter in name.chars() {
        if letter.is_ascii_uppercase() && follows_lowercase {
            spaced.push(' ');
        }
        spaced.push(letter.to_ascii_lowercase());
        follows_lowercase = letter.is_ascii_lowercase();
    }
    spaced
        .split(|letter: char| !letter.is_ascii_alphabetic())
        .any(|word| words.contains(&word.trim_end_matches('s')) || words.contains(&word))
}
