//! Recolours a picture with a theme's palette.

use image::RgbaImage;

/// A colour this far from the only entry of a palette moves half as much as that entry does.
const HALF_WAY: f32 = 64.0;

/// Colours, each with what it becomes.
pub(crate) type Palette = [[[u8; 3]; 2]];

/// Each listed colour becomes its partner. Every other moves with those near it, which keeps shading and soft edges.
pub(super) fn recolor(picture: &mut RgbaImage, palette: &Palette) {
    // Art has long runs of one colour.
    let mut last = ([0; 4], [0; 4]);
    for pixel in picture.pixels_mut().filter(|pixel| pixel[3] > 0) {
        if pixel.0 != last.0 {
            last = (pixel.0, recolored(pixel.0, palette));
        }
        pixel.0 = last.1;
    }
}

pub(crate) fn recolored([r, g, b, alpha]: [u8; 4], palette: &Palette) -> [u8; 4] {
    let opacity = f32::from(alpha) / 255.0;
    let color = [r, g, b].map(|channel| f32::from(channel) / opacity);
    let pull = |square: f32| 1.0 / (square * square * square + 1e-3);
    let (mut shift, mut total) = ([0.0; 3], pull(HALF_WAY * HALF_WAY));
    for [from, to] in palette.iter().map(|pair| pair.map(|color| color.map(f32::from))) {
        let weight =
            pull([0, 1, 2].map(|channel| color[channel] - from[channel]).iter().map(|apart| apart * apart).sum());
        shift = [0, 1, 2].map(|channel| shift[channel] + (to[channel] - from[channel]) * weight);
        total += weight;
    }
    let [r, g, b] =
        [0, 1, 2].map(|channel| ((color[channel] + shift[channel] / total).clamp(0.0, 255.0) * opacity + 0.5) as u8);
    [r, g, b, alpha]
}
