//! Reads a manifest's `[connect]`, and makes its stamps keep the ways connected.

use super::reader::{Bounds, Reader};
use super::{Force, Path, Stamp, tiles_named};
use crate::generator::Generator;
use crate::grid::Half;
use crate::pack::manifest::{ConnectSpec, Manifest, StyleSpec};

const SPACINGS: std::ops::RangeInclusive<f64> = 8.0..=64.0;
/// The cells that a room leaves free across its square.
const ROOM_MARGIN: f64 = 4.0;

/// What the plan makes of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Way,
    DoorX,
    DoorY,
    Room,
    Spot,
    Hollow,
    Edge,
    Rest,
}

/// How one square is laid out.
#[derive(Clone, Debug)]
pub(crate) struct Style {
    pub bounds: Bounds,
    pub rooms: f64,
    pub size: [i32; 2],
    pub is_rough: bool,
    pub width: i32,
    pub loops: f64,
    pub spots: f64,
    pub hollows: f64,
    pub wander: f64,
}

/// A class of tiles that is connected across the whole world.
#[derive(Clone, Debug)]
pub(crate) struct Connect {
    pub layer: usize,
    /// What messages call the class.
    pub tag: String,
    /// The tiles that a walk has to reach, by id.
    pub walkable: Vec<usize>,
    /// If ways are edge tiles, which are laid cell by cell.
    pub path: Option<Path>,
    pub spacing: i32,
    /// For each [`Role`].
    pub stamps: [Option<usize>; 8],
    /// The last fits everywhere.
    pub styles: Vec<Style>,
    /// The tiles of a finite level's spawn and exit, each with its layer.
    pub spawn: Option<(usize, usize)>,
    pub exit: Option<(usize, usize)>,
}

impl Connect {
    /// Makes its squares and rooms larger, as far as their limits allow.
    pub(super) fn scale(&mut self, factor: f64) {
        let spacing = (f64::from(self.spacing) * factor).round().clamp(*SPACINGS.start(), *SPACINGS.end());
        let factor = (spacing - ROOM_MARGIN) / (f64::from(self.spacing) - ROOM_MARGIN);
        for side in self.styles.iter_mut().flat_map(|style| &mut style.size).filter(|side| **side > 1) {
            *side = (f64::from(*side) * factor).round().max(1.0) as i32;
        }
        self.spacing = spacing as i32;
    }
}

impl Reader<'_, '_> {
    /// The tiles of a layer that are connected: those with the tag, or else those that the stamp of ways forces.
    fn class(&mut self, spec: &ConnectSpec, layer: usize, way: Option<&Stamp>) -> Vec<usize> {
        let force = way.and_then(|way| way.forces[layer].as_ref()).filter(|_| self.generator >= Generator::V2);
        if spec.tag.is_none() && force.is_none() {
            let fix = "give a `tag`, or from generator 2 on a stamp for ways that forces this layer";
            self.problems.add(spec.layer.span(), "nothing says which tiles are connected", fix);
        }
        let is_in = |&id: &usize| match (&spec.tag, force) {
            (Some(tag), _) => self.tiles[id].gameplay.tags.contains(tag.get_ref()),
            (None, Some(Force::Terrains(kept))) => self.tiles[id].corners.is_some_and(|all| kept.contains(&all[0])),
            (None, force) => force.is_some_and(|force| force.allows_tile(id)),
        };
        self.layers[layer].tiles.clone().filter(is_in).collect()
    }

