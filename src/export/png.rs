//! A region in, a picture of it out. It is drawn on the CPU in strips, so memory stays small.

use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use super::{ExportError, Interruption, write_atomically};
use crate::art::{Art, Painter};
use crate::{CHUNK_SIDE, Region, World};

const MAX_SIDE_PIXELS: u64 = 1 << 17;
const MAX_SCALE: u32 = 256;
/// A picture whose scale is left open stays within this, if one pixel a cell allows.
const USUAL_SIDE_PIXELS: u32 = 4096;
const STRIP_PIXELS: u32 = 1 << 23;

/// How to draw a region.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct PngOptions {
    /// Pixels to a cell. Left out, it is the art's own size, halved until the picture is at most 4,096 pixels a side.
    pub scale: Option<u32>,
}

/// Generates a region and writes a picture of it. `progress` is told the share that is done, from 0 to 1.
pub fn write_png(
    world: &mut World,
    region: Region,
    path: &Path,
    options: PngOptions,
    mut progress: impl FnMut(f64),
) -> Result<(), ExportError> {
    let mut halved =
        std::iter::successors(Some(world.rules().0.cell_pixels), |scale| (*scale > 1).then_some(scale / 2));
    let fitting = halved.find(|scale| region.width().max(region.height()) <= USUAL_SIDE_PIXELS / scale);
    let scale = options.scale.or(fitting).unwrap_or(1);
    if !(1..=MAX_SCALE).contains(&scale) {
        return Err(ExportError::Scale { scale, most: MAX_SCALE });
    }
    let [width, height] = [region.width(), region.height()].map(|cells| u64::from(cells) * u64::from(scale));
    if width.max(height) > MAX_SIDE_PIXELS {
        return Err(ExportError::TooLarge { width, height, most: MAX_SIDE_PIXELS });
    }
    let painter = Painter::new(Arc::new(Art::load(&world.rules().0, world.skins())?), scale);
    let strip_rows = (STRIP_PIXELS / (width as u32 * scale)).clamp(1, 8 * CHUNK_SIDE as u32);
    encode(path, [width as u32, height as u32], |pixels| {
        for top in (0..region.height()).step_by(strip_rows as usize) {
            let strip = region.rows(top, strip_rows);
            let map = world.generate(painter.sources(strip)).map_err(Interruption::World)?;
            let tile = |cell, layer| map.tile(cell).map(|stack| stack.plane(layer));
            write_opaque(pixels, &painter.paint(world.settings(), strip, true, tile))?;
            progress(f64::from(top + strip.height()) / f64::from(region.height()));
        }
        Ok(())
    })
}

/// Writes opaque RGBA pixels, row by row, as a PNG of this size.
pub fn write_image(path: &Path, size: [u32; 2], rgba: &[u8]) -> Result<(), ExportError> {
    encode(path, size, |pixels| Ok(write_opaque(pixels, rgba)?))
}

fn write_opaque(pixels: &mut dyn Write, rgba: &[u8]) -> std::io::Result<()> {
    rgba.chunks(1 << 16).try_for_each(|run| {
        pixels.write_all(run.as_chunks().0.iter().map(|&[r, g, b, _]| [r, g, b]).collect::<Vec<_>>().as_flattened())
    })
}

fn encode(
    path: &Path,
    [width, height]: [u32; 2],
    rows: impl FnOnce(&mut dyn Write) -> Result<(), Interruption>,
) -> Result<(), ExportError> {
    write_atomically(path, |file| {
        let mut encoder = png::Encoder::new(file, width, height);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        let mut pixels = writer.stream_writer()?;
        rows(&mut pixels)?;
        pixels.finish()?;
        Ok(writer.finish()?)
    })
}
