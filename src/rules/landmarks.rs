//! Reads and checks a manifest's spawn, rivers, sites and roads.

use super::cover::Layout;
use super::reader::{Bounds, Reader, listed};
use super::{Connect, Ground, Path, Prefab, Stamp};
use crate::generator::Generator;
use crate::pack::manifest::{self, Manifest, RiversSpec, SiteSpec};

/// How far a stamp may reach from a site's middle.
const MAX_SITE_RADIUS: f64 = 64.0;
/// How far a stamp may reach from a road's middle or a river's edge, and the largest radius of a river.
const MAX_BAND: f64 = 8.0;
const MAX_LAKE_RADIUS: f64 = 32.0;
const MAX_MEANDER: f64 = 32.0;
/// From the middle of a cell, this reaches all its corners.
const PATH_REACH: f64 = 0.75;
/// The cells that roads need between a prefab and the side of its square.
const PREFAB_CLEARANCE: f64 = 8.0;
const SPACINGS: std::ops::RangeInclusive<f64> = 64.0..=4096.0;
/// A road reckons with all the water in the squares of its two sites.
const SITE_SPACINGS: std::ops::RangeInclusive<f64> = 32.0..=512.0;
/// A river's reach, in spacings. Planning a place looks at the square of twice this many sources.
const MAX_REACH_SPACINGS: f64 = 8.0;

type Fall = (Option<(usize, usize)>, (usize, f64));

/// Stamps around a shape, each with its reach in cells, from the narrowest out. Only a site with a prefab may have none.
#[derive(Debug, Default)]
pub(crate) struct Bands(pub Vec<(usize, f64)>);

impl Bands {
    pub fn widest(&self) -> f64 {
        self.0.last().map_or(0.0, |band| band.1)
    }
}

#[derive(Debug)]
pub(crate) struct Spawn {
    pub bands: Bands,
    /// The fields are eased into these at the origin.
    pub bounds: Bounds,
    /// The kind of site that always stands near it, and how far away.
    pub home: Option<(usize, f64)>,
}

#[derive(Debug)]
pub(crate) struct Rivers {
    pub bands: Bands,
    pub downhill: usize,
    pub sea_level: f64,
    /// Where one can rise.
    pub bounds: Bounds,
    pub spacing: f64,
    pub reach: f64,
    /// At the source, and once it has run its whole reach.
    pub radius: [f64; 2],
    pub lake_radius: f64,
    pub meander: Option<f64>,
    /// The layer and the terrain that they run into, if that is named.
    pub sea: Option<(usize, usize)>,
    pub ground: Option<Ground>,
    pub path: Option<Path>,
}

#[derive(Debug)]
pub(crate) struct SiteKind {
    pub name: String,
    pub bands: Bands,
    pub chance: f64,
    pub bounds: Bounds,
    pub has_roads: bool,
    pub ground: Option<Ground>,
    /// Each site has one of these.
    pub prefabs: Vec<usize>,
    /// How far its stamps and prefabs reach from its middle.
    pub radius: f64,
}

#[derive(Debug)]
pub(crate) struct Roads {
    pub bands: Bands,
    /// The field along whose contours they prefer to run.
    pub level: Option<usize>,
    pub chance: f64,
    pub bounds: Bounds,
    pub ground: Option<Ground>,
    pub path: Option<Path>,
}

/// Everything that is planned ahead of solving. Distances are in cells.
#[derive(Debug)]
pub(crate) struct Landmarks {
    pub spawn: Option<Spawn>,
    pub rivers: Option<Rivers>,
    pub sites: Vec<SiteKind>,
    /// The side of the squares that hold at most one site each.
    pub site_spacing: f64,
    pub roads: Option<Roads>,
    pub connect: Option<Connect>,
}

