//! Wang sets in every form that Tiled has written.

use image::RgbaImage;
use serde_json::json;
use tileloom::export::write_pack;
use tileloom::{Generator, Pack, Property, Rules};

use crate::fixtures::*;
use crate::support::{cover, on_both_solvers, small, square};

/// Each corner of the grid has one colour in all four tiles around it. This reads only pixels.
fn is_seamless(picture: &RgbaImage) -> bool {
    let corners = (SIDE..picture.height())
        .step_by(SIDE as usize)
        .flat_map(|y| (SIDE..picture.width()).step_by(SIDE as usize).map(move |x| (x, y)));
    corners
        .into_iter()
        .all(|(x, y)| [(x - 1, y), (x, y - 1), (x - 1, y - 1)].iter().all(|&at| picture[at] == picture[(x, y)]))
}

fn shares(folder: &Folder, rules: &Rules, preset: &str) -> [f64; 4] {
    let picture = folder.picture(&mut small(rules).preset(preset).build().unwrap(), square(-100, -100, 200), false);
    assert!(is_seamless(&picture), "{preset}");
    COLORS
        .map(|color| picture.pixels().filter(|pixel| pixel.0 == color).count() as f64 / picture.pixels().count() as f64)
}

#[test]
fn every_form_of_a_tileset_gives_the_same_world() {
    let (folder, tiles) = (Folder::new(), land());
    let reference = folder.picture(&mut plain(&open(&folder.tsx("now.tsx", &tiles, ""))), square(-9, -9, 40), false);
    assert!(
        is_seamless(&reference) && COLORS[1..].iter().all(|color| reference.pixels().any(|pixel| pixel.0 == *color))
    );

    let each = |line: &dyn Fn(usize, Corners) -> String| {
        tiles.iter().enumerate().map(|(id, corners)| line(id, *corners)).collect::<String>()
    };
    let named = |tag: &str| ["grass", "water", "rock"].map(|name| format!("<{tag} name='{name}'/>")).concat();
    let terrains =
        each(&|id, corners| format!("<tile id='{id}' terrain='{}'/>", commas(&corners.map(|color| color - 1))));
    let hex = each(&|id, corners| {
        format!(
            "<wangtile tileid='{id}' wangid='0x{}'/>",
            String::from_iter(wang_id(corners).iter().rev().map(usize::to_string))
        )
    });
    let colors = ["grass", "water", "rock"].map(|name| json!({"name": name, "probability": 1}));
    let wangtiles = Vec::from_iter(
        tiles.iter().enumerate().map(|(id, corners)| json!({"tileid": id, "wangid": wang_id(*corners)})),
    );
    // The counts and sizes are wrong on purpose.
    let mut tsj = json!({
        "name": "test", "image": "sheet.png", "transparentcolor": "#ff00ff", "tilewidth": 8, "tileheight": 8.0, "margin": 1, "spacing": 2,
        "columns": 9, "tilecount": 3, "imagewidth": 1, "imageheight": 999,
    });
    let mut old_tsj = tsj.clone();
    tsj["wangsets"] = json!([{"name": "land", "type": "corner", "colors": colors, "wangtiles": wangtiles}]);
    old_tsj["terrains"] = json!(colors);
    old_tsj["tiles"] = tiles
        .iter()
        .enumerate()
        .map(|(id, corners)| (id.to_string(), json!({"terrain": corners.map(|color| color - 1)})))
        .collect();
    let mut embedded = tsj.clone();
    embedded["firstgid"] = 1.into();
    let now = folder.read("now.tsx");
    let in_map = |tileset: &str| {
        format!("<map orientation='orthogonal' tilewidth='8' tileheight='8' width='1' height='1'>{tileset}</map>")
    };
    let one_by_one = each(&|id, corners| {
        folder.sheet("one.png", &[corners]);
        image::open(folder.path("one.png"))
            .unwrap()
            .crop(1, 1, 8, 8)
            .save(folder.path(&format!("parts/{id}.png")))
            .unwrap();
        format!("<tile id='{}'><image source='parts/{id}.png'/></tile>", id + 100)
    });
    folder.sheet("thé art/SHEET.PNG", &tiles);
    let forms: [(_, Vec<u8>); 13] = [
        ("doctype.tsx", format!("\n <?xml version='1.0'?>\n<!DOCTYPE tileset SYSTEM 'map.dtd'>\n{now}").into()),
        (
            "prefixes.tsx",
            now.replace("<tileset ", "<tileset xmlns='urn:tiled' xmlns:x='urn:other' x:margin='5' ")
                .replace("<image ", "<x:image source='other.png'/><image ")
                .into(),
        ),
        ("terrains.tsx", tileset("", &format!("<terraintypes>{}</terraintypes>{terrains}", named("terrain"))).into()),
        (
            "hex.tsx",
            tileset(
                "",
                &format!("<wangsets><wangset name='land'>{}{hex}</wangset></wangsets>", named("wangcornercolor")),
            )
            .into(),
        ),
        ("now.tsj", tsj.to_string().into()),
        ("old.json", old_tsj.to_string().into()),
        ("embedded.tmx", in_map(&now.replace("<tileset ", "<tileset firstgid='1' ")).into()),
        ("external.tmx", in_map("<tileset firstgid='7' source='now.tsj'/>").into()),
        (
            "embedded.tmj",
            json!({"type": "map", "tilewidth": 8, "tileheight": 8, "layers": [], "tilesets": [embedded]})
                .to_string()
                .into(),
        ),
        (
            "collection.tsx",
            format!(
                "<tileset tilewidth='64' tileheight='64'>{one_by_one}<wangsets>{}</wangsets></tileset>",
                wangset("land", 100, &tiles)
            )
            .into(),
        ),
        (
            "à b/WINDOWS.TSX",
            format!("\u{feff}{}", now.replace('\n', "\r\n").replace("sheet.png", "..\\thé art\\SHEET.PNG")).into(),
        ),
        ("wide.tsx", format!("\u{feff}{now}").encode_utf16().flat_map(u16::to_le_bytes).collect()),
        (
            "latin.tsx",
            format!("<?xml version='1.0' encoding='ISO-8859-1'?>{}", now.replace("sheet.png", "thé art/SHEET.PNG"))
                .chars()
                .map(|letter| letter as u8)
                .collect(),
        ),
    ];
    for (name, content) in forms {
        assert!(
            folder.picture(&mut plain(&open(&folder.write(name, content))), square(-9, -9, 40), false) == reference,
            "{name}"
        );
    }
}

