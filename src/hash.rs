//! Hashes a seed and integer coordinates, which is the only source of randomness. `shaders/shared/hash.wgsl` is the
//! twin.

use std::fmt;

/// 2³² over the golden ratio. Multiplying by it spreads consecutive numbers far apart.
pub(crate) const SPREAD: u32 = 0x9e37_79b9;

/// A bijection in which every input bit reaches every output bit.
#[inline(always)]
pub(crate) fn mix(mut h: u32) -> u32 {
    h = (h ^ (h >> 16)).wrapping_mul(0x21f0_aaad);
    h = (h ^ (h >> 15)).wrapping_mul(0x735a_2d97);
    h ^ (h >> 15)
}

/// Folds `value` into `key`.
#[inline(always)]
pub(crate) fn fold(key: u32, value: u32) -> u32 {
    mix(key.wrapping_add(value.wrapping_mul(SPREAD)))
}

/// Folds a position into `key`, row first so that loops can share that half.
#[inline(always)]
pub(crate) fn fold_xy(key: u32, x: i32, y: i32) -> u32 {
    fold(fold(key, y as u32), x as u32)
}

/// Folds a name into `key`.
pub(crate) fn fold_text(key: u32, text: &str) -> u32 {
    text.bytes().fold(key, |key, byte| fold(key, u32::from(byte) + 1))
}

/// What a world grows from: a number, or any text.
///
/// Text that spells a number is that number, so `"7"` and `7` give the same world.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Seed {
    text: String,
    words: [u32; 2],
}

impl Seed {
    /// The key of one independent stream of random numbers.
    pub(crate) fn key(&self, stream: &str) -> u32 {
        fold(fold_text(mix(self.words[0]), stream), self.words[1])
    }
}

impl From<u64> for Seed {
    fn from(number: u64) -> Self {
        Self { text: number.to_string(), words: [number as u32, (number >> 32) as u32] }
    }
}

impl From<&str> for Seed {
    fn from(text: &str) -> Self {
        match text.parse::<u64>() {
            Ok(number) => number.into(),
            Err(_) => Self { text: text.to_owned(), words: [1, 2].map(|key| fold_text(key, text)) },
        }
    }
}

impl Default for Seed {
    fn default() -> Self {
        1.into()
    }
}

impl fmt::Display for Seed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_that_spells_a_number_is_that_number() {
        assert_eq!(Seed::from("007"), Seed::from(7));
        assert_ne!(Seed::from("-7").key("a"), Seed::from(7).key("a"));
    }

    #[test]
    fn both_halves_of_a_seed_and_the_stream_count() {
        let keys = [Seed::from(1).key("a"), Seed::from(1).key("b"), Seed::from(1 + (1 << 32)).key("a")];
        assert!(keys[0] != keys[1] && keys[0] != keys[2] && keys[1] != keys[2]);
    }
}
