//! Writes a picture of a region. It is drawn on the CPU in strips, so memory stays small.

use std::io::Write;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use image::RgbaImage;

use super::error::Interruption;
use super::output::{Claim, Output};
use super::{ExportError, Exporter, Report};
use crate::art::{Art, Canvas, Layout, Painter};
use crate::images::straightened;
use crate::{CHUNK_SIDE, Map, Region, World, WorldError};

const MAX_SIDE_PIXELS: u64 = 1 << 17;
const MAX_SCALE: u32 = 256;
/// A picture whose scale is left open stays within this, if one pixel a cell allows.
const USUAL_SIDE_PIXELS: u32 = 4096;
const STRIP_PIXELS: u32 = 1 << 23;
/// At the default level, the atlases of a small map take longer than all the rest of its export.
pub(super) const ATLAS_DEFLATE: png::DeflateCompression = png::DeflateCompression::Level(2);

/// How [`Exporter::write_png`] draws a region. Start from the default, and set what should differ.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct PngOptions {
    /// The width of a cell in pixels, from 1 to 256. Left out, it is the art's own, halved until the picture is at
    /// most 4,096 pixels a side.
    pub scale: Option<u32>,
    /// Draw only what Tiled can: no shading, no jitter, and no sprites that reach in from outside the region.
    pub flat: bool,
}

impl Exporter {
    /// Generates a region and writes a picture of it to `path`, as an RGBA PNG in the world's present theme.
    ///
    /// It is transparent where no tile has art. An isometric picture never has sprites that reach in from outside.
    /// `progress` is told the share that is done, from 0 to 1.
    ///
    /// # Errors
    ///
    /// [`ExportError::Scale`] for a scale outside 1 to 256, [`ExportError::TooLarge`] for a picture of more than
    /// 131,072 pixels a side, and [those of any export with art](super#errors).
    pub fn write_png(
        &self,
        world: &mut World,
        region: Region,
        path: &Path,
        options: PngOptions,
        progress: impl FnMut(f64),
    ) -> Result<Report, ExportError> {
        write_region(Output::of_art(self, world, path)?, world, region, options, progress)
    }

    /// Writes pixels that show a world, such as those of an `Offscreen`, to `path` as an RGB PNG.
    ///
    /// `size` is the width and height. `rgba` has four bytes for each pixel, row by row from the top, and its alpha is
    /// dropped. `world` only tells which files to spare, and which images the picture holds.
    ///
    /// # Errors
    ///
    /// [`ExportError::Write`] if the pixels do not fit the size, and [those of any export with art](super#errors).
    pub fn write_screenshot(
        &self,
        world: &World,
        path: &Path,
        size: [u32; 2],
        rgba: &[u8],
    ) -> Result<Report, ExportError> {
        write_opaque(Output::of_art(self, world, path)?, size, rgba)
    }
}