#[test]
fn in_generator_1_colours_form_regions_and_each_has_a_preset() {
    let folder = Folder::new();
    let rules = import(&folder.tsx("land.tsx", &land(), ""), |options| options.generator = Generator::V1).unwrap();
    assert!(rules.presets().eq(["regions", "grass", "water", "rock", "plain"]) && rules.layers().len() == 1);
    assert!(shares(&folder, &rules, "regions")[1..].iter().all(|&share| share > 0.1));
    for (color, preset) in (1..).zip(["grass", "water", "rock"]) {
        assert!(shares(&folder, &rules, preset)[color] > 0.5, "{preset}");
    }
    let borders = |preset| cover(&on_both_solvers(|| small(&rules).preset(preset), square(0, 0, 64)), "land", "grass+");
    assert!(borders("regions") < 0.25 && borders("water") < 0.25 && borders("plain") > 0.5);
}

#[test]
fn a_preset_reaches_colours_that_touch_no_others() {
    let folder = Folder::new();
    let rules = open(&folder.tsx("apart.tsx", &[pair(1, 2), vec![[3; 4]]].concat(), ""));
    assert_eq!([shares(&folder, &rules, "regions")[3], shares(&folder, &rules, "rock")[3]], [0.0, 1.0]);
    assert_eq!(cover(&on_both_solvers(|| small(&rules).preset("rock"), square(0, 0, 40)), "land", "rock"), 1.0);
}

