//! An image, with its options in the last bytes. What is no PNG is taken for pixels, which change more freely.
#![no_main]

use tileloom::{ImportOptions, Layout, Pack, World};
use tileloom_fuzz::{attempt, use_world};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let [pixels @ .., columns, layout, width, height] = bytes else { return };
    if bytes.starts_with(b"\x89PNG") || pixels.is_empty() {
        std::fs::write("sheet.png", bytes).unwrap();
    } else {
        // Each byte is a square of 4×4 pixels, with two bits to a channel.
        let columns = u32::from(*columns) % 64 + 1;
        let color = |x: u32, y: u32| {
            let byte = pixels[(y / 4 * columns + x / 4) as usize % pixels.len()];
            image::Rgba([0, 2, 4, 6].map(|shift| 255 - 85 * (byte >> shift & 3)))
        };
        let rows = (pixels.len() as u32).div_ceil(columns);
        image::RgbaImage::from_fn(4 * columns, 4 * rows, color).save("sheet.png").unwrap();
    }
    let mut options = ImportOptions::default();
    options.layout = Layout::ALL.get(usize::from(layout % 8)).map(|&(layout, _)| layout);
    options.tile_size = (*width < 64).then(|| [*width, height % 64].map(u32::from));
    attempt(|| use_world(World::builder(Pack::import("sheet.png", &options)?.compile()?)));
});
