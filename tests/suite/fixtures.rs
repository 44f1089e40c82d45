//! Tilesets that the tests make for themselves, with art that shows each tile's colours.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use image::{Rgba, RgbaImage};
use tileloom::export::{PngOptions, write_png};
use tileloom::{ImportOptions, Pack, PackError, Region, Rules, World};

use crate::support::{command, run, small};

/// The side of a tile, in pixels.
pub const SIDE: u32 = 8;
/// Nothing, grass, water and rock.
pub const COLORS: [[u8; 4]; 4] = [[0; 4], [60, 160, 60, 255], [40, 80, 220, 255], [150, 140, 130, 255]];

/// Top left, top right, bottom left and bottom right.
pub type Corners = [usize; 4];

/// All sixteen tiles of two colours.
pub fn pair(a: usize, b: usize) -> Vec<Corners> {
    (0..16).map(|mask| [1, 2, 4, 8].map(|bit| if mask & bit != 0 { b } else { a })).collect()
}

/// Water and rock each touch grass, and not each other.
pub fn land() -> Vec<Corners> {
    [pair(1, 2), pair(1, 3)[1..].to_vec()].concat()
}

/// As Tiled lists them: clockwise from the top edge.
pub fn wang_id([tl, tr, bl, br]: Corners) -> [usize; 8] {
    [0, tr, 0, br, 0, bl, 0, tl]
}

pub fn commas(numbers: &[impl ToString]) -> String {
    Vec::from_iter(numbers.iter().map(ToString::to_string)).join(",")
}

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// Its folders are made.
    pub fn path(&self, name: &str) -> PathBuf {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        std::fs::write(self.path(name), content).unwrap();
        self.path(name)
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The bytes of every file in it, by name. Folders are left out.
    pub fn contents(&self) -> BTreeMap<String, Vec<u8>> {
        let entries = std::fs::read_dir(self.root()).unwrap().map(Result::unwrap);
        let file =
            |entry: std::fs::DirEntry| Some((entry.file_name().into_string().ok()?, std::fs::read(entry.path()).ok()?));
        entries.filter_map(file).collect()
    }

    /// Runs the binary in it, and returns all that it printed.
    #[track_caller]
    pub fn succeeds(&self, arguments: &str) -> String {
        let (status, out, err) = run(&mut command(self.root(), arguments));
        assert_eq!(status, 0, "{arguments}: {err}");
        out + &err
    }

    /// Runs the binary in it, which must fail for this reason and change no file there.
    #[track_caller]
    pub fn refuses(&self, arguments: &str, why: &str) {
        let before = self.contents();
        let (status, _, err) = run(&mut command(self.root(), arguments));
        assert!(status == 1 && err.contains(why), "{arguments}: {status} {err}");
        assert!(self.contents() == before, "{arguments} changed a file");
    }

    /// A square of one colour.
    pub fn paint(&self, name: &str, [r, g, b]: [u8; 3]) {
        RgbaImage::from_pixel(SIDE, SIDE, Rgba([r, g, b, 255]))
            .save_with_format(self.path(name), image::ImageFormat::Png)
            .unwrap();
    }

    #[cfg(unix)]
    pub fn link(&self, name: &str, target: &str) {
        std::os::unix::fs::symlink(target, self.path(name)).unwrap();
    }

    /// Four tiles to a row, with a margin of 1 and a spacing of 2, and magenta wherever there is no colour.
    pub fn sheet(&self, name: &str, tiles: &[Corners]) {
        let mut image = RgbaImage::from_pixel(
            4 * (SIDE + 2),
            (tiles.len() as u32).div_ceil(4) * (SIDE + 2),
            Rgba([255, 0, 255, 255]),
        );
        for (id, corners) in (0..).zip(tiles) {
            for (x, y) in (0..SIDE * SIDE).map(|index| (index % SIDE, index / SIDE)) {
                let color = corners[(x / 4 + y / 4 * 2) as usize];
                if color != 0 {
                    image.put_pixel(1 + id % 4 * (SIDE + 2) + x, 1 + id / 4 * (SIDE + 2) + y, Rgba(COLORS[color]));
                }
            }
        }
        image.save_with_format(self.path(name), image::ImageFormat::Png).unwrap();
    }

    /// A tileset whose one Wang set, `land`, has these tiles. `extra` goes inside it.
    pub fn tsx(&self, name: &str, tiles: &[Corners], extra: &str) -> PathBuf {
        self.sheet("sheet.png", tiles);
        self.write(name, tileset("", &format!("{extra}<wangsets>{}</wangsets>", wangset("land", 0, tiles))))
    }

    /// A world's picture, at the art's own size.
    pub fn picture(&self, world: &mut World, region: Region, flat: bool) -> RgbaImage {
        let mut options = PngOptions::default();
        options.flat = flat;
        write_png(world, region, &self.path("picture.png"), options, |_| ()).unwrap();
        image::open(self.path("picture.png")).unwrap().into_rgba8()
    }
}

/// A tileset of the [`Folder::sheet`] called `sheet.png`.
pub fn tileset(keys: &str, content: &str) -> String {
    format!(
        "<tileset {keys} name='test' tilewidth='8' tileheight='8' margin='1' spacing='2'>\n\
        <image source='sheet.png' trans='ff00ff'/>\n{content}</tileset>"
    )
}

/// A corner set whose tiles are numbered from `first`.
pub fn wangset(name: &str, first: usize, tiles: &[Corners]) -> String {
    let colors = ["grass", "water", "rock"]
        .map(|name| format!("<wangcolor name='{name}' color='#ff0000' tile='-1' probability='1'/>"));
    let tiles = (first..)
        .zip(tiles)
        .map(|(id, corners)| format!("<wangtile tileid='{id}' wangid='{}'/>\n", commas(&wang_id(*corners))));
    format!(
        "<wangset name='{name}' type='corner' tile='-1'>{}\n{}</wangset>",
        colors.concat(),
        tiles.collect::<String>()
    )
}

pub fn import(path: &Path, choose: impl FnOnce(&mut ImportOptions)) -> Result<Rules, PackError> {
    let mut options = ImportOptions::default();
    choose(&mut options);
    Pack::import(path, &options)?.compile()
}

pub fn open(path: &Path) -> Rules {
    Pack::open(path).and_then(|pack| pack.compile()).unwrap_or_else(|error| panic!("{error}"))
}

pub fn plain(rules: &Rules) -> World {
    small(rules).preset("plain").build().unwrap()
}

/// The names of the tiles of a layer.
pub fn tile_names(rules: &Rules, layer: usize) -> Vec<&str> {
    rules.tiles(rules.layers().nth(layer).unwrap()).map(|tile| rules.tile_name(tile)).collect()
}
