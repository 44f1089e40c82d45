//! Packs that extend a Tiled tileset, and prefabs that are painted with it.

use tileloom::check::Promise;
use tileloom::{Cell, Files, Pack, Rules};

use crate::fixtures::{COLORS, Folder, commas, land, open, pair, tileset, wangset};
use crate::land::{tile, validate};
use crate::support::{HEADER, cover, small, square};

/// The land's 31 tiles, 16 of rock on nothing, and one that no set has. The tile 0 is grass, and 15 is water.
fn write_tileset(folder: &Folder, path: &str) {
    let (ground, overlay) = (land(), pair(0, 3));
    folder.sheet(&format!("{path}/sheet.png"), &[&ground[..], &overlay, &[[3, 0, 0, 3]]].concat());
    let sets = wangset("land", 0, &ground) + &wangset("walls", ground.len() + 1, &overlay[1..]);
    let hut = "<tile id='47'><objectgroup><object id='1' x='0' y='0' width='8' height='8'/></objectgroup></tile>";
    folder.write(&format!("{path}/land.tsx"), tileset("", &format!("{hut}<wangsets>{sets}</wangsets>")));
}

fn map(tileset: &str, width: usize, layers: &[&[u32]], extra: &str) -> String {
    let size = format!("width='{width}' height='{}'", layers[0].len() / width);
    let layers: String = layers
        .iter()
        .map(|gids| format!("<layer name='l' {size}><data encoding='csv'>{}</data></layer>", commas(gids)))
        .collect();
    format!(
        "<map orientation='orthogonal' {size} tilewidth='8' tileheight='8'><tileset firstgid='1' source='{tileset}'/>{layers}{extra}</map>"
    )
}

const COVER: &str = "[[layers]]\nname = 'land'\nterrains = [{ name = 'water', cover = 0.2, patch = 30 }]\n";
const SITES: &str = "[[prefabs]]\nname = 'huts'\nmap = 'huts.tmx'\n[sites]\nspacing = 64\nkinds = [{ name = 'huts', prefab = 'huts' }]\n";

fn pack(folder: &Folder, keys: &str) -> Rules {
    open(&folder.write("pack/pack.toml", format!("{HEADER}extends = '../tiles/land.tsx'\n{keys}")))
}

#[test]
fn a_bundle_has_the_tileset_and_the_prefabs_that_its_pack_builds_on() {
    let folder = Folder::new();
    write_tileset(&folder, "tiles");
    folder.write("pack/huts.tmx", map("../tiles/land.tsx", 2, &[&[1, 1, 1, 1], &[48, 0, 0, 48]], ""));
    let rules = pack(&folder, &format!("{COVER}{SITES}"));
    let bundled = crate::bundles::through_a_bundle(&rules);
    assert!(bundled.layers().len() > 1);
}

#[test]
fn a_pack_builds_on_a_tileset_and_stays_tied_to_it() {
    let folder = Folder::new();
    write_tileset(&folder, "tiles");
    let keys = format!(
        "{COVER}[[layers]]\nname = 'walls'\nterrains = [{{ name = 'rock', cover = 0.1, patch = 6 }}]
        [[layers]]\nname = 'props'\nspacing = 2\ntiles = [{{ name = 'none' }}, {{ name = 'fish', cover = 0.1, down = 'water' }}]"
    );
    let rules = pack(&folder, &keys);
    let map = small(&rules).build().unwrap().generate(square(0, 0, 400)).unwrap();
    assert!(
        cover(&map, "land", "water") > 0.08
            && cover(&map, "land", "rock") == 0.0
            && cover(&map, "walls", "rock") > 0.03
    );
    for cell in map.region().cells() {
        assert!(
            tile(&map, "walls", cell) != "rock" || tile(&map, "land", cell) == "grass",
            "a wall in the water at {cell}"
        );
        assert!(tile(&map, "props", cell) != "fish" || tile(&map, "land", cell) == "water");
    }
    assert!(["land.tsx", "sheet.png"].iter().all(|name| rules.files().iter().any(|file| file.ends_with(name))));

    folder.succeeds("generate pack --solver cpu --region 0,0,40,40 -o out.tmx");
    assert!(folder.read("out.tmx").contains("source=\"tiles/land.tsx\""));
    folder.succeeds("pin my.world --pack pack --at 3,3 --tile land/water");
    let pinned = || {
        folder.succeeds("generate --world my.world --solver cpu --region 3,3,1,1 -o out.png");
        image::open(folder.path("out.png")).unwrap().into_rgba8()[(0, 0)].0
    };
    assert_eq!(pinned(), COLORS[2]);
    let mut sheet = image::open(folder.path("tiles/sheet.png")).unwrap().into_rgba8();
    sheet.pixels_mut().filter(|pixel| pixel.0 == COLORS[2]).for_each(|pixel| pixel.0 = [10, 60, 250, 255]);
    sheet.save(folder.path("tiles/sheet.png")).unwrap();
    assert_eq!(pinned(), [10, 60, 250, 255]);
}

#[test]
fn without_a_layout_of_its_own_it_has_the_regions_of_the_import() {
    let folder = Folder::new();
    write_tileset(&folder, "tiles");
    let [own, imported] = [pack(&folder, "wangset = 'land'"), open(&folder.path("tiles/land.tsx"))];
    let [own, imported] =
        [own, imported].map(|rules| small(&rules).build().unwrap().generate(square(0, 0, 90)).unwrap());
    assert!(own.region().cells().all(|cell| tile(&own, "land", cell) == tile(&imported, "land", cell)));
    folder.write("pack/pack.toml", format!("{HEADER}extends = 'meadow'\nwangset = 'land'"));
    folder.refuses("check pack", "`wangset` needs a Tiled file");
    folder.write("pack/pack.toml", format!("{HEADER}extends = 'gone.tsx'"));
    folder.refuses("check pack", "gone.tsx");
}

