//! Places at most one site in each square of their grid. The square around the origin holds the spawn and its home,
//! whatever the ground is like.

use super::geometry::chance;
use super::{Extent, Kind, LandmarkPlanner, Point, Square, Stroke};
use crate::hash::fold;

/// Places that are tried in a square.
const TRIES: u32 = 4;
const HOME_TRIES: u32 = 12;
pub(super) const ORIGIN: Square = Square(0, 0);

#[derive(Clone, Copy, Debug)]
pub(super) struct Site {
    pub at: Point,
    pub kind: usize,
}

impl LandmarkPlanner<'_> {
    /// The spawn and the sites that may lay a stamp in an area.
    pub fn sites(&mut self, area: Extent) -> Vec<Stroke> {
        let (landmarks, mut strokes) = (&self.rules.landmarks, Vec::new());
        for square in Square::touching(area, landmarks.site_spacing).filter(|_| !self.preset.is_plain) {
            if square == ORIGIN && landmarks.spawn.is_some() {
                strokes.push(Stroke::disc(Point::default(), 0.0, Kind::Spawn));
            }
            strokes.extend(self.site(square).map(|site| Stroke::disc(site.at, 0.0, Kind::Site(site.kind))));
        }
        strokes
    }

    pub(super) fn site(&mut self, square: Square) -> Option<Site> {
        let has_spawn = square == ORIGIN && self.rules.landmarks.spawn.is_some();
        self.recall(
            |notes| &mut notes.sites,
            square,
            |landmarks| if has_spawn { landmarks.home() } else { landmarks.found(square) },
        )
    }

    /// The middle and radius of a disc around the spawn and its home.
    pub(super) fn spawn_ground(&mut self) -> Option<(Point, f64)> {
        let own = self.rules.landmarks.spawn.as_ref()?.bands.widest();
        Some(self.site(ORIGIN).map_or((Point::default(), own), |home| {
            (home.at * 0.5, home.at.length() / 2.0 + own.max(self.reach(Kind::Site(home.kind))))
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
        let places = (0..HOME_TRIES).map(|attempt| {
            let heading = Point::random(fold(self.notes.site_key, attempt));
            let site = Site { at: heading * (distance / heading.length().max(1e-9)), kind };
            (self.site_misfit(site, f64::INFINITY), site)
        });
        places.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, site)| site)
    }

    /// Each kind in turn takes its chance, and gets the square if it finds a dry place that suits it.
    fn found(&mut self, square: Square) -> Option<Site> {
        let (side, key) = (self.rules.landmarks.site_spacing, square.key(self.notes.site_key));
        let kinds = self.preset.site_chances.iter().enumerate().map(|(kind, own)| (kind, fold(key, kind as u32), own));
        for (kind, key, _) in kinds.filter(|&(_, key, own)| chance(key) < *own) {
            let radius = self.reach(Kind::Site(kind));
            for attempt in 0..TRIES {
                let at = square.middle(side) + Point::random(fold(key, attempt)) * (side / 2.0 - radius);
                let clearance = radius + self.reach(Kind::River);
                if self.site_misfit(Site { at, kind }, 0.0) == 0.0
                    && self
                        .waters(Extent::between(at, at).grown(radius))
                        .iter()
                        .all(|water| water.distance(at) > clearance)
                {
                    return Some(Site { at, kind });
                }
            }
        }
        None
    }
}
