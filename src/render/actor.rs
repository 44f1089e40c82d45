//! A game's own sprite, which the renderer sorts among those of the world.

use image::RgbaImage;
use image::imageops::{FilterType, crop_imm, resize};

use super::RenderError;
use crate::art::{Art, PIVOT};
use crate::images;

const MAX_FRAMES: u32 = 64;
const MAX_SIDE_CELLS: f64 = 4.0;

/// The pictures of a figure, such as the player, that walks behind the world's trees and in front of them.
///
/// Give it to [`Renderer::with_actor`](crate::Renderer::with_actor), and move it with
/// [`Renderer::place_actor`](crate::Renderer::place_actor).
#[derive(Clone, Debug)]
pub struct Actor {
    frames: Vec<RgbaImage>,
    feet: [f64; 2],
    cell_pixels: f64,
}

/// Where an [`Actor`] stands, and how it looks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Pose {
    /// In cells.
    pub feet: [f64; 2],
    pub frame: u32,
}

impl Actor {
    /// From the bytes of an image file called `name`, with 1 to 64 `frames` stacked downward.
    ///
    /// `feet` is the point of a frame that stands on the ground, and `cell_pixels` the side of a cell. Both are in the
    /// image's pixels. A frame may be up to 4 cells wide and high.
    pub fn from_sheet(
        name: &str,
        bytes: &[u8],
        frames: u32,
        feet: [f64; 2],
        cell_pixels: f64,
    ) -> Result<Self, RenderError> {
        let refuse = |reason: String| RenderError::Actor { reason };
        let sheet = images::decode(name, bytes).map_err(refuse)?;
        if !(1..=MAX_FRAMES).contains(&frames) || !sheet.height().is_multiple_of(frames) {
            return Err(refuse(format!(
                "{} rows of pixels do not make {frames} frames; the limit is 1 to {MAX_FRAMES}",
                sheet.height()
            )));
        }
        let [width, height] = [sheet.width(), sheet.height() / frames];
        if !cell_pixels.is_finite() || f64::from(width.max(height)) > MAX_SIDE_CELLS * cell_pixels {
            return Err(refuse(format!(
                "a frame of {width}×{height} pixels has to fit in {MAX_SIDE_CELLS} cells of {cell_pixels}"
            )));
        }
        if !(0.0..=f64::from(width)).contains(&feet[0]) || !(0.0..=f64::from(height)).contains(&feet[1]) {
            return Err(refuse(format!("its feet lie outside a frame of {width}×{height} pixels")));
        }
        let frames = (0..frames).map(|frame| crop_imm(&sheet, 0, frame * height, width, height).to_image()).collect();
        Ok(Self { frames, feet, cell_pixels })
    }

    pub(super) fn frame_count(&self) -> u32 {
        self.frames.len() as u32
    }

    /// Makes it the last variant of the art, with its feet at the [`PIVOT`] of its cell.
    pub(super) fn add_to(&self, art: &mut Art) {
        let [along, down] = art.shape.steps();
        let scale = (along[0] * down[1] - along[1] * down[0]).sqrt() / self.cell_pixels;
        let scaled = |frame: &RgbaImage| {
            let [width, height] =
                [frame.width(), frame.height()].map(|pixels| (f64::from(pixels) * scale).ceil() as u32);
            resize(frame, width, height, FilterType::Triangle)
        };
        let pivot = art.shape.to_pixels(PIVOT.map(f64::from));
        let corner = [0, 1].map(|axis| (pivot[axis] - self.feet[axis] * scale).round() as i32);
        art.add_sprite(corner, &Vec::from_iter(self.frames.iter().map(scaled)));
    }
}
