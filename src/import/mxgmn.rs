//! Imports a simple tiled set in mxgmn's XML as a pack of one layer.

use std::collections::BTreeSet;
use std::path::PathBuf;

use rustc_hash::FxHashMap;
use toml::Table;

use super::Imported;
use super::draft::{Draft, LayerDraft, Picture, Place, flip_letters, join, tile_entry};
use super::tree::{Document, Node};
use crate::files::normal;
use crate::grid::{Form, Grid};
use crate::pack::{PackError, suggest};
use crate::rules::{MAX_TILES_IN_LAYER, MAX_WEIGHT};

/// A symmetry class: its letter, then where a quarter turn anticlockwise, and a mirror, send each variant.
type Symmetry = (&'static str, &'static [usize], &'static [usize]);
const SYMMETRIES: [Symmetry; 6] = [
    ("X", &[0], &[0]),
    ("I", &[1, 0], &[0, 1]),
    ("\\", &[1, 0], &[1, 0]),
    ("L", &[1, 2, 3, 0], &[1, 0, 3, 2]),
    ("T", &[1, 2, 3, 0], &[0, 3, 2, 1]),
    ("F", &[1, 2, 3, 0, 7, 4, 5, 6], &[4, 5, 6, 7, 0, 1, 2, 3]),
];

struct Tile<'a> {
    node: &'a Node,
    name: &'a str,
    symmetry: Symmetry,
    /// The position of its first variant among all.
    first: usize,
}

/// For each variant of all tiles, the variant that it turns into, and its mirror image.
struct Moves(Vec<usize>, Vec<usize>);

pub(super) fn import(document: &Document, subset: Option<&str>) -> Result<Imported, PackError> {
    let root = &document.root;
    let names = || root.list("tiles", "").map(|tile| tile.get("name").unwrap_or_default());
    let tiles = tiles(document, subset)?;
    let all = |part: fn(&Symmetry) -> &'static [usize]| {
        tiles.iter().flat_map(|tile| part(&tile.symmetry).iter().map(|to| tile.first + to)).collect()
    };
    let moves = Moves(all(|symmetry| symmetry.1), all(|symmetry| symmetry.2));
    let mut declared = Vec::new();
    // A subset leaves some tiles without a first variant.
    let mut firsts: FxHashMap<_, _> = names().map(|name| (name, None)).collect();
    firsts.extend(tiles.iter().map(|tile| (tile.name, Some(tile.first))));
    for node in root.list("neighbors", "").take_while(|_| !document.has_enough_problems()) {
        let [left, right] = ["left", "right"].map(|key| {
            let mut words = node.get(key).unwrap_or_default().split_whitespace();
            let (name, index) = (words.next().unwrap_or_default(), words.next().map_or(Ok(0), str::parse::<usize>));
            if !firsts.contains_key(name) {
                document.complain(node, format!("there is no tile `{name}`"), &suggest(name, names()));
            }
            let Ok(index @ 0..8) = index else {
                document.complain(node, format!("`{key}` names no variant of `{name}`"), "use a number from 0 to 7");
                return None;
            };
            // The index counts turns, and then a mirror, so it may be past the tile's own variants.
            let turned = (0..index % 4).fold((*firsts.get(name)?)?, |variant, _| moves.0[variant]);
            Some(if index >= 4 { moves.1[turned] } else { turned })
        });
        declared.extend(left.zip(right));
    }

    let (folder, is_unique) = (image_folder(document), root.flag("unique") == Some(true));
    let mut variants = Vec::new();
    for tile in &tiles {
        let weight = document.number(tile.node, "weight", 0.0..=MAX_WEIGHT).unwrap_or(1.0);
        for index in 0..tile.symmetry.1.len() {
            let (name, place) = (format!("{} {index}", tile.name), Place::of(document, tile.node));
            let file = format!("{}.png", if is_unique { &name } else { tile.name });
            let picture =
                (is_unique || index == 0).then(|| Picture::load(document, tile.node, &folder.join(file))).flatten();
            variants.push((tile_entry(&name, weight), picture, if is_unique { 0 } else { index }, place));
        }
    }
    document.check()?;

    let (width, height) =
        variants.iter().find_map(|variant| variant.1.as_ref()).map_or((1, 1), |picture| picture.pixels.dimensions());
    let id = plain_path(document, folder).file_name().unwrap_or_default().to_string_lossy().into_owned();
    let mut draft = Draft::new(document, &id, Grid { pixels: [width, height], form: Form::Square }, false);
    draft.folder = Some(document.beside("."));
    draft.manifest["pixel_art"] = toml_edit::value(true);
    let (mut entries, mut image) = (Vec::new(), String::new());
    for (entry, picture, turns, _) in &variants {
        image = picture.as_ref().map_or(image, |picture| draft.image(picture));
        let [diagonally, horizontally, vertically] =
            [[false; 3], [true, false, true], [false, true, true], [true, true, false]][turns % 4];
        let flip = flip_letters([diagonally, horizontally != (*turns >= 4), vertically]);
        let flipped =
            Table::from_iter([("image".to_owned(), image.as_str().into()), ("flip".to_owned(), flip.as_str().into())]);
        let mut entry = entry.clone();
        entry.insert("sprite".into(), if flip.is_empty() { image.as_str().into() } else { flipped.into() });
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
        place: &Place::of(document, root),
        terrains: None,
        tiles: entries.into_iter().zip(variants.iter().map(|variant| &variant.3)).collect(),
    });
    draft.finish()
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
    let (root, name_of) = (&document.root, |node: &'a Node| node.get("name").unwrap_or_default());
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
    let (mut tiles, mut first) = (Vec::new(), 0);
    for node in root
        .list("tiles", "")
        .filter(|node| kept.is_none_or(|kept| kept.children.iter().any(|own| name_of(own) == name_of(node))))
    {
        let letter = node.get("symmetry").unwrap_or("X");
        let symmetry = SYMMETRIES.into_iter().find(|symmetry| symmetry.0 == letter).unwrap_or_else(|| {
            document.complain(node, format!("there is no symmetry `{letter}`"), "choose from X, I, \\, L, T and F");
            SYMMETRIES[0]
        });
        tiles.push(Tile { node, name: name_of(node), symmetry, first });
        first += symmetry.1.len();
    }
    Ok(tiles)
}

impl Moves {
    /// All turns and mirrors of some pairs of left and right: those side by side, and those of top and bottom.
    fn close(&self, mut pending: Vec<(usize, usize)>) -> [BTreeSet<(usize, usize)>; 2] {
        let (Self(turn, mirror), mut beside) = (self, BTreeSet::new());
        while let Some((left, right)) = pending.pop() {
            if beside.insert((left, right)) {
                pending.extend([(mirror[right], mirror[left]), (turn[turn[right]], turn[turn[left]])]);
            }
        }
        // A turn anticlockwise lifts the right tile above the left one.
        let below = beside.iter().map(|&(left, right)| (turn[right], turn[left])).collect();
        [beside, below]
    }
}
