//! Collects the tiles of one layer of a kit's manifest.
//!
//! A tile's name starts with its *group*, as in `tree:oak`, so that biomes and stamps can name them all at once.

use std::collections::{BTreeMap, BTreeSet};

use toml::{Table, Value};
use toml_edit::{Array, InlineTable, value};

use super::piece::Piece;
use crate::import::toml_style::{inline, section};
use crate::text::line_for_each;

/// The tile, and the group, that leaves a cell empty.
pub(super) const NONE: &str = "none";

pub(super) struct Layer {
    pub name: &'static str,
    cell_size: f64,
    entries: Vec<Table>,
    names: BTreeSet<String>,
    /// The sum of each group's weights.
    totals: BTreeMap<String, f64>,
}

/// A tile that was just added.
pub(super) struct Added<'a> {
    pub entry: &'a mut Table,
    /// That of each turn.
    pub names: Vec<String>,
}

impl Added<'_> {
    pub fn set(&mut self, key: &str, value: impl Into<Value>) -> &mut Self {
        self.entry.insert(key.to_owned(), value.into());
        self
    }

    pub fn set_in_mesh(&mut self, key: &str, value: impl Into<Value>) -> &mut Self {
        if let Some(Value::Table(mesh)) = self.entry.get_mut("mesh") {
            mesh.insert(key.to_owned(), value.into());
        }
        self
    }

    /// Each turn has these sockets one side further clockwise.
    pub fn sides(&mut self, sockets: Vec<Vec<String>>) -> &mut Self {
        let list = |mut names: Vec<String>| if names.len() == 1 { names.remove(0).into() } else { Value::from(names) };
        match sockets.iter().all(|own| *own == sockets[0]) {
            true => self.set("sides", list(sockets[0].clone())),
            false => self.set("edges", Vec::from_iter(sockets.into_iter().map(list))),
        }
    }

    pub fn gameplay(&mut self, tag: &str, is_solid: bool) -> &mut Self {
        let mut gameplay = Table::from_iter([("tags".to_owned(), tag.into())]);
        gameplay.extend(is_solid.then(|| ("solid".to_owned(), true.into())));
        self.set("gameplay", gameplay)
    }
}

pub(super) fn pattern(group: &str) -> String {
    if group == NONE { group.to_owned() } else { format!("{group}:*") }
}

/// To three significant digits.
fn rounded(number: f64) -> f64 {
    format!("{number:.2e}").parse().unwrap_or(number)
}

impl Layer {
    pub fn new(name: &'static str, cell_size: f64) -> Self {
        Self { name, cell_size, entries: Vec::new(), names: BTreeSet::new(), totals: BTreeMap::new() }
    }

    /// One whose first tile is empty, and has this weight.
    pub fn sparse(name: &'static str, cell_size: f64, weight: f64) -> Self {
        let entry = Table::from_iter([("name".to_owned(), NONE.into()), ("weight".to_owned(), weight.into())]);
        Self { entries: vec![entry], totals: [(NONE.to_owned(), weight)].into(), ..Self::new(name, cell_size) }
    }

    /// Whether it has no piece.
    pub fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    pub fn has(&self, group: &str) -> bool {
        self.totals.get(group).is_some_and(|&total| total > 0.0)
    }

    /// A piece's entry for the key `mesh`.
    pub fn mesh(&self, piece: &Piece) -> Option<Table> {
        let mut mesh = Table::from_iter([("file".to_owned(), piece.file.as_deref()?.into())]);
        // Adding 0 turns -0 into 0.
        let offset = (piece.offset * self.cell_size * 1e4).round() / 1e4 + 0.0;
        if offset != glam::DVec3::ZERO {
            mesh.insert("offset".to_owned(), offset.to_array().to_vec().into());
        }
        Some(mesh)
    }

    /// Its turns share its weight.
    pub fn add(&mut self, group: &str, piece: &Piece, weight: f64, turns: usize) -> Added<'_> {
        let turned = |name: &String| match turns {
            1 => vec![name.clone()],
            _ => (0..turns).map(|turn| format!("{name}_{turn}")).collect(),
        };
        let wanted = format!("{group}:{}", piece.name);
        let mut candidates = std::iter::once(wanted.clone()).chain((2..).map(|number| format!("{wanted} {number}")));
        let is_free = |name: &String| turned(name).iter().chain([name]).all(|own| !self.names.contains(own));
        let name = candidates.find(is_free).unwrap_or_default();
        let names = turned(&name);
        self.names.extend(names.iter().chain([&name]).cloned());
        *self.totals.entry(group.to_owned()).or_default() += weight;

        let mut entry = Table::from_iter([("name".to_owned(), name.into())]);
        if weight != turns as f64 {
            entry.insert("weight".to_owned(), rounded(weight / turns as f64).into());
        }
        if let Some(mesh) = self.mesh(piece) {
            entry.insert("mesh".to_owned(), mesh.into());
        } else if let Some([red, green, blue]) = piece.middle().map(|top| top.color) {
            entry.insert("sprite".to_owned(), format!("#{red:02x}{green:02x}{blue:02x}").into());
        }
        if turns > 1 {
            entry.insert("rotations".to_owned(), vec![Table::new(); turns].into());
        }
        Added { entry: self.entries.push_mut(entry), names }
    }

    /// The factors that give some groups these shares of the cells, and all others none. Groups that it lacks are skipped.
    pub fn mix(&self, shares: &[(impl AsRef<str>, f64)]) -> InlineTable {
        let mut factors = InlineTable::from_iter([("*", 0)]);
        for (group, share) in shares.iter().filter(|(group, _)| self.has(group.as_ref())) {
            factors.insert(pattern(group.as_ref()), rounded(100.0 * share / self.totals[group.as_ref()]).into());
        }
        factors
    }

    /// `keys` come before its tiles.
    pub fn section(&self, comment: &str, keys: Table) -> toml_edit::Table {
        let mut table = section(comment);
        table["name"] = value(self.name);
        table.extend(keys.into_iter().map(|(key, own)| (key, inline(own))));
        let mut tiles = Array::from_iter(self.entries.iter().cloned().map(inline));
        line_for_each(&mut tiles);
        table["tiles"] = value(tiles);
        table
    }
}
