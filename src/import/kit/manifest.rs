//! Makes the manifest of a kit from its pieces.

use std::collections::BTreeMap;

use toml::toml;
use toml_edit::{DocumentMut, value};

use super::catalog::Catalog;
use super::grid::{self, Sorted};
use super::outline::Outline;
use super::piece::Piece;
use super::role::Role;
use super::{biomes, landmarks, lines, props, tiles};
use crate::import::toml_style::{inline, insert_commented, push_section, section};

/// For the pictures of pieces from above.
const CELL_PIXELS: i64 = 48;

pub(super) struct Written {
    pub manifest: String,
    /// The files that it has no tile for, by what they do that prevents it.
    pub left_out: BTreeMap<&'static str, Vec<String>>,
}

/// There has to be a piece, and none may be empty.
pub(super) fn write(id: &str, pieces: Vec<Piece>) -> Written {
    let catalog = catalog(grid::sort(pieces));
    let mut manifest = header(id, &catalog);
    let layers = [
        (
            &catalog.ground,
            "The pieces that fill a cell. Those called `spare` have no place in the plan, but can be pinned.",
            terrains(&catalog),
        ),
        (&catalog.paths, "Paths that are laid over the ground.", toml! { opt_in = true }),
        (
            &catalog.houses,
            "The stamps of lots put these along streets.",
            toml! { follows = true opt_in = true upright = true },
        ),
        (
            &catalog.props,
            "Each stands only on tiles that offer its `down`.",
            toml! { spacing = 1 upright = true jitter = { tint = 0.04, scale = 0.12, offset = 0.1 } },
        ),
        (&catalog.traffic, "These stand along straight roads.", toml! { follows = true upright = true }),
    ];
    for (layer, comment, keys) in layers.into_iter().filter(|(layer, ..)| !layer.is_empty()) {
        push_section(&mut manifest, "layers", layer.section(comment, keys));
    }
    let mut land = section("The pieces meet only on flat land.");
    land["heights"] = value(inline(vec![vec![0, 0]]));
    manifest["land"] = land.into();
    if !catalog.grounds.is_empty() {
        biomes::write(&mut manifest, &catalog);
        landmarks::write(&mut manifest, &catalog);
    }
    Written { manifest: manifest.to_string(), left_out: catalog.left_out }
}

fn catalog(Sorted { outline, cell_size, filling, mut props, large }: Sorted) -> Catalog {
    let mut catalog = Catalog::new(outline, cell_size);
    let paths = lines::take_paths(&mut props, outline);
    let mut props = Vec::from_iter(props.into_iter().map(props::stand));
    for (piece, role) in large.into_iter().map(props::stand) {
        match role {
            Role::Cloud => props.push((piece, role)),
            _ => catalog.leave_out("are larger than a cell", [&piece].into_iter()),
        }
    }
    let has_traffic = props.iter().any(|(_, role)| matches!(role, Role::Vehicle | Role::Roadside));
    tiles::add(&mut catalog, filling, paths, has_traffic);
    if catalog.grounds.is_empty() {
        catalog.leave_out("are props, with no plain ground to stand on", props.iter().map(|prop| &prop.0));
    } else {
        props::add(&mut catalog, &props);
    }
    catalog
}

/// The key that lists them, if there are any. Their plain pieces are among the tiles.
fn terrains(catalog: &Catalog) -> toml::Table {
    let list = Vec::from_iter(catalog.terrains().into_iter().map(|name| toml! { name = (name) tile = false }));
    (!list.is_empty()).then(|| ("terrains".to_owned(), list.into())).into_iter().collect()
}

fn header(id: &str, catalog: &Catalog) -> DocumentMut {
    let mut manifest = DocumentMut::new();
    manifest["format"] = value(1);
    manifest["id"] = value(id);
    manifest["version"] = value("1.0.0");
    let comment = "The pieces keep the licence that they came with. Name that here before you share the pack.";
    insert_commented(&mut manifest, comment, "license", "unknown");
    manifest["description"] = value(format!("Imported from the kit {id}"));
    manifest["cell_size"] = value(catalog.cell_size);
    manifest["cell_pixels"] = value(CELL_PIXELS);
    if catalog.outline != Outline::Square {
        manifest["topology"] = value("hex");
        manifest["flat_top"] = value(catalog.outline == Outline::Flat);
    }
    manifest
}
