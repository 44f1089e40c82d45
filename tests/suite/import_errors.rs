//! Bad foreign files get errors with a file, a line and a fix.

use tileloom::{Pack, PackError};

use crate::fixtures::*;

#[test]
fn each_fault_is_named() {
    let folder = Folder::new();
    let good = std::fs::read_to_string(folder.tsx("good.tsx", &pair(1, 2), "")).unwrap();
    folder.write("noise.png", "no picture");
    let map = |keys: &str, rest: &str| {
        format!(
            "<map {keys} width='2' height='1' tilewidth='8' tileheight='8'>{}{rest}</map>",
            tileset("firstgid='1'", "")
        )
    };
    let layer = |data: &str| map("", &format!("<layer name='l'>{data}</layer>"));
    // No tile is left whose edges could give terrains.
    let bare = |text: String| text.replace("margin='1'", "margin='900'");
    let cases = [
        (String::new(), "neither XML nor a JSON object"),
        (good[..good.len() - 30].to_owned(), "XML"),
        ("<a>\n<b>".to_owned(), "bad.tsx:2: the file ends before its XML does"),
        ("\n\n<a>\n<b c='é' c='d'/></a>".to_owned(), "bad.tsx:4: this is not valid XML"),
        ("{\n\"type\": \"tileset\",\n\"tilewidth\" 8}".to_owned(), "bad.tsx:3: this is not valid JSON"),
        ("{\"hello\": 1}".to_owned(), "this is no tileset or map"),
        (format!("<a{}/>", String::from_iter((0..100_000).map(|key| format!(" k{key}=''")))), "limit of 256 attributes"),
        ("<a>".repeat(100_000), "the file ends before its XML does"),
        ("<a>\n".repeat(100_000) + &"</a>".repeat(100_000), "bad.tsx:65: this is nested past the limit of 64 levels"),
        (format!("{{\"a\":{}{{}}{}}}", "[".repeat(100_000), "]".repeat(100_000)), "limit of 64 levels"),
        ("<tileset name='&b;'/>".to_owned(), "not valid XML"),
        (format!("<!DOCTYPE a [\n<!ENTITY b '{}'>]><a>{}</a>", "c".repeat(99_999), "&b;".repeat(99_999)), "bad.tsx:2: XML that declares entities"),
        (good.replace("tilewidth='8'", "tilewidth='0'"), "bad.tsx:1: `tilewidth` cannot be `0`"),
        (good.replace("tileheight='8'", ""), "`tileheight` is missing"),
        (good.replace("sheet.png", "lost.png"), "bad.tsx:2: cannot read"),
        (good.replace("sheet.png", "noise.png"), "it is no image of a known format"),
        (good.replace("ff00ff", "pink"), "`#pink` is not a colour"),
        (good.replace("margin='1'", "margin='900'"), "the Wang set `land` has no tiles"),
        (good.replace("0,1,0,1,0,1,0,2", "0,1,0,9,0,1,0,2"), "bad.tsx:5: tile 1 has a colour past the 3"),
        (good.replace("0,1,0,1,0,1,0,2", "0,1"), "the colours of tile 1 cannot be read"),
        (good.replace("probability='1'", "probability='-1'"), "`probability` cannot be `-1`"),
        (bare(tileset("", "")), "has no Wang set"),
        (bare(tileset("", "<wangsets><wangset name='w'/></wangsets>")), "the Wang set `w` has no tiles"),
        (tileset("", &format!("<wangsets>{}</wangsets>", wangset("w", 0, &[[1, 2, 3, 1]]))), "no tiles of the layer `w` can be placed"),
        (map("orientation='oblique'", ""), "the orientation `oblique` cannot be imported"),
        (map("", "<tileset firstgid='99' source='bad.tsx'/>"), "this is no tileset"),
        (map("", "<tileset firstgid='99' source='lost.tsx'/>"), "lost.tsx"),
        (bare(map("", "")), "0 visible layers"),
        (layer("<data encoding='csv'>1,2,3</data>"), "more tiles for 2×1 cells"),
        (layer("<data encoding='csv'>1,x</data>"), "`x` is no tile's number"),
        (layer("<data encoding='csv'>1,500</data>"), "the tile 500, which is in no tileset"),
        (layer("<data encoding='base64'>*</data>"), "it is not base64"),
        (layer("<data encoding='base64' compression='zstd'>AAAA</data>"), "this data cannot be read"),
        (map("", "<layer width='99999' height='99999'><data/></layer>"), "limit of 4194304 cells"),
        ("<set><tiles><tile name='sheet' symmetry='Q'/></tiles></set>".to_owned(), "there is no symmetry `Q`"),
        ("<set><tiles><tile name='sheet'/></tiles><neighbors><neighbor left='shet' right='sheet'/></neighbors></set>".to_owned(), "did you mean `sheet`?"),
        ("<set/>".to_owned(), "has no tiles"),
    ];
    for (text, expected) in cases {
        let error = import(&folder.write("bad.tsx", &text), |_| ()).expect_err(expected);
        let PackError::Invalid { problems, .. } = &error else { panic!("{error}") };
        assert!(
            error.to_string().contains(expected) && problems.iter().all(|problem| problem.fix().is_some()),
            "wanted {expected:?}, got {error}"
        );
    }
}

#[test]
fn problems_come_all_at_once_and_rules_point_into_the_foreign_file() {
    let folder = Folder::new();
    let path = folder.tsx("set.tsx", &[[1; 4], [1, 1, 1, 2]], "");
    let rules = open(&path);
    assert!(rules.warnings().iter().any(|warning| {
        warning.with_place().contains("set.tsx:5: the tile `grass+water_1` can never be placed: no tile fits its")
    }));
    let text = folder.read("set.tsx").replace("spacing='2'", "spacing='x'").replace("tileid='1'", "");
    let Err(PackError::Invalid { problems, .. }) = Pack::open(folder.write("set.tsx", text)) else { panic!() };
    assert_eq!(Vec::from_iter(problems.iter().map(tileloom::Problem::line)), [1, 5]);
}

#[test]
fn no_damage_to_a_file_causes_a_panic() {
    let folder = Folder::new();
    let extra = "<transformations rotate='1'/><tileoffset x='1' y='1'/><tile id='1'><animation><frame tileid='2' duration='9'/></animation></tile>";
    let good =
        std::fs::read(folder.tsx("good.tsx", &[[1; 4], [1, 1, 1, 0], [1, 1, 0, 0], [1, 0, 0, 0]], extra)).unwrap();
    let mut refused = 0;
    for at in 0..good.len() {
        let pieces: [&[u8]; 5] = [b"", b"0", b"4294967295", b"\xff", b"-"];
        let damaged =
            [&good[..at], pieces[if good[at].is_ascii_digit() { 2 * (at % 2) } else { at % 5 }], &good[at + 1..]]
                .concat();
        refused += usize::from(Pack::open(folder.write("damaged.tsx", damaged)).is_err());
    }
    assert!((good.len() / 4..good.len()).contains(&refused), "{refused} of {}", good.len());
}
