//! Reads a map's visible tile layers, in any encoding, finite or infinite.

use std::collections::BTreeMap;
use std::io::Read;

use base64::Engine;

use super::Placed;
use crate::import::draft::Place;
use crate::import::tree::{Document, Node};
use crate::tiled::TURN_BIT;

/// In all layers together. This also bounds what compressed data may grow to, at four bytes a cell.
pub(in crate::import) const MAX_CELLS: usize = 1 << 22;
const MAX_COORDINATE: i32 = 1 << 24;

/// One layer.
pub(in crate::import) struct Painting {
    pub name: String,
    pub place: Place,
    /// Tiled's number, or 0, for each cell that the file stores, by y and x. A staggered or hexagonal map's are put on the grid's own axes.
    pub gids: BTreeMap<(i32, i32), u32>,
}

/// From the bottom up, with groups opened.
pub(in crate::import) fn painted_layers(document: &Document) -> Vec<Painting> {
    let mut reader = Reader { document, cells_left: MAX_CELLS, layers: Vec::new() };
    reader.group(&document.root);
    reader.layers
}

struct Reader<'a> {
    document: &'a Document,
    cells_left: usize,
    layers: Vec<Painting>,
}

impl Reader<'_> {
    fn group(&mut self, group: &Node) {
        for node in
            group.child("layers").unwrap_or(group).children.iter().filter(|node| node.flag("visible") != Some(false))
        {
            match if node.tag.is_empty() { node.get("type").unwrap_or_default() } else { &node.tag } {
                "group" => self.group(node),
                "layer" | "tilelayer" => self.layer(node),
                _ => {}
            }
        }
    }

    fn layer(&mut self, layer: &Node) {
        // XML has the encoding and the chunks in an element of their own.
        let data = layer.child("data").filter(|_| !layer.tag.is_empty()).unwrap_or(layer);
        let mut gids = BTreeMap::new();
        if self.document.root.flag("infinite") == Some(true) || data.list("chunks", "chunk").next().is_some() {
            for chunk in data.list("chunks", "chunk") {
                let first = ["x", "y"]
                    .map(|key| self.document.number(chunk, key, -MAX_COORDINATE..=MAX_COORDINATE).unwrap_or(0));
                self.rectangle(chunk, chunk, data, first, &mut gids);
            }
        } else {
            self.rectangle(
                if layer.get("width").is_some() { layer } else { &self.document.root },
                data,
                data,
                [0; 2],
                &mut gids,
            );
        }
        let name = layer.get("name").unwrap_or_default().to_owned();
        self.layers.push(Painting { name, place: Place::of(self.document, layer), gids });
    }

    /// `sized` has the width and height, `holder` the numbers, and `format` their encoding.
    fn rectangle(
        &mut self,
        sized: &Node,
        holder: &Node,
        format: &Node,
        first: [i32; 2],
        gids: &mut BTreeMap<(i32, i32), u32>,
    ) {
        let [width, height] =
            ["width", "height"].map(|key| self.document.required(sized, key, 0..=MAX_COORDINATE as u32) as usize);
        let Some(left) = self.cells_left.checked_sub(width.saturating_mul(height)) else {
            return self.document.complain(
                sized,
                format!("the map is past the limit of {MAX_CELLS} cells in all layers"),
                "learn from a part of it",
            );
        };
        self.cells_left = left;
        match numbers(holder, format, width * height) {
            Ok(numbers) if numbers.len() == width * height => {
                let cell = |index: usize| {
                    self.unstaggered(first[0] + (index % width) as i32, first[1] + (index / width) as i32)
                };
                // Flags may be left set where they mean nothing.
                let unused = if self.document.root.get("orientation") == Some("hexagonal") { 0 } else { TURN_BIT };
                let cleaned = |gid: u32| if gid & Placed::NUMBER_BITS == 0 { 0 } else { gid & !unused };
                gids.extend(numbers.into_iter().enumerate().map(|(index, gid)| (cell(index), cleaned(gid))));
            }
            Ok(numbers) => {
                let amount = if numbers.len() < width * height { numbers.len().to_string() } else { "more".to_owned() };
                self.document.complain(
                    holder,
                    format!("this data has {amount} tiles for {width}×{height} cells"),
                    "correct its size",
                );
            }
            Err(cause) => self.document.complain(
                holder,
                format!("this data cannot be read: {cause}"),
                "save the map again from Tiled",
            ),
        }
    }

    /// The y and x of a cell on a plain grid.
    fn unstaggered(&self, x: i32, y: i32) -> (i32, i32) {
        let map = &self.document.root;
        let back = |line: i32| (line + i32::from(map.get("staggerindex") == Some("even"))) >> 1;
        match map.get("orientation") {
            Some("hexagonal") if map.get("staggeraxis") == Some("x") => return (y - back(x), x),
            Some("hexagonal") => return (y, x - back(y)),
            Some("staggered") => {}
            _ => return (y, x),
        }
        // In halves of a cell's box, with the sum made even.
        let shift = |line: i32| if map.get("staggerindex") == Some("even") { -(line & 1) } else { line & 1 };
        let (across, down) =
            if map.get("staggeraxis") == Some("x") { (x, 2 * y + shift(x)) } else { (2 * x + shift(y), y) };
        ((down - across) / 2, (down + across) / 2)
    }
}

