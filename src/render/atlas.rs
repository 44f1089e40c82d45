//! Packs art into a mipmapped texture array, with the table that shaders find pictures by.
//!
//! Pictures lie on a grid of cells whose side is a power of two, so down to one texel a cell no
//! mip level mixes two pictures.

use image::RgbaImage;

use super::RenderError;
use crate::art::{Art, MAX_PICTURE_CELLS, Variant, visible_part};
use crate::gpu::Gpu;

/// Cells along a layer's side.
pub(super) const LAYER_CELLS: u32 = 32;
const _: () = assert!(MAX_PICTURE_CELLS <= LAYER_CELLS);
const MOST_CELL_TEXELS: u32 = 128;
/// WebGPU's default limit.
const MAX_LAYERS: u32 = 256;
const MAX_ATLAS_MIB: u32 = 1024;

pub(super) const UPRIGHT: u32 = 1;
pub(super) const OPAQUE: u32 = 2;
pub(super) const MODELLED: u32 = 4;
pub(super) const NO_TILE: u32 = u32::MAX;

/// The place of a picture whose variant a theme has left out.
const NO_PLACE: u32 = u32::MAX;

pub(super) struct Atlas {
    pub view: wgpu::TextureView,
    pub cell_texels: u32,
    /// `shaders/render/art.wgsl` describes the words.
    pub table: wgpu::Buffer,
    /// Where variants, frames and mean colours start in the table.
    pub offsets: [usize; 3],
    /// Each picture's top left cell, counted row by row through the layers.
    pub places: Vec<u32>,
}

impl Atlas {
    pub fn new(gpu: &Gpu, art: &Art) -> Result<Self, RenderError> {
        // Uneven pixel art is at least doubled, so that its pixels stay about the same size.
        let wanted = if art.appearance.pixel_art && !art.cell_pixels.is_power_of_two() {
            2 * art.cell_pixels
        } else {
            art.cell_pixels
        };
        let cell_texels = wanted.next_power_of_two().min(MOST_CELL_TEXELS);
        let side = LAYER_CELLS * cell_texels;
        let places = pack(art);
        let layers = places
            .iter()
            .filter(|&&place| place != NO_PLACE)
            .map(|place| place / LAYER_CELLS.pow(2) + 1)
            .max()
            .unwrap_or(1);
        let most = MAX_LAYERS.min((MAX_ATLAS_MIB << 18) / side.pow(2));
        if layers > most {
            return Err(RenderError::TooMuchArt { most_cells: most * LAYER_CELLS.pow(2) });
        }
        let view = mipmapped_array(gpu, "sprite atlas", side, layers, cell_texels.ilog2() + 1);
        let mut means = Vec::new();
        for layer in 0..layers {
            let mut image = RgbaImage::new(side, side);
            for (picture, place) in places.iter().enumerate().filter(|(_, place)| *place / LAYER_CELLS.pow(2) == layer)
            {
                let [x, y] = [place % LAYER_CELLS, place / LAYER_CELLS % LAYER_CELLS]
                    .map(|cells| i64::from(cells * cell_texels));
                image::imageops::replace(&mut image, &art.scaled(picture, cell_texels), x, y);
            }
            means.extend(upload(gpu, view.texture(), layer, image).pixels().map(|pixel| u32::from_le_bytes(pixel.0)));
        }
        let parts = [
            tile_words(art),
            art.variants.iter().flat_map(|variant| variant_words(art, variant)).collect(),
            places.clone(),
            means,
        ];
        let offsets = [1, 2, 3].map(|count| parts[..count].iter().map(Vec::len).sum());
        let words = parts.concat();
        let table = gpu.storage("art table", 4 * words.len());
        gpu.write(&table, 0, &words);
        Ok(Self { view, cell_texels, table, offsets, places })
    }
}

/// An array of square layers.
pub(super) fn mipmapped_array(gpu: &Gpu, label: &str, side: u32, layers: u32, mip_levels: u32) -> wgpu::TextureView {
    let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: Some(label),
        size: wgpu::Extent3d { width: side, height: side, depth_or_array_layers: array_layers(layers) },
        mip_level_count: mip_levels,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8Unorm,
        usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
        view_formats: &[],
    });
    texture.create_view(&wgpu::TextureViewDescriptor {
        dimension: Some(wgpu::TextureViewDimension::D2Array),
        ..Default::default()
    })
}

