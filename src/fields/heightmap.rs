//! A grey image that replaces the elevation, and how it blends into the fields around it.

use std::path::PathBuf;
use std::sync::Arc;

use crate::grid::Cell;

/// The world's own elevation returns within this share of the image's longer side, and no fewer cells than this.
const BLEND: (f64, f64) = (0.25, 64.0);

/// Why a height map cannot be made.
#[derive(Debug, thiserror::Error, miette::Diagnostic)]
#[non_exhaustive]
pub enum HeightmapError {
    /// The image cannot be read or decoded.
    #[error("cannot read the height map `{}`: {cause}", path.display())]
    #[non_exhaustive]
    Read {
        /// The image.
        path: PathBuf,
        /// What went wrong.
        cause: String,
    },
    /// The samples do not fill whole rows.
    #[error("{samples} samples do not make rows of {width}")]
    #[non_exhaustive]
    Shape {
        /// The width given.
        width: u32,
        /// The number of samples given.
        samples: usize,
    },
    /// The scale is outside [`Heightmap::SCALES`].
    #[error("a height map cannot have {0} cells to a pixel; the limit is {least} to {most}", least = Heightmap::SCALES.start(), most = Heightmap::SCALES.end())]
    Scale(f64),
}

/// An image that replaces the field `elevation`. Black is -1 and white is 1.
///
/// Where it is transparent, and in a band around it, the world's own elevation shows.
#[derive(Clone, PartialEq)]
pub struct Heightmap {
    pub(crate) size: [u32; 2],
    /// Height and opacity, row by row.
    pub(crate) samples: Arc<[[u16; 2]]>,
    pub(crate) centre: Cell,
    pub(crate) cells_per_pixel: f64,
    pub(crate) file: Option<PathBuf>,
    /// Whether `file` is a path on the disk, and not in other [`Files`](crate::Files).
    pub(crate) is_on_disk: bool,
}

impl std::fmt::Debug for Heightmap {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Heightmap").field("size", &self.size).field("file", &self.file).finish_non_exhaustive()
    }
}

impl Heightmap {
    /// The cells to a pixel that it can have.
    pub const SCALES: std::ops::RangeInclusive<f64> = 0.0625..=4096.0;
    /// One pixel for each point at which fields are sampled.
    pub const DEFAULT_SCALE: f64 = super::NODE_STEP as f64;

    /// From heights in rows of `width`, centred on the origin. A world file can only refer to one that was loaded.
    pub fn new(width: u32, heights: &[u16]) -> Result<Self, HeightmapError> {
        Self::with_opacity(width, heights.iter().map(|&height| [height, u16::MAX]).collect())
    }

    pub(crate) fn with_opacity(width: u32, samples: Arc<[[u16; 2]]>) -> Result<Self, HeightmapError> {
        let rows = samples
            .len()
            .checked_div(width as usize)
            .filter(|rows| *rows > 0 && rows * width as usize == samples.len());
        let rows = rows
            .and_then(|rows| rows.try_into().ok())
            .ok_or(HeightmapError::Shape { width, samples: samples.len() })?;
        Ok(Self {
            size: [width, rows],
            samples,
            centre: Cell::default(),
            cells_per_pixel: Self::DEFAULT_SCALE,
            file: None,
            is_on_disk: false,
        })
    }

    /// Puts its middle on `centre`, with `cells_per_pixel` cells to a pixel.
    pub fn placed(self, centre: Cell, cells_per_pixel: f64) -> Result<Self, HeightmapError> {
        match Self::SCALES.contains(&cells_per_pixel) {
            true => Ok(Self { centre, cells_per_pixel, ..self }),
            false => Err(HeightmapError::Scale(cells_per_pixel)),
        }
    }

    /// The image that it was loaded from.
    pub fn file(&self) -> Option<&std::path::Path> {
        self.file.as_deref()
    }

    fn blend_cells(&self) -> f64 {
        (f64::from(self.size[0].max(self.size[1])) * self.cells_per_pixel * BLEND.0).max(BLEND.1)
    }

    /// Whether it may change the rectangle between two places, which count cells from its middle.
    pub(super) fn reaches(&self, [first, last]: [[f64; 2]; 2]) -> bool {
        (0..2).all(|axis| {
            first[axis].max(-last[axis]) <= f64::from(self.size[axis]) * self.cells_per_pixel / 2.0 + self.blend_cells()
        })
    }

    /// Its cover of such a place, from 0 to 1, and its height there times that.
    pub(super) fn at(&self, place: [f64; 2]) -> [f64; 2] {
        let [(x, past_x), (y, past_y)] = [0, 1].map(|axis| {
            let (side, pixels) = (f64::from(self.size[axis]), place[axis] / self.cells_per_pixel);
            ((pixels + (side - 1.0) / 2.0).clamp(0.0, side - 1.0), (pixels.abs() - side / 2.0).max(0.0))
        });
        // Noise narrows the band here and there, or a coast in it would be as straight as the image's edge.
        let (shift, cell) =
            ((self.blend_cells() as u32).ilog2().min(9), Cell::new(place[0] as i32 >> 1, place[1] as i32 >> 1));
        let band = self.blend_cells()
            * (0.75 + 0.5 * super::wiggle(shift - 1, 3, cell) + 0.15 * super::wiggle(shift - 3, 4, cell))
                .clamp(0.5, 1.0);
        let near = (1.0 - (past_x * past_x + past_y * past_y).sqrt() * self.cells_per_pixel / band).max(0.0);
        let mut sum = [0.0; 2];
        for (row, down) in [(y.floor(), 1.0 - y.fract()), (y.ceil(), y.fract())] {
            for (column, across) in [(x.floor(), 1.0 - x.fract()), (x.ceil(), x.fract())] {
                let sample = self.samples[row as usize * self.size[0] as usize + column as usize];
                let [height, opacity] = sample.map(|part| f64::from(part) / f64::from(u16::MAX));
                let cover = down * across * opacity;
                sum = [sum[0] + cover, sum[1] + cover * (2.0 * height - 1.0)];
            }
        }
        sum.map(|part| part * near * near * (3.0 - 2.0 * near))
    }
}
