//! Bad packs get errors that name the cause and the line.

use tileloom::export::{PngOptions, write_png};
use tileloom::{Pack, PackError};

use crate::support::{HEADER, small, square};

const LAYER: &str = "[[layers]]\nname = \"l\"\n";

fn error(body: &str) -> String {
    Pack::from_toml(&format!("{HEADER}{body}")).and_then(|pack| pack.compile()).expect_err(body).to_string()
}

#[test]
fn each_fault_is_named() {
    let tile = |keys: &str| format!("{LAYER}tiles = [{{ name = \"t\", {keys} }}]");
    let with = |rest: &str| format!("{LAYER}terrains = [{{ name = \"sea\" }}]\n[fields.wet]\n{rest}");
    let cases = [
        (String::new(), "missing field `layers`"),
        ("layers = []".to_owned(), "no layers"),
        (LAYER.to_owned(), "pack.toml:6: the layer `l` has no tiles"),
        (format!("cell_pixels = 0\n{}", tile("")), "cell_pixels cannot be 0"),
        (tile("wieght = 2"), "unknown field `wieght`"),
        (tile("weight = -1"), "pack.toml:7: a weight cannot be -1"),
        (tile("weight = nan"), "a weight cannot be NaN"),
        (tile("down = \"floor\""), "no lower tile with `up` socket `floor`"),
        (tile("east = \"x\""), "no tiles of the layer `l` can be placed"),
        (tile("sides = []"), "no tiles of the layer `l` can be placed"),
        (tile("size = [0, 2]"), "cannot be 0×2 cells"),
        (tile("size = [2, 1], parts = [\"a\"]"), "has 2 cells but 1 parts"),
        (tile("size = [2, 1], rotations = [{}]"), "do not go together"),
        (tile("size = [2, 1, 3]"), "this list needs 2 items, not 3"),
        (tile("rotations = [0, 90]"), "a table with keys such as `name` or `sprite`"),
        (with("[[biomes]]\nname = \"a\"\n[[biomes]]\nname = \"b\""), "hides all that follow"),
        (tile("rotations = []"), "has 0 rotations"),
        (tile("sprite = \"#12\""), "`#12` is not a colour"),
        (tile("sprite = { image = \"a.png\", frames = 0 }"), "frames cannot be 0"),
        (tile("corners = [\"a\", \"a\", \"a\", \"a\"]"), "no terrain in the layer `l` called `a`"),
        (tile("size = [7, 1]").replace("}]", "}, { name = \"t_0_0\" }]"), "the tile `t_0_0` is defined twice"),
        (tile("size = [7, 1]"), "has no background"),
        (with("octaves = { 100 = 1 }"), "cannot have the size `100`"),
        (with("[[biomes]]\nname = \"b\"\nwhen.wet.above = 0"), "the last biome"),
        (with("[[biomes]]\nname = \"b\"\nterrains.l = \"see\""), "did you mean `sea`?"),
        (with("[[presets]]\nname = \"plain\""), "already has the preset `plain`"),
        (with("[[presets]]\nname = \"p\"\nweights.l = { \"x*\" = 2 }"), "called `x*`"),
        (with("[shading]\nfield = \"wet\"\nramp = [[0, 0], [0, 1]]"), "this ramp cannot be used"),
        (with("[solver]\nladder = []"), "the ladder has 0 attempts"),
        (with("slope_of = 'wet'"), "no earlier, ordinary field called `wet`"),
        (with("[warp]\n64 = 33"), "an amplitude cannot be 33"),
        (with("[knobs.k]\nrange = [0, 1]\ndefault = 2"), "this knob's default cannot be 2"),
        (with("[knobs.k]\nrange = [-1, 1]\ndefault = 0\ntiles.l = 'sea'"), "range cannot be -1"),
        (with("[[stamps]]\nname = 's'\nforce.l = []"), "leaves nothing for the layer `l`"),
        (with("[[stamps]]\nname = 's'\nover = 's'"), "`over` cannot name the stamp `s`"),
        (with("[spawn]\nstamps = {}"), "this lays no stamp"),
        (with("[rivers]\nstamps.creek = 0\ndownhill = 'wet'"), "there is no stamp `creek`"),
        (with("[[layers]]\nname = 'm'\nterrains = [{ name = 'a', cover = 0.1, on = [] }]"), "names no terrain"),
        (format!("{LAYER}terrains = [{{ name = 'a', cover = 0.1, on = 'a' }}]"), "lies on nothing"),
        (with("[check]\nlines = 'wall'"), "no tile with the tag `wall`"),
        (tile("gameplay.visibility = 2"), "a visibility cannot be 2"),
        (tile("gameplay.properties.loot = [1]"), "`loot` cannot be of the type array"),
        (with("[[stamps]]\nname = 's'\nover = []"), "lies over no stamp"),
        (with("[sites]\nspacing = 4096\nkinds = []"), "use a number from 32 to 512"),
        (
            format!("{LAYER}follows = true\ntiles = [{{ name = 'none' }}, {{ name = 'a', otherwise = 'nome' }}]"),
            "did you mean `none`?",
        ),
        (
            format!("{LAYER}spacing = 2\ntiles = [{{ name = 'a', east = 'x' }}, {{ name = 'b' }}]"),
            "cannot have a `spacing`",
        ),
        (
            format!(
                "{LAYER}spacing = 2\ntiles = [{{ name = 'a' }}, {{ name = 'b' }}]\n[[stamps]]\nname = 's'\nforce.l = 'b'"
            ),
            "cannot fill the scattered layer",
        ),
        (tile("otherwise = 't'"), "works only in a layer that follows"),
        (format!("themes = ['nowhere']\n{}", tile("")), "cannot read `nowhere`"),
        (
            format!("{LAYER}spacing = 2\ntiles = [{{ name = 'a' }}, {{ name = 'b', size = [2, 1] }}]"),
            "cannot have a `spacing`",
        ),
        (
            format!(
                "{LAYER}tiles = [{{ name = 'a', up = 'x' }}, {{ name = 'b' }}]\n[[layers]]\nname = 'm'\nfollows = true\ntiles = [{{ name = 'c', down = 'x' }}]"
            ),
            "no tile can stand in for this one",
        ),
    ];
    for (body, expected) in cases {
        assert!(error(&body).contains(expected), "wanted {expected:?}, got {:?}", error(&body));
    }
}

