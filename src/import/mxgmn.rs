//! Imports a simple tiled set in mxgmn's XML as a pack of one layer.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use toml::{Table, Value};

use super::Imported;
use super::draft::{Draft, LayerDraft, Picture, Place, flip_letters, join, tile_entry};
use super::tree::{Document, Node};
use crate::files::normal;
use crate::grid::{Form, Grid};
use crate::pack::{PackError, suggest};
use crate::rules::{MAX_TILES_IN_LAYER, MAX_WEIGHT};

/// A symmetry class, with where each of its variants is sent.
#[derive(Clone, Copy)]
struct Symmetry {
    letter: &'static str,
    /// By a quarter turn anticlockwise.
    turned: &'static [usize],
    mirrored: &'static [usize],
}

const SYMMETRIES: [Symmetry; 6] = [
    Symmetry { letter: "X", turned: &[0], mirrored: &[0] },
    Symmetry { letter: "I", turned: &[1, 0], mirrored: &[0, 1] },
    Symmetry { letter: "\\", turned: &[1, 0], mirrored: &[1, 0] },
    Symmetry { letter: "L", turned: &[1, 2, 3, 0], mirrored: &[1, 0, 3, 2] },
    Symmetry { letter: "T", turned: &[1, 2, 3, 0], mirrored: &[0, 3, 2, 1] },
    Symmetry { letter: "F", turned: &[1, 2, 3, 0, 7, 4, 5, 6], mirrored: &[4, 5, 6, 7, 0, 1, 2, 3] },
];

struct Tile<'a> {
    node: &'a Node,
    name: &'a str,
    symmetry: Symmetry,
    /// The position of its first variant among all.
    first: usize,
}

/// For each variant of all tiles, the variant that it turns into, and its mirror image.
#[derive(Default)]
struct Moves {
    turned: Vec<usize>,
    mirrored: Vec<usize>,
}

/// One turn or mirror image of a tile.
struct Variant {
    name: String,
    weight: f64,
    /// `None` if it has that of the variant before.
    picture: Option<Picture>,
    /// The quarter turns of the picture, and from 4 on also a mirror.
    turns: usize,
    place: Place,
}

pub(super) fn import(document: &Document, subset: Option<&str>) -> Result<Imported, PackError> {
    let tiles = tiles(document, subset)?;
    let moves = Moves::new(&tiles);
    let declared = neighbours(document, &tiles, &moves);
    let folder = image_folder(document);
    let variants = variants(document, &tiles, &folder);
    document.check()?;

    let first_picture = variants.iter().find_map(|variant| variant.picture.as_ref());
    let (width, height) = first_picture.map_or((1, 1), |picture| picture.pixels.dimensions());
    let id = plain_path(document, folder).file_name().unwrap_or_default().to_string_lossy().into_owned();
    let mut draft = Draft::new(document, &id, Grid { pixels: [width, height], form: Form::Square }, false);
    draft.folder = Some(document.beside("."));
    draft.manifest["pixel_art"] = toml_edit::value(true);
    let mut entries = Vec::new();
    let mut image = String::new();
    for variant in &variants {
        if let Some(picture) = &variant.picture {
            image = draft.image(picture);
        }
        let mut entry = tile_entry(&variant.name, variant.weight);
        entry.insert("sprite".into(), sprite(&image, variant.turns));
        entries.push(entry);
    }
    let [beside, below] = moves.close(declared);
    join(&mut entries, ["east", "west"], "x", &beside);
    join(&mut entries, ["south", "north"], "y", &below);
    draft.layer(LayerDraft {
        comment: "A tile's number counts quarter turns anticlockwise, and from 4 on also a mirror.\n\
            Two tiles may be neighbours where their facing sides share a socket.",
        name: "tiles",
        upright: false,
        opt_in: false,
        place: &Place::of(document, &document.root),
        terrains: None,
        tiles: entries.into_iter().zip(variants.iter().map(|variant| &variant.place)).collect(),
    });
    draft.finish()
}

/// The pairs of left and right variants that the file lists, as far as both are in use.
fn neighbours(document: &Document, tiles: &[Tile], moves: &Moves) -> Vec<(usize, usize)> {
    let names = || document.root.list("tiles", "").map(name_of);
    // A subset leaves some tiles without a first variant.
    let mut firsts: FxHashMap<_, _> = names().map(|name| (name, None)).collect();
    firsts.extend(tiles.iter().map(|tile| (tile.name, Some(tile.first))));
    let variant = |node: &Node, key| {
        let mut words = node.get(key).unwrap_or_default().split_whitespace();
        let name = words.next().unwrap_or_default();
        if !firsts.contains_key(name) {
            document.complain(node, format!("there is no tile `{name}`"), &suggest(name, names()));
        }
        let Ok(index @ 0..8) = words.next().map_or(Ok(0), str::parse::<usize>) else {
            document.complain(node, format!("`{key}` names no variant of `{name}`"), "use a number from 0 to 7");
            return None;
        };
        // The index counts turns, and then a mirror, so it may be past the tile's own variants.
        let turned = (0..index % 4).fold((*firsts.get(name)?)?, |variant, _| moves.turned[variant]);
        Some(if index >= 4 { moves.mirrored[turned] } else { turned })
    };
    let nodes = document.root.list("neighbors", "").take_while(|_| !document.has_enough_problems());
    nodes.filter_map(|node| variant(node, "left").zip(variant(node, "right"))).collect()
}

