//! A pack that extends another.

use tileloom::export::write_pack;
use tileloom::{Pack, PackError, Rules};

use crate::fixtures::{Folder, plain, tile_names};
use crate::support::{HEADER, meadow, small, square};

const BASE: &str = "cell_pixels = 4
fields.wet.octaves = { 16 = 0.5 }
biomes = [{ name = 'dry' }]
[[layers]]
name = 'l'
tiles = [{ name = 'a', sprite = { image = 'a.png', variants = 2 }, weight = 3, gameplay.cost = 2 }, { name = 'b', sprite = 'b.png' }]
";

fn load(folder: &Folder, name: &str, text: &str) -> Result<Rules, PackError> {
    Pack::load(folder.write(&format!("{name}/pack.toml"), format!("{HEADER}{text}")))?.compile()
}

#[test]
fn it_adds_and_replaces_tiles_and_finds_files_in_either_folder() {
    let folder = Folder::new();
    let paint = |name: &str, rows: u32, red| {
        image::RgbImage::from_pixel(4, 4 * rows, image::Rgb([red, 0, 0])).save(folder.path(name)).unwrap()
    };
    [("base/a.png", 2, 10), ("base/b.png", 1, 20), ("middle/c.png", 1, 30), ("top/own.png", 1, 40)]
        .into_iter()
        .for_each(|(name, rows, red)| paint(name, rows, red));
    load(&folder, "base", BASE).unwrap();
    load(
        &folder,
        "middle",
        "extends = '../base'\nlayers = [{ name = 'l', tiles = [{ name = 'c', sprite = 'c.png' }] }]",
    )
    .unwrap();
    let top = "extends = '..\\middle'\nbiomes = [{ name = 'wet', when.wet.above = 0 }]
        layers = [{ name = 'l', tiles = [{ name = 'a', sprite = { image = 'own.png' }, gameplay.solid = true }] }]";
    let rules = load(&folder, "top", top).unwrap();
    assert_eq!((tile_names(&rules, 0), Vec::from_iter(rules.biomes())), (vec!["a", "b", "c"], vec!["wet", "dry"]));
    let first = rules.tiles(rules.layer("l").unwrap()).next().unwrap();
    assert_eq!(
        (rules.tile_weight(first), rules.gameplay(first).cost, rules.gameplay(first).solid),
        (3.0, Some(2.0), Some(true))
    );
    let picture = folder.picture(&mut plain(&rules), square(0, 0, 9), false);
    assert_eq!(std::collections::BTreeSet::from_iter(picture.pixels().map(|pixel| pixel[0])), [20, 30, 40].into());
    assert!(rules.files().iter().any(|file| file.ends_with("base/pack.toml")));
}

#[test]
fn an_error_names_the_file_that_has_it() {
    let folder = Folder::new();
    let error = |name, text: &str| load(&folder, name, text).unwrap_err().to_string().replace('\\', "/");
    error("base", &BASE.replace("weight = 3", "weight = -3"));
    let both = error("top", "extends = '../base'\nlayers = [{ name = 'l', tiles = [{ name = 'b', weight = -4 }] }]");
    assert!(
        both.contains("base/pack.toml:10: a weight cannot be -3")
            && both.contains("top/pack.toml:6: a weight cannot be -4"),
        "{both}"
    );
    assert!(error("top", "extends = '../gone'").contains("top/pack.toml:5: there is no pack at"));
    assert!(error("top", "extends = '.'").contains("no pack can extend itself"));
    assert!(error("top", "extends = 'meadow'\nlayers = 3").contains("top/pack.toml:6: invalid type"));
}

#[test]
fn a_built_in_pack_can_be_extended_and_the_result_copied() {
    let folder = Folder::new();
    let tiles = |rules: &Rules| small(rules).build().unwrap().generate(square(0, 0, 20)).unwrap();
    assert!(tiles(&load(&folder, "same", "extends = 'meadow'").unwrap()) == tiles(&meadow()));
    let [dungeon, ice] = ["dungeon", "ice_dungeon"].map(|name| Pack::builtin(name).unwrap());
    write_pack(&ice, &folder.path("copy")).unwrap();
    write_pack(&Pack::load(folder.path("copy")).unwrap(), &folder.path("again")).unwrap();
    let [dungeon, ice, again] =
        [dungeon, ice, Pack::load(folder.path("again")).unwrap()].map(|pack| pack.compile().unwrap());
    let count = |rules: &Rules| rules.layers().map(|layer| rules.tiles(layer).len()).sum::<usize>();
    assert!(
        count(&ice) > count(&dungeon)
            && tiles(&again) == tiles(&ice)
            && folder.read("copy/pack.toml").lines().count() < 30
    );
}

#[test]
fn a_theme_finds_the_images_of_the_bases_theme() {
    let folder = crate::fixtures::Folder::new();
    folder.write("pack/pack.toml", format!("{}extends = 'overworld@1'", crate::support::HEADER));
    folder
        .write("pack/themes/winter/theme.toml", include_str!("../../assets/packs/overworld/themes/winter/theme.toml"));
    let world = crate::support::small(&crate::fixtures::open(&folder.path("pack"))).build().unwrap();
    tileloom::check::art(&world).unwrap();
}
