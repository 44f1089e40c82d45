//! Makes the one file that a download is.

use std::io::{Cursor, Write};

use serde::Deserialize;
use tileloom::Region;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;
use zip::write::SimpleFileOptions;

use crate::fault::{Fault, Result, from_js, to_js};
use crate::opening::file_stem;
use crate::recipe::{NamedFile, Recipe};

/// A whole export is held in memory, more than once.
const MOST_CELLS: i64 = 1 << 20;

/// What to download.
#[derive(Deserialize, Tsify)]
pub struct ExportRequest {
    /// Its world file holds all choices and edits.
    recipe: Recipe,
    /// The ending of a file: `tmx`, `tmj`, `png`, `json`, `csv`, `glb`, `world` or `tileloom`.
    format: String,
    /// x, y, width and height, in cells.
    region: [i64; 4],
}

/// Exports a region, or a whole world as its world file or bundle. Several files come as a zip archive.
#[wasm_bindgen(js_name = exportFile)]
pub fn export_file(request: Ts<ExportRequest>) -> Result<Ts<NamedFile>> {
    let ExportRequest { recipe, format, region: [x, y, width, height] } = from_js(&request)?;
    let mut world = recipe.prepare()?.builder.pool_chunks(1).build()?;
    let stem = file_stem(world.rules().id());
    let path = format!("{stem}.{format}");
    let mut files = match format.as_str() {
        "tileloom" => recipe.files.into_iter().take(1).collect(),
        "world" => {
            let named = recipe.files.into_iter().skip(recipe.is_built_in.into());
            named.chain([NamedFile { path, bytes: recipe.world.unwrap_or_default().into() }]).collect()
        }
        _ if width.saturating_mul(height) > MOST_CELLS => {
            return Err(Fault(format!("a download has at most {MOST_CELLS} cells, such as 1024×1024")));
        }
        _ => {
            let files = tileloom::export::in_memory(&mut world, Region::new(x, y, width, height)?, &path)?;
            Vec::from_iter(files.into_iter().map(|(path, bytes)| NamedFile { path, bytes }))
        }
    };
    if files.len() == 1 {
        return to_js(&files.remove(0));
    }
    to_js(&NamedFile { path: format!("{stem}-{format}.zip"), bytes: zipped(&files).map_err(Fault::new)? })
}

fn zipped(files: &[NamedFile]) -> zip::result::ZipResult<Vec<u8>> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for file in files {
        archive.start_file(&file.path, SimpleFileOptions::default())?;
        archive.write_all(&file.bytes)?;
    }
    Ok(archive.finish()?.into_inner())
}