fn write_region(
    mut output: Output,
    world: &mut World,
    region: Region,
    options: PngOptions,
    mut progress: impl FnMut(f64),
) -> Result<Report, ExportError> {
    let claim = output.claim_main()?;
    let art = Arc::new(Art::load(world.rules(), &world.themes.chosen)?);
    let scale = choose_scale(&art, region, options)?;
    let painter = Painter::as_drawn(art, scale);
    let layout = painter.layout(region);
    let [width, height] = layout.size();
    if width.max(height) > MAX_SIDE_PIXELS {
        return Err(ExportError::TooLarge { width, height, most: MAX_SIDE_PIXELS });
    }
    let row_pixels = layout.pitch()[1].max(1) as u32;
    let strip_rows = (STRIP_PIXELS / (width as u32 * row_pixels)).clamp(1, 8 * CHUNK_SIDE as u32);
    let layer_by_layer = painter.art.is_layer_by_layer(options.flat);
    encode(&mut output, claim, [width as u32, height as u32], (png::ColorType::Rgba, Default::default()), |pixels| {
        // A row of an isometric picture crosses the whole region, so that is generated only once.
        let whole =
            painter.shape.is_isometric().then(|| world.generate(region)).transpose().map_err(Interruption::by)?;
        for top in (0..height as u32).step_by((strip_rows * row_pixels) as usize) {
            let rows = top..(top + strip_rows * row_pixels).min(height as u32);
            let map = match &whole {
                Some(whole) => whole,
                None => {
                    let first = (top / row_pixels).min(region.height() - 1);
                    let cell_rows = first..(first + strip_rows).min(region.height());
                    &generate_strip(world, &painter, layout, cell_rows).map_err(Interruption::by)?
                }
            };
            let plane =
                |cell, plane| Some(map.tile(cell).filter(|_| !options.flat || layout.contains(cell))?.plane(plane));
            progress(f64::from(rows.end) / height as f64);
            let canvas = Canvas {
                region,
                rows,
                cells: map.region(),
                layer_by_layer,
                shaded: !options.flat,
                jittered: !options.flat,
            };
            pixels.write_all(&straightened(painter.paint(world.settings(), &canvas, plane)))?;
        }
        Ok(())
    })?;
    output.commit_unless_interrupted(world)
}

fn choose_scale(art: &Art, region: Region, options: PngOptions) -> Result<u32, ExportError> {
    let mut halved = std::iter::successors(Some(art.shape.pixels[0]), |scale| (*scale > 1).then_some(scale / 2));
    let fitting = halved.find(|scale| region.width().max(region.height()) <= USUAL_SIDE_PIXELS / scale);
    let scale = options.scale.or(fitting).unwrap_or(1);
    if (1..=MAX_SCALE).contains(&scale) { Ok(scale) } else { Err(ExportError::Scale { scale, most: MAX_SCALE }) }
}

/// These rows of cells, and all the cells whose art may reach into them.
fn generate_strip(world: &mut World, painter: &Painter, layout: Layout, rows: Range<u32>) -> Result<Map, WorldError> {
    // Hexes reach into the rows beside their own.
    let reach = painter.art.reach.map(|cells| cells + u32::from(painter.shape.slant().is_some()));
    world.generate(layout.around(rows)?.grown(reach))
}

pub(super) fn write_opaque(mut output: Output, size: [u32; 2], rgba: &[u8]) -> Result<Report, ExportError> {
    let opaque: Vec<_> = rgba.as_chunks().0.iter().map(|&[r, g, b, _]| [r, g, b]).collect();
    let claim = output.claim_main()?;
    encode(&mut output, claim, size, (png::ColorType::Rgb, Default::default()), |pixels| {
        Ok(pixels.write_all(opaque.as_flattened())?)
    })?;
    output.commit()
}

pub(super) fn stage_premultiplied(output: &mut Output, claim: Claim, image: RgbaImage) -> Result<(), ExportError> {
    stage_straight(output, claim, image.dimensions().into(), &straightened(image))
}

pub(super) fn stage_straight(
    output: &mut Output,
    claim: Claim,
    size: [u32; 2],
    rgba: &[u8],
) -> Result<(), ExportError> {
    encode(output, claim, size, (png::ColorType::Rgba, ATLAS_DEFLATE), |pixels| Ok(pixels.write_all(rgba)?))
}

fn encode(
    output: &mut Output,
    claim: Claim,
    [width, height]: [u32; 2],
    (color, deflate): (png::ColorType, png::DeflateCompression),
    rows: impl FnOnce(&mut dyn Write) -> Result<(), Interruption>,
) -> Result<(), ExportError> {
    output.stage(claim, |file| {
        let mut encoder = png::Encoder::new(file, width, height);
        encoder.set_color(color);
        encoder.set_deflate_compression(deflate);
        let mut writer = encoder.write_header()?;
        let mut pixels = writer.stream_writer()?;
        rows(&mut pixels)?;
        pixels.finish()?;
        Ok(writer.finish()?)
    })
}
