//! Reads a bare image as a tileset, and tells its layout and tile size from its pixels.

mod a2;
mod cutting;

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use cutting::Cutting;

use super::Reading;
use super::draft::{Picture, Place};
use super::edges::marks::{Marks, SET_NAME};
use super::edges::swatch::Swatch;
use super::edges::{self, MAX_TILES, blob, corner16, mitre};
use super::tiled::{File, Tileset};
use super::tree::Document;
use crate::pack::{ImportOptions, Layout, PackError};

const MAX_PIXELS: u32 = 1 << 24;
/// An image of so few pixels may be a sample bitmap, whatever its colours.
const TINY_PIXELS: u32 = 40 * 40;
/// So may an opaque one with no more pixels and colours than these.
const SAMPLE_PIXELS: u32 = 96 * 96;
const SAMPLE_COLORS: usize = 32;
/// Smaller tiles fit together by chance, so only a whole layout, or the user, can vouch for them.
const LEAST_SIDE: u32 = 8;
const MOST_CUTTINGS: usize = 3;
const OPTIONS: &str = "say what it is with --layout corner16, blob47, a2, tiles or bitmap, and --tile-size WxH";

struct Found {
    tileset: Tileset,
    /// At least one.
    sets: Vec<Marks>,
}

struct Sheet<'a> {
    document: &'a Document,
    picture: Picture,
    size: [u32; 2],
    cuttings: Vec<Cutting>,
    options: &'a ImportOptions,
}

/// `None` if it is a sample bitmap.
pub(super) fn read(document: &Document, options: &ImportOptions) -> Result<Option<Reading>, PackError> {
    let has_bitmap_options = options.pattern.is_some() || options.symmetry.is_some() || options.no_wrap;
    if options.layout.map_or(has_bitmap_options, |layout| layout == Layout::Bitmap) {
        return Ok(None);
    }
    let place = Place::of(document, &document.root);
    let sheet = Sheet::new(document, options)?;
    let may_be_sample = options.layout.is_none() && options.tile_size.is_none() && sheet.is_like_sample();
    let found = match options.layout {
        Some(layout) => sheet.read_as(layout)?,
        None => {
            let layouts = [Layout::Corner16, Layout::Blob47, Layout::A2, Layout::Tiles];
            layouts.into_iter().find_map(|layout| sheet.read_as(layout).transpose()).transpose()?
        }
    };
    let Some(Found { mut tileset, sets }) = found else {
        return if may_be_sample { Ok(None) } else { Err(sheet.failure(&place)) };
    };
    let [width, height] = tileset.tile_size;
    if may_be_sample && width < 2 * LEAST_SIDE && sets[0].richness() < 12 {
        let fix = format!("choose with --layout bitmap, or --layout tiles --tile-size {width}x{height}");
        return Err(
            place.error(format!("this image could be a sample bitmap, or tiles of {width}×{height} pixels"), fix)
        );
    }
    if options.learn {
        return Err(place.error("a sheet of tiles has no painted layers to learn from", "give a map that uses it"));
    }
    let has_rows = sets.len() > 1;
    let what = if has_rows { format!("{}, with a Wang set for each row", sets[0].kind) } else { sets[0].summary() };
    let message = format!("the image was cut into tiles of {width}×{height} pixels, and read as {what}");
    let is_guess = options.layout.is_none() || options.tile_size.is_none();
    let notes = Vec::from_iter(is_guess.then(|| place.problem(message, format!("if that is wrong, {OPTIONS}"))));
    for (row, mut marks) in (1..).zip(sets) {
        mitre::add_missing_corners(document, &mut tileset, &mut marks)?;
        marks.apply(&mut tileset, &if has_rows { format!("row {row}") } else { SET_NAME.to_owned() });
    }
    Ok(Some(Reading { file: File::new(vec![tileset], None), layers: Vec::new(), notes }))
}

impl<'a> Sheet<'a> {
    fn new(document: &'a Document, options: &'a ImportOptions) -> Result<Self, PackError> {
        let place = Place::of(document, &document.root);
        let picture = Picture::load(document, &document.root, &document.path);
        document.check()?;
        let mut picture = picture.ok_or_else(|| place.error("this image cannot be read", crate::images::FORMATS))?;
        let size @ [width, height] = picture.pixels.dimensions().into();
        if width * height > MAX_PIXELS {
            let message = format!("this image is {width}×{height} pixels, past the limit of {MAX_PIXELS} for a sheet");
            return Err(place.error(message, "crop it to the terrain's tiles"));
        }
        if let Some([across, down]) = options.tile_size {
            if !(1..=width).contains(&across) || !(1..=height).contains(&down) {
                let message = format!("an image of {width}×{height} pixels has no tiles of {across}×{down}");
                return Err(place.error(message, "correct --tile-size, or leave it out"));
            }
            if (width / across) * (height / down) > MAX_TILES {
                let message = format!("tiles of {across}×{down} pixels are past the limit of {MAX_TILES} in a sheet");
                return Err(place.error(message, "correct --tile-size, or crop the image to the terrain's tiles"));
            }
        }
        let pixels = || picture.pixels.pixels();
        if pixels().all(|pixel| pixel[3] == 255) && pixels().any(|pixel| pixel.0 == [255, 0, 255, 255]) {
            // Older sheets have this colour for transparency.
            picture.color_key = Some("#ff00ff".to_owned());
        }
        Ok(Self { document, size, cuttings: Cutting::all(&picture.pixels, options.tile_size), picture, options })
    }

