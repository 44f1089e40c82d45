//! Draws landmarks and painted biomes for an overview page, as a colour and its cover for each texel.
//!
//! Roads and sites are drawn up to 8 cells to a texel, and rivers up to 16.

use super::pages::Page;
use super::style::{Style, mean_color};
use crate::art::Painter;
use crate::grid::CHUNK_SIDE;
use crate::landmarks::{Extent, Kind, Point};
use crate::solve::Settings;

const SIDE: usize = CHUNK_SIDE as usize + 1;
/// The strength of rivers, and of roads and sites, at each level. Further out they are not planned at all.
const WATER_STRENGTHS: [f64; 5] = [1.0, 1.0, 0.95, 0.8, 0.55];
const ROAD_STRENGTHS: [f64; 4] = [1.0, 0.95, 0.75, 0.4];
/// A map draws no line thinner than twice this many texels.
const THINNEST: f64 = 0.55;

/// Straight-alpha RGBA.
pub(super) type MapOverlay = [[u8; 4]; SIDE * SIDE];

#[derive(Default)]
pub(super) struct MapOverlays {
    /// For each stamp that is on the map, its colour.
    stamps: Vec<Option<[u8; 4]>>,
    biomes: Vec<[u8; 4]>,
}

impl MapOverlays {
    pub fn new(settings: &Settings, painter: &Painter, style: &Style) -> Self {
        let rules = &settings.rules;
        let color = |stamp| mean_color(settings, painter, rules.zone(rules.biome_rows() - 1, Some(stamp)));
        let stamps = painter.art.appearance.stamps_on_map.iter().enumerate().filter(|_| !settings.preset().is_plain);
        Self {
            stamps: stamps.map(|(index, is_on_map)| is_on_map.then(|| color(index))).collect(),
            biomes: style.colors[..rules.biome_rows()].into(),
        }
    }

    /// `None` if nothing shows on the page.
    pub fn draw(&self, settings: &Settings, page: Page) -> Option<MapOverlay> {
        let (coat, landmarks) = (&settings.fields.coat, self.landmarks(settings, page));
        if !coat.reaches(page.first, page.side_cells()) {
            return landmarks;
        }
        let mut texels = landmarks.unwrap_or([[0; 4]; _]);
        for (index, texel) in texels.iter_mut().enumerate() {
            let [x, y] = [index % SIDE, index / SIDE].map(|texels| (texels as i32) << page.level);
            if let Some(beneath) = coat.biome(page.first.offset(x, y)).map(|biome| self.biomes[usize::from(biome)]) {
                let blend = |channel: usize| {
                    (u32::from(texel[channel]) * u32::from(texel[3])
                        + u32::from(beneath[channel]) * u32::from(!texel[3]))
                        / 255
                };
                *texel = [blend(0) as u8, blend(1) as u8, blend(2) as u8, u8::MAX];
            }
        }
        Some(texels)
    }

    fn landmarks(&self, settings: &Settings, page: Page) -> Option<MapOverlay> {
        let water = *WATER_STRENGTHS.get(page.level as usize).filter(|_| self.stamps.iter().any(Option::is_some))?;
        let road = ROAD_STRENGTHS.get(page.level as usize).copied();
        let (first, step) = (Point::from(page.first), f64::from(1 << page.level));
        let area = Extent::between(first, page.area().last.into()).grown(2.0 * step);
        settings.with_landmarks(|landmarks| {
            let strokes = if road.is_some() { landmarks.strokes(area) } else { landmarks.waters(area) };
            let mut texels = (!strokes.is_empty()).then_some([[0; 4]; _])?;
            for stroke in strokes {
                let strength = if matches!(stroke.kind, Kind::River | Kind::Mouth | Kind::Lake) {
                    water
                } else {
                    road.unwrap_or(0.0)
                };
                for &(stamp, reach) in landmarks.bands(stroke.kind).iter().rev() {
                    let Some([r, g, b, _]) = self.stamps[stamp] else { continue };
                    let reach = reach.max(THINNEST * step - stroke.radius) + step / 2.0;
                    stroke.trace(reach, first, step, SIDE, |x, y, distance| {
                        let (texel, cover) =
                            (&mut texels[y * SIDE + x], ((reach - distance) / step).min(1.0) * strength);
                        if cover * 255.0 >= f64::from(texel[3]) {
                            *texel = [r, g, b, (cover * 255.0) as u8];
                        }
                    });
                }
            }
            Some(texels)
        })
    }
}