#[test]
fn transformations_complete_a_set_and_colour_0_gets_an_empty_tile_over_a_base() {
    let folder = Folder::new();
    let tiles = [[3, 0, 0, 0], [3, 3, 0, 0], [3, 3, 3, 0], [3; 4]];
    let with = |keys: &str| open(&folder.tsx("flips.tsx", &tiles, &format!("<transformations {keys}/>")));
    let counts = [
        "",
        "hflip='1'",
        "hflip='1' vflip='1'",
        "rotate='1'",
        "rotate='1' vflip='1'",
        "hflip='1' preferuntransformed='1'",
    ];
    // The empty tile comes on top of these.
    assert_eq!(counts.map(|keys| tile_names(&with(keys), 1).len() - 1), [4, 8, 16, 16, 32, 6]);
    let rules = with("rotate='1' hflip='1'");
    assert!(matches!(rules.warnings(), [note] if note.to_string().contains("is laid out as `regions`")));
    assert!(tile_names(&rules, 0) == ["base"] && tile_names(&rules, 1)[0] == "empty");
    let [transparent, .., rock] = shares(&folder, &rules, "plain");
    assert!(transparent == 0.0 && (0.2..0.9).contains(&rock));
}

#[test]
fn sets_stack_and_the_richest_is_the_default() {
    let (folder, rocks) = (Folder::new(), &pair(0, 3)[1..]);
    folder.sheet("sheet.png", &[&pair(1, 2)[..], rocks].concat());
    let sets = format!("<wangsets>{}{}</wangsets>", wangset("rocks", 16, rocks), wangset("sea, land", 0, &pair(1, 2)));
    let path = folder.write("two.tsx", tileset("", &sets));
    let layers = |rules: &Rules| Vec::from_iter(rules.layers().map(|layer| rules.layer_name(layer).to_owned()));
    assert_eq!(layers(&open(&path)), ["sea, land", "rocks"]);
    let richest = import(&path, |options| options.generator = Generator::V1).unwrap();
    assert!(layers(&richest) == ["sea, land"] && richest.warnings()[0].to_string().contains("and not `rocks`"));
    assert_eq!(layers(&import(&path, |options| options.wangset = Some("sea, land".into())).unwrap()), ["sea, land"]);

    // On their own, the rocks lie on the other set's land.
    let alone = import(&path, |options| options.wangset = Some("rocks".into())).unwrap();
    assert!(matches!(shares(&folder, &alone, "regions"), [0.0, 0.3..1.0, 0.0, 0.05..1.0]));
    let path = folder.write("two.tsx", tileset("", &sets.replace("sea, land", "sea")));
    let stacked = import(&path, |options| options.wangset = Some("sea,rocks".into())).unwrap();
    let map = small(&stacked).build().unwrap().generate(square(0, 0, 128)).unwrap();
    let pairs: std::collections::BTreeSet<Vec<_>> =
        map.region().cells().map(|cell| map.tile(cell).unwrap().names().collect()).collect();
    assert!(
        layers(&stacked) == ["sea", "rocks"]
            && pairs.contains(&vec!["grass", "rock"])
            && !pairs.contains(&vec!["water", "rock"])
    );
}

#[test]
fn edge_and_mixed_sets_match_along_whole_sides() {
    let folder = Folder::new();
    folder.sheet("sheet.png", &vec![[1; 4]; 256]);
    for (kind, count) in [("edge", 16), ("mixed", 256)] {
        let labels = |id: usize| -> [usize; 8] {
            std::array::from_fn(|at| if kind == "edge" { id >> (at / 2) & 1 & !at } else { id >> at & 1 })
        };
        let tiles: String =
            (1..count).map(|id| format!("<wangtile tileid='{id}' wangid='{}'/>", commas(&labels(id)))).collect();
        let set =
            format!("<wangsets><wangset name='w' type='{kind}'><wangcolor name='a/b*'/>{tiles}</wangset></wangsets>");
        let rules = open(&folder.write("set.tsx", tileset("", &set)));
        for preset in ["plain", "regions"] {
            let map = small(&rules).preset(preset).build().unwrap().generate(square(0, 0, 48)).unwrap();
            let at = |x, y| match map.tile(tileloom::Cell::new(x, y)).unwrap().names().last().unwrap() {
                "empty" => [0; 8],
                name => labels(name.rsplit('_').next().unwrap().parse().unwrap_or(255)),
            };
            let cells = || (0..47 * 47).map(|index| (index % 47, index / 47));
            assert!(
                cells().all(|(x, y)| [1, 2, 3].map(|side| at(x, y)[side]) == [7, 6, 5].map(|side| at(x + 1, y)[side])),
                "{kind}"
            );
            assert!(
                cells().all(|(x, y)| [3, 4, 5].map(|side| at(x, y)[side]) == [1, 0, 7].map(|side| at(x, y + 1)[side])),
                "{kind}"
            );
            assert!(cells().any(|(x, y)| at(x, y) != at(0, 0)), "{kind} {preset}");
        }
    }
}

