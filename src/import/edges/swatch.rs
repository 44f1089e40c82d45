//! Scales a tile's picture to a fixed size, and measures how far colours and edges differ.

use image::{GenericImageView, RgbaImage};

/// A swatch's width and height.
pub(in crate::import) const SIDE: usize = 16;

/// Premultiplied.
pub(in crate::import) type Rgba = [u8; 4];

/// A rectangle of a swatch: left, top, width and height.
pub(in crate::import) type Zone = [usize; 4];

pub(in crate::import) const WHOLE: Zone = [0, 0, SIDE, SIDE];
pub(in crate::import) const MIDDLE: Zone = [SIDE / 4, SIDE / 4, SIDE / 2, SIDE / 2];

/// A square in a corner. Corners count clockwise from the top right.
pub(in crate::import) fn corner(corner: usize, size: usize) -> Zone {
    let [x, y] = [[SIDE - size, 0], [SIDE - size; 2], [0, SIDE - size], [0; 2]][corner];
    [x, y, size, size]
}

/// A line `depth` in from a side, short of each end by `inset`. Sides count clockwise from the top.
pub(in crate::import) fn line(side: usize, depth: usize, inset: usize) -> Zone {
    let across = if side == 0 || side == 3 { depth } else { SIDE - 1 - depth };
    let length = SIDE - 2 * inset;
    if side.is_multiple_of(2) { [inset, across, length, 1] } else { [across, inset, 1, length] }
}

/// The sum of the channels' differences. All tolerances are in this unit.
pub(in crate::import) fn distance(a: Rgba, b: Rgba) -> u32 {
    a.into_iter().zip(b).map(|(a, b)| u32::from(a.abs_diff(b))).sum()
}

pub(in crate::import) fn average(values: impl IntoIterator<Item = u32>) -> u32 {
    let (sum, count) = values.into_iter().fold((0, 0), |(sum, count), value| (sum + value, count + 1));
    sum / count.max(1)
}

pub(in crate::import) fn mean(colors: impl IntoIterator<Item = Rgba>) -> Rgba {
    let mut sums = [0; 4];
    let mut count = 0;
    for color in colors {
        sums = std::array::from_fn(|channel| sums[channel] + u32::from(color[channel]));
        count += 1;
    }
    sums.map(|sum| (sum / count.max(1)) as u8)
}

/// A tile's picture. Its outermost ring stands for just the tile's outermost pixels.
pub(in crate::import) struct Swatch {
    pub id: u32,
    /// Its column and row in its image.
    pub cell: [u32; 2],
    pub pixels: [[Rgba; SIDE]; SIDE],
}

impl Swatch {
    /// Pixels of the colour `key`, and those outside the image, are transparent.
    pub fn new(id: u32, image: &RgbaImage, [left, top, width, height]: [u32; 4], key: Option<Rgba>) -> Self {
        let pixel = |x, y| {
            let own = image.in_bounds(left + x, top + y).then(|| image[(left + x, top + y)].0);
            own.filter(|&own| Some(own) != key).unwrap_or_default()
        };
        let sample = |x, y| mean(span(y, height).flat_map(|y| span(x, width).map(move |x| pixel(x, y))));
        let pixels = std::array::from_fn(|y| std::array::from_fn(|x| sample(x as u32, y as u32)));
        Self { id, cell: [left / width.max(1), top / height.max(1)], pixels }
    }

    pub fn colors(&self, [left, top, width, height]: Zone) -> impl Iterator<Item = Rgba> {
        self.pixels[top..top + height].iter().flat_map(move |row| &row[left..left + width]).copied()
    }

    pub fn mean(&self, zone: Zone) -> Rgba {
        mean(self.colors(zone))
    }

    pub fn is_blank(&self) -> bool {
        self.mean(WHOLE)[3] == 0
    }

    /// From the left, or from the top.
    pub fn edge(&self, side: usize) -> [Rgba; SIDE] {
        let mut colors = self.colors(line(side, 0, 0));
        std::array::from_fn(|_| colors.next().unwrap_or_default())
    }

    /// How far its pixels lie from their mean.
    pub fn grain(&self) -> u32 {
        let whole = self.mean(WHOLE);
        average(self.colors(WHOLE).map(|color| distance(color, whole)))
    }

    /// How far any ninth or side of it lies from its mean, at most.
    pub fn unevenness(&self) -> u32 {
        let whole = self.mean(WHOLE);
        let ninths = (0..9).map(|at| [at % 3 * 5, at / 3 * 5, 6, 6]);
        let off = |zone| distance(self.mean(zone), whole);
        // A side may well be all mortar.
        ninths.map(off).chain((0..4).map(|side| off(line(side, 0, 0)) / 2)).max().unwrap_or(0)
    }
}

/// Up to four of the pixels that a swatch's row or column stands for.
fn span(index: u32, length: u32) -> impl Iterator<Item = u32> {
    let side = SIDE as u32;
    let start = |index: u32| match index {
        _ if length < side => (2 * index + 1) * length / (2 * side),
        0 => 0,
        _ => (1 + (index - 1) * (length - 2) / (side - 2)).min(length),
    };
    let count = if length < side || index == side - 1 { 1 } else { start(index + 1) - start(index) };
    (start(index)..start(index) + count).step_by(count.div_ceil(4) as usize)
}

/// How badly two edges meet. An outline may shift by a pixel for free.
pub(super) fn seam(a: &[Rgba; SIDE], b: &[Rgba; SIDE]) -> u32 {
    let nearest = |own: Rgba, other: &[Rgba; SIDE], at: usize| {
        other[at.saturating_sub(1)..SIDE.min(at + 2)].iter().map(|&color| distance(own, color)).min().unwrap_or(0)
    };
    average((0..SIDE).map(|at| nearest(a[at], b, at).max(nearest(b[at], a, at))))
}
