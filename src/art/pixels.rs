//! Blends, tints and samples premultiplied pixels.

use image::RgbaImage;

/// Both are premultiplied. The product is rounded to the nearest, as Tiled's is.
pub(crate) fn lay_over(below: &mut image::Rgba<u8>, above: [u8; 4]) {
    for (below, own) in below.0.iter_mut().zip(above) {
        *below = own.saturating_add(((u32::from(*below) * u32::from(!above[3]) + 127) / 255) as u8);
    }
}

/// A premultiplied pixel with factors on its red, green and blue.
pub(crate) fn tinted([r, g, b, alpha]: [u8; 4], tint: [f32; 3]) -> [u8; 4] {
    let scaled = |channel: u8, factor: f32| ((f32::from(channel) * factor + 0.5) as u8).min(alpha);
    [scaled(r, tint[0]), scaled(g, tint[1]), scaled(b, tint[2]), alpha]
}

/// A bilinear sample. Outside the picture, all is transparent.
pub(super) fn between_pixels(picture: &RgbaImage, x: f32, y: f32) -> [u8; 4] {
    let (mut sum, [left, top]) = ([0.5; 4], [x.floor(), y.floor()]);
    for (column, row) in [(left, top), (left + 1.0, top), (left, top + 1.0), (left + 1.0, top + 1.0)] {
        if let Some(pixel) = picture.get_pixel_checked(column as i32 as u32, row as i32 as u32) {
            let weight = (1.0 - (x - column).abs()) * (1.0 - (y - row).abs());
            sum.iter_mut().zip(pixel.0).for_each(|(sum, channel)| *sum += f32::from(channel) * weight);
        }
    }
    sum.map(|channel| channel as u8)
}
