//! Writes parts of a Tiled file as XML, from their JSON form.

use serde_json::Value;

pub(super) const DECLARATION: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";

/// XML 1.0 has no way to write most control characters, so those become the replacement character.
fn escaped(text: &str) -> String {
    let piece = |letter| match letter {
        '&' => "&amp;".to_owned(),
        '<' => "&lt;".to_owned(),
        '>' => "&gt;".to_owned(),
        '"' => "&quot;".to_owned(),
        '\t' | '\n' | '\r' => format!("&#{};", letter as u32),
        '\0'..' ' | '\u{fffe}' | '\u{ffff}' => char::REPLACEMENT_CHARACTER.to_string(),
        _ => letter.to_string(),
    };
    text.chars().map(piece).collect()
}

/// Those of the space-separated `keys` that `owner` has. In `json=xml`, the two forms differ.
pub(super) fn attributes(owner: &Value, keys: &str) -> String {
    let attribute = |key: &str| {
        let (json, xml) = key.split_once('=').unwrap_or((key, key));
        let value = owner.get(json)?;
        Some(format!(" {xml}=\"{}\"", value.as_str().map_or_else(|| value.to_string(), escaped)))
    };
    keys.split(' ').filter_map(attribute).collect()
}

/// The list `owner[key]` as an element of that name, with an empty `item` for each entry.
fn list(owner: &Value, key: &str, item: &str, keys: &str) -> String {
    let items: String = owner[key]
        .as_array()
        .into_iter()
        .flatten()
        .map(|entry| format!("<{item}{}/>", attributes(entry, keys)))
        .collect();
    if items.is_empty() { items } else { format!("<{key}>{items}</{key}>") }
}

pub(super) fn properties(owner: &Value) -> String {
    list(owner, "properties", "property", "name type value")
}

fn image(owner: &Value) -> String {
    let keys = "image=source transparentcolor=trans imagewidth=width imageheight=height";
    // Tiled writes this colour without its sign, and some loaders need that.
    let element = |_| format!("<image{}/>", attributes(owner, keys).replace(" trans=\"#", " trans=\""));
    owner.get("image").map(element).unwrap_or_default()
}

/// A whole tileset, or a map's reference to one.
pub(super) fn tileset(own: &Value) -> String {
    let mut text = format!(
        "<tileset{}",
        attributes(own, "version firstgid source name tilewidth tileheight spacing margin tilecount columns")
    );
    if own.get("source").is_some() {
        return text + "/>\n";
    }
    text += &format!(">\n <tileoffset{}/>{}\n", attributes(&own["tileoffset"], "x y"), image(own));
    for tile in own["tiles"].as_array().into_iter().flatten() {
        let (keys, animation) = (
            attributes(tile, "id type probability x y width height"),
            list(tile, "animation", "frame", "tileid duration"),
        );
        text += &format!(" <tile{keys}>{}{}{animation}</tile>\n", properties(tile), image(tile));
    }
    text + "</tileset>\n"
}