fn variants(document: &Document, tiles: &[Tile], folder: &Path) -> Vec<Variant> {
    // Then each variant has an image of its own.
    let is_unique = document.root.flag("unique") == Some(true);
    let mut variants = Vec::new();
    for tile in tiles {
        let weight = document.number(tile.node, "weight", 0.0..=MAX_WEIGHT).unwrap_or(1.0);
        for index in 0..tile.symmetry.turned.len() {
            let name = format!("{} {index}", tile.name);
            let turns = if is_unique { 0 } else { index };
            let file = format!("{}.png", if is_unique { &name } else { tile.name });
            let picture = if turns == 0 { Picture::load(document, tile.node, &folder.join(file)) } else { None };
            variants.push(Variant { name, weight, picture, turns, place: Place::of(document, tile.node) });
        }
    }
    variants
}

fn sprite(image: &str, turns: usize) -> Value {
    let [diagonally, horizontally, vertically] =
        [[false; 3], [true, false, true], [false, true, true], [true, true, false]][turns % 4];
    let flip = flip_letters([diagonally, horizontally != (turns >= 4), vertically]);
    if flip.is_empty() {
        return image.into();
    }
    Table::from_iter([("image".to_owned(), image.into()), ("flip".to_owned(), flip.into())]).into()
}

fn name_of(node: &Node) -> &str {
    node.get("name").unwrap_or_default()
}

/// A folder's path with no `.` in it, so that it ends in the folder's name.
fn plain_path(document: &Document, folder: PathBuf) -> PathBuf {
    let plain =
        if document.files().is_disk() { folder.canonicalize().ok() } else { normal(&folder).map(PathBuf::from) };
    plain.unwrap_or(folder)
}

/// The newer layout has the images in a folder of the file's name. The older has the file among them.
fn image_folder(document: &Document) -> PathBuf {
    Some(document.path.with_extension(""))
        .filter(|folder| document.files().is_folder(folder))
        .unwrap_or(document.beside("."))
}

fn tiles<'a>(document: &'a Document, subset: Option<&str>) -> Result<Vec<Tile<'a>>, PackError> {
    let root = &document.root;
    let subsets = root.list("subsets", "");
    let unknown = |name| {
        Place::of(document, root)
            .error(format!("there is no subset `{name}`"), suggest(name, subsets.clone().map(name_of)))
    };
    let kept = subset
        .map(|name| subsets.clone().find(|node| name_of(node) == name).ok_or_else(|| unknown(name)))
        .transpose()?;
    if let Some(extra) = root.list("tiles", "").nth(MAX_TILES_IN_LAYER) {
        return Err(Place::of(document, extra)
            .error(format!("the set is past the limit of {MAX_TILES_IN_LAYER} tiles"), "remove some"));
    }
    let mut tiles = Vec::new();
    let mut first = 0;
    for node in root
        .list("tiles", "")
        .filter(|node| kept.is_none_or(|kept| kept.children.iter().any(|own| name_of(own) == name_of(node))))
    {
        let letter = node.get("symmetry").unwrap_or("X");
        let symmetry = SYMMETRIES.into_iter().find(|symmetry| symmetry.letter == letter).unwrap_or_else(|| {
            document.complain(node, format!("there is no symmetry `{letter}`"), "choose from X, I, \\, L, T and F");
            SYMMETRIES[0]
        });
        tiles.push(Tile { node, name: name_of(node), symmetry, first });
        first += symmetry.turned.len();
    }
    Ok(tiles)
}

impl Moves {
    fn new(tiles: &[Tile]) -> Self {
        let mut moves = Self::default();
        for Tile { symmetry, first, .. } in tiles {
            moves.turned.extend(symmetry.turned.iter().map(|to| first + to));
            moves.mirrored.extend(symmetry.mirrored.iter().map(|to| first + to));
        }
        moves
    }

    /// All turns and mirrors of some pairs of left and right: those side by side, and those of top and bottom.
    fn close(&self, mut pending: Vec<(usize, usize)>) -> [BTreeSet<(usize, usize)>; 2] {
        let Self { turned, mirrored } = self;
        let mut beside = BTreeSet::new();
        while let Some((left, right)) = pending.pop() {
            if beside.insert((left, right)) {
                pending.extend([(mirrored[right], mirrored[left]), (turned[turned[right]], turned[turned[left]])]);
            }
        }
        // A turn anticlockwise lifts the right tile above the left one.
        let below = beside.iter().map(|&(left, right)| (turned[right], turned[left])).collect();
        [beside, below]
    }
}
