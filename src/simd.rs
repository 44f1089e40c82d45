//! Runs hot loops with the widest vector and bit instructions that this processor has.

/// Calls `work`, compiled for each level of processor and chosen at run time. Only code that is
/// inlined into it gains. It holds integer arithmetic alone, so every level gives the same result.
#[inline(always)]
pub(crate) fn dispatch<T>(work: impl FnOnce() -> T) -> T {
    pulp::Arch::new().dispatch(work)
}

/// Like [`dispatch`], for work that names its vector instructions, because the compiler would not find them.
#[inline(always)]
pub(crate) fn dispatch_with<W: pulp::WithSimd>(work: W) -> W::Output {
    pulp::Arch::new().dispatch(work)
}

/// A bit for each of `N` positions that passes a test. `N` is a multiple of 8, and at most 64.
#[inline(always)]
pub(crate) fn mask<const N: usize>(test: impl Fn(usize) -> bool) -> u64 {
    // The compiler makes vector code of this form.
    let mut passes = [0; N];
    for (position, passes) in passes.iter_mut().enumerate() {
        *passes = u8::from(test(position));
    }
    bit_of_each(&passes, 1)
}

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
