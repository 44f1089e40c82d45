//! The crate's modules depend one way, and so do the files within each.

use std::collections::{BTreeMap, BTreeSet};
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

/// The names of a path, as in `["super", "tree", "Node"]`.
type Names = Vec<String>;

/// A file's words and signs, without its comments and unit tests. `::` is one sign.
fn tokens(file: &Path) -> Vec<String> {
    let text = std::fs::read_to_string(file).unwrap();
    let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let mut spaced = String::new();
    for line in code.lines().filter(|line| !line.trim_start().starts_with("//")) {
        for letter in line.chars().chain([' ']) {
            if letter.is_alphanumeric() || letter == '_' {
                spaced.push(letter);
            } else {
                spaced.extend([' ', letter, ' ']);
            }
        }
    }
    spaced.replace(":  :", "::").split_whitespace().map(str::to_owned).collect()
}

/// Takes a path, or a `use` tree, from the start of `tokens`. Gives each path with the name that it is known by.
fn take_paths(tokens: &mut &[String], mut path: Names) -> Vec<(String, Names)> {
    let first = tokens.split_off_first().unwrap();
    if first == "{" {
        let mut paths = Vec::new();
        while tokens[0] != "}" {
            paths.extend(take_paths(tokens, path.clone()));
            if tokens[0] == "," {
                tokens.split_off_first();
            }
        }
        tokens.split_off_first();
        return paths;
    }
    path.push(first.clone());
    match *tokens {
        [sign, rest @ ..] if sign == "::" => {
            *tokens = rest;
            take_paths(tokens, path)
        }
        [word, name, rest @ ..] if word == "as" => {
            *tokens = rest;
            vec![(name.clone(), path)]
        }
        _ => vec![(first.clone(), path)],
    }
}

/// A path that is written in `module`, from the crate's root.
fn absolute(module: &[String], path: Names) -> Names {
    let mut names = module.to_vec();
    for name in path {
        match name.as_str() {
            "crate" => names.clear(),
            "super" => drop(names.pop()),
            "self" => {}
            _ => names.push(name),
        }
    }
    names
}

/// Each module with the paths that it names, followed through what `mod.rs` files and `lib.rs` import.
fn paths_by_module(source: &Path) -> BTreeMap<Names, Vec<Names>> {
    let mut named = BTreeMap::<Names, Vec<Names>>::new();
    let mut imports = BTreeMap::new();
    for file in files_of(source).into_iter().filter(|file| file.is_file() && !file.ends_with("tests.rs")) {
        let stem = file.strip_prefix(source).unwrap().with_extension("");
        let mut module = Names::from_iter(stem.iter().map(|name| name.to_str().unwrap().to_owned()));
        let has_children = module.pop_if(|name| name == "mod" || name == "lib").is_some();
        let tokens = tokens(&file);
        for at in 1..tokens.len() {
            let is_use = tokens[at - 1] == "use" && tokens[at] != "<";
            let starts_path = ["crate", "super"].contains(&tokens[at].as_str()) && tokens[at - 1] != "::";
            if !is_use && !starts_path {
                continue;
            }
            for (name, path) in take_paths(&mut &tokens[at..], Names::new()) {
                let path = absolute(&module, path);
                if is_use && has_children {
                    imports.insert([&module[..], &[name]].concat(), path.clone());
                }
                named.entry(module.clone()).or_default().push(path);
            }
        }
    }
    for path in named.values_mut().flatten() {
        let mut length = 1;
        while length <= path.len() {
            // Another crate's name, or a function with its module's name, leads no further.
            match imports.get(&path[..length]).filter(|target| !target.starts_with(&path[..length])) {
                Some(target) => {
                    *path = [target, &path[length..]].concat();
                    length = 1;
                }
                None => length += 1,
            }
        }
    }
    named
}

