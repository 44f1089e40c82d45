//! Writes a Tiled file as XML, from the JSON form of its parts.

use std::io::{self, Write};

use quick_xml::Writer;
use quick_xml::escape::escape;
use quick_xml::events::{BytesDecl, BytesEnd, BytesStart, BytesText, Event};
use serde_json::{Value, json};

const MAP_KEYS: &str = "version tiledversion orientation renderorder width height tilewidth tileheight \
    hexsidelength staggeraxis staggerindex nextlayerid nextobjectid";
const TILESET_KEYS: &str = "version firstgid source name tilewidth tileheight spacing margin tilecount columns";
const LAYER_KEYS: &str = "id name width height draworder";

/// Text as an attribute's value, with the two things that `escape` leaves open. A reader turns plain tabs and line
/// ends into spaces, and XML 1.0 has no way to write the other control characters.
pub(super) fn attribute_value(text: &str) -> String {
    let mut value = String::new();
    for letter in escape(text).chars() {
        match letter {
            '\t' | '\n' | '\r' => value += &format!("&#{};", u32::from(letter)),
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => value.push(char::REPLACEMENT_CHARACTER),
            _ => value.push(letter),
        }
    }
    value
}

/// A tag with those of the space-separated `keys` that `owner` has.
fn tag<'a>(name: &'a str, owner: &Value, keys: &str) -> BytesStart<'a> {
    let mut tag = BytesStart::new(name);
    for key in keys.split(' ') {
        if let Some(value) = owner.get(key) {
            let value = value.as_str().map_or_else(|| value.to_string(), attribute_value);
            tag.push_attribute((key.as_bytes(), value.as_bytes()));
        }
    }
    tag
}

fn items<'a>(owner: &'a Value, key: &str) -> &'a [Value] {
    owner[key].as_array().map_or(&[], Vec::as_slice)
}

/// A map or a tileset that is being written.
pub(super) struct XmlWriter<'a> {
    writer: Writer<&'a mut dyn Write>,
}

impl<'a> XmlWriter<'a> {
    /// Writes the declaration.
    pub fn document(file: &'a mut dyn Write) -> io::Result<Self> {
        let mut xml = Self { writer: Writer::new(file) };
        xml.line(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
        Ok(xml)
    }

    /// Opens a map, and writes all of it but its layers.
    pub fn start_map(&mut self, heading: &Value) -> io::Result<()> {
        self.line(Event::Start(tag("map", heading, MAP_KEYS).with_attributes([("infinite", "0")])))?;
        self.properties(heading)?;
        self.text("\n")?;
        for tileset in items(heading, "tilesets") {
            self.tileset(tileset)?;
        }
        Ok(())
    }

    pub fn end_map(&mut self) -> io::Result<()> {
        self.end_line("map")
    }

    /// `numbers` writes its tiles as CSV.
    pub fn tile_layer(
        &mut self,
        layer: &Value,
        numbers: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        self.line(Event::Start(tag("layer", layer, LAYER_KEYS)))?;
        self.line(Event::Start(BytesStart::new("data").with_attributes([("encoding", "csv")])))?;
        numbers(self.file())?;
        self.text("\n")?;
        self.end_line("data")?;
        self.end_line("layer")
    }

    /// `objects` writes an element for each.
    pub fn object_layer(
        &mut self,
        layer: &Value,
        objects: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        self.line(Event::Start(tag("objectgroup", layer, LAYER_KEYS)))?;
        objects(self.file())?;
        self.end_line("objectgroup")
    }

    /// A whole tileset, or a map's reference to one.
    pub fn tileset(&mut self, tileset: &Value) -> io::Result<()> {
        let start = tag("tileset", tileset, TILESET_KEYS);
        if tileset.get("source").is_some() {
            return self.line(Event::Empty(start));
        }
        self.line(Event::Start(start))?;
        self.text(" ")?;
        self.write(Event::Empty(tag("tileoffset", &tileset["tileoffset"], "x y")))?;
        self.image(tileset)?;
        self.text("\n")?;
        for tile in items(tileset, "tiles") {
            self.text(" ")?;
            self.write(Event::Start(tag("tile", tile, "id type probability x y width height")))?;
            self.properties(tile)?;
            self.image(tile)?;
            self.list(tile, "animation", "frame", "tileid duration")?;
            self.end_line("tile")?;
        }
        self.end_line("tileset")
    }

    fn image(&mut self, owner: &Value) -> io::Result<()> {
        let Some(source) = owner.get("image") else { return Ok(()) };
        let mut image = json!({"source": source, "width": owner["imagewidth"], "height": owner["imageheight"]});
        if let Some(color) = owner["transparentcolor"].as_str() {
            // Tiled writes this colour without its sign, and some loaders need that.
            image["trans"] = color.strip_prefix('#').unwrap_or(color).into();
        }
        self.write(Event::Empty(tag("image", &image, "source trans width height")))
    }

    fn properties(&mut self, owner: &Value) -> io::Result<()> {
        self.list(owner, "properties", "property", "name type value")
    }

    /// The list `owner[key]`, unless it is empty, as an element of that name with an `item` for each entry.
    fn list(&mut self, owner: &Value, key: &str, item: &str, keys: &str) -> io::Result<()> {
        let entries = items(owner, key);
        if entries.is_empty() {
            return Ok(());
        }
        self.write(Event::Start(BytesStart::new(key)))?;
        for entry in entries {
            self.write(Event::Empty(tag(item, entry, keys)))?;
        }
        self.write(Event::End(BytesEnd::new(key)))
    }

    fn end_line(&mut self, name: &str) -> io::Result<()> {
        self.line(Event::End(BytesEnd::new(name)))
    }

    fn line(&mut self, event: Event) -> io::Result<()> {
        self.write(event)?;
        self.text("\n")
    }

    fn text(&mut self, text: &str) -> io::Result<()> {
        self.write(Event::Text(BytesText::new(text)))
    }

    fn write(&mut self, event: Event) -> io::Result<()> {
        self.writer.write_event(event)
    }

    fn file(&mut self) -> &mut dyn Write {
        *self.writer.get_mut()
    }
}
