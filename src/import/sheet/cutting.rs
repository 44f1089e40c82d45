//! Lists the ways in which an image can be cut into tiles, and tells how likely each is.

use image::RgbaImage;

use crate::grid::{Form, Grid};
use crate::import::draft::{Picture, Place};
use crate::import::edges::swatch::distance;
use crate::import::tiled::Tileset;
use crate::import::tree::Document;

/// The sides of the tiles that are looked for.
const SIDES: std::ops::RangeInclusive<u32> = 4..=512;
/// The margins and spacings that sheets commonly have.
const GAPS: [[u32; 2]; 6] = [[0, 0], [0, 1], [1, 1], [0, 2], [1, 2], [2, 2]];
/// These are tried even if the image has a strip left over.
const USUAL_SIDES: [u32; 3] = [16, 32, 48];

#[derive(Clone, Copy)]
pub(super) struct Cutting {
    pub tile_size: [u32; 2],
    pub margin: u32,
    pub spacing: u32,
}

impl Cutting {
    fn plain(tile_size: [u32; 2]) -> Self {
        Self { tile_size, margin: 0, spacing: 0 }
    }

    /// Those that leave nothing over, and then the likeliest others. Tiles are square unless their size is given.
    pub fn all(image: &RgbaImage, tile_size: Option<[u32; 2]>) -> Vec<Self> {
        let sizes = tile_size.map_or_else(|| SIDES.rev().map(|side| [side; 2]).collect(), |size| vec![size]);
        let with_gaps =
            |[margin, spacing]: [u32; 2]| sizes.iter().map(move |&tile_size| Self { tile_size, margin, spacing });
        let fitting = GAPS.into_iter().flat_map(with_gaps).filter(|own| own.fits(image));
        let mut all = Vec::from_iter(fitting.filter(|own| own.spacing == 0 || own.has_gaps(image)));
        let others = tile_size.map_or_else(|| USUAL_SIDES.map(|side| [side; 2]).to_vec(), |size| vec![size]);
        all.extend(others.into_iter().map(Self::plain).filter(|own| !own.fits(image)));
        all
    }

    fn pitch(self) -> [u32; 2] {
        self.tile_size.map(|side| side + self.spacing)
    }

    /// The last tile may have a gap after it in place of the margin.
    fn fits(self, image: &RgbaImage) -> bool {
        [image.width(), image.height()].into_iter().zip(self.pitch()).all(|(length, pitch)| {
            let rooms = [(length + self.spacing).saturating_sub(2 * self.margin), length.saturating_sub(self.margin)];
            rooms.into_iter().any(|room| room > 0 && room.is_multiple_of(pitch))
        })
    }

    /// Whether the gaps between its columns are of one colour, or repeat the tiles' edges.
    fn has_gaps(self, image: &RgbaImage) -> bool {
        let columns = (self.margin + self.tile_size[0]..image.width()).step_by(self.pitch()[0] as usize);
        let mut pixels = columns.flat_map(|x| (0..image.height()).map(move |y| (x, y)));
        let first = pixels.clone().next().map(|at| image[at]);
        pixels.clone().all(|at| Some(image[at]) == first)
            || self.spacing == 2 && pixels.all(|(x, y)| image[(x, y)] == image[(x - 1, y)])
    }

    /// How often, in 10,000, a detail recurs one tile on. Artists copy from tile to tile, so this peaks at the true size.
    pub fn repetition(self, image: &RgbaImage) -> u64 {
        let [across, down] = self.pitch();
        let is_same = |a, b| distance(image[a].0, image[b].0) < 12;
        let (mut details, mut repeats) = (1, 0);
        // An odd step meets every row of a tile.
        let step = (image.len() >> 21) | 1;
        for (x, y) in (1..image.height()).step_by(step).flat_map(|y| (1..image.width()).map(move |x| (x, y))) {
            for pair in [[(x, y), (x - 1, y)], [(x, y), (x, y - 1)]].into_iter().filter(|&[a, b]| !is_same(a, b)) {
                for [right, low] in [[across, 0], [0, down]] {
                    if x + right < image.width() && y + low < image.height() {
                        details += 1;
                        repeats += u64::from(pair.into_iter().all(|(x, y)| is_same((x, y), (x + right, y + low))));
                    }
                }
            }
        }
        10_000 * repeats / details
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