/// Each file or folder with those beside it that it uses. An item of the folder's own `mod.rs` is none of these.
fn siblings_used(source: &Path) -> BTreeMap<PathBuf, BTreeSet<PathBuf>> {
    let mut uses = BTreeMap::<_, BTreeSet<_>>::new();
    for (module, paths) in paths_by_module(source) {
        for path in paths {
            let Some(fork) = module.iter().zip(&path).position(|(own, other)| own != other) else { continue };
            let used = PathBuf::from_iter(&path[..=fork]);
            if fork > 0 && (source.join(&used).is_dir() || source.join(&used).with_extension("rs").is_file()) {
                uses.entry(PathBuf::from_iter(&module[..=fork])).or_default().insert(used);
            }
        }
    }
    uses
}

/// Each group of files that all lead to each other, as the uses among them.
fn circles(uses: &BTreeMap<PathBuf, BTreeSet<PathBuf>>) -> BTreeSet<Vec<[&PathBuf; 2]>> {
    let leads_to = |from: &PathBuf, to: &PathBuf| {
        let mut reached = BTreeSet::new();
        let mut pending = vec![from];
        while let Some(file) = pending.pop() {
            pending.extend(uses.get(file).into_iter().flatten().filter(|&used| reached.insert(used)));
        }
        reached.contains(to)
    };
    let all = Vec::from_iter(uses.iter().flat_map(|(file, used)| used.iter().map(move |used| [file, used])));
    let through =
        |file| Vec::from_iter(all.iter().copied().filter(|[user, used]| leads_to(file, user) && leads_to(used, file)));
    uses.keys().map(through).filter(|circle| !circle.is_empty()).collect()
}

#[test]
fn no_files_of_a_folder_use_each_other_in_a_circle() {
    let uses = siblings_used(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
    assert!(uses.len() > 50, "only {} files use another", uses.len());
    assert_eq!(circles(&uses), BTreeSet::new());
}

/// A method that another module adds to a type is a use of that module which no path shows.
#[test]
fn no_module_has_an_impl_for_a_type_of_another() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let (mut defined, mut extended) = (BTreeSet::new(), BTreeSet::new());
    for file in files_of(&source).into_iter().filter(|file| file.is_file()) {
        let module = file.strip_prefix(&source).unwrap().with_extension("").iter().next().unwrap().to_owned();
        for pair in tokens(&file).windows(2).filter(|pair| ["struct", "enum"].contains(&pair[0].as_str())) {
            defined.insert((module.clone(), pair[1].clone()));
        }
        let text = std::fs::read_to_string(&file).unwrap();
        for line in
            text.lines().filter(|line| line.starts_with("impl") && line.ends_with('{') && !line.contains(" for "))
        {
            let mut depth = 0;
            let outside_brackets = String::from_iter(line.replace("->", "").chars().filter(|&letter| {
                depth += i32::from(letter == '<') - i32::from(letter == '>');
                depth == 0
            }));
            extended.insert((module.clone(), words(&outside_brackets).last().unwrap().to_owned()));
        }
    }
    assert!(extended.len() > 100, "only {} types have methods", extended.len());
    assert_eq!(Vec::from_iter(extended.difference(&defined)), Vec::<&(_, _)>::new());
}

#[test]
fn a_circle_is_noticed_through_paths_imports_and_folders() {
    let source = tempfile::tempdir().unwrap();
    std::fs::create_dir_all(source.path().join("top/c")).unwrap();
    for (file, code) in [
        ("lib.rs", "pub use top::Renamed;"),
        ("top/mod.rs", "use b::{B, Other}; pub use a::A as Renamed; struct Own;"),
        ("top/a.rs", "use super::{Own, B};"),
        ("top/b.rs", "fn f() { super::c::g() }"),
        ("top/c/inner.rs", "use crate::Renamed;"),
        ("top/d.rs", "use super::a::A;"),
    ] {
        std::fs::write(source.path().join(file), code).unwrap();
    }
    let expected = [["top/a", "top/b"], ["top/b", "top/c"], ["top/c", "top/a"]].map(|step| step.map(PathBuf::from));
    let expected = Vec::from_iter(expected.iter().map(|step| step.each_ref()));
    assert_eq!(circles(&siblings_used(source.path())), BTreeSet::from([expected]));
}
