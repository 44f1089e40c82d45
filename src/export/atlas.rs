//! Writes an atlas, and a region's draw list, for tools that do not link the library.

use std::io::Write;
use std::path::Path;

use serde_json::json;

use super::error::{Interruption, at_most};
use super::output::Output;
use super::png::stage_straight;
use super::{ExportError, Exporter, Report};
use crate::art::Layout;
use crate::{Atlas, DrawItem, Map, Region, World, WorldError};

/// Past these, a list would take gigabytes, and its places would no longer be exact.
const MAX_DRAWN_CELLS: u64 = 1 << 22;
const MAX_DRAWN_PIXELS: u64 = 1 << 22;

impl Exporter {
    /// Writes the [`Atlas`] of a world's pack and present theme into `folder`, which is made if need be: `atlas.json`, in
    /// the format of `docs/commands.md`, and a PNG for each page.
    ///
    /// # Errors
    ///
    /// [Those of any export with art](super#errors).
    pub fn write_atlas(&self, world: &World, folder: &Path) -> Result<Report, ExportError> {
        let mut output = Output::of_art(self, world, &folder.join("atlas.json"))?;
        let atlas = Atlas::new(world)?;
        std::fs::create_dir_all(folder).map_err(|cause| ExportError::Write { path: folder.to_owned(), cause })?;
        let main = output.claim_main()?;
        let claims = (0..atlas.pages().len()).map(|page| output.claim_beside(format!("{page}.png")));
        let mut names = Vec::new();
        for (claim, page) in claims.collect::<Result<Vec<_>, _>>()?.into_iter().zip(atlas.pages()) {
            names.push(claim.path.file_name().unwrap_or_default().to_string_lossy().into_owned());
            stage_straight(&mut output, claim, page.size, &page.rgba)?;
        }
        let index = json!({
            "pack": world.rules().id(), "theme": world.theme(), "cell": atlas.cell_size(),
            "pixel_art": atlas.is_pixel_art(), "pages": names, "sprites": atlas.sprites(),
        });
        output.stage(main, |file| Ok(writeln!(file, "{index}")?))?;
        output.commit()
    }
}

/// The draw list of a region, before that is generated.
pub(super) struct DrawList {
    atlas: Atlas,
    layout: Layout,
    flat: bool,
}

impl DrawList {
    pub fn new(world: &World, region: Region, flat: bool) -> Result<Self, ExportError> {
        let layout = Layout { region, shape: world.rules().grid() };
        at_most("cells with a draw list", u64::from(region.width()) * u64::from(region.height()), MAX_DRAWN_CELLS)?;
        at_most("pixels along a draw list", layout.size()[0].max(layout.size()[1]), MAX_DRAWN_PIXELS)?;
        Ok(Self { atlas: Atlas::new(world)?, layout, flat })
    }

    /// Writes its items, with commas between them. Staggered rows have other cells than `generated`.
    pub fn write(&self, world: &mut World, generated: Option<Map>, file: &mut dyn Write) -> Result<(), Interruption> {
        let around = self.layout.around(0..self.layout.region.height()).map_err(WorldError::from);
        let map = around.and_then(|around| match generated {
            Some(map) if map.region() == around => Ok(map),
            _ => world.generate(around),
        });
        let map = map.map_err(Interruption::by)?;
        let (mut comma, mut outcome) = ("", Ok(()));
        self.atlas.draw_layout(&map, self.layout, self.flat, |item| {
            if outcome.is_ok() {
                outcome = write!(file, "{}", std::mem::replace(&mut comma, ",")).and_then(|()| write_item(file, &item));
            }
        });
        Ok(outcome?)
    }
}

fn write_item(file: &mut dyn Write, item: &DrawItem) -> std::io::Result<()> {
    let short = |number: f32| (f64::from(number) * 1000.0).round() / 1000.0;
    write!(file, r#"{{"sprite":{},"x":{},"y":{}"#, item.sprite, short(item.x), short(item.y))?;
    if item.scale != 1.0 {
        write!(file, r#","scale":{}"#, short(item.scale))?;
    }
    if item.tint != [1.0; 3] {
        let [red, green, blue] = item.tint.map(short);
        write!(file, r#","tint":[{red},{green},{blue}]"#)?;
    }
    if item.pass > 0 {
        write!(file, r#","pass":{},"foot":{}"#, item.pass, item.foot)?;
    }
    write!(file, "}}")
}
