//! The WebAssembly module of the npm package `tileloom`.
//!
//! Only the classes in `js/` call it. They check each number and type first, and are documented for users. Plain
//! objects cross as JSON, and tiles, draw lists and pixels as typed arrays.

mod atlas;
mod edits;
mod pack;
mod places;
mod tiles;
mod world;

use miette::Diagnostic;
use tileloom::Region;
use wasm_bindgen::prelude::*;

type Result<T, E = JsError> = std::result::Result<T, E>;

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}

/// An `Error` with tileloom's message, and its advice on a second line.
fn explain(error: impl Diagnostic) -> JsError {
    JsError::new(&error.help().map_or_else(|| error.to_string(), |help| format!("{error}\n{help}")))
}

/// A region as JavaScript gives and takes it.
#[derive(serde::Deserialize, serde::Serialize)]
struct Rect {
    x: i64,
    y: i64,
    width: i64,
    height: i64,
}

impl Rect {
    fn parse(json: &str) -> Result<Region> {
        serde_json::from_str::<Self>(json)?.region()
    }

    fn region(&self) -> Result<Region> {
        Ok(Region::new(self.x, self.y, self.width, self.height)?)
    }

    fn list(regions: Vec<Region>) -> Result<String> {
        let rect = |region: Region| Self {
            x: region.first().x.into(),
            y: region.first().y.into(),
            width: region.width().into(),
            height: region.height().into(),
        };
        Ok(serde_json::to_string(&Vec::from_iter(regions.into_iter().map(rect)))?)
    }
}