    pub fn connect(&mut self, manifest: &Manifest, spec: &ConnectSpec, stamps: &mut [Stamp]) -> Option<Connect> {
        if let Some(prefab) = manifest.prefabs.first() {
            let message = "a pack with `[connect]` cannot have prefabs, which would cut its corridors";
            self.problems.add(prefab.name.span(), message, "use stamps for its rooms");
        }
        let spacing = self.problems.number("a spacing", spec.spacing.as_ref(), SPACINGS, 16.0).round();
        let mut styles: Vec<_> = spec.styles.iter().map(|own| self.style(own.get_ref(), spacing)).collect();
        if let Some(last) = spec.styles.last().filter(|last| !last.get_ref().when.is_empty()) {
            self.problems.add(
                last.span(),
                "the last style has a `when`, so some places might have none",
                "end the list with one that has no `when`",
            );
        }
        styles.extend(spec.styles.is_empty().then(|| self.style(&StyleSpec::default(), spacing)));
        let layer = *self.find_layers(spec.layer.get_ref(), spec.layer.span()).first()?;
        let (own, tiles) = (&self.layers[layer], self.tiles);
        if own.half != Half::Whole || own.follows {
            let fix = "it needs a square or hex grid, and a layer that neither follows nor has a `spacing`";
            self.problems.add(spec.layer.span(), format!("the layer `{}` cannot be connected", spec.layer), fix);
        }

        let names = &spec.stamps;
        let (way, rest, room) = (Some(&names.way), Some(&names.rest), names.room.as_ref().or(Some(&names.way)));
        // In the order of `Role`: each one's stamp, and whether its tiles have to be tagged or untagged.
        let roles = [
            (way, Some(true)),
            (names.door_x.as_ref().or(way), Some(true)),
            (names.door_y.as_ref().or(way), Some(true)),
            (room, Some(true)),
            (names.spot.as_ref().or(room), None),
            (names.hollow.as_ref().or(rest), Some(false)),
            (names.edge.as_ref(), None),
            (rest, Some(false)),
        ];
        let found = roles.map(|(name, _)| {
            self.problems.find("stamp", name?.get_ref(), name?.span(), stamps.iter().map(|stamp| stamp.name.as_str()))
        });
        let (tag, way) = (spec.tag.as_ref().unwrap_or(&names.way), found[Role::Way as usize]);
        let class = self.class(spec, layer, way.map(|way| &stamps[way]));
        let is_tagged = |tile: usize| class.binary_search(&tile).is_ok();
        let path = way.filter(|_| spec.tag.is_none()).and_then(|way| self.take_path(way, stamps));
        for (name, index, walkable) in
            roles.into_iter().zip(found).filter_map(|((name, walkable), index)| Some((name?, index?, walkable)))
        {
            let is_hidden = stamps[..=index].iter().any(|stamp| stamp.bounds.is_some());
            let stamp = &mut stamps[index];
            if is_hidden || stamp.over != 0 {
                let fix = "give the stamps of [connect] no `when` or `over`, and put them before any that has a `when`";
                self.problems.add(
                    name.span(),
                    format!("the stamp `{name}` could lie elsewhere, or be hidden by another"),
                    fix,
                );
            }
            let Some(walkable) = walkable.filter(|_| path.is_none()) else { continue };
            let barred = &mut stamp.bars.get_or_insert((layer, Vec::new())).1;
            *barred = own.tiles.clone().filter(|&tile| is_tagged(tile) != walkable || barred.contains(&tile)).collect();
            if !own.tiles.clone().any(|tile| stamp.allows_tile(layer, tile) && !tiles[tile].is_phantom) {
                let message = format!(
                    "the stamp `{name}` leaves the layer `{}` no tile {} the tag `{}`",
                    spec.layer,
                    if walkable { "with" } else { "without" },
                    tag
                );
                self.problems.add(
                    name.span(),
                    message,
                    "ways, doors and rooms need tagged tiles, and hollows and the rest need others",
                );
            }
        }
        // Generator 1 has no finite levels.
        let [spawn, exit] = [&spec.spawn, &spec.exit].map(|name| {
            let name = name.as_ref().filter(|_| self.generator >= Generator::V2)?;
            let fault = match tiles_named(self.layers, tiles, name.get_ref()).map(|found| found[0]) {
                Ok((own, tile)) if tiles[tile].gameplay.solid == Some(true) || own == layer && !is_tagged(tile) => {
                    format!("nobody can walk onto `{name}`")
                }
                Ok(found) => return Some(found),
                Err(message) => message,
            };
            self.problems.add(
                name.span(),
                fault,
                format!("name a tile that is not solid, with the tag `{tag}` if it is of `{}`", spec.layer),
            );
            None
        });
        Some(Connect {
            layer,
            tag: tag.get_ref().clone(),
            // A terrain's class has its borders too, which may be walls.
            walkable: class
                .iter()
                .copied()
                .filter(|&id| spec.tag.is_some() || tiles[id].gameplay.solid != Some(true))
                .collect(),
            path,
            spacing: spacing as i32,
            stamps: found,
            styles,
            spawn,
            exit,
        })
    }

    fn style(&mut self, spec: &StyleSpec, spacing: f64) -> Style {
        let (most, side) = (spacing - ROOM_MARGIN, |end: usize| spec.size.as_ref().map(|size| &size.0[end]));
        let least = self.problems.number("a room's side", side(0), 1.0..=most, 4.0);
        let [rooms, loops, spots, hollows, wander] =
            [(&spec.rooms, 0.8), (&spec.loops, 0.3), (&spec.spots, 0.0), (&spec.hollows, 0.0), (&spec.wander, 1.0)]
                .map(|(share, default)| self.problems.number("a share", share.as_ref(), 0.0..=1.0, default));
        Style {
            bounds: self.bounds(&spec.when),
            size: [least, self.problems.number("a room's side", side(1), least..=most, most)]
                .map(|cells| cells.round() as i32),
            is_rough: spec.rough,
            width: self.problems.number("a width", spec.width.as_ref(), 1.0..=4.0, 1.0).round() as i32,
            rooms,
            loops,
            spots,
            hollows,
            wander,
        }
    }
}