/// It stops soon after `expected` numbers.
fn numbers(holder: &Node, format: &Node, expected: usize) -> Result<Vec<u32>, String> {
    let text = holder.get("data").unwrap_or(&holder.text);
    let number =
        |text: &str| text.trim().parse::<u32>().map_err(|_| format!("`{:.20}` is no tile's number", text.trim()));
    match format.get("encoding") {
        Some("base64") => {
            let packed = base64::engine::general_purpose::STANDARD.decode(text.split_whitespace().collect::<String>());
            let packed = packed.map_err(|error| format!("it is not base64 ({error})"))?;
            let reader: Box<dyn Read> = match format.get("compression").unwrap_or_default() {
                "" => Box::new(&packed[..]),
                "zlib" => Box::new(flate2::read::ZlibDecoder::new(&packed[..])),
                "gzip" => Box::new(flate2::read::GzDecoder::new(&packed[..])),
                "zstd" => {
                    Box::new(ruzstd::decoding::StreamingDecoder::new(&packed[..]).map_err(|error| error.to_string())?)
                }
                other => return Err(format!("the compression `{other}` is unknown")),
            };
            let mut bytes = Vec::new();
            reader.take(4 * (expected as u64 + 1)).read_to_end(&mut bytes).map_err(|error| error.to_string())?;
            Ok(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect())
        }
        None if !holder.tag.is_empty() => {
            holder.list("", "tile").map(|tile| tile.get("gid").map_or(Ok(0), number)).collect()
        }
        None | Some("csv") => {
            text.split(',').filter(|text| !text.trim().is_empty()).take(expected + 1).map(number).collect()
        }
        Some(other) => Err(format!("the encoding `{other}` is unknown")),
    }
}

/// The tile objects of a map's visible object layers, each as Tiled's number, its place in pixels, and where it is in the file.
pub(in crate::import) fn tile_objects<'a>(document: &'a Document, group: &'a Node) -> Vec<(u32, [f64; 2], &'a Node)> {
    let mut all = Vec::new();
    for node in
        group.child("layers").unwrap_or(group).children.iter().filter(|node| node.flag("visible") != Some(false))
    {
        match if node.tag.is_empty() { node.get("type").unwrap_or_default() } else { &node.tag } {
            "group" => all.extend(tile_objects(document, node)),
            "objectgroup" => {
                for object in node.list("objects", "object").filter(|object| object.flag("visible") != Some(false)) {
                    let at = ["x", "y"].map(|key| document.number(object, key, -1e9..=1e9).unwrap_or(0.0));
                    all.extend(document.number(object, "gid", 1..=u32::MAX).map(|gid| (gid, at, object)));
                }
            }
            _ => {}
        }
    }
    all
}
