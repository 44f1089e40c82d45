//! The cache of trial solves saves their work, and never changes a tile.

use std::collections::HashMap;

use serde_json::json;
use tileloom::{FitCache, Generator, Pack, Rules, WorldFile};

use crate::fixtures::Folder;
use crate::land::manifest;
use crate::support::{HEADER, command, run, small};

#[derive(Default)]
struct Memory(HashMap<String, Vec<u8>>);

impl FitCache for Memory {
    fn load(&mut self, key: &str) -> Option<Vec<u8>> {
        self.0.get(key).cloned()
    }

    fn store(&mut self, key: &str, entry: &[u8]) {
        self.0.insert(key.to_owned(), entry.to_owned());
    }
}

/// A world file's hash covers all that trials choose.
fn hashed(rules: &Rules) -> String {
    WorldFile::to_text(&small(rules).build().unwrap(), None).unwrap()
}

#[test]
fn an_entry_gives_the_same_rules_and_one_that_is_damaged_or_anothers_is_ignored() {
    let barns = "[[layers]]\nname = 'b'\ntiles = [{ name = 'none' }, { name = 'barn', size = [2, 2], cover = 0.05 }]";
    let fitted = |cover: &str| {
        Pack::from_toml(&format!("{HEADER}{}{}", manifest("square"), barns.replace("0.05", cover))).unwrap()
    };
    let meadow = Pack::builtin("meadow").unwrap();
    let packs = [fitted("0.05"), fitted("0.06"), meadow.clone().generator(Generator::V1), meadow];
    let expected = packs.each_ref().map(|pack| hashed(&pack.compile().unwrap()));
    let mut cache = Memory::default();
    let compile_all = |cache: &mut Memory, runs_trials: bool| {
        for (pack, expected) in packs.iter().zip(&expected) {
            let mut has_run = false;
            assert_eq!(&hashed(&pack.compile_with_cache(cache, |_| has_run = true).unwrap()), expected);
            assert_eq!(has_run, runs_trials);
        }
    };
    compile_all(&mut cache, true);
    compile_all(&mut cache, false);
    let mut entries: Vec<_> = cache.0.values().cloned().collect();
    entries.rotate_left(1);
    entries[0].truncate(5);
    cache.0.values_mut().zip(entries).for_each(|(entry, other)| *entry = other);
    compile_all(&mut cache, true);
}

#[test]
fn an_entry_that_no_trial_could_have_found_is_ignored_whatever_its_checksum() {
    let tiles = "[{ name = 'a', edges = ['x', 'x', 'x', 'x'] }, { name = 'b', edges = ['x', 'x', 'y', 'x'] }, \
        { name = 'c', edges = ['y', 'x', 'x', 'x'] }]";
    let pack = Pack::from_toml(&format!("{HEADER}[[layers]]\nname = 'l'\ntiles = {tiles}")).unwrap();
    let mut cache = Memory::default();
    let expected = hashed(&pack.compile_with_cache(&mut cache, drop).unwrap());
    let (key, entry) = cache.0.drain().next().unwrap();
    for (place, value, is_possible) in [
        ("background", json!({"period": [1, 1], "classes": [1]}), false),
        ("background", json!({"period": [1, 1], "classes": [900]}), false),
        ("background", json!({"period": [0, 0], "classes": []}), false),
        ("background", json!({"period": [2, 2], "classes": [0]}), false),
        ("ladder", json!([]), false),
        ("plain_ladder", json!(["grow"]), false),
        ("most_pushed", json!(0), false),
        ("rounds", json!(4_000_000_000_u32), false),
        ("plain_ladder", json!([]), true),
    ] {
        let mut outcome: serde_json::Value = serde_json::from_slice(&entry[16..]).unwrap();
        outcome["strategies"][0][0][place] = value;
        let checksum = twox_hash::XxHash64::oneshot(0, format!("{key}{outcome}").as_bytes());
        cache.store(&key, format!("{checksum:016x}{outcome}").as_bytes());
        let mut has_run = false;
        assert_eq!(hashed(&pack.compile_with_cache(&mut cache, |_| has_run = true).unwrap()), expected);
        assert_eq!(has_run, !is_possible, "{outcome}");
    }
}

#[test]
fn the_command_line_keeps_entries_where_it_is_told_and_works_without() {
    let folder = Folder::new();
    let generate = |cache: &str| {
        let mut generate = command(folder.root(), "generate meadow --solver cpu --region 0,0,40,40 -o out.json");
        assert_eq!(run(generate.env("TILELOOM_CACHE", cache)).0, 0);
        folder.read("out.json")
    };
    folder.write("file", "");
    let expected = generate("");
    assert!(["cache", "cache", "file/cache"].into_iter().all(|cache| generate(cache) == expected));
    assert_eq!(std::fs::read_dir(folder.path("cache")).unwrap().count(), 1);
}
