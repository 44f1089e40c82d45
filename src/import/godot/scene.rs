//! Finds the tile layers of a scene, and of the scenes that it instances or inherits from.

use std::collections::BTreeSet;
use std::rc::Rc;

use base64::Engine;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;
use tscn::{SectionKind, Value};

use super::project::Project;
use super::resource::{Object, Resource, SAVE_AGAIN};
use super::tileset::{TileKey, opacity};
use crate::import::canvas::{LEAST_OPACITY, too_large};
use crate::import::tiled::MAX_CELLS;
use crate::pack::{PackError, Problem};

const MAX_NODES: usize = 1 << 18;
/// Of scenes within scenes.
const MAX_DEPTH: usize = 16;
const MAX_PATH_BYTES: usize = 1024;
/// Six numbers of 16 bits: x, y and a [`TileKey`].
const CELL_BYTES: usize = 12;

/// How a node is drawn, with what it has from its parents.
#[derive(Clone, Copy)]
pub(super) struct Drawing {
    pub position: [f64; 2],
    pub scale: [f64; 2],
    pub rotation: f64,
    pub z_index: i32,
    /// It is 0 if the node is hidden.
    pub opacity: f64,
}

/// A TileMapLayer, or a layer of a TileMap.
pub(super) struct Layer<'a> {
    pub name: String,
    /// Scenes such as rooms share their layers as long as these have the same names in the same order.
    pub tier: usize,
    pub node: Object<'a>,
    pub drawing: Drawing,
    pub tile_set: Option<Object<'a>>,
    /// There are none if it is hidden or faint.
    pub cells: Vec<([i32; 2], TileKey)>,
}

/// The sections that describe a node. Later ones override the scenes that they instance.
#[derive(Default)]
struct Node<'a>(Vec<Object<'a>>);

impl<'a> Node<'a> {
    /// The section that decides a property.
    fn owner(&self, key: &str) -> &Object<'a> {
        self.0.iter().rfind(|section| section.get(key).is_some()).unwrap_or(&self.0[0])
    }

    fn is_off(&self, key: &str) -> bool {
        self.owner(key).flag(key) == Some(false)
    }

    fn opacity(&self, switch: &str, color: &str) -> f64 {
        if self.is_off(switch) { 0.0 } else { opacity(self.owner(color), color) }
    }

    fn z_index(&self, key: &str) -> i32 {
        self.owner(key).number(key, -4096.0..=4096.0).unwrap_or(0.0) as i32
    }

    fn drawing(&self, parent: Drawing) -> Drawing {
        // Other kinds of node have these keys too, with other types.
        let pair = |key, default| match self.owner(key).get(key) {
            Some(Value::Call { args, .. }) if args.len() == 2 => {
                [0, 1].map(|axis| args[axis].as_num().unwrap_or(default))
            }
            _ => [default; 2],
        };
        let position = pair("position", 0.0);
        let scale = pair("scale", 1.0);
        Drawing {
            position: [0, 1].map(|axis| parent.position[axis] + parent.scale[axis] * position[axis]),
            scale: [0, 1].map(|axis| parent.scale[axis] * scale[axis]),
            rotation: parent.rotation + self.owner("rotation").get("rotation").and_then(Value::as_num).unwrap_or(0.0),
            z_index: self.z_index("z_index") + if self.is_off("z_as_relative") { 0 } else { parent.z_index },
            opacity: parent.opacity * self.opacity("visible", "modulate"),
        }
    }
}

struct Tree<'a, 'p> {
    project: &'p mut Project<'a>,
    /// By their paths, in which each name follows a slash. Parents come first.
    nodes: IndexMap<String, Node<'a>>,
    section_count: usize,
    /// The instanced scenes that cannot be read.
    unread: IndexMap<String, Object<'a>>,
}

impl<'a> Tree<'a, '_> {
    fn add(&mut self, scene: &Rc<Resource<'a>>, root: &str, depth: usize) -> Result<(), PackError> {
        for node in scene.objects(SectionKind::Node) {
            let name = node.field("name").unwrap_or_default();
            let path = match node.field("parent") {
                None => root.to_owned(),
                Some(".") => format!("{root}/{name}"),
                Some(parent) => format!("{root}/{parent}/{name}"),
            };
            self.section_count += 1;
            if self.section_count > MAX_NODES {
                return Err(node
                    .place()
                    .error(format!("the scene is past the limit of {MAX_NODES} nodes"), "give a part of it"));
            }
            if depth > MAX_DEPTH || path.len() > MAX_PATH_BYTES {
                let message = format!(
                    "this node is past the limit of {MAX_DEPTH} nested scenes, or of {MAX_PATH_BYTES} bytes in its path"
                );
                return Err(node.place().error(message, "see that no scene instances itself"));
            }
            if let Some(instance) = node.link("instance") {
                let file = instance.field("path").unwrap_or_default().to_owned();
                // Imported models are scenes too.
                if file.to_lowercase().ends_with("scn") && !self.unread.contains_key(&file) {
                    match self.project.open(&instance) {
                        Ok(inner) => self.add(&inner, &path, depth + 1)?,
                        Err(_) => _ = self.unread.insert(file, instance),
                    }
                }
            }
            self.nodes.entry(path).or_default().0.push(node);
        }
        Ok(())
    }
}

