//! Finds likely mistakes in a pack's tiles.

use std::collections::{BTreeMap, BTreeSet};

use crate::compile::Rules;
use crate::grid::Half;
use crate::rules::{Compiled, Layer, TileId, beyond, without_partner};

/// Names in one sentence.
const MOST_NAMED: usize = 8;

/// Something about some tiles that may be a mistake.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub fix: String,
    /// The tiles that it is about.
    pub tiles: Vec<TileId>,
}

/// From the bottom layer up.
pub(super) fn of_tiles(rules: &Compiled) -> impl Iterator<Item = Finding> {
    rules.layers.iter().flat_map(move |layer| {
        let of = Examined { rules, layer };
        of.lost_tiles().into_iter().chain(of.lonely_sockets()).chain(of.missing_transitions()).chain(of.islands())
    })
}

/// For each side of a tile, clockwise: its name, and the tiles that may stand beyond it.
pub fn neighbours(rules: &Rules, tile: TileId) -> Vec<(&'static str, Vec<TileId>)> {
    let (links, layers) = (rules.links(), &rules.compiled().layers);
    let Some(layer) = layers.iter().position(|layer| layer.tiles.contains(&tile.index())) else { return Vec::new() };
    let partners = |offset: [i32; 2]| {
        let ways = links
            .iter()
            .flat_map(|link| [(link, link.offset, link.b, 0), (link, link.offset.map(|step| -step), link.a, 1)]);
        let own = ways.filter(|&(_, step, to, _)| step == offset && to.index() == beyond(layers, layer));
        let found = own.flat_map(|(link, .., end)| {
            link.pairs.iter().filter(move |pair| pair[end] == tile).map(move |pair| pair[1 - end])
        });
        found.filter(|other| !rules.compiled().tiles[other.index()].is_phantom).collect()
    };
    rules.grid().sides(layers[layer].half).map(|side| (side.name, partners(side.offset))).collect()
}

fn listed<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> String {
    let more =
        names.len().checked_sub(MOST_NAMED + 1).map(|more| format!(" and {} more", more + 1)).unwrap_or_default();
    Vec::from_iter(names.take(MOST_NAMED).map(|name| format!("`{name}`"))).join(", ") + &more
}

struct Examined<'a> {
    rules: &'a Compiled,
    layer: &'a Layer,
}

