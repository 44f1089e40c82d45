//! Decodes the first frame of an Aseprite file, which is what Tiled shows of one.
//!
//! The decoder trusts every size and index in a file. So it is given only the chunks that make the
//! first frame's picture, and only once they are checked. Byte offsets are those of Aseprite's file specification.

use std::io::Read;

use image::RgbaImage;

use super::{MAX_IMAGE_PIXELS, check_size};

const FILE_MAGIC: [u8; 2] = [0xe0, 0xa5];
const FILE_HEADER_BYTES: usize = 128;
const FRAME_HEADER_BYTES: usize = 16;
const CHUNK_HEADER_BYTES: usize = 6;

const OLD_PALETTES: [u64; 2] = [0x0004, 0x0011];
const LAYER: u64 = 0x2004;
const CEL: u64 = 0x2005;
const PALETTE: u64 = 0x2019;
const TILESET: u64 = 0x2023;

const LAYER_IS_VISIBLE: u8 = 1;
const LAYER_IS_REFERENCE: u8 = 64;
/// The decoder climbs through groups by recursion.
const MAX_GROUP_DEPTH: u64 = 64;
/// In all cels and tilesets together.
const MAX_PIXELS: u64 = 2 * MAX_IMAGE_PIXELS;

pub(super) fn is_aseprite(bytes: &[u8]) -> bool {
    bytes.get(4..6) == Some(&FILE_MAGIC) && image::guess_format(bytes).is_err()
}

/// All visible layers, blended.
pub(super) fn first_frame(bytes: &[u8]) -> Result<RgbaImage, String> {
    let file = checked_first_frame(bytes)?;
    Ok(ah_asefile::AsepriteFile::read(&file[..]).map_err(|error| error.to_string())?.frame(0).image())
}

fn damaged() -> String {
    "this Aseprite file is damaged or cut short".to_owned()
}

fn unsupported(what: &str) -> String {
    format!("this Aseprite file has {what}, which cannot be read; export it as a PNG")
}

fn require(holds: bool) -> Result<(), String> {
    if holds { Ok(()) } else { Err(damaged()) }
}

/// A little-endian number of `N` bytes.
fn number<const N: usize>(bytes: &[u8], at: usize) -> Result<u64, String> {
    let field = bytes.get(at..).and_then(<[u8]>::first_chunk::<N>).ok_or_else(damaged)?;
    Ok(field.iter().rev().fold(0, |high, &byte| high << 8 | u64::from(byte)))
}

/// A file of just that frame.
fn checked_first_frame(bytes: &[u8]) -> Result<Vec<u8>, String> {
    const FRAME: usize = FILE_HEADER_BYTES;
    let (headers, mut rest) = bytes.split_at_checked(FRAME + FRAME_HEADER_BYTES).ok_or_else(damaged)?;
    let (frames, width, height) = (number::<2>(headers, 6)?, number::<2>(headers, 8)?, number::<2>(headers, 10)?);
    let bytes_per_pixel = number::<2>(headers, 12)? / 8;
    require(frames > 0 && width > 0 && height > 0 && (1..=4).contains(&bytes_per_pixel))?;
    check_size(width as u32, height as u32)?;
    // Older files have only the shorter count.
    let chunks = match number::<4>(headers, FRAME + 12)? {
        0 => number::<2>(headers, FRAME + 6)?,
        chunks => chunks,
    };

    let mut checker = Checker { bytes_per_pixel, pixels: 0, layers: Vec::new(), tilesets: Vec::new() };
    let (mut file, mut kept) = (headers.to_vec(), 0_u32);
    for _ in 0..chunks {
        let chunk;
        (chunk, rest) = rest.split_at_checked(number::<4>(rest, 0)? as usize).ok_or_else(damaged)?;
        let (kind, mut chunk) = (number::<2>(chunk, 4)?, chunk.to_vec());
        let data = &mut chunk[CHUNK_HEADER_BYTES..];
        match kind {
            LAYER => checker.layer(data)?,
            CEL => checker.cel(data)?,
            TILESET => checker.tileset(data)?,
            PALETTE => require(number::<4>(data, 8)? <= u16::MAX.into())?,
            _ if OLD_PALETTES.contains(&kind) => {}
            _ => continue,
        }
        file.append(&mut chunk);
        kept += 1;
    }

    let frame_bytes = (file.len() - FRAME) as u32;
    file[6..8].copy_from_slice(&1_u16.to_le_bytes());
    // The shape of a pixel matters only on screen, and the decoder takes none but a square.
    file[34..36].fill(1);
    file[FRAME..][..4].copy_from_slice(&frame_bytes.to_le_bytes());
    file[FRAME + 6..][..2].fill(0);
    file[FRAME + 12..][..4].copy_from_slice(&kept.to_le_bytes());
    Ok(file)
}

