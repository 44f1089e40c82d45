//! Makes the tiles that levels use: parts of a tileset's image, or the colours of an IntGrid layer.

use std::collections::BTreeMap;

use image::{Rgba, RgbaImage};
use toml::Table;

use super::levels::check_grid_size;
use super::schema::{LayerDefinition, TilesetDefinition};
use crate::grid::Grid;
use crate::import::collection::{Collection, MAX_TILES};
use crate::import::draft::{Picture, Place};
use crate::import::tiled::{TileInfo, Tileset};
use crate::import::tree::Document;
use crate::pack::{PackError, Problem};

const MAX_PALETTE_PIXELS: u64 = 1 << 20;

/// A tileset. Its tiles keep LDtk's numbers, and join the collection when they are first used.
pub(super) struct Atlas<'a> {
    pub tiles: Collection,
    pub definition: &'a TilesetDefinition,
    picture: Picture,
    columns: u32,
    /// The tiles that have tags or custom data.
    described: BTreeMap<u32, TileInfo>,
    /// How often a tile outside the image was asked for.
    lost_count: usize,
}

impl<'a> Atlas<'a> {
    /// `None` if it has no image file. One that cannot be read is a problem of `document`.
    pub fn read(
        document: &Document,
        definition: &'a TilesetDefinition,
        place: Place,
        position: usize,
    ) -> Result<Option<Self>, PackError> {
        let path = definition.rel_path.as_ref().map(|path| document.beside(path));
        let Some(picture) = path.and_then(|path| Picture::load_at(document, &place, &path)) else { return Ok(None) };
        check_grid_size(definition.tile_grid_size, &place)?;
        let pitch = definition.tile_grid_size + u32::from(definition.spacing);
        // LDtk also counts a tile that the image's edge cuts short.
        let [columns, rows] = <[u32; 2]>::from(picture.pixels.dimensions())
            .map(|pixels| pixels.saturating_sub(2 * u32::from(definition.padding)).div_ceil(pitch));
        if columns * rows > MAX_TILES {
            return Err(place.error(format!("this tileset is past the limit of {MAX_TILES} tiles"), "split its image"));
        }
        let mut tiles =
            Collection::new(position, &definition.identifier, place, Grid::square(definition.tile_grid_size));
        tiles.next_id = columns * rows;
        Ok(Some(Self { tiles, definition, picture, columns, described: described(definition), lost_count: 0 }))
    }

    /// The tile with this top left pixel, and its size, unless it is outside the image.
    pub fn tile(&mut self, corner: [u32; 2]) -> Option<(u32, [u32; 2])> {
        let TilesetDefinition { tile_grid_size: side, spacing, padding, .. } = *self.definition;
        let image = <[u32; 2]>::from(self.picture.pixels.dimensions());
        if (0..2).any(|axis| corner[axis] >= image[axis].saturating_sub(padding.into())) || self.columns == 0 {
            self.lost_count += 1;
            return None;
        }
        let [column, row] = corner.map(|pixels| pixels.saturating_sub(padding.into()) / (side + u32::from(spacing)));
        let id = row * self.columns + column;
        let [width, height] = [0, 1].map(|axis| side.min(image[axis] - corner[axis]));
        self.tiles.tileset.tiles.entry(id).or_insert_with(|| TileInfo {
            picture: Some((self.picture.clone(), [corner[0], corner[1], width, height])),
            ..self.described.remove(&id).unwrap_or_default()
        });
        Some((id, [width, height]))
    }

    pub fn finish(self, notes: &mut Vec<Problem>) -> Tileset {
        let tileset = self.tiles.finish();
        if self.lost_count > 0 {
            let message = format!(
                "{} painted tiles are left out, because they lie outside the image of `{}`",
                self.lost_count, tileset.name
            );
            notes.push(tileset.place.problem(message, "restore the image, or paint them again"));
        }
        tileset
    }
}

/// A tile's first tag is its class, and each is a property that is true.
fn described(definition: &TilesetDefinition) -> BTreeMap<u32, TileInfo> {
    let mut tiles = BTreeMap::<_, TileInfo>::new();
    for tag in &definition.enum_tags {
        for &id in &tag.tile_ids {
            let tile = tiles.entry(id).or_default();
            tile.class.get_or_insert_with(|| tag.enum_value_id.clone());
            tile.properties.insert(tag.enum_value_id.clone(), true.into());
        }
    }
    for custom in &definition.custom_data {
        tiles.entry(custom.tile_id).or_default().properties.extend(properties(&custom.data));
    }
    tiles
}

/// Custom data is free text, in which people write JSON or lines of `key = value`.
fn properties(text: &str) -> Table {
    let table = serde_json::from_str::<Table>(text).ok().or_else(|| text.parse().ok());
    let is_plain = |value: &toml::Value| {
        value.is_str() || value.is_bool() || value.is_integer() || value.as_float().is_some_and(f64::is_finite)
    };
    table
        .filter(|table| table.values().all(is_plain))
        .unwrap_or_else(|| Table::from_iter([("data".into(), text.into())]))
}

/// A square of one colour for each value of an IntGrid layer.
pub(super) struct Palette {
    pub tiles: Collection,
    /// The tile of each value.
    pub ids: BTreeMap<u32, u32>,
}

impl Palette {
    pub fn new(
        document: &Document,
        layer: &LayerDefinition,
        side: u32,
        place: &Place,
        position: usize,
    ) -> Result<Self, PackError> {
        if u64::from(side * side).max(64) * layer.int_grid_values.len() as u64 > MAX_PALETTE_PIXELS {
            let message =
                format!("the values of this layer are past the limit of {MAX_PALETTE_PIXELS} pixels together");
            return Err(place.error(message, "use a smaller grid, or give the layer tiles"));
        }
        let mut tiles = Collection::new(position, &layer.identifier, place.clone(), Grid::square(side));
        let mut ids = BTreeMap::new();
        for (position, own) in (1..).zip(&layer.int_grid_values) {
            let value = own.value.unwrap_or(position);
            let [_, r, g, b] = u32::from_str_radix(own.color.trim_start_matches('#'), 16).unwrap_or(0).to_be_bytes();
            let pixels = RgbaImage::from_pixel(side, side, Rgba([r, g, b, 255])).into();
            let tile = TileInfo {
                picture: Some((
                    Picture { path: document.path.clone(), pixels, color_key: None, png: None },
                    [0, 0, side, side],
                )),
                color: Some(format!("#{r:02x}{g:02x}{b:02x}")),
                class: own.identifier.clone(),
                properties: Table::from_iter([("value".to_owned(), value.into())]),
                ..TileInfo::default()
            };
            ids.insert(value, tiles.add(tile));
        }
        Ok(Self { tiles, ids })
    }
}