impl Examined<'_> {
    fn finding(&self, message: String, fix: String, tiles: impl Iterator<Item = usize>) -> Finding {
        Finding {
            message: format!("in `{}`, {message}", self.layer.name),
            fix,
            tiles: tiles.map(|id| TileId(id as u16)).collect(),
        }
    }

    fn names(&self, ids: &[usize]) -> String {
        listed(ids.iter().map(|&id| self.rules.tiles[id].name.as_str()))
    }

    fn placeable(&self) -> impl Iterator<Item = usize> {
        self.layer.classes.iter().flat_map(|class| &class.members).map(|tile| tile.index())
    }

    fn lost_tiles(&self) -> Option<Finding> {
        let placeable: BTreeSet<_> = self.placeable().collect();
        let lost: Vec<_> = self
            .layer
            .tiles
            .clone()
            .filter(|id| !placeable.contains(id) && !self.rules.tiles[*id].is_phantom)
            .collect();
        let (message, fix) = (
            format!("{} can never be placed", self.names(&lost)),
            "the warnings say why; start with the sockets that nothing fits",
        );
        (!lost.is_empty()).then(|| self.finding(message, fix.to_owned(), lost.into_iter()))
    }

    fn lonely_sockets(&self) -> Vec<Finding> {
        let Compiled { layers, tiles, shape, .. } = self.rules;
        let other = &layers[beyond(layers, layers.iter().position(|own| std::ptr::eq(own, self.layer)).unwrap_or(0))];
        let mut findings = Vec::new();
        for (at, side) in shape.sides(self.layer.half).enumerate() {
            let facing = shape.sides(other.half).nth(side.facing).map_or("", |own| own.name);
            for (socket, partner, positions) in
                without_partner(&tiles[self.layer.tiles.clone()], &tiles[other.tiles.clone()], (at, side))
            {
                let ids: Vec<_> = positions.into_iter().map(|position| self.layer.tiles.start + position).collect();
                let message = format!("nothing fits the {} socket `{socket}` of {}", side.name, self.names(&ids));
                findings.push(self.finding(
                    message,
                    format!("add a tile with `{partner}` on its {facing} side"),
                    ids.into_iter(),
                ));
            }
        }
        findings
    }

    /// A tile's terrains, clockwise.
    fn around(&self, id: usize) -> Option<Vec<usize>> {
        self.rules.tiles[id]
            .corners
            .map(|corners| self.layer.half.corners().iter().map(|&corner| corners[corner]).collect())
    }

    /// For each two terrains that meet, the tiles that have just those at their corners.
    fn transitions(&self) -> BTreeMap<[usize; 2], Vec<usize>> {
        let mut transitions = BTreeMap::<_, Vec<_>>::new();
        for (id, corners) in self.layer.tiles.clone().filter_map(|id| Some((id, self.around(id)?))) {
            if let Ok(pair) = Vec::from_iter(BTreeSet::from_iter(corners)).try_into() {
                transitions.entry(pair).or_default().push(id);
            }
        }
        transitions
    }

    /// The two diagonals are left out, since many sets do without them.
    fn missing_transitions(&self) -> Vec<Finding> {
        let finding = |([a, b], ids): ([usize; 2], Vec<usize>)| {
            let order = self.layer.half.corners();
            let names = match self.layer.half {
                Half::Whole => ["top left", "top right", "bottom left", "bottom right"],
                Half::Down => ["left", "right", "bottom", ""],
                Half::Up => ["", "top", "left", "right"],
            };
            // A mask has a bit for each of the cell's corners.
            let masks = (0..16_usize).filter(|mask| (0..4).all(|bit| order.contains(&bit) || mask >> bit & 1 == 0));
            let masks = masks.filter(|mask| {
                (1..order.len() as u32).contains(&mask.count_ones()) && (order.len() == 3 || ![6, 9].contains(mask))
            });
            let lacks = |mask: &usize| {
                let wanted = Vec::from_iter(order.iter().map(|bit| if mask >> bit & 1 != 0 { b } else { a }));
                ids.iter().all(|&id| self.around(id).as_ref() != Some(&wanted))
            };
            let place = |mask: usize| {
                Vec::from_iter((0..4).filter(|bit| mask >> bit & 1 != 0).map(|bit| names[bit])).join(" + ")
            };
            let (all, missing) = (masks.clone().count(), Vec::from_iter(masks.filter(lacks).map(place)));
            let [a, b] = [a, b].map(|terrain| &self.layer.terrains[terrain]);
            let message = format!(
                "{} of the {all} transitions between `{a}` and `{b}` are missing, which limits their outlines",
                missing.len()
            );
            let fix = format!("add a tile of `{a}` with `{b}` at each of: {}", missing.join("; "));
            (!missing.is_empty()).then(|| self.finding(message, fix, ids.into_iter()))
        };
        self.transitions().into_iter().filter_map(finding).collect()
    }

    /// Terrains that no chain of tiles joins to the largest group.
    fn islands(&self) -> Option<Finding> {
        let mut groups: Vec<BTreeSet<usize>> = Vec::new();
        for corners in self.placeable().filter_map(|id| self.rules.tiles[id].corners) {
            let joined: Vec<_> =
                groups.extract_if(.., |group| corners.iter().any(|terrain| group.contains(terrain))).collect();
            groups.push(joined.into_iter().flatten().chain(corners).collect());
        }
        groups.sort_by_key(BTreeSet::len);
        let (main, apart) = (groups.pop()?, groups.into_iter().flatten().collect::<Vec<_>>());
        let names = |terrains: &[usize]| listed(terrains.iter().map(|&terrain| self.layer.terrains[terrain].as_str()));
        let message = format!(
            "no transitions lead from {} to {}, so they never share a world",
            names(&Vec::from_iter(main)),
            names(&apart)
        );
        let tiles = apart.iter().map(|terrain| self.layer.tiles.start + terrain);
        (!apart.is_empty())
            .then(|| self.finding(message, "add tiles with one of each group at their corners".to_owned(), tiles))
    }
}
