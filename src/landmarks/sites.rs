//! Places at most one site in each square of their grid. The square around the origin holds the spawn and its home,
//! whatever the ground is like.

use super::geometry::chance;
use super::search::Lattice;
use super::{Extent, Kind, LandmarkPlanner, Placed, Point, Square, Stroke};
use crate::grid::Cell;
use crate::hash::fold;
use crate::rules::Entrance;

/// Places that are tried in a square: by generator 1, and by later ones.
const TRIES: [u32; 2] = [4, 12];
const HOME_TRIES: u32 = 12;
pub(super) const ORIGIN: Square = Square(0, 0);

#[derive(Clone, Copy, Debug)]
pub(super) struct Site {
    pub at: Point,
    pub kind: usize,
    pub prefab: Option<Placed>,
}

impl LandmarkPlanner<'_> {
    /// The spawn and the sites that may lay a stamp in an area.
    pub fn sites(&mut self, area: Extent) -> Vec<Stroke> {
        let (landmarks, mut strokes) = (&self.rules.landmarks, Vec::new());
        for square in Square::touching(area, landmarks.site_spacing).filter(|_| !self.preset.is_plain) {
            if square == ORIGIN && self.has_spawn() {
                strokes.push(Stroke::disc(Point::default(), 0.0, Kind::Spawn));
            }
            strokes.extend(self.site(square).map(|site| Stroke::disc(site.at, 0.0, Kind::Site(site.kind))));
        }
        strokes
    }

    pub(super) fn site(&mut self, square: Square) -> Option<Site> {
        let work_out =
            |own: &mut Self| if square == ORIGIN && own.has_spawn() { own.home() } else { own.found(square) };
        self.noted(|notes| &mut notes.sites, square, |own| own.cache.sites.recall(square, || work_out(own)))
    }

    /// The middle and radius of a disc around the spawn and its home.
    pub fn spawn_ground(&mut self) -> Option<(Point, f64)> {
        let own = self.rules.landmarks.spawn.as_ref().filter(|_| self.has_spawn())?.bands.widest();
        Some(self.site(ORIGIN).map_or((Point::default(), own), |home| {
            (home.at * 0.5, home.at.length() / 2.0 + own.max(self.rules.landmarks.sites[home.kind].radius))
        }))
    }

    /// How badly the fields suit a site, at its middle and around its rim.
    fn site_misfit(&mut self, site: Site, enough: f64) -> f64 {
        let (kind, mut sum) = (&self.rules.landmarks.sites[site.kind], 0.0);
        for (x, y) in [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)] {
            if sum <= enough {
                sum += self.misfit(&kind.bounds, site.at + Point::new(x, y) * kind.bands.widest());
            }
        }
        sum
    }

    fn home(&mut self) -> Option<Site> {
        let (kind, distance) = self.rules.landmarks.spawn.as_ref()?.home?;
        if let Some(prefab) = self.prefab_of(kind, self.notes.site_key) {
            return self.home_with(prefab, kind, distance);
        }
        let places = (0..HOME_TRIES).map(|attempt| {
            let heading = Point::random(fold(self.notes.site_key, attempt));
            let site = Site { at: heading * (distance / heading.length().max(1e-9)), kind, prefab: None };
            (self.site_misfit(site, f64::INFINITY), site)
        });
        places.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, site)| site)
    }

    fn prefab_of(&self, kind: usize, key: u32) -> Option<usize> {
        let prefabs = &self.rules.landmarks.sites[kind].prefabs;
        prefabs.get(fold(key, u32::MAX) as usize % prefabs.len().max(1)).copied()
    }

    /// The spawn lies where the prefab says, or else straight before one of its entrances.
    fn home_with(&mut self, index: usize, kind: usize, distance: f64) -> Option<Site> {
        let (prefab, spawn) = (&self.rules.prefabs[index], self.rules.landmarks.spawn.as_ref()?);
        if let Some(cell) = prefab.spawn {
            let placed = Placed { prefab: index, first: Cell::new(-cell.x, -cell.y) };
            return Some(Site { at: self.middle_of(placed), kind, prefab: Some(placed) });
        }
        let west = [Entrance { cell: Cell::new(0, prefab.size[1] / 2), heading: [-1, 0] }];
        let entrances = if prefab.entrances.is_empty() { &west } else { &prefab.entrances[..] };
        let places = entrances.iter().map(|&entrance| {
            let ([dx, dy], rim) = (entrance.heading, prefab.rim(entrance));
            let half = f64::from(prefab.size[usize::from(dx == 0)]) / 2.0;
            let gap = (distance - half).max(spawn.bands.widest() + 1.0).ceil() as i32;
            let placed = Placed { prefab: index, first: Cell::new(-rim.x - dx * gap, -rim.y - dy * gap) };
            let site = Site { at: self.middle_of(placed), kind, prefab: Some(placed) };
            let own = &self.rules.landmarks.sites[kind];
            let unfit = self
                .ground_points(placed)
                .filter(|&at| !self.suits(&own.bounds, own.ground.or(prefab.ground), at))
                .count();
            (unfit, site)
        });
        places.min_by_key(|(unfit, _)| *unfit).map(|(_, site)| site)
    }

    /// Moves a prefab by a cell or two, so that roads which are one tile wide run straight into its first entrances.
    fn in_line_with_roads(&self, mut placed: Placed) -> Placed {
        let entrances = self.rules.prefabs[placed.prefab].entrances.iter().filter(|_| self.path(Kind::Road).is_some());
        let [across, down] = [0, 1].map(|axis| {
            let cell = placed.at(entrances.clone().find(|own| own.heading[axis] == 0)?.cell);
            Some(Lattice { is_fine: true, phase: 0 }.nearest(cell) - cell)
        });
        placed.first = placed.first.offset(across.map_or(0, |shift| shift.x), down.map_or(0, |shift| shift.y));
        placed
    }

    fn site_fits(&mut self, site: Site) -> bool {
        let kind = &self.rules.landmarks.sites[site.kind];
        match site.prefab {
            Some(placed) => {
                let prefab = &self.rules.prefabs[placed.prefab];
                let bounds = kind.bounds.and(&prefab.bounds);
                self.ground_points(placed).all(|at| self.suits(&bounds, kind.ground.or(prefab.ground), at))
            }
            None => {
                let around = (0..9).map(|index| Point::new(f64::from(index % 3 - 1), f64::from(index / 3 - 1)));
                self.site_misfit(site, 0.0) == 0.0
                    && around
                        .into_iter()
                        .all(|way| self.is_on(kind.ground, site.at + way * (kind.radius / way.length().max(1.0))))
            }
        }
    }

    /// Each kind in turn takes its chance, and gets the square if it finds a dry place that suits it.
    fn found(&mut self, square: Square) -> Option<Site> {
        let (side, key) = (self.rules.landmarks.site_spacing, square.key(self.notes.site_key));
        let kinds = self.preset.site_chances.iter().enumerate().map(|(kind, own)| (kind, fold(key, kind as u32), own));
        for (kind, key, _) in kinds.filter(|&(_, key, own)| chance(key) < *own) {
            let (radius, prefab) = (self.rules.landmarks.sites[kind].radius, self.prefab_of(kind, key));
            for attempt in 0..TRIES[usize::from(!self.is_first_generator())] {
                let at = square.middle(side) + Point::random(fold(key, attempt)) * (side / 2.0 - radius);
                let clearance = radius + self.reach(Kind::River);
                let prefab = prefab.map(|prefab| self.in_line_with_roads(self.centred(prefab, at)));
                let at = prefab.map_or(at, |placed| self.middle_of(placed));
                let site = Site { at, kind, prefab };
                if self.site_fits(site)
                    && self
                        .waters(Extent::between(at, at).grown(radius))
                        .iter()
                        .all(|water| water.distance(at) > clearance)
                {
                    return Some(site);
                }
            }
        }
        None
    }
}
