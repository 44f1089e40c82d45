//! A bundle gives the worlds and the pictures of its pack, at once, from nothing but itself.

use std::io::{Cursor, Read, Write};

use tileloom::export::bundle;
use tileloom::{Atlas, Generator, Pack, Rules, WorldFile};

use crate::fixtures::{Folder, land, open};
use crate::support::{HEADER, changed, meadow, overworld, small, square};

/// Also says whether that ran any trial solve.
fn reopened(bytes: &[u8]) -> (Rules, bool) {
    let mut has_run = false;
    let rules = Pack::from_bundle(bytes).unwrap().compile_with_progress(|_| has_run = true).unwrap();
    (rules, has_run)
}

/// Checks that the tiles, the world file and every theme's atlas stay the same.
pub fn through_a_bundle(rules: &Rules) -> Rules {
    let (bundled, has_run) = reopened(&bundle(rules).unwrap());
    assert!(!has_run && bundled.generator() == rules.generator() && bundled.themes().eq(rules.themes()));
    let mut worlds = [rules, &bundled].map(|own| small(own).seed(5).build().unwrap());
    let [map, same] = worlds.each_mut().map(|world| world.generate(square(-50, -50, 100)).unwrap());
    assert!(changed(&map, &same).is_empty());
    let saved = WorldFile::parse(WorldFile::to_text(&worlds[0], None).unwrap()).unwrap();
    assert!(saved.builder(bundled.clone()).is_ok());
    for theme in rules.themes().map(Some).chain(rules.themes().next().is_none().then_some(None)) {
        let [atlas, same] = worlds.each_mut().map(|world| {
            theme.into_iter().for_each(|theme| world.set_theme(theme).unwrap());
            Atlas::new(world).unwrap()
        });
        let pixels = |atlas: &Atlas| Vec::from_iter(atlas.pages().iter().map(|page| page.rgba.clone()));
        assert!(atlas.sprites() == same.sprites() && pixels(&atlas) == pixels(&same), "{theme:?}");
    }
    assert!(bundled.files().is_empty());
    bundled
}

fn entries(bytes: &[u8]) -> Vec<(String, Vec<u8>)> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
    let entry = |index| {
        let (mut file, mut content) = (archive.by_index(index).unwrap(), Vec::new());
        file.read_to_end(&mut content).unwrap();
        (file.name().to_owned(), content)
    };
    (0..zip::ZipArchive::new(Cursor::new(bytes)).unwrap().len()).map(entry).collect()
}

fn entry(bytes: &[u8], name: &str) -> Vec<u8> {
    entries(bytes).into_iter().find(|(own, _)| own == name).unwrap().1
}

