//! Lists the ways in which an image can be cut into tiles.

use crate::grid::{Form, Grid};
use crate::import::draft::{Picture, Place};
use crate::import::tiled::Tileset;
use crate::import::tree::Document;

/// The sides of the tiles that are looked for.
const SIDES: std::ops::RangeInclusive<u32> = 4..=512;
/// The margins and spacings that sheets commonly have.
const GAPS: [[u32; 2]; 6] = [[0, 0], [0, 1], [1, 1], [0, 2], [1, 2], [2, 2]];
/// These are tried even if the image has a strip left over.
const USUAL_SIDES: [u32; 3] = [16, 32, 48];

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Cutting {
    pub tile_size: [u32; 2],
    pub margin: u32,
    pub spacing: u32,
}

impl Cutting {
    pub fn plain(tile_size: [u32; 2]) -> Self {
        Self { tile_size, margin: 0, spacing: 0 }
    }

    /// Those that leave nothing over, and then the likeliest others. Tiles are square unless their size is given.
    pub fn all(image_size: [u32; 2], tile_size: Option<[u32; 2]>) -> Vec<Self> {
        let sizes = tile_size.map_or_else(|| SIDES.rev().map(|side| [side; 2]).collect(), |size| vec![size]);
        let with_gaps = |[margin, spacing]: [u32; 2]| sizes.iter().map(move |&tile_size| Self { tile_size, margin, spacing });
        let mut all = Vec::from_iter(GAPS.into_iter().flat_map(with_gaps).filter(|own| own.fits(image_size)));
        let others = tile_size.map_or_else(|| USUAL_SIDES.map(|side| [side; 2]).to_vec(), |size| vec![size]);
        all.extend(others.into_iter().map(Self::plain).filter(|own| !own.fits(image_size)));
        all
    }

    pub fn fits(self, image_size: [u32; 2]) -> bool {
        (0..2).all(|axis| {
            let room = (image_size[axis] + self.spacing).saturating_sub(2 * self.margin);
            room > 0 && room.is_multiple_of(self.tile_size[axis] + self.spacing)
        })
    }

    pub fn tileset(self, document: &Document, sheet: Picture) -> Tileset {
        Tileset {
            name: document.path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            place: Place::of(document, &document.root),
            file: None,
            first_gid: 1,
            tile_size: self.tile_size,
            margin: self.margin,
            spacing: self.spacing,
            offset: [0; 2],
            sheet: Some(sheet),
            size_warning: None,
            shape: Grid { pixels: self.tile_size, form: Form::Square },
            tiles: Default::default(),
            wangsets: Vec::new(),
        }
    }
}