#[test]
fn a_painted_prefab_is_placed_as_it_is_painted_with_its_collisions() {
    let folder = Folder::new();
    write_tileset(&folder, "tiles");
    // A pond with its shore, full water beside full grass, which the rules forbid, two huts, and one as an object.
    let ground = [9, 13, 5, 1, 1, 11, 16, 6, 1, 16, 3, 4, 2, 1, 1];
    let huts = [0, 0, 0, 48, 0, 0, 0, 0, 0, 0, 0, 0, 0, 48 | 1 << 31, 0];
    let object = "<objectgroup name='o'><object id='1' gid='48' x='32' y='24' width='8' height='8'/></objectgroup>";
    folder.write("pack/huts.tmx", map("../tiles/land.tsx", 5, &[&ground, &huts], object));
    let rules = pack(&folder, &format!("{COVER}{SITES}"));
    assert!(validate(&rules, 2)(Promise::Prefabs) > 200);

    let mut world = small(&rules).build().unwrap();
    let all = world.generate(square(0, 0, 200)).unwrap();
    let is_first_hut = |cell: &Cell| {
        cell.x > 8
            && cell.y > 8
            && all.tile(*cell).unwrap().names().any(|name| name == "test_47")
            && all.tile(*cell + Cell::new(0, 2)).is_some_and(|own| own.is_solid())
    };
    let first = all.region().cells().find(is_first_hut).unwrap() - Cell::new(3, 0);
    let region = tileloom::Region::new(first.x.into(), first.y.into(), 5, 3).unwrap();
    let solid: Vec<_> =
        region.cells().filter(|&cell| all.tile(cell).unwrap().is_solid()).map(|cell| cell - first).collect();
    assert_eq!(solid, [Cell::new(3, 0), Cell::new(3, 2), Cell::new(4, 2)]);
    assert_eq!(tile(&all, "land", first + Cell::new(1, 1)), "water", "the pond is the pack's own water");

    let picture = folder.picture(&mut world, region, true);
    let tiles = land();
    for (index, gid) in (0..).zip(ground) {
        let mut corners = tiles[gid as usize - 1];
        for corner in match index {
            3 | 14 => &[0, 3][..],
            13 => &[1, 2],
            _ => &[],
        } {
            corners[*corner] = 3;
        }
        let shown =
            [0, 1, 2, 3].map(|corner| picture[(index % 5 * 8 + corner % 2 * 7, index / 5 * 8 + corner / 2 * 7)].0);
        assert_eq!(shown, corners.map(|color| COLORS[color]), "the cell {index}");
    }
    folder.succeeds("generate pack --solver cpu --region 0,0,200,200 -o out.tmx");
    assert_eq!(folder.read("out.tmx").matches("<tileset").count(), 1, "every tile is the tileset's own");

    let names = ["pack/pack.toml", "pack/huts.tmx", "tiles/land.tsx", "tiles/sheet.png"];
    let files = Files::in_memory(names.map(|name| (name, std::fs::read(folder.path(name)).unwrap())));
    let from_bytes =
        small(&Pack::load_from(&files, "pack").unwrap().compile().unwrap()).build().unwrap().generate(region).unwrap();
    assert!(region.cells().all(|cell| from_bytes.tile(cell).unwrap().names().eq(all.tile(cell).unwrap().names())));
}

#[test]
fn a_wrong_map_is_refused_with_its_cause() {
    let folder = Folder::new();
    write_tileset(&folder, "tiles");
    folder.write("pack/pack.toml", format!("{HEADER}extends = '../tiles/land.tsx'\n{SITES}"));
    folder.refuses("check pack", "huts.tmx");
    let painted = |width, gids: &[u32]| map("../tiles/land.tsx", width, &[gids], "");
    let cases = [
        (folder.read("tiles/land.tsx"), "is no map"),
        (painted(1, &[0]), "paint on 0×0 cells"),
        (painted(65, &[1; 65]), "paint on 65×1 cells"),
        (painted(1, &[900]), "the tile 900 is in no tileset"),
        (painted(1, &[1]).replace("tilewidth='8'", "tilewidth='16'"), "16×8 pixels"),
    ];
    for (text, why) in cases {
        folder.write("pack/huts.tmx", text);
        folder.refuses("check pack", why);
    }
}

#[test]
fn a_tileset_that_came_with_a_pack_cannot_copy_an_image_from_outside() {
    let folder = Folder::new();
    write_tileset(&folder, "tiles");
    folder.write("pack/land.tsx", folder.read("tiles/land.tsx").replace("sheet.png", "../tiles/sheet.png"));
    folder.write("pack/huts.tmx", map("land.tsx", 1, &[&[48]], ""));
    for keys in [
        "extends = 'land.tsx'".to_owned(),
        format!("cell_pixels = 8\n[[layers]]\nname = 'l'\ntiles = [{{ name = 't' }}]\n{SITES}"),
    ] {
        folder.write("pack/pack.toml", format!("{HEADER}{keys}"));
        folder.refuses("generate pack --solver cpu --region 0,0,8,8 -o out.png", "sheet.png");
        folder.succeeds("generate pack --solver cpu --region 0,0,8,8 -o out.png --allow-read tiles");
    }
}
