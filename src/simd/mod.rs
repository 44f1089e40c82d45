//! Runs hot loops with the widest vector and bit instructions that this processor has.

#[cfg_attr(all(target_arch = "wasm32", target_feature = "simd128"), path = "wasm.rs")]
mod portable;

pub(crate) use portable::{are_zero, bit_of_each, count_at_most, transposed};

/// Calls `work`, compiled for each level of processor and chosen at run time. Only code that is
/// inlined into it gains. It holds integer arithmetic alone, so every level gives the same result.
#[inline(always)]
pub(crate) fn dispatch<T>(work: impl FnOnce() -> T) -> T {
    dispatch_with(work)
}

/// Like [`dispatch`], for work that names its vector instructions, because the compiler would not find them.
#[inline(always)]
pub(crate) fn dispatch_with<W: pulp::WithSimd>(work: W) -> W::Output {
    // A WebAssembly module loads only if its host has all its instructions, so it holds just the level it is built for.
    cfg_select! {
        all(target_arch = "wasm32", target_feature = "simd128") => {
            pulp::Simd::vectorize(pulp::wasm::Simd128::try_new().expect("it is built for SIMD"), work)
        }
        target_arch = "wasm32" => pulp::Simd::vectorize(pulp::Scalar, work),
        _ => pulp::Arch::new().dispatch(work),
    }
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