#[test]
fn probabilities_become_weights_and_0_means_only_if_forced() {
    let (folder, tiles) = (Folder::new(), [pair(1, 2), vec![[1; 4]; 2]].concat());
    folder.tsx("odds.tsx", &tiles, "<tile id='16' probability='0'/><tile id='17' probability='0.25'/>");
    let text = folder
        .read("odds.tsx")
        .replace("'water' color='#ff0000' tile='-1' probability='1'", "'water' probability='0.5'");
    let rules = open(&folder.write("odds.tsx", text));
    let weight = |name| {
        rules.tile_weight(
            rules.layers().flat_map(|layer| rules.tiles(layer)).find(|&tile| rules.tile_name(tile) == name).unwrap(),
        )
    };
    assert_eq!(["grass", "grass_16", "grass_17", "grass+water_1", "water"].map(weight), [1.0, 0.0, 0.25, 0.5, 0.0625]);
    let map = plain(&rules).generate(square(0, 0, 64)).unwrap();
    assert!(cover(&map, "land", "grass_16") == 0.0 && cover(&map, "land", "grass_17") > 0.01);
}

#[test]
fn properties_become_gameplay_data() {
    let folder = Folder::new();
    let extra = "<tile id='15' type='deep'><properties><property name='Collides' type='bool' value='true'/>\
        <property name='cost' type='float' value='2.5'/><property name='fish' type='int' value='3'/><property name='sign'>a &amp;\nb</property>\
        <property name='loot' type='class'><properties><property name='gold' value='7'/></properties></property></properties></tile>\
        <tile id='1'><objectgroup><object id='1' width='4' height='4'/></objectgroup></tile>";
    let map = plain(&open(&folder.tsx("data.tsx", &pair(1, 2), extra))).generate(square(0, 0, 32)).unwrap();
    let find =
        |name| map.region().cells().map(|cell| map.tile(cell).unwrap()).find(|stack| stack.names().eq([name])).unwrap();
    let water = find("water");
    assert!(water.is_solid() && water.cost() == 2.5 && water.tags().eq(["deep"]));
    let expected = [Property::Integer(3), Property::Text("a &\nb".into()), Property::Text("7".into())];
    assert_eq!(["fish", "sign", "loot.gold"].map(|name| water.property(name).unwrap().clone()), expected);
    assert!(find("grass+water_1").is_solid() && !find("grass").is_solid());
}

#[test]
fn a_tiles_own_properties_win_in_any_form_and_classes_nest_in_json() {
    let folder = Folder::new();
    folder.sheet("sheet.png", &pair(1, 2));
    let inherited =
        json!([{"name": "solid", "type": "bool", "value": true}, {"name": "cost", "type": "int", "value": 9}]);
    let own = json!([
        {"name": "collides", "value": "false"}, {"name": "collision", "value": "top"}, {"name": "Cost", "value": "2"},
        {"name": "loot", "type": "class", "value": {"coins": {"gold": 7}}},
    ]);
    let frames = json!([{"tileid": 0, "duration": 50}, {"tileid": 15, "duration": 0}, {"tileid": 1, "duration": 50}]);
    let tileset = json!({
        "tilewidth": 8, "tileheight": 8, "margin": 1, "spacing": 2, "image": "sheet.png",
        "tiles": [{"id": 0, "properties": own, "animation": frames}],
        "wangsets": [{"name": "a", "colors": [{"name": "grass", "properties": inherited}], "wangtiles": [{"tileid": 0, "wangid": wang_id([1; 4])}]}],
    });
    let mut world = plain(&open(&folder.write("a.tsj", tileset.to_string())));
    let map = world.generate(square(0, 0, 1)).unwrap();
    let stack = map.tile(map.region().first()).unwrap();
    assert_eq!(
        (stack.is_solid(), stack.cost(), stack.property("loot.coins.gold")),
        (false, 2.0, Some(&Property::Integer(7)))
    );
    // The animation rests on its frame of no length.
    assert_eq!(folder.picture(&mut world, map.region(), true)[(4, 4)].0, COLORS[2]);
}