#[test]
fn problems_come_all_at_once_in_the_order_of_the_file() {
    let text = format!(
        "{HEADER}[[presets]]\nname = \"p\"\nfields.no = {{}}\n{LAYER}tiles = [{{ name = \"t\", weight = -1 }},\n{{ name = \"t\" }}]"
    );
    let Err(PackError::Invalid { problems, .. }) = Pack::from_toml(&text).unwrap().compile() else { panic!() };
    assert_eq!(problems.iter().map(|problem| problem.line()).collect::<Vec<_>>(), [7, 10, 11]);
    assert!(problems.iter().all(|problem| problem.fix().is_some()));
}

#[test]
fn limits_are_named() {
    let layers: String =
        (0..17).map(|n| format!("[[layers]]\nname = \"l{n}\"\ntiles = [{{ name = \"t\" }}]\n")).collect();
    assert!(error(&layers).contains("17 layers, and the limit is 16 layers"));
    let tiles = |keys: fn(usize) -> String| {
        (0..1025).map(|n| format!("[[layers.tiles]]\nname = \"t{n}\"\n{}\n", keys(n))).collect::<String>()
    };
    let distinct = error(&format!("{LAYER}{}", tiles(|n| format!("sides = \"{n}\""))));
    assert!(
        distinct.contains("1025 tiles") && distinct.contains("the limit is 1024 tiles after merging"),
        "{distinct}"
    );
    let alike = format!("{HEADER}{LAYER}{}", tiles(|_| String::new()));
    assert!(Pack::from_toml(&alike).unwrap().compile().is_ok(), "tiles that merge count once");
}

#[test]
fn a_newer_format_is_refused_before_its_keys() {
    let error = Pack::from_toml("format = 2\nnew_key = true").unwrap_err().to_string();
    assert!(error.contains("has format 2") && error.contains("reads format 1"), "{error}");
}

#[test]
fn a_background_that_breaks_the_rules_is_refused() {
    let tiles = "tiles = [{ name = \"a\" }, { name = \"b\", sides = \"b\" }]";
    assert!(error(&format!("{LAYER}{tiles}\n[solver]\nbackground.l = [[\"a\", \"b\"]]")).contains("breaks the rules"));
    assert!(error(&format!("{LAYER}{tiles}\n[solver]\nbackground.l = [[\"a\"], []]")).contains("wrong shape"));
}

#[test]
fn bad_art_is_reported_together_and_nothing_is_written() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("torn.png"), b"\x89PNG\r\n").unwrap();
    std::fs::write(
        folder.path().join("huge.svg"),
        "<svg xmlns='http://www.w3.org/2000/svg' width='99999' height='9'/>",
    )
    .unwrap();
    image::RgbaImage::new(32, 32).save(folder.path().join("fine.png")).unwrap();
    let sprites = [
        "\"gone.png\"",
        "\"torn.png\"",
        "\"huge.svg\"",
        "{ image = \"fine.png\", frames = 5 }",
        "{ image = \"fine.png\", rect = [9, 0, 32, 32] }",
    ];
    let tiles: String = sprites
        .iter()
        .enumerate()
        .map(|(n, sprite)| format!("[[layers.tiles]]\nname = \"t{n}\"\nsprite = {sprite}\n"))
        .collect();
    // As Notepad saves it.
    std::fs::write(folder.path().join("pack.toml"), format!("\u{feff}{HEADER}{LAYER}{tiles}").replace('\n', "\r\n"))
        .unwrap();
    let mut world = small(&Pack::load(folder.path()).unwrap().compile().unwrap()).build().unwrap();
    let path = folder.path().join("out.png");
    let error = write_png(&mut world, square(0, 0, 4), &path, PngOptions::default(), |_| ()).unwrap_err().to_string();
    let expected = [
        ":9: cannot read `gone.png`",
        "cannot decode `torn.png`",
        "the limit is 16384",
        "5 rows",
        "not inside `fine.png`",
    ];
    assert!(
        error.lines().count() == 5 && error.lines().zip(expected).all(|(line, part)| line.contains(part)),
        "{error}"
    );
    assert!(!path.exists());
}

#[test]
fn roads_need_sites_only_where_there_are_no_routes() {
    let body = "terrains = [{ name = 'sea' }]\n[[stamps]]\nname = 's'\n[roads]\nstamps.s = 1";
    let pack = Pack::from_toml(&format!("{HEADER}{LAYER}{body}")).unwrap();
    assert!(pack.compile().is_ok());
    assert!(pack.generator(tileloom::Generator::V1).compile().unwrap_err().to_string().contains("no sites to join"));
}

#[test]
fn prefabs_are_refused_among_connected_rooms() {
    let prefab = "extends = 'dungeon'\n[[prefabs]]\nname = 'p'\nrows = [' x']\nlegend.x = {}\ncover = 0.1";
    assert!(error(prefab).contains("`[connect]` cannot have prefabs"));
}
