//! Reads and checks a manifest's spawn, rivers, sites and roads.

use super::reader::{Bounds, Reader};
use super::{Connect, Stamp};
use crate::pack::manifest::{self, Manifest, RiversSpec, SitesSpec};

/// How far a stamp may reach from a site's middle.
const MAX_SITE_RADIUS: f64 = 64.0;
/// How far a stamp may reach from a road's middle or a river's edge, and the largest radius of a river.
const MAX_BAND: f64 = 8.0;
const MAX_LAKE_RADIUS: f64 = 32.0;
const SPACINGS: std::ops::RangeInclusive<f64> = 64.0..=4096.0;
/// A road reckons with all the water in the squares of its two sites.
const SITE_SPACINGS: std::ops::RangeInclusive<f64> = 64.0..=512.0;
/// A river's reach, in spacings. Planning a place looks at the square of twice this many sources.
const MAX_REACH_SPACINGS: f64 = 8.0;

/// Stamps around a shape, each with its reach in cells, from the narrowest out. Never empty.
#[derive(Debug)]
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
}

#[derive(Debug)]
pub(crate) struct SiteKind {
    pub name: String,
    pub bands: Bands,
    pub chance: f64,
    pub bounds: Bounds,
    pub has_roads: bool,
}

#[derive(Debug)]
pub(crate) struct Roads {
    pub bands: Bands,
    /// The field along whose contours they prefer to run.
    pub level: Option<usize>,
    pub chance: f64,
    pub bounds: Bounds,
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
    pub fn landmarks(&mut self, manifest: &Manifest, stamps: &mut [Stamp]) -> Landmarks {
        let connect = manifest.connect.as_ref().and_then(|spec| self.connect(spec, stamps));
        let spacing = manifest.sites.as_ref().and_then(|sites| sites.spacing.as_ref());
        let site_spacing = self.problems.number("a spacing", spacing, SITE_SPACINGS, 160.0);
        // A site keeps within its square, so that none overlaps another.
        let room = site_spacing / 2.0;
        let sites = manifest.sites.as_ref().map(|spec| self.sites(spec, stamps, room)).unwrap_or_default();
        let spawn = manifest.spawn.as_ref().map(|spec| {
            let kinds = sites.iter().map(|site| site.name.as_str());
            let kind = spec
                .site
                .as_ref()
                .and_then(|name| self.problems.find("kind of site", name.get_ref(), name.span(), kinds));
            let home = kind.map(|kind| {
                let most = room - sites[kind].bands.widest();
                (kind, self.problems.number("this distance", spec.distance.as_ref(), 0.0..=most, most.min(24.0)))
            });
            Spawn {
                bands: self.bands(&spec.stamps, stamps, MAX_SITE_RADIUS.min(room)),
                bounds: self.bounds(&spec.fields),
                home,
            }
        });
        let roads = manifest.roads.as_ref().map(|spec| {
            if sites.is_empty() {
                self.problems.add(
                    spec.stamps.span(),
                    "these roads have no sites to join",
                    "add a [[sites.kinds]] table",
                );
            }
            Roads {
                bands: self.bands(&spec.stamps, stamps, MAX_BAND),
                level: spec.level.as_ref().and_then(|name| self.find_field(name)),
                chance: self.problems.number("a chance", spec.chance.as_ref(), 0.0..=1.0, 1.0),
                bounds: self.bounds(&spec.when),
            }
        });
        let rivers = manifest.rivers.as_ref().map(|spec| self.rivers(spec, stamps));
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

    fn sites(&mut self, spec: &SitesSpec, stamps: &[Stamp], room: f64) -> Vec<SiteKind> {
        self.unique("kind of site", spec.kinds.iter().map(|kind| &kind.name));
        let kinds = spec.kinds.iter().map(|kind| SiteKind {
            name: kind.name.get_ref().clone(),
            bands: self.bands(&kind.stamps, stamps, MAX_SITE_RADIUS.min(room)),
            chance: self.problems.number("a chance", kind.chance.as_ref(), 0.0..=1.0, 1.0),
            bounds: self.bounds(&kind.when),
            has_roads: kind.roads.unwrap_or(true),
        });
        kinds.collect()
    }

    fn rivers(&mut self, spec: &RiversSpec, stamps: &[Stamp]) -> Rivers {
        let spacing = self.problems.number("a spacing", spec.spacing.as_ref(), SPACINGS, 192.0);
        let reaches = *SPACINGS.start()..=(spacing * MAX_REACH_SPACINGS).min(*SPACINGS.end());
        let radius = spec.radius.as_ref().map_or([1.2, 2.5], |radius| {
            radius.0.each_ref().map(|radius| self.problems.within("a river's radius", radius, 1.0..=MAX_BAND))
        });
        Rivers {
            bands: self.bands(&spec.stamps, stamps, MAX_BAND),
            downhill: self.find_field(&spec.downhill).unwrap_or(0),
            sea_level: self.problems.number("a sea level", spec.sea_level.as_ref(), -2.0..=2.0, 0.0),
            bounds: self.bounds(&spec.when),
            spacing,
            reach: self.problems.number("this reach", spec.reach.as_ref(), reaches.clone(), reaches.end().min(768.0)),
            radius,
            lake_radius: self.problems.number("a lake's radius", spec.lake_radius.as_ref(), 2.0..=MAX_LAKE_RADIUS, 8.0),
        }
    }
}