/// A bundle with some text of one of its files replaced.
fn altered(bytes: &[u8], name: &str, from: &str, to: &str) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (own, mut content) in entries(bytes) {
        if own == name {
            let text = String::from_utf8(content).unwrap();
            assert!(text.contains(from), "{text}");
            content = text.replace(from, to).into();
        }
        archive.start_file(own, zip::write::SimpleFileOptions::DEFAULT).unwrap();
        archive.write_all(&content).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn pond(folder: &Folder, sprite: &str) -> Rules {
    folder.paint("pond/water.png", [10, 20, 200]);
    // Tiles that no socket tells apart would need no trial solves.
    let tiles = format!(
        "[{{ name = 'water', sprite = '{sprite}', weight = 2, sides = 'x' }}, \
        {{ name = 'reed', sprite = '#668844', edges = ['x', 'x', 'y', 'x'] }}, \
        {{ name = 'root', sprite = '#665544', edges = ['y', 'x', 'x', 'x'] }}]"
    );
    open(&folder.write("pond/pack.toml", format!("{HEADER}cell_pixels = 8\n[[layers]]\nname = 'l'\ntiles = {tiles}")))
}

#[test]
fn built_in_packs_keep_their_tiles_bases_themes_and_generator() {
    through_a_bundle(&overworld());
    through_a_bundle(&Pack::builtin("island").unwrap().generator(Generator::V1).compile().unwrap());
}

#[test]
fn it_holds_the_licence_and_a_preview_and_is_the_same_each_time() {
    let folder = Folder::new();
    folder.write("pond/CREDITS.md", "Ripples by the pond's painter");
    folder.write("pond/notes.txt", "Private");
    folder.write("secret", "Private");
    #[cfg(unix)]
    folder.link("pond/LICENSE", "../secret");
    let rules = pond(&folder, "water.png");
    let bytes = bundle(&rules).unwrap();
    assert_eq!(entry(&bytes, "LICENSE.txt"), b"test 1: CC0-1.0\n\nRipples by the pond's painter");
    let preview = image::load_from_memory(&entry(&bytes, "preview.png")).unwrap().into_rgba8();
    assert!(preview.width() == 480 && preview.pixels().any(|pixel| pixel.0 == [10, 20, 200, 255]));
    assert!(bundle(&rules).unwrap() == bytes);
    // A bundle of a bundle loses nothing.
    let again = bundle(&through_a_bundle(&rules)).unwrap();
    assert!(String::from_utf8(entry(&again, "LICENSE.txt")).unwrap().contains("Ripples"));
}

#[test]
fn it_opens_wherever_a_pack_does_once_its_sources_are_gone() {
    let folder = Folder::new();
    folder.tsx("land.tsx", &land(), "");
    let region = "--solver cpu --region 0,0,40,40";
    folder.succeeds(&format!("generate land.tsx {region} -o expected.png"));
    folder.path("out/land.tileloom");
    folder.path("saves/my.world");
    assert!(folder.succeeds("bundle land.tsx -o out/land.tileloom").contains("copied from"));
    for source in ["land.tsx", "sheet.png"] {
        std::fs::remove_file(folder.path(source)).unwrap();
    }
    folder.write("child/pack.toml", format!("{HEADER}extends = '../out/land.tileloom'"));
    folder.succeeds("new copy --from out/land.tileloom");
    folder.succeeds("pin saves/my.world --pack out/land.tileloom --solver cpu --at 900,900 --tile water");
    let bytes = |name| std::fs::read(folder.path(name)).unwrap();
    for pack in ["out/land.tileloom", "child", "copy", "--world saves/my.world"] {
        folder.succeeds(&format!("generate {pack} {region} -o got.png"));
        assert!(bytes("got.png") == bytes("expected.png"), "{pack}");
    }
    assert!(folder.read("saves/my.world").contains("\"../out/land.tileloom\""));
    folder.refuses("bundle out/land.tileloom -o out/land.tileloom", "which the world is made from");
}

#[test]
fn its_generator_is_the_default_and_another_is_fitted_anew() {
    let folder = Folder::new();
    folder.succeeds("bundle meadow --generator 1 -o old.tileloom");
    let pack = Pack::open(folder.path("old.tileloom")).unwrap();
    assert_eq!(pack.compile().unwrap().generator(), Generator::V1);
    let maps = [pack.generator(Generator::V2).compile().unwrap(), meadow()]
        .map(|rules| small(&rules).build().unwrap().generate(square(0, 0, 64)).unwrap());
    assert!(changed(&maps[0], &maps[1]).is_empty());
    folder.succeeds("pin my.world --pack old.tileloom --solver cpu --at 0,0 --tile water");
    assert!(folder.read("my.world").contains("generator = 1\n"));
}

#[test]
fn it_takes_in_and_reads_nothing_from_outside() {
    let folder = Folder::new();
    folder.paint("private.png", [1, 2, 3]);
    pond(&folder, "../private.png");
    folder.refuses("bundle pond -o pond.tileloom", "outside its folder");
    folder.succeeds("bundle pond -o pond.tileloom --allow-read .");
    let bytes = std::fs::read(folder.path("pond.tileloom")).unwrap();
    let outside = folder.path("private.png").display().to_string().replace('\\', "/");
    for (file, from) in [("pack.toml", "../private.png"), ("bundle.json", "art/0.png")] {
        let rules = open(&folder.write("forged.tileloom", altered(&bytes, file, from, &outside)));
        assert!(Atlas::new(&small(&rules).build().unwrap()).unwrap_err().to_string().contains("cannot read"));
    }
}

#[test]
fn a_damaged_or_newer_one_is_refused_and_a_stale_fit_is_ignored() {
    let folder = Folder::new();
    let bytes = bundle(&pond(&folder, "water.png")).unwrap();
    let refusal = |bytes: &[u8]| Pack::from_bundle(bytes).unwrap_err().to_string();
    for length in [0, 3, bytes.len() / 2, bytes.len() - 30] {
        assert!(refusal(&bytes[..length]).contains("no whole bundle"), "{length}");
    }
    for (from, to, why) in [
        ("\"format\": 1", "\"format\": 2", "it has format 2"),
        ("\"generator\": 2", "\"generator\": 9", "no generator 9"),
        ("\"pack.toml\"", "", "no manifest"),
        ("\"pack.toml\"", &["\"pack.toml\""; 99].join(","), "past the limit"),
    ] {
        assert!(refusal(&altered(&bytes, "bundle.json", from, to)).contains(why), "{why}");
    }
    assert!(reopened(&altered(&bytes, "pack.toml", "weight = 2", "weight = 3")).1);
    assert!(reopened(&altered(&bytes, "fit.txt", "period", "damage")).1);
    for position in (0..bytes.len()).step_by(bytes.len() / 150) {
        let mut flipped = bytes.clone();
        flipped[position] ^= 0x55;
        if let Ok(rules) = Pack::from_bundle(flipped).and_then(|pack| pack.compile()) {
            assert_eq!(rules.tile_weight(rules.tiles(rules.layers().next().unwrap()).next().unwrap()), 2.0);
        }
    }
}
