//! Work across the lanes of vectors, in forms that the compiler makes vector code of.

/// Gathers one `bit` of each of up to 64 bytes, whose number is a multiple of 8.
#[inline(always)]
pub(crate) fn bit_of_each(bytes: &[u8], bit: u8) -> u64 {
    let mut mask = 0;
    for (index, eight) in bytes.as_chunks().0.iter().enumerate() {
        // The product has the lowest bit of each byte in its highest byte.
        let lowest = u64::from_le_bytes(*eight) >> bit.ilog2() & 0x0101_0101_0101_0101;
        mask |= lowest.wrapping_mul(0x0102_0408_1020_4080) >> 56 << (8 * index);
    }
    mask
}

/// Whether no word has a bit. `N` is even.
#[inline(always)]
pub(crate) fn are_zero<const N: usize>(words: &[u64; N]) -> bool {
    let mut any = 0;
    for word in words {
        any |= word;
    }
    any == 0
}

/// How many of the numbers are `most` or less.
#[inline(always)]
pub(crate) fn count_at_most(numbers: &[u32; 8], most: u32) -> usize {
    numbers.iter().map(|&number| usize::from(number <= most)).sum()
}

/// Word `n` of the result has, at each row's position, bit `n * stride` of that row. `N` is even.
#[inline(always)]
pub(crate) fn transposed<const N: usize>(rows: impl Iterator<Item = (usize, u64)>, stride: usize) -> [u64; N] {
    let mut words = [0; N];
    for (position, row) in rows {
        for (index, word) in words.iter_mut().enumerate() {
            *word |= (row >> (stride * index) & 1) << position;
        }
    }
    words
}
