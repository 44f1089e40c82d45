//! Names the files that are not imported, and says what to give instead.

use std::path::Path;

use super::tree::{Document, Node};
use crate::files::Files;
use crate::generator::Generator;
use crate::pack::source::Home;
use crate::pack::{ImportOptions, PackError, Source};

/// What a file is, and the way forward.
type Unread = (&'static str, &'static str);

const GIVE_IMAGE: &str = "give the image of its tiles, or a map that was exported for Tiled";
const GIVE_RESULT: &str = "give a map that the rules were applied to, to get more of that map";
const GIVE_PNG: &str = "export it as a PNG, and give that";
const RPG_MAKER: Unread = ("RPG Maker data", "give its A2 sheet from the tilesets folder, or a map exported for Tiled");

/// Like [`Document::read`], but a file of a known other kind is refused by name.
pub(super) fn open(files: &Files, path: &Path, options: &ImportOptions) -> Result<Document, PackError> {
    let source = || Source::new(files.clone(), Home::Nowhere, path.display().to_string(), "");
    if super::kit::is_piece(path) {
        return Err(source().error(0..0, "this is a single glTF piece", Some("give the folder of its kit")));
    }
    let document = Document::read(files, path);
    let unread = match &document {
        Ok(document) => by_tree(&document.root, options),
        Err(_) => files.read(path).ok().and_then(|bytes| by_bytes(path, &bytes)),
    };
    let Some((kind, fix)) = unread else { return document };
    Err(source().error(0..0, format!("this is {kind}, which tileloom does not read"), Some(fix)))
}

/// For a file that is neither XML nor a JSON object.
fn by_bytes(path: &Path, bytes: &[u8]) -> Option<Unread> {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let starts = |signatures: &[&[u8]]| signatures.iter().any(|signature| bytes.starts_with(signature));
    let (head, ..) = encoding_rs::UTF_8.decode(&bytes[..bytes.len().min(1 << 16)]);
    Some(match extension.as_str() {
        "unitypackage" => ("a Unity package", "import it in Unity, and give the image of its tiles"),
        "asset" | "prefab" | "unity" => ("a Unity asset", GIVE_IMAGE),
        "rxdata" | "rvdata" | "rvdata2" | "lmu" | "rpgproject" | "rmmzproject" => RPG_MAKER,
        "yy" | "yyp" => ("a GameMaker resource", GIVE_IMAGE),
        "kra" | "ora" | "pyxel" | "psd" | "xcf" => ("a paint program's own file", GIVE_PNG),
        _ if head.starts_with("%YAML") && head.contains("unity3d.com") => ("a Unity asset", GIVE_IMAGE),
        _ if head.trim_start().starts_with('[') && head.contains("\"tilesetNames\"") => RPG_MAKER,
        _ if starts(&[b"PK\x03\x04", b"PK\x05\x06"]) => ("a zip archive", "unpack it, and give a file from it"),
        _ if starts(&[b"\x1f\x8b", b"7z\xbc\xaf", b"Rar!"]) => ("an archive", "unpack it, and give a file from it"),
        _ if is_rule_list(&head) => ("a list of Tiled's automapping rules", GIVE_RESULT),
        _ => return None,
    })
}

/// Such a list names maps and other lists, among comments and `[filters]`.
fn is_rule_list(text: &str) -> bool {
    let is_entry = |line: &&str| !line.is_empty() && !line.starts_with(['#', '[']) && !line.starts_with("//");
    let names_rules = |line: &str| [".tmx", ".tmj", ".json", ".txt"].iter().any(|end| line.ends_with(end));
    let mut entries = text.lines().map(str::trim).filter(is_entry).peekable();
    entries.peek().is_some() && entries.all(names_rules)
}

fn by_tree(root: &Node, options: &ImportOptions) -> Option<Unread> {
    let has = |key| root.get(key).is_some() || root.child(key).is_some();
    let may_be_learnt = options.generator != Generator::V1 && options.wangset.is_none();
    Some(match if root.tag.is_empty() { root.get("type").unwrap_or_default() } else { &root.tag } {
        "map" if may_be_learnt && has_rule_layer(root, "input") && has_rule_layer(root, "output") => {
            ("a map of Tiled's automapping rules", GIVE_RESULT)
        }
        "template" => ("a Tiled object template", "give a map or a tileset"),
        "world" | "" if has("maps") || has("patterns") => ("a Tiled world", "give one of its maps"),
        "" if has("automappingRulesFile") || has("folders") && has("extensionsPath") => {
            ("a Tiled project", "give one of its maps or tilesets")
        }
        "" if has("tilesetId") && has("data") => ("an RPG Maker map", RPG_MAKER.1),
        "" if has("ogmoVersion") => ("an Ogmo Editor file", "import its project in LDtk, or give its tiles' image"),
        "svg" => ("a vector picture", GIVE_PNG),
        _ => return None,
    })
}

/// Whether a layer is named as `input_ground` or `output2_walls` is.
fn has_rule_layer(group: &Node, prefix: &str) -> bool {
    group.child("layers").unwrap_or(group).children.iter().any(|node| {
        let name = node.get("name").unwrap_or_default().to_lowercase();
        match node.get("type").unwrap_or(&node.tag) {
            "group" => has_rule_layer(node, prefix),
            "layer" | "tilelayer" | "objectgroup" => name.starts_with(prefix) && name.contains('_'),
            _ => false,
        }
    })
}
