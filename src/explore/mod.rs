//! Steers a view over a world, and edits the world through it, with no window.
//!
//! The window and the browser's viewer share this. It is no API for games, and may change in any release.

mod editor;
mod flight;
mod keys;
pub(crate) mod landing;
mod marks;
mod obstacles;
mod orbit;
mod perspective;
mod pilot;
mod rig;
mod tour;
mod walker;

pub use editor::{Editor, Tool};
pub use flight::Flight3d;
pub use keys::Keys;
pub use marks::Marks;
pub use perspective::Perspective;
pub use pilot::Pilot;
pub use walker::Walker;
