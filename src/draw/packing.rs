//! Lays pictures out on the pages of an atlas.

use std::cmp::Reverse;
use std::fmt;

use guillotiere::{AtlasAllocator, size2};
use image::RgbaImage;

/// Every device takes textures of this side. A larger picture gets a page of its own size.
const PAGE_SIDE: u32 = 2048;
/// The pixels around each picture, which repeat its edge so that filtering never mixes in a neighbour.
const BORDER: u32 = 1;

/// One image of an [`Atlas`](crate::Atlas).
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct AtlasPage {
    /// Its width and height.
    pub size: [u32; 2],
    /// Four bytes for each pixel, row by row from the top, in sRGB with straight alpha.
    pub rgba: Vec<u8>,
}

impl fmt::Debug for AtlasPage {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("AtlasPage").field("size", &self.size).finish_non_exhaustive()
    }
}

/// One picture of a [`Sprite`](crate::Sprite).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct AtlasFrame {
    /// Its position among the pages.
    pub page: u32,
    /// Its left, top, width and height there, in pixels.
    pub rect: [u32; 4],
    /// How long it shows. It is 0 in a sprite that never changes.
    pub ms: u32,
}

/// The pages, and where each picture lies. No picture is empty.
pub(super) fn pack(pictures: &[RgbaImage]) -> (Vec<AtlasPage>, Vec<AtlasFrame>) {
    let padded = |index: usize| [pictures[index].width(), pictures[index].height()].map(|side| side + 2 * BORDER);
    let mut left = Vec::from_iter(0..pictures.len());
    left.sort_by_key(|&index| Reverse((padded(index)[1], padded(index)[0])));
    let (mut pages, mut frames) = (Vec::new(), vec![AtlasFrame::default(); pictures.len()]);
    while !left.is_empty() {
        let corners = lay_out_page(&Vec::from_iter(left.iter().map(|&index| padded(index))));
        let (mut placed, mut size) = (Vec::new(), [0; 2]);
        for (index, corner) in std::mem::take(&mut left).into_iter().zip(corners) {
            let (Some([x, y]), [width, height]) = (corner, padded(index)) else {
                left.push(index);
                continue;
            };
            size = [size[0].max(x + width), size[1].max(y + height)];
            let rect = [x + BORDER, y + BORDER, width - 2 * BORDER, height - 2 * BORDER];
            frames[index] = AtlasFrame { page: pages.len() as u32, rect, ms: 0 };
            placed.push(index);
        }
        let mut page = RgbaImage::new(size[0], size[1]);
        for index in placed {
            paste(&mut page, &pictures[index], frames[index].rect);
        }
        pages.push(AtlasPage { size, rgba: crate::images::straightened(page).into_raw() });
    }
    (pages, frames)
}

/// The top left corner of each size that fits on the next page, which the first always does.
/// The page is about the smallest square that takes them all, or else a full one.
fn lay_out_page(sizes: &[[u32; 2]]) -> Vec<Option<[u32; 2]>> {
    let area: u64 = sizes.iter().map(|&[width, height]| u64::from(width) * u64::from(height)).sum();
    let mut side = area.isqrt().min(PAGE_SIDE.into()) as u32;
    loop {
        let [width, height] = sizes[0].map(|first| first.max(side) as i32);
        let mut allocator = AtlasAllocator::new(size2(width, height));
        let corners = Vec::from_iter(sizes.iter().map(|&[width, height]| {
            let place = allocator.allocate(size2(width as i32, height as i32))?;
            Some(place.rectangle.min.to_array().map(|pixels| pixels as u32))
        }));
        if side == PAGE_SIDE || corners.iter().all(Option::is_some) {
            return corners;
        }
        side = (side + side.div_ceil(64)).min(PAGE_SIDE);
    }
}

fn paste(page: &mut RgbaImage, picture: &RgbaImage, [left, top, width, height]: [u32; 4]) {
    for y in top - BORDER..top + height + BORDER {
        for x in left - BORDER..left + width + BORDER {
            page[(x, y)] = picture[(x.clamp(left, left + width - 1) - left, y.clamp(top, top + height - 1) - top)];
        }
    }
}
