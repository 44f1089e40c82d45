//! `tileloom generate`.

use std::path::PathBuf;

use tileloom::Region;
use tileloom::export::{self, PngOptions};

use super::options::WorldOptions;
use super::{output, signals, values};

#[derive(clap::Args)]
pub struct Generate {
    /// A built-in pack's name, a pack folder, a Tiled tileset or map, or an mxgmn tileset [default: the default pack]
    pack: Option<PathBuf>,
    /// The top left cell, then the width and height in cells
    #[arg(long, value_name = "X,Y,W,H", allow_hyphen_values = true, value_parser = values::region)]
    region: [i64; 4],
    /// The file to write. Its extension picks the format: .json, .png, .tmx, .tmj or .csv
    #[arg(short, long, value_name = "OUT", value_parser = values::file(&["json", "png", "tmx", "tmj", "csv"]))]
    output: PathBuf,
    /// A PNG's pixels to a cell [default: the art's own, halved until the picture fits in 4096]
    #[arg(long, value_name = "PIXELS_PER_CELL", value_parser = clap::value_parser!(u32).range(1..=256))]
    scale: Option<u32>,
    /// Draw a PNG as Tiled draws the map: no shading, no jitter, and no sprites from outside the region
    #[arg(long)]
    flat: bool,
    #[command(flatten)]
    world: WorldOptions,
}

impl Generate {
    pub fn run(self) -> miette::Result<()> {
        let [x, y, width, height] = self.region;
        let region = Region::new(x, y, width, height)?;
        let mut world = self
            .world
            .on_any(self.world.builder(self.pack.as_deref())?.pool_chunks(1).interrupt(signals::interruption()))?
            .build()?;
        self.world.spare(&world, &self.output)?;
        let (path, progress) = (&self.output, output::progress());
        match path
            .extension()
            .map(|extension| extension.to_ascii_lowercase())
            .as_ref()
            .and_then(|extension| extension.to_str())
        {
            Some("png") => {
                let mut options = PngOptions::default();
                (options.scale, options.flat) = (self.scale, self.flat);
                export::write_png(&mut world, region, path, options, progress)?;
            }
            Some("tmx") => export::write_tmx(&mut world, region, path, progress)?,
            Some("tmj") => export::write_tmj(&mut world, region, path, progress)?,
            Some("csv") => {
                let files = export::write_csv(&mut world, region, path, progress)?;
                files
                    .iter()
                    .filter(|file| *file != path)
                    .for_each(|file| output::note(format_args!("wrote {}", file.display())));
            }
            _ => export::write_json(&mut world, region, path, progress)?,
        }
        output::warn_of_misfits(&world);
        let stats = world.stats();
        if stats.fallback_blocks > 0 {
            let (fell, all) = (stats.fallback_blocks, stats.blocks);
            output::note(format_args!(
                "warning: {fell} of {all} blocks found no solution and kept the legal tiles that were there"
            ));
        }
        Ok(())
    }
}
