//! `check` and `new`, as an author meets them.

use serde_json::Value;

use crate::fixtures::*;
use crate::support::{command, run};

#[test]
fn check_names_lost_tiles_lonely_sockets_gaps_and_cover() {
    let folder = Folder::new();
    // Water lacks one inner corner, and rock has one corner that leads nowhere.
    let tiles: Vec<_> =
        pair(1, 2).into_iter().filter(|tile| *tile != [1, 2, 2, 2]).chain([[3, 1, 1, 1], [3; 4]]).collect();
    folder.tsx("set.tsx", &tiles, "");
    let (status, out, err) = run(&mut command(folder.root(), "check set.tsx --solver cpu --sheet sheet_of_faults.png"));
    let expected = [
        "1. in `land`, `grass+rock_15` can never be placed",
        "nothing fits the north socket `rock/grass` of `grass+rock_15`\n   fix: add a tile with `grass/rock` on its south side",
        "1 of the 12 transitions between `grass` and `water` are missing",
        "add a tile of `grass` with `water` at each of: top right + bottom left + bottom right\n",
        "no transitions lead from `grass`, `water` to `rock`",
        "blocks fell back (0.0%)",
        "rock 0.0%",
    ];
    assert!(status == 0 && expected.iter().all(|part| out.contains(part)) && err.contains("set.tsx:19"), "{out}{err}");
    let shows = |name, color: usize| {
        image::open(folder.path(name)).unwrap().into_rgba8().pixels().any(|pixel| pixel.0 == COLORS[color])
    };
    assert!(shows("sheet_of_faults.png", 3));

    let (_, out, _) =
        run(&mut command(folder.root(), "check set.tsx --solver cpu --tile water --sheet beside.png --json"));
    let beside: Value = serde_json::from_str(&out).unwrap();
    assert_eq!(beside["south"], serde_json::json!(["water", "grass+water_3", "grass+water_7", "grass+water_11"]));
    assert!(shows("beside.png", 2) && !shows("beside.png", 3));
    assert!(run(&mut command(folder.root(), "check set.tsx --tile watr")).2.contains("did you mean `land/water`?"));
}

#[test]
fn the_starter_pack_is_sound_and_has_the_cover_that_it_reports() {
    let folder = Folder::new();
    assert_eq!(run(&mut command(folder.root(), "new isles")).0, 0);
    let (status, out, err) = run(&mut command(folder.root(), "check isles --solver cpu --seeds 2 --json"));
    let report: Value = serde_json::from_str(&out).unwrap();
    // A slow machine also shows progress.
    let is_quiet = err.lines().all(|line| line.contains("... ("));
    assert!(status == 0 && is_quiet && report["findings"] == serde_json::json!([]), "{out}{err}");
    let shares = ["sea", "sand", "grass", "woods"].map(|terrain| report["cover"]["ground"][terrain].as_f64().unwrap());
    assert!((shares.iter().sum::<f64>() - 1.0).abs() < 1e-9 && shares[1] > 0.02 && shares[2] > shares[0], "{shares:?}");
    assert!(run(&mut command(folder.root(), "new isles")).2.contains("it is not empty"));
}

#[test]
fn stamps_that_contradict_or_hide_each_other_are_named() {
    let pack = |first: &str, road: &str, bands: &str| {
        let rules = crate::support::compile(&format!(
            "[[layers]]
            name = 'ground'
            terrains = [{{ name = 'grass' }}, {{ name = 'dirt', borders = [{{ on = 'grass' }}] }}, {{ name = 'water', borders = [{{ on = 'grass' }}] }}]
            [fields.height]
            octaves.256 = 1
            [[stamps]]
            name = 'first'
            {first}
            [[stamps]]
            name = 'river'
            force.ground = 'water'
            [[stamps]]
            name = 'road'
            force.ground = {road}
            [[stamps]]
            name = 'village'
            [[sites.kinds]]
            name = 'village'
            stamps = {bands}
            [roads]
            stamps.road = 1
            [rivers]
            downhill = 'height'
            stamps.river = 0"
        ));
        tileloom::check::findings(&rules).into_iter().map(|finding| finding.message).collect::<Vec<_>>().join("\n")
    };
    let (lenient, plain) = ("['dirt', 'grass']", "{ village = 8 }");
    assert_eq!(pack("", lenient, "{ village = 8, first = 3 }"), "");
    assert!(
        pack("", "'dirt'", plain)
            .starts_with("in `ground`, `dirt` cannot touch `water`, but the stamps `road` and `river` force them")
    );
    assert_eq!(
        pack("", lenient, "{ village = 8, first = 12 }"),
        "the stamp `first` hides the stamp `village` on all of the site `village`"
    );
    assert!(
        pack("when.height.above = 0", lenient, plain)
            .contains("the stamp `first` hides the stamp `village` of the site `village`")
    );
}