#[test]
fn sets_of_one_name_can_each_be_chosen_and_a_missing_pattern_gets_one_copy() {
    let (folder, shore) = (Folder::new(), [[1; 4], [2; 4], [2, 1, 2, 1]]);
    folder.sheet("sheet.png", &[&pair(1, 3)[..], &shore].concat());
    let sets = format!("<wangsets>{}{}</wangsets>", wangset("land", 0, &pair(1, 3)), wangset("land", 16, &shore));
    let path = folder.write(
        "two.tsx",
        tileset("", &format!("<transformations hflip='1' vflip='1' preferuntransformed='1'/>{sets}")),
    );
    let second = import(&path, |options| options.wangset = Some("land 2".into())).unwrap();
    assert_eq!(tile_names(&second, 0), ["grass", "water", "grass+water_18", "grass+water_18_h"]);
}

#[test]
fn a_saved_pack_gives_the_same_world() {
    let folder = Folder::new();
    let animation = "<tile id='14'><animation><frame tileid='14' duration='100'/><frame tileid='0' duration='250'/></animation></tile>";
    let source = folder.tsx(
        "a \"b\".tsx",
        &pair(0, 2)[1..],
        &format!("<transformations hflip='1'/><tileoffset x='3' y='-2'/>{animation}"),
    );
    let copies =
        [(source.as_path(), "imported"), ("overworld".as_ref(), "built in"), (&folder.path("built in"), "copy")];
    for (from, name) in copies {
        write_pack(&Pack::open(from).unwrap(), &folder.path(name)).unwrap();
        let [before, after] = [from, &folder.path(name)].map(|path| {
            let mut world = small(&open(path)).seed(5).build().unwrap();
            let last = world.themes().last().map(str::to_owned);
            last.into_iter().for_each(|theme| world.set_theme(theme).unwrap());
            folder.picture(&mut world, square(-20, -4, 12), false)
        });
        assert!(before == after, "{name}");
    }
    assert!(
        folder.read("imported/pack.toml").matches("\n# ").count() > 4 && folder.path("imported/art/sheet.png").exists()
    );
    let refusal = write_pack(&Pack::open(&source).unwrap(), &folder.path("copy")).unwrap_err();
    assert!(refusal.to_string().contains("not empty") && folder.read("copy/pack.toml").contains("overworld"));
}

