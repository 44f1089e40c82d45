//! The part of the browser's viewer that runs as WebAssembly. The page in `page/` calls it.
//!
//! The page's thread has a [`Viewer`], which only ever opens bundles. What takes seconds, [`open_files`] and
//! [`export_file`], runs in a worker.

// Each module uses only those listed above it.
mod fault;

mod recipe;

mod dropped;

mod saved;

mod opening;

mod exporting;

mod screen;

mod flat;

mod viewer;

pub use exporting::export_file;
pub use opening::open_files;
pub use screen::Screen;
pub use viewer::Viewer;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}
