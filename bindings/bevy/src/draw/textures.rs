//! Puts an atlas in two textures, so that one draw can show any of its sprites at any time.

use bevy::asset::RenderAssetUsages;
use bevy::image::ImageSampler;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use tileloom::Atlas;

use crate::error::TileloomError;

/// The longest side of a texture that WebGPU promises.
const MAX_SIDE: u32 = 8192;
const TABLE_WIDTH: usize = 1024;

pub(super) struct Textures {
    /// All pages side by side. They are premultiplied and read without decoding sRGB, so they filter as the viewer's do.
    pub pictures: Image,
    /// A texel for each sprite, with the index of its first frame, its number of frames, and the milliseconds of each.
    /// Then a texel for each frame, with its left, top, width and height in `pictures`.
    pub table: Image,
}

impl Textures {
    pub fn new(atlas: &Atlas) -> Result<Self, TileloomError> {
        let (corners, size) = shelve(atlas);
        if size.max_element() > MAX_SIDE {
            return Err(TileloomError::TooMuchArt { side: MAX_SIDE });
        }
        Ok(Self { pictures: pictures(atlas, &corners, size), table: table(atlas, &corners) })
    }
}

/// The top left corner of each page, and the size that holds them all.
fn shelve(atlas: &Atlas) -> (Vec<UVec2>, UVec2) {
    let (mut corners, mut next, mut size) = (Vec::new(), UVec2::ZERO, UVec2::ONE);
    for page in atlas.pages() {
        if next.x + page.size[0] > MAX_SIDE {
            next = UVec2::new(0, size.y);
        }
        corners.push(next);
        size = size.max(next + UVec2::from(page.size));
        next.x += page.size[0];
    }
    (corners, size)
}

fn pictures(atlas: &Atlas, corners: &[UVec2], size: UVec2) -> Image {
    let mut pixels = vec![[0; 4]; size.element_product() as usize];
    for (page, corner) in atlas.pages().iter().zip(corners) {
        for (y, row) in (corner.y..).zip(page.rgba.as_chunks().0.chunks(page.size[0] as usize)) {
            let start = (y * size.x + corner.x) as usize;
            for (pixel, &[red, green, blue, alpha]) in pixels[start..].iter_mut().zip(row) {
                let scaled = |channel: u8| ((u16::from(channel) * u16::from(alpha) + 127) / 255) as u8;
                *pixel = [scaled(red), scaled(green), scaled(blue), alpha];
            }
        }
    }
    Image { sampler: ImageSampler::linear(), ..image(size, pixels.into_flattened(), TextureFormat::Rgba8Unorm) }
}

fn table(atlas: &Atlas, corners: &[UVec2]) -> Image {
    let mut texels = vec![[0; 4]; atlas.sprites().len()];
    for (index, sprite) in atlas.sprites().iter().enumerate() {
        texels[index] = [texels.len() as u32, sprite.frames.len() as u32, sprite.frames[0].ms, 0];
        texels.extend(sprite.frames.iter().map(|frame| {
            let ([left, top, width, height], page) = (frame.rect, corners[frame.page as usize]);
            [page.x + left, page.y + top, width, height]
        }));
    }
    let rows = texels.len().div_ceil(TABLE_WIDTH).max(1);
    texels.resize(rows * TABLE_WIDTH, [0; 4]);
    let bytes = texels.into_iter().flatten().flat_map(u32::to_le_bytes).collect();
    image(UVec2::new(TABLE_WIDTH as u32, rows as u32), bytes, TextureFormat::Rgba32Uint)
}

fn image(size: UVec2, bytes: Vec<u8>, format: TextureFormat) -> Image {
    let size = Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 };
    Image::new(size, TextureDimension::D2, bytes, format, RenderAssetUsages::RENDER_WORLD)
}
