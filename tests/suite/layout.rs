//! The crate's modules depend one way.

use std::path::{Path, PathBuf};

fn files_of(path: &Path) -> Vec<PathBuf> {
    match std::fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files_of(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.with_extension("rs")],
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty())
}

/// The first name of each path that starts at the crate's root.
fn roots(code: &str) -> impl Iterator<Item = &str> {
    code.split("crate::").skip(1).flat_map(|path| {
        let paths =
            path.strip_prefix('{').map_or(vec![path], |list| list.split(';').next().unwrap().split(',').collect());
        paths.into_iter().filter_map(|path| words(path).next())
    })
}

#[test]
fn each_module_uses_only_those_listed_above_it() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let root = std::fs::read_to_string(source.join("lib.rs")).unwrap();
    let declared =
        root.lines().filter_map(|line| line.trim_start_matches("pub ").strip_prefix("mod ")?.strip_suffix(';'));
    let modules = Vec::from_iter(declared.filter(|&name| name != "skip"));
    let exports = Vec::from_iter(
        root.split("\npub use ").skip(1).map(|item| Vec::from_iter(words(item.split(';').next().unwrap()))),
    );
    let rank = |name| {
        let home = exports.iter().find(|export| export.contains(&name)).map_or(name, |export| export[0]);
        modules.iter().position(|&module| module == home)
    };
    let (mut uses, mut faults) = (0, Vec::new());
    for (own, module) in modules.iter().enumerate() {
        for file in files_of(&source.join(module)).into_iter().filter(|file| !file.ends_with("tests.rs")) {
            let text = std::fs::read_to_string(&file).unwrap().leak();
            let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
            let code =
                Vec::from_iter(code.lines().filter(|line| !line.trim_start().starts_with("//"))).join("\n").leak();
            for name in roots(code).inspect(|_| uses += 1).filter(|name| rank(name) > Some(own)) {
                faults.push(format!("{} uses {name}", file.display()));
            }
        }
    }
    assert!(uses > 300 && faults.is_empty(), "{faults:#?}");
}