impl Reader<'_, '_> {
    pub(super) fn landmarks(
        &mut self,
        manifest: &Manifest,
        stamps: &mut [Stamp],
        prefabs: &mut [Prefab],
        layout: &Layout,
    ) -> Landmarks {
        let connect = manifest.connect.as_ref().and_then(|spec| self.connect(manifest, spec, stamps));
        let spacing = manifest.sites.as_ref().and_then(|sites| sites.spacing.as_ref());
        let site_spacing = self.problems.number("a spacing", spacing, SITE_SPACINGS, 160.0);
        // A site keeps within its square, so that none overlaps another.
        let room = site_spacing / 2.0;
        let kinds = manifest.sites.iter().flat_map(|sites| &sites.kinds);
        self.unique("kind of site", kinds.clone().map(|kind| &kind.name));
        let sites: Vec<_> = kinds.map(|spec| self.site(spec, stamps, prefabs, layout, room)).collect();
        let spawn = manifest.spawn.as_ref().map(|spec| {
            let kinds = sites.iter().map(|site| site.name.as_str());
            let kind = spec
                .site
                .as_ref()
                .and_then(|name| self.problems.find("kind of site", name.get_ref(), name.span(), kinds));
            let bands = self.bands(&spec.stamps, stamps, MAX_SITE_RADIUS.min(room));
            let home = kind.map(|kind| {
                let most = room - sites[kind].radius;
                // The spawn lies before the entrance of a prefab that has no place for it within.
                let outside = sites[kind].prefabs.iter().map(|&own| &prefabs[own]).filter(|own| own.spawn.is_none());
                let nearest = outside.map(|prefab| prefab.radius() + bands.widest() + 2.0);
                if let (Some(name), Some(least)) = (&spec.site, nearest.reduce(f64::max).filter(|&least| least > most))
                {
                    let fix =
                        format!("raise the sites' `spacing` to {:.0}", (2.0 * (least + sites[kind].radius)).ceil());
                    self.problems.add(name.span(), "the spawn and this site do not fit in one square", fix);
                }
                (kind, self.problems.number("this distance", spec.distance.as_ref(), 0.0..=most, most.min(24.0)))
            });
            Spawn { bands, bounds: self.bounds(&spec.fields).and(&layout.clearing), home }
        });
        let roads = manifest.roads.as_ref().map(|spec| {
            if sites.is_empty() && self.generator == Generator::V1 {
                self.problems.add(
                    spec.stamps.span(),
                    "these roads have no sites to join",
                    "add a [[sites.kinds]] table",
                );
            }
            let mut bands = self.bands(&spec.stamps, stamps, MAX_BAND);
            Roads {
                path: self.path(&mut bands, stamps),
                bands,
                ground: self.ground(spec.on.as_ref(), &layout.biomes).or(layout.main_ground),
                level: spec.level.as_ref().and_then(|name| self.find_field(name)),
                chance: self.problems.number("a chance", spec.chance.as_ref(), 0.0..=1.0, 1.0),
                bounds: self.bounds(&spec.when),
            }
        });
        let rivers = manifest.rivers.as_ref().map(|spec| self.rivers(spec, stamps, layout));
        if let Some((roads, &(stamp, _))) = roads.as_ref().and_then(|roads| Some((roads, roads.bands.0.first()?))) {
            for prefab in prefabs.iter_mut().filter(|prefab| prefab.entrances.is_empty()) {
                self.find_entrances(prefab, &stamps[stamp], stamp, roads.path.as_ref());
            }
        }
        Landmarks { connect, spawn, rivers, sites, site_spacing, roads }
    }

    fn bands(&mut self, spec: &manifest::Bands, stamps: &[Stamp], most: f64) -> Bands {
        let mut bands = Vec::new();
        for (name, reach) in spec.get_ref() {
            let reach = self.problems.within("this stamp's reach", reach, 0.0..=most);
            let names = stamps.iter().map(|stamp| stamp.name.as_str());
            bands.extend(self.problems.find("stamp", name.get_ref(), name.span(), names).map(|stamp| (stamp, reach)));
        }
        if spec.get_ref().is_empty() {
            self.problems.add(spec.span(), "this lays no stamp", "name one with its reach, as in { road = 1 }");
        }
        bands.sort_by(|a, b| a.1.total_cmp(&b.1));
        Bands(bands)
    }

    /// That of the narrowest stamp.
    fn path(&self, bands: &mut Bands, stamps: &mut [Stamp]) -> Option<Path> {
        let (stamp, reach) = bands.0.first_mut().filter(|_| self.generator >= Generator::V2)?;
        let path = self.take_path(*stamp, stamps)?;
        *reach = reach.max(PATH_REACH);
        bands.0.sort_by(|a, b| a.1.total_cmp(&b.1));
        Some(path)
    }

