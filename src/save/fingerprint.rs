//! Hashes all that tiles depend on in a pack or a height map.

use toml::{Table, Value};
use twox_hash::XxHash64;

use crate::compile::Rules;
use crate::fields::Heightmap;

/// The keys that the hash of world format 1 leaves out, because they change only how a world looks or what it is called.
const COSMETIC: [&str; 15] = [
    "id",
    "extends",
    "hex_side",
    "version",
    "license",
    "licence",
    "description",
    "cell_pixels",
    "cell_height",
    "pixel_art",
    "themes",
    "shading",
    "check",
    "land",
    "cell_size",
];
const COSMETIC_IN_LAYERS: [&str; 5] = ["gameplay", "sprite", "sheet", "jitter", "upright"];
/// Keys that are newer than that format, and change no tile of generator 1. It knew these words only as names within a `gameplay` table.
const NEWER_IN_LAYERS: [&str; 5] = ["empty", "density", "mesh", "lod", "height"];
const NEWER_IN_CONNECT: [&str; 2] = ["spawn", "exit"];

fn hex(bytes: &[u8]) -> String {
    format!("{:016x}", XxHash64::oneshot(0, bytes))
}

pub(super) fn of_heightmap(heightmap: &Heightmap) -> String {
    let samples = heightmap.samples.as_flattened().iter().flat_map(|part| part.to_le_bytes());
    hex(&heightmap.size[0].to_le_bytes().into_iter().chain(samples).collect::<Vec<_>>())
}

/// The hash of a pack in a world file of this format.
pub(super) fn of_pack(rules: &Rules, format: u64) -> String {
    if format == 1 { of_manifest(rules) } else { hex(&rules.compiled().fingerprint()) }
}

/// Comments, spacing, line ends and the form of numbers do not count.
fn of_manifest(rules: &Rules) -> String {
    // Tags tell `[connect]` where its ways may run.
    let skipped = &COSMETIC_IN_LAYERS[usize::from(rules.compiled().landmarks.connect.is_some())..];
    let mut manifest: Table = crate::pack::extend::merged(&rules.pack().parsed.source).unwrap_or_default();
    if let Some(layers) = manifest.get_mut("layers") {
        remove_newer_keys(layers);
    }
    if let Some(Value::Table(connect)) = manifest.get_mut("connect") {
        connect.retain(|key, _| !NEWER_IN_CONNECT.contains(&key));
    }
    let mut bytes = Vec::new();
    for (key, value) in manifest.iter().filter(|(key, _)| !COSMETIC.contains(&key.as_str())) {
        spell_text(key, &mut bytes);
        spell(value, if key == "layers" { skipped } else { &[] }, &mut bytes);
    }
    hex(&bytes)
}

fn remove_newer_keys(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(remove_newer_keys),
        Value::Table(table) => table.retain(|key, value| {
            if key != "gameplay" {
                remove_newer_keys(value);
            }
            !NEWER_IN_LAYERS.contains(&key)
        }),
        _ => {}
    }
}

fn spell_text(text: &str, bytes: &mut Vec<u8>) {
    // No UTF-8 holds this byte.
    bytes.extend(text.bytes().chain([0xff]));
}

fn spell(value: &Value, skipped: &[&str], bytes: &mut Vec<u8>) {
    match value {
        Value::String(text) => spell_text(text, bytes),
        Value::Integer(number) => bytes.extend((*number as f64).to_le_bytes()),
        Value::Float(number) => bytes.extend(number.to_le_bytes()),
        Value::Boolean(flag) => bytes.push((*flag).into()),
        Value::Datetime(_) => {}
        Value::Array(items) => items.iter().for_each(|item| spell(item, skipped, bytes)),
        Value::Table(table) => {
            for (key, value) in table.iter().filter(|(key, _)| !skipped.contains(&key.as_str())) {
                spell_text(key, bytes);
                spell(value, skipped, bytes);
            }
        }
    }
    bytes.push(0xfe);
}
