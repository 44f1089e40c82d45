//! tileloom as a C library. `include/tileloom.h` is generated from this crate, and README.md is its guide.
//!
//! Only `pointers` has `unsafe` blocks. The other modules use that word only to export their functions.

#[cfg(panic = "abort")]
compile_error!("a panic must unwind to become an error code, so build with `panic = \"unwind\"`");

// Each module uses only those listed above it.
mod status;

mod pointers;

mod handles;

mod geometry;

mod pack;

mod world;

mod tiles;

mod stream;

mod atlas;

mod places;

mod edits;

#[cfg(test)]
mod tests;

/// Rises whenever a struct or a function changes, so that programs built for another value must be built again.
pub const ABI: u32 = 1;

/// The `TL_ABI` of the library that is loaded.
#[unsafe(no_mangle)]
pub extern "C" fn tl_abi() -> u32 {
    ABI
}
