//! Runs hot loops with the widest vector and bit instructions that this processor has.

/// Calls `work`, compiled for each level of processor and chosen at run time. Only code that is
/// inlined into it gains. It holds integer arithmetic alone, so every level gives the same result.
#[inline(always)]
pub(crate) fn dispatch<T>(work: impl FnOnce() -> T) -> T {
    pulp::Arch::new().dispatch(work)
}
