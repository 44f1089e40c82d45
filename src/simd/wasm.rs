//! The twin of `portable.rs` for WebAssembly, where the compiler would take each vector apart.

use std::arch::wasm32::{
    i16x8_narrow_i32x4, u8x16_bitmask, u8x16_shl, u16x8_bitmask, u32x4, u32x4_le, u32x4_splat, u64x2,
    u64x2_extract_lane, u64x2_shl, u64x2_shr, u64x2_splat, v128_and, v128_any_true, v128_or,
};

#[inline(always)]
pub(crate) fn bit_of_each(bytes: &[u8], bit: u8) -> u64 {
    let mut mask = 0;
    for (index, pair) in bytes.as_chunks().0.chunks(2).enumerate() {
        let word = |at: usize| pair.get(at).map_or(0, |&eight| u64::from_le_bytes(eight));
        mask |= u64::from(u8x16_bitmask(u8x16_shl(u64x2(word(0), word(1)), bit.leading_zeros()))) << (16 * index);
    }
    mask
}

#[inline(always)]
pub(crate) fn are_zero<const N: usize>(words: &[u64; N]) -> bool {
    const { assert!(N.is_multiple_of(2)) };
    let mut any = u64x2_splat(0);
    for &[low, high] in words.as_chunks().0 {
        any = v128_or(any, u64x2(low, high));
    }
    !v128_any_true(any)
}

#[inline(always)]
pub(crate) fn count_at_most(&[a, b, c, d, e, f, g, h]: &[u32; 8], most: u32) -> usize {
    let most = u32x4_splat(most);
    let passes = i16x8_narrow_i32x4(u32x4_le(u32x4(a, b, c, d), most), u32x4_le(u32x4(e, f, g, h), most));
    u16x8_bitmask(passes).count_ones() as usize
}

#[inline(always)]
pub(crate) fn transposed<const N: usize>(rows: impl Iterator<Item = (usize, u64)>, stride: usize) -> [u64; N] {
    // Only the first half is used, but a length cannot be `N / 2`.
    let mut pairs = [u64x2_splat(0); N];
    for (position, row) in rows {
        let both = u64x2(row, row >> stride);
        for (index, pair) in pairs[..N / 2].iter_mut().enumerate() {
            let bits = v128_and(u64x2_shr(both, (2 * stride * index) as u32), u64x2_splat(1));
            *pair = v128_or(*pair, u64x2_shl(bits, position as u32));
        }
    }
    let mut words = [0; N];
    for (two, &pair) in words.as_chunks_mut().0.iter_mut().zip(&pairs) {
        *two = [u64x2_extract_lane::<0>(pair), u64x2_extract_lane::<1>(pair)];
    }
    words
}