/// From the bottom up.
pub(super) fn layers<'a>(
    project: &mut Project<'a>,
    scene: &Rc<Resource<'a>>,
    notes: &mut Vec<Problem>,
) -> Result<Vec<Layer<'a>>, PackError> {
    let mut tree = Tree { project, nodes: IndexMap::new(), section_count: 0, unread: IndexMap::new() };
    tree.add(scene, "", 0)?;
    if let Some((file, instance)) = tree.unread.first() {
        let others =
            if tree.unread.len() > 1 { format!(" and {} more scenes", tree.unread.len() - 1) } else { String::new() };
        let message = format!("`{file}`{others} cannot be read, so any tiles there are left out");
        notes.push(instance.place().problem(message, "if it has tiles, give that file to see why"));
    }
    let top = Drawing { position: [0.0; 2], scale: [1.0; 2], rotation: 0.0, z_index: 0, opacity: 1.0 };
    let mut drawings = Vec::new();
    let mut layers = Vec::new();
    let mut cell_count = 0;
    // Each tier is a name and the tier before it. Each file has those of the layers that it paints.
    let mut tiers = IndexSet::new();
    let mut by_file = FxHashMap::<_, IndexMap<_, usize>>::default();
    for (path, node) in &tree.nodes {
        let parent = path.rsplit_once('/').and_then(|(parent, _)| tree.nodes.get_index_of(parent));
        let drawing = node.drawing(parent.and_then(|at| drawings.get(at).copied()).unwrap_or(top));
        drawings.push(drawing);
        let section = &node.0[node.0.len() - 1];
        for (prefix, data) in layer_keys(node) {
            let key = |name: &str| format!("{prefix}{name}");
            let mut drawing = drawing;
            if prefix.is_empty() {
                drawing.opacity *= node.opacity("enabled", "self_modulate");
            } else {
                drawing.opacity *= node.opacity(&key("enabled"), &key("modulate"));
                drawing.z_index += node.z_index(&key("z_index"));
            }
            let own_name = node.owner(&key("name")).text(&key("name")).filter(|name| !name.is_empty());
            let cells = if drawing.opacity < LEAST_OPACITY { Vec::new() } else { cells(node.owner(&data), &data) };
            cell_count += cells.len() + 1;
            if cell_count > MAX_CELLS {
                return Err(too_large(&section.place()));
            }
            let name = own_name.or(section.field("name")).unwrap_or_default().to_owned();
            let tile_set = node.owner("tile_set").link("tile_set");
            let owner = node.owner(&data).clone();
            let (file, position) = owner.identity();
            let own = by_file.entry(file).or_default();
            let before = own.last().map(|(_, &tier)| tier);
            let tier = *own.entry((position, data)).or_insert_with(|| tiers.insert_full((before, name.clone())).0);
            layers.push(Layer { name, tier, node: owner, drawing, tile_set, cells });
        }
    }
    layers.sort_by_key(|layer| layer.drawing.z_index);
    Ok(layers)
}

/// For each layer of a node, the start of its keys and the key of its cells.
fn layer_keys(node: &Node) -> Vec<(String, String)> {
    let keys = node.0.iter().flat_map(|section| section.under("layer_"));
    let numbers: BTreeSet<u16> = keys.filter_map(|(key, _)| key.strip_suffix("/tile_data")?.parse().ok()).collect();
    let is_layer =
        node.0[0].class().starts_with("TileMap") || node.owner("tile_map_data").get("tile_map_data").is_some();
    if numbers.is_empty() && is_layer {
        return vec![(String::new(), "tile_map_data".to_owned())];
    }
    numbers.into_iter().map(|number| (format!("layer_{number}/"), format!("layer_{number}/tile_data"))).collect()
}

fn cells(node: &Object, key: &str) -> Vec<([i32; 2], TileKey)> {
    let Some(data) = node.get(key) else { return Vec::new() };
    let Some(bytes) = cell_bytes(data).filter(|bytes| bytes.len() % CELL_BYTES == 0) else {
        node.complain(key, format!("`{key}` is damaged, or is in a format that is not known"), SAVE_AGAIN);
        return Vec::new();
    };
    let cell = |bytes: &[u8; CELL_BYTES]| {
        let [x, y, key @ ..]: [u16; 6] =
            std::array::from_fn(|at| u16::from_le_bytes([bytes[2 * at], bytes[2 * at + 1]]));
        ([x, y].map(|own| i32::from(own as i16)), key)
    };
    bytes.as_chunks().0.iter().map(cell).collect()
}

/// A TileMap has them as integers of 32 bits. A TileMapLayer has bytes, in base64 or listed, after its format's number.
fn cell_bytes(data: &Value) -> Option<Vec<u8>> {
    let Value::Call { name, args } = data else { return None };
    let integers = args.iter().map(|own| own.as_num().map(|number| number as i64));
    let bytes: Vec<u8> = match (name.as_str(), &args[..]) {
        ("PackedInt32Array", _) => {
            let words: Option<Vec<_>> = integers.map(|own| Some((own? as u32).to_le_bytes())).collect();
            return words.map(Vec::into_flattened);
        }
        ("PackedByteArray", [Value::Str(text)]) => base64::engine::general_purpose::STANDARD.decode(text).ok()?,
        ("PackedByteArray", _) => integers.map(|own| own?.try_into().ok()).collect::<Option<_>>()?,
        _ => return None,
    };
    if bytes.is_empty() { Some(bytes) } else { bytes.strip_prefix(&[0, 0]).map(<[u8]>::to_vec) }
}
