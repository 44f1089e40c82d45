//! The plugin's tests. Those that are ignored need a graphics adapter or a display, and `check` runs them too.

mod examples;
mod frozen;
mod meshes;
mod opening;
mod pictures;
mod streaming;
mod support;
#[cfg(feature = "3d")]
mod three_d;