/// OpenGL takes a square texture of one layer for no array, and one of six for a cube.
pub(super) fn array_layers(needed: u32) -> u32 {
    needed + u32::from(needed == 1 || needed.is_multiple_of(6))
}

/// Each picture's top left cell, counted row by row through the layers. Shelves, tallest first.
/// Pictures of one cell get consecutive places, which the animation of ground relies on.
fn pack(art: &Art) -> Vec<u32> {
    let mut sizes: Vec<_> =
        art.variants.iter().flat_map(|variant| variant.frames.clone().map(|picture| (picture, variant.size))).collect();
    sizes.sort_by_key(|&(picture, [width, height])| (std::cmp::Reverse((height, width)), picture));
    sizes.dedup();
    let (mut places, mut x, mut y, mut shelf) = (vec![NO_PLACE; art.pictures.len()], 0, 0_u32, 0);
    for (picture, [width, height]) in sizes {
        if x + width > LAYER_CELLS || (height == 1 && shelf > 1) {
            (x, y, shelf) = (0, y + shelf, 0);
        }
        if y % LAYER_CELLS + height > LAYER_CELLS {
            y = y.next_multiple_of(LAYER_CELLS);
        }
        places[picture] = y * LAYER_CELLS + x;
        (x, shelf) = (x + width, height.max(shelf));
    }
    places
}

/// Writes a layer with all its mip levels, and returns the last.
pub(super) fn upload(gpu: &Gpu, texture: &wgpu::Texture, layer: u32, mut image: RgbaImage) -> RgbaImage {
    for mip_level in 0..texture.mip_level_count() {
        if mip_level > 0 {
            image = RgbaImage::from_fn(image.width() / 2, image.height() / 2, |x, y| {
                let four = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(dx, dy)| image.get_pixel(2 * x + dx, 2 * y + dy).0);
                image::Rgba(std::array::from_fn(|channel| {
                    ((four.iter().map(|pixel| u32::from(pixel[channel])).sum::<u32>() + 2) / 4) as u8
                }))
            });
        }
        gpu.queue.write_texture(
            wgpu::TexelCopyTextureInfo {
                mip_level,
                origin: wgpu::Origin3d { x: 0, y: 0, z: layer },
                ..texture.as_image_copy()
            },
            &image,
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(4 * image.width()), rows_per_image: None },
            wgpu::Extent3d { width: image.width(), height: image.height(), depth_or_array_layers: 1 },
        );
    }
    image
}

fn tile_words(art: &Art) -> Vec<u32> {
    let words = |tile: &crate::art::TileArt| {
        let mut pictures =
            art.variants[tile.variants.clone()].iter().flat_map(|variant| &art.pictures[variant.frames.clone()]);
        let opaque =
            !tile.variants.is_empty() && pictures.all(|picture| picture.pixels().all(|pixel| pixel[3] == u8::MAX));
        let flags =
            u32::from(tile.upright) * UPRIGHT + u32::from(opaque) * OPAQUE + u32::from(tile.is_modelled) * MODELLED;
        [
            tile.variants.start as u32,
            tile.variants.len() as u32,
            flags,
            tile.underlay.map_or(NO_TILE, |tile| tile as u32),
        ]
    };
    art.tiles.iter().flat_map(words).collect()
}

fn variant_words(art: &Art, variant: &Variant) -> [u32; 11] {
    // Quads are trimmed to what is visible, since most of a sprite's cells are often empty.
    let visible = visible_part(art.pictures[variant.frames.clone()].iter());
    let [left, top, right, bottom] = visible.map(|pixels| (pixels as f32 / art.cell_pixels as f32).to_bits());
    let ([x, y], [width, height]) = (variant.origin.map(|cells| cells as u32), variant.size);
    [
        variant.frames.start as u32,
        variant.frames.len() as u32,
        variant.fps.to_bits(),
        x,
        y,
        width,
        height,
        left,
        top,
        right,
        bottom,
    ]
}