    fn is_like_sample(&self) -> bool {
        let area = self.size[0] * self.size[1];
        if area > SAMPLE_PIXELS {
            return false;
        }
        let colors = BTreeSet::from_iter(self.picture.pixels.pixels().map(|pixel| pixel.0));
        area <= TINY_PIXELS || colors.len() <= SAMPLE_COLORS && colors.iter().all(|color| color[3] == 255)
    }

    fn read_as(&self, layout: Layout) -> Result<Option<Found>, PackError> {
        Ok(match layout {
            Layout::Corner16 => {
                let several = || self.giving(32..=256).find_map(|cutting| self.cut(cutting, corner16::in_blocks));
                self.giving(15..=32).find_map(|cutting| self.cut(cutting, corner16::find)).or_else(several)
            }
            Layout::Blob47 => self.giving(47..=128).find_map(|cutting| self.cut(cutting, blob::find)),
            Layout::A2 => self.a2()?,
            Layout::Tiles => self.tiles(),
            Layout::Bitmap => None,
        })
    }

    fn tileset(&self, cutting: Cutting) -> Tileset {
        cutting.tileset(self.document, self.picture.clone())
    }

    /// The cuttings that give so many tiles.
    fn giving(&self, counts: RangeInclusive<u32>) -> impl Iterator<Item = Cutting> {
        self.cuttings.iter().copied().filter(move |&cutting| counts.contains(&self.tileset(cutting).count()))
    }

    fn cut(&self, cutting: Cutting, find: fn(&[Swatch]) -> Option<Marks>) -> Option<Found> {
        let tileset = self.tileset(cutting);
        Some(Found { sets: vec![find(&edges::swatches(&tileset))?], tileset })
    }

    /// Parts of tiles often fit together too, so only the cuttings that repeat most are tried.
    fn tiles(&self) -> Option<Found> {
        let is_large = |cutting: &Cutting| self.options.tile_size.is_some() || cutting.tile_size[0] >= LEAST_SIDE;
        let cuttings = self.giving(4..=MAX_TILES).filter(is_large);
        let mut ranked = Vec::from_iter(cuttings.map(|cutting| (cutting.repetition(&self.picture.pixels), cutting)));
        ranked.sort_by_key(|&(repetition, _)| Reverse(repetition));
        let most = ranked.first()?.0;
        let likely = ranked.into_iter().take(MOST_CUTTINGS).filter(|&(repetition, _)| 4 * repetition >= most);
        let found = likely.filter_map(|(repetition, cutting)| Some((repetition, self.cut(cutting, edges::find)?)));
        let merit = |(repetition, found): &(u64, Found)| {
            (repetition + 1) * found.sets[0].richness() as u64 * u64::from(found.tileset.tile_size[0])
        };
        found.min_by_key(|own| Reverse(merit(own))).map(|(_, found)| found)
    }

    fn a2(&self) -> Result<Option<Found>, PackError> {
        let is_named = self.options.layout.is_some();
        let sizes = self.cuttings.iter().filter(|own| own.spacing == 0 && (is_named || own.tile_size[0] >= LEAST_SIDE));
        let sheets = sizes.filter_map(|own| Some((*own, a2::Sheet::new(&self.picture.pixels, own.tile_size)?)));
        let best = sheets.min_by_key(|(_, sheet)| Reverse(sheet.likelihood()));
        let Some((cutting, sheet)) = best.filter(|(_, sheet)| is_named || sheet.is_likely()) else { return Ok(None) };
        let (tiles, sets) = sheet.compose();
        let picture = Picture::composed(self.document, tiles)?;
        Ok(Some(Found { tileset: cutting.tileset(self.document, picture), sets }))
    }

    fn failure(&self, place: &Place) -> PackError {
        let [width, height] = self.size;
        let wanted = match self.options.layout {
            Some(Layout::Corner16) => "the 16 corner tiles of a dual grid",
            Some(Layout::Blob47) => "the 47 tiles of a blob",
            Some(Layout::A2) => "up to 64 whole blocks of 2×3 tiles with even sides",
            _ => "tiles that fit together at their edges",
        };
        let cut = self.options.tile_size.map(|[across, down]| format!(" when cut at {across}×{down}"));
        let message =
            format!("this image of {width}×{height} pixels does not show {wanted}{}", cut.unwrap_or_default());
        place.error(message, format!("{OPTIONS}; or mark terrains on it in Tiled or Godot, or paint a map with it"))
    }
}
