//! Tells any engine what to draw: an atlas of sprites, and lists of where they go.

mod atlas;
mod list;
mod packing;

pub use atlas::{Atlas, Sprite};
pub use list::DrawItem;
pub use packing::{AtlasFrame, AtlasPage};
