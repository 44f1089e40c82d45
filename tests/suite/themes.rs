//! Themes change how a world looks, and nothing else.

use std::path::Path;

use tileloom::export::{PngOptions, write_png};
use tileloom::{Camera, Cell, Offscreen, World};

use crate::support::{compile, difference, gpu, overworld, small, square};

const PACK: &str = r##"
    fields.wet.octaves.16 = 1
    biomes = [{ name = "swamp", when.wet.above = 0 }, { name = "plains" }]
    layers = [{ name = "ground", tiles = [{ name = "soil", sprite = ["#408040", "#c00000"] }] }]
    themes = [
        { name = "day" },
        { name = "bare", skins = [{ variants = [1] }] },
        { name = "dusk", ambient = [0.5, 1, 1], skins = [
            { palette = { "#408040" = "#806020", "#c00000" = "#c00000" } },
            { biomes = "swamp", tiles.ground = "so*", sprite = "#2000f0" },
        ] },
    ]
"##;

/// A pixel for each cell.
fn colors(world: &mut World) -> Vec<[u8; 3]> {
    let (folder, mut options) = (tempfile::tempdir().unwrap(), PngOptions::default());
    options.scale = Some(1);
    write_png(world, square(-16, -16, 32), &folder.path().join("a.png"), options, |_| ()).unwrap();
    image::open(folder.path().join("a.png")).unwrap().into_rgb8().pixels().map(|pixel| pixel.0).collect()
}

#[test]
fn skins_recolour_swap_by_biome_and_keep_variants_on_both_painters() {
    let mut world = small(&compile(PACK)).build().unwrap();
    let (day, map) = (colors(&mut world), world.generate(square(-16, -16, 32)).unwrap());
    assert!(world.theme() == Some("day") && day.contains(&[0x40, 0x80, 0x40]) && day.contains(&[0xc0, 0, 0]));
    let mut offscreen = gpu().map(|gpu| Offscreen::new(&gpu, &world, [256; 2]).unwrap());
    for theme in ["bare", "dusk", "day"] {
        world.set_theme(theme).unwrap();
        let expected = map.region().cells().zip(&day).map(|(cell, &color)| {
            match (theme, map.tile(cell).unwrap().biome(), color) {
                ("day", ..) => color,
                ("bare", ..) => [0xc0, 0, 0],
                (_, Some("swamp"), _) => [0x10, 0, 0xf0],
                (.., [0x40, ..]) => [0x40, 0x60, 0x20],
                _ => [0x60, 0, 0],
            }
        });
        let expected: Vec<_> = expected.collect();
        assert!(colors(&mut world) == expected, "{theme}");
        if let Some(offscreen) = &mut offscreen {
            offscreen.settled_frame(&mut world, &Camera::new(Cell::new(0, 0), 8.0), 0.0).unwrap();
            let pixels = offscreen.pixels().unwrap();
            let middles =
                (0..1024).flat_map(|cell| &pixels[4 * ((cell / 32 * 8 + 4) * 256 + cell % 32 * 8 + 4)..][..3]);
            assert!(difference(&middles.copied().collect::<Vec<_>>(), expected.as_flattened()) < 0.5, "{theme}");
        }
    }
}

#[test]
fn the_seasons_differ_and_solve_nothing_again() {
    let Some(gpu) = gpu() else { return };
    let mut world = World::builder(overworld()).pool_chunks(256).build().unwrap();
    let (mut offscreen, camera) =
        (Offscreen::new(&gpu, &world, [320, 192]).unwrap(), Camera::new(Cell::new(0, 0), 8.0));
    offscreen.settled_frame(&mut world, &camera, 0.0).unwrap();
    let (summer, solved) = (offscreen.pixels().unwrap(), world.stats());
    let [autumn, winter, again] = ["autumn", "winter", "summer"].map(|theme| {
        world.set_theme(theme).unwrap();
        // The very next frame is whole.
        offscreen.frame(&world, &camera, 0.0).unwrap();
        offscreen.pixels().unwrap()
    });
    assert!(difference(&summer, &autumn) > 5.0 && difference(&autumn, &winter) > 5.0 && again == summer);
    assert_eq!(world.stats(), solved);
}

#[test]
fn a_theme_can_be_a_folder_of_its_own() {
    let (folder, mut world) = (tempfile::tempdir().unwrap(), small(&compile(PACK)).build().unwrap());
    let write = |skin: &str| {
        std::fs::write(folder.path().join("theme.toml"), format!("format = 1\nname = 'neon'\n[[skins]]\n{skin}"))
            .unwrap()
    };
    image::RgbImage::from_pixel(32, 32, image::Rgb([9, 250, 9])).save(folder.path().join("glow.png")).unwrap();
    write("sprite = 'glow.png'");
    world.set_theme(folder.path()).unwrap();
    assert!(
        colors(&mut world).iter().all(|color| *color == [9, 250, 9])
            && world.themes().eq(["day", "bare", "dusk", "neon"])
    );

    let mut refusal = |path: &Path| world.set_theme(path).unwrap_err().to_string();
    write("tiles.ground = 'sol'");
    assert!(refusal(folder.path()).contains("theme.toml:4: there is no tile in the layer `ground` called `sol`"));
    assert!(refusal(Path::new("dask")).contains("did you mean `dusk`?"));
    assert_eq!(world.theme(), Some("neon"));
    write("variants = [2]");
    world.set_theme(folder.path()).unwrap();
    assert!(
        tileloom::check::art(&world)
            .unwrap_err()
            .to_string()
            .contains("theme.toml:4: this lists a variant past the 2 that")
    );
}