#[test]
fn lists_keep_their_items_and_a_point_is_no_collision_shape() {
    let folder = Folder::new();
    let xml = "<tile id='0'><objectgroup><object id='1' x='4' y='4'><point/></object></objectgroup><properties>\
        <property name='tags' type='list'><item value='soft, wet'/><item value='low'/></property>\
        <property name='loot' type='list'><item type='int' value='3'/><item type='list'><item>a\nb</item></item>\
        <item type='class'><properties><property name='odds' type='list'><item type='bool' value='true'/></property></properties></item>\
        </property></properties></tile>\
        <tile id='1'><objectgroup><object id='1'><point/></object><object id='2' width='4' height='4'/></objectgroup></tile>";
    let loot = json!([
        {"type": "int", "value": 3}, {"type": "list", "value": [{"type": "string", "value": "a\nb"}]},
        {"type": "class", "value": {"odds": [{"type": "bool", "value": true}]}},
    ]);
    let tags = json!([{"type": "string", "value": "soft, wet"}, {"type": "string", "value": "low"}]);
    let properties =
        json!([{"name": "tags", "type": "list", "value": tags}, {"name": "loot", "type": "list", "value": loot}]);
    let wangtiles =
        (0..).zip(pair(1, 2)).map(|(id, corners): (u32, _)| json!({"tileid": id, "wangid": wang_id(corners)}));
    let json = json!({
        "tilewidth": 8, "tileheight": 8, "margin": 1, "spacing": 2, "image": "sheet.png",
        "tiles": [
            {"id": 0, "properties": properties, "objectgroup": {"objects": [{"point": true}]}},
            {"id": 1, "objectgroup": {"objects": [{"point": true}, {"width": 4, "height": 4}]}},
        ],
        "wangsets": [{"name": "land", "colors": [{"name": "grass"}, {"name": "water"}], "wangtiles": Vec::from_iter(wangtiles)}],
    });
    for path in [folder.tsx("a.tsx", &pair(1, 2), xml), folder.write("a.tsj", json.to_string())] {
        let rules = open(&path);
        let gameplay = |name| {
            rules.gameplay(
                rules.tiles(rules.layer("land").unwrap()).find(|&tile| rules.tile_name(tile) == name).unwrap(),
            )
        };
        assert_eq!((gameplay("grass").solid, gameplay("grass+water_1").solid), (None, Some(true)));
        assert_eq!(gameplay("grass").tags, ["soft, wet", "low"]);
        let loot = [
            ("loot.0", Property::Integer(3)),
            ("loot.1.0", Property::Text("a\nb".into())),
            ("loot.2.odds.0", Property::Flag(true)),
        ];
        assert_eq!(gameplay("grass").properties[2..], loot.map(|(name, value)| (name.to_owned(), value)));
    }
}

#[test]
fn a_collection_may_state_a_tile_size_of_zero_and_a_sheet_may_not() {
    let folder = Folder::new();
    folder.tsx("sheet.tsx", &pair(1, 2), "");
    let tile = |id: u32| {
        let [x, y] = [id % 4, id / 4].map(|index| 1 + index * (SIDE + 2));
        format!("<tile id='{id}' x='{x}' y='{y}' width='8' height='8'><image source='sheet.png'/></tile>")
    };
    let content =
        format!("{}<wangsets>{}</wangsets>", String::from_iter((0..16).map(tile)), wangset("land", 0, &pair(1, 2)));
    let collection = format!("<tileset firstgid='1' name='test' tilewidth='0' tileheight='0'>{content}</tileset>");
    let picture = |path: std::path::PathBuf| folder.picture(&mut plain(&open(&path)), square(0, 0, 8), true);
    assert!(picture(folder.write("collection.tsx", &collection)) == picture(folder.path("sheet.tsx")));

    folder.write("map.tmx", format!("<map tilewidth='8' tileheight='8'>{collection}</map>"));
    folder.succeeds("generate map.tmx --solver cpu --region 0,0,2,2 -o out.tmx");
    assert!(folder.read("out.tmx").contains("name=\"test\" tilewidth=\"8\" tileheight=\"8\""));
    folder.write("zero.tsx", folder.read("sheet.tsx").replace("tilewidth='8'", "tilewidth='0'"));
    folder.refuses("check zero.tsx", "`tilewidth` cannot be `0`");
}

#[test]
fn sets_that_share_a_plain_tile_are_joined() {
    let folder = Folder::new();
    folder.sheet("sheet.png", &[pair(1, 2), pair(1, 3), pair(1, 2)].concat());
    let stones = wangset("stones", 16, &pair(1, 3)).replace("tileid='16'", "tileid='0'");
    let sets = [wangset("shore", 0, &pair(1, 2)), stones, wangset("winter", 32, &pair(1, 2))].concat();
    let path = folder.write("tiles.tsx", tileset("", &format!("<wangsets>{sets}</wangsets>")));
    for wanted in [None, Some("shore+stones".to_owned())] {
        let rules = import(&path, |options| options.wangset = wanted).unwrap();
        let map = crate::support::small(&rules).build().unwrap().generate(crate::support::square(0, 0, 256)).unwrap();
        let shares = ["grass", "water", "rock"].map(|name| crate::support::cover(&map, "shore+stones", name));
        assert!(shares.iter().all(|&share| share > 0.03), "{shares:?}");
    }
    assert!(open(&path).warnings().iter().any(|own| own.to_string().contains("`shore+stones`, and not `winter`")));
}
