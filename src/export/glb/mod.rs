//! Writes a region in 3D, as binary glTF: `nodes` lays out the scene, `shades` groups the tints of its instances,
//! `meshes` and `materials` translate what it shows, and `document` holds the file.

mod document;
mod materials;
mod meshes;
mod nodes;
mod shades;

use std::path::Path;

use nodes::Nodes;

use super::error::{Interruption, at_most};
use super::output::Output;
use super::{ExportError, Exporter, Report};
use crate::{CHUNK_SIDE, Region, Scene, World};

/// The file is put together in memory, and an engine has to open it.
const MAX_CELLS: u64 = 1 << 18;
/// Further from the origin, an `f32` would open cracks between pieces.
const MAX_SIDE_CELLS: u64 = 4096;
const MAX_LAND_PIXELS: u64 = 1 << 28;
const USUAL_SCALE: u32 = 16;
/// The texture of a part then has 4,096 pixels a side, which any device takes.
const MAX_SCALE: u32 = 64;
/// Parts are made of whole chunks, so that none is generated twice.
const PART_CELLS: i64 = 2 * CHUNK_SIDE as i64;

/// How [`Exporter::write_glb`] writes a region. Start from the default, and set what should differ.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct GlbOptions {
    /// The pixels to a cell in the land's textures, from 1 to 64. Left out, it is 16.
    pub scale: Option<u32>,
}

impl Exporter {
    /// Generates a region and writes it to `path` as binary glTF, in the world's present theme.
    ///
    /// Each model is there once, with a node for each of its instances. Lengths are in the units of the pack's own
    /// meshes, and the origin is the top left corner of the region's first cell, at the height of the sea's shore.
    /// `progress` is told the share that is done, from 0 to 1.
    ///
    /// # Errors
    ///
    /// [`ExportError::Scale`] for a scale outside 1 to 64; [`ExportError::Limit`] for more than 2¹⁸ cells, 4,096 cells
    /// a side, 2²⁸ pixels of land or 2²¹ instances; and [those of any export with art](super#errors).
    pub fn write_glb(
        &self,
        world: &mut World,
        region: Region,
        path: &Path,
        options: GlbOptions,
        mut progress: impl FnMut(f64),
    ) -> Result<Report, ExportError> {
        let scale = options.scale.unwrap_or(USUAL_SCALE);
        check_size(region, scale)?;
        let mut output = Output::of_art(self, world, path)?;
        let claim = output.claim_main()?;
        output.stage(claim, |file| {
            let scene = Scene::new(world).map_err(Interruption::by)?.with_ground_pixels(scale);
            let mut nodes = Nodes::new(&scene, world.rules().clone(), region);
            let parts = parts(region);
            for (done, &part) in (1..).zip(&parts) {
                let map = world.generate(part).map_err(Interruption::by)?;
                nodes.add(part, scene.of_map(&map))?;
                progress(f64::from(done) / parts.len() as f64);
            }
            nodes.finish()?.write(file)
        })?;
        output.commit_unless_interrupted(world)
    }
}

fn check_size(region: Region, scale: u32) -> Result<(), ExportError> {
    if !(1..=MAX_SCALE).contains(&scale) {
        return Err(ExportError::Scale { scale, most: MAX_SCALE });
    }
    let cells = u64::from(region.width()) * u64::from(region.height());
    at_most("cells in 3D", cells, MAX_CELLS)?;
    at_most("cells along a side in 3D", region.width().max(region.height()).into(), MAX_SIDE_CELLS)?;
    at_most("pixels of land", cells * u64::from(scale * scale), MAX_LAND_PIXELS)
}

/// Cuts a region at the multiples of [`PART_CELLS`], row by row.
fn parts(region: Region) -> Vec<Region> {
    let spans = |first: i32, last: i32| {
        let (first, end) = (i64::from(first), i64::from(last) + 1);
        let cuts = (first - first.rem_euclid(PART_CELLS)..end).step_by(PART_CELLS as usize);
        cuts.map(move |cut| cut.max(first)..(cut + PART_CELLS).min(end))
    };
    let mut parts = Vec::new();
    for rows in spans(region.first().y, region.last().y) {
        for columns in spans(region.first().x, region.last().x) {
            parts.extend(Region::new(columns.start, rows.start, columns.end - columns.start, rows.end - rows.start));
        }
    }
    parts
}
