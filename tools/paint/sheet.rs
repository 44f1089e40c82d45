//! Lays cells out as sheets and writes them as PNG.

use std::fs;
use std::path::Path;

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ImageResult, Rgba, RgbaImage};

use crate::canvas::{Canvas, PIXELS, centres};

/// Writes one column of `rows` cells, each painted by `cell(row)`.
pub fn fill(path: &Path, rows: u32, cell: impl Fn(u32) -> Canvas) -> ImageResult<()> {
    let mut sheet = RgbaImage::new(PIXELS, rows * PIXELS);
    for row in 0..rows {
        place(&mut sheet, 0, row, &cell(row));
    }
    save(path, &sheet)
}

/// Writes a column for each corner mask, painted by `cell(mask, row)`.
///
/// Masks 0 and 15 have no edge, and their columns stay empty.
pub fn edges(path: &Path, rows: u32, cell: impl Fn(u32, u32) -> Canvas) -> ImageResult<()> {
    let mut sheet = RgbaImage::new(16 * PIXELS, rows * PIXELS);
    for row in 0..rows {
        for mask in 1..15 {
            place(&mut sheet, mask, row, &cell(mask, row));
        }
    }
    save(path, &sheet)
}

fn place(sheet: &mut RgbaImage, column: u32, row: u32, cell: &Canvas) {
    for p in centres() {
        let (x, y) = (column * PIXELS + p.x as u32, row * PIXELS + p.y as u32);
        sheet.put_pixel(x, y, Rgba(cell.at(p).bytes()));
    }
}

fn save(path: &Path, sheet: &RgbaImage) -> ImageResult<()> {
    let mut png = Vec::new();
    // Flat colours and repeated frames compress best unfiltered.
    let encoder = PngEncoder::new_with_quality(&mut png, CompressionType::Best, FilterType::NoFilter);
    sheet.write_with_encoder(encoder)?;
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    fs::write(path, png)?;
    println!("{}", path.display());
    Ok(())
}
