//! Image files as people have them: other formats, other spellings, other sizes, and turned by EXIF.

use std::io::Write;

use image::{GrayImage, ImageEncoder, Luma, RgbaImage};
use tileloom::{Heightmap, Pack, WorldFile};

use crate::fixtures::{Folder, open, pair, plain};
use crate::support::{HEADER, meadow, small, square};

const RED: [u8; 4] = [200, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 200, 255];

/// A pack of one tile, 2 pixels wide, that is this image.
fn pack_of(folder: &Folder, image: &str) -> std::path::PathBuf {
    let layers = format!("layers = [{{ name = 'l', tiles = [{{ name = 't', sprite = '{image}' }}] }}]");
    folder.write("pack.toml", format!("{HEADER}cell_pixels = 2\n{layers}"))
}

fn drawn(folder: &Folder, image: &str) -> Result<Vec<[u8; 4]>, String> {
    let mut world = plain(&open(&pack_of(folder, image)));
    tileloom::check::art(&world).map_err(|error| error.to_string())?;
    Ok(folder.picture(&mut world, square(0, 0, 1), true).pixels().map(|pixel| pixel.0).collect())
}

fn words(numbers: &[u16]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn deflated(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), Default::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// An Aseprite chunk's kind and data.
type Chunk = (u16, Vec<u8>);

/// A layer of kind 2 uses the tileset 0.
fn layer(flags: u16, kind: u16, depth: u16) -> Chunk {
    (0x2004, words(&[flags, kind, depth, 0, 0, 0, 255, 0, 0, 0, 0]))
}

fn cel(layer: u16, [x, y, width, height]: [u16; 4], pixels: &[u8]) -> Chunk {
    (
        0x2005,
        [words(&[layer, x, y]), vec![255], words(&[2]), vec![0; 7], words(&[width, height]), deflated(pixels)].concat(),
    )
}

/// Of 2×2 pixels.
fn aseprite(bits_per_pixel: u16, frames: &[&[Chunk]]) -> Vec<u8> {
    let mut file = words(&[0, 0, 0xa5e0, frames.len() as u16, 2, 2, bits_per_pixel, 1]);
    file.resize(128, 0);
    for chunks in frames {
        let chunk = |(kind, data): &Chunk| [words(&[data.len() as u16 + 6, 0, *kind]), data.clone()].concat();
        let body = Vec::from_iter(chunks.iter().flat_map(chunk));
        file.extend(words(&[body.len() as u16 + 16, 0, 0xf1fa, chunks.len() as u16, 100, 0, 0, 0]));
        file.extend(body);
    }
    file
}

/// Red with a blue pixel at the bottom right, under a hidden group and a reference, and with a second frame.
fn layered() -> Vec<u8> {
    let layers = [layer(1, 0, 0), layer(1, 0, 0), layer(0, 1, 0), layer(1, 0, 1), layer(1 | 64, 0, 0)];
    let white = |layer| cel(layer, [0, 0, 2, 2], &[255; 16]);
    let cels = [cel(0, [0, 0, 2, 2], &RED.repeat(4)), cel(1, [1, 1, 1, 1], &BLUE), white(3), white(4)];
    aseprite(32, &[&[&layers[..], &[(0x2099, vec![1, 2, 3])], &cels].concat(), &[white(0)]])
}

fn indexed() -> Vec<u8> {
    let colours = [[0; 4], RED, BLUE].map(|colour| [&[0, 0], &colour[..]].concat()).concat();
    let palette = (0x2019, [words(&[3, 0, 0, 0, 2, 0, 0, 0, 0, 0]), colours].concat());
    aseprite(8, &[&[palette, layer(1, 0, 0), cel(0, [0, 0, 2, 2], &[1, 1, 1, 2])]])
}

fn tilemap(last_tile: u32) -> Vec<u8> {
    let pixels = deflated(&[[0; 4], RED, BLUE].concat());
    let tileset = [words(&[0, 0, 6, 0, 3, 0, 1, 1, 1]), vec![0; 16], words(&[pixels.len() as u16, 0]), pixels].concat();
    let masks = words(&[2, 2, 32, 0xffff, 0x1fff, 0, 0x2000, 0, 0x4000, 0, 0x8000, 0, 0, 0, 0, 0]);
    let tiles = deflated(&[1, 1, 1, last_tile].map(u32::to_le_bytes).concat());
    let cel = [vec![0; 6], vec![255], words(&[3]), vec![0; 7], masks, tiles].concat();
    aseprite(32, &[&[(0x2023, tileset), layer(1, 2, 0), (0x2005, cel)]])
}

#[test]
fn webp_and_aseprite_files_are_drawn_as_their_editors_show_them() {
    let (folder, expected) = (Folder::new(), Ok(vec![RED, RED, RED, BLUE]));
    RgbaImage::from_raw(2, 2, [RED, RED, RED, BLUE].concat()).unwrap().save(folder.path("a.webp")).unwrap();
    assert_eq!(drawn(&folder, "a.webp"), expected);
    for file in [layered(), indexed(), tilemap(2)] {
        folder.write("a.aseprite", file);
        assert_eq!(drawn(&folder, "a.aseprite"), expected);
    }
    let huge = aseprite(32, &[&[layer(1, 0, 0), cel(0, [0, 0, 65535, 65535], &RED)]]);
    for (file, why) in [(tilemap(2 | 1 << 29), "flipped tiles"), (tilemap(3), "damaged"), (huge, "past the limit")] {
        folder.write("a.aseprite", file);
        assert!(drawn(&folder, "a.aseprite").unwrap_err().contains(why), "{why}");
    }
}

#[test]
fn a_damaged_aseprite_file_is_read_or_refused_and_never_a_panic() {
    let folder = Folder::new();
    let load = |bytes: &[u8]| Heightmap::load(folder.write("a.ase", bytes)).is_ok();
    for file in [layered(), indexed(), tilemap(2)] {
        assert!(load(&file) && (0..200).all(|length| !load(&file[..length])));
        // The canvas keeps its size, or this would decode millions of pixels.
        for (at, byte) in (0..8).chain(12..file.len()).flat_map(|at| [0, 1, 2, 3, 0x80, 0xff].map(|byte| (at, byte))) {
            let mut damaged = file.clone();
            damaged[at] = byte;
            load(&damaged);
        }
    }
}

#[test]
fn an_image_is_found_in_another_case_or_unicode_form() {
    let folder = Folder::new();
    let paint = |name, colour| RgbaImage::from_pixel(2, 2, image::Rgba(colour)).save(folder.path(name)).unwrap();
    paint("Art/Caf\u{e9}.png", RED);
    for name in ["art/caf\u{e9}.PNG", "Art/Cafe\u{301}.png", "ART\\CAFE\u{301}.png"] {
        assert_eq!(drawn(&folder, name), Ok(vec![RED; 4]), "{name}");
    }
    assert!(drawn(&folder, "art/cafe.png").unwrap_err().contains("cannot read"));
    // Only some file systems can hold both.
    if !folder.path("Art/caf\u{e9}.png").exists() {
        paint("Art/caf\u{e9}.png", BLUE);
        assert_eq!(drawn(&folder, "Art/caf\u{e9}.png"), Ok(vec![BLUE; 4]));
        assert!(
            drawn(&folder, "art/CAF\u{c9}.png").unwrap_err().contains("could mean `Caf\u{e9}.png` or `caf\u{e9}.png`")
        );
    }

    let picture = |name| folder.picture(&mut plain(&open(&folder.path(name))), square(0, 0, 8), true);
    folder.tsx("exact.tsx", &pair(1, 2), "");
    folder.write("loose.tsx", folder.read("exact.tsx").replace("sheet.png", "Sheet.PNG"));
    folder.write("map.tmx", "<map tilewidth='8' tileheight='8'><tileset firstgid='1' source='LOOSE.tsx'/></map>");
    assert!(picture("loose.tsx") == picture("exact.tsx") && picture("map.tmx") == picture("exact.tsx"));
}

#[test]
fn a_sheet_that_is_not_the_size_that_its_tileset_says_gets_a_warning() {
    let folder = Folder::new();
    folder.tsx("land.tsx", &pair(1, 2), "");
    let warnings = |size: &str| {
        let path = folder.write("sized.tsx", folder.read("land.tsx").replace("<image ", &format!("<image {size} ")));
        let rules = Pack::open(path).unwrap().compile().unwrap();
        Vec::from_iter(rules.warnings().iter().map(ToString::to_string).filter(|own| !own.contains("is laid out as")))
    };
    assert!(warnings("width='40' height='40'").is_empty() && warnings("").is_empty());
    assert!(warnings("width='20' height='40'")[0].contains("is 40×40 pixels, and the tileset says 20×40"));
}

/// `tests/frozen` holds a stored world that ignores its image's orientation.
#[test]
fn a_new_height_map_is_turned_as_its_exif_data_says() {
    let folder = Folder::new();
    let upright = GrayImage::from_fn(12, 8, |x, y| Luma([(x * 18 + y * 5) as u8]));
    upright.save(folder.path("upright.png")).unwrap();
    // One entry, in which the orientation 6 asks for a quarter turn clockwise.
    let exif = b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let mut encoder = image::codecs::png::PngEncoder::new(std::fs::File::create(folder.path("turned.png")).unwrap());
    encoder.set_exif_metadata(exif.to_vec()).unwrap();
    image::imageops::rotate270(&upright).write_with_encoder(encoder).unwrap();

    let [mut upright, mut turned] = ["upright.png", "turned.png"]
        .map(|name| small(&meadow()).heightmap(Heightmap::load(folder.path(name)).unwrap()).build().unwrap());
    let expected = upright.generate(square(-24, -24, 48)).unwrap();
    let file = WorldFile::create(folder.path("a.world"), &turned, None).unwrap();
    let mut reopened = file.builder(meadow()).unwrap().build().unwrap();
    for world in [&mut turned, &mut reopened] {
        assert!(crate::support::changed(&world.generate(expected.region()).unwrap(), &expected).is_empty());
    }
}
