//! Lists the tiles that can be pinned, with their pictures, and remembers the chosen one.

use std::sync::Arc;

use egui::{ColorImage, TextureHandle, Ui};
use rustc_hash::FxHashMap;

use crate::art::Art;
use crate::explore::Tool;
use crate::{LayerId, Rules, TileId};

const ROW_HEIGHT: f32 = 26.0;
const ROWS_SHOWN: f32 = 7.0;
const PICTURE_PIXELS: u32 = 32;

#[derive(Clone, Copy, PartialEq)]
struct Entry {
    layer: LayerId,
    tile: TileId,
}

pub(super) struct Palette {
    /// The one whose tiles are listed.
    layer: LayerId,
    chosen: Entry,
    /// Whether to list the tiles that the solver places by itself: borders, and the other parts of props.
    shows_all: bool,
    /// What the pictures were made from.
    art: Option<Arc<Art>>,
    pictures: FxHashMap<TileId, Option<TextureHandle>>,
}

impl Palette {
    /// It starts with water, if there is any, or else the second whole tile of the first layer that has a choice.
    pub fn new(rules: &Rules) -> Self {
        let all = || {
            rules
                .layers()
                .flat_map(|layer| listed(rules, layer, false).into_iter().map(move |tile| Entry { layer, tile }))
        };
        let water = all().find(|entry| rules.tile_name(entry.tile).eq_ignore_ascii_case("water"));
        let second =
            all().zip(all().skip(1)).find(|(first, second)| first.layer == second.layer).map(|(_, second)| second);
        let chosen = water.or(second).unwrap_or(Entry { layer: LayerId(0), tile: TileId(0) });
        Self { layer: chosen.layer, chosen, shows_all: false, art: None, pictures: FxHashMap::default() }
    }

    /// The one that pins the chosen tile.
    pub fn tool(&self, rules: &Rules) -> Tool {
        let Entry { layer, tile } = self.chosen;
        Tool::Pin { layer: rules.layer_name(layer).to_owned(), tile: rules.tile_name(tile).to_owned() }
    }

    pub fn show(&mut self, ui: &mut Ui, rules: &Rules, art: &Arc<Art>) {
        if self.art.replace(art.clone()).is_some_and(|before| !Arc::ptr_eq(&before, art)) {
            self.pictures.clear();
        }
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = egui::vec2(2.0, 2.0);
            for layer in rules.layers() {
                ui.selectable_value(&mut self.layer, layer, rules.layer_name(layer));
            }
        });
        let tiles = listed(rules, self.layer, self.shows_all);
        let list = egui::ScrollArea::vertical().id_salt(self.layer).auto_shrink([false, true]);
        let list = list.max_height(ROW_HEIGHT * ROWS_SHOWN).min_scrolled_height(ROW_HEIGHT * ROWS_SHOWN);
        list.show_rows(ui, ROW_HEIGHT, tiles.len(), |ui, rows| {
            for &tile in &tiles[rows] {
                let own = &rules.compiled().tiles[tile.index()];
                ui.horizontal(|ui| {
                    let (place, _) = ui.allocate_exact_size(egui::Vec2::splat(ROW_HEIGHT), egui::Sense::hover());
                    if let Some(picture) = self.pictures.entry(tile).or_insert_with(|| picture(ui, art, tile)) {
                        let size = picture.resolution_vec2() * ROW_HEIGHT / picture.resolution_vec2().max_elem();
                        egui::Image::new(&*picture).paint_at(ui, egui::Rect::from_center_size(place.center(), size));
                    }
                    let entry = Entry { layer: self.layer, tile };
                    ui.selectable_value(&mut self.chosen, entry, own.prop.as_ref().unwrap_or(&own.name));
                });
            }
        });
        ui.checkbox(&mut self.shows_all, "borders and parts too");
    }
}

fn listed(rules: &Rules, layer: LayerId, all: bool) -> Vec<TileId> {
    let mut tiles: Vec<_> = rules.compiled().layers[layer.index()]
        .classes
        .iter()
        .flat_map(|class| &class.members)
        .copied()
        .filter(|&tile| all || rules.palette_name(tile).is_some())
        .collect();
    tiles.sort_unstable();
    tiles
}

fn picture(ui: &Ui, art: &Art, tile: TileId) -> Option<TextureHandle> {
    let (picture, _) = art.as_drawn(&art.variants[art.tiles[tile.index()].variant(0)?], 0);
    let [left, top, right, bottom] = crate::art::visible_part([picture].into_iter());
    let width = right - left;
    let height = bottom - top;
    if width == 0 {
        return None;
    }
    let size = [width, height].map(|side| (side * PICTURE_PIXELS).div_ceil(width.max(height)));
    let visible = image::imageops::crop_imm(picture, left, top, width, height);
    let small = image::imageops::resize(&*visible, size[0], size[1], image::imageops::FilterType::Triangle);
    let image = ColorImage::from_rgba_premultiplied(size.map(|side| side as usize), &small);
    Some(ui.ctx().load_texture("tile", image, Default::default()))
}
