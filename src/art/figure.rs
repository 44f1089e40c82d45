//! Adds the walker's pictures, which are the same in every pack, to a pack's art.

use image::imageops::{FilterType, crop_imm, resize};

use super::jitter::PIVOT;
use super::{Art, decode, resample};

/// Four frames of a stride, for each of the facings south, north, west and east, stacked downward.
const SHEET: &[u8] = include_bytes!("../../assets/figure.svg");
pub(crate) const STRIDE_FRAMES: u32 = 4;
const FRAMES: u32 = 4 * STRIDE_FRAMES;
/// In the sheet's pixels: a frame's size, the place of its feet, and the side of a cell.
const FRAME: [u32; 2] = [64, 80];
const FEET: [f64; 2] = [32.0, 70.0];
const CELL: f64 = 60.0;

impl Art {
    /// The walker's look comes last. Its feet are at the [`PIVOT`] of its cell.
    pub fn with_figure(mut self) -> Self {
        let sheet = decode::image("figure.svg", SHEET).unwrap_or_default();
        let [along, down] = self.shape.steps();
        let scale = (along[0] * down[1] - along[1] * down[0]).sqrt() / CELL;
        let [width, height] = FRAME.map(|pixels| (f64::from(pixels) * scale).ceil() as u32);
        let frame = |index| {
            resize(&*crop_imm(&sheet, 0, index * FRAME[1], FRAME[0], FRAME[1]), width, height, FilterType::Triangle)
        };
        let (pictures, pivot): (Vec<_>, _) =
            ((0..FRAMES).map(frame).collect(), self.shape.to_pixels(PIVOT.map(f64::from)));
        let fitting = resample::Fitting::new(
            self.shape,
            [0, 1].map(|axis| (pivot[axis] - FEET[axis] * scale).round() as i32),
            &pictures,
        );
        self.add_look(&fitting, &pictures, 0.0);
        self
    }
}