struct Tileset {
    id: u64,
    tiles: u64,
    pixels_per_tile: u64,
}

/// Checks a frame's chunks in their order, in which each refers only to earlier ones.
struct Checker {
    bytes_per_pixel: u64,
    pixels: u64,
    /// For each layer, the id of its tileset if it is a tilemap.
    layers: Vec<Option<u64>>,
    tilesets: Vec<Tileset>,
}

impl Checker {
    fn count(&mut self, pixels: u64) -> Result<(), String> {
        self.pixels = self.pixels.saturating_add(pixels);
        if self.pixels > MAX_PIXELS {
            return Err(format!("its layers are past the limit of {MAX_PIXELS} pixels"));
        }
        Ok(())
    }

    fn layer(&mut self, data: &mut [u8]) -> Result<(), String> {
        let (is_tilemap, depth) = (number::<2>(data, 2)? == 2, number::<2>(data, 4)?);
        require(depth <= MAX_GROUP_DEPTH && (depth == 0 || !self.layers.is_empty()))?;
        let after_name = 18 + number::<2>(data, 16)? as usize;
        self.layers.push(is_tilemap.then(|| number::<4>(data, after_name)).transpose()?);
        // A picture that the artist traces is no part of the art.
        if data[0] & LAYER_IS_REFERENCE != 0 {
            data[0] &= !LAYER_IS_VISIBLE;
        }
        Ok(())
    }

    fn tileset(&mut self, data: &[u8]) -> Result<(), String> {
        let (id, flags, tiles) = (number::<4>(data, 0)?, number::<4>(data, 4)?, number::<4>(data, 8)?);
        let (links_a_file, has_pixels) = (flags & 1 != 0, flags & 2 != 0);
        if !has_pixels {
            return Err(unsupported("a tileset in another file"));
        }
        let pixels_per_tile = number::<2>(data, 12)? * number::<2>(data, 14)?;
        require(pixels_per_tile > 0 && tiles > 0 && self.tilesets.iter().all(|other| other.id != id))?;
        self.count(tiles * pixels_per_tile)?;
        let after_name = 34 + number::<2>(data, 32)? as usize;
        let start = after_name + if links_a_file { 12 } else { 4 };
        inflate(data, start, tiles * pixels_per_tile * self.bytes_per_pixel)?;
        self.tilesets.push(Tileset { id, tiles, pixels_per_tile });
        Ok(())
    }

    fn cel(&mut self, data: &[u8]) -> Result<(), String> {
        const RAW: u64 = 0;
        const COMPRESSED: u64 = 2;
        const TILEMAP: u64 = 3;
        let tileset = *self.layers.get(number::<2>(data, 0)? as usize).ok_or_else(damaged)?;
        if number::<2>(data, 9)? != 0 {
            return Err(unsupported("a cel with a z-index"));
        }
        let area = number::<2>(data, 16)? * number::<2>(data, 18)?;
        self.count(area)?;
        match (number::<2>(data, 7)?, tileset) {
            (RAW, None) => Ok(()),
            (COMPRESSED, None) => inflate(data, 20, area * self.bytes_per_pixel).map(drop),
            (TILEMAP, Some(id)) => self.tilemap(data, area, id),
            _ => Err(damaged()),
        }
    }

    fn tilemap(&mut self, data: &[u8], cells: u64, tileset: u64) -> Result<(), String> {
        let &Tileset { tiles, pixels_per_tile, .. } =
            self.tilesets.iter().find(|own| own.id == tileset).ok_or_else(damaged)?;
        self.count(cells * pixels_per_tile)?;
        let id_mask = number::<4>(data, 22)?;
        for cell in inflate(data, 48, 4 * cells)?.as_chunks().0 {
            let cell = u64::from(u32::from_le_bytes(*cell));
            require(cell & id_mask < tiles)?;
            if cell & !id_mask != 0 {
                return Err(unsupported("flipped tiles"));
            }
        }
        Ok(())
    }
}

/// Unpacks the rest of a chunk, which must come to exactly this many bytes.
fn inflate(data: &[u8], start: usize, expected: u64) -> Result<Vec<u8>, String> {
    let (packed, mut bytes) = (data.get(start..).ok_or_else(damaged)?, Vec::new());
    flate2::read::ZlibDecoder::new(packed).take(expected + 1).read_to_end(&mut bytes).map_err(|_| damaged())?;
    require(bytes.len() as u64 == expected).map(|()| bytes)
}
