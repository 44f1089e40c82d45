//! Which images an output may copy.

use tileloom::export::{self, ExportError, Exporter};

use crate::fixtures::{Folder, open, pair, plain};
use crate::support::{HEADER, gpu, square};

const OUTSIDE: &str = "private.png`, which is outside its folder";
const REGION: &str = "--solver cpu --region 0,0,4,4";

fn with_sprite(keys: &str, sprite: &str) -> String {
    let tiles = format!("{{ name = 'a', sprite = '#408040' }}, {{ name = 'b', weight = 0, sprite = '{sprite}' }}");
    format!("{HEADER}cell_pixels = 8\n{keys}\nlayers = [{{ name = 'l', tiles = [{tiles}] }}]")
}

fn with_private_picture() -> Folder {
    let folder = Folder::new();
    folder.paint("pictures/private.png", [1, 2, 3]);
    folder
}

#[test]
fn no_output_holds_an_image_from_outside_the_pack_unless_that_is_allowed() {
    let folder = with_private_picture();
    folder.write("pack/pack.toml", with_sprite("", "../pictures/private.png"));
    let mut outputs =
        Vec::from(["a.png", "a.tmx", "a.tmj", "a.glb"].map(|name| format!("generate pack {REGION} -o {name}")));
    outputs.push("check pack --solver cpu --tile b --sheet sheet.png".to_owned());
    outputs.extend(gpu().map(|_| "fly pack --solver cpu --size 32x32 --screenshot view.png".to_owned()));
    for arguments in outputs {
        folder.refuses(&arguments, OUTSIDE);
        folder.refuses(&format!("{arguments} --force --allow-read pack"), OUTSIDE);
        folder.succeeds(&format!("{arguments} --allow-read pictures"));
    }
    folder.succeeds(&format!("generate pack {REGION} -o a.json"));
    assert!(folder.succeeds("check pack --solver cpu").contains("private.png` is outside the pack's folder"));
    assert!(!folder.succeeds("check pack --solver cpu --allow-read .").contains("outside"));

    let (mut world, path) = (plain(&open(&folder.path("pack"))), folder.path("library.tmx"));
    assert!(matches!(
        export::write_tmx(&mut world, square(0, 0, 4), &path, |_| ()),
        Err(ExportError::OutsideImage { .. })
    ));
    Exporter::default()
        .allow_read(folder.path("pictures"))
        .write_tmx(&mut world, square(0, 0, 4), &path, |_| ())
        .unwrap();
}

#[test]
fn no_way_of_naming_an_image_gets_around_that() {
    let folder = with_private_picture();
    let absolute = folder.path("pictures/private.png").display().to_string();
    let theme = "format = 1\nname = 't'\nskins = [{ sprite = 'private.png' }]";
    folder.write("pictures/theme.toml", theme);
    folder.write("pack/own/theme.toml", theme.replace("'private", "'../../pictures/private"));
    folder.write("base/pack.toml", with_sprite("", "../pictures/private.png"));
    let packs = [
        with_sprite("", &absolute),
        with_sprite("", r"..\pictures\private.png"),
        with_sprite("", "../PICTURES/Private.png"),
        with_sprite("themes = ['own']", "#000000"),
        with_sprite("themes = ['../pictures']", "#000000"),
        format!("{HEADER}extends = '../base'"),
    ];
    for pack in packs {
        folder.write("pack/pack.toml", pack);
        folder.refuses(&format!("generate pack {REGION} -o a.png"), OUTSIDE);
    }
    // A folder whose name merely starts like the pack's.
    folder.write("pic/pack.toml", with_sprite("", "../pictures/private.png"));
    folder.refuses(&format!("generate pic {REGION} -o a.png"), OUTSIDE);

    let name = "../pictures/private";
    let set = format!(
        "<set><tiles><tile name='{name}'/></tiles><neighbors><neighbor left='{name}' right='{name}'/></neighbors></set>"
    );
    folder.write("set/data.xml", set);
    folder.refuses(&format!("generate set {REGION} -o a.tmx"), OUTSIDE);
    folder.refuses("new copy --from set", OUTSIDE);
}

#[test]
#[cfg(unix)]
fn a_link_within_the_pack_counts_as_where_it_leads() {
    let folder = with_private_picture();
    folder.link("pack/grass.png", "../pictures/private.png");
    folder.link("pack/art", "../pictures");
    for sprite in ["grass.png", "art/private.png"] {
        folder.write("pack/pack.toml", with_sprite("", sprite));
        folder.refuses(&format!("generate pack {REGION} -o a.tmx"), OUTSIDE);
        folder.refuses("new copy --from pack", OUTSIDE);
        assert!(!folder.path("copy").exists());
    }
    folder.succeeds("new copy --from pack --allow-read pictures");
    // A link to the whole pack leads nowhere else.
    folder.link("alias", "copy");
    folder.succeeds(&format!("generate alias {REGION} -o a.tmx"));
}

#[test]
fn bases_and_a_theme_that_the_user_names_bring_their_own_images() {
    let folder = Folder::new();
    folder.paint("base/rock.png", [90; 3]);
    folder.paint("winter/snow.png", [250; 3]);
    folder.write("base/pack.toml", with_sprite("", "rock.png"));
    folder.write("pack/pack.toml", format!("{HEADER}extends = '../base'"));
    folder.write("winter/theme.toml", "format = 1\nname = 'w'\nskins = [{ tiles.l = 'a', sprite = 'snow.png' }]");
    folder.succeeds(&format!("generate pack --theme winter {REGION} -o a.png"));
    assert_eq!(image::open(folder.path("a.png")).unwrap().into_rgb8()[(3, 3)].0, [250; 3]);
}

#[test]
fn tileds_files_may_point_anywhere_and_each_copied_image_is_listed() {
    let folder = Folder::new();
    folder.tsx("tilesets/land.tsx", &pair(1, 2), "");
    folder.write("tilesets/land.tsx", folder.read("tilesets/land.tsx").replace("sheet.png", "../sheet.png"));
    folder.write("dusk/theme.toml", "format = 1\nname = 'dusk'\nambient = [0.5, 0.5, 0.5]");
    let cases = [
        (format!("generate tilesets/land.tsx {REGION} -o a.png"), true),
        (format!("generate tilesets/land.tsx {REGION} -o a.tmx"), false),
        (format!("generate tilesets/land.tsx {REGION} -o a.tmx --theme dusk"), true),
        ("check tilesets/land.tsx --solver cpu --tile water --sheet b.png".to_owned(), true),
        ("new copy --from tilesets/land.tsx".to_owned(), true),
    ];
    for (arguments, copies) in cases {
        assert_eq!(folder.succeeds(&arguments).contains("copied from tilesets/../sheet.png\n"), copies, "{arguments}");
    }
}
