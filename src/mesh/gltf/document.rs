//! Parses a `.glb` or `.gltf` file, and forgives the faults that common viewers forgive.

use gltf::json::Root;
use serde_json::{Value, json};

use super::fault::{Fault, compressed, damaged, too_many};

const MAX_JSON_VALUES: usize = 1 << 20;
const GLB_HEADER_BYTES: usize = 12;
const COMPRESSIONS: [(&str, &str); 4] = [
    ("KHR_draco_mesh_compression", "Draco"),
    ("EXT_meshopt_compression", "meshopt"),
    ("KHR_meshopt_compression", "meshopt"),
    ("KHR_texture_basisu", "KTX2"),
];
/// No still, matt mesh needs these keys, so their faults do not count.
const UNREAD_KEYS: [&str; 14] = [
    "animations",
    "camera",
    "cameras",
    "extras",
    "max",
    "metallicRoughnessTexture",
    "min",
    "normalTexture",
    "occlusionTexture",
    "skin",
    "skins",
    "target",
    "targets",
    "weights",
];

/// A file's JSON, of which no index has been checked, and the binary chunk of a `.glb`.
pub(super) fn parse(bytes: &[u8]) -> Result<(Root, Option<&[u8]>), Fault> {
    let (text, binary) = if bytes.starts_with(b"glTF") { chunks(bytes)? } else { (bytes, None) };
    if text.starts_with(b"version https://git-lfs") {
        return Err(["it is only a Git LFS pointer".to_owned(), "fetch the file with `git lfs pull`".to_owned()]);
    }
    if text.iter().filter(|byte| b",[{".contains(byte)).count() > MAX_JSON_VALUES {
        return Err(too_many("JSON values", MAX_JSON_VALUES));
    }
    // Some exporters write names in the machine's own encoding, start with a byte order mark, or pad with zeros.
    let text = String::from_utf8_lossy(text);
    let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\0', ' ']);
    if !text.trim_start().starts_with('{') {
        return Err(["it is no glTF file".to_owned(), "export it as glTF 2.0".to_owned()]);
    }
    let mut json: Value = serde_json::from_str(text).map_err(damaged)?;
    if json["asset"]["version"].as_str().is_some_and(|version| version.starts_with('1')) {
        return Err(old_version());
    }
    let required = json["extensionsRequired"].as_array().map_or(&[][..], Vec::as_slice);
    if let Some((_, how)) = COMPRESSIONS.iter().find(|(name, _)| required.iter().any(|other| other == name)) {
        return Err(compressed(how));
    }
    tidy(&mut json);
    json["asset"] = json!({ "version": "2.0" });
    json["extensions"] = Value::Null;
    for scene in json.get_mut("scenes").and_then(Value::as_array_mut).into_iter().flatten() {
        if let Some(scene) = scene.as_object_mut() {
            scene.entry("nodes").or_insert(json!([]));
        }
    }
    Ok((serde_json::from_value(json).map_err(damaged)?, binary))
}

/// The JSON and the binary chunk. The header's own length is often wrong, and further chunks may follow.
fn chunks(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), Fault> {
    if bytes.get(4) == Some(&1) {
        return Err(old_version());
    }
    let cut_short = || damaged("it is cut short");
    let mut rest = bytes.get(GLB_HEADER_BYTES..).ok_or_else(cut_short)?;
    let mut text = None;
    while let Some((&[a, b, c, d, ref kind @ ..], after)) = rest.split_first_chunk::<8>() {
        let (chunk, after) = after.split_at_checked(u32::from_le_bytes([a, b, c, d]) as usize).ok_or_else(cut_short)?;
        match (kind, text) {
            (b"JSON", None) => text = Some(chunk),
            (b"BIN\0", Some(text)) => return Ok((text, Some(chunk))),
            _ => {}
        }
        rest = after;
    }
    Ok((text.ok_or_else(cut_short)?, None))
}

fn old_version() -> Fault {
    ["it is glTF 1".to_owned(), "export it again, as glTF 2.0".to_owned()]
}

/// Rewrites what JavaScript would take, but the schema would not.
fn tidy(json: &mut Value) {
    match json {
        Value::Object(object) => {
            object.retain(|key, value| {
                // Exporters write null or -1 for an index that is not there.
                let is_absent = value.is_null() || (*value == -1 && key != "rotation");
                !(is_absent || UNREAD_KEYS.contains(&key.as_str()) || (key == "name" && !value.is_string()))
            });
            for (key, length) in [("baseColorFactor", 4), ("emissiveFactor", 3)] {
                if let Some(Value::Array(channels)) = object.get_mut(key) {
                    channels.resize(length, json!(1));
                }
            }
            object.values_mut().for_each(tidy);
        }
        Value::Array(list) => list.iter_mut().for_each(tidy),
        Value::Number(number) => {
            if let Some(whole) = number.as_f64().filter(|value| value.fract() == 0.0 && (0.0..4e9).contains(value)) {
                *number = (whole as u64).into();
            }
        }
        _ => {}
    }
}