    fn site(&mut self, spec: &SiteSpec, stamps: &[Stamp], prefabs: &[Prefab], layout: &Layout, room: f64) -> SiteKind {
        let bands =
            spec.stamps.as_ref().map(|own| self.bands(own, stamps, MAX_SITE_RADIUS.min(room))).unwrap_or_default();
        let (mut own, mut radius) = (Vec::new(), bands.widest());
        for (name, span) in listed(spec.prefab.as_ref()) {
            let names = prefabs.iter().map(|prefab| prefab.name.as_str());
            let Some(prefab) = self.problems.find("prefab", name, span.clone(), names) else { continue };
            let needed = prefabs[prefab].radius() + PREFAB_CLEARANCE;
            if needed > room {
                let fix = format!("raise the sites' `spacing` to {:.0}", (2.0 * needed).ceil());
                self.problems.add(span, format!("the prefab `{name}` does not fit in a site's square"), fix);
            }
            radius = radius.max(prefabs[prefab].radius());
            own.push(prefab);
        }
        if spec.stamps.is_none() && listed(spec.prefab.as_ref()).next().is_none() {
            let message = format!("a site of the kind `{}` lays nothing", spec.name);
            self.problems.add(spec.name.span(), message, "give it `stamps` or a `prefab`");
        }
        SiteKind {
            name: spec.name.get_ref().clone(),
            bands,
            chance: self.problems.number("a chance", spec.chance.as_ref(), 0.0..=1.0, 1.0),
            bounds: self.bounds(&spec.when),
            has_roads: spec.roads.unwrap_or(true),
            ground: self.ground(spec.on.as_ref(), &layout.biomes).or(layout.main_ground.filter(|_| own.is_empty())),
            prefabs: own,
            radius,
        }
    }

    /// The terrain that rivers run into, the field that they run down, and their usual sea level.
    fn fall(&mut self, spec: &RiversSpec, layout: &Layout) -> Option<Fall> {
        match (&spec.downhill, self.newer("into", spec.into.as_ref())) {
            (Some(field), None) => Some((None, (self.find_field(field)?, 0.0))),
            (None, Some(into)) => {
                self.rim(into.get_ref(), into.span(), layout).map(|rim| (Some(rim.terrain), (rim.field, rim.value)))
            }
            // Generator 1 has refused the key.
            (None, None) if spec.into.is_some() => None,
            _ => {
                let fix = "give either `into`, with a terrain that has a `cover`, or `downhill`, with a field";
                self.problems.add(spec.stamps.span(), "these rivers need one way to run", fix);
                None
            }
        }
    }

    fn rivers(&mut self, spec: &RiversSpec, stamps: &mut [Stamp], layout: &Layout) -> Rivers {
        let spacing = self.problems.number("a spacing", spec.spacing.as_ref(), SPACINGS, 192.0);
        let reaches = *SPACINGS.start()..=(spacing * MAX_REACH_SPACINGS).min(*SPACINGS.end());
        let radius = spec.radius.as_ref().map_or([1.2, 2.5], |radius| {
            radius.0.each_ref().map(|radius| self.problems.within("a river's radius", radius, 1.0..=MAX_BAND))
        });
        let (sea, (downhill, sea_level)) = self.fall(spec, layout).unwrap_or_default();
        let mut bands = self.bands(&spec.stamps, stamps, MAX_BAND);
        let meander = self.newer("meander", spec.meander.as_ref());
        Rivers {
            path: self.path(&mut bands, stamps),
            bands,
            downhill,
            sea,
            sea_level: self.problems.number("a sea level", spec.sea_level.as_ref(), -2.0..=2.0, sea_level),
            meander: meander.map(|cells| self.problems.within("a meander", cells, 0.0..=MAX_MEANDER)),
            ground: self.ground(spec.on.as_ref(), &layout.biomes).or(layout.main_ground),
            bounds: self.bounds(&spec.when),
            spacing,
            reach: self.problems.number("this reach", spec.reach.as_ref(), reaches.clone(), reaches.end().min(768.0)),
            radius,
            lake_radius: self.problems.number("a lake's radius", spec.lake_radius.as_ref(), 2.0..=MAX_LAKE_RADIUS, 8.0),
        }
    }
}
